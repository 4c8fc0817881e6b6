//! Projection where derivatives vanish, jump or say nothing: closed forms.

use feeler_geom::Rng;
use feeler_lmd::{DVec3, NurbsCurve, NurbsSurface, Projector, Spline, SplineError};
use std::f64::consts::{PI, SQRT_2, TAU};

const ARC: bool = false;
const POINT: bool = true;

/// Each expected minimum is a distance, and whether it is isolated.
#[track_caller]
fn check<S: Spline>(spline: &S, from: impl Into<DVec3>, expected: &[(f64, bool)]) {
    let (from, mut projector) = (from.into(), Projector::new(spline));
    let nearest = projector.nearest(from).unwrap();
    assert!((nearest.distance - expected[0].0).abs() < 1e-11, "from {from}: {nearest:?}");
    let found = projector.minima(from).unwrap();
    let agree = found.iter().zip(expected).all(|(a, b)| (a.foot.distance - b.0).abs() < 1e-11 && a.isolated == b.1);
    assert!(agree && found.len() == expected.len(), "from {from}: {found:#?}");
}

fn flat(degree: usize, points: &[[f64; 2]]) -> NurbsCurve {
    NurbsCurve::clamped(degree, points.iter().map(|&[x, y]| DVec3::new(x, y, 0.0)).collect()).unwrap()
}

fn revolved(profile: NurbsCurve) -> NurbsSurface {
    NurbsSurface::revolved(&profile, TAU).unwrap()
}

pub fn sphere(radius: f64) -> NurbsSurface {
    revolved(NurbsCurve::arc(DVec3::ZERO, -DVec3::Z * radius, DVec3::X * radius, PI).unwrap())
}

pub fn torus(major: f64, minor: f64) -> NurbsSurface {
    revolved(NurbsCurve::arc(DVec3::X * major, DVec3::X * minor, DVec3::Z * minor, TAU).unwrap())
}

#[test]
fn ends_and_corners() {
    let corner = flat(1, &[[0.0, 2.0], [0.0, 0.0], [2.0, 0.0]]);
    check(&corner, [-3.0, -4.0, 0.0], &[(5.0, POINT)]);
    check(&corner, [0.5, 1.0, 0.0], &[(0.5, POINT), (1.0, POINT)]);
    check(&corner, [5.0, 6.0, 0.0], &[(41f64.sqrt(), POINT), (45f64.sqrt(), POINT)]);
    check(&corner, [1.0, -1.0, 0.0], &[(1.0, POINT)]);
    check(&corner, [1e-7, 2e-7, 0.0], &[(1e-7, POINT), (2e-7, POINT)]);
    check(&corner, [0.0, 0.0, 0.0], &[(0.0, POINT)]);
}

