//! The parameters at which an edge is sampled.

use crate::carrier::{Curve, Surface, distance_to_chord, lerp};
use crate::model::{Edge, EdgeUse, Model};
use crate::thresholds::{
    ARC_PARTS, CANONICAL_PER_TURN, MAX_TURN, NEGLIGIBLE_CHORD, OF_DEFLECTION, SAME_PARAMETER, SAMPLED_SAG, SIDE_SHARE,
    SPLINE_PARTS, SPLINE_PER_TURN,
};
use crate::trim::Trim;
use feeler_geom::roots::bracketed_newton;
use feeler_geom::{Canonical, DVec3, Form};
use std::sync::atomic::{AtomicUsize, Ordering};

/// Takes `count` points from the budget, if it has so many.
pub(super) fn spend(budget: &AtomicUsize, count: usize) -> Option<()> {
    budget.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(count)).ok().map(drop)
}

/// The edge's parameters, its ends included. A seam has none. `cuts` are those of each face.
pub(super) fn sample_edge(
    model: &Model,
    edge: &Edge,
    cuts: &[[Option<f64>; 2]],
    deflection: f64,
    budget: &AtomicUsize,
) -> Option<Vec<f64>> {
    let trim = |used: &EdgeUse| &model.faces[used.face].trim;
    let uses: Vec<&EdgeUse> = edge.uses.iter().filter(|used| !trim(used).rims[used.slot].is_seam).collect();
    if uses.is_empty() {
        return Some(Vec::new());
    }
    let mut targets = edge.range.to_vec();
    for used in &uses {
        for (axis, cut) in cuts[used.face].into_iter().enumerate() {
            targets.extend(cut.into_iter().flat_map(|at| crossings(trim(used), used.slot, axis, at)));
        }
    }
    let least_step = SAME_PARAMETER * (edge.range[1] - edge.range[0]);
    targets.sort_by(|a, b| b.total_cmp(a));
    targets.dedup_by(|lower, higher| *higher - *lower <= least_step);
    targets.pop();
    let mut samples = vec![edge.range[0]];
    let negligible = 4.0 * edge.tolerance + NEGLIGIBLE_CHORD * model.resolution;
    while let Some(&end) = targets.last() {
        let range = [samples[samples.len() - 1], end];
        let on_faces = uses.iter().map(|used| parts_on_face(trim(used), used.slot, range, deflection, negligible));
        let parts = on_faces.fold(parts_in_space(edge, range, deflection, negligible), f64::max);
        if parts > 1.0 && range[1] - range[0] > least_step {
            let parts = parts.ceil().min(if matches!(edge.curve, Curve::Spline(_)) { SPLINE_PARTS } else { ARC_PARTS })
                as usize;
            spend(budget, parts - 1)?;
            targets.extend((1..parts).rev().map(|part| lerp(range, part as f64 / parts as f64)));
        } else {
            samples.extend(targets.pop());
        }
    }
    Some(samples)
}

/// Where an edge crosses the line on which parameter `axis` is `at`, in any period.
fn crossings(trim: &Trim, slot: usize, axis: usize, at: f64) -> impl Iterator<Item = f64> {
    let period = trim.chart.period[axis];
    trim.rims[slot].path.nodes.windows(2).filter_map(move |link| {
        let [a, b] = [link[0], link[1]];
        let [from, to] = [a, b].map(|node| ((node.uv[axis] - at) / period).floor());
        let (level, slope) = (at + period * from.max(to), (b.uv[axis] - a.uv[axis]) / (b.t - a.t));
        let [below, above] = if from < to { [a.t, b.t] } else { [b.t, a.t] };
        let excess = |t: f64| (trim.unwrapped_edge_uv(slot, t)[axis] - level, slope);
        (from != to).then(|| {
            bracketed_newton(below, above, a.t + (level - a.uv[axis]) / slope, SAME_PARAMETER * (b.t - a.t), excess)
        })
    })
}

/// About how many chords the range needs. At most 1 means that one will do.
fn parts_in_space(edge: &Edge, range: [f64; 2], deflection: f64, negligible: f64) -> f64 {
    let limit = SIDE_SHARE * deflection;
    match &edge.curve {
        Curve::Line(_) => 0.0,
        Curve::Circle(circle) => {
            (range[1] - range[0]) / (8.0 * limit / circle.radius).sqrt().min(MAX_TURN) - SAME_PARAMETER
        }
        Curve::Spline(spline) => {
            let spans = spline.span_at(range[1]) - spline.span_at(range[0]);
            let count = (spline.degree().max(3) + 2) * (spans + 1);
            let [start, end] = range.map(|t| spline.point(t));
            // Knots may crowd together, and each span is looked at.
            let knots = spline.breaks()[spline.span_at(range[0]) + 1..][..spans].iter().copied();
            let inner = (1..count).map(|i| lerp(range, i as f64 / count as f64)).chain(knots);
            let sag = inner.map(|t| distance_to_chord(spline.point(t), start, end)).fold(0.0, f64::max);
            let turn = if sag > negligible.max(OF_DEFLECTION * limit) { 8.0 * sag / start.distance(end) } else { 0.0 };
            (SAMPLED_SAG * sag / limit).sqrt().max(turn / MAX_TURN)
        }
    }
}

/// The same, for the straight line in a face's parameters to stay near the chord.
fn parts_on_face(trim: &Trim, slot: usize, range: [f64; 2], deflection: f64, negligible: f64) -> f64 {
    let chart = &trim.chart;
    if matches!(chart.surface, Surface::Canonical(Canonical { form: Form::Plane, .. })) {
        return 0.0;
    }
    let [from, to] = range.map(|t| trim.unwrapped_edge_uv(slot, t));
    let [start, early, late, end]: [DVec3; 4] = [0.0, 0.33, 0.67, 1.0].map(|at| chart.jet(from.lerp(to, at)).point);
    let sag = distance_to_chord(early, start, end).max(distance_to_chord(late, start, end));
    let per_turn = if matches!(chart.surface, Surface::Canonical(_)) { CANONICAL_PER_TURN } else { SPLINE_PER_TURN };
    let turns =
        (0..2).filter(|&axis| chart.period[axis] > 0.0).map(|axis| (to - from)[axis].abs() / chart.period[axis]);
    let turns = turns.fold(0.0, f64::max);
    let around = if turns > 0.25 || start.distance(end) > negligible { per_turn * turns } else { 0.0 };
    (sag / (deflection + negligible)).sqrt().max(around)
}
