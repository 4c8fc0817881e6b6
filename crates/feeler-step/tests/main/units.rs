//! Units of length and angle.

use crate::writer::*;
use feeler_geom::DVec3;
use feeler_step::ErrorKind;

const METRE: &str = "(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT($,.METRE.))";

#[test]
fn lengths_become_millimetres() {
    type Unit = fn(&Doc) -> String;
    let cases: [(Unit, &str, f64); 6] = [
        (|_| METRE.into(), "metre", 1e3),
        (|_| METRE.replace('$', ".MICRO."), "micrometre", 1e-3),
        (|_| "SI_UNIT(*,.CENTI.,.METRE.)".into(), "centimetre", 10.0),
        (|doc| doc.converted("LENGTH", "INCH", 0.0254, METRE), "inch", 25.4),
        (|doc| doc.converted("LENGTH", "FT", 12.0, &doc.converted("LENGTH", "INCH", 25.4, MILLIMETRE)), "foot", 304.8),
        (|doc| doc.converted("LENGTH", "HAND", 101.6, MILLIMETRE), "101.6 mm", 101.6),
    ];
    for (unit, name, size) in cases {
        let doc = Doc::default();
        doc.context(&METRE.replace('$', ".KILO."), RADIAN); // A context that the shape does not use.
        doc.product_in("part", &[doc.block(v(1.0, 2.0, 3.0))], &doc.context(&unit(&doc), RADIAN));
        let assembly = doc.read();
        check_box(&assembly, O, size * v(1.0, 2.0, 3.0));
        assert_eq!(assembly.unit(), name);
        assert!((assembly.tolerance().unwrap() / size - 1e-5).abs() < 1e-18);
    }
}

#[test]
fn a_cone_takes_its_angle_in_the_declared_unit() {
    for (degrees, angle, warnings) in [(false, 45f64.to_radians(), 0), (true, 45.0, 0), (false, 45.0, 1)] {
        let doc = Doc::default();
        let cone = doc.add(format!("CONICAL_SURFACE('',{},1.,{angle:?})", doc.frame(O, Z, X)));
        let unit = if degrees { doc.converted("PLANE_ANGLE", "DEGREE", 0.01745329, RADIAN) } else { RADIAN.into() };
        doc.product_in("part", &[doc.drum(&cone, true, [1.0, 0.0], [3.0, 2.0])], &doc.context(MILLIMETRE, &unit));
        let assembly = doc.read();
        check_level(&assembly, 1e-13, |p| p.truncate().length() - 1.0 - p.z);
        assert_eq!(assembly.warnings().len(), warnings);
    }
}

#[test]
fn each_representation_has_its_own_unit() {
    let doc = Doc::default();
    let inch = doc.context(&doc.converted("LENGTH", "INCH", 25.4, MILLIMETRE), RADIAN);
    let part = doc.product_in("part", &[doc.block(DVec3::ONE)], &inch);
    let top = doc.product_in("top", &[], &doc.context(METRE, RADIAN));
    // The part's point 2 inches along y goes to the assembly's point 1 metre along x.
    let relationship = doc.relationship([&part.shape, &top.shape], [&doc.frame(2.0 * Y, Z, X), &doc.frame(X, Z, X)]);
    doc.place_by(&doc.occurrence("", &top, &part), &relationship);
    check_box(&doc.read(), v(1000.0, -50.8, 0.0), v(1025.4, -25.4, 25.4));
}

#[test]
fn a_missing_unit_is_assumed_aloud_and_a_broken_one_refused() {
    let doc = Doc::default();
    doc.product_in("part", &[doc.block(DVec3::ONE)], &doc.add("GEOMETRIC_REPRESENTATION_CONTEXT('','',3)"));
    check_warned(&doc.read(), "the millimetre was assumed");

    let doc = Doc::default();
    doc.product_in("part", &[doc.block(DVec3::ONE)], &doc.context(&doc.converted("LENGTH", "X", 0.0, METRE), RADIAN));
    check_refused(doc.text(), ErrorKind::Invalid, "conversion factor is 0");
}
