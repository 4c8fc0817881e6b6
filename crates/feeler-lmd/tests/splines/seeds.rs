//! Safe seeds: plain Newton steps, written out here, converge from every sampled point of every region.

use crate::brute;
use feeler_geom::Rng;
use feeler_lmd::{DVec3, NurbsCurve, Projector, SafeSeeds, SplineError};

#[test]
fn newton_converges_everywhere_in_every_region() {
    let mut tried = 0;
    for seed in 0..24 {
        let mut rng = Rng::new(seed);
        let curve = brute::curve(&mut rng, true);
        let seeds = SafeSeeds::new(&curve, [0.1, 0.5, 0.9][seed as usize % 3], 0.5).unwrap();
        let mut projector = Projector::new(&curve);
        for region in seeds.regions() {
            let ([a, b, c, d], [start, end]) = (region.corners, region.range);
            for (x, y) in [(1e-3, 1e-3), (0.999, 1e-3), (1e-3, 0.999), (0.999, 0.999), (rng.range(0.0, 1.0), 0.5)] {
                let from = a.lerp(b, x).lerp(d.lerp(c, x), y);
                assert!(region.contains(from));
                let mut t = region.seed;
                for _ in 0..8 {
                    let [point, dt, dtt] = curve.derivatives(t);
                    t = (t - dt.dot(point - from) / (dt.dot(dt) + dtt.dot(point - from))).clamp(start, end - 1e-14);
                }
                let minima = projector.minima(from).unwrap();
                let reached = minima.iter().any(|minimum| minimum.foot.point.distance(curve.point(t)) < 1e-9);
                assert!(reached, "seed {seed}, from {from}: {t} is not in {minima:?}");
                assert!(seeds.newton(from).unwrap().distance <= curve.point(t).distance(from) + 1e-12);
                tried += 1;
            }
        }
    }
    println!("{tried} points");
    assert!(tried > 10_000);
}

#[test]
fn the_regions_fill_the_scaled_evolute_and_the_rest_falls_back() {
    let (mut rng, turn) = (Rng::new(1), Rng::new(2).rotation());
    let ellipse = NurbsCurve::arc(DVec3::ONE, turn * DVec3::X * 2.0, turn * DVec3::Y, std::f64::consts::TAU).unwrap();
    let (mut seeds, mut projector) = (SafeSeeds::new(&ellipse, 0.5, 1.0).unwrap(), Projector::new(&ellipse));
    assert!(SafeSeeds::new(&ellipse, 0.1, 1.0).unwrap().regions().len() < seeds.regions().len());
    let mut outside = 0;
    for _ in 0..1000 {
        let t = rng.range(0.0, 1.0);
        let [point, dt, dtt] = ellipse.derivatives(t);
        let bend = dtt.reject_from(dt) / dt.length_squared();
        let from = point + bend.normalize() * rng.range(-0.99, 0.99 * (0.5 / bend.length()).min(1.0));
        assert!(
            seeds.regions().iter().any(|region| region.contains(from) && region.range[0] <= t && t <= region.range[1])
        );
        let from = DVec3::ONE + rng.in_cube(3.0);
        outside += usize::from(seeds.newton(from).is_none());
        assert!((seeds.project(from).unwrap().distance - projector.nearest(from).unwrap().distance).abs() < 1e-12);
    }
    assert!(outside > 200);
}

#[test]
fn bad_input_is_named() {
    let twisted = NurbsCurve::clamped(3, vec![DVec3::ZERO, DVec3::X * 3.0, DVec3::Y * 2.0, DVec3::Z]).unwrap();
    assert_eq!(SafeSeeds::new(&twisted, 0.5, 1.0).unwrap_err(), SplineError::NotPlanar { index: 3, offset: 1.0 });
    let line = NurbsCurve::clamped(1, vec![DVec3::ZERO, DVec3::X]).unwrap();
    assert_eq!(SafeSeeds::new(&line, 1.0, 1.0).unwrap_err().to_string(), "the scale is 1, but must be between 0 and 1");
    assert!(SafeSeeds::new(&line, 0.5, f64::INFINITY).is_err());
    assert_eq!(SafeSeeds::new(&line, 0.5, 1.0).unwrap().project(DVec3::NAN), Err(SplineError::BadPoint));
}
