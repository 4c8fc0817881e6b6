//! Bodies with every kind of face and edge, each with a description that shares no code with the pipeline.

use feeler_brep::Solid;
use feeler_contact::Shape;
use feeler_geom::{DVec2, DVec3, Rng};
use feeler_nurbs::NurbsSurface;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

pub enum Form {
    /// Corners of a profile, each with the turn of the side after it.
    Revolved(Vec<(DVec2, f64)>),
    Cuboid(DVec3),
    Ellipsoid(DVec3),
    Sheet(NurbsSurface),
}

pub struct Body {
    pub name: &'static str,
    pub form: Form,
    pub shape: Shape,
}

impl std::fmt::Debug for Body {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

fn arc_center(from: DVec2, to: DVec2, turn: f64) -> DVec2 {
    0.5 * (from + to) + (to - from).perp() * (0.5 / (0.5 * turn).tan())
}

/// The sides of a profile that are not on the axis.
fn sides(profile: &[(DVec2, f64)]) -> impl Iterator<Item = (DVec2, DVec2, f64)> + Clone + '_ {
    let all = (0..profile.len()).map(|k| (profile[k].0, profile[(k + 1) % profile.len()].0, profile[k].1));
    all.filter(|&(from, to, turn)| from.x > 0.0 || to.x > 0.0 || turn != 0.0)
}

fn along((from, to, turn): (DVec2, DVec2, f64), share: f64) -> DVec2 {
    if turn == 0.0 {
        return from.lerp(to, share);
    }
    let center = arc_center(from, to, turn);
    center + DVec2::from_angle(turn * share).rotate(from - center)
}

fn profile_distance(profile: &[(DVec2, f64)], point: DVec2) -> f64 {
    let (mut least, mut winding) = (f64::MAX, 0.0);
    for (index, &(from, turn)) in profile.iter().enumerate() {
        let to = profile[(index + 1) % profile.len()].0;
        winding += (from - point).perp_dot(to - point).atan2((from - point).dot(to - point));
        let mut share = (point - from).dot(to - from) / from.distance_squared(to);
        if turn != 0.0 {
            let center = arc_center(from, to, turn);
            share = 0.5 + (along((from, to, turn), 0.5) - center).angle_to(point - center) / turn;
            let in_bulge =
                point.distance(center) < from.distance(center) && (to - from).perp_dot(point - from) * turn < 0.0;
            winding += if in_bulge { TAU.copysign(turn) } else { 0.0 };
        }
        if from.x > 0.0 || to.x > 0.0 || turn != 0.0 {
            least = least.min(along((from, to, turn), share.clamp(0.0, 1.0)).distance(point));
        }
    }
    if winding > PI { -least } else { least }
}

impl Form {
    /// The boundary's point at `uv` in the unit square, if one chart covers it. Creases run along u.
    pub fn point(&self, uv: DVec2) -> Option<DVec3> {
        // Beyond a side the chart turns back, so that descent is never left on a plateau.
        let folded = 1.0 - (1.0 - uv.abs()).abs();
        let (round, v) = (DVec2::from_angle(TAU * uv.x), folded.y);
        match self {
            Self::Revolved(profile) => {
                let (count, closed) = (sides(profile).count(), sides(profile).count() == profile.len());
                let place = if closed { uv.y.rem_euclid(1.0) } else { v } * count as f64;
                let side = (place as usize).min(count - 1);
                let point = along(sides(profile).nth(side)?, place - side as f64);
                Some((round * point.x).extend(point.y))
            }
            Self::Ellipsoid(radii) => Some(*radii * (round * (PI * v).sin()).extend((PI * v).cos())),
            Self::Sheet(surface) => Some(surface.point(folded * surface.domain()[1])),
            Self::Cuboid(_) => None,
        }
    }

    /// The signed distance, if it has a closed form.
    pub fn distance(&self, point: DVec3) -> Option<f64> {
        match self {
            Self::Revolved(profile) => {
                Some(profile_distance(profile, DVec2::new(point.truncate().length().max(1e-300), point.z)))
            }
            Self::Cuboid(half) => {
                Some(point.abs() - *half).map(|out| out.max(DVec3::ZERO).length() + out.max_element().min(0.0))
            }
            Self::Ellipsoid(_) | Self::Sheet(_) => None,
        }
    }

