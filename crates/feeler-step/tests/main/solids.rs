//! Valid solids that are easily misread, and torn ones that must keep their inside.

use crate::writer::*;
use feeler_contact::{Shape, State};
use feeler_geom::{DVec3, Pose};
use feeler_step::{Assembly, ErrorKind, Reader};
use std::f64::consts::{FRAC_PI_2, PI};

/// The distance to a point, or nothing if that is inside.
fn distance(assembly: &Assembly, point: DVec3) -> Option<f64> {
    let gap =
        feeler_contact::distance(&assembly.shape(), Pose::IDENTITY, &Shape::point(point).unwrap(), Pose::IDENTITY);
    Some(gap.unwrap()).filter(|gap| gap.state != State::Overlapping).map(|gap| gap.distance)
}

#[test]
fn a_torus_that_is_nearly_a_horn_keeps_its_radii() {
    for major in [50.0004, 50.000001] {
        let doc = Doc::default();
        let torus = doc.add(format!("TOROIDAL_SURFACE('',{},{major:?},50.)", doc.frame(O, Z, X)));
        // A funnel: the waist of the torus, between two lids.
        let funnel = doc.drum(&torus, false, [major - 50.0, 0.0], [major - 30.0, 40.0]);
        doc.product("funnel", &[funnel]);
        let assembly = read(doc.text().replace("1.E-05", "1.E-07")).unwrap();
        let found = distance(&assembly, v(major - 39.2, 0.0, 29.4)).unwrap();
        assert!((found - 1.0).abs() < 1e-9, "{major}: {found}");
    }
}

#[test]
fn the_inner_part_of_a_degenerate_torus_has_the_parameters_of_the_whole() {
    let doc = Doc::default();
    let lemon = doc.add(format!("DEGENERATE_TOROIDAL_SURFACE('',{},3.,5.,.F.)", doc.frame(O, Z, X)));
    let ranges = format!("0.,{FRAC_PI_2:?},{:?},{:?}", PI - 0.5, PI + 0.25);
    let assembly = doc.read_item(doc.add(format!("RECTANGULAR_TRIMMED_SURFACE('',{lemon},{ranges},.T.,.T.)")));
    check_box(&assembly, v(-2.0, -2.0, -5.0 * 0.25f64.sin()), v(0.0, 0.0, 5.0 * 0.5f64.sin()));
}

#[test]
fn spline_sheets_without_bounds_may_be_many_in_one_set() {
    let doc = Doc::default();
    let sheet = |z: f64| {
        let rows = list([0.3, 1.7].map(|y| doc.points(&[v(0.1, y, z), v(1.3, y, z + y), v(2.9, y, z)])));
        doc.add(format!(
            "B_SPLINE_SURFACE_WITH_KNOTS('',1,2,{rows},.UNSPECIFIED.,.F.,.F.,.F.,(2,2),(3,3),(0.,1.),(0.,1.),$)"
        ))
    };
    let assembly = doc.read_item(doc.add(format!("GEOMETRIC_SET('',{})", list([0.0, 3.0, 6.0].map(sheet)))));
    check_box(&assembly, v(0.1, 0.3, 0.0), v(2.9, 1.7, 6.85));
}

/// A drum of radius 2 and height 1, whose upper rim is cut at these angles, and whose wall has a seam.
fn drum_with_arcs(doc: &Doc, angles: &[f64]) -> Ref {
    let at = |angle: f64| v(2.0 * angle.cos(), 2.0 * angle.sin(), 1.0);
    let (corners, foot): (Vec<Ref>, _) =
        (angles.iter().map(|&angle| doc.vertex(at(angle))).collect(), doc.vertex(2.0 * X));
    let arc = |k: usize| doc.edge(&corners[k], &corners[(k + 1) % corners.len()], &doc.circle(Z, Z, X, 2.0), true);
    let arcs: Vec<Ref> = (0..corners.len()).map(arc).collect();
    let base = doc.edge(&foot, &foot, &doc.circle(O, Z, X, 2.0), true);
    let seam = doc.edge(&foot, &corners[0], &doc.line(2.0 * X, at(0.0)), true);
    let back = arcs.iter().rev().map(|arc| (arc, false));
    let wall: Vec<_> = [(&base, true), (&seam, true)].into_iter().chain(back).chain([(&seam, false)]).collect();
    doc.solid(&[
        doc.face(&[doc.bound(&wall)], &doc.add(format!("CYLINDRICAL_SURFACE('',{},2.)", doc.frame(O, Z, X))), true),
        doc.face(&[doc.bound(&[(&base, false)])], &doc.plane(O, Z), false),
        doc.face(&[doc.bound(&arcs.iter().map(|arc| (arc, true)).collect::<Vec<_>>())], &doc.plane(Z, Z), true),
    ])
}

