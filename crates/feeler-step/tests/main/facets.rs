//! Shells, voids, faceted solids and tessellations.

use crate::writer::*;
use feeler_geom::DVec3;
use feeler_step::ErrorKind;

const SIZE: DVec3 = DVec3::new(2.0, 3.0, 4.0);

/// A box of poly loops, half of which are listed backwards under a bound that says so.
fn faceted_shell(doc: &Doc, origin: DVec3, size: DVec3) -> Ref {
    let faces = BOX_QUADS.iter().enumerate().map(|(index, quad)| {
        let mut corners = quad.map(|bits| origin + box_corner(bits) * size);
        let plane = doc.plane(corners[0], (corners[1] - corners[0]).cross(corners[2] - corners[0]));
        if index % 2 == 1 {
            corners.reverse();
        }
        let bound = doc.add(format!(
            "FACE_OUTER_BOUND('',{},{})",
            doc.add(format!("POLY_LOOP('',{})", doc.points(&corners))),
            flag(index % 2 == 0)
        ));
        doc.add(if index < 3 {
            format!("FACE('',({bound}))")
        } else {
            format!("FACE_SURFACE('',({bound}),{plane},.T.)")
        })
    });
    doc.shell(&faces.collect::<Vec<_>>())
}

#[test]
fn a_faceted_solid_with_a_void() {
    let doc = Doc::default();
    let void =
        doc.add(format!("ORIENTED_CLOSED_SHELL('',*,{},.F.)", faceted_shell(&doc, DVec3::splat(0.5), DVec3::ONE)));
    let outer = faceted_shell(&doc, O, SIZE);
    let assembly =
        doc.read_item(doc.add(format!(
            "(BREP_WITH_VOIDS(({void}))FACETED_BREP()MANIFOLD_SOLID_BREP({outer})REPRESENTATION_ITEM(''))"
        )));
    check_sound(&assembly);
    check_box(&assembly, O, SIZE);
    let model = assembly.solids()[0].model();
    assert_eq!((model.vertices.len(), model.edges.len(), model.faces.len()), (16, 24, 12));
    assert_eq!(model.shells.iter().map(|shell| shell.void).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn oriented_faces_and_shells_cancel() {
    let doc = Doc::default();
    let faces: Vec<Ref> =
        doc.box_faces(SIZE).iter().map(|face| doc.add(format!("ORIENTED_FACE('',*,{face},.F.)"))).collect();
    let shell = doc.add(format!("ORIENTED_CLOSED_SHELL('',*,{},.F.)", doc.shell(&faces)));
    check_sound(&doc.read_item(doc.add(format!("MANIFOLD_SOLID_BREP('',{shell})"))));
}

#[test]
fn a_face_listed_beside_its_solid_is_not_a_second_body() {
    let doc = Doc::default();
    let faces = doc.box_faces(SIZE);
    doc.product("part", &[doc.solid(&faces), faces[0].clone()]);
    assert_eq!(doc.read().instances().len(), 1);
}

/// The box as a strip round its sides, a fan on top and two triangles below.
pub fn tessellated_box(doc: &Doc, link: &str) -> Ref {
    let corners = list((0..8).map(|bits| reals(&(box_corner(bits) * SIZE).to_array())));
    let points = doc.add(format!("COORDINATES_LIST('',8,{corners})"));
    let sides =
        doc.add(format!("COMPLEX_TRIANGULATED_FACE('',{points},8,(),$,(),((5,1,6,2,8,4,7,3,5,1,1)),((5,6,8,7)))"));
    let bottom = doc.add(format!("TRIANGULATED_FACE('',{points},4,((0.,0.,-1.)),$,(1,3,4,2),((1,2,3),(1,3,4)))"));
    doc.add(format!("TESSELLATED_SOLID('',({sides},{bottom}),{link})"))
}

#[test]
fn a_tessellated_solid_is_read_as_its_triangles() {
    let doc = Doc::default();
    let assembly = doc.read_item(tessellated_box(&doc, "$"));
    check_sound(&assembly);
    check_box(&assembly, O, SIZE);
    check_warned(&assembly, "only as triangles");
    assert_eq!(assembly.solids()[0].face_count(), 12);
    check_refused(doc.text().replace("(1,3,4,2)", "(1,3,4,9)"), ErrorKind::Face, "index that has no point");
}

#[test]
fn repositioned_triangles_stand_in_their_frame() {
    let doc = Doc::default();
    let set = |frame: Ref, member: Ref| {
        doc.add(format!(
            "(REPOSITIONED_TESSELLATED_ITEM({frame})REPRESENTATION_ITEM('')TESSELLATED_GEOMETRIC_SET(({member}))\
             TESSELLATED_ITEM())"
        ))
    };
    let inner = set(doc.frame(10.0 * X, Z, X), tessellated_box(&doc, "$"));
    let assembly = doc.read_item(set(doc.frame(100.0 * Z, Z, Y), inner));
    check_sound(&assembly);
    check_box(&assembly, v(-3.0, 10.0, 100.0), v(0.0, 12.0, 104.0));
}

#[test]
fn triangles_that_name_no_solid_are_a_body_unless_they_stand_where_one_does() {
    for (exact, bodies) in [(SIZE, 1), (0.25 * SIZE, 2)] {
        let doc = Doc::default();
        let (part, triangles) = (doc.product("part", &[doc.block(exact)]), tessellated_box(&doc, "$"));
        doc.add(format!(
            "SHAPE_REPRESENTATION_RELATIONSHIP('','',{},{})",
            part.shape,
            doc.representation(&[triangles])
        ));
        assert_eq!((doc.read().instances().len(), doc.read().solids()[0].face_count()), (bodies, 6));
    }
}

#[test]
fn a_tessellation_gives_way_to_the_exact_solid() {
    let doc = Doc::default();
    let exact = doc.block(SIZE);
    doc.product("part", &[tessellated_box(&doc, &exact), exact]);
    let assembly = doc.read();
    assert_eq!((assembly.instances().len(), assembly.solids()[0].face_count()), (1, 6));
    check_warned(&assembly, "triangles were left out");
}
