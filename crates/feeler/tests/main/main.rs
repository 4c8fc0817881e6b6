//! The tests of the facade, in one binary so that they link once.

mod batches;
mod clearance;
mod meshes;
mod paths;
#[cfg(feature = "scene")]
mod scenes;
