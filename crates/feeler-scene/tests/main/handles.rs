//! Handles, groups, ids and errors.

use crate::at;
use crate::shapes::{block, grain};
use feeler_brep::Solid;
use feeler_mesh::{Mesh, MeshError};
use feeler_scene::{BodyId, DQuat, DVec3, EventKind, Groups, Pose, Query, Scene, SceneError, Shape};

/// Two grains with one contact.
fn touching() -> (Scene, [BodyId; 2]) {
    let (mut scene, shape) = (Scene::new(Query::within(0.1)).unwrap(), Shape::from(grain(1.0, 0).unwrap()));
    let pose = Pose::new(DVec3::X * 3.0, DQuat::from_rotation_y(0.4)).unwrap();
    let gap = feeler_contact::distance(&shape, Pose::IDENTITY, &shape, pose).unwrap();
    let near =
        Pose::new(pose.translation() - (gap.point_b - gap.point_a) * (1.0 - 0.09 / gap.distance), pose.rotation());
    let ids = [Pose::IDENTITY, near.unwrap()].map(|pose| scene.insert(&shape, pose));
    scene.step().unwrap();
    assert_eq!(scene.contacts().count(), 1);
    (scene, ids)
}

fn kinds(scene: &mut Scene) -> Vec<EventKind> {
    scene.step().unwrap();
    scene.events().iter().map(|event| event.kind).collect()
}

#[test]
fn an_empty_scene_steps() {
    let mut scene = Scene::new(Query::within(1.0)).unwrap();
    let id = scene.insert(&Shape::point(DVec3::ZERO).unwrap(), Pose::IDENTITY);
    scene.remove(id).unwrap();
    assert!(kinds(&mut scene).is_empty() && kinds(&mut scene).is_empty() && scene.is_empty());
    assert!(scene.nearest_to_point(DVec3::ZERO, f64::INFINITY, |_| true).unwrap().is_none());
    assert!(scene.overlaps().unwrap().is_empty() && scene.near_facets(5.0).unwrap().is_empty());
}

#[test]
fn a_stale_or_foreign_handle_is_refused() {
    let ((mut scene, [kept, gone]), (_, [foreign, _])) = (touching(), touching());
    let (pose, shape) = (scene.pose(gone).unwrap(), scene.remove(gone).unwrap());
    assert_eq!(kinds(&mut scene), [EventKind::Ended]);
    assert_eq!(scene.events()[0].bodies, [kept, gone]);
    let heir = scene.insert(&shape, pose);
    assert_eq!((heir.index(), kinds(&mut scene)), (gone.index(), vec![EventKind::Began]));
    for bad in [gone, foreign] {
        let errors = [
            scene.set_pose(bad, at(9.0, 0.0, 0.0)).err(),
            scene.set_groups(bad, Groups::NONE).err(),
            scene.set_vertices(bad, &[]).err(),
            scene.move_vertices(bad, &[]).err(),
            scene.shape_mut(bad).err(),
            scene.remove(bad).err(),
            scene.pose(bad).err(),
            scene.contacts_between(kept, bad).err(),
        ];
        assert!(errors.iter().all(|error| matches!(error, Some(SceneError::NoSuchBody(id)) if *id == bad)));
        assert!(!scene.contains(bad));
    }
    assert!(kinds(&mut scene).is_empty() && scene.contacts().count() == 1 && scene.bodies().eq([kept, heir]));
}

#[test]
fn bad_numbers_leave_the_scene_as_it_was() {
    let (mut scene, [a, _]) = touching();
    let ball = scene.insert(&Solid::sphere(1.0).unwrap().shape(), at(0.0, 9.0, 0.0));
    let state = |scene: &Scene| {
        let contacts: Vec<_> = scene.contacts().map(|(_, contact)| contact.clone()).collect();
        (
            contacts,
            Mesh::of(scene.shape(a).unwrap()).unwrap().vertices().to_vec(),
            scene.pose(a).unwrap(),
            scene.query(),
        )
    };
    let before = state(&scene);
    let place = |scene: &mut Scene, x: f64| scene.set_pose(a, Pose::from_translation(DVec3::X * x)?);
    assert!(matches!(place(&mut scene, f64::NAN), Err(SceneError::Pose(_))));
    assert!(matches!(place(&mut scene, f64::INFINITY), Err(SceneError::Pose(_))));
    let mut spoilt = vec![DVec3::ONE; before.1.len()];
    spoilt[5] = DVec3::NAN;
    assert!(matches!(scene.set_vertices(a, &spoilt), Err(SceneError::Mesh(_))));
    assert!(matches!(scene.set_vertices(a, &spoilt[..3]), Err(SceneError::Mesh(MeshError::VertexCount { .. }))));
    assert!(matches!(scene.move_vertices(a, &[(0, DVec3::ONE), (99, DVec3::ONE)]), Err(SceneError::Mesh(_))));
    assert!(matches!(scene.set_vertices(ball, &[]), Err(SceneError::NotAMesh(_))));
    assert!(matches!(scene.set_query(Query::new()), Err(SceneError::NoCutoff)));
    assert!(matches!(scene.set_query(Query::within(-1.0)), Err(SceneError::Query(_))));
    assert!(scene.set_skin(f64::NAN).is_err() && scene.near_facets(-1.0).is_err());
    assert!(scene.nearest_to_point(DVec3::NAN, 1.0, |_| true).is_err());
    assert!(scene.nearest_to_point(DVec3::ZERO, f64::NAN, |_| true).is_err());
    assert!(kinds(&mut scene).is_empty() && state(&scene) == before);
}

