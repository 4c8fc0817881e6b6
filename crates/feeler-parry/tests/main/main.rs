//! The tests of this crate, in one binary.

mod double;
mod fits;
mod queries;
mod resting;
mod screw;
mod single;
mod variants;
