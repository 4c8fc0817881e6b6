//! From raw minima to contacts: each is kept once, and each line or area of them is spanned by a few points.

use super::Placed;
use crate::ContactKind;
use feeler_convex::Vertices;
use feeler_geom::{DVec3, Pose};
use std::cmp::Ordering;

/// A unit direction that no model is likely to be flat across.
const SWEEP: DVec3 = DVec3::new(0.48, 0.6, 0.64);
/// Minima at the same points are different contacts if their normals are farther apart than this cosine.
const SAME_NORMAL: f64 = 0.9;

#[derive(Default)]
pub(super) struct Tidy {
    order: Vec<u32>,
    dropped: Vec<bool>,
    corners: Vec<DVec3>,
    /// For each member of a region, a bound of its distance from the hull of the corners.
    outside: Vec<f64>,
}

/// Nearest first, and then by what no thread can reorder.
fn by_gap(a: &Placed, b: &Placed) -> Ordering {
    let key = |placed: &Placed| {
        let minimum = &placed.minimum;
        (placed.parts, minimum.leaves, minimum.sample, minimum.points[0].to_array().map(f64::to_bits))
    };
    a.minimum.gap.total_cmp(&b.minimum.gap).then_with(|| key(a).cmp(&key(b)))
}

impl Tidy {
    pub fn reserve(&mut self, minima: usize) {
        self.order.reserve(minima);
        self.dropped.reserve(minima);
        self.outside.reserve(minima);
        self.corners.reserve(64);
    }

    /// The indices of the minima to report, nearest first.
    pub fn run(&mut self, minima: &mut [Placed], points: usize) -> &[u32] {
        self.order.clear();
        self.order.extend(0..minima.len() as u32);
        if minima.len() > 1 {
            self.dropped.clear();
            self.dropped.resize(minima.len(), false);
            self.merge(minima);
            self.order.retain(|&index| !self.dropped[index as usize]);
            if minima.iter().any(|placed| placed.minimum.region.is_some()) {
                self.thin(minima, points);
                self.order.retain(|&index| !self.dropped[index as usize]);
            }
            self.order.sort_unstable_by(|&a, &b| by_gap(&minima[a as usize], &minima[b as usize]));
        }
        &self.order
    }

    fn merge(&mut self, minima: &mut [Placed]) {
        let start = |placed: &Placed| placed.minimum.points[0].dot(SWEEP) - placed.minimum.slop;
        self.order.sort_unstable_by(|&a, &b| {
            let (a, b) = (&minima[a as usize], &minima[b as usize]);
            start(a).total_cmp(&start(b)).then_with(|| by_gap(a, b))
        });
        for (position, &first) in self.order.iter().enumerate() {
            let first = first as usize;
            let end = start(&minima[first]) + 2.0 * minima[first].minimum.slop;
            for second in self.order[position + 1..].iter().map(|&second| second as usize) {
                if self.dropped[first] || start(&minima[second]) > end {
                    break;
                }
                let (a, b) = (&minima[first].minimum, &minima[second].minimum);
                let near = |k: usize| a.points[k].distance(b.points[k]) <= a.slop + b.slop;
                if self.dropped[second] || !(near(0) && near(1) && a.normal.dot(b.normal) > SAME_NORMAL) {
                    continue;
                }
                // A true minimum outranks a quasi one. Gaps that differ by rounding alone must not pick the features,
                // or ids would flicker: there the smoother pair wins.
                let rank = |placed: &Placed| {
                    (
                        placed.minimum.kind == ContactKind::Quasi,
                        std::cmp::Reverse(placed.minimum.sites.map(|site| site.kind as u8).iter().sum::<u8>()),
                        placed.parts,
                        placed.minimum.leaves,
                    )
                };
                let tied = (a.gap - b.gap).abs() <= 1e-13 * a.points[0].length().max(a.gap.abs());
                let first_wins = if tied { rank(&minima[first]) <= rank(&minima[second]) } else { a.gap < b.gap };
                let (kept, lost) = if first_wins { (first, second) } else { (second, first) };
                let other = minima[lost].minimum;
                let kept = &mut minima[kept].minimum;
                kept.region = kept.region.or(other.region);
                if other.kind == ContactKind::Conformal {
                    kept.kind = other.kind;
                }
                self.dropped[lost] = true;
            }
        }
    }

    /// Of each region, keeps the points that are each farthest outside the hull of those before, and the nearest.
    fn thin(&mut self, minima: &[Placed], points: usize) {
        let region = |index: u32| (minima[index as usize].minimum.region, minima[index as usize].parts);
        self.order.sort_unstable_by(|&a, &b| {
            region(a).cmp(&region(b)).then_with(|| by_gap(&minima[a as usize], &minima[b as usize]))
        });
        for members in self
            .order
            .chunk_by(|&a, &b| region(a) == region(b))
            .filter(|run| run.len() > 2 && region(run[0]).0.is_some())
        {
            let minimum = |slot: usize| &minima[members[slot] as usize].minimum;
            // Between the two shapes, so that a point of one that faces a whole ring of the other is still spread out.
            let place = |slot: usize| 0.5 * (minimum(slot).points[0] + minimum(slot).points[1]);
            // Symmetry makes ties. A bias by feature settles them the same way in every frame.
            let bias = |slot: usize| {
                let [a, b] = minimum(slot).leaves.map(u64::from);
                let mixed = (a << 40 ^ b << 8 ^ u64::from(minimum(slot).sample)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                1.0 + 0.05 * (mixed >> 40) as f64 / f64::from(1 << 24)
            };
            let center = (0..members.len()).map(place).sum::<DVec3>() / members.len() as f64;
            self.outside.clear();
            self.outside.extend((0..members.len()).map(|slot| place(slot).distance(center) + 4.0 * minimum(slot).slop));
            self.corners.clear();
            members.iter().for_each(|&index| self.dropped[index as usize] = true);
            while self.corners.len() < points {
                let (mut best, mut most) = (None, 0.0);
                for slot in (0..members.len()).filter(|&slot| self.dropped[members[slot] as usize]) {
                    // The hull only grows, so a point that was not far enough outside need not be asked again.
                    if let (true, Ok(hull), Ok(at)) = (
                        self.outside[slot] * bias(slot) > most,
                        Vertices::new(&self.corners),
                        Vertices::new(&[place(slot)]),
                    ) {
                        self.outside[slot] =
                            feeler_convex::distance(&hull, Pose::IDENTITY, &at, Pose::IDENTITY).distance;
                    }
                    if self.outside[slot] * bias(slot) > most && self.outside[slot] > 2.0 * minimum(slot).slop {
                        (best, most) = (Some(slot), self.outside[slot] * bias(slot));
                    }
                }
                let Some(best) = best else { break };
                if self.corners.is_empty() {
                    self.outside.fill(f64::INFINITY);
                }
                self.dropped[members[best] as usize] = false;
                self.corners.push(place(best));
            }
            let nearest_kept = (0..members.len()).find(|&slot| !self.dropped[members[slot] as usize]);
            if nearest_kept.is_none_or(|slot| minimum(slot).gap > minimum(0).gap + minimum(0).slop) {
                self.dropped[members[0] as usize] = false;
            }
        }
    }
}
