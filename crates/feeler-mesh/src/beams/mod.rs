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

pub(crate) use search::{BeamSearch, Range, Task};

use crate::Mesh;
use crate::lanes::{Vectors, lane, set_lane};
use crate::shape::bytes;
use fearless_simd::{f32x16, prelude::*};
use glam::Vec3;

/// The children of a node. Sixteen take fewer tests than eight, and fill the widest registers.
const FAN_OUT: usize = 16;

type Rows = [[f32; FAN_OUT]; 3];
type Wide<S> = Vectors<f32x16<S>>;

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
#[derive(Clone, Copy, Debug, Default)]
struct Beam {
    center: Vec3,
    /// Two of the axes. The third is `z × x`.
    x: Vec3,
    z: Vec3,
    half: Vec3,
    /// The two slopes, and `low`.
    cone: Vec3,
}

impl Beam {
    #[inline(always)]
    fn axes(&self) -> [Vec3; 3] {
        [self.x, self.z.cross(self.x), self.z]
    }
}

/// A beam in each lane.
#[derive(Clone, Copy)]
struct WideBeam<S: Simd> {
    center: Wide<S>,
    axes: [Wide<S>; 3],
    half: Wide<S>,
    cone: Wide<S>,
}

impl<S: Simd> WideBeam<S> {
    #[inline(always)]
    fn splat(simd: S, beam: &Beam) -> Self {
        let (x, z) = (Wide::splat(simd, beam.x), Wide::splat(simd, beam.z));
        let (half, cone) = (Wide::splat(simd, beam.half), Wide::splat(simd, beam.cone));
        Self { center: Wide::splat(simd, beam.center), axes: [x, z.cross(x), z], half, cone }
    }

    #[inline(always)]
    fn load(simd: S, node: &BeamNode) -> Self {
        let (x, z) = (Wide::load(simd, &node.x), Wide::load(simd, &node.z));
        let (half, cone) = (Wide::load(simd, &node.half), Wide::load(simd, &node.cone));
        Self { center: Wide::load(simd, &node.center), axes: [x, z.cross(x), z], half, cone }
    }
}

/// What a beam stands for: in the low bits, the leaf of its feature or the node of its children; in the top two, the
/// least dimension of those features.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Link(u32);

impl Link {
    const SHIFT: u32 = 30;
    /// That of a spare lane, whose dimension goes with no other.
    const NONE: Self = Self(u32::MAX);

    fn new(target: u32, dimension: u32) -> Self {
        debug_assert!(target >> Self::SHIFT == 0 && dimension <= 2);
        Self(dimension << Self::SHIFT | target)
    }

    #[inline(always)]
    fn target(self) -> u32 {
        self.0 & ((1 << Self::SHIFT) - 1)
    }

    #[inline(always)]
    fn dimension(self) -> u32 {
        self.0 >> Self::SHIFT
    }

    /// The links of all that can hold a contact with this one are under this number. A vertex goes with any feature, and
    /// an edge with an edge.
    #[inline(always)]
    fn partners(self) -> u32 {
        (3 - self.dimension()) << Self::SHIFT
    }
}

/// Sixteen beams. Spare lanes repeat the last that is in use.
#[derive(Clone, Default)]
#[repr(align(64))]
struct BeamNode {
    center: Rows,
    x: Rows,
    z: Rows,
    half: Rows,
    cone: Rows,
    links: [u32; FAN_OUT],
}

impl BeamNode {
    #[inline(always)]
    fn get(&self, at: usize) -> Beam {
        let (x, z) = (lane(&self.x, at), lane(&self.z, at));
        Beam { center: lane(&self.center, at), x, z, half: lane(&self.half, at), cone: lane(&self.cone, at) }
    }

    #[inline(always)]
    fn set(&mut self, at: usize, beam: &Beam, link: Link) {
        set_lane(&mut self.center, at, beam.center);
        set_lane(&mut self.x, at, beam.x);
        set_lane(&mut self.z, at, beam.z);
        set_lane(&mut self.half, at, beam.half);
        set_lane(&mut self.cone, at, beam.cone);
        self.links[at] = link.0;
    }
}

/// The beams of a mesh's vertices, edges and faces, in one tree. A feature may have several.
///
/// The nodes lie level by level from the features up, and the last holds the root alone. *Slot* `16n + k` is lane `k` of
/// node `n`. A mesh without a normal has no nodes.
#[derive(Clone, Default)]
pub(crate) struct Beams {
    nodes: Vec<BeamNode>,
    /// How many of the nodes hold features.
    leaf_nodes: u32,
}

impl Beams {
    pub fn memory(&self) -> usize {
        bytes(&self.nodes)
    }

    fn root(&self) -> Option<u32> {
        Some((FAN_OUT * self.nodes.len().checked_sub(1)?) as u32)
    }

    #[inline(always)]
    fn get(&self, slot: u32) -> (Beam, Link) {
        let (node, at) = (&self.nodes[slot as usize / FAN_OUT], slot as usize % FAN_OUT);
        (node.get(at), Link(node.links[at]))
    }

    #[inline(always)]
    fn is_feature(&self, slot: u32) -> bool {
        slot / (FAN_OUT as u32) < self.leaf_nodes
    }
}

impl Mesh {
    pub(crate) fn beams(&self, normals: Normals) -> &Beams {
        self.beams[normals as usize].get_or_init(|| Beams::new(features::all(self, normals)))
    }
}
