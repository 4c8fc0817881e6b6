//! Bounds on the normals of a Bézier patch.
//!
//! With homogeneous points P = (X, w), the normal is a positive multiple of the polynomial
//! `w Xu × Xv + (wu Xv - wv Xu) × X`, so it lies in the cone of that polynomial's
//! Bernstein coefficients. Products are convolutions once each coefficient is scaled by its binomials.

use crate::bezier::BezierPatch;
use feeler_geom::DVec3;
use feeler_geom::internal::DVec4;

/// Coefficients scaled by their binomials, in rows of `orders[1]`.
struct Net<T> {
    orders: [usize; 2],
    values: Vec<T>,
}

fn binomials(order: usize) -> Vec<f64> {
    let mut row = vec![1.0; order];
    for k in 1..order {
        row[k] = row[k - 1] * (order - k) as f64 / k as f64;
    }
    row
}

impl Net<DVec4> {
    fn scaled(orders: [usize; 2], value: impl Fn(usize, usize) -> DVec4) -> Self {
        let [in_u, in_v] = orders.map(binomials);
        let cells = (0..orders[0]).flat_map(|i| (0..orders[1]).map(move |j| (i, j)));
        Self { orders, values: cells.map(|(i, j)| value(i, j) * (in_u[i] * in_v[j])).collect() }
    }
}

impl<T: Copy> Net<T> {
    fn times<U: Copy, R: Copy + Default>(&self, other: &Net<U>, add: impl Fn(&mut R, T, U)) -> Net<R> {
        let orders = [0, 1].map(|axis| self.orders[axis] + other.orders[axis] - 1);
        let mut values = vec![R::default(); orders[0] * orders[1]];
        for (i, row) in self.values.chunks_exact(self.orders[1]).enumerate() {
            for (k, other_row) in other.values.chunks_exact(other.orders[1]).enumerate() {
                let sums = &mut values[(i + k) * orders[1]..][..orders[1]];
                for (j, &left) in row.iter().enumerate() {
                    sums[j..].iter_mut().zip(other_row).for_each(|(sum, &right)| add(sum, left, right));
                }
            }
        }
        Net { orders, values }
    }
}

impl BezierPatch {
    /// Vectors of which every `du × dv` of the patch is a sum with weights that are not negative. Those along a
    /// collapsed side are zero but for rounding.
    pub fn normal_net(&self) -> Vec<DVec3> {
        let [rows, columns] = self.orders;
        let origin = self.points[0].truncate() / self.points[0].w;
        let at = |i: usize, j: usize| {
            let point = self.points[i * columns + j];
            point - (origin * point.w).extend(0.0)
        };
        let du = Net::scaled([rows - 1, columns], |i, j| at(i + 1, j) - at(i, j));
        let dv = Net::scaled([rows, columns - 1], |i, j| at(i, j + 1) - at(i, j));
        let weight = self.points[0].w;
        let polynomial = self.points.iter().all(|point| (point.w - weight).abs() <= 4.0 * f64::EPSILON * weight);
        let normals = if polynomial {
            du.times(&dv, |sum: &mut DVec3, u, v| *sum += u.truncate().cross(v.truncate()))
        } else {
            let wedge = du.times(&dv, |sum: &mut (DVec3, DVec3), u, v| {
                sum.0 += u.truncate().cross(v.truncate());
                sum.1 += v.truncate() * u.w - u.truncate() * v.w;
            });
            wedge.times(&Net::scaled(self.orders, at), |sum: &mut DVec3, (cross, moment), point| {
                *sum += cross * point.w + moment.cross(point.truncate());
            })
        };
        let [in_u, in_v] = normals.orders.map(binomials);
        let scales = in_u.iter().flat_map(|u| in_v.iter().map(move |v| u * v));
        normals.values.iter().zip(scales).map(|(&normal, scale)| normal / scale).collect()
    }
}