    pub fn solid(&self, scale: f64) -> Solid {
        match self {
            Self::Revolved(profile) => {
                Solid::revolution(&profile.iter().map(|&(corner, turn)| (corner * scale, turn)).collect::<Vec<_>>())
            }
            Self::Cuboid(half) => Solid::cuboid(*half * scale),
            Self::Ellipsoid(radii) => Solid::ellipsoid(*radii * scale),
            Self::Sheet(surface) => {
                let points = surface.control_points().iter().map(|point| point * scale).collect();
                let knots = surface.knots().map(<[f64]>::to_vec);
                Solid::sheet(
                    NurbsSurface::rational(surface.degrees(), knots, points, surface.weights().to_vec()).unwrap(),
                )
            }
        }
        .unwrap()
    }
}

pub fn revolved(profile: &[(f64, f64, f64)]) -> Form {
    Form::Revolved(profile.iter().map(|&(rho, z, turn)| (DVec2::new(rho, z), turn)).collect())
}

/// A rational sheet with hills and hollows. Of degree 1, it has creases.
fn hills(seed: u64, degree: usize) -> Form {
    let (mut rng, count) = (Rng::new(seed), 6);
    let knots: Vec<f64> = (0..=count + degree).map(|k| (k.clamp(degree, count) - degree) as f64).collect();
    let points = (0..count * count)
        .map(|k| DVec3::new((k / count) as f64 - 2.5, (k % count) as f64 - 2.5, rng.range(-0.9, 0.9)))
        .collect();
    let weights = (0..count * count).map(|_| rng.range(0.8, 1.25)).collect();
    Form::Sheet(NurbsSurface::rational([degree; 2], [knots.clone(), knots], points, weights).unwrap())
}

pub fn body(name: &'static str, form: Form) -> Body {
    Body { name, shape: form.solid(1.0).shape(), form }
}

pub fn all() -> Vec<Body> {
    let quarter = FRAC_PI_2;
    let forms = [
        ("ball", revolved(&[(0.0, -1.0, PI), (0.0, 1.0, 0.0)])),
        ("rod", revolved(&[(0.0, -2.0, 0.0), (0.7, -2.0, 0.0), (0.7, 2.0, 0.0), (0.0, 2.0, 0.0)])),
        ("cone", revolved(&[(0.0, -1.0, 0.0), (1.2, -1.0, 0.0), (0.0, 1.5, 0.0)])),
        ("ring", revolved(&[(1.5, 0.0, PI), (2.5, 0.0, PI)])),
        ("apple", revolved(&[(0.0, -0.8, 4.4), (0.0, 0.8, 0.0)])),
        ("lemon", revolved(&[(0.0, -1.6, 1.8), (0.0, 1.6, 0.0)])),
        (
            "pin",
            revolved(&[
                (0.0, -2.0, 0.0),
                (0.5, -2.0, quarter),
                (0.9, -1.6, 0.0),
                (0.9, 1.0, 0.0),
                (0.6, 1.5, -quarter),
                (0.0, 2.1, 0.0),
            ]),
        ),
        (
            "cup",
            revolved(&[
                (0.0, -2.5, 0.0),
                (2.8, -2.5, 0.0),
                (2.8, 1.0, 0.0),
                (2.4, 1.0, 0.0),
                (1.9, 0.4, 0.0),
                (1.9, 0.0, -quarter),
                (0.0, -1.9, 0.0),
            ]),
        ),
        (
            "race",
            revolved(&[
                (2.0, -1.5, 0.0),
                (3.5, -1.5, 0.0),
                (3.5, 1.5, 0.0),
                (2.0, 1.5, 0.0),
                (2.0, 1.0, -2.2),
                (2.0, -1.0, 0.0),
            ]),
        ),
        (
            "pulley",
            revolved(&[
                (0.0, -1.2, 0.0),
                (1.8, -1.2, 0.0),
                (1.8, -0.9, -2.6),
                (1.8, 0.9, 0.0),
                (1.8, 1.2, 0.0),
                (0.0, 0.3, 0.0),
            ]),
        ),
        ("brick", Form::Cuboid(DVec3::new(0.6, 1.0, 1.7))),
        ("egg", Form::Ellipsoid(DVec3::new(0.7, 1.1, 1.8))),
        ("hills", hills(1, 3)),
        ("dunes", hills(2, 2)),
    ];
    forms.into_iter().map(|(name, form)| body(name, form)).collect()
}

pub fn creased() -> Body {
    body("facets", hills(3, 1))
}
