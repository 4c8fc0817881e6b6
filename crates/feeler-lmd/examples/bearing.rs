//! The play of a ball in the groove of a bearing, on canonical surfaces and on the same groove as a spline.

use feeler_lmd::{Canonical, CanonicalPiece, DVec2, DVec3, Form, Frame, NurbsCurve, NurbsSurface, Pose, Projector};
use std::error::Error;
use std::f64::consts::{FRAC_PI_2, TAU};

fn main() -> Result<(), Box<dyn Error>> {
    // The outer race is a part of a torus, with a groove of radius 4.1 round a pitch circle of radius 20.
    let torus = Canonical::new(Frame::IDENTITY, Form::Torus { major: 20.0, minor: 4.1 })?;
    let race = CanonicalPiece::face(torus, [DVec2::new(0.0, -1.0), DVec2::new(TAU, 1.0)])?;
    let sphere = Canonical::new(Frame::IDENTITY, Form::Sphere { radius: 4.0 })?;
    let ball = CanonicalPiece::face(sphere, [DVec2::new(0.0, -FRAC_PI_2), DVec2::new(TAU, FRAC_PI_2)])?;

    // The same groove as a rational spline.
    let spoke = |v: f64| DVec3::new(v.cos(), 0.0, v.sin()) * 4.1;
    let groove = NurbsCurve::arc(DVec3::X * 20.0, spoke(-1.0), spoke(FRAC_PI_2 - 1.0), 2.0)?;
    let mut spline = Projector::new(&NurbsSurface::revolved(&groove, TAU)?);

    // As the ball is pushed along the axis, it climbs the groove and at last meets its rim.
    println!("   lift      gap  by the spline");
    for lift in [0.0, 0.02, 0.05, 0.09] {
        let center = DVec3::new(20.03, 0.0, lift);
        let gap = race.closest(Pose::IDENTITY, &ball, Pose::from_translation(center)?)?.distance;
        let by_spline = spline.nearest(center)?.distance - 4.0;
        println!("{lift:7.2} {gap:8.5} {by_spline:14.5}");
        assert!((gap - by_spline).abs() < 1e-12);
    }
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
