//! The primitive solids against their closed forms.

use feeler_brep::model::Place;
use feeler_brep::{Solid, SolidError};
use feeler_geom::{DVec3, Rng};

/// A solid, its numbers of faces, edges and vertices, and how far it reaches in a unit direction.
type Case = (Solid, [usize; 3], fn(DVec3) -> f64);

fn cases() -> Vec<Case> {
    fn across(d: DVec3) -> f64 {
        d.truncate().length()
    }
    const RADII: DVec3 = DVec3::new(1.0, 2.0, 3.0);
    vec![
        (Solid::cuboid(RADII).unwrap(), [6, 12, 8], |d| d.abs().dot(RADII)),
        (Solid::sphere(2.0).unwrap(), [1, 0, 0], |_| 2.0),
        (Solid::cylinder(3.0, 2.0).unwrap(), [3, 2, 2], |d| 3.0 * d.z.abs() + 2.0 * across(d)),
        (Solid::cone(3.0, 2.0).unwrap(), [2, 1, 2], |d| (3.0 * d.z).max(2.0 * across(d) - 3.0 * d.z)),
        (Solid::capsule(3.0, 2.0).unwrap(), [3, 2, 2], |d| 3.0 * d.z.abs() + 2.0),
        (Solid::torus(3.0, 1.0).unwrap(), [1, 0, 0], |d| 3.0 * across(d) + 1.0),
        (Solid::torus(1.0, 1.0).unwrap(), [1, 0, 2], |d| across(d) + 1.0),
        (Solid::torus(1.0, 2.0).unwrap(), [1, 0, 2], |d| across(d) + 2.0),
        (Solid::ellipsoid(RADII).unwrap(), [1, 0, 2], |d| (d * RADII).length()),
    ]
}

#[test]
fn boxes_are_tight_in_any_pose() {
    let mut rng = Rng::new(1);
    for (index, (solid, _, reach)) in cases().into_iter().enumerate() {
        for pose in [Default::default(), rng.pose(5.0), rng.pose(5.0), rng.pose(5.0)] {
            let side = |sign: f64| DVec3::AXES.map(|axis| sign * reach(pose.inverse().transform_vector(sign * axis)));
            let found = solid.bounding_box(pose);
            assert!(found.max.abs_diff_eq(DVec3::from(side(1.0)) + pose.translation(), 2e-6), "{index}: {found:?}");
            assert!(found.min.abs_diff_eq(DVec3::from(side(-1.0)) + pose.translation(), 2e-6), "{index}: {found:?}");
        }
    }
}

#[test]
fn they_need_no_repair_and_their_normals_point_outwards() {
    for (index, (solid, counts, reach)) in cases().into_iter().enumerate() {
        let model = solid.model();
        assert_eq!([model.faces.len(), model.edges.len(), model.vertices.len()], counts, "{index}");
        assert!(solid.is_closed() && solid.warnings().is_empty(), "{index}: {:?}", solid.warnings());
        assert!(model.edges.iter().all(|edge| edge.uses[0].face_on_left != edge.uses[1].face_on_left));
        for face in &model.faces {
            let uv = face.trim.interior_points()[0];
            let (point, normal) = (face.surface.point(uv), face.normal(uv));
            assert_eq!(face.trim.classify(uv, point), Place::Inside);
            assert!((point.dot(normal) - reach(normal)).abs() < 1e-12, "{index}: {uv}");
        }
    }
}

#[test]
fn bad_dimensions_are_refused() {
    assert_eq!(Solid::sphere(-1.0).unwrap_err(), SolidError::BadDimension { name: "radius", value: -1.0 });
    assert!(Solid::cuboid(DVec3::new(1.0, f64::NAN, 1.0)).is_err());
    assert!(Solid::cone(0.0, 1.0).is_err() && Solid::torus(1.0, f64::INFINITY).is_err());
}
