//! The pairs of features whose beams may share a line.
//!
//! A contact has points `a` and `b = a + g n`, with `n` a normal at `a` and `-n` one at `b`. Along an axis of either
//! beam, the offset between the boxes of points must then overlap `g` times the box of normals, and the two boxes of
//! normals must overlap once one is reversed. Each test is one of these intervals, so it holds for any axes.

use super::{Beam, BeamTree, Beams, Node, Normals};
use crate::Mesh;
use crate::lanes::{TINY, Wide, bits, splat};
use crate::limits::{BOUND_SLACK, CLEAR_SLOPE};
use fearless_simd::{Level, dispatch, f32x8, mask32x8, prelude::*};
use feeler_geom::{DMat3, DVec3, Pose};
use glam::{Mat3, Vec3};

/// Enough for six hundred million features.
const MAX_LEVELS: usize = 12;
/// The kinds of feature that can hold a contact together: a vertex with any, and an edge with an edge.
const KINDS: [[usize; 2]; 6] = [[0, 0], [0, 1], [0, 2], [1, 0], [2, 0], [1, 1]];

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

/// A range in the unit of the search, with the slack of `f32`.
#[derive(Clone, Copy)]
struct Bounds {
    cutoff: f32,
    depth: f32,
    /// Added to every box of points, and to every box of normals.
    margin: f32,
    widening: f32,
}

pub(crate) struct BeamSearch<'a> {
    beams: [&'a Beams; 2],
    /// `maps[k]` leads into the frame of mesh `k`.
    maps: [Map; 2],
    /// The unit of each mesh in the unit of the search.
    scales: [f32; 2],
    bounds: Bounds,
    /// About how long the contacts are, which weighs an angle against a length.
    lever: f32,
}

/// The level and the index of an item.
type Item = (u32, u32);

impl Bounds {
    fn new(range: Range, unit: f64, slack: f32) -> Self {
        Self {
            cutoff: ((range.cutoff.max(range.depth) + range.tolerance) / unit).min(1e15) as f32 + slack,
            depth: ((range.depth + range.tolerance) / unit).min(1e15) as f32 + slack,
            margin: (4.0 * range.tolerance / unit).min(1e15) as f32 + slack,
            widening: (range.angle + CLEAR_SLOPE) as f32,
        }
    }

    /// Which beams of a node, whose lengths are taken times `scale`, may share a contact with `one`.
    #[inline(always)]
    fn keep<S: Simd>(&self, simd: S, one: &Beam, node: &Node, scale: f32, lanes: u32) -> u32 {
        let widening = Wide::splat(simd, Vec3::new(self.widening, self.widening, -self.widening));
        let cones = [Wide::splat(simd, one.cone) + widening, Wide::load(simd, &node.cone) + widening];
        let axes = [Wide::splat_three(simd, &one.axes), Wide::load_three(simd, &node.axes)];

        // `seen[k][j]` is axis j of beam k on the axes of the other.
        let [x, y, z] = [axes[0][0].onto(&axes[1]), axes[0][1].onto(&axes[1]), axes[0][2].onto(&axes[1])];
        let facing = -z.z;
        let [x, y, z] = [x.abs(), y.abs(), z.abs()];
        let seen = [
            [x, y, z],
            [Wide { x: x.x, y: y.x, z: z.x }, Wide { x: x.y, y: y.y, z: z.y }, Wide { x: x.z, y: y.z, z: z.z }],
        ];
        let opposed =
            are_opposed(&seen[0], facing, cones[0], cones[1]) & are_opposed(&seen[1], facing, cones[1], cones[0]);
        let lanes = lanes & opposed.to_bitmask() as u32;
        if lanes == 0 {
            return 0;
        }

        // On the axes of each, the other's points lie within `spread` of `offset`.
        let scale = splat(simd, scale);
        let halves = [Wide::splat(simd, one.half), Wide::load(simd, &node.half) * scale];
        let apart = Wide::load(simd, &node.center) * scale - Wide::splat(simd, one.center);
        let margin = Wide::splat(simd, Vec3::splat(self.margin));
        let offsets = [apart.onto(&axes[0]), (apart * splat(simd, -1.0)).onto(&axes[1])];
        let spreads = [halves[0] + halves[1].onto(&seen[0]) + margin, halves[1] + halves[0].onto(&seen[1]) + margin];

        // No gap is longer than the way between the boxes, nor than its part along a cone allows.
        let longest = (offsets[0].abs() + spreads[0]).length().min(self.cutoff);
        let longest = longest
            .min(longest_along(offsets[0], spreads[0], cones[0]))
            .min(longest_along(offsets[1], spreads[1], cones[1]));
        let longest = longest.max(self.depth);
        let in_sight = self.is_in_sight(offsets[0], spreads[0], cones[0], longest)
            & self.is_in_sight(offsets[1], spreads[1], cones[1], longest);
        lanes & in_sight.to_bitmask() as u32
    }

