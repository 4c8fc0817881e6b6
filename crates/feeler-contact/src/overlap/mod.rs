//! The size of an overlap: the volume that two shapes share, the largest ball within it, and the move that ends it.
//!
//! All three are read from exact lines through both shapes, since a press fit is thinner than any affordable
//! tessellation. A few lines beside the places where the skins meet find each piece of the common material, and the
//! rest follow it from there.

pub(crate) mod common;
pub(crate) mod halfspaces;
mod lines;
pub(crate) mod seeds;
pub(crate) mod thickness;
mod volume;

use crate::{Query, QueryError, Shape, State, Tracker};
use common::Common;
use feeler_geom::{DVec3, Pose};

/// The budget ran out in an overlap, where the distance is known.
pub(crate) const OUT_OF_BUDGET: QueryError = QueryError::Incomplete { lower_bound: 0.0, upper_bound: 0.0 };

/// The material that two overlapping shapes share. A sheet or a point has none, so its overlaps have no size.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "interference", alias = "common volume")]
pub struct Overlap {
    /// The volume of the common material. It is an estimate, with a standard error of under half a percent.
    pub volume: f64,
    /// The diameter of the largest ball that was found within it: the radial interference of a press fit, or the
    /// diameter of a buried ball. In a compound, the ball lies within one part.
    pub thickness: f64,
    /// The centre of that ball, or without one a point of both shapes, in the world frame.
    pub center: DVec3,
    /// False if the volume is less certain than that, because the budget ran out, the material is a very long and fine
    /// sliver, or a skin leaks.
    pub complete: bool,
}

/// A translation of B that ends an overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "minimum translation", alias = "EPA")]
pub struct Penetration {
    /// Its length. It is the shortest that was found, and for two convex shapes the shortest there is.
    pub depth: f64,
    /// Its unit direction, in the world frame.
    pub direction: DVec3,
}

impl Tracker {
    /// The volume and the thickness of the overlap, unless the shapes are separated or only touch. Contacts and their ids
    /// are left as they were.
    pub fn overlap(&mut self, pose_a: Pose, pose_b: Pose) -> Result<Option<Overlap>, QueryError> {
        let Some((mut common, witness)) = self.common(pose_a, pose_b)? else { return Ok(None) };
        let mut seeds = seeds::find(&mut common, witness);
        let (volume, converged) = volume::integrate(&mut common, &mut seeds);
        let ball = thickness::largest_ball(&mut common, &mut seeds.chords);

        // Material that no line has found is not known to be nothing.
        let is_missed = volume == 0.0 && common.holds(witness);
        Ok(Some(Overlap {
            volume,
            thickness: ball.map_or(0.0, |ball| 2.0 * ball.radius()),
            center: pose_a.transform_point(ball.map_or(witness, |ball| ball.center)),
            complete: converged && !is_missed && !common.is_spent(),
        }))
    }

    /// The [thickness](Overlap::thickness) alone. It costs a small part of the volume, and its search has fewer starts.
    pub fn thickness(&mut self, pose_a: Pose, pose_b: Pose) -> Result<Option<f64>, QueryError> {
        let Some((mut common, witness)) = self.common(pose_a, pose_b)? else { return Ok(None) };
        let mut chords = seeds::find(&mut common, witness).chords;
        let ball = thickness::largest_ball(&mut common, &mut chords);
        if common.is_spent() {
            return Err(OUT_OF_BUDGET);
        }
        Ok(Some(ball.map_or(0.0, |ball| 2.0 * ball.radius())))
    }

    /// A point of both shapes in A's frame, if they overlap.
    pub(crate) fn witness(&mut self, pose_a: Pose, pose_b: Pose) -> Result<Option<DVec3>, QueryError> {
        let gap = self.gap_within(pose_a, pose_b, 0.0)?.filter(|gap| gap.state == State::Overlapping);
        Ok(gap.map(|gap| pose_a.inverse().transform_point(gap.point_a)))
    }

    fn common(&mut self, pose_a: Pose, pose_b: Pose) -> Result<Option<(Common<'_>, DVec3)>, QueryError> {
        let Some(witness) = self.witness(pose_a, pose_b)? else { return Ok(None) };
        let budget = self.query().budget.saturating_sub(self.work().steps());
        Ok(Some((Common::new(self.shapes(), pose_b.relative_to(pose_a), budget), witness)))
    }
}

/// The volume and the thickness of the overlap of two shapes, unless they are separated or only touch.
///
/// # Errors
/// [`QueryError::Incomplete`] if the default budget runs out before their state is known.
pub fn overlap(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Result<Option<Overlap>, QueryError> {
    Tracker::new(a, b, Query::new()).overlap(pose_a, pose_b)
}

/// The translation of B that ends the overlap of two shapes, unless they are separated or only touch.
///
/// # Errors
/// [`QueryError::Incomplete`] if the default budget runs out before one is found.
#[doc(alias = "EPA", alias = "penetration depth", alias = "MTV")]
pub fn penetration(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Result<Option<Penetration>, QueryError> {
    Tracker::new(a, b, Query::new()).penetration(pose_a, pose_b)
}
