use crate::*;
use feeler_geom::Rng;
use feeler_haptic::Probe;

#[test]
fn it_keeps_to_its_side_of_a_thin_wall_until_it_goes_round_the_edge() {
    let corners = [(-5.0, -5.0), (5.0, -5.0), (5.0, 5.0), (-5.0, 5.0)].map(|(x, y)| DVec3::new(x, y, 0.01));
    let sheet = Mesh::new(corners.to_vec(), vec![[0, 1, 2], [0, 2, 3]]).unwrap().into();
    for plate in [cuboid(5.0, 5.0, 0.01).shape(), meshed(&cuboid(5.0, 5.0, 0.01), 0.1), sheet] {
        let mut probe = Probe::new(&plate, 2.0).unwrap().max_force(5.0).unwrap();
        assert_eq!(probe.update(DVec3::Z).unwrap(), None);
        for (x, depth) in [(0.0, 1.0), (3.0, 30.0), (-4.0, 1e-6), (4.9, 2.0)] {
            let touch = probe.update(DVec3::new(x, 1.0, 0.01 - depth)).unwrap().unwrap();
            assert!(touch.point.abs_diff_eq(DVec3::new(x, 1.0, 0.01), 1e-9), "{touch:?}");
            assert!(touch.force.abs_diff_eq(DVec3::Z * f64::min(2.0 * depth, 5.0), 1e-9), "{touch:?}");
        }
        assert_eq!(probe.update(DVec3::new(5.5, 1.0, -2.0)).unwrap(), None);
        assert_eq!(probe.update(DVec3::new(0.0, 0.0, -2.0)).unwrap(), None);
        assert!(probe.update(DVec3::Z).unwrap().unwrap().force.z < -1.0);
        assert!(probe.update(DVec3::NAN).is_err());
    }
}

#[test]
fn on_a_spline_it_follows_the_foot_of_the_hand_even_past_the_middle() {
    let (radii, mut rng) = (DVec3::new(4.0, 3.0, 0.5), Rng::new(80));
    let mut probe = Probe::new(&Solid::ellipsoid(radii).unwrap().shape(), 1.0).unwrap();
    assert_eq!(probe.update(DVec3::Z).unwrap(), None);
    for step in 0..300 {
        let time = f64::from(step) * 0.02;
        let (x, y) = (0.6 * time.sin(), 0.5 * (1.3 * time).sin());
        let foot = DVec3::new(x, y, (1.0 - x * x - y * y).sqrt()) * radii;
        let (normal, depth) =
            ((foot / (radii * radii)).normalize(), 0.75 * (0.5 * time).sin().abs() + rng.range(1e-4, 0.01));
        let touch = probe.update(foot - normal * depth).unwrap().unwrap();
        assert!(
            touch.point.distance(foot) < 1e-6 && (touch.depth - depth).abs() < 1e-9,
            "{step}: {touch:?}, not {foot}"
        );
    }
}

#[test]
fn it_slides_round_the_inside_of_a_ring_and_lodges_in_a_corner() {
    let mut probe = Probe::new(&Solid::torus(3.0, 1.0).unwrap().shape(), 1.0).unwrap();
    assert_eq!(probe.update(DVec3::ZERO).unwrap(), None);
    for step in 0..300 {
        let out = DQuat::from_rotation_z(f64::from(step) * 0.03) * DVec3::X;
        let touch = probe.update(out * 2.6).unwrap().unwrap();
        assert!(touch.point.distance(out * 2.0) < 1e-6, "{step}: {touch:?}");
    }
    let walls = DVec3::AXES
        .map(|axis| (cuboid(3.0, 3.0, 3.0).shape(), Pose::from_translation(1.0 - 4.0 * axis).unwrap(), "wall"));
    let mut probe = Probe::new(&Shape::compound(walls).unwrap(), 1.0).unwrap();
    assert_eq!(probe.update(DVec3::new(1.0, 2.0, 1.5)).unwrap(), None);
    for hand in [
        DVec3::new(-1.0, 1.0, 1.0),
        DVec3::new(-1.0, -0.5, 1.0),
        DVec3::new(-1.0, -0.5, -0.2),
        DVec3::new(2.0, -0.5, -0.2),
    ] {
        let touch = probe.update(hand).unwrap().unwrap();
        assert!(touch.point.abs_diff_eq(hand.max(DVec3::ZERO), 1e-9), "{hand}: {touch:?}");
    }
}

#[test]
fn a_hand_that_starts_inside_is_pushed_to_the_nearest_wall() {
    let mut probe = Probe::new(&cuboid(1.0, 1.0, 1.0).shape(), 1.0).unwrap();
    for x in [0.75, -0.75] {
        probe.reset();
        assert!(probe.update(DVec3::X * x).unwrap().unwrap().force.abs_diff_eq(DVec3::X * x / 3.0, 1e-9));
    }
}
