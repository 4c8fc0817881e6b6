use crate::*;
use feeler_haptic::{HapticError, Recorded, Recorder};

fn recorder(start: Pose) -> Result<Recorder, HapticError> {
    Recorder::new(&cuboid(2.0, 2.0, 0.01).shape(), &Solid::sphere(0.5).unwrap().shape(), start, 0.1)?
        .roll_back_length(0.3)
}

#[test]
fn a_violation_rolls_the_path_back_until_the_hand_returns() {
    assert!(matches!(recorder(at(0.0, 0.0, 0.6)), Err(HapticError::StartTooClose { .. })));
    let mut recorder = recorder(at(0.0, 0.0, 2.0)).unwrap();
    let heights = |recorder: &Recorder| recorder.path().iter().map(|pose| pose.translation().z).collect::<Vec<_>>();
    for z in [1.75, 1.5, 1.5, 1.25, 1.0, 0.75] {
        assert_eq!(recorder.record(at(0.0, 0.0, z)).unwrap(), Recorded::Added);
    }
    // Both ends of this move are clear.
    let Recorded::Violated(impact) = recorder.record(at(0.0, 0.0, -1.25)).unwrap() else { panic!("it tunnelled") };
    assert!((impact.time - 0.07).abs() < 1e-8);
    assert_eq!(
        (heights(&recorder), recorder.resume_pose()),
        (vec![2.0, 1.75, 1.5, 1.25, 1.0], Some(at(0.0, 0.0, 1.0)))
    );
    for z in [-2.0, 0.0, 0.65] {
        assert_eq!(recorder.record(at(0.0, 0.0, z)).unwrap(), Recorded::Waiting);
    }
    assert_eq!(recorder.record(at(0.1, 0.0, 1.45)).unwrap(), Recorded::Resumed);
    for pose in [at(3.0, 0.0, 1.0), at(3.0, 0.0, -1.0)] {
        assert_eq!(recorder.record(pose).unwrap(), Recorded::Added);
    }
    assert_eq!((heights(&recorder), recorder.resume_pose()), (vec![2.0, 1.75, 1.5, 1.45, 1.0, -1.0], None));
}

#[test]
fn a_saved_path_has_every_digit_and_a_failed_save_leaves_nothing() {
    let pose = at(1.0 / 3.0, 1e-20, 5.0) * turned(DVec3::ONE);
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("recorder-{}", std::process::id()));
    std::fs::create_dir_all(folder.join("taken")).unwrap();
    let recorder = recorder(pose).unwrap();
    recorder.save(folder.join("path.csv")).unwrap();
    assert!(recorder.save(folder.join("taken")).is_err() && std::fs::read_dir(&folder).unwrap().count() == 2);
    let text = std::fs::read_to_string(folder.join("path.csv")).unwrap();
    let row = text.strip_prefix("x,y,z,qx,qy,qz,qw\n").unwrap().trim_end();
    let numbers: Vec<f64> = row.split(',').map(|cell| cell.parse().unwrap()).collect();
    assert_eq!(Pose::new(DVec3::from_slice(&numbers), DQuat::from_slice(&numbers[3..])), Ok(pose));
    std::fs::remove_dir_all(folder).unwrap();
}
