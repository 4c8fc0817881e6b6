//! Whether a pair of points with a common normal is a minimum, from the stars at both.
//!
//! To first order, the normal must lie in both normal cones. Then only what is tangent to the plane of contact can
//! still lead downhill, and each pair of such rays and fans is judged by relative curvature. With gap g, and curvatures
//! k taken away from that plane, a surface is seen from the other point with curvature k / (1 + g k).

use crate::contact::{ContactKind, Curvature};
use crate::star::{Fan, Star};
use crate::thresholds::verification::{FLAT_FACTOR, KEPT, MAX_FORGIVEN, MAX_SLIDE, NEAR_FOCUS, REGION_FACTOR};
use crate::tolerances::Tolerances;
use feeler_geom::symmetric::{eigenvalues, least_direction};
use feeler_geom::{DVec2, DVec3, Frame};
use smallvec::SmallVec;

/// What kind of minimum a pair of points is.
#[derive(Clone, Copy, Debug)]
pub struct Judgement {
    /// Whether it stands alone.
    pub kind: ContactKind,
    /// See [`Minimum::region`](crate::body::Minimum::region).
    pub region: Option<[u64; 2]>,
    /// In A's frame.
    pub curvatures: [Curvature; 2],
    /// How far the minimum may slide for the angles that were forgiven.
    pub slide: f64,
}

/// A ray or fan that lies in the plane of contact, in that plane's coordinates.
#[derive(Clone, Copy)]
struct Tangent<'a> {
    fan: Option<&'a Fan>,
    /// A ray's direction.
    direction: DVec2,
    /// `[xx, xy, yy]` of a fan; a ray's curvature thrice.
    curvature: [f64; 3],
    /// Whether it is tangent without the query's angle.
    strict: bool,
    key: u64,
}

struct Side<'a> {
    star: &'a Star,
    normal: DVec3,
    /// The axes of the plane of contact, in this body's frame.
    axes: [DVec3; 2],
    /// The slope within which something is tangent, without the query's angle and with it.
    strict: f64,
    slack: f64,
    first: SmallVec<[Tangent<'a>; KEPT]>,
    /// The indices that are beyond `first`.
    rest: std::ops::Range<usize>,
}

/// `K (I + gap K)⁻¹`.
fn offset([xx, xy, yy]: [f64; 3], gap: f64) -> [f64; 3] {
    let product = xx * yy - xy * xy;
    let scale = 1.0 / (1.0 + gap * (xx + yy + gap * product));
    [(xx + gap * product) * scale, xy * scale, (yy + gap * product) * scale]
}

impl<'a> Side<'a> {
    #[inline]
    fn new(star: &'a Star, normal: DVec3, axes: [DVec3; 2], tolerances: &Tolerances) -> Self {
        let strict = star.slack + 2.0 * tolerances.flat_slope;
        let (slack, end) = (strict + tolerances.quasi_slope, star.rays.len() + star.fans.len());
        let mut side = Self { star, normal, axes, strict, slack, first: SmallVec::new(), rest: 0..end };
        while side.first.len() < KEPT
            && let Some(index) = side.rest.next()
        {
            if let Some(tangent) = side.tangent(index) {
                side.first.push(tangent);
            }
        }
        side
    }

    /// The ray or fan of that index, rays first, if it lies in the plane of contact.
    #[inline]
    fn tangent(&self, index: usize) -> Option<Tangent<'a>> {
        let Self { star, normal, axes, .. } = *self;
        if let Some(ray) = star.rays.get(index) {
            let slope = ray.direction.dot(normal).abs();
            return (slope <= self.slack).then(|| Tangent {
                fan: None,
                direction: DVec2::from(axes.map(|axis| axis.dot(ray.direction))).normalize(),
                curvature: [-ray.second_derivative.dot(normal); 3],
                strict: slope <= self.strict,
                key: ray.key,
            });
        }
        let fan = &star.fans[index - star.rays.len()];
        let sin_sq = if star.is_smooth() { 0.0 } else { fan.normal.cross(normal).length_squared() };
        (sin_sq <= self.slack * self.slack).then(|| {
            let [x, y] = axes.map(|axis| fan.curvature * axis * 1f64.copysign(fan.normal.dot(normal)));
            Tangent {
                fan: Some(fan),
                direction: DVec2::ZERO,
                curvature: [x.dot(axes[0]), x.dot(axes[1]), y.dot(axes[1])],
                strict: sin_sq <= self.strict * self.strict,
                key: fan.key,
            }
        })
    }

    #[inline]
    fn tangents(&self) -> impl Iterator<Item = Tangent<'a>> {
        self.first.iter().copied().chain(self.rest.clone().filter_map(|index| self.tangent(index)))
    }

    #[inline]
    fn holds(&self, fan: &Fan, direction: DVec2) -> bool {
        fan.holds(self.axes[0] * direction.x + self.axes[1] * direction.y, self.slack)
    }

    fn curvature(&self, star: &Star, axes: [DVec3; 2]) -> Curvature {
        let spatial = |direction: DVec2| axes[0] * direction.x + axes[1] * direction.y;
        let on_edge = matches!(star.rays[..], [a, b] if a.direction == -b.direction);
        match self.first.first() {
            Some(face) if star.is_smooth() => {
                let [along, across] = eigenvalues(face.curvature);
                Curvature { direction: spatial(least_direction(face.curvature)), along, across }
            }
            Some(edge) if on_edge && edge.fan.is_none() => {
                Curvature { direction: spatial(edge.direction), along: edge.curvature[0], across: f64::INFINITY }
            }
            _ => Curvature { direction: axes[0], along: f64::INFINITY, across: f64::INFINITY },
        }
    }
}

