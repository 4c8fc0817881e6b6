//! The shared volume, from its boundary: the part of each surface that is inside the other.
//!
//! That part of a triangle is bounded by segments and by stretches of its sides. Each directed piece of that outline
//! spans a signed tetrahedron with a corner of the triangle and a common apex. They sum to the volume in any order, so
//! no polygon is ever formed, and no crossing is sorted.

use super::Cut;
use crate::exact::pierce;
use crate::mesh::Placed;
use crate::nearest::NEXT;
use crate::thresholds::PLAINLY_OUTSIDE;
use crate::topology::{Role, next_corner, previous_corner};
use feeler_geom::DVec3;
use std::collections::{BTreeMap, HashSet};

#[derive(Default)]
pub(super) struct Shared {
    pub apex: DVec3,
    pub volume: f64,
    /// The first moment about the apex.
    pub moment: DVec3,
    /// The vector area of A's part of the boundary, by which the volume falls as B moves.
    pub push: DVec3,
    /// The area of all tetrahedra's bases, without sign, which scales the rounding.
    pub area: f64,
    pub inside: [Vec<usize>; 2],
}

impl Shared {
    pub fn add(&mut self, mesh: usize, [corner, from, to]: [DVec3; 3], times: f64) {
        let area = (from - corner).cross(to - corner) * (0.5 * times);
        let volume = area.dot(corner - self.apex) / 3.0;
        self.volume += volume;
        self.moment += ((corner - self.apex) + (from - self.apex) + (to - self.apex)) * (0.25 * volume);
        self.area += area.length();
        if mesh == 0 {
            self.push += area;
        }
    }
}

/// How often the host winds round a nudged point, on the very coordinates that the segments came from.
fn winding(host: &Placed, point: DVec3, nudge: f64) -> i32 {
    let (mesh, back) = (host.mesh, host.rotation.transpose());
    let own = back * (point - host.translation);
    let size = mesh.bounds.size().length() + mesh.tolerance();
    let room = (own - mesh.bounds.min).min(mesh.bounds.max - own);
    if room.min_element() < -PLAINLY_OUTSIDE * size {
        return 0;
    }
    let (end, mut winding) = (point + DVec3::X * (2.0 * size + point.x.abs()), 0);
    mesh.tree.along_ray(own, back.x_axis, &mut |triangle| {
        if mesh.surface.role(triangle) == Role::Solid {
            winding += pierce([point, end], host.corners(triangle), nudge, &mut false).map_or(0, |hit| hit.sense);
        }
    });
    winding
}

/// The vertices of the guest that the host winds round, and how often. The work grows only with their number.
fn enclosed(cut: &Cut, guest: usize) -> BTreeMap<u32, i32> {
    let (own, host) = (&cut.meshes[guest], &cut.meshes[1 - guest]);
    let surface = &own.mesh.surface;

    // The winding changes only along a pierced edge, so their ends and a vertex of each part lead to all.
    let joints = cut.segments.iter().flat_map(|segment| segment.ends).map(|end| end.joint);
    let pierced: HashSet<[u32; 2]> = joints.filter(|joint| joint.mesh == guest).map(|joint| joint.edge).collect();
    let seeds = own.mesh.patches.iter().map(|patch| surface.at(3 * patch.samples[0]));
    let mut starts: Vec<u32> = pierced.iter().flatten().copied().chain(seeds).collect();
    starts.sort_unstable();
    starts.dedup();

    // One ray tells it for each start, and it spreads from there over the other edges.
    let mut inside = BTreeMap::new();
    for start in starts {
        if inside.contains_key(&start) {
            continue;
        }
        let times = winding(host, own.place(surface.vertex(start)), cut.nudges[guest]);
        let mut open = Vec::from_iter((times != 0).then_some(start));
        inside.extend(open.iter().map(|&vertex| (vertex, times)));
        while let Some(vertex) = open.pop() {
            for &corner in surface.star(vertex).iter().filter(|&&corner| surface.role(corner / 3) != Role::Spare) {
                for other in [surface.at(next_corner(corner)), surface.at(previous_corner(corner))] {
                    if !inside.contains_key(&other) && !pierced.contains(&[vertex.min(other), vertex.max(other)]) {
                        inside.insert(other, times);
                        open.push(other);
                    }
                }
            }
        }
    }
    inside
}

pub(super) fn measure(cut: &Cut) -> Shared {
    // The apex lies in the smaller mesh, and so near the volume.
    let smaller = &cut.meshes[usize::from(cut.meshes[1].mesh.tree.unit < cut.meshes[0].mesh.tree.unit)];
    let apex =
        cut.segments.first().map_or(smaller.place(smaller.mesh.bounds.center()), |segment| segment.ends[0].point);
    let mut shared = Shared { apex, ..Shared::default() };
    let is_solid = |mesh: usize, triangle: u32| cut.meshes[mesh].mesh.surface.role(triangle) == Role::Solid;
    for guest in (0..2).filter(|guest| cut.meshes[1 - guest].mesh.has_solid) {
        let own = &cut.meshes[guest];

        // The segments, and the stretches of sides that follow them.
        let mut crossed = HashSet::new();
        for segment in cut.segments.iter().filter(|segment| is_solid(1 - guest, segment.triangles[1 - guest])) {
            let triangle = segment.triangles[guest];
            crossed.insert(triangle);
            if is_solid(guest, triangle) {
                // On B the outline runs the other way.
                let (corners, [start, end]) = (own.corners(triangle), [segment.ends[guest], segment.ends[1 - guest]]);
                shared.add(guest, [corners[0], start.point, end.point], 1.0);
                // The outline leaves a side where a segment starts, and joins it where one ends.
                for (at, times) in [(start, -1.0), (end, 1.0)].into_iter().filter(|(at, _)| at.joint.mesh == guest) {
                    shared.add(guest, [corners[0], at.point, corners[NEXT[at.side]]], times);
                }
            }
        }

        // Of the three sides, only the one that faces the first corner spans an area with it.
        for (vertex, times) in enclosed(cut, guest) {
            for triangle in
                own.mesh.surface.star(vertex).iter().filter(|&&corner| corner % 3 == 1).map(|corner| corner / 3)
            {
                if is_solid(guest, triangle) {
                    shared.add(guest, own.corners(triangle), times.into());
                }
                if !crossed.contains(&triangle) && own.mesh.surface.role(triangle) != Role::Spare {
                    shared.inside[guest].push(triangle as usize);
                }
            }
        }
        shared.inside[guest].sort_unstable();
    }
    shared
}
