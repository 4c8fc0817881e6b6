//! Cuts splines into the nearly quadratic spans and patches that the solvers take (Crozet 2.4.1).
//!
//! The criteria are read off the Bézier nets, so they hold for every point: the tangents turn little, the speed is
//! nearly even, and the normals stay in a narrow cone.

use crate::enclosure::part::Expansion;
use crate::geometry::{Patch, Span, SpanCurve};
use feeler_geom::{Aabb, DVec2, DVec3, Frame, NormalCone, Obb, PolyhedralCone, angle, normal_cones};
use feeler_nurbs::enclosure::Normals;
use feeler_nurbs::{BezierCurve, BezierPatch, NurbsCurve, NurbsSurface};

/// The largest angle between a side of the control polygon and its chord, and between a normal and their mean.
const MAX_TURN: f64 = 0.2;
/// The largest ratio between sides of the control polygon, and between weights.
const MAX_UNEVEN: f64 = 1.8;
const MAX_WEIGHT_RATIO: f64 = 1.25;
/// A longer sliver has a box that is thicker than it is wide, and culls little; it is halved unless it is short beside
/// its surface.
const MAX_ASPECT: f64 = 48.0;
const SHORT_SLIVER: f64 = 0.05;
/// Slivers are left longer where they would make more cells than about this, so that the cells of a surface with very
/// many knots grow no faster than its patches.
const MAX_SLIVERS: f64 = 4096.0;
/// Only a cusp or a point of zero speed is still rough after this many halvings.
const MAX_HALVINGS: u32 = 7;
/// The spread that is stated where the normals have no useful bound.
const BLUNT: f64 = 1e3;

/// How far a control polygon is from evenly straight, as a share of what is allowed. One that is no longer than
/// `negligible` is as good as a point.
fn roughness(points: impl ExactSizeIterator<Item = DVec3> + Clone, negligible: f64) -> f64 {
    let sides = points.clone().zip(points.skip(1)).map(|(from, to)| to - from);
    let (chord, longest) =
        sides.clone().fold((DVec3::ZERO, 0.0), |(sum, most), side| (sum + side, side.length().max(most)));
    if longest <= negligible {
        return 0.0;
    }
    let chord = chord.normalize_or(DVec3::X);
    let (cos, shortest) = sides.map(|side| (side.dot(chord), side.length())).fold(
        (1.0f64, f64::MAX),
        |(cos, shortest), (along, length)| {
            (if length > 1e-3 * longest { cos.min(along / length) } else { cos }, shortest.min(length))
        },
    );
    // Zero speed at an end never evens out, and must not outweigh a real turn elsewhere.
    (cos.max(-1.0).acos() / MAX_TURN).max(((longest / shortest).ln() / MAX_UNEVEN.ln()).min(1.5))
}

fn weight_roughness(weights: impl Iterator<Item = f64>) -> f64 {
    let (low, high) = weights.fold((f64::MAX, 0.0), |(low, high), weight| (weight.min(low), weight.max(high)));
    (high / low).ln() / MAX_WEIGHT_RATIO.ln()
}

impl Span {
    /// The span over `range` of `curve`, where it has the control points `bezier`, if it is smooth enough or `force`d.
    pub fn fitted(curve: SpanCurve, range: [f64; 2], bezier: &BezierCurve, force: bool) -> Option<Self> {
        let rough = roughness(bezier.hull(), 0.0).max(weight_roughness(bezier.points().iter().map(|point| point.w)));
        if rough > 1.0 && !force {
            return None;
        }
        let (start, chord) = (bezier.hull().next()?, bezier.tangent_net().sum::<DVec3>());
        let along = chord.normalize_or(DVec3::X);
        let bow = bezier.hull().map(|point| (point - start).reject_from_normalized(along)).sum::<DVec3>();
        let frame = Frame::from_z_and_x(start, along, bow);
        let obb = Obb::along(&Frame { origin: start, x: frame.z, y: frame.x, z: frame.y }, bezier.hull());
        let sides = bezier.tangent_net().filter(|side| side.length() > 1e-12 * chord.length());
        let spread =
            sides.map(|side| if side.dot(along) > 0.0 { side.cross(along).length() / side.dot(along) } else { BLUNT });
        Some(Self::new(curve, range, obb, spread.fold(0.0, f64::max).min(BLUNT)))
    }

