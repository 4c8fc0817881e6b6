//! Real parts along their paths, against recorded distances, and the work that they take.

use crate::assert_same;
use crate::consistency::without_each;
use feeler_brep::Solid;
use feeler_contact::backend::with_culling;
use feeler_contact::{Contact, Query, Shape, State, Tracker, Work};
use feeler_geom::{DQuat, DVec2, DVec3, Pose};
use feeler_tests::Oracle;

/// Each scene's cut-off, and the steps that a mean frame may take: a fifth more than it does.
const SCENES: [(&str, f64, u64); 6] = [
    ("peg", 0.5, 24),
    ("bearing", 0.5, 26),
    ("hotstab", 0.5, 360),
    ("connector", 0.2, 600),
    ("gears", 0.5, 2850),
    ("blade", 1.0, 900),
];

struct Scene {
    shapes: [Shape; 2],
    path: Vec<Pose>,
    /// Frames and their distances, from Open CASCADE and a multi-start Newton solver.
    expected: Vec<Vec<f64>>,
    /// Frames, and the gap and both points of each minimum that the same solver has found there.
    minima: Vec<Vec<f64>>,
}

fn scene(name: &str) -> Scene {
    let file = |file: &str| format!("{}/data/scenes/{name}/{file}", env!("CARGO_MANIFEST_DIR"));
    let table = |name: &str| -> Vec<Vec<f64>> {
        let text = std::fs::read_to_string(file(name)).unwrap();
        text.lines().skip(1).map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect()).collect()
    };
    let path = table("path.csv")
        .iter()
        .map(|row| Pose::new(DVec3::from_slice(row), DQuat::from_slice(&row[3..])).unwrap())
        .collect();
    Scene {
        shapes: ["a.step", "b.step"].map(|part| feeler_step::read(file(part)).unwrap().shape()),
        path,
        expected: table("expected.csv"),
        minima: table("minima.csv"),
    }
}

#[test]
fn tracked_frames_are_right_and_take_little_work() {
    for (name, cutoff, allowed) in SCENES {
        let (Scene { shapes: [a, b], path, expected, .. }, query) =
            (scene(name), Query::within(cutoff).parallel(false));
        let (mut tracker, mut work) = (Tracker::new(&a, &b, query), Work::default());
        for (frame, &pose) in path.iter().enumerate() {
            let report = tracker.update(Pose::IDENTITY, pose).unwrap();
            work += report.work;
            if let Some(index) = expected.iter().position(|row| row[0] == frame as f64) {
                assert!((report.gap.distance - expected[index][1]).abs() < 1e-6, "{name} {frame}");
                let fresh = with_culling(query, without_each()[index % 7]).run(&a, Pose::IDENTITY, &b, pose).unwrap();
                assert_same(report, &fresh, cutoff, 1e-7, &(name, frame));
            }
        }
        println!("{name}: {} steps a frame, of {work:?}", work.steps() / path.len() as u64);
        assert!(work.steps() <= allowed * path.len() as u64, "{name}: {work:?}");
    }
}

/// The reference was sampled, so it may lack a few minima. The verifier vouches for those.
#[test]
fn contacts_and_their_normals_match_another_solver_and_the_verifier() {
    for (name, cutoff, _) in SCENES {
        let Scene { shapes: [a, b], path, minima, .. } = scene(name);
        let (mut tracker, mut oracle) = (Tracker::new(&a, &b, Query::within(cutoff)), Oracle::new(&a, &b));
        for known in minima.chunk_by(|one, next| one[0] == next[0]) {
            let frame = known[0][0] as usize;
            let report = tracker.update(Pose::IDENTITY, path[frame]).unwrap();

            // A minimum in a flat valley is loosely placed, and its normal turns as it slides.
            for row in known {
                let [point_a, point_b] = [2, 5].map(|column| DVec3::from_slice(&row[column..]));
                let is_same = |contact: &Contact| {
                    let slid = contact.point_a.distance(point_a);
                    let turned = contact.normal.distance((point_b - point_a).normalize());
                    (contact.gap - row[1]).abs() < 1e-6 && slid < 0.5 && turned < 1e-4 + slid
                };
                assert!(report.contacts.iter().any(is_same), "{name} {frame}: missed {row:?}");
            }

            oracle.move_to(path[frame]);
            assert_eq!(oracle.check_apart(&report.gap, 1e-4, 1_000_000), Ok(true), "{name} {frame}");
            for contact in &report.contacts {
                assert_eq!(oracle.check_contact(contact, report.gap.distance), Ok(()), "{name} {frame}");
            }
        }
    }
}

