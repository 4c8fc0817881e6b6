//! A curve as the probe.

use super::{Fit, Search, descent};
use crate::crossing::Walk;
use crate::geometry::Geometry;
use crate::pair::Foot;
use crate::sampled::{self, Sample, Scan, Turn};
use feeler_bvh::internal::Slack;
use feeler_geom::internal::Jet1;
use feeler_geom::{Aabb, DVec2, DVec3};
use smallvec::SmallVec;

/// A part is then a ten-millionth of the piece, and only the axis of a cone or torus makes it so small.
const MAX_DEPTH: u32 = 24;
/// Where the target has no unique foot, the part is halved this often before descent takes over.
const MAX_FAILURES: u32 = 2;
/// So often, a part that is slow to scan is halved instead.
const HASTY_RETRIES: u32 = 5;
/// The widest arc that is sampled at once, in radians.
const MAX_ARC: f64 = 0.6;

#[derive(Clone, Copy)]
struct End {
    t: f64,
    jet: Jet1,
}

pub(super) fn search(search: &mut Search<'_, '_>) {
    let (ends, middle) = if let Geometry::Span(span) = search.pair.probe {
        let node = |node: usize| End { t: span.place(node), jet: span.nodes[node].placed(search.pair.place) };
        ([node(0), node(2)], node(1))
    } else {
        let [start, end] = search.pair.probe.range().map(|uv| uv.x);
        ([search.end(start), search.end(end)], search.end(0.5 * (start + end)))
    };
    search.part([&ends[0], &middle, &ends[1]], 0, [0; 2]);
}

impl Search<'_, '_> {
    fn end(&mut self, t: f64) -> End {
        self.evaluations += 1;
        End { t, jet: self.pair.probe.curve_jet(t).placed(self.pair.place) }
    }

    fn part(&mut self, places @ [start, middle, end]: [&End; 3], depth: u32, [mut retries, mut failures]: [u32; 2]) {
        let (width, axes, jets) = (end.t - start.t, self.axes(), places.map(|place| &place.jet));
        // Each half strays from its chord by an eighth of its width squared times the second derivative.
        let bulge = jets.iter().map(|jet| jet.dtt.length()).fold(0.0, f64::max) * width * width / 20.0;
        let part = Aabb::from_points(jets.map(|jet| axes.local_point(jet.point))).grown(bulge);
        let wide = matches!(self.pair.probe, Geometry::Arc(..)) && width > MAX_ARC;
        match self.fit(&part) {
            Fit::Out => return,
            Fit::Sample if !wide => {
                if retries >= 2 && self.is_beyond(places) {
                    return self.record(0.0, Slack::NONE);
                }
                retries += 1;
                let hasty = self.reads_roughly() && retries <= HASTY_RETRIES;
                let mut failed = !hasty;
                if self.sample_part([start, end], middle, hasty, &mut failed).is_some() {
                    return;
                }
                failures += u32::from(failed);
            }
            _ => {}
        }
        if failures > MAX_FAILURES || depth == MAX_DEPTH || self.out_of_steps() {
            return descent::descend(self, [start, end].map(|end| DVec2::new(end.t, 0.0)));
        }
        for [from, to] in [[start, middle], [middle, end]] {
            let between = self.end(0.5 * (from.t + to.t));
            self.part([from, &between, to], depth + 1, [retries, failures]);
        }
    }

    /// Whether the feet are all beyond one side of the target.
    fn is_beyond(&mut self, places: [&End; 3]) -> bool {
        let mut strays = |place: &End| {
            self.field.at(place.jet.point, &mut self.evaluations).map_or(0, |reading| self.field.strays(&reading))
        };
        places.into_iter().fold(!0, |all, place| all & strays(place)) != 0
    }

    /// There is no answer if the scan is `hasty` and slow, or if the field fails, which sets `failed`.
    fn sample_part(&mut self, ends: [&End; 2], middle: &End, hasty: bool, failed: &mut bool) -> Option<()> {
        let (task, reach) = (self.pair.task, self.reach());
        let kink = if let Geometry::Span(span) = self.pair.probe { span.kink } else { 0.0 };
        let crossings = task.crossings && self.pair.target.dimension() == 2;
        let ceiling = self.field.value_of(reach);
        let (mut steepness, mut stiffness, mut speed, mut highest) = (0.0f64, 0.0f64, 0.0f64, f64::MIN);
        let mut at = |t: f64| {
            let known = [ends[0], middle, ends[1]].into_iter().find(|end| end.t == t);
            let jet = known.map_or_else(|| self.end(t).jet, |end| end.jet);
            let reading = self.field.along(jet.point, [jet.dt, DVec3::ZERO], &mut self.evaluations);
            *failed |= reading.is_none();
            let (reading, length) = (reading?, jet.dt.length());
            (steepness, stiffness) = (steepness.max(reading.steepness), stiffness.max(reading.stiffness()));
            (speed, highest) = (speed.max(length), highest.max(reading.gap));
            Some(Sample {
                t,
                value: reading.value,
                slope: reading.gradient.dot(jet.dt),
                bend: reading.hessian(jet.dt, jet.dt) + reading.gradient.dot(jet.dtt),
                noise: task.flat_slope * length * (reading.steepness + 1e3 * task.tolerance * reading.stiffness()),
            })
        };
        let samples = [at(ends[0].t)?, at(ends[1].t)?];
        let Scan { turns, flat, lowest, least_slope } =
            sampled::scan(&mut at, samples, ceiling, crossings, if hasty { sampled::HASTY } else { sampled::PATIENT })?;
        *failed = true; // If anything fails from here on.
        let mut far = self.field.gap_of(lowest);
        if crossings && far <= task.tolerance {
            let inner = turns.iter().map(|turn| turn.0);
            let stations: SmallVec<[f64; 18]> = [ends[0].t].into_iter().chain(inner).chain([ends[1].t]).collect();
            let (probe, place) = (self.pair.probe, self.pair.place);
            let curve = |t| probe.curve_jet(t).placed(place);
            far = Walk { curve, field: &mut self.field, evaluations: &mut self.evaluations }
                .meetings(self.pair, &stations)?;
        } else if highest < 0.0 && turns.is_empty() {
            far = -highest;
        }
        self.record(far.max(0.0), self.motion_for(least_slope / speed, steepness, stiffness));
        if !task.minima || lowest > ceiling {
            return Some(());
        }
        // At an end, the next part may slope the other way by rounding or a slight kink.
        let forgiven = 1.0 + kink / task.flat_slope;
        let at_ends = samples.iter().filter(|end| end.slope.abs() <= end.noise * forgiven && end.bend > 0.0 && !flat);
        let minima = turns.iter().filter(|turn| turn.1 == Turn::Minimum).map(|turn| turn.0);
        for t in minima.chain(at_ends.map(|end| end.t)).chain(flat.then_some(middle.t)) {
            let jet = self.end(t).jet;
            let reading = self.field.at(jet.point, &mut self.evaluations)?;
            self.curve_minimum(
                Foot { point: jet.point, parameters: DVec2::new(t, 0.0) },
                jet.dt,
                &reading,
                u32::from(flat),
            );
        }
        Some(())
    }
}
