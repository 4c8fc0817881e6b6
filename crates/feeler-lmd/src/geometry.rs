//! The pieces that the solvers take: parts of curves and surfaces over a range of parameters, without trims.

use crate::enclosure::part::Expansion;
use crate::thresholds::{OFF_SURFACE, OVERHANG};
use feeler_geom::{Canonical, Circle, DVec2, DVec3, Form, Jet1, Jet2, Line, Obb};
use feeler_nurbs::{NurbsCurve, NurbsSurface, cubic_jet};
use std::f64::consts::TAU;
use std::sync::Arc;

/// A piece of a boundary. Ranges increase.
#[derive(Clone, Debug)]
pub enum Geometry {
    /// A vertex.
    Point(DVec3),
    /// A line, over a range of lengths.
    Segment(Line, [f64; 2]),
    /// A circle, over a range of angles.
    Arc(Circle, [f64; 2]),
    /// A part of a spline curve.
    Span(Span),
    /// A part of a canonical surface.
    Face(Face),
    /// A part of a spline surface.
    Patch(Patch),
}

/// One side of a canonical surface, over a rectangle of parameters of any size.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    /// The carrier.
    pub surface: Canonical,
    /// 1 where the outward normal is along `du × dv`, else -1.
    pub side: f64,
    /// The lowest parameters.
    pub low: DVec2,
    /// The highest parameters.
    pub high: DVec2,
}

/// The polynomial under a [`Span`].
#[derive(Clone, Debug)]
pub enum SpanCurve {
    /// A spline, and which of its spans.
    Spline(NurbsCurve, usize),
    /// A cubic Bézier curve over the unit interval.
    Cubic([DVec3; 4]),
}

/// A part of one polynomial span that is nearly a parabola: it turns by 20° at most, at a nearly even speed.
#[derive(Clone, Debug)]
pub struct Span {
    /// The polynomial.
    pub curve: SpanCurve,
    /// The parameters of the part.
    pub range: [f64; 2],
    /// Holds the part, with x along its chord.
    pub obb: Obb,
    /// The tangent of the largest angle between the curve and the box's x.
    pub spread: f64,
    /// The angle by which the curve may break at the ends of the part.
    pub kink: f64,
    /// The part of a spline as the solvers take it. A cubic is expanded when it is needed.
    pub(crate) expansion: Option<Arc<Expansion>>,
}

/// One side of a part of one polynomial patch that is nearly a paraboloid.
#[derive(Clone, Debug)]
pub struct Patch {
    /// The whole spline.
    pub surface: NurbsSurface,
    /// Which of its patches.
    pub spans: [usize; 2],
    /// 1 where the outward normal is along `du × dv`, else -1.
    pub side: f64,
    /// The lowest parameters of the part.
    pub low: DVec2,
    /// The highest parameters of the part.
    pub high: DVec2,
    /// Holds the part, with z near its outward normals.
    pub obb: Obb,
    /// The tangent of the largest angle between a normal and the box's z.
    pub spread: f64,
    /// The angle by which the surface may break at the sides of the part.
    pub kink: f64,
    /// Whether the surface breaks by more somewhere. Then only the part's own polynomial patch is followed.
    pub creased: bool,
    /// The part as the solvers take it, which both of its sides share.
    pub(crate) expansion: Arc<Expansion>,
}

/// `value` clamped to the breaks, with the overhang of the first and last span.
#[inline]
fn within_overhang(breaks: &[f64], value: f64) -> f64 {
    let last = breaks.len() - 1;
    let low = breaks[0] - OVERHANG * (breaks[1] - breaks[0]);
    value.max(low).min(breaks[last] + OVERHANG * (breaks[last] - breaks[last - 1]))
}

impl Span {
    /// The jet of the part's own polynomial.
    #[inline]
    pub fn jet(&self, t: f64) -> Jet1 {
        match &self.curve {
            SpanCurve::Spline(curve, span) => curve.span_jet(*span, t),
            SpanCurve::Cubic(points) => cubic_jet(points, t),
        }
    }
}

impl Patch {
    /// The jet of the part's own polynomial.
    #[inline]
    pub fn jet(&self, uv: DVec2) -> Jet2 {
        self.surface.patch_jet(self.spans, uv)
    }

    /// The jet of the whole surface, carried on smoothly beyond its sides.
    #[inline]
    pub(crate) fn extended_jet(&self, uv: DVec2) -> Jet2 {
        if uv.cmpge(self.low).all() && uv.cmple(self.high).all() {
            return self.jet(uv);
        }
        let [in_u, in_v] = self.smooth_breaks();
        let near = DVec2::new(within_overhang(in_u, uv.x), within_overhang(in_v, uv.y));
        let spans = if self.creased { self.spans } else { self.surface.spans_at(near) };
        self.surface.patch_jet(spans, near).carried(uv - near)
    }

    /// The breaks of as much of the surface as is smooth with this part.
    #[inline]
    fn smooth_breaks(&self) -> [&[f64]; 2] {
        let all = self.surface.breaks();
        if self.creased { [0, 1].map(|axis| &all[axis][self.spans[axis]..][..2]) } else { all }
    }
}

