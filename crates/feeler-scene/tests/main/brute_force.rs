//! Random runs against a fresh query of every pair at every step.

use crate::stir::{Stir, all_kinds, all_pairs, meshes};
use feeler_cable::Cable;
use feeler_contact::{ContactKind, State, Tracker};
use feeler_mesh::Mesh;
use feeler_scene::{BodyId, Contact, Counters, DVec3, EventKind, Query, Scene, diagnostics};
use std::collections::{BTreeMap, BTreeSet};

#[track_caller]
fn check_contacts(scene: &Scene, tolerance: f64) {
    let mut count = 0;
    for ([a, b], shapes, poses) in all_pairs(scene) {
        let (mut fresh, found) =
            (Tracker::new(shapes[0], shapes[1], scene.query()), scene.contacts_between(b, a).unwrap());
        count += found.len();

        // A scene goes on from its last way out of an overlap, where a fresh query would look for a new one.
        if fresh.gap_within(poses[0], poses[1], 0.0).unwrap().is_some_and(|gap| gap.state == State::Overlapping) {
            assert!(
                found.first().is_some_and(|it| it.normal.dot(it.point_b - it.point_a) < 0.0),
                "{a} and {b} look free"
            );
            continue;
        }
        let expected = fresh.contacts(poses[0], poses[1]).unwrap();
        let is_among = |one: &Contact, all: &[Contact]| {
            let near = |other: &Contact| {
                one.point_a.distance(other.point_a) + one.point_b.distance(other.point_b) <= tolerance
            };
            // Any points may span a line or an area.
            let same = |other: &Contact| near(other) || (one.kind == ContactKind::Conformal && other.kind == one.kind);
            all.iter().any(|other| (one.gap - other.gap).abs() <= tolerance && same(other))
        };
        assert_eq!(found.len(), expected.len(), "{a} and {b}");
        assert!(found.iter().all(|one| is_among(one, expected)) && expected.iter().all(|one| is_among(one, found)));
    }
    assert_eq!((scene.contacts().count(), scene.counters().contacts), (count, count as u64));
}

/// Returns how many positive bounds it has checked.
#[track_caller]
fn check_bounds(scene: &Scene) -> usize {
    let check = |&(ids, bound): &([BodyId; 2], f64)| {
        let (shapes, poses) = (ids.map(|id| scene.shape(id).unwrap()), ids.map(|id| scene.pose(id).unwrap()));
        if let [Some(a), Some(b)] = shapes.map(Mesh::of) {
            assert_eq!(a.near_pairs(poses[0], b, poses[1], bound).unwrap(), [], "{ids:?} are nearer than {bound}");
        } else {
            let gap = feeler_contact::distance(shapes[0], poses[0], shapes[1], poses[1]).unwrap();
            assert!(bound <= gap.distance, "{ids:?}: {bound} > {}", gap.distance);
        }
    };
    diagnostics::bounds(scene).filter(|&(_, bound)| bound > 0.0).inspect(check).count()
}

/// Steps the scene, and checks that the events alone tell which contacts there are.
fn run(stir: &mut Stir, steps: usize, tolerance: f64, mut change: impl FnMut(usize, &mut Scene)) -> Counters {
    let (mut live, mut seen, mut total, mut bounds) = (BTreeMap::new(), BTreeSet::new(), Counters::default(), 0);
    for step in 0..steps {
        stir.stir();
        change(step, &mut stir.scene);
        stir.scene.step().unwrap();
        let scene = &stir.scene;
        check_contacts(scene, tolerance);
        bounds += check_bounds(scene);
        for event in scene.events() {
            if event.kind == EventKind::Began {
                assert!(seen.insert(event.contact), "an id was used again");
                live.insert(event.contact, event.bodies);
            } else {
                assert_eq!(live.remove(&event.contact), Some(event.bodies));
            }
        }
        assert_eq!(live, scene.contacts().map(|(bodies, contact)| (contact.id, bodies)).collect());
        assert_eq!(live.len(), scene.contacts().count());
        let counters = scene.counters();
        assert_eq!(counters.remembered + counters.held + counters.measured, counters.broad_pairs);
        total += counters;
    }
    assert!(
        bounds > steps && seen.len() > 10 && total.contacts > 2 * seen.len() as u64,
        "{bounds}, {}, {total:?}",
        seen.len()
    );
    total
}

