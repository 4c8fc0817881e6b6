//! GJK's simplex, and Signed Volumes in plain arithmetic for the faces that hold the newest vertex.
//!
//! With `a` the newest vertex and `e` the edges from it, the signed volumes are the triple products `a · (e × e)`, the
//! areas `n · (a × e)` for a normal `n`, and the lengths `a · e`. Nothing is divided until the search has ended. A sign
//! may come out wrong here; the search then fails to prove its answer, and goes on with [`Simplex::reduce_exactly`].

use crate::lanes::Lanes;
use crate::signed_volumes::nearest_origin;
use fearless_simd::{f64x4, prelude::*};
use feeler_geom::DVec3;

/// The sub-algorithm of GJK: a simplex that takes one point after another, and keeps the face that is nearest the origin.
///
/// It works in plain arithmetic, so near a degenerate simplex a sign may come out wrong. The queries of this crate check
/// what it gives, and so should any other. `S` is an instruction set of the crate `fearless_simd`.
#[derive(Clone, Copy)]
#[doc(alias = "Johnson")]
pub struct SignedVolumes<S: Simd> {
    simd: S,
    simplex: Simplex<S>,
}

impl<S: Simd> SignedVolumes<S> {
    /// No points.
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { simd, simplex: Simplex::new(simd) }
    }

    /// Forgets all points.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.simplex = Simplex::new(self.simd);
    }

    /// Adds a point that lies beyond the face so far, as a support point of GJK does, and shrinks to the nearest face that
    /// holds it. The result leads from the origin to that face, and has any length. There is none once the simplex holds
    /// the origin; it must then be cleared.
    #[inline(always)]
    pub fn add(&mut self, point: DVec3) -> Option<DVec3> {
        let point = Lanes::new(self.simd, point);
        self.simplex.push(point);
        let direction = self.simplex.reduce(point);
        (self.simplex.count() < 4).then_some(direction.xyz())
    }

    /// The point of the face that is nearest the origin.
    #[inline(always)]
    pub fn nearest(&self) -> DVec3 {
        let ([a, b, c, d], simplex) = (self.simplex.weights(), &self.simplex);
        (simplex.point(0) * a + simplex.point(1) * b + simplex.point(2) * c + simplex.point(3) * d).xyz()
    }
}

/// Up to four points. They stay in their slots, and only the order of the slots changes.
#[derive(Clone, Copy)]
pub struct Simplex<S: Simd> {
    points: [Lanes<S>; 4],
    /// The slots in use, newest first, and then the free ones.
    order: [u8; 4],
    len: usize,
}

