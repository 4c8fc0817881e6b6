//! Shapes and poses for all these tests.

use feeler_brep::Solid;
use feeler_contact::backend::{Wire, shape_of};
use feeler_contact::{Contact, DQuat, DVec2, DVec3, Pose, Query, Shape, Tracker, Twist};
use feeler_geom::Rng;
use feeler_mesh::Mesh;
use std::sync::Arc;

pub fn at(x: f64, y: f64, z: f64) -> Pose {
    Pose::from_translation(DVec3::new(x, y, z)).unwrap()
}

pub fn turned(rotation: DVec3) -> Pose {
    Pose::new(DVec3::ZERO, DQuat::from_scaled_axis(rotation)).unwrap()
}

pub fn moved(pose: Pose, twist: Twist, time: f64) -> Pose {
    let rotation = DQuat::from_scaled_axis(twist.angular * time) * pose.rotation();
    Pose::new(pose.translation() + twist.linear * time, rotation).unwrap()
}

pub fn shifted(pose: Pose, by: DVec3) -> Pose {
    moved(pose, Twist { linear: by, angular: DVec3::ZERO }, 1.0)
}

pub fn cuboid(x: f64, y: f64, z: f64) -> Solid {
    Solid::cuboid(DVec3::new(x, y, z)).unwrap()
}

/// Each entry is a distance from the axis, a height, and the turn of the side that starts there.
pub fn lathe(profile: &[[f64; 3]]) -> Solid {
    Solid::revolution(&profile.iter().map(|&[r, z, turn]| (DVec2::new(r, z), turn)).collect::<Vec<_>>()).unwrap()
}

/// A tube from z = -5 to 5.
pub fn tube(inner: f64) -> Solid {
    lathe(&[[inner, -5.0, 0.0], [inner + 2.0, -5.0, 0.0], [inner + 2.0, 5.0, 0.0], [inner, 5.0, 0.0]])
}

/// An anticlockwise outline in the xy plane, from z = -5 to 5.
pub fn prism(outline: &[[f64; 2]]) -> Solid {
    let count = outline.len();
    let points: Vec<_> =
        [-5.0, 5.0].iter().flat_map(|&z| outline.iter().map(move |&[x, y]| DVec3::new(x, y, z))).collect();
    let sides = (0..count).map(|k| vec![k, (k + 1) % count, (k + 1) % count + count, k + count]);
    Solid::polyhedron(
        &points,
        &sides.chain([(0..count).rev().collect(), (count..2 * count).collect()]).collect::<Vec<_>>(),
    )
    .unwrap()
}

pub fn meshed(solid: &Solid, deflection: f64) -> Shape {
    let triangles = solid.tessellate(deflection).unwrap();
    Mesh::new(triangles.vertices().to_vec(), triangles.triangles().to_vec()).unwrap().into()
}

/// The solid, and its mesh.
pub fn both(solid: &Solid) -> [Shape; 2] {
    [solid.shape(), meshed(solid, 0.01)]
}

/// A segment with a radius.
pub fn rod(half_length: f64, radius: f64) -> Shape {
    shape_of(Arc::new(Wire::new([DVec3::NEG_Z * half_length, DVec3::Z * half_length], radius)))
}

/// One of each kind, all within 2 of the origin.
pub fn zoo() -> Vec<(&'static str, Shape)> {
    vec![
        ("sphere", Solid::sphere(1.0).unwrap().shape()),
        ("box", cuboid(1.0, 0.7, 0.5).shape()),
        ("cylinder", Solid::cylinder(0.9, 0.6).unwrap().shape()),
        ("cone", Solid::cone(0.9, 0.8).unwrap().shape()),
        ("torus", Solid::torus(1.2, 0.4).unwrap().shape()),
        ("capsule", Solid::capsule(0.7, 0.5).unwrap().shape()),
        ("ellipsoid", Solid::ellipsoid(DVec3::new(1.2, 0.9, 0.7)).unwrap().shape()),
        ("rod", rod(0.8, 0.4)),
        ("box mesh", meshed(&cuboid(0.9, 0.8, 0.6), 0.1)),
        ("torus mesh", meshed(&Solid::torus(1.2, 0.4).unwrap(), 0.05)),
    ]
}

/// Random poses at which the shapes are 0.2 apart, with the direction from A to B.
pub fn near(rng: &mut Rng, a: &Shape, b: &Shape) -> ([Pose; 2], DVec3) {
    let (pose_a, way) = (rng.pose(3.0), rng.direction());
    let mut pose_b = Pose::new(pose_a.translation() + 5.0 * way, rng.rotation()).unwrap();
    let gap = feeler_contact::distance(a, pose_a, b, pose_b).unwrap();
    let normal = (gap.point_b - gap.point_a).normalize();
    pose_b = moved(pose_b, Twist { linear: normal, angular: DVec3::ZERO }, 0.2 - gap.distance);
    ([pose_a, pose_b], normal)
}

pub fn contacts(a: &Shape, b: &Shape, pose: Pose, query: Query) -> Vec<Contact> {
    Tracker::new(a, b, query).contacts(Pose::IDENTITY, pose).unwrap().to_vec()
}

pub fn ids(contacts: &[Contact]) -> Vec<u64> {
    let mut ids: Vec<_> = contacts.iter().map(|contact| contact.id).collect();
    ids.sort_unstable();
    ids
}

/// Gathers failures, so that one run shows them all.
#[derive(Default)]
pub struct Faults(Vec<String>);

impl Faults {
    pub fn check(&mut self, holds: bool, fault: impl FnOnce() -> String) -> bool {
        self.0.extend((!holds).then(fault));
        holds
    }
}

impl Drop for Faults {
    fn drop(&mut self) {
        let (count, first) = (self.0.len(), self.0[..self.0.len().min(24)].join("\n"));
        assert!(count == 0 || std::thread::panicking(), "{count} faults:\n{first}");
    }
}
