//! The nearest body, overlaps and near facets against brute force, with and without a step before.

use crate::at;
use crate::shapes::{block, grain};
use crate::stir::{Stir, all_pairs, meshes};
use feeler_contact::{State, distance};
use feeler_mesh::Mesh;
use feeler_scene::{BodyId, DVec3, Pose, Query, Scene, Shape};

fn for_many_scenes(mut check: impl FnMut(&mut Stir)) {
    let mut stir = Stir::new(2, Query::within(0.1), meshes(1.0), 30, 1.0, DVec3::ZERO);
    for round in 0..20 {
        check(&mut stir);
        stir.stir();
        if round % 3 != 2 {
            stir.scene.step().unwrap();
        }
    }
}

#[test]
fn the_nearest_body_is_that_of_brute_force() {
    let (tip, pebble) = (Shape::point(DVec3::ZERO).unwrap(), Shape::from(grain(0.4, 0).unwrap()));
    let accept = |id: BodyId| !id.index().is_multiple_of(5);
    for_many_scenes(|Stir { scene, rng, .. }| {
        for (is_point, range) in [(true, f64::INFINITY), (true, 0.5), (false, f64::INFINITY), (false, 0.5)] {
            let (probe, pose) = (if is_point { &tip } else { &pebble }, rng.pose(4.0));
            let gap = |id| distance(scene.shape(id).unwrap(), scene.pose(id).unwrap(), probe, pose).unwrap().distance;
            let least = scene.bodies().filter(|&id| accept(id)).map(gap).fold(f64::INFINITY, f64::min);
            let found = if is_point {
                scene.nearest_to_point(pose.translation(), range, accept)
            } else {
                scene.nearest_to_shape(probe, pose, range, accept)
            };
            match found.unwrap() {
                Some((id, found)) => assert!(accept(id) && (found.distance - least).abs() + (gap(id) - least) < 1e-12),
                None => assert!(least > range),
            }
        }
    });
}

#[test]
fn near_facets_and_overlaps_are_those_of_brute_force() {
    for_many_scenes(|Stir { scene, rng, .. }| {
        let (reach, mut facets, mut overlaps) = ([0.0, 0.08, 0.25][rng.below(3)], Vec::new(), Vec::new());
        for (ids, shapes, poses) in all_pairs(scene) {
            let [a, b] = shapes.map(|shape| Mesh::of(shape).unwrap());
            facets
                .extend(a.near_pairs(poses[0], b, poses[1], reach).unwrap().iter().map(|near| (ids, [near.a, near.b])));
            let state = distance(shapes[0], poses[0], shapes[1], poses[1]).unwrap().state;
            overlaps.extend((state == State::Overlapping).then_some(ids));
        }
        assert!(!facets.is_empty() && !overlaps.is_empty());
        assert!(scene.near_facets(reach).unwrap().iter().map(|near| (near.bodies, near.triangles)).eq(facets));
        assert!(scene.overlaps().unwrap().iter().map(|(ids, _)| *ids).eq(overlaps));
    });
}

#[test]
fn a_swallowed_body_overlaps_and_a_compound_names_its_parts() {
    let cube = |half: f64| Shape::from(block(DVec3::splat(half)).unwrap());
    let both = Shape::compound([(cube(1.0), at(-5.0, 0.0, 0.0), "left"), (cube(1.0), at(5.0, 0.0, 0.0), "right")]);
    let mut scene = Scene::new(Query::within(0.1)).unwrap();
    let host = scene.insert(&both.unwrap(), Pose::IDENTITY);
    let swallowed = scene.insert(&cube(0.1), at(-5.0, 0.0, 0.0));
    let beside = scene.insert(&cube(0.1), at(6.15, 0.0, 0.0));
    scene.step().unwrap();
    assert!(scene.overlaps().unwrap().iter().map(|(ids, _)| *ids).eq([[host, swallowed]]));
    let facets = scene.near_facets(0.06).unwrap();
    assert!(!facets.is_empty() && facets.iter().all(|near| (near.bodies, near.parts) == ([host, beside], [1, 0])));
    assert!(facets.iter().all(|near| (near.distance - 0.05).abs() < 1e-12));
}
