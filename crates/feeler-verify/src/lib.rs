//! The verifier: a second, plain search for the distance between two bodies, and a second test of what is inside one.
//!
//! It is the oracle of Feeler's tests, and what `Query::certify` runs; that is the way to use it. It is a best-first
//! branch and bound over pairs of cells, and knows of a cell only a convex set that holds it. So it shares no culling
//! test, hierarchy or pair solver with the fast path. What both read is the geometry itself, and whether a point of a
//! surface is within the trims of its face.
//!
//! Every lower bound is the gap between two parallel planes with one set behind each. Every upper bound is the distance
//! between two points of the bodies. Heuristics only choose what to try next, and no bound rests on them.

mod assembly;
mod cells;
mod inside;
mod net;
mod search;
mod separation;
mod sketch;
mod thresholds;
mod tree;

pub use assembly::{Assembly, Skin};
pub use cells::Cells;
pub use inside::{buried_point, winding};
pub use search::{Bracket, Goal, bracket};
pub use sketch::{Curve, Edge, Face, Sketch, Surface, Triangle};
