//! Sums of products whose sign is exact and whose value is right to the last digits, however much cancels.

use feeler_geom::DVec3;

/// The rounded sum, and what rounding took from it.
#[inline]
fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let b_part = sum - a;
    (sum, (a - (sum - b_part)) + (b - b_part))
}

/// The rounded product, and what rounding took from it.
#[inline]
fn two_product(a: f64, b: f64) -> (f64, f64) {
    let product = a * b;
    (product, a.mul_add(b, -product))
}

/// An exact sum, as parts that share no bits, the smallest first. It takes `N` additions, and a product of k factors
/// makes 2^(k-1) of them.
pub(crate) struct Sum<const N: usize> {
    parts: [f64; N],
    len: usize,
}

impl<const N: usize> Sum<N> {
    pub fn new() -> Self {
        Self { parts: [0.0; N], len: 0 }
    }

    /// Adds `value` times all the `factors`.
    pub fn add(&mut self, mut value: f64, factors: &[f64]) {
        if value == 0.0 {
            return;
        }
        if let [factor, rest @ ..] = factors {
            let (high, low) = two_product(value, *factor);
            self.add(low, rest);
            return self.add(high, rest);
        }
        let mut kept = 0;
        for i in 0..self.len {
            let (sum, low) = two_sum(value, self.parts[i]);
            (value, self.parts[kept]) = (sum, low);
            kept += usize::from(low != 0.0);
        }
        self.parts[kept] = value;
        self.len = kept + usize::from(value != 0.0);
    }

    pub fn value(&self) -> f64 {
        // From the top, so that a leading part which the next nearly cancels loses nothing.
        self.parts[..self.len].iter().rev().sum()
    }
}

/// The sum of six products in twice the precision, and the sum of their magnitudes. The error is below 9 ε² of that.
#[inline(always)]
fn compensated(terms: [[f64; 2]; 6]) -> (f64, f64) {
    let (mut high, mut low, mut size) = (0.0, 0.0, 0.0);
    for [a, b] in terms {
        let (product, product_low) = two_product(a, b);
        let (sum, sum_low) = two_sum(high, product);
        (high, low, size) = (sum, low + (product_low + sum_low), size + product.abs());
    }
    (high + low, size)
}

/// The sum of six products, to a few units in the last place.
pub(crate) fn six_products(terms: [[f64; 2]; 6]) -> f64 {
    let (sum, size) = compensated(terms);
    if sum.abs() >= f64::EPSILON * size { sum } else { six_products_exactly(terms) }
}

#[cold]
fn six_products_exactly(terms: [[f64; 2]; 6]) -> f64 {
    let mut sum = Sum::<12>::new();
    terms.iter().for_each(|&[a, b]| sum.add(a, &[b]));
    sum.value()
}

/// Whether `(to - from) · direction` is positive.
#[inline(always)]
pub(crate) fn rises(from: DVec3, to: DVec3, direction: DVec3) -> bool {
    let terms = rise_terms(from, to, direction);
    let (sum, size) = compensated(terms);
    0.0 < if sum.abs() >= 16.0 * f64::EPSILON * f64::EPSILON * size { sum } else { six_products_exactly(terms) }
}

/// `(to - from) · direction`.
pub(crate) fn rise(from: DVec3, to: DVec3, direction: DVec3) -> f64 {
    six_products(rise_terms(from, to, direction))
}

#[inline(always)]
fn rise_terms(from: DVec3, to: DVec3, d: DVec3) -> [[f64; 2]; 6] {
    [[to.x, d.x], [-from.x, d.x], [to.y, d.y], [-from.y, d.y], [to.z, d.z], [-from.z, d.z]]
}

/// `a × b`, each coordinate to two units in the last place (Kahan's difference of products).
#[inline(always)]
pub(crate) fn cross(a: DVec3, b: DVec3) -> DVec3 {
    DVec3::new(minor(a.y, b.z, a.z, b.y), minor(a.z, b.x, a.x, b.z), minor(a.x, b.y, a.y, b.x))
}

#[inline(always)]
fn minor(p: f64, q: f64, r: f64, s: f64) -> f64 {
    let (high, low) = two_product(r, s);
    p.mul_add(q, -high) - low
}

/// `(b - a) × (c - a)` with its direction right to ε over `least_sine`, at less cost than [`normal`].
#[inline(always)]
pub(crate) fn steady_normal([a, b, c]: [DVec3; 3], least_sine: f64) -> DVec3 {
    let (u, v) = (b - a, c - a);
    let (plain, whole) = (u.cross(v), u.length_squared() * v.length_squared());
    // A plain product turns by ε over the sine of the angle.
    if plain.length_squared() > least_sine * least_sine * whole {
        return plain;
    }
    // With what rounding took from the edges put back, it turns by ε² over the sine.
    let lost = |to: DVec3| DVec3::new(two_sum(to.x, -a.x).1, two_sum(to.y, -a.y).1, two_sum(to.z, -a.z).1);
    let mended = cross(u, v) + (u.cross(lost(c)) + lost(b).cross(v));
    if mended.length_squared() > f64::EPSILON * f64::EPSILON * whole { mended } else { normal([a, b, c]) }
}

/// The products that make up coordinate `axis` of `(b - a) × (c - a) = a × b + b × c + c × a`.
#[inline]
pub(crate) fn normal_terms([a, b, c]: [DVec3; 3], axis: usize) -> [[f64; 2]; 6] {
    let (i, j) = ((axis + 1) % 3, (axis + 2) % 3);
    [[a[i], b[j]], [-a[j], b[i]], [b[i], c[j]], [-b[j], c[i]], [c[i], a[j]], [-c[j], a[i]]]
}

/// `(b - a) × (c - a)`, which is zero only if the corners are exactly collinear.
pub(crate) fn normal(corners: [DVec3; 3]) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| six_products(normal_terms(corners, axis))))
}

/// `a · (b × c)`.
pub(crate) fn triple(a: DVec3, b: DVec3, c: DVec3) -> f64 {
    let mut sum = Sum::<24>::new();
    for (i, j, k) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        sum.add(a[i], &[b[j], c[k]]);
        sum.add(-a[i], &[b[k], c[j]]);
    }
    sum.value()
}

/// `(point - a) · ((b - a) × (c - a))` with the exact sign: positive where the corners are seen anticlockwise.
#[inline]
pub(crate) fn height([a, b, c]: [DVec3; 3], point: DVec3) -> f64 {
    let coord = |p: DVec3| robust::Coord3D { x: p.x, y: p.y, z: p.z };
    -robust::orient3d(coord(a), coord(b), coord(c), coord(point))
}
