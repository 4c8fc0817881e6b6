//! The search for pairs of triangles, one of each tree, that may be within some reach of each other.
//!
//! It does not use the common descent, which bounds one pair at a time: here one test bounds all eight children.

use super::bounds::{Boxes, gap_along, gap_between, gap_to_box};
use super::cones::ConeTest;
use super::{Bound, Item, MAX_LEVELS, Supports, Tree};
use crate::lanes::{Triangles, Wide, bits, lane, load, span, splat};
use crate::thresholds::{BOUND_SLACK, CENTER_WEIGHT, ROUND_OFF, WIDEST_WIDENING};
use fearless_simd::{Level, dispatch, prelude::*};
use feeler_bvh::{Step, descend};
use feeler_geom::{DMat3, DVec3, Pose};
use glam::{Mat3, Vec3};

/// What a search still looks for. The visitor narrows it as it finds things.
#[derive(Clone, Debug)]
pub(crate) struct Focus {
    /// Pairs surely farther apart than this are left out. A negative reach ends the search.
    pub reach: f64,
    /// A unit direction from A to B, in A's frame, along which most pairs are likely to be out of reach; or zero.
    pub axis: DVec3,
    /// How many tests of one bound against eight, and of one pair of triangles, were made.
    pub tests: u64,
    /// The search ends when `tests` passes this.
    pub budget: u64,
    /// Pairs that these rule out are left out too.
    pub supports: Supports,
}

impl Focus {
    pub fn within(reach: f64) -> Self {
        Self { reach, axis: DVec3::ZERO, tests: 0, budget: u64::MAX, supports: Supports::default() }
    }

    pub fn stop(&mut self) {
        self.reach = -1.0;
    }
}

/// Asks a search to leave out the pairs whose normals cannot face each other.
#[derive(Clone, Copy)]
pub(crate) struct Facing {
    /// The angle by which the cones are widened, in radians.
    pub angle: f64,
    pub two_sided: bool,
    /// How far below zero a gap may be.
    pub depth: f64,
}

/// Takes stored coordinates of one tree to the axes and origin of the other, in the unit of the search.
#[derive(Clone, Copy)]
struct Map {
    rotation: Mat3,
    offset: Vec3,
}

/// The focus, in the unit of the search and the frames of the trees.
struct Narrowed {
    reach: f32,
    /// The axis as each tree sees it, pointing at the other.
    axes: [Vec3; 2],
    /// Two items are out of reach if their supports along `axes` sum to less than this. The distance between the
    /// origins is taken off in `f64`, so the test stays sharp however far apart the meshes are.
    least_support: f32,
}

#[derive(Clone, Copy, Default)]
struct Open {
    items: [Item; 2],
    gap: f32,
    rank: f32,
}

pub(crate) struct PairSearch<'a> {
    trees: [&'a Tree; 2],
    /// `maps[k]` leads into the frame of tree `k`.
    maps: [Map; 2],
    /// The unit of each tree in the unit of the search.
    scales: [f32; 2],
    unit: f64,
    rotation: DMat3,
    between_origins: DVec3,
    cones: Option<ConeTest>,
}

impl<'a> PairSearch<'a> {
    pub fn new(a: &'a Tree, b: &'a Tree, b_in_a: Pose) -> Self {
        let rotation = DMat3::from_quat(b_in_a.rotation());
        let between_origins = rotation * b.origin + (b_in_a.translation() - a.origin);
        let unit = a.unit.max(b.unit).max(0.5 * between_origins.length());
        let map =
            |rotation: DMat3, offset: DVec3| Map { rotation: rotation.as_mat3(), offset: (offset / unit).as_vec3() };
        let back = rotation.transpose();
        Self {
            trees: [a, b],
            maps: [map(rotation, between_origins), map(back, -(back * between_origins))],
            scales: [(a.unit / unit) as f32, (b.unit / unit) as f32],
            unit,
            rotation,
            between_origins,
            cones: None,
        }
    }

    pub fn facing(mut self, facing: Facing) -> Self {
        let (sin, cos) = (facing.angle as f32).sin_cos();
        self.cones = (facing.angle < WIDEST_WIDENING).then_some(ConeTest {
            widen: (cos, sin),
            two_sided: facing.two_sided,
            depth: (facing.depth / self.unit) as f32 + BOUND_SLACK,
        });
        self
    }

