//! What the search of one pair of bodies has found so far, and how far it must still look.

use crate::body::{Findings, Minimum, Nearest};
use crate::boundary::{Boundary, Located, Site};
use crate::setup::Setup;
use crate::star::Star;
use crate::thresholds::verification::{RESERVED_SOLUTIONS, SAME_GAP, SAME_GAP_ROUND_OFFS};
use crate::{Curvature, State, Work};
use feeler_geom::DVec3;
use feeler_lmd::pieces::Solutions;

/// A point of each boundary, in A's frame.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Closest {
    /// How far apart they are.
    pub distance: f64,
    /// A's first.
    pub points: [DVec3; 2],
    /// Where they are on their bodies.
    pub sites: [Site; 2],
    /// The leaves that hold them.
    pub leaves: [u32; 2],
    /// Within this they meet.
    pub tolerance: f64,
}

impl Closest {
    /// From two points that their bodies have located on these leaves.
    #[inline]
    pub fn new(points: [DVec3; 2], located: [Located; 2], leaves: [u32; 2], setup: &Setup<'_>) -> Self {
        let tolerance = located[0].tolerance + located[1].tolerance + setup.tolerances.round_off;
        let sites = located.map(|located| located.site);
        Self { distance: points[0].distance(points[1]), points, sites, leaves, tolerance }
    }
}

/// Gathers the verified findings of an engine, and keeps its buffers from frame to frame.
///
/// An engine calls [`Self::begin`], gives every pair of pieces that is not beyond the [threshold](Self::threshold) to
/// [`Self::solve_pieces`], and calls [`Self::finish`]. It may find a contact more than once.
#[derive(Default)]
pub struct Collector {
    /// Pairs farther apart than this cannot be the nearest.
    pub(super) range: f64,
    pub(crate) closest: Option<Closest>,
    /// A point where the boundaries meet, with the tolerance there.
    pub(crate) touch: Option<(DVec3, [Site; 2], f64)>,
    /// A point of both bodies.
    pub(crate) overlap: Option<(DVec3, [Site; 2])>,
    /// A point of a shell that is inside the other body, but not beyond doubt. Unless the bodies touch, it is.
    pub(crate) buried: Option<(DVec3, [Site; 2])>,
    /// Whether a test for overlap gave up. That only matters unless another proves one.
    pub(crate) undecided: bool,
    pub(crate) minima: Vec<Minimum>,
    /// A lower bound of the distance of the pairs that were given up on.
    unsearched: Option<f64>,
    /// The steps so far. The engine counts its own tests here.
    pub work: Work,
    /// The steps after which it gives up.
    pub(crate) budget: u64,
    /// What the latest solver has found.
    pub(crate) solutions: Solutions,
    pub(crate) stars: [Star; 2],
}

impl Collector {
    /// Makes room, so that no pair of pieces needs more.
    pub fn reserve(&mut self) {
        self.stars.iter_mut().for_each(Star::reserve);
        self.solutions.criticals.reserve(RESERVED_SOLUTIONS);
    }

    /// Starts a search. It borrows the memory of the minima of `found` until [`Self::finish`].
    #[inline]
    pub fn begin(&mut self, setup: &Setup<'_>, found: &mut Findings) {
        std::mem::swap(&mut self.minima, &mut found.minima);
        self.reset(setup.request.range.map_or(f64::NEG_INFINITY, |range| range + setup.skin), setup.request.budget);
    }

    fn reset(&mut self, range: f64, budget: u64) {
        self.minima.clear();
        (self.range, self.closest, self.touch, self.overlap, self.unsearched) = (range, None, None, None, None);
        (self.buried, self.undecided, self.work, self.budget) = (None, false, Work::default(), budget);
    }

    /// Starts a share of the work of `main`, with this fraction of the budget that it has left.
    pub(crate) fn branch_from(&mut self, main: &Self, divisor: usize) {
        self.reset(main.range, main.steps_left() / divisor as u64);
        self.closest = main.closest;
    }

