//! The corners of a solid with their stars: its vertices, and the apexes, poles and crossing creases inside faces.

use crate::bounds::polar_cone;
use crate::creases;
use crate::groups::nearest_turn;
use crate::part::{Owner, Part};
use crate::skin::Skin;
use crate::stars::{edge_direction, shape_along, tangent_and_second};
use crate::thresholds::{
    BEHIND_OF_SIZE, BEHIND_OF_TOLERANCE, BLUNT, CUSP, LEAST_CORNER_SLACK, LEAST_TURN, MAX_SLACK, NEEDLE, OFF_POLE,
    POLE_RAYS, STILL_AT_POLE,
};
use feeler_contact::FeatureKind;
use feeler_contact::backend::{Bounds, Fan, Located, Mask, Piece, Ray, ShellPoints, Site, Star};
use feeler_geom::{Canonical, DMat3, DVec2, DVec3, Form, Frame, Jet1, NormalCone, Obb, angle, normal_cones};
use feeler_lmd::pieces::Geometry;
use feeler_topology::Surface;
use feeler_topology::model::{Face, Place};
use rayon::prelude::*;
use std::f64::consts::TAU;

pub(crate) struct Corner {
    point: DVec3,
    site: Site,
    tolerance: f64,
    /// The largest of its faces'.
    pub overlap_tolerance: f64,
    outward: DVec3,
    slack: f64,
    rays: Vec<Ray>,
    fans: Vec<Fan>,
    /// The canonical faces whose apex it is, with their v there.
    apexes: Vec<(usize, f64)>,
    /// Whether some face has no single normal here.
    singular: bool,
    sheet: bool,
}

/// A face as an edge leaves a vertex along it.
struct Side {
    face: usize,
    edge: usize,
    /// Whether the face is anticlockwise from the edge.
    opens: bool,
    direction: DVec3,
    normal: DVec3,
    curvature: DMat3,
}

/// A side of a face's rectangle that is one point: the axis that runs along it, and a parameter pair on it with the
/// step that leads into the face.
struct Pole {
    along: usize,
    uv: DVec2,
    inward: f64,
}

/// The pole of the face at `point`, if it has one. A sphere's are like any other of its points.
fn pole(face: &Face, point: DVec3, tolerance: f64) -> Option<Pole> {
    let [low, high] = face.trim.bounds();
    if let Surface::Canonical(surface) = &face.surface {
        let on_axis = surface.frame.local_point(point).truncate().length() <= tolerance;
        return (on_axis && matches!(surface.form, Form::Cone { .. } | Form::Torus { .. }))
            .then(|| Pole::apex(face, surface.parameters(point).y));
    }
    [(0, low, 1.0), (0, high, -1.0), (1, low, 1.0), (1, high, -1.0)].into_iter().find_map(|(along, uv, inward)| {
        let at = |share: f64| face.surface.point(uv + DVec2::AXES[along] * (low.lerp(high, share) - uv));
        [0.0, 0.37, 0.71, 1.0].iter().all(|&share| at(share).distance(point) <= tolerance).then_some(Pole {
            along,
            uv,
            inward,
        })
    })
}

impl Pole {
    /// The apex of a cone or spindle torus at `v`, which is at one end of the face's range.
    fn apex(face: &Face, v: f64) -> Self {
        let middle = 0.5 * (face.trim.bounds()[0].y + face.trim.bounds()[1].y);
        let v = if matches!(face.surface, Surface::Canonical(Canonical { form: Form::Torus { .. }, .. })) {
            nearest_turn(v, middle)
        } else {
            v
        };
        Self { along: 0, uv: DVec2::new(0.0, v), inward: 1f64.copysign(middle - v) }
    }

    /// The ray along the line of the face that leaves the pole at `t`, unless the trim leaves that out.
    fn ray(&self, face: &Face, t: f64, key: u64) -> Option<Ray> {
        let ([low, high], across) = (face.trim.bounds(), DVec2::AXES[1 - self.along]);
        let uv = self.uv * across + DVec2::AXES[self.along] * t;
        let near = uv + across * (high - low) * (OFF_POLE * self.inward);
        if face.trim.classify(near, face.surface.point(near)) == Place::Outside {
            return None;
        }
        let leaving = |uv: DVec2| {
            let jet = face.surface.jet(uv);
            let (dt, dtt) = if self.along == 0 { (jet.dv, jet.dvv) } else { (jet.du, jet.duu) };
            Jet1 { point: jet.point, dt: dt * self.inward, dtt }
        };
        let jet = Some(leaving(uv))
            .filter(|jet| jet.dt.length() > STILL_AT_POLE * leaving(near).dt.length())
            .unwrap_or_else(|| leaving(uv.lerp(near, OFF_POLE)));
        let (direction, second) = tangent_and_second(&jet);
        Some(Ray { direction, second_derivative: second, key })
    }
}

