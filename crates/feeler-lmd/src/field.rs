//! A piece as a function of space whose minima along a probe are the contacts.
//!
//! For planes, cones and patches that is the signed distance. For vertices, edges, and the tubes about them (spheres,
//! cylinders, tori) it is half the squared distance from the core, which stays smooth on the core; it is negated
//! inside a concave tube. Free-form pieces are read through the nearest foot, found by Newton's method from the last.

use crate::canonical::{Carrier, Core};
use crate::geometry::{Geometry, Patch, Span, carried1, carried2};
use crate::pair::Foot;
use feeler_geom::internal::symmetric::{adjugate, apply, determinant, is_positive_definite, solve};
use feeler_geom::internal::{Jet1, Jet2};
use feeler_geom::{DVec2, DVec3};

/// The field at one point.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reading {
    pub value: f64,
    pub gap: f64,
    pub gradient: DVec3,
    /// The Hessian is `even` times the identity, plus the form `[m11, m12, m22]` on the products with `basis`.
    even: f64,
    basis: [DVec3; 2],
    form: [f64; 3],
    /// A face's outward normal, or the direction from an edge or vertex, which is zero on it.
    pub normal: DVec3,
    pub foot: Foot,
    /// The length of the gradient.
    pub steepness: f64,
}

impl Reading {
    /// The Hessian applied to two vectors.
    #[inline(always)]
    pub fn hessian(&self, a: DVec3, b: DVec3) -> f64 {
        let ([e, f], [ee, ef, ff]) = (self.basis, self.form);
        let (ae, af, be, bf) = (a.dot(e), a.dot(f), b.dot(e), b.dot(f));
        self.even * a.dot(b) + ee * ae * be + ef * (ae * bf + af * be) + ff * af * bf
    }

    /// An upper bound of the Hessian's norm.
    #[inline]
    pub fn stiffness(&self) -> f64 {
        let ([e, f], [ee, ef, ff]) = (self.basis, self.form);
        let (e_sq, mixed, f_sq) = (e.length_squared(), e.dot(f), f.length_squared());
        let trace = ee * e_sq + 2.0 * ef * mixed + ff * f_sq;
        let determinant = (ee * ff - ef * ef) * (e_sq * f_sq - mixed * mixed);
        let spread = (0.25 * trace * trace - determinant).max(0.0).sqrt();
        ((0.5 * trace + self.even).abs() + spread).max(self.even.abs())
    }

    /// The tangent at the foot, if the field is that of an edge.
    pub fn tangent(&self) -> DVec3 {
        self.basis[0]
    }

    /// Half the squared distance from a core, whose foot follows the point at `follow` times its speed along `tangent`.
    #[inline]
    fn tube(point: DVec3, core: Foot, tangent: DVec3, follow: f64, radius: f64) -> Self {
        let (apart, side) = (point - core.point, 1f64.copysign(radius));
        let distance = apart.length();
        let normal = if distance > 0.0 { apart * (side / distance) } else { DVec3::ZERO };
        Self {
            value: 0.5 * side * distance * distance,
            gap: side * distance - radius,
            gradient: apart * side,
            even: side,
            basis: [tangent, DVec3::ZERO],
            form: [-side * follow, 0.0, 0.0],
            normal,
            foot: Foot { point: core.point + normal * radius, ..core },
            steepness: distance,
        }
    }

    #[inline]
    fn signed(gap: f64, normal: DVec3, foot: Foot, basis: [DVec3; 2], form: [f64; 3]) -> Self {
        Self { value: gap, gap, gradient: normal, even: 0.0, basis, form, normal, foot, steepness: 1.0 }
    }
}

