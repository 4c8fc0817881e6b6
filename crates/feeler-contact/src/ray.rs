//! A shape against a ray or a single point.
//!
//! A ray is a segment, clipped to each leaf's box and handed to the solver for crossings. The skin of a rounded body is
//! no piece of its boundary, so there the ray is cut back to a root of the distance until it no longer dips in.

use crate::body::{Body, Culling, Engine, Findings, Request};
use crate::boundary::{Boundary, Scratch, Site};
use crate::inside::depth;
use crate::projection::GaveUp;
use crate::star::Star;
use crate::traversal::Traversal;
use crate::wire::Wire;
use crate::{Feature, QueryError, Shape, State, Work};
use feeler_bvh::internal::{Children, Mask};
use feeler_geom::roots::bracketed_newton;
use feeler_geom::{DVec2, DVec3, Frame, Line, Obb, Pose};
use feeler_lmd::pieces::{Critical, FLAT_SLOPE, Geometry, Meeting, Sink, Task, solve};

/// A point on the skin of a shape, in the world frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurfacePoint {
    /// From the ray's origin; or from the point that was projected, and then negative if that is inside.
    pub distance: f64,
    /// Where it is.
    pub point: DVec3,
    /// The outward unit normal. On a sheet it is on the side that was asked from.
    pub normal: DVec3,
    /// What it lies on.
    pub feature: Feature,
}

/// The same in a body's frame.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub distance: f64,
    point: DVec3,
    pub normal: DVec3,
    site: Site,
}

/// A ray dips into a rounded body at most this often before the first dip is found; each round passes over one or more.
const MAX_DIPS: usize = 10_000;
const UNFINISHED: QueryError = QueryError::Incomplete { lower_bound: 0.0, upper_bound: f64::INFINITY };

fn check_point(option: &'static str, point: DVec3) -> Result<(), QueryError> {
    let bad = point.to_array().into_iter().find(|value| !(-1e100..=1e100).contains(value));
    bad.map_or(Ok(()), |value| Err(QueryError::BadOption { option, value, expected: "a finite number" }))
}

impl Shape {
    /// Where a ray first meets the skin of the shape in that pose, within `max_distance`, which may be infinite. From
    /// inside, that is where it leaves. The direction may have any length but zero. A ray that passes within the
    /// shape's tolerance hits it. The parts of a compound each keep their whole skin.
    pub fn cast_ray(
        &self,
        pose: Pose,
        origin: DVec3,
        direction: DVec3,
        max_distance: f64,
    ) -> Result<Option<SurfacePoint>, QueryError> {
        check_point("a coordinate of the ray's origin", origin)?;
        check_point("a coordinate of the ray's direction", direction)?;
        let no_way = QueryError::BadOption { option: "the ray's direction", value: 0.0, expected: "other than zero" };
        let direction = (direction / direction.abs().max_element()).try_normalize().ok_or(no_way)?;
        if max_distance.is_nan() || max_distance < 0.0 {
            let (option, expected) = ("the ray's length", "a number that is not negative");
            return Err(QueryError::BadOption { option, value: max_distance, expected });
        }
        let seen_from =
            |frame: Frame| Line { origin: frame.local_point(origin), direction: frame.local_vector(direction) };
        let (line, mut failure) = (seen_from(pose.into()), None);
        let pad = 16.0 * f64::EPSILON * (origin.length() + pose.translation().length());
        let found = self.least(
            max_distance,
            &|obb| obb.clip(&line, pad, [0.0, f64::INFINITY]).map_or(f64::NAN, |range| range[0]),
            &mut |part, limit| {
                let part = &self.parts()[part as usize];
                cast(&*part.body, &seen_from(part.at(pose).into()), limit)
                    .inspect_err(|error| failure = Some(error.clone()))
                    .ok()?
            },
        );
        failure.map_or_else(|| Ok(found.map(|found| self.placed(pose, found))), Err)
    }

    /// The point of the skin that is nearest to `point`, with the signed distance. In a compound it is on the part
    /// where that is least. If a solver gives up, the error is [`QueryError::Incomplete`].
    pub fn project(&self, pose: Pose, point: DVec3) -> Result<SurfacePoint, QueryError> {
        check_point("a coordinate of the point", point)?;
        let local = Frame::from(pose).local_point(point);
        let bound = |obb: &Obb| Some(obb.distance_to_point(local)).filter(|&far| far > 0.0).unwrap_or(f64::MIN);
        let mut complete = true;
        let found = self.least(f64::INFINITY, &bound, &mut |part, _| {
            let part = &self.parts()[part as usize];
            let spot = nearest(part.body.boundary(), Frame::from(part.at(pose)).local_point(point));
            complete &= spot.is_ok();
            spot.ok()
        });
        found.filter(|_| complete).map(|found| self.placed(pose, found)).ok_or(UNFINISHED)
    }

