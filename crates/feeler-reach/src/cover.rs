//! How far the surface of a body lies from the balls that fit inside it.
//!
//! Centres are found by guessing, and then checked exactly. A poor guess loosens a bound, but never breaks it.

use crate::grid::{corners, middle};
use crate::thresholds::{
    LEAST_CLIMB, LEAST_GAIN, LEAST_PATCH, MAX_CLIMBS, MAX_PATCHES, MAX_POOL, MAX_PUSHES, OVERSHOOT, RECENT_CENTERS,
    SHORT_OF_SURFACE,
};
use feeler_geom::{DVec3, Pose};
use feeler_mesh::Mesh;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// What holds for every point of the body's surface.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cover {
    pub radius: f64,
    /// The centre of some ball of that radius in the body is at most this far away.
    pub span: f64,
    /// A path within the body leads to the centre of some such ball, and is at most this long. It may be infinite.
    pub path: f64,
}

/// A closed body, and some points in it with their distances from its surface, the deepest first.
pub(crate) struct Interior<'a> {
    mesh: &'a Mesh,
    seeds: Vec<(DVec3, f64)>,
    /// No patch smaller than this is cut.
    least_patch: f64,
}

fn inward([a, b, c]: [DVec3; 3]) -> DVec3 {
    (c - a).cross(b - a).normalize_or_zero()
}

/// A convex part of a triangle. Two of its corners may coincide.
#[derive(Clone, Copy)]
struct Patch([DVec3; 4]);

impl Patch {
    fn middle(self) -> DVec3 {
        self.0.iter().sum::<DVec3>() / 4.0
    }

    fn farthest(self, point: DVec3) -> f64 {
        self.0.iter().fold(0.0, |most, corner| corner.distance_squared(point).max(most)).sqrt()
    }

    /// Its two halves, unless no side is longer than `least`. A whole triangle is cut along its lowest altitude, and
    /// the rest across their length, so that a sliver falls into a single row of patches.
    fn halves(self, is_whole: bool, least: f64) -> Option<[Self; 2]> {
        let [a, b, c, d] = self.0;
        let (along, across) = (a.distance(b).max(c.distance(d)), b.distance(c).max(d.distance(a)));
        let cut = |[a, b, c, d]: [DVec3; 4]| {
            let (near, far) = (a.midpoint(b), c.midpoint(d));
            [Self([a, near, far, d]), Self([near, b, c, far])]
        };
        (along.max(across) > least).then(|| {
            if is_whole {
                let [a, b, c] = longest_first([a, b, c]);
                let foot = a + (c - a).project_onto(b - a);
                [Self([foot, c, a, a]), Self([foot, c, b, b])]
            } else {
                cut(if along >= across { [a, b, c, d] } else { [b, c, d, a] })
            }
        })
    }
}

/// The corners, starting with the longest side.
fn longest_first([a, b, c]: [DVec3; 3]) -> [DVec3; 3] {
    let length = |[a, b, _]: &[DVec3; 3]| a.distance_squared(*b);
    [[b, c, a], [c, a, b]]
        .into_iter()
        .fold([a, b, c], |best, next| if length(&next) > length(&best) { next } else { best })
}

fn nearest<'a>(points: impl Iterator<Item = &'a DVec3>, to: DVec3, first: DVec3) -> DVec3 {
    let nearer = |best: (f64, DVec3), &point: &DVec3| {
        let distance_sq = point.distance_squared(to);
        if distance_sq < best.0 { (distance_sq, point) } else { best }
    };
    points.fold((first.distance_squared(to), first), nearer).1
}

impl<'a> Interior<'a> {
    /// None if the mesh has no inside.
    pub fn new(mesh: &'a Mesh) -> Option<Self> {
        let (bounds, count) = (mesh.bounding_box(Pose::IDENTITY), mesh.triangles().len());
        let size = bounds.size().min_element();
        let depth = |point: DVec3| Some((point, mesh.contains(point).then(|| mesh.project(point))?.ok()?.distance));
        let lattice = (0..729).map(|k| DVec3::from([k % 9, k / 9 % 9, k / 81].map(f64::from)));
        let behind = (0..count).step_by(1 + count / 64).map(|triangle| corners(mesh, triangle)).flat_map(|corners| {
            (1..8).map(move |halvings| middle(corners) + inward(corners) * size / f64::from(1 << halvings))
        });
        let points = lattice.map(|cell| bounds.min + (cell + 0.5) / 9.0 * bounds.size()).chain(behind);
        let mut seeds: Vec<_> = points.filter_map(depth).collect();
        seeds.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut best = *seeds.first()?;
        let mut step = 0.5 * best.1;
        for _ in 0..MAX_CLIMBS {
            let around = (0..27).map(|k| DVec3::from([k % 3, k / 3 % 3, k / 9].map(f64::from)) - 1.0);
            let deepest = around.filter_map(|way| depth(best.0 + way * step)).max_by(|a, b| a.1.total_cmp(&b.1));
            match deepest.filter(|found| found.1 > LEAST_GAIN * best.1) {
                Some(found) => best = found,
                None if step < LEAST_CLIMB * best.1 => break,
                None => step *= 0.5,
            }
        }
        seeds.insert(0, best);
        let lengths: f64 = (0..count).map(|k| longest_first(corners(mesh, k))).map(|[a, b, _]| a.distance(b)).sum();
        let least_patch = (4.0 * mesh.area() / MAX_PATCHES).sqrt().max(lengths / (MAX_PATCHES + count as f64));
        Some(Self { mesh, seeds, least_patch })
    }

