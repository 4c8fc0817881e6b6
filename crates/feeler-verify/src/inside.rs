//! What is inside a body, by counting where a ray leaves and enters it.
//!
//! A cell ahead of the ray's start is crossed as often, with signs, as the quadrilateral of its corners is, if the ray
//! passes no side of that nearer than the cell's warp: the one then bends into the other without its outline meeting
//! the ray. Other cells are halved. A ray that grazes an edge is given up for another.

use crate::assembly::{Assembly, Element, Skin};
use crate::cells::Cells;
use crate::thresholds::{GRAZE, MAX_CELLS_OF_RAY, MAX_RAYS};
use feeler_geom::{Aabb, DVec2, DVec3, Frame, Pose, Rng};

/// How many times the closed shells of the assembly wind round a point: 0 outside, and 1 in plain material. Radii and
/// convex shapes do not count, since the distance to those is zero inside. There is no answer on the boundary.
pub fn winding(cells: &mut Cells, assembly: &Assembly, point: DVec3) -> Option<i32> {
    let holds = |aabb: &Aabb, point: DVec3| aabb.min.cmple(point).all() && point.cmple(aabb.max).all();
    let parts = assembly.tree.items_where(|aabb| holds(aabb, point)).into_iter();
    let parts = parts.map(|part| &assembly.parts[part as usize]).filter(|(skin, _)| skin.has_material);
    parts.map(|(skin, frame)| skin_winding(cells, skin, frame.local_point(point))).sum()
}

/// A point of one assembly that lies in the material of the other, in the frame of `a`, given that their skins are
/// apart. The error is a point about which the rays could not decide.
pub fn buried_point(cells: &mut Cells, a: &Assembly, b: &Assembly, b_in_a: Pose) -> Result<Option<DVec3>, DVec3> {
    for (inner, inner_in_a, outer, a_in_outer) in
        [(b, b_in_a, a, Pose::IDENTITY), (a, Pose::IDENTITY, b, b_in_a.inverse())]
    {
        for (skin, frame) in &inner.parts {
            for &seed in &skin.sketch.seeds {
                let point = inner_in_a.transform_point(frame.point(seed));
                if winding(cells, outer, a_in_outer.transform_point(point)).ok_or(point)? > 0 {
                    return Ok(Some(point));
                }
            }
        }
    }
    Ok(None)
}

/// Two rays must agree, since one may slip through a crack in a mesh.
fn skin_winding(cells: &mut Cells, skin: &Skin, point: DVec3) -> Option<i32> {
    let (mut rng, mut counts) = (Rng::new(0), Vec::new());
    for _ in 0..MAX_RAYS {
        let ray = Frame::from_z_and_x(point, rng.direction(), DVec3::X);
        match crossings(cells, skin, &ray) {
            Some(count) if counts.contains(&count) => return Some(count),
            count => counts.extend(count),
        }
    }
    None
}

/// The exits less the entries along the z axis of `ray`, unless it grazes something.
fn crossings(cells: &mut Cells, skin: &Skin, ray: &Frame) -> Option<i32> {
    let whole = skin.tree.aabb(crate::tree::Tree::ROOT);
    let graze = GRAZE * whole.min.abs().max(whole.max.abs()).length();
    let is_hit = |aabb: &Aabb| {
        let [from, to] = [aabb.min - graze, aabb.max + graze].map(|corner| (corner - ray.origin) / ray.z);
        from.min(to).max_element().max(0.0) <= from.max(to).min_element()
    };

    let (mut count, mut open) = (0, Vec::new());
    for element in skin.tree.items_where(is_hit) {
        match skin.elements[element as usize] {
            Element::Triangle(index) if skin.sketch.triangles[index as usize].bounds_material => {
                let corners = skin.sketch.triangles[index as usize].corners;
                count += triangle_crossing(corners.map(|corner| ray.local_point(corner)), graze)?;
            }
            Element::Tile(face, _) if skin.sketch.faces[face as usize].outward != 0 => {
                open.extend(cells.whole_tile(skin, element));
            }
            _ => {}
        }
    }

    for _ in 0..MAX_CELLS_OF_RAY {
        let Some(index) = open.pop() else { return Some(count) };
        let cell = &cells.patches[index as usize];
        let seen = Aabb::from_points(cell.hull.iter().map(|&point| ray.local_point(point))).grown(graze);
        if seen.min.truncate().max_element() > 0.0 || seen.max.min_element() < 0.0 {
            continue;
        }
        let outline = cell.corners.map(|corner| ray.local_point(corner).truncate());
        match turns(&outline, cell.warp + graze).filter(|_| cell.is_whole() && seen.min.z > 0.0) {
            Some(turns) => count += turns * skin.sketch.faces[cell.face as usize].outward,
            None if cell.can_split() && cell.lengths().max_element() > graze => {
                let axis = cell.lengths().max_position();
                open.extend(cells.patch_halves(skin, index, axis).into_iter().flatten());
            }
            None => return None,
        }
    }
    None
}

/// 1 or -1 if the positive z axis passes through the triangle along or against its normal, and else 0.
fn triangle_crossing([a, b, c]: [DVec3; 3], graze: f64) -> Option<i32> {
    let turns = turns(&[a, b, c].map(DVec3::truncate), graze)?;
    if turns == 0 {
        return Some(0);
    }
    let ahead = a.dot((b - a).cross(c - a).normalize_or_zero()) * f64::from(turns);
    (ahead.abs() > graze).then_some(if ahead > 0.0 { turns } else { 0 })
}

/// How often a polygon runs anticlockwise round the origin, unless a side comes within `margin` of that.
fn turns(polygon: &[DVec2], margin: f64) -> Option<i32> {
    let mut turns = 0;
    for (index, &from) in polygon.iter().enumerate() {
        let to = polygon[(index + 1) % polygon.len()];
        let side = to - from;
        let share = if side == DVec2::ZERO { 0.0 } else { (-from.dot(side) / side.length_squared()).clamp(0.0, 1.0) };
        if (from + side * share).length() <= margin {
            return None;
        }
        let rises = to.y > 0.0;
        if (from.y > 0.0) != rises && (from.perp_dot(side) > 0.0) == rises {
            turns += if rises { 1 } else { -1 };
        }
    }
    Some(turns)
}
