//! What leaves a point of a mesh, in the form that contacts are judged in.

use super::element::Element;
use crate::Mesh;
use crate::nearest::{NEXT, PREVIOUS, on_triangle, sound_normal};
use crate::thresholds::{MAX_SLOPE_ERROR, REGION_PHASE, REGION_STEPS};
use crate::topology::{Role, Surface, next_corner};
use feeler_contact::backend::{Fan, Ray, Star};
use feeler_geom::{DMat3, DVec3};

/// How many triangles without area may lie in a row before the search beyond them ends.
const MAX_DETOUR: u32 = 4;
/// Marks the key of a ray.
const RAY: u64 = 1 << 32;

impl Mesh {
    /// Fills the clear star of a point of an element. Its keys are provisional: see [`Mesh::region`].
    #[inline]
    pub(crate) fn fill_star(&self, element: Element, point: DVec3, star: &mut Star) {
        let mut filler =
            Filler { surface: &self.surface, point, round_off: self.round_off(), star, shortest_sq: f64::MAX };
        match element {
            Element::Vertex(corner) => {
                let vertex = self.surface.at(corner);
                self.surface
                    .star(vertex)
                    .iter()
                    .for_each(|&corner| filler.wedge(corner, self.surface.on_rim[vertex as usize]));
            }
            Element::Edge(side) => {
                let along = self.surface.point(next_corner(side)) - self.surface.point(side);
                filler.ray(side, along);
                filler.ray(side, -along);
                self.surface.fan(side).for_each(|mate| filler.half(mate, 0));
            }
            Element::Face(triangle) => {
                let [a, b, c] = self.surface.corners(triangle);
                let normal = sound_normal(&[a, b, c]);
                let longest_sq = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
                filler.shortest_sq = normal.length_squared() / longest_sq;
                filler.fan(triangle, normal.normalize_or(DVec3::Z), None, 1.0);
            }
        }
        // Coordinates that are off by the tolerance tilt a short edge most.
        let shortest = filler.shortest_sq.sqrt();
        star.slack = ((self.options.tolerance + self.round_off()) / shortest).min(MAX_SLOPE_ERROR);
        if let Some(crack) = self.crack {
            self.reach_across_seam(element, point, crack, star);
        }
    }

    /// At a fold, makes the star's outside the side that `towards` is on if that is out of the material, and else the
    /// other. Without a direction, the star's own is tried.
    #[inline]
    pub(crate) fn orient_star(&self, element: Element, point: DVec3, towards: DVec3, star: &mut Star) {
        if self.is_folded(element.triangle())
            && let Some(way) = towards.try_normalize().or(star.outward.try_normalize())
        {
            star.outward = if self.is_outwards(point, way) { way } else { -way };
        }
    }

    /// At a seam the surface goes on in triangles that share no edge with the element. Adds the ways to their corners.
    #[cold]
    fn reach_across_seam(&self, element: Element, point: DVec3, crack: f64, star: &mut Star) {
        let surface = &self.surface;
        let at_seam = match element {
            Element::Vertex(corner) => surface.on_rim[surface.at(corner) as usize],
            Element::Edge(side) => surface.is_open(side),
            Element::Face(_) => false,
        };
        if !at_seam || surface.role(element.triangle()) != Role::Solid {
            return;
        }
        let reach = 2.0 * crack + self.tolerance();
        self.tree.near_point(point, reach, &mut |triangle| {
            let (corners, vertices) = (surface.corners(triangle), surface.triangles[triangle as usize]);
            let is_own = element.corners().all(|corner| vertices.contains(&surface.at(corner)));
            let foot = on_triangle(&corners, point).point;
            if !is_own && surface.role(triangle) == Role::Solid && foot.distance(point) <= reach {
                for (side, corner) in (3 * triangle..).zip(corners).filter(|(_, corner)| corner.distance(foot) > reach)
                {
                    let direction = (corner - foot).normalize();
                    star.rays.push(Ray { direction, second_derivative: DVec3::ZERO, key: RAY | u64::from(side) });
                }
                star.outward += sound_normal(&corners).normalize_or_zero() * std::f64::consts::FRAC_PI_2;
            }
            reach
        });
    }

