//! The verifier's check of an answer.

use crate::query::check_length;
use crate::{Gap, Query, QueryError, Shape, State};
use feeler_geom::{Aabb, DVec3, Pose};
use feeler_verify::{Assembly, Bracket, Cells, Goal, Skin, bracket, buried_point, winding};
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

/// What the verifier makes of an answer. See [`Query::certify`].
///
/// It holds if the verifier has proved, by a search that shares no test or solver with the query, that
///
/// - no two points of the shapes are nearer than the distance less the width, and less [`Query::accuracy`];
/// - neither of two separated shapes lies inside the other;
/// - each witness point is a point of its shape, to within twice the width and the shapes' tolerances.
///
/// It says nothing of the other contacts, and does not tell touching from overlapping. The work grows with the
/// logarithm of 1 / width at an isolated nearest pair, and with 1 / width where curved faces keep one gap over an area.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Certificate {
    /// The distance is proved to be no less than this, whether or not there is an objection.
    pub lower_bound: f64,
    /// Why the answer is not certified, if it is not.
    pub objection: Option<Objection>,
}

impl Certificate {
    /// Whether the proof closed, and agrees with the answer.
    pub fn holds(&self) -> bool {
        self.objection.is_none()
    }
}

/// Why an answer is not certified. Points are in the world frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Objection {
    /// The verifier ran out of its budget or of its memory, or the width is lost in rounding. The answer may be right.
    Unfinished,
    /// Two points of the shapes are nearer than the answer allows.
    #[non_exhaustive]
    Nearer {
        /// How far apart they are.
        distance: f64,
        /// The point of A.
        point_a: DVec3,
        /// The point of B.
        point_b: DVec3,
    },
    /// The shapes were called separated, but this point of one lies inside the other.
    Buried(DVec3),
    /// This witness point is not a point of its shape, or is not as near to the other as the answer says.
    StrayWitness(DVec3),
    /// The verifier does not check a body against itself.
    Unsupported,
}

impl fmt::Display for Objection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const DISAGREES: &str = "the verifier disagrees";
        match self {
            Self::Unfinished => f.write_str("the verifier ran out of its budget before the proof closed"),
            Self::Nearer { distance, point_a, point_b } => {
                write!(f, "{DISAGREES}: {point_a} of A and {point_b} of B are only {distance} apart")
            }
            Self::Buried(point) => write!(f, "{DISAGREES}: {point} of one shape lies inside the other"),
            Self::StrayWitness(point) => write!(f, "{DISAGREES}: the shapes do not come that near at {point}"),
            Self::Unsupported => f.write_str("the verifier does not check a body against itself"),
        }
    }
}

impl Query {
    /// Has the verifier alone prove that two shapes are at least `distance` apart, less the width that was given to
    /// [`Self::certify`]. Shapes that are much farther apart cost little.
    ///
    /// # Errors
    /// [`QueryError::BadOption`] if the query has no such width, or a number is out of range.
    pub fn certify_apart(
        &self,
        a: &Shape,
        pose_a: Pose,
        b: &Shape,
        pose_b: Pose,
        distance: f64,
    ) -> Result<Certificate, QueryError> {
        let query = self.certify(self.certify.unwrap_or(0.0)).accuracy(0.0);
        query.validate()?;
        check_length("the distance to certify", distance)?;
        let mut cells = Cells::default();
        let audit = Audit::new(&mut cells, [a, b], [pose_a, pose_b], &query);
        Ok(audit.map_or(UNSUPPORTED, |mut audit| audit.lower_bound(distance)))
    }
}

const UNSUPPORTED: Certificate = Certificate { lower_bound: 0.0, objection: Some(Objection::Unsupported) };

/// Checks a gap from both sides, if the query asks for that. `cells` only saves work from frame to frame.
pub(crate) fn certify(
    cells: &mut Option<Box<Cells>>,
    shapes: [&Shape; 2],
    poses: [Pose; 2],
    query: &Query,
    gap: &Gap,
) -> Option<Certificate> {
    query.certify?;
    let Some(mut audit) = Audit::new(cells.get_or_insert_default(), shapes, poses, query) else {
        return Some(UNSUPPORTED);
    };
    let mut certificate = audit.lower_bound(if gap.state == State::Separated { gap.distance } else { 0.0 });
    certificate.objection = certificate.objection.or_else(|| audit.witnesses(gap).err());
    Some(certificate)
}

/// The check of one pair of poses.
struct Audit<'a> {
    cells: &'a mut Cells,
    assemblies: [&'a Assembly; 2],
    poses: [Pose; 2],
    width: f64,
    accuracy: f64,
    /// What is left of it.
    budget: u64,
}

