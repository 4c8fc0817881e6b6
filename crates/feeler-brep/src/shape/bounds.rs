//! Boxes of pieces of revolution, and bounds of normals from samples.

use feeler_contact::internal::Mask;
use feeler_geom::internal::{Frame, Obb, Pyramid, Zone, angle};
use feeler_geom::{Aabb, DVec2, DVec3};
use feeler_nurbs::NurbsSurface;
use feeler_nurbs::internal::SurfacePatches;
use std::f64::consts::{FRAC_PI_2, PI};

/// A piece of revolution that turns less than this is as well bounded by its box as by a ring.
pub(super) const RING_FROM: f64 = 0.7;

/// The box of what a rectangle of (distance from the axis, height) sweeps over a range of angles.
pub(super) fn swept_box(frame: &Frame, [start, end]: [f64; 2], [low, high]: [DVec2; 2]) -> Obb {
    let half = (0.5 * (end - start)).min(PI);
    let axes = Frame::from_z_and_x(frame.origin, frame.z, frame.vector(DVec2::from_angle(start + half).extend(0.0)));
    let (back, side) = ((low.x * half.cos()).min(high.x * half.cos()), high.x * half.min(FRAC_PI_2).sin());
    Obb::from_local(&axes, &Aabb::from_points([DVec3::new(back, -side, low.y), DVec3::new(high.x, side, high.y)]))
}

/// Bounds a family of arcs of normals. Each row holds samples along one great circle, and the rows are evenly spaced
/// samples of a smooth family. If that turns about `axis`, a band is tried too. `slack` is added all round.
pub(super) fn normal_bounds(rows: &[Vec<DVec3>], axis: Option<DVec3>, slack: f64) -> (Zone, Option<Pyramid>) {
    // A sample's distance from the middle of its neighbours is about four times what the family bulges between samples.
    let triples =
        rows.windows(3).flat_map(|three| (0..three[1].len()).map(move |k| [three[0][k], three[1][k], three[2][k]]));
    let bulge = triples.map(|[a, b, c]| b.distance((a + c).normalize_or(-b))).fold(0.0, f64::max);
    let all: Vec<DVec3> = rows.concat();
    let pyramid = Pyramid::around(&all).and_then(|pyramid| pyramid.dilated(0.6 * bulge + slack));
    let cone = Zone::around(all.iter().map(|&normal| Zone::cone(normal, 0.0)), []).dilated(0.6 * bulge + slack);
    let cone = if cone.is_pointed() { cone } else { Zone::ALL };
    let Some(axis) = axis.filter(|_| cone.high > 0.5) else { return (cone, pyramid) };
    let steps = rows.iter().flat_map(|row| row.iter().zip(&row[1.min(row.len() - 1)..]));
    let band = Zone::about(axis, steps.map(|(&a, &b)| Zone::cone((a + b).normalize_or(a), 0.5 * angle(a, b))));
    let pairs = rows.windows(2).flat_map(|two| two[0].iter().zip(&two[1]));
    let band = band.dilated(pairs.map(|(&a, &b)| (angle(axis, a) - angle(axis, b)).abs()).fold(0.0, f64::max) + slack);
    (if band.dilated(0.3).area() < cone.dilated(0.3).area() { band } else { cone }, pyramid)
}

/// The mask of something whose two principal curvatures are at most these.
pub(super) fn curvature_mask(lesser: f64, greater: f64) -> Mask {
    match (lesser > 0.0, greater > 0.0) {
        (true, _) => Mask::DOME,
        (false, true) => Mask::SADDLE,
        (false, false) => Mask::FLAT,
    }
}

/// The bytes of a surface's control net and Bézier patches.
pub(super) fn net_memory(surface: &NurbsSurface) -> usize {
    let patches: usize =
        (0..2).map(|axis| (surface.breaks()[axis].len() - 1) * (surface.degrees()[axis] + 1)).product();
    32 * (patches + surface.control_points().len())
}
