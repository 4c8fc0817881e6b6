//! Sends each pair with one of our shapes in it to Feeler, and all others to parry.

use crate::cast::{Cast, cast};
use crate::shape::thickness;
use crate::{ExactShape, pose_from_parry, shape_from_parry};
use feeler_brep::Solid;
use feeler_contact::{DQuat, DVec3, Gap, Pose, Query, QueryError, Shape, State, Tracker};
use parry3d_f64::math::{Pose as ParryPose, Vector};
use parry3d_f64::query::{
    ClosestPoints, Contact, DefaultQueryDispatcher, NonlinearRigidMotion, QueryDispatcher, ShapeCastHit,
    ShapeCastOptions, ShapeDistance, ShapeIntersection, Unsupported,
};
use parry3d_f64::shape::Shape as ParryShape;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// The default depth, as a share of the thinner shape's thickness.
const DEPTH: f64 = 0.25;
/// Parry's callers pass `f64::MAX` for "any".
const FAR: f64 = 1e30;

/// A parry query dispatcher for [`ExactShape`]s, against each other and against parry's own shapes. Pairs of parry's own
/// go to its default dispatcher.
///
/// Each contact becomes a manifold of its own, with its exact normal, and keeps its warm start for as long as its id.
#[derive(Clone, Debug)]
#[must_use]
pub struct Dispatcher {
    angle: f64,
    max_depth: Option<f64>,
    conformal_points: usize,
    failures: Arc<AtomicU64>,
}

impl Default for Dispatcher {
    fn default() -> Self {
        Self::new()
    }
}

/// Whether a shape is one of ours, or holds one.
pub(crate) fn is_ours(shape: &dyn ParryShape) -> bool {
    let holds_one = || shape.as_compound().is_some_and(|it| it.shapes().iter().any(|(_, part)| is_ours(&**part)));
    shape.as_shape::<ExactShape>().is_some() || holds_one()
}

/// Two of parry's shapes as ours.
pub(crate) struct Pair {
    pub tracker: Tracker,
    /// For a half-space, its normal and the half size of the cube that stands in for it.
    ground: [Option<(DVec3, f64)>; 2],
    pub depth: f64,
}

impl Pair {
    /// Where the shapes stand in the frame of the first. A half-space's cube goes under the other shape.
    pub fn poses(&self, second: Pose) -> Result<[Pose; 2], Unsupported> {
        let place = |own: usize, other_in_own: Pose| {
            let Some((normal, half)) = self.ground[own] else { return Ok(Pose::IDENTITY) };
            let over = self.tracker.shapes()[1 - own].rough_box(other_in_own).center();
            let center = over.reject_from_normalized(normal) - normal * half;
            Pose::new(center, DQuat::from_rotation_arc(DVec3::Z, normal)).map_err(|_| Unsupported)
        };
        Ok([place(0, second)?, second * place(1, second.inverse())?])
    }
}

impl Dispatcher {
    /// A dispatcher with an angle of 5°, 8 conformal points, and a depth of a quarter of the thinner shape's thickness.
    pub fn new() -> Self {
        Self { angle: 5f64.to_radians(), max_depth: None, conformal_points: 8, failures: Arc::default() }
    }

    /// See [`Query::angle`].
    pub fn angle(self, radians: f64) -> Result<Self, QueryError> {
        Query::new().angle(radians).validate().map(|()| Self { angle: radians, ..self })
    }

    /// See [`Query::max_depth`]. Bodies that sink deeper into each other are no longer pushed apart.
    pub fn max_depth(self, depth: f64) -> Result<Self, QueryError> {
        Query::new().max_depth(depth).validate().map(|()| Self { max_depth: Some(depth), ..self })
    }

    /// See [`Query::conformal_points`].
    pub fn conformal_points(self, count: usize) -> Result<Self, QueryError> {
        Query::new().conformal_points(count).validate().map(|()| Self { conformal_points: count, ..self })
    }

    /// How many queries of this dispatcher and its clones have failed: a shape had no counterpart, a pose was not finite,
    /// or a search ran out of its budget. They answer [`Unsupported`], which rapier ignores, so keep a clone and check.
    pub fn failures(&self) -> u64 {
        self.failures.load(Ordering::Relaxed)
    }

    /// Runs a query, and counts it if it fails.
    pub(crate) fn counted<T>(&self, query: impl FnOnce() -> Result<T, Unsupported>) -> Result<T, Unsupported> {
        query().inspect_err(|_| _ = self.failures.fetch_add(1, Ordering::Relaxed))
    }

    pub(crate) fn query(&self, cutoff: f64, depth: f64) -> Query {
        // Rapier may run its pairs on several threads itself.
        let query = Query::within(cutoff.clamp(0.0, FAR)).parallel(false);
        query.angle(self.angle).conformal_points(self.conformal_points).max_depth(depth)
    }

