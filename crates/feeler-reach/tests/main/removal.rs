//! How much goes, and what must not.

use crate::models::{block, casing, ellipsoid, housing, mesh};
use crate::{COARSE, ball, cube, needle};
use feeler_geom::{DQuat, DVec3, Rng};
use feeler_mesh::Mesh;
use feeler_reach::{ReachError, Reason, Simplified, Simplifier};

fn share_gone(simplified: &Simplified, first: usize) -> f64 {
    let gone = simplified.removed().filter(|one| one.0 as usize >= first).count();
    gone as f64 / (gone + simplified.kept().iter().filter(|&&kept| kept as usize >= first).count()) as f64
}

fn sheet() -> Mesh {
    mesh(&[[DVec3::ZERO, DVec3::X, DVec3::Y]])
}

#[test]
fn nine_tenths_of_the_inner_facets_go() {
    let rod = mesh(&ellipsoid(DVec3::ZERO, DVec3::new(14.0, 14.0, 40.0), 12));
    for (seed, b) in [(1, cube(15.0)), (2, ball(12.0)), (3, rod), (4, needle(4.0))] {
        let (mut soup, first) = housing(seed, 5.0, 200, 4);
        // Every other one lies askew to the grid, and far from the origin.
        let turn = if seed % 2 == 0 { Rng::new(seed).rotation() } else { DQuat::IDENTITY };
        soup.as_flattened_mut().iter_mut().for_each(|point| *point = turn * *point + 1e5 * (1 - seed % 2) as f64);
        let share = share_gone(&Simplifier::new().simplify(&mesh(&soup), &b).unwrap(), first);
        assert!(share >= 0.9, "{seed}: {share}");
    }
}

#[test]
fn a_housing_loses_most_of_its_inner_facets_against_itself() {
    let (soup, first) = housing(1, 5.0, 266, 4);
    let simplified = Simplifier::new().simplify(&mesh(&soup), &mesh(&soup)).unwrap();
    assert!(share_gone(&simplified, first) > 0.85, "{}", share_gone(&simplified, first));
    assert!(simplified.removed().any(|one| matches!(one.1, Reason::Plugged { .. })));
}

#[test]
fn a_body_that_fits_through_the_hole_removes_nothing_that_is_exposed() {
    let a = mesh(&[casing(6.0), ellipsoid(DVec3::ZERO, DVec3::splat(8.0), 6)].concat());
    for b in [ball(5.9), cube(5.9), sheet()] {
        assert_eq!(COARSE.simplify(&a, &b).unwrap().removed().count(), 0);
    }
}

#[test]
fn a_sealed_cavity_goes_for_any_body_however_thin_its_wall() {
    let soup = [block([-50.0; 3], [50.0; 3]), block([-49.99; 3], [49.99; 3]), block([0.0; 3], [49.9; 3])].concat();
    for b in [sheet(), needle(200.0)] {
        let simplified = COARSE.simplify(&mesh(&soup), &b).unwrap();
        assert_eq!(simplified.kept(), (0..12).collect::<Vec<_>>());
        assert!(simplified.removed().all(|one| one.1 == Reason::Sealed));
        assert_eq!(simplified.mesh().facets(), simplified.kept());
    }
    // Contacts are found through walls, so a margin keeps what lies that close behind them.
    assert_eq!(COARSE.margin(0.02).simplify(&mesh(&soup), &sheet()).unwrap().kept().len(), 24);
    assert_eq!(COARSE.margin(1e9).simplify(&mesh(&soup), &sheet()).unwrap().kept().len(), 36);
}

#[test]
fn overlapping_plates_seal_a_cavity() {
    let mut soup = Vec::new();
    for (axis, [from, to]) in (0..3).flat_map(|axis| [(axis, [-50.0, -42.0]), (axis, [42.0, 50.0])]) {
        let (mut min, mut max) = ([-51.0 - axis as f64; 3], [51.0 + axis as f64; 3]);
        (min[axis], max[axis]) = (from, to);
        soup.extend(block(min, max));
    }
    let first = soup.len();
    soup.extend(ellipsoid(DVec3::ZERO, DVec3::splat(35.0), 6));
    assert_eq!(share_gone(&COARSE.simplify(&mesh(&soup), &ball(20.0)).unwrap(), first), 1.0);
    assert_eq!(share_gone(&COARSE.simplify(&mesh(&soup), &sheet()).unwrap(), first), 1.0);
}

