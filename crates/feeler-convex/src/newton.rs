//! Newton's method on the separating direction, which finishes in a few steps what GJK approaches only linearly.
//!
//! A core is the hull of a few smooth *features*: vertices, rims, or a whole ellipsoid. GJK's simplex soon tells which
//! are in contact. Let `w` be the difference between the support points of the first feature of each core for a unit
//! direction `n`, and `E` the edges from there to the other features, at most two. Turning `n` by `δ` moves `w` by
//! `-H δ`, where `H` sums the radii of curvature. At the answer every edge is level and a mean of the points lies along
//! the direction, so to first order
//!
//! ```text
//! (n + δ) · E = 0        and, across n,        w + Σ μ E = (H + (n · w) I) δ.
//! ```
//!
//! A feature whose weight comes out negative is dropped, and one that reaches past the plane is added. None of this
//! needs to be right: a result counts only if it passes the same two bounds as GJK's, and otherwise GJK goes on.

use crate::body::{Core, ellipsoid, rim};
use crate::gjk::Nearest;
use crate::lanes::Matrix;
use crate::pair::{Pair, largest};
use crate::thresholds::{FACING, MAX_NEWTON_STEPS, MAX_TURN, SMALL_TURN};
use fearless_simd::Simd;
use feeler_geom::{DMat3, DVec3};

pub(crate) enum Outcome {
    Proven(Nearest),
    /// The features seem to cross, so further attempts would be wasted.
    Crossing,
    Failed,
}

/// The features of one core that are taken to be in contact.
#[derive(Clone, Copy)]
struct Side {
    features: [u32; 3],
    /// Their support points, in A's frame.
    points: [DVec3; 3],
    weights: [f64; 3],
    len: usize,
}

impl Side {
    #[inline(always)]
    fn new(features: &[u32]) -> Self {
        let mut side = Self { features: [features[0]; 3], points: [DVec3::ZERO; 3], weights: [1.0, 0.0, 0.0], len: 1 };
        for &feature in &features[1..] {
            side.add(feature);
        }
        side
    }

    #[inline(always)]
    fn add(&mut self, feature: u32) -> bool {
        let new = self.len < 3 && !self.features[..self.len].contains(&feature);
        if new {
            self.features[self.len] = feature;
            self.len += 1;
            self.weights = [[0.5, 0.5, 0.0], [1.0 / 3.0; 3]][self.len - 2];
        }
        new
    }

    /// Sets the weights of the edges' far ends.
    #[inline(always)]
    fn weigh(&mut self, shares: [f64; 2]) {
        let (second, third) = (if self.len > 1 { shares[0] } else { 0.0 }, if self.len > 2 { shares[1] } else { 0.0 });
        self.weights = [1.0 - second - third, second, third];
    }

    #[inline(always)]
    fn least(&self) -> f64 {
        self.weights.into_iter().fold(0.0, |low, weight| if weight < low { weight } else { low })
    }

    #[inline(always)]
    fn remove_least(&mut self) {
        let k = self.weights.iter().position(|&weight| weight == self.least()).unwrap_or(0);
        self.len -= 1;
        (self.features[k], self.points[k]) = (self.features[self.len], self.points[self.len]);
        self.weigh([0.5, 0.0]);
    }

    #[inline(always)]
    fn mean(&self) -> DVec3 {
        self.points[0] * self.weights[0] + self.points[1] * self.weights[1] + self.points[2] * self.weights[2]
    }

    /// The weight of the rim, if the core has one.
    #[inline(always)]
    fn on_rim(&self, core: &Core) -> f64 {
        let of = |k: usize| if self.features[k] == 0 { self.weights[k] } else { 0.0 };
        if let Core::Cone { .. } = core { of(0) + of(1) } else { 1.0 }
    }
}

