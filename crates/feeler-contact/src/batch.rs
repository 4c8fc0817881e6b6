//! One question at many poses or points, on all cores.
//!
//! A batch is cut into runs of neighbours. Each run has a fresh tracker, so a path keeps the gain of tracking. The cut
//! depends on the count alone, so the answers have the same bits on any number of threads.

use crate::query::check_length;
use crate::thresholds::batch::LONGEST_RUN;
use crate::{Query, QueryError, Shape, Tracker};
use feeler_geom::{DVec3, Frame, Pose};
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Why a batch has no answer: the first of its items that failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("at index {index}: {cause}")]
#[non_exhaustive]
pub struct BatchError<E = QueryError> {
    /// The index of the pose or point.
    pub index: usize,
    /// What went wrong there.
    pub cause: E,
}

/// The answers for the indices up to `count`, in order. Each run of them shares one value from `start`.
pub fn in_runs<S, T: Send, E: Send>(
    count: usize,
    parallel: bool,
    start: impl Fn() -> S + Sync,
    ask: impl Fn(&mut S, usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, BatchError<E>> {
    // As many runs as each is long: a short batch still has work for every core.
    let length = count.isqrt().clamp(1, LONGEST_RUN);
    let first_failure = AtomicUsize::new(count);

    // After a failure only earlier items go on, since one of them may be the first to fail.
    let answer_run = |run: usize| {
        let indices = run * length..count.min((run + 1) * length);
        let (mut state, mut answers) = (start(), Vec::with_capacity(indices.len()));
        for index in indices.take_while(|&index| index < first_failure.load(Ordering::Relaxed)) {
            answers.push(ask(&mut state, index).map_err(|cause| {
                first_failure.fetch_min(index, Ordering::Relaxed);
                BatchError { index, cause }
            })?);
        }
        Ok(answers)
    };
    let runs = 0..count.div_ceil(length);
    let runs: Vec<Result<Vec<T>, BatchError<E>>> = if parallel && count > 1 {
        runs.into_par_iter().with_max_len(1).map(answer_run).collect()
    } else {
        runs.map(answer_run).collect()
    };

    let mut answers = Vec::with_capacity(count);
    for run in runs {
        answers.append(&mut run?);
    }
    debug_assert_eq!(answers.len(), count, "a run is only cut short after a failure in an earlier one");
    Ok(answers)
}

impl Query {
    /// Asks anything of a tracker for each index up to `count`, on rayon's threads unless [`Self::parallel`] forbids
    /// them. Neighbouring indices share a tracker, so poses in the order of a path cost least. The first error ends
    /// the batch. Contact ids mean nothing from one index to the next.
    ///
    /// ```
    /// use feeler_contact::{DVec3, Pose, Query, Shape};
    ///
    /// let tip = Shape::point(DVec3::ZERO)?;
    /// let poses = [Pose::from_translation(DVec3::X)?, Pose::from_translation(DVec3::X * 3.0)?];
    /// let counts = Query::within(2.0).batch(&tip, &tip, poses.len(), |tracker, index| {
    ///     tracker.contacts(Pose::IDENTITY, poses[index]).map(<[_]>::len)
    /// })?;
    /// assert_eq!(counts, [1, 0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn batch<T: Send, E: Send>(
        &self,
        a: &Shape,
        b: &Shape,
        count: usize,
        ask: impl Fn(&mut Tracker, usize) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, BatchError<E>> {
        // The runs share out the threads among themselves.
        let query = self.parallel(self.parallel && count == 1);
        in_runs(count, self.parallel, || Tracker::new(a, b, query), ask)
    }
}

/// The distance between two shapes for each pose of B, on all cores. It is 0 where they touch or overlap.
/// [`Query::batch`] takes options, and other questions.
pub fn distances(a: &Shape, pose_a: Pose, b: &Shape, poses_b: &[Pose]) -> Result<Vec<f64>, BatchError> {
    Query::new().batch(a, b, poses_b.len(), |tracker, index| {
        let gap = tracker.gap_within(pose_a, poses_b[index], f64::INFINITY)?;
        Ok(gap.expect("any two shapes are within an infinite range").distance)
    })
}

/// For each pose of B, [whether](Tracker::is_within) two shapes are no more than `distance` apart, on all cores. A
/// distance of 0 asks whether they touch or overlap.
pub fn are_within(
    a: &Shape,
    pose_a: Pose,
    b: &Shape,
    poses_b: &[Pose],
    distance: f64,
) -> Result<Vec<bool>, BatchError> {
    check_length("the distance", distance).map_err(|cause| BatchError { index: 0, cause })?;
    Query::new().batch(a, b, poses_b.len(), |tracker, index| tracker.is_within(pose_a, poses_b[index], distance))
}

impl Shape {
    /// The distance from a point to the nearest point of the skin, which is negative inside, at any depth. A sheet has
    /// no inside. In a compound it is the least of those of the parts. [`Self::project`] gives the foot too.
    #[doc(alias = "sdf")]
    pub fn signed_distance(&self, pose: Pose, point: DVec3) -> Result<f64, QueryError> {
        if let [only] = self.parts()
            && let Some(distance) = only.body.signed_distance(Frame::from(only.at(pose)).local_point(point))
        {
            return Ok(distance);
        }
        self.project(pose, point).map(|foot| foot.distance)
    }

    /// The [signed distance](Self::signed_distance) of each point, on all cores.
    pub fn signed_distances(&self, pose: Pose, points: &[DVec3]) -> Result<Vec<f64>, BatchError> {
        in_runs(points.len(), true, || (), |(), index| self.signed_distance(pose, points[index]))
    }
}
