//! Polynomials of two variables in the Bernstein basis, over the unit square.

use super::interval::Interval;
use crate::bernstein::BINOMIALS;
use feeler_geom::DVec2;
use std::borrow::Cow;
use std::ops::{Add, Mul, Sub};

/// A number or a vector.
pub trait Coefficient: Copy + Default + Add<Output = Self> + Sub<Output = Self> + Mul<f64, Output = Self> {}

impl<T: Copy + Default + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>> Coefficient for T {}

/// A polynomial of two variables over the unit square, by its Bernstein coefficients, among which all its values lie. One
/// of one variable has order 1 in the other. An `axis` is 0 for u and 1 for v.
#[derive(Clone, Debug, PartialEq)]
pub struct Net<T = f64> {
    pub(crate) orders: [usize; 2],
    pub(crate) values: Vec<T>,
}

/// The binomial coefficients of a polynomial of this order.
fn binomials(order: usize) -> Cow<'static, [f64]> {
    if let Some(row) = BINOMIALS.get(order - 1) {
        return Cow::Borrowed(&row[..order]);
    }
    let mut row = vec![1.0; order];
    for k in 1..order {
        row[k] = row[k - 1] * (order - k) as f64 / k as f64;
    }
    Cow::Owned(row)
}

/// Narrows a polynomial to the part from `start` to `end`, by de Casteljau's steps. Each of its coefficients is a row of
/// `width` values. Every subdivision of a Bézier span, patch or net comes here.
#[inline(always)]
pub(crate) fn narrow<T: Coefficient>(values: &mut [T], width: usize, [start, end]: [f64; 2]) {
    // Each round blends every row with its neighbour, and leaves one more of them as it is.
    let count = values.len();
    if end != 1.0 {
        for kept in (width..count).step_by(width) {
            let open = &mut values[kept - width..];
            for i in (width..open.len()).rev() {
                open[i] = open[i - width] * (1.0 - end) + open[i] * end;
            }
        }
    }
    if start != 0.0 && end != 0.0 {
        let at = start / end;
        for kept in (width..count).step_by(width) {
            let open = &mut values[..count + width - kept];
            for i in width..open.len() {
                open[i - width] = open[i - width] * (1.0 - at) + open[i] * at;
            }
        }
    }
}

impl<T: Coefficient> Net<T> {
    /// The polynomial with `orders[0]` rows of `orders[1]` coefficients, if there are as many, and at least one.
    pub fn new(orders: [usize; 2], values: Vec<T>) -> Option<Self> {
        (!values.is_empty() && orders[0].checked_mul(orders[1]) == Some(values.len()))
            .then_some(Self { orders, values })
    }

    /// The degrees plus one.
    #[inline]
    pub fn orders(&self) -> [usize; 2] {
        self.orders
    }

    /// The coefficients, row by row.
    #[inline]
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// `value` gets the index along `axis`, and a reader of this net's line along that axis.
    #[inline(always)]
    fn remade(&self, axis: usize, order: usize, value: impl Fn(usize, &dyn Fn(usize) -> T) -> T) -> Self {
        let (mut orders, strides) = (self.orders, [self.orders[1], 1]);
        orders[axis] = order;
        let mut values = Vec::with_capacity(orders[0] * orders[1]);
        for i in 0..orders[0] {
            for j in 0..orders[1] {
                let first = [i, j][1 - axis] * strides[1 - axis];
                values.push(value([i, j][axis], &|k| self.values[first + k * strides[axis]]));
            }
        }
        Self { orders, values }
    }

    /// The polynomial under a linear map.
    pub fn map<R>(&self, linear: impl Fn(T) -> R) -> Net<R> {
        Net { orders: self.orders, values: self.values.iter().map(|&value| linear(value)).collect() }
    }

    /// The derivative along `axis`, in a net of the same size.
    pub fn derivative(&self, axis: usize) -> Self {
        let degree = self.orders[axis] - 1;
        self.remade(axis, degree + 1, |i, at| {
            (at(i) - at(i.saturating_sub(1))) * i as f64 + (at(degree.min(i + 1)) - at(i)) * (degree - i) as f64
        })
    }

    /// The derivative along `axis` over the degree there, in a net that is one shorter.
    pub(crate) fn differences(&self, axis: usize) -> Self {
        self.remade(axis, self.orders[axis] - 1, |i, at| at(i + 1) - at(i))
    }

