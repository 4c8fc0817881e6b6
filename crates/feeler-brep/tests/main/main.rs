//! The tests of solids, in one binary.

mod primitives;
