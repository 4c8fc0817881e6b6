//! The penetration depth of two cores that meet, by the expanding polytope algorithm.
//!
//! A polytope of differences grows inside the set of all differences. Its nearest face bounds the depth from below, and
//! the support plane with that face's normal from above. Which faces a new vertex sees is decided exactly, so the
//! polytope stays convex however many of its vertices are coplanar. Heights are signed, so the origin may start on its
//! boundary.

use super::Deepest;
use super::queue::Queue;
use crate::exact;
use crate::gjk::Gjk;
use crate::pair::{Pair, largest};
use crate::shell::Shell;
use crate::signed_volumes::nearest_origin;
use crate::thresholds::{CURVED_SLIVER, MAX_EXPANSIONS, RING_ACCURACY, RING_EXPANSIONS, SLIVER, WITNESS_ERROR};
use fearless_simd::Simd;
use feeler_geom::DVec3;
use std::cell::Cell;

#[derive(Clone, Copy)]
struct Plane {
    outward: DVec3,
    height: f64,
}

#[derive(Default)]
struct Polytope {
    points: Vec<DVec3>,
    on_a: Vec<DVec3>,
    shell: Shell,
    /// By face.
    planes: Vec<Plane>,
    queue: Queue,
}

thread_local! {
    /// Kept between queries, so that a steady frame does not allocate.
    static SCRATCH: Cell<Option<Box<Polytope>>> = const { Cell::new(None) };
}

/// Starts from the simplex with which the search found that the cores meet.
#[inline(always)]
pub(super) fn deepest<S: Simd>(pair: &Pair<S>, search: &mut Gjk<S>) -> Deepest {
    let mut polytope = SCRATCH.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let found = match polytope.start(pair, search) {
        Some(flat) => flat,
        None => polytope.expand(pair, &mut search.steps),
    };
    // The megabytes of a ring are not kept. Setting fails only while the thread is ending, which frees the memory too.
    if search.steps < RING_EXPANSIONS {
        let _ = SCRATCH.try_with(|scratch| scratch.set(Some(polytope)));
    }
    found
}

impl Polytope {
    /// Makes a first tetrahedron, or answers if the differences are flat or the origin is on their boundary.
    fn start<S: Simd>(&mut self, pair: &Pair<S>, search: &mut Gjk<S>) -> Option<Deepest> {
        self.points.clear();
        self.on_a.clear();
        self.planes.clear();
        self.queue.clear();
        for k in 0..search.simplex.count() {
            self.points.push(search.simplex.point(k).xyz());
            self.on_a.push(search.sources[search.simplex.slot(k)].on_a.xyz());
        }
        let volume = loop {
            let across = match self.points[..] {
                [a, b, c, d] => match exact::height([a, b, c], d) {
                    0.0 => None,
                    volume => break volume,
                },
                [a, b, c] => exact::normal([a, b, c]).try_normalize(),
                [a, b] => (b - a).try_normalize().map(|along| along.any_orthonormal_vector()),
                _ => Some(DVec3::Z),
            };
            let Some(across) = across else {
                self.points.pop();
                self.on_a.pop();
                continue;
            };
            let sides = [across, -across].map(|normal| {
                let (difference, source) = pair.probe(normal);
                (normal, difference, source.on_a.xyz())
            });
            search.steps += 2;
            let depths = sides.map(|(normal, difference, _)| -normal.dot(difference));
            let shallow = usize::from(depths[1] < depths[0]);
            // The points so far lie in one plane across this direction, so the farther side is clear of their span.
            let level = across.dot(self.points[0]);
            let (_, difference, on_a) = sides[usize::from(depths[1] - level > depths[0] + level)];
            let clear = (across.dot(difference) - level).abs() > pair.round_off;
            if depths[shallow] <= pair.round_off || !clear || search.steps > MAX_EXPANSIONS {
                return Some(Deepest { normal: sides[shallow].0, lower: 0.0, upper: depths[shallow], witness: None });
            }
            self.points.push(difference);
            self.on_a.push(on_a);
        };
        self.shell.reset(if volume < 0.0 { [0, 1, 2, 3] } else { [1, 0, 2, 3] });
        None
    }

    #[inline(always)]
    fn corners(points: &[DVec3], [a, b, c]: [u32; 3]) -> [DVec3; 3] {
        [points[a as usize], points[b as usize], points[c as usize]]
    }

