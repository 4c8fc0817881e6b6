//! The ironing benchmark of Montanari's section 4.5. An elastic block turns at 1 rad/s over a concave elastic body, with
//! penalty contact and no friction: once with Feeler's search, and once with brute force. The impact of two bars, from
//! his section 4.3.3, first checks the solver. Units are SI.
//!
//! With a folder as its argument, it also writes a picture there that plays the motion.

mod bars;
mod brute;
mod elastic;
mod picture;
mod slide;
mod world;

use slide::{DURATION, Slide};
use world::{Outcome, Search};

fn main() -> Outcome<()> {
    let impact = bars::collide()?;
    println!("two bars                    found    exact");
    println!(
        "  they part after, ms     {:>7.2}  {:>7.2}",
        1e3 * impact.parting,
        1e3 * bars::PARTING_IN_TRANSITS * impact.transit
    );
    println!("  the first goes on, m/s  {:>7.4}  {:>7.4}", impact.speeds[0], 0.0);
    println!("  the second, m/s         {:>7.4}  {:>7.4}", impact.speeds[1], 0.5 * bars::SPEED);
    impact.check();

    let (ours, brute) = (Slide::run(Search::Feeler, DURATION)?, Slide::run(Search::BruteForce, DURATION)?);
    let [path, energy] = ours.differences(&brute);
    println!("\nironing, {} steps", ours.samples.len());
    println!("  the block has turned by {:.3} rad in {DURATION} s", ours.turn());
    println!("  up to {} nodes press, and sink by {:.3} mm at most", ours.most_pressed(), 1e3 * ours.deepest());
    println!("  the total energy stays within {:.3}%", 100.0 * ours.energy_drift());
    println!("  brute force differs by {path:.1e} m in the path, and by {energy:.1e} of the kinetic energy");
    println!(
        "  a step's search takes {:.1} µs, and {:.1} µs by brute force",
        ours.search_micros(),
        brute.search_micros()
    );
    ours.check(&brute);

    if let Some(folder) = std::env::args_os().nth(1) {
        let file = std::path::Path::new(&folder).join("ironing.svg");
        std::fs::create_dir_all(&folder)?;
        std::fs::write(&file, picture::film(&ours)?)?;
        println!("\nWrote {}, which plays in a browser.", file.display());
    }
    Ok(())
}

#[test]
fn two_bars_part_after_four_transits() -> Outcome<()> {
    bars::collide()?.check();
    Ok(())
}

#[test]
fn the_start_of_the_slide_is_the_same_by_brute_force() -> Outcome<()> {
    let seconds = DURATION / 8.0;
    Slide::run(Search::Feeler, seconds)?.check(&Slide::run(Search::BruteForce, seconds)?);
    Ok(())
}
