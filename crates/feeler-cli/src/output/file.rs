//! Output files, which are written whole or not at all.

use anyhow::{Context, Result, ensure};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

pub struct OutputFile {
    /// As the user gave it.
    name: PathBuf,
    /// With links followed, so that a link stays one.
    target: PathBuf,
}

impl OutputFile {
    /// Checks, before any long work, that the file can be written and is none of the inputs.
    pub fn new(name: &Path, inputs: &[&Path]) -> Result<Self> {
        let file = Self { name: name.to_owned(), target: fs::canonicalize(name).unwrap_or_else(|_| name.to_owned()) };
        let is_input = inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == file.target));
        ensure!(!is_input, "{}: the output would overwrite an input", name.display());
        ensure!(!file.target.is_dir(), "{}: cannot be written: it is a folder", name.display());
        ensure!(file.folder().is_dir(), "{}: cannot be written: its folder does not exist", name.display());
        if !file.is_device() {
            file.temporary().with_context(|| file.failure())?;
        }
        Ok(file)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let replace = || {
            let mut temporary = self.temporary()?;
            if let Ok(old) = fs::metadata(&self.target) {
                temporary.as_file().set_permissions(old.permissions())?;
            }
            temporary.as_file_mut().write_all(bytes)?;
            temporary.as_file().sync_all()?;
            temporary.persist(&self.target).map(drop).map_err(io::Error::from)
        };
        if self.is_device() { fs::write(&self.target, bytes) } else { replace() }.with_context(|| self.failure())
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

    /// A new file beside the target, since a rename is only atomic within one file system.
    fn temporary(&self) -> io::Result<NamedTempFile> {
        tempfile::Builder::new().prefix(".feeler-").make_in(self.folder(), |path| fs::File::create_new(path))
    }

    fn failure(&self) -> String {
        format!("{}: cannot be written", self.name.display())
    }
}
