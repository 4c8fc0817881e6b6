//! Johnson's distance sub-algorithm, the one that GJK was published with, as the baseline for Signed Volumes.
//!
//! For a set X of points, Δ(X, i) is the unscaled weight of point i in the origin's projection onto their span:
//! Δ({i}, i) = 1, and Δ(X ∪ {j}, j) = Σ Δ(X, i) (y_k - y_j) · y_i over i in X, for any k in X. The nearest face is the X
//! whose weights are all positive while Δ(X ∪ {j}, j) ≤ 0 for every other j. It gets the usual savings: dot products
//! and weights are kept between steps, only sets with the newest point are tried, and there is no backup procedure.

use crate::sub_algorithms::SubAlgorithm;
use feeler_convex::DVec3;

#[derive(Default)]
pub struct Johnson {
    points: [DVec3; 4],
    dots: [[f64; 4]; 4],
    /// By the bit mask of a set of slots.
    deltas: [[f64; 4]; 16],
    used: usize,
}

#[inline(always)]
fn slots(mut set: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (set != 0).then_some(set.trailing_zeros() as usize & 3);
        set &= set.wrapping_sub(1);
        slot
    })
}

impl Johnson {
    /// Sets Δ(X ∪ {j}, j) for the set X of these slots. The length is a constant, so the sums are unrolled.
    #[inline(always)]
    fn extend<const N: usize>(&mut self, x: [usize; N], j: usize) {
        let set = x.iter().fold(0, |set, i| set | 1 << i) & 15;
        let term = |&i: &usize| self.deltas[set][i] * (self.dots[i][x[0]] - self.dots[i][j]);
        self.deltas[(set | 1 << j) & 15][j] = x.iter().map(term).sum();
    }

    #[inline(always)]
    fn update(&mut self, new: usize) {
        for i in 0..4 {
            let dot = self.points[i].dot(self.points[new]);
            (self.dots[i][new], self.dots[new][i]) = (dot, dot);
        }
        self.deltas[1 << new][new] = 1.0;
        for i in slots(self.used) {
            self.extend([i], new);
            self.extend([new], i);
            for j in slots(self.used & ((1 << i) - 1)) {
                self.extend([i, j], new);
                self.extend([i, new], j);
                self.extend([j, new], i);
            }
        }
        if self.used | 1 << new == 15 {
            self.extend([1, 2, 3], 0);
            self.extend([0, 2, 3], 1);
            self.extend([0, 1, 3], 2);
            self.extend([0, 1, 2], 3);
        }
    }

    #[inline(always)]
    fn is_nearest(&self, set: usize, all: usize) -> bool {
        let wrong = |i: usize| usize::from((self.deltas[(set | 1 << i) & 15][i] > 0.0) != (set >> i & 1 == 1)) << i;
        (wrong(0) | wrong(1) | wrong(2) | wrong(3)) & all == 0
    }

    /// The nearest point times the sum of the weights, and that sum.
    #[inline(always)]
    fn weighted(&self) -> (DVec3, f64) {
        let deltas = &self.deltas[self.used & 15];
        slots(self.used)
            .fold((DVec3::ZERO, 0.0), |(point, sum), i| (point + self.points[i] * deltas[i], sum + deltas[i]))
    }
}

impl SubAlgorithm for Johnson {
    #[inline(always)]
    fn clear(&mut self) {
        self.used = 0;
    }

    #[inline(always)]
    fn add(&mut self, point: DVec3) -> Option<DVec3> {
        let new = self.used.trailing_ones() as usize & 3;
        self.points[new] = point;
        self.update(new);
        let (all, mut old) = (self.used | 1 << new, self.used);
        while !self.is_nearest(old | 1 << new, all) {
            old = old.checked_sub(1)? & self.used;
        }
        self.used = old | 1 << new;
        (self.used != 15).then(|| self.weighted().0)
    }

    #[inline(always)]
    fn nearest(&self) -> DVec3 {
        let (point, sum) = self.weighted();
        point / sum
    }
}
