//! Reads STEP files (AP203, AP214 and AP242) into exact solids and assemblies.

mod assembly;
mod error;
mod geometry;
mod limits;
mod notes;
mod part21;
mod reader;
mod structure;
mod topology;
mod units;

pub use assembly::{Assembly, Instance, SelectError};
pub use error::{ErrorKind, StepError};
pub use reader::Reader;

/// Reads the file at a path, as [`Reader::new`] would.
pub fn read(path: impl AsRef<std::path::Path>) -> Result<Assembly, StepError> {
    Reader::new().read(path)
}
