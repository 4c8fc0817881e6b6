//! Boxes and normal cones in closed form: of pieces of revolution, and of corners.

use crate::groups::nearest_turn;
use crate::thresholds::{HORIZON, HULL_STEP};
use feeler_contact::backend::Mask;
use feeler_geom::{Aabb, DVec2, DVec3, Frame, NormalCone, Obb, PolyhedralCone, normal_cones};
use feeler_nurbs::NurbsSurface;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// The box of what a rectangle of (distance from the axis, height) sweeps over a range of angles.
pub(crate) fn swept_box(frame: &Frame, [start, end]: [f64; 2], [low, high]: [DVec2; 2]) -> Obb {
    let half = (0.5 * (end - start)).min(PI);
    let axes = Frame::from_z_and_x(frame.origin, frame.z, frame.vector(DVec2::from_angle(start + half).extend(0.0)));
    let (back, side) = ((low.x * half.cos()).min(high.x * half.cos()), high.x * half.min(FRAC_PI_2).sin());
    Obb::from_local(&axes, &Aabb::from_points([DVec3::new(back, -side, low.y), DVec3::new(high.x, side, high.y)]))
}

/// The corners of a polygon round an arc of the unit circle: its ends, and where tangents to it meet.
pub(crate) fn arc_hull([start, end]: [f64; 2]) -> impl Iterator<Item = DVec2> + Clone {
    let steps = ((end - start).min(TAU) / HULL_STEP).ceil();
    let half = 0.5 * (end - start).min(TAU) / steps;
    let outer = (0..steps as u32).map(move |k| DVec2::from_angle(start + half * f64::from(2 * k + 1)) / half.cos());
    [start, end].map(DVec2::from_angle).into_iter().chain(outer)
}

/// How far an angle is from a range of angles, in any turn.
pub(crate) fn angle_from([start, end]: [f64; 2], angle: f64) -> f64 {
    let middle = 0.5 * (start + end);
    ((nearest_turn(angle, middle) - middle).abs() - (middle - start)).max(0.0)
}

/// Unit vectors of which each direction with a longitude and a latitude in these ranges is a sum, with weights that are
/// not negative. Latitudes run on over the poles.
pub(crate) fn revolved_hull(frame: &Frame, longitudes: [f64; 2], [low, high]: [f64; 2]) -> Vec<DVec3> {
    // A meridian is a great circle, so it lies between its points.
    let steps = ((high - low).min(TAU) / FRAC_PI_2).ceil();
    let latitudes = (0..=steps as u32).map(|k| low + (high - low).min(TAU) * f64::from(k) / steps.max(1.0));
    let around: Vec<DVec2> = arc_hull(longitudes).collect();
    let parallel = |up: DVec2| around.iter().map(move |out| frame.vector((out * up.x).extend(up.y)).normalize());
    latitudes.map(DVec2::from_angle).flat_map(parallel).collect()
}

/// The cones of the directions, or `band` in place of the cone of revolution if it is the better.
pub(crate) fn cones_or_band(
    directions: &[DVec3],
    band: NormalCone,
    slack: f64,
) -> (NormalCone, Option<PolyhedralCone>) {
    let (cone, polyhedral_cone) = normal_cones(directions, slack);
    (cone.or_band(band.dilated(slack)), polyhedral_cone)
}

/// Bounds the directions with a longitude and a latitude in these ranges. `slack` is added all round.
pub(crate) fn revolved_normals(
    frame: &Frame,
    longitudes: [f64; 2],
    latitudes: [f64; 2],
    slack: f64,
) -> (NormalCone, Option<PolyhedralCone>) {
    let (low, high) = (angle_from(latitudes, FRAC_PI_2), PI - angle_from(latitudes, -FRAC_PI_2));
    cones_or_band(&revolved_hull(frame, longitudes, latitudes), NormalCone { axis: frame.z, low, high }, slack)
}

/// The corners of the cone of directions within a right angle of the unit vector `axis` that lean towards none of
/// `leaving` by more than about `slack`. There are none if it is empty.
pub(crate) fn polar_cone(axis: DVec3, leaving: impl IntoIterator<Item = DVec3>, slack: f64) -> Vec<DVec3> {
    let (x, y) = axis.any_orthonormal_pair();
    let mut polygon = [x, y, -x, -y].map(|corner| corner + axis * HORIZON).to_vec();

    // Each direction cuts off what leans towards it, by Sutherland and Hodgman's rule.
    for direction in leaving {
        let lean = |corner: DVec3| corner.dot(direction - axis * slack);
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            kept.extend((lean(from) <= 0.0).then_some(from));
            if (lean(from) <= 0.0) != (lean(to) <= 0.0) {
                kept.push((from * lean(to).abs() + to * lean(from).abs()).normalize_or(from));
            }
        }
        polygon = kept;
    }
    polygon.into_iter().map(DVec3::normalize).collect()
}

/// The mask of something whose two principal curvatures are at most these.
pub(crate) fn curvature_mask(lesser: f64, greater: f64) -> Mask {
    match (lesser > 0.0, greater > 0.0) {
        (true, _) => Mask::DOME,
        (false, true) => Mask::SADDLE,
        (false, false) => Mask::FLAT,
    }
}

/// The bytes of a surface's control net and Bézier patches.
pub(crate) fn net_memory(surface: &NurbsSurface) -> usize {
    let patches: usize =
        (0..2).map(|axis| (surface.breaks()[axis].len() - 1) * (surface.degrees()[axis] + 1)).product();
    32 * (patches + surface.control_points().len())
}