    /// For a net that is zero at one `end` of `axis`, its quotient by the distance from that end, in the same size.
    pub fn deflated(&self, axis: usize, end: usize) -> Self {
        let degree = self.orders[axis] - 1;
        let mirrored = |i: usize| if end == 0 { i } else { degree - i };
        self.remade(axis, degree + 1, |i, at| {
            let i = mirrored(i);
            let own = if i > 0 { at(mirrored(i)) } else { T::default() };
            own + at(mirrored(degree.min(i + 1))) * ((degree - i) as f64 / (i + 1) as f64)
        })
    }

    /// The coefficients at one index of `axis`. At either end they are the polynomial along that side.
    pub fn line(&self, axis: usize, index: usize) -> Self {
        self.remade(axis, 1, |_, at| at(index))
    }

    /// Multiplies each coefficient by a function of its binomials.
    fn scale(&mut self, factor: impl Fn(f64) -> f64) {
        let (in_u, in_v) = (binomials(self.orders[0]), binomials(self.orders[1]));
        for (row, by_u) in self.values.chunks_exact_mut(self.orders[1]).zip(&*in_u) {
            row.iter_mut().zip(&*in_v).for_each(|(value, by_v)| *value = *value * factor(by_u * by_v));
        }
    }

    /// The product of two polynomials, whose values are multiplied by `bilinear`: a dot or a cross product, say.
    pub fn product<U: Coefficient, R: Coefficient>(&self, other: &Net<U>, bilinear: impl Fn(T, U) -> R) -> Net<R> {
        // Once each coefficient is scaled by its binomials, a product is a convolution.
        let (in_u, in_v, mut right) = (binomials(self.orders[0]), binomials(self.orders[1]), other.clone());
        right.scale(|binomial| binomial);

        let orders = [0, 1].map(|axis| self.orders[axis] + right.orders[axis] - 1);
        let mut product = Net { orders, values: vec![R::default(); orders[0] * orders[1]] };
        for (i, (row, by_u)) in self.values.chunks_exact(self.orders[1]).zip(&*in_u).enumerate() {
            for (j, (&first, by_v)) in row.iter().zip(&*in_v).enumerate() {
                let (first, mut start) = (first * (by_u * by_v), i * orders[1] + j);
                let mut rest = &right.values[..];
                while let Some((other_row, after)) = rest.split_at_checked(right.orders[1]) {
                    let sums = &mut product.values[start..start + other_row.len()];
                    for k in 0..other_row.len() {
                        sums[k] = sums[k] + bilinear(first, other_row[k]);
                    }
                    (rest, start) = (after, start + orders[1]);
                }
            }
        }
        product.scale(f64::recip);
        product
    }

    /// The part from `low` to `high`, which lie within the unit square. It may have no width.
    pub fn into_part(mut self, low: DVec2, high: DVec2) -> Self {
        let columns = self.orders[1];
        narrow(&mut self.values, columns, [low.x, high.x]);
        for row in self.values.chunks_exact_mut(columns) {
            narrow(row, 1, [low.y, high.y]);
        }
        self
    }

    /// The two halves along `axis`, each over the unit square.
    pub fn halves(&self, axis: usize) -> [Self; 2] {
        let half = 0.5 * DVec2::AXES[axis];
        [self.clone().into_part(DVec2::ZERO, 1.0 - half), self.clone().into_part(half, DVec2::ONE)]
    }
}

impl Net {
    /// Holds every value.
    pub fn range(&self) -> Interval {
        Interval::around(self.values.iter().copied())
    }

    /// Holds every value of the derivative along `axis`.
    pub fn slopes(&self, axis: usize) -> Interval {
        let [rows, columns] = self.orders;
        match axis {
            _ if self.orders[axis] == 1 => Interval::default(),
            0 => {
                let steps = self.values[columns..].iter().zip(&self.values).map(|(b, a)| b - a);
                Interval::around(steps) * (rows - 1) as f64
            }
            _ => {
                let steps = self.values.chunks_exact(columns).flat_map(|row| row.windows(2).map(|w| w[1] - w[0]));
                Interval::around(steps) * (columns - 1) as f64
            }
        }
    }
}
