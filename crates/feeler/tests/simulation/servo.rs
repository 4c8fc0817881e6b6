//! A servo between the many pins of a connector.

use feeler::haptic::{Servo, Springs};
use feeler::{Motion, Pose, PosePath, Tracker, Twist};

#[test]
fn a_servo_along_the_connector_never_fails_and_feels_what_a_fresh_search_would() {
    let file = |name: &str| format!("{}/../../tests/data/scenes/connector/{name}", env!("CARGO_MANIFEST_DIR"));
    let [socket, plug] = ["a.step", "b.step"].map(|name| feeler::load(file(name)).unwrap());
    let frames = PosePath::read(file("path.csv")).unwrap();
    let steps = |pair: &[Pose]| [0.0, 0.25, 0.5, 0.75].map(|time| Motion::between(pair[0], pair[1]).pose_at(time));
    let path: Vec<_> = frames.poses()[320..].windows(2).flat_map(steps).collect();

    let springs = Springs::new(0.1, 5.0).unwrap();
    let (mut servo, mut search) = Servo::new(&socket, &plug, springs, 1.0).unwrap();
    let (mut fresh, mut error, mut pushed, mut most) = (Tracker::new(&socket, &plug, springs.query()), 0.0, 0.0, 0);

    // Short stretches are tried all along the path. The search runs at 125 Hz, and the force is compared at every step.
    for poses in path.chunks_exact(8).step_by(12) {
        search.step_at(poses[0]).unwrap();
        for &pose in poses {
            let felt = servo.step(pose, Twist::ZERO);
            let due = springs.wrench(fresh.contacts(Pose::IDENTITY, pose).unwrap(), Twist::ZERO);
            (error, pushed) = (error + due.force.distance(felt.force), pushed + due.force.length());
            most = most.max(servo.contacts().len());
            assert!(servo.contacts().is_sorted_by_key(|contact| contact.gap));
        }
    }
    println!("{most} contacts, off by {error} in {pushed}");
    assert!(most > 500 && error < 0.02 * pushed, "{most} contacts, off by {error} in {pushed}");
}
