//! What an exact shape is like, in the terms that parry knows.
//!
//! Three parts of rapier never ask the dispatcher: the debug render, most sweeps of continuous collision detection, and
//! the character controller's test for ground. They get a stand-in, which is made from this.

use crate::thresholds::stand_in::{CORE, DEFLECTION, LEAST_CORE, MAX_CORES, SAME, SOUNDINGS, VIEW_DISTANCE, VIEWS};
use feeler_brep::Solid;
use feeler_contact::backend::{bodies, part_shape};
use feeler_contact::{Aabb, DVec2, DVec3, Pose, Shape};
use feeler_convex::convex_hull;
use feeler_mesh::Mesh;
use std::any::Any;
use std::f64::consts::TAU;

/// Steps by this ratio fill an interval evenly at any count.
const GOLDEN: f64 = 0.618_033_988_749_895;

#[derive(Default)]
pub(crate) struct Triangles {
    pub vertices: Vec<DVec3>,
    pub indices: Vec<[u32; 3]>,
}

pub(crate) enum Likeness {
    /// The shape is a ball of this radius about its origin.
    Ball(f64),
    /// It is a box with these half extents along its axes.
    Cuboid(DVec3),
    /// It is convex, and this hull is inscribed.
    Convex(Triangles),
    /// It is anything else.
    Skin(Triangles),
}

impl Likeness {
    /// There is none for a shape that cannot be covered with triangles, such as a bent cable.
    pub fn of(shape: &Shape) -> Option<Self> {
        let skin = Triangles::of(shape)?;
        let size = Aabb::from_points(skin.vertices.iter().copied()).size().length();
        let Some(hull) = convex_body(shape, &skin, size) else { return Some(Self::Skin(skin)) };

        let corner = hull.vertices[0].abs();
        if hull.vertices.len() == 8 && hull.vertices.iter().all(|other| other.abs().distance(corner) <= SAME * size) {
            return Some(Self::Cuboid(corner));
        }
        let outer = hull.vertices.iter().map(|vertex| vertex.length()).fold(0.0, f64::max);
        let inner = -shape.project(Pose::IDENTITY, DVec3::ZERO).ok()?.distance;
        Some(if outer - inner <= SAME * size { Self::Ball(inner) } else { Self::Convex(hull) })
    }
}

/// The hull of a shape's triangles, if they all lie on it and it is filled.
fn convex_body(shape: &Shape, skin: &Triangles, size: f64) -> Option<Triangles> {
    let hull = convex_hull(&skin.vertices).ok().filter(|hull| hull.dimension == 3)?;
    let middle = hull.vertices.iter().sum::<DVec3>() / hull.vertices.len() as f64;
    let filled = shape.project(Pose::IDENTITY, middle).ok()?.distance < 0.0;

    let mesh = Mesh::new(hull.vertices.clone(), hull.triangles.clone()).ok()?;
    let on_hull = |point: DVec3| mesh.project(point).is_ok_and(|foot| foot.distance <= 2.0 * DEFLECTION * size);
    (filled && skin.centroids().all(on_hull)).then_some(Triangles { vertices: hull.vertices, indices: hull.triangles })
}

impl Triangles {
    /// Triangles that cover a shape.
    pub fn of(shape: &Shape) -> Option<Self> {
        let mut all = Self::default();
        for (index, (body, pose)) in bodies(shape).enumerate() {
            if let Some(mesh) = (body as &dyn Any).downcast_ref::<Mesh>() {
                all.append(mesh.vertices(), mesh.triangles(), pose);
            } else if let Some(solid) = Solid::of_part(shape, index) {
                let own = solid.tessellate(DEFLECTION * solid.bounding_box(Pose::IDENTITY).size().length()).ok()?;
                all.append(own.vertices(), own.triangles(), pose);
            } else {
                let own = Self::inscribed(&part_shape(shape, index))?;
                all.append(&own.vertices, &own.indices, pose);
            }
        }
        (!all.indices.is_empty()).then_some(all)
    }

