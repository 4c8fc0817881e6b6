//! An edge as a polyline of unwrapped parameters on a face, with a bound on how far the true curve strays from it.

use super::chart::{Chart, Pole};
use super::project::Foot;
use crate::carrier::{Curve, Surface, distance_to_chord, lerp};
use crate::edge::Edge;
use crate::thresholds::{
    BOW_OF_FACE, BOW_OF_LINK, CLOSER_SAMPLES, FEW_RESOLUTIONS, LEAST_STEP, LINK_SAMPLES, LONGEST_LINK, MAX_SPLITS,
    OTHER_FOLD, POLE_MISSES, POLE_RESOLUTIONS, SAMPLED_BOUND, SHORT_LINK, STILL_END, SUSPECT, TAME, TOWARDS_POLE,
    UNNOTICED,
};
use feeler_geom::{Canonical, DVec2, DVec3, Form};

#[derive(Clone, Copy, Debug)]
pub(crate) struct PathPoint {
    pub t: f64,
    pub uv: DVec2,
}

/// What is known of the curve between two nodes `a` and `b`. It lies where `along · (uv - a)` is from 0 to 1 and
/// `|(b - a) × (uv - a)|` is at most `bulge`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link {
    pub along: DVec2,
    pub bulge: f64,
    /// As [`Foot::reach`].
    pub reach: DVec2,
    /// In space.
    pub length: f64,
    /// The farthest that its samples lie off the surface.
    pub off: f64,
}

/// The polyline, by increasing parameter of the edge.
#[derive(Clone, Debug, Default)]
pub(crate) struct Path {
    pub nodes: Vec<PathPoint>,
    /// The pole at which each end lies, if any.
    pub poles: [Option<Pole>; 2],
}

impl Path {
    pub fn end(&self, end: usize) -> DVec2 {
        self.nodes[end * (self.nodes.len() - 1)].uv
    }

    /// The link that holds `t`.
    pub fn link_at(&self, t: f64) -> [PathPoint; 2] {
        let index = self.nodes[1..self.nodes.len() - 1].partition_point(|node| node.t <= t);
        [self.nodes[index], self.nodes[index + 1]]
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Trace {
    pub path: Path,
    pub links: Vec<Link>,
    /// The farthest that a sample of the edge lies off the surface.
    pub off: f64,
}

/// A point of the edge with its foot.
#[derive(Clone, Copy)]
struct Probe {
    t: f64,
    point: DVec3,
    tangent: DVec3,
    foot: Foot,
}

pub(super) struct Tracer<'a> {
    pub chart: &'a Chart,
    pub edge: &'a Edge,
    /// The pole at which each end lies, if any.
    pub poles: [Option<Pole>; 2],
    pub face_size: f64,
    pub resolution: f64,
}

/// The `last_step` of projections onto a model of this resolution.
pub(crate) fn last_step(resolution: f64) -> f64 {
    FEW_RESOLUTIONS * resolution
}

impl Tracer<'_> {
    /// Follows the edge both ways from its middle, which is never at a pole. There is one trace for each of the feet
    /// that `feet` finds for that point.
    pub fn traces(&self, feet: impl FnOnce(DVec3) -> Vec<Foot>) -> Vec<Trace> {
        // A line on a plane is one link.
        if let (Curve::Line(_), Surface::Canonical(Canonical { form: Form::Plane, .. })) =
            (&self.edge.curve, &self.chart.surface)
        {
            let [a, b] = self.edge.range.map(|t| self.probe(t, DVec2::ZERO));
            let link = Link { reach: DVec2::ONE, length: b.t - a.t, ..Link::default() };
            let nodes = [a, b].map(|probe| PathPoint { t: probe.t, uv: probe.foot.uv }).to_vec();
            return vec![Trace {
                path: Path { nodes, poles: [None; 2] },
                links: vec![link],
                off: a.foot.off.max(b.foot.off),
            }];
        }

        let stations = self.edge.curve.stations(self.edge.range, 2);
        let middle = stations.len() / 2;
        let from = |foot: Foot| {
            let start = self.probe(stations[middle], foot.uv);
            let mut trace = Trace { off: start.foot.off, ..Trace::default() };
            self.march(start, stations[..middle].to_vec(), 0, &mut trace);
            trace.path.nodes.reverse();
            trace.links.reverse();
            trace.links.iter_mut().for_each(|link| link.along = -link.along);
            trace.path.nodes.push(PathPoint { t: start.t, uv: start.foot.uv });
            self.march(start, stations[middle + 1..].iter().rev().copied().collect(), 1, &mut trace);
            debug_assert_eq!(trace.path.nodes.len(), trace.links.len() + 1);
            trace.off = self.farthest_off(&trace) + self.seam_gap(&trace);
            trace
        };
        feet(self.edge.curve.point(stations[middle])).into_iter().map(from).collect()
    }

