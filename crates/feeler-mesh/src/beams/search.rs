//! The pairs of features whose beams may share a line.
//!
//! The search walks down the larger tree with a list of items of the other. Each of those is brought into the larger
//! tree's frame once, and each node is tested against a whole list while it is in the cache.

use super::bounds::Bounds;
use super::{Beam, BeamTree, Beams, Node, Normals};
use crate::Mesh;
use crate::lanes::bits;
use crate::limits::BOUND_SLACK;
use fearless_simd::{Level, dispatch, prelude::*};
use feeler_geom::{DMat3, DVec3, Pose};
use glam::{Mat3, Vec3};

/// Enough for six hundred million features.
const MAX_LEVELS: usize = 12;
/// The kinds of feature that can hold a contact together: a vertex with any, and an edge with an edge.
const KINDS: [[usize; 2]; 6] = [[0, 0], [0, 1], [0, 2], [1, 0], [2, 0], [1, 1]];

/// Widths are compared at this share of the way between the meshes. An item of the smaller tree is opened once it is
/// wider than this share of the other, which is about the width of that one's children. Neither changes a result.
const LEVER_SHARE: f32 = 0.5;
const OPEN_AT: f32 = 0.7;

/// The contacts that are wanted.
#[derive(Clone, Copy)]
pub(crate) struct Range {
    /// The greatest gap, and the greatest depth.
    pub cutoff: f64,
    pub depth: f64,
    /// The angle by which a normal may miss its cone.
    pub angle: f64,
    /// How far a point may be off its feature.
    pub tolerance: f64,
}

impl Range {
    fn normals(&self) -> Normals {
        if self.angle > 0.0 || self.depth > 0.0 { Normals::Blended } else { Normals::Strict }
    }
}

/// Takes stored beams of one mesh to the axes and origin of the other, in the unit of the search.
#[derive(Clone, Copy)]
struct Map {
    rotation: Mat3,
    offset: Vec3,
}

pub(crate) struct BeamSearch<'a> {
    beams: [&'a Beams; 2],
    /// `maps[k]` leads into the frame of mesh `k`.
    maps: [Map; 2],
    /// The unit of each mesh in the unit of the search.
    scales: [f32; 2],
    bounds: Bounds,
    /// A share of about how long the contacts are, which weighs an angle against a length.
    lever: f32,
}

/// The level and the index of an item.
type Item = (u32, u32);

impl BeamTree {
    /// The beams of an item's children, and the lanes in use.
    #[inline(always)]
    fn below(&self, (level, index): Item) -> (&Node, u32) {
        let (count, nodes) = &self.levels[level as usize - 1];
        (&nodes[index as usize], (1 << (count - 8 * index as usize).min(8)) - 1)
    }

    fn root(&self) -> Option<Item> {
        Some((self.levels.len().checked_sub(1)? as u32, 0))
    }
}

impl Beam {
    /// Its width, a lever away.
    #[inline(always)]
    fn width(&self, lever: f32) -> f32 {
        self.half.x + self.half.y + (self.cone.x + self.cone.y) * lever
    }

    #[inline(always)]
    fn mapped(&self, Map { rotation, offset }: &Map, scale: f32) -> Self {
        let ([x, y, z], rotation) = (self.axes, *rotation);
        let (center, half) = (rotation * self.center * scale + offset, self.half * scale);
        Self { center, axes: [rotation * x, rotation * y, rotation * z], half, cone: self.cone }
    }
}

/// An item of the smaller tree, in the frame of the larger.
struct Guest {
    beam: Beam,
    item: Item,
    width: f32,
}

/// The buffers of a search. Each is a stack, with a stretch for each level of the walk.
#[derive(Default)]
pub(crate) struct Lists {
    guests: Vec<Guest>,
    /// The index of a guest, and the children of the item in hand that it may meet.
    entries: Vec<(u32, u32)>,
}

/// The search of one tree of each mesh.
struct Join<'a> {
    search: &'a BeamSearch<'a>,
    trees: [&'a BeamTree; 2],
    /// The mesh whose tree is walked.
    host: usize,
    lists: &'a mut Lists,
    tests: u64,
    budget: u64,
    visit: &'a mut dyn FnMut([u32; 2]),
}

