//! Warnings and errors.

use super::text;
use std::fmt::Display;
use std::io::Write;

/// Prints one line on standard error.
pub fn tell(kind: &str, message: impl Display) {
    // Where that fails too, there is no place left to say so.
    let _ = writeln!(std::io::stderr(), "{kind}: {}", text::printable(&message.to_string()));
}

pub fn warn(message: impl Display) {
    tell("warning", message);
}