#[test]
fn a_cracked_skin_without_an_inside_stops_a_large_body() {
    let shrunk = |corners: [DVec3; 3]| corners.map(|corner| corner.lerp(corners.iter().sum::<DVec3>() / 3.0, 0.01));
    let mut soup: Vec<_> = block([-50.0; 3], [50.0; 3]).into_iter().map(shrunk).collect();
    soup.extend(ellipsoid(DVec3::ZERO, DVec3::splat(35.0), 6));
    assert_eq!(share_gone(&COARSE.simplify(&mesh(&soup), &cube(20.0)).unwrap(), 12), 1.0);
    assert_eq!(share_gone(&COARSE.simplify(&mesh(&soup), &sheet()).unwrap(), 12), 0.0);
}

#[test]
fn the_signature_stops_a_plate_only_on_a_straight_approach() {
    let ((soup, first), plate) = (housing(5, 4.0, 100, 4), mesh(&block([-25.0, -25.0, -0.5], [25.0, 25.0, 0.5])));
    let [free, straight] = [false, true].map(|on| COARSE.straight(on).simplify(&mesh(&soup), &plate).unwrap());
    assert!(!free.used_signature() && free.removed().all(|one| one.1 == Reason::Sealed));
    assert!(straight.used_signature() && share_gone(&straight, first) > 0.7, "{}", share_gone(&straight, first));
    assert!(!COARSE.straight(true).simplify(&mesh(&soup), &needle(9.0)).unwrap().used_signature());
}

#[test]
fn the_unit_does_not_matter() {
    let scaled = |soup: &[[DVec3; 3]], by: f64| mesh(&soup.iter().map(|one| one.map(|p| p * by)).collect::<Vec<_>>());
    let ((a, first), b) = (housing(6, 5.0, 60, 4), block([-15.0; 3], [15.0; 3]));
    let shares =
        [1e-6, 1.0, 1e6].map(|by| share_gone(&COARSE.simplify(&scaled(&a, by), &scaled(&b, by)).unwrap(), first));
    assert!(shares[1] > 0.7 && shares.iter().all(|share| (share - shares[1]).abs() < 0.02), "{shares:?}");
}

#[test]
fn flat_and_degenerate_meshes_stay_whole() {
    for a in [sheet(), mesh(&[[DVec3::ONE; 3]]), mesh(&[[DVec3::ZERO, DVec3::X, DVec3::X * 2.0]]), cube(1e-3)] {
        for b in [&a, &cube(1e3)] {
            let simplified = COARSE.straight(true).simplify(&a, b).unwrap();
            assert_eq!((simplified.removed().count(), simplified.shape().part_count()), (0, 1));
        }
    }
}

#[test]
fn bad_options_are_named() {
    let error = |options: Simplifier| options.simplify(&sheet(), &sheet()).unwrap_err().to_string();
    assert!(error(COARSE.margin(-1.0)).contains("margin") && error(COARSE.tolerance(f64::NAN)).contains("tolerance"));
    assert!(error(COARSE.resolution(100_000)).contains("resolution"));
}

#[test]
fn merged_variants_fit_their_budget_and_hold_all_that_they_replace() {
    let models = [mesh(&housing(7, 6.0, 60, 4).0), cube(15.0), ball(12.0), needle(25.0), sheet()];
    let (models, options) = (models.each_ref(), COARSE.resolution(64));
    let exact = options.variants(&models, usize::MAX).unwrap();
    assert_eq!(exact.get(0, 3).unwrap().kept(), options.simplify(models[0], models[3]).unwrap().kept());
    assert!(exact.of(0).len() >= 4 && exact.get(0, 5).is_none() && exact.get(5, 0).is_none());
    let Err(ReachError::OverBudget { least, .. }) = options.variants(&models, 0) else { panic!("it fits in nothing") };
    for budget in [exact.memory() - 1, least] {
        let merged = options.variants(&models, budget).unwrap();
        let shapes = (0..5).flat_map(|model| merged.of(model)).map(|variant| variant.shape().memory());
        assert!(shapes.sum::<usize>() <= budget);
        for (model, against) in (0..25).map(|k| (k / 5, k % 5)) {
            let (old, new) = (exact.get(model, against).unwrap().kept(), merged.get(model, against).unwrap().kept());
            assert!(old.iter().all(|triangle| new.binary_search(triangle).is_ok()));
        }
        if budget > least {
            // Only the two that are most alike were merged.
            let likeness = |i: usize, j: usize| {
                let [a, b] = [i, j].map(|against| exact.get(0, against).unwrap().kept());
                let common = a.iter().filter(|triangle| b.binary_search(triangle).is_ok()).count();
                common as f64 / (a.len() + b.len() - common) as f64
            };
            let pairs = (0..25).map(|k| (k / 5, k % 5)).filter(|&(i, j)| likeness(i, j) < 1.0);
            let (i, j) = pairs.max_by(|a, b| likeness(a.0, a.1).total_cmp(&likeness(b.0, b.1))).unwrap();
            assert!(merged.of(0).len() == exact.of(0).len() - 1 && merged.get(0, i).unwrap().against().contains(&j));
        }
    }
}