#[test]
fn meshes_have_the_same_contacts_to_the_bit() {
    let queries = [
        Query::within(0.15),
        Query::within(0.0).max_depth(0.12),
        Query::within(0.02).margins(0.03, 0.1).max_depth(0.03).angle(0.05),
    ];
    for (seed, query) in (0..6).zip(queries.into_iter().cycle()) {
        let total = run(&mut Stir::new(seed, query, meshes(1.0), 24, 1.0, DVec3::ZERO), 80, 0.0, |_, _| {});
        assert!(total.splits > 8 && total.remembered > 0, "{total:?}");
    }
}

#[test]
fn lists_of_near_elements_miss_nothing_in_slow_motion() {
    for (seed, pace, angle) in [(20, 0.2, 0.0), (21, 0.08, 0.15), (22, 0.03, 0.0)] {
        let mut stir =
            Stir::new(seed, Query::within(0.03).max_depth(0.05).angle(angle), meshes(1.0), 20, 1.0, DVec3::ZERO);
        stir.pace = pace;
        let total = run(&mut stir, 200, 0.0, |_, _| {});
        assert!(total.facet_lists > 50 && total.narrow_searches > 4 * total.facet_lists, "{total:?}");
    }
}

#[test]
fn size_and_place_do_not_matter() {
    for (unit, center) in [(1e-6, DVec3::ZERO), (1e4, DVec3::ZERO), (1.0, DVec3::new(1e9, -3e8, 1e7))] {
        let query = Query::within(0.15 * unit).max_depth(0.05 * unit);
        run(&mut Stir::new(7, query, meshes(unit), 20, unit, center), 50, 0.0, |_, _| {});
    }
}

#[test]
fn every_kind_of_shape_has_the_same_contacts() {
    for seed in 0..2 {
        let query = Query::within(0.15).max_depth(0.03);
        run(&mut Stir::new(seed, query, all_kinds(), 16, 1.0, DVec3::ZERO), 40, 1e-6, |_, _| {});
    }
}

#[test]
fn the_query_and_the_skin_may_change() {
    let change = |step: usize, scene: &mut Scene| match step % 10 {
        3 => scene.set_query(Query::within([0.5, 0.01, 0.2][step / 10 % 3])).unwrap(),
        5 => scene.set_query(scene.query().angle(0.2)).unwrap(),
        7 => scene.set_skin([0.0, 2.0][step / 10 % 2]).unwrap(),
        _ => {}
    };
    let mut stir = Stir::new(11, Query::within(0.1), meshes(1.0), 24, 1.0, DVec3::ZERO);
    stir.pace = 0.1;
    run(&mut stir, 60, 0.0, change);
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let history = |threads: usize, parallel: bool| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let query = Query::within(0.1).max_depth(0.05).parallel(parallel);
            let mut stir = Stir::new(5, query, meshes(1.0), 300, 1.0, DVec3::ZERO);
            stir.pace = 0.2;
            let step = |_| {
                stir.stir();
                stir.scene.step().unwrap();
                let contacts = stir
                    .scene
                    .contacts()
                    .map(|(bodies, one)| (bodies.map(BodyId::index), one.id, one.gap, one.point_a));
                let events =
                    stir.scene.events().iter().map(|one| (one.kind, one.bodies.map(BodyId::index), one.contact));
                (contacts.collect::<Vec<_>>(), events.collect::<Vec<_>>(), stir.scene.counters())
            };
            (0..8).map(step).collect::<Vec<_>>()
        })
    };
    let alone = history(1, false);
    assert!(alone.iter().all(|(contacts, events, _)| contacts.len() > 100 && !events.is_empty()));
    assert!(alone == history(2, true) && alone == history(5, true));
}

#[test]
fn bending_cables_have_the_same_contacts() {
    let bow = |sag: f64| [DVec3::NEG_X * 1.5, DVec3::Z * sag, DVec3::X * 1.5];
    let shapes = vec![Cable::through(&bow(0.8), 0.1).unwrap().into(), meshes(1.0).swap_remove(0)];
    let bend = |step: usize, scene: &mut Scene| {
        let is_bent = |id: &BodyId| id.index().is_multiple_of(2) && Cable::of(scene.shape(*id).unwrap()).is_some();
        for id in scene.bodies().filter(is_bent).collect::<Vec<_>>() {
            let cable = Cable::of_mut(scene.shape_mut(id).unwrap()).unwrap();
            cable.set_through(&bow(0.8 - 0.02 * step as f64)).unwrap();
        }
    };
    run(&mut Stir::new(3, Query::within(0.25), shapes, 20, 1.0, DVec3::ZERO), 30, 1e-6, bend);
}
