//! Which side of an outline is the face, and the rectangle of parameters that holds it.
//!
//! An outline parts the surface into two classes by the parity of crossings. Beyond an open side of the domain lies the
//! outside. A surface without one, like a sphere or a torus, leaves the choice to the caller.

use super::chart::{Chart, on_axis};
use super::segment::Segment;
use crate::carrier::lerp;
use crate::thresholds::{BEYOND_OF_OUTLINE, BEYOND_OF_PARAMETER, MAX_GAPS, SAME_PARAMETER};
use feeler_geom::DVec2;

/// Fractions near a half that no model's own numbers will hit, so that rays from there pass through no vertex.
pub(super) const GENERIC: DVec2 = DVec2::new(0.487_139_862_745_193_7, 0.517_283_649_102_837_1);

/// Why loops do not make a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// Its edges are all seams, on a surface that does not close.
    Empty,
    /// Its edges do not join up on the surface.
    Open,
    /// They leave an open side of the surface inside.
    Unbounded,
}

/// One of the two classes.
pub(super) struct Region<'a> {
    chart: &'a Chart,
    segments: &'a [Segment],
    /// The box of the segments' bands within the domain, or the domain if there are none.
    span: [DVec2; 2],
    base: DVec2,
    base_inside: bool,
}

/// A rectangle that holds a face and the bands of its outline.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub low: DVec2,
    pub high: DVec2,
    /// Whether the face runs all the way round in each direction. Then the window is exactly one period wide.
    pub full: [bool; 2],
}

/// An open side of the domain, as (axis, side).
pub(super) fn open_side(chart: &Chart) -> Option<(usize, usize)> {
    [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().find(|&(axis, side)| chart.is_open(axis, side))
}

impl<'a> Region<'a> {
    /// Without `complement`, the face is the class that is likely to be the smaller one.
    pub fn new(chart: &'a Chart, segments: &'a [Segment], complement: bool) -> Self {
        let union = |a: [DVec2; 2], b: [DVec2; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        let mut span = segments.iter().map(Segment::extent).reduce(union).unwrap_or(chart.domain);
        chart.poles.iter().for_each(|pole| span[pole.side][pole.axis] = chart.clamped(span[pole.side])[pole.axis]);
        let base_inside = complement || segments.is_empty();
        let mut region = Self { chart, segments, span, base: DVec2::ZERO, base_inside };
        region.base = match open_side(chart) {
            Some((axis, side)) => region.beyond(axis, side),
            None => DVec2::new(region.clear_of_outline(0), region.clear_of_outline(1)),
        };
        region
    }

    fn range(&self, axis: usize) -> [f64; 2] {
        self.span.map(|corner| corner[axis])
    }

    /// A value of the parameter among those of the outline, yet not on a pole.
    fn amid(&self, axis: usize) -> f64 {
        let whole = self.chart.domain.map(|corner| corner[axis]);
        let bounded = self.chart.period[axis] == 0.0 && whole.iter().all(|end| end.is_finite());
        let range = self.range(axis);
        lerp(if range[0] == range[1] && bounded { whole } else { range }, GENERIC[axis])
    }

    /// A point past the outline towards one side of the domain, and short of the pole if that is one.
    fn beyond(&self, axis: usize, side: usize) -> DVec2 {
        let range = self.range(axis);
        let ahead = (range[1] - range[0])
            .max((self.span[1] - self.span[0]).max_element() * BEYOND_OF_OUTLINE)
            .max(BEYOND_OF_PARAMETER * range[side].abs());
        let open = range[side] + if side == 0 { -ahead } else { ahead };
        let limit = self.chart.pole(axis, side).map_or(open, |pole| pole.at);
        on_axis(axis, lerp([range[side], limit], GENERIC[axis]), self.amid(1 - axis))
    }

    /// A value of the parameter in the widest stretch that the outline leaves free.
    fn clear_of_outline(&self, axis: usize) -> f64 {
        let ([low, high], range) = (self.chart.domain.map(|corner| corner[axis]), self.range(axis));
        let free = if self.chart.period[axis] > 0.0 {
            self.gaps(axis).first().copied()
        } else if range[0] - low > high - range[1] {
            Some([low, range[0]])
        } else {
            (range[1] < high).then_some([range[1], high])
        };
        lerp(free.unwrap_or([low, high]), GENERIC[axis])
    }

    /// The stretches of a periodic parameter that no band covers, widest first.
    fn gaps(&self, axis: usize) -> Vec<[f64; 2]> {
        let period = self.chart.period[axis];
        let covered = self.segments.iter().map(Segment::extent).map(|[low, high]| {
            let start = low[axis].rem_euclid(period);
            [start, start + (high[axis] - low[axis])]
        });
        let mut covered: Vec<[f64; 2]> = covered.collect();
        covered.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        let mut reached = covered.iter().map(|stretch| stretch[1]).fold(f64::NEG_INFINITY, f64::max) - period;
        let mut gaps = Vec::new();
        for [start, end] in covered {
            // A narrower gap is rounding between two segments that meet.
            if start > reached + SAME_PARAMETER * period {
                gaps.push([reached, start]);
            }
            reached = reached.max(end);
        }
        gaps.sort_by(|a, b| (b[1] - b[0]).total_cmp(&(a[1] - a[0])));
        gaps
    }

    /// Whether the polygon holds the point. It looks at every segment.
    pub fn holds(&self, uv: DVec2) -> bool {
        let (low, high) = (uv.min(self.base), uv.max(self.base));
        let copies = self.segments.iter().flat_map(|segment| segment.copies(self.chart.period, low, high));
        copies.fold(self.base_inside, |inside, segment| inside ^ segment.crosses(self.base, uv))
    }

    /// Checks that the outline does part the surface in two, with all open sides outside.
    pub fn check(&self) -> Result<(), Flaw> {
        if self.segments.is_empty() {
            return if open_side(self.chart).is_some() { Err(Flaw::Empty) } else { Ok(()) };
        }
        let sound = (0..2).all(|axis| match self.chart.period[axis] {
            0.0 => (0..2).all(|side| !(self.chart.is_open(axis, side) && self.holds(self.beyond(axis, side)))),
            period => self.holds(self.base + on_axis(axis, period, 0.0)) == self.base_inside,
        });
        if sound { Ok(()) } else { Err(Flaw::Unbounded) }
    }

    pub fn window(&self) -> Window {
        let [mut low, mut high] = self.span;
        let mut full = [false; 2];
        for axis in (0..2).filter(|&axis| self.chart.period[axis] > 0.0) {
            let period = self.chart.period[axis];
            let outside = |gap: &[f64; 2]| !self.holds(on_axis(axis, lerp(*gap, GENERIC[axis]), self.amid(1 - axis)));
            let whole = self.chart.domain.map(|corner| corner[axis]);
            let gap = self.gaps(axis).into_iter().take(MAX_GAPS).find(outside);
            full[axis] = gap.is_none();
            [low[axis], high[axis]] = gap.map_or(whole, |[start, end]| {
                let turns = ((lerp(whole, 0.5) - lerp([end, start + period], 0.5)) / period).round();
                [end + turns * period, start + (turns + 1.0) * period]
            });
        }
        for pole in self.chart.poles.iter().filter(|pole| self.holds(self.beyond(pole.axis, pole.side))) {
            (if pole.side == 0 { &mut low } else { &mut high })[pole.axis] = pole.at;
        }
        Window { low, high, full }
    }
}