#[test]
fn a_steady_frame_does_not_allocate() {
    for (name, cutoff, _) in SCENES {
        let Scene { shapes: [a, b], path, .. } = scene(name);
        let mut tracker = Tracker::new(&a, &b, Query::within(cutoff).parallel(false));
        let mut run = || {
            for &pose in path[850..900].iter().chain(path[850..900].iter().rev()) {
                tracker.update(Pose::IDENTITY, pose).unwrap();
            }
        };
        (0..3).for_each(|_| run());
        assert_eq!(allocation_counter::measure(run).count_total, 0, "{name}");
    }
}

#[test]
fn threads_do_not_stretch_the_budget() {
    let Scene { shapes: [a, b], path, .. } = scene("gears");
    let pools = [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let needed = Query::within(0.5).run(&a, Pose::IDENTITY, &b, path[500]).unwrap().work.steps();
    for tenths in 1..=12 {
        let [one, three] = pools.each_ref().map(|pool| {
            let mut tracker = Tracker::new(&a, &b, Query::within(0.5).budget(needed * tenths / 10));
            let frame = |&pose| tracker.update(Pose::IDENTITY, pose).unwrap().clone();
            pool.install(|| path[500..510].iter().map(frame).collect::<Vec<_>>())
        });
        assert!(one == three && one[0].complete == (tenths >= 10), "{tenths} tenths");
    }
}

#[test]
fn threads_change_no_bit() {
    let pools = [1, 2, 5].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for (name, cutoff, _) in &SCENES[2..] {
        let Scene { shapes: [a, b], path, .. } = scene(name);
        // Along the path, then a jump, then pressed in and out of overlap.
        let shaken = path[850..950].iter().enumerate().map(|(k, pose)| {
            let push = DVec3::new(0.25, 0.1, 0.0) * (0.15 * k as f64).sin().powi(3);
            Pose::new(pose.translation() + push, pose.rotation()).unwrap()
        });
        let poses: Vec<Pose> = path[500..700].iter().copied().chain(shaken).collect();
        let run = |pool_at: &dyn Fn(usize) -> usize| {
            let mut tracker = Tracker::new(&a, &b, Query::within(*cutoff).max_depth(0.02));
            let frame =
                |(k, &pose)| pools[pool_at(k)].install(|| tracker.update(Pose::IDENTITY, pose).unwrap().clone());
            poses.iter().enumerate().map(frame).collect::<Vec<_>>()
        };
        let alone = run(&|_| 0);
        let states = [State::Separated, State::Overlapping];
        assert!(states.iter().all(|&state| alone[200..].iter().any(|report| report.gap.state == state)), "{name}");
        for shared in [run(&|_| 1), run(&|k| [2, 0, 2, 1][k / 23 % 4])] {
            assert_eq!(alone.iter().zip(&shared).position(|(one, many)| one != many), None, "{name}");
        }
    }
}

#[test]
fn ten_times_the_faces_away_from_the_contact_cost_little() {
    let Scene { shapes: [_, peg], path, .. } = scene("peg");
    let [few, many] = [10, 100].map(|ribs| {
        let outside =
            (0..=2 * ribs).map(|k| DVec2::new(25.0 + f64::from(k % 2), -40.0 + 20.0 * f64::from(k) / f64::from(ribs)));
        let bore = [DVec2::new(14.0, 0.0), DVec2::new(10.05, -4.0), DVec2::new(10.05, -40.0)];
        let block =
            Solid::revolution(&outside.chain(bore).map(|corner| (corner, 0.0)).collect::<Vec<_>>()).unwrap().shape();
        let mut tracker = Tracker::new(&block, &peg, Query::within(0.5));
        path.iter().map(|&pose| tracker.update(Pose::IDENTITY, pose).unwrap().work.steps()).sum::<u64>()
    });
    assert!(2 * many < 3 * few, "{many} against {few}");
}