    /// The span over `range` of `curve`, with bounds that the caller has made.
    #[inline]
    pub fn new(curve: SpanCurve, range: [f64; 2], obb: Obb, spread: f64) -> Self {
        let expansion = match &curve {
            SpanCurve::Spline(spline, span) => {
                let (start, end) = (spline.breaks()[*span], spline.breaks()[span + 1]);
                let bezier = spline.bezier(*span).part(range.map(|t| (t - start) / (end - start)));
                Some(Expansion::new(bezier.points(), 1, range.map(|t| DVec2::new(t, 0.0))).into())
            }
            SpanCurve::Cubic(_) => None,
        };
        Self { curve, range, obb, spread, kink: 0.0, expansion }
    }
}

/// The spans that cover `range` of the curve, in order.
pub fn cut_curve(curve: &NurbsCurve, range: [f64; 2]) -> Vec<Span> {
    fn halve(curve: &NurbsCurve, span: usize, part: [f64; 2], halvings: u32, spans: &mut Vec<Span>) {
        let (start, end) = (curve.breaks()[span], curve.breaks()[span + 1]);
        let bezier = curve.bezier(span).part(part.map(|t| (t - start) / (end - start)));
        if let Some(found) =
            Span::fitted(SpanCurve::Spline(curve.clone(), span), part, &bezier, halvings == MAX_HALVINGS)
        {
            return spans.push(found);
        }
        let middle = 0.5 * (part[0] + part[1]);
        halve(curve, span, [part[0], middle], halvings + 1, spans);
        halve(curve, span, [middle, part[1]], halvings + 1, spans);
    }
    let mut spans = Vec::new();
    for span in curve.span_at(range[0])..=curve.span_at(range[1]) {
        let part = [curve.breaks()[span].max(range[0]), curve.breaks()[span + 1].min(range[1])];
        // A sliver that rounding leaves beyond a knot is within the tolerance of its neighbour.
        if part[1] - part[0] > 1e-11 * (range[1] - range[0]) {
            halve(curve, span, part, 0, &mut spans);
        }
    }
    for index in 1..spans.len() {
        let heading = |span: &Span, end: usize| span.jet(span.range[end]).dt.normalize_or_zero();
        let kink = angle(heading(&spans[index - 1], 1), heading(&spans[index], 0));
        spans[index - 1..=index].iter_mut().for_each(|span| span.kink = span.kink.max(kink));
    }
    spans
}

/// A patch whose side is 1, with bounds of its normals.
#[derive(Clone, Debug)]
pub struct Cell {
    pub patch: Patch,
    pub normals: NormalCone,
    pub polyhedral_cone: Option<PolyhedralCone>,
}

impl Cell {
    /// The other side.
    pub fn reversed(&self) -> Self {
        let Obb { frame, half } = self.patch.obb;
        let obb = Obb { frame: Frame { y: -frame.y, z: -frame.z, ..frame }, half };
        let patch = Patch { side: -self.patch.side, obb, ..self.patch.clone() };
        Self {
            patch,
            normals: self.normals.reversed(),
            polyhedral_cone: self.polyhedral_cone.map(|polyhedral_cone| polyhedral_cone.reversed()),
        }
    }
}

struct Cutter<'a> {
    surface: &'a NurbsSurface,
    keep: &'a dyn Fn(DVec2, DVec2) -> bool,
    /// A side of a net no longer than this is collapsed.
    negligible: f64,
    /// A sliver no longer than this is left whole.
    short: f64,
    cells: Vec<Cell>,
}

/// The cells that cover the surface from `low` to `high`, but for those whose corners `keep` turns down.
pub fn cut_surface(surface: &NurbsSurface, [low, high]: [DVec2; 2], keep: &dyn Fn(DVec2, DVec2) -> bool) -> Vec<Cell> {
    let size = Aabb::from_points(surface.control_points().iter().copied()).size().length();
    let ([in_u, in_v], first, last) = (surface.breaks(), surface.spans_at(low), surface.spans_at(high));
    let patches = (last[0] - first[0] + 1) * (last[1] - first[1] + 1);
    let short = size * SHORT_SLIVER.max(patches as f64 / MAX_SLIVERS);
    let mut cutter = Cutter { surface, keep, negligible: 1e-7 * size, short, cells: Vec::new() };
    for (i, j) in (first[0]..=last[0]).flat_map(|i| (first[1]..=last[1]).map(move |j| (i, j))) {
        let (start, end) = (DVec2::new(in_u[i], in_v[j]), DVec2::new(in_u[i + 1], in_v[j + 1]));
        let part = [start.max(low), end.min(high)];
        if (part[1] - part[0]).cmpgt(1e-11 * (high - low)).all() && keep(part[0], part[1]) {
            let [from, to] = part.map(|uv| (uv - start) / (end - start));
            cutter.halve([i, j], part, &surface.bezier([i, j]).part(from, to), [0; 2]);
        }
    }
    cutter.cells
}