    /// Gives the new faces their planes, and queues them.
    #[inline(always)]
    fn measure(&mut self, least_sine: f64) {
        for face in self.planes.len()..self.shell.faces.len() {
            let [a, b, c] = Self::corners(&self.points, self.shell.faces[face].corners);
            let normal = exact::steady_normal([a, b, c], least_sine);
            let outward = normal * (1.0 / normal.length());
            let height = outward.dot(a);
            self.planes.push(Plane { outward, height });
            self.queue.push(height, face as u32);
        }
    }

    #[inline(always)]
    fn expand<S: Simd>(&mut self, pair: &Pair<S>, steps: &mut u32) -> Deepest {
        // The face whose own two bounds are closest so far, and its upper bound.
        let (mut best, mut best_upper, mut best_gap) = (0, f64::INFINITY, f64::INFINITY);
        let (mut lower, mut upper) = (0.0, f64::INFINITY);
        let least_sine = if pair.curved { CURVED_SLIVER } else { SLIVER };
        // Within this of a plane, a height's sign is in doubt.
        let doubt = pair.round_off * (0.5 / least_sine);
        loop {
            self.measure(least_sine);
            let Some(face) = self.queue.lowest(upper + doubt, |face| self.shell.faces[face as usize].live) else {
                break;
            };
            let Plane { outward, height } = self.planes[face as usize];
            let (apex, source) = pair.lowest(-outward);
            let apex = apex.xyz();
            *steps += 1;
            let reach = outward.dot(apex);
            if reach <= pair.round_off {
                return Deepest { normal: -outward, lower: 0.0, upper: reach, witness: None };
            }
            (lower, upper) = (height.max(0.0), reach.min(upper));
            let settled = pair.settled(-reach, -height);
            if settled || reach - height < best_gap {
                (best, best_upper, best_gap) = (face as usize, reach, reach - height);
            }
            let ring = pair.curved && *steps >= RING_EXPANSIONS && best_gap <= RING_ACCURACY * pair.scale;
            if settled || ring || *steps >= MAX_EXPANSIONS {
                break;
            }
            let (points, planes) = (&self.points, &self.planes);
            let sees = |index: usize, corners: [u32; 3]| {
                let above = planes[index].outward.dot(apex) - planes[index].height;
                if above.abs() > doubt {
                    above > 0.0
                } else {
                    exact::height(Self::corners(points, corners), apex) > 0.0
                }
            };
            if !sees(face as usize, self.shell.faces[face as usize].corners) {
                break;
            }
            self.shell.add(points.len() as u32, face, |index, other| sees(index, other.corners));
            self.points.push(apex);
            self.on_a.push(source.on_a.xyz());
        }
        let normal = -self.planes[best].outward;
        Deepest { normal, lower, upper: best_upper, witness: Some(self.witness(best, doubt)) }
    }

    /// The point of A, and the difference, where the origin projects onto a face's plane.
    fn witness(&self, best: usize, doubt: f64) -> (DVec3, DVec3) {
        let Plane { outward, height } = self.planes[best];
        let foot = outward * height;
        let mean = |face: usize, weights: [f64; 3]| {
            let of = |values: &[DVec3]| {
                let [a, b, c] = Self::corners(values, self.shell.faces[face].corners);
                a * weights[0] + b * weights[1] + c * weights[2]
            };
            (of(&self.on_a), of(&self.points))
        };
        let around = |face: usize| Self::corners(&self.points, self.shell.faces[face].corners).map(|p| p - foot);
        // A flat side is made of several triangles that are equally near, and the foot may be in any of them.
        // They may have been replaced since, if the search went on round a ring.
        let level =
            (0..self.planes.len()).filter(|&face| face != best && (self.planes[face].height - height).abs() <= doubt);
        let candidates = std::iter::once(best).chain(level);
        for face in candidates.clone() {
            let [a, b, c] = around(face);
            let areas = [b.cross(c - b), c.cross(a - c), a.cross(b - a)].map(|area| area.dot(outward).max(0.0));
            let scale = 1.0 / (areas[0] + areas[1] + areas[2]);
            let found = mean(face, areas.map(|area| area * scale));
            if scale.is_finite() && largest(found.1 - foot) <= WITNESS_ERROR * doubt {
                return found;
            }
        }
        let exact = candidates.map(|face| (face, nearest_origin(&around(face))));
        let nearest = exact.min_by(|a, b| a.1.0.length_squared().total_cmp(&b.1.0.length_squared()));
        let (face, (_, [u, v, w, _])) = nearest.expect("the best face is a candidate");
        mean(face, [u, v, w])
    }
}
