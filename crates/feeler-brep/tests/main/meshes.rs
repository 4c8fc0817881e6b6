//! Tessellations against the closed forms of their solids.

use crate::sketch::*;
use feeler_brep::{Solid, TessellationError};
use feeler_geom::{DMat3, DVec2, DVec3, Pose, Rng};
use feeler_nurbs::NurbsSurface;
use std::f64::consts::{FRAC_PI_2, PI};

/// A name, a solid, its volume, and a signed distance from its boundary or a little less.
type Case = (&'static str, Solid, f64, fn(DVec3) -> f64);

fn cases() -> Vec<Case> {
    fn meridian(q: DVec3) -> DVec2 {
        DVec2::new(q.truncate().length(), q.z)
    }
    fn rounded_box(q: DVec2, half: DVec2, radius: f64) -> f64 {
        let beyond = q.abs() - half + radius;
        beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0) - radius
    }
    const RADII: DVec3 = DVec3::new(1.0, 1.2, 0.9);
    let corners = [[4.0, -0.5], [4.0, 0.5], [3.5, 1.0], [2.5, 1.0], [2.0, 0.5], [2.0, -0.5], [2.5, -1.0], [3.5, -1.0]];
    let ring: Vec<(DVec2, f64)> = (0..8).map(|k| (corners[k].into(), [0.0, FRAC_PI_2][k % 2])).collect();
    vec![
        ("cuboid", Solid::cuboid(DVec3::ONE).unwrap(), 8.0, |q| q.abs().max_element() - 1.0),
        ("sphere", Solid::sphere(2.0).unwrap(), 32.0 / 3.0 * PI, |q| q.length() - 2.0),
        ("rod", Solid::cylinder(50.0, 1.0).unwrap(), 100.0 * PI, |q| {
            rounded_box(meridian(q), DVec2::new(1.0, 50.0), 0.0)
        }),
        ("cone", Solid::cone(2.0, 3.0).unwrap(), 12.0 * PI, |q| {
            (0.8 * meridian(q).x + 0.6 * (q.z - 2.0)).max(-2.0 - q.z)
        }),
        ("capsule", Solid::capsule(2.0, 1.0).unwrap(), 16.0 / 3.0 * PI, |q| {
            q.distance(p(0.0, 0.0, q.z.clamp(-2.0, 2.0))) - 1.0
        }),
        ("torus", Solid::torus(3.0, 1.0).unwrap(), 6.0 * PI * PI, |q| meridian(q).distance(3.0 * DVec2::X) - 1.0),
        ("horn torus", Solid::torus(1.0, 1.0).unwrap(), 2.0 * PI * PI, |q| meridian(q).distance(DVec2::X) - 1.0),
        ("ellipsoid", Solid::ellipsoid(RADII).unwrap(), 1.44 * PI, |q| {
            ((q / RADII).length() - 1.0) * (q / RADII).length() / (q / RADII / RADII).length()
        }),
        ("filleted ring", Solid::revolution(&ring).unwrap(), 6.0 * PI * (3.0 + 0.25 * PI), |q| {
            rounded_box(meridian(q) - 3.0 * DVec2::X, DVec2::ONE, 0.5)
        }),
    ]
}

#[test]
fn meshes_are_watertight_and_within_their_deflection() {
    let mut rng = Rng::new(1);
    for (name, solid, volume, distance) in cases() {
        for deflection in [1e3, 0.05, 2e-3] {
            let mesh = solid.tessellate(deflection).unwrap();
            assert_watertight(&solid, &mesh, name);
            assert!(
                (mesh.volume() - volume).abs() <= (deflection * mesh.area()).min(0.3 * volume),
                "{name}: {}",
                mesh.volume()
            );
            assert!(mesh.vertices().iter().all(|&vertex| distance(vertex).abs() < 1e-12), "{name}");
            for (triangle, normals) in mesh.triangles().iter().zip(mesh.normals()) {
                let [a, b, c] = triangle.map(|index| mesh.vertices()[index as usize]);
                for point in
                    [(a + b + c) / 3.0, a.midpoint(b), a.lerp(b, rng.range(0.0, 1.0)).lerp(c, rng.range(0.0, 1.0))]
                {
                    assert!(distance(point).abs() <= deflection, "{name}: {point} at {deflection}");
                }
                let facet = (b - a).cross(c - a);
                let wide = facet.length() > deflection * (b - a).length().max((c - a).length());
                assert!(
                    normals.iter().all(|normal| normal.is_normalized() && !(wide && normal.dot(facet) < 0.0)),
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn triangles_are_not_wasted() {
    // A chord of the unit circle that sags by 0.001 spans 0.089 radians, so there are at least 71.
    assert!(Solid::cylinder(500.0, 1.0).unwrap().tessellate(1e-3).unwrap().triangles().len() < 4 * 100);
    // Equilateral triangles that sag by 0.001 cover the unit sphere in 4,840.
    assert!(Solid::sphere(1.0).unwrap().tessellate(1e-3).unwrap().triangles().len() < 3 * 4840);
}

#[test]
fn mass_properties_are_those_of_the_solid() {
    let block = Solid::cuboid(p(1.0, 2.0, 3.0)).unwrap().tessellate(0.1).unwrap();
    assert!(block.inertia().abs_diff_eq(DMat3::from_diagonal(p(13.0, 10.0, 5.0) * 16.0), 1e-12));
    assert_eq!((block.area(), block.edges().len(), block.face_ids().last()), (88.0, 12, Some(&6)));
    let cone = Solid::cone(2.0, 3.0).unwrap().tessellate(1e-4).unwrap();
    assert!(cone.centroid().unwrap().abs_diff_eq(-DVec3::Z, 1e-6));
    let across = 3.0 / 20.0 * 9.0 + 3.0 / 80.0 * 16.0;
    assert!(cone.inertia().abs_diff_eq(DMat3::from_diagonal(p(across, across, 2.7) * 12.0 * PI), 0.02));
}

#[test]
fn a_lone_bump_in_a_wide_sheet_is_found() {
    let net = (0..1600).map(|k| p(f64::from(k / 40), f64::from(k % 40), if k == 13 * 40 + 22 { 1.0 } else { 0.0 }));
    let knots = [(); 2].map(|()| (0..43).map(f64::from).collect());
    let sheet = Solid::sheet(NurbsSurface::new([2, 2], knots, net.collect()).unwrap()).unwrap();
    let mesh = sheet.tessellate(0.01).unwrap();
    assert_watertight(&sheet, &mesh, "sheet");
    // A quadratic basis function peaks at 3/4.
    assert!((sheet.bounding_box(Pose::IDENTITY).max.z - 0.5625).abs() < 1e-5);
    assert!(mesh.vertices().iter().any(|vertex| vertex.z > 0.5525));
    assert_eq!((mesh.volume(), mesh.centroid()), (0.0, None));
}

#[test]
fn the_mesh_is_the_same_on_any_number_of_threads() {
    let on = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| cases().into_iter().map(|case| case.1.tessellate(0.02).unwrap()).collect::<Vec<_>>())
    };
    assert!(on(1) == on(3));
}

#[test]
fn impossible_deflections_are_refused() {
    let ball = Solid::sphere(1.0).unwrap();
    for deflection in [0.0, -1.0, 1e-12, f64::NAN, f64::INFINITY] {
        assert!(matches!(ball.tessellate(deflection), Err(TessellationError::BadDeflection { .. })));
    }
}