#[test]
fn a_curve_that_stands_still_has_no_minimum_for_that() {
    let polyline = flat(1, &[[0.0, 0.0], [1.0, 0.0], [1.0, 0.0], [2.0, 0.0]]);
    let eased = flat(5, &[[0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [2.0, 0.0], [2.0, 0.0], [2.0, 0.0]]);
    for curve in [polyline, eased] {
        for x in [0.0, 1e-3, 0.5, 1.0, 1.5, 2.0] {
            check(&curve, [x, 1.0, 0.0], &[(1.0, POINT)]);
        }
        check(&curve, [-3.0, 4.0, 0.0], &[(5.0, POINT)]);
    }
    check(&flat(2, &[[1.0, 0.0]; 4]), [4.0, 4.0, 0.0], &[(5.0, POINT)]);
}

#[test]
fn a_cusp() {
    // The tip is at (0, 1.5) and points up.
    let cusp = flat(3, &[[-1.0, 0.0], [1.0, 2.0], [-1.0, 2.0], [1.0, 0.0]]);
    check(&cusp, [0.0, 2.5, 0.0], &[(1.0, POINT)]);
    check(&cusp, [0.3, 1.9, 0.0], &[(0.5, POINT)]);
    check(&cusp, [0.0, 1.5, 0.0], &[(0.0, POINT)]);
    assert_eq!(Projector::new(&cusp).minima(DVec3::Y).unwrap().len(), 2);
}

#[test]
fn a_circle_from_its_seam_its_knots_and_its_centre() {
    let circle = NurbsCurve::arc(DVec3::ZERO, DVec3::X, DVec3::Y, TAU).unwrap();
    for angle in [0.0, 1e-12, -1e-9, 1e-7, -1e-5, 0.01, -0.01, 0.25 * PI, 0.5 * PI, PI] {
        for radius in [1e-7, 1e-3, 0.5, 1.0, 3.0] {
            check(&circle, [radius * angle.cos(), radius * angle.sin(), 0.0], &[((radius - 1.0).abs(), POINT)]);
        }
    }
    check(&circle, [0.0, 0.0, 0.0], &[(1.0, ARC)]);
    check(&circle, [0.0, 0.0, 1.0], &[(SQRT_2, ARC)]);
    check(&NurbsCurve::arc(DVec3::ZERO, DVec3::X, DVec3::Y, 2.0).unwrap(), [0.0; 3], &[(1.0, ARC)]);
}

#[test]
fn a_centre_of_curvature_without_an_arc_has_one_minimum() {
    check(&flat(2, &[[-2.0, 4.0], [0.0, -4.0], [2.0, 4.0]]), [0.0, 0.5, 0.0], &[(0.5, POINT)]);
    check(&flat(2, &[[-1.0, 1.0], [0.5, -2.0], [2.0, 4.0]]), [0.0, 0.5, 0.0], &[(0.5, POINT)]);
    let bowl = revolved(NurbsCurve::clamped(2, vec![DVec3::ZERO, DVec3::X * 0.5, DVec3::X + DVec3::Z]).unwrap());
    check(&bowl, [0.0, 0.0, 0.5], &[(0.5, POINT)]);
    check(&bowl, [0.0, 0.0, 0.75], &[(0.5f64.sqrt(), ARC)]);
}

#[test]
fn a_sphere_from_its_poles_its_seam_and_its_centre() {
    let (sphere, mut rng) = (sphere(1.0), Rng::new(1));
    check(&sphere, [0.0; 3], &[(1.0, ARC)]);
    for axis in [DVec3::Z, -DVec3::Z, DVec3::X, -DVec3::Y] {
        for aside in [0.0, 1e-10, 1e-7, 1e-4, 1e-2, 1.0] {
            for radius in [1e-4, 0.5, 1.0, 3.0] {
                let from = (axis + rng.direction() * aside).normalize() * radius;
                check(&sphere, from, &[((radius - 1.0f64).abs(), POINT)]);
            }
        }
    }
}

#[test]
fn a_torus_from_its_axis_and_its_core() {
    let torus = torus(3.0, 1.0);
    check(&torus, [0.0, 0.0, 4.0], &[(4.0, ARC)]);
    check(&torus, [0.0, 0.0, 0.0], &[(2.0, ARC)]);
    check(&torus, [1.8, 2.4, 0.0], &[(1.0, ARC)]);
    check(&torus, [3.0, 0.0, 0.0], &[(1.0, ARC)]);
    check(&torus, [6e-7, 8e-7, 0.0], &[(2.0 - 1e-6, POINT)]);
    check(&torus, [1.8, 2.4, 1e-3], &[(1.0 - 1e-3, POINT)]);
}

#[test]
fn a_cone_from_beyond_its_apex_and_a_can_from_within() {
    let cone = revolved(NurbsCurve::clamped(1, vec![DVec3::ZERO, DVec3::X - DVec3::Z]).unwrap());
    check(&cone, [0.3, 0.0, 0.4], &[(0.5, POINT)]);
    check(&cone, [0.24, 0.32, 0.3], &[(0.7 / SQRT_2, POINT)]);
    check(&cone, [0.0, 0.0, -1.0], &[(1.0 / SQRT_2, ARC)]);
    let corners = [[0.0, 0.0, -2.0], [1.0, 0.0, -2.0], [1.0, 0.0, 3.0], [0.0, 0.0, 3.0]];
    let can = revolved(NurbsCurve::clamped(1, corners.map(DVec3::from).to_vec()).unwrap());
    check(&can, [0.0; 3], &[(1.0, ARC), (2.0, POINT), (3.0, POINT)]);
    check(&can, [0.3, -0.4, 0.0], &[(0.5, POINT), (2.0, POINT), (3.0, POINT)]);
    check(&can, [3.0, 4.0, 6.0], &[(5.0, POINT)]);
}

#[test]
fn an_arc_of_minima_that_runs_across_the_parameters() {
    // A cylinder whose control points are sheared along its axis.
    let straight = revolved(NurbsCurve::clamped(1, vec![DVec3::X - DVec3::Z, DVec3::X + DVec3::Z]).unwrap());
    let points = straight.control_points().iter().map(|point| point + DVec3::Z * (0.3 * point.x)).collect();
    let knots = straight.knots().map(<[f64]>::to_vec);
    let sheared = NurbsSurface::rational([2, 1], knots, points, straight.weights().to_vec()).unwrap();
    check(&sheared, [0.0, 0.0, 0.1], &[(1.0, ARC)]);
    check(&sheared, [6e-5, 8e-5, 0.1], &[(1.0 - 1e-4, POINT)]);
}

#[test]
fn bad_arguments_are_named() {
    let mut projector = Projector::new(&sphere(1.0));
    assert_eq!(projector.nearest(DVec3::NAN), Err(SplineError::BadPoint));
    assert_eq!(projector.minima(DVec3::X * 1e50), Err(SplineError::BadPoint));
    let message = projector.nearest_within(DVec3::X, -1.0).unwrap_err().to_string();
    assert_eq!(message, "the maximum distance is -1, but must be zero or more");
}
