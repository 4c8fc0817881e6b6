//! Symmetric 2 × 2 matrices, such as Hessians and fundamental forms, as `[xx, xy, yy]`.

use crate::DVec2;

/// The matrix times a vector.
#[inline(always)]
pub fn apply([xx, xy, yy]: [f64; 3], to: DVec2) -> DVec2 {
    DVec2::new(xx * to.x + xy * to.y, xy * to.x + yy * to.y)
}

/// The determinant.
#[inline(always)]
pub fn determinant([xx, xy, yy]: [f64; 3]) -> f64 {
    xx * yy - xy * xy
}

/// The inverse times the determinant.
#[inline(always)]
pub fn adjugate([xx, xy, yy]: [f64; 3]) -> [f64; 3] {
    [yy, -xy, xx]
}

/// The vector that the matrix takes to `right`. It is not finite if the matrix is singular.
#[inline(always)]
pub fn solve(matrix: [f64; 3], right: DVec2) -> DVec2 {
    apply(adjugate(matrix), right) * determinant(matrix).recip()
}

/// Whether both eigenvalues are positive.
#[inline(always)]
pub fn is_positive_definite(matrix: [f64; 3]) -> bool {
    matrix[0] > 0.0 && determinant(matrix) > 0.0
}

/// The eigenvalues, of which the lower comes first.
#[inline]
pub fn eigenvalues([xx, xy, yy]: [f64; 3]) -> [f64; 2] {
    let spread = DVec2::new(0.5 * (xx - yy), xy).length();
    [0.5 * (xx + yy) - spread, 0.5 * (xx + yy) + spread]
}

/// A unit eigenvector of the lower eigenvalue.
#[inline]
pub fn least_direction(matrix: [f64; 3]) -> DVec2 {
    let ([xx, xy, yy], [low, _]) = (matrix, eigenvalues(matrix));
    if xx > yy { DVec2::new(xy, low - xx) } else { DVec2::new(low - yy, xy) }.normalize_or(DVec2::X)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Rng;
    use glam::DMat2;

    #[test]
    fn matches_full_matrices() {
        let mut rng = Rng::new(3);
        for _ in 0..200 {
            let (matrix @ [xx, xy, yy], right) = (rng.in_cube(1.0).to_array(), rng.in_cube(1.0).truncate());
            let (full, [low, high]) = (DMat2::from_cols_array(&[xx, xy, xy, yy]), eigenvalues(matrix));
            assert!((full * solve(matrix, right)).distance(right) < 1e-14 / full.determinant().abs());
            assert!((full * least_direction(matrix)).distance(low * least_direction(matrix)) < 1e-14);
            assert!((low * high - full.determinant()).abs() < 1e-14);
            assert_eq!(is_positive_definite(matrix), low > 0.0);
        }
    }
}