impl Corner {
    fn new(point: DVec3, site: Site, tolerance: f64) -> Self {
        let (rays, fans, apexes) = Default::default();
        Self {
            point,
            site,
            tolerance,
            overlap_tolerance: tolerance,
            outward: DVec3::ZERO,
            slack: 0.0,
            rays,
            fans,
            apexes,
            singular: false,
            sheet: true,
        }
    }

    fn vertex(skin: &Skin, index: usize) -> Option<Self> {
        let (model, vertex) = (skin.model(), &skin.model().vertices[index]);
        if !skin.groups.is_corner[index] && vertex.lone_in.is_empty() {
            return None;
        }
        let ends = &skin.groups.ends[index];
        let tolerance =
            ends.iter().map(|end| model.edges[end.0].tolerance).fold(skin.tolerance.max(vertex.tolerance), f64::max);
        let mut corner = Self::new(
            vertex.point,
            Site { kind: FeatureKind::Vertex, id: vertex.id, parameters: DVec2::ZERO },
            tolerance,
        );

        // Each edge that ends here is a ray, and a side of its faces.
        let mut sides = Vec::new();
        for &(edge, end) in ends {
            let t = model.edges[edge].range[end];
            let point = model.edges[edge].curve.point(t);
            let (tangent, second) = edge_direction(model, edge, point, t);
            let direction = if end == 0 { tangent } else { -tangent };
            corner.rays.push(Ray { direction, second_derivative: second, key: skin.edge_key(edge) });
            corner.slack = corner.slack.max(skin.slacks[edge] + vertex.tolerance * second.length());
            let uses = model.edges[edge].uses.iter();
            sides.extend(uses.map(|used| {
                let (normal, curvature) = shape_along(model, used, point, t, None);
                Side { face: used.face, edge, opens: used.face_on_left == (end == 0), direction, normal, curvature }
            }));
        }

        // Each face fills the angles between its sides with fans, unless it has a pole or a crease here.
        let mut faces: Vec<usize> =
            sides.iter().map(|side: &Side| side.face).chain(vertex.lone_in.iter().copied()).collect();
        faces.sort_unstable();
        faces.dedup();
        for face in faces {
            corner.sheet &= skin.is_sheet(face);
            corner.overlap_tolerance = corner.overlap_tolerance.max(skin.overlap_tolerances[face]);
            if let Some(pole) = pole(&model.faces[face], vertex.point, 4.0 * tolerance) {
                corner.add_pole(skin, face, &pole);
                continue;
            }
            let slot = |&(edge, end): &(usize, usize)| {
                Some((model.edges[edge].uses.iter().find(|used| used.face == face)?.slot, model.edges[edge].range[end]))
            };
            let uv =
                || ends.iter().find_map(slot).map_or(DVec2::ZERO, |(slot, t)| model.faces[face].trim.edge_uv(slot, t));
            let creases = if skin.is_creased(face) && ends.iter().any(|end| slot(end).is_some()) {
                creases::rays_from(skin, face, uv(), vertex.point, 4.0 * tolerance)
            } else {
                Vec::new()
            };
            if !creases.is_empty() {
                // The face is folded here, so its rays alone make the cone.
                let normals =
                    sides.iter().filter(|side| side.face == face && !skin.is_sheet(face)).map(|side| side.normal);
                (corner.outward, corner.singular) = (corner.outward + normals.sum::<DVec3>(), true);
                corner.rays.extend(creases);
                continue;
            }
            let own: Vec<&Side> = sides.iter().filter(|side| side.face == face).collect();
            corner.add_fans(skin, face, &own, uv);
        }

        corner.slack = corner.slack.min(MAX_SLACK);
        // At a corner of a fin the normals cancel, and what is left of them must not rule out a side.
        if corner.outward.length() <= corner.slack + LEAST_CORNER_SLACK {
            corner.outward = DVec3::ZERO;
        }
        Some(corner)
    }