    /// Visits every pair of triangles that may be within reach, near ones first. If the budget runs out, returns a
    /// lower bound of the distance of the pairs that were not visited.
    pub fn run(&self, focus: &mut Focus, visit: &mut dyn FnMut(u32, u32, &mut Focus)) -> Option<f64> {
        self.run_from([self.trees[0].root(), self.trees[1].root()], focus, visit)
    }

    /// The same for a tree against itself: each pair of different triangles comes once. Pairs within a subtree that
    /// `is_clear` are left out. Returns whether it went to the end, within the budget and without being stopped.
    pub fn run_within(
        &self,
        focus: &mut Focus,
        is_clear: &mut dyn FnMut(Item) -> bool,
        visit: &mut dyn FnMut(u32, u32, &mut Focus),
    ) -> bool {
        let tree = self.trees[0];
        let goes_on = |focus: &Focus| focus.tests <= focus.budget && focus.reach >= 0.0;
        descend(tree, tree.root(), &mut |item: Item| {
            if item.level() == 0 {
                self.run_from([item; 2], focus, &mut |a, b, focus| {
                    if a < b {
                        visit(a, b, focus);
                    }
                });
            } else if is_clear(item) {
                return Step::Skip;
            } else {
                for (at, first) in tree.children(item).enumerate() {
                    tree.children(item)
                        .skip(at + 1)
                        .for_each(|second| _ = self.run_from([first, second], focus, visit));
                }
            }
            if goes_on(focus) { Step::Open } else { Step::Stop }
        });
        goes_on(focus)
    }

    fn run_from(
        &self,
        items: [Item; 2],
        focus: &mut Focus,
        visit: &mut dyn FnMut(u32, u32, &mut Focus),
    ) -> Option<f64> {
        dispatch!(Level::new(), simd => self.run_with(simd, items, focus, visit))
    }

    #[inline(always)]
    fn narrow(&self, focus: &Focus) -> Narrowed {
        let slack = BOUND_SLACK * (self.scales[0] + self.scales[1]);
        let spare = focus.axis.dot(self.between_origins) - focus.reach * (1.0 + ROUND_OFF);
        Narrowed {
            reach: if focus.reach < 0.0 { f32::MIN } else { (focus.reach / self.unit) as f32 + BOUND_SLACK },
            axes: [
                focus.axis.as_vec3() * self.scales[0],
                -(self.rotation.transpose() * focus.axis).as_vec3() * self.scales[1],
            ],
            least_support: (spare / self.unit) as f32 - slack,
        }
    }

    #[inline(always)]
    fn run_with<S: Simd>(
        &self,
        simd: S,
        items: [Item; 2],
        focus: &mut Focus,
        visit: &mut dyn FnMut(u32, u32, &mut Focus),
    ) -> Option<f64> {
        let mut narrowed = self.narrow(focus);
        let mut stack = [Open::default(); 14 * MAX_LEVELS];
        stack[0].items = items;
        let mut height = 1;
        while height > 0 {
            if focus.tests > focus.budget {
                let least = stack[..height].iter().fold(f32::MAX, |least, open| least.min(open.gap));
                return Some(f64::from((least - BOUND_SLACK).max(0.0)) * self.unit);
            }

            // The reach may have shrunk since the pair was put on the stack.
            height -= 1;
            let Open { items: [a, b], gap, .. } = stack[height];
            if gap > narrowed.reach || focus.supports.rule_out([a, b]) {
                continue;
            }
            focus.tests += 1;
            if a.level() == 0 && b.level() == 0 {
                self.packs(simd, [a, b], &mut narrowed, focus, visit);
                continue;
            }

            // Open the larger item, and stack its children with the nearest on top.
            let girths = [self.trees[0].girth(a) * self.scales[0], self.trees[1].girth(b) * self.scales[1]];
            let split = usize::from(a.level() == 0 || (b.level() > 0 && girths[1] > girths[0]));
            let (lanes, gaps, ranks) = self.children(simd, [a, b], split, &narrowed);
            let base = height;
            for at in bits(lanes) {
                let mut items = [a, b];
                items[split] = items[split].child(at);
                let mut place = height;
                while place > base && stack[place - 1].rank < ranks[at] {
                    stack[place] = stack[place - 1];
                    place -= 1;
                }
                stack[place] = Open { items, gap: gaps[at], rank: ranks[at] };
                height += 1;
            }
        }
        None
    }

