//! Everything that leaves the program: standard output, messages, progress and files.

pub mod file;
pub mod json;
mod message;
mod progress;
mod stdout;
pub mod text;

pub use message::{tell, warn};
pub use progress::Progress;
pub use stdout::Out;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Table,
    Json,
    Csv,
}
