//! Faces on splines that pinch to a point within their domain, against the areas of cones and of spindle tori.

use crate::sketch::*;
use feeler_brep::raw::{RawSolid, ShellKind};
use feeler_brep::{Entity, Solid, SolidError, Surface};
use feeler_geom::{DVec3, Frame, Pose, Rng};
use feeler_nurbs::{NurbsCurve, NurbsSurface};
use std::f64::consts::{PI, SQRT_2, TAU};

const Z: DVec3 = DVec3::Z;

/// A face bounded by circles round z, each given as its radius, its height and the way that it runs.
fn rimmed(surface: &NurbsSurface, rims: &[[f64; 3]]) -> RawSolid {
    let mut s = Sketch::default();
    let rims: Vec<_> = rims.iter().map(|&[radius, z, way]| [s.whole(circle(z * Z, way * Z, radius), 0.0)]).collect();
    s.face(Surface::Spline(surface.clone()), &rims.iter().map(|rim| &rim[..]).collect::<Vec<_>>())
}

/// The same surface and normals, with u and v exchanged.
fn transposed(surface: &NurbsSurface) -> NurbsSurface {
    let ([u, v], [in_u, in_v]) = (surface.degrees(), surface.knots());
    let (rows, columns) = (in_u.len() - u - 1, in_v.len() - v - 1);
    let order = (0..rows * columns).map(|k| (rows - 1 - k % rows) * columns + k / rows);
    let (points, weights) = order.map(|k| (surface.control_points()[k], surface.weights()[k])).unzip();
    let knots = [in_v.to_vec(), in_u.iter().rev().map(|knot| -knot).collect()];
    NurbsSurface::rational([v, u], knots, points, weights).unwrap()
}

/// The torus of radii 1 and 2, whose profile starts at the angle `start` from its outer equator.
fn spindle(start: f64) -> NurbsSurface {
    let (sin, cos) = start.sin_cos();
    let profile = NurbsCurve::arc(DVec3::X, 2.0 * p(cos, 0.0, sin), 2.0 * p(-sin, 0.0, cos), TAU).unwrap();
    NurbsSurface::revolved(&profile, TAU).unwrap()
}

#[track_caller]
fn check(surface: &NurbsSurface, rims: &[[f64; 3]], area: f64, heights: [f64; 2]) {
    let pose = Rng::new(5).pose(10.0);
    for (surface, pose) in [(surface.clone(), Pose::IDENTITY), (transposed(surface), pose)] {
        let solid = built(moved(rimmed(&surface, rims), 1.0, &Frame::from(pose))).unwrap();
        let mesh = solid.tessellate(2e-3).unwrap();
        assert_watertight(&solid, &mesh, "pinched");
        assert!((mesh.area() / area - 1.0).abs() < 5e-3, "{} against {area}", mesh.area());
        let bounds = solid.bounding_box(pose.inverse());
        assert!((bounds.min.z - heights[0]).abs() + (bounds.max.z - heights[1]).abs() < 1e-4, "{bounds:?}");
    }
}

#[test]
fn a_face_ends_where_its_profile_meets_the_axis() {
    let between_knots = lathe(&[[2.0, -2.0], [-1.3, 1.3]]);
    let at_a_knot = lathe(&[[2.0, -2.0], [0.0, 0.0], [-1.5, 1.5]]);
    let touching = lathe(&[[2.0, -2.0], [0.0, 0.0], [1.5, 1.5]]);
    let closed_beyond = lathe(&[[2.0, -2.0], [-1.3, 1.3], [0.0, 3.0]]);
    for way in [1.0, -1.0] {
        for surface in [&between_knots, &at_a_knot, &touching] {
            check(surface, &[[1.0, 1.0, way]], PI * SQRT_2, [0.0, 1.0]);
        }
        for surface in [&between_knots, &at_a_knot, &touching, &closed_beyond] {
            check(surface, &[[1.0, -1.0, way]], PI * SQRT_2, [-1.0, 0.0]);
        }
    }
}

#[test]
fn a_spindle_torus_gives_half_its_apple_or_half_its_lemon() {
    let tip = 3f64.sqrt();
    let (apple, lemon) = (2.0 * TAU * (tip + TAU / 3.0), 2.0 * TAU * (tip - PI / 3.0));
    for start in [0.0, 0.7, PI, TAU / 3.0] {
        check(&spindle(start), &[[3.0, 0.0, 1.0]], apple, [0.0, 2.0]);
        check(&spindle(start), &[[3.0, 0.0, -1.0]], apple, [-2.0, 0.0]);
        check(&spindle(start), &[[1.0, 0.0, 1.0]], lemon, [-tip, 0.0]);
        check(&spindle(start), &[[1.0, 0.0, -1.0]], lemon, [0.0, tip]);
    }
}

#[test]
fn a_surface_that_is_swept_twice_and_a_narrow_neck_are_no_obstacle() {
    check(&lathe(&[[1.5, -1.5], [0.0, 0.0], [-2.0, -2.0]]), &[[1.0, -1.0, 1.0]], PI * SQRT_2, [-1.0, 0.0]);
    let neck = lathe(&[[1.0, -1.0], [1e-3, 0.0], [1.0, 1.0]]);
    let solid = built(rimmed(&neck, &[[1.0, -1.0, 1.0], [1.0, 1.0, -1.0]])).unwrap();
    assert_eq!(solid.model().faces[0].surface, Surface::Spline(neck));
}

#[test]
fn a_face_whose_side_cannot_be_told_is_refused_by_name() {
    let cones = lathe(&[[2.0, -2.0], [-1.3, 1.3]]);
    let mut edgeless = rimmed(&spindle(0.0), &[]);
    edgeless.shells[0].kind = ShellKind::Closed;
    // The two lobes of this one cross in the rim.
    let crossed = lathe(&[[2.0, 0.0], [0.0, 2.0], [-0.5, 0.5], [-1.5, 1.5]]);
    for raw in [rimmed(&cones, &[[1.0, -1.0, 1.0], [1.0, 1.0, -1.0]]), edgeless, rimmed(&crossed, &[[1.0, 1.0, 1.0]])] {
        let error = built(raw).unwrap_err();
        assert!(
            matches!(error, SolidError::Topology { entity: Entity::Face(1), reason } if reason.contains("pinches"))
        );
    }
    let whole = Solid::sheet(cones).unwrap().bounding_box(Pose::IDENTITY);
    assert!((whole.size().z - 3.3).abs() < 1e-4);
}
