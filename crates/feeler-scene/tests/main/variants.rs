//! Bodies that have simplified variants.

use crate::at;
use crate::shapes::{ball, block};
use feeler_mesh::Mesh;
use feeler_reach::Simplifier;
use feeler_scene::{DVec3, Pose, Query, Scene, VariantSet};

/// A cube of half width 1 with a round cavity, whose wall is 0.05 thick at its thinnest.
fn hollow_cube() -> Mesh {
    let (cube, (vertices, triangles)) = (block(DVec3::ONE).unwrap(), ball(2));
    let vertices = cube.vertices().iter().copied().chain(vertices.iter().map(|&vertex| vertex * 0.95)).collect();
    let cavity = triangles.iter().map(|triangle| triangle.map(|vertex| vertex + 8));
    Mesh::new(vertices, cube.triangles().iter().copied().chain(cavity).collect()).unwrap()
}

fn family() -> Vec<VariantSet> {
    let models = [&hollow_cube(), &block(DVec3::splat(0.2)).unwrap()];
    let variants = Simplifier::new().resolution(32).margin(0.02).variants(&models, usize::MAX).unwrap();
    assert_eq!(variants.get(0, 1).unwrap().kept().len(), 12);
    variants.sets().to_vec()
}

/// The gaps between a cube and a second body, with or without their variants.
fn gaps(sets: [&VariantSet; 2], pose: Pose, cutoff: f64, light: bool) -> Vec<f64> {
    let mut scene = Scene::new(Query::within(cutoff)).unwrap();
    for (set, pose) in sets.into_iter().zip([Pose::IDENTITY, pose]) {
        _ = if light { scene.insert_variants(set, pose) } else { scene.insert(set.whole(), pose) };
    }
    scene.step().unwrap();
    scene.contacts().map(|(_, contact)| (contact.gap * 1e12).round()).collect()
}

#[test]
fn variants_give_the_contacts_of_the_whole_models() {
    let sets = family();
    for (other, height) in [(0, 2.01), (0, 1.995), (1, 1.21)] {
        let ask = |light| gaps([&sets[0], &sets[other]], at(0.1, 0.2, height), 0.02, light);
        assert!(ask(true) == ask(false) && ask(true).len() >= 4, "{:?} and {:?}", ask(true), ask(false));
    }
}

/// A block is put in the cavity, where it could not have got to. There only the whole model has a wall.
#[test]
fn variants_are_used_only_where_they_hold() {
    let (sets, strangers, inside) = (family(), family(), at(0.0, 0.0, 0.68));
    assert!(!gaps([&sets[0], &sets[1]], inside, 0.02, false).is_empty());
    assert!(gaps([&sets[0], &sets[1]], inside, 0.02, true).is_empty());

    // Not beyond their margin, nor against another family, nor once a body has been deformed.
    assert!(!gaps([&sets[0], &sets[1]], inside, 0.03, true).is_empty());
    assert!(!gaps([&sets[0], &strangers[1]], inside, 0.02, true).is_empty());
    let mut scene = Scene::new(Query::within(0.02)).unwrap();
    let [_, block] = [(0, Pose::IDENTITY), (1, inside)].map(|(model, pose)| scene.insert_variants(&sets[model], pose));
    scene.step().unwrap();
    scene.move_vertices(block, &[(0, DVec3::splat(-0.19))]).unwrap();
    scene.step().unwrap();
    assert!(scene.contacts().count() > 0);
}
