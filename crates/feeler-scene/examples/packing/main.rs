//! Concave grains settle in a box under a lid, as in chapter 5 of Montanari's thesis. His two falling grains come first.
//!
//! `cargo run --release -p feeler-scene --example packing -- [--grains N] [--mesh FINENESS] [--output FILE]`

mod bulk;
mod dynamics;
mod fall;
mod pack;
mod section;
mod shapes;
mod vtk;

use feeler_mesh::Mesh;
use feeler_scene::Counters;
use pack::{FINE, Pack, REACH};
use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

const USAGE: &str = "usage: packing [--full | --grains N] [--mesh FINENESS] [--output FILE]
  --full      2,400 grains, as in the thesis; the default
  --grains N  from 10 to 20,000 grains
  --mesh      coarse, medium or fine, which is the default: 20, 80 or 320 triangles
  --output    where to write the settled grains; the default is packing.vtk. FILE.svg gets a picture of a section";
const FULL: usize = 2400;
/// The longest with which the contacts are still stiff enough to keep the bare grains of a full pack apart.
const TIME_STEP: f64 = 5e-5;
const STEPS_PER_LINE: usize = 250;
const MAX_STEPS: usize = 40_000;
/// The pack has settled when it moves at less than this share of the speed of falling.
const CALM: f64 = 0.02;

struct Options {
    grains: usize,
    levels: u32,
    output: PathBuf,
}

fn options() -> Result<Options, String> {
    let (mut grains, mut levels, mut output) = (FULL, FINE, PathBuf::from("packing.vtk"));
    let mut args = std::env::args_os().skip(1);
    while let Some(arg) = args.next() {
        match arg.to_str() {
            Some("--full") => grains = FULL,
            Some("--grains") => {
                let count = args.next().and_then(|count| count.to_str()?.parse().ok());
                grains =
                    count.filter(|count| (10..=20_000).contains(count)).ok_or("--grains needs a count in range")?;
            }
            Some("--mesh") => {
                let name = args.next().unwrap_or_default();
                let level = ["coarse", "medium", "fine"].iter().position(|&known| name == known);
                levels = level.ok_or("--mesh needs coarse, medium or fine")? as u32;
            }
            Some("--output") => output = args.next().ok_or("--output needs a path")?.into(),
            _ => return Err(format!("unknown argument {}", arg.display())),
        }
    }
    match output.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Some(folder) => Err(format!("there is no folder {}", folder.display())),
        None => Ok(Options { grains, levels, output }),
    }
}

fn coordination_number(pack: &Pack) -> f64 {
    f64::from(pack.coordination().iter().sum::<u32>()) / pack.grains.len() as f64
}

/// Steps until the pack is at rest, and sums the counters.
fn settle(pack: &mut Pack) -> Result<Counters, Box<dyn Error>> {
    let (start, mut total) = (Instant::now(), Counters::default());
    eprintln!("  step  seconds  void ratio  coordination  speed");
    for step in 1..=MAX_STEPS {
        pack.world.step()?;
        total += pack.world.scene.counters();
        if step % STEPS_PER_LINE == 0 {
            let (seconds, voids, touching) =
                (start.elapsed().as_secs_f64(), pack.void_ratio(), coordination_number(pack));
            eprintln!("{step:>6} {seconds:>8.1} {voids:>11.3} {touching:>13.2} {:>5.1}%", 100.0 * pack.unrest());
            if pack.unrest() < CALM {
                return Ok(total);
            }
        }
    }
    Err(format!("the pack has not settled after {MAX_STEPS} steps").into())
}

/// No grain has left the box, or sunk into another body further than contacts reach.
fn check(pack: &mut Pack) -> Result<(), Box<dyn Error>> {
    pack.world.scene.step()?;
    let scene = &pack.world.scene;
    for &grain in &pack.grains {
        let bounds = scene.shape(grain)?.bounding_box(scene.pose(grain)?).grown(-REACH);
        assert!(
            bounds.min.abs().max(bounds.max.abs()).truncate().max_element() < 0.5 * pack.width,
            "{grain} is outside"
        );
        assert!(bounds.min.z > 0.0 && bounds.max.z < pack.height(), "{grain} is outside");
    }
    for ([a, b], _) in scene.overlaps()? {
        assert!(!scene.contacts_between(a, b)?.is_empty(), "{a} and {b} overlap without a contact");
    }
    assert!(pack.void_ratio() > 0.3 && coordination_number(pack) > 3.0, "the pack is not one of touching grains");
    Ok(())
}

fn run() -> Result<(), Box<dyn Error>> {
    if std::env::args_os().any(|arg| arg == "--help" || arg == "-h") {
        println!("{USAGE}");
        return Ok(());
    }
    let Options { grains, levels, output } = options().map_err(|error| format!("{error}\n{USAGE}"))?;

    let falling = fall::run(|_| {})?;
    println!("two falling grains");
    print_saving("each pair that is apart", falling.gjk_calls, fall::calls_by_brute_force(&falling));
    println!("                     the thesis: 2769 of 60734, 95% fewer\n");

    let mut pack = Pack::new(grains, levels, 1)?;
    pack.world.time_step = TIME_STEP;
    let total = settle(&mut pack)?;
    check(&mut pack)?;
    let is_picture = output.extension().is_some_and(|extension| extension == "svg");
    let text = if is_picture { section::svg(&pack)? } else { vtk::text(&pack)? };
    feeler_io::write_whole(&output, |file| file.write_all(text.as_bytes()))
        .map_err(|error| format!("cannot write {}: {error}", output.display()))?;

    let triangles = Mesh::of(pack.world.scene.shape(pack.grains[0])?).map_or(0, |mesh| mesh.triangles().len());
    println!("{grains} grains of {triangles} triangles, written to {}", output.display());
    println!("void ratio           {:.3}; the thesis: 0.4 on fine meshes, over 0.6 on coarse ones", pack.void_ratio());
    if let Some(ratio) = bulk::void_ratio(&pack)? {
        println!("away from the walls  {ratio:.3}");
    }
    println!("coordination number  {:.2}; the thesis: 8.02 to 9.25", coordination_number(&pack));
    print_saving("each pair that is apart", total.gjk_calls, fall::calls_by_brute_force(&total));
    print_saving("those of the broad phase", total.gjk_calls, total.broad_pairs - total.held);
    println!("narrow searches      {} of {} pairs of the broad phase", total.narrow_searches, total.broad_pairs);
    Ok(())
}

fn print_saving(pairs: &str, calls: u64, plain: u64) {
    let saved = 100.0 * (1.0 - calls as f64 / plain as f64);
    println!("calls of GJK         {calls} of {plain}, {saved:.2}% fewer than one a step for {pairs}");
}

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}
