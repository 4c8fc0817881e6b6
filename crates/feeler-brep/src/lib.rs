//! Solids as exact boundary representations: checked topology, trimmed faces, the primitives, and tessellation.
//!
//! | to | use |
//! |---|---|
//! | make a simple solid | [`Solid::cuboid`], [`Solid::cylinder`] and the like, [`Solid::revolution`], [`Solid::polyhedron`] |
//! | build one from its faces | a [`raw::RawSolid`], and [`Solid::build`] |
//! | read its faces, edges and trims | [`Solid::model`], and the module [`model`] |
//! | get triangles | [`Solid::tessellate`] |
//! | ask for distances and contacts | `Solid::shape`, with the default feature `shape` |
//!
//! ```
//! use feeler_brep::{Pose, Solid};
//!
//! let pin = Solid::cylinder(10.0, 2.0)?;
//! assert_eq!(pin.bounding_box(Pose::IDENTITY).max.z, 10.0);
//!
//! // No triangle is farther than 0.001 from the exact faces.
//! let mesh = pin.tessellate(0.001)?;
//! assert!((mesh.volume() - 80.0 * std::f64::consts::PI).abs() < 0.001 * mesh.area());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod primitives;
mod solid;

#[cfg(feature = "shape")]
pub use feeler_contact::Shape;
pub use feeler_geom::{Canonical, Circle, DQuat, DVec2, DVec3, Form, Frame, Line, Pose};
pub use feeler_nurbs::{NurbsCurve, NurbsSurface};
pub use feeler_topology::{Curve, Entity, SolidError, Surface, Tessellation, TessellationError, model, raw};
pub use solid::Solid;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
