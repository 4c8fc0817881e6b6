//! Two pieces of one spline, as where a part is seated in the cavity that was cut with it.
//!
//! A model would need many nodes to prove that their gap is within the tolerance, and most such pairs only share a side.
//! Their control nets prove it at once. Between two parts of one surface S whose parameters touch, `S(b) - S(a)` is
//! `Δu U + Δv V`, where U and V are means of their tangents. At a minimum or a meeting that is square to both tangents at a.
//! So if `U × V` is never square to the normal there, a is b.

use super::thresholds::TWIN;
use super::{Open, ProbeSearch};
use crate::enclosure::number::{Ball, Vector};
use crate::geometry::{Geometry, Patch};
use feeler_bvh::Slack;
use feeler_geom::{DVec2, DVec3, Frame};

impl ProbeSearch<'_, '_> {
    /// Hands on all that two whole pieces hold if they are neighbours on one spline, and says whether it did.
    #[inline]
    pub(super) fn settles_twins(&mut self, open: Open) -> bool {
        let (Geometry::Patch(probe), Geometry::Patch(target)) = (self.pair.probe, self.pair.target) else {
            return false;
        };
        let (low, high) = (probe.low.max(target.low), probe.high.min(target.high));
        let (place, tolerance) = (self.pair.place, TWIN * self.pair.task.tolerance);
        let is_shared = |spans| probe.surface.shares_patch(place, &target.surface, spans, tolerance);
        if !(low.cmple(high).all()
            && is_shared(probe.spans)
            && is_shared(target.spans)
            && is_flat(probe, target, place))
        {
            return false;
        }

        // A side or a corner in common is left to the pairs that lie on each other there, or to the edges.
        let settled = !low.cmplt(high).all() || {
            let middle = low.midpoint(high);
            self.field.start(middle);
            if open.minima { self.settle_if_level(middle, open) } else { self.settle(middle, open).is_some() }
        };
        if settled {
            self.record(0.0, Slack::NONE);
        }
        settled
    }
}

/// Whether the normals of the probe make an acute angle with all products of means of both pieces' tangents.
fn is_flat(probe: &Patch, target: &Patch, place: &Frame) -> bool {
    // A part's derivatives are by parameters that run from -1 to 1.
    let (own, other) = (probe.expansion.part(), target.expansion.part());
    let Some(normals) = own.graph.map(|graph| graph.direction) else { return false };
    let to_probe = place.frame(&own.frame).inverse().frame(&other.frame);
    let stretch: DVec2 = (probe.high - probe.low) / (target.high - target.low);
    let [u, v] = [0, 1].map(|k| corners(own.jet.first[k], other.jet.first[k].turned(&to_probe).times(stretch[k])));

    // The product is linear in each vector, so it is least at corners of their boxes.
    let is_acute = |product: DVec3| product.dot(normals.mid()) > product.abs().dot(normals.radius());
    u.iter().all(|u| v.iter().all(|&v| is_acute(u.cross(v))))
}

/// Of the box round two others.
fn corners(a: Vector<Ball>, b: Vector<Ball>) -> [DVec3; 8] {
    let low = (a.mid() - a.radius()).min(b.mid() - b.radius());
    let high = (a.mid() + a.radius()).max(b.mid() + b.radius());
    std::array::from_fn(|k| DVec3::from([0, 1, 2].map(|axis| if k >> axis & 1 == 1 { high[axis] } else { low[axis] })))
}
