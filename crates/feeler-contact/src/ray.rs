//! A shape against a ray or a single point.
//!
//! A ray ends at the first of its [crossings](crate::crossings). But the skin of a rounded body is no piece of its
//! boundary, so there the ray is cut back to a root of the distance until it no longer dips in.

use crate::body::{Body, Culling, Engine, Findings, Request};
use crate::boundary::{Boundary, Site};
use crate::crossings::{LineWalk, Targets};
use crate::inside::depth;
use crate::projection::GaveUp;
use crate::star::Star;
use crate::thresholds::lines::{BOX_PADDING, LEAST_STEPS, MAX_DIPS, SKIN_RESOLUTION};
use crate::thresholds::query::MAX_LENGTH;
use crate::tolerances::round_off;
use crate::traversal::Traversal;
use crate::wire::Wire;
use crate::{Feature, QueryError, Shape, State, Work};
use feeler_bvh::{Step, Tree, Visitor, descend};
use feeler_geom::roots::bracketed_newton;
use feeler_geom::{DVec3, Frame, Line, Obb, Pose};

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

const UNFINISHED: QueryError = QueryError::Incomplete { lower_bound: 0.0, upper_bound: f64::INFINITY };

fn check_point(option: &'static str, point: DVec3) -> Result<(), QueryError> {
    let bad = point.to_array().into_iter().find(|value| !(-MAX_LENGTH..=MAX_LENGTH).contains(value));
    bad.map_or(Ok(()), |value| Err(QueryError::BadOption { option, value, expected: "a finite number" }))
}

impl Shape {
    /// Where a ray first meets the skin of the shape in that pose, within `max_distance`, which may be infinite. From
    /// inside, that is where it leaves. The direction may have any length but zero. A ray that passes within the
    /// shape's tolerance hits it. The parts of a compound each keep their whole skin.
    #[doc(alias = "raycast")]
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
        let pad = round_off(origin.length() + pose.translation().length());
        let found = self.least(
            max_distance,
            &|obb| obb.clip(&line, pad, [0.0, f64::INFINITY]).map(|range| range[0]),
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
    #[doc(alias = "closest point")]
    pub fn project(&self, pose: Pose, point: DVec3) -> Result<SurfacePoint, QueryError> {
        check_point("a coordinate of the point", point)?;
        let local = Frame::from(pose).local_point(point);
        // Within a box, the point may be at any depth.
        let bound = |obb: &Obb| Some(obb.distance_to_point(local)).filter(|&outside| outside > 0.0).or(Some(f64::MIN));
        let mut complete = true;
        let found = self.least(f64::INFINITY, &bound, &mut |part, _| {
            let part = &self.parts()[part as usize];
            let spot = nearest(part.body.boundary(), Frame::from(part.at(pose)).local_point(point));
            complete &= spot.is_ok();
            spot.ok()
        });
        found.filter(|_| complete).map(|found| self.placed(pose, found)).ok_or(UNFINISHED)
    }

    /// The part whose spot has the least distance, up to `limit`. `bound` gives none for a box that holds none.
    fn least(
        &self,
        limit: f64,
        bound: &dyn Fn(&Obb) -> Option<f64>,
        ask: &mut dyn FnMut(u32, f64) -> Option<Spot>,
    ) -> Option<(u32, Spot)> {
        if self.part_count() == 1 {
            return ask(0, limit).map(|spot| (0, spot));
        }
        let mut least = LeastPart { tree: self.tree(), bound, ask, limit, best: None };
        descend(self.tree(), self.root(), &mut least);
        least.best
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

/// The descent of a compound for the part with the least distance.
struct LeastPart<'a> {
    tree: &'a Tree,
    bound: &'a dyn Fn(&Obb) -> Option<f64>,
    ask: &'a mut dyn FnMut(u32, f64) -> Option<Spot>,
    limit: f64,
    best: Option<(u32, Spot)>,
}

impl Visitor<u32, Step> for LeastPart<'_> {
    fn lower_bound(&mut self, node: u32) -> Option<f64> {
        (self.bound)(&self.tree.bounds(node).obb)
    }

    fn visit(&mut self, node: u32, lower_bound: f64) -> Step {
        if lower_bound > self.limit {
            return Step::Skip;
        }
        if self.tree.is_leaf(node)
            && let Some(spot) = (self.ask)(node, self.limit).filter(|spot| spot.distance <= self.limit)
        {
            (self.best, self.limit) = (Some((node, spot)), spot.distance);
        }
        Step::Open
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
    let round_off = round_off(line.origin.length() + obb.frame.origin.length() + obb.half.length());
    let Some([start, end]) = obb.clip(line, round_off + BOX_PADDING * obb.half.length(), [0.0, limit]) else {
        return Ok(None);
    };
    // From the box on, so that a far origin costs no digits in the solvers.
    let line = Line { origin: line.point(start), ..*line };
    let found = if boundary.skin_radius() > 0.0 {
        cast_rounded(body, &line, end - start)?
    } else {
        cast_at_boundary(boundary, line, end - start, round_off)?
    };
    Ok(found.map(|spot| Spot { distance: (start + spot.distance).min(limit), ..spot }))
}

fn cast_at_boundary(boundary: &dyn Boundary, line: Line, length: f64, round_off: f64) -> Result<Option<Spot>, GaveUp> {
    let (range, mut best) = ([0.0, length], None::<Spot>);
    let walk = LineWalk { boundary, line, range, targets: Targets::All, round_off, max_tolerance: f64::INFINITY };
    walk.run(&mut Work::default(), |hit| {
        // An edge has no normal to give, so it must be clearly nearer than the face beside it.
        let (distance, margin) = (hit.t.max(0.0), if hit.normal.is_some() { 0.0 } else { round_off });
        if best.map_or(distance <= length, |best| distance < best.distance - margin) {
            let normal = hit.normal.unwrap_or(-line.direction);
            let behind = hit.sheet && normal.dot(line.direction) > 0.0;
            best = Some(Spot {
                distance,
                point: hit.point,
                normal: if behind { -normal } else { normal },
                site: hit.located.site,
            });
        }
        best.map_or(length, |best| best.distance)
    })?;
    Ok(best)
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
        let root = bracketed_newton(inside, outside, outside, SKIN_RESOLUTION * length, slope);
        failure.map_or(Ok(root), Err)
    };

    // From inside, the ray is traced to where it leaves.
    let (mut t, mut depth) = (0.0, -skin(0.0)?.distance);
    if depth >= 0.0 {
        // The depth is a safe step. The least step only matters right under the skin, where it bounds the work.
        while depth > 0.0 && t < length {
            let next =
                (t + depth.max(LEAST_STEPS[0] * boundary.skin_radius()).max(LEAST_STEPS[1] * length)).min(length);
            depth = -skin(next)?.distance;
            t = if depth < 0.0 { root(t, next)? } else { next };
        }
        return (depth <= 0.0).then(|| hit(t)).transpose();
    }

    // From outside, the segment is a body like any other. Each overlap cuts it back to where that dip begins.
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