impl Cutter<'_> {
    fn halve(&mut self, spans: [usize; 2], [low, high]: [DVec2; 2], bezier: &BezierPatch, mut halvings: [u32; 2]) {
        let ([rows, columns], points) = (bezier.orders(), bezier.hull().collect::<Vec<_>>());
        // The lines of the net along each axis, as (count, stride between lines, length, stride along a line).
        let lines = [(columns, 1, rows, columns), (rows, columns, columns, 1)];
        let rough = lines.map(|(count, between, length, along)| {
            let line = |k: usize| (0..length).map(move |i| k * between + i * along);
            let shape = (0..count).map(|k| roughness(line(k).map(|i| points[i]), self.negligible));
            shape.chain((0..count).map(|k| weight_roughness(line(k).map(|i| bezier.points()[i].w)))).fold(0.0, f64::max)
        });
        let corners = [points[0], points[(rows - 1) * columns], points[columns - 1], points[rows * columns - 1]];
        let chords =
            [corners[1] - corners[0] + corners[3] - corners[2], corners[2] - corners[0] + corners[3] - corners[1]];
        let allowed = |axis: &usize| halvings[*axis] < MAX_HALVINGS;
        let mut axis =
            (0..2).filter(|axis| allowed(axis) && rough[*axis] > 1.0).max_by(|&a, &b| rough[a].total_cmp(&rough[b]));
        let lengths = chords.map(|chord| 0.5 * chord.length());
        let long = usize::from(lengths[1] > lengths[0]);
        let sliver = lengths[long] > (MAX_ASPECT * lengths[1 - long]).max(self.short);
        axis = axis.or(Some(long).filter(|long| sliver && allowed(long)));
        if axis.is_none() {
            let normals = bezier.normals();
            let twist = twist(&normals);
            // What is left is twist, which the longer side has more of.
            let longer = (0..2)
                .filter(|axis| halvings[*axis] < MAX_HALVINGS - 2)
                .max_by(|&a, &b| chords[a].length().total_cmp(&chords[b].length()));
            axis = longer.filter(|_| twist > 1.5 * MAX_TURN);
            if axis.is_none() {
                let (directions, round_off) = normals.directions();
                let (cone, polyhedral_cone) = normal_cones(&directions, round_off);
                let mean =
                    if cone.is_pointed() { cone.axis } else { chords[0].cross(chords[1]).normalize_or(DVec3::Z) };
                let fits = chords
                    .map(|chord| Obb::along(&Frame::from_z_and_x(points[0], mean, chord), points.iter().copied()));
                let obb = if fits[0].area() <= fits[1].area() { fits[0] } else { fits[1] };
                let spread = if cone.is_pointed() { cone.high.tan().min(BLUNT) } else { BLUNT };
                let patch = Patch {
                    surface: self.surface.clone(),
                    spans,
                    side: 1.0,
                    low,
                    high,
                    obb,
                    spread,
                    kink: 0.0,
                    creased: false,
                    expansion: Expansion::new(bezier.points(), columns, [low, high]).into(),
                };
                return self.cells.push(Cell { patch, normals: cone, polyhedral_cone });
            }
        }
        let axis = axis.unwrap_or_default();
        halvings[axis] += 1;
        let shift = 0.5 * DVec2::AXES[axis];
        for (from, to) in [(DVec2::ZERO, 1.0 - shift), (shift, DVec2::ONE)] {
            let part = [from, to].map(|share| low * (1.0 - share) + high * share);
            if (self.keep)(part[0], part[1]) {
                self.halve(spans, part, &bezier.part(from, to), halvings);
            }
        }
    }
}

/// How far the normals spread from their mean, apart from those beside a sloppy pole, which no halving would narrow. It
/// guides the cutting and bounds nothing.
fn twist(normals: &Normals) -> f64 {
    /// As a share of the longest coefficient, squared.
    const BESIDE_POLE: f64 = 1e-8;
    let longest = normals.coefficients().iter().fold(0.0, |most, normal| normal.length_squared().max(most));
    let long = normals.coefficients().iter().filter(|normal| normal.length_squared() > BESIDE_POLE * longest);
    let units: Vec<DVec3> = long.map(|normal| normal.normalize()).collect();
    if units.is_empty() { 0.0 } else { NormalCone::around_directions(&units).high }
}
