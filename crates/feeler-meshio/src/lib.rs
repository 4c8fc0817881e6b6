//! Reads STL, OBJ, PLY and OFF files into [`Mesh`]es, and writes STL, OBJ and PLY.
//!
//! The format is told from the content, and coordinates are read as `f64`. Nothing is dropped in silence: what a file
//! holds besides facets is named in the warnings, and a damaged file is an error that says where and why.
//!
//! ```
//! use feeler_meshio::{Format, Reader};
//!
//! let file = Reader::new().read_bytes(b"v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nf 1 2 3 4\n")?;
//! assert_eq!((file.format(), file.mesh().area()), (Format::Obj, 2.0));
//!
//! let mut stl = Vec::new();
//! feeler_meshio::write_to(&mut stl, file.mesh(), Format::Stl)?;
//! assert_eq!(Reader::new().read_bytes(&stl)?.mesh().area(), 2.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod format;
mod obj;
mod off;
mod ply;
mod reader;
mod soup;
mod stl;
mod text;
mod write;

pub use error::{Place, ReadError, WriteError};
pub use feeler_mesh::{DVec3, Mesh};
pub use format::Format;
pub use reader::{MeshFile, Reader, read};
pub use write::{write, write_to};
