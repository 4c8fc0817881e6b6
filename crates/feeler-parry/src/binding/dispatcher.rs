//! Sends each pair with one of our shapes in it to Feeler, and all others to parry.

use super::parry::math::{Pose as ParryPose, Real, Vector};
use super::parry::query::{
    ClosestPoints, Contact, DefaultQueryDispatcher, NonlinearRigidMotion, QueryDispatcher, ShapeCastHit,
    ShapeCastOptions, ShapeCastStatus, ShapeDistance, ShapeIntersection, Unsupported,
};
use super::parry::shape::{Shape as ParryShape, TriMeshFlags, TypedShape};
use super::pose_from_parry;
use super::real::{narrow, narrow_vector, wide, wide_vector};
use super::source::{Lent, is_ours};
use crate::error::Failure;
use crate::search::{Aim, Ending, Flight, Footing, Hit, Pair, Searcher, Start, Touch};
use feeler_contact::{DVec3, Pose, Query, QueryError};

/// A parry query dispatcher for [`ExactShape`](super::ExactShape)s, against each other and against every shape of
/// parry's. Other pairs go to parry's default dispatcher.
///
/// Each contact becomes a manifold of its own, with its exact normal, and keeps its warm start for as long as its id.
///
/// Parry's shapes are converted once, and kept by their geometry for this dispatcher and its clones. Of a mesh, a height
/// field, a polyline, voxels or a compound, only what lies near the other shape is converted.
#[derive(Clone, Debug)]
#[must_use]
pub struct Dispatcher(pub(super) Searcher);

impl Default for Dispatcher {
    fn default() -> Self {
        Self::new()
    }
}

impl Dispatcher {
    /// A dispatcher with an angle of 5°, 8 conformal points, and a depth of a quarter of the smaller shape's thickness.
    pub fn new() -> Self {
        Self(Searcher::new(wide(Real::EPSILON)))
    }

    /// See [`Query::angle`].
    pub fn angle(mut self, radians: f64) -> Result<Self, QueryError> {
        self.0.angle = radians;
        Query::new().angle(radians).validate().map(|()| self)
    }

    /// See [`Query::max_depth`].
    pub fn max_depth(mut self, depth: f64) -> Result<Self, QueryError> {
        self.0.max_depth = Some(depth);
        Query::new().max_depth(depth).validate().map(|()| self)
    }

    /// See [`Query::conformal_points`].
    pub fn conformal_points(mut self, count: usize) -> Result<Self, QueryError> {
        self.0.conformal_points = count;
        Query::new().conformal_points(count).validate().map(|()| self)
    }

    /// How many queries of this dispatcher and its clones have failed: a dimension or a pose was not valid, or a search
    /// ran out of its budget. They answer [`Unsupported`], which rapier ignores, so keep a clone and check.
    pub fn failures(&self) -> u64 {
        self.0.failures()
    }

    /// How many of parry's shapes, or pieces of them, this dispatcher and its clones have converted and kept.
    pub fn conversions(&self) -> u64 {
        self.0.conversions()
    }

    /// Counts a failure.
    pub(super) fn counted<T>(&self, outcome: Result<T, Failure>) -> Result<T, Unsupported> {
        outcome.map_err(|Failure| Unsupported).inspect_err(|_| self.0.count_failure())
    }

