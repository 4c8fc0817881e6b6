//! Checks every bound of a cable against points and tangents sampled from its spans.

use crate::Cable;
use crate::hierarchy::{Item, halves, range_of};
use crate::thresholds::{SAMPLE_ANGLE, SAMPLES};
use feeler_contact::backend::{Boundary, Scratch};
use feeler_geom::{Aabb, Jet1, angle};
use std::f64::consts::FRAC_PI_2;

fn jets(cable: &Cable, span: usize, [from, to]: [f64; 2]) -> impl Iterator<Item = Jet1> + '_ {
    (0..=SAMPLES).map(move |k| cable.span(span).jet(from + (to - from) * f64::from(k) / f64::from(SAMPLES)))
}

impl Cable {
    /// Checks that every box and cone holds the points and tangents that it stands for, and names the first that does not.
    /// It is for tests: a failure is a fault in this crate and not in the cable.
    pub fn validate(&self) -> Result<(), String> {
        validate_run(self, [0, self.span_count()])?;
        validate_node(self, self.root())
    }
}

fn validate_run(cable: &Cable, run: [usize; 2]) -> Result<(), String> {
    let (hierarchy, tolerance) = (&cable.hierarchy, cable.hierarchy.tolerance);
    let holds = |bounds: &Aabb, point| bounds.distance(&Aabb::from_points([point])) <= tolerance;
    let before = run[0].checked_sub(1).or(hierarchy.closed.then_some(cable.span_count() - 1));
    let arrives = before.is_none_or(|span| holds(hierarchy.tangents(run), cable.span(span).jet(1.0).dt / 3.0));
    let is_held = |jet: Jet1| holds(hierarchy.aabb(run), jet.point) && holds(hierarchy.tangents(run), jet.dt / 3.0);
    if !(arrives && (run[0]..run[1]).flat_map(|span| jets(cable, span, [0.0, 1.0])).all(is_held)) {
        return Err(format!("the boxes of spans {run:?} miss a point or a tangent"));
    }
    if run[1] - run[0] > 1 { halves(run).into_iter().try_for_each(|half| validate_run(cable, half)) } else { Ok(()) }
}

fn validate_node(cable: &Cable, node: u32) -> Result<(), String> {
    let (bounds, item) = (*cable.node(node, &mut Scratch::default()).bounds, Item::from_id(node));
    let (spans, range) = match item {
        Item::Run(middle) => (cable.hierarchy.runs[middle].map(|span| span as usize), [0.0, 1.0]),
        Item::Whole(span) => ([span, span + 1], [0.0, 1.0]),
        Item::Part(span, code) => ([span, span + 1], range_of(code)),
        Item::Joint(joint) if joint == cable.span_count() => ([joint - 1, joint], [1.0; 2]),
        Item::Joint(joint) => ([joint, joint + 1], [0.0; 2]),
    };

    // The normals at a point are a great circle, which strays from the equator as far as the tangent does from the pole.
    // At a cusp the sampled tangent is all rounding.
    let is_held = |jet: Jet1| {
        let tilt = jet.dt.try_normalize().map_or(0.0, |tangent| angle(bounds.normals.axis, tangent));
        let stray = tilt.min(2.0 * FRAC_PI_2 - tilt) - SAMPLE_ANGLE - bounds.tolerance / jet.dt.length();
        bounds.obb.distance_to_point(jet.point) <= bounds.tolerance
            && bounds.normals.low <= FRAC_PI_2 - stray
            && FRAC_PI_2 + stray <= bounds.normals.high
    };
    if !(spans[0]..spans[1]).flat_map(|span| jets(cable, span, range)).all(is_held) {
        return Err(format!("the bounds of {item:?} miss a point or a normal"));
    }
    cable.children(node).iter().try_for_each(|&child| validate_node(cable, child))
}
