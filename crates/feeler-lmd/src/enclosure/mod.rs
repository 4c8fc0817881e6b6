//! Proved enclosures of free-form pieces, and of the gap between two of them.
//!
//! A part of a curve or patch is a polynomial over the square from -1 to 1 ([`polynomial`]). The sizes of its
//! coefficients bound it over that square, and over complex discs about it too ([`number`], [`part`]). A function that
//! is bounded on such a disc is close to its interpolant at a few nodes, by an amount that Cauchy's formula gives
//! ([`nodes`]). So the gap is sampled in SIMD lanes, where the two shapes cancel, and the samples' error is proved
//! ([`model`]).

pub(crate) mod graph;
pub(crate) mod model;
pub(crate) mod nodes;
pub(crate) mod number;
pub(crate) mod part;
pub(crate) mod polynomial;
mod shear;
pub(crate) mod slopes;
#[cfg(test)]
mod tests;
