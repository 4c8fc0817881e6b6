//! Splines against the Cox-de Boor recursion, and their derivatives against finite differences.

use feeler_geom::{DVec2, DVec3, Rng};
use feeler_nurbs::enclosure::Concavity;
use feeler_nurbs::{Direction, NurbsCurve, NurbsError, NurbsSurface};

fn cox_de_boor(knots: &[f64], i: usize, degree: usize, t: f64) -> f64 {
    if degree == 0 {
        return f64::from(knots[i] <= t && t < knots[i + 1]);
    }
    let ramp = |from: f64, to: f64| if from == to { 0.0 } else { (t - from) / (to - from) };
    ramp(knots[i], knots[i + degree]) * cox_de_boor(knots, i, degree - 1, t)
        + ramp(knots[i + degree + 1], knots[i + 1]) * cox_de_boor(knots, i + 1, degree - 1, t)
}

/// Unclamped knots, some of them double.
fn knots(rng: &mut Rng, degree: usize, points: usize) -> Vec<f64> {
    let mut at = 0.0;
    let step = |i| {
        at += if degree > 1 && i % 4 == 0 { 0.0 } else { rng.range(0.5, 1.5) };
        at
    };
    (0..=points + degree).map(step).collect()
}

fn net(rng: &mut Rng, count: usize) -> (Vec<DVec3>, Vec<f64>) {
    (0..count).map(|_| (rng.in_cube(1.0), rng.range(0.5, 2.0))).unzip()
}

fn surface(rng: &mut Rng, degrees: [usize; 2]) -> NurbsSurface {
    let (points, weights) = net(rng, (degrees[0] + 3) * (degrees[1] + 3));
    NurbsSurface::rational(degrees, degrees.map(|degree| knots(rng, degree, degree + 3)), points, weights).unwrap()
}

fn weighted_mean(points: &[DVec3], weights: &[f64], basis: impl Fn(usize) -> f64) -> DVec3 {
    let shares: Vec<f64> = weights.iter().enumerate().map(|(i, weight)| weight * basis(i)).collect();
    points.iter().zip(&shares).map(|(point, share)| point * share).sum::<DVec3>() / shares.iter().sum::<f64>()
}

#[test]
fn curves_match_the_recursion() {
    let mut rng = Rng::new(3);
    for degree in 1..=14 {
        let (points, weights) = net(&mut rng, degree + 5);
        let curve = NurbsCurve::rational(degree, knots(&mut rng, degree, degree + 5), points, weights).unwrap();
        for _ in 0..10 {
            let (t, h) = (rng.range(curve.domain()[0], curve.domain()[1]), 1e-6);
            let basis = |i| cox_de_boor(curve.knots(), i, degree, t);
            assert!(curve.point(t).abs_diff_eq(weighted_mean(curve.control_points(), curve.weights(), basis), 1e-13));
            let [before, at, after] = [t - h, t, t + h].map(|t| curve.derivatives(t));
            assert!((0..2).all(|k| ((after[k] - before[k]) / (2.0 * h)).abs_diff_eq(at[k + 1], 1e-6)));
        }
        let span = curve.bezier(1);
        assert!(span.part([0.2, 0.7]).jet(0.4).point.abs_diff_eq(span.jet(0.4).point, 1e-14));
    }
}

#[test]
fn surfaces_match_the_recursion() {
    let mut rng = Rng::new(4);
    for degrees in [[1, 1], [1, 3], [2, 2], [3, 5], [10, 4], [2, 13]] {
        let surface = surface(&mut rng, degrees);
        let ([low, high], [in_u, in_v], width) = (surface.domain(), surface.knots(), degrees[1] + 3);
        for _ in 0..10 {
            let (uv, h) = (DVec2::new(rng.range(low.x, high.x), rng.range(low.y, high.y)), 1e-6);
            let basis =
                |i| cox_de_boor(in_u, i / width, degrees[0], uv.x) * cox_de_boor(in_v, i % width, degrees[1], uv.y);
            let expected = weighted_mean(surface.control_points(), surface.weights(), basis);
            assert!(surface.point(uv).abs_diff_eq(expected, 1e-13));
            let slope = |step: DVec2, k: usize| {
                (surface.derivatives(uv + h * step)[k] - surface.derivatives(uv - h * step)[k]) / (2.0 * h)
            };
            for (step, of, gives) in
                [(DVec2::X, 0, 1), (DVec2::Y, 0, 2), (DVec2::X, 1, 3), (DVec2::Y, 1, 4), (DVec2::Y, 2, 5)]
            {
                assert!(slope(step, of).abs_diff_eq(surface.derivatives(uv)[gives], 1e-6));
            }
        }
    }
}

#[test]
fn the_normal_net_bounds_the_normals_tightly() {
    let mut rng = Rng::new(5);
    for degrees in [[1, 1], [2, 3], [5, 4]] {
        let whole = surface(&mut rng, degrees).bezier([0, 0]);
        let small = whole.part(DVec2::splat(0.5), DVec2::splat(0.501));
        let normal = small.jet(DVec2::splat(0.5)).du.cross(small.jet(DVec2::splat(0.5)).dv);
        assert!(small.normals().coefficients().iter().all(|bound| bound.angle_between(normal) < 0.05));
        let bounds = whole.normals().coefficients().to_vec();
        for _ in 0..500 {
            let (side, jet) = (rng.direction(), whole.jet(DVec2::new(rng.range(0.0, 1.0), rng.range(0.0, 1.0))));
            assert!(jet.du.cross(jet.dv).dot(side) > 0.0 || bounds.iter().any(|bound| bound.dot(side) <= 0.0));
        }
    }
}