impl<S: Simd> Simplex<S> {
    /// No points.
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { points: [Lanes::new(simd, DVec3::ZERO); 4], order: [0, 1, 2, 3], len: 0 }
    }

    /// How many points there are.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn slot(&self, k: usize) -> usize {
        usize::from(self.order[k & 3] & 3)
    }

    /// Point `k`, where 0 is the newest.
    #[inline(always)]
    pub fn point(&self, k: usize) -> Lanes<S> {
        self.points[self.slot(k)]
    }

    /// Adds a point to fewer than four, and returns its slot.
    #[inline(always)]
    pub fn push(&mut self, point: Lanes<S>) -> usize {
        let slot = self.slot(3);
        self.points[slot] = point;
        self.order = u32::from_le_bytes(self.order).rotate_left(8).to_le_bytes();
        self.len += 1;
        slot
    }

    /// Keeps the newest point and `len - 1` others, which come first in `others`.
    #[inline(always)]
    fn keep(&mut self, len: usize, others: [usize; 3]) {
        let order = u32::from_le_bytes(self.order);
        let moved = |k: usize| (order >> (8 * others[k]) & 0xff) << (8 * k + 8);
        self.order = (order & 0xff | moved(0) | moved(1) | moved(2)).to_le_bytes();
        self.len = len;
    }

    /// Shrinks to the face nearest the origin, given that it holds the newest point, `a`. Returns a vector of any
    /// length from the origin towards that face. Four points remain only if they enclose the origin.
    #[inline(always)]
    pub fn reduce(&mut self, a: Lanes<S>) -> Lanes<S> {
        match self.len {
            2 => {
                let e = self.point(1) - a;
                if a.dot(e) < 0.0 {
                    return e.cross(a.cross_zxy(e).yzx());
                }
            }
            3 => {
                let (e1, e2) = (self.point(1) - a, self.point(2) - a);
                let (n, m1, m2) = (e1.cross_zxy(e2), a.cross_zxy(e1), a.cross_zxy(e2));
                // Bits for: the end of e1 has weight in the triangle, that of e2 has, then each on its edge alone.
                let has = Lanes::sums([n * m2, n * e1.cross_zxy(a), a * e1, a * e2]).negative();
                if has & 0b0011 == 0b0011 {
                    return n.yzx().flipped((n * a.yzx().yzx()).spread_sum());
                }
                if has & 0b0110 == 0b0100 {
                    self.len = 2;
                    return e1.cross(m1.yzx());
                }
                if has & 0b1000 != 0 {
                    self.keep(2, [2, 1, 3]);
                    return e2.cross(m2.yzx());
                }
            }
            4 => return self.reduce_tetrahedron(a),
            _ => {}
        }
        self.len = 1;
        a
    }

    #[inline(always)]
    fn reduce_tetrahedron(&mut self, a: Lanes<S>) -> Lanes<S> {
        let e = [self.point(1) - a, self.point(2) - a, self.point(3) - a];
        // Face k holds edge k and the next.
        let n = [e[0].cross_zxy(e[1]), e[1].cross_zxy(e[2]), e[2].cross_zxy(e[0])];
        let m = [a.cross_zxy(e[0]), a.cross_zxy(e[1]), a.cross_zxy(e[2])];
        let a_zxy = a.yzx().yzx();
        let volumes = Lanes::sums([n[0] * a_zxy, n[1] * a_zxy, n[2] * a_zxy, n[0] * e[2].yzx().yzx()]);
        let sign = volumes.spread(3);
        // Bit k of each: the origin is beyond face k; the face gives weight to the end of its first edge; of its second.
        let beyond = !volumes.flipped(sign).negative() & 7;
        let first = Lanes::sums([n[0] * m[1], n[1] * m[2], n[2] * m[0], a]).negative() & 7;
        let second = (Lanes::sums([n[0] * m[0], n[1] * m[1], n[2] * m[2], a]) * -1.0).negative() & 7;
        let faces = beyond & first & second;
        if faces != 0 {
            let k = faces.trailing_zeros() as usize % 3;
            self.keep(3, [[1, 2, 3], [2, 3, 1], [3, 1, 2]][k]);
            return n[k].yzx().flipped(sign);
        }
        if beyond == 0 {
            return a * 0.0;
        }
        // An edge is nearest if its end has weight, and neither of its faces gives any to its third corner.
        let along = Lanes::sums([a * e[0], a * e[1], a * e[2], a]).negative() & 7;
        let edges = along & !second & !(first << 1 | first >> 2);
        if edges != 0 {
            let k = edges.trailing_zeros() as usize % 3;
            self.keep(2, [[1, 2, 3], [2, 3, 1], [3, 1, 2]][k]);
            return e[k].cross(m[k].yzx());
        }
        self.len = 1;
        a
    }

    /// Weights of the origin's projection, newest point first. They are not negative and sum to 1, so they give a point
    /// of the simplex however badly it is shaped; or they are NaN.
    #[inline(always)]
    pub fn weights(&self) -> [f64; 4] {
        let (a, b) = (self.point(0), self.point(1));
        let (e1, zero) = (b - a, Lanes::new(a.0.simd, DVec3::ZERO));
        let volumes = match self.len {
            2 => Lanes::sums([b * e1, a * (a - b), zero, zero]),
            3 => {
                let e2 = self.point(2) - a;
                let n = e1.cross_zxy(e2);
                Lanes::sums([n * b.cross_zxy(e2 - e1), n * e2.cross_zxy(a), n * a.cross_zxy(e1), zero])
            }
            4 => {
                let (e2, e3) = (self.point(2) - a, self.point(3) - a);
                let (n1, n2, n3) = (e3.cross(e2), e1.cross(e3), e2.cross(e1));
                let volumes = Lanes::sums([b * (zero - n1 - n2 - n3), a * n1, a * n2, a * n3]);
                volumes * 1f64.copysign(volumes.sum())
            }
            _ => return [1.0, 0.0, 0.0, 0.0],
        };
        let positive = Lanes(volumes.0.simd_gt(0.0).select(volumes.0, f64x4::splat(a.0.simd, 0.0)));
        (positive.0 / positive.sum()).to_array()
    }

    /// Shrinks to the face nearest the origin, whichever it is. Returns the nearest point and its weights.
    pub(crate) fn reduce_exactly(&mut self) -> (DVec3, [f64; 4]) {
        // Oldest first, so that the faces with the newest point are searched first.
        let len = self.len;
        let points: [DVec3; 4] = std::array::from_fn(|k| self.point((len - 1).saturating_sub(k)).xyz());
        let (nearest, found) = nearest_origin(&points[..len]);
        let mut weights = [0.0; 4];
        self.len = 0;
        for k in (0..len).filter(|k| found[len - 1 - k] > 0.0) {
            self.order.swap(self.len, k);
            weights[self.len] = found[len - 1 - k];
            self.len += 1;
        }
        (nearest, weights)
    }
}
