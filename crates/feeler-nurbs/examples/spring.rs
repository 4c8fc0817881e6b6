//! Fits a spline to a coil spring, cuts a turn out of it, and bounds and projects onto that turn.

use feeler_nurbs::{DVec3, Descent, NurbsCurve, NurbsError, Stop};
use std::f64::consts::TAU;

fn main() -> Result<(), NurbsError> {
    // No spline is exactly a helix, so one is fitted to a micrometre.
    let helix = |t: f64| DVec3::new(10.0 * t.cos(), 10.0 * t.sin(), 4.0 * t / TAU);
    let fit = NurbsCurve::fit(helix, &[0.0, 5.0 * TAU], 1e-3)?;
    println!("five turns take {} spans, and are off by {:.1e}", fit.spline.beziers().len(), fit.error);
    assert!(fit.converged);

    // A part keeps its parameters, and a new knot changes no point.
    let turn = fit.spline.part([TAU, 2.0 * TAU])?.with_knot(8.0)?;
    let jet = turn.jet(9.0);
    let curvature = jet.dt.cross(jet.dtt).length() / jet.dt.length().powi(3);
    println!("the second turn has a radius of curvature of {:.2}", curvature.recip());
    assert!(jet.point.distance(helix(9.0)) < 1e-3);

    // Each Bézier piece lies in the hull of its control points, so this holds for every point of the turn.
    let heights = turn.beziers().map(|span| span.hull().map(|point| point.z).fold(f64::MIN, f64::max));
    let top = heights.fold(f64::MIN, f64::max);
    println!("no point of it is higher than {top:.3}");
    assert!((top - 8.0).abs() < 1e-3);

    // Newton's method projects a point from a guess, and says how it ended.
    let from = DVec3::new(-12.0, 0.0, 6.0);
    let foot = Descent::along(|t| turn.jet(t), turn.domain(), from, 9.0);
    println!("{from} is {:.3} from it", foot.point.distance(from));
    assert!(foot.stop == Stop::Converged && (foot.point.distance(from) - 2.0).abs() < 1e-3);

    // Measured points are fitted by least squares.
    let measured: Vec<DVec3> = (0..200).map(|k| helix(f64::from(k) * TAU / 199.0)).collect();
    let smooth = NurbsCurve::least_squares(3, 16, &measured)?;
    println!("16 control points follow 200 points within {:.1e}", smooth.error);
    assert!(smooth.error < 1e-2);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
