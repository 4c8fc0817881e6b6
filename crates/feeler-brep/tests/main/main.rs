//! The tests of solids, in one binary.

mod meshes;
mod pinches;
mod primitives;
mod repairs;
mod sketch;
mod trims;
