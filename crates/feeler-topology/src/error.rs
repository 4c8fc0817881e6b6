//! Why a description does not make a solid.

use std::fmt;

/// A part of a solid, by its id in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Entity {
    Vertex(u64),
    Edge(u64),
    Face(u64),
    Shell(u64),
    Solid(u64),
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Vertex(id) => write!(f, "vertex #{id}"),
            Self::Edge(id) => write!(f, "edge #{id}"),
            Self::Face(id) => write!(f, "face #{id}"),
            Self::Shell(id) => write!(f, "shell #{id}"),
            Self::Solid(id) => write!(f, "solid #{id}"),
        }
    }
}

/// Why a description does not make a solid.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The message of each variant shows what its fields are.
pub enum SolidError {
    /// A length given to a constructor is zero, negative, not finite or out of range.
    #[error("the {name} is {value}, but must be a positive number from 1e-30 to 1e30")]
    BadDimension { name: &'static str, value: f64 },
    /// A curve, surface or point holds a number that it cannot have.
    #[error("{entity} has invalid geometry: {reason}")]
    Geometry { entity: Entity, reason: &'static str },
    /// The parts do not fit together.
    #[error("{entity} cannot be built: {reason}")]
    Topology { entity: Entity, reason: &'static str },
    /// A vertex is nowhere near its edge, or an edge nowhere near its face.
    #[error("{entity} lies {distance:.3e} off {carrier}")]
    Detached { entity: Entity, carrier: Entity, distance: f64 },
}
