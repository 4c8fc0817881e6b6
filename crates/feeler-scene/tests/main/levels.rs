//! What each level saves, by its counters.

use crate::at;
use crate::shapes::{ball, block, grain};
use feeler_brep::Solid;
use feeler_geom::{Aabb, Rng};
use feeler_mesh::Mesh;
use feeler_scene::{Counters, DQuat, DVec3, Pose, Query, Scene, Shape, diagnostics};

fn step(scene: &mut Scene) -> Counters {
    scene.step().unwrap();
    scene.counters()
}

#[test]
fn the_broad_phase_finds_the_boxes_that_brute_force_does() {
    let mut rng = Rng::new(3);
    for (count, reach) in [(0, 0.0), (1, 0.0), (7, 5.0), (13, 0.0), (700, 0.0), (700, 0.7)] {
        let any = |k: usize| {
            // Whole numbers make boxes that just touch, and equal ones.
            let corner = rng.in_cube(8.0).round();
            Aabb::from_points([corner, corner + rng.in_cube(if k.is_multiple_of(50) { 20.0 } else { 1.5 }).round()])
        };
        let boxes: Vec<_> = (0..count).map(any).collect();
        let all = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
        let expected: Vec<_> = all.filter(|&[a, b]| boxes[a].distance(&boxes[b]) <= reach).collect();
        assert_eq!(feeler_scene::near_pairs_up_to(&boxes, reach, usize::MAX, |_| true).unwrap(), expected);
    }
}

#[test]
fn work_and_memory_per_body_do_not_grow_with_the_count() {
    let shape = Shape::from(grain(1.0, 0).unwrap());
    let per_body = |side: usize| {
        let (mut scene, mut rng, count) = (Scene::new(Query::within(0.1)).unwrap(), Rng::new(1), side.pow(3));
        for k in 0..count {
            let cell = DVec3::from([k % side, k / side % side, k / side / side].map(|index| index as f64));
            scene.insert(&shape, Pose::new(cell * 1.6, rng.rotation()).unwrap());
        }
        let counters = step(&mut scene);
        assert_eq!(counters.splits, 1);
        [counters.broad_pairs, counters.gjk_calls, diagnostics::memory(&scene) as u64]
            .map(|sum| sum as f64 / count as f64)
    };
    let (few, many) = (per_body(8), per_body(20));
    assert!(few.into_iter().zip(many).all(|(few, many)| many < 1.4 * few), "{few:?} {many:?}");
}

#[test]
fn a_body_in_a_hollow_needs_no_narrow_search() {
    let (outer, triangles) = ball(2);
    let inner = triangles.iter().map(|triangle| triangle.map(|vertex| vertex + outer.len() as u32));
    let vertices = [3.0, 2.8].iter().flat_map(|&radius| outer.iter().map(move |&vertex| vertex * radius)).collect();
    let shell = Mesh::new(vertices, triangles.iter().copied().chain(inner).collect()).unwrap();
    for container in [shell.into(), Solid::torus(3.0, 0.5).unwrap().shape()] {
        let mut scene = Scene::new(Query::within(0.05)).unwrap();
        scene.insert(&container, Pose::IDENTITY);
        let inside = scene.insert(&grain(0.5, 1).unwrap().into(), Pose::IDENTITY);
        let mut total = Counters::default();
        for k in 0..200 {
            scene.set_pose(inside, at(0.005 * f64::from(k), 0.0, 0.0)).unwrap();
            total += step(&mut scene);
        }
        assert!(total.broad_pairs == 200 && total.narrow_searches == 0 && total.remembered > 170, "{total:?}");
    }
}

#[test]
fn bodies_in_contact_or_in_step_need_no_gjk() {
    let (mut scene, cube) = (Scene::new(Query::within(0.01)).unwrap(), Shape::from(block(DVec3::ONE).unwrap()));
    let ids = [0.0, 2.005, 4.1].map(|x| (scene.insert(&cube, at(x, 0.0, 0.0)), x));
    assert_eq!(step(&mut scene).gjk_calls, 2);
    for k in 1..20 {
        ids.iter().for_each(|&(id, x)| scene.set_pose(id, at(x, 0.0, f64::from(k))).unwrap());
        let counters = step(&mut scene);
        assert_eq!((counters.gjk_calls, counters.held, counters.remembered), (0, 1, 1));
    }
    let still = step(&mut scene);
    assert_eq!((still.narrow_searches, still.contact_pairs), (0, 1));
}

#[test]
fn a_mesh_is_split_again_when_its_form_changes_and_only_then() {
    let (round, triangles) = ball(2);
    let mut scene = Scene::new(Query::within(0.01)).unwrap();
    let id = scene.insert(&Mesh::new(round.clone(), triangles).unwrap().into(), Pose::IDENTITY);
    assert_eq!((step(&mut scene).splits, diagnostics::part_count(&scene, id)), (1, Some(1)));
    let splits = |scene: &mut Scene, moved: &dyn Fn(DVec3, f64) -> DVec3| {
        let one = |k: u32| {
            let vertices: Vec<_> = round.iter().map(|&vertex| moved(vertex, f64::from(k) / 100.0)).collect();
            scene.set_vertices(id, &vertices).unwrap();
            step(scene).splits
        };
        (1..=100).map(one).sum::<u64>()
    };
    assert_eq!(splits(&mut scene, &|vertex, t| DQuat::from_rotation_x(3.0 * t) * vertex + DVec3::Y * 9.0 * t), 0);
    let bent = splits(&mut scene, &|vertex, t| vertex + DVec3::Z * 1.5 * t * vertex.x * vertex.x);
    assert!((2..20).contains(&bent) && diagnostics::part_count(&scene, id) > Some(1), "{bent}");
}

#[test]
fn a_shape_that_keeps_changing_is_split_once_it_stops() {
    let mut scene = Scene::new(Query::within(0.01)).unwrap();
    let id = scene.insert(&Shape::point(DVec3::ZERO).unwrap(), Pose::IDENTITY);
    for k in 0..30 {
        *scene.shape_mut(id).unwrap() = grain(1.0 + f64::from(k), 1).unwrap().into();
        assert_eq!(step(&mut scene).splits, 0);
    }
    assert_eq!((0..30).map(|_| step(&mut scene).splits).sum::<u64>(), 1);
    assert!(diagnostics::part_count(&scene, id) > Some(1));
}