    /// The rows of the rotation into the frame of a box of tree `side`, and where the other tree's origin is in it.
    #[inline(always)]
    fn seen_from(&self, side: usize, one: &Bound) -> ([Vec3; 3], Vec3) {
        let (map, [x, y, z]) = (&self.maps[side], one.axes);
        let (back, offset) = (&self.maps[1 - side].rotation, map.offset - one.center * self.scales[side]);
        ([*back * x, *back * y, *back * z], Vec3::new(offset.dot(x), offset.dot(y), offset.dot(z)))
    }

    /// Tests the children of item `split` against the other item. Returns the lanes that remain, their gaps, and the
    /// order to take them in.
    #[inline(always)]
    fn children<S: Simd>(
        &self,
        simd: S,
        items: [Item; 2],
        split: usize,
        narrowed: &Narrowed,
    ) -> (u32, [f32; 8], [f32; 8]) {
        let side = 1 - split;
        let one = self.trees[side].bound(items[side]);
        let (node, mut lanes) = self.trees[split].node_below(items[split]);
        let (center, half) = (Wide::load(simd, &node.center), Wide::load(simd, &node.half));
        let axes = Wide::load_three(simd, &node.axes);

        // The plane across the focus is the cheapest test, and mostly the only one.
        let (own_axis, axis) = (narrowed.axes[side], Wide::splat(simd, narrowed.axes[split]));
        let own_spread = Vec3::new(one.axes[0].dot(own_axis), one.axes[1].dot(own_axis), one.axes[2].dot(own_axis));
        let own_support = one.center.dot(own_axis) + own_spread.abs().dot(one.half);
        let support = center.dot(axis) + axis.onto(&axes).abs().dot(half);
        lanes &= support.simd_ge(narrowed.least_support - own_support).to_bitmask() as u32;
        if lanes == 0 {
            return (0, [0.0; 8], [0.0; 8]);
        }

        // Then the boxes and the cones, in the frame of the single box.
        let (rows, origin) = self.seen_from(side, &one);
        let (rows, scale) = (Wide::splat_three(simd, &rows), splat(simd, self.scales[split]));
        let boxes = Boxes {
            center: Wide::splat(simd, origin).along(center.onto(&rows), scale),
            axes: [axes[0].onto(&rows), axes[1].onto(&rows), axes[2].onto(&rows)],
            half: half * scale,
        };
        let own_half = one.half * self.scales[side];
        let gaps = boxes.gap(Wide::splat(simd, own_half));
        lanes &= gaps.simd_le(narrowed.reach).to_bitmask() as u32;
        if let Some(test) = self.cones.as_ref().filter(|_| lanes != 0) {
            let own_axis = Wide::splat(simd, one.cone_axis).onto(&Wide::splat_three(simd, &one.axes));
            let own = test.cones(own_axis, splat(simd, one.cone_cos));
            let others = test.cones(Wide::load(simd, &node.cone_axis).onto(&rows), load(simd, &node.cone_cos));
            lanes = test.keep(lanes, [&own, &others], &(Wide::splat(simd, own_half), &boxes));
        }
        (lanes, gaps.to_array(), boxes.center.length().mul_add(CENTER_WEIGHT, gaps).to_array())
    }

    /// The lanes of the pack of tree `side` whose triangles may be within reach of the box of the other pack.
    #[inline(always)]
    fn near_box<S: Simd>(&self, simd: S, items: [Item; 2], side: usize, reach: f32) -> u32 {
        let one = self.trees[1 - side].bound(items[1 - side]);
        let (rows, origin) = self.seen_from(1 - side, &one);
        let scale = self.scales[side];
        let rows = Wide::splat_three(simd, &[rows[0] * scale, rows[1] * scale, rows[2] * scale]);
        let origin = Wide::splat(simd, origin);
        let [a, b, c] = Wide::load_three(simd, &self.trees[side].packs[items[side].index()].corners);
        let corners = [origin + a.onto(&rows), origin + b.onto(&rows), origin + c.onto(&rows)];
        let half = Wide::splat(simd, one.half * self.scales[1 - side]);
        gap_to_box(simd, &corners, half).simd_le(reach).to_bitmask() as u32
    }

