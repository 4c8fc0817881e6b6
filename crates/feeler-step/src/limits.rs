//! How large and how deeply nested a file may be. `docs/step.md` lists the same figures.

/// Bytes of a file, and of all the files of one assembly. Offsets into the text are 32 bits wide.
pub(crate) const MAX_FILE_BYTES: usize = 2 << 30;
/// Entities of a file. A gigabyte of an ordinary export holds about 15 million.
pub(crate) const MAX_ENTITIES: usize = 50_000_000;
/// Brackets within one entity. The deepest that geometry needs is 4.
pub(crate) const MAX_BRACKET_DEPTH: usize = 64;
/// Curves, surfaces, shells or units defined by way of one another. This also ends circular definitions.
pub(crate) const MAX_DEFINITION_DEPTH: usize = 32;
/// Files, each of which holds a part of the one before.
pub(crate) const MAX_LINK_DEPTH: usize = 32;
/// The files of one assembly.
pub(crate) const MAX_FILES: usize = 100_000;
/// Curves that one edge or boundary may expand to. Composite curves that nest could describe billions.
pub(crate) const MAX_SEGMENTS: usize = 100_000;
/// Distinct pairs of a body and a scale or mirror image beyond the first of each body. Each is built anew.
pub(crate) const MAX_VARIANTS: usize = 10_000;
/// Coordinates and lengths, in millimetres. Beyond this a double no longer resolves a millimetre.
pub(crate) const MAX_LENGTH: f64 = 1e15;
/// Bézier points of one spline. A net of high degree expands to thousands of times its size in the file.
pub(crate) const MAX_BEZIER_POINTS: usize = 8_000_000;
