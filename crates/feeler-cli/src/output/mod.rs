//! Everything that leaves the program: standard output, messages, progress and files.

pub mod file;
pub mod json;
pub mod text;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};
use std::time::Duration;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Table,
    Json,
    Csv,
}

/// Standard output, gathered in one buffer.
#[derive(Default)]
pub struct Out {
    pub buffer: Vec<u8>,
    closed: bool,
}

impl Out {
    /// As much as a pipe holds.
    const CHUNK: usize = 1 << 16;

    pub fn line(&mut self, text: impl Display) {
        writeln!(self.buffer, "{text}").expect("a vector takes any bytes");
    }

    /// One line of JSON: an object with the members that `write` gives it.
    pub fn json_line(&mut self, write: impl FnOnce(&mut json::Json)) {
        json::line(&mut self.buffer, write);
    }

    /// One row of CSV. Users' text must have passed [`text::spreadsheet`].
    pub fn csv_row<T: AsRef<[u8]>>(&mut self, cells: impl IntoIterator<Item = T>) -> Result<()> {
        let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(&mut self.buffer);
        writer.write_record(cells)?;
        Ok(writer.flush()?)
    }

    /// Passes on what has gathered, if it is enough to be worth a system call.
    pub fn trickle(&mut self, progress: &Progress) -> Result<()> {
        if self.buffer.len() < Self::CHUNK { Ok(()) } else { progress.aside(|| self.flush()) }
    }

    /// A reader that has gone away, as `head` does, is no error.
    pub fn flush(&mut self) -> Result<()> {
        let mut stdout = std::io::stdout().lock();
        let written = if self.closed { Ok(()) } else { stdout.write_all(&self.buffer).and_then(|()| stdout.flush()) };
        self.buffer.clear();
        self.closed |= written.is_err();
        match written {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            other => other.context("cannot write to standard output"),
        }
    }

    /// Whether nobody reads any more.
    pub fn is_closed(&self) -> bool {
        self.closed
    }
}

/// Prints one line on standard error.
pub fn tell(kind: &str, message: impl Display) {
    // Where that fails too, there is no place left to say so.
    let _ = writeln!(std::io::stderr(), "{kind}: {}", text::printable(&message.to_string()));
}

pub fn warn(message: impl Display) {
    tell("warning", message);
}

/// A bar on standard error, if that is a terminal. It clears itself when dropped.
pub struct Progress(Option<ProgressBar>);

impl Progress {
    pub fn new(what: &'static str, total: usize) -> Self {
        Self::start(what, total, "{spinner} {msg} {wide_bar} {human_pos}/{human_len}, {eta} left")
    }

    /// Shows that work of unknown length goes on.
    pub fn during<T>(what: &'static str, work: impl FnOnce() -> T) -> T {
        let _spinner = Self::start(what, 0, "{spinner} {msg}, {elapsed}");
        work()
    }

    fn start(what: &'static str, total: usize, template: &str) -> Self {
        Self(std::io::stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template(template).expect("the template is well formed");
            let bar = ProgressBar::new(total as u64).with_style(style).with_message(what);
            bar.enable_steady_tick(Duration::from_millis(150));
            bar
        }))
    }

    pub fn advance(&self) {
        self.0.iter().for_each(|bar| bar.inc(1));
    }

    pub fn set(&self, done: usize, total: usize) {
        for bar in self.0.iter() {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
    }

    /// Takes the bar off the screen while something else is printed.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.0 {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.iter().for_each(ProgressBar::finish_and_clear);
    }
}