impl Join<'_> {
    /// Adds an item of the smaller tree to the list in hand.
    #[inline(always)]
    fn invite(&mut self, item: Item) {
        let (search, guest) = (self.search, 1 - self.host);
        let beam = self.trees[guest]
            .beam(item.0 as usize, item.1 as usize)
            .mapped(&search.maps[self.host], search.scales[guest]);
        self.lists.entries.push((self.lists.guests.len() as u32, 0));
        self.lists.guests.push(Guest { beam, item, width: beam.width(search.lever) });
    }

    #[inline(always)]
    fn report(&mut self, own: u32, other: u32) {
        let [own, other] =
            [self.trees[self.host].leaves[own as usize], self.trees[1 - self.host].leaves[other as usize]];
        self.tests += 1;
        (self.visit)(if self.host == 0 { [own, other] } else { [other, own] });
    }

    /// Searches an item against the guests that are listed from `first` on, and takes them off the list.
    fn descend<S: Simd>(&mut self, simd: S, item: Item, first: usize) {
        let guests = self.lists.guests.len();
        let children = simd.vectorize(
            #[inline(always)]
            || self.test_guests(simd, item, first),
        );

        let end = self.lists.entries.len();
        for lane in bits(children) {
            for at in first..end {
                let (guest, lanes) = self.lists.entries[at];
                if lanes >> lane & 1 != 0 {
                    self.lists.entries.push((guest, 0));
                }
            }
            self.descend(simd, (item.0 - 1, 8 * item.1 + lane as u32), end);
        }
        self.lists.entries.truncate(first);
        self.lists.guests.truncate(guests);
    }

    /// Opens the guests that are wider than the item, and tests the rest against its children. Returns those of the
    /// children that are still to be searched.
    #[inline(always)]
    fn test_guests<S: Simd>(&mut self, simd: S, item: Item, first: usize) -> u32 {
        let (search, host, guest) = (self.search, self.host, 1 - self.host);
        let own =
            self.trees[host].beam(item.0 as usize, item.1 as usize).mapped(&search.maps[guest], search.scales[host]);
        let widest = if item.0 == 0 { f32::MIN } else { OPEN_AT * own.width(search.lever) };

        let (mut at, mut children) = (first, 0);
        while at < self.lists.entries.len() && self.tests <= self.budget {
            let other = &self.lists.guests[self.lists.entries[at].0 as usize];
            let (level, index) = other.item;
            self.tests += 1;
            if level > 0 && other.width > widest {
                let (node, lanes) = self.trees[guest].below(other.item);
                for lane in bits(search.bounds.keep(simd, &own, node, search.scales[guest], lanes)) {
                    let child = 8 * index + lane as u32;
                    if item.0 == 0 && level == 1 { self.report(item.1, child) } else { self.invite((level - 1, child)) }
                }
            } else {
                let (node, lanes) = self.trees[host].below(item);
                let lanes = search.bounds.keep(simd, &other.beam, node, search.scales[host], lanes);
                if item.0 == 1 && level == 0 {
                    bits(lanes).for_each(|lane| self.report(8 * item.1 + lane as u32, index));
                } else {
                    (self.lists.entries[at].1, children) = (lanes, children | lanes);
                }
            }
            at += 1;
        }
        children
    }
}

impl<'a> BeamSearch<'a> {
    pub fn new([a, b]: [&'a Mesh; 2], b_in_a: Pose, range: Range) -> Self {
        let rotation = DMat3::from_quat(b_in_a.rotation());
        let between_origins = rotation * b.tree.origin + (b_in_a.translation() - a.tree.origin);
        let unit = a.tree.unit.max(b.tree.unit).max(0.5 * between_origins.length());
        let map =
            |rotation: DMat3, offset: DVec3| Map { rotation: rotation.as_mat3(), offset: (offset / unit).as_vec3() };
        let back = rotation.transpose();
        let bounds = Bounds::new(range, unit, 2.0 * BOUND_SLACK);
        Self {
            beams: [a, b].map(|mesh| mesh.beams(range.normals())),
            maps: [map(rotation, between_origins), map(back, -(back * between_origins))],
            scales: [a, b].map(|mesh| (mesh.tree.unit / unit) as f32),
            lever: bounds.cutoff.min((between_origins.length() / unit).max(0.5) as f32) * LEVER_SHARE,
            bounds,
        }
    }

    /// Visits the leaves of every pair of features that may hold a contact, and adds to `tests`. Returns false if that
    /// passed the budget first.
    pub fn run(&self, lists: &mut Lists, tests: &mut u64, budget: u64, visit: &mut dyn FnMut([u32; 2])) -> bool {
        for [a, b] in KINDS {
            let trees = [&self.beams[0].0[a], &self.beams[1].0[b]];
            let host = usize::from(trees[1].leaves.len() > trees[0].leaves.len());
            let (Some(root), Some(guest)) = (trees[host].root(), trees[1 - host].root()) else { continue };
            let mut join = Join { search: self, trees, host, lists, tests: *tests, budget, visit };
            join.invite(guest);
            dispatch!(Level::new(), simd => join.descend(simd, root, 0));
            join.lists.guests.clear();
            *tests = join.tests;
        }
        *tests <= budget
    }
}

impl Mesh {
    /// Visits the leaves of the features whose beams may reach a point. Returns how many tests that took.
    pub(crate) fn features_facing(&self, point: DVec3, range: Range, visit: &mut dyn FnMut(u32)) -> u64 {
        let offset = point - self.tree.origin;
        let unit = self.tree.unit.max(0.5 * offset.length());
        let (bounds, scale) = (Bounds::new(range, unit, 2.0 * BOUND_SLACK), (self.tree.unit / unit) as f32);
        let one = Beam {
            center: (offset / unit).as_vec3(),
            axes: Vec3::AXES,
            half: Vec3::ZERO,
            cone: Vec3::new(1.0, 1.0, -1.0),
        };
        let mut tests = 0;
        for tree in &self.beams(range.normals()).0 {
            let Some(root) = tree.root() else { continue };
            let (mut stack, mut height) = ([root; 7 * MAX_LEVELS], 1);
            while height > 0 {
                (height, tests) = (height - 1, tests + 1);
                let ((level, index), (node, lanes)) = (stack[height], tree.below(stack[height]));
                for at in bits(dispatch!(Level::new(), simd => bounds.keep(simd, &one, node, scale, lanes))) {
                    if level == 1 {
                        visit(tree.leaves[8 * index as usize + at]);
                    } else {
                        stack[height] = (level - 1, 8 * index + at as u32);
                        height += 1;
                    }
                }
            }
        }
        tests
    }
}
