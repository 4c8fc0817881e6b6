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
//!
//! # Features
//!
//! Both are on by default. Without either, [`Polygons`] reads STL, OBJ, PLY, OFF and XYZ, and no query is compiled.
//!
//! | feature | adds |
//! |---|---|
//! | `mesh` | [`Reader`], which makes a [`Mesh`], and the writers |
//! | `scenes` | the same, with 3MF, glTF, COLLADA and [`MeshAssembly`] |

// The parsers note some things that only a mesh or a scene is built from.
#![cfg_attr(not(feature = "scenes"), allow(dead_code))]

#[cfg(feature = "scenes")]
mod assembly;
#[cfg(feature = "scenes")]
mod collada;
mod content;
mod error;
mod format;
#[cfg(feature = "scenes")]
mod gltf;
mod limits;
mod obj;
mod off;
mod ply;
mod polygons;
#[cfg(feature = "mesh")]
mod reader;
#[cfg(feature = "scenes")]
mod scene;
mod soup;
mod stl;
mod text;
#[cfg(feature = "scenes")]
mod three_mf;
#[cfg(feature = "mesh")]
mod write;
#[cfg(feature = "scenes")]
mod xml;
mod xyz;

pub use error::{Place, ReadError, WriteError};
pub use feeler_geom::DVec3;
pub use format::Format;
pub use polygons::Polygons;
#[cfg(feature = "scenes")]
pub use {
    assembly::{MeshAssembly, PlacedMesh},
    feeler_io::SelectError,
};
#[cfg(feature = "mesh")]
pub use {
    feeler_mesh::Mesh,
    reader::{MeshFile, Reader, read},
    write::{write, write_to},
};
