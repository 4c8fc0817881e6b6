//! What is reported of one node.

use feeler_contact::Feature;
use feeler_geom::DVec3;

/// A node that is near or inside another body. Points and vectors are in the world frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeContact {
    /// The index of the node among the vertices of its mesh.
    pub node: usize,
    /// How far the node stands from its foot along the normal. It is negative inside.
    pub gap: f64,
    /// The unit normal, which points out of the other body. A contact force pushes the node this way.
    pub normal: DVec3,
    /// The foot: the point of the other body that the node bears on.
    pub point: DVec3,
    /// What the foot lies on.
    pub support: Support,
    /// How far the foot has slid over the other body since the last step, for friction. There is none if the node had no
    /// contact then.
    pub slip: Option<DVec3>,
}

/// What the foot of a node lies on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Support {
    /// A triangle of a mesh.
    #[non_exhaustive]
    Facet {
        /// The index of the mesh in its shape, which is 0 unless that is a compound.
        part: usize,
        /// The index of the triangle. [`Mesh::facets`](crate::Mesh::facets) leads to the polygon that it was cut from.
        triangle: usize,
        /// The indices of its vertices.
        vertices: [usize; 3],
        /// The barycentric coordinates of the foot, one for each vertex: its share of the reaction.
        weights: [f64; 3],
    },
    /// A face with its parameters, an edge or a vertex of any other shape.
    Feature(Feature),
}
