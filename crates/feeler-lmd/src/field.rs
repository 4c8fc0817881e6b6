//! A piece as a function of space whose minima along a probe are the contacts.
//!
//! For planes, cones and patches that is the signed distance. For vertices, edges, and the tubes about them (spheres,
//! cylinders, tori) it is half the squared distance from the core, which stays smooth on the core; it is negated
//! inside a concave tube. Free-form pieces are read through the nearest foot, found by Newton's method from the last,
//! on the piece's own polynomial, which carries on beyond its sides.

use crate::canonical::{Carrier, Core};
use crate::geometry::{Geometry, Patch, Span};
use crate::pair::Foot;
use crate::thresholds::{LAST_FOOT_STEP, MAX_FOOT_STEPS, TINY};
use feeler_geom::symmetric::{adjugate, apply, determinant, is_positive_definite, solve};
use feeler_geom::{DVec2, DVec3, Jet1, Jet2};

/// The field at one point.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reading {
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
        Self { gap, gradient: normal, even: 0.0, basis, form, normal, foot, steepness: 1.0 }
    }
}

pub(crate) enum Field<'a> {
    Canonical(Carrier),
    /// With the parameter from which the next foot is sought, and the jet there once it is known.
    Span(&'a Span, f64, Option<Jet1>),
    Patch(&'a Patch, DVec2, Option<Jet2>),
}

impl<'a> Field<'a> {
    pub fn new(target: &'a Geometry) -> Self {
        match target {
            Geometry::Span(span) => Self::Span(span, span.range[0], None),
            Geometry::Patch(patch) => Self::Patch(patch, patch.low, None),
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

    /// Whether the value is a squared distance.
    #[inline]
    pub fn is_tube(&self) -> bool {
        self.radius().is_some()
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

    /// Says where on a free-form piece the next foot is to be sought.
    #[inline]
    pub fn start(&mut self, parameters: DVec2) {
        match self {
            Self::Canonical(_) => {}
            Self::Span(_, t, jet) => (*t, *jet) = (parameters.x, None),
            Self::Patch(_, uv, jet) => (*uv, *jet) = (parameters, None),
        }
    }

    /// There is no reading where the foot on a free-form piece is not found. `evaluations` counts the work.
    #[inline]
    pub fn at(&mut self, point: DVec3, evaluations: &mut u32) -> Option<Reading> {
        match self {
            Self::Canonical(carrier) => Some(read_canonical(carrier, point)),
            Self::Span(span, t, jet) => read_span(span, (t, jet), point, evaluations),
            Self::Patch(patch, uv, jet) => read_patch(patch, (uv, jet), point, evaluations),
        }
    }

    /// The foot of a reading, unless it is farther than `forgiven` beyond the sides of a free-form piece. Out there the
    /// polynomial is not the shape.
    #[inline]
    pub fn foot_on_piece(&self, reading: &Reading, forgiven: f64) -> Option<Foot> {
        let [low, high] = match self {
            Self::Canonical(_) => return Some(reading.foot),
            Self::Span(span, ..) => span.range.map(|t| DVec2::new(t, 0.0)),
            Self::Patch(patch, ..) => [patch.low, patch.high],
        };
        let parameters = reading.foot.parameters.max(low).min(high);
        let (beyond, [du, dv]) = (reading.foot.parameters - parameters, reading.basis);
        ((du * beyond.x + dv * beyond.y).length() <= forgiven).then_some(Foot { parameters, ..reading.foot })
    }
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
            let rho = local.truncate().length().max(f64::EPSILON * local.z.abs()).max(TINY);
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
    (t, last): (&mut f64, &mut Option<Jet1>),
    point: DVec3,
    evaluations: &mut u32,
) -> Option<Reading> {
    let stiffness = |jet: &Jet1| jet.dt.length_squared() - (point - jet.point).dot(jet.dtt);
    let width = span.range[1] - span.range[0];
    for _ in 0..MAX_FOOT_STEPS {
        *evaluations += u32::from(last.is_none());
        let jet = last.get_or_insert_with(|| span.jet(*t));
        let step = Some((point - jet.point).dot(jet.dt) / stiffness(jet).abs()).filter(|step| step.is_finite())?;
        if step.abs() <= LAST_FOOT_STEP * width {
            let near = jet.carried(step);
            let foot = Foot { point: near.point, parameters: DVec2::new(*t + step, 0.0) };
            return (stiffness(&near) > 0.0).then(|| Reading::tube(point, foot, near.dt, 1.0 / stiffness(&near), 0.0));
        }
        (*t, *last) = (*t + step.clamp(-width, width), None);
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

fn read_patch(
    patch: &Patch,
    (uv, last): (&mut DVec2, &mut Option<Jet2>),
    point: DVec3,
    evaluations: &mut u32,
) -> Option<Reading> {
    let size = patch.high - patch.low;
    for _ in 0..MAX_FOOT_STEPS {
        *evaluations += u32::from(last.is_none());
        let jet = last.get_or_insert_with(|| patch.jet(*uv));

        // Newton's step, or Gauss's where that would not lead downhill.
        let apart = point - jet.point;
        let [first, bent] = metrics(jet, apart);
        let step = solve(
            if is_positive_definite(bent) { bent } else { first },
            DVec2::new(apart.dot(jet.du), apart.dot(jet.dv)),
        );
        let share = Some(step / size).filter(|share| share.is_finite())?.abs().max_element();
        if share <= LAST_FOOT_STEP {
            return patch_reading(patch, &jet.carried(step), *uv + step, point);
        }
        (*uv, *last) = (*uv + step / share.max(1.0), None);
    }
    None
}

#[inline(always)]
fn patch_reading(patch: &Patch, near: &Jet2, parameters: DVec2, point: DVec3) -> Option<Reading> {
    let normal = near.du.cross(near.dv).try_normalize()? * patch.side;
    let gap = normal.dot(point - near.point);
    let [first, bent] = metrics(near, normal * gap);
    if !is_positive_definite(bent) {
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
