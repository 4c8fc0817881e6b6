//! How far apart two bodies are, and where they are about to touch: on exact CAD solids, meshes and convex shapes.
//!
//! ```
//! use feeler::{DVec3, Pose, Query, Solid, State, Tracker};
//!
//! // `feeler::load("ring.step")?` gives a shape too.
//! let ring = Solid::torus(5.0, 1.0)?.shape();
//! let ball = Solid::sphere(3.5)?.shape();
//!
//! let gap = feeler::distance(&ring, Pose::IDENTITY, &ball, Pose::from_translation(DVec3::X * 0.25)?)?;
//! assert!(gap.state == State::Separated && (gap.distance - 0.25).abs() < 1e-9);
//!
//! // A tracker answers frame after frame, and gives each contact an id that lasts.
//! let mut tracker = Tracker::new(&ring, &ball, Query::within(0.5));
//! for x in [0.2, 0.3, 0.4] {
//!     let contacts = tracker.contacts(Pose::IDENTITY, Pose::from_translation(DVec3::X * x)?)?;
//!     assert!(contacts.len() == 1 && (contacts[0].gap - (0.5 - x)).abs() < 1e-9);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | read a STEP, STL, OBJ, PLY, OFF, XYZ, 3MF, glTF or COLLADA file | [`load()`], or a [`Loader`] for options, parts and warnings |
//! | make a shape in code | [`Solid`], [`Mesh`], [`Convex`] with [`convex_shape`], [`Shape::compound`] |
//! | get the bodies of a shape back, to draw or store them | [`bodies`] |
//! | ask once | [`distance`], [`contacts`], or a [`Query`] for options |
//! | get a plain yes or no | [`touches`], [`is_within`] |
//! | ask at many poses or points, on all cores | [`distances`], [`are_within`], [`Query::batch`], [`Shape::signed_distances`] |
//! | measure an overlap | [`overlap`] for its volume and thickness, [`penetration`] for its depth |
//! | follow a motion | [`Tracker`], and [`PosePath`] to read one from a table |
//! | project points onto a spline, or measure between two | [`Projector`], and the rest of [`splines`] |
//! | model a rope, a hose or a beam | `Cable`, with the feature `cable` |
//! | catch what happens between two poses, or cast a ray | [`first_contact`], [`Shape::cast_ray`] |
//! | drive a haptic device | the module `haptic`, with the default feature of that name |
//! | simulate in rapier | the module `parry`, with the feature of that name |
//! | check a whole assembly | [`Clearance`], with a [`Travel`] for a mechanism and [`Accepted`] for known clashes |
//! | drop the triangles that can never be touched | `Simplifier`, with the default feature `reach` |
//! | find the contact of each node of a finite-element mesh | `NodeTracker`, with the default feature `nodal` |
//! | find all contacts among many bodies | `Scene`, with the default feature `scene` |
//!
//! This crate only loads files, and gathers the everyday names of smaller crates, each of which can be used alone. The modules give
//! more of them, and the queries of the convex kernel itself are in the crate `feeler-convex`.

mod load;
mod model;

pub use feeler_bodies::{self as bodies, convex_shape};
pub use feeler_brep::{Solid, SolidError, Tessellation, TessellationError};
#[cfg(feature = "cable")]
pub use feeler_cable::{self as cable, Cable, CableError};
pub use feeler_clearance::{
    Accepted, AcceptedError, AcceptedPair, Clearance, FaceError, Finding, Moment, Part, Review, Standing, Travel,
};
pub use feeler_contact::{BatchError, are_within, distances, is_within, touches};
pub use feeler_contact::{Certificate, Objection};
pub use feeler_contact::{
    Contact, ContactKind, Curvature, Feature, FeatureKind, Gap, Query, QueryError, Report, Shape, ShapeError, State,
    Tracker, Work, contacts, distance,
};
pub use feeler_contact::{FootVelocities, GapGradient, Impact, Motion, SurfacePoint, Twist, first_contact};
pub use feeler_contact::{Overlap, Penetration, overlap, penetration};
pub use feeler_convex::{Convex, ConvexError};
pub use feeler_geom::{Aabb, DMat3, DQuat, DVec2, DVec3, Pose, PoseError};
#[cfg(feature = "haptic")]
pub use feeler_haptic as haptic;
pub use feeler_lmd::{self as splines, NurbsCurve, NurbsError, NurbsSurface, Projector, SplineError};
pub use feeler_mesh::{Mesh, MeshError};
pub use feeler_meshio::{MeshAssembly, PlacedMesh};
#[cfg(feature = "nodal")]
pub use feeler_nodal::{self as nodal, NodeContact, NodeTracker};
#[cfg(feature = "parry")]
pub use feeler_parry as parry;
pub use feeler_path::{Decimal, PathError, PathReader, PosePath, RotationForm};
#[cfg(feature = "reach")]
pub use feeler_reach::{self as reach, ReachError, Simplified, Simplifier};
#[cfg(feature = "scene")]
pub use feeler_scene::{self as scene, BodyId, Groups, Scene, SceneError};
pub use feeler_step::{Assembly, Instance, SelectError};
pub use load::{LoadError, Loader, load};
pub use model::Model;
pub use {feeler_brep as brep, feeler_mesh as mesh, feeler_meshio as meshio, feeler_step as step};
