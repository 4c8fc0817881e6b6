//! Reads STEP files (AP203, AP214 and AP242) into exact solids and assemblies, in millimetres.
//!
//! [`read`] takes a path, and a [`Reader`] has the options. What is repaired or left out is named in
//! [`Assembly::warnings`], and what cannot be read is a [`StepError`] with its line and entity.
//!
//! ```
//! let text = "ISO-10303-21; HEADER; ENDSEC; DATA;
//!     #1=CARTESIAN_POINT('',(0.,0.,0.));
//!     #2=AXIS2_PLACEMENT_3D('',#1,$,$);
//!     #3=SPHERICAL_SURFACE('',#2,2.);
//!     #4=ADVANCED_FACE('',(),#3,.T.);
//!     #5=CLOSED_SHELL('',(#4));
//!     #6=MANIFOLD_SOLID_BREP('',#5);
//!     #7=(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.CENTI.,.METRE.));
//!     #8=(GLOBAL_UNIT_ASSIGNED_CONTEXT((#7))REPRESENTATION_CONTEXT('',''));
//!     #9=ADVANCED_BREP_SHAPE_REPRESENTATION('ball',(#6),#8);
//!     ENDSEC; END-ISO-10303-21;";
//! let assembly = feeler_step::Reader::new().read_bytes(text.as_bytes())?;
//! assert_eq!(assembly.instances()[0].path(), "ball");
//! assert!((assembly.bounding_box().max.z - 20.0).abs() < 1e-9);
//! # Ok::<(), feeler_step::StepError>(())
//! ```

mod assembly;
mod error;
mod geometry;
mod limits;
mod linked;
mod notes;
mod part21;
mod reader;
mod structure;
mod thresholds;
mod topology;
mod units;

pub use assembly::{Assembly, Instance};
pub use error::{ErrorKind, StepError};
pub use feeler_brep::{DVec3, Pose, Shape, Solid};
pub use feeler_io::SelectError;
pub use reader::Reader;

/// Reads the file at a path, as [`Reader::new`] would.
pub fn read(path: impl AsRef<std::path::Path>) -> Result<Assembly, StepError> {
    Reader::new().read(path)
}
