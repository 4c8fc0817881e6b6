//! Progress of long work.

use indicatif::{ProgressBar, ProgressStyle};
use std::io::IsTerminal;
use std::time::Duration;

/// A bar on standard error, if that is a terminal. It clears itself when dropped.
pub struct Progress(Option<ProgressBar>);

impl Progress {
    pub fn new(what: &'static str, total: usize) -> Self {
        Self::start(what, total, "{spinner} {msg} {wide_bar} {human_pos}/{human_len}, {eta} left")
    }

    pub fn hidden() -> Self {
        Self(None)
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
