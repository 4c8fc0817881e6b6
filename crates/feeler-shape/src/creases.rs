//! Knot lines along which a spline face breaks. They are edges that the file does not list.

use crate::part::{Owner, Part};
use crate::skin::Skin;
use crate::stars::{shape_operator, tangent_and_second};
use crate::thresholds::{BESIDE, COINCIDENT, INTO_PATCH, MAX_CREASE_KINK, MIN_CREASE};
use feeler_contact::backend::{Bounds, Fan, Mask, Piece, Ray, Star};
use feeler_geom::{Aabb, DVec2, DVec3, Jet1, NormalCone, angle};
use feeler_lmd::pieces::{Geometry, cut_curve};
use feeler_nurbs::NurbsSurface;
use feeler_topology::Surface;
use feeler_topology::model::{Face, Place};

/// A knot line along which a surface may break, and a bound of the angle between the normals on its two sides.
pub(crate) struct KnotLine {
    pub axis: usize,
    pub value: f64,
    pub angle: f64,
}

impl KnotLine {
    pub fn is_crease(&self) -> bool {
        self.angle >= MIN_CREASE
    }
}

/// Whether two neighbouring lines of the control net coincide, so that the surface may stand still along `axis`.
fn may_stand_still(surface: &NurbsSurface, axis: usize) -> bool {
    let points = surface.control_points();
    let counts = [0, 1].map(|axis| surface.knots()[axis].len() - surface.degrees()[axis] - 1);
    let (strides, near) = ([counts[1], 1], COINCIDENT * Aabb::from_points(points.iter().copied()).size().length());
    let at = |line: usize, k: usize| points[line * strides[axis] + k * strides[1 - axis]];
    (1..counts[axis]).any(|line| (0..counts[1 - axis]).all(|k| at(line - 1, k).distance(at(line, k)) <= near))
}

/// The knot lines within a face at which the tangents need not carry on: those that are repeated as often as the degree,
/// and any where the surface can stand still.
pub(crate) fn knot_lines(face: &Face) -> Vec<KnotLine> {
    let (Surface::Spline(surface), [low, high]) = (&face.surface, face.trim.bounds()) else { return Vec::new() };
    let (first, last, mut lines) = (surface.spans_at(low), surface.spans_at(high), Vec::new());
    for axis in 0..2 {
        let repeats = if may_stand_still(surface, axis) { 1 } else { surface.degrees()[axis] };
        let runs = surface.knots()[axis].chunk_by(|a, b| a == b).filter(|run| run.len() >= repeats);
        for value in runs.map(|run| run[0]).filter(|&value| low[axis] < value && value < high[axis]) {
            let after = surface.spans_at(DVec2::splat(value))[axis];
            let breaks = (first[1 - axis]..=last[1 - axis]).map(|along| {
                let patch = |span: usize| surface.bezier(if axis == 0 { [span, along] } else { [along, span] });
                patch(after - 1).break_angle(&patch(after), axis)
            });
            lines.push(KnotLine { axis, value, angle: breaks.fold(0.0, f64::max) });
        }
    }
    lines
}

/// Where two creases of a face cross.
pub(crate) fn crossings(lines: &[KnotLine]) -> Vec<DVec2> {
    let creases = |axis: usize| lines.iter().filter(move |line| line.axis == axis && line.is_crease());
    creases(0).flat_map(|u| creases(1).map(|v| DVec2::new(u.value, v.value))).collect()
}

/// The creases of a face that leave a vertex at `uv` on its border, whose point is `point`.
pub(crate) fn rays_from(skin: &Skin, index: usize, uv: DVec2, point: DVec3, tolerance: f64) -> Vec<Ray> {
    let face = &skin.model().faces[index];
    let (Surface::Spline(surface), [low, high]) = (&face.surface, face.trim.bounds()) else { return Vec::new() };
    let mut rays = Vec::new();
    for &KnotLine { axis, value, .. } in skin.knot_lines[index].iter().filter(|line| line.is_crease()) {
        let (along, mut at) = (DVec2::AXES[1 - axis] * (high - low), uv);
        at[axis] = value;
        for way in [1.0, -1.0].into_iter().filter(|_| surface.point(at).distance(point) <= tolerance) {
            let (near, jet) = (at + along * (BESIDE * way), surface.jet(at + along * (INTO_PATCH * way)));
            if near.clamp(low, high) == near && face.trim.classify(near, surface.point(near)) != Place::Outside {
                let (dt, dtt) = if axis == 0 { (jet.dv, jet.dvv) } else { (jet.du, jet.duu) };
                let (direction, second) = tangent_and_second(&Jet1 { point, dt: dt * way, dtt });
                rays.push(Ray { direction, second_derivative: second, key: key(skin, index, value) });
            }
        }
    }
    rays
}