    /// Samples more closely the links where the edge may lie farthest off, since the error of a fitted curve has many lobes.
    fn farthest_off(&self, trace: &Trace) -> f64 {
        let links = trace.path.nodes.windows(2).zip(&trace.links);
        let suspects = links.filter(|(_, link)| link.off > (SUSPECT * trace.off).max(UNNOTICED * self.resolution));
        let offs = suspects.flat_map(|(ends, _)| {
            CLOSER_SAMPLES
                .map(|at| self.probe(lerp([ends[0].t, ends[1].t], at), ends[0].uv.lerp(ends[1].uv, at)).foot.off)
        });
        offs.fold(trace.off, f64::max)
    }

    /// An edge that meets a seam which does not quite close is that much farther from one side of it.
    fn seam_gap(&self, trace: &Trace) -> f64 {
        let (chart, gap) = (self.chart, self.chart.seam_gap);
        let meets = |(ends, link): (&[PathPoint], &Link)| {
            let (middle, half) = (ends[0].uv.midpoint(ends[1].uv), 0.5 * (ends[1].uv - ends[0].uv).abs());
            let apart = (chart.near(middle, chart.domain[0]) - chart.domain[0]).abs();
            (apart.cmple(half + link.reach * (gap + trace.off)) & chart.period.cmpgt(DVec2::ZERO)).any()
        };
        if gap > 0.0 && trace.path.nodes.windows(2).zip(&trace.links).any(meets) { gap } else { 0.0 }
    }

    fn probe(&self, t: f64, guess: DVec2) -> Probe {
        let jet = self.edge.curve.jet(t);
        let foot = self.chart.project(jet.point, guess, last_step(self.resolution));
        Probe { t, point: jet.point, tangent: jet.dt, foot }
    }

    /// Adds the nodes after `a`, through the `targets` from last to first, halving each step until it is flat.
    /// `which` is the end of the edge that they lead to.
    fn march(&self, mut a: Probe, mut targets: Vec<f64>, which: usize, trace: &mut Trace) {
        let least_step = LEAST_STEP * (self.edge.range[1] - self.edge.range[0]);
        let mut splits = 0;
        while let Some(&t) = targets.last() {
            let may_split = splits < MAX_SPLITS && (t - a.t).abs() > least_step;
            if let (Some(pole), 1) = (self.poles[which], targets.len()) {
                // Towards a pole the other parameter loses its meaning, so the last link is short and keeps it fixed.
                let end = self.edge.curve.point(t);
                let (length, miss) = (end.distance(a.point), end.distance(pole.point) + pole.spread);
                let round = 1 - pole.axis;
                let girth =
                    [a.foot.du, a.foot.dv][round].length() * (self.chart.domain[1] - self.chart.domain[0])[round];
                if may_split && (8.0 * length).min(girth) > (POLE_MISSES * miss).max(POLE_RESOLUTIONS * self.resolution)
                {
                    targets.push(lerp([a.t, t], TOWARDS_POLE));
                    splits += 1;
                    continue;
                }

                // Two poles may be one point, as on a horn torus.
                let twins = self.chart.poles.iter().filter(|twin| twin.axis == pole.axis);
                let twins = twins.filter(|twin| twin.point.distance(pole.point) <= 4.0 * miss + self.resolution);
                let apart = |twin: &Pole| (twin.at - a.foot.uv[pole.axis]).abs();
                let pole = twins.copied().min_by(|a, b| apart(a).total_cmp(&apart(b))).unwrap_or(pole);
                trace.path.poles[which] = Some(pole);
                let mut uv = a.foot.uv;
                uv[pole.axis] = pole.at;
                trace.path.nodes.push(PathPoint { t, uv });
                trace.links.push(Link { reach: SAMPLED_BOUND * a.foot.reach(), length, ..Link::default() });
                return;
            }

            // A step that is not flat is halved, and tried again.
            let b = self.probe(t, a.foot.uv);
            let inner = LINK_SAMPLES.map(|at| self.probe(lerp([a.t, t], at), a.foot.uv.lerp(b.foot.uv, at)));
            let (link, flat) = self.measure(&a, &inner, &b);
            if !flat && may_split {
                targets.push(lerp([a.t, t], 0.5));
                splits += 1;
                continue;
            }
            trace.off = trace.off.max(link.off);
            trace.path.nodes.push(PathPoint { t, uv: b.foot.uv });
            trace.links.push(link);
            targets.pop();
            a = b;
        }
    }

