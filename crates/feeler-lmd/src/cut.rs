//! Cuts splines into the nearly quadratic spans and patches that the solvers take (Crozet 2.4.1).
//!
//! The criteria are read off the Bézier nets, so they hold for every point: the tangents turn little, the speed is
//! nearly even, and the normals stay in a narrow cone.

use crate::enclosure::part::Expansion;
use crate::geometry::{Patch, Span, SpanCurve};
use crate::thresholds::{
    BESIDE_POLE, BLUNT, COLLAPSED_SIDE, DOUBLE_POINT, KNOT_SLIVER, MAX_ASPECT, MAX_CUTS, MAX_SLIVERS, MAX_TURN,
    MAX_TWIST, MAX_TWIST_HALVINGS, MAX_UNEVEN, MAX_WEIGHT_RATIO, SHORT_SIDE, SHORT_SLIVER, STILL_ROUGHNESS,
};
use feeler_geom::{Aabb, DVec2, DVec3, Frame, NormalCone, Obb, PolyhedralCone, angle, normal_cones};
use feeler_nurbs::enclosure::Normals;
use feeler_nurbs::{BezierCurve, BezierPatch, NurbsCurve, NurbsSurface};

/// How far control polygons are from evenly straight.
#[derive(Clone, Copy)]
struct Polygon {
    /// The least cosine between a side and its chord.
    cos: f64,
    /// The largest ratio between the sides of one.
    uneven: f64,
}

impl Polygon {
    const STRAIGHT: Self = Self { cos: 1.0, uneven: 1.0 };

    /// One that is no longer than `negligible` is as good as a point.
    fn new(points: impl ExactSizeIterator<Item = DVec3> + Clone, negligible: f64) -> Self {
        let sides = points.clone().zip(points.skip(1)).map(|(from, to)| to - from);
        let (chord, longest_sq) =
            sides.clone().fold((DVec3::ZERO, 0.0), |(sum, most), side| (sum + side, side.length_squared().max(most)));
        let longest = longest_sq.sqrt();
        if longest <= negligible {
            return Self::STRAIGHT;
        }

        let (chord, mut cos, mut shortest) = (chord.normalize_or(DVec3::X), 1.0f64, f64::MAX);
        for side in sides {
            let length = side.length();
            shortest = shortest.min(length);
            if length > SHORT_SIDE * longest {
                cos = cos.min(side.dot(chord) / length);
            }
        }
        Self { cos, uneven: longest / shortest }
    }

    fn worse(self, other: Self) -> Self {
        Self { cos: self.cos.min(other.cos), uneven: self.uneven.max(other.uneven) }
    }

    /// The worst of the turn, the unevenness and the ratio of the weights, each as a share of what is allowed.
    fn roughness(self, weight_ratio: f64) -> f64 {
        let uneven = (self.uneven.ln() / MAX_UNEVEN.ln()).min(STILL_ROUGHNESS);
        (self.cos.max(-1.0).acos() / MAX_TURN).max(uneven).max(weight_ratio.ln() / MAX_WEIGHT_RATIO.ln())
    }
}

fn weight_ratio(weights: impl Iterator<Item = f64>) -> f64 {
    let (low, high) = weights.fold((f64::MAX, 0.0), |(low, high), weight| (weight.min(low), weight.max(high)));
    high / low
}

impl Span {
    /// The span over `range` of `curve`, where it has the control points `bezier`, if it is smooth enough or `force`d.
    pub fn fitted(curve: SpanCurve, range: [f64; 2], bezier: &BezierCurve, force: bool) -> Option<Self> {
        let rough =
            Polygon::new(bezier.hull(), 0.0).roughness(weight_ratio(bezier.points().iter().map(|point| point.w)));
        if rough > 1.0 && !force {
            return None;
        }

        // The box lies along the chord, and towards the bow.
        let (start, chord) = (bezier.hull().next()?, bezier.tangent_net().sum::<DVec3>());
        let along = chord.normalize_or(DVec3::X);
        let bow = bezier.hull().map(|point| (point - start).reject_from_normalized(along)).sum::<DVec3>();
        let frame = Frame::from_z_and_x(start, along, bow);
        let obb = Obb::along(&Frame { origin: start, x: frame.z, y: frame.x, z: frame.y }, bezier.hull());

        let sides = bezier.tangent_net().filter(|side| side.length() > DOUBLE_POINT * chord.length());
        let spread =
            sides.map(|side| if side.dot(along) > 0.0 { side.cross(along).length() / side.dot(along) } else { BLUNT });
        Some(Self::new(curve, range, obb, spread.fold(0.0, f64::max).min(BLUNT)))
    }

