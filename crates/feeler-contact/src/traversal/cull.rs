//! The tests of a pair of nodes, cheapest first.
//!
//! A pair is searched for two things. Minima need opposed normals along the line between the points, and curvatures
//! that allow them. Crossings need neither, only that the pieces may meet.

use crate::boundary::BoundaryNode;
use crate::setup::Setup;
use crate::thresholds::candidates::{AFAR, CONE_REACH, MAX_FIELD_TURN, SMALL_BALL};
use feeler_bvh::{Bounds, Mask, Separation, Slack, box_gap_at};
use feeler_geom::{DVec3, Frame, NormalCone, RevolvedBound};
use feeler_lmd::pieces::{Face, Geometry};

/// What the tests leave to do.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tested {
    /// A lower bound of the distance, beyond the tolerance.
    pub lower_bound: f64,
    /// While this lasts there is no minimum.
    pub cone_culled: Slack,
    /// While this lasts no crossing need be looked for, however near the pieces are.
    pub uncrossed: Slack,
}

impl Tested {
    #[inline]
    pub fn separation(&self) -> Separation {
        Separation {
            lower_bound: self.lower_bound,
            idle: self.cone_culled.and(self.uncrossed.or(Slack::of_shift(self.lower_bound))),
            ..Separation::OPEN
        }
    }

    #[inline]
    fn is_settled(&self, threshold: f64) -> bool {
        self.lower_bound > threshold || (self.cone_culled.holds() && (self.lower_bound > 0.0 || self.uncrossed.holds()))
    }
}

/// The canonical face of a leaf, unless the other node is a canonical leaf: then the solver is as cheap, and tighter.
#[inline]
fn viewing<'a>(own: &BoundaryNode<'a>, other: &BoundaryNode<'_>) -> Option<&'a Face> {
    let Geometry::Face(face) = &own.piece?.geometry else { return None };
    other.piece.is_none_or(|piece| matches!(piece.geometry, Geometry::Span(_) | Geometry::Patch(_))).then_some(face)
}

