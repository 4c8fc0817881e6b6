//! The surfaces with a closed-form signed distance: plane, cylinder, cone, sphere and torus.

use crate::curves::Jet1;
use crate::error::{GeometryError, checked_radius};
use crate::frame::Frame;
use crate::thresholds::{AXIS_SLACK, MAX_COORDINATE};
use glam::{DVec2, DVec3};

/// A point of a surface with its first two derivatives.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Jet2 {
    /// The point.
    pub point: DVec3,
    /// The derivative by u.
    pub du: DVec3,
    /// The derivative by v.
    pub dv: DVec3,
    /// The second derivative by u.
    pub duu: DVec3,
    /// The mixed derivative.
    pub duv: DVec3,
    /// The second derivative by v.
    pub dvv: DVec3,
}

impl Jet2 {
    /// The jet of the osculating paraboloid, `step` further on.
    #[inline]
    pub fn carried(&self, step: DVec2) -> Self {
        let du = self.du + self.duu * step.x + self.duv * step.y;
        let dv = self.dv + self.duv * step.x + self.dvv * step.y;
        Self { point: self.point + (self.du + du) * (0.5 * step.x) + (self.dv + dv) * (0.5 * step.y), du, dv, ..*self }
    }

    /// The same, given in `frame`, as seen from outside.
    #[inline(always)]
    pub fn placed(&self, frame: &Frame) -> Self {
        Self {
            point: frame.point(self.point),
            du: frame.vector(self.du),
            dv: frame.vector(self.dv),
            duu: frame.vector(self.duu),
            duv: frame.vector(self.duv),
            dvv: frame.vector(self.dvv),
        }
    }
}

/// A curve is a surface that does not depend on v.
impl From<Jet1> for Jet2 {
    #[inline(always)]
    fn from(jet: Jet1) -> Self {
        Self { point: jet.point, du: jet.dt, duu: jet.dtt, ..Self::default() }
    }
}

/// The kind and size of a canonical surface.
///
/// With `e = x cos u + y sin u` in the surface's frame, the parametrisations are those of ISO 10303-42, and `du × dv`
/// points along `z` for the plane and away from the axis or the core for the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)] // The formula of each variant shows what its fields are.
pub enum Form {
    /// `u x + v y`.
    Plane,
    /// `radius e + v z`.
    Cylinder { radius: f64 },
    /// `(radius + v tan α) e + v z`, on the side of the apex where that radius is positive. `sin` and `cos` are those
    /// of the half-angle α; `cos` is positive and `sin` is not zero.
    Cone { radius: f64, sin: f64, cos: f64 },
    /// `radius (e cos v + z sin v)`.
    Sphere { radius: f64 },
    /// `(major + minor cos v) e + minor z sin v`, where that radius is positive. So `0 < major < minor` is the outer
    /// part of a spindle torus (the apple), and `-minor < major < 0` is its inner part (the lemon).
    Torus { major: f64, minor: f64 },
}

/// A canonical surface in its frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Canonical {
    /// Its z is the axis, or the normal of a plane.
    pub frame: Frame,
    /// The kind and size.
    pub form: Form,
}

impl Canonical {
    /// Checks that the frame is orthonormal and that the sizes are as [`Form`] asks.
    pub fn new(frame: Frame, form: Form) -> Result<Self, GeometryError> {
        match form {
            Form::Plane => {}
            Form::Cylinder { radius } | Form::Sphere { radius } => _ = checked_radius(radius, 0.0)?,
            Form::Cone { radius, sin, cos } => {
                checked_radius(radius, -MAX_COORDINATE)?;
                if !(cos > 0.0 && sin != 0.0 && (sin.hypot(cos) - 1.0).abs() <= AXIS_SLACK) {
                    return Err(GeometryError::BadHalfAngle);
                }
            }
            Form::Torus { major, minor } => _ = checked_radius(major, -checked_radius(minor, 0.0)?)?,
        }
        Ok(Self { frame: frame.checked()?, form })
    }

