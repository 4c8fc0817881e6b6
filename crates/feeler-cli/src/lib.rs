//! The `feeler` command: arguments, tables, JSON and the HTML report. `docs/cli.md` is its manual.
//!
//! Imports run one way: `commands`, then `html`, then `input`, then `args`, then `output` and the rest.

mod args;
mod commands;
mod html;
mod input;
#[allow(missing_docs)]
mod outcome;
mod output;
#[doc(hidden)]
pub mod pages;
mod status;
mod summary;
mod survey;

use anyhow::{Context, Result};
use args::{Common, Pair};
use clap::Parser;
use commands::{batch, clearance, crossings, demo, deviation, info, pair, simplify, sweep};
use output::Out;
use status::{BAD_INPUT, Status};
use std::ffi::OsString;

const AFTER_HELP: &str = "\
Files are STEP, STL, OBJ, PLY, OFF, XYZ, 3MF, glTF or COLLADA. Lengths become millimetres where the format has a unit.

Exit status: 0 done; 1 a clash, a gap under --min or a crossing was found; 2 bad input; 3 a search was incomplete,
or an answer is not certified.";

#[derive(clap::Parser)]
#[command(name = "feeler", bin_name = "feeler", version, after_help = AFTER_HELP)]
#[command(about = "How far apart two bodies are, and where they are about to touch")]
struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Sweep a peg into a hole, from built-in parts
    Demo(demo::Args),
    /// What a file holds, its size, unit and tolerance, and what was repaired
    Info(info::Args),
    /// The minimum distance between two shapes, where it is, and whether they touch or overlap
    Distance(Pair),
    /// Every local minimum of the distance between two shapes, under a cut-off
    Contacts(pair::ContactsArgs),
    /// The distance, and the contacts, at each frame as B follows a path
    Sweep(sweep::Args),
    /// Answer a file of queries: one JSON object a line, in and out
    Batch(batch::Args),
    /// Every pair of parts that clashes, touches or is too close, at rest or through a motion
    Clearance(Box<clearance::Args>),
    /// How far the points of a scan lie outside or inside a part
    Deviation(deviation::Args),
    /// The pairs of triangles that cross within one mesh
    #[command(name = "self")]
    Crossings(crossings::Args),
    /// Write a mesh without the triangles that another body can never touch
    Simplify(simplify::Args),
}

/// Runs the command, and returns its exit status. The first argument is the program's name. It starts rayon's global
/// pool, so a process can call it only once.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    match dispatch(Args::parse_from(arguments)) {
        Ok(status) => {
            if status == Status::Incomplete {
                output::warn("a search ran out of its budget, so the answer is incomplete; --budget raises it");
            }
            status.code()
        }
        Err(error) => {
            output::tell("error", format_args!("{error:#}"));
            BAD_INPUT
        }
    }
}

fn dispatch(Args { command, common }: Args) -> Result<Status> {
    // This thread works too, so that one thread means one.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(common.threads.map_or(0, usize::from)).use_current_thread();
    pool.build_global().context("cannot start the threads; try a lower --threads")?;
    let mut out = Out::default();
    let status = match &command {
        Command::Demo(args) => demo::run(args, &common, &mut out),
        Command::Info(args) => info::run(args, &common, &mut out),
        Command::Distance(args) => pair::distance(args, &common, &mut out),
        Command::Contacts(args) => pair::contacts(args, &common, &mut out),
        Command::Sweep(args) => sweep::run(args, &common, &mut out),
        Command::Batch(args) => batch::run(args, &common, &mut out),
        Command::Clearance(args) => clearance::run(args, &common, &mut out),
        Command::Deviation(args) => deviation::run(args, &common, &mut out),
        Command::Crossings(args) => crossings::run(args, &common, &mut out),
        Command::Simplify(args) => simplify::run(args, &common, &mut out),
    };
    out.flush()?;
    status
}