impl<'a> Audit<'a> {
    fn new(cells: &'a mut Cells, [a, b]: [&'a Shape; 2], poses: [Pose; 2], query: &Query) -> Option<Self> {
        let (assemblies, width) = ([plain(a)?, plain(b)?], query.certify?);
        Some(Self { cells, assemblies, poses, width, accuracy: query.accuracy, budget: query.budget })
    }

    fn search(&mut self, a: &Assembly, b: &Assembly, b_in_a: Pose, claim: f64) -> Bracket {
        let found = bracket(self.cells, a, b, b_in_a, Goal { claim, width: self.width, budget: self.budget });
        self.budget = self.budget.saturating_sub(found.tests);
        found
    }

    /// Proves that no two points are nearer than `claim` less the width.
    fn lower_bound(&mut self, claim: f64) -> Certificate {
        let ([a, b], b_in_a) = (self.assemblies, self.poses[1].relative_to(self.poses[0]));
        let found = self.search(a, b, b_in_a, claim);
        let in_world = |point| self.poses[0].transform_point(point);

        // Skins that are apart leave one body all inside the other, or all outside.
        if found.lower > 0.0 {
            let objection = match buried_point(self.cells, a, b, b_in_a) {
                Ok(point) => point.map(|point| Objection::Buried(in_world(point))),
                Err(_) => Some(Objection::Unfinished),
            };
            if objection.is_some() {
                return Certificate { lower_bound: 0.0, objection };
            }
        }

        // A search that closes short of the claim has found points that are nearer by half the width or more.
        let (least, [point_a, point_b]) = (claim - self.width - self.accuracy, found.points.map(in_world));
        let objection = if found.lower >= least {
            None
        } else if found.closed || found.upper < least {
            Some(Objection::Nearer { distance: found.upper, point_a, point_b })
        } else {
            Some(Objection::Unfinished)
        };
        Certificate { lower_bound: found.lower.min(claim), objection }
    }

    /// Proves that the shapes come as near as the gap says, to within the width and their tolerances.
    fn witnesses(&mut self, gap: &Gap) -> Result<(), Objection> {
        let slack = self.width + self.assemblies[0].tolerance() + self.assemblies[1].tolerance();
        if gap.point_a.distance(gap.point_b) > gap.distance + slack {
            return Err(Objection::StrayWitness(gap.point_a));
        }
        for (side, point) in [gap.point_a, gap.point_b].into_iter().enumerate() {
            let (assembly, pose) = (self.assemblies[side], self.poses[side]);
            let local = pose.rotation().inverse() * (point - pose.translation());
            let found = self.search(assembly, &Assembly::point(local), Pose::IDENTITY, slack + self.width);
            if found.upper <= slack + self.width {
                continue;
            }
            match winding(self.cells, assembly, local) {
                Some(0) if found.closed => return Err(Objection::StrayWitness(point)),
                Some(0) | None => return Err(Objection::Unfinished),
                Some(_) => {}
            }
        }
        Ok(())
    }
}

/// The shape as the verifier sees it, which is made when first asked for. A stand-in for "the body itself" has none.
pub fn plain(shape: &Shape) -> Option<&Assembly> {
    let assembly = shape.verifier_cache().get_or_init(|| {
        let (mut skins, mut parts) = (HashMap::new(), Vec::new());
        for part in shape.parts() {
            let known = skins.entry(Arc::as_ptr(&part.body).cast::<()>());
            let skin = known.or_insert_with(|| part.body.sketch().map(|sketch| Arc::new(Skin::new(sketch))));
            parts.push((skin.clone()?, part.at(Pose::IDENTITY)));
        }
        Some(Arc::new(Assembly::new(parts)))
    });
    assembly.as_deref()
}

/// A box that holds the shape in that pose, from the verifier's own enclosures.
pub fn proved_box(shape: &Shape, pose: Pose) -> Aabb {
    let Some(assembly) = plain(shape) else { return shape.rough_box(pose) };
    assembly.aabb().transformed(pose).grown(assembly.tolerance())
}

#[test]
fn a_forged_gap_is_refused_from_either_side() {
    let shapes = [DVec3::ZERO, DVec3::X].map(|point| Shape::point(point).unwrap());
    let (poses, query) = ([Pose::IDENTITY; 2], Query::new().certify(0.001));
    let right = crate::distance(&shapes[0], poses[0], &shapes[1], poses[1]).unwrap();
    let objection = |gap: &Gap| certify(&mut None, shapes.each_ref(), poses, &query, gap).unwrap().objection;
    assert_eq!(objection(&right), None);

    let too_far = Gap { distance: 1.01, ..right.clone() };
    assert_eq!(objection(&too_far), Some(Objection::Nearer { distance: 1.0, point_a: DVec3::ZERO, point_b: DVec3::X }));
    let too_near = Gap { distance: 0.99, ..right.clone() };
    assert_eq!(objection(&too_near), Some(Objection::StrayWitness(DVec3::ZERO)));
    let false_clash = Gap { distance: 0.0, state: State::Overlapping, point_a: DVec3::X, ..right };
    assert_eq!(objection(&false_clash), Some(Objection::StrayWitness(DVec3::X)));
}