/// The least relative curvature along a direction that both can follow, if there is one.
#[inline]
fn relative(sides: &[Side<'_>; 2], a: &Tangent<'_>, b: &Tangent<'_>, gap: f64) -> Option<f64> {
    let ray_on_fan = |ray: &Tangent<'_>, face: &Tangent<'_>, fan: &Fan, side: &Side<'_>| {
        let ([xx, xy, yy], w) = (offset(face.curvature, gap), ray.direction);
        side.holds(fan, w).then(|| ray.curvature[0] + xx * w.x * w.x + 2.0 * xy * w.x * w.y + yy * w.y * w.y)
    };
    match (a.fan, b.fan) {
        (None, None) => {
            let (sin, (first, second)) = (a.direction.perp_dot(b.direction), (a.curvature[0], b.curvature[0]));
            let parallel = first + second + gap * first * second;
            let crossed = if sin.abs() <= sides[0].slack + sides[1].slack {
                parallel
            } else {
                (sin * sin + gap * parallel) / gap.abs()
            };
            (a.direction.dot(b.direction) > 0.0).then_some(crossed)
        }
        (None, Some(fan)) => ray_on_fan(a, b, fan, &sides[1]),
        (Some(fan), None) => ray_on_fan(b, a, fan, &sides[0]),
        (Some(first), Some(second)) => {
            let seen = offset(b.curvature, gap);
            let sum = [0, 1, 2].map(|k| a.curvature[k] + seen[k]);
            let ([low, high], way) = (eigenvalues(sum), least_direction(sum));
            let shared = |w: DVec2| sides[0].holds(first, w) && sides[1].holds(second, w);
            // Otherwise the least is along a side of a fan, which is a ray. Only where all directions are alike
            // must the fans themselves be asked.
            let any = || {
                [first.middle(), second.middle()]
                    .iter()
                    .zip(sides)
                    .any(|(w, side)| shared(side.axes.map(|axis| axis.dot(*w)).into()))
            };
            if shared(way) || shared(-way) { Some(low) } else { any().then_some(high) }
        }
    }
}

/// Whether a negative gap along a normal that misses a cone is a real one. The miss puts one point `beside` the other's
/// material. A face reaches over that, and so do edges that soon cross; nearly parallel ones may just be passing each other.
fn has_sunk(stars: [&Star; 2], b_in_a: &Frame, beside: f64, tolerances: &Tolerances) -> bool {
    let crossing = match stars.map(|star| &star.rays[..]) {
        [[], _] | [_, []] => return true,
        [[a, _], [b, _]] => a.direction.cross(b_in_a.vector(b.direction)).length(),
        _ => 1.0,
    };
    beside <= MAX_SLIDE * tolerances.size * crossing
}

