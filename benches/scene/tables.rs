//! The comparisons, as tables. Times on one thread are CPU times, and contenders take turns clip by clip.

use crate::film::{Film, Frame, Stage, WARM_UP};
use crate::pack::REACH;
use cpu_time::{ProcessTime, ThreadTime};
use feeler_geom::Aabb;
use feeler_mesh::Mesh;
use feeler_scene::diagnostics::Levels;
use feeler_scene::{Counters, DVec3, Scene, diagnostics};
use std::collections::BTreeSet;
use std::hint::black_box;
use std::time::Instant;

/// The answer, and the milliseconds of this thread that it took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = ThreadTime::now();
    (work(), 1e3 * start.elapsed().as_secs_f64())
}

/// Does a step, and returns its touching pairs and its time.
type Runner<'a> = &'a mut dyn FnMut(&Frame) -> (usize, f64);

/// For each runner, the means of a step.
fn race<const N: usize>(film: &Film, mut runners: [Runner<'_>; N]) -> [(f64, f64); N] {
    let (mut sums, mut frames) = ([(0.0, 0.0); N], 0.0);
    for clip in &film.clips {
        for (runner, sum) in runners.iter_mut().zip(&mut sums) {
            for (pairs, time) in clip.iter().map(&mut **runner).collect::<Vec<_>>().drain(WARM_UP..) {
                *sum = (sum.0 + pairs as f64, sum.1 + time);
            }
        }
        frames += (clip.len() - WARM_UP) as f64;
    }
    sums.map(|(pairs, time)| (pairs / frames, time / frames))
}

fn stepper(film: &Film, levels: Levels) -> impl FnMut(&Frame) -> (usize, f64) {
    let mut stage = Stage::new(film, false, levels);
    move |frame| timed(|| stage.step(frame))
}

pub fn savings(total: &Counters) {
    let share = |count: u64| 100.0 * count as f64 / total.broad_pairs as f64;
    println!("Over the whole settling, for 100 pairs of the broad phase:");
    println!(
        "  {:.1} remembered, {:.1} held, {:.1} measured",
        share(total.remembered),
        share(total.held),
        share(total.measured)
    );
    println!("  {:.1} calls of GJK, which saves {:.1}%", share(total.gjk_calls), 100.0 - share(total.gjk_calls));
    println!("  {:.1} narrow searches, {:.1} with a contact", share(total.narrow_searches), share(total.contact_pairs));
}

#[cfg(feature = "peers")]
pub fn peers(film: &Film) {
    let mut peer = crate::peer::Peer::new(film);
    let [ours, theirs] = race(film, [&mut stepper(film, Levels::ALL), &mut |frame| timed(|| peer.step(frame))]);
    println!("A step of {} bodies on one thread, over {} clips of the settling:", film.bodies.len(), film.clips.len());
    println!("  feeler {:>7.3} ms, {:.1} touching pairs", ours.1, ours.0);
    println!("  parry  {:>7.3} ms, {:.1} touching pairs: {:.2}x", theirs.1, theirs.0, theirs.1 / ours.1);
}

/// Every grain is squeezed and stretched by half a percent, with a period of 60 steps. That is not timed.
fn deformer(film: &Film, levels: Levels) -> impl FnMut(&Frame) -> (usize, f64) {
    let (mut stage, mut phase) = (Stage::new(film, false, levels), 0.0);
    move |frame| {
        phase += 0.105;
        deform(film, &mut stage, phase);
        timed(|| stage.step(frame))
    }
}

fn deform(film: &Film, stage: &mut Stage, phase: f64) {
    let mut vertices = Vec::new();
    for (&id, (shape, _)) in stage.ids.iter().zip(&film.bodies) {
        let Some(mesh) = Mesh::of(shape).filter(|mesh| mesh.triangles().len() > 12) else { continue };
        let stretch = 1.0 + DVec3::new(0.005, -0.005, 0.0) * (phase + id.index() as f64).sin();
        vertices.clear();
        vertices.extend(mesh.vertices().iter().map(|&vertex| vertex * stretch));
        stage.scene.set_vertices(id, &vertices).expect("the vertices are valid");
    }
}

pub fn hulls(film: &Film) {
    println!("A step with the hull level, and with boxes alone:");
    for (lists, narrow) in [(false, "trees at every step"), (true, "lists of facets")] {
        let [with, without] = [true, false].map(|hulls| Levels { hulls, lists });
        let rigid = race(film, [&mut stepper(film, with), &mut stepper(film, without)]);
        let deforming = race(film, [&mut deformer(film, with), &mut deformer(film, without)]);
        for (kind, [with, without]) in [("rigid", rigid), ("deforming", deforming)] {
            assert_eq!(with.0, without.0, "the hull level changed an answer");
            let saving = 100.0 * (1.0 - with.1 / without.1);
            println!("  {kind:<10} {narrow:<20} {:>7.3} ms {:>7.3} ms: {saving:.0}% less", with.1, without.1);
        }
    }
    let mut stage = Stage::new(film, false, Levels::ALL);
    deform(film, &mut stage, 0.0);
    let ((), refits) = timed(|| deform(film, &mut stage, 0.1));
    let first = timed(|| stage.step(&film.clips[0][0])).1 / stage.scene.counters().splits as f64;
    println!("  Moving the vertices takes {refits:.3} ms more in each, and splitting one grain {first:.2} ms.");
}

/// How many bodies are in a set of at least four, and of at least five, that all touch each other.
fn in_cliques(scene: &Scene) -> [usize; 2] {
    let pairs: BTreeSet<_> = scene.contact_pairs().map(|(bodies, _)| bodies.map(|body| body.index())).collect();
    let mut cliques: Vec<_> = pairs.iter().map(|pair| pair.to_vec()).collect();
    let [_, four, five] = [(); 3].map(|()| {
        let grow = |clique: &Vec<usize>| {
            let last = clique[clique.len() - 1];
            let others = pairs.range([last, 0]..[last + 1, 0]).map(|pair| pair[1]);
            let common = others.filter(|&other| clique.iter().all(|&own| pairs.contains(&[own, other])));
            common.map(|other| [clique, &[other][..]].concat()).collect::<Vec<_>>()
        };
        cliques = cliques.iter().flat_map(grow).collect();
        cliques.iter().flatten().collect::<BTreeSet<_>>().len()
    });
    [four, five]
}

/// Montanari 4.6: a tree for each body against one over all facets, on the settled pack.
pub fn shared_tree(film: &Film) {
    let (mut stage, clip) = (Stage::new(film, false, Levels::ALL), &film.clips[film.clips.len() - 1]);
    clip[..clip.len() - 1].iter().for_each(|frame| _ = stage.step(frame));
    let frame = &clip[clip.len() - 1];
    let ((_, step), (facets, listing)) = (timed(|| stage.step(frame)), timed(|| stage.scene.near_facets(REACH)));
    let mut boxes = Vec::new();
    let mut place = || {
        boxes.clear();
        for (mesh, pose) in film.bodies.iter().filter_map(|(shape, _)| Mesh::of(shape)).zip(frame) {
            let placed: Vec<_> = mesh.vertices().iter().map(|&vertex| pose.transform_point(vertex)).collect();
            boxes.extend(
                mesh.triangles().iter().map(|corners| Aabb::from_points(corners.map(|at| placed[at as usize]))),
            );
        }
    };
    place();
    let ((), placing) = timed(place);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("there is a thread");
    let (_, searching) = pool
        .install(|| timed(|| black_box(feeler_scene::near_pairs_up_to(&boxes, REACH, usize::MAX, |_| true).unwrap())));
    let ([four, five], count) = (in_cliques(&stage.scene), facets.map_or(0, |facets| facets.len()));
    println!("The settled pack, in which {four} bodies are among four that all touch, and {five} among five:");
    println!(
        "  a tree for each body: {step:.2} ms for the step, and {listing:.2} ms to list {count} pairs of near facets"
    );
    println!(
        "  one tree of {} facets: {placing:.2} ms for their boxes, and {searching:.0} ms to build and search it",
        boxes.len()
    );
}

pub fn threads(film: &Film) {
    const PASSES: usize = 5;
    let film = film.tiled(10, WARM_UP + 10);
    let (warm_up, frames) = film.clips[0].split_at(WARM_UP);
    let pools =
        [1, 2].map(|count| rayon::ThreadPoolBuilder::new().num_threads(count).build().expect("there are threads"));
    let (mut stage, mut best) = (Stage::new(&film, true, Levels::ALL), [f64::INFINITY; 2]);
    let mut play = |frames: &[Frame]| {
        let start = Instant::now();
        frames.iter().for_each(|frame| _ = stage.step(frame));
        1e3 * start.elapsed().as_secs_f64() / frames.len() as f64
    };
    for turn in (0..2 * PASSES).map(|pass| pass % 2) {
        best[turn] = best[turn].min(pools[turn].install(|| [warm_up, frames].map(&mut play)[1]));
    }
    println!("A step of {} bodies by the clock, in the best of {PASSES} passes:", film.bodies.len());
    println!("  one thread {:.2} ms, two threads {:.2} ms: {:.2}x", best[0], best[1], best[0] / best[1]);
    // A thread outside the pool sleeps through all that is shared out, so its own time is the serial part.
    play(warm_up);
    let all = ProcessTime::now();
    let serial = timed(|| play(frames)).1 / (1e3 * all.elapsed().as_secs_f64());
    println!(
        "  {:.1}% of the CPU time is serial, which allows two threads {:.2}x",
        100.0 * serial,
        2.0 / (1.0 + serial)
    );
}

/// The bytes that the process has in memory, where the system tells.
fn resident() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(1024.0 * line.split_whitespace().next()?.parse::<f64>().ok()?)
}

pub fn scale(film: &Film) {
    println!("Copies of the pack on one thread, for each body:");
    println!("   bodies  first step  later steps  bytes counted  bytes resident");
    // Each scene is kept, so that the next cannot take over its memory.
    let mut kept = Vec::new();
    for (copies, frames) in [(4, 20), (40, 8), (400, 5)] {
        let (film, before) = (film.tiled(copies, frames), resident());
        let (mut stage, count) = (Stage::new(&film, false, Levels::ALL), film.bodies.len() as f64);
        let times: Vec<_> = film.clips[0].iter().map(|frame| 1e3 * timed(|| stage.step(frame)).1 / count).collect();
        let (first, later) = (times[0], times[2..].iter().sum::<f64>() / (frames - 2) as f64);
        let counted = diagnostics::memory(&stage.scene) as f64 / count;
        let grown = resident().zip(before).map_or("-".into(), |(now, before)| format!("{:.0}", (now - before) / count));
        println!("  {count:>7} {first:>8.1} µs {later:>9.1} µs {counted:>14.0} {grown:>15}");
        kept.push((film, stage));
    }
}
