//! Closed meshes that pass through themselves, so that some of their outside is wound inwards.

use crate::brute;
use crate::shapes::*;
use feeler_contact::backend::{Wire, shape_of};
use feeler_contact::{DVec3, Pose, Query, Shape, State};
use feeler_geom::Rng;
use feeler_mesh::Mesh;
use std::sync::Arc;

/// A slab whose top is pushed down through its bottom. The tip that shows below is inside out.
fn pushed_through(point: DVec3) -> DVec3 {
    let dent = (1.0 - 2.0 * point.truncate().length_squared()).max(0.0) * point.z.max(0.0);
    point.with_z(0.2 * point.z - 1.1 * dent)
}

/// The same mesh as built, and as deformed.
fn both(pose: Pose) -> [Shape; 2] {
    let soup = cube(8).map(pushed_through).placed(pose);
    let mut deformed = cube(8).shape();
    Mesh::of_mut(&mut deformed).unwrap().set_vertices(&soup.vertices).unwrap();
    [soup.shape(), deformed]
}

#[test]
fn a_part_that_is_inside_out_is_as_near_as_any_other() {
    let mut rng = Rng::new(50);
    for pose in [HOME, rng.pose(2.0)] {
        for shape in both(pose) {
            let surface = brute::triangles(Mesh::of(&shape).unwrap(), HOME);
            for _ in 0..40 {
                let ends = [(); 2].map(|()| pose.transform_point(rng.in_cube(0.5).with_z(rng.range(-1.3, -0.95))));
                let expected = surface.iter().fold(f64::MAX, |least, one| least.min(brute::between(one, &ends).0));
                let needle = Soup { vertices: ends.to_vec(), triangles: vec![[0, 1, 1]] }.shape();
                let found = [shape_of(Arc::new(Wire::new(ends, 0.0))), needle]
                    .map(|tool| Query::within(0.7).run(&shape, HOME, &tool, HOME).unwrap());
                assert!(
                    found.iter().all(|report| (report.gap.distance - expected).abs() < 1e-12),
                    "{expected}: {found:?}"
                );
                assert_eq!(found[0].contacts.len(), found[1].contacts.len());
            }
        }
    }
}

#[test]
fn a_part_that_is_inside_out_has_contacts_and_can_be_pierced() {
    for shape in both(HOME) {
        // Two contacts, so that one of them is not the nearest pair.
        let tools =
            cuboid(0.1, 0.1, 0.1).placed(at(0.01, 0.02, -1.1)).and(cuboid(0.2, 0.2, 0.1).placed(at(0.0, 0.01, -1.5)));
        let contacts = feeler_contact::contacts(&shape, HOME, &tools.shape(), HOME, 0.51).unwrap();
        assert!([0.1, 0.5].iter().all(|gap| contacts.iter().any(|contact| (contact.gap - gap).abs() < 1e-12)));
        assert!(contacts.iter().all(|contact| contact.normal.z < 0.0));

        let ends = [DVec3::new(0.1, 0.05, -2.0), DVec3::new(0.1, 0.05, -0.6)];
        let needle = Soup { vertices: ends.to_vec(), triangles: vec![[0, 1, 1]] }.shape();
        for tool in [shape_of(Arc::new(Wire::new(ends, 0.0))), needle] {
            assert_eq!(feeler_contact::distance(&shape, HOME, &tool, HOME).unwrap().state, State::Overlapping);
        }
    }
}