    /// The hull of the points of a body that are nearest to far viewpoints, unless the body proves not to be convex.
    fn inscribed(body: &Shape) -> Option<Self> {
        let aabb = body.bounding_box(Pose::IDENTITY);
        let size = aabb.size().length();
        let seen_from = |view: u32| {
            let height = 1.0 - 2.0 * (f64::from(view) + 0.5) / f64::from(VIEWS);
            let around = DVec2::from_angle(TAU * GOLDEN * f64::from(view)) * (1.0 - height * height).sqrt();
            let viewpoint = aabb.center() + around.extend(height) * (VIEW_DISTANCE * size);
            body.project(Pose::IDENTITY, viewpoint).ok().map(|foot| foot.point)
        };
        let hull = convex_hull(&(0..VIEWS).map(seen_from).collect::<Option<Vec<_>>>()?).ok()?;

        // A triangle without area stands for a point or a segment.
        let last = hull.vertices.len() as u32 - 1;
        let indices = if hull.dimension < 2 { vec![[0, last, last]] } else { hull.triangles };
        let hull = Self { vertices: hull.vertices, indices };
        let held =
            |point: DVec3| body.project(Pose::IDENTITY, point).is_ok_and(|foot| foot.distance <= DEFLECTION * size);
        let convex = hull.centroids().all(held);
        convex.then_some(hull)
    }

    fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> + Clone {
        self.indices.iter().map(|triangle| triangle.map(|corner| self.vertices[corner as usize]))
    }

    fn centroids(&self) -> impl Iterator<Item = DVec3> {
        self.corners().map(|[a, b, c]| (a + b + c) / 3.0)
    }

    fn append(&mut self, vertices: &[DVec3], indices: &[[u32; 3]], pose: Pose) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(vertices.iter().map(|&vertex| pose.transform_point(vertex)));
        self.indices.extend(indices.iter().map(|triangle| triangle.map(|corner| first + corner)));
    }

    /// Balls inside the shape that these triangles cover, spread all over it, each as its centre and its radius. On a
    /// sheet they are points.
    pub fn cores(&self, shape: &Shape) -> Vec<(DVec3, f64)> {
        let places = self.scatter();
        let mut candidates: Vec<_> = places.iter().filter_map(|&place| core_under(shape, place)).collect();
        if candidates.is_empty() {
            candidates.extend(places.iter().map(|&place| (place, 0.0)));
        }

        // The largest comes first, and then each time the one that reaches farthest out of those before.
        let mut reaches: Vec<f64> = candidates.iter().map(|&(_, radius)| radius).collect();
        let mut cores = Vec::new();
        while cores.len() < MAX_CORES
            && let Some(next) = (0..reaches.len()).max_by(|&a, &b| reaches[a].total_cmp(&reaches[b]))
            && (cores.is_empty() || reaches[next] > 0.0)
        {
            let (center, radius) = candidates[next];
            for (reach, &(other, other_radius)) in reaches.iter_mut().zip(&candidates) {
                let beyond = other.distance(center) + other_radius - radius;
                *reach = if cores.is_empty() { beyond } else { reach.min(beyond) };
            }
            cores.push((center, radius));
        }
        cores
    }

    /// Points spread evenly by area.
    fn scatter(&self) -> Vec<DVec3> {
        let area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).length();
        let share = self.corners().map(area).sum::<f64>() / f64::from(SOUNDINGS);
        let (mut points, mut next) = (Vec::new(), 0.5 * share);
        for [a, b, c] in self.corners() {
            let own = area([a, b, c]);
            while next < own {
                let across = (points.len() as f64 * GOLDEN).fract();
                points.push(a.lerp(b.lerp(c, across), (next / own).sqrt()));
                next += share;
            }
            next -= own;
        }
        points
    }
}

/// The core in the middle of the wall under a place of the skin, if the wall has a middle there.
fn core_under(shape: &Shape, place: DVec3) -> Option<(DVec3, f64)> {
    let foot = shape.project(Pose::IDENTITY, place).ok()?;
    let start = foot.point - foot.normal * (DEFLECTION * shape.rough_box(Pose::IDENTITY).size().length());
    let wall = shape.cast_ray(Pose::IDENTITY, start, -foot.normal, f64::INFINITY).ok()??.distance;

    // A ray that runs just under another face has its middle near the skin.
    let center = start - foot.normal * (0.5 * wall);
    let depth = -shape.project(Pose::IDENTITY, center).ok()?.distance;
    (depth > LEAST_CORE * wall).then_some((center, CORE * depth))
}
