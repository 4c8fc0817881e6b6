//! Tests of the convex kernel. `FEELER_STRESS=100` runs the seeded ones on a hundred times as many cases.

mod cases;
mod certificate;
mod corpus;
mod hulls;
mod model;
mod properties;
mod queries;
mod simplices;

/// The seeds of a property test.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("FEELER_STRESS").map_or(1, |factor| factor.parse().expect("a whole number"))
}
