//! A short translation of B that ends an overlap, after Je and others (PolyDepth, 2012).
//!
//! A free pose is found first: from the contacts of a shallow overlap, or else by marching along a few directions. From
//! there B slides back towards its true pose, as far as the tangent planes of its contacts allow. Every pose that is
//! kept has been searched and found free. Everything is in A's frame.

use super::Tracker;
use super::parts::PartSearch;
use crate::body::{Minimum, Request};
use crate::manifold::Placed;
use crate::overlap::common::{Chord, Common};
use crate::overlap::halfspaces::{HalfSpace, shortest};
use crate::overlap::thickness::{Ball, largest_ball};
use crate::overlap::{OUT_OF_BUDGET, seeds};
use crate::shape::smaller_radius;
use crate::thresholds::escape::{
    CREEP, DEPTH_PER_THICKNESS, LEAST_GAIN, LINES, LOCAL_ROUNDS, LOOK_AHEAD, MAX_DIRECTIONS, MAX_SLIDES,
    MEASURING_MARGIN, NEARLY_LEAST, ROOMY, SAME_WAY, SLIDERS, WORTH_A_SLIDE,
};
use crate::{Penetration, QueryError, Shape, State, Work};
use feeler_geom::{DVec3, Line, Pose};

/// The searches that an escape keeps from frame to frame.
#[derive(Default)]
pub(super) struct Probes {
    /// At the true pose, for the state alone.
    pub state: PartSearch,
    /// At the poses that may be free.
    pub free: PartSearch,
    /// The shift of which `free` holds the contacts, if of any.
    listed: Option<DVec3>,
    /// At overlapping poses, for contacts with negative gaps.
    pub sunk: PartSearch,
    pub spaces: Vec<HalfSpace>,
}

/// What the chords of an overlap show.
pub(super) struct Survey<'a> {
    common: Common<'a>,
    chords: Vec<Chord>,
    ball: Option<Ball>,
}

impl Survey<'_> {
    /// It is 0 where a shape has no material.
    pub fn thickness(&self) -> f64 {
        self.ball.map_or(0.0, |ball| 2.0 * ball.radius())
    }
}

/// The budget has run out.
pub(super) struct Spent;

pub(super) struct Escape<'a> {
    pub shapes: &'a [Shape; 2],
    pub b_in_a: Pose,
    /// Its budget is for the whole escape. Its cut-off is the least with which free poses are searched.
    pub request: Request,
    /// The share of the move that is left between the shapes.
    pub margin: f64,
    pub probes: &'a mut Probes,
    pub work: Work,
}

impl<'a> Escape<'a> {
    fn poses(&self, shift: DVec3) -> [Pose; 2] {
        [Pose::IDENTITY, Pose::new_unchecked(self.b_in_a.translation() + shift, self.b_in_a.rotation())]
    }

    fn steps_left(&self) -> u64 {
        self.request.budget.saturating_sub(self.work.steps())
    }

    /// Searches with B shifted, and gives a point of both shapes if they overlap there.
    pub fn obstacle(&mut self, shift: DVec3, cutoff: Option<f64>) -> Result<Option<DVec3>, Spent> {
        let request = Request { cutoff, depth: 0.0, range: Some(0.0), budget: self.steps_left(), ..self.request };
        self.probes.listed = cutoff.map(|_| shift);
        let (poses, search) = (self.poses(shift), &mut self.probes.free);
        search.run(self.shapes, poses, &request);
        self.work += Work { tests: search.work.tests + 1, ..search.work };
        match search.nearest().filter(|nearest| nearest.state == State::Overlapping) {
            _ if search.unsearched.is_some() || request.budget == 0 => Err(Spent),
            nearest => Ok(nearest.map(|nearest| nearest.points[0])),
        }
    }

    /// Whether B is free at that shift. If so, the minima of `probes.free` are its contacts there.
    pub fn is_free(&mut self, shift: DVec3) -> Result<bool, Spent> {
        let cutoff = self.request.cutoff.map_or(LOOK_AHEAD * shift.length(), |cutoff| cutoff + shift.length());
        Ok(self.obstacle(shift, Some(cutoff))?.is_none())
    }