    /// The point of the surface that is nearest to `point`. Where several are equally near, it is one of them.
    pub fn nearest(&self, point: DVec3) -> DVec3 {
        let mut uv = self.parameters(point);

        // A meridian ends where it reaches the axis, so a foot beyond that gives way to the apex.
        uv.y = match self.form {
            Form::Cone { radius, sin, cos } if radius * cos + uv.y * sin < 0.0 => -radius * cos / sin,
            Form::Torus { major, minor } if major + minor * uv.y.cos() < 0.0 => (-major / minor).acos().copysign(uv.y),
            _ => uv.y,
        };
        self.point(uv)
    }

    /// The point at `uv`.
    pub fn point(&self, uv: DVec2) -> DVec3 {
        self.jet(uv).point
    }

    /// The point at `uv`, with two derivatives.
    pub fn jet(&self, uv: DVec2) -> Jet2 {
        let Frame { origin, x, y, z } = self.frame;
        if self.form == Form::Plane {
            return Jet2 { point: origin + x * uv.x + y * uv.y, du: x, dv: y, ..Jet2::default() };
        }
        let [at, first, second] = self.profile(uv.y);
        let (sin, cos) = uv.x.sin_cos();
        let (out, round) = (x * cos + y * sin, y * cos - x * sin);
        Jet2 {
            point: origin + out * at.x + z * at.y,
            du: round * at.x,
            dv: out * first.x + z * first.y,
            duu: -out * at.x,
            duv: round * first.x,
            dvv: out * second.x + z * second.y,
        }
    }

    /// The meridian's (distance from the axis, height) at `v`, with two derivatives. A plane's is its x axis.
    pub fn profile(&self, v: f64) -> [DVec2; 3] {
        let arc = |major: f64, minor: f64| {
            let spoke = DVec2::from_angle(v) * minor;
            [DVec2::new(major, 0.0) + spoke, spoke.perp(), -spoke]
        };
        match self.form {
            Form::Plane => [DVec2::new(v, 0.0), DVec2::X, DVec2::ZERO],
            Form::Cylinder { radius } => [DVec2::new(radius, v), DVec2::Y, DVec2::ZERO],
            Form::Cone { radius, sin, cos } => {
                [DVec2::new(radius + v * sin / cos, v), DVec2::new(sin / cos, 1.0), DVec2::ZERO]
            }
            Form::Sphere { radius } => arc(0.0, radius),
            Form::Torus { major, minor } => arc(major, minor),
        }
    }

    /// The unit normal along `du × dv`. At a pole or an apex it is the limit along the meridian `u`.
    pub fn normal(&self, uv: DVec2) -> DVec3 {
        if self.form == Form::Plane {
            return self.frame.z;
        }
        let tangent = self.profile(uv.y)[1].normalize();
        self.frame.vector((DVec2::from_angle(uv.x) * tangent.y).extend(-tangent.x))
    }

    /// The parameters of the foot of `point` in its own meridian plane. Angles run from -π to π.
    #[inline]
    pub fn parameters(&self, point: DVec3) -> DVec2 {
        let local = self.frame.local_point(point);
        let rho = || local.truncate().length();
        let v = match self.form {
            Form::Plane => return local.truncate(),
            Form::Cylinder { .. } => local.z,
            Form::Cone { radius, sin, cos } => ((rho() - radius) * sin + local.z * cos) * cos,
            Form::Sphere { .. } => local.z.atan2(rho()),
            Form::Torus { major, .. } => local.z.atan2(rho() - major),
        };
        DVec2::new(local.y.atan2(local.x), v)
    }

    /// The distance from the foot that [`Self::parameters`] gives, positive on the side of the normal.
    #[inline]
    pub fn signed_distance(&self, point: DVec3) -> f64 {
        let local = self.frame.local_point(point);
        let rho = || local.truncate().length();
        match self.form {
            Form::Plane => local.z,
            Form::Cylinder { radius } => rho() - radius,
            Form::Cone { radius, sin, cos } => (rho() - radius) * cos - local.z * sin,
            Form::Sphere { radius } => local.length() - radius,
            Form::Torus { major, minor } => DVec2::new(rho() - major, local.z).length() - minor,
        }
    }