/// Judges the pair whose stars are `stars`, each in its own body's frame. `normal` leads from A to B, in A's frame.
/// There is no judgement unless the pair is a local minimum of the distance.
#[inline]
pub fn judge(stars: [&Star; 2], b_in_a: &Frame, normal: DVec3, gap: f64, tolerances: &Tolerances) -> Option<Judgement> {
    // To first order, the normal lies in both cones. If it needs the query's angle for that, the minimum is a quasi one.
    let normals = [normal, -b_in_a.local_vector(normal)];
    let slack = stars[0].slack + stars[1].slack + tolerances.flat_slope;
    let (mut quasi, mut most_missed) = (false, 0.0f64);
    for (star, normal) in stars.iter().zip(normals) {
        // Inside a face the solver has taken the normal from the surface, and only its side can be wrong.
        let miss = if star.is_smooth() && star.outward.dot(normal) >= 0.0 { 0.0 } else { star.miss(normal) };
        if miss > slack + tolerances.quasi_slope {
            return None;
        }
        quasi |= miss > slack;
        most_missed = most_missed.max(miss);
    }
    if quasi && gap < 0.0 && !has_sunk(stars, b_in_a, -gap * most_missed, tolerances) {
        return None;
    }

    // What is tangent to the plane of contact may still lead downhill. Each such way is weighed by its curvature: a
    // negative one refutes the minimum, and a level one makes it part of a region.
    let axes: [DVec3; 2] = normal.any_orthonormal_pair().into();
    let sides = [
        Side::new(stars[0], normals[0], axes, tolerances),
        Side::new(stars[1], normals[1], axes.map(|axis| b_in_a.local_vector(axis)), tolerances),
    ];
    let (mut conformal, mut least, mut region) = (false, f64::INFINITY, None::<(usize, [u64; 2])>);
    let flat = FLAT_FACTOR * tolerances.flat_slope;
    // `value` is a relative curvature, and `scale` the size of those that it came from.
    let mut weigh = |value: f64, scale: f64, pair: [Option<&Tangent<'_>>; 2]| {
        let strict = !quasi && pair.iter().flatten().all(|tangent| tangent.strict);
        let forgiven = FLAT_FACTOR * if strict { slack } else { slack + tolerances.quasi_slope };
        let forgiven = forgiven.min(MAX_FORGIVEN + FLAT_FACTOR * tolerances.quasi_slope);
        if value < -forgiven * scale {
            // What is only nearly tangent falls away before it turns down, unless it is an edge that the point is in.
            return (!strict && pair.iter().flatten().any(|tangent| !tangent.strict)).then_some(());
        }
        conformal |= strict && value.abs() <= flat * scale;
        least = if strict { least.min(value.abs()) } else { least };
        let rank = pair.iter().flatten().map(|tangent| if tangent.fan.is_some() { 3 } else { 1 }).sum();
        let keys = pair.map(|tangent| tangent.map_or(u64::MAX, |tangent| tangent.key));
        if value <= (flat + REGION_FACTOR * tolerances.quasi_slope) * scale
            && region.is_none_or(|best| (rank, keys) > best)
        {
            region = Some((rank, keys));
        }
        Some(())
    };

    // Only principal curvatures are the same whichever axes the plane of contact was given.
    let principal = |tangent: &Tangent<'_>| {
        if tangent.fan.is_some() { eigenvalues(tangent.curvature) } else { [tangent.curvature[0]; 2] }
    };
    let magnitude = |tangent: &Tangent<'_>| {
        let [low, high] = principal(tangent);
        high.max(-low)
    };
    let focus = |tangent: &Tangent<'_>| {
        let [low, high] = principal(tangent);
        1.0 + (gap * low).min(gap * high)
    };

    // One point moves alone: beyond a centre of curvature of its body, it comes nearer.
    for (index, side) in sides.iter().enumerate() {
        for tangent in side.tangents().filter(|tangent| focus(tangent) < NEAR_FOCUS) {
            let tangent = &tangent;
            let alone = [0, 1].map(|k| (k == index).then_some(tangent));
            weigh(focus(tangent) / gap.abs(), 1.0 / gap.abs(), alone)?;
        }
    }

    // Both points move together, along each pair of tangents.
    let regular = |tangent: &Tangent<'_>| focus(tangent) > flat;
    for a in sides[0].tangents().filter(regular) {
        for b in sides[1].tangents().filter(regular) {
            let (a, b) = (&a, &b);
            if let Some(value) = relative(&sides, a, b, gap) {
                weigh(value, magnitude(a) + magnitude(b) + 1.0 / tolerances.size, [Some(a), Some(b)])?;
            }
        }
    }

    let kind = match (quasi, conformal) {
        (true, _) => ContactKind::Quasi,
        (false, true) => ContactKind::Conformal,
        (false, false) => ContactKind::Isolated,
    };
    let slide = if conformal { 0.0 } else { (2.0 * slack / least).min(MAX_SLIDE * tolerances.size) };
    let curvatures = [0, 1].map(|k| sides[k].curvature(stars[k], axes));
    Some(Judgement { kind, region: region.map(|best| best.1), curvatures, slide })
}