    /// Leaves the contacts at a free shift in `probes.free`, and gives the shift that they are for. One of them stands in
    /// the way back.
    pub fn contacts_at(&mut self, shift: DVec3) -> Result<DVec3, Spent> {
        if self.probes.listed != Some(shift) {
            self.is_free(shift)?;
        }

        // Sharp corners that touch have no normal, and have one again a little way off.
        let bars =
            |probes: &Probes, shift: DVec3| gaps(&probes.free.minima).any(|(gap, normal)| gap < normal.dot(shift));
        if bars(self.probes, shift) {
            return Ok(shift);
        }
        let farther = shift * (1.0 + LOOK_AHEAD);
        if self.is_free(farther)? && bars(self.probes, farther) { Ok(farther) } else { self.bar_by_nearest(shift) }
    }

    /// The last resort: a contact along the shift, where the shapes would meet a little before its end.
    fn bar_by_nearest(&mut self, shift: DVec3) -> Result<DVec3, Spent> {
        for share in [1.0, 1.0 - LOOK_AHEAD, 0.0] {
            self.obstacle(shift * share, None)?;
            let Some((nearest, parts)) = self.probes.free.nearest_with_parts() else { continue };

            // The witness may be inside B, and has moved with it to the free pose.
            let on_b = self.shapes[1].project(self.poses(shift * share)[1], nearest.points[1]).map_err(|_| Spent)?;
            let (normal, point) = (shift.normalize_or(DVec3::Z), on_b.point + shift * (1.0 - share));
            let minimum = Minimum::sharp([point; 2], nearest.sites, normal, 0.0);
            self.probes.free.minima.push(Placed { minimum, parts });
            return Ok(shift);
        }
        Err(Spent)
    }

    /// Leaves the contacts down to `depth` in `probes.sunk`, and gives the least gap.
    pub fn search_sunk(&mut self, shift: DVec3, depth: f64) -> Result<f64, Spent> {
        let cutoff = Some(self.request.cutoff.unwrap_or(depth));
        let request = Request { cutoff, depth, range: None, budget: self.steps_left(), ..self.request };
        let (poses, search) = (self.poses(shift), &mut self.probes.sunk);
        search.run(self.shapes, poses, &request);
        self.work += search.work;
        if search.unsearched.is_some() { Err(Spent) } else { Ok(least_gap(&search.minima)) }
    }

    /// The shortest shift that opens all the gaps to first order, given each with its normal at the shift `from`.
    pub fn opening(&mut self, gaps: impl Iterator<Item = (f64, DVec3)>, from: DVec3) -> Option<DVec3> {
        opening(&mut self.probes.spaces, gaps, from, self.margin)
    }

    /// The same for the contacts in `probes.sunk`.
    pub fn opening_of_sunk(&mut self, from: DVec3) -> Option<DVec3> {
        opening(&mut self.probes.spaces, gaps(&self.probes.sunk.minima), from, self.margin)
    }

