//! What a canonical face can tell of a whole box: how far its points are, and which normals lie under them.
//!
//! A wide cylinder or torus has a box that holds everything near it, and normals in every direction, so neither culls.
//! Its distance field does.

use crate::geometry::Face;
use feeler_geom::{DVec2, DVec3, Form, Obb};

/// What the distance field of a canonical face tells of a box.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct View {
    /// Bounds of the signed distance from the carrier.
    pub gaps: [f64; 2],
    /// The outward normal under the box's centre.
    pub normal: DVec3,
    /// A bound of the angle between that and the normal under any other point.
    pub spread: f64,
    /// The normals turn by at most this much per unit of motion, until the box has moved by half its inverse.
    pub turn_rate: f64,
}

impl Face {
    /// Bounds the gaps and the normals under a box. There is no view of one that comes near the axis or the core.
    #[inline]
    pub fn view(&self, obb: &Obb) -> Option<View> {
        let (frame, center) = (&self.surface.frame, obb.frame.origin);
        let local = frame.local_point(center);
        let view = |gap: f64, below: f64, above: f64, normal: DVec3, spread: f64, turn_rate: f64| {
            let gaps = if self.side > 0.0 { [gap - below, gap + above] } else { [-gap - above, below - gap] };
            Some(View { gaps, normal: normal * self.side, spread, turn_rate })
        };
        if self.surface.form == Form::Plane {
            return view(local.z, obb.reach(frame.z), obb.reach(frame.z), frame.z, 0.0, 0.0);
        }

        let rho = local.truncate().length();
        let out = frame.vector(local.truncate().normalize_or(DVec2::X).extend(0.0));
        let (inner, round) = (rho - obb.reach(out), obb.reach(frame.z.cross(out)));
        // Seen in the meridian plane, the box bulges outwards by `sag`.
        let (sag, swing) = (0.5 * round * round / inner, round / inner);
        let clear = inner > 0.5 * round;
        let (major, minor) = match self.surface.form {
            Form::Cylinder { radius } if clear => {
                return view(rho - radius, rho - inner, rho - inner + sag, out, swing, 2.0 / inner);
            }
            Form::Cone { radius, sin, cos } if clear => {
                let normal = out * cos - frame.z * sin;
                let reach = obb.reach(normal);
                return view(
                    (rho - radius) * cos - local.z * sin,
                    reach,
                    reach + sag * cos,
                    normal,
                    swing,
                    2.0 / inner,
                );
            }
            Form::Torus { major, minor } if clear => (major, minor),
            Form::Sphere { radius } => (0.0, radius),
            _ => return None,
        };

        // A sphere and a torus are seen from their core, in the same way.
        let spoke = DVec2::new(rho - major, local.z);
        let (distance, way) = (spoke.length(), spoke.normalize_or(DVec2::X));
        let normal = out * way.x + frame.z * way.y;
        let (reach, aside) = (obb.reach(normal), obb.reach(frame.z * way.x - out * way.y));
        let (reach, aside, swing, turn_rate) = if major == 0.0 {
            (reach, aside.hypot(round), 0.0, 0.0)
        } else {
            (reach + sag, aside + sag, swing, 2.0 / inner)
        };
        let near = distance - reach;
        if near <= 0.5 * aside {
            return None;
        }
        view(
            distance - minor,
            reach,
            reach + 0.5 * aside * aside / near,
            normal,
            swing + aside / near,
            turn_rate + 2.0 / near,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use feeler_geom::{Canonical, Rng, angle};

    #[test]
    fn the_view_bounds_every_point_of_the_box() {
        let mut rng = Rng::new(11);
        let forms = [
            Form::Plane,
            Form::Cylinder { radius: 2.0 },
            Form::Cone { radius: 2.0, sin: -0.6, cos: 0.8 },
            Form::Sphere { radius: 2.0 },
            Form::Torus { major: 3.0, minor: 1.0 },
        ];
        let mut seen = 0;
        for round in 0..1000 {
            let surface = Canonical { frame: rng.pose(1.0).into(), form: forms[round % 5] };
            let face = Face { surface, side: 1f64.copysign(rng.range(-1.0, 1.0)), low: DVec2::ZERO, high: DVec2::ONE };
            let obb = Obb { frame: rng.pose(4.0).into(), half: rng.in_cube(1.0).abs() };
            let Some(view) = face.view(&obb) else { continue };
            seen += 1;
            for _ in 0..30 {
                let point = obb.frame.point(obb.half * rng.in_cube(3.0).clamp(DVec3::NEG_ONE, DVec3::ONE));
                let gap = face.side * surface.signed_distance(point);
                assert!(view.gaps[0] - 1e-12 <= gap && gap <= view.gaps[1] + 1e-12);
                assert!(
                    angle(view.normal, face.side * surface.normal(surface.parameters(point))) <= view.spread + 1e-12
                );
            }
        }
        assert!(seen > 800);
    }
}
