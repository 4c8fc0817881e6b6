//! The penetration depth of two cores that meet: by EPA, or by a shorter way where their shapes allow one.

mod boxes;
mod coaxial;
mod epa;
mod queue;

use crate::body::Core;
use crate::gjk::{Cutoff, Gjk, Seed};
use crate::lanes::Lanes;
use crate::pair::Pair;
use crate::thresholds::WITNESS_GAP;
use fearless_simd::Simd;
use feeler_geom::DVec3;

/// The shortest way out, in A's frame.
#[derive(Clone, Copy)]
pub(crate) struct Deepest {
    /// From A to B: moving B by `upper` along it parts the cores.
    pub normal: DVec3,
    /// No shorter move does.
    pub lower: f64,
    pub upper: f64,
    /// The point of A and the offset to that of B, unless the depth is within rounding.
    pub witness: Option<(DVec3, DVec3)>,
}

/// Goes on from the search which found that the cores meet.
#[inline(always)]
pub(crate) fn deepest<S: Simd>(pair: &Pair<S>, search: &mut Gjk<S>) -> Deepest {
    let known = match (pair.a.core, pair.b.core) {
        (Core::Cuboid(a), Core::Cuboid(b)) => Some(boxes::shallowest(pair, *a, *b)),
        _ if pair.smooth => coaxial::shallowest(pair),
        _ => None,
    };
    match known {
        Some((normal, depth)) => with_witness(pair, normal, depth, &mut search.steps),
        None => epa::deepest(pair, search),
    }
}

/// Finds the points for a known way out: once B is moved beyond it, they are the nearest points.
#[inline(always)]
fn with_witness<S: Simd>(pair: &Pair<S>, normal: DVec3, depth: f64, steps: &mut u32) -> Deepest {
    let mut found = Deepest { normal, lower: depth.max(0.0), upper: depth, witness: None };
    if depth > pair.round_off {
        // Nearest points are pinned down across the normal as well as the gap is narrow.
        let shift = normal * (depth + WITNESS_GAP * pair.accuracy);
        let (mut search, seed) = (Gjk::new(pair.simd), Seed { axis: normal, ..Seed::default() });
        let nearest = search.call(
            &Pair { translation: pair.translation + Lanes::new(pair.simd, shift), ..*pair },
            Some(&seed),
            Cutoff::NONE,
        );
        found.witness = nearest.map(|nearest| (nearest.on_a, nearest.offset - shift));
        *steps += search.steps;
    }
    found
}
