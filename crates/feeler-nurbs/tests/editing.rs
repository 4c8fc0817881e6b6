//! Knot insertion, splitting, fitting and descent, against the spline before the change and against closed forms.

use feeler_geom::Rng;
use feeler_nurbs::{BezierCurve, BezierPatch, DVec2, DVec3, DVec4, Descent, Direction, NurbsCurve, NurbsError};
use feeler_nurbs::{NurbsSurface, Stop};
use std::f64::consts::TAU;

/// Unclamped and uneven, with a double knot now and then.
fn random_knots(rng: &mut Rng, degree: usize, count: usize) -> Vec<f64> {
    let mut knots = vec![rng.range(-3.0, 3.0)];
    for index in 0..count + degree {
        let double = degree > 1 && index % 2 == 0 && index != degree && rng.below(4) == 0;
        knots.push(knots[index] + if double { 0.0 } else { rng.range(0.2, 1.0) });
    }
    knots
}

fn random_net(rng: &mut Rng, count: usize) -> (Vec<DVec3>, Vec<f64>) {
    (0..count).map(|_| (rng.in_cube(1.0), rng.range(0.3, 3.0))).unzip()
}

#[test]
fn insertion_and_splitting_move_no_point_of_a_curve() {
    let mut rng = Rng::new(1);
    for _ in 0..300 {
        let degree = 1 + rng.below(6);
        let count = degree + 1 + rng.below(5);
        let (points, weights) = random_net(&mut rng, count);
        let curve = NurbsCurve::rational(degree, random_knots(&mut rng, degree, count), points, weights).unwrap();
        let [start, end] = curve.domain();
        let at = rng.range(start, end);

        let (finer, [before, after]) = (curve.with_knot(at).unwrap(), curve.split(at).unwrap());
        assert_eq!(finer.control_points().len(), count + 1);
        assert_eq!([before.domain(), after.domain()], [[start, at], [at, end]]);
        for t in [start, at, end, rng.range(start, end), rng.range(start, end)] {
            for other in [&finer, if t < at { &before } else { &after }] {
                assert!(other.point(t).abs_diff_eq(curve.point(t), 1e-12));
            }
        }

        let rejoined = NurbsCurve::from_beziers(&curve.beziers().collect::<Vec<_>>()).unwrap();
        for (own, other) in curve.beziers().zip(rejoined.beziers()) {
            assert!(own.jet(0.3).point.abs_diff_eq(other.reversed().jet(0.7).point, 1e-12));
        }
    }
}

#[test]
fn insertion_and_splitting_move_no_point_of_a_surface() {
    let mut rng = Rng::new(2);
    for round in 0..100 {
        let degrees = [1 + rng.below(4), 1 + rng.below(4)];
        let counts = degrees.map(|degree| degree + 1 + rng.below(3));
        let knots = [0, 1].map(|axis| random_knots(&mut rng, degrees[axis], counts[axis]));
        let (points, weights) = random_net(&mut rng, counts[0] * counts[1]);
        let surface = NurbsSurface::rational(degrees, knots, points, weights).unwrap();
        let ([low, high], axis) = (surface.domain(), round % 2);
        let (direction, at) = ([Direction::U, Direction::V][axis], rng.range(low[axis], high[axis]));

        let (finer, halves) = (surface.with_knot(direction, at).unwrap(), surface.split(direction, at).unwrap());
        let joined = surface.joined_parts(direction, [low[axis], at], [at, high[axis]]).unwrap();
        for _ in 0..6 {
            let uv = DVec2::new(rng.range(low.x, high.x), rng.range(low.y, high.y));
            for other in [&finer, &joined, &halves[usize::from(uv[axis] > at)]] {
                assert!(other.point(uv).abs_diff_eq(surface.point(uv), 1e-12));
            }
        }
    }
}

#[test]
fn spans_of_different_degrees_are_joined() {
    let line = BezierCurve::new([DVec4::new(2.0, -2.0, 0.0, 2.0), DVec4::new(2.0, 0.0, 0.0, 2.0)]).unwrap();
    let arc = NurbsCurve::arc(DVec3::ZERO, DVec3::X, DVec3::Y, 1.0).unwrap().bezier(0);
    let curve = NurbsCurve::from_beziers(&[line, arc]).unwrap();
    assert!(curve.point(0.25).abs_diff_eq(DVec3::new(1.0, -0.75, 0.0), 1e-15));
    assert!((curve.point(1.6).length() - 1.0).abs() < 1e-15);
}

