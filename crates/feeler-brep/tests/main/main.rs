//! The tests of solids, in one binary.

mod bounds;
mod inside;
mod meshes;
mod parts;
mod pinches;
mod primitives;
mod repairs;
mod sketch;
mod trims;
