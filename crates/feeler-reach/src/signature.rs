//! The part section signature (Thakur and Gupta 5), bounded from below.
//!
//! For a direction d and a depth D, the *cap* is the part of the body within D of its foremost point along d, and
//! w(d, D) is the radius of the thinnest cylinder along d that holds the cap. The signature is the least w over all d.
//!
//! Let the body lie within R of a centre, and let |d - e| <= c. Heights along d and e differ by at most cR, and the turn
//! from one to the other moves no point by more. So w(d, D) >= w(e, D - 2cR) - cR, which bounds a whole square of
//! directions by its middle. The square with the lowest bound is quartered until the budget is spent.

use crate::thresholds::{
    BEYOND_THE_BODY, DEPTH_HALVINGS, DIRECTIONS, MAX_CIRCLES, MAX_EDGES, RELATIVE_ROUNDING, SIGNATURE_WORK,
};
use feeler_geom::{DVec2, DVec3, Pose};
use feeler_mesh::Mesh;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// How thin a round hole can be that a body is pushed straight into, for each depth.
///
/// ```
/// use feeler_geom::{DVec3, Pose};
/// use feeler_mesh::Mesh;
/// use feeler_reach::Signature;
///
/// let corners = vec![DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z];
/// let signature = Signature::new(&Mesh::new(corners, vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?);
/// // A corner enters any hole a little way, but the whole body needs a wide one.
/// assert!(signature.radius(0.1) < 0.1 && signature.radius(2.0) > 0.45);
/// # Ok::<(), feeler_mesh::MeshError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Signature {
    /// All are relative to the centre. The foremost point is among `tips`.
    tips: Vec<DVec3>,
    edges: Vec<[DVec3; 2]>,
    reach: f64,
}

/// The radius of the smallest circle round some of the points, which is that of all unless rounding stops it early.
fn enclosing_radius(points: &[DVec2]) -> f64 {
    let Some(&first) = points.first() else { return 0.0 };
    let (mut support, mut center, mut radius_sq) = ([first; 3], first, 0.0);
    for _ in 0..MAX_CIRCLES {
        let farther = |best: (f64, DVec2), &point: &DVec2| {
            let distance_sq = point.distance_squared(center);
            if distance_sq > best.0 { (distance_sq, point) } else { best }
        };
        let (_, new) = points.iter().fold((0.0, first), farther);
        // The smallest circle round four points is the largest of those round three.
        let [a, b, c] = support;
        let triples = [[a, b, new], [b, c, new], [c, a, new]].map(|triple| (circle(triple), triple));
        match triples.into_iter().max_by(|x, y| x.0.1.total_cmp(&y.0.1)) {
            Some((found, triple)) if found.1 > radius_sq * (1.0 + RELATIVE_ROUNDING) => {
                ((center, radius_sq), support) = (found, triple)
            }
            _ => break,
        }
    }
    radius_sq.sqrt()
}

/// The centre and the squared radius of the smallest circle round three points.
fn circle([a, b, c]: [DVec2; 3]) -> (DVec2, f64) {
    let length = |[from, to, _]: &[DVec2; 3]| from.distance_squared(*to);
    let longer = |best, next| if length(&next) > length(&best) { next } else { best };
    let [from, to, apex] = [[b, c, a], [c, a, b]].into_iter().fold([a, b, c], longer);
    if (from - apex).dot(to - apex) <= 0.0 {
        return (from.midpoint(to), 0.25 * from.distance_squared(to));
    }
    let (u, v) = (b - a, c - a);
    let offset = (v * u.length_squared() - u * v.length_squared()).perp() / (-2.0 * u.perp_dot(v));
    if offset.is_finite() { (a + offset, offset.length_squared()) } else { (a, 0.0) }
}

