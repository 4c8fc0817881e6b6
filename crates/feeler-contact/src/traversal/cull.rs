//! The tests of a pair of nodes, cheapest first.
//!
//! A pair is searched for two things. Minima need opposed normals along the line between the points, and curvatures
//! that allow them. Crossings need neither, only that the pieces may meet.

use super::Scene;
use crate::boundary::{Node, Piece};
use feeler_bvh::internal::{Bounds, Verdict, box_gap_at};
use feeler_geom::internal::{Frame, Zone};
use feeler_lmd::internal::Geometry;

/// What the tests leave to do.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tested {
    /// A lower bound of the distance, beyond the tolerance.
    pub far: f64,
    /// If positive, the motion before which there can be no minimum.
    pub averted: f64,
    /// If positive, the motion before which no crossing need be looked for, however near the pieces are.
    pub uncrossed: f64,
}

impl Tested {
    #[inline]
    pub fn verdict(&self) -> Verdict {
        Verdict { far: self.far, idle: self.averted.min(self.far.max(self.uncrossed)), ..Verdict::OPEN }
    }
}

impl Scene<'_> {
    #[inline]
    pub(super) fn test(&self, a: Node<'_>, b: Node<'_>, reach: f64, threshold: f64) -> Tested {
        let (culling, masks) = (self.request.culling, [a.bounds.mask, b.bounds.mask]);
        let tolerance = a.bounds.tolerance + b.bounds.tolerance + self.noise;
        let far = (box_gap_at(self.level, &a.bounds.obb, &b.bounds.obb, &self.frames[0]) - tolerance).max(0.0);
        let can_cross = self.request.range.is_some() && masks[0].may_cross(masks[1]);
        let mut tested = Tested { far, averted: 0.0, uncrossed: if can_cross { 0.0 } else { f64::INFINITY } };
        // An angle widens the cones, so that edges may curve either way.
        let curved = masks.iter().all(|mask| mask.has(feeler_bvh::internal::Mask::CURVED));
        if !curved || (culling.masks && self.request.angle == 0.0 && !masks[0].may_hold_minimum(masks[1])) {
            tested.averted = f64::INFINITY;
        }
        if !tested.verdict().is_open(threshold) {
            return tested;
        }
        let widening = 2.0 * (self.request.angle + self.leeway.flat_slope);
        if culling.cones {
            let slack = a.bounds.normals.antipodal_slack(&b.bounds.normals, &self.frames[0]) - widening;
            tested.averted = tested.averted.max(slack * reach);
            if can_cross {
                tested.uncrossed = a.bounds.loop_slack(b.bounds, &self.frames[0]) * reach;
            }
        }
        if let (true, Some(Piece { ring: Some(first), .. }), Some(Piece { ring: Some(second), .. })) =
            (culling.rings, a.piece, b.piece)
        {
            tested.far = tested.far.max(first.gap(second, &self.frames[0]) - tolerance);
        }
        if !tested.verdict().is_open(threshold) {
            return tested;
        }
        let placed = b.bounds.placed(&self.frames[0]);
        // The line between the points is a normal, reversed in penetration; its length bounds what an angle changes.
        let span = a.bounds.obb.frame.origin.distance(placed.obb.frame.origin) + a.bounds.radius() + placed.radius();
        let (allowance, own_turn) = (tolerance - self.gaps[0] + span * widening, reach / (reach + span));
        let sight = |from_a: f64, from_b: f64| (from_a - allowance).max((from_b - allowance) * own_turn);
        if culling.cones && tested.averted <= 0.0 {
            tested.averted = sight(a.bounds.out_of_sight(&placed.obb), placed.out_of_sight(&a.bounds.obb));
        }
        if culling.rings {
            if let Some(piece) = a.piece {
                self.view(piece, &placed, b.piece, &mut tested, [reach, tolerance, widening], 1.0);
            }
            if let Some(piece @ Piece { geometry: Geometry::Face(_), .. }) = b.piece {
                self.view(
                    piece,
                    &a.bounds.placed(&self.frames[1]),
                    a.piece,
                    &mut tested,
                    [reach, tolerance, widening],
                    own_turn,
                );
            }
        }
        if culling.pyramids && tested.averted <= 0.0 && tested.far <= threshold {
            let first = a.piece.and_then(|piece| piece.pyramid.as_ref());
            let second =
                b.piece.and_then(|piece| piece.pyramid.as_ref()).map(|pyramid| pyramid.placed(&self.frames[0]));
            if let (Some(first), Some(second)) = (first, &second) {
                tested.averted = (first.antipodal_slack(second) - widening) * reach;
            }
            if tested.averted <= 0.0 {
                let beyond = |own: &Bounds, sides: [_; 4], other: &Bounds| {
                    sides.into_iter().fold(0.0, |most, side| own.clearance_along(side, &other.obb).max(most))
                };
                let from_a = first.map_or(0.0, |pyramid| beyond(a.bounds, pyramid.sides(), &placed));
                tested.averted =
                    sight(from_a, second.map_or(0.0, |pyramid| beyond(&placed, pyramid.sides(), a.bounds)));
            }
        }
        tested
    }

    /// Tests a node, in the frame of a canonical face, against that face's distance field. `share` of a slack in that
    /// frame counts as motion of B.
    #[inline]
    fn view(
        &self,
        own: &Piece,
        other: &Bounds,
        its_piece: Option<&Piece>,
        tested: &mut Tested,
        [reach, tolerance, widening]: [f64; 3],
        share: f64,
    ) {
        let Geometry::Face(face) = &own.geometry else { return };
        // Against a canonical leaf, the solver itself is as cheap and tighter.
        if its_piece.is_some_and(|piece| !matches!(piece.geometry, Geometry::Span(_) | Geometry::Patch(_))) {
            return;
        }
        let Some(view) = face.view(&other.obb) else { return };
        tested.far = tested.far.max(view.gaps[0].max(-view.gaps[1]) - tolerance);
        tested.averted = tested.averted.max((self.gaps[0] - view.gaps[1] - tolerance) * share);
        if self.request.culling.cones {
            let slack =
                Zone::cone(view.normal, view.spread).antipodal_slack(&other.normals, &Frame::IDENTITY) - widening;
            tested.averted = tested.averted.max(slack.min(0.5) / (1.0 / reach + view.turn_rate / share));
        }
    }
}
