//! Sorts beams so that those which nearly agree are neighbours, and bounds each subtree.

use super::features::Features;
use super::{Beam, BeamNode, Beams, FAN_OUT, Link, Wide, WideBeam};
use crate::thresholds::{LEAST_SECTION, SECTION_DISTANCE, SORTING_LEVER, WIDTH_LEVER};
use crate::tree::halving_point;
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use glam::{Vec3, Vec3A};
use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

/// The most beams that are looked at to choose how to halve a range.
const SAMPLES: usize = 48;
/// So many axes, over a quarter of a turn, are tried for each beam.
const TURNS: u8 = 8;

#[derive(Clone, Copy)]
struct Entry {
    /// The centre, and the axis and the width of the cone times their levers.
    key: [f32; 7],
    feature: u32,
}

/// Halves the range along the coordinate of greatest spread, down to single nodes.
fn split(entries: &mut [Entry]) {
    if entries.len() <= FAN_OUT {
        return;
    }
    let samples = || entries.iter().step_by(1 + entries.len() / SAMPLES);
    let parts = |entry: &Entry| {
        [Vec3A::from_slice(&entry.key[..3]), Vec3A::from_slice(&entry.key[3..6]), Vec3A::X * entry.key[6]]
    };
    let share = (samples().count() as f32).recip();
    let mean = samples().map(parts).fold([Vec3A::ZERO; 3], |sum, part| [0, 1, 2].map(|k| sum[k] + part[k] * share));

    // A shift along the beams does not part them.
    let (axis, mut spread) = (mean[1] / SORTING_LEVER, [Vec3A::ZERO; 3]);
    for [center, turn, width] in samples().map(parts) {
        let offsets = [center - mean[0] - axis * axis.dot(center - mean[0]), turn - mean[1], width - mean[2]];
        spread = [0, 1, 2].map(|k| spread[k] + offsets[k] * offsets[k]);
    }
    let widest = (1..7).fold(0, |best, k| if spread[k / 3][k % 3] > spread[best / 3][best % 3] { k } else { best });

    let middle = halving_point(entries.len(), FAN_OUT);
    entries.select_nth_unstable_by(middle, |a, b| a.key[widest].total_cmp(&b.key[widest]));
    let (low, high) = entries.split_at_mut(middle);
    split(low);
    split(high);
}

/// A normal midway between the extremes of some beams along `x` and across it, and `x` made square to that. A box of
/// normals is symmetric about its axis, so about their mean it would be wider.
fn centered(beams: &[Beam], [x, z]: [Vec3; 2]) -> [Vec3; 2] {
    let middle = |across: Vec3| {
        let (low, high) = beams.iter().fold((1.0f32, -1.0f32), |(low, high), beam| {
            let along = Vec3::from(beam.axes().map(|axis| axis.dot(across)));
            let aside = along.x.abs() * beam.cone.x + along.y.abs() * beam.cone.y;
            (low.min(along.z - aside), high.max(along.z + aside))
        });
        across * low.max(-1.0).midpoint(high.min(1.0))
    };
    let z = (z + middle(x) + middle(z.cross(x))).normalize();
    [x.reject_from_normalized(z).normalize(), z]
}

/// The axes x and z for the parent of a node. Any would give a true bound.
#[inline(always)]
fn axes_over<S: Simd>(simd: S, children: &BeamNode) -> [Vec3; 2] {
    let beams: [Beam; FAN_OUT] = std::array::from_fn(|at| children.get(at));

    // Start with z along their mean, and x along their greatest spread across that, which is right for slivers.
    let z = beams.iter().map(|beam| beam.z).sum::<Vec3>().normalize_or(Vec3::Z);
    let mean = beams.iter().map(|beam| beam.center).sum::<Vec3>() / FAN_OUT as f32;
    let ((u, v), mut cos, mut sin) = (z.any_orthonormal_pair(), 0.0, 0.0);
    for beam in &beams {
        let ([x, y, own], reach) = (beam.axes(), beam.half + SORTING_LEVER * beam.cone);
        for way in [beam.center - mean, own * SORTING_LEVER, x * reach.x, y * reach.y] {
            let (a, b) = (way.dot(u), way.dot(v));
            (cos, sin) = (cos + a * a - b * b, sin + 2.0 * a * b);
        }
    }
    let (sin, cos) = (0.5 * f32::atan2(sin, cos)).sin_cos();
    let [x, z] = centered(&beams, [u * cos + v * sin, z]);

    // A square cluster has no greatest spread, so turn x to where the bound is slimmest.
    let mut best = (f32::INFINITY, x);
    for turn in 0..TURNS {
        let (sin, cos) = (FRAC_PI_2 * f32::from(turn) / f32::from(TURNS)).sin_cos();
        let turned = x * cos + z.cross(x) * sin;
        let bound = enclose(simd, [turned, z], std::slice::from_ref(children));
        let section = (bound.half + SECTION_DISTANCE * bound.cone + LEAST_SECTION).truncate().element_product();
        if section < best.0 {
            best = (section, turned);
        }
    }
    centered(&beams, [best.1, z])
}