    /// `witness` is a point of both shapes.
    pub fn survey(&mut self, witness: DVec3) -> Survey<'a> {
        let mut common = Common::new(self.shapes, self.b_in_a, self.steps_left());
        let mut chords = seeds::find(&mut common, witness).chords;
        let ball = largest_ball(&mut common, &mut chords);
        self.work += std::mem::take(&mut common.work);
        Survey { common, chords, ball }
    }

    /// The shortest free shift that is found. `probes.sunk` holds the contacts at the true pose down to `depth`, if that
    /// is positive. A shift within the factor `enough` of the thickness is taken at once.
    pub fn search(&mut self, mut survey: Survey<'_>, depth: f64, enough: f64) -> Result<DVec3, Spent> {
        let mut directions = self.directions(&survey, depth > 0.0);
        let mut best = if depth > 0.0 { self.by_contacts(depth)? } else { None };
        if let Some(shift) = best.filter(|shift| shift.length() <= enough * survey.thickness()) {
            return Ok(shift);
        }

        // Lines through the overlap show how far B must go at least, so the most promising directions come first.
        let chords = survey.chords.iter().step_by(survey.chords.len().div_ceil(LINES).max(1));
        let points: Vec<_> =
            survey.ball.map(|ball| ball.center).into_iter().chain(chords.map(|it| it.middle)).collect();
        let mut marches: Vec<_> = (directions.drain(..))
            .map(|direction| {
                let mut march = March { direction, blocked: Vec::new(), way: 0.0 };
                points.iter().for_each(|&point| march.heed(&mut survey.common, point));
                march
            })
            .collect();
        marches.sort_by(|a, b| a.way.total_cmp(&b.way));
        let (mut ends, mut least) = (Vec::new(), best.map_or(f64::INFINITY, DVec3::length));
        for march in marches {
            if let Some(shift) = self.march(march, &mut survey.common, WORTH_A_SLIDE * least)? {
                least = least.min(shift.length());
                ends.push(shift);
            }
        }
        self.work += survey.common.work;

        // The shortest few slide back as far as their contacts allow.
        ends.sort_by(|a, b| a.length().total_cmp(&b.length()));
        for &end in ends.iter().take(SLIDERS).filter(|end| end.length() <= WORTH_A_SLIDE * least) {
            let shift = if self.is_free(end)? { self.slide(end)? } else { end };
            best = Some(best.filter(|best| best.length() <= shift.length()).unwrap_or(shift));
        }
        best.ok_or(Spent)
    }

    /// Follows the contacts in `probes.sunk` out of the overlap.
    fn by_contacts(&mut self, depth: f64) -> Result<Option<DVec3>, Spent> {
        let mut shift = DVec3::ZERO;
        for _ in 0..LOCAL_ROUNDS {
            let Some(next) = self.opening_of_sunk(shift).filter(|&next| next != shift) else { break };
            shift = next;
            if self.is_free(shift)? {
                return self.slide(shift).map(Some);
            }
            if self.search_sunk(shift, depth)? >= 0.0 {
                break;
            }
        }
        Ok(None)
    }

    /// The ways out that the overlap and the shapes suggest.
    fn directions(&self, survey: &Survey<'_>, with_contacts: bool) -> Vec<DVec3> {
        let of_ball = survey.ball.into_iter().flat_map(|ball| [-ball.inward[0], ball.inward[1]]);
        let boxes = [self.shapes[0].obb(), self.shapes[1].obb().placed(&self.b_in_a.into())];
        let of_boxes = boxes.iter().flat_map(|obb| [obb.frame.z, obb.frame.y, obb.frame.x]).flat_map(|it| [it, -it]);
        let sunk = gaps(&self.probes.sunk.minima).filter(|&(gap, _)| with_contacts && gap < 0.0);
        let lifts = || survey.chords.iter().flat_map(|chord| chord.lifts);

        // A pin leaves its hole along the axis, which is square to the normals all round it.
        let first = survey.chords.first().map_or(DVec3::ZERO, |chord| chord.lifts[0]);
        let axis = lifts().map(|lift| lift.cross(first)).max_by(|a, b| a.length().total_cmp(&b.length()));
        let means = [lifts().sum(), boxes[1].frame.origin - boxes[0].frame.origin];
        let derived = axis.into_iter().flat_map(|axis| [axis, -axis]).chain(means).filter_map(DVec3::try_normalize);

        let mut directions: Vec<DVec3> = Vec::new();
        for way in of_ball.chain(of_boxes).chain(derived).chain(sunk.map(|(_, normal)| normal)).chain(lifts()) {
            if directions.len() < MAX_DIRECTIONS && directions.iter().all(|known| known.dot(way) < SAME_WAY) {
                directions.push(way);
            }
        }
        directions
    }

    /// The first free shift that is found along a direction, unless it is longer than `limit`.
    fn march(&mut self, mut march: March, common: &mut Common<'_>, limit: f64) -> Result<Option<DVec3>, Spent> {
        // Without material, no line tells the scale.
        let mut creep = CREEP[0] * if march.way > 0.0 { march.way } else { smaller_radius(self.shapes) };
        while march.way < limit {
            let shift = march.direction * (march.way * (1.0 + self.margin));
            let Some(witness) = self.obstacle(shift, None)? else { return Ok(Some(shift)) };
            let before = march.way;
            march.heed(common, witness);
            march.pass(before + creep);
            creep *= CREEP[1];
        }
        Ok(None)
    }

    /// Whether the shapes touch at the last free pose, and have no contact there. Beside a sloppy edge they may then have
    /// sunk to the very limit of its tolerance, where the next search can call them overlapping.
    fn is_grazing(&self) -> bool {
        let free = &self.probes.free;
        free.minima.is_empty() && free.nearest().is_some_and(|nearest| nearest.state == State::Touching)
    }

    /// Shortens a free shift, whose contacts are in `probes.free`. They need not be there afterwards.
    pub fn slide(&mut self, mut shift: DVec3) -> Result<DVec3, Spent> {
        for _ in 0..MAX_SLIDES {
            let Probes { free, spaces, .. } = &mut *self.probes;
            let target = opening(spaces, gaps(&free.minima), shift, self.margin).unwrap_or(shift);

            // The planes hold only near their contacts, so the step is halved until it ends at a free pose.
            let mut step = target - shift;
            loop {
                if shift.length() - (shift + step).length() <= LEAST_GAIN.max(self.margin) * shift.length() {
                    return Ok(shift);
                }
                if shift + step != DVec3::ZERO && self.is_free(shift + step)? && !self.is_grazing() {
                    break;
                }
                step *= 0.5;
            }
            shift += step;
        }
        Ok(shift)
    }
}