    /// Turns a provisional key into one that names a whole flat region or straight line.
    pub(crate) fn region(&self, key: u64) -> u64 {
        let surface = &self.surface;
        let plane = |triangle: u32| match self.flats.get(triangle as usize) {
            Some(&flat) => u64::from(flat),
            None => {
                let normal = upward(surface.area_vector(triangle));
                mix(
                    mix(0, normal),
                    normal * normal.dot(surface.point(3 * triangle) - self.tree.origin) / self.tree.unit,
                )
            }
        };
        if key == u64::MAX {
            key
        } else if key & RAY == 0 {
            plane(key as u32) & (u64::MAX >> 2)
        } else {
            let side = key as u32;
            let direction = upward(surface.point(next_corner(side)) - surface.point(side));
            let moment = direction.cross(surface.point(side) - self.tree.origin) / self.tree.unit;
            let planes = surface.fan(side).fold(0, |sum: u64, mate| sum.wrapping_add(plane(mate / 3)));
            mix(mix(planes, direction), moment) >> 2 | 1 << 62
        }
    }

    /// Labels each triangle with the first of the flat region that it hangs together with. After a deformation there are
    /// no labels, and a plane names a region by itself.
    pub(crate) fn label_flats(&mut self) {
        let (surface, tolerance) = (&self.surface, 2.0 * self.tolerance());
        let mut flats = vec![u32::MAX; surface.triangles.len()];
        let mut open = Vec::new();
        for seed in 0..flats.len() as u32 {
            if flats[seed as usize] != u32::MAX {
                continue;
            }
            flats[seed as usize] = seed;

            // The plane is that of the largest triangle so far, whose normal rounding has harmed least.
            let (mut origin, mut normal) = (surface.point(3 * seed), surface.area_vector(seed));
            open.push(seed);
            while let Some(triangle) = open.pop() {
                for other in (3 * triangle..3 * triangle + 3).filter_map(|side| surface.twin(side)).map(|twin| twin / 3)
                {
                    if flats[other as usize] != u32::MAX {
                        continue;
                    }
                    let (own, apex) = (surface.area_vector(other), surface.point(3 * other));
                    let (least, most) = (
                        normal.length_squared().min(own.length_squared()),
                        normal.length_squared().max(own.length_squared()),
                    );
                    let tilt_sq = own.cross(normal).length_squared();

                    // A tilt that a corner off by the tolerance explains, on the smaller of the two.
                    let reach_sq = surface
                        .corners(other)
                        .iter()
                        .fold(0.0, |most, corner| corner.distance_squared(origin).max(most));
                    let explained = (tolerance * tolerance * reach_sq).min(MAX_SLOPE_ERROR * MAX_SLOPE_ERROR * least);
                    if tilt_sq <= explained * most && own.dot(normal) >= 0.0 && most > 0.0 {
                        flats[other as usize] = seed;
                        open.push(other);
                        if own.length_squared() > normal.length_squared() {
                            (origin, normal) = (apex, own);
                        }
                    }
                }
            }
        }
        self.flats = flats;
    }
}

/// One of the two unit directions of a line, chosen by a direction that no model is likely to be square to.
pub(crate) fn upward(vector: DVec3) -> DVec3 {
    vector.normalize_or_zero() * 1f64.copysign(vector.dot(DVec3::new(0.5377, 0.3188, 0.7805)))
}

/// Hashes a vector of about unit size, rounded so that round numbers lie far from a step.
fn mix(hash: u64, vector: DVec3) -> u64 {
    let step = |hash: u64, value: f64| {
        (hash ^ (value * REGION_STEPS + REGION_PHASE).floor() as i64 as u64)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(29)
    };
    vector.to_array().into_iter().fold(hash.wrapping_mul(0xbf58_476d_1ce4_e5b9), step)
}

