//! The surfaces with a closed-form signed distance: plane, cylinder, cone, sphere and torus.
//!
//! With `e = x cos u + y sin u` in the surface's frame, the parametrisations are those of ISO 10303-42, and `du × dv`
//! points along `z` for the plane and away from the axis or the core for the rest.

use crate::frame::Frame;
use glam::{DVec2, DVec3};

/// A point of a surface with its first two derivatives.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Jet2 {
    pub point: DVec3,
    pub du: DVec3,
    pub dv: DVec3,
    pub duu: DVec3,
    pub duv: DVec3,
    pub dvv: DVec3,
}

impl Jet2 {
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

/// The kind and size of a canonical surface.
#[derive(Clone, Copy, Debug, PartialEq)]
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
    pub frame: Frame,
    pub form: Form,
}

impl Canonical {
    pub fn point(&self, uv: DVec2) -> DVec3 {
        self.jet(uv).point
    }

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

    #[inline(always)]
    pub fn placed(&self, frame: &Frame) -> Self {
        Self { frame: frame.frame(&self.frame), form: self.form }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Rng;

    #[test]
    fn derivatives_normals_and_feet_agree() {
        let mut rng = Rng::new(2);
        let forms = [
            Form::Plane,
            Form::Cylinder { radius: 2.0 },
            Form::Cone { radius: 2.0, sin: 0.6, cos: 0.8 },
            Form::Sphere { radius: 2.0 },
            Form::Torus { major: 3.0, minor: 1.0 },
            Form::Torus { major: -1.0, minor: 4.0 },
        ];
        for form in forms {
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
