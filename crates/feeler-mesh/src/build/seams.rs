//! Seams: open edges that run side by side, at a T-junction or a hairline crack.
//!
//! Nothing is moved or added. A seam only tells that its patches belong together, so that they may bound a volume.

use super::patches::{Joint, Patches};
use crate::thresholds::{CRACK_OF_EDGE, CRACK_OF_SIZE, FLAT_TRIANGLE, MAX_AT_SEAM, SEAM_COS};
use crate::topology::Surface;
use crate::tree::Tree;
use feeler_geom::DVec3;
use smallvec::SmallVec;

/// What the seams of one patch leave open.
#[derive(Clone, Copy, Default)]
pub(super) struct Leak {
    /// The widest gap, if the patch has a seam.
    pub width: Option<f64>,
    /// About the area of all gaps.
    pub area: f64,
}

/// An open side that passes a point.
struct Beside {
    side: u32,
    gap: f64,
}

/// The open sides of other triangles within `reach` of a point.
fn open_sides_near(surface: &Surface, tree: &Tree, own: u32, point: DVec3, reach: f64) -> SmallVec<[u32; 16]> {
    let (mut sides, mut visited) = (SmallVec::new(), 0);
    tree.near_point(point, reach, &mut |triangle| {
        sides.extend((3 * triangle..3 * triangle + 3).filter(|&side| side != own && surface.is_open(side)));
        visited += 1;
        if visited < MAX_AT_SEAM { reach } else { 0.0 }
    });
    sides
}

/// Walks along an open side, and adds a joint for each stretch of it that other open sides accompany. Returns false at a
/// stretch that has none.
fn follow(
    (surface, tree, patches): (&Surface, &Tree, &Patches),
    side: u32,
    joints: &mut Vec<Joint>,
    leak: &mut Leak,
) -> bool {
    let (start, length) = (surface.point(side), surface.along(side).length());
    let (direction, widest) = (surface.along(side) / length, CRACK_OF_SIZE * 2.0 * tree.unit);
    let margin = widest.min(CRACK_OF_EDGE * length);

    // Each look is a little past the end of the last stretch, so the walk takes at most a thousand steps.
    let mut done = 0.0;
    while done + 2.0 * margin < length {
        let point = start + direction * (done + margin);
        let near = open_sides_near(surface, tree, side, point, widest);
        let passes = |&other: &u32| {
            let (offset, along) = (point - surface.point(other), surface.along(other));
            let (share, other_length) = (offset.dot(along) / along.length_squared(), along.length());
            let gap = offset.distance(along * share);
            let narrow = gap <= widest.min(CRACK_OF_EDGE * length.max(other_length));
            let parallel = along.dot(direction).abs() >= SEAM_COS * other_length;
            let ends = [0.0, 1.0].map(|end| (along * end - offset).dot(direction));
            let covers = ends[0].min(ends[1]) <= 0.0 && ends[0].max(ends[1]) > 0.0;
            (other / 3 != side / 3 && narrow && parallel && covers).then_some(Beside { side: other, gap })
        };
        let mut beside: SmallVec<[Beside; 4]> = near.iter().filter_map(passes).collect();

        // Without a partner it may still be the short end of a long crack.
        if beside.is_empty() {
            let is_long = |&other: &u32| length <= CRACK_OF_EDGE * surface.along(other).length();
            return length <= widest && near.iter().any(is_long);
        }

        // A sliver along the seam has other open sides close by, which are not across it.
        let least = beside.iter().fold(f64::MAX, |least, other| least.min(other.gap));
        beside.retain(|other| other.gap <= 2.0 * least + FLAT_TRIANGLE * length);
        let reached = |other: &Beside| {
            let from = surface.point(other.side) - start;
            from.dot(direction).max((from + surface.along(other.side)).dot(direction))
        };
        let next = beside.iter().map(reached).fold(length, f64::min).max(done + margin);
        leak.width = Some(leak.width.map_or(least, |width| width.max(least)));
        leak.area += least * (next - done);
        joints.push(patches.joint(surface, side, beside.iter().map(|other| other.side)));
        done = next;
    }
    true
}

/// Adds the joints along seams, and rules out the patches that have an open edge outside any. Returns each patch's leak.
pub(super) fn find(surface: &Surface, tree: &Tree, patches: &mut Patches, joints: &mut Vec<Joint>) -> Vec<Leak> {
    let mut leaks = vec![Leak::default(); patches.members.len()];
    for side in (0..surface.mates.len() as u32).filter(|&side| surface.is_open(side)) {
        let patch = patches.of_side(side);
        if patches.may_close[patch] {
            leaks[patch].width.get_or_insert(0.0);
            patches.may_close[patch] = follow((surface, tree, patches), side, joints, &mut leaks[patch]);
        }
    }
    leaks
}
