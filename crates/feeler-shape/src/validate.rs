//! Checks each bound of a shape against samples of what it bounds.
//!
//! The samples come from the carriers and the stars, as a query's points and normals do. They share nothing with the
//! nets and closed forms that made the bounds.

use crate::body::SolidBody;
use crate::part::Owner;
use crate::stars::shape_operator;
use feeler_contact::backend::{Boundary, Mask, Piece, Star};
use feeler_geom::{DVec2, DVec3, Frame, RevolvedBound, Rng, angle};
use feeler_lmd::pieces::Geometry;
use feeler_nurbs::NurbsSurface;
use feeler_topology::Model;
use feeler_topology::model::Place;
use feeler_topology::{Surface, lerp};
use std::f64::consts::{PI, TAU};
use std::sync::Arc;

/// In a build with assertions, every shape is checked as it is made if this variable is set. Cargo sets it for the tests.
pub(crate) const SWITCH: &str = "FEELER_VALIDATE";

/// Where a range is sampled: at its ends, and unevenly between.
const SHARES: [f64; 7] = [0.0, 0.11, 0.31, 0.5, 0.66, 0.92, 1.0];
/// A canonical piece may go all round, so it is sampled so in each of this many parts.
const CANONICAL_PARTS: u32 = 3;
/// So many directions are tried round an edge, and round each ray of a corner.
const DIRECTIONS: u32 = 16;
/// The angle, and the share of a curvature, that a sample may be off by.
const SAMPLE_ERROR: f64 = 1e-7;
/// Where a patch has less than this share of the area in its middle, as beside a pole, rounding swamps its normal.
const DEGENERATE: f64 = 1e-4;

fn shares(parts: u32) -> impl Iterator<Item = f64> + Clone {
    let within = move |part: u32| SHARES[1..].iter().map(move |share| (f64::from(part) + share) / f64::from(parts));
    [0.0].into_iter().chain((0..parts).flat_map(within))
}

fn grid([low, high]: [DVec2; 2], parts: u32) -> impl Iterator<Item = DVec2> {
    shares(parts).flat_map(move |u| shares(parts).map(move |v| low + (high - low) * DVec2::new(u, v)))
}

/// Unit vectors all round a unit axis.
fn round(axis: DVec3) -> impl Iterator<Item = DVec3> {
    let frame = Frame::from_z_and_x(DVec3::ZERO, axis, DVec3::X);
    let at = |k: u32| DVec2::from_angle(TAU * f64::from(k) / f64::from(DIRECTIONS));
    (0..DIRECTIONS).map(move |k| frame.vector(at(k).extend(0.0)))
}

fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

/// A leaf, with the revolved bounds of the nodes above it.
struct Checked<'a> {
    body: &'a SolidBody,
    leaf: u32,
    revolved_bounds: &'a [RevolvedBound],
}

/// Checks every bound of the solid's shape, as it stands and built again in a random frame, and names the first that fails.
pub fn validate(model: &Arc<Model>) -> Result<(), String> {
    SolidBody::new(model, true).validate()?;

    // Whether a flawed description can be repaired may depend on its frame, which says nothing of the bounds.
    let ((raw, options), size) = (&model.description, model.size);
    let frame = Frame::from(Rng::new(size.to_bits()).pose(size));
    let Some(turned) = raw.clone().moved(1.0, &frame).ok().and_then(|raw| Model::build(raw, *options).ok()) else {
        return Ok(());
    };
    SolidBody::new(&Arc::new(turned), true).validate().map_err(|fault| format!("in {frame:?}: {fault}"))
}

impl SolidBody {
    fn validate(&self) -> Result<(), String> {
        self.tree.validate()?;
        self.tree.root().map_or(Ok(()), |root| self.validate_node(root, &mut Vec::new()))?;
        (0..self.skin.model().faces.len()).try_for_each(|face| {
            let id = self.skin.model().faces[face].id;
            self.validate_spline(face).map_err(|fault| format!("face {id}: {fault}"))
        })
    }