    /// The link from `a` to `b`, and whether it is flat enough for its bound to hold.
    fn measure(&self, a: &Probe, inner: &[Probe; 2], b: &Probe) -> (Link, bool) {
        let all = [a, &inner[0], &inner[1], b];
        let (start, chord) = (a.foot.uv, b.foot.uv - a.foot.uv);
        let off = all.iter().fold(0.0, |off: f64, probe| off.max(probe.foot.off));
        let length: f64 = all.windows(2).map(|pair| pair[0].point.distance(pair[1].point)).sum();
        let reach = SAMPLED_BOUND * all.iter().fold(DVec2::ZERO, |reach, probe| reach.max(probe.foot.reach()));

        // Lengths and angles are those of the surface near the middle of the link.
        let (du, dv) = (inner[0].foot.du.midpoint(inner[1].foot.du), inner[0].foot.dv.midpoint(inner[1].foot.dv));
        let image = du * chord.x + dv * chord.y;
        let along = DVec2::new(du.dot(image), dv.dot(image)) / image.length_squared();
        let negligible = self.resolution.max(UNNOTICED * a.foot.off);
        if !along.is_finite() {
            return (Link { reach, length, off, ..Link::default() }, length <= FEW_RESOLUTIONS * negligible);
        }

        // The bulge is the most that the samples stray from the chord, or that the slopes at the ends allow.
        let mut bulge = inner.iter().map(|probe| chord.perp_dot(probe.foot.uv - start).abs()).fold(0.0, f64::max);
        let mut onward = inner.iter().all(|probe| (0.0..=1.0).contains(&along.dot(probe.foot.uv - start)));
        for end in [a, b] {
            // A cubic strays by at most a quarter of its steeper slope at the ends.
            let heading = end.foot.resolve(end.tangent * (b.t - a.t));
            if end.foot.vector(heading).length() > STILL_END * length {
                onward &= along.dot(heading) > 0.0;
                let slope = (chord.perp_dot(heading) / along.dot(heading)).abs();
                bulge = bulge.max(0.25 * slope.min(image.length_squared() / du.cross(dv).length()));
            }
        }

        // The samples stand for the whole link only if it is short, nearly straight, and stays on one fold.
        let bow = bulge * du.cross(dv).length() / image.length();
        let straight = bow <= negligible.max((BOW_OF_LINK * image.length()).min(BOW_OF_FACE * self.face_size));
        let tame = inner.iter().all(|probe| distance_to_chord(probe.point, a.point, b.point) <= TAME * length);
        let short = (0..2)
            .all(|axis| self.chart.period[axis] == 0.0 || chord[axis].abs() <= LONGEST_LINK * self.chart.period[axis]);
        let attached =
            all.iter().all(|probe| probe.foot.off <= 2.0 * a.foot.off + OTHER_FOLD * length + self.resolution);
        let local = || length <= SHORT_LINK * self.face_size || self.chart.knots_between(start, b.foot.uv) <= 1;
        let flat =
            length <= FEW_RESOLUTIONS * negligible || (straight && onward && tame && short && attached && local());
        (Link { along, bulge: if bulge.is_finite() { SAMPLED_BOUND * bulge } else { 0.0 }, reach, length, off }, flat)
    }
}