    /// The fans of one face, between its `sides`. `uv` gives the corner's parameters on it.
    fn add_fans(&mut self, skin: &Skin, index: usize, sides: &[&Side], uv: impl Fn() -> DVec2) {
        let (face, key) = (&skin.model().faces[index], skin.face_key(index));
        for &&Side { edge, direction: from, normal, curvature, .. } in sides.iter().filter(|side| side.opens) {
            // Two edges that leave together bound a cusp, unless the face lies behind them, round a crack.
            let lies_behind = || {
                let step = (BEHIND_OF_TOLERANCE * self.tolerance).max(BEHIND_OF_SIZE * skin.model().size);
                let (foot, point) = face.trim.project(self.point - from * step, uv(), self.tolerance);
                face.trim.classify(foot, point) == Place::Inside && from.dot(self.point - point) > 0.5 * step
            };
            let turn = |to: &Side| {
                let turn =
                    (normal.dot(from.cross(to.direction)).atan2(from.dot(to.direction)) + CUSP).rem_euclid(TAU) - CUSP;
                // Beside a seam the same ray is on both sides, a whole turn apart.
                let seam = to.edge == edge && to.direction == from;
                if seam || (turn < CUSP && sides.len() == 2 && lies_behind()) { TAU } else { turn }
            };
            let closing = sides.iter().filter(|side| !side.opens).map(|&to| (turn(to), to));
            let Some((turn, to)) = closing.min_by(|a, b| a.0.total_cmp(&b.0)) else { continue };

            // A sliver within the tolerance may be tilted against its own edges. Then they alone say where it leads.
            let tilt = normal.dot(from).abs().max(normal.dot(to.direction).abs());
            if tilt <= MAX_SLACK {
                self.fans.push(Fan { normal, sides: (turn < TAU).then_some([from, to.direction]), curvature, key });
            }
            self.outward += normal * if skin.is_sheet(index) { 0.0 } else { turn.max(LEAST_TURN) };
            self.slack = self.slack.max(tilt);
            self.singular |= angle(normal, to.normal) > MAX_SLACK;
        }
    }

    /// The rays out of a pole, and fans between them. An apex gives its exact ray when the normal is known.
    fn add_pole(&mut self, skin: &Skin, index: usize, pole: &Pole) {
        let (face, key) = (&skin.model().faces[index], skin.face_key(index));
        let [start, end] = face.trim.bounds().map(|uv| uv[pole.along]);
        let places = (0..=POLE_RAYS).map(|step| start + (end - start) * f64::from(step) / f64::from(POLE_RAYS));
        let rays: Vec<_> = places.map(|t| pole.ray(face, t, key | 1 << 62 | 1)).collect();
        // Seen from outside, the rays go anticlockwise if `du × dv` does with the inward direction first.
        let anticlockwise = (pole.inward > 0.0) ^ (pole.along == 0) ^ face.reversed;
        let canonical = matches!(face.surface, Surface::Canonical(_));
        for pair in rays.windows(2) {
            let [Some(first), Some(second)] = [pair[usize::from(!anticlockwise)], pair[usize::from(anticlockwise)]]
            else {
                continue;
            };
            let Some(normal) = Some(first.direction.cross(second.direction))
                .filter(|across| across.length() > NEEDLE)
                .map(DVec3::normalize)
            else {
                continue;
            };
            self.outward += normal * if skin.is_sheet(index) { 0.0 } else { angle(first.direction, second.direction) };
            let curvature = DMat3::IDENTITY * (-0.5 * normal.dot(first.second_derivative + second.second_derivative));
            self.fans.extend((!canonical).then_some(Fan {
                normal,
                sides: Some([first.direction, second.direction]),
                curvature,
                key,
            }));
        }
        if canonical {
            self.apexes.push((index, pole.uv.y));
        } else {
            self.rays.extend(rays.into_iter().flatten());
        }
        self.singular = true;
    }

    pub fn located(&self) -> Located {
        Located { site: self.site, tolerance: self.tolerance, border: false, member: 0 }
    }

    pub fn star(&self, skin: &Skin, towards: DVec3, star: &mut Star) {
        (star.outward, star.slack) = (self.outward, self.slack);
        star.rays.extend_from_slice(&self.rays);
        star.fans.extend_from_slice(&self.fans);
        for &(index, v) in &self.apexes {
            let face = &skin.model().faces[index];
            let Surface::Canonical(Canonical { frame, .. }) = &face.surface else { continue };
            let ([low, high], local) = (face.trim.bounds(), frame.local_vector(towards));
            let pole = Pole::apex(face, v);
            star.rays.extend(pole.ray(
                face,
                nearest_turn(local.y.atan2(local.x), 0.5 * (low.x + high.x)),
                skin.face_key(index) | 1 << 62 | 1,
            ));
        }
    }

