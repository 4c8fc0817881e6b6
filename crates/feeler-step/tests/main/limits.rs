//! Small files that describe something endless or huge.

use crate::writer::*;
use feeler_geom::DVec3;
use feeler_step::ErrorKind;

/// Assemblies that each hold the one before `copies` times.
fn tower(levels: usize, copies: usize, name: &str) -> Doc {
    let doc = Doc::default();
    let (context, frame) = (doc.context(MILLIMETRE, RADIAN), doc.frame(X, Z, X));
    (0..levels).fold(doc.product("part", &[doc.block(DVec3::ONE)]), |child, _| {
        let parent = doc.product_in(name, &[], &context);
        (0..copies).for_each(|_| doc.place("", &parent, &child, &frame));
        parent
    });
    doc
}

#[test]
fn assemblies_within_the_limits_are_read() {
    check_box(&tower(120, 1, "a").read(), 120.0 * X, 120.0 * X + 1.0);
    let assembly = tower(4, 10, "a").read();
    assert_eq!((assembly.instances().len(), assembly.solids().len()), (10_000, 1));
    assert!(size_of_val(&assembly.instances()[0]) <= 128);
}

#[test]
fn assemblies_beyond_the_limits_are_refused() {
    check_refused(tower(130, 1, "a").text(), ErrorKind::Limit, "nest more than 128 deep");
    check_refused(tower(100, 2, "a").text(), ErrorKind::Limit, "more than 2000000 instances");
    check_refused(tower(20, 2, &"a".repeat(1000)).text(), ErrorKind::Limit, "paths");
}

#[test]
fn an_assembly_that_contains_itself_is_refused() {
    let doc = Doc::default();
    let (a, b) = (doc.product("a", &[doc.block(DVec3::ONE)]), doc.product("b", &[]));
    doc.place("", &a, &b, &a.origin);
    doc.place("", &b, &a, &b.origin);
    check_refused(doc.text(), ErrorKind::Limit, "contains itself");

    let doc = Doc::default();
    let (block, frame, context) = (doc.block(DVec3::ONE), doc.frame(O, Z, X), doc.context(MILLIMETRE, RADIAN));
    let item = doc.add(format!("MAPPED_ITEM('',{},{frame})", doc.upcoming(1)));
    doc.add(format!("REPRESENTATION_MAP({frame},{})", doc.upcoming(1)));
    doc.add(format!("SHAPE_REPRESENTATION('',({block},{item}),{context})"));
    check_refused(doc.text(), ErrorKind::Limit, "contains itself");
}

#[test]
fn deep_brackets_are_refused() {
    let doc = Doc::default();
    doc.add(format!("X({}{})", "(".repeat(200_000), ")".repeat(200_000)));
    check_refused(doc.text(), ErrorKind::Limit, "#1 X: brackets nest more than 64 deep");
}

fn check_surface_refused(doc: &Doc, surface: &str, words: &str) {
    doc.product("part", &[doc.drum(surface, true, [1.0, 0.0], [1.0, 1.0])]);
    check_refused(doc.text(), ErrorKind::Face, words);
}

#[test]
fn geometry_that_is_circular_or_explodes_is_refused() {
    let doc = Doc::default();
    check_surface_refused(&doc, &doc.add("OFFSET_SURFACE('',#1,1.,.F.)"), "by way of itself");

    // Each level doubles the work, and trims the result down again.
    let doc = Doc::default();
    let curve = (0..15).fold(doc.circle(O, Z, X, 1.0), |curve, _| {
        doc.trimmed(&doc.composite("COMPOSITE_CURVE", &vec![(curve, true); 8]), 0.0, 0.5, true)
    });
    check_surface_refused(
        &doc,
        &doc.add(format!("SURFACE_OF_LINEAR_EXTRUSION('',{curve},{})", doc.vector(Z))),
        "segments",
    );

    let doc = Doc::default();
    let net = list(vec![list(vec![doc.point(O); 120]); 120]);
    check_surface_refused(
        &doc,
        &doc.add(format!("UNIFORM_SURFACE('',60,60,{net},.UNSPECIFIED.,.F.,.F.,.F.)")),
        "control points",
    );
}
