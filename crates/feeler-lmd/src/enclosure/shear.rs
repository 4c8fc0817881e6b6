//! A patch whose parameter lines cross at a small angle, as on a thread that was made by twisting a flat section.
//!
//! Both tangents then turn alike, and balls about each forget that: their cross product would seem to vanish. So the second
//! derivative is taken along `∂v - λ ∂u`, which is square to the first at the middle, before any bound is made.

use super::number::Values;
use super::polynomial::majorants;
use crate::thresholds::SHEARED;
use feeler_geom::DVec2;
use smallvec::SmallVec;

type Term = Values<4>;

/// The λ of a patch in its own frame, or zero if it is not worth the work.
#[inline]
pub(super) fn shear_of(terms: &[Term], columns: usize) -> f64 {
    let (along, across) = (terms[columns], terms[1]);
    let is_sheared = columns > 1 && across[0].abs() > SHEARED * across[1].abs() && along[0] > 0.0;
    if is_sheared { across[0] / along[0] } else { 0.0 }
}

/// The terms of the derivative along `∂v - λ ∂u`.
fn derived(terms: &[Term], columns: usize, shear: f64) -> SmallVec<[Term; 64]> {
    let term = |index: usize| {
        let (i, j) = (index / columns, index % columns);
        let by_v = if j + 1 < columns { terms[index + 1] * (j + 1) as f64 } else { Term::ZERO };
        terms.get(index + columns).map_or(by_v, |&next| by_v - next * (shear * (i + 1) as f64))
    };
    (0..terms.len()).map(term).collect()
}

/// Replaces v by that direction in the six derivatives at the middle, and in their majorants out to `extent`.
pub(super) fn straighten(
    terms: &[Term],
    columns: usize,
    shear: f64,
    extent: DVec2,
    [middle, sums]: &mut [[Term; 6]; 2],
) {
    let first = derived(terms, columns, shear);
    let second = derived(&first, columns, shear);
    let (of_first, of_second) = (majorants(&first, columns, extent), majorants(&second, columns, extent));
    (middle[2], middle[4], middle[5]) = (first[0], first[columns], second[0]);
    (sums[2], sums[4], sums[5]) = (of_first[0], of_first[1], of_second[0]);
}
