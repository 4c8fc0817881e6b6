//! Each kind of surface. A solid that needs no repair shows that the sense of the normal was kept.

use crate::writer::*;
use feeler_brep::Surface;
use feeler_geom::DVec3;
use feeler_step::Assembly;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, PI};

fn rho(point: DVec3) -> f64 {
    point.truncate().length()
}

/// The name of the first face's kind of surface.
fn kind(assembly: &Assembly) -> String {
    match &assembly.solids()[0].model().faces[0].surface {
        Surface::Canonical(canonical) => format!("{:?}", canonical.form).split(' ').next().unwrap().to_owned(),
        Surface::Spline(_) => "Spline".to_owned(),
    }
}

/// Checks the solid within the surface whose distance from the z axis is `radius(z)`, between two heights.
#[track_caller]
fn check_drum(
    surface: impl Fn(&Doc) -> Ref,
    same_sense: bool,
    heights: [f64; 2],
    radius: impl Fn(f64) -> f64,
    expected: &str,
) {
    let doc = Doc::default();
    let [low, high] = heights.map(|z| [radius(z), z]);
    let assembly = doc.read_item(doc.drum(&surface(&doc), same_sense, low, high));
    check_sound(&assembly);
    let fitted = assembly.warnings().iter().any(|warning| warning.contains("spline that follows"));
    check_level(&assembly, if fitted { 1e-7 } else { 1e-11 }, |point| rho(point) - radius(point.z));
    assert!(face_points(&assembly, 0).iter().all(|(point, _)| (heights[0]..=heights[1]).contains(&point.z)));
    assert_eq!(kind(&assembly), expected);
}

fn upright(entity: &'static str) -> impl Fn(&Doc) -> Ref {
    move |doc| doc.add(entity.replace('@', &doc.frame(O, Z, X)))
}

fn revolved(curve: impl Fn(&Doc) -> Ref, axis: DVec3) -> impl Fn(&Doc) -> Ref {
    move |doc| {
        let axis = doc.add(format!("AXIS1_PLACEMENT('',{},{})", doc.point(7.0 * Z), doc.direction(axis)));
        doc.add(format!("SURFACE_OF_REVOLUTION('',{},{axis})", curve(doc)))
    }
}

fn extruded(curve: impl Fn(&Doc) -> Ref, step: DVec3) -> impl Fn(&Doc) -> Ref {
    move |doc| doc.add(format!("SURFACE_OF_LINEAR_EXTRUSION('',{},{})", curve(doc), doc.vector(step)))
}

fn offset(basis: impl Fn(&Doc) -> Ref, distance: f64) -> impl Fn(&Doc) -> Ref {
    move |doc| doc.add(format!("OFFSET_SURFACE('',{},{distance:?},.F.)", basis(doc)))
}

fn arc(center: f64, radius: f64) -> impl Fn(f64) -> f64 {
    move |z| center + (radius * radius - z * z).sqrt()
}

#[test]
fn elementary_surfaces() {
    check_drum(upright("CYLINDRICAL_SURFACE('',@,2.)"), true, [-1.0, 4.0], |_| 2.0, "Cylinder");
    check_drum(upright("CONICAL_SURFACE('',@,2.,0.)"), true, [-1.0, 4.0], |_| 2.0, "Cylinder");
    check_drum(upright("CONICAL_SURFACE('',@,0.,0.5)"), true, [1.0, 4.0], |z| z * 0.5f64.tan(), "Cone");
    check_drum(upright("SPHERICAL_SURFACE('',@,5.)"), true, [-1.0, 4.0], arc(0.0, 5.0), "Sphere");
    check_drum(upright("TOROIDAL_SURFACE('',@,9.,5.)"), true, [-1.0, 4.0], arc(9.0, 5.0), "Torus");
    check_drum(upright("TOROIDAL_SURFACE('',@,-9.,5.)"), false, [-1.0, 4.0], arc(9.0, 5.0), "Torus");
    check_drum(upright("DEGENERATE_TOROIDAL_SURFACE('',@,2.,5.,.T.)"), true, [-1.0, 4.0], arc(2.0, 5.0), "Torus");
    check_drum(upright("DEGENERATE_TOROIDAL_SURFACE('',@,2.,5.,.F.)"), true, [-1.0, 4.0], arc(-2.0, 5.0), "Torus");
}