#[test]
fn a_line_of_a_patch_is_a_patch() {
    let (points, weights) = random_net(&mut Rng::new(3), 12);
    let net = points.iter().zip(weights).map(|(point, weight)| point.extend(1.0) * weight);
    let (patch, uv) = (BezierPatch::new([3, 4], net.collect()).unwrap(), DVec2::new(0.3, 0.8));
    let (whole, along_v, along_u) = (patch.jet(uv), patch.line(0, uv.x), patch.line(1, uv.y));
    assert!(along_u.jet(uv).du.abs_diff_eq(whole.du, 1e-13) && along_v.jet(uv).dvv.abs_diff_eq(whole.dvv, 1e-12));
    assert!(along_u.line(0, uv.x).jet(uv).point.abs_diff_eq(whole.point, 1e-14));
    assert!(along_u.normals().directions().0.is_empty());
}

#[test]
fn an_interpolant_passes_through_its_points() {
    let mut rng = Rng::new(4);
    for _ in 0..100 {
        let degree = 1 + rng.below(5);
        let points: Vec<_> = (0..degree + 1 + rng.below(30)).map(|k| DVec3::X * k as f64 + rng.in_cube(0.4)).collect();
        let covered = |k: usize| points[..=k].windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f64>();
        let curve = NurbsCurve::interpolate(degree, &points).unwrap();
        for (k, &point) in points.iter().enumerate() {
            assert!(curve.point(covered(k) / covered(points.len() - 1)).abs_diff_eq(point, 1e-11));
        }
        assert!(NurbsCurve::least_squares(degree, points.len(), &points).unwrap().error < 1e-8);
    }

    // Between its points, a surface through a grid on a sphere stays near that.
    let on_sphere = |k: u32| {
        let (round, up) = (f64::from(k / 9) * 0.15, f64::from(k % 9) * 0.15);
        (DVec2::from_angle(round) * up.cos()).extend(up.sin())
    };
    let points: Vec<_> = (0..12 * 9).map(on_sphere).collect();
    let surface = NurbsSurface::interpolate([3, 4], [12, 9], &points).unwrap();
    assert!(surface.point(DVec2::new(5.0 / 11.0, 3.0 / 8.0)).abs_diff_eq(points[5 * 9 + 3], 1e-13));
    assert!((0..50).all(|_| (surface.point(rng.in_cube(0.5).truncate() + 0.5).length() - 1.0).abs() < 3e-5));
}

#[test]
fn no_move_of_a_control_point_improves_a_least_squares_fit() {
    let mut rng = Rng::new(5);
    let points: Vec<_> =
        (0..80).map(|k| DVec2::from_angle(f64::from(k) * 0.06).extend(0.0) + rng.in_cube(0.01)).collect();
    let covered = |k: usize| points[..=k].windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f64>();
    let cost = |curve: &NurbsCurve| -> f64 {
        (0..80).map(|k| curve.point(covered(k) / covered(79)).distance_squared(points[k])).sum()
    };
    let fit = NurbsCurve::least_squares(3, 9, &points).unwrap();
    assert!(fit.error < 0.03, "{}", fit.error);
    for round in 0..90 {
        let mut net = fit.spline.control_points().to_vec();
        net[round % 9] += rng.direction() * 1e-5;
        assert!(cost(&NurbsCurve::new(3, fit.spline.knots().to_vec(), net).unwrap()) > cost(&fit.spline));
    }
}

#[test]
fn a_fit_meets_its_tolerance_between_its_samples_or_says_not() {
    let (mut rng, wave) = (Rng::new(6), |uv: DVec2| uv.extend((3.0 * uv.x).sin() * uv.y.exp()));
    let fit = NurbsSurface::fit(wave, [&[0.0, 4.0], &[-1.0, 1.0]], 1e-7).unwrap();
    assert!(fit.converged && fit.error <= 1e-7);
    for _ in 0..500 {
        let uv = DVec2::new(rng.range(0.0, 4.0), rng.range(-1.0, 1.0));
        assert!(fit.spline.point(uv).distance(wave(uv)) < 1e-7);
    }

    let torn = NurbsCurve::fit(|t| DVec3::new(t, (t - 0.3).signum(), 0.0), &[0.0, 1.0], 1e-6).unwrap();
    assert!(!torn.converged && torn.error > 0.1);
}

