//! The hunt for wrong answers, which `cargo xtask hunt` runs.
//!
//! It models solids at random, drives them into near contact, and holds each answer against the verifier. A failure is
//! shrunk, and printed as a `Case` that can be pasted into `found.rs`.

mod facets;
mod families;
#[cfg(test)]
mod found;
#[cfg(test)]
mod mating;
mod modelling;
mod recipe;
mod thread;
mod trial;
mod walk;
mod workshop;

use clap::{Parser, ValueEnum};
use families::Family;
use feeler_tests::Fault;
use rayon::prelude::*;
use std::ops::Range;
use std::process::ExitCode;
use trial::{Case, Tally};
use walk::{POSES_OF_PAIR, walk};

#[derive(Parser)]
#[command(bin_name = "cargo xtask hunt", about = "Hold the answers on random solids against the verifier")]
struct Options {
    /// The same seed gives the same solids
    seed: u64,
    /// About how many poses to try
    #[arg(long, value_name = "N", default_value_t = 20_000)]
    poses: u64,
    /// Try only the pair with this number
    #[arg(long, value_name = "NUMBER", conflicts_with = "poses")]
    pair: Option<u32>,
    /// Try only pairs of this kind
    #[arg(long)]
    family: Option<Family>,
}

fn main() -> ExitCode {
    let Options { seed, poses, pair, family } = Options::parse();
    let pairs = pair.map(u64::from).map_or(0..poses.div_ceil(POSES_OF_PAIR), |pair| pair..pair + 1);
    let (tally, failures) = hunt(seed, pairs, family);
    let ([separated, touching, overlapping], poses) = (tally.states, tally.poses());
    println!(
        "{poses} poses: {separated} separated, {touching} touching, {overlapping} overlapping, {} incomplete",
        tally.incomplete
    );
    println!("the verifier ran out of its budget on {} of the separated ones", tally.unproved);
    println!("{failures} pairs failed");
    ExitCode::from(u8::from(failures > 0))
}

/// Prints each failure as it is found, and counts them. It also names the pairs on which a query gave up.
fn hunt(seed: u64, pairs: Range<u64>, family: Option<Family>) -> (Tally, usize) {
    let option = family.and_then(|family| family.to_possible_value());
    let option = option.map_or(String::new(), |value| format!(" --family {}", value.get_name()));
    let try_pair = |pair: u64| {
        let ((tally, case, fault), again) =
            (walk(seed, pair, family), format!("cargo xtask hunt {seed}{option} --pair {pair}"));
        if tally.incomplete > 0 {
            println!("{again}: {} poses ran out of the budget\n  {:?}\n", tally.incomplete, case.recipes);
        }
        let Some(fault) = fault else { return (tally, 0) };
        let (case, Fault { kind, evidence }) = shrink(case, fault);
        println!("{again}: {kind}\n  {evidence}\n  {}\n", format!("{case:?}").replace("poses: [", "poses: vec!["));
        (tally, 1)
    };
    pairs.into_par_iter().map(try_pair).reduce(Default::default, |a, b| (a.0.plus(b.0), a.1 + b.1))
}

/// Leaves out poses and details for as long as a fault of the same kind remains.
fn shrink(mut case: Case, mut fault: Fault) -> (Case, Fault) {
    loop {
        let count = case.poses.len();
        let starts = [count.saturating_sub(1), count.saturating_sub(2), count / 2, count / 4];
        let mut tries: Vec<Case> =
            starts.map(|start| Case { poses: case.poses[start..].to_vec(), ..case.clone() }).into();
        for side in 0..2 {
            // Bodies that were made to fit must keep their forms.
            let simpler = if case.is_seated { Vec::new() } else { case.recipes[side].simpler() };
            for recipe in case.recipes[side].plainer().into_iter().chain(simpler) {
                let mut smaller = case.clone();
                smaller.recipes[side] = recipe;
                tries.push(smaller);
            }
        }

        let still_failing = |smaller: Case| {
            smaller.replay().err().filter(|again| again.kind == fault.kind).map(|again| (smaller, again))
        };
        match tries.into_iter().filter(|smaller| *smaller != case).find_map(still_failing) {
            Some(smaller) => (case, fault) = smaller,
            None => return (case, fault),
        }
    }
}

#[test]
fn a_short_hunt_finds_nothing() {
    let (tally, failures) = hunt(1, 0..40, Some(Family::Parts));
    assert_eq!(failures, 0);
    assert!(tally.states.iter().all(|&count| count > 100), "{tally:?}");
    assert!(10 * (tally.unproved + tally.incomplete) < tally.poses(), "{tally:?}");
}

#[test]
fn a_short_hunt_finds_nothing_in_any_other_family() {
    for &family in Family::value_variants().iter().filter(|&&family| family != Family::Parts) {
        let (tally, failures) = hunt(1, 0..if family == Family::Threads { 2 } else { 8 }, Some(family));
        assert_eq!(failures, 0, "{family:?}");
        assert!(
            tally.states.iter().all(|&count| count > 0) && 4 * tally.incomplete < tally.poses(),
            "{family:?}: {tally:?}"
        );
    }
}
