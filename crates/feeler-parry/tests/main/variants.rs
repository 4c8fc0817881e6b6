//! Meshes that have simplified variants.

use feeler_mesh::Mesh;
use feeler_parry::parry::query::{ContactManifold, PersistentQueryDispatcher};
use feeler_parry::{Dispatcher, ExactShape, VariantSet};
use feeler_reach::Simplifier;
use rapier3d_f64::prelude::*;

/// Cubes about the origin, of these half widths.
fn cubes(halves: &[f64]) -> Mesh {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for &half in halves {
        let (corners, faces) = Cuboid::new(Vector::splat(half)).to_trimesh();
        triangles.extend(faces.iter().map(|face| face.map(|corner| corner + vertices.len() as u32)));
        vertices.extend(corners);
    }
    Mesh::new(vertices, triangles).unwrap()
}

/// A hollow crate, and a small block.
fn family() -> Vec<VariantSet> {
    let models = [&cubes(&[1.0, 0.8]), &cubes(&[0.2])];
    Simplifier::new().resolution(32).margin(0.1).variants(&models, usize::MAX).unwrap().sets().to_vec()
}

#[test]
fn a_crate_comes_to_rest_on_its_like_as_the_whole_mesh_does() {
    let set = &family()[0];
    let [light, whole] = [ExactShape::from_variants(set), ExactShape::from_mesh(set.mesh().clone())].map(|shape| {
        let (mut world, dispatcher) = (PhysicsWorld::new(), Dispatcher::new());
        world.narrow_phase.set_query_dispatcher(dispatcher.clone());
        world.insert(RigidBodyBuilder::fixed(), ColliderBuilder::new(shape.clone().into()));
        let falling = RigidBodyBuilder::dynamic().translation(Vector::new(0.2, 2.05, 0.1));
        let (body, _) = world.insert(falling, ColliderBuilder::new(shape.into()));
        (0..90).for_each(|_| world.step());
        assert_eq!(dispatcher.failures(), 0);
        (world.bodies[body].translation(), world.bodies[body].mass())
    });
    assert!(
        (light.0.y - 2.0).abs() < 0.01 && light.0.distance(whole.0) < 1e-6 && light.1 == whole.1,
        "{light:?} {whole:?}"
    );
}

/// The block is put in the cavity, where it could not have got to. There only the whole crate has a wall.
#[test]
fn variants_serve_only_up_to_their_margin() {
    let (shapes, pose) =
        (family().iter().map(ExactShape::from_variants).collect::<Vec<_>>(), Pose::translation(0.0, 0.55, 0.0));
    let (dispatcher, mut manifolds, mut workspace) = (Dispatcher::new(), Vec::<ContactManifold<(), ()>>::new(), None);
    for (prediction, has_contacts) in [(0.1, false), (0.15, true), (0.08, false)] {
        dispatcher
            .contact_manifolds(&pose, &shapes[0], &shapes[1], prediction, &mut manifolds, &mut workspace)
            .unwrap();
        assert_eq!(!manifolds.is_empty(), has_contacts, "at {prediction}");
    }
}
