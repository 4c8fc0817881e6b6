//! Sorts beams so that those which nearly agree are neighbours, and bounds each subtree.

use super::features::Features;
use super::{Beam, BeamTree, Node};
use crate::lanes::{Wide, splat};
use crate::tree::halving_point;
use fearless_simd::{Level, dispatch, prelude::*};
use glam::{Vec3, Vec3A};

/// A turn of a beam counts as a shift by this length times the angle: about half the way to another body.
const LEVER: f32 = 0.6;
/// The same for the width of its cone. Both are what took the fewest tests on scanned models.
const WIDTH_LEVER: f32 = 0.3;
/// The most beams that are looked at to choose how to halve a range.
const SAMPLES: usize = 48;

#[derive(Clone, Copy)]
struct Entry {
    /// The centre, and the axis and the width of the cone times their levers.
    key: [f32; 7],
    feature: u32,
}

/// Halves the range along the coordinate of greatest spread, down to single nodes.
fn split(entries: &mut [Entry]) {
    if entries.len() <= 8 {
        return;
    }
    let samples = || entries.iter().step_by(1 + entries.len() / SAMPLES);
    let parts = |entry: &Entry| {
        [Vec3A::from_slice(&entry.key[..3]), Vec3A::from_slice(&entry.key[3..6]), Vec3A::X * entry.key[6]]
    };
    let share = (samples().count() as f32).recip();
    let mean = samples().map(parts).fold([Vec3A::ZERO; 3], |sum, part| [0, 1, 2].map(|k| sum[k] + part[k] * share));

    // A shift along the beams does not part them.
    let (axis, mut spread) = (mean[1] / LEVER, [Vec3A::ZERO; 3]);
    for [center, turn, width] in samples().map(parts) {
        let offsets = [center - mean[0] - axis * axis.dot(center - mean[0]), turn - mean[1], width - mean[2]];
        spread = [0, 1, 2].map(|k| spread[k] + offsets[k] * offsets[k]);
    }
    let widest = (1..7).fold(0, |best, k| if spread[k / 3][k % 3] > spread[best / 3][best % 3] { k } else { best });

    let middle = halving_point(entries.len());
    entries.select_nth_unstable_by(middle, |a, b| a.key[widest].total_cmp(&b.key[widest]));
    let (low, high) = entries.split_at_mut(middle);
    split(low);
    split(high);
}

/// Lays out `count` beams in nodes.
#[inline(always)]
fn nodes(count: usize, mut beam: impl FnMut(usize) -> Beam) -> (usize, Vec<Node>) {
    let mut nodes = vec![Node::default(); count.div_ceil(8)];
    for index in 0..count {
        let (own, lanes) = (beam(index), if index + 1 == count { index % 8..8 } else { index % 8..index % 8 + 1 });
        lanes.for_each(|at| nodes[index / 8].set(at, &own));
    }
    (count, nodes)
}

/// Axes for the parent of eight beams: z along their mean, and x along their greatest spread across that.
fn axes_over(children: &Node) -> [Vec3; 3] {
    let beams: [Beam; 8] = std::array::from_fn(|at| children.get(at));
    let z = beams.iter().map(|beam| beam.axes[2]).sum::<Vec3>().normalize_or(Vec3::Z);
    let mean = beams.iter().map(|beam| beam.center).sum::<Vec3>() / 8.0;
    let ((u, v), mut cos, mut sin) = (z.any_orthonormal_pair(), 0.0, 0.0);
    for beam in &beams {
        let [x, y, own] = beam.axes;
        let reach = beam.half + LEVER * beam.cone;
        for way in [beam.center - mean, own * LEVER, x * reach.x, y * reach.y] {
            let (a, b) = (way.dot(u), way.dot(v));
            (cos, sin) = (cos + a * a - b * b, sin + 2.0 * a * b);
        }
    }
    let (sin, cos) = (0.5 * f32::atan2(sin, cos)).sin_cos();
    let x = (u * cos + v * sin).reject_from_normalized(z).normalize();
    [x, z.cross(x), z]
}

/// The least beam on given axes that holds some features. It is made from the features themselves, so neither slack
/// nor rounding adds up from level to level.
#[inline(always)]
fn enclose<S: Simd>(simd: S, axes: [Vec3; 3], features: &[Node]) -> Beam {
    let (mut low, mut high) = ([splat(simd, f32::MAX); 3], [splat(simd, f32::MIN); 3]);
    let (mut slopes, mut least) = ([splat(simd, 0.0); 2], splat(simd, 1.0));
    for node in features {
        let (center, half, cone) =
            (Wide::load(simd, &node.center), Wide::load(simd, &node.half), Wide::load(simd, &node.cone));
        let own = Wide::load_three(simd, &node.axes);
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
        axes,
        half: 0.5 * (high - low),
        cone: Vec3::new(slopes[0].reduce_max().min(1.0), slopes[1].reduce_max().min(1.0), least.reduce_min().max(-1.0)),
    }
}

impl BeamTree {
    pub(super) fn new(features: Features) -> Self {
        if features.is_empty() {
            return Self::default();
        }
        let entry = |(feature, (beam, _)): (u32, &(Beam, u32))| {
            let ([x, y, z], [u, v, w]) = (beam.center.to_array(), (beam.axes[2] * LEVER).to_array());
            Entry { key: [x, y, z, u, v, w, WIDTH_LEVER * (beam.cone.x + beam.cone.y + 1.0 - beam.cone.z)], feature }
        };
        let mut entries: Vec<Entry> = (0..).zip(&features).map(entry).collect();
        split(&mut entries);

        let leaves = entries.iter().map(|entry| features[entry.feature as usize].1).collect();
        let mut levels = vec![nodes(entries.len(), |index| features[entries[index].feature as usize].0)];
        while levels.len() < 2 || levels[levels.len() - 1].0 > 1 {
            let (features, children, shift) = (&levels[0].1, &levels[levels.len() - 1].1, 3 * (levels.len() - 1));
            let parents = nodes(children.len(), |index| {
                let (axes, below) =
                    (axes_over(&children[index]), index << shift..((index + 1) << shift).min(features.len()));
                dispatch!(Level::new(), simd => enclose(simd, axes, &features[below]))
            });
            levels.push(parents);
        }
        Self { levels, leaves }
    }
}