#[test]
fn a_descent_reaches_the_foot_and_says_how() {
    let circle = NurbsCurve::arc(DVec3::ZERO, DVec3::X, DVec3::Y, TAU).unwrap();
    let mut rng = Rng::new(7);
    for _ in 0..200 {
        let (share, radius) = (rng.range(0.15, 0.85), rng.range(0.2, 5.0));
        let foot = DVec2::from_angle(share * TAU).extend(0.0);
        let found =
            Descent::along(|t| circle.jet(t), [0.0, 1.0], foot * radius + DVec3::Z, share + rng.range(-0.1, 0.1));
        assert!(found.stop == Stop::Converged && found.point.abs_diff_eq(foot, 1e-12), "{found:?}");
    }

    // A corner, an end, a start at which the curve stands still, and a point that is none.
    let corner = NurbsCurve::clamped(1, vec![DVec3::X, DVec3::ZERO, DVec3::Y]).unwrap();
    let at_corner = Descent::along(|t| corner.jet(t), [0.0, 1.0], DVec3::NEG_ONE, 0.2);
    assert!(at_corner.stop != Stop::Converged && at_corner.point.length() < 1e-6, "{at_corner:?}");
    let at_end = Descent::along(|t| corner.jet(t), [0.0, 1.0], DVec3::X * 2.0, 0.2);
    assert!(at_end.point == DVec3::X && at_end.pressing == [true, false]);
    let still = NurbsCurve::clamped(2, vec![DVec3::ZERO, DVec3::ZERO, DVec3::X]).unwrap();
    assert!((Descent::along(|t| still.jet(t), [0.0, 1.0], DVec3::new(0.25, 1.0, 0.0), 0.0).uv.x - 0.5).abs() < 1e-9);
    assert_eq!(Descent::along(|t| still.jet(t), [0.0, 1.0], DVec3::NAN, 0.5).stop, Stop::OutOfSteps);
}

#[test]
fn bad_input_is_named() {
    let line = NurbsCurve::clamped(1, vec![DVec3::ZERO, DVec3::X, DVec3::ONE]).unwrap();
    assert!(matches!(line.with_knot(0.5), Err(NurbsError::KnotRepeated { .. })));
    assert!(matches!(line.with_knot(f64::NAN), Err(NurbsError::OutsideDomain { .. })));
    assert!(matches!(line.split(1.0), Err(NurbsError::EmptyRange { .. })));
    assert_eq!(NurbsSurface::revolved(&line, 1.0).unwrap().split(Direction::T, 0.5), Err(NurbsError::BadDirection));
    let twice = NurbsCurve::interpolate(1, &[DVec3::X, DVec3::Y, DVec3::Y]);
    assert_eq!(twice, Err(NurbsError::RepeatedPoint { direction: Direction::T, index: 2 }));
    assert!(matches!(NurbsCurve::interpolate(3, &[DVec3::X]), Err(NurbsError::TooFewPoints { .. })));
    assert!(matches!(NurbsCurve::least_squares(1, 4, line.control_points()), Err(NurbsError::Underdetermined)));
    assert!(matches!(NurbsCurve::fit(|_| DVec3::NAN, &[0.0, 1.0], 1.0), Err(NurbsError::BadPoint { .. })));
    assert!(matches!(NurbsCurve::fit(DVec3::splat, &[], 1.0), Err(NurbsError::EmptyDomain { .. })));
    assert!(matches!(NurbsCurve::from_beziers(&[]), Err(NurbsError::EmptyDomain { .. })));
    assert!(matches!(BezierCurve::new([DVec4::W, DVec4::X]), Err(NurbsError::BadWeight { index: 1, .. })));
    assert!(matches!(BezierPatch::new([2, 2], vec![DVec4::W]), Err(NurbsError::PointCount { .. })));
}