    #[inline(always)]
    fn packs<S: Simd>(
        &self,
        simd: S,
        items: [Item; 2],
        narrowed: &mut Narrowed,
        focus: &mut Focus,
        visit: &mut dyn FnMut(u32, u32, &mut Focus),
    ) {
        let ([tree_a, tree_b], [index_a, index_b]) = (self.trees, [items[0].index(), items[1].index()]);
        let (pack_a, pack_b) = (&tree_a.packs[index_a], &tree_b.packs[index_b]);

        // Keep the triangles that reach the plane across the focus, and the box of the other pack.
        let stored_b = Wide::load_three(simd, &pack_b.corners);
        let supports_a = span(&Wide::load_three(simd, &pack_a.corners), Wide::splat(simd, narrowed.axes[0])).1;
        let supports_b = span(&stored_b, Wide::splat(simd, narrowed.axes[1])).1;
        // The supports stay with the axis that they were taken along, even if a visit changes the focus.
        let least_support = narrowed.least_support;
        let mut lanes_a = supports_a.simd_ge(least_support - supports_b.reduce_max()).to_bitmask() as u32;
        if lanes_a == 0 {
            return;
        }
        lanes_a &= tree_a.lanes_of(index_a) & self.near_box(simd, items, 0, narrowed.reach);
        let lanes_b = tree_b.lanes_of(index_b) & self.near_box(simd, items, 1, narrowed.reach);
        if lanes_a == 0 || lanes_b == 0 {
            return;
        }

        // Bring B's triangles and their cones into A's frame.
        let Map { rotation, offset } = self.maps[0];
        let columns = Wide::splat_three(simd, &[rotation.x_axis, rotation.y_axis, rotation.z_axis]);
        let (offset, scale) = (Wide::splat(simd, offset), splat(simd, self.scales[1]));
        let b = Triangles::new(
            [
                (stored_b[0] * scale).placed(offset, &columns),
                (stored_b[1] * scale).placed(offset, &columns),
                (stored_b[2] * scale).placed(offset, &columns),
            ],
            Wide::load(simd, &pack_b.normal).placed(Wide::splat(simd, Vec3::ZERO), &columns),
        );
        let supports_a = supports_a.to_array();
        let mut cones = None;
        if let Some(test) = &self.cones {
            let (own, other) = (tree_a.triangle_cones(simd, index_a), tree_b.triangle_cones(simd, index_b));
            let axis = other.0.placed(Wide::splat(simd, Vec3::ZERO), &columns);
            cones = Some((test, test.cones(own.0, own.1), test.cones(axis, other.1)));
        }

        // Test each of A's against them all, the cheapest bound first.
        for at_a in bits(lanes_a) {
            let mut lanes = lanes_b & supports_b.simd_ge(least_support - supports_a[at_a]).to_bitmask() as u32;
            if lanes == 0 {
                continue;
            }
            let scale = self.scales[0];
            let [p, q, r] = &pack_a.corners;
            let corners =
                Wide::splat_three(simd, &[lane(p, at_a) * scale, lane(q, at_a) * scale, lane(r, at_a) * scale]);
            if let Some((test, own, others)) = &cones {
                lanes = test.keep(lanes, [&own.only(simd, at_a), others], &[&corners, &b.corners]);
                if lanes == 0 {
                    continue;
                }
            }
            let normal = Wide::splat(simd, lane(&pack_a.normal, at_a));
            let gaps = gap_along(&corners, &b.corners, normal).max(gap_along(&corners, &b.corners, b.normal));
            lanes &= gaps.simd_le(narrowed.reach).to_bitmask() as u32;
            if lanes == 0 {
                continue;
            }
            focus.tests += 1;
            let gaps = gaps.max(gap_between(simd, &Triangles::new(corners, normal), &b));
            lanes &= gaps.simd_le(narrowed.reach).to_bitmask() as u32;
            let gaps = gaps.to_array();
            for at_b in bits(lanes) {
                if gaps[at_b] <= narrowed.reach {
                    let before = focus.reach;
                    focus.tests += 1;
                    visit(tree_a.order[8 * index_a + at_a], tree_b.order[8 * index_b + at_b], focus);
                    if focus.reach != before {
                        *narrowed = self.narrow(focus);
                    }
                }
            }
        }
    }
}
