//! Every limit and threshold of the crate. `docs/formats.md` lists the limits, with those of archives and assemblies.

/// Bytes of a file.
pub(crate) const MAX_BYTES: u64 = 4 << 30;
/// Triangles beyond those that a file stores: copies of a mesh at another scale, instances that are merged into one mesh,
/// and data that glTF primitives share. A small file can ask for any number of them.
pub(crate) const MAX_COPIED_TRIANGLES: usize = 10_000_000;
/// XML elements within one another. Each level of an assembly takes one.
pub(crate) const MAX_XML_DEPTH: usize = 256;
/// The largest coordinate that a mesh takes. A reader refuses more at once, while it can still name the place.
pub(crate) const MAX_COORDINATE: f64 = 1e30;
/// A whole number that is written with a fraction must be under this, to fit an `i64`.
pub(crate) const MAX_WHOLE: f64 = 1e18;

/// Stretches that differ by less than this part are one, rounded: matrices have as few as six digits. What that moves a
/// vertex by is added to the mesh's tolerance.
pub(crate) const SAME_STRETCH: f64 = 3e-6;
/// The most that the rounding of a placement adds to a tolerance, as a part of the mesh's size.
pub(crate) const MAX_ROUNDING: f64 = 1e-5;
