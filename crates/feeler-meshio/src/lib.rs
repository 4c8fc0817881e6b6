//! Reads STL, OBJ, PLY, OFF, XYZ, 3MF, glTF and COLLADA files into [`Mesh`]es, and writes STL, OBJ and PLY.
//!
//! [`read`] gives one mesh of all that a file holds. [`Reader::read_assembly`] keeps its parts, names and instances.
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

mod assembly;
mod collada;
mod error;
mod format;
mod gltf;
mod limits;
mod obj;
mod off;
mod ply;
mod reader;
mod scene;
mod soup;
mod stl;
mod text;
mod three_mf;
mod write;
mod xml;
mod xyz;

pub use assembly::{MeshAssembly, PlacedMesh};
pub use error::{Place, ReadError, WriteError};
pub use feeler_io::SelectError;
pub use feeler_mesh::{DVec3, Mesh};
pub use format::Format;
pub use reader::{MeshFile, Reader, read};
pub use write::{write, write_to};
