//! The `feeler` command: arguments, tables, JSON and the HTML report. `docs/cli.md` is its manual.

mod args;
mod commands;
mod html;
mod input;
mod output;

use anyhow::{Context, Result};
use args::{Args, Command};
use clap::Parser;
use output::Out;
use std::process::ExitCode;

/// How a command ended. Of two, the later one counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    /// A clash, a gap under the limit, or a crossing.
    Found = 1,
    Incomplete = 3,
}

const BAD_INPUT: u8 = 2;

impl Status {
    fn of(found: bool, complete: bool) -> Self {
        match (found, complete) {
            (_, false) => Self::Incomplete,
            (true, _) => Self::Found,
            _ => Self::Done,
        }
    }
}

fn main() -> ExitCode {
    match run(Args::parse()) {
        Ok(status) => {
            if status == Status::Incomplete {
                output::warn("a search ran out of its budget, so the answer is incomplete; --budget raises it");
            }
            ExitCode::from(status as u8)
        }
        Err(error) => {
            output::tell("error", format_args!("{error:#}"));
            ExitCode::from(BAD_INPUT)
        }
    }
}

fn run(Args { command, common }: Args) -> Result<Status> {
    // This thread works too, so that one thread means one.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(common.threads.map_or(0, usize::from)).use_current_thread();
    pool.build_global().context("cannot start the threads; try a lower --threads")?;
    let mut out = Out::default();
    let status = match &command {
        Command::Demo(args) => commands::demo::run(args, &common, &mut out),
        Command::Info(args) => commands::info::run(args, &common, &mut out),
        Command::Distance(args) => commands::pair::distance(args, &common, &mut out),
        Command::Contacts(args) => commands::pair::contacts(args, &common, &mut out),
        Command::Sweep(args) => commands::sweep::run(args, &common, &mut out),
        Command::Batch(args) => commands::batch::run(args, &common, &mut out),
        Command::Clearance(args) => commands::clearance::run(args, &common, &mut out),
        Command::Crossings(args) => commands::crossings::run(args, &common, &mut out),
        Command::Simplify(args) => commands::simplify::run(args, &common, &mut out),
    };
    out.flush()?;
    status
}