/// `u H u`, `u H t` and `t H t` for the radii of curvature `H` of a core with these axes, where `t = n × u`. The cores
/// are symmetric enough for `n` to point either way.
#[inline(always)]
fn curvature<S: Simd>(core: &Core, side: &Side, axes: &Matrix<S>, [n, u, t]: [DVec3; 3]) -> DVec3 {
    match *core {
        Core::Cylinder { radius, .. } | Core::Cone { radius, .. } => {
            // A rim bends only along its tangent, axis × n, with its radius over the sine between the two.
            let axis = axes.0[2].xyz();
            let (along_u, along_t, sine_sq) = (t.dot(axis), -u.dot(axis), n.cross(axis).length_squared());
            let scale =
                if side.on_rim(core) > 0.0 { side.on_rim(core) * radius / (sine_sq * sine_sq.sqrt()) } else { 0.0 };
            DVec3::new(along_u * along_u, along_u * along_t, along_t * along_t) * scale
        }
        Core::Ellipsoid { radii, peeled } => {
            let (back, length_sq) = (DMat3::from_diagonal(*radii) * axes.plain().transpose(), t.length_squared());
            let (n, u, t) = (back * n, back * u, back * t);
            let (scale, un, tn) = (1.0 / n.length_squared(), u.dot(n), t.dot(n));
            let form = DVec3::new(u.dot(u) - un * un * scale, u.dot(t) - un * tn * scale, t.dot(t) - tn * tn * scale);
            form * scale.sqrt() - DVec3::new(1.0, 0.0, 1.0) * (peeled * length_sq)
        }
        _ => DVec3::ZERO,
    }
}

/// The support point of one feature.
#[inline(always)]
fn feature_point(core: &Core, feature: u32, n: DVec3) -> Option<DVec3> {
    match *core {
        Core::Cylinder { half_height, radius } => {
            Some(rim(radius, if feature == 0 { -half_height } else { half_height }, n))
        }
        Core::Cone { half_height, radius } => {
            Some(if feature == 0 { rim(radius, -half_height, n) } else { DVec3::new(0.0, 0.0, half_height) })
        }
        Core::Ellipsoid { radii, peeled } => Some(ellipsoid(*radii, peeled, n)),
        _ => core.vertex(feature),
    }
}

/// Tries to finish from these features of A and of B, at least one each, and a direction of any length.
#[inline(always)]
pub(crate) fn finish<S: Simd>(pair: &Pair<S>, features: [&[u32]; 2], direction: DVec3, steps: &mut u32) -> Outcome {
    let (mut a, mut b) = (Side::new(features[0]), Side::new(features[1]));
    let mut n = direction.normalize();
    for (side, own) in [(0, n), (1, pair.against_in_b(n))] {
        if let Some(nearest) = on_flat_end(pair, side, own, steps) {
            return Outcome::Proven(nearest);
        }
    }
    let (mut size, mut checked) = (f64::INFINITY, false);
    for _ in 0..MAX_NEWTON_STEPS {
        if a.len + b.len > 4 || !n.is_finite() {
            break;
        }
        *steps += 1;
        let in_b = pair.against_in_b(n);
        for k in 0..a.len {
            let Some(point) = feature_point(&pair.a.core, a.features[k], n) else { return Outcome::Failed };
            a.points[k] = point;
        }
        for k in 0..b.len {
            let Some(point) = feature_point(&pair.b.core, b.features[k], in_b) else { return Outcome::Failed };
            b.points[k] = pair.placed(point).xyz();
        }
        // After a small turn the direction and the weights are right to its square, so the features can be checked.
        if size < SMALL_TURN {
            let offset = b.mean() - a.mean();
            let done = largest(offset - n * n.dot(offset)) <= 0.5 * pair.accuracy;
            if done || !checked {
                checked = true;
                let (lowest, source) = pair.lowest(n);
                let lower = n.dot(lowest.xyz());
                if done && pair.settled(lower, offset.length()) {
                    return Outcome::Proven(proven(pair, [a, b], n, lower));
                }
                if a.len + b.len < 4 && (a.add(source.features[0]) || b.add(source.features[1])) {
                    (size, checked) = (f64::INFINITY, false);
                    continue;
                }
                if size <= f64::EPSILON || lower < n.dot(offset) - size * pair.scale - pair.accuracy {
                    break;
                }
            }
        }
        let turn = loop {
            let Some(turn) = step(pair, &mut a, &mut b, n) else { return Outcome::Failed };
            if (a.least() >= 0.0) & (b.least() >= 0.0) {
                break turn;
            }
            if a.least() <= b.least() { a.remove_least() } else { b.remove_least() }
        };
        size = largest(turn);
        if n.dot(b.mean() - a.mean()) < -size * pair.scale - pair.round_off {
            return Outcome::Crossing;
        }
        n = (n + if size > MAX_TURN { turn * (MAX_TURN / size) } else { turn }).normalize();
    }
    Outcome::Failed
}

