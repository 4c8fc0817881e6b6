//! Chooses the points that stand for one line or area of minima.
//!
//! Over a plane, the points support whatever stands over their hull, so each next one is the farthest outside the hull
//! of those before. In a round seat they must also push every way, so each is the farthest from those before, by place
//! and normal together. Then each true minimum takes the place of the point nearest to it, which keeps their number.

use super::Placed;
use crate::ContactKind;
use crate::body::Minimum;
use crate::thresholds::merging::{MAX_BIAS, NO_SUPPORT, OPEN, ROUND, SAME_PLACE};
use feeler_convex::Vertices;
use feeler_geom::{DVec3, Pose};
use feeler_lmd::pieces::FLAT_SLOPE;

#[derive(Default)]
pub(super) struct Span {
    chosen: Vec<usize>,
    corners: Vec<DVec3>,
    /// For each member, a bound of how far it is from what is chosen.
    outside: Vec<f64>,
}

/// Between the two shapes, so that a point of one that faces a whole ring of the other is still spread out.
fn place(minimum: &Minimum) -> DVec3 {
    minimum.points[0].midpoint(minimum.points[1])
}

/// Symmetry makes ties. A bias by feature settles them the same way in every frame.
fn bias(minimum: &Minimum) -> f64 {
    let [a, b] = minimum.leaves.map(u64::from);
    let mixed = (a << 40 ^ b << 8 ^ u64::from(minimum.sample)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    1.0 + MAX_BIAS * (mixed >> 40) as f64 / f64::from(1 << 24)
}

impl Span {
    pub fn reserve(&mut self, minima: usize) {
        self.outside.reserve(minima);
        self.chosen.reserve(minima);
        self.corners.reserve(64);
    }

    /// Positions in `members`, which are the indices of the region's minima, nearest first.
    pub fn choose(&mut self, minima: &[Placed], members: &[u32], points: usize) -> &[usize] {
        let (slots, at) = (0..members.len(), |slot: usize| &minima[members[slot] as usize].minimum);
        let center = slots.clone().map(|slot| place(at(slot))).sum::<DVec3>() / members.len() as f64;
        let radius = slots.clone().map(|slot| place(at(slot)).distance(center)).fold(0.0, f64::max);
        let round = slots.clone().any(|slot| at(slot).normal.dot(at(0).normal) < ROUND);
        let apart = |a: usize, b: usize| {
            place(at(a)).distance(place(at(b))).hypot(radius * at(a).normal.distance(at(b).normal))
        };

        // The first point is the outermost. But a seat that is open on one side needs a point at its bottom.
        let mean = slots.clone().map(|slot| at(slot).normal).sum::<DVec3>() / members.len() as f64;
        let first = |&slot: &usize| {
            let open = round && mean.length() > OPEN;
            bias(at(slot)) * if open { at(slot).normal.dot(mean) } else { place(at(slot)).distance(center) }
        };
        let mut next = slots.clone().max_by(|a, b| first(a).total_cmp(&first(b)));

        // Each next point is the farthest from those before, until none adds support.
        self.chosen.clear();
        self.corners.clear();
        self.outside.clear();
        self.outside.resize(members.len(), f64::INFINITY);
        while let Some(last) = next.take() {
            self.chosen.push(last);
            self.corners.push(place(at(last)));
            self.outside[last] = 0.0;
            let mut most = 0.0;
            for slot in slots.clone().take_while(|_| self.chosen.len() < points) {
                let (outside, bias) = (&mut self.outside[slot], bias(at(slot)));
                *outside = outside.min(apart(slot, last));
                // The hull only grows, so a point that was not far enough outside need not be asked again.
                if !round && self.corners.len() > 1 && *outside * bias > most {
                    *outside = outside.min(distance_from_hull(&self.corners, place(at(slot))));
                }
                if *outside * bias > most && *outside > (2.0 * NO_SUPPORT * radius).max(2.0 * at(slot).slop) {
                    (next, most) = (Some(slot), *outside * bias);
                }
            }
        }

        // The nearest and the true minima must be among them, unless one that is as near already is.
        for slot in slots.filter(|&slot| slot == 0 || at(slot).kind == ContactKind::Isolated) {
            let nearest =
                self.chosen.iter().copied().enumerate().min_by(|a, b| apart(a.1, slot).total_cmp(&apart(b.1, slot)));
            let Some((position, rival)) = nearest else { continue };
            let is_true = at(rival).kind == ContactKind::Isolated;

            // The slop of a shallow minimum tells how far it may slide, which is far more than its gap is in doubt.
            let is_nearest = slot == 0 && at(slot).kind == ContactKind::Isolated;
            let tie = if is_nearest { at(slot).slop.min(2.0 * FLAT_SLOPE * radius) } else { at(slot).slop };
            if (at(rival).gap - at(slot).gap).abs() <= tie {
                continue;
            }
            if !is_true
                && rival > slot
                && (self.chosen.len() >= points || apart(rival, slot) <= 2.0 * SAME_PLACE * radius)
            {
                self.chosen[position] = slot;
            } else {
                self.chosen.push(slot);
            }
        }
        &self.chosen
    }
}

fn distance_from_hull(corners: &[DVec3], point: DVec3) -> f64 {
    match (Vertices::new(corners), Vertices::new(&[point])) {
        (Ok(hull), Ok(point)) => feeler_convex::distance(&hull, Pose::IDENTITY, &point, Pose::IDENTITY).distance,
        _ => f64::INFINITY,
    }
}