    /// The span over `range` of `curve`, with bounds that the caller has made.
    #[inline]
    pub fn new(curve: SpanCurve, range: [f64; 2], obb: Obb, spread: f64) -> Self {
        let expansion = match &curve {
            SpanCurve::Spline(spline, span) => {
                let bezier = spline.bezier_over(*span, range);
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
        let bezier = curve.bezier_over(span, part);
        if let Some(found) = Span::fitted(SpanCurve::Spline(curve.clone(), span), part, &bezier, halvings == MAX_CUTS) {
            return spans.push(found);
        }
        let middle = 0.5 * (part[0] + part[1]);
        halve(curve, span, [part[0], middle], halvings + 1, spans);
        halve(curve, span, [middle, part[1]], halvings + 1, spans);
    }

    let mut spans = Vec::new();
    for span in curve.span_at(range[0])..=curve.span_at(range[1]) {
        let part = [curve.breaks()[span].max(range[0]), curve.breaks()[span + 1].min(range[1])];
        if part[1] - part[0] > KNOT_SLIVER * (range[1] - range[0]) {
            halve(curve, span, part, 0, &mut spans);
        }
    }

    // Each span notes the larger break of the tangent at its ends.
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
    /// The piece.
    pub patch: Patch,
    /// Holds its normals.
    pub normals: NormalCone,
    /// Holds them too, unless they spread too far.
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
    let mut cutter = Cutter { surface, keep, negligible: COLLAPSED_SIDE * size, short, cells: Vec::new() };

    for (i, j) in (first[0]..=last[0]).flat_map(|i| (first[1]..=last[1]).map(move |j| (i, j))) {
        let (start, end) = (DVec2::new(in_u[i], in_v[j]), DVec2::new(in_u[i + 1], in_v[j + 1]));
        let part = [start.max(low), end.min(high)];
        if (part[1] - part[0]).cmpgt(KNOT_SLIVER * (high - low)).all() && keep(part[0], part[1]) {
            let [from, to] = part.map(|uv| (uv - start) / (end - start));
            cutter.halve([i, j], part, &surface.bezier([i, j]).part(from, to), [0; 2]);
        }
    }
    cutter.cells
}

impl Cutter<'_> {
    /// Adds the cells of one part of a patch, whose net is `bezier`.
    fn halve(&mut self, spans: [usize; 2], range: [DVec2; 2], bezier: &BezierPatch, mut halvings: [u32; 2]) {
        let ([rows, columns], points) = (bezier.orders(), bezier.hull().collect::<Vec<_>>());
        let corners = [points[0], points[(rows - 1) * columns], points[columns - 1], points[rows * columns - 1]];
        let chords =
            [corners[1] - corners[0] + corners[3] - corners[2], corners[2] - corners[0] + corners[3] - corners[1]];

        let axis = if let Some(axis) = self.rough_axis(bezier, &points, chords, halvings) {
            axis
        } else {
            // What is left is twist, which the longer side has more of.
            let normals = bezier.normals();
            let (directions, round_off) = normals.directions();
            let cones = normal_cones(&directions, round_off);
            let longer = (0..2)
                .filter(|&axis| halvings[axis] < MAX_TWIST_HALVINGS)
                .max_by(|&a, &b| chords[a].length().total_cmp(&chords[b].length()));
            match longer.filter(|_| twist(&normals, &directions, &cones.0) > MAX_TWIST) {
                Some(axis) => axis,
                None => return self.add(spans, range, bezier, &points, chords, cones),
            }
        };

        halvings[axis] += 1;
        let shift = 0.5 * DVec2::AXES[axis];
        for (from, to) in [(DVec2::ZERO, 1.0 - shift), (shift, DVec2::ONE)] {
            let part = [from, to].map(|share| range[0] * (1.0 - share) + range[1] * share);
            if (self.keep)(part[0], part[1]) {
                self.halve(spans, part, &bezier.part(from, to), halvings);
            }
        }
    }

    /// The parameter along which the net is too rough, or else too long, if it may still be halved.
    fn rough_axis(
        &self,
        bezier: &BezierPatch,
        points: &[DVec3],
        chords: [DVec3; 2],
        halvings: [u32; 2],
    ) -> Option<usize> {
        // The lines of the net along each axis, as (count, stride between lines, length, stride along a line).
        let [rows, columns] = bezier.orders();
        let lines = [(columns, 1, rows, columns), (rows, columns, columns, 1)];
        let rough = lines.map(|(count, between, length, along)| {
            let line = |k: usize| (0..length).map(move |i| k * between + i * along);
            let shape = (0..count).map(|k| Polygon::new(line(k).map(|i| points[i]), self.negligible));
            let weights = (0..count).map(|k| weight_ratio(line(k).map(|i| bezier.points()[i].w)));
            shape.fold(Polygon::STRAIGHT, Polygon::worse).roughness(weights.fold(1.0, f64::max))
        });
        let allowed = |axis: &usize| halvings[*axis] < MAX_CUTS;
        let rougher =
            (0..2).filter(|axis| allowed(axis) && rough[*axis] > 1.0).max_by(|&a, &b| rough[a].total_cmp(&rough[b]));

        let lengths = chords.map(|chord| 0.5 * chord.length());
        let long = usize::from(lengths[1] > lengths[0]);
        let sliver = lengths[long] > (MAX_ASPECT * lengths[1 - long]).max(self.short);
        rougher.or(Some(long).filter(|long| sliver && allowed(long)))
    }

    fn add(
        &mut self,
        spans: [usize; 2],
        [low, high]: [DVec2; 2],
        bezier: &BezierPatch,
        points: &[DVec3],
        chords: [DVec3; 2],
        (normals, polyhedral_cone): (NormalCone, Option<PolyhedralCone>),
    ) {
        // The box stands across the mean normal, along whichever chord makes it smaller.
        let mean = if normals.is_pointed() { normals.axis } else { chords[0].cross(chords[1]).normalize_or(DVec3::Z) };
        let fits = chords.map(|chord| Obb::along(&Frame::from_z_and_x(points[0], mean, chord), points.iter().copied()));
        let patch = Patch {
            surface: self.surface.clone(),
            spans,
            side: 1.0,
            low,
            high,
            obb: if fits[0].area() <= fits[1].area() { fits[0] } else { fits[1] },
            spread: if normals.is_pointed() { normals.high.tan().min(BLUNT) } else { BLUNT },
            kink: 0.0,
            creased: false,
            expansion: Expansion::new(bezier.points(), bezier.orders()[1], [low, high]).into(),
        };
        self.cells.push(Cell { patch, normals, polyhedral_cone });
    }
}

/// How far the normals spread from their mean, apart from those beside a sloppy pole, which no halving would narrow. It
/// guides the cutting and bounds nothing.
fn twist(normals: &Normals, directions: &[DVec3], cone: &NormalCone) -> f64 {
    let longest = normals.coefficients().iter().fold(0.0, |most, normal| normal.length_squared().max(most));
    let long = normals.coefficients().iter().filter(|normal| normal.length_squared() > BESIDE_POLE * longest);
    match long.clone().count() {
        0 => 0.0,
        count if count == directions.len() && cone.high <= MAX_TWIST => cone.high,
        _ => NormalCone::around_directions(&long.map(|normal| normal.normalize()).collect::<Vec<_>>()).high,
    }
}
