//! What Feeler's readers and writers share. It knows no geometry and no format of any.
//!
//! This crate is plumbing for its sisters: it is no part of Feeler's API, and may change in any release.

#[cfg(feature = "read")]
mod archive;
#[cfg(feature = "text")]
mod document;
#[cfg(feature = "read")]
pub mod link;
mod select;
#[cfg(feature = "text")]
pub mod text;
pub mod tree;
#[cfg(feature = "text")]
mod unpack;
#[cfg(feature = "write")]
mod write;

#[cfg(feature = "read")]
pub use archive::Archive;
#[cfg(feature = "text")]
pub use document::{Document, read_all, read_file};
pub use select::{SelectError, select};
#[cfg(feature = "write")]
pub use write::{check_writable, write_whole};