#[test]
fn revolved_lines_and_circles_are_canonical() {
    let range = [-1.0, 3.0];
    for (axis, outwards) in [(Z, true), (-Z, false)] {
        check_drum(revolved(|doc| doc.line(2.0 * Y, 2.0 * Y + Z), axis), outwards, range, |_| 2.0, "Cylinder");
        check_drum(
            revolved(|doc| doc.line(v(2.0, 0.0, 0.0), v(3.0, 0.0, 1.0)), axis),
            outwards,
            range,
            |z| 2.0 + z,
            "Cone",
        );
        // The face is beyond the apex, as seen from the line's own point.
        check_drum(
            revolved(|doc| doc.line(v(1.0, 0.0, 5.0), v(0.0, 0.0, 4.0)), axis),
            !outwards,
            range,
            |z| 4.0 - z,
            "Cone",
        );
        check_drum(revolved(|doc| doc.circle(9.0 * X, -Y, X, 5.0), axis), outwards, range, arc(9.0, 5.0), "Torus");
        check_drum(revolved(|doc| doc.circle(2.0 * X, Y, X, 5.0), axis), !outwards, range, arc(2.0, 5.0), "Torus");
        check_drum(revolved(|doc| doc.circle(2.0 * X, Y, X, 5.0), axis), outwards, range, arc(-2.0, 5.0), "Torus");
        check_drum(revolved(|doc| doc.circle(O, -Y, X, 5.0), axis), outwards, range, arc(0.0, 5.0), "Sphere");
        let far_half = |doc: &Doc| doc.trimmed(&doc.circle(O, -Y, X, 5.0), FRAC_PI_2, -FRAC_PI_2, true);
        check_drum(revolved(far_half, axis), !outwards, range, arc(0.0, 5.0), "Sphere");
    }
}

#[test]
fn other_revolved_curves_are_exact_splines() {
    let conic = |entity: &'static str, x: DVec3| move |doc: &Doc| doc.add(entity.replace('@', &doc.frame(O, -Y, x)));
    let range = [1.0, 3.0];
    check_drum(revolved(|doc| doc.line(2.0 * X, v(2.0, 1.0, 1.0)), Z), true, [-2.0, 3.0], |z| z.hypot(2.0), "Spline");
    check_drum(revolved(conic("ELLIPSE('',@,2.,4.)", X), Z), true, range, |z| 0.5 * arc(0.0, 4.0)(z), "Spline");
    check_drum(revolved(conic("HYPERBOLA('',@,2.,1.)", X), Z), true, range, |z| 2.0 * z.hypot(1.0), "Spline");
    check_drum(revolved(conic("PARABOLA('',@,1.)", Z), Z), false, range, |z| 2.0 * z.sqrt(), "Spline");
    let rounded = |doc: &Doc| {
        let line = doc.trimmed(&doc.line(v(5.0, 0.0, -4.0), 5.0 * X), 0.0, 1.0, true);
        doc.composite(
            "COMPOSITE_CURVE",
            &[(line, true), (doc.trimmed(&doc.circle(O, -Y, X, 5.0), 0.0, 1.2, true), true)],
        )
    };
    check_drum(revolved(rounded, Z), true, [-3.0, 4.0], |z| arc(0.0, 5.0)(z.max(0.0)), "Spline");
}