/// The turn of `angle` that lies in `range`, give or take `slack`.
#[inline]
pub(crate) fn angle_within(angle: f64, [start, end]: [f64; 2], slack: f64) -> Option<f64> {
    let turned = angle + TAU * ((start - slack - angle) / TAU).ceil();
    (turned <= end + slack).then_some(turned)
}

impl Face {
    /// The parameters of a point near the surface, if they are within the rectangle, give or take `tolerance` in
    /// space. Angles stay between -π and π.
    #[inline]
    pub(crate) fn holds(&self, point: DVec3, tolerance: f64) -> Option<DVec2> {
        // Beyond an apex the meridian runs on across the axis, where its points have parameters but are off the surface.
        let has_apex = matches!(self.surface.form, Form::Cone { .. })
            || matches!(self.surface.form, Form::Torus { major, minor } if major < minor);
        if has_apex && self.surface.signed_distance(point).abs() > OFF_SURFACE * tolerance {
            return None;
        }
        let uv = self.surface.parameters(point);
        let between = |value: f64, low: f64, high: f64| low - tolerance <= value && value <= high + tolerance;
        let along = match self.surface.form {
            Form::Plane => {
                return (between(uv.x, self.low.x, self.high.x) && between(uv.y, self.low.y, self.high.y))
                    .then_some(uv);
            }
            Form::Cylinder { .. } | Form::Cone { .. } => between(uv.y, self.low.y, self.high.y),
            Form::Sphere { radius } | Form::Torus { minor: radius, .. } => {
                angle_within(uv.y, [self.low.y, self.high.y], tolerance / radius).is_some()
            }
        };
        let round = || {
            let rho = self.surface.frame.local_point(point).truncate().length();
            rho <= tolerance || angle_within(uv.x, [self.low.x, self.high.x], tolerance / rho).is_some()
        };
        (along && (self.high.x - self.low.x >= TAU || round())).then_some(uv)
    }
}

impl Geometry {
    /// 0 for a point, 1 for a curve, 2 for a surface.
    #[inline]
    pub fn dimension(&self) -> usize {
        match self {
            Self::Point(_) => 0,
            Self::Segment(..) | Self::Arc(..) | Self::Span(_) => 1,
            Self::Face(_) | Self::Patch(_) => 2,
        }
    }

    /// The lowest and highest parameters. Those that the piece lacks are zero.
    pub fn range(&self) -> [DVec2; 2] {
        match self {
            Self::Point(_) => [DVec2::ZERO; 2],
            Self::Segment(_, range) | Self::Arc(_, range) | Self::Span(Span { range, .. }) => {
                range.map(|t| DVec2::new(t, 0.0))
            }
            Self::Face(Face { low, high, .. }) | Self::Patch(Patch { low, high, .. }) => [*low, *high],
        }
    }

    /// The jet of a curve, or zeros for anything else.
    #[inline]
    pub fn curve_jet(&self, t: f64) -> Jet1 {
        match self {
            Self::Segment(line, _) => line.jet(t),
            Self::Arc(circle, _) => circle.jet(t),
            Self::Span(span) => span.jet(t),
            _ => Jet1::default(),
        }
    }

    /// The point with its derivatives. Those by parameters that the piece lacks are zero.
    pub fn jet(&self, uv: DVec2) -> Jet2 {
        match self {
            Self::Point(point) => Jet2 { point: *point, ..Jet2::default() },
            Self::Face(face) => face.surface.jet(uv),
            Self::Patch(patch) => patch.extended_jet(uv),
            _ => self.curve_jet(uv.x).into(),
        }
    }

    /// The same, but a patch gives its own polynomial, also at a side where the surface breaks.
    #[inline]
    pub(crate) fn own_jet(&self, uv: DVec2) -> Jet2 {
        if let Self::Patch(patch) = self { patch.jet(uv) } else { self.jet(uv) }
    }

    /// The parameters of a point of the carrier, if it belongs to the piece within `tolerance`. A free-form piece
    /// takes them from `known`, and a patch answers for its whole surface.
    #[inline]
    pub(crate) fn holds(&self, point: DVec3, known: DVec2, tolerance: f64) -> Option<DVec2> {
        let along = |t: f64| DVec2::new(t, 0.0);
        match self {
            Self::Point(_) => Some(DVec2::ZERO),
            Self::Segment(line, [start, end]) => {
                Some(line.parameter(point)).filter(|t| (start - tolerance..=end + tolerance).contains(t)).map(along)
            }
            Self::Arc(circle, range) => {
                angle_within(circle.parameter(point), *range, tolerance / circle.radius).map(along)
            }
            Self::Span(span) => {
                let t = known.x.clamp(span.range[0], span.range[1]);
                (t == known.x || span.jet(t).point.distance(point) <= tolerance).then_some(along(t))
            }
            Self::Face(face) => face.holds(point, tolerance),
            Self::Patch(patch) => {
                let [in_u, in_v] = patch.smooth_breaks();
                let uv =
                    known.clamp(DVec2::new(in_u[0], in_v[0]), DVec2::new(in_u[in_u.len() - 1], in_v[in_v.len() - 1]));
                (uv == known || patch.surface.point(uv).distance(point) <= tolerance).then_some(uv)
            }
        }
    }
}
