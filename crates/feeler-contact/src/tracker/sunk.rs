//! The contacts of bodies that overlap, at any depth.
//!
//! The pair solvers see a negative gap only down to the query's depth, and only where that is small beside the walls. So
//! B is lifted to a free pose near by, and the contacts there are carried back down, each gap falling by the lift along
//! its normal. A jam is the exception: a wedged peg or a press fit has no free pose near by, and keeps the contacts that
//! the solvers find just under the skins. Either way, the minima within the query's depth stay as they were found, and only
//! deeper contacts are added to them.

use super::Tracker;
use super::escape::{Escape, Probes, Spent, gaps, least_gap, opening};
use crate::body::Request;
use crate::manifold::Placed;
use crate::shape::smaller_radius;
use crate::thresholds::escape::DEPTH_PER_THICKNESS;
use crate::thresholds::sunk::{JAM_ROOM, JAMMED, LIFT_MARGIN, NEAR_ENOUGH, PREDICTION_ERROR, SMALL_MOTION};
use crate::tolerances::round_off;
use crate::{Contact, Shape, State};
use feeler_geom::{DVec3, Frame, Pose};

/// Where the contacts of an overlap are to be had.
enum Found {
    /// The frame's own search has them.
    Own,
    /// The search under the skins has them.
    Sunk,
    /// They are those of the free pose at this shift, in A's frame.
    Lifted(DVec3),
}

/// What the last frame has shown, while the shapes stay as they were.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    pub b_in_a: Pose,
    /// The least gap of the bare shapes, or less.
    pub gap: f64,
    pub revisions: [u64; 2],
}

/// A bound of how far the points of one shape have moved as the other sees them, for the shape where that is less.
fn motion(shapes: &[Shape; 2], before: Pose, now: Pose) -> f64 {
    let chord = 2.0 * (now.rotation() * before.rotation().conjugate()).xyz().length();
    let moved = |shape: &Shape, before: Pose, now: Pose| {
        let obb = shape.obb();
        before.transform_point(obb.frame.origin).distance(now.transform_point(obb.frame.origin))
            + chord * obb.half.length()
    };
    moved(&shapes[1], before, now).min(moved(&shapes[0], before.inverse(), now.inverse()))
}

/// To first order, an earlier contact's bare gap at a new pose, with its normal in A's frame.
fn predicted_gap(contact: &Contact, b_in_a: Pose) -> (f64, DVec3) {
    let normal = contact.origin.poses[0].rotation().conjugate() * contact.normal;
    (normal.dot(b_in_a.transform_point(contact.local_b) - contact.local_a), normal)
}

/// Turns a minimum of the pose at which B is shifted by `lift` into one of the true pose. The sharper shape keeps its
/// point, and the other's slides in its tangent plane, so that the normal still joins them.
fn carry_back(placed: &mut Placed, lift: DVec3) {
    let minimum = &mut placed.minimum;
    minimum.gap -= minimum.normal.dot(lift);
    let [a, b] = minimum.curvatures.map(|curvature| (curvature.along, curvature.across));
    let (apart, on_b) = (minimum.normal * minimum.gap, minimum.points[1] - lift);
    minimum.points = if a > b { [minimum.points[0], minimum.points[0] + apart] } else { [on_b - apart, on_b] };
}

/// The shift that opens some gaps, unless they are jammed.
fn unless_jammed(shift: Option<DVec3>, least_gap: f64) -> Option<DVec3> {
    shift.filter(|shift| shift.length() <= -JAMMED * least_gap)
}

/// The depth to search a jam to. A search forgets its proofs when that changes, so it goes in powers of two.
fn jam_depth(least_gap: f64) -> f64 {
    (-JAM_ROOM * least_gap).log2().ceil().exp2()
}

impl Tracker {
    fn can_lift(&self) -> bool {
        !self.shapes[1].parts()[0].body.is_stand_in()
    }

    /// A lower bound of the least gap of the bare shapes, from the last frame and the motion since.
    pub(super) fn gap_by_motion(&self, b_in_a: Pose) -> f64 {
        let standing = self.standing.filter(|it| it.revisions == self.shapes.each_ref().map(Shape::revision));
        standing.map_or(f64::NEG_INFINITY, |it| it.gap - motion(&self.shapes, it.b_in_a, b_in_a))
    }