/// Solves the linear model: sets the weights, and returns `δ` unless the model has no maximum.
#[inline(always)]
fn step<S: Simd>(pair: &Pair<S>, a: &mut Side, b: &mut Side, n: DVec3) -> Option<DVec3> {
    let w = b.points[0] - a.points[0];
    let (of_a, of_b) = (|k: usize| a.points[0] - a.points[k], |k: usize| b.points[k] - b.points[0]);
    let first = if a.len > 1 { of_a(1) } else { of_b(1) };
    let (turn, shares) = if a.len + b.len == 4 {
        let second = if b.len > 1 { of_b(b.len - 1) } else { of_a(2) };
        let normal = first.cross(second);
        let (scale, m) = (1.0 / normal.dot(n), n.cross(w));
        (normal * scale - n, [-m.dot(second) * scale, m.dot(first) * scale])
    } else {
        // Two perpendicular directions of one length across n, the first along the edge if there is one.
        let has_edge = a.len + b.len == 3;
        let t = if has_edge { n.cross(first) } else { n.any_orthonormal_vector() };
        let (u, length_sq) = (t.cross(n), t.length_squared());
        let own = Matrix::identity(pair.simd);
        let bent = curvature(&pair.a.core, a, &own, [n, u, t]) + curvature(&pair.b.core, b, &pair.rotation, [n, u, t]);
        let m = bent + DVec3::new(1.0, 0.0, 1.0) * (n.dot(w) * length_sq);
        let ([uu, ut, tt], wu, wt) = (m.to_array(), w.dot(u), w.dot(t));
        let pivot = if has_edge { tt } else { uu * tt - ut * ut };
        let has_maximum = tt > 0.0 && pivot > 0.0;
        if !has_maximum {
            return None;
        }
        if has_edge {
            let scale = 1.0 / length_sq;
            let along = -n.dot(first) * scale;
            let across = (wt - along * ut) / tt;
            (u * along + t * across, [(along * uu + across * ut - wu) * scale, 0.0])
        } else {
            ((u * (wu * tt - wt * ut) + t * (wt * uu - wu * ut)) / pivot, [0.0; 2])
        }
    };
    b.weigh(if a.len > 1 { [shares[1], 0.0] } else { shares });
    a.weigh(shares);
    (turn.is_finite() && (shares[0] + shares[1]).is_finite()).then_some(turn)
}

/// The answer if the other core's nearest point lies over the flat end of this `side` that faces `n`, a direction in
/// that side's own frame. The model cannot find it, because a rim's curvature is infinite there.
#[inline(always)]
fn on_flat_end<S: Simd>(pair: &Pair<S>, side: usize, n: DVec3, steps: &mut u32) -> Option<Nearest> {
    let (half_height, radius) = match [pair.a, pair.b][side].core {
        Core::Cylinder { half_height, radius } if n.z.abs() > FACING => (half_height, radius),
        Core::Cone { half_height, radius } if -n.z > FACING => (half_height, radius),
        _ => return None,
    };
    let up = 1f64.copysign(n.z);
    let (axis, center) = match side {
        0 => (DVec3::Z * up, DVec3::Z * (up * half_height)),
        _ => (pair.rotation.0[2].xyz() * -up, pair.placed(DVec3::Z * (up * half_height)).xyz()),
    };
    *steps += 1;
    let (difference, source) = pair.probe(axis);
    let tip = if side == 0 { source.on_a.xyz() + difference } else { source.on_a.xyz() };
    let lower = axis.dot(difference);
    let over = lower > pair.round_off && (tip - center).cross(axis).length_squared() <= radius * radius;
    over.then(|| Nearest {
        on_a: if side == 0 { tip - axis * lower } else { tip },
        offset: axis * lower,
        axis,
        lower,
        upper: lower,
        features: source.features.map(|feature| [feature; 4]),
        weights: [1.0, 0.0, 0.0, 0.0],
    })
}

#[inline(always)]
fn proven<S: Simd>(pair: &Pair<S>, [a, b]: [Side; 2], axis: DVec3, lower: f64) -> Nearest {
    let (on_a, offset) = (a.mean(), b.mean() - a.mean());
    // Only a polytope's weights are reported, and one of the cores is curved. Spare places repeat the first feature.
    let weighed = if pair.a.core.is_curved() { &b } else { &a };
    let listed = |side: &Side| [0, 1, 2, 0].map(|k| side.features[if k < side.len { k } else { 0 }]);
    // The first weight is split with the last place, so that a warm start takes up all four.
    let [first, second, third] = weighed.weights;
    let (features, weights) = ([listed(&a), listed(&b)], [0.5 * first, second, third, 0.5 * first]);
    Nearest { on_a, offset, axis, lower, upper: offset.length(), features, weights }
}
