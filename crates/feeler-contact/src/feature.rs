//! Which part of a shape a point lies on.

use feeler_geom::DVec2;
use std::fmt;
use std::sync::Arc;

/// The dimension of a feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FeatureKind {
    /// A vertex, or the end of a cable.
    Vertex,
    /// An edge, or a span of a cable.
    Edge,
    /// A face, or a triangle.
    Face,
}

impl fmt::Display for FeatureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Vertex => "vertex",
            Self::Edge => "edge",
            Self::Face => "face",
        })
    }
}

/// A vertex, edge or face of one part of a shape, and a place on it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Feature {
    pub(crate) path: Option<Arc<str>>,
    /// The index of the part in its shape, which is 0 unless that is a compound.
    pub part_index: usize,
    /// Whether it is a vertex, an edge or a face.
    pub kind: FeatureKind,
    /// The number of its entity in a STEP file, or its index in a mesh or cable.
    pub id: u64,
    /// The place: `(u, v)` on a face's surface, `(t, 0)` on an edge's curve.
    pub parameters: DVec2,
}

impl Feature {
    /// The path of the part in its assembly, which is empty for a shape without named parts.
    pub fn part(&self) -> &str {
        self.path.as_deref().unwrap_or("")
    }
}
