//! Bounds a shaft and its bore in three ways, and compares each bound with the true gap.

use feeler_geom::{Canonical, DVec2, DVec3, Form, Frame, Obb, Pose, RevolvedBound, normal_cones};
use std::error::Error;
use std::f64::consts::{FRAC_PI_2, TAU};

fn main() -> Result<(), Box<dyn Error>> {
    // A shaft of radius 5 stands 0.02 off the axis of a bore of radius 5.05. Both are 20 long.
    let shaft_in_bore = Frame::from(Pose::from_translation(DVec3::X * 0.02)?);
    let shaft = Canonical::new(shaft_in_bore, Form::Cylinder { radius: 5.0 })?;
    let bore = Canonical::new(Frame::IDENTITY, Form::Cylinder { radius: 5.05 })?;

    // Projection gives the gap at any point.
    let point = shaft.point(DVec2::new(0.0, 10.0));
    let gap = bore.nearest(point).distance(point);
    println!("narrowest gap:      {gap:.4}");

    // The bore's box holds the shaft, so it proves nothing.
    let around = (0..72).flat_map(|step| [0.0, 20.0].map(|v| DVec2::new(TAU * f64::from(step) / 72.0, v)));
    let obb = Obb::along(&bore.frame, around.map(|uv| bore.point(uv)));
    println!("by a box:           {:.4}", obb.distance_to_point(point));

    // A bound that is turned about the axis proves all of the gap.
    let wall = |radius| {
        let ends = [DVec2::new(radius, 0.0), DVec2::new(radius, 20.0)];
        RevolvedBound { origin: DVec3::ZERO, axis: DVec3::Z, ends, thickness: 0.0 }
    };
    let proved = wall(5.05).gap(&wall(5.0), &shaft_in_bore);
    println!("by revolved bounds: {proved:.4}");
    assert!((gap - 0.03).abs() < 1e-12 && (proved - gap).abs() < 1e-12);

    // A contact needs opposite normals, and strips that are a quarter turn apart have none.
    let strip = |surface: &Canonical, from: f64, outward: f64| {
        normal_cones(&[from, from + 0.5].map(|u| surface.normal(DVec2::new(u, 0.0)) * outward), 0.0).0
    };
    let slack = strip(&bore, 0.0, -1.0).antipodal_slack(&strip(&shaft, FRAC_PI_2, 1.0), &Frame::IDENTITY);
    println!("two strips must turn by {:.1} degrees before they face each other", slack.to_degrees());
    assert!((slack - (FRAC_PI_2 - 0.5)).abs() < 1e-3);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
