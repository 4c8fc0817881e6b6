//! The hierarchy: oriented boxes and cones of normals, eight to a node, in `f32`.
//!
//! The tree is implicit. Triangles lie in spatial order in packs of eight; item `i` of level 0 is pack `i`, and item
//! `i` of a higher level holds items `8i..8i + 8` of the level below. So rebuilding a subtree only reorders one range of
//! triangles. Boxes follow the principal axes of what they hold, which makes their error on a smooth surface fall with
//! the square of their size.
//!
//! The tree only rules things out, always with a slack that covers its rounding. Answers come from `f64` triangles.

mod bounds;
mod cones;
mod fit;
mod order;
mod pairs;
mod points;
mod refit;
mod supports;

pub(crate) use order::halving_point;
pub(crate) use pairs::{Facing, Focus, PairSearch};
pub(crate) use supports::Supports;

use crate::lanes::{Row, Rows, bits, lane};
use crate::shape::bytes;
use crate::shape::element::Element;
use crate::thresholds::{BOUND_SLACK, MIN_SIZE};
use crate::topology::Surface;
use feeler_geom::{Aabb, DVec3};
use glam::Vec3;
use std::ops::Range;

/// The most levels that a tree can have, with the root.
const MAX_LEVELS: usize = 10;

/// Eight triangles. The last pack is filled up with copies of its last triangle.
#[derive(Clone, Default)]
#[repr(align(32))]
pub(crate) struct Pack {
    pub corners: [Rows; 3],
    pub normal: Rows,
    /// How far the true unit normal may be from the stored one.
    pub normal_error: Row,
}

/// The bounds of eight items of one level.
#[derive(Clone, Default)]
#[repr(align(32))]
pub(crate) struct BoxNode {
    center: Rows,
    axes: [Rows; 3],
    half: Rows,
    cone_axis: Rows,
    /// The cosine of the half-angle of a cone that holds every normal of every face, edge and vertex of the item. From
    /// 0 down it stands for all directions.
    cone_cos: Row,
}

/// The bounds of one item.
#[derive(Clone, Copy)]
pub(crate) struct Bound {
    pub center: Vec3,
    pub axes: [Vec3; 3],
    pub half: Vec3,
    pub cone_axis: Vec3,
    pub cone_cos: f32,
}

/// A pack or a subtree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Item(pub u32);

impl Item {
    #[inline(always)]
    pub fn new(level: usize, index: usize) -> Self {
        Self((level << 24 | index) as u32)
    }

    #[inline(always)]
    pub fn level(self) -> usize {
        (self.0 >> 24) as usize
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 & 0xff_ffff) as usize
    }

    #[inline(always)]
    pub fn child(self, lane: usize) -> Self {
        Self::new(self.level() - 1, 8 * self.index() + lane)
    }
}

#[derive(Clone, Default)]
struct Level {
    count: usize,
    nodes: Vec<BoxNode>,
    /// How many triangles were moved below each item since its box was last made to measure.
    wear: Vec<u32>,
    /// [`Tree::crowding`] of each item when it was built.
    built_crowding: Vec<f32>,
}

#[derive(Clone, Default)]
pub(crate) struct Tree {
    /// Stored coordinates are `(point - origin) / unit`, and lie within about 1 of zero.
    pub origin: DVec3,
    pub unit: f64,
    pub packs: Vec<Pack>,
    /// The triangle in each lane of each pack.
    pub order: Vec<u32>,
    /// Where each triangle is in `order`.
    slots: Vec<u32>,
    levels: Vec<Level>,
    /// For each pack, the triangles that share a vertex with it, as `pack << 8 | lanes`.
    rings: Vec<u32>,
    ring_starts: Vec<u32>,
    /// Packs at an open edge or at a hub of very many triangles, whose cones hold every direction.
    unbounded: Vec<bool>,
    /// For each triangle, the cosine of its own cone; or nothing.
    spreads: Vec<Row>,
    /// For each pack, the lanes that have moved in the change under way.
    moved: Vec<u8>,
    /// Roughly six times the volume that the triangles enclosed, in the tree's unit, at the last full fit.
    six_volumes: f64,
}

impl feeler_bvh::Hierarchy for Tree {
    type Node = Item;

    fn children(&self, item: Item) -> impl IntoIterator<Item = Item> {
        (0..if item.level() > 0 { self.child_count(item) } else { 0 }).map(move |lane| item.child(lane))
    }
}

impl Tree {
    pub fn new(surface: &Surface) -> Self {
        let triangles = surface.triangles.len();
        let packs = triangles.div_ceil(8);
        let counts = std::iter::successors(Some(packs), |&count| (count > 1).then(|| count.div_ceil(8)));
        let level = |count: usize| Level {
            count,
            nodes: vec![BoxNode::default(); count.div_ceil(8)],
            wear: vec![0; count],
            built_crowding: vec![0.0; count],
        };
        let mut tree = Self {
            packs: vec![Pack::default(); packs],
            order: (0..8 * packs).map(|slot| slot.min(triangles - 1) as u32).collect(),
            slots: vec![0; triangles],
            levels: counts.map(level).collect(),
            moved: vec![0; packs],
            ..Self::default()
        };
        tree.frame(&surface.bounding_box());
        tree.rebuild(surface, &[tree.root()]);
        tree
    }

    fn frame(&mut self, bounds: &Aabb) {
        self.origin = bounds.center();
        self.unit = (0.5 * bounds.size().length()).max(MIN_SIZE);
    }

