//! The tests of the facade, in one binary so that they link once.

mod accepted;
mod batches;
mod clearance;
mod mechanisms;
mod meshes;
mod paths;
#[cfg(feature = "scene")]
mod scenes;
