//! The part of its curve that an edge covers, found from its vertices, and cut where the curve has a kink or a seam.

use super::recognise;
use crate::carrier::{Curve, distance_to_chord, lerp};
use crate::thresholds::{
    CLEARLY_OPEN, CURVE_SAMPLES, END_ROUND_OFF, FEW_RESOLUTIONS, GAP_OF_LOOP, GAP_OF_SPLINE, INTO_SPAN, KINK,
    NEARLY_ROUND, OFF_CENTER, POLYLINE_KINK, STANDING_STILL,
};
use feeler_geom::{Circle, DVec3};
use feeler_nurbs::{Descent, NurbsCurve};
use std::f64::consts::{PI, TAU};

#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub points: [DVec3; 2],
    pub same_vertex: bool,
    /// Whether some loop would close if this edge did.
    pub alone: bool,
}

pub(super) struct EdgeCut {
    /// By increasing parameter. An edge without length has none.
    pub parts: Vec<(Curve, [f64; 2])>,
    /// Whether the parameter increases from the edge's start to its end.
    pub increasing: bool,
    /// Whether the edge ends where it starts.
    pub whole: bool,
    /// How far its start and its end lie off the curve.
    pub offs: [f64; 2],
    /// A rough length of the whole curve, if it has one.
    pub length: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Cutter {
    pub resolution: f64,
    pub uncertainty: f64,
}

impl Cutter {
    pub fn cut(&self, curve: &Curve, same_sense: bool, mut ends: Ends) -> EdgeCut {
        if !same_sense {
            ends.points.reverse();
        }
        let mut cut = match curve {
            Curve::Line(line) => {
                let [start, end] = ends.points.map(|point| line.parameter(point));
                let offs = ends.points.map(|point| line.point(line.parameter(point)).distance(point));
                let part =
                    ((end - start).abs() > self.resolution).then(|| (curve.clone(), [start.min(end), start.max(end)]));
                EdgeCut { parts: part.into_iter().collect(), increasing: start <= end, whole: false, offs, length: 0.0 }
            }
            Curve::Circle(circle) => self.of_circle(circle, ends),
            Curve::Spline(spline) => self.of_spline(spline, ends),
        };
        if !same_sense {
            cut.offs.reverse();
            cut.increasing = !cut.increasing;
        }
        cut
    }

    /// Whether the ends are one point, as far as the file can tell, and whether the edge then runs all the way round.
    fn closure(&self, ends: Ends, offs: [f64; 2]) -> (bool, bool) {
        let apart = ends.points[0].distance(ends.points[1]);
        let together = apart <= self.resolution.max(self.uncertainty).max(offs[0] + offs[1]);
        (together, ends.same_vertex || apart <= self.resolution || (together && ends.alone))
    }

    fn of_circle(&self, circle: &Circle, ends: Ends) -> EdgeCut {
        let [start, end] = ends.points.map(|point| circle.parameter(point));
        let offs = ends.points.map(|point| circle.point(circle.parameter(point)).distance(point));
        let (together, whole) = self.closure(ends, offs);
        let sweep = if whole { TAU } else { (end - start).rem_euclid(TAU) };
        // The ends of a tiny arc can come out in the wrong order, by as much as they are in error. Where they are
        // farther apart than that, this is the long way round: the rest of a circle beside a tiny arc or a slit.
        let error = (4.0 * (offs[0] + offs[1])).max(END_ROUND_OFF * circle.radius);
        let is_reversed =
            together && !whole && sweep > NEARLY_ROUND * PI && ends.points[0].distance(ends.points[1]) <= error;
        let vanishes = sweep * circle.radius <= self.resolution || is_reversed;
        let parts = if vanishes { Vec::new() } else { vec![(Curve::Circle(*circle), [start, start + sweep])] };
        EdgeCut { parts, increasing: true, whole, offs, length: 0.0 }
    }