    #[inline(always)]
    pub fn local(&self, point: DVec3) -> Vec3 {
        ((point - self.origin) * self.unit.recip()).as_vec3()
    }

    pub fn memory(&self) -> usize {
        let level = |level: &Level| bytes(&level.nodes) + bytes(&level.wear) + bytes(&level.built_crowding);
        let rings = bytes(&self.rings) + bytes(&self.ring_starts) + bytes(&self.unbounded) + bytes(&self.moved);
        bytes(&self.packs)
            + bytes(&self.spreads)
            + bytes(&self.order)
            + bytes(&self.slots)
            + rings
            + self.levels.iter().map(level).sum::<usize>()
    }

    /// Drops what a refit does not keep true.
    pub fn forget_triangle_cones(&mut self) {
        self.spreads = Vec::new();
    }

    pub fn root(&self) -> Item {
        Item::new(self.levels.len() - 1, 0)
    }

    /// How many children a subtree has.
    #[inline(always)]
    pub fn child_count(&self, item: Item) -> usize {
        (self.levels[item.level() - 1].count - 8 * item.index()).min(8)
    }

    pub fn children(&self, item: Item) -> impl Iterator<Item = Item> + use<> {
        (0..self.child_count(item)).map(move |lane| item.child(lane))
    }

    /// The bounds of a subtree's children, and the lanes in use.
    #[inline(always)]
    fn node_below(&self, item: Item) -> (&BoxNode, u32) {
        (&self.levels[item.level() - 1].nodes[item.index()], (1 << self.child_count(item)) - 1)
    }

    /// The lanes of a pack that hold triangles of their own.
    #[inline(always)]
    fn lanes_of(&self, pack: usize) -> u32 {
        (1 << (self.slots.len() - 8 * pack).min(8)) - 1
    }

    #[inline(always)]
    pub fn packs_of(&self, item: Item) -> Range<usize> {
        let shift = 3 * item.level();
        item.index() << shift..((item.index() + 1) << shift).min(self.packs.len())
    }

    #[inline(always)]
    pub fn slots_of(&self, item: Item) -> Range<usize> {
        let packs = self.packs_of(item);
        8 * packs.start..(8 * packs.end).min(self.slots.len())
    }

    #[inline(always)]
    pub fn slot(&self, triangle: u32) -> usize {
        self.slots[triangle as usize] as usize
    }

    #[inline(always)]
    pub fn bound(&self, item: Item) -> Bound {
        let (node, at) = (&self.levels[item.level()].nodes[item.index() / 8], item.index() % 8);
        Bound {
            center: lane(&node.center, at),
            axes: [lane(&node.axes[0], at), lane(&node.axes[1], at), lane(&node.axes[2], at)],
            half: lane(&node.half, at),
            cone_axis: lane(&node.cone_axis, at),
            cone_cos: node.cone_cos[at],
        }
    }

    /// The sum of the sides of an item's box.
    #[inline(always)]
    fn girth(&self, item: Item) -> f32 {
        lane(&self.levels[item.level()].nodes[item.index() / 8].half, item.index() % 8).element_sum()
    }

    /// Checks in `f64` that every box holds its triangles, and every cone the normals round them.
    pub fn validate(&self, surface: &Surface) -> Result<(), String> {
        let slack = 0.25 * f64::from(BOUND_SLACK);
        for (level, all) in self.levels.iter().enumerate() {
            for item in (0..all.count).map(|index| Item::new(level, index)) {
                let bound = self.bound(item);
                for slot in self.slots_of(item) {
                    let triangle = self.order[slot];
                    for (corner, &vertex) in surface.triangles[triangle as usize].iter().enumerate() {
                        let point = (surface.vertex(vertex) - self.origin) / self.unit;
                        let stored = lane(&self.packs[slot / 8].corners[corner], slot % 8).as_dvec3();
                        let offset = point - bound.center.as_dvec3();
                        let inside = (0..3)
                            .all(|k| offset.dot(bound.axes[k].as_dvec3()).abs() <= f64::from(bound.half[k]) + slack);
                        if !inside || stored.distance(point) > slack || self.slot(triangle) != slot {
                            return Err(format!("the box of {item:?} misses triangle {triangle}"));
                        }
                        let strays = |corner: &u32| {
                            let normal = surface.area_vector(corner / 3).normalize_or_zero();
                            normal.dot(bound.cone_axis.as_dvec3().normalize()) < f64::from(bound.cone_cos)
                        };
                        if bound.cone_cos > 0.0 && surface.star(vertex).iter().any(strays) {
                            return Err(format!("the cone of {item:?} misses a normal at vertex {vertex}"));
                        }
                    }
                }
            }
        }

        // A triangle's own cone is about its stored normal, and holds the normals round what it names.
        for (slot, &spread) in self.spreads.as_flattened().iter().enumerate().take(self.slots.len()) {
            let (triangle, axis) = (self.order[slot], lane(&self.packs[slot / 8].normal, slot % 8).as_dvec3());
            let holds =
                |corner: u32| surface.area_vector(corner / 3).normalize_or_zero().dot(axis) >= f64::from(spread);
            let mut named = bits(surface.owned(triangle)).map(|k| Element::of_leaf(8 * triangle + k as u32));
            if spread > 0.0 && !(holds(3 * triangle) && named.all(|element| surface.all_around(element, holds))) {
                return Err(format!("the cone of triangle {triangle} misses a normal"));
            }
        }
        Ok(())
    }
}