impl Setup<'_> {
    #[inline]
    pub(super) fn test(&self, ids: [u32; 2], a: BoundaryNode<'_>, b: BoundaryNode<'_>, threshold: f64) -> Tested {
        let (culling, masks, frame) = (self.request.culling, [a.bounds.mask, b.bounds.mask], &self.frames[0]);
        let tolerance = a.bounds.tolerance + b.bounds.tolerance + self.tolerances.round_off;
        let unless = |possible: bool| if possible { Slack::NONE } else { Slack::FOREVER };

        // The masks say what the pair can hold at all. An angle widens the cones, so that edges may curve either way.
        let unmasked = !culling.masks || self.request.angle > 0.0;
        let may_hold = if unmasked {
            masks.iter().all(|mask| mask.has(Mask::CURVED))
        } else {
            masks[0].may_hold_minimum(masks[1])
        };
        let may_cross = self.request.range.is_some() && masks[0].may_cross(masks[1]);
        let mut tested = Tested { lower_bound: 0.0, cone_culled: unless(may_hold), uncrossed: unless(may_cross) };
        if !(may_hold || may_cross) {
            return tested;
        }

        // The boxes say how far apart it is.
        tested.lower_bound = (box_gap_at(self.instructions, &a.bounds.obb, &b.bounds.obb, frame) - tolerance).max(0.0);
        // From afar, boxes that are turned against each other are parted best along the line between them.
        if tested.lower_bound <= threshold && tested.lower_bound > AFAR * (a.bounds.radius() + b.bounds.radius()) {
            let placed = b.bounds.obb.placed(frame);
            let way = (placed.frame.origin - a.bounds.obb.frame.origin).normalize();
            tested.lower_bound = tested.lower_bound.max(a.bounds.clearance_along(way, &placed) - tolerance);
        }

        // Where they are in each other, or nearly, the last frame's distance may say more.
        if may_cross && tested.lower_bound + tolerance < self.clearance.distance {
            tested.lower_bound = tested.lower_bound.max(self.clearance.between(a.bounds, b.bounds, frame) - tolerance);
        }

        // The normal cones say whether it can face each way that a minimum or a loop needs.
        let widening = 2.0 * (self.request.angle + self.tolerances.flat_slope);
        if culling.cones && tested.lower_bound <= CONE_REACH * threshold {
            if may_hold {
                tested.cone_culled =
                    Slack::of_turn(a.bounds.normals.antipodal_slack(&b.bounds.normals, frame) - widening);
            }
            if may_cross && b.bounds.facing != DVec3::ZERO {
                tested.uncrossed = Slack::of_turn(a.bounds.loop_slack(b.bounds, frame));
            }
        }
        if tested.is_settled(threshold) {
            return tested;
        }

        // Revolved bounds part a shaft from its bore, whose box holds it.
        if culling.rings {
            let ball =
                |node: &BoundaryNode<'_>| RevolvedBound::ball(node.bounds.obb.frame.origin, node.bounds.radius());
            let gap = match [(0, a), (1, b)].map(|(k, node)| {
                node.piece.map_or_else(|| self.bodies[k].revolved_bound(ids[k]), |piece| piece.revolved_bound.as_ref())
            }) {
                [Some(first), Some(second)] => first.gap(second, frame),
                [Some(first), None] if b.bounds.radius() < SMALL_BALL * a.bounds.radius() => {
                    first.gap(&ball(&b), frame)
                }
                [None, Some(second)] if a.bounds.radius() < SMALL_BALL * b.bounds.radius() => {
                    second.gap(&ball(&a), &self.frames[1])
                }
                _ => 0.0,
            };
            tested.lower_bound = tested.lower_bound.max(gap - tolerance);
            if tested.is_settled(threshold) {
                return tested;
            }
        }

        // What is left needs both nodes in one frame, which only pays if one has a field or a pointed cone.
        let views = [viewing(&a, &b), viewing(&b, &a)].map(|face| face.filter(|_| culling.rings));
        let pointed = |node: &BoundaryNode<'_>| {
            node.bounds.normals.is_pointed() || node.piece.is_some_and(|piece| piece.polyhedral_cone.is_some())
        };
        if views[0].is_some() || views[1].is_some() || (!tested.cone_culled.holds() && (pointed(&a) || pointed(&b))) {
            self.test_directions([a, b], views, [tolerance, widening, threshold], &mut tested);
        }
        tested
    }

    /// The tests that ask which way the other node lies.
    fn test_directions(
        &self,
        [a, b]: [BoundaryNode<'_>; 2],
        views: [Option<&Face>; 2],
        [tolerance, widening, threshold]: [f64; 3],
        tested: &mut Tested,
    ) {
        let (culling, placed) = (self.request.culling, b.bounds.placed(&self.frames[0]));
        // The line between the points is a normal, reversed in penetration; its length bounds what an angle changes.
        let span = a.bounds.obb.frame.origin.distance(placed.obb.frame.origin) + a.bounds.radius() + placed.radius();
        let allowance = tolerance - self.gaps[0] + span * widening;
        let sight = |from_a: f64, from_b: f64| {
            if from_a >= from_b {
                Slack::of_shift(from_a - allowance)
            } else {
                Slack::of_shift(from_b - allowance).seen_from_b(span)
            }
        };

        // A canonical face's distance field gives the gap and the normal all over the other's box.
        if let Some(face) = views[0] {
            let cone_culled = self.view(face, &placed, tolerance, widening, &mut tested.lower_bound);
            tested.cone_culled = tested.cone_culled.or(cone_culled);
        }
        if let Some(face) = views[1] {
            let cone_culled =
                self.view(face, &a.bounds.placed(&self.frames[1]), tolerance, widening, &mut tested.lower_bound);
            tested.cone_culled = tested.cone_culled.or(cone_culled.seen_from_b(span));
        }
        if tested.cone_culled.holds() || tested.lower_bound > threshold {
            return;
        }

        // Polyhedral cones are tighter than round ones at the leaves.
        let first = a.piece.and_then(|piece| piece.polyhedral_cone.as_ref()).filter(|_| culling.pyramids);
        let second = b.piece.and_then(|piece| piece.polyhedral_cone.as_ref()).filter(|_| culling.pyramids);
        let second = second.map(|pyramid| pyramid.placed(&self.frames[0]));
        if let (Some(first), Some(second)) = (first, &second) {
            tested.cone_culled = Slack::of_turn(first.antipodal_slack(second) - widening);
        }

        // Last, each node must lie in the region that the other's normals sweep.
        if culling.cones && !tested.cone_culled.holds() {
            tested.cone_culled = sight(a.bounds.out_of_sight(&placed.obb), placed.out_of_sight(&a.bounds.obb));
        }
        if !tested.cone_culled.holds() {
            let beyond = |own: &Bounds, sides: [_; 4], other: &Bounds| {
                sides.into_iter().fold(0.0, |most, side| own.clearance_along(side, &other.obb).max(most))
            };
            let from_a = first.map_or(0.0, |pyramid| beyond(a.bounds, pyramid.sides(), &placed));
            tested.cone_culled =
                sight(from_a, second.map_or(0.0, |pyramid| beyond(&placed, pyramid.sides(), a.bounds)));
        }
    }

    /// Tests a node, in the frame of a canonical face, against that face's distance field. Raises `lower_bound`, and
    /// gives the node's slack before there can be a minimum.
    #[inline]
    fn view(&self, face: &Face, other: &Bounds, tolerance: f64, widening: f64, lower_bound: &mut f64) -> Slack {
        let Some(view) = face.view(&other.obb) else { return Slack::NONE };
        *lower_bound = lower_bound.max(view.gaps[0].max(-view.gaps[1]) - tolerance);
        let behind = Slack::of_shift(self.gaps[0] - view.gaps[1] - tolerance);
        if behind.holds() || !self.request.culling.cones {
            return behind;
        }
        let angle = (NormalCone::cone(view.normal, view.spread).antipodal_slack(&other.normals, &Frame::IDENTITY)
            - widening)
            .min(MAX_FIELD_TURN);
        Slack { shift: 0.5 * angle / view.turn_rate, turn: 0.5 * angle }
    }
}
