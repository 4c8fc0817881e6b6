//! What is fixed while two cables are searched in one pose.

use crate::Cable;
use crate::hierarchy::Item;
use crate::thresholds::{LEAST_SPANS, TANGENT_ERROR};
use feeler_contact::State;
use feeler_contact::backend::{Boundary, Closest, Collector, Nearest, Request, Setup};
use feeler_geom::{DVec2, Frame, Pose};

pub(super) struct Setting<'a> {
    pub cables: [&'a Cable; 2],
    /// Whether they are one cable, where only minima count: its nearest points are always neighbours.
    pub itself: bool,
    pub b_in_a: Frame,
    pub setup: Setup<'a>,
    /// Centre lines meet within this.
    pub tolerance: f64,
    /// No two of their points are farther apart.
    pub reach: f64,
}

impl<'a> Setting<'a> {
    /// Without `b_in_a`, the first cable meets itself.
    pub fn new(cables: [&'a Cable; 2], b_in_a: Option<Pose>, request: &'a Request) -> Self {
        let [a, b] = cables;
        let mut setup = match b_in_a {
            Some(pose) => Setup::new(a, b, pose, request),
            None => Setup::against_itself(a, request),
        };
        let (itself, b_in_a) = (b_in_a.is_none(), b_in_a.map_or(Frame::IDENTITY, Frame::from));
        let tolerance = a.hierarchy.tolerance + b.hierarchy.tolerance + setup.tolerances.round_off;

        // A tangent is off by the round-off of the coordinates over the size of a span.
        let spans = a.span_count().max(b.span_count()).max(LEAST_SPANS) as f64;
        setup.tolerances = setup.tolerances.with_slope_error(TANGENT_ERROR * tolerance * spans / setup.tolerances.size);

        let sizes = 2.0 * (a.core_box().half.length() + b.core_box().half.length());
        let reach = b_in_a.point(b.point(0.0)).distance(a.point(0.0)) + sizes;
        Self { cables, itself, b_in_a, setup, tolerance, reach }
    }

    /// Whether to search parts that are at least `lower_bound` apart. If only the budget forbids it, that is noted.
    #[inline(always)]
    pub fn is_open(&self, found: &mut Collector, lower_bound: f64) -> bool {
        let open = lower_bound <= found.threshold(&self.setup) + self.tolerance;
        if open && found.is_spent() {
            found.leave(lower_bound);
            return false;
        }
        open
    }

    /// The points of the centre lines at two parameters.
    pub fn pair_at(&self, parameters: [f64; 2]) -> Option<Closest> {
        let spans = [0, 1].map(|k| (parameters[k] as usize).min(self.cables[k].span_count() - 1));
        let leaves = spans.map(|span| Item::Part(span, 1).id());
        let own = [0, 1].map(|k| self.cables[k].point(parameters[k]));
        let locate = |k: usize| self.cables[k].locate(leaves[k], own[k], DVec2::X * (parameters[k] - spans[k] as f64));
        Some(Closest::new([own[0], self.b_in_a.point(own[1])], [locate(0)?, locate(1)?], leaves, &self.setup))
    }

    /// What stands for the nearest pair of a cable that has no minimum against itself.
    pub fn farthest_joints(&self) -> Option<Nearest> {
        let (points, radius) = (self.cables[0].control_points(), self.cables[0].radius());
        let reach = |&joint: &usize| points[3 * joint].distance_squared(points[0]);
        let joint = (0..=points.len() / 3).max_by(|a, b| reach(a).total_cmp(&reach(b)))?;

        let Closest { distance, points: [a, b], sites, .. } = self.pair_at([0.0, joint as f64])?;
        let inset = (b - a).clamp_length_max(radius.min(0.5 * distance));
        let distance = (distance - 2.0 * radius).max(0.0);
        Some(Nearest { distance, state: State::Separated, points: [a + inset, b - inset], sites, depth: None })
    }
}
