//! The candidate pairs of two threads that are screwed into each other.
//!
//! A thread is a profile swept by a screw motion, which files store as splines that ripple about it. In the screw's
//! coordinates the sweep drops out: a point has an angle θ, a radius ρ, and a height `ζ = z - hθ` above the helix. So
//! the pieces that follow one helix form a *track*, whose bounds in the profile are as thin as the ripple (`track.rs`).
//!
//! Let V be the velocity of the screw motion. Along a line with the direction n, the product `n · V` is constant, and
//! on the normals of a thread it is only the ripple. A minimum has a common normal, so there the ripples of the two
//! bodies must make up for `n · W`, where W is the difference of their two screw motions. W is zero for a centred nut
//! however far it is turned, and otherwise `n · W` passes through zero twice a turn. Tests of this kind, on eight
//! slices of a track at once (`slices.rs`), leave few pairs of pieces.
//!
//! All of it is culling on enclosures of the real pieces. The pairs that are left go to the usual solvers, and a screw
//! that is fitted badly only leaves more of them.

mod build;
mod cover;
mod intervals;
mod mate;
mod motion;
mod sieve;
mod slices;
mod strand;
#[cfg(test)]
mod tests;
mod thresholds;
mod track;

pub use build::{Member, ThreadBuilder};
pub use cover::Cover;
pub use mate::{Mate, Wanted};
pub use motion::Screw;
pub use sieve::{Candidate, Sector, Sieve};
pub use track::Thread;
