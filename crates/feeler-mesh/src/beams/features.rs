//! The beam of each face, edge and vertex, worked out in `f64`.
//!
//! A direction passes for a normal if nothing round the feature rises along it by more than [`CLEAR_SLOPE`].

use super::{Beam, Link, Normals};
use crate::Mesh;
use crate::lanes::bits;
use crate::nearest::{NEXT, sound_normal};
use crate::shape::element::{BACK, Element};
use crate::thresholds::{CLEAR_SLOPE, GRAPH_COS, HUB, KNIFE_COS, WIDEST_ARC};
use crate::topology::previous_corner;
use feeler_geom::{DVec2, DVec3};
use smallvec::SmallVec;

/// The slopes and the least component of every direction, and of all that are square to x.
const SPHERE: DVec3 = DVec3::new(1.0, 1.0, -1.0);
const CIRCLE: DVec3 = DVec3::new(0.0, 1.0, -1.0);

pub(super) type Features = Vec<(Beam, Link)>;

struct Lister<'a> {
    mesh: &'a Mesh,
    normals: Normals,
    /// The unit normal of each triangle, or zero.
    faces: Vec<DVec3>,
    found: Features,
}

/// The vertices, the edges and the faces that may hold a contact, each with its leaf.
pub(super) fn all(mesh: &Mesh, normals: Normals) -> Features {
    let (surface, triangles) = (&mesh.surface, 0..mesh.facets.len() as u32);
    let faces = triangles.clone().map(|one| sound_normal(&surface.corners(one)).normalize_or_zero()).collect();
    let mut lister = Lister { mesh, normals, faces, found: Default::default() };
    for triangle in triangles {
        let sides: &[f64] = if mesh.is_two_sided(triangle) { &[1.0, -1.0] } else { &[1.0] };
        for k in bits(surface.owned(triangle)) {
            // What lies within a flat region adds nothing to its faces.
            match Element::of_leaf(8 * triangle + k as u32) {
                Element::Face(_) => lister.face(triangle, sides),
                element if mesh.is_flat(element) => {}
                Element::Edge(side) => lister.edge(side, sides),
                Element::Vertex(corner) => lister.vertex(corner, sides),
            }
        }
    }
    lister.found
}

