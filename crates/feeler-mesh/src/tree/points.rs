//! Searches from a point and along a line.

use super::{Item, MAX_LEVELS, Tree};
use crate::lanes::{TINY, Triangles, Wide, bits, span, splat};
use crate::thresholds::{BOUND_SLACK, FAR_POINT};
use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use feeler_bvh::{Step, Visitor, descend};
use feeler_geom::DVec3;

impl Tree {
    /// Visits the triangles that may be within `reach` of a point, near ones first. Each visit returns the new reach.
    pub fn near_point(&self, point: DVec3, reach: f64, visit: &mut dyn FnMut(u32) -> f64) {
        dispatch!(Level::new(), simd => self.near_point_with(simd, point, reach, visit));
    }

    #[inline(always)]
    fn near_point_with<S: Simd>(&self, simd: S, point: DVec3, reach: f64, visit: &mut dyn FnMut(u32) -> f64) {
        let offset = (point - self.origin) / self.unit;
        let length = offset.length();
        if length > FAR_POINT {
            return self.near_far_point(offset, reach, visit);
        }
        let slack = BOUND_SLACK * (length as f32).max(1.0);
        let (point, inverse) = (Wide::splat(simd, offset.as_vec3()), self.unit.recip());
        let mut reach = (reach * inverse) as f32 + slack;
        let mut stack = [(Item::default(), 0.0f32); 7 * MAX_LEVELS];
        stack[0].0 = self.root();
        let mut height = 1;
        while height > 0 {
            height -= 1;
            let (item, gap_sq) = stack[height];
            if gap_sq > reach * reach {
                continue;
            }

            // In a pack, the triangles are tried nearest first, since each may put the others out of reach.
            if item.level() == 0 {
                let pack = &self.packs[item.index()];
                let triangles = Triangles::new(Wide::load_three(simd, &pack.corners), Wide::load(simd, &pack.normal));
                let direction = triangles.offset(point);
                let gaps = (point.dot(direction) - span(&triangles.corners, direction).1) / direction.length();
                let mut lanes = self.lanes_of(item.index()) & gaps.simd_le(reach).to_bitmask() as u32;
                while lanes != 0 {
                    let at = least_lane(simd, gaps, lanes);
                    reach = (visit(self.order[8 * item.index() + at]) * inverse) as f32 + slack;
                    lanes &= !(1 << at) & gaps.simd_le(reach).to_bitmask() as u32;
                }
                continue;
            }

            // Of the children within reach, the nearest goes on top.
            let (node, lanes) = self.node_below(item);
            let from_center = point - Wide::load(simd, &node.center);
            let outside = (from_center.onto(&Wide::load_three(simd, &node.axes)).abs() - Wide::load(simd, &node.half))
                .positive_part();
            let gaps_sq = outside.dot(outside);
            let lanes = lanes & gaps_sq.simd_le(reach * reach).to_bitmask() as u32;
            if lanes == 0 {
                continue;
            }
            let (first, gaps_sq) = (least_lane(simd, gaps_sq, lanes), gaps_sq.to_array());
            for at in bits(lanes & !(1 << first)) {
                stack[height] = (item.child(at), gaps_sq[at]);
                height += 1;
            }
            stack[height] = (item.child(first), gaps_sq[first]);
            height += 1;
        }
    }

    /// The same in `f64`, for a point so far away that `f32` cannot tell the boxes apart. `point` is in the tree's unit.
    #[inline(never)]
    fn near_far_point(&self, point: DVec3, reach: f64, visit: &mut dyn FnMut(u32) -> f64) {
        descend(self, self.root(), &mut FarPoint { tree: self, point, reach, visit });
    }

    /// Visits the triangles that the ray from `start`, which is near the mesh, along the unit `direction` may meet.
    pub fn along_ray(&self, start: DVec3, direction: DVec3, visit: &mut dyn FnMut(u32)) {
        self.along_segment(start, direction, f64::INFINITY, visit);
    }

