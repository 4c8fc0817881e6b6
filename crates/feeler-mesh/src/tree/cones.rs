//! Rules out contacts by normal cones (Johnson 10), eight pairs at a time.
//!
//! A contact needs opposed normals, one in each cone, and each point must lie where the other's normals sweep.

use super::Tree;
use super::bounds::Boxes;
use crate::lanes::{Row, Wide, bits, lane, load, sine, span, splat};
use crate::thresholds::{COSINE_SLACK, SIDEWAYS_DAMPING};
use crate::topology::Surface;
use fearless_simd::{f32x8, mask32x8, prelude::*};

/// What the cones must allow.
#[derive(Clone, Copy)]
pub(super) struct ConeTest {
    /// The cosine and sine of the angle by which each cone is widened.
    pub widen: (f32, f32),
    /// Whether a normal may also point against its cone, as on a sheet.
    pub two_sided: bool,
    /// How far behind a point the other may lie, with the slack of the bounds.
    pub depth: f32,
}

/// A widened cone in each lane. It holds every direction unless its cosine is positive.
#[derive(Clone, Copy)]
pub(super) struct Cones<S: Simd> {
    axis: Wide<S>,
    cos: f32x8<S>,
    sin: f32x8<S>,
}

/// Things whose extent along a direction is known, seen from one frame.
pub(super) trait Pair<S: Simd> {
    /// Roughly the way from the first to the second.
    fn apart(&self) -> Wide<S>;
    /// How far the second lies beyond the first along a direction that is no longer than 1.
    fn clearance(&self, direction: Wide<S>) -> f32x8<S>;
}

/// A box about the origin, by its half-sides, and eight others.
impl<S: Simd> Pair<S> for (Wide<S>, &Boxes<S>) {
    #[inline(always)]
    fn apart(&self) -> Wide<S> {
        self.1.center
    }

    #[inline(always)]
    fn clearance(&self, direction: Wide<S>) -> f32x8<S> {
        self.1.beyond(self.0, direction)
    }
}

/// Triangles, by their corners.
impl<S: Simd> Pair<S> for [&[Wide<S>; 3]; 2] {
    #[inline(always)]
    fn apart(&self) -> Wide<S> {
        let [a, b] = self;
        (b[0] - a[0]) + (b[1] - a[1]) + (b[2] - a[2])
    }

    #[inline(always)]
    fn clearance(&self, direction: Wide<S>) -> f32x8<S> {
        span(self[1], direction).0 - span(self[0], direction).1
    }
}

impl ConeTest {
    #[inline(always)]
    pub fn cones<S: Simd>(&self, axis: Wide<S>, cos: f32x8<S>) -> Cones<S> {
        let (cos, (by_cos, by_sin)) = (cos.max(0.0), self.widen);
        let sin = sine(cos);
        Cones { axis, cos: cos * by_cos - sin * by_sin, sin: sin * by_cos + cos * by_sin }
    }

    /// Those of `lanes` that may hold a contact.
    #[inline(always)]
    pub fn keep<S: Simd>(&self, mut lanes: u32, [a, b]: [&Cones<S>; 2], pair: &impl Pair<S>) -> u32 {
        let opposed = if self.two_sided { a.axis.dot(b.axis).abs() } else { -a.axis.dot(b.axis) };
        let least = a.cos * b.cos - a.sin * b.sin - 2.0 * COSINE_SLACK;
        lanes &= !(a.cos.min(b.cos).simd_gt(0.0) & opposed.simd_lt(least)).to_bitmask() as u32;
        if lanes == 0 {
            return 0;
        }
        lanes &= !self.out_of_sight(a, 1.0, pair).to_bitmask() as u32;
        if lanes == 0 { 0 } else { lanes & !self.out_of_sight(b, -1.0, pair).to_bitmask() as u32 }
    }

    /// Whether the way from the first to the second is surely outside a cone, whose axis is taken times `sense`. The
    /// plane that touches the cone on that side has all of it behind.
    #[inline(always)]
    fn out_of_sight<S: Simd>(&self, cones: &Cones<S>, sense: f32, pair: &impl Pair<S>) -> mask32x8<S> {
        let apart = pair.apart();
        let along = apart.dot(cones.axis);
        let aside = apart.along(cones.axis, -along);
        // Falling short of unit length keeps the cone behind the plane, and keeps rounding from turning it.
        let aside = aside * (cones.cos / along.abs().mul_add(SIDEWAYS_DAMPING, aside.length()));
        let mut clearance = pair.clearance(aside.along(cones.axis, cones.sin * -sense));
        if self.two_sided {
            clearance = clearance.min(pair.clearance(aside.along(cones.axis, cones.sin * sense)));
        }
        cones.cos.simd_gt(0.0) & clearance.simd_gt(self.depth)
    }
}

impl Tree {
    /// Gives each triangle a cone of its own, about its normal, for just the vertices and edges that it names. That is
    /// too dear for every refit, so a mesh that is deformed falls back on the cones of its packs.
    pub fn fit_triangle_cones(&mut self, surface: &Surface) {
        let normal =
            |slot: usize| (lane(&self.packs[slot / 8].normal, slot % 8), self.packs[slot / 8].normal_error[slot % 8]);
        let mut spreads = vec![Row::default(); self.packs.len()];
        for (slot, spread) in spreads.as_flattened_mut()[..self.slots.len()].iter_mut().enumerate() {
            let (triangle, (axis, normal_error)) = (self.order[slot], normal(slot));
            let cosine = |corner: u32| {
                let (other, normal_error) = normal(self.slot(corner / 3));
                other.dot(axis) - normal_error
            };
            let own = |k: usize| match (k < 3, 3 * triangle + k as u32 % 3) {
                (true, corner) if surface.on_rim[surface.at(corner) as usize] => -1.0,
                (true, corner) => surface.star(surface.at(corner)).iter().fold(1.0, |least, &at| cosine(at).min(least)),
                (false, side) => {
                    surface.twin(side).filter(|&twin| surface.at(twin) != surface.at(side)).map_or(-1.0, cosine)
                }
            };
            *spread = bits(surface.owned(triangle) & 0x3f).map(own).fold(1.0 - normal_error, f32::min);
        }
        self.spreads = spreads;
    }

    /// The axis and the cosine of a cone for each triangle of a pack.
    #[inline(always)]
    pub(super) fn triangle_cones<S: Simd>(&self, simd: S, pack: usize) -> (Wide<S>, f32x8<S>) {
        if let Some(spread) = self.spreads.get(pack) {
            return (Wide::load(simd, &self.packs[pack].normal), load(simd, spread));
        }
        let node = &self.levels[0].nodes[pack / 8];
        (Wide::splat(simd, lane(&node.cone_axis, pack % 8)), splat(simd, node.cone_cos[pack % 8]))
    }
}

impl<S: Simd> Cones<S> {
    /// One lane in all.
    #[inline(always)]
    pub fn only(&self, simd: S, at: usize) -> Self {
        let axis =
            Wide { x: splat(simd, self.axis.x[at]), y: splat(simd, self.axis.y[at]), z: splat(simd, self.axis.z[at]) };
        Self { axis, cos: splat(simd, self.cos[at]), sin: splat(simd, self.sin[at]) }
    }
}