    fn ask<T>(
        &self,
        [g1, g2]: [&dyn ParryShape; 2],
        query: impl FnOnce(&Pair<'_>) -> Result<T, Failure>,
    ) -> Result<T, Unsupported> {
        self.counted(query(&Pair::new(&self.0, [&Lent(g1), &Lent(g2)])))
    }

    fn nearest(
        &self,
        pos12: &ParryPose,
        shapes: [&dyn ParryShape; 2],
        range: Real,
    ) -> Result<Option<Touch>, Unsupported> {
        let nearest = self.ask(shapes, |pair| pair.nearest(pose_from_parry(pos12)?, wide(range)))?;
        if nearest.is_some_and(|touch| touch.gap == 0.0) {
            return Ok(nearest);
        }
        let in_first = in_voxels(pos12, shapes[0], shapes[1]);
        Ok(in_first.or_else(|| in_voxels(&pos12.inverse(), shapes[1], shapes[0]).map(Touch::swapped)).or(nearest))
    }
}

/// Feeler searches the free faces of voxels. A shape that meets none of them is wholly inside if one of its points is.
fn in_voxels(pos12: &ParryPose, g1: &dyn ParryShape, g2: &dyn ParryShape) -> Option<Touch> {
    let voxels = g1.as_voxels()?;
    let point = g2.project_local_point(Vector::ZERO, false).point;
    let cell = voxels.voxel_at_point(pos12 * point);
    voxels.voxel_state(cell).filter(|state| !state.is_empty())?;
    Some(Touch {
        id: 0,
        gap: 0.0,
        points: [pos12 * point, point].map(wide_vector),
        normals: [DVec3::ZERO; 2],
        subshapes: [voxels.linear_index(cell)?.flat_id() as u32, 0],
        footing: Footing::Other,
    })
}

/// Parry sees the inside of an oriented mesh in its point queries, and by them in the intersection test of a ball. To
/// all other shapes and queries the mesh is a sheet.
fn ball_in_mesh(pos12: &ParryPose, g1: &dyn ParryShape, g2: &dyn ParryShape) -> Option<ShapeIntersection> {
    g1.as_trimesh().filter(|mesh| mesh.flags().contains(TriMeshFlags::ORIENTED))?;
    let is_ball = matches!(g2.as_typed_shape(), TypedShape::Ball(_));
    let foot = is_ball.then(|| g1.project_local_point(pos12.translation, true))?;
    foot.is_inside.then(|| ShapeIntersection::new(true).with_subshapes(foot.subshape, 0))
}

fn cast_hit(Hit { time, touch, ending }: Hit, start_time: Real) -> ShapeCastHit {
    ShapeCastHit {
        time_of_impact: start_time + narrow(time),
        witness1: narrow_vector(touch.points[0]),
        witness2: narrow_vector(touch.points[1]),
        normal1: narrow_vector(touch.normals[0]),
        normal2: narrow_vector(touch.normals[1]),
        status: match ending {
            Ending::Converged => ShapeCastStatus::Converged,
            Ending::StartedWithin => ShapeCastStatus::PenetratingOrWithinTargetDist,
            Ending::GaveUp => ShapeCastStatus::OutOfIterations,
        },
        subshape1: touch.subshapes[0],
        subshape2: touch.subshapes[1],
    }
}

/// The motion from `start_time` on.
fn flight(motion: &NonlinearRigidMotion, start_time: Real) -> Result<Flight, Failure> {
    Ok(Flight {
        start: pose_from_parry(&if start_time == 0.0 { motion.start } else { motion.position_at_time(start_time) })?,
        pivot: wide_vector(motion.local_center),
        linear: wide_vector(motion.linvel),
        angular: wide_vector(motion.angvel),
    })
}

impl QueryDispatcher for Dispatcher {
    fn intersection_test(
        &self,
        pos12: &ParryPose,
        g1: &dyn ParryShape,
        g2: &dyn ParryShape,
    ) -> Result<ShapeIntersection, Unsupported> {
        if !is_ours([g1, g2]) {
            return DefaultQueryDispatcher.intersection_test(pos12, g1, g2);
        }
        if let Some(Touch { subshapes: [first, second], .. }) = self.nearest(pos12, [g1, g2], 0.0)? {
            return Ok(ShapeIntersection::new(true).with_subshapes(first, second));
        }
        let swapped = || ball_in_mesh(&pos12.inverse(), g2, g1).map(ShapeIntersection::swapped);
        Ok(ball_in_mesh(pos12, g1, g2).or_else(swapped).unwrap_or(ShapeIntersection::new(false)))
    }

    fn distance(
        &self,
        pos12: &ParryPose,
        g1: &dyn ParryShape,
        g2: &dyn ParryShape,
    ) -> Result<ShapeDistance, Unsupported> {
        if !is_ours([g1, g2]) {
            return DefaultQueryDispatcher.distance(pos12, g1, g2);
        }
        // Only a shape without pieces has no nearest point, and parry puts that as far away as it can.
        Ok(self.nearest(pos12, [g1, g2], Real::MAX)?.map_or(ShapeDistance::new(Real::MAX), |touch| {
            ShapeDistance::new(narrow(touch.gap)).with_subshapes(touch.subshapes[0], touch.subshapes[1])
        }))
    }

