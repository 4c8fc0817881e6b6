//! Knot lines along which a spline face breaks. They are edges that the file does not list.

use super::stars::{shape_operator, tangent_and_bend};
use super::{Owner, Part, Skin};
use crate::carrier::Surface;
use crate::model::Face;
use crate::trim::Place;
use feeler_contact::internal::{Bounds, Fan, Geometry, Mask, Piece, Ray, Star, cut_curve};
use feeler_geom::internal::{Jet1, Zone, angle};
use feeler_geom::{DVec2, DVec3};
use feeler_nurbs::internal::SurfacePatches;
use feeler_nurbs::{NurbsCurve, NurbsSurface};

/// A smaller break of the normal is left to the patches on either side, which forgive it.
const MIN_CREASE: f64 = 1e-6;

/// A knot line that is repeated as often as the degree, and the largest angle between the normals on its two sides.
struct Line {
    axis: usize,
    value: f64,
    /// The row or column of the net that it runs through.
    index: usize,
    angle: f64,
}

fn lines(surface: &NurbsSurface, [low, high]: [DVec2; 2]) -> Vec<Line> {
    let mut lines = Vec::new();
    for axis in 0..2 {
        let (knots, degree, along) = (surface.knots()[axis], surface.degrees()[axis], surface.breaks()[1 - axis]);
        for (index, run) in knots[1..]
            .windows(degree)
            .enumerate()
            .filter(|(_, run)| run[0] == run[degree - 1] && low[axis] < run[0] && run[0] < high[axis])
        {
            let places =
                along.windows(2).flat_map(|span| [0.2, 0.8].map(|share| span[0] + share * (span[1] - span[0])));
            let breaks = places.map(|t| {
                let uv = if axis == 0 { DVec2::new(run[0], t) } else { DVec2::new(t, run[0]) };
                let [after, before] = [0, 1].map(|back| {
                    let mut spans = surface.spans_at(uv);
                    spans[axis] -= back;
                    let jet = surface.patch_jet(spans, uv);
                    jet.du.cross(jet.dv).normalize_or_zero()
                });
                angle(before, after)
            });
            lines.push(Line { axis, value: run[0], index, angle: breaks.fold(0.0, f64::max) });
        }
    }
    lines
}

pub(super) fn is_creased(face: &Face) -> bool {
    matches!(&face.surface, Surface::Spline(surface) if lines(surface, face.trim.bounds()).iter().any(|line| line.angle >= MIN_CREASE))
}

/// Where two creases of the face cross.
pub(super) fn crossings(surface: &NurbsSurface, bounds: [DVec2; 2]) -> Vec<DVec2> {
    let (in_u, in_v): (Vec<_>, Vec<_>) =
        lines(surface, bounds).into_iter().filter(|line| line.angle >= MIN_CREASE).partition(|line| line.axis == 0);
    in_u.iter().flat_map(|u| in_v.iter().map(|v| DVec2::new(u.value, v.value))).collect()
}

/// The creases of a face that leave a vertex at `uv` on its border, whose point is `point`.
pub(super) fn rays_from(skin: &Skin, index: usize, uv: DVec2, point: DVec3, tolerance: f64) -> Vec<Ray> {
    let face = &skin.model().faces[index];
    let (Surface::Spline(surface), [low, high]) = (&face.surface, face.trim.bounds()) else { return Vec::new() };
    let mut rays = Vec::new();
    for Line { axis, value, .. } in lines(surface, [low, high]).into_iter().filter(|line| line.angle >= MIN_CREASE) {
        let (along, mut at) = (DVec2::AXES[1 - axis] * (high - low), uv);
        at[axis] = value;
        for way in [1.0, -1.0].into_iter().filter(|_| surface.point(at).distance(point) <= tolerance) {
            let (near, jet) = (at + along * (1e-4 * way), surface.jet(at + along * (1e-9 * way)));
            if near.clamp(low, high) == near && face.trim.classify(near, surface.point(near)) != Place::Outside {
                let (dt, dtt) = if axis == 0 { (jet.dv, jet.dvv) } else { (jet.du, jet.duu) };
                let (direction, bend) = tangent_and_bend(&Jet1 { point, dt: dt * way, dtt });
                rays.push(Ray { direction, bend, key: key(skin, index, value) });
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
pub(super) fn cut(skin: &Skin, face: usize, surface: &NurbsSurface) -> (f64, Vec<Vec<Part>>) {
    let bounds = skin.model().faces[face].trim.bounds();
    let (creases, kinks): (Vec<_>, Vec<_>) =
        lines(surface, bounds).into_iter().partition(|line| line.angle >= MIN_CREASE);
    let [rows, columns] = [0, 1].map(|axis| surface.knots()[axis].len() - surface.degrees()[axis] - 1);
    let pieces = creases.iter().filter_map(|&Line { axis, value, index, .. }| {
        let (count, first, stride) = if axis == 0 { (columns, index * columns, 1) } else { (rows, index, columns) };
        let (points, weights) =
            (0..count).map(|k| first + k * stride).map(|k| (surface.control_points()[k], surface.weights()[k])).unzip();
        let curve =
            NurbsCurve::rational(surface.degrees()[1 - axis], surface.knots()[1 - axis].to_vec(), points, weights)
                .ok()?;
        let parts = cut_curve(&curve, bounds.map(|uv| uv[1 - axis])).into_iter().map(|mut span| {
            // Where it breaks itself, there is a corner.
            span.kink = if span.kink < 1e-3 { span.kink } else { 0.0 };
            let bounds = Bounds::new(span.obb, Zone::ALL, Mask::DOME | Mask::WIRE, skin.face_tolerances[face]);
            let piece = Piece { geometry: Geometry::Span(span), pyramid: None, ring: None, sheet: skin.is_sheet(face) };
            Part { piece, bounds, owner: Owner::Crease(face as u32, axis, value) }
        });
        Some(parts.collect())
    });
    (kinks.iter().map(|line| 2.0 * line.angle).fold(0.0, f64::max), pieces.collect())
}

/// The star at a point of a crease in u, in v or in both.
pub(super) fn star(skin: &Skin, index: usize, uv: DVec2, creased: [bool; 2], star: &mut Star) {
    let face = &skin.model().faces[index];
    let Surface::Spline(surface) = &face.surface else { return };

    for quadrant in [DVec2::ONE, DVec2::NEG_ONE, DVec2::new(-1.0, 1.0), DVec2::new(1.0, -1.0)] {
        let mut spans = surface.spans_at(uv);
        (0..2).for_each(|axis| spans[axis] -= usize::from(creased[axis] && quadrant[axis] < 0.0 && spans[axis] > 0));
        let jet = surface.patch_jet(spans, uv);
        let normal = jet.du.cross(jet.dv).normalize_or_zero() * if face.reversed { -1.0 } else { 1.0 };
        let ways = [(jet.du * quadrant.x, jet.duu), (jet.dv * quadrant.y, jet.dvv)]
            .map(|(dt, dtt)| tangent_and_bend(&Jet1 { point: jet.point, dt, dtt }));
        for axis in (0..2).filter(|&axis| creased[1 - axis] && quadrant.x == quadrant.y) {
            star.rays.push(Ray { direction: ways[axis].0, bend: ways[axis].1, key: key(skin, index, uv[1 - axis]) });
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
