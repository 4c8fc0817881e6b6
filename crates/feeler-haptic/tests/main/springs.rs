use crate::*;
use feeler_contact::{Tracker, Twist};
use feeler_haptic::{Springs, Wrench};

fn wrench(springs: Springs, held: &Solid, pose: Pose, linear: DVec3) -> Wrench {
    let mut tracker = Tracker::new(&cuboid(9.0, 9.0, 1.0).shape(), &held.shape(), springs.query());
    springs.wrench(tracker.contacts(at(0.0, 0.0, -1.0), pose).unwrap(), Twist { linear, angular: DVec3::ZERO })
}

#[test]
fn a_wall_is_as_stiff_for_a_ball_as_for_a_face_from_the_cut_off_to_the_depth() {
    let springs = Springs::new(0.2, 10.0).unwrap();
    for held in [Solid::sphere(1.0).unwrap(), cuboid(1.0, 1.0, 1.0), Solid::cylinder(1.0, 1.0).unwrap()] {
        for gap in [0.3, 0.2, 0.1, 0.0, -0.1] {
            let found = wrench(springs, &held, at(1.0, 2.0, 1.0 + gap), DVec3::ZERO);
            assert!(found.force.abs_diff_eq(DVec3::Z * 10.0 * (0.2 - gap).max(0.0), 1e-9), "{gap} {found:?}");
            assert!(found.torque.length() < 1e-9, "{gap} {found:?}");
        }
    }
}

#[test]
fn a_tilted_box_is_turned_back_and_the_limits_keep_the_line_of_the_push() {
    let (springs, block) = (Springs::new(0.2, 10.0).unwrap(), cuboid(1.0, 1.0, 1.0));
    let pose = at(0.0, 0.0, 1.1) * turned(DVec3::X * 0.02);
    let free = wrench(springs, &block, pose, DVec3::ZERO);
    assert!(free.torque.x < -0.1 && free.torque.with_x(0.0).length() < 1e-9, "{free:?}");
    let limits = [springs.max_force(0.5 * free.force.length()), springs.max_torque(0.5 * free.torque.length())];
    for limited in limits.map(|springs| wrench(springs.unwrap(), &block, pose, DVec3::ZERO)) {
        assert!(
            limited.force.abs_diff_eq(0.5 * free.force, 1e-12) && limited.torque.abs_diff_eq(0.5 * free.torque, 1e-12)
        );
    }
}

#[test]
fn damping_resists_approach_sets_in_gently_and_never_pulls() {
    let (springs, ball) = (Springs::new(0.2, 10.0).unwrap().damping(0.5).unwrap(), Solid::sphere(1.0).unwrap());
    let push = |gap: f64, velocity: DVec3| wrench(springs, &ball, at(0.0, 0.0, 1.0 + gap), velocity).force.z;
    for (velocity, expected) in [(DVec3::NEG_Z, 1.5), (DVec3::X, 1.0), (DVec3::Z * 99.0, 0.0), (DVec3::NAN, 1.0)] {
        assert!((push(0.1, velocity) - expected).abs() < 1e-9, "{velocity}");
    }
    assert!(push(0.2 - 1e-9, DVec3::NEG_Z) < 1e-7);
}

#[test]
fn bad_settings_are_named() {
    assert_eq!(
        Springs::new(0.0, 1.0).unwrap_err().to_string(),
        "the cut-off is 0, but must be a finite number above zero"
    );
    let springs = Springs::new(1.0, 1.0).unwrap();
    assert!(springs.damping(-1.0).is_err() && springs.max_force(f64::NAN).is_err() && springs.angle(1.0).is_err());
}
