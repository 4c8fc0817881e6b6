//! The plain yes or no: do two shapes touch, are they within a distance.

use crate::body::Request;
use crate::query::check_length;
use crate::{Query, QueryError, Shape, Tracker, Work};
use feeler_bvh::box_gap;
use feeler_geom::Pose;

impl Tracker {
    /// Whether the shapes are no more than `distance` apart. Shapes that touch or overlap are, so a distance of 0 asks
    /// whether they collide. The search stops at the first pair of points that settles it. The query's budget applies;
    /// its accuracy and margins do not.
    ///
    /// # Errors
    /// [`QueryError::BadOption`] for a `distance` out of range, and [`QueryError::Incomplete`] if the budget runs out
    /// before the answer is known.
    #[doc(alias = "collide", alias = "intersects")]
    pub fn is_within(&mut self, pose_a: Pose, pose_b: Pose, distance: f64) -> Result<bool, QueryError> {
        check_length("the distance", distance)?;
        let request = Request { yes_or_no: true, accuracy: 0.0, ..self.request(None, Some(distance))? };

        // Most of the pairs that a planner asks about are far apart, and need no engine.
        let [box_a, box_b] = self.shapes.each_ref().map(Shape::obb);
        if box_gap(&box_a, &box_b, &pose_b.relative_to(pose_a).into()) > distance {
            self.search.work = Work { tests: 1, ..Work::default() };
            return Ok(false);
        }

        // A pair within the distance is an answer, whatever was left unsearched.
        self.search.run(&self.shapes, [pose_a, pose_b], &request);
        match (self.search.found_pair(), self.search.unsearched) {
            (false, Some(_)) => Err(self.incomplete()),
            (found, _) => Ok(found),
        }
    }
}

/// Whether two shapes are no more than `distance` apart. [`Tracker::is_within`] has the details.
pub fn is_within(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose, distance: f64) -> Result<bool, QueryError> {
    Tracker::new(a, b, Query::new()).is_within(pose_a, pose_b, distance)
}

/// Whether two shapes touch or overlap. One that is buried in the other does.
///
/// # Errors
/// [`QueryError::Incomplete`] if the default budget runs out.
#[doc(alias = "collide", alias = "intersects")]
pub fn touches(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Result<bool, QueryError> {
    is_within(a, pose_a, b, pose_b, 0.0)
}