#[test]
fn groups_end_and_begin_contacts() {
    let (mut scene, [a, b]) = touching();
    scene.set_groups(a, Groups::new(1, 2)).unwrap();
    assert_eq!(kinds(&mut scene), []);
    scene.set_groups(b, Groups::new(1, 1)).unwrap();
    assert_eq!(kinds(&mut scene), [EventKind::Ended]);
    scene.set_groups(b, Groups::new(2, 1)).unwrap();
    assert_eq!(kinds(&mut scene), [EventKind::Began]);
}

#[test]
fn deforming_keeps_ids_and_spares_other_bodies() {
    let (mut scene, [a, b]) = touching();
    let vertices = |scene: &Scene, id| Mesh::of(scene.shape(id).unwrap()).unwrap().vertices().to_vec();
    let (original, mut place) = (vertices(&scene, b), None);
    for step in 0..40 {
        let grown: Vec<_> = vertices(&scene, a).iter().map(|&vertex| vertex * 1.0001).collect();
        if step % 20 == 10 {
            Mesh::of_mut(scene.shape_mut(a).unwrap()).unwrap().set_vertices(&grown).unwrap();
        } else {
            scene.set_vertices(a, &grown).unwrap();
        }
        assert_eq!(kinds(&mut scene), []);
        // After the first copy, the mesh changes in place.
        let now = Mesh::of(scene.shape(a).unwrap()).unwrap().vertices().as_ptr();
        assert_eq!(*place.get_or_insert(now), now);
    }
    assert!(scene.contacts().all(|(_, contact)| contact.gap < 0.089) && vertices(&scene, b) == original);
}

#[test]
fn a_pair_that_runs_out_of_its_budget_is_named() {
    let mut scene = Scene::new(Query::within(0.5).budget(30)).unwrap();
    let (fine, point) = (Shape::from(grain(1.0, 3).unwrap()), Shape::point(DVec3::ZERO).unwrap());
    let hard = [0.0, 0.2].map(|x| scene.insert(&fine, at(x, 0.0, 0.0)));
    let easy = [9.0, 9.2].map(|x| scene.insert(&point, at(x, 0.0, 0.0)));
    assert!(matches!(scene.step(), Err(SceneError::Incomplete { first, count: 1, .. }) if first == hard));
    assert!(scene.contact_pairs().map(|(bodies, _)| bodies).eq([easy]));
    assert_eq!(scene.incomplete(), [hard]);
    assert!(matches!(scene.contacts_between(hard[1], hard[0]), Err(SceneError::Incomplete { .. })));
    scene.set_query(Query::within(0.5)).unwrap();
    scene.step().unwrap();
    assert!(scene.incomplete().is_empty() && !scene.contacts_between(hard[0], hard[1]).unwrap().is_empty());
}

#[test]
fn a_jump_to_the_end_of_the_world_and_back_costs_no_precision() {
    let mut scene = Scene::new(Query::within(0.01)).unwrap();
    let cube = Shape::from(block(DVec3::ONE).unwrap());
    let [a, b] = [0.0, 2.05].map(|x| scene.insert(&cube, at(x, 0.0, 0.0)));
    for (x, gap, touches) in [(0.0, 0.05, false), (1e100, 0.0, true), (0.0, 0.05, false), (0.0, 0.005, true)] {
        scene.set_pose(a, at(0.0, 0.0, x)).unwrap();
        scene.set_pose(b, at(2.0 + gap, 0.0, x)).unwrap();
        scene.step().unwrap();
        assert_eq!(!scene.contacts_between(a, b).unwrap().is_empty(), touches);
    }
}

#[test]
fn shapes_too_large_for_hulls_still_have_contacts() {
    let mut scene = Scene::new(Query::within(1e49)).unwrap();
    let far = Shape::point(DVec3::Y * 1e50).unwrap();
    let ids = [0.0, 5e48].map(|x| scene.insert(&far, at(x, 0.0, 0.0)));
    scene.step().unwrap();
    assert!(scene.contacts().map(|(bodies, contact)| (bodies, contact.gap)).eq([(ids, 5e48)]));
}