    /// Takes back a share of the work, in which the boundaries did not meet.
    pub(crate) fn join(&mut self, share: &mut Self) {
        debug_assert!(share.is_apart(), "where the boundaries meet, the order of the pairs matters");
        share.closest.into_iter().for_each(|closest| self.offer(closest));
        self.minima.append(&mut share.minima);
        share.unsearched.into_iter().for_each(|lower_bound| self.leave(lower_bound));
        self.work += share.work;
    }

    pub(crate) fn steps_left(&self) -> u64 {
        self.budget.saturating_sub(self.work.steps())
    }

    /// Whether the budget has run out. What is then left open must be [reported](Self::leave).
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.work.steps() > self.budget
    }

    /// Gives up on a pair that is at least `lower_bound` apart.
    pub fn leave(&mut self, lower_bound: f64) {
        self.unsearched = Some(self.unsearched.map_or(lower_bound, |other| other.min(lower_bound)));
    }

    /// Whether nothing has been given up on.
    pub(crate) fn is_complete(&self) -> bool {
        self.unsearched.is_none() && !self.undecided
    }

    /// The nearest pair so far.
    #[inline]
    pub fn closest(&self) -> Option<Closest> {
        self.closest
    }

    /// Keeps a pair of points if it is the nearest so far.
    #[inline]
    pub fn offer(&mut self, pair: Closest) {
        if self.closest.is_none_or(|closest| pair.distance < closest.distance) {
            self.closest = Some(pair);
            self.range = self.range.min(pair.distance);
        }
    }

    /// Pieces that are farther apart than this, beyond their tolerance, hold nothing of interest. It never rises.
    #[inline]
    pub fn threshold(&self, setup: &Setup<'_>) -> f64 {
        // The accuracy shortens the search for the distance, but not for the state.
        let range = match (&self.overlap, &self.touch) {
            _ if setup.request.yes_or_no && self.has_pair_in_range(setup) => f64::NEG_INFINITY,
            (None, None) if self.range >= 0.0 => (self.range - setup.request.accuracy).max(setup.skin.min(self.range)),
            (None, Some(_)) => 0.0,
            _ => f64::NEG_INFINITY,
        };
        if setup.request.cutoff.is_some() { range.max(setup.gaps[1]).max(-setup.gaps[0]) } else { range }
    }

    /// A lower bound of the distance between the boundaries, if the search that has ended has proved one above zero.
    ///
    /// An edge stands for the rims of its faces, which may be nearer by its tolerance.
    #[inline]
    pub(crate) fn proved_distance(&self, setup: &Setup<'_>) -> Option<f64> {
        let is_whole = self.is_complete() && !(setup.request.yes_or_no && self.has_pair_in_range(setup));
        let tolerance = setup.roots[0].tolerance + setup.roots[1].tolerance;
        Some(self.range - setup.request.accuracy - tolerance)
            .filter(|&distance| is_whole && self.is_apart() && distance > 0.0 && distance.is_finite())
    }

    /// Whether the bodies are known to be within the range of the request.
    fn has_pair_in_range(&self, setup: &Setup<'_>) -> bool {
        let in_range = |(pair, range): (&Closest, f64)| pair.distance - setup.skin <= range;
        self.touch.is_some() || self.closest.as_ref().zip(setup.request.range).is_some_and(in_range)
    }

    /// Whether the threshold has fallen to the cut-off or the depth, so that nothing more can move it.
    #[inline]
    pub(crate) fn is_at_cutoff(&self, setup: &Setup<'_>) -> bool {
        setup.request.cutoff.is_some() && self.threshold(setup) <= setup.gaps[1].max(-setup.gaps[0])
    }

    /// Whether the bodies have not been seen to meet. Once they have, what one pair of leaves finds spares the next its
    /// probes, so the order matters.
    #[inline]
    pub(crate) fn is_apart(&self) -> bool {
        self.touch.is_none() && self.overlap.is_none()
    }

    /// Ends the search, and writes what it has found, moved out from the cores to the skins.
    #[inline]
    pub fn finish(&mut self, setup: &Setup<'_>, found: &mut Findings) {
        if self.undecided && self.overlap.is_none() {
            self.leave(0.0);
        }
        found.unsearched = self.unsearched.map(|lower_bound| (lower_bound - setup.skin).max(0.0));
        found.work = self.work;

        if setup.request.range.is_some() {
            self.include_closest(setup);
            found.nearest = self.nearest(setup);
        }

        std::mem::swap(&mut self.minima, &mut found.minima);
        if setup.skin > 0.0 {
            let radii = setup.bodies.map(Boundary::skin_radius);
            found.minima.iter_mut().for_each(|minimum| move_to_skins(minimum, radii));
            found.minima.retain(|minimum| minimum.gap >= -setup.request.depth - minimum.slop);
        }
    }

    /// The nearest pair is a minimum, whatever a sloppy model's normal cones say of it.
    fn include_closest(&mut self, setup: &Setup<'_>) {
        let is_contact = |pair: &Closest| pair.tolerance < pair.distance && pair.distance <= setup.gaps[1];
        let Some(pair) = self.closest.filter(|pair| self.is_apart() && self.buried.is_none() && is_contact(pair))
        else {
            return;
        };
        let Closest { distance, points, sites, leaves, tolerance } = pair;
        let most = distance + SAME_GAP * distance + SAME_GAP_ROUND_OFFS * setup.tolerances.round_off;
        if self.minima.iter().any(|minimum| minimum.gap > 0.0 && minimum.gap <= most) {
            return;
        }

        // A gap that is off by the tolerance puts the points off by about this much.
        let slop = 2.0 * (tolerance * distance).sqrt();
        let normal = (points[1] - points[0]) / distance;
        self.minima.push(Minimum { slop, leaves, ..Minimum::sharp(points, sites, normal, distance) });
    }

    fn nearest(&self, setup: &Setup<'_>) -> Option<Nearest> {
        // Cores that overlap, meet or lie in each other settle the state.
        let at_once = |state, point, sites| Nearest { distance: 0.0, state, points: [point; 2], sites, depth: None };
        if let Some((point, sites)) = self.overlap {
            return Some(at_once(State::Overlapping, point, sites));
        }
        if let Some((point, sites, tolerance)) = self.touch {
            return Some(at_once(
                if setup.skin > tolerance { State::Overlapping } else { State::Touching },
                point,
                sites,
            ));
        }
        let touching = self.closest.is_some_and(|closest| closest.distance <= closest.tolerance);
        if let Some((point, sites)) = self.buried.filter(|_| !touching) {
            return Some(at_once(State::Overlapping, point, sites));
        }

        // Otherwise the skins do, along the line between the nearest points.
        let Closest { distance, points: [a, b], sites, tolerance, .. } = self.closest?;
        let (radii, gap) = (setup.bodies.map(Boundary::skin_radius), distance - setup.skin);
        if gap < -tolerance {
            return Some(at_once(State::Overlapping, a + (b - a) * (radii[0] / setup.skin), sites));
        }
        let (distance, state) = if gap > tolerance { (gap, State::Separated) } else { (0.0, State::Touching) };
        let way = (b - a).normalize_or_zero();
        Some(Nearest { distance, state, points: [a + way * radii[0], b - way * radii[1]], sites, depth: None })
    }
}

/// A skin adds its radius to each radius of curvature of its core.
fn move_to_skins(minimum: &mut Minimum, radii: [f64; 2]) {
    minimum.gap -= radii[0] + radii[1];
    minimum.points = [minimum.points[0] + minimum.normal * radii[0], minimum.points[1] - minimum.normal * radii[1]];
    for (curvature, radius) in minimum.curvatures.iter_mut().zip(radii) {
        let [along, across] = [curvature.along, curvature.across].map(|value| (value.recip() + radius).recip());
        *curvature = Curvature { along, across, ..*curvature };
    }
}
