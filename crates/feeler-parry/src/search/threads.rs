//! Screw threads in rapier.
//!
//! By default rapier merges the manifolds whose normals are within 5°, and gives all their points the normal of the
//! first. On a floor or in a bore that does no harm. On a thread, whose lead angle is half of that, it makes a nut jam.

use super::pair::{Footing, Touch};
use crate::thresholds::threads::{EQUAL, MERGED, WRAPPED, WRAPPED_COSINE};
use feeler_contact::DVec3;

/// The first of some normals that rapier would merge another with.
fn leader_of(leaders: &[DVec3], normal: DVec3) -> Option<DVec3> {
    leaders.iter().copied().find(|leader| leader.dot(normal) > MERGED)
}

/// The normals of the curved contacts that would be merged with none before them.
fn leaders(touches: &[Touch]) -> Vec<DVec3> {
    let mut leaders = Vec::new();
    for normal in touches.iter().filter(|touch| touch.footing != Footing::Flat).map(|touch| touch.normals[0]) {
        if leader_of(&leaders, normal).is_none() {
            leaders.push(normal);
        }
    }
    leaders
}

/// Whether contacts are those of a thread: some are on a saddle, and they wrap round the body.
pub(super) fn is_thread(touches: &[Touch]) -> bool {
    touches.iter().any(|touch| touch.footing == Footing::Saddle) && {
        let leaders = leaders(touches);
        leaders.len() >= WRAPPED && leaders.iter().any(|a| leaders.iter().any(|b| a.dot(*b) < WRAPPED_COSINE))
    }
}

/// Drops each curved contact that would be merged with a deeper one, to the harm of either normal. They must be sorted
/// by gap.
pub(super) fn thin(touches: &mut Vec<Touch>) {
    let leaders = leaders(touches);
    touches.retain(|&Touch { footing, normals: [normal, _], .. }| {
        footing == Footing::Flat || leader_of(&leaders, normal).is_some_and(|it| it.distance(normal) <= EQUAL)
    });
}
