//! A straight piece of an outline, with the band round it that holds the true border.

use super::trace::Link;
use feeler_geom::DVec2;

/// What a segment stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Owner {
    /// The edge in this slot of the face.
    Edge(u32),
    Joint(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub a: DVec2,
    pub b: DVec2,
    /// The band is where [`Self::side`] is at most `width` in size, within `pad` of the segment's box.
    pub width: f64,
    pub pad: DVec2,
    /// As in [`Link`].
    pub along: DVec2,
    pub bulge: f64,
    /// The edge's parameters at `a` and `b`.
    pub t: [f64; 2],
    pub owner: Owner,
}

impl Segment {
    /// `margin` is how far the owner's tolerance reaches in each parameter.
    pub fn new([a, b]: [DVec2; 2], t: [f64; 2], link: &Link, margin: DVec2, owner: Owner) -> Self {
        let width = link.bulge + (b - a).perp().abs().dot(margin);
        let pad = margin + link.along.perp().abs() * link.bulge;
        Self { a, b, width, pad, along: link.along, bulge: link.bulge, t, owner }
    }

    /// Positive on the left.
    #[inline]
    pub fn side(&self, uv: DVec2) -> f64 {
        (self.b - self.a).perp_dot(uv - self.a)
    }

    /// The box of the band.
    #[inline]
    pub fn extent(&self) -> [DVec2; 2] {
        [self.a.min(self.b) - self.pad, self.a.max(self.b) + self.pad]
    }

    /// Whether the band meets the rectangle.
    #[inline]
    pub fn meets(&self, low: DVec2, high: DVec2) -> bool {
        let [from, to] = self.extent();
        let spread = (self.b - self.a).perp().abs().dot(0.5 * (high - low));
        self.side(0.5 * (low + high)).abs() <= self.width + spread && from.cmple(high).all() && low.cmple(to).all()
    }

    /// Whether the way between two points crosses it. Segments that share an end count one crossing there.
    #[inline]
    pub fn crosses(&self, from: DVec2, to: DVec2) -> bool {
        let way = to - from;
        ((self.side(from) > 0.0) != (self.side(to) > 0.0))
            & ((way.perp_dot(self.a - from) > 0.0) != (way.perp_dot(self.b - from) > 0.0))
    }

    /// The other parameter where it crosses the line on which parameter `axis` is `at`.
    pub fn crossing(&self, axis: usize, at: f64) -> Option<f64> {
        let (a, b, other) = (self.a, self.b, 1 - axis);
        ((a[axis] > at) != (b[axis] > at))
            .then(|| a[other] + (b[other] - a[other]) * (at - a[axis]) / (b[axis] - a[axis]))
    }

    /// Its copies, whole periods apart, whose bands' boxes meet the rectangle.
    pub fn copies(&self, period: DVec2, low: DVec2, high: DVec2) -> impl Iterator<Item = Self> {
        let [from, to] = self.extent();
        let turns = move |axis: usize| {
            if period[axis] == 0.0 {
                return 0..=0;
            }
            ((low[axis] - to[axis]) / period[axis]).ceil() as i64
                ..=((high[axis] - from[axis]) / period[axis]).floor() as i64
        };
        let shifts = turns(0).flat_map(move |i| turns(1).map(move |j| period * DVec2::new(i as f64, j as f64)));
        shifts.map(|shift| Self { a: self.a + shift, b: self.b + shift, ..*self })
    }
}
