//! How large a file may be. `docs/meshes.md` lists the same figures, with those of archives and assemblies.

/// Bytes of a file.
pub(crate) const MAX_BYTES: u64 = 4 << 30;
/// Triangles beyond those that a file stores: copies of a mesh at another scale, instances that are merged into one mesh,
/// and data that glTF primitives share. A small file can ask for any number of them.
pub(crate) const MAX_COPIED_TRIANGLES: usize = 10_000_000;
/// XML elements within one another. Each level of an assembly takes one.
pub(crate) const MAX_XML_DEPTH: usize = 256;