    /// `travel` is how far a shape may move over a half-space.
    pub(crate) fn pair(&self, shapes: [&dyn ParryShape; 2], travel: f64) -> Result<Pair, Unsupported> {
        let ground = [0, 1].map(|k| {
            let half = || 2.0 * shapes[1 - k].compute_local_aabb().extents().length() + travel;
            shapes[k].as_halfspace().map(|it| (it.normal, half()))
        });
        let convert = |k: usize| -> Option<Shape> {
            let Some((_, half)) = ground[k] else { return shape_from_parry(shapes[k]).ok() };
            Some(Solid::cuboid(DVec3::splat(half)).ok()?.shape())
        };
        let (Some(a), Some(b)) = (convert(0), convert(1)) else { return Err(Unsupported) };
        let thick = |shape: &&dyn ParryShape| {
            let estimate = || thickness(&shape.compute_local_aabb(), shape.mass_properties(1.0).mass());
            shape.as_shape::<ExactShape>().map_or_else(estimate, ExactShape::thickness)
        };
        let thinner = || shapes.iter().map(thick).filter(|&it| it > 0.0).reduce(f64::min).unwrap_or(0.0);
        let depth = self.max_depth.unwrap_or_else(|| DEPTH * thinner());
        Ok(Pair { tracker: Tracker::new(&a, &b, Query::new().parallel(false)), ground, depth })
    }

    /// The gap in the first shape's frame, unless it is beyond `range`.
    fn gap(&self, second: &ParryPose, shapes: [&dyn ParryShape; 2], range: f64) -> Result<Option<Gap>, Unsupported> {
        self.counted(|| {
            let mut pair = self.pair(shapes, 0.0)?;
            let [a, b] = pair.poses(pose_from_parry(second).map_err(|_| Unsupported)?)?;
            // Far under a half-space, a shape has left the cube.
            let sunk = |k: usize, own: Pose, other: Pose| {
                let center = pair.tracker.shapes()[1 - k].rough_box(other.relative_to(own)).center();
                pair.ground[k].filter(|_| center.z < 0.0).map(|_| own.transform_vector(DVec3::Z * center.z))
            };
            let lower = |own: Pose, by: Option<DVec3>| {
                Pose::new(own.translation() + by.unwrap_or_default(), own.rotation()).map_err(|_| Unsupported)
            };
            let (a, b) = (lower(a, sunk(0, a, b))?, lower(b, sunk(1, b, a))?);
            pair.tracker.gap_within(a, b, range.clamp(0.0, FAR)).map_err(|_| Unsupported)
        })
    }
}

fn parts(gap: &Gap) -> [u32; 2] {
    [gap.feature_a.part_index as u32, gap.feature_b.part_index as u32]
}

impl QueryDispatcher for Dispatcher {
    fn intersection_test(
        &self,
        pos12: &ParryPose,
        g1: &dyn ParryShape,
        g2: &dyn ParryShape,
    ) -> Result<ShapeIntersection, Unsupported> {
        if !(is_ours(g1) || is_ours(g2)) {
            return DefaultQueryDispatcher.intersection_test(pos12, g1, g2);
        }
        let met = self.gap(pos12, [g1, g2], 0.0)?.filter(|gap| gap.state != State::Separated);
        let [first, second] = met.as_ref().map_or([0; 2], parts);
        Ok(ShapeIntersection::new(met.is_some()).with_subshapes(first, second))
    }

    fn distance(
        &self,
        pos12: &ParryPose,
        g1: &dyn ParryShape,
        g2: &dyn ParryShape,
    ) -> Result<ShapeDistance, Unsupported> {
        if !(is_ours(g1) || is_ours(g2)) {
            return DefaultQueryDispatcher.distance(pos12, g1, g2);
        }
        let gap = self.gap(pos12, [g1, g2], FAR)?.ok_or(Unsupported)?;
        let [first, second] = parts(&gap);
        Ok(ShapeDistance::new(gap.distance).with_subshapes(first, second))
    }

