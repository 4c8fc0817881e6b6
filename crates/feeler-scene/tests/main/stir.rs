//! A seeded crowd of bodies that come, go, jump, drift and deform.

use crate::at;
use crate::shapes::{ball, block, grain};
use feeler_brep::Solid;
use feeler_contact::backend::{Wire, shape_of};
use feeler_geom::Rng;
use feeler_mesh::Mesh;
use feeler_scene::{BodyId, DQuat, DVec3, Groups, Pose, Query, Scene, Shape};
use std::sync::Arc;

pub fn meshes(unit: f64) -> Vec<Shape> {
    let (vertices, mut triangles) = ball(1);
    triangles.retain(|triangle| triangle.iter().all(|&vertex| vertices[vertex as usize].z < 0.3));
    let bowl = Mesh::new(vertices.iter().map(|&vertex| (vertex + DVec3::X) * unit).collect(), triangles);
    let plank = block(DVec3::new(2.0, 0.3, 0.1) * unit);
    [grain(unit, 1), grain(0.7 * unit, 2), grain(0.2 * unit, 0), bowl, plank].map(|mesh| mesh.unwrap().into()).into()
}

/// Solids, a rounded wire, a point, a compound, and meshes small and large.
pub fn all_kinds() -> Vec<Shape> {
    let (sphere, small) = (Solid::sphere(0.5).unwrap().shape(), Shape::from(grain(0.6, 1).unwrap()));
    let pair = [(sphere.clone(), at(0.8, 0.0, 0.0), "ball"), (small.clone(), at(-0.8, 0.0, 0.0), "grain")];
    vec![
        Shape::compound(pair).unwrap(),
        sphere,
        small,
        grain(1.0, 4).unwrap().into(),
        Solid::torus(1.0, 0.25).unwrap().shape(),
        Solid::cuboid(DVec3::new(0.9, 0.5, 0.3)).unwrap().shape(),
        shape_of(Arc::new(Wire::new([DVec3::NEG_Z, DVec3::Z], 0.2))),
        Shape::point(DVec3::X).unwrap(),
    ]
}

pub struct Stir {
    pub scene: Scene,
    pub rng: Rng,
    shapes: Vec<Shape>,
    /// The size of a body, and the centre and half the width of the crowd.
    unit: f64,
    center: DVec3,
    half: f64,
    /// Scales all drifting, turning and deforming.
    pub pace: f64,
    /// Each body's steady drift and turn.
    moving: Vec<(BodyId, DVec3, DQuat)>,
}

impl Stir {
    pub fn new(seed: u64, query: Query, shapes: Vec<Shape>, count: usize, unit: f64, center: DVec3) -> Self {
        let (scene, rng, half) = (Scene::new(query).unwrap(), Rng::new(seed), 0.8 * unit * (count as f64).cbrt());
        let mut stir = Self { scene, rng, shapes, unit, center, half, pace: 1.0, moving: Vec::new() };
        (0..count).for_each(|_| stir.insert());
        stir
    }

    fn anywhere(&mut self) -> Pose {
        Pose::new(self.center + self.rng.in_cube(self.half), self.rng.rotation()).unwrap()
    }

    fn insert(&mut self) {
        let pose = self.anywhere();
        let id = self.scene.insert(&self.shapes[self.rng.below(self.shapes.len())], pose);
        // Some only drift, some only turn, and some stand still.
        let [drift, turn] = [0.03 * self.unit, 0.03].map(|most| self.rng.in_cube(most) * self.rng.below(2) as f64);
        self.moving.push((id, drift, DQuat::from_scaled_axis(turn)));
    }

    fn deform(&mut self, id: BodyId) {
        let Some(mesh) = Mesh::of(self.scene.shape(id).unwrap()) else { return };
        let (mut vertices, way, axis) = (mesh.vertices().to_vec(), self.rng.direction(), self.rng.direction());
        let (unit, size, pace) = (self.unit, mesh.bounding_box(Pose::IDENTITY).size().min_element(), self.pace);
        match self.rng.below(3) {
            0 => vertices
                .iter_mut()
                .for_each(|vertex| *vertex += way * (0.1 * pace * unit * (2.0 * axis.dot(*vertex) / unit).sin())),
            1 => vertices.iter_mut().for_each(|vertex| {
                *vertex = DQuat::from_axis_angle(axis, 0.2 * pace) * *vertex + way * (0.1 * pace * unit)
            }),
            _ => {
                let vertex = self.rng.below(vertices.len());
                let outwards = (vertices[vertex] - mesh.bounding_box(Pose::IDENTITY).center()).normalize();
                return self
                    .scene
                    .move_vertices(id, &[(vertex, vertices[vertex] + outwards * (0.2 * pace * size))])
                    .unwrap();
            }
        }
        self.scene.set_vertices(id, &vertices).unwrap();
    }

    /// Changes the scene, but does not step it.
    pub fn stir(&mut self) {
        for &(id, drift, turn) in
            self.moving.iter().filter(|moving| (moving.1, moving.2) != (DVec3::ZERO, DQuat::IDENTITY))
        {
            let pose = self.scene.pose(id).unwrap();
            let (drift, turn) = (drift * self.pace, DQuat::IDENTITY.lerp(turn, self.pace));
            self.scene.set_pose(id, Pose::new(pose.translation() + drift, turn * pose.rotation()).unwrap()).unwrap();
        }
        for _ in 0..self.rng.below(5) {
            let chosen = self.rng.below(self.moving.len());
            let id = self.moving[chosen].0;
            match self.rng.below(16) {
                0 => self.insert(),
                1 => drop(self.scene.remove(self.moving.swap_remove(chosen).0).unwrap()),
                2 | 3 => {
                    let pose = self.anywhere();
                    self.scene.set_pose(id, pose).unwrap();
                }
                4 => *self.scene.shape_mut(id).unwrap() = self.shapes[self.rng.below(self.shapes.len())].clone(),
                5 => self
                    .scene
                    .set_groups(id, Groups::new(1 << self.rng.below(2), 1 + self.rng.below(3) as u32))
                    .unwrap(),
                6 => {
                    if let Some(mesh) = Mesh::of_mut(self.scene.shape_mut(id).unwrap()) {
                        mesh.set_vertices(&mesh.vertices().iter().map(|&vertex| vertex * 1.1).collect::<Vec<_>>())
                            .unwrap();
                    }
                }
                _ => self.deform(id),
            }
        }
    }
}

/// Every pair of bodies that their groups allow, with their shapes and poses.
pub fn all_pairs(scene: &Scene) -> Vec<([BodyId; 2], [&Shape; 2], [Pose; 2])> {
    let pairs = scene.bodies().flat_map(|a| scene.bodies().filter(move |b| a.index() < b.index()).map(move |b| [a, b]));
    let allowed = pairs.filter(|&[a, b]| scene.groups(a).unwrap().allows(scene.groups(b).unwrap()));
    allowed.map(|ids| (ids, ids.map(|id| scene.shape(id).unwrap()), ids.map(|id| scene.pose(id).unwrap()))).collect()
}