    /// The part whose spot has the least distance, up to `limit`. `bound` is NaN for a box that holds none.
    fn least(
        &self,
        limit: f64,
        bound: &dyn Fn(&Obb) -> f64,
        ask: &mut dyn FnMut(u32, f64) -> Option<Spot>,
    ) -> Option<(u32, Spot)> {
        if self.part_count() == 1 {
            return ask(0, limit).map(|spot| (0, spot));
        }
        let (tree, mut best) = (self.tree(), None::<(u32, Spot)>);
        let mut open = smallvec::SmallVec::<[(f64, u32); 64]>::from_slice(&[(f64::MIN, self.root())]);
        while let Some((far, node)) = open.pop() {
            let limit = best.map_or(limit, |best| best.1.distance);
            if far <= limit && tree.is_leaf(node) {
                best = ask(node, limit).filter(|spot| spot.distance <= limit).map(|spot| (node, spot)).or(best);
            } else if far <= limit {
                let first = open.len();
                open.extend(tree.children(node).iter().map(|&child| (bound(&tree.bounds(child).obb), child)));
                open[first..].sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
            }
        }
        best
    }

    fn placed(&self, pose: Pose, (part, spot): (u32, Spot)) -> SurfacePoint {
        let pose = self.parts()[part as usize].at(pose);
        SurfacePoint {
            distance: spot.distance,
            point: pose.transform_point(spot.point),
            normal: pose.transform_vector(spot.normal),
            feature: self.feature(part, spot.site),
        }
    }
}

/// The nearest point of the skin, with the signed distance.
pub(crate) fn nearest(boundary: &dyn Boundary, point: DVec3) -> Result<Spot, GaveUp> {
    let mut star = Star::default();
    let found = depth(boundary, point, f64::INFINITY, &mut star, &mut Work::default())?.ok_or(GaveUp)?;
    let (foot, apart, sign) = (found.foot, point - found.foot.point, found.distance.signum());
    star.clear();
    boundary.star(foot.leaf, foot.point, &foot.located, DVec3::ZERO, &mut star);

    // Near the boundary the line to it is noise.
    let of_face = star.fans.first().map(|fan| fan.normal * 1f64.copysign(fan.normal.dot(apart)));
    let of_star = star.outward.try_normalize().or(of_face);
    let of_line = (apart * sign).try_normalize();
    // Of two faces that coincide, the foot may be on the one that looks the other way.
    let agrees = star.is_smooth() && star.outward.dot(apart) * sign >= 0.0;
    let near = agrees || foot.distance <= foot.located.tolerance;
    let across = || star.rays.first().map_or(DVec3::Z, |ray| ray.direction.any_orthonormal_vector());
    let normal = if near { of_star.or(of_line) } else { of_line.or(of_star) }.unwrap_or_else(across);
    let radius = boundary.skin_radius();
    let (distance, point) = (sign * foot.distance - radius, foot.point + normal * radius);
    Ok(Spot { distance, point, normal, site: foot.located.site })
}

fn cast(body: &dyn Body, line: &Line, limit: f64) -> Result<Option<Spot>, QueryError> {
    let (obb, boundary) = (body.obb(), body.boundary());
    let noise = 16.0 * f64::EPSILON * (line.origin.length() + obb.frame.origin.length() + obb.half.length());
    let Some([start, end]) = obb.clip(line, noise + 0.01 * obb.half.length(), [0.0, limit]) else { return Ok(None) };
    // From the box on, so that a far origin costs no digits in the solvers.
    let line = Line { origin: line.point(start), ..*line };
    let found = if boundary.skin_radius() > 0.0 {
        cast_rounded(body, &line, end - start)?
    } else {
        let mut caster =
            Caster { boundary, line, limit: end - start, noise, leaf: 0, sheet: false, best: None, complete: true };
        caster.visit(boundary.root());
        caster.complete.then_some(caster.best).ok_or(UNFINISHED)?
    };
    Ok(found.map(|spot| Spot { distance: (start + spot.distance).min(limit), ..spot }))
}

struct Caster<'a> {
    boundary: &'a dyn Boundary,
    line: Line,
    limit: f64,
    noise: f64,
    leaf: u32,
    sheet: bool,
    best: Option<Spot>,
    complete: bool,
}

