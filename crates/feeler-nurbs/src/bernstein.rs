//! Points and derivatives of Bézier spans and patches, with the four homogeneous coordinates in one vector.
//!
//! The sums use the Bernstein basis itself, which is stable at any degree. No operation is fused, so every instruction
//! set gives the same bits.

use crate::thresholds::MAX_DEGREE;
use fearless_simd::{Level, dispatch, f64x4, prelude::*};
use feeler_geom::{DVec3, DVec4, Jet1, Jet2};

/// The basis of `order` functions at `t`. The lanes hold a function and its two derivatives by a parameter that `t`
/// follows at `rate`.
#[inline(always)]
fn basis<S: Simd, const N: usize>(simd: S, order: usize, (t, rate): (f64, f64), all: &mut [f64x4<S>; N]) {
    let s = 1.0 - t;
    if order == 2 {
        all[0] = f64x4::load_array(simd, [s, -rate, 0.0, 0.0]);
        all[1] = f64x4::load_array(simd, [t, rate, 0.0, 0.0]);
        return;
    }
    // The basis two degrees lower comes from powers, and each of its functions has a share in three of ours.
    let low = order - 2;
    let first = (order - 1) as f64 * rate;
    let second = first * low as f64 * rate;
    let shares = [
        f64x4::load_array(simd, [s * s, -first * s, second, 0.0]),
        f64x4::load_array(simd, [2.0 * s * t, first * (s - t), -2.0 * second, 0.0]),
        f64x4::load_array(simd, [t * t, first * t, second, 0.0]),
    ];
    let mut power = f64x4::splat(simd, 1.0);
    for slot in all[..low].iter_mut().rev() {
        *slot = power;
        power *= s;
    }
    let (mut power, mut owed) = (1.0, [f64x4::splat(simd, 0.0); 2]);
    for (slot, binomial) in all[..low].iter_mut().zip(&BINOMIALS[low - 1]) {
        let lower = *slot * (binomial * power);
        *slot = owed[0] + lower * shares[0];
        owed = [owed[1] + lower * shares[1], lower * shares[2]];
        power *= t;
    }
    (all[low], all[low + 1]) = (owed[0], owed[1]);
}

/// Pascal's triangle.
pub(crate) static BINOMIALS: [[f64; MAX_DEGREE]; MAX_DEGREE] = {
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
fn sums<S: Simd>(simd: S, points: &[DVec4], basis: &[f64x4<S>]) -> [f64x4<S>; 3] {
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
const MAX_ORDER: usize = MAX_DEGREE + 1;

pub(crate) fn span_jet(points: &[DVec4], at: (f64, f64)) -> Jet1 {
    #[inline(always)]
    fn run<S: Simd, const N: usize>(simd: S, points: &[DVec4], at: (f64, f64)) -> Jet1 {
        let mut weights = [f64x4::splat(simd, 0.0); N];
        basis(simd, points.len(), at, &mut weights);
        let [h, ht, htt] = sums(simd, points, &weights);
        let scale = 1.0 / h[3];
        let point = h * scale;
        let dt = (ht - point * ht[3]) * scale;
        let dtt = (htt - dt * (2.0 * ht[3]) - point * htt[3]) * scale;
        Jet1 { point: xyz(point), dt: xyz(dt), dtt: xyz(dtt) }
    }
    match points.len() {
        4 => dispatch!(Level::new(), simd => run::<_, 4>(simd, &points[..4], at)),
        ..=SMALL_ORDER => dispatch!(Level::new(), simd => run::<_, SMALL_ORDER>(simd, points, at)),
        _ => dispatch!(Level::baseline(), simd => run::<_, MAX_ORDER>(simd, points, at)),
    }
}

/// `points` holds rows of `orders[1]` points, one row for each of the `orders[0]` steps in u.
pub(crate) fn patch_jet(points: &[DVec4], orders: [usize; 2], at: [(f64, f64); 2]) -> Jet2 {
    #[inline(always)]
    fn run<S: Simd, const U: usize, const V: usize>(
        simd: S,
        points: &[DVec4],
        orders: [usize; 2],
        at: [(f64, f64); 2],
    ) -> Jet2 {
        let (mut in_u, mut in_v) = ([f64x4::splat(simd, 0.0); U], [f64x4::splat(simd, 0.0); V]);
        basis(simd, orders[0], at[0], &mut in_u);
        basis(simd, orders[1], at[1], &mut in_v);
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
    // With a length that is known here, a row is summed without a loop, under weights that stay in registers.
    macro_rules! rows_of {
        ($order:literal) => {
            dispatch!(Level::new(), simd => run::<_, SMALL_ORDER, $order>(simd, points, [orders[0], $order], at))
        };
    }
    match orders {
        [4, 4] => dispatch!(Level::new(), simd => run::<_, 4, 4>(simd, &points[..16], [4, 4], at)),
        [..=SMALL_ORDER, 2] => rows_of!(2),
        [..=SMALL_ORDER, 3] => rows_of!(3),
        [..=SMALL_ORDER, 4] => rows_of!(4),
        [..=SMALL_ORDER, 5] => rows_of!(5),
        [..=SMALL_ORDER, 6] => rows_of!(6),
        [..=SMALL_ORDER, ..=SMALL_ORDER] => {
            dispatch!(Level::new(), simd => run::<_, SMALL_ORDER, SMALL_ORDER>(simd, points, orders, at))
        }
        _ => dispatch!(Level::baseline(), simd => run::<_, MAX_ORDER, MAX_ORDER>(simd, points, orders, at)),
    }
}
