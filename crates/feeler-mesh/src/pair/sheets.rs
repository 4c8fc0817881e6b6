//! Whether two sheets pass through each other where two of their triangles meet.
//!
//! They cross if no shift within the tolerance parts them. Mostly the two triangles show that by themselves. Where the
//! line of crossing runs along an edge, each triangle only touches the other sheet, so the sheets are cut square to that
//! line: they cross if their wings alternate round it.

use super::MeshPair;
use super::descent::Closest;
use crate::nearest::{NEXT, on_triangle, stretch};
use feeler_geom::{DVec2, DVec3};
use smallvec::SmallVec;
use std::f64::consts::TAU;

type Triangle = [DVec3; 3];

/// The ways in which a sheet leaves the line where it meets another, each as long as it is straight.
type Wings = SmallVec<[DVec2; 4]>;

/// A point at which the sheets cross. The normals are of unit length, or zero for a triangle without area.
pub(super) fn crossing(
    pair: &MeshPair<'_>,
    met: &Closest,
    corners: &[Triangle; 2],
    normals: [DVec3; 2],
) -> Option<DVec3> {
    if normals != [DVec3::ZERO; 2] && interlock(corners, normals, pair.tolerance) {
        return Some(met.points()[0]);
    }

    // The triangles must share more of the line than a shift along it could undo.
    let line = normals[0].cross(normals[1]).try_normalize()?;
    let [a, b] = [0, 1].map(|k| stretch(&corners[k], (corners[1 - k][0], normals[1 - k]), line, pair.tolerance));
    let (a, b) = (a?, b?);
    let from = if line.dot(a[0] - b[0]) > 0.0 { a[0] } else { b[0] };
    let to = if line.dot(a[1] - b[1]) < 0.0 { a[1] } else { b[1] };
    if line.dot(to - from) <= 2.0 * pair.tolerance {
        return None;
    }

    let cut = Cut { pair, point: from.midpoint(to), line };
    let [own, other] = [0, 1].map(|k| cut.wings(k, met.triangles[k], &corners[1 - k]));
    alternate(&own, &other, pair.tolerance).then_some(cut.point)
}

/// Whether two triangles are deeper in each other than the tolerance. The shortest way out is along the normal of one,
/// or square to a side of each.
fn interlock([a, b]: &[Triangle; 2], normals: [DVec3; 2], tolerance: f64) -> bool {
    let span = |corners: &Triangle, axis: DVec3| {
        let heights = DVec3::from(corners.map(|corner| axis.dot(corner - a[0])));
        (heights.min_element(), heights.max_element())
    };
    let is_deep_along = |axis: DVec3| {
        let ((low_a, high_a), (low_b, high_b)) = (span(a, axis), span(b, axis));
        (high_a - low_b).min(high_b - low_a) > tolerance
    };
    let across = (0..3).flat_map(|i| (0..3).map(move |j| (a[NEXT[i]] - a[i]).cross(b[NEXT[j]] - b[j])));
    normals.into_iter().chain(across).filter_map(DVec3::try_normalize).all(is_deep_along)
}

/// The plane through a common point of two sheets, square to the line on which they meet.
struct Cut<'a> {
    pair: &'a MeshPair<'a>,
    point: DVec3,
    line: DVec3,
}

impl Cut<'_> {
    /// The sides of a triangle that pass through the plane, each with the point where it does. There are two or none.
    fn ends(&self, mesh: usize, triangle: u32) -> impl Iterator<Item = (u32, DVec3)> {
        let corners = self.pair.corners(mesh, triangle);
        let heights = corners.map(|corner| self.line.dot(corner - self.point));
        (0..3).filter(move |&k| (heights[k] < 0.0) != (heights[NEXT[k]] < 0.0)).map(move |k| {
            let share = heights[k] / (heights[k] - heights[NEXT[k]]);
            (3 * triangle + k as u32, corners[k].lerp(corners[NEXT[k]], share))
        })
    }

    /// The wings of a mesh at one of its triangles, which meets the triangle `other`.
    fn wings(&self, mesh: usize, triangle: u32, other: &Triangle) -> Wings {
        let (pair, (x, y)) = (self.pair, self.line.any_orthonormal_pair());
        let seen = |way: DVec3| DVec2::new(x.dot(way), y.dot(way));
        let foot = on_triangle(&pair.corners(mesh, triangle), self.point).point;

        // An end that lies on the other sheet leads nowhere, but the triangles beyond it do. At a rim there are none.
        let mut wings = Wings::new();
        for (side, end) in self.ends(mesh, triangle) {
            if on_triangle(other, end).point.distance(end) > pair.tolerance {
                wings.push(seen(end - foot));
                continue;
            }
            for mate in pair.meshes[mesh].mesh.surface.fan(side).skip(1) {
                let far_ends = self.ends(mesh, mate / 3).filter(|&(far_side, _)| far_side != mate);
                wings.extend(far_ends.map(|(_, far)| seen(far - end)));
            }
        }
        wings.retain(|wing| wing.length() > pair.tolerance);
        wings
    }
}

/// Whether two wings of one sheet have a wing of the other clearly between them, and another clearly outside.
fn alternate(own: &[DVec2], other: &[DVec2], tolerance: f64) -> bool {
    let is_between = |wing: DVec2, from: DVec2, to: DVec2| {
        let is_clear_of = |edge: DVec2| {
            edge.dot(wing) < 0.0 || edge.perp_dot(wing).abs() > tolerance * edge.length().max(wing.length())
        };
        let turn = |towards: DVec2| from.angle_to(towards).rem_euclid(TAU);
        (is_clear_of(from) && is_clear_of(to)).then(|| turn(wing) < turn(to))
    };
    let parts = |from: DVec2, to: DVec2| {
        [true, false].into_iter().all(|between| other.iter().any(|&wing| is_between(wing, from, to) == Some(between)))
    };
    own.iter().enumerate().any(|(at, &from)| own[at + 1..].iter().any(|&to| parts(from, to)))
}