    fn contact(
        &self,
        pos12: &ParryPose,
        g1: &dyn ParryShape,
        g2: &dyn ParryShape,
        prediction: Real,
    ) -> Result<Option<Contact>, Unsupported> {
        if !is_ours([g1, g2]) {
            return DefaultQueryDispatcher.contact(pos12, g1, g2, prediction);
        }
        let touch = self.ask([g1, g2], |pair| pair.contact(pose_from_parry(pos12)?, wide(prediction)))?;
        Ok(touch.map(|Touch { gap, points, normals, subshapes, .. }| {
            let ([point1, point2], [normal1, normal2]) = (points.map(narrow_vector), normals.map(narrow_vector));
            Contact::new(point1, point2, normal1, normal2, narrow(gap)).with_subshapes(subshapes[0], subshapes[1])
        }))
    }

    fn closest_points(
        &self,
        pos12: &ParryPose,
        g1: &dyn ParryShape,
        g2: &dyn ParryShape,
        max_dist: Real,
    ) -> Result<ClosestPoints, Unsupported> {
        if !is_ours([g1, g2]) {
            return DefaultQueryDispatcher.closest_points(pos12, g1, g2, max_dist);
        }
        Ok(match self.nearest(pos12, [g1, g2], max_dist)? {
            None => ClosestPoints::Disjoint,
            Some(touch) if touch.gap == 0.0 => ClosestPoints::Intersecting,
            Some(Touch { points: [a, b], .. }) => ClosestPoints::WithinMargin(narrow_vector(a), narrow_vector(b)),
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
        if !is_ours([g1, g2]) {
            return DefaultQueryDispatcher.cast_shapes(pos12, vel12, g1, g2, options);
        }
        let stop = Start::Stop { with_geometry: options.compute_impact_geometry_on_penetration };
        let aim = Aim {
            clearance: wide(options.target_distance).max(0.0),
            duration: wide(options.max_time_of_impact),
            start: if options.stop_at_penetration { stop } else { Start::Slide { tolerated: 0.0 } },
        };
        let still = Flight::straight(Pose::IDENTITY, DVec3::ZERO);
        let hit = self.ask([g1, g2], |pair| {
            pair.cast([still, Flight::straight(pose_from_parry(pos12)?, wide_vector(vel12))], aim)
        })?;
        Ok(hit.map(|hit| cast_hit(hit, 0.0)))
    }

    fn cast_shapes_nonlinear(
        &self,
        motion1: &NonlinearRigidMotion,
        g1: &dyn ParryShape,
        motion2: &NonlinearRigidMotion,
        g2: &dyn ParryShape,
        start_time: Real,
        end_time: Real,
        stop_at_penetration: bool,
    ) -> Result<Option<ShapeCastHit>, Unsupported> {
        if !is_ours([g1, g2]) {
            let (parry, stop) = (DefaultQueryDispatcher, stop_at_penetration);
            return parry.cast_shapes_nonlinear(motion1, g1, motion2, g2, start_time, end_time, stop);
        }

        // As in parry, a contact that is there from the start is a hit only if the shapes would tunnel at it. A
        // half-space claims the largest number for its thickness, which would excuse any speed.
        let thicknesses = [g1, g2].map(|shape| wide(shape.ccd_thickness()));
        let tolerated = thicknesses.into_iter().filter(|&thickness| thickness < wide(Real::MAX)).sum();
        let start = if stop_at_penetration { Start::Stop { with_geometry: false } } else { Start::Slide { tolerated } };
        let aim = Aim { clearance: 0.0, duration: wide(end_time) - wide(start_time), start };
        let hit =
            self.ask([g1, g2], |pair| pair.cast([flight(motion1, start_time)?, flight(motion2, start_time)?], aim))?;
        Ok(hit.map(|hit| cast_hit(hit, start_time)))
    }
}