    fn validate_node(&self, node: u32, revolved_bounds: &mut Vec<RevolvedBound>) -> Result<(), String> {
        if let Some((piece, owner)) = self.pieces.get(node as usize) {
            let checked = Checked { body: self, leaf: node, revolved_bounds };
            return checked.piece(piece, *owner).map_err(|fault| format!("leaf {node} of {owner:?}: {fault}"));
        }
        let above = revolved_bounds.len();
        revolved_bounds.extend(self.revolved_bound(node));
        self.children(node).iter().try_for_each(|&child| self.validate_node(child, revolved_bounds))?;
        revolved_bounds.truncate(above);
        Ok(())
    }

    /// The patches of a spline face cover it, and it breaks nowhere by more than its knot lines say.
    fn validate_spline(&self, index: usize) -> Result<(), String> {
        let (skin, face) = (&self.skin, &self.skin.model().faces[index]);
        let Surface::Spline(spline) = &face.surface else { return Ok(()) };
        let bounds @ [low, high] = face.trim.bounds();

        // The pieces of faces come first, in the order of their groups.
        let group = skin.groups.of_face[index];
        let group_of = |owner: &Owner| match *owner {
            Owner::Faces(group) | Owner::Cut(group) => group as usize,
            Owner::Crease(face, ..) => skin.groups.of_face[face as usize],
            Owner::Edges(_) | Owner::Corner(_) => usize::MAX,
        };
        let [first, end] = [0, 1].map(|end| self.pieces.partition_point(|piece| group_of(&piece.1) < group + end));
        let sliver = SAMPLE_ERROR * (high - low);
        let covers = |uv: DVec2, (piece, _): &(Piece, Owner)| {
            let [from, to] = piece.geometry.range();
            piece.geometry.dimension() == 2 && (from - sliver).cmple(uv).all() && uv.cmple(to + sliver).all()
        };
        for uv in grid(bounds, 2).filter(|&uv| face.trim.classify(uv, spline.point(uv)) == Place::Inside) {
            ensure(self.pieces[first..end].iter().any(|piece| covers(uv, piece)), || format!("no patch holds {uv}"))?;
        }

        for axis in 0..2 {
            for &value in spline.breaks()[axis].iter().filter(|&&value| low[axis] < value && value < high[axis]) {
                let line = skin.knot_lines[index].iter().find(|line| (line.axis, line.value) == (axis, value));
                for mut uv in SHARES[1..SHARES.len() - 1].iter().map(|&share| low.lerp(high, share)) {
                    uv[axis] = value;
                    let [after, before] = [0, 1].map(|back| {
                        let mut spans = spline.spans_at(uv);
                        spans[axis] -= back;
                        let (jet, middle) = (spline.patch_jet(spans, uv), middle_area(spline, spans));
                        Some(jet.du.cross(jet.dv)).filter(|area| area.length() > DEGENERATE * middle)
                    });
                    let turn = after.zip(before).map_or(0.0, |(after, before)| angle(after, before));
                    let bound = line.map_or(0.0, |line| line.angle) + 10.0 * SAMPLE_ERROR;
                    ensure(turn <= bound, || format!("it breaks by {turn} at {uv}, beyond {bound}"))?;
                }
            }
        }
        Ok(())
    }
}

fn middle_area(spline: &NurbsSurface, spans: [usize; 2]) -> f64 {
    let middle = [0, 1].map(|axis| spline.breaks()[axis][spans[axis]].midpoint(spline.breaks()[axis][spans[axis] + 1]));
    let jet = spline.patch_jet(spans, middle.into());
    jet.du.cross(jet.dv).length()
}

