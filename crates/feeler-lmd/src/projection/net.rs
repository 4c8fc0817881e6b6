//! Polynomials of two variables in the Bernstein basis.

use super::interval::Interval;

/// `values` holds `orders[0]` rows of `orders[1]` coefficients.
#[derive(Clone, Debug)]
pub(super) struct Net {
    pub orders: [usize; 2],
    pub values: Vec<f64>,
}

fn binomials(order: usize) -> Vec<f64> {
    let mut row = vec![1.0; order];
    for k in 1..order {
        row[k] = row[k - 1] * (order - k) as f64 / k as f64;
    }
    row
}

pub(super) fn range_of(values: impl Iterator<Item = f64>) -> Interval {
    let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| {
        (if value < low { value } else { low }, if value > high { value } else { high })
    });
    Interval::between(low, high)
}

impl Net {
    /// `value` gets the index along `axis`, and a reader of this net's line along that axis.
    fn remade(&self, axis: usize, order: usize, value: impl Fn(usize, &dyn Fn(usize) -> f64) -> f64) -> Self {
        let (mut orders, strides) = (self.orders, [self.orders[1], 1]);
        orders[axis] = order;
        let cells = (0..orders[0]).flat_map(|i| (0..orders[1]).map(move |j| [i, j]));
        let values =
            cells.map(|at| value(at[axis], &|k| self.values[k * strides[axis] + at[1 - axis] * strides[1 - axis]]));
        Self { orders, values: values.collect() }
    }

    /// The derivative along `axis`, in a net of the same size.
    pub fn derivative(&self, axis: usize) -> Self {
        let degree = self.orders[axis] - 1;
        self.remade(axis, degree + 1, |i, at| {
            i as f64 * (at(i) - at(i.saturating_sub(1))) + (degree - i) as f64 * (at(degree.min(i + 1)) - at(i))
        })
    }

    /// For a net that is zero at one `end` of `axis`, its quotient by the distance from that end, in the same size.
    pub fn deflated(&self, axis: usize, end: usize) -> Self {
        let degree = self.orders[axis] - 1;
        let mirrored = |i: usize| if end == 0 { i } else { degree - i };
        self.remade(axis, degree + 1, |i, at| {
            let i = mirrored(i);
            let own = if i > 0 { at(mirrored(i)) } else { 0.0 };
            own + (degree - i) as f64 / (i + 1) as f64 * at(mirrored(degree.min(i + 1)))
        })
    }

    /// The largest size of a coefficient at one `end` of `axis`.
    pub fn most_at(&self, axis: usize, end: usize) -> f64 {
        self.remade(axis, 1, |_, at| at(end * (self.orders[axis] - 1))).range().most()
    }

    fn scaled(&self, scale: impl Fn(f64, f64) -> f64) -> Vec<f64> {
        let [in_u, in_v] = self.orders.map(binomials);
        let factors = in_u.iter().flat_map(|u| in_v.iter().map(move |v| u * v));
        self.values.iter().zip(factors).map(|(&value, factor)| scale(value, factor)).collect()
    }

    /// The sum of the products of the pairs, each times its factor. All products have the same degrees.
    pub fn products(terms: &[(f64, &Self, &Self)]) -> Self {
        let orders = [0, 1].map(|axis| terms[0].1.orders[axis] + terms[0].2.orders[axis] - 1);
        let mut sum = Self { orders, values: vec![0.0; orders[0] * orders[1]] };
        // Once each coefficient is scaled by its binomials, a product is a convolution.
        for &(factor, first, second) in terms {
            let (left, right) = (first.scaled(|value, by| factor * value * by), second.scaled(|value, by| value * by));
            for (i, row) in left.chunks_exact(first.orders[1]).enumerate() {
                for (k, other) in right.chunks_exact(second.orders[1]).enumerate() {
                    let sums = &mut sum.values[(i + k) * orders[1]..][..orders[1]];
                    for (j, &left) in row.iter().enumerate() {
                        sums[j..].iter_mut().zip(other).for_each(|(sum, right)| *sum += left * right);
                    }
                }
            }
        }
        Self { orders, values: sum.scaled(|value, by| value / by) }
    }

    /// The two halves along `axis`, each over the unit square.
    pub fn halves(&self, axis: usize) -> [Self; 2] {
        let (mut first, mut second) = (self.clone(), self.clone());
        let [rows, columns] = self.orders;
        // Along u the whole net is one block of rows, and along v each row is a block of single values.
        let (count, width) = if axis == 0 { (rows, columns) } else { (columns, 1) };
        let blocks = first.values.chunks_exact_mut(count * width).zip(second.values.chunks_exact_mut(count * width));
        for (low, high) in blocks {
            for round in 1..count {
                for i in 0..(count - round) * width {
                    high[i] = 0.5 * (high[i] + high[i + width]);
                }
                low[round * width..][..width].copy_from_slice(&high[..width]);
            }
        }
        [first, second]
    }

    /// Holds every value.
    pub fn range(&self) -> Interval {
        range_of(self.values.iter().copied())
    }

    /// Holds every value of the derivative along `axis`.
    pub fn slopes(&self, axis: usize) -> Interval {
        let [rows, columns] = self.orders;
        match axis {
            _ if self.orders[axis] == 1 => Interval::default(),
            0 => range_of(self.values[columns..].iter().zip(&self.values).map(|(b, a)| b - a)) * (rows - 1) as f64,
            _ => {
                let steps = self.values.chunks_exact(columns).flat_map(|row| row.windows(2).map(|w| w[1] - w[0]));
                range_of(steps) * (columns - 1) as f64
            }
        }
    }
}
