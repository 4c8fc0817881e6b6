//! A step of the settling pack: beside parry, on two threads, without the hull level, and from 1,000 to 100,000 bodies.
//!
//! `cargo bench -p feeler-benches --features peers --bench scene` prints the tables, then runs criterion. With the filter
//! `-- ratios` it prints the tables alone, and with `-- scale`, `peers`, `hulls`, `tree` or `threads` one of them.

#[path = "../../crates/feeler-scene/examples/packing/dynamics.rs"]
mod dynamics;
mod film;
#[expect(dead_code, reason = "only the example measures the settled pack")]
#[path = "../../crates/feeler-scene/examples/packing/pack.rs"]
mod pack;
#[cfg(feature = "peers")]
mod peer;
#[path = "../../crates/feeler-scene/examples/packing/shapes.rs"]
mod shapes;
mod tables;

use criterion::{Criterion, Throughput};
use feeler_scene::diagnostics::Levels;
use film::{Film, Frame, Stage};
use std::cell::LazyCell;
use std::time::Duration;

type Table = (&'static str, fn(&Film));

/// The scale comes first, while there is no freed memory for it to use.
const TABLES: &[Table] = &[
    ("scale", tables::scale),
    #[cfg(feature = "peers")]
    ("peers", tables::peers),
    ("hulls", tables::hulls),
    ("tree", tables::shared_tree),
    ("threads", tables::threads),
];

/// A clip from two thirds of the way through, forwards and backwards for ever.
fn to_and_fro(film: &Film) -> impl Iterator<Item = &Frame> {
    let clip = &film.clips[2 * film.clips.len() / 3];
    clip.iter().chain(clip.iter().rev()).cycle()
}

fn main() {
    let (recording, args): (_, Vec<_>) = (LazyCell::new(film::record), std::env::args().skip(1).collect());
    let has = |word: &str| args.iter().any(|arg| arg == word);
    let all = has("ratios") || args == ["--bench"];
    if all {
        tables::savings(&recording.2);
    }
    TABLES.iter().filter(|(name, _)| all || has(name)).for_each(|(_, print)| print(&recording.0));

    let brief = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(300));
    let mut criterion = brief.measurement_time(Duration::from_secs(2)).configure_from_args();
    let mut group = criterion.benchmark_group("pack step");
    group.throughput(Throughput::Elements(1));
    group.bench_function("feeler", |bencher| {
        let (mut stage, mut frames) = (Stage::new(&recording.0, false, Levels::ALL), to_and_fro(&recording.0));
        frames.by_ref().take(film::WARM_UP).for_each(|frame| _ = stage.step(frame));
        bencher.iter(|| frames.next().map(|frame| stage.step(frame)));
    });
    #[cfg(feature = "peers")]
    group.bench_function("parry", |bencher| {
        let (mut peer, mut frames) = (peer::Peer::new(&recording.0), to_and_fro(&recording.0));
        frames.by_ref().take(film::WARM_UP).for_each(|frame| _ = peer.step(frame));
        bencher.iter(|| frames.next().map(|frame| peer.step(frame)));
    });
    group.finish();
    criterion.final_summary();
}
