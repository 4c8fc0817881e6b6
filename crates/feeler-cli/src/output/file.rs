//! Output files, which are written whole or not at all.

use anyhow::{Context, Result, ensure};
use signal_hook::consts::{SIGINT, SIGTERM};
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

/// A write looks for Ctrl-C after each so many bytes.
const CHUNK: usize = 1 << 20;

pub struct OutputFile {
    /// As the user gave it.
    name: PathBuf,
    /// With links followed, so that a link stays one.
    target: PathBuf,
}

impl OutputFile {
    /// The file of a page or a report. It replaces only its like, since `--html *.step` is a slip of the hand.
    pub fn new(name: &Path, inputs: &[&Path]) -> Result<Self> {
        let file = Self::of_any_kind(name, inputs)?;
        let is_free = file.is_device() || file.holds_a_report();
        ensure!(is_free, "{}: the output would overwrite a file of another kind; choose another name", name.display());
        Ok(file)
    }

    /// Checks, before any long work, that the file can be written and is none of the inputs.
    pub fn of_any_kind(name: &Path, inputs: &[&Path]) -> Result<Self> {
        let file = Self { name: name.to_owned(), target: fs::canonicalize(name).unwrap_or_else(|_| name.to_owned()) };
        let is_input = inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == file.target));
        ensure!(!is_input, "{}: the output would overwrite an input", name.display());
        ensure!(!file.target.is_dir(), "{}: cannot be written: it is a folder", name.display());
        ensure!(file.folder().is_dir(), "{}: cannot be written: its folder does not exist", name.display());
        feeler_io::check_writable(&file.target).with_context(|| file.failure())?;
        Ok(file)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let fill = |out: &mut dyn Write| {
            bytes.chunks(CHUNK).try_for_each(|chunk| match INTERRUPTS.caught.load(Ordering::SeqCst) {
                0 => out.write_all(chunk),
                _ => Err(io::Error::other("it was interrupted")),
            })
        };
        let write = || feeler_io::write_whole(&self.target, fill);
        // A pipe leaves no draft, and may block for ever.
        if self.is_device() { write() } else { INTERRUPTS.deferred(write) }.with_context(|| self.failure())
    }

    /// Whether there is nothing to lose: no file, an empty one, a page or JSON by its name or its start, or JUnit XML.
    fn holds_a_report(&self) -> bool {
        let mut head = Vec::new();
        if fs::File::open(&self.target).and_then(|file| file.take(64).read_to_end(&mut head)).is_err() {
            return !self.target.exists();
        }
        let head = head.trim_ascii_start().to_ascii_lowercase();
        let extension = self.target.extension().unwrap_or_default().to_ascii_lowercase();
        let is_named = extension == "html" || extension == "htm" || extension == "json";
        let is_json = head.starts_with(b"{") && extension != "gltf" && extension != "jsonl";
        head.is_empty()
            || head.starts_with(b"<!doctype html")
            || is_json
            || head.split(|&byte| byte == b'<').any(|tag| tag.starts_with(b"testsuite"))
            || (is_named && !head.starts_with(b"iso-10303"))
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let place =
            |file: &Self| (fs::canonicalize(file.folder()).ok(), file.target.file_name().map(ToOwned::to_owned));
        place(self) == place(other)
    }

    /// A pipe or a device is written to, never replaced.
    fn is_device(&self) -> bool {
        fs::metadata(&self.target).is_ok_and(|found| !found.is_file())
    }

    fn folder(&self) -> &Path {
        self.target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
    }

    fn failure(&self) -> String {
        format!("{}: cannot be written", self.name.display())
    }
}

/// Ctrl-C and the request to terminate, which must wait until a write has removed its draft.
struct Interrupts {
    /// Whether a signal ends the program at once, as it does outside a write.
    is_fatal: Arc<AtomicBool>,
    /// The signal that came, or 0.
    caught: Arc<AtomicUsize>,
}

static INTERRUPTS: LazyLock<Interrupts> = LazyLock::new(|| {
    let interrupts = Interrupts { is_fatal: Arc::new(true.into()), caught: Arc::default() };
    for signal in [SIGINT, SIGTERM] {
        // Without the handlers the file is still written whole or not at all.
        let _ = signal_hook::flag::register_conditional_default(signal, interrupts.is_fatal.clone())
            .and_then(|_| signal_hook::flag::register_usize(signal, interrupts.caught.clone(), signal as usize));
    }
    interrupts
});

impl Interrupts {
    fn deferred(&self, write: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        self.is_fatal.store(false, Ordering::SeqCst);
        let written = write();
        self.is_fatal.store(true, Ordering::SeqCst);
        match self.caught.load(Ordering::SeqCst) {
            0 => written,
            signal => signal_hook::low_level::emulate_default_handler(signal as i32),
        }
    }
}