#[test]
fn extruded_curves() {
    check_drum(extruded(|doc| doc.circle(50.0 * Z, Z, X, 2.0), 3.0 * Z), true, [-1.0, 4.0], |_| 2.0, "Cylinder");
    check_drum(extruded(|doc| doc.circle(O, Z, X, 2.0), -Z), false, [-1.0, 4.0], |_| 2.0, "Cylinder");
    let slanted = |doc: &Doc| doc.add(format!("ELLIPSE('',{},{:?},2.)", doc.frame(O, Z - X, X + Z), 8f64.sqrt()));
    check_drum(extruded(slanted, Z), true, [-1.0, 4.0], |_| 2.0, "Cylinder");

    type Case = (&'static str, [f64; 2], fn(DVec3) -> f64, &'static str);
    let cases: [Case; 3] = [
        ("ELLIPSE('',@,5.,3.)", [0.5, 4.0], |p| (p.x / 5.0).hypot(p.y / 3.0) - 1.0, "Spline"),
        ("PARABOLA('',@,2.)", [-1.0, 2.0], |p| p.x - p.y * p.y / 8.0, "Spline"),
        ("", [-1.0, 2.0], |p| p.x - p.y, "Plane"),
    ];
    for (entity, [from, to], level, expected) in cases {
        let (doc, step) = (Doc::default(), v(1.0, 0.5, 2.0));
        let curve = |doc: &Doc| if entity.is_empty() { doc.line(O, X + Y) } else { upright(entity)(doc) };
        let patch =
            format!("RECTANGULAR_TRIMMED_SURFACE('',{},{from:?},{to:?},-1.,3.,.T.,.T.)", extruded(curve, step)(&doc));
        let assembly = doc.read_item(doc.add(patch));
        check_level(&assembly, 1e-12, |point| level(point - step * point.z / step.z));
        let bounds = assembly.bounding_box();
        assert!((bounds.min.z + 2.0).abs() < 1e-5 && (bounds.max.z - 6.0).abs() < 1e-5, "{bounds:?}");
        assert_eq!(kind(&assembly), expected);
    }
}

#[test]
fn offset_surfaces() {
    let range = [-1.0, 3.0];
    check_drum(offset(upright("CYLINDRICAL_SURFACE('',@,2.)"), 1.5), true, range, |_| 3.5, "Cylinder");
    check_drum(offset(upright("CYLINDRICAL_SURFACE('',@,2.)"), -5.0), false, range, |_| 3.0, "Cylinder");
    check_drum(offset(offset(upright("SPHERICAL_SURFACE('',@,5.)"), 2.0), -3.0), true, range, arc(0.0, 4.0), "Sphere");
    check_drum(offset(upright("TOROIDAL_SURFACE('',@,9.,3.)"), 1.0), true, range, arc(9.0, 4.0), "Torus");
    let cone = |z: f64| 2.0 + z * 0.5f64.tan() + 1.0 / 0.5f64.cos();
    check_drum(offset(upright("CONICAL_SURFACE('',@,2.,0.5)"), 1.0), true, range, cone, "Cone");
    check_drum(offset(extruded(|doc| doc.circle(O, Z, X, 2.0), -Z), 0.5), false, range, |_| 1.5, "Cylinder");

    // The hyperbola (cosh t, sinh t), moved outwards by 0.3.
    let moved = |t: f64| v(t.cosh(), 0.0, t.sinh()) + 0.3 * v(t.cosh(), 0.0, -t.sinh()).normalize();
    let radius = |z: f64| moved((1..60).fold(0.0, |t, i| t - 4.0 * 0.5f64.powi(i) * (moved(t).z - z).signum())).x;
    let hyperbola = |doc: &Doc| doc.add(format!("HYPERBOLA('',{},1.,1.)", doc.frame(O, -Y, X)));
    check_drum(offset(revolved(hyperbola, Z), 0.3), true, [-0.5, 1.0], radius, "Spline");
}

/// The rational spline that a profile of `(radius, height, weight)` sweeps round the z axis, with the turn as u or as v.
fn turned_spline(doc: &Doc, profile: &[[f64; 3]], turn_is_u: bool) -> Ref {
    let corners = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0)];
    let at = |turn: usize, along: usize| {
        let ([radius, z, weight], (x, y)) = (profile[along], corners[turn]);
        (doc.point(v(radius * f64::from(x), radius * f64::from(y), z)), weight * [1.0, FRAC_1_SQRT_2][turn % 2])
    };
    let [rows, columns] = if turn_is_u { [9, profile.len()] } else { [profile.len(), 9] };
    let grid: Vec<Vec<_>> =
        (0..rows).map(|i| (0..columns).map(|j| if turn_is_u { at(i, j) } else { at(j, i) }).collect()).collect();
    let points = list(grid.iter().map(|row| list(row.iter().map(|node| &node.0))));
    let weights = list(grid.iter().map(|row| list(row.iter().map(|node| node.1))));
    let [u, v] = [rows, columns].map(|count| count.min(3) - 1);
    doc.add(format!("(BEZIER_SURFACE()B_SPLINE_SURFACE({u},{v},{points},.UNSPECIFIED.,.U.,.U.,.U.)RATIONAL_B_SPLINE_SURFACE({weights}))"))
}