    /// The same, given in `frame`, as seen from outside.
    #[inline(always)]
    pub fn placed(&self, frame: &Frame) -> Self {
        Self { frame: frame.frame(&self.frame), form: self.form }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Rng;

    const FORMS: [Form; 6] = [
        Form::Plane,
        Form::Cylinder { radius: 2.0 },
        Form::Cone { radius: 2.0, sin: 0.6, cos: 0.8 },
        Form::Sphere { radius: 2.0 },
        Form::Torus { major: 3.0, minor: 1.0 },
        Form::Torus { major: -1.0, minor: 4.0 },
    ];

    #[test]
    fn no_sample_of_a_surface_is_nearer_than_the_nearest_point() {
        let mut rng = Rng::new(5);
        for form in FORMS {
            let surface = Canonical::new(rng.pose(1.0).into(), form).unwrap();
            let grid = (-80..=80).flat_map(|u| (-160..=160).map(move |v| DVec2::new(u.into(), v.into()) * 0.1));
            let on_surface = |uv: &DVec2| form == Form::Plane || surface.profile(uv.y)[0].x >= 0.0;
            let samples: Vec<DVec3> = grid.filter(on_surface).map(|uv| surface.point(uv)).collect();
            for _ in 0..40 {
                let point = surface.frame.point(rng.in_cube(1.0) * DVec3::new(3.0, 3.0, 8.0));
                let sampled = samples.iter().map(|sample| sample.distance(point)).fold(f64::MAX, f64::min);
                let distance = surface.nearest(point).distance(point);
                assert!(sampled - 0.15 < distance && distance <= sampled + 1e-12, "{form:?}: {distance}, {sampled}");
            }
        }
    }

    #[test]
    fn bad_numbers_are_refused() {
        let refusal = |form| Canonical::new(Frame::IDENTITY, form).unwrap_err();
        assert_eq!(refusal(Form::Sphere { radius: 0.0 }), GeometryError::BadRadius(0.0));
        assert_eq!(refusal(Form::Torus { major: -2.0, minor: 1.0 }), GeometryError::BadRadius(-2.0));
        assert_eq!(refusal(Form::Cone { radius: 1.0, sin: 0.6, cos: 0.6 }), GeometryError::BadHalfAngle);
        let mirrored = Frame { z: DVec3::NEG_Z, ..Frame::IDENTITY };
        assert_eq!(Canonical::new(mirrored, Form::Plane), Err(GeometryError::BadAxes));
        assert_eq!(Frame::new(DVec3::NAN, DVec3::Z, DVec3::X), Err(GeometryError::BadPoint));
        assert_eq!(Frame::new(DVec3::ZERO, DVec3::ZERO, DVec3::X), Err(GeometryError::BadDirection));
        assert!(Frame::new(DVec3::ZERO, DVec3::splat(1e-200), DVec3::ONE).and_then(Frame::checked).is_ok());
    }

    #[test]
    fn derivatives_normals_and_feet_agree() {
        let mut rng = Rng::new(2);
        for form in FORMS {
            let surface = Canonical { frame: rng.pose(3.0).into(), form };
            let uv = rng.in_cube(1.0).truncate();
            let (jet, h) = (surface.jet(uv), 1e-6);
            let (along_u, along_v) = (surface.jet(uv + h * DVec2::X), surface.jet(uv + h * DVec2::Y));
            assert!(((along_u.point - jet.point) / h).abs_diff_eq(jet.du, 1e-5));
            assert!(((along_v.point - jet.point) / h).abs_diff_eq(jet.dv, 1e-5));
            assert!(((along_u.du - jet.du) / h).abs_diff_eq(jet.duu, 1e-5));
            assert!(((along_v.du - jet.du) / h).abs_diff_eq(jet.duv, 1e-5));
            assert!(((along_v.dv - jet.dv) / h).abs_diff_eq(jet.dvv, 1e-5));
            assert!(jet.du.cross(jet.dv).normalize().abs_diff_eq(surface.normal(uv), 1e-12));
            let lifted = jet.point + 0.1 * surface.normal(uv);
            assert!(surface.parameters(lifted).abs_diff_eq(uv, 1e-12));
            assert!((surface.signed_distance(lifted) - 0.1).abs() < 1e-12);
        }
    }
}
