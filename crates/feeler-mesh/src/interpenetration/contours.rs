//! Joins segments into polylines.

use super::{Contour, Joint, Segment};
use std::collections::HashMap;

pub(super) fn chain(segments: &[Segment]) -> Vec<Contour> {
    // For each joint, the segments that leave it, and how many more leave than arrive.
    let mut joints: HashMap<Joint, (Vec<usize>, i32)> = HashMap::with_capacity(segments.len());
    for (index, segment) in segments.iter().enumerate().rev() {
        let start = joints.entry(segment.ends[0].joint).or_default();
        start.0.push(index);
        start.1 += 1;
        joints.entry(segment.ends[1].joint).or_default().1 -= 1;
    }
    let mut contours = Vec::new();
    // Open lines first, from their starts. What is left is loops.
    for open in [true, false] {
        for first in segments.iter().map(|segment| segment.ends[0]) {
            let Some((_, surplus)) =
                joints.get_mut(&first.joint).filter(|(left, surplus)| !left.is_empty() && (*surplus > 0 || !open))
            else {
                continue;
            };
            *surplus -= 1;
            let (mut points, mut at) = (vec![first.point], first.joint);
            while let Some(index) = joints.get_mut(&at).and_then(|(left, _)| left.pop()) {
                let end = segments[index].ends[1];
                points.push(end.point);
                at = end.joint;
            }
            let closed = at == first.joint;
            points.dedup();
            if closed && points.len() > 1 {
                points.pop();
            }
            contours.push(Contour { points, closed });
        }
    }
    contours
}