    /// The same, no farther than `length`.
    pub fn along_segment(&self, start: DVec3, direction: DVec3, length: f64, visit: &mut dyn FnMut(u32)) {
        let length = (length / self.unit) as f32 + 2.0 * BOUND_SLACK;
        dispatch!(Level::new(), simd => self.along_ray_with(simd, start, direction, length, visit));
    }

    #[inline(always)]
    fn along_ray_with<S: Simd>(
        &self,
        simd: S,
        start: DVec3,
        direction: DVec3,
        length: f32,
        visit: &mut dyn FnMut(u32),
    ) {
        let (start, direction) = (Wide::splat(simd, self.local(start)), Wide::splat(simd, direction.as_vec3()));
        let slack = 2.0 * BOUND_SLACK;
        let mut stack = [self.root(); 7 * MAX_LEVELS];
        let mut height = 1;
        while height > 0 {
            height -= 1;
            let item = stack[height];
            if item.level() == 0 {
                // The line misses a triangle if it passes two of its sides in opposite senses.
                let [a, b, c] = Wide::load_three(simd, &self.packs[item.index()].corners);
                let (a, b, c) = (a - start, b - start, c - start);
                let (x, y, z) = (a.cross(b).dot(direction), b.cross(c).dot(direction), c.cross(a).dot(direction));
                let misses = x.min(y).min(z).simd_lt(-slack) & x.max(y).max(z).simd_gt(slack);
                for at in bits(self.lanes_of(item.index()) & !misses.to_bitmask() as u32) {
                    visit(self.order[8 * item.index() + at]);
                }
                continue;
            }
            let (node, lanes) = self.node_below(item);
            let axes = Wide::load_three(simd, &node.axes);
            let (center, rate) = ((Wide::load(simd, &node.center) - start).onto(&axes), direction.onto(&axes));
            let half = Wide::load(simd, &node.half);
            let x = slab(center.x, half.x + slack, rate.x);
            let (y, z) = (slab(center.y, half.y + slack, rate.y), slab(center.z, half.z + slack, rate.z));
            let hit = x.0.max(y.0).max(z.0.max(0.0)).simd_le(x.1.min(y.1).min(z.1.min(length)));
            for at in bits(lanes & hit.to_bitmask() as u32) {
                stack[height] = item.child(at);
                height += 1;
            }
        }
    }
}

/// The search from a point that is far from the tree, in whose unit it is given.
struct FarPoint<'a> {
    tree: &'a Tree,
    point: DVec3,
    reach: f64,
    visit: &'a mut dyn FnMut(u32) -> f64,
}

impl Visitor<Item, Step> for FarPoint<'_> {
    fn lower_bound(&mut self, item: Item) -> Option<f64> {
        let bound = self.tree.bound(item);
        let (direction, distance) = (self.point - bound.center.as_dvec3()).normalize_and_length();
        let spread =
            DVec3::from(bound.axes.map(|axis| direction.dot(axis.as_dvec3()))).abs().dot(bound.half.as_dvec3());
        Some((distance - spread - f64::from(BOUND_SLACK)) * self.tree.unit)
    }

    fn visit(&mut self, item: Item, lower_bound: f64) -> Step {
        if lower_bound > self.reach {
            return Step::Skip;
        }
        if item.level() == 0 {
            self.tree.slots_of(item).for_each(|slot| self.reach = (self.visit)(self.tree.order[slot]));
        }
        Step::Open
    }
}

/// When a ray from zero at this rate enters and leaves a slab.
#[inline(always)]
fn slab<S: Simd>(center: f32x8<S>, half: f32x8<S>, rate: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let inverse = rate.abs().max(TINY).copysign(rate).recip();
    let (first, second) = ((center - half) * inverse, (center + half) * inverse);
    (first.min(second), first.max(second))
}

/// Which of the chosen lanes, of which there is at least one, has the least value.
#[inline(always)]
fn least_lane<S: Simd>(simd: S, values: f32x8<S>, lanes: u32) -> usize {
    let values = fearless_simd::mask32x8::from_bitmask(simd, u64::from(lanes)).select(values, splat(simd, f32::MAX));
    (values.simd_le(values.reduce_min()).to_bitmask() as u32 & lanes).trailing_zeros() as usize & 7
}