impl Checked<'_> {
    fn piece(&self, piece: &Piece, owner: Owner) -> Result<(), String> {
        match (owner, &piece.geometry) {
            (Owner::Faces(_), Geometry::Face(face)) => self.face(&piece.geometry, face.side, CANONICAL_PARTS),
            (Owner::Faces(_), Geometry::Patch(patch)) => self.face(&piece.geometry, patch.side, 1),
            (Owner::Edges(group), Geometry::Span(span)) => {
                self.edge(self.body.skin.groups.edges[group as usize][0], span.range, 1)
            }
            (Owner::Edges(group), _) => self.body.skin.groups.edges[group as usize]
                .iter()
                .try_for_each(|&edge| self.edge(edge, self.body.skin.model().edges[edge].range, CANONICAL_PARTS)),
            (Owner::Corner(index), &Geometry::Point(point)) => self.corner(index as usize, point),
            (_, curve) => {
                let range = curve.range().map(|uv| uv.x);
                shares(CANONICAL_PARTS).try_for_each(|share| self.point(curve.curve_jet(lerp(range, share)).point))
            }
        }
    }

    /// The box and the revolved bounds hold the point.
    fn point(&self, point: DVec3) -> Result<(), String> {
        let (bounds, piece) = (self.body.tree.bounds(self.leaf), &self.body.pieces[self.leaf as usize].0);
        let outside = bounds.obb.distance_to_point(point);
        ensure(outside <= bounds.tolerance, || format!("{point} is {outside} outside the box"))?;
        self.revolved_bounds.iter().chain(&piece.revolved_bound).try_for_each(|revolved_bound| {
            let outside = revolved_bound.gap(&RevolvedBound::ball(point, 0.0), &Frame::IDENTITY);
            ensure(outside <= bounds.tolerance, || format!("{point} is {outside} outside {revolved_bound:?}"))
        })
    }

    /// The cones hold the normal, and the mask allows the principal curvatures along it, of which the lesser is first.
    fn normal(&self, normal: DVec3, [lesser, greater]: [f64; 2]) -> Result<(), String> {
        let (bounds, piece) = (self.body.tree.bounds(self.leaf), &self.body.pieces[self.leaf as usize].0);
        let miss = piece
            .polyhedral_cone
            .map_or(0.0, |polyhedral_cone| polyhedral_cone.miss(normal))
            .max(bounds.normals.miss(normal));
        ensure(miss <= SAMPLE_ERROR, || format!("the normal {normal} misses a cone by {miss}"))?;

        let allowed = match (lesser, greater) {
            _ if lesser > 0.0 => Mask::DOME,
            _ if greater > 0.0 => Mask::DOME | Mask::RIDGE | Mask::SADDLE,
            _ => Mask::CURVED,
        };
        ensure(bounds.mask.has(allowed), || format!("{:?} lacks the curvatures {lesser} and {greater}", bounds.mask))
    }

    fn face(&self, geometry: &Geometry, side: f64, parts: u32) -> Result<(), String> {
        let range = geometry.range();
        let middle = geometry.jet(range[0].midpoint(range[1]));
        for uv in grid(range, parts).map(|uv| uv.min(range[1])) {
            // The boxes of planes follow their trims, and what lies on a border is bounded with the edge.
            let jet = geometry.jet(uv);
            if self.body.locate(self.leaf, jet.point, uv).is_none_or(|located| located.border) {
                continue;
            }
            self.point(jet.point)?;

            let area = jet.du.cross(jet.dv);
            if area.length() > DEGENERATE * middle.du.cross(middle.dv).length() {
                let normal = area.normalize() * side;
                let operator = shape_operator(&jet, normal);
                let mean = 0.5 * operator.diagonal().element_sum();
                let spread = (0.5 * (operator * operator).diagonal().element_sum() - mean * mean).max(0.0).sqrt();
                let error = SAMPLE_ERROR * (mean.abs() + spread + self.body.skin.model().size.recip());
                self.normal(normal, [mean - spread - error, mean + spread - error])?;
            }
        }
        Ok(())
    }

    fn edge(&self, index: usize, range: [f64; 2], parts: u32) -> Result<(), String> {
        let (skin, mut star) = (&self.body.skin, Star::default());
        let edge = &skin.model().edges[index];
        for share in shares(parts) {
            // At its very ends a piece may have its neighbour's tangent, or a corner's lack of a normal.
            self.point(edge.curve.point(lerp(range, share)))?;
            let t = lerp(range, share.clamp(DEGENERATE, 1.0 - DEGENERATE));
            star.clear();
            skin.edge_star(index, edge.curve.point(t), t, DVec3::ZERO, &mut star);

            let ray = star.rays[0];
            let of_faces = star.fans.iter().map(|fan| fan.normal.reject_from_normalized(ray.direction));
            let tried = of_faces.filter_map(DVec3::try_normalize).chain(round(ray.direction));
            for normal in tried.filter(|&normal| star.miss(normal) <= 0.5 * star.slack + 0.01 * SAMPLE_ERROR) {
                let error = (8.0 * star.slack + 2.0 * SAMPLE_ERROR) * ray.second_derivative.length();
                let error = error + SAMPLE_ERROR / skin.model().size;
                let curvatures = [-ray.second_derivative.dot(normal) - error, f64::INFINITY];
                self.normal(normal, curvatures).map_err(|fault| format!("edge {} at {t}: {fault}", edge.id))?;
            }
        }
        Ok(())
    }

    fn corner(&self, index: usize, point: DVec3) -> Result<(), String> {
        self.point(point)?;
        let (corner, mut star) = (&self.body.corners[index], Star::default());
        let bounds = self.body.tree.bounds(self.leaf);
        if bounds.normals.low == 0.0 && bounds.normals.high == PI && bounds.mask == Mask::DOME {
            return Ok(());
        }
        corner.star(&self.body.skin, DVec3::ZERO, &mut star);

        // A corner of the cone is a face's normal or is across two rays, and its sides are across one.
        let rays = || star.rays.iter().map(|ray| ray.direction);
        let across = rays().flat_map(|a| rays().filter_map(move |b| a.cross(b).try_normalize()));
        let tried = star.fans.iter().map(|fan| fan.normal).chain(across).chain(rays().flat_map(round));
        let mut normals = tried.filter(|&normal| star.miss(normal) <= 0.01 * SAMPLE_ERROR);
        normals.try_for_each(|normal| self.normal(normal, [f64::INFINITY; 2]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use feeler_geom::PolyhedralCone;
    use feeler_nurbs::NurbsCurve;
    use feeler_topology::raw::{BuildOptions, RawFace, RawSolid, ShellKind};

    #[test]
    fn a_cone_that_misses_a_normal_is_caught_on_every_kind_of_piece() {
        let corners = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z];
        let tetrahedron = RawSolid::polyhedron(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]].map(Vec::from));
        let profile = [([0.0, -1.0], 0.0), ([1.0, -1.0], 0.0), ([1.0, 1.0], 0.5 * PI), ([0.0, 2.0], 0.0)];
        let bullet = RawSolid::revolution(&profile.map(|(corner, turn)| (corner.into(), turn)));
        let meridian = NurbsCurve::arc(DVec3::ZERO, DVec3::NEG_Z * 3.0, DVec3::X, PI).unwrap();
        let surface = Surface::Spline(NurbsSurface::revolved(&meridian, TAU).unwrap());
        let whole = RawFace { id: 1, surface, same_sense: true, loops: Vec::new() };

        for raw in [tetrahedron.unwrap(), bullet, RawSolid::of_faces(ShellKind::Closed, vec![whole])] {
            let mut body = SolidBody::new(&Arc::new(Model::build(raw, BuildOptions::default()).unwrap()), true);
            assert_eq!(body.validate(), Ok(()));
            let bounded: Vec<usize> =
                (0..body.pieces.len()).filter(|&k| body.pieces[k].0.polyhedral_cone.is_some()).collect();
            for leaf in bounded.into_iter().take(26) {
                let right = body.pieces[leaf].0.polyhedral_cone;
                body.pieces[leaf].0.polyhedral_cone = PolyhedralCone::around(&[DVec3::new(0.48, 0.6, 0.64)]);
                assert!(body.validate().is_err_and(|fault| fault.starts_with(&format!("leaf {leaf} "))));
                body.pieces[leaf].0.polyhedral_cone = right;
            }
        }
    }
}
