//! A piece with its bounds, and what it was cut from.

use feeler_contact::backend::{Bounds, Piece};

/// What a piece is a part of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Owner {
    /// A group of faces.
    Faces(u32),
    /// A curve in a group of faces that only serves to find crossings.
    Cut(u32),
    /// A group of edges.
    Edges(u32),
    /// An entry of `corners`.
    Corner(u32),
    /// A knot line of a spline face along which it breaks: the face, the axis whose parameter is fixed, and its value.
    Crease(u32, usize, f64),
}

pub(crate) struct Part {
    pub piece: Piece,
    pub bounds: Bounds,
    pub owner: Owner,
}