impl Lister<'_> {
    /// Adds the beam of a box about `center`. `x` and `z` are of unit length and square to each other.
    fn push(&mut self, leaf: u32, center: DVec3, [x, z]: [DVec3; 2], half: DVec2, cone: DVec3) {
        let tree = &self.mesh.tree;
        let beam = Beam {
            center: tree.local(center),
            x: x.as_vec3(),
            z: z.as_vec3(),
            half: (half / tree.unit).extend(0.0).as_vec3(),
            cone: cone.as_vec3(),
        };
        self.found.push((beam, Link::new(leaf, Element::of_leaf(leaf).dimension())));
    }

    /// Adds the beams of an edge along x, whose normals turn to either side of z as far as this sine.
    fn push_arc(&mut self, leaf: u32, center: DVec3, [x, z]: [DVec3; 2], half: DVec2, sin: f64) {
        let cone = |sin: f64| DVec3::new(0.0, sin, (1.0 - sin * sin).sqrt());
        if sin <= WIDEST_ARC {
            return self.push(leaf, center, [x, z], half, cone(sin));
        }
        let (angle, pieces) = (sin.asin(), (sin.asin() / WIDEST_ARC).ceil());
        for piece in 0..pieces as u32 {
            let (aside, ahead) = (angle * (f64::from(2 * piece + 1) / pieces - 1.0)).sin_cos();
            self.push(leaf, center, [x, z * ahead + z.cross(x) * aside], half, cone((angle / pieces).sin()));
        }
    }

    fn face(&mut self, triangle: u32, sides: &[f64]) {
        let (corners, z) = (self.mesh.surface.corners(triangle), self.faces[triangle as usize]);
        if z == DVec3::ZERO {
            return;
        }

        // The third corner lies over the longest side.
        let length_sq = |k: usize| corners[k].distance_squared(corners[NEXT[k]]);
        let longest = (1..3).fold(0, |longest, k| if length_sq(k) > length_sq(longest) { k } else { longest });
        let (from, to, length) = (corners[longest], corners[NEXT[longest]], length_sq(longest).sqrt());
        let x = (to - from) / length;
        let height = (corners[NEXT[NEXT[longest]]] - from).dot(z.cross(x));
        let center = from.midpoint(to) + z.cross(x) * (0.5 * height);
        for &side in sides {
            let leaf = if side > 0.0 { Element::Face(triangle).leaf() } else { 8 * triangle + BACK };
            self.push(leaf, center, [x, z * side], 0.5 * DVec2::new(length, height.abs()), DVec3::Z);
        }
    }

    fn edge(&mut self, side: u32, sides: &[f64]) {
        let (surface, leaf) = (&self.mesh.surface, Element::Edge(side).leaf());
        let (from, along) = (surface.point(side), surface.along(side));
        let Some(x) = along.try_normalize() else { return };
        let (center, half) = (from + 0.5 * along, DVec2::X * (0.5 * along.length()));

        // The unit direction in which a face leaves the edge.
        let wing = |side: u32| {
            let across = (surface.point(previous_corner(side)) - from).reject_from_normalized(x);
            (self.faces[(side / 3) as usize] != DVec3::ZERO).then(|| across.normalize())
        };
        match (wing(side), surface.twin(side).map(wing)) {
            // Between two faces the normals fill an arc on the convex side, or within the slack on both.
            (Some(first), Some(Some(second))) if first.dot(second) < KNIFE_COS => {
                let mean = x.cross(first - second).normalize();
                let front = mean * mean.dot(self.faces[(side / 3) as usize]).signum();
                for z in sides.iter().map(|&side| front * side) {
                    let rise = z.dot(first);
                    if rise <= CLEAR_SLOPE || self.normals == Normals::Blended {
                        let slope = (rise.abs() + CLEAR_SLOPE).min(1.0);
                        self.push_arc(leaf, center, [x, z], half, slope);
                    }
                }
            }
            (Some(only), None) if surface.is_open(side) => {
                self.push_arc(leaf, center, [x, -only], half, 1.0);
            }
            _ => self.push(leaf, center, [x, x.any_orthonormal_vector()], half, CIRCLE),
        }
    }

    /// Where the normals of all faces at a vertex lie in a cone narrower than a half-space, the surface is a graph of
    /// bounded slope there, and so is any plane that supports it. The cone and its opposite then hold all its normals.
    fn vertex(&mut self, corner: u32, sides: &[f64]) {
        let (surface, leaf) = (&self.mesh.surface, Element::Vertex(corner).leaf());
        let (point, star) = (surface.point(corner), surface.star(surface.at(corner)));
        let faces = || star.iter().map(|corner| self.faces[(corner / 3) as usize]);
        let mean = faces().sum::<DVec3>().normalize_or(DVec3::Z);
        let cos = faces().fold(1.0, |least, normal| normal.dot(mean).min(least)) - CLEAR_SLOPE;
        if cos < GRAPH_COS || surface.on_rim[surface.at(corner) as usize] {
            return self.rough_vertex(corner);
        }

        let sin = (1.0 - cos * cos).sqrt();
        for z in sides.iter().map(|&side| mean * side) {
            if self.normals == Normals::Blended || star.len() > HUB {
                self.push(leaf, point, [z.any_orthonormal_vector(), z], DVec2::ZERO, DVec3::new(sin, sin, cos));
                continue;
            }

            self.push_pyramid(corner, z, sin / cos);
        }
    }

    /// A vertex at a rim or a spike may have normals anywhere, so they are looked for through each face of a cube.
    fn rough_vertex(&mut self, corner: u32) {
        let surface = &self.mesh.surface;
        let star = surface.star(surface.at(corner));
        if self.normals == Normals::Blended || star.len() > HUB || !star.iter().any(|at| surface.is_proper(at / 3)) {
            let leaf = Element::Vertex(corner).leaf();
            return self.push(leaf, surface.point(corner), [DVec3::X, DVec3::Z], DVec2::ZERO, SPHERE);
        }
        DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).for_each(|z| self.push_pyramid(corner, z, 1.0));
    }

    /// Cuts a square pyramid about z by the plane across each edge at a vertex, and adds the beam of what is left. A
    /// saddle or a pit leaves nothing.
    fn push_pyramid(&mut self, corner: u32, z: DVec3, slope: f64) {
        let (surface, vertex, (x, y)) = (&self.mesh.surface, Element::Vertex(corner), z.any_orthonormal_pair());
        let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)];
        let mut polygon: Polygon = corners.iter().map(|&(u, v)| z + (x * u + y * v) * slope).collect();
        let (point, forgiven) = (surface.point(corner), CLEAR_SLOPE * polygon[0].length());
        surface.all_around(vertex, |other| {
            polygon = clip(&polygon, (surface.point(other) - point).normalize_or_zero(), forgiven);
            !polygon.is_empty()
        });
        if let Some((axes, cone)) = enclose(&mut polygon) {
            self.push(vertex.leaf(), point, axes, DVec2::ZERO, cone);
        }
    }
}

type Polygon = SmallVec<[DVec3; 12]>;

/// The part of a polygon that reaches no farther than `limit` along a direction.
fn clip(polygon: &[DVec3], direction: DVec3, limit: f64) -> Polygon {
    let mut kept = Polygon::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let heights = [from, to].map(|point| point.dot(direction) - limit);
        kept.extend((heights[0] <= 0.0).then_some(from));
        kept.extend((heights[0] * heights[1] < 0.0).then(|| from.lerp(to, heights[0] / (heights[0] - heights[1]))));
    }
    kept
}

/// The axes x and z and the bounds of a box round all directions through a convex polygon, unless it is empty.
fn enclose(polygon: &mut [DVec3]) -> Option<([DVec3; 2], DVec3)> {
    polygon.iter_mut().for_each(|corner| *corner = corner.normalize());
    let z = polygon.iter().sum::<DVec3>().try_normalize()?;
    let farthest = polygon.iter().copied().min_by(|a, b| a.dot(z).total_cmp(&b.dot(z)))?;
    let aside = farthest.reject_from_normalized(z);
    let x = if aside.length() > CLEAR_SLOPE { aside.normalize() } else { z.any_orthonormal_vector() };
    let low = farthest.dot(z);
    if low < GRAPH_COS {
        return Some(([x, z], SPHERE));
    }

    // Seen from the origin on the plane z = 1 the polygon is convex too, and a unit vector is shorter than its image.
    let slope = |axis: DVec3| polygon.iter().fold(0.0, |most, at| (at.dot(axis) / at.dot(z)).abs().max(most)).min(1.0);
    Some(([x, z], DVec3::new(slope(x), slope(z.cross(x)), low)))
}