#[test]
fn splines_that_are_exactly_canonical_are_recognised() {
    for turn_is_u in [true, false] {
        let check = |profile: &[[f64; 3]], radius: &dyn Fn(f64) -> f64, expected: &str| {
            check_drum(|doc| turned_spline(doc, profile, turn_is_u), turn_is_u, [0.5, 2.0], radius, expected);
        };
        let quarter = |center: f64, width: f64| {
            [[center + width, 0.0, 1.0], [center + width, 3.0, FRAC_1_SQRT_2], [center, 3.0, 1.0]]
        };
        check(&[[2.0, 0.0, 1.0], [2.0, 3.0, 4.0]], &|_| 2.0, "Cylinder");
        check(&[[3.0, 0.0, 1.0], [0.0, 3.0, 1.0]], &|z| 3.0 - z, "Cone");
        check(&quarter(0.0, 3.0), &arc(0.0, 3.0), "Sphere");
        check(&quarter(5.0, 3.0), &arc(5.0, 3.0), "Torus");
        check(&quarter(0.0, 3.000001), &|z| 3.000001 / 3.0 * arc(0.0, 3.0)(z), "Spline");
    }
}

#[test]
fn a_spline_without_edges_is_canonical_only_if_it_is_whole() {
    let ball =
        [[0.0, -2.0, 1.0], [2.0, -2.0, FRAC_1_SQRT_2], [2.0, 0.0, 1.0], [2.0, 2.0, FRAC_1_SQRT_2], [0.0, 2.0, 1.0]];
    for (profile, top, expected) in [(&ball[..], 2.0, "Sphere"), (&ball[..3], 0.0, "Spline")] {
        let doc = Doc::default();
        let assembly = doc.read_item(doc.add(format!("GEOMETRIC_SET('',({}))", turned_spline(&doc, profile, true))));
        check_box(&assembly, DVec3::splat(-2.0), v(2.0, 2.0, top));
        assert_eq!(kind(&assembly), expected);
    }
}

#[test]
fn replicas_and_trimmed_surfaces_keep_their_sense() {
    let sphere = upright("SPHERICAL_SURFACE('',@,2.5)");
    let replica = |axes: [DVec3; 3]| {
        let sphere = &sphere;
        move |doc: &Doc| doc.add(format!("SURFACE_REPLICA('',{},{})", sphere(doc), doc.operator(O, axes, 2.0)))
    };
    check_drum(replica([Y, -X, Z]), true, [-1.0, 4.0], arc(0.0, 5.0), "Sphere");
    check_drum(replica([Y, X, Z]), false, [-1.0, 4.0], arc(0.0, 5.0), "Sphere");
    let backwards =
        |doc: &Doc| doc.add(format!("RECTANGULAR_TRIMMED_SURFACE('',{},0.,0.,-1.,1.,.F.,.T.)", sphere(doc)));
    check_drum(backwards, false, [-1.0, 2.0], arc(0.0, 2.5), "Sphere");
}

