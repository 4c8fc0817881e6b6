//! One module for each command, with its options.

pub mod batch;
mod between;
pub mod clearance;
pub mod crossings;
pub mod demo;
pub mod deviation;
pub mod info;
mod measure;
pub mod pair;
pub mod simplify;
pub mod sweep;
