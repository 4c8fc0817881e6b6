//! Many queries at once, on rayon's pool. The answers are in order, and have the same bits on any number of threads.

use crate::answer::{Distance, Proximity};
use crate::error::{ConvexError, check_coordinates};
use crate::query::{WarmStart, distance, proximity};
use crate::shape::Convex;
use crate::support::SupportMap;
use crate::thresholds::RUN;
use feeler_geom::{DVec3, Pose};
use rayon::prelude::*;

/// The [`distance`] of each pair.
pub fn distances<A, B>(pairs: &[(A, Pose, B, Pose)]) -> Vec<Distance>
where
    A: SupportMap + Sync,
    B: SupportMap + Sync,
{
    pairs.par_iter().with_min_len(RUN).map(|(a, pose_a, b, pose_b)| distance(a, *pose_a, b, *pose_b)).collect()
}

/// The [`proximity`] of each pair.
pub fn proximities<A, B>(pairs: &[(A, Pose, B, Pose)]) -> Vec<Proximity>
where
    A: SupportMap + Sync,
    B: SupportMap + Sync,
{
    pairs.par_iter().with_min_len(RUN / 8).map(|(a, pose_a, b, pose_b)| proximity(a, *pose_a, b, *pose_b)).collect()
}

/// The [`distance`] from one shape, as A, to each of many points of the world. Each query starts from the one before,
/// so it is fastest where neighbours follow each other, as in a scan.
///
/// # Errors
/// The first point that is not finite, or is beyond 1e40.
pub fn point_distances(
    shape: &(impl SupportMap + Sync),
    pose: Pose,
    points: &[DVec3],
) -> Result<Vec<Distance>, ConvexError> {
    check_coordinates(points)?;
    let origin = Convex::point(DVec3::ZERO)?;
    let mut all = vec![Distance::BLANK; points.len()];
    // Runs of a fixed length keep the warm starts, and so the bits, independent of the threads.
    all.par_chunks_mut(RUN).zip(points.par_chunks(RUN)).for_each(|(answers, points)| {
        let mut warm = WarmStart::new();
        for (answer, &point) in answers.iter_mut().zip(points) {
            let at = feeler_geom::Pose::new_unchecked(point, feeler_geom::DQuat::IDENTITY);
            *answer = warm.distance(shape, pose, &origin, at);
        }
    });
    Ok(all)
}
