//! Whether a point, or a rectangle of parameters, is on a face.

use super::chart::Pole;
use super::face::{Cover, Place, Trim};
use super::grid::Cell;
use super::region::Window;
use super::segment::{Owner, Segment};
use crate::carrier::lerp;
use crate::thresholds::{TOWARDS_MIDDLE, WINDOW_ROUND_OFF};
use feeler_geom::{DVec2, DVec3};

impl Trim {
    /// Where `point`, which is the surface's point at `uv`, lies. Angles may be in any period.
    #[inline]
    pub fn classify(&self, uv: DVec2, point: DVec3) -> Place {
        if self.pole_corners.iter().any(|pole| pole.point.distance_squared(point) <= pole.tolerance * pole.tolerance) {
            return Place::Border;
        }
        let Some(uv) = self.in_window(uv) else { return Place::Outside };
        if self.core[0].cmple(uv).all() && uv.cmple(self.core[1]).all() {
            return Place::Inside;
        }
        self.classify_in(&self.grid.cell(self.grid.index(uv)), uv, point, None)
    }

    /// Where the rectangle lies. `Inside` and `Outside` hold for all of it, clear of the border; `Partial` says nothing.
    pub fn classify_rect(&self, low: DVec2, high: DVec2) -> Cover {
        if !(low.is_finite() && high.is_finite()) {
            return Cover::Partial;
        }

        // It is partial if a band meets it, or if it reaches a pole that is on the border.
        let (window, period) = (&self.window, self.chart.period);
        // From the period in which it starts, the rectangle may reach into the window of the next one.
        let parts = |axis: usize| {
            let shift = match period[axis] {
                0.0 => 0.0,
                period => period * ((low[axis] - window.low[axis]) / period).floor(),
            };
            let shifts = [shift, shift + period[axis]].into_iter().take(if period[axis] > 0.0 { 2 } else { 1 });
            let clipped = move |shift: f64| {
                [(low[axis] - shift).max(window.low[axis]), (high[axis] - shift).min(window.high[axis])]
            };
            shifts.map(clipped).filter(|part| part[0] <= part[1])
        };
        for (u, v) in parts(0).flat_map(|u| parts(1).map(move |v| (u, v))) {
            if self.border_meets(DVec2::new(u[0], v[0]), DVec2::new(u[1], v[1])) {
                return Cover::Partial;
            }
        }
        let at_corner = |pole: &Pole| {
            (low[pole.axis]..=high[pole.axis]).contains(&pole.at)
                && self.pole_corners.iter().any(|corner| corner.point.distance(pole.point) <= 2.0 * corner.tolerance)
        };
        if self.chart.poles.iter().any(at_corner) {
            return Cover::Partial;
        }

        // Otherwise all of it is as its middle is.
        let beyond = |pole: &Pole| low[pole.axis] < pole.at && pole.at < high[pole.axis];
        let middle = low.midpoint(high);
        let middle = if self.chart.poles.iter().any(beyond) { self.chart.clamped(middle) } else { middle };
        let inside = self.in_window(middle).is_some_and(|uv| {
            let cell = self.grid.cell(self.grid.index(uv));
            self.members(&cell).fold(cell.anchor_inside, |inside, segment| inside ^ segment.crosses(cell.anchor, uv))
        });
        if inside { Cover::Inside } else { Cover::Outside }
    }

    /// The same point in the period of the window, if it is in that.
    #[inline]
    pub(super) fn in_window(&self, mut uv: DVec2) -> Option<DVec2> {
        let Window { low, high, .. } = self.window;
        let slack = WINDOW_ROUND_OFF * (high - low + low.abs());
        let within = |uv: DVec2| (low - slack).cmple(uv).all() && uv.cmple(high + slack).all();
        if !within(uv) {
            for axis in 0..2 {
                let (period, apart) = (self.chart.period[axis], 0.5 * (low[axis] + high[axis]) - uv[axis]);
                if period > 0.0 && apart.abs() > 0.5 * period {
                    uv[axis] += if apart.abs() < 1.5 * period {
                        period.copysign(apart)
                    } else {
                        period * (apart / period).round()
                    };
                }
            }
            if !within(uv) {
                return None;
            }
        }
        Some(uv.clamp(low, high))
    }

    #[inline]
    fn members<'a>(&'a self, cell: &Cell<'a>) -> impl Iterator<Item = &'a Segment> + use<'a> {
        cell.members.iter().map(|&index| &self.grid.segments[index as usize])
    }

    fn border_meets(&self, low: DVec2, high: DVec2) -> bool {
        if self.core[0].cmple(low).all() && high.cmple(self.core[1]).all() {
            return false;
        }
        let (first, last) = (self.grid.index(low), self.grid.index(high));
        let mut cells = (first[1]..=last[1]).flat_map(|row| (first[0]..=last[0]).map(move |column| [column, row]));
        cells.any(|index| self.members(&self.grid.cell(index)).any(|segment| segment.meets(low, high)))
    }

    /// The segments of `unasked` count as part of the polygon only.
    #[inline]
    pub(super) fn classify_in(&self, cell: &Cell, uv: DVec2, point: DVec3, unasked: Option<Owner>) -> Place {
        let mut inside = cell.anchor_inside;
        for segment in self.members(cell) {
            inside ^= segment.crosses(cell.anchor, uv);
            if segment.side(uv).abs() <= segment.width && Some(segment.owner) != unasked {
                match self.in_lens(segment, uv, point) {
                    Some(in_lens) => inside ^= in_lens,
                    None => return Place::Border,
                }
            }
        }
        if inside { Place::Inside } else { Place::Outside }
    }

    /// Whether the point lies between the segment and the true edge, or `None` if it is on the border.
    #[inline(never)]
    fn in_lens(&self, segment: &Segment, uv: DVec2, point: DVec3) -> Option<bool> {
        let [low, high] = segment.extent();
        if !(low.cmple(uv).all() && uv.cmple(high).all()) {
            return Some(false);
        }

        // The border is what lies within the tolerance of a vertex or an edge, along the surface.
        let normal = self.chart.normal(uv);
        let clear = |from: DVec3, tolerance: f64| {
            (point - from).reject_from_normalized(normal).length_squared() > tolerance * tolerance
        };
        let rim = match segment.owner {
            Owner::Edge(slot) => &self.rims[slot as usize],
            Owner::Joint(index) => {
                let corner = &self.joints[index as usize];
                return clear(corner.point, corner.tolerance).then_some(false);
            }
        };
        let (along, side) = (segment.along.dot(uv - segment.a), segment.side(uv));
        let t = rim.curve.nearest(point, lerp(segment.t, along.clamp(0.0, 1.0)), rim.range);
        let mut jet = rim.curve.jet(t);
        if !clear(jet.point, rim.tolerance) {
            return None;
        }

        // The lens is where the segment and the true edge disagree about the side.
        if segment.bulge == 0.0 || side.abs() > segment.bulge || !(0.0..=1.0).contains(&along) {
            return Some(false);
        }
        // Where control points coincide the curve stands still, and its heading is that of a point nearby.
        if jet.dt.length() * (segment.t[1] - segment.t[0]) <= rim.tolerance {
            jet.dt = rim.curve.jet(lerp([t, lerp(segment.t, 0.5)], TOWARDS_MIDDLE)).dt;
        }
        Some((jet.dt.cross(point - jet.point).dot(normal) > 0.0) != (side > 0.0))
    }
}
