//! The `feeler` binary.

fn main() -> std::process::ExitCode {
    feeler_cli::run(std::env::args_os()).into()
}