    /// Sees to it that the minima of the search that has just run tell of an overlap if there is one, and of none if the
    /// shapes are apart. The least gap is known to be no less than `bound`. `earlier` are the last frame's contacts, if the
    /// tracker does not hold them itself. It returns a new bound.
    pub(super) fn settle(
        &mut self,
        poses: [Pose; 2],
        request: &Request,
        bound: f64,
        earlier: Option<&[Contact]>,
    ) -> f64 {
        let Some(reach) = request.cutoff.filter(|_| self.search.unsearched.is_none() && self.can_lift()) else {
            return f64::NEG_INFINITY;
        };
        let (b_in_a, least) = (poses[1].relative_to(poses[0]), least_gap(&self.search.minima));

        // The state costs a search, unless the motion rules an overlap out, or keeps it within the query's depth.
        // A gap that has fallen faster than the shapes have moved is suspect.
        let is_followed = least < 0.0 && (-request.depth..=least).contains(&bound);
        let nearest = if request.range.is_some() {
            self.search.nearest().copied()
        } else if bound > 0.0 || is_followed {
            None
        } else {
            let budget = request.budget.saturating_sub(self.search.work.steps());
            let guard = &mut self.probes.get_or_insert_default().state;
            guard.run(
                &self.shapes,
                poses,
                &Request { cutoff: None, depth: 0.0, angle: 0.0, range: Some(0.0), budget, ..*request },
            );
            self.search.work += guard.work;
            self.search.unsearched = guard.unsearched;
            guard.nearest().copied()
        };

        // An overlap gets its deep contacts, and shapes that are apart lose any negative gaps.
        match nearest.map(|nearest| (nearest.state, nearest.points[0])) {
            Some((State::Overlapping, witness)) if !is_followed => {
                let witness = poses[0].inverse().transform_point(witness);
                if self.resolve(poses, request, witness, earlier).is_err() {
                    self.search.unsearched = Some(0.0);
                }
            }
            Some((State::Overlapping | State::Touching, _)) => {}
            None if is_followed && bound <= 0.0 => {}
            // Behind a sheet, a thin wall or an edge, the solvers can see a negative gap where there is none.
            _ if least < 0.0 => {
                let extent = |k: usize| {
                    let obb = self.shapes[k].obb();
                    poses[k].translation().length() + obb.frame.origin.length() + obb.half.length()
                };
                let lowest = -round_off(extent(0) + extent(1));
                self.search.minima.retain(|placed| placed.minimum.gap >= lowest);
            }
            _ => {}
        }

        // What is known of the least gap spares the next frame that search.
        let gap = match nearest {
            _ if self.search.unsearched.is_some() => f64::NEG_INFINITY,
            Some(nearest) if nearest.state == State::Separated => nearest.distance - request.accuracy,
            Some(_) => least_gap(&self.search.minima).min(0.0),
            None => (least_gap(&self.search.minima) - request.accuracy).min(reach),
        };
        self.standing = Some(Standing { b_in_a, gap, revisions: self.shapes.each_ref().map(Shape::revision) });
        gap
    }

    /// Moves the latest contacts to new poses by local search, lifting B if they would sink too deep for that.
    pub(super) fn follow_at_any_depth(&mut self, poses: [Pose; 2], mut request: Request) {
        // An adopted contact is too old for a prediction to tell that it has sunk, unless it had already.
        let (b_in_a, own, deep) = (poses[1].relative_to(poses[0]), self.manifold.ids.count(), -request.depth);
        let is_sound = |(index, it): &(usize, &Contact)| *index < own || it.normal.dot(it.point_b - it.point_a) < deep;
        let predicted = || self.contacts.iter().enumerate().filter(is_sound).map(|(_, it)| predicted_gap(it, b_in_a));
        let (least, reach) = (predicted().fold(0.0, |least, (gap, _)| gap.min(least)), request.cutoff.unwrap_or(0.0));

        let (mut lift, mut lifted) = (None, poses);
        if least < deep && self.can_lift() {
            let spaces = &mut self.probes.get_or_insert_default().spaces;
            let shift = unless_jammed(opening(spaces, predicted(), DVec3::ZERO, LIFT_MARGIN), least);
            let depth = shift.map_or(jam_depth(least), |shift| PREDICTION_ERROR * shift.length());
            let cutoff = Some(reach + shift.map_or(0.0, DVec3::length));
            request = Request { cutoff, depth: depth.max(request.depth), ..request };
            lift = shift.map(|shift| poses[0].transform_vector(shift));
            lifted[1] = Pose::new_unchecked(poses[1].translation() + lift.unwrap_or_default(), poses[1].rotation());
        } else {
            request.depth = request.depth.max(-(1.0 + PREDICTION_ERROR) * least);
        }

        self.search.follow(&self.shapes, lifted, &request, &self.contacts, &mut self.known);
        if let Some(lift) = lift {
            self.search.minima.iter_mut().for_each(|placed| carry_back(placed, lift));
            self.search.minima.retain(|placed| placed.minimum.gap <= reach);
        }
    }