/// The least beam on given axes that holds those of some nodes.
#[inline(always)]
fn enclose<S: Simd>(simd: S, [x, z]: [Vec3; 2], nodes: &[BeamNode]) -> Beam {
    let axes = [x, z.cross(x), z];
    let (mut low, mut high) = ([f32x16::splat(simd, f32::MAX); 3], [f32x16::splat(simd, f32::MIN); 3]);
    let (mut slopes, mut least) = ([f32x16::splat(simd, 0.0); 2], f32x16::splat(simd, 1.0));
    for node in nodes {
        let WideBeam { center, axes: own, half, cone } = WideBeam::load(simd, node);
        for k in 0..3 {
            let axis = Wide::splat(simd, axes[k]);
            let (along, middle) = (axis.onto(&own), center.dot(axis));
            let reach = along.abs().dot(half);
            (low[k], high[k]) = (low[k].min(middle - reach), high[k].max(middle + reach));

            let aside = along.x.abs().mul_add(cone.x, along.y.abs() * cone.y);
            if k < 2 {
                slopes[k] = slopes[k].max(along.z.abs() + aside);
            } else {
                least = least.min(along.z.min(along.z * cone.z) - aside);
            }
        }
    }

    let low = Wide { x: low[0], y: low[1], z: low[2] }.lowest();
    let high = Wide { x: high[0], y: high[1], z: high[2] }.highest();
    let middle = 0.5 * (low + high);
    Beam {
        center: axes[0] * middle.x + axes[1] * middle.y + axes[2] * middle.z,
        x,
        z,
        half: 0.5 * (high - low),
        cone: Vec3::new(slopes[0].reduce_max().min(1.0), slopes[1].reduce_max().min(1.0), least.reduce_min().max(-1.0)),
    }
}

impl Beams {
    pub(super) fn new(features: Features) -> Self {
        if features.is_empty() {
            return Self::default();
        }

        let entry = |(feature, (beam, _)): (u32, &(Beam, Link))| {
            let ([x, y, z], [u, v, w]) = (beam.center.to_array(), (beam.z * SORTING_LEVER).to_array());
            Entry { key: [x, y, z, u, v, w, WIDTH_LEVER * (beam.cone.x + beam.cone.y + 1.0 - beam.cone.z)], feature }
        };
        let mut entries: Vec<Entry> = (0..).zip(&features).map(entry).collect();
        split(&mut entries);

        let above = |&count: &usize| (count > 1).then(|| count.div_ceil(FAN_OUT));
        let counts = std::iter::successors(Some(entries.len().div_ceil(FAN_OUT)), above);
        let mut tree = Self { nodes: Vec::with_capacity(counts.sum::<usize>() + 1), leaf_nodes: 0 };
        let mut level = tree.push_level(entries.iter().map(|entry| features[entry.feature as usize]));
        tree.leaf_nodes = level.end as u32;

        // Each parent is made from the features themselves, so neither slack nor rounding adds up from level to level.
        let mut leaf_nodes_each = 1;
        loop {
            let below = tree.nodes[..tree.leaf_nodes as usize].chunks(leaf_nodes_each);
            let parent = |(index, below): (usize, &[BeamNode])| {
                let children = &tree.nodes[index];
                let beam = dispatch!(Level::new(), simd => enclose(simd, axes_over(simd, children), below));
                let dimension = children.links.iter().fold(2, |least, &link| Link(link).dimension().min(least));
                (beam, Link::new(index as u32, dimension))
            };
            let parents: Vec<(Beam, Link)> = level.zip(below).map(parent).collect();
            level = tree.push_level(parents.iter().copied());
            if parents.len() == 1 {
                return tree;
            }
            leaf_nodes_each *= FAN_OUT;
        }
    }

    /// Lays out beams in new nodes, and returns those.
    fn push_level(&mut self, beams: impl ExactSizeIterator<Item = (Beam, Link)>) -> Range<usize> {
        let (first, count) = (self.nodes.len(), beams.len());
        self.nodes.resize(first + count.div_ceil(FAN_OUT), BeamNode::default());
        for (index, (beam, link)) in beams.enumerate() {
            let (node, at) = (&mut self.nodes[first + index / FAN_OUT], index % FAN_OUT);
            node.set(at, &beam, link);
            if index + 1 == count {
                (at + 1..FAN_OUT).for_each(|spare| node.set(spare, &beam, Link::NONE));
            }
        }
        first..self.nodes.len()
    }
}
