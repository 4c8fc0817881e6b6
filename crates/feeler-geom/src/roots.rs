//! Roots of functions of one variable.

use crate::thresholds::{MAX_ROOT_STEPS, SHRINKING};

/// The real roots of `a x² + b x + c`, lowest first, without cancellation. A double root comes twice, a linear
/// equation gives an infinite second root, and a constant one gives none.
pub fn quadratic_roots(a: f64, b: f64, c: f64) -> Option<[f64; 2]> {
    let discriminant = b * b - 4.0 * a * c;
    if discriminant < 0.0 || (a == 0.0 && b == 0.0) {
        return None;
    }
    let q = -0.5 * (b + discriminant.sqrt().copysign(b));
    let (first, second) = if q == 0.0 { (0.0, 0.0) } else { (q / a, c / q) };
    Some([first.min(second), first.max(second)])
}

/// A root of `f`, which gives a value and a slope, between `below`, where it is negative, and `above`, where it is
/// positive. Newton's step is taken while it stays in the bracket and shrinks, else the bracket is halved. It stops at
/// a step under `accuracy`.
#[inline]
pub fn bracketed_newton(
    mut below: f64,
    mut above: f64,
    start: f64,
    accuracy: f64,
    mut f: impl FnMut(f64) -> (f64, f64),
) -> f64 {
    let mut x = start;
    let mut last_step = 2.0 * (above - below).abs();
    for _ in 0..MAX_ROOT_STEPS {
        let (value, slope) = f(x);
        if value == 0.0 {
            return x;
        }
        *(if value < 0.0 { &mut below } else { &mut above }) = x;
        let newton = x - value / slope;
        let trusted = (newton - below) * (newton - above) <= 0.0 && (newton - x).abs() < SHRINKING * last_step; // False for NaN.
        let next = if trusted { newton } else { 0.5 * (below + above) };
        last_step = (next - x).abs();
        x = next;
        if last_step <= accuracy {
            break;
        }
    }
    x
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_root_beside_a_large_one_keeps_its_digits() {
        let [small, large] = quadratic_roots(1.0, -1e9, 1.0).unwrap();
        assert!((small - 1e-9).abs() < 1e-24 && (large - 1e9).abs() < 1e-6);
        assert_eq!(quadratic_roots(1.0, 0.0, 1.0), None);
        assert_eq!(quadratic_roots(1.0, -2.0, 1.0), Some([1.0, 1.0]));
    }

    #[test]
    fn the_bracket_holds_where_newton_alone_diverges() {
        let root = bracketed_newton(-20.0, 30.0, 25.0, 1e-15, |x| ((x - 1.0).atan(), 1.0 / (1.0 + (x - 1.0).powi(2))));
        assert!((root - 1.0).abs() < 1e-14);
    }
}
