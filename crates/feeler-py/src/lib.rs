//! The native half of the Python package `feeler`. `docs/python.md` is its manual, and the doc comments of what Python
//! sees are its docstrings. `python/feeler/_native.pyi` has the types.

#![cfg(feature = "python")]

mod arrays;
#[cfg(feature = "baseline")]
mod baseline;
mod batch;
mod clearance;
mod command;
mod contacts;
mod deform;
mod errors;
mod files;
mod options;
mod overlap;
mod pair;
mod points;
mod poses;
mod records;
mod report;
mod scene;
mod shape;
mod stored;
mod threads;
mod tracker;

#[pyo3::pymodule]
mod _native {
    #[cfg(feature = "baseline")]
    #[pymodule_export]
    use crate::baseline::repeat_in_rust;
    #[pymodule_export]
    use crate::{
        batch::{are_touching, are_within, distances, gaps},
        clearance::{Checked, check_clearance},
        command::run_command,
        contacts::PyContacts,
        files::{load, load_parts, load_poses},
        overlap::{overlap, penetration},
        pair::{contacts, distance, first_contact, is_within, touches},
        report::PyReport,
        scene::PyScene,
        shape::PyShape,
        threads::after_fork,
        tracker::{PySelfTracker, PyTracker},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