pub(crate) enum Field<'a> {
    Canonical(Carrier),
    /// With the last parameter and jet that were evaluated.
    Span(&'a Span, Option<(f64, Jet1)>),
    Patch(&'a Patch, Option<(DVec2, Jet2)>),
}

/// A foot counts as unique while `1 + gap × curvature` stays above this: the point is well short of the centre of
/// curvature.
const FOCAL_MARGIN: f64 = 0.15;
/// After a step of this share of the piece, the osculating parabola gives the normal to within rounding of the flat
/// slope, and the distance to rounding.
const LAST_STEP: f64 = 1e-4;
/// A step of up to this share may be the last where the probe is steep: see [`Field::along`].
const ROUGH_STEP: f64 = 0.03;
/// The share of the slope that a rough reading may then be off by. Over a step δ the normal of a nearly quadratic piece
/// strays from its parabola's by under δ² / 10.
pub(crate) const ROUGH_ERROR: f64 = 0.005;
/// A foot this far from the middle of a piece, as a share of it, is well outside.
const STRAY: f64 = 0.62;
/// A foot this many piece sizes away is no longer the piece's business.
const MAX_STRAY: f64 = 6.0;
const MAX_STEPS: usize = 12;

impl<'a> Field<'a> {
    pub fn new(target: &'a Geometry) -> Self {
        match target {
            Geometry::Span(span) => Self::Span(span, None),
            Geometry::Patch(patch) => Self::Patch(patch, None),
            _ => Self::Canonical(Carrier::new(target)),
        }
    }

    /// The signed radius of the tube, if the value is a squared distance.
    #[inline]
    fn radius(&self) -> Option<f64> {
        match self {
            Self::Canonical(Carrier { core: Core::Plane(_) | Core::Cone(_), .. }) | Self::Patch(..) => None,
            Self::Canonical(carrier) => Some(carrier.radius),
            Self::Span(..) => Some(0.0),
        }
    }

    /// The gap where the field has this value.
    #[inline]
    pub fn gap_of(&self, value: f64) -> f64 {
        self.radius()
            .map_or(value, |radius| (2.0 * value * 1f64.copysign(radius)).max(0.0).sqrt().copysign(radius) - radius)
    }

    /// The value where the gap is this much, or the greatest that the field takes.
    #[inline]
    pub fn value_of(&self, gap: f64) -> f64 {
        let side = |radius| 1f64.copysign(radius);
        self.radius().map_or(gap, |radius| 0.5 * side(radius) * ((gap + radius) * side(radius)).max(0.0).powi(2))
    }

    /// A bit for each side of a free-form piece that the foot is well beyond. Out there the field belongs to other pairs,
    /// and may be only roughly consistent.
    #[inline]
    pub fn strays(&self, reading: &Reading) -> u32 {
        let share = match self {
            Self::Canonical(_) => return 0,
            Self::Span(span, _) => {
                DVec2::new((reading.foot.parameters.x - span.place(1)) / (span.range[1] - span.range[0]), 0.0)
            }
            Self::Patch(patch, _) => (reading.foot.parameters - patch.place(4)) / (patch.high - patch.low),
        };
        share.cmpgt(DVec2::splat(STRAY)).bitmask() | share.cmplt(DVec2::splat(-STRAY)).bitmask() << 2
    }

    /// How far a point is from the axis on which a closed-form field has its crease.
    #[inline]
    pub fn smooth_within(&self, point: DVec3) -> f64 {
        match self {
            Self::Canonical(Carrier { core: Core::Circle(circle, _), .. }) => {
                circle.frame.local_point(point).truncate().length()
            }
            Self::Canonical(Carrier { core: Core::Cone(cone), .. }) => {
                cone.frame.local_point(point).truncate().length()
            }
            _ => f64::INFINITY,
        }
    }

    /// There is no reading where a free-form piece has no unique foot near by. `evaluations` counts the work.
    #[inline]
    pub fn at(&mut self, point: DVec3, evaluations: &mut u32) -> Option<Reading> {
        self.along(point, [DVec3::ZERO; 2], evaluations)
    }

    /// The same where only the slopes along `ways` matter, and only to [`ROUGH_ERROR`] of the steeper. Far from a
    /// critical point that saves an evaluation.
    #[inline]
    pub fn along(&mut self, point: DVec3, ways: [DVec3; 2], evaluations: &mut u32) -> Option<Reading> {
        match self {
            Self::Canonical(carrier) => Some(read_canonical(carrier, point)),
            Self::Span(span, last) => read_span(span, last, point, ways[0], evaluations),
            Self::Patch(patch, last) => read_patch(patch, last, point, ways, evaluations),
        }
    }
}

/// The stored jet that is nearest to a point, and its squared distance.
#[inline(always)]
fn nearest_node(point: DVec3, nodes: impl Iterator<Item = DVec3>) -> (usize, f64) {
    let nearer = |best: (usize, f64), next: (usize, f64)| std::hint::select_unpredictable(next.1 < best.1, next, best);
    nodes.map(|node| node.distance_squared(point)).enumerate().fold((0, f64::INFINITY), nearer)
}

/// Whether a step of this share of a piece of this size may be the last, for a probe at `apart` from it.
#[inline(always)]
fn is_last(share: f64, size: f64, apart: DVec3, ways: [DVec3; 2]) -> bool {
    let (error, gap_sq) = (0.1 * share * share / ROUGH_ERROR, apart.length_squared());
    let steep = |way: DVec3| way.dot(apart).powi(2) > error * error * way.length_squared() * gap_sq;
    share <= LAST_STEP
        || (share <= ROUGH_STEP && gap_sq > (share * share * size).powi(2) && (steep(ways[0]) || steep(ways[1])))
}

#[inline]
pub(crate) fn read_canonical(carrier: &Carrier, point: DVec3) -> Reading {
    let radius = carrier.radius;
    match &carrier.core {
        Core::Point(center) => Reading::tube(point, (*center).into(), DVec3::ZERO, 0.0, radius),
        Core::Line(line) => Reading::tube(point, line.point(line.parameter(point)).into(), line.direction, 1.0, radius),
        Core::Circle(circle, _) => {
            let flat = circle.frame.local_point(point).truncate();
            let rho = flat.length().max(f64::EPSILON * circle.radius.abs());
            let out = flat.normalize_or(DVec2::X);
            let core = circle.frame.point((out * circle.radius).extend(0.0));
            Reading::tube(point, core.into(), circle.frame.vector(out.perp().extend(0.0)), circle.radius / rho, radius)
        }
        Core::Plane(plane) => {
            let gap = plane.z.dot(point - plane.origin);
            Reading::signed(gap, plane.z, (point - plane.z * gap).into(), [DVec3::ZERO; 2], [0.0; 3])
        }
        Core::Cone(cone) => {
            let local = cone.frame.local_point(point);
            let rho = local.truncate().length().max(f64::EPSILON * local.z.abs()).max(1e-150);
            let out = local.truncate().normalize_or(DVec2::X);
            let (gap, normal) = (cone.side * (rho * cone.cos - local.z * cone.sin), cone.normal(out));
            let round = cone.frame.vector(out.perp().extend(0.0));
            Reading::signed(
                gap,
                normal,
                (point - normal * gap).into(),
                [round, DVec3::ZERO],
                [cone.side * cone.cos / rho, 0.0, 0.0],
            )
        }
    }
}

fn read_span(
    span: &Span,
    last: &mut Option<(f64, Jet1)>,
    point: DVec3,
    way: DVec3,
    evaluations: &mut u32,
) -> Option<Reading> {
    let width = span.range[1] - span.range[0];
    let newton = |jet: &Jet1| {
        let (apart, speed_sq) = (point - jet.point, jet.dt.length_squared());
        apart.dot(jet.dt) / (speed_sq - apart.dot(jet.dtt)).max(FOCAL_MARGIN * speed_sq)
    };
    let (node, far) = nearest_node(point, span.nodes.iter().map(|jet| jet.point));
    // There is no step from an end at which the curve stands still.
    let node = if span.nodes[node].dt.length_squared() > 1e-3 * span.nodes[1].dt.length_squared() { node } else { 1 };
    let nearer = last.filter(|last| last.1.point.distance_squared(point) <= far);
    let (mut t, mut jet) = nearer.unwrap_or((span.place(node), span.nodes[node]));
    for _ in 0..MAX_STEPS {
        let step = Some(newton(&jet)).filter(|step| step.is_finite())?.clamp(-2.0 * width, 2.0 * width);
        let step = step + newton(&carried1(&jet, step)).clamp(-step.abs(), step.abs());
        let near = carried1(&jet, step);
        // The foot itself is off by the cube of the step, which tilts a short line to the point all the more.
        if is_last(step.abs() / width, 20.0 * span.obb.half.x, point - near.point, [way, DVec3::ZERO]) {
            let speed_sq = near.dt.length_squared();
            let stiffness = speed_sq - (point - near.point).dot(near.dtt);
            let foot = Foot { point: near.point, parameters: DVec2::new(t + step, 0.0) };
            *last = Some((t, jet));
            return (stiffness > FOCAL_MARGIN * speed_sq)
                .then(|| Reading::tube(point, foot, near.dt, 1.0 / stiffness, 0.0));
        }
        t = Some(t + step).filter(|t| (t - span.place(1)).abs() <= MAX_STRAY * width)?;
        jet = span.extended_jet(t);
        *evaluations += 1;
    }
    None
}

/// The first fundamental form, and the same less the second derivatives along `apart`: the Hessian of half the
/// squared distance. Each is `[uu, uv, vv]`.
#[inline(always)]
fn metrics(jet: &Jet2, apart: DVec3) -> [[f64; 3]; 2] {
    let first = [jet.du.length_squared(), jet.du.dot(jet.dv), jet.dv.length_squared()];
    [first, [first[0] - apart.dot(jet.duu), first[1] - apart.dot(jet.duv), first[2] - apart.dot(jet.dvv)]]
}

#[inline(always)]
fn short_of_focus([first, bent]: [[f64; 3]; 2]) -> bool {
    is_positive_definite([0, 1, 2].map(|i| bent[i] - FOCAL_MARGIN * first[i]))
}

/// Newton's step towards the foot of `point`, or Gauss's where that would not lead downhill.
#[inline(always)]
fn step_to_foot(jet: &Jet2, point: DVec3) -> DVec2 {
    let apart = point - jet.point;
    let forms = metrics(jet, apart);
    let form = if short_of_focus(forms) { forms[1] } else { forms[0] };
    solve(form, DVec2::new(apart.dot(jet.du), apart.dot(jet.dv)))
}

fn read_patch(
    patch: &Patch,
    last: &mut Option<(DVec2, Jet2)>,
    point: DVec3,
    ways: [DVec3; 2],
    evaluations: &mut u32,
) -> Option<Reading> {
    let per_size = (patch.high - patch.low).recip();
    let share = |step: DVec2| (step * per_size).abs().max_element();
    let (node, far) = nearest_node(point, patch.nodes.jets.iter().map(|jet| jet.point));
    // A foot outside the part may be on another branch of the surface, and is only a start for a point right above it.
    let usable = |(uv, jet): &&(DVec2, Jet2)| {
        jet.point.distance_squared(point) <= far
            && (share(*uv - patch.place(4)) <= 0.6 || share(step_to_foot(jet, point)) <= ROUGH_STEP)
    };
    let node = usize::from(patch.nodes.starts[node]);
    let (mut uv, mut jet) = match last.as_ref().filter(usable) {
        Some((uv, jet)) => (*uv, jet),
        None => (patch.place(node), &patch.nodes.jets[node]),
    };
    for _ in 0..MAX_STEPS {
        let mut step = step_to_foot(jet, point);
        if share(step) > LAST_STEP {
            if share(step) > 2.0 {
                step /= 0.5 * share(step);
            }
            // A second step on the paraboloid costs far less than an evaluation, and often saves one.
            let more = step_to_foot(&carried2(jet, step), point);
            step += if share(more) < 0.5 * share(step) { more } else { DVec2::ZERO };
        }
        if share(step) <= ROUGH_STEP {
            let near = carried2(jet, step);
            if is_last(share(step), 2.0 * patch.obb.half.max_element(), point - near.point, ways) {
                return patch_reading(patch, &near, uv + step, point);
            }
        }
        uv = Some(uv + step).filter(|&uv| uv.is_finite() && share(uv - patch.place(4)) <= MAX_STRAY)?;
        jet = &last.insert((uv, patch.extended_jet(uv))).1;
        *evaluations += 1;
    }
    None
}

#[inline(always)]
fn patch_reading(patch: &Patch, near: &Jet2, parameters: DVec2, point: DVec3) -> Option<Reading> {
    // Beside a pole the parameters are too crowded for the curvature to be read.
    let area = near.du.cross(near.dv);
    let regular = area.length_squared() > 1e-4 * patch.nodes.area_sq;
    let normal = area * (patch.side / area.length());
    let gap = normal.dot(point - near.point);
    let [first, bent] = metrics(near, normal * gap);
    // Across a pole or a fold the parameters run on, but the normal turns over.
    if !regular || !short_of_focus([first, bent]) || normal.dot(patch.obb.frame.z) <= 0.0 {
        return None;
    }
    // With G and L the fundamental forms, the Hessian of the distance is -G⁻¹ L (G - gap L)⁻¹ on the tangents.
    let second = [normal.dot(near.duu), normal.dot(near.duv), normal.dot(near.dvv)];
    let scale = -1.0 / (determinant(first) * determinant(bent));
    let column = |of_bent: DVec2| apply(adjugate(first), apply(second, of_bent)) * scale;
    let (in_u, in_v) = (column(DVec2::new(bent[2], -bent[1])), column(DVec2::new(-bent[1], bent[0])));
    let foot = Foot { point: point - normal * gap, parameters };
    Some(Reading::signed(gap, normal, foot, [near.du, near.dv], [in_u.x, in_u.y, in_v.y]))
}