/// Names the crease at a knot of a face.
fn key(skin: &Skin, face: usize, knot: f64) -> u64 {
    (knot.to_bits() ^ skin.face_key(face)) | 1 << 63 | 1
}

/// The largest break that is no crease, and the pieces of each crease.
pub(crate) fn cut(skin: &Skin, face: usize, surface: &NurbsSurface) -> (f64, Vec<Vec<Part>>) {
    let bounds = skin.model().faces[face].trim.bounds();
    let (creases, kinks): (Vec<_>, Vec<_>) = skin.knot_lines[face].iter().partition(|line| line.is_crease());
    let pieces = creases.into_iter().filter_map(|&KnotLine { axis, value, .. }| {
        let curve = if axis == 0 { surface.curve_at_u(value) } else { surface.curve_at_v(value) }.ok()?;
        let parts = cut_curve(&curve, bounds.map(|uv| uv[1 - axis])).into_iter().map(|mut span| {
            span.kink = if span.kink < MAX_CREASE_KINK { span.kink } else { 0.0 };
            let bounds = Bounds::new(span.obb, NormalCone::ALL, Mask::DOME | Mask::WIRE, skin.face_tolerances[face]);
            let piece = Piece {
                geometry: Geometry::Span(span),
                polyhedral_cone: None,
                revolved_bound: None,
                sheet: skin.is_sheet(face),
            };
            Part { piece, bounds, owner: Owner::Crease(face as u32, axis, value) }
        });
        Some(parts.collect())
    });
    (kinks.iter().map(|line| 2.0 * line.angle).fold(0.0, f64::max), pieces.collect())
}

/// The star at a point of a crease in u, in v or in both.
pub(crate) fn star(skin: &Skin, index: usize, uv: DVec2, creased: [bool; 2], star: &mut Star) {
    let face = &skin.model().faces[index];
    let Surface::Spline(surface) = &face.surface else { return };

    for quadrant in [DVec2::ONE, DVec2::NEG_ONE, DVec2::new(-1.0, 1.0), DVec2::new(1.0, -1.0)] {
        // The shape of the patch that fills this quadrant.
        let mut spans = surface.spans_at(uv);
        (0..2).for_each(|axis| spans[axis] -= usize::from(creased[axis] && quadrant[axis] < 0.0 && spans[axis] > 0));
        let mut jet = surface.patch_jet(spans, uv);
        let widths = DVec2::from([0, 1].map(|k| surface.breaks()[k][spans[k] + 1] - surface.breaks()[k][spans[k]]));
        let speeds = DVec2::new(jet.du.length(), jet.dv.length()) * widths;
        if speeds.min_element() <= BESIDE * BESIDE * speeds.max_element() {
            let step = DVec2::select(creased.into(), quadrant * widths * BESIDE, DVec2::ZERO);
            jet = surface.patch_jet(spans, uv + step);
        }
        let normal = jet.du.cross(jet.dv).normalize_or_zero() * if face.reversed { -1.0 } else { 1.0 };

        // Two opposite quadrants give the rays along the creases, and each gives a fan.
        let ways = [(jet.du * quadrant.x, jet.duu), (jet.dv * quadrant.y, jet.dvv)]
            .map(|(dt, dtt)| tangent_and_second(&Jet1 { point: jet.point, dt, dtt }));
        for axis in (0..2).filter(|&axis| creased[1 - axis] && quadrant.x == quadrant.y) {
            star.rays.push(Ray {
                direction: ways[axis].0,
                second_derivative: ways[axis].1,
                key: key(skin, index, uv[1 - axis]),
            });
        }
        let sides =
            if normal.dot(ways[0].0.cross(ways[1].0)) > 0.0 { [ways[0].0, ways[1].0] } else { [ways[1].0, ways[0].0] };
        star.fans.push(Fan {
            normal,
            sides: Some(sides),
            curvature: shape_operator(&jet, normal),
            key: skin.face_key(index),
        });
        star.outward += normal * if skin.is_sheet(index) { 0.0 } else { angle(sides[0], sides[1]) };
    }
    star.slack = MIN_CREASE;
}