struct Filler<'a> {
    surface: &'a Surface,
    point: DVec3,
    round_off: f64,
    star: &'a mut Star,
    shortest_sq: f64,
}

impl Filler<'_> {
    #[inline]
    fn ray(&mut self, side: u32, along: DVec3) -> DVec3 {
        let length_sq = along.length_squared();
        if length_sq <= self.round_off * self.round_off {
            return DVec3::ZERO;
        }
        self.shortest_sq = self.shortest_sq.min(length_sq);
        let direction = along / length_sq.sqrt();
        self.star.rays.push(Ray { direction, second_derivative: DVec3::ZERO, key: RAY | u64::from(side) });
        direction
    }

    #[inline]
    fn fan(&mut self, triangle: u32, normal: DVec3, sides: Option<[DVec3; 2]>, angle: f64) {
        self.star.fans.push(Fan { normal, sides, curvature: DMat3::ZERO, key: triangle.into() });
        if self.surface.role(triangle) == Role::Solid {
            self.star.outward += normal * angle;
        }
    }

    /// The triangle of a corner that is at the point. Away from a rim, each edge is the first side of one wedge.
    #[inline]
    fn wedge(&mut self, corner: u32, rim: bool) {
        let (triangle, k) = (corner / 3, (corner % 3) as usize);
        let corners = self.surface.corners(triangle);
        let (first, last) = (corners[NEXT[k]] - corners[k], corners[PREVIOUS[k]] - corners[k]);
        let from = self.ray(corner, first);
        let to = if rim { self.ray(3 * triangle + PREVIOUS[k] as u32, last) } else { last.normalize_or_zero() };
        match sound_normal(&corners).try_normalize() {
            Some(normal) if self.surface.role(triangle) != Role::Spare => {
                self.fan(triangle, normal, Some([from, to]), angle_between(from, to));
            }
            Some(_) => {}
            None => self.detour(next_corner(corner), 0),
        }
    }

    /// The triangle of a side that runs through the point.
    #[inline]
    fn half(&mut self, side: u32, detours: u32) {
        let (triangle, k) = (side / 3, (side % 3) as usize);
        let corners = self.surface.corners(triangle);
        let (along, normal) = (corners[NEXT[k]] - corners[k], sound_normal(&corners));
        if normal == DVec3::ZERO {
            self.detour(next_corner(side), detours);
            self.detour(next_corner(next_corner(side)), detours);
        } else if self.surface.role(triangle) != Role::Spare {
            self.shortest_sq = self.shortest_sq.min(normal.length_squared() / along.length_squared());
            let along = along.normalize();
            self.fan(triangle, normal.normalize(), Some([along, -along]), std::f64::consts::PI);
        }
    }

    /// A triangle without area hides those beyond it, as where it patches a T-junction. Takes the ones across a side
    /// that runs through the point.
    #[cold]
    fn detour(&mut self, side: u32, detours: u32) {
        let surface = self.surface;
        let (from, to) = (surface.point(side) - self.point, surface.point(next_corner(side)) - self.point);
        if detours < MAX_DETOUR && from.dot(to) < 0.0 {
            surface.fan(side).skip(1).take(2).for_each(|mate| self.half(mate, detours + 1));
        }
    }
}

/// The angle between unit vectors, within 1e-4. It only weighs normals, and is far cheaper than the arc cosine.
#[inline]
fn angle_between(from: DVec3, to: DVec3) -> f64 {
    let cos = from.dot(to);
    let x = cos.abs().min(1.0);
    let acute = (1.0 - x).sqrt() * (1.570_728_8 + x * (-0.212_114_4 + x * (0.074_261 - 0.018_729_3 * x)));
    if cos < 0.0 { std::f64::consts::PI - acute } else { acute }
}