impl Signature {
    /// Prepares a mesh. The work is done by [`Self::radius`].
    pub fn new(mesh: &Mesh) -> Self {
        let center = mesh.bounding_box(Pose::IDENTITY).center();
        let sides = mesh.triangles().iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let mut edges: Vec<[u32; 2]> = sides.map(|[a, b]| [a.min(b), a.max(b)]).collect();
        edges.sort_unstable();
        edges.dedup();
        let place = |vertex: u32| mesh.vertices()[vertex as usize] - center;
        let used = (0..mesh.vertices().len()).filter(|&vertex| mesh.triangles_at(vertex).next().is_some());
        let tips: Vec<DVec3> = used.map(|vertex| place(vertex as u32)).collect();
        Self {
            reach: tips.iter().fold(0.0, |most, tip| tip.length().max(most)),
            edges: edges.iter().step_by(1 + edges.len() / MAX_EDGES).map(|edge| edge.map(place)).collect(),
            tips,
        }
    }

    /// A lower bound of the radius of any round hole that the body can be pushed `depth` deep into, whichever way it is
    /// turned. It is zero for a depth that is not positive.
    pub fn radius(&self, depth: f64) -> f64 {
        self.bound(depth, f64::INFINITY)
    }

    /// A depth that the body cannot be pushed into a hole of this radius, if one is found.
    pub(crate) fn depth(&self, radius: f64) -> Option<f64> {
        let (mut low, mut high) = (0.0, BEYOND_THE_BODY * self.reach);
        if self.bound(high, radius) <= radius {
            return None;
        }
        for _ in 0..DEPTH_HALVINGS {
            let middle = 0.5 * (low + high);
            if self.bound(middle, radius) > radius { high = middle } else { low = middle }
        }
        Some(high)
    }

    /// The search stops early once the bound is over `goal`.
    fn bound(&self, depth: f64, goal: f64) -> f64 {
        let (mut cap, mut squares, mut lowest) = (Vec::new(), Vec::new(), BinaryHeap::new());
        // A square of a cube's face: the face, its middle and its half side. Projecting it on the sphere only shrinks it.
        let mut next: Vec<_> = (0..6).map(|face| (face, DVec2::ZERO, 1.0)).collect();
        let (mut proved, budget) = (0.0f64, (SIGNATURE_WORK / self.edges.len()).clamp(DIRECTIONS[0], DIRECTIONS[1]));
        loop {
            for square @ (face, middle, half) in next.drain(..) {
                let mut direction = [middle.x, middle.y, if face < 3 { 1.0 } else { -1.0 }];
                direction.rotate_right(face % 3);
                let error = half * std::f64::consts::SQRT_2 * self.reach;
                let width = self.width(DVec3::from(direction).normalize(), depth - 2.0 * error, &mut cap);
                let bound = (width * (1.0 - RELATIVE_ROUNDING) - error).max(proved);
                lowest.push(Reverse((bound.to_bits(), squares.len())));
                squares.push(square);
            }
            let Some(Reverse((bits, index))) = lowest.pop() else { return proved };
            proved = f64::from_bits(bits);
            if proved > goal || squares.len() >= budget {
                return proved;
            }
            let (face, middle, half) = squares[index];
            let quarters = [[-0.5, -0.5], [-0.5, 0.5], [0.5, -0.5], [0.5, 0.5]];
            next.extend(quarters.map(|way| (face, middle + DVec2::from(way) * half, 0.5 * half)));
        }
    }

    fn width(&self, direction: DVec3, depth: f64, cap: &mut Vec<DVec2>) -> f64 {
        let floor = self.tips.iter().fold(f64::MIN, |most, tip| tip.dot(direction).max(most)) - depth;
        let (x, y) = direction.any_orthonormal_pair();
        cap.clear();
        for &[from, to] in &self.edges {
            let [start, end] = [from, to].map(|point| point.dot(direction) - floor);
            let cut = || from.lerp(to, start / (start - end));
            let ends = match (start >= 0.0, end >= 0.0) {
                (true, true) => [from, to],
                (true, false) => [from, cut()],
                (false, true) => [cut(), to],
                (false, false) => continue,
            };
            cap.extend(ends.map(|point| DVec2::new(point.dot(x), point.dot(y))));
        }
        enclosing_radius(cap)
    }
}
