//! A clearance check of 1,000 parts at rest, beside a quarter turn of one link among them.
//!
//! A plate carries 333 bushes, each with a pin that stands in it and a cap that is pressed on. The link lies on one cap,
//! and turns over the others: 0.3 above those of every third row, and through one that stands too high.
//!
//! `cargo bench -p feeler-benches --bench clearance` prints the ratio in CPU time, then runs criterion. With the filter
//! `-- ratios` it prints the ratio alone.

use cpu_time::ProcessTime;
use criterion::Criterion;
use feeler::{Clearance, DVec2, DVec3, Part, Pose, Solid, State, Travel};
use std::f64::consts::FRAC_PI_2;
use std::hint::black_box;

const STACKS: usize = 333;
const ROW: usize = 19;
const PITCH: f64 = 20.0;
/// The stack that is in the link's way.
const TOO_HIGH: usize = 4 * ROW + 5;
const MIN: f64 = 0.5;
const RUNS: usize = 9;

fn assembly() -> Vec<Part> {
    let turned = |profile: &[[f64; 2]]| {
        feeler::Solid::revolution(&profile.iter().map(|&corner| (DVec2::from(corner), 0.0)).collect::<Vec<_>>())
            .unwrap()
            .shape()
    };
    let bush = turned(&[[2.05, 0.0], [6.0, 0.0], [6.0, 2.0], [4.0, 3.0], [4.0, 8.0], [2.05, 8.0]]);
    let pin = turned(&[[0.0, 0.0], [1.5, 0.0], [2.0, 0.5], [2.0, 14.0], [0.0, 14.0]]);
    let cap = turned(&[[1.99, 11.0], [4.0, 11.0], [4.0, 15.0], [3.0, 16.0], [0.0, 16.0], [0.0, 15.9], [1.99, 15.9]]);
    let block = |half: DVec3| Solid::cuboid(half).unwrap().shape();
    let at = |place: DVec3| Pose::from_translation(place).unwrap();

    let mut parts = vec![
        Part::new(block(DVec3::new(200.0, 200.0, 2.0)), at(DVec3::new(180.0, 180.0, -2.0)), "plate"),
        Part::new(block(DVec3::new(80.0, 5.0, 2.0)), at(DVec3::new(75.0, 0.0, 18.0)), "link"),
    ];
    for stack in 0..STACKS {
        let place = PITCH * DVec3::new((stack % ROW) as f64, (stack / ROW) as f64, 0.0);
        let lift = match stack {
            0 => 0.0,
            TOO_HIGH => 1.0,
            _ if (stack / ROW).is_multiple_of(3) => -0.3,
            _ => -1.0,
        };
        for (shape, lift, name) in [(&bush, 0.0, "bush"), (&pin, 0.0, "pin"), (&cap, lift, "cap")] {
            parts.push(Part::new(shape.clone(), at(place + DVec3::Z * lift), &format!("stack:{stack}/{name}")));
        }
    }
    parts
}

fn main() {
    let parts = assembly();
    let turn = Travel::turn(DVec3::ZERO, DVec3::Z, FRAC_PI_2).unwrap();
    let rules = [("at rest", Clearance::new(MIN)), ("quarter turn", Clearance::new(MIN).moving(&["link"], turn))];

    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if words.is_empty() || words == ["ratios"] {
        println!("{:<12}  listed  clashes  CPU ms", format!("{} parts", parts.len()));
        let [rest, turn] = rules.each_ref().map(|(name, rule)| {
            let findings = rule.check(&parts).unwrap();
            assert!(findings.iter().all(|found| found.complete));
            let mut times = [0; RUNS].map(|_| {
                let clock = ProcessTime::now();
                black_box(rule.check(&parts).unwrap());
                1e3 * clock.elapsed().as_secs_f64()
            });
            times.sort_by(f64::total_cmp);
            let clashes = findings.iter().filter(|found| found.gap.state == State::Overlapping).count();
            println!("{name:<12}  {:>6}  {clashes:>7}  {:>6.1}", findings.len(), times[RUNS / 2]);
            times[RUNS / 2]
        });
        println!("the turn takes {:.2} times as long", turn / rest);
    }
    if words == ["ratios"] {
        return;
    }

    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("clearance");
    for (name, rule) in &rules {
        group.bench_function(*name, |timer| timer.iter(|| rule.check(&parts).unwrap()));
    }
    group.finish();
    criterion.final_summary();
}