    /// Unit directions in which the boundary leaves the corner, with less than half a turn between neighbours in a fan.
    fn leaving(&self) -> impl Iterator<Item = DVec3> {
        let within = self.fans.iter().flat_map(|fan| {
            let [from, to] = fan.sides.unwrap_or([fan.normal.any_orthonormal_vector(); 2]);
            let square = [fan.normal.cross(from), to.cross(fan.normal)].map(DVec3::normalize_or_zero);
            let more = fan.sides.is_none().then_some([from, -from]).into_iter().flatten();
            square.into_iter().filter(|&direction| fan.holds(direction, 0.0)).chain(more)
        });
        self.rays.iter().map(|ray| ray.direction).chain(within)
    }

    pub fn part(&self, index: usize) -> Part {
        // The sum of the normals is twice the sum of the directions into the solid, reversed. So it is within a right
        // angle of every normal, and unless it is short, as at a knife or a needle, well within.
        let (mut normals, mut polyhedral_cone, mut mask) = (NormalCone::ALL, None, Mask::DOME);
        if !(self.singular || self.sheet) && self.outward.length() > BLUNT {
            let slack = 2.0 * self.slack + LEAST_CORNER_SLACK;
            let corners = polar_cone(self.outward.normalize(), self.leaving(), slack);
            (normals, polyhedral_cone) = normal_cones(&corners, slack);
            mask = if corners.is_empty() { Mask::NONE } else { Mask::DOME };
        }
        let obb = Obb { frame: Frame { origin: self.point, ..Frame::IDENTITY }, half: DVec3::ZERO };
        let piece =
            Piece { geometry: Geometry::Point(self.point), polyhedral_cone, revolved_bound: None, sheet: self.sheet };
        Part { piece, bounds: Bounds::new(obb, normals, mask, self.tolerance), owner: Owner::Corner(index as u32) }
    }

    pub fn memory(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.rays[..]) + size_of_val(&self.fans[..])
    }
}

pub(crate) fn corners(skin: &Skin) -> Vec<Corner> {
    let model = skin.model();
    let vertices = (0..model.vertices.len()).into_par_iter().filter_map(|vertex| Corner::vertex(skin, vertex));
    let in_faces = model.faces.par_iter().enumerate().flat_map_iter(|(index, face)| {
        creases::crossings(&skin.knot_lines[index]).into_iter().filter_map(move |uv| {
            let (point, mut star) = (face.surface.point(uv), Star::default());
            let Located { site, tolerance, .. } = skin.locate_on_faces(&[index], point, Some(uv))?;
            creases::star(skin, index, uv, [true; 2], &mut star);
            let (rays, fans, sheet) = (star.rays.to_vec(), star.fans.to_vec(), skin.is_sheet(index));
            Some(Corner {
                outward: star.outward,
                slack: star.slack,
                rays,
                fans,
                singular: true,
                sheet,
                ..Corner::new(point, site, tolerance)
            })
        })
    });
    vertices.chain(in_faces).collect()
}

/// For each shell, its points that are farthest along the diagonals of a cube.
pub(crate) fn shell_points(skin: &Skin) -> Vec<ShellPoints> {
    let model = skin.model();
    let diagonals: [DVec3; 8] = std::array::from_fn(|k| {
        DVec3::new(0.9, 1.0, 1.1) * (DVec3::new((k & 1) as f64, (k >> 1 & 1) as f64, (k >> 2) as f64) - 0.5)
    });
    let mut shells = vec![ShellPoints::new(); model.shells.len()];
    for face in &model.faces {
        let inner = face
            .trim
            .interior_points()
            .iter()
            .map(|&uv| (face.surface.point(uv), Site { kind: FeatureKind::Face, id: face.id, parameters: uv }));
        let on_edges = face.uses.iter().map(|used| &model.edges[used.edge]).flat_map(|edge| {
            [0.0, 0.25, 0.5, 0.75].map(|share| edge.range[0] + share * (edge.range[1] - edge.range[0])).map(|t| {
                (edge.curve.point(t), Site { kind: FeatureKind::Edge, id: edge.id, parameters: DVec2::new(t, 0.0) })
            })
        });
        let best = &mut shells[face.shell];
        for found in inner.chain(on_edges) {
            best.resize(diagonals.len(), found);
            best.iter_mut()
                .zip(diagonals)
                .filter(|(best, way)| way.dot(found.0 - best.0) > 0.0)
                .for_each(|(best, _)| *best = found);
        }
    }
    shells.retain(|shell| !shell.is_empty());
    shells
}