    /// Whether a normal of the cone, times a gap from minus the depth to `longest`, may end in the box.
    #[inline(always)]
    fn is_in_sight<S: Simd>(&self, offset: Wide<S>, spread: Wide<S>, cone: Wide<S>, longest: f32x8<S>) -> mask32x8<S> {
        let outside = (offset.abs() - spread).positive_part();
        outside.x.simd_le(longest * cone.x)
            & outside.y.simd_le(longest * cone.y)
            & (offset.z + spread.z).simd_ge((longest * cone.z).min(-self.depth))
            & outside.dot(outside).simd_le(self.cutoff * self.cutoff)
    }
}

/// Whether the reversed normals of `other` may be among `own`, by the axes of `own`. `seen` are those on the axes of
/// `other`, without sign, and `facing` is the cosine between one z and the other reversed.
#[inline(always)]
fn are_opposed<S: Simd>(seen: &[Wide<S>; 3], facing: f32x8<S>, own: Wide<S>, other: Wide<S>) -> mask32x8<S> {
    let [x, y, z] = *seen;
    let highest = z.x.mul_add(other.x, z.y.mul_add(other.y, facing.max(facing * other.z)));
    (x.z * other.z).simd_le(x.x.mul_add(other.x, x.y.mul_add(other.y, own.x)))
        & (y.z * other.z).simd_le(y.x.mul_add(other.x, y.y.mul_add(other.y, own.y)))
        & highest.simd_ge(own.z)
}

/// The longest positive gap that the far end of a box allows along a cone. It is huge for a cone that is not pointed.
#[inline(always)]
fn longest_along<S: Simd>(offset: Wide<S>, spread: Wide<S>, cone: Wide<S>) -> f32x8<S> {
    (offset.z + spread.z).max(1e-10) / cone.z.max(TINY)
}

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

    /// The width of an item's beam, a lever away.
    #[inline(always)]
    fn width(&self, (level, index): Item, scale: f32, lever: f32) -> f32 {
        let (node, at) = (&self.levels[level as usize].1[index as usize / 8], index as usize % 8);
        (node.half[0][at] + node.half[1][at]) * scale + (node.cone[0][at] + node.cone[1][at]) * lever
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
            lever: bounds.cutoff.min((between_origins.length() / unit).max(0.5) as f32),
            bounds,
        }
    }

    /// Visits the leaves of every pair of features that may hold a contact, and adds to `tests`. Returns false if that
    /// passed the budget first.
    pub fn run(&self, tests: &mut u64, budget: u64, visit: &mut dyn FnMut([u32; 2])) -> bool {
        KINDS.iter().all(|&[a, b]| {
            let trees = [&self.beams[0].0[a], &self.beams[1].0[b]];
            dispatch!(Level::new(), simd => self.join(simd, trees, tests, budget, visit))
        })
    }

    #[inline(always)]
    fn join<S: Simd>(
        &self,
        simd: S,
        trees: [&BeamTree; 2],
        tests: &mut u64,
        budget: u64,
        visit: &mut dyn FnMut([u32; 2]),
    ) -> bool {
        let (Some(a), Some(b)) = (trees[0].root(), trees[1].root()) else { return true };
        let (mut stack, mut height) = ([[a, b]; 14 * MAX_LEVELS], 1);
        while height > 0 {
            if *tests > budget {
                return false;
            }
            (height, *tests) = (height - 1, *tests + 1);

            // Open the wider item, and test its children against the other.
            let items = stack[height];
            let width = |k: usize| trees[k].width(items[k], self.scales[k], self.lever);
            let split = usize::from(items[0].0 == 0 || (items[1].0 > 0 && width(1) > width(0)));
            let (whole, Map { rotation, offset }, scale) = (items[1 - split], self.maps[split], self.scales[1 - split]);
            let Beam { center, axes: [x, y, z], half, cone } =
                trees[1 - split].beam(whole.0 as usize, whole.1 as usize);
            let axes = [rotation * x, rotation * y, rotation * z];
            let one = Beam { center: rotation * center * scale + offset, axes, half: half * scale, cone };
            let (node, lanes) = trees[split].below(items[split]);

            for at in bits(self.bounds.keep(simd, &one, node, self.scales[split], lanes)) {
                let child = (items[split].0 - 1, 8 * items[split].1 + at as u32);
                let [a, b] = if split == 0 { [child, whole] } else { [whole, child] };
                if a.0 == 0 && b.0 == 0 {
                    *tests += 1;
                    visit([trees[0].leaves[a.1 as usize], trees[1].leaves[b.1 as usize]]);
                } else {
                    stack[height] = [a, b];
                    height += 1;
                }
            }
        }
        true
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
