//! A pair of parallel planes between two convex sets, by Gilbert, Johnson and Keerthi's method.
//!
//! The simplex only proposes directions. The bound is always read from the support points in one direction, so an
//! inexact simplex can make it poor, but never wrong. That is why plain arithmetic does here.

use crate::thresholds::{MAX_STEPS, SETBACK};
use feeler_geom::DVec3;

pub(crate) struct Separation {
    /// The sets are at least this far apart. It is negative if no plane between them was found.
    pub lower: f64,
    /// The unit normal of those planes, from the first set to the second.
    pub direction: DVec3,
    /// A point of each set, about as near as any.
    pub points: [DVec3; 2],
}

/// `support` gives the farthest point of the first set along a direction, and that of the second against it. The search
/// ends when `is_settled` says so of a lower and an upper bound.
pub(crate) fn separate(
    support: impl Fn(DVec3) -> [DVec3; 2],
    start: DVec3,
    is_settled: impl Fn(f64, f64) -> bool,
) -> Separation {
    let first = support(start);
    let mut found = Separation { lower: start.dot(first[1] - first[0]), direction: start, points: first };
    let (mut simplex, mut nearest) = ([first; 4], Nearest::vertex(first[1] - first[0]));
    let mut count = 1;

    for _ in 0..MAX_STEPS {
        // The nearest point of the simplex gives the upper bound, and the next direction.
        let upper = nearest.point.length();
        if upper == 0.0 || is_settled(found.lower, upper) {
            break;
        }
        let direction = nearest.point / upper;
        let newest = support(direction);
        let lower = direction.dot(newest[1] - newest[0]);
        if lower > found.lower {
            (found.lower, found.direction) = (lower, direction);
        }
        if is_settled(found.lower, upper) || simplex[..count].contains(&newest) {
            break;
        }

        // The newest vertex comes first, since every face that can be nearer has it.
        let tried = [newest, simplex[0], simplex[1], simplex[2]];
        let [a, b, c, d] = tried.map(|[from, to]| to - from);
        nearest = match count {
            1 => Nearest::on_segment(a, b, 1),
            2 => Nearest::on_triangle(a, [b, c], [1, 2]),
            _ => Nearest::on_tetrahedron(a, [b, c, d]),
        };
        let has_gained = nearest.point.length() <= upper * (1.0 + SETBACK); // False for NaN too.
        if !has_gained {
            break;
        }

        // Only the vertices with a weight stay.
        (count, found.points) = (0, [DVec3::ZERO; 2]);
        for (vertex, weight) in tried.into_iter().zip(nearest.weights).filter(|&(_, weight)| weight > 0.0) {
            simplex[count] = vertex;
            count += 1;
            found.points = [0, 1].map(|side| found.points[side] + vertex[side] * weight);
        }
    }
    found
}

/// The point of a simplex that is nearest the origin, among the faces that have its first vertex.
#[derive(Clone, Copy)]
struct Nearest {
    point: DVec3,
    weights: [f64; 4],
}

impl Nearest {
    fn vertex(a: DVec3) -> Self {
        Self { point: a, weights: [1.0, 0.0, 0.0, 0.0] }
    }

    fn or_nearer(self, other: Self) -> Self {
        if other.point.length_squared() < self.point.length_squared() { other } else { self }
    }

    /// `place` is that of `b` among the weights.
    fn on_segment(a: DVec3, b: DVec3, place: usize) -> Self {
        let side = b - a;
        let (along, length_sq) = (-a.dot(side), side.length_squared());
        if along <= 0.0 {
            return Self::vertex(a);
        }
        let share = (along / length_sq).min(1.0);
        let mut weights = [1.0 - share, 0.0, 0.0, 0.0];
        weights[place] = share;
        // This form is square to the side however near the origin is.
        Self { point: if share < 1.0 { side.cross(a.cross(side)) / length_sq } else { b }, weights }
    }

    fn on_triangle(a: DVec3, [b, c]: [DVec3; 2], places: [usize; 2]) -> Self {
        let normal = (b - a).cross(c - a);
        let areas = [b.cross(c - b), c.cross(a - c), a.cross(b - a)].map(|area| area.dot(normal));
        if !areas.iter().all(|&area| area > 0.0) {
            return Self::on_segment(a, b, places[0]).or_nearer(Self::on_segment(a, c, places[1]));
        }
        let total: f64 = areas.iter().sum();
        let mut weights = [areas[0] / total, 0.0, 0.0, 0.0];
        (weights[places[0]], weights[places[1]]) = (areas[1] / total, areas[2] / total);
        Self { point: normal * (a.dot(normal) / normal.length_squared()), weights }
    }

    fn on_tetrahedron(a: DVec3, [b, c, d]: [DVec3; 3]) -> Self {
        let volume = |p: DVec3, q: DVec3, r: DVec3| p.dot((q - p).cross(r - p));
        let volumes = [volume(b, c, d), volume(a, d, c), volume(a, b, d), volume(a, c, b)];
        let total: f64 = volumes.iter().sum();
        if volumes.iter().all(|&volume| volume * total > 0.0) {
            return Self { point: DVec3::ZERO, weights: volumes.map(|volume| volume / total) };
        }
        Self::on_triangle(a, [b, c], [1, 2])
            .or_nearer(Self::on_triangle(a, [c, d], [2, 3]))
            .or_nearer(Self::on_triangle(a, [d, b], [3, 1]))
    }
}

/// The point that is farthest along a direction.
pub(crate) fn farthest(points: &[DVec3], direction: DVec3) -> DVec3 {
    let (mut best, mut top) = (0, f64::NEG_INFINITY);
    for (index, point) in points.iter().enumerate() {
        let height = point.dot(direction);
        (best, top) = std::hint::select_unpredictable(height > top, (index, height), (best, top));
    }
    points[best]
}

#[cfg(test)]
mod tests {
    use super::*;
    use feeler_convex::{Vertices, distance};
    use feeler_geom::{Pose, Rng};

    #[test]
    fn the_bounds_meet_at_the_distance_of_the_exact_kernel() {
        let mut rng = Rng::new(3);
        for round in 0..3000 {
            // Every third pair is flat and parallel, and every other lies on a lattice, full of ties.
            let squash = if round % 3 == 0 { DVec3::new(1.0, 1.0, 0.0) } else { DVec3::ONE };
            let [a, b] = [DVec3::ZERO, rng.in_cube(3.0)].map(|center| {
                let points = (0..1 + rng.below(9)).map(|_| rng.in_cube(2.0) * squash);
                points.map(|point| center + if round % 2 == 0 { point.round() } else { point }).collect::<Vec<_>>()
            });
            let [hull_a, hull_b] = [&a, &b].map(|points| Vertices::new(points).unwrap());
            let exact = distance(&hull_a, Pose::IDENTITY, &hull_b, Pose::IDENTITY).distance;

            let support = |direction: DVec3| [farthest(&a, direction), farthest(&b, -direction)];
            let found = separate(support, DVec3::X, |lower, upper| upper - lower <= 1e-12);
            assert!((found.lower.max(0.0) - exact).abs() < 1e-10, "{} for {exact}", found.lower);
            assert!((found.points[0].distance(found.points[1]) - exact).abs() < 1e-10);
        }
    }
}