pub(super) fn gaps(minima: &[Placed]) -> impl Iterator<Item = (f64, DVec3)> {
    minima.iter().map(|placed| (placed.minimum.gap, placed.minimum.normal))
}

pub(super) fn least_gap(minima: &[Placed]) -> f64 {
    gaps(minima).fold(f64::INFINITY, |least, (gap, _)| least.min(gap))
}

pub(super) fn opening(
    spaces: &mut Vec<HalfSpace>,
    gaps: impl Iterator<Item = (f64, DVec3)>,
    from: DVec3,
    margin: f64,
) -> Option<DVec3> {
    spaces.clear();
    spaces.extend(gaps.map(|(gap, normal)| HalfSpace { normal, offset: normal.dot(from) - gap }));
    let tight = shortest(spaces)?;

    // A fit without play has no room for the margin.
    let margin = margin * spaces.first().map_or(0.0, |deepest| deepest.offset.max(0.0));
    spaces.iter_mut().for_each(|space| space.offset += margin);
    Some(shortest(spaces).filter(|roomy| roomy.length() <= ROOMY * tight.length()).unwrap_or(tight))
}

/// The way of B along one direction.
struct March {
    direction: DVec3,
    /// Ranges of the way in which the shapes are known to overlap.
    blocked: Vec<[f64; 2]>,
    way: f64,
}

impl March {
    /// Takes in the line through a point, and goes on past what it shows.
    fn heed(&mut self, common: &mut Common<'_>, origin: DVec3) {
        common.blocked_shifts(&Line { origin, direction: self.direction }, &mut self.blocked);
        self.blocked.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        self.pass(self.way);
    }

    /// Goes at least this far, and on to where no line shows an overlap.
    fn pass(&mut self, way: f64) {
        let past = |way: f64, &[from, to]: &[f64; 2]| if from < way { way.max(to) } else { way };
        self.way = self.blocked.iter().fold(self.way.max(way), past);
    }
}

impl Tracker {
    /// The translation of B that ends the overlap, unless the shapes are separated or only touch. B is free at its end,
    /// but the way there need not be: links of a chain may be parted through each other. Contacts and their ids are left
    /// as they were.
    pub fn penetration(&mut self, pose_a: Pose, pose_b: Pose) -> Result<Option<Penetration>, QueryError> {
        let Some(witness) = self.witness(pose_a, pose_b)? else { return Ok(None) };
        if let ([a], [b]) = (self.shapes[0].parts(), self.shapes[1].parts())
            && let (Some(first), Some(second)) = (a.body.convex(), b.body.convex())
        {
            let found = feeler_convex::proximity(first, a.at(pose_a), second, b.at(pose_b));
            return Ok(Some(Penetration { depth: found.depth, direction: found.normal }));
        }

        let mut escape = Escape {
            shapes: &self.shapes,
            b_in_a: pose_b.relative_to(pose_a),
            request: Request { angle: 0.0, accuracy: 0.0, ..self.request(None, None)? },
            margin: MEASURING_MARGIN,
            probes: &mut Probes::default(),
            work: self.search.work,
        };
        let survey = escape.survey(witness);
        let depth = DEPTH_PER_THICKNESS * survey.thickness();
        let sunk = if depth > 0.0 { escape.search_sunk(DVec3::ZERO, depth).map(drop) } else { Ok(()) };
        let shift = sunk.and_then(|()| escape.search(survey, depth, NEARLY_LEAST));
        self.search.work = escape.work;
        let shift = shift.map_err(|Spent| OUT_OF_BUDGET)?;
        let (direction, depth) = pose_a.transform_vector(shift).normalize_and_length();
        Ok(Some(Penetration { depth, direction }))
    }
}