#[test]
fn bad_input_says_what_is_wrong() {
    let line = |knots: &[f64], count, weight| {
        NurbsCurve::rational(1, knots.to_vec(), vec![DVec3::X; count], vec![weight; count]).unwrap_err()
    };
    let direction = Direction::T;
    assert_eq!(line(&[0.0, 0.0, 1.0, 0.5], 2, 1.0), NurbsError::KnotDecreasing { direction, index: 3, value: 0.5 });
    assert_eq!(
        line(&[0.0, 0.0, 1.0, 1.0, 2.0, 2.0], 4, 1.0),
        NurbsError::KnotRepeated { direction, index: 3, value: 1.0 }
    );
    assert_eq!(line(&[1.0; 4], 2, 1.0), NurbsError::EmptyDomain { direction });
    assert_eq!(line(&[0.0, 0.0, 1.0, 1.0], 3, 1.0), NurbsError::PointCount { expected: 2, found: 3 });
    assert_eq!(line(&[0.0, 0.0, 1.0, 1.0], 2, 0.0), NurbsError::BadWeight { index: 0, value: 0.0 });
}

#[test]
fn arcs_and_revolutions_are_round_and_their_lines_lie_on_them() {
    let profile = NurbsCurve::arc(DVec3::X * 3.0, DVec3::X, DVec3::Z, std::f64::consts::TAU).unwrap();
    let torus = NurbsSurface::revolved(&profile, 4.0).unwrap();
    assert_eq!(profile.point(0.0), profile.point(1.0));
    assert!(torus.point(DVec2::X).distance(DVec2::from_angle(4.0).extend(0.0) * 4.0) < 1e-14);
    for (u, v) in [(0.0, 0.3), (0.41, 0.25), (0.77, 1.0), (1.0, 0.9)] {
        let point = torus.point(DVec2::new(u, v));
        assert!(((point.truncate().length() - 3.0).hypot(point.z) - 1.0).abs() < 1e-14);
        assert!(torus.curve_at_u(u).unwrap().point(v).distance(point) < 1e-14);
        assert!(torus.curve_at_v(v).unwrap().point(u).distance(point) < 1e-14);
    }
    assert_eq!(NurbsSurface::revolved(&profile, 7.0), Err(NurbsError::BadAngle { value: 7.0 }));
}

#[test]
fn clamped_splines_run_from_their_first_point_to_their_last() {
    let points: Vec<_> = (0..12).map(|i| DVec3::new(f64::from(i), f64::from(i * i), 1.0)).collect();
    let curve = NurbsCurve::clamped(3, points.clone()).unwrap();
    let surface = NurbsSurface::clamped([2, 1], [4, 3], points.clone()).unwrap();
    assert!(curve.point(0.0).distance(points[0]) < 1e-13 && curve.point(1.0).distance(points[11]) < 1e-13);
    assert!(surface.point(DVec2::Y).distance(points[2]) < 1e-13);
    let message = NurbsCurve::clamped(12, points.clone()).unwrap_err().to_string();
    assert_eq!(message, "12 control points in t are too few for degree 12");
    assert_eq!(NurbsSurface::clamped([1, 1], [4, 4], points), Err(NurbsError::PointCount { expected: 16, found: 12 }));
}

#[test]
fn concavity_is_proved_where_it_is_plain_and_never_where_it_fails() {
    let (mut rng, mut proved) = (Rng::new(19), [0; 3]);
    for _ in 0..300 {
        let bends = DVec2::new(rng.range(-0.3, 0.3), rng.range(-0.3, 0.3));
        let point = |k: u32| {
            let at = DVec2::new(f64::from(k / 4), f64::from(k % 4)) - 1.5;
            (at.extend(bends.dot(at * at)) + rng.in_cube(0.02), rng.range(0.98, 1.02))
        };
        let ((points, weights), knots) = ((0..16).map(point).unzip(), vec![0., 0., 0., 0., 1., 1., 1., 1.]);
        let surface = NurbsSurface::rational([3, 3], [knots.clone(), knots], points, weights).unwrap();
        let concavity = surface.bezier([0, 0]).concavity(1.0);
        proved[concavity as usize] += 1;

        for k in 0..121 {
            let [_, du, dv, duu, duv, dvv] =
                surface.derivatives(DVec2::new(f64::from(k / 11), f64::from(k % 11)) / 10.0);
            let [uu, uv, vv] = [duu, duv, dvv].map(|second| second.dot(du.cross(dv)));
            let (every_way, saddle) = (uu > 0.0 && uu * vv > uv * uv, uu * vv < uv * uv);
            assert!(concavity != Concavity::EveryWay || every_way);
            assert!(concavity != Concavity::OneWay || every_way || saddle);
        }
    }
    assert!(proved[Concavity::OneWay as usize] > 100 && proved[Concavity::EveryWay as usize] > 25, "{proved:?}");
}

#[test]
fn the_break_between_patches_is_bounded_closely() {
    for angle in [0.0, 1e-7, 1e-3, 0.5, 2.5] {
        // A profile that breaks by the angle, turned about z.
        let corner = DVec3::new(3.0, 0.0, 1.0);
        let profile = vec![DVec3::X * 3.0, corner, corner + DVec3::new(f64::sin(angle), 0.0, f64::cos(angle))];
        let surface = NurbsSurface::revolved(&NurbsCurve::clamped(1, profile).unwrap(), 3.0).unwrap();
        let bound = surface.bezier([0, 0]).break_angle(&surface.bezier([0, 1]), 1);
        assert!(angle - 1e-13 <= bound && bound <= 2.0 * angle + 1e-13, "{bound} for {angle}");
        assert!(surface.bezier([0, 1]).break_angle(&surface.bezier([1, 1]), 0) < 1e-13);
    }
}
