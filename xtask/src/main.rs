//! The chores of the repository. Run `cargo xtask --help`.

mod alone;
mod api;
mod bench;
mod fixtures;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "The chores of the repository")]
enum Task {
    /// Record the public API of a release, which the tests then hold later versions to
    Api(api::Options),
    /// Run the example of each low crate in a project outside the workspace that depends on that crate alone
    Alone,
    /// Run benchmarks, save their results, and compare them with a baseline or with other libraries
    Bench(bench::Options),
    /// Write the generated test data again
    Fixtures(fixtures::Options),
    /// Hold the answers on random solids against the verifier
    #[command(disable_help_flag = true)]
    Hunt {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
}

fn main() -> ExitCode {
    let done = match Task::parse() {
        Task::Api(options) => api::run(&options),
        Task::Alone => alone::run(),
        Task::Bench(options) => bench::run(&options),
        Task::Fixtures(options) => fixtures::run(&options),
        Task::Hunt { arguments } => hunt(&arguments),
    };
    done.inspect_err(|error| eprintln!("error: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// The hunt is a program of `tests/`, so that the other chores need not build the library. It keeps its assertions.
fn hunt(arguments: &[OsString]) -> Result<()> {
    let run = ["run", "--quiet", "--package", "feeler-tests", "--example", "hunt", "--"];
    let status = cargo().args(run).args(arguments).status().context("cannot run cargo")?;
    ensure!(status.success(), "the hunt ended with {status}");
    Ok(())
}

/// The top of the repository.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the repository")
}

fn target_dir() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(root());
    command
}

/// Runs a program, which must succeed, and returns what it prints unless that is sent elsewhere.
fn output_of(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed with {}", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