    /// The contact of least gap. Shapes that overlap by more than the depth may have none, and are [`Unsupported`].
    fn contact(
        &self,
        pos12: &ParryPose,
        g1: &dyn ParryShape,
        g2: &dyn ParryShape,
        prediction: f64,
    ) -> Result<Option<Contact>, Unsupported> {
        if !(is_ours(g1) || is_ours(g2)) {
            return DefaultQueryDispatcher.contact(pos12, g1, g2, prediction);
        }
        let Some(gap) = self.gap(pos12, [g1, g2], prediction)? else { return Ok(None) };
        let found = |points: [DVec3; 2], normal: DVec3, gap: f64, parts: [u32; 2]| {
            let (point2, normal2) = (pos12.inverse_transform_point(points[1]), pos12.rotation.inverse() * -normal);
            Some(Contact::new(points[0], point2, normal, normal2, gap).with_subshapes(parts[0], parts[1]))
        };
        if gap.state == State::Separated {
            let normal = (gap.point_b - gap.point_a).normalize();
            return Ok(found([gap.point_a, gap.point_b], normal, gap.distance, parts(&gap)));
        }
        self.counted(|| {
            let mut pair = self.pair([g1, g2], 0.0)?;
            let [a, b] = pair.poses(pose_from_parry(pos12).map_err(|_| Unsupported)?)?;
            pair.tracker.set_query(self.query(0.0, pair.depth).angle(0.0));
            let it = pair.tracker.contacts(a, b).ok().and_then(<[_]>::first).ok_or(Unsupported)?;
            let parts = [it.feature_a.part_index as u32, it.feature_b.part_index as u32];
            Ok(found([it.point_a, it.point_b], it.normal, it.gap, parts))
        })
    }

    fn closest_points(
        &self,
        pos12: &ParryPose,
        g1: &dyn ParryShape,
        g2: &dyn ParryShape,
        max_dist: f64,
    ) -> Result<ClosestPoints, Unsupported> {
        if !(is_ours(g1) || is_ours(g2)) {
            return DefaultQueryDispatcher.closest_points(pos12, g1, g2, max_dist);
        }
        Ok(match self.gap(pos12, [g1, g2], max_dist)? {
            None => ClosestPoints::Disjoint,
            Some(gap) if gap.state != State::Separated => ClosestPoints::Intersecting,
            Some(gap) => ClosestPoints::WithinMargin(gap.point_a, pos12.inverse_transform_point(gap.point_b)),
        })
    }

    fn cast_shapes(
        &self,
        pos12: &ParryPose,
        vel12: Vector,
        g1: &dyn ParryShape,
        g2: &dyn ParryShape,
        options: ShapeCastOptions,
    ) -> Result<Option<ShapeCastHit>, Unsupported> {
        if !(is_ours(g1) || is_ours(g2)) {
            return DefaultQueryDispatcher.cast_shapes(pos12, vel12, g1, g2, options);
        }
        // After this time the second shape is past the first, or under it if that is a half-space.
        let reach = |shape: &dyn ParryShape| {
            let aabb = shape.compute_local_aabb();
            if shape.as_halfspace().is_some() { 0.0 } else { aabb.mins.abs().max(aabb.maxs.abs()).length() }
        };
        let normal = g1.as_halfspace().map(|it| it.normal).or(g2.as_halfspace().map(|it| pos12.rotation * -it.normal));
        let speed = normal.map_or(vel12.length(), |normal| -normal.dot(vel12));
        let way = pos12.translation.length() + reach(g1) + reach(g2) + options.target_distance;
        let span =
            if speed > 1e-6 * vel12.length() { options.max_time_of_impact.min(way / speed).max(0.0) } else { 0.0 };
        self.counted(|| {
            let start = pose_from_parry(pos12).map_err(|_| Unsupported)?;
            let (shifts, turns) = ([DVec3::ZERO, vel12 * span], [DVec3::ZERO; 2]);
            let flight = Cast { starts: [Pose::IDENTITY, start], pivots: [DVec3::ZERO; 2], shifts, turns };
            let hit = cast(self, [g1, g2], &flight, options.target_distance.max(0.0), options.stop_at_penetration)?;
            Ok(hit.map(|hit| ShapeCastHit { time_of_impact: hit.time_of_impact * span, ..hit }))
        })
    }

    fn cast_shapes_nonlinear(
        &self,
        motion1: &NonlinearRigidMotion,
        g1: &dyn ParryShape,
        motion2: &NonlinearRigidMotion,
        g2: &dyn ParryShape,
        start_time: f64,
        end_time: f64,
        stop_at_penetration: bool,
    ) -> Result<Option<ShapeCastHit>, Unsupported> {
        if !(is_ours(g1) || is_ours(g2)) {
            let (parry, stop) = (DefaultQueryDispatcher, stop_at_penetration);
            return parry.cast_shapes_nonlinear(motion1, g1, motion2, g2, start_time, end_time, stop);
        }
        self.counted(|| {
            let (motions, span) = ([motion1, motion2], (end_time - start_time).max(0.0));
            let [a, b] = motions.map(|it| pose_from_parry(&it.position_at_time(start_time)).map_err(|_| Unsupported));
            let flight = Cast {
                starts: [a?, b?],
                pivots: motions.map(|it| it.local_center),
                shifts: motions.map(|it| it.linvel * span),
                turns: motions.map(|it| it.angvel * span),
            };
            let hit = cast(self, [g1, g2], &flight, 0.0, stop_at_penetration)?;
            Ok(hit.map(|hit| ShapeCastHit { time_of_impact: start_time + hit.time_of_impact * span, ..hit }))
        })
    }
}