    fn of_spline(&self, spline: &NurbsCurve, ends: Ends) -> EdgeCut {
        // Mostly the edge is the whole spline.
        let domain = spline.domain();
        let tips = domain.map(|t| spline.point(t));
        let gap = tips[0].distance(tips[1]);
        let offs = [0, 1].map(|end| tips[end].distance(ends.points[end]));
        if offs[0].max(offs[1]) <= self.resolution
            && (gap > CLEARLY_OPEN * self.resolution || self.closure(ends, offs).1)
        {
            let parts = self.smooth_parts(spline, domain);
            return EdgeCut { parts, increasing: true, whole: gap <= self.resolution, offs, length: gap };
        }

        // Otherwise each vertex is projected. On a closed spline, or one that crosses itself, it has several feet.
        let stations = Curve::Spline(spline.clone()).stations(domain, CURVE_SAMPLES);
        let samples: Vec<(f64, DVec3)> = stations.into_iter().map(|t| (t, spline.point(t))).collect();
        let length: f64 = samples.windows(2).map(|pair| pair[0].1.distance(pair[1].1)).sum();
        let closed = gap <= length * if ends.same_vertex { GAP_OF_LOOP } else { GAP_OF_SPLINE };
        let slack = FEW_RESOLUTIONS * self.resolution + if closed { 2.0 * gap } else { 0.0 };
        let [starts, mut stops] = ends.points.map(|point| feet(spline, &samples, point, slack));
        let nearest =
            |feet: &[(f64, f64)]| feet.iter().fold((domain[0], f64::INFINITY), |a, &b| if b.1 < a.1 { b } else { a });
        let ((start, start_off), (stop, stop_off)) = (nearest(&starts), nearest(&stops));
        let offs = [start_off, stop_off];
        let (together, whole) = self.closure(ends, offs);
        if whole {
            stops.clone_from(&starts);
        }

        // Of the ways from a foot of the start up to a foot of the end: the best fit, and of equal ones the shortest.
        let ways = starts.iter().flat_map(|a| stops.iter().map(move |b| ([a.0, b.0], a.1 + b.1)));
        let cost = |(range, off): &([f64; 2], f64)| off + slack * (range[1] - range[0]) / (domain[1] - domain[0]);
        let way = ways.filter(|(range, _)| range[0] < range[1]).min_by(|a, b| cost(a).total_cmp(&cost(b)));

        // Without one, it runs across the seam, has no length, or runs backwards.
        let (ranges, increasing) = match way {
            Some((range, _)) => (vec![range], true),
            None if closed && whole => (vec![[start, domain[1]], [domain[0], start]], true),
            None if together => (Vec::new(), true),
            None if closed => (vec![[start, domain[1]], [domain[0], stop]], true),
            None => (vec![[stop, start]], false),
        };
        let parts = ranges.into_iter().flat_map(|range| self.smooth_parts(spline, range)).collect();
        EdgeCut { parts, increasing, whole, offs, length }
    }

    /// The parts between the kinks within `range`, each as the simplest kind of curve that it is.
    pub fn smooth_parts(&self, spline: &NurbsCurve, range: [f64; 2]) -> Vec<(Curve, [f64; 2])> {
        let least = FEW_RESOLUTIONS * self.resolution;
        let kink = if spline.degree() == 1 { POLYLINE_KINK } else { KINK };
        let breaks = spline.breaks();
        let (mut cuts, mut heading) = (vec![range[0]], None::<DVec3>);
        for span in spline.span_at(range[0])..=spline.span_at(range[1]) {
            let ends = [breaks[span].max(range[0]), breaks[span + 1].min(range[1])];
            let [first, last] = ends.map(|t| spline.span_jet(span, t));
            let chord = first.point.distance(last.point);
            if chord <= least && spline.span_jet(span, lerp(ends, 0.4)).point.distance(first.point) <= least {
                continue;
            }
            // Where control points coincide the curve stands still, and its heading is that of a point nearby.
            let moving = |dt: DVec3, at: f64| {
                if dt.length() * (ends[1] - ends[0]) > STANDING_STILL * chord {
                    dt
                } else {
                    spline.span_jet(span, lerp(ends, at)).dt
                }
            };
            let (enters, leaves) = (moving(first.dt, INTO_SPAN), moving(last.dt, 1.0 - INTO_SPAN));
            if heading.is_some_and(|before| before.cross(enters).length().atan2(before.dot(enters)) > kink) {
                cuts.push(ends[0]);
            }
            heading = Some(leaves);
        }

        cuts.extend(heading.map(|_| range[1]));
        let part = |ends: &[f64]| {
            let range = [ends[0], ends[1]];
            recognise::curve(spline, range, self.resolution).unwrap_or_else(|| (Curve::Spline(spline.clone()), range))
        };
        cuts.windows(2).map(part).collect()
    }
}

/// The parameter and distance of the nearest point, and of others that are within `slack` of being as near.
fn feet(spline: &NurbsCurve, samples: &[(f64, DVec3)], point: DVec3, slack: f64) -> Vec<(f64, f64)> {
    let nearest_sample = samples.iter().map(|sample| sample.1.distance(point)).fold(f64::INFINITY, f64::min);
    let may_hold = |pair: &&[(f64, DVec3)]| {
        distance_to_chord(point, pair[0].1, pair[1].1) <= nearest_sample + slack + pair[0].1.distance(pair[1].1)
    };
    let foot = |pair: &[(f64, DVec3)]| {
        let range = [pair[0].0, pair[1].0];
        let span = spline.span_at(lerp(range, 0.5));
        let t = Descent::along(|t| spline.span_jet(span, t), range, point, lerp(range, 0.5)).uv.x;
        (t, spline.point(t).distance(point))
    };
    let mut feet: Vec<(f64, f64)> = samples.windows(2).filter(may_hold).map(foot).collect();
    let limit = 2.0 * feet.iter().map(|foot| foot.1).fold(f64::INFINITY, f64::min) + slack;
    feet.retain(|foot| foot.1 <= limit);

    // Two feet are one if the curve between them stays at the point.
    feet.dedup_by(|next, kept| {
        let same = spline.point(lerp([kept.0, next.0], OFF_CENTER)).distance(point) <= 2.0 * limit;
        if same && next.1 < kept.1 {
            *kept = *next;
        }
        same
    });
    feet
}