impl Caster<'_> {
    fn visit(&mut self, id: u32) {
        let (mut scratch, children) = (Scratch::default(), self.boundary.children(id));
        if children.is_empty() {
            return self.solve(id, &mut scratch);
        }
        let mut order = [(f64::INFINITY, 0); Children::MAX];
        for (slot, &child) in order.iter_mut().zip(children.iter()) {
            let bounds = self.boundary.node(child, &mut scratch).bounds;
            let range = bounds.obb.clip(&self.line, bounds.tolerance + self.noise, [0.0, self.limit]);
            *slot = (range.map_or(f64::INFINITY, |range| range[0]), child);
        }
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (far, child) in order {
            if far <= self.limit {
                self.visit(child);
            }
        }
    }

    fn solve(&mut self, leaf: u32, scratch: &mut Scratch) {
        let node = self.boundary.node(leaf, scratch);
        let Some(piece) = node.piece else { return };
        let face = piece.geometry.dimension() == 2;
        // The faces of a solid close it, but a sheet can be met edge on.
        let wanted = if face { node.bounds.mask.has(Mask::FACE) } else { piece.sheet || !self.boundary.has_inside() };
        let tolerance = node.bounds.tolerance + self.noise;
        // An end of the segment within tolerance of the face would pass for a hit, so the ends keep well clear.
        let pad = 0.05 * node.bounds.radius() + 8.0 * tolerance;
        let Some(range) = node.bounds.obb.clip(&self.line, pad, [0.0, self.limit]).filter(|_| wanted) else { return };
        let task = Task {
            minima: !face,
            crossings: face,
            gaps: [-tolerance, tolerance],
            tolerance,
            flat_slope: FLAT_SLOPE,
            quasi_slope: 0.0,
            samples: 4,
            reach: 1.0,
        };
        (self.leaf, self.sheet) = (leaf, piece.sheet);
        let ray = Geometry::Segment(self.line, [range[0], range[1].max(range[0] + tolerance)]);
        self.complete &= solve(&piece.geometry, &ray, &[Frame::IDENTITY; 2], &task, self).complete;
    }

    fn offer(&mut self, point: DVec3, parameters: DVec2, normal: DVec3, margin: f64) {
        let distance = self.line.parameter(point).max(0.0);
        let nearer = if self.best.is_some() { distance < self.limit - margin } else { distance <= self.limit };
        if let Some(located) = nearer.then(|| self.boundary.locate(self.leaf, point, parameters)).flatten() {
            self.limit = distance;
            self.best = Some(Spot { distance, point, normal, site: located.site });
        }
    }
}

impl Sink for Caster<'_> {
    fn critical(&mut self, found: &Critical) {
        self.offer(found.points[0], found.parameters[0], -self.line.direction, self.noise);
    }

    fn meeting(&mut self, found: &Meeting) {
        let behind = self.sheet && found.normal.dot(self.line.direction) > 0.0;
        self.offer(found.point, found.parameters[0], if behind { -found.normal } else { found.normal }, 0.0);
    }
}

fn cast_rounded(body: &dyn Body, line: &Line, length: f64) -> Result<Option<Spot>, QueryError> {
    let boundary = body.boundary();
    let skin = |t: f64| nearest(boundary, line.point(t)).map_err(QueryError::from);
    let hit = |t: f64| Ok(Spot { distance: t, ..skin(t)? });
    let root = |inside: f64, outside: f64| {
        // A zero ends the iteration at once, and the failure is then returned.
        let mut failure = None;
        let slope = |t| {
            let spot = skin(t).inspect_err(|error| failure = Some(error.clone()));
            spot.map_or((0.0, 0.0), |spot| (spot.distance, spot.normal.dot(line.direction)))
        };
        let root = bracketed_newton(inside, outside, outside, 1e-13 * length, slope);
        failure.map_or(Ok(root), Err)
    };
    let (mut t, mut depth) = (0.0, -skin(0.0)?.distance);
    if depth >= 0.0 {
        // The depth is a safe step. The least step only matters right under the skin, where it bounds the work.
        while depth > 0.0 && t < length {
            let next = (t + depth.max(0.01 * boundary.skin_radius()).max(1e-5 * length)).min(length);
            depth = -skin(next)?.distance;
            t = if depth < 0.0 { root(t, next)? } else { next };
        }
        return (depth <= 0.0).then(|| hit(t)).transpose();
    }
    let request = Request {
        cutoff: None,
        depth: 0.0,
        angle: 0.0,
        samples: 4,
        range: Some(0.0),
        yes_or_no: false,
        accuracy: 0.0,
        budget: u64::MAX,
        parallel: false,
        culling: Culling { coherence: false, ..Culling::ALL },
    };
    let (mut engine, mut found, mut first) = (Traversal::default(), Findings::default(), None);
    for _ in 0..MAX_DIPS {
        let end = first.unwrap_or(length);
        let segment = Wire::new([line.origin, line.point(end)], 0.0);
        found.clear();
        engine.reshaped(body, &segment);
        engine.run(body, &segment, Pose::IDENTITY, &request, &mut found);
        let dip = found.nearest.filter(|nearest| nearest.state != State::Separated);
        let dip = dip.map(|dip| (dip.state, line.parameter(dip.points[1]).clamp(0.0, end)));
        match dip {
            _ if found.unsearched.is_some() => break,
            Some((State::Overlapping, t)) if t < end || first.is_none() => first = Some(root(t, 0.0)?),
            Some((_, t)) => return hit(first.unwrap_or(t)).map(Some),
            None => return first.map(hit).transpose(),
        }
    }
    Err(UNFINISHED)
}
