//! A hierarchy over the normals of a mesh: Johnson's spatialised normal cones, clustered by direction as well as place.
//!
//! The outward normals of a face, an edge or a vertex sweep out a *beam*. Two features hold a contact only if their
//! beams share a line, run in opposite senses along it, and reach each other. The tree of boxes groups triangles by place
//! alone, so on a rough mesh its cones soon hold every direction. Here a node holds features whose beams nearly agree,
//! however far apart they lie along them, and features that have no normal are left out. So the search for all minima
//! costs about as much at any range.
//!
//! It takes more memory than the rest of the mesh, so it is built when a query first needs it, and never refitted.

mod bounds;
mod build;
mod features;
mod search;
mod validate;

pub(crate) use search::{BeamSearch, Lists, Range};

use crate::Mesh;
use crate::lanes::{Row, Rows, lane, set_lane};
use crate::shape::bytes;
use glam::Vec3;

/// Which directions count as the normals of a feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Normals {
    /// Those that nothing round it leans towards.
    Strict,
    /// All between the normals of its faces. Contacts under an angle or in a crease lie within these, once widened.
    Blended,
}

/// A box of points, and a box of unit normals on the same axes: `|n·x| ≤ slopes[0]`, `|n·y| ≤ slopes[1]`, `n·z ≥ low`.
/// Lengths are in the unit of the mesh's tree of boxes.
#[derive(Clone, Copy, Debug)]
struct Beam {
    center: Vec3,
    axes: [Vec3; 3],
    half: Vec3,
    /// The two slopes, and `low`.
    cone: Vec3,
}

/// Eight beams.
#[derive(Clone, Default)]
#[repr(align(32))]
struct Node {
    center: Rows,
    axes: [Rows; 3],
    half: Rows,
    cone: [Row; 3],
}

impl Node {
    #[inline(always)]
    fn get(&self, at: usize) -> Beam {
        let axes = [lane(&self.axes[0], at), lane(&self.axes[1], at), lane(&self.axes[2], at)];
        Beam { center: lane(&self.center, at), axes, half: lane(&self.half, at), cone: lane(&self.cone, at) }
    }

    #[inline(always)]
    fn set(&mut self, at: usize, beam: &Beam) {
        set_lane(&mut self.center, at, beam.center);
        self.axes.iter_mut().zip(beam.axes).for_each(|(rows, axis)| set_lane(rows, at, axis));
        set_lane(&mut self.half, at, beam.half);
        set_lane(&mut self.cone, at, beam.cone);
    }
}

/// An implicit tree. Item `i` of level 0 is feature `i`, and item `i` of a higher level holds items `8i..8i + 8` of the
/// level below. Lanes beyond the last item repeat it.
#[derive(Clone, Default)]
struct BeamTree {
    /// The count of items of each level, and their beams. There is no level without a feature, and else at least two.
    levels: Vec<(usize, Vec<Node>)>,
    /// The leaf of each feature, as [`Element::leaf`](crate::shape::element::Element::leaf) numbers them.
    leaves: Vec<u32>,
}

impl BeamTree {
    #[inline(always)]
    fn beam(&self, level: usize, index: usize) -> Beam {
        self.levels[level].1[index / 8].get(index % 8)
    }
}

/// One tree each for the vertices, the edges and the faces of a mesh. A feature may have several beams.
#[derive(Clone)]
pub(crate) struct Beams([BeamTree; 3]);

impl Beams {
    pub fn memory(&self) -> usize {
        let tree =
            |tree: &BeamTree| bytes(&tree.leaves) + tree.levels.iter().map(|level| bytes(&level.1)).sum::<usize>();
        self.0.iter().map(tree).sum()
    }
}

impl Mesh {
    pub(crate) fn beams(&self, normals: Normals) -> &Beams {
        self.beams[normals as usize].get_or_init(|| Beams(features::all(self, normals).map(BeamTree::new)))
    }
}
