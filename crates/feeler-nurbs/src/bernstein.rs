//! Points and derivatives of Bézier spans and patches, with the four homogeneous coordinates in one vector.
//!
//! The sums use the Bernstein basis itself, which is stable at any degree. No operation is fused, so every instruction
//! set gives the same bits.

use crate::knots::MAX_DEGREE;
use fearless_simd::{Level, dispatch, f64x4, prelude::*};
use feeler_geom::DVec3;
use feeler_geom::internal::{DVec4, Jet1, Jet2};

/// The basis of `order` functions at `t`, with two derivatives by a parameter that `t` follows at `rate`.
#[inline(always)]
fn basis<const N: usize>(order: usize, t: f64, rate: f64) -> [[f64; 3]; N] {
    let mut all = [[0.0; 3]; N];
    let s = 1.0 - t;
    if order == 2 {
        (all[0], all[1]) = ([s, -rate, 0.0], [t, rate, 0.0]);
        return all;
    }
    // The basis two degrees lower comes from powers; two raising steps then give the values and both derivatives.
    let low = order - 2;
    let mut power = 1.0;
    for (slot, binomial) in all[..low].iter_mut().zip(&BINOMIALS[low - 1]) {
        slot[0] = binomial * power;
        power *= t;
    }
    power = 1.0;
    for slot in all[..low].iter_mut().rev() {
        slot[0] *= power;
        power *= s;
    }
    let first = (order - 1) as f64 * rate;
    let second = first * low as f64 * rate;
    let (mut before, mut rise_before, mut middle_before) = (0.0, 0.0, 0.0);
    for slot in &mut all[..order] {
        let here = slot[0];
        let (middle, rise) = (s * here + t * before, before - here);
        *slot = [s * middle + t * middle_before, first * (middle_before - middle), second * (rise_before - rise)];
        (before, rise_before, middle_before) = (here, rise, middle);
    }
    all
}

static BINOMIALS: [[f64; MAX_DEGREE]; MAX_DEGREE] = {
    let mut table = [[0.0; MAX_DEGREE]; MAX_DEGREE];
    let mut n = 0;
    while n < MAX_DEGREE {
        table[n][0] = 1.0;
        let mut k = 1;
        while k <= n {
            table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    table
};

/// The weighted sums of `points` under the basis and under its two derivatives.
#[inline(always)]
fn sums<S: Simd>(simd: S, points: &[DVec4], basis: &[[f64; 3]]) -> [f64x4<S>; 3] {
    let mut sum = [f64x4::splat(simd, 0.0); 3];
    for (point, weight) in points.iter().zip(basis) {
        let point = f64x4::load_array(simd, point.to_array());
        sum = [sum[0] + point * weight[0], sum[1] + point * weight[1], sum[2] + point * weight[2]];
    }
    sum
}

#[inline(always)]
fn xyz<S: Simd>(lanes: f64x4<S>) -> DVec3 {
    DVec3::from_slice(lanes.as_slice())
}

/// Most splines fit tables of this size, which are cheap to clear.
const SMALL_ORDER: usize = 12;

pub(crate) fn span_jet(points: &[DVec4], at: (f64, f64)) -> Jet1 {
    #[inline(always)]
    fn run<S: Simd, const N: usize>(simd: S, points: &[DVec4], (t, rate): (f64, f64)) -> Jet1 {
        let [h, ht, htt] = sums(simd, points, &basis::<N>(points.len(), t, rate));
        let scale = 1.0 / h[3];
        let point = h * scale;
        let dt = (ht - point * ht[3]) * scale;
        let dtt = (htt - dt * (2.0 * ht[3]) - point * htt[3]) * scale;
        Jet1 { point: xyz(point), dt: xyz(dt), dtt: xyz(dtt) }
    }
    if points.len() <= SMALL_ORDER {
        dispatch!(Level::new(), simd => run::<_, SMALL_ORDER>(simd, points, at))
    } else {
        dispatch!(Level::baseline(), simd => run::<_, { MAX_DEGREE + 1 }>(simd, points, at))
    }
}

/// `points` holds rows of `orders[1]` points, one row for each of the `orders[0]` steps in u.
pub(crate) fn patch_jet(points: &[DVec4], orders: [usize; 2], at: [(f64, f64); 2]) -> Jet2 {
    #[inline(always)]
    fn run<S: Simd, const N: usize>(simd: S, points: &[DVec4], orders: [usize; 2], at: [(f64, f64); 2]) -> Jet2 {
        let in_u = basis::<N>(orders[0], at[0].0, at[0].1);
        let in_v = basis::<N>(orders[1], at[1].0, at[1].1);
        let [mut h, mut hu, mut hv, mut huu, mut huv, mut hvv] = [f64x4::splat(simd, 0.0); 6];
        let mut rest = points;
        for weight in &in_u[..orders[0]] {
            let (row, after) = rest.split_at(orders[1]);
            rest = after;
            let [r, rv, rvv] = sums(simd, row, &in_v);
            (h, hu, huu) = (h + r * weight[0], hu + r * weight[1], huu + r * weight[2]);
            (hv, huv, hvv) = (hv + rv * weight[0], huv + rv * weight[1], hvv + rvv * weight[0]);
        }
        let scale = 1.0 / h[3];
        let point = h * scale;
        let du = (hu - point * hu[3]) * scale;
        let dv = (hv - point * hv[3]) * scale;
        Jet2 {
            point: xyz(point),
            du: xyz(du),
            dv: xyz(dv),
            duu: xyz((huu - du * (2.0 * hu[3]) - point * huu[3]) * scale),
            duv: xyz((huv - du * hv[3] - dv * hu[3] - point * huv[3]) * scale),
            dvv: xyz((hvv - dv * (2.0 * hv[3]) - point * hvv[3]) * scale),
        }
    }
    if orders[0].max(orders[1]) <= SMALL_ORDER {
        dispatch!(Level::new(), simd => run::<_, SMALL_ORDER>(simd, points, orders, at))
    } else {
        dispatch!(Level::baseline(), simd => run::<_, { MAX_DEGREE + 1 }>(simd, points, orders, at))
    }
}
