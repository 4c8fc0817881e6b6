//! A servo step beside a fresh global search for the same contacts, along the path of the `hotstab` scene: on its exact
//! solids, and on meshes of them. The `connector` scene, with the default angle, has hundreds of contacts.
//!
//! `cargo bench -p feeler-benches --bench servo` prints a table of ratios in thread CPU time, then runs criterion. With
//! the filter `-- ratios` it prints the table alone.

use cpu_time::ThreadTime;
use criterion::{Criterion, Throughput};
use feeler_contact::{Motion, Pose, Query, Shape, Tracker, Twist};
use feeler_haptic::{Servo, Springs};
use feeler_mesh::Mesh;
use std::hint::black_box;
use std::time::Duration;

const SCENES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/data/scenes");
/// The path's thousand frames take four seconds at 1 kHz.
const STEPS_PER_FRAME: u32 = 4;
/// The search runs at about 60 Hz.
const STEPS_PER_SEARCH: usize = 16;
/// The stab has 0.16 mm of clearance.
const CUTOFF: f64 = 0.1;
const LOOK_AHEAD: f64 = 0.2;
const MIN_TRIANGLES: usize = 50_000;

struct Race {
    name: String,
    shapes: [Shape; 2],
    angle: f64,
    path: Vec<Pose>,
}

fn path(scene: &str) -> Vec<Pose> {
    let text = std::fs::read_to_string(format!("{SCENES}/{scene}/path.csv")).unwrap();
    let pose = |line: &str| {
        let numbers: Vec<f64> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
        Pose::new(feeler_geom::DVec3::from_slice(&numbers), feeler_geom::DQuat::from_slice(&numbers[3..])).unwrap()
    };
    let frames: Vec<Pose> = text.lines().skip(1).map(pose).collect();
    let between = |pair: &[Pose]| {
        let motion = Motion::between(pair[0], pair[1]);
        (0..STEPS_PER_FRAME).map(move |step| motion.pose_at(f64::from(step) / f64::from(STEPS_PER_FRAME)))
    };
    frames.windows(2).flat_map(between).collect()
}

fn races() -> Vec<Race> {
    let read = |scene: &str| {
        ["a", "b"].map(|name| feeler_step::read(format!("{SCENES}/{scene}/{name}.step")).unwrap().solids()[0].clone())
    };
    let solids = read("hotstab");
    let meshes = solids.each_ref().map(|solid| {
        let mut finer = (0..).map(|halvings| solid.tessellate(0.008 / f64::from(1 << halvings)).unwrap());
        let fine = finer.find(|it| it.triangles().len() > MIN_TRIANGLES).unwrap();
        Mesh::new(fine.vertices().to_vec(), fine.triangles().to_vec()).unwrap()
    });
    let of_meshes = format!("meshes of {} and {} triangles", meshes[0].triangles().len(), meshes[1].triangles().len());
    let pairs = [("solids".into(), solids.map(|solid| solid.shape())), (of_meshes, meshes.map(Shape::from))];
    let race = |(name, shapes): &(String, [Shape; 2]), degrees: f64| Race {
        name: format!("{name}, {degrees} degrees"),
        shapes: shapes.clone(),
        angle: degrees.to_radians(),
        path: path("hotstab"),
    };
    let pins = ("connector".into(), read("connector").map(|solid| solid.shape()));
    vec![
        race(&pairs[0], 0.0),
        race(&pairs[0], 1.0),
        race(&pairs[1], 0.0),
        Race { path: path("connector"), ..race(&pins, 3.0) },
    ]
}

impl Race {
    fn springs(&self) -> Springs {
        Springs::new(CUTOFF, 5.0).and_then(|springs| springs.angle(self.angle)).unwrap()
    }

    /// The time of the servo's steps alone, with their hand-overs; the mean count of its contacts; and by what share its
    /// forces are off those of a global search; and the 99th percentile of a step, taken over the runs between searches.
    fn servo(&self) -> (Duration, f64, f64, Duration) {
        let ([a, b], springs, path) = (&self.shapes, self.springs(), &self.path);
        let mut steps = Vec::new();
        let (mut servo, mut search) = Servo::new(a, b, springs, LOOK_AHEAD).unwrap();
        let mut global = Tracker::new(a, b, springs.query());
        let (mut spent, mut contacts, mut error, mut pushed) = (Duration::ZERO, 0, 0.0, 0.0);
        search.step_at(path[0]).unwrap();
        for poses in path.chunks(STEPS_PER_SEARCH) {
            let clock = ThreadTime::now();
            let felt = poses.iter().fold(Default::default(), |_, &pose| black_box(servo.step(pose, Twist::ZERO)));
            let taken = clock.elapsed();
            spent += taken;
            steps.push(taken / poses.len() as u32);
            contacts += servo.contacts().len() * poses.len();
            let due = springs.wrench(global.contacts(Pose::IDENTITY, poses[poses.len() - 1]).unwrap(), Twist::ZERO);
            (error, pushed) = (error + due.force.distance(felt.force), pushed + due.force.length());
            assert!(search.step().unwrap());
        }
        steps.sort_unstable();
        (spent, contacts as f64 / path.len() as f64, error / pushed, steps[steps.len() * 99 / 100])
    }

    fn fresh(&self) -> Duration {
        let query = Query::within(CUTOFF + LOOK_AHEAD).max_depth(CUTOFF).angle(self.angle).parallel(false);
        let clock = ThreadTime::now();
        for &pose in self.path.iter().step_by(STEPS_PER_SEARCH) {
            black_box(Tracker::new(&self.shapes[0], &self.shapes[1], query).contacts(Pose::IDENTITY, pose).unwrap());
        }
        clock.elapsed()
    }
}

fn main() {
    let races = races();
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if words.is_empty() || words == ["ratios"] {
        println!("{:<52} contacts  servo µs  99% µs  fresh µs  ratio  force off by", "");
        for race in races.iter() {
            let ((servo, contacts, error, slow), steps) = (race.servo(), race.path.len());
            let micros = |time: Duration, count: usize| time.as_secs_f64() * 1e6 / count as f64;
            let (servo, fresh, error) =
                (micros(servo, steps), micros(race.fresh(), steps.div_ceil(STEPS_PER_SEARCH)), 100.0 * error);
            let slow = micros(slow, 1);
            println!(
                "{:<52} {contacts:>8.1}  {servo:>8.1}  {slow:>6.0}  {fresh:>8.1}  {:>5.1}  {error:>11.2}%",
                race.name,
                fresh / servo
            );
        }
    }
    if words == ["ratios"] {
        return;
    }
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("servo");
    for race in races.iter() {
        let searches = race.path.len().div_ceil(STEPS_PER_SEARCH);
        group.throughput(Throughput::Elements(race.path.len() as u64)).bench_function(
            format!("{}/step", race.name),
            |timer| {
                timer.iter_custom(|passes| (0..passes).map(|_| race.servo().0).sum());
            },
        );
        group.throughput(Throughput::Elements(searches as u64)).bench_function(
            format!("{}/fresh", race.name),
            |timer| {
                timer.iter_custom(|passes| (0..passes).map(|_| race.fresh()).sum());
            },
        );
    }
    group.finish();
    criterion.final_summary();
}