    /// Adds to the minima the deep contacts of the overlap, which holds the point `witness` of A's frame.
    fn resolve(
        &mut self,
        poses: [Pose; 2],
        request: &Request,
        witness: DVec3,
        earlier: Option<&[Contact]>,
    ) -> Result<(), Spent> {
        self.recall();
        let (shapes, b_in_a, reach) = (&self.shapes, poses[1].relative_to(poses[0]), request.cutoff.unwrap_or(0.0));
        let small = SMALL_MOTION * smaller_radius(shapes);
        let is_recent = |first: &Contact| {
            let [a, b] = first.origin.poses;
            first.origin.shapes == shapes.each_ref().map(Shape::lineage)
                && motion(shapes, b.relative_to(a), b_in_a) <= small.max(reach)
        };
        let earlier = Some(earlier.unwrap_or(&self.contacts)).filter(|it| it.first().is_some_and(is_recent));

        let probes: &mut Probes = self.probes.get_or_insert_default();
        let request = Request { accuracy: 0.0, ..*request };
        let mut escape = Escape { shapes, b_in_a, request, margin: LIFT_MARGIN, probes, work: self.search.work };
        let overlap = Overlap { own: &self.search.minima, frame: poses[0].into(), earlier, small, witness };
        let found = overlap.find(&mut escape);
        let frame = overlap.frame;
        self.search.work = escape.work;

        let (source, lift) = match found? {
            Found::Own => return Ok(()),
            Found::Sunk => (&probes.sunk.minima, DVec3::ZERO),
            Found::Lifted(lift) => (&probes.free.minima, lift),
        };

        // Where the frame's own minima do not push at all, the shallow contacts are needed too.
        let pushes = request.depth > 0.0 && least_gap(&self.search.minima) < 0.0;
        let known_to = if pushes { -request.depth } else { 0.0 };
        for mut placed in source.iter().copied() {
            carry_back(&mut placed, lift);
            if placed.minimum.gap < known_to {
                self.search.minima.push(Placed::new(placed.minimum, placed.parts, &frame));
            }
        }
        Ok(())
    }
}

/// What is known of an overlap before it is searched.
struct Overlap<'a> {
    /// The frame's own minima, in the world, where A stands in `frame`.
    own: &'a [Placed],
    frame: Frame,
    /// The last frame's contacts, if the motion since is small.
    earlier: Option<&'a [Contact]>,
    /// [`SMALL_MOTION`] as a length.
    small: f64,
    witness: DVec3,
}

impl Overlap<'_> {
    fn find(&self, escape: &mut Escape<'_>) -> Result<Found, Spent> {
        // The frame's own contacts stand if opening them frees the bodies, or if they carry on a jam.
        let own_gap = if escape.request.depth > 0.0 { least_gap(self.own) } else { 0.0 };
        if own_gap < 0.0 {
            let own = gaps(self.own).map(|(gap, normal)| (gap, self.frame.local_vector(normal)));
            match unless_jammed(escape.opening(own, DVec3::ZERO), own_gap) {
                Some(shift) if escape.obstacle(shift, None)?.is_none() => return Ok(Found::Own),
                None if self.earlier.is_some() => return Ok(Found::Own),
                _ => {}
            }
        }
        let (b_in_a, deep) = (escape.b_in_a, if own_gap < 0.0 { -escape.request.depth } else { 0.0 });
        let sunk = self.earlier.filter(|earlier| earlier.iter().any(|contact| predicted_gap(contact, b_in_a).0 < deep));
        if let Some(found) = sunk.map(|earlier| self.carry_on(escape, earlier)).transpose()?.flatten() {
            return Ok(found);
        }

        // Otherwise the thickness of the overlap says how deep to look, and the shortest way out whether it is a jam.
        let survey = escape.survey(self.witness);
        let thickness = survey.thickness();
        if own_gap < 0.0 && thickness <= escape.request.depth {
            return Ok(Found::Own);
        }
        let depth = DEPTH_PER_THICKNESS * thickness;
        let sunk_gap = if depth > 0.0 { escape.search_sunk(DVec3::ZERO, depth)? } else { 0.0 };
        let lift = escape.search(survey, depth, NEAR_ENOUGH)?;
        if sunk_gap < 0.0 && lift.length() > JAMMED * thickness.max(-sunk_gap) {
            escape.search_sunk(DVec3::ZERO, depth).map(|_| Found::Sunk)
        } else {
            escape.contacts_at(lift).map(Found::Lifted)
        }
    }

    /// Goes the way that the last frame's contacts show, if that works.
    fn carry_on(&self, escape: &mut Escape<'_>, earlier: &[Contact]) -> Result<Option<Found>, Spent> {
        let b_in_a = escape.b_in_a;
        let predicted = || earlier.iter().map(|contact| predicted_gap(contact, b_in_a));
        let least = predicted().fold(0.0, |least, (gap, _)| gap.min(least));
        if let Some(shift) = unless_jammed(escape.opening(predicted(), DVec3::ZERO), least) {
            // The prediction is of the first order, and may fall a little short.
            for shift in [shift, 2.0 * shift] {
                if escape.is_free(shift)? {
                    let lift = escape.slide(shift)?;
                    return escape.contacts_at(lift).map(|lift| Some(Found::Lifted(lift)));
                }
            }
        }

        let depth = jam_depth(least);
        if depth > self.small {
            return Ok(None);
        }
        let gap = escape.search_sunk(DVec3::ZERO, depth)?;
        Ok((gap < 0.0 && unless_jammed(escape.opening_of_sunk(DVec3::ZERO), gap).is_none()).then_some(Found::Sunk))
    }
}
