//! GJK's simplex, and Signed Volumes in plain arithmetic for the faces that hold the newest vertex.
//!
//! With `a` the newest vertex and `e` the edges from it, the signed volumes are the triple products `a · (e × e)`, the
//! areas `n · (a × e)` for a normal `n`, and the lengths `a · e`. Nothing is divided until the search has ended. A sign
//! may come out wrong here; the search then fails to prove its answer, and goes on with [`Simplex::reduce_exactly`].

use crate::signed_volumes::nearest_origin;
use feeler_geom::DVec3;

/// Up to four points. They stay in their slots, and only the order of the slots changes.
#[derive(Clone, Copy, Debug)]
pub struct Simplex {
    points: [DVec3; 4],
    /// The slots in use, newest first, and then the free ones.
    order: [u8; 4],
    len: usize,
}

impl Simplex {
    /// No points.
    pub const EMPTY: Self = Self { points: [DVec3::ZERO; 4], order: [0, 1, 2, 3], len: 0 };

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
    pub fn point(&self, k: usize) -> DVec3 {
        self.points[self.slot(k)]
    }

    /// Adds a point to fewer than four, and returns its slot.
    #[inline(always)]
    pub fn push(&mut self, point: DVec3) -> usize {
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
    pub fn reduce(&mut self, a: DVec3) -> DVec3 {
        match self.len {
            2 => {
                let e = self.point(1) - a;
                if a.dot(e) < 0.0 {
                    return e.cross(a.cross(e));
                }
            }
            3 => {
                let (e1, e2) = (self.point(1) - a, self.point(2) - a);
                let (n, m1, m2) = (e1.cross(e2), a.cross(e1), a.cross(e2));
                let (needs_1, needs_2) = (n.dot(m2) < 0.0, n.dot(m1) > 0.0);
                if needs_1 & needs_2 {
                    return n * 1f64.copysign(n.dot(a));
                }
                if !needs_2 & (a.dot(e1) < 0.0) {
                    self.len = 2;
                    return e1.cross(m1);
                }
                if a.dot(e2) < 0.0 {
                    self.keep(2, [2, 1, 3]);
                    return e2.cross(m2);
                }
            }
            4 => return self.reduce_tetrahedron(a),
            _ => {}
        }
        self.len = 1;
        a
    }

    #[inline(always)]
    fn reduce_tetrahedron(&mut self, a: DVec3) -> DVec3 {
        let (e1, e2, e3) = (self.point(1) - a, self.point(2) - a, self.point(3) - a);
        let (n12, n23, n31) = (e1.cross(e2), e2.cross(e3), e3.cross(e1));
        let (m1, m2, m3) = (a.cross(e1), a.cross(e2), a.cross(e3));
        let sign = 1f64.copysign(n12.dot(e3));
        // The origin is beyond a face where the volume that it spans with it is not of the tetrahedron's sign.
        let (out12, out23, out31) = (n12.dot(a) * sign >= 0.0, n23.dot(a) * sign >= 0.0, n31.dot(a) * sign >= 0.0);
        // `p_q`: in the triangle of the edges p and q, the far end of q has weight.
        let (e1_2, e2_1) = (n12.dot(m1) > 0.0, n12.dot(m2) < 0.0);
        let (e2_3, e3_2) = (n23.dot(m2) > 0.0, n23.dot(m3) < 0.0);
        let (e3_1, e1_3) = (n31.dot(m3) > 0.0, n31.dot(m1) < 0.0);
        if out12 & e1_2 & e2_1 {
            self.len = 3;
            return n12 * sign;
        }
        if out31 & e3_1 & e1_3 {
            self.keep(3, [1, 3, 2]);
            return n31 * sign;
        }
        if out23 & e2_3 & e3_2 {
            self.keep(3, [2, 3, 1]);
            return n23 * sign;
        }
        if !(out12 | out23 | out31) {
            return DVec3::ZERO;
        }
        if !e1_2 & !e1_3 & (a.dot(e1) < 0.0) {
            self.len = 2;
            return e1.cross(m1);
        }
        if !e2_1 & !e2_3 & (a.dot(e2) < 0.0) {
            self.keep(2, [2, 1, 3]);
            return e2.cross(m2);
        }
        if !e3_1 & !e3_2 & (a.dot(e3) < 0.0) {
            self.keep(2, [3, 1, 2]);
            return e3.cross(m3);
        }
        self.len = 1;
        a
    }

    /// Weights of the origin's projection, newest point first. They are not negative and sum to 1, so they give a point
    /// of the simplex however badly it is shaped; or they are NaN.
    #[inline(always)]
    pub fn weights(&self) -> [f64; 4] {
        let a = self.point(0);
        let e1 = self.point(1) - a;
        let (whole, parts) = match self.len {
            2 => (e1.length_squared(), [-a.dot(e1), 0.0, 0.0]),
            3 => {
                let e2 = self.point(2) - a;
                let n = e1.cross(e2);
                let m = n.cross(a);
                (n.length_squared(), [-m.dot(e2), m.dot(e1), 0.0])
            }
            4 => {
                let (e2, e3) = (self.point(2) - a, self.point(3) - a);
                let (n23, m1) = (e2.cross(e3), a.cross(e1));
                let whole = n23.dot(e1);
                let sign = 1f64.copysign(whole);
                (whole.abs(), [-sign * n23.dot(a), sign * m1.dot(e3), -sign * m1.dot(e2)])
            }
            _ => return [1.0, 0.0, 0.0, 0.0],
        };
        let positive = |x: f64| if x > 0.0 { x } else { 0.0 };
        let (b, c, d) = (positive(parts[0]), positive(parts[1]), positive(parts[2]));
        let first = positive(whole - (b + c + d));
        let scale = 1.0 / (first + (b + c + d));
        [first * scale, b * scale, c * scale, d * scale]
    }

    /// Shrinks to the face nearest the origin, whichever it is. Returns the nearest point and its weights.
    pub(crate) fn reduce_exactly(&mut self) -> (DVec3, [f64; 4]) {
        // Oldest first, so that the faces with the newest point are searched first.
        let len = self.len;
        let points: [DVec3; 4] = std::array::from_fn(|k| self.point((len - 1).saturating_sub(k)));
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
