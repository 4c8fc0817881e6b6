//! A cable against solids and meshes.

use crate::brute::{self, minima_along};
use feeler_brep::Solid;
use feeler_cable::{Cable, DVec3, Pose, Query, Shape, Tracker};
use feeler_contact::{ContactKind, State};
use feeler_geom::Rng;
use feeler_mesh::Mesh;

const HERE: Pose = Pose::IDENTITY;
const RADIUS: f64 = 0.08;
const CUTOFF: f64 = 0.6;
const HALF: DVec3 = DVec3::new(0.7, 0.5, 0.3);

/// `field` is the distance from the body, and zero or less within it. It has no minimum but on the body.
fn check(name: &str, shape: &Shape, field: impl Fn(DVec3) -> f64, accuracy: f64) {
    let (mut apart, mut overlapping) = (0, 0);
    for seed in 0..60 {
        let rng = &mut Rng::new(seed);
        let (cable, pose) = (brute::cable(rng, 6, RADIUS), rng.pose(1.0));
        let expected = minima_along(&cable, |point| field(pose.transform_point(point)) - RADIUS);
        let (own, query) = (Shape::from(cable.clone()), Query::within(CUTOFF).max_depth(RADIUS));
        for swapped in [false, true] {
            let report = if swapped { query.run(&own, pose, shape, HERE) } else { query.run(shape, HERE, &own, pose) };
            let (report, case) = (report.unwrap(), format!("{name}, seed {seed}"));
            let state = if expected[0].1 > 0.0 { State::Separated } else { State::Overlapping };
            assert_eq!(report.gap.state, state, "{case}");
            assert!((report.gap.distance - expected[0].1.max(0.0)).abs() < accuracy, "{case}: {:?}", report.gap);
            *(if state == State::Separated { &mut apart } else { &mut overlapping }) += 1;
            if expected[0].1 < -0.99 * RADIUS {
                continue;
            }
            let place = |contact: &feeler_cable::Contact| {
                if swapped { contact.feature_a.parameters.x } else { contact.feature_b.parameters.x }
            };
            for &(t, gap) in expected.iter().filter(|minimum| minimum.1 < CUTOFF) {
                let found =
                    report.contacts.iter().any(|c| (c.gap - gap).abs() < accuracy && (place(c) - t).abs() < 1e-3);
                assert!(found, "{case}: missed {gap} at {t}");
            }
            for contact in &report.contacts {
                let gap = |t: f64| field(pose.transform_point(cable.point(t))) - RADIUS;
                let around = [-1e-5, 1e-5].map(|step| gap(place(contact) + step));
                assert!((gap(place(contact)) - contact.gap).abs() < accuracy, "{case}: {contact:?}");
                assert!(around.iter().all(|&near| near >= contact.gap - accuracy), "{case}: {contact:?}");
            }
        }
    }
    assert!(apart > 20 && overlapping > 10, "{name}: {apart}, {overlapping}");
}

fn from_box(point: DVec3) -> f64 {
    (point.abs() - HALF).max(DVec3::ZERO).length()
}

fn mesh_of(solid: &Solid, deflection: f64) -> Mesh {
    let facets = solid.tessellate(deflection).unwrap();
    Mesh::new(facets.vertices().to_vec(), facets.triangles().to_vec()).unwrap()
}

#[test]
fn solids_match_their_distance_fields() {
    let axial = |point: DVec3| point.truncate().length();
    check("ball", &Solid::sphere(0.7).unwrap().shape(), |point| point.length() - 0.7, 1e-10);
    check("box", &Solid::cuboid(HALF).unwrap().shape(), from_box, 1e-10);
    check("torus", &Solid::torus(0.8, 0.2).unwrap().shape(), |point| (axial(point) - 0.8).hypot(point.z) - 0.2, 1e-10);
    let can = |point: DVec3| (axial(point) - 0.4).max(0.0).hypot((point.z.abs() - 0.8).max(0.0));
    check("cylinder", &Solid::cylinder(0.8, 0.4).unwrap().shape(), can, 1e-10);
    let spline = Solid::ellipsoid(DVec3::new(0.7, 0.7, 0.7 + 1e-9)).unwrap();
    check("ellipsoid", &spline.shape(), |point| point.length() - 0.7, 2e-9);
}

#[test]
fn meshes_match_brute_force() {
    check("box", &mesh_of(&Solid::cuboid(HALF).unwrap(), 0.1).into(), from_box, 1e-10);
    let mesh = mesh_of(&Solid::sphere(0.7).unwrap(), 0.15);

    let hull = feeler_convex::Convex::hull(mesh.vertices()).unwrap();
    let field =
        |point| feeler_convex::distance(&hull, HERE, &feeler_convex::Convex::point(point).unwrap(), HERE).distance;
    let polytope = feeler_convex::convex_hull(mesh.vertices()).unwrap();

    check("polyhedron", &Mesh::new(polytope.vertices, polytope.triangles).unwrap().into(), field, 1e-10);
}

#[test]
fn a_cable_that_lies_on_a_table_is_held_along_its_length_until_it_is_lifted() {
    let table = Solid::cuboid(DVec3::new(5.0, 5.0, 1.0)).unwrap();
    let path =
        |lift: f64| [-2.0, -1.0, 0.0, 1.0, 2.0].map(|x: f64| DVec3::new(x, x.sin(), 1.25 + lift * (x - 0.3).powi(2)));
    for shape in [table.shape(), mesh_of(&table, 0.1).into()] {
        let mut tracker = Tracker::new(&shape, &Cable::through(&path(0.0), 0.25).unwrap().into(), Query::within(0.1));
        let report = tracker.update(HERE, HERE).unwrap();
        assert!(report.gap.state == State::Touching && report.contacts.len() <= 32);
        assert!(report.contacts.iter().all(|c| c.gap.abs() < 1e-12 && c.kind == ContactKind::Conformal), "{report:?}");
        let held = |span: u32| report.contacts.iter().any(|c| c.feature_b.parameters.x as u32 == span);
        assert!((0..=4).all(held), "{report:?}");
        let mut ids = Vec::new();
        for lift in [0.1, 0.11, 0.12] {
            Cable::of_mut(&mut tracker.shapes_mut()[1]).unwrap().set_through(&path(lift)).unwrap();
            ids.extend(tracker.contacts(HERE, HERE).unwrap().iter().map(|contact| contact.id));
        }
        assert_eq!(ids, [ids[0]; 3]);
    }
}

#[test]
fn a_cable_wholly_within_a_body_overlaps_it() {
    let (block, cable) = (Solid::cuboid(DVec3::splat(9.0)).unwrap(), brute::cable(&mut Rng::new(0), 4, RADIUS).into());
    for shape in [block.shape(), mesh_of(&block, 0.1).into()] {
        assert_eq!(feeler_contact::distance(&cable, HERE, &shape, HERE).unwrap().state, State::Overlapping);
    }
}
