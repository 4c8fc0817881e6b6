//! What an exact shape answers by itself, and how parry's are converted.

use super::kinds::{grid, room};
use super::rapier::parry::query::{ContactManifold, PersistentQueryDispatcher, QueryDispatcher, ShapeCastOptions};
use super::*;
use feeler_geom::Rng;

#[test]
fn points_and_rays_agree_with_parry() {
    let mut rng = Rng::new(84);
    for (exact, native) in twins() {
        let aabb = native.compute_local_aabb();
        assert_eq!((exact.compute_local_aabb(), exact.is_convex()), (aabb, true));
        for on_skin in Vector::AXES.map(|axis| axis * aabb.maxs) {
            assert!(native.contains_local_point(on_skin) && exact.contains_local_point(on_skin));
            assert!(!exact.contains_local_point(on_skin * 1.0001));
        }

        for solid in (0..100).map(|round| round % 2 == 0) {
            let (point, direction) = (vector(rng.in_cube(0.5)), vector(rng.in_cube(2.0)));
            let [found, expected] = [&exact, &native].map(|shape| shape.project_local_point(point, solid));
            assert!(found.is_inside == expected.is_inside && found.point.distance(expected.point) < TOLERANCE);

            let ray = Ray::new(point, direction);
            let [found, expected] =
                [&exact, &native].map(|shape| shape.cast_local_ray_and_get_normal(&ray, Real::MAX, solid));
            assert_eq!(found.is_some(), expected.is_some());
            let Some((found, expected)) = found.zip(expected) else { continue };
            assert!((found.time_of_impact - expected.time_of_impact).abs() < TOLERANCE);
            assert!(found.time_of_impact == 0.0 || found.normal.distance(expected.normal) < TOLERANCE);
        }
    }
}

#[test]
fn a_mesh_has_an_inside_only_where_parry_gives_it_one() {
    for flags in [TriMeshFlags::empty(), TriMeshFlags::FIX_INTERNAL_EDGES, TriMeshFlags::ORIENTED] {
        let exact = ExactShape::from_parry(&*room(flags)).unwrap();
        assert_eq!(exact.contains_local_point(Vector::Y), room(flags).contains_local_point(Vector::Y), "{flags:?}");
    }
}

#[test]
fn a_one_sided_mesh_lets_a_body_through_from_behind() {
    let mesh = SharedShape::trimesh_with_flags(grid(0.0).0, grid(0.0).1, TriMeshFlags::FIX_INTERNAL_EDGES).unwrap();
    let counts = [0.24, -0.24].map(|height| {
        let mut manifolds = Vec::<ContactManifold<(), ()>>::new();
        let (pose, block) = (at(0.1, height, 0.2), &twins()[0].0);
        Dispatcher::new().contact_manifolds(&pose, &*mesh, &**block, 0.0, &mut manifolds, &mut None).unwrap();
        manifolds.len()
    });
    assert_eq!(counts, [4, 0]);
}

#[test]
fn a_prediction_may_be_the_largest_number() {
    let (ours, ground, ball) = (Dispatcher::new(), HalfSpace::new(Vector::Y), &twins()[1].0);
    let (pose, mut manifolds) = (at(7.0, 1.0, 0.0), Vec::<ContactManifold<(), ()>>::new());
    ours.contact_manifolds(&pose, &ground, &**ball, Real::MAX, &mut manifolds, &mut None).unwrap();
    let contact = ours.contact(&pose, &ground, &**ball, Real::MAX).unwrap().unwrap();
    assert!(manifolds.len() == 1 && (manifolds[0].points[0].dist - 0.75).abs() < TOLERANCE);
    assert!((contact.dist - 0.75).abs() < TOLERANCE);
}

#[test]
fn a_mesh_is_converted_once_and_again_when_it_changes() {
    let (ours, ball) = (Dispatcher::new(), &twins()[1].0);
    let mut mesh = TriMesh::new(grid(0.0).0, grid(0.0).1).unwrap();
    for round in 0..20 {
        let pose = at(0.3 + 1e-4 * round as Real, 0.2, 0.3);
        assert!(ours.intersection_test(&pose, &mesh, &**ball).unwrap().intersecting);
        assert!(
            ours.cast_shapes(&pose, Vector::NEG_Y, &mesh, &**ball, ShapeCastOptions::with_max_time_of_impact(0.0))
                .unwrap()
                .is_some()
        );
    }
    assert_eq!(ours.conversions(), 1);

    mesh.transform_vertices(&at(0.0, -0.25, 0.0));
    assert!((ours.distance(&at(0.3, 0.2, 0.3), &mesh, &**ball).unwrap().distance - 0.2).abs() < TOLERANCE);
}

#[test]
fn a_shape_that_is_buried_in_voxels_meets_them() {
    let cells: Vec<_> = (0..125).map(|k| IVector::new(k % 5, k / 5 % 5, k / 25)).collect();
    let (voxels, ball) = (Voxels::new(Vector::ONE, &cells), &twins()[1].0);
    assert!(Dispatcher::new().intersection_test(&at(2.5, 2.5, 2.5), &voxels, &**ball).unwrap().intersecting);
}

#[test]
fn boxes_and_balls_scale_as_those_of_parry_do() {
    for (exact, native) in twins() {
        let [found, expected] = [&exact, &native].map(|shape| shape.scale_dyn(Vector::new(2.0, 3.0, 0.5), 10).unwrap());
        assert!(found.as_shape::<ExactShape>().is_some());
        assert!(found.compute_local_aabb().maxs.distance(expected.compute_local_aabb().maxs) < TOLERANCE);
    }
    assert!(tray().scale_dyn(Vector::splat(2.0), 10).is_none());
}

#[test]
fn a_single_manifold_spans_the_face_that_rests() {
    let (floor, block, mut manifold) = (Cuboid::new(Vector::ONE), &twins()[0].0, ContactManifold::<(), ()>::new());
    let pose = at(0.0, 1.24, 0.0);
    Dispatcher::new().contact_manifold_convex_convex(&pose, &floor, &**block, None, None, 0.0, &mut manifold).unwrap();
    assert!(manifold.local_n1.distance(Vector::Y) < TOLERANCE && manifold.points.len() == 4);
    assert!(manifold.points.iter().all(|point| (point.dist + 0.01).abs() < TOLERANCE));
}
