//! The tests of this crate, in one binary.

mod probe;
mod recorder;
mod servo;
mod springs;

use feeler_brep::Solid;
use feeler_contact::{DQuat, DVec3, Pose, Shape};
use feeler_mesh::Mesh;

fn at(x: f64, y: f64, z: f64) -> Pose {
    Pose::from_translation(DVec3::new(x, y, z)).unwrap()
}

fn turned(rotation: DVec3) -> Pose {
    Pose::new(DVec3::ZERO, DQuat::from_scaled_axis(rotation)).unwrap()
}

fn cuboid(x: f64, y: f64, z: f64) -> Solid {
    Solid::cuboid(DVec3::new(x, y, z)).unwrap()
}

fn meshed(solid: &Solid, deflection: f64) -> Shape {
    let triangles = solid.tessellate(deflection).unwrap();
    Mesh::new(triangles.vertices().to_vec(), triangles.triangles().to_vec()).unwrap().into()
}
