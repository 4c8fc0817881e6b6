//! Entities that mention a body, or describe it again, and add none.

use crate::assemblies::paths;
use crate::writer::*;
use feeler_geom::DVec3;

const SIZE: DVec3 = DVec3::new(1.0, 2.0, 3.0);

fn aspect(doc: &Doc, product: &Product, item: Ref, defines: bool) {
    let shape = doc.add(format!("PRODUCT_DEFINITION_SHAPE('','',{})", product.definition));
    let aspect = doc.add(format!("SHAPE_ASPECT('','',{shape},{})", flag(defines)));
    let property = doc.add(format!("PROPERTY_DEFINITION('','',{aspect})"));
    doc.add(format!("SHAPE_DEFINITION_REPRESENTATION({property},{})", doc.representation(&[item])));
}

/// One block at x = 9, which the file also shows, measures, repeats and cuts from stock, beside two hidden ones.
pub fn hidden_and_repeated() -> Doc {
    let doc = Doc::default();
    let (faces, [tool, pattern]) = (doc.box_faces(SIZE), [5.0, 6.0].map(|size| doc.block(size * SIZE)));
    let block = doc.solid(&faces);
    let (top, part) = (doc.product("top", &[]), doc.product("part", &[block.clone(), tool.clone(), pattern.clone()]));
    doc.place("", &top, &part, &doc.frame(9.0 * X, Z, X));

    let layer = doc.add(format!("PRESENTATION_LAYER_ASSIGNMENT('patterns','',({pattern}))"));
    doc.add(format!("INVISIBILITY(({},{layer}))", doc.add(format!("STYLED_ITEM('',(),{tool})"))));
    aspect(&doc, &top, block, false);
    aspect(&doc, &part, doc.sheet(&faces[..1]), true);
    let shown = doc.mapped(&part, &part.origin);
    let drawing = doc.add(format!("(DRAUGHTING_MODEL()REPRESENTATION('',({shown}),$)SHAPE_REPRESENTATION())"));
    doc.add(format!("REPRESENTATION_RELATIONSHIP('','',{drawing},{})", part.shape));
    doc.define(&part.definition, &doc.representation(&[doc.block(1.2 * SIZE)]));
    let stock = doc.product("bar", &[doc.block(9.0 * SIZE)]);
    doc.add(format!("MAKE_FROM_USAGE_OPTION('','','',{},{},1,'',$)", part.definition, stock.definition));
    doc
}

#[test]
fn what_only_shows_or_repeats_a_body_adds_none() {
    let assembly = hidden_and_repeated().read();
    assert_eq!(paths(&assembly), ["top/part"]);
    check_box(&assembly, 9.0 * X, 9.0 * X + SIZE);
    ["invisible", "second representation", "stock"].iter().for_each(|words| check_warned(&assembly, words));
}

#[test]
fn further_bodies_are_kept_wherever_an_exporter_puts_them() {
    let doc = Doc::default();
    let part = doc.product("part", &[doc.block(SIZE)]);
    aspect(&doc, &part, doc.sheet(&doc.box_faces(4.0 * SIZE)[..1]), true);
    let beside = doc.add(format!("SOLID_REPLICA('',{},{})", doc.block(SIZE), doc.operator(-X, [X, Y, Z], 1.0)));
    doc.define(&part.definition, &doc.representation(&[beside]));
    assert_eq!(doc.read().instances().len(), 3);
    check_box(&doc.read(), -X, v(4.0, 8.0, 3.0));
}

#[test]
fn bodies_that_fill_one_box_may_each_have_a_representation() {
    // A drum, and a small block in a corner of its box.
    let doc = Doc::default();
    let wall = doc.add(format!("CYLINDRICAL_SURFACE('',{},9.)", doc.frame(O, Z, X)));
    let part = doc.product("part", &[doc.drum(&wall, true, [9.0, 0.0], [9.0, 3.0])]);
    let corner =
        doc.add(format!("SOLID_REPLICA('',{},{})", doc.block(SIZE), doc.operator(v(8.0, 7.0, 0.0), [X, Y, Z], 1.0)));
    doc.define(&part.definition, &doc.representation(&[corner]));
    assert_eq!((doc.read().instances().len(), doc.read().warnings().len()), (2, 0));
}

#[test]
fn a_second_definition_of_a_product_is_not_a_second_body() {
    let doc = Doc::default();
    let part = doc.product("part", &[doc.block(SIZE)]);
    let text = doc.text();
    let first = text.lines().find_map(|line| line.strip_prefix(&format!("{}=", part.definition))).unwrap();
    doc.define(&doc.add(first.trim_end_matches(';')), &doc.representation(&[doc.block(1.1 * SIZE)]));
    assert_eq!(paths(&doc.read()), ["part"]);
    check_box(&doc.read(), O, SIZE);
}

#[test]
fn a_file_whose_only_body_is_invisible_is_still_read() {
    let doc = Doc::default();
    let block = doc.block(SIZE);
    doc.add(format!("INVISIBILITY(({}))", doc.add(format!("STYLED_ITEM('',(),{block})"))));
    check_box(&doc.read_item(block), O, SIZE);
}