    /// The radius of the largest ball that was found.
    pub fn depth(&self) -> f64 {
        self.seeds[0].1
    }

    /// The centre of a ball in the body near a point of its surface, found by pushing it off the surface.
    fn settle(&self, point: DVec3, inward: DVec3, radius: f64) -> Option<DVec3> {
        let aim = OVERSHOOT * radius;
        let mut center = point + inward * aim;
        for _ in 0..MAX_PUSHES {
            let foot = self.mesh.project(center).ok()?;
            let inside = self.mesh.contains(center);
            if inside && foot.distance >= radius {
                return Some(center);
            }
            center = foot.point + (center - foot.point).try_normalize()? * if inside { aim } else { -aim };
        }
        None
    }

    /// Covers the surface by balls of a radius under [`Self::depth`]. Gains under `slack` are not sought.
    pub fn cover(&self, radius: f64, slack: f64) -> Cover {
        let mesh = self.mesh;
        let fitting = &self.seeds[..self.seeds.partition_point(|seed| seed.1 >= radius)];
        let mut pool: Vec<_> = fitting.iter().step_by(1 + 2 * fitting.len() / MAX_POOL).map(|seed| seed.0).collect();
        let mut recent = VecDeque::from([self.seeds[0].0]);
        let (mut span, mut path) = (radius + slack, 0.0f64);
        // For each vertex the shortest path that is known, and the patches that no centre was seen from.
        let (mut paths, mut hidden) = (vec![f64::INFINITY; mesh.vertices().len()], Vec::new());
        let mut patches = Vec::new();
        for (triangle, vertices) in mesh.triangles().iter().enumerate() {
            let whole @ [a, b, c] = corners(mesh, triangle);
            patches.push((Patch([a, b, c, c]), true));
            while let Some((patch, is_whole)) = patches.pop() {
                let middle = patch.middle();
                // Just short of the patch, which is within the tolerance of it.
                let sees = |center: DVec3| !mesh.is_crossed(center, middle.lerp(center, SHORT_OF_SURFACE));
                let mut center = nearest(recent.iter(), middle, self.seeds[0].0);
                let mut seen = patch.farthest(center) <= span && sees(center);
                if !seen {
                    let fresh = self.settle(middle, inward(whole), radius);
                    pool.extend(fresh.filter(|_| pool.len() < MAX_POOL));
                    center = match fresh {
                        Some(fresh) if patch.farthest(fresh) <= span => fresh,
                        _ => nearest(pool.iter().chain(&fresh), middle, center),
                    };
                    recent.push_front(center);
                    recent.truncate(RECENT_CENTERS);
                    seen = sees(center);
                }
                let (far, by_middle) = (patch.farthest(center), center.distance(middle));
                let bent = by_middle + patch.farthest(middle);
                if (far > span || !seen || bent > path.max(span + 0.5 * radius))
                    && let Some(halves) = patch.halves(is_whole, self.least_patch.max(LEAST_PATCH * radius))
                {
                    patches.extend(halves.map(|half| (half, false)));
                    continue;
                }
                span = span.max(far);
                if seen {
                    path = path.max(bent);
                    for &vertex in vertices {
                        let length = by_middle + middle.distance(mesh.vertices()[vertex as usize]);
                        paths[vertex as usize] = paths[vertex as usize].min(length);
                    }
                } else {
                    hidden.push((vertices, patch));
                }
            }
        }
        if !hidden.is_empty() {
            self.walk(&mut paths);
        }
        for (vertices, patch) in hidden {
            let by_corner = vertices.map(|k| paths[k as usize] + patch.farthest(mesh.vertices()[k as usize]));
            path = path.max(by_corner.into_iter().fold(f64::INFINITY, f64::min));
        }
        Cover { radius, span, path }
    }

    /// Carries the lengths of paths along the edges, by Dijkstra's method. Lengths are ordered as their bits are.
    fn walk(&self, paths: &mut [f64]) {
        let (mesh, known) = (self.mesh, paths.iter().enumerate().filter(|(_, length)| length.is_finite()));
        let mut heap: BinaryHeap<_> = known.map(|(vertex, length)| Reverse((length.to_bits(), vertex))).collect();
        while let Some(Reverse((bits, vertex))) = heap.pop() {
            if bits != paths[vertex].to_bits() {
                continue;
            }
            for other in mesh.triangles_at(vertex).flat_map(|triangle| mesh.triangles()[triangle].map(|k| k as usize)) {
                let length = paths[vertex] + mesh.vertices()[vertex].distance(mesh.vertices()[other]);
                if length < paths[other] {
                    paths[other] = length;
                    heap.push(Reverse((length.to_bits(), other)));
                }
            }
        }
    }
}
