//! Canonical pieces, against samples that are drawn together by a pattern search.

use feeler_geom::{GeometryError, Rng};
use feeler_lmd::{Canonical, CanonicalPiece, Circle, DVec2, DVec3, Form, Frame, PieceError, Pose};
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// A piece, and its point at shares of its two ranges.
type Sampled = (CanonicalPiece, Box<dyn Fn(DVec2) -> DVec3>);

const KINDS: usize = 9;

fn random(rng: &mut Rng, kind: usize) -> Sampled {
    let (frame, start) = (Frame::from(rng.pose(0.3)), rng.range(-7.0, 7.0));
    let turn = [start, start + if rng.below(3) == 0 { TAU } else { rng.range(0.5, 6.0) }];
    let (form, in_u, in_v) = match kind {
        0 => return (CanonicalPiece::point(frame.origin).unwrap(), Box::new(move |_| frame.origin)),
        1 => {
            let (a, b) = (rng.in_cube(1.5), rng.in_cube(1.5));
            return (CanonicalPiece::segment(a, b).unwrap(), Box::new(move |share| a.lerp(b, share.x)));
        }
        2 => {
            let circle = Circle::new(frame, rng.range(0.3, 1.5)).unwrap();
            let point = move |share: DVec2| circle.point(turn[0] + share.x * (turn[1] - turn[0]));
            return (CanonicalPiece::arc(circle, turn).unwrap(), Box::new(point));
        }
        3 => (Form::Plane, [-1.0, 0.7], [-0.5, 1.2]),
        4 => (Form::Cylinder { radius: rng.range(0.2, 1.5) }, turn, [-1.0, 1.0]),
        5 => (Form::Cone { radius: 0.75, sin: 0.6, cos: 0.8 }, turn, [[-1.0, -0.4][rng.below(2)], 1.0]),
        6 => (Form::Sphere { radius: rng.range(0.3, 1.5) }, turn, [-FRAC_PI_2, [0.3, FRAC_PI_2][rng.below(2)]]),
        7 => (Form::Torus { major: 1.2, minor: rng.range(0.1, 0.9) }, turn, [-PI, [1.0, PI][rng.below(2)]]),
        _ => (Form::Torus { major: [-0.5, 0.5][rng.below(2)], minor: 1.5 }, turn, [-1.2, 1.0]),
    };
    let (surface, [low, high]) = (Canonical::new(frame, form).unwrap(), [0, 1].map(|k| DVec2::new(in_u[k], in_v[k])));
    let point = move |share: DVec2| surface.point(low + (high - low) * share);
    (CanonicalPiece::face(surface, [low, high]).unwrap(), Box::new(point))
}

/// The least distance that is found from the nearest samples of a lattice on each.
fn searched(a: &dyn Fn(DVec2) -> DVec3, b: &dyn Fn(DVec2) -> DVec3) -> f64 {
    let lattice = || (0..21 * 21).map(|k| DVec2::new(f64::from(k / 21), f64::from(k % 21)) / 20.0);
    let on_b: Vec<_> = lattice().map(|share| (share, b(share))).collect();
    let pairs = lattice()
        .map(|share| (share, a(share)))
        .flat_map(|(own, point)| on_b.iter().map(move |&(other, foot)| (point.distance_squared(foot), [own, other])));
    let (mut least, mut shares) = pairs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();

    let mut rng = Rng::new(1);
    for round in 0..3000 {
        let step = 0.05 * 0.997f64.powi(round);
        let tried = shares.map(|share| (share + rng.in_cube(step).truncate()).clamp(DVec2::ZERO, DVec2::ONE));
        let distance_sq = a(tried[0]).distance_squared(b(tried[1]));
        if distance_sq < least {
            (least, shares) = (distance_sq, tried);
        }
    }
    least.sqrt()
}

#[test]
fn no_search_finds_a_nearer_pair() {
    let (mut rng, mut agreed) = (Rng::new(21), 0);
    let rounds = 8 * KINDS * KINDS;
    for round in 0..rounds {
        let ((a, on_a), (b, on_b)) = (random(&mut rng, round % KINDS), random(&mut rng, round / KINDS % KINDS));
        let (pose_a, pose_b) = (rng.pose(1.5), rng.pose(1.5));
        let found = a.closest(pose_a, &b, pose_b).unwrap();
        let least = searched(&|at| pose_a.transform_point(on_a(at)), &|at| pose_b.transform_point(on_b(at)));

        assert!(found.distance <= least + 1e-12, "round {round}: {found:?}, but {least}");
        assert!((found.distance - b.closest(pose_b, &a, pose_a).unwrap().distance).abs() < 1e-11, "round {round}");
        assert!((found.point_a.distance(found.point_b) - found.distance).abs() < 1e-11);
        for (piece, pose, point) in [(&a, pose_a, found.point_a), (&b, pose_b, found.point_b)] {
            let off = piece.closest(pose, &CanonicalPiece::point(point).unwrap(), Pose::IDENTITY).unwrap().distance;
            assert!(off < 1e-11, "round {round}: a point is {off} off its piece");
        }
        // The search may settle in another valley than the lowest.
        assert!(least - found.distance < 0.1, "round {round}: {found:?}, but {least}");
        agreed += usize::from(least - found.distance < 1e-3);
    }
    assert!(agreed > rounds * 9 / 10, "{agreed}");
}

#[test]
fn level_gaps_are_measured() {
    let whole = |form, in_v: [f64; 2]| {
        let surface = Canonical::new(Frame::IDENTITY, form).unwrap();
        CanonicalPiece::face(surface, [DVec2::new(0.0, in_v[0]), DVec2::new(TAU, in_v[1])]).unwrap()
    };
    let [shaft, bore] = [5.0, 5.05].map(|radius| whole(Form::Cylinder { radius }, [0.0, radius]));
    let [ball, socket] = [1.0, 1.25].map(|radius| whole(Form::Sphere { radius }, [-FRAC_PI_2, FRAC_PI_2]));
    let [seal, gland] = [0.5, 0.75].map(|minor| whole(Form::Torus { major: 3.0, minor }, [-PI, PI]));
    for (a, b, expected) in
        [(&shaft, &bore, 0.05), (&ball, &socket, 0.25), (&seal, &gland, 0.25), (&ball, &seal, 1.5), (&bore, &bore, 0.0)]
    {
        let pose = Rng::new(2).pose(3.0);
        assert!((a.closest(pose, b, pose).unwrap().distance - expected).abs() < 1e-12, "{expected}");
    }
}

#[test]
fn bad_numbers_are_refused() {
    let face = |form, high: f64| {
        CanonicalPiece::face(Canonical { frame: Frame::IDENTITY, form }, [DVec2::ZERO, DVec2::new(1.0, high)])
    };
    assert_eq!(
        face(Form::Sphere { radius: -1.0 }, 1.0).unwrap_err(),
        PieceError::Geometry(GeometryError::BadRadius(-1.0))
    );
    let beyond_apex = face(Form::Cone { radius: 1.0, sin: -0.6, cos: 0.8 }, 2.0).unwrap_err();
    assert_eq!(beyond_apex.to_string(), "the range from 0 to 2 must increase, and stop at the apex");
    for high in [2.0, -1.0, f64::NAN] {
        assert!(matches!(face(Form::Sphere { radius: 1.0 }, high), Err(PieceError::BadRange { .. })));
    }
    assert_eq!(CanonicalPiece::segment(DVec3::ZERO, DVec3::NAN).unwrap_err(), PieceError::BadPoint);
}
