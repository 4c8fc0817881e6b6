//! Concave grains settle in a box under a lid, as in chapter 5 of Montanari's thesis.
//!
//! `cargo run --release -p feeler-scene --example packing -- [--full | --grains N] [--output FILE.vtk]`

mod dynamics;
mod pack;
mod shapes;
mod vtk;

use feeler_mesh::Mesh;
use feeler_scene::Counters;
use pack::{Pack, REACH};
use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

const USAGE: &str = "usage: packing [--full | --grains N] [--output FILE.vtk]
  --full      2,400 grains, instead of 150
  --grains N  from 10 to 20,000 grains
  --output    where to write the settled grains; the default is packing.vtk";
const STEPS_PER_LINE: usize = 250;
const MAX_STEPS: usize = 40_000;
/// The pack has settled when it moves at less than this share of the speed of falling.
const CALM: f64 = 0.02;

fn options() -> Result<(usize, PathBuf), String> {
    let (mut grains, mut output, mut args) = (150, PathBuf::from("packing.vtk"), std::env::args_os().skip(1));
    while let Some(arg) = args.next() {
        match arg.to_str() {
            Some("--full") => grains = 2400,
            Some("--grains") => {
                let count = args.next().and_then(|count| count.to_str()?.parse().ok());
                grains =
                    count.filter(|count| (10..=20_000).contains(count)).ok_or("--grains needs a count in range")?;
            }
            Some("--output") => output = args.next().ok_or("--output needs a path")?.into(),
            _ => return Err(format!("unknown argument {}", arg.display())),
        }
    }
    match output.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Some(folder) => Err(format!("there is no folder {}", folder.display())),
        None => Ok((grains, output)),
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
    let (grains, output) = options().map_err(|error| format!("{error}\n{USAGE}"))?;
    let mut pack = Pack::new(grains, 1)?;
    let total = settle(&mut pack)?;
    check(&mut pack)?;
    vtk::write(&output, &pack)?;

    let triangles = Mesh::of(pack.world.scene.shape(pack.grains[0])?).map_or(0, |mesh| mesh.triangles().len());
    let saved = |done: u64| 100.0 * (1.0 - done as f64 / total.broad_pairs as f64);
    println!("{grains} grains of {triangles} triangles, written to {}", output.display());
    println!("void ratio           {:.3}", pack.void_ratio());
    println!("coordination number  {:.2}", coordination_number(&pack));
    println!("broad phase          {} pairs of {}", total.broad_pairs, total.all_pairs);
    println!("GJK                  {} calls: {:.1}% fewer than one a pair", total.gjk_calls, saved(total.gjk_calls));
    println!("narrow search        {} pairs: {:.1}% fewer", total.narrow_searches, saved(total.narrow_searches));
    Ok(())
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