#[test]
fn a_rectangle_of_parameters_is_a_face() {
    let cases = [
        ("PLANE('',@)", "1.,4.,2.,-3.,.T.,.F.".to_owned(), v(1.0, -3.0, 0.0), v(4.0, 2.0, 0.0)),
        (
            "CYLINDRICAL_SURFACE('',@,2.)",
            format!("0.,{},1.,4.,.T.,.T.", 2.0 * PI),
            v(-2.0, -2.0, 1.0),
            v(2.0, 2.0, 4.0),
        ),
        ("CYLINDRICAL_SURFACE('',@,2.)", format!("{PI},0.,1.,4.,.T.,.T."), v(-2.0, -2.0, 1.0), v(2.0, 0.0, 4.0)),
        (
            "SPHERICAL_SURFACE('',@,2.)",
            format!("0.,{},0.,{FRAC_PI_2},.T.,.T.", 2.0 * PI),
            v(-2.0, -2.0, 0.0),
            DVec3::splat(2.0),
        ),
        ("SPHERICAL_SURFACE('',@,2.)", format!("{PI},0.,0.,{FRAC_PI_2},.F.,.T."), v(-2.0, 0.0, 0.0), DVec3::splat(2.0)),
        ("TOROIDAL_SURFACE('',@,5.,1.)", format!("0.,{FRAC_PI_2},0.,{PI},.T.,.T."), O, v(6.0, 6.0, 1.0)),
    ];
    for (basis, rectangle, min, max) in cases {
        let doc = Doc::default();
        let patch = doc.add(format!("RECTANGULAR_TRIMMED_SURFACE('',{},{rectangle})", upright(basis)(&doc)));
        let assembly =
            doc.read_item(doc.add(format!("GEOMETRIC_SET('',({patch},{},{}))", doc.plane(O, X), doc.point(O))));
        check_box(&assembly, min, max);
        check_warned(&assembly, "an infinite surface");
        check_warned(&assembly, "loose curves and points");
    }
}

#[test]
fn a_curve_bounded_surface_is_what_its_outer_boundary_encloses_in_parameters() {
    let corners = [O, FRAC_PI_2 * X, v(FRAC_PI_2, 0.5, 0.0), 0.5 * Y];
    for order in [[0, 1, 2, 3], [3, 2, 1, 0]] {
        let doc = Doc::default();
        let sphere = upright("SPHERICAL_SURFACE('',@,2.)")(&doc);
        let sides = [0, 1, 2, 3].map(|i| {
            let line = doc.trimmed(&doc.line(corners[order[i]], corners[order[(i + 1) % 4]]), 0.0, 1.0, true);
            // The third side claims the wrong sense.
            (
                doc.add(format!(
                    "PCURVE('',{sphere},{})",
                    doc.add(format!("DEFINITIONAL_REPRESENTATION('',({line}),$)"))
                )),
                i != 2,
            )
        });
        let patch = doc
            .add(format!("CURVE_BOUNDED_SURFACE('',{sphere},({}),.F.)", doc.composite("OUTER_BOUNDARY_CURVE", &sides)));
        let assembly = doc.read_item(doc.add(format!("GEOMETRIC_SET('',({patch}))")));
        check_box(&assembly, O, v(2.0, 2.0, 2.0 * 0.5f64.sin()));
        check_warned(&assembly, "ran the wrong way");
    }
}

#[test]
fn an_implicit_outer_boundary_leaves_the_hole_open() {
    let doc = Doc::default();
    let square =
        doc.add(format!("RECTANGULAR_TRIMMED_SURFACE('',{},-3.,3.,-3.,3.,.T.,.T.)", upright("PLANE('',@)")(&doc)));
    let hole = doc.composite("BOUNDARY_CURVE", &[(doc.circle(O, Z, X, 2.0), false)]);
    let assembly = doc.read_item(doc.add(format!("CURVE_BOUNDED_SURFACE('',{square},({hole}),.T.)")));
    check_box(&assembly, v(-3.0, -3.0, 0.0), v(3.0, 3.0, 0.0));
    assert!(face_points(&assembly, 0).iter().all(|&(point, _)| rho(point) > 2.0));
}

#[test]
fn an_edge_that_stands_for_an_apex_is_a_point() {
    for radius in [None, Some(0.0)] {
        let doc = Doc::default();
        let (apex, rim) = (doc.vertex(O), doc.ring(2.0, 2.0));
        let tip = doc.edge(&apex, &apex, &radius.map_or("$".into(), |radius| doc.circle(O, Z, X, radius)), true);
        let cone = upright("CONICAL_SURFACE('',@,0.,0.7853981633974483)")(&doc);
        let assembly = doc.read_item(doc.solid(&[
            doc.face(&[doc.bound(&[(&tip, true)]), doc.bound(&[(&rim, false)])], &cone, true),
            doc.face(&[doc.bound(&[(&rim, true)])], &doc.plane(2.0 * Z, Z), true),
        ]));
        check_sound(&assembly);
        check_box(&assembly, v(-2.0, -2.0, 0.0), DVec3::splat(2.0));
    }
}
