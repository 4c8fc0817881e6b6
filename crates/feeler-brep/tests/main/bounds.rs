//! The bounds of pieces hold, along the axes and in any frame, and no minimum is culled.

use crate::parts::{elliptic_cone, extruded, filleted, finned, frames, knife, mitred, prism, profile, rolled};
use crate::sketch::{built, ellipsoid, lathe, moved, p};
use feeler_brep::raw::{RawFace, RawShell, RawSolid, ShellKind};
use feeler_brep::{Solid, Surface};
use feeler_contact::{Query, State};
use feeler_geom::{DVec2, DVec3, Frame, Pose, Rng};
use feeler_nurbs::{NurbsCurve, NurbsSurface};
use std::f64::consts::FRAC_PI_2;

fn whole(surface: Surface, kind: ShellKind) -> RawSolid {
    let faces = vec![RawFace { id: 1, surface, same_sense: true, loops: Vec::new() }];
    RawSolid { shells: vec![RawShell { id: 1, kind, faces }], ..RawSolid::default() }
}

/// A roof along y, whose ridge at (0, 1) is a doubled control point and no repeated knot.
fn roof() -> NurbsSurface {
    let points = vec![p(-2., 0., 0.), p(-1., 0., 0.3), DVec3::Z, DVec3::Z, p(1., 0., 0.3), p(2., 0., 0.)];
    extruded(&NurbsCurve::clamped(2, points).unwrap(), DVec3::Y * 3.0)
}

#[test]
fn every_bound_holds_along_the_axes_and_in_random_frames() {
    let turned = |corners: &[(f64, f64, f64)]| RawSolid::revolution(&profile(corners));
    let mut rng = Rng::new(15);
    let hills = (0..25).map(|k| p(f64::from(k / 5), f64::from(k % 5), rng.range(-0.8, 0.8))).collect();
    let mut parts = vec![
        turned(&[(0., -2., 0.), (0.5, -2., FRAC_PI_2), (0.9, -1.6, 0.), (0.9, 1., 0.), (0.6, 1.5, -1.), (0., 2.1, 0.)]),
        turned(&[(2., -1.5, 0.), (3.5, -1.5, 0.), (3., 1.5, 0.), (2., 1.5, 0.), (2., 1., -2.2), (2., -1., 0.)]),
        turned(&[(0., -0.8, 4.4), (0., 0.8, 0.)]),
        turned(&[(1., 0., 0.), (4., 0., -FRAC_PI_2), (1., 3., 0.)]),
        elliptic_cone([2.0, 0.7], 3.0),
        mitred(),
        whole(ellipsoid(p(0.5, 1.0, 2.0)), ShellKind::Closed),
        whole(Surface::Spline(lathe(&[[0., 0.], [2., 0.], [1., 1.], [2., 2.], [0., 3.]])), ShellKind::Closed),
        whole(Surface::Spline(NurbsSurface::clamped([3, 2], [5, 5], hills).unwrap()), ShellKind::Open),
        whole(Surface::Spline(roof()), ShellKind::Open),
    ];
    for outline in [filleted(), knife(), finned(), rolled()] {
        parts.extend([false, true].map(|splines| prism(&outline, 5.0, splines)));
    }
    for (index, raw) in parts.iter().enumerate() {
        for frame in frames(1) {
            let solid = built(moved(raw.clone(), 1.0, &frame)).unwrap();
            assert_eq!(feeler_shape::validate(solid.model()), Ok(()), "part {index} in {frame:?}");
        }
    }
}

/// A cone that misses its own normals culls the pair, and the distance comes out too large.
#[test]
fn an_edge_across_a_fillet_is_found_at_every_angle() {
    let bar = Solid::cuboid(p(0.5, 0.5, 6.0)).unwrap().shape();
    for (splines, frame) in
        [false, true].into_iter().flat_map(|splines| frames(1).into_iter().map(move |f| (splines, f)))
    {
        let block = built(moved(prism(&filleted(), 5.0, splines), 1.0, &frame)).unwrap().shape();
        for degrees in (5..90).step_by(10) {
            // The bar's edge at (-0.5, -0.5) is square to the fillet's normal, 0.2 from it.
            let normal = DVec2::from_angle(f64::from(degrees).to_radians()).extend(0.0);
            let along = (normal.cross(DVec3::Z) + 0.3 * DVec3::Z).normalize();
            let origin = p(3.0, 2.0, 2.5) + normal * (1.2 + 0.5f64.sqrt());
            let pose = frame.frame(&Frame::from_z_and_x(origin, along, normal + normal.cross(along))).pose();
            let gap = feeler_contact::distance(&block, Pose::IDENTITY, &bar, pose).unwrap();
            assert!((gap.distance - 0.2).abs() < 1e-9, "{degrees} degrees in {frame:?}: {gap:?}");
        }
    }
}

#[test]
fn a_ridge_made_by_a_doubled_control_point_is_an_edge() {
    let (roof, ball) = (Solid::sheet(roof()).unwrap().shape(), Solid::sphere(0.5).unwrap().shape());
    let pose = Pose::from_translation(p(0.0, 1.0, 1.7) + p(0.7, 0.0, 0.0) * 0.2).unwrap();
    let report = Query::within(0.3).run(&roof, Pose::IDENTITY, &ball, pose).unwrap();
    assert_eq!((report.gap.state, report.contacts.len()), (State::Separated, 1), "{report:?}");
    assert!((report.contacts[0].gap - (0.7f64.hypot(0.14) - 0.5)).abs() < 1e-9, "{report:?}");
}

#[test]
fn the_shape_of_a_face_of_many_long_spans_grows_with_its_spans() {
    let spans = 2000;
    let wave = (0..spans + 3).map(|k| p(f64::from(k), 0.0, 0.1 * f64::from(k).sin()) * 1e-3).collect();
    let sheet = Solid::sheet(extruded(&NurbsCurve::clamped(3, wave).unwrap(), DVec3::Y * 4.0)).unwrap();
    assert!(sheet.shape().memory() < spans as usize * 25_000);
}
