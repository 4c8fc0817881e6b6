//! Standard output.

use super::progress::Progress;
use anyhow::{Context, Result};
use std::fmt::Display;
use std::io::{ErrorKind, Write};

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

    /// One row of CSV. Users' text must have passed `text::spreadsheet`.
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
