//! The tests of solids, in one binary.

mod bounds;
mod contacts;
mod giving_up;
mod inside;
mod meshes;
mod model;
mod parts;
mod pinches;
mod primitives;
mod repairs;
mod sketch;
mod trims;
