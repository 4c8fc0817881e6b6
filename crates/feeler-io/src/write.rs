//! Files that are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Writes a draft beside the file, and puts it in the file's place if `write` succeeds.
///
/// An old file's permissions are kept, and a link goes on pointing at its file. A pipe or a device is written to
/// directly, since it must not be replaced.
pub fn write_whole<E: From<io::Error>>(
    file: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let fill = |file: &File| -> Result<(), E> {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        Ok(out.flush()?)
    };
    let target = target(file);
    let old = fs::metadata(&target).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fill(&File::options().write(true).open(&target)?);
    }

    // The permissions come first, so that a private file's content is never open to others.
    let draft = draft(&target)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    fill(draft.as_file())?;
    draft.as_file().sync_all()?;
    draft.persist(&target).map_err(io::Error::from)?;
    Ok(())
}

/// Checks, before long work, that [`write_whole`] will be able to make its draft.
pub fn check_writable(file: &Path) -> io::Result<()> {
    let target = target(file);
    if fs::metadata(&target).is_ok_and(|old| !old.is_file()) { Ok(()) } else { draft(&target).map(drop) }
}

fn target(file: &Path) -> PathBuf {
    fs::canonicalize(file).unwrap_or_else(|_| file.to_owned())
}

/// A rename is only atomic within one file system, so the draft stands beside its target. It is made as any new file is,
/// and not as a private one.
fn draft(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    tempfile::Builder::new().prefix(".feeler-").make_in(folder, |path| File::create_new(path))
}