#[test]
fn an_arc_may_be_shorter_than_the_declared_uncertainty() {
    for angles in [&[0.0, 0.001][..], &[0.0, 2.0, 2.001, 4.0], &[0.0, 3.0, 2.0 * PI - 0.001]] {
        let doc = Doc::default();
        doc.product("drum", &[drum_with_arcs(&doc, angles)]);
        let assembly = read(doc.text().replace("1.E-05", "0.01")).unwrap();
        check_sound(&assembly);
        assert!((distance(&assembly, v(-5.0, 0.0, 5.0)).unwrap() - 5.0).abs() < 1e-9, "{angles:?}");
    }
}

#[test]
fn a_seam_tells_which_half_of_a_torus_a_groove_is() {
    // The bounds run the wrong way round, and the groove meets both walls in knife edges.
    let doc = Doc::default();
    let ring = |radius: f64, height: f64| {
        let vertex = doc.vertex(v(radius, 0.0, height));
        (doc.edge(&vertex, &vertex, &doc.circle(Z * height, Z, X, radius), true), vertex)
    };
    let [(inner, from), (outer, to), (inner_top, _), (outer_top, _)] =
        [ring(4.0, 0.0), ring(6.0, 0.0), ring(4.0, 9.0), ring(6.0, 9.0)];
    let seam = doc.edge(&from, &to, &doc.circle(5.0 * X, Y, X, 1.0), true);
    let surface = |entity: &str| doc.add(entity.replace('@', &doc.frame(O, Z, X)));
    let band = |a: &Ref, b: &Ref, surface: Ref, sense| {
        doc.face(&[doc.bound(&[(a, true)]), doc.bound(&[(b, false)])], &surface, sense)
    };
    let groove = doc.bound(&[(&seam, true), (&outer, true), (&seam, false), (&inner, false)]);
    let assembly = doc.read_item(doc.solid(&[
        band(&outer, &outer_top, surface("CYLINDRICAL_SURFACE('',@,6.)"), true),
        band(&inner_top, &inner, surface("CYLINDRICAL_SURFACE('',@,4.)"), false),
        band(&outer_top, &inner_top, doc.plane(9.0 * Z, Z), true),
        doc.face(&[groove], &surface("TOROIDAL_SURFACE('',@,5.,1.)"), false),
    ]));
    check_box(&assembly, v(-6.0, -6.0, 0.0), v(6.0, 6.0, 9.0));
    assert!((distance(&assembly, v(5.0, 0.0, 0.5)).unwrap() - 0.5).abs() < 1e-9);
}

#[test]
fn a_shell_with_a_free_edge_keeps_its_inside_or_is_an_error() {
    let size = v(10.0, 20.0, 30.0);
    type Damage = fn(&Doc, &mut Vec<Ref>, DVec3);
    let cases: [(Damage, &str); 3] = [
        (|_, faces, _| drop(faces.pop()), "a flat face was missing"),
        (|doc, faces, size| faces[1] = doc.box_faces(size + 0.1 * Z)[1].clone(), "a crack"),
        (|doc, faces, size| faces.push(doc.box_faces(0.5 * size)[1].clone()), "kept as a sheet"),
    ];
    for (damage, warning) in cases {
        let doc = Doc::default();
        let mut faces = doc.box_faces(size);
        damage(&doc, &mut faces, size);
        let assembly = doc.read_item(doc.solid(&faces));
        check_warned(&assembly, warning);
        assert_eq!(distance(&assembly, v(8.0, 15.0, 20.0)), None, "{warning}");
        assert!((distance(&assembly, v(12.0, 10.0, 15.0)).unwrap() - 2.0).abs() < 1e-9, "{warning}");
    }

    // Two faces at a corner leave a hole that many surfaces would close.
    let doc = Doc::default();
    doc.product("part", &[doc.solid(&doc.box_faces(size)[1..5])]);
    check_refused(doc.text(), ErrorKind::Face, "a hole that cannot be mended");
    assert!(!Reader::new().skip_bad_faces(true).read_bytes(doc.text().as_bytes()).unwrap().solids()[0].is_closed());
}
