//! Occurrences, mapped items, names and paths.

use crate::writer::*;
use feeler_geom::{DVec3, Pose};
use feeler_step::{Assembly, ErrorKind, Reader, SelectError};

const SIZE: DVec3 = DVec3::new(1.0, 2.0, 3.0);

pub fn paths(assembly: &Assembly) -> Vec<&str> {
    assembly.instances().iter().map(|instance| instance.path()).collect()
}

/// Two brackets of two bolts each, and a plate of two bodies.
pub fn machine() -> Doc {
    let doc = Doc::default();
    let (top, bracket, bolt) =
        (doc.product("top", &[]), doc.product("bracket", &[]), doc.product("M6/20", &[doc.block(SIZE)]));
    let named = doc.add(format!("MANIFOLD_SOLID_BREP('rib',{})", doc.shell(&doc.box_faces(0.5 * SIZE))));
    doc.place("NAUO1", &bracket, &bolt, &doc.frame(10.0 * X, Z, X));
    doc.place(" ", &bracket, &bolt, &doc.frame(20.0 * X, Z, X));
    doc.place("left", &top, &bracket, &doc.frame(100.0 * Z, Z, Y));
    doc.place("=>[0:1:1:2]", &top, &bracket, &doc.frame(200.0 * Z, Z, X));
    doc.place("", &top, &doc.product("plate", &[doc.block(SIZE), named]), &top.origin);
    doc
}

#[test]
fn nested_occurrences_get_paths_and_poses_and_share_their_solid() {
    let assembly = machine().read();
    let bolts = ["top/left/M6_20:1", "top/left/M6_20:2", "top/bracket/M6_20:1", "top/bracket/M6_20:2"];
    assert_eq!(paths(&assembly), [&bolts[..], &["top/plate/body", "top/plate/rib"]].concat());
    assert_eq!(
        assembly.instances().iter().map(|instance| instance.solid_index()).collect::<Vec<_>>(),
        [0, 0, 0, 0, 1, 2]
    );
    let bolt = assembly.instance("top/left/M6_20:2").unwrap();
    assert_eq!(bolt.name(), "M6/20");
    assert!(bolt.pose().transform_point(X).abs_diff_eq(v(0.0, 21.0, 100.0), 1e-13));
    assert!(assembly.instance("top/left").is_none());
    assert_eq!(assembly.warnings(), [""; 0]);
}

#[test]
fn parts_are_selected_by_their_path_or_its_end() {
    let assembly = machine().read();
    check_box(&assembly.select("top/left").unwrap(), v(-2.0, 10.0, 100.0), v(0.0, 21.0, 103.0));
    assert_eq!(paths(&assembly.select("bracket/M6_20:2").unwrap()), ["top/bracket/M6_20:2"]);
    let plate = assembly.select("plate/").unwrap();
    assert_eq!((plate.solids().len(), plate.instances()[1].solid_index()), (2, 1));
    assert!(matches!(assembly.select("M6_20:1"), Err(SelectError::Ambiguous { examples, .. }) if examples.len() == 2));
    assert!(
        matches!(assembly.select("top/pla"), Err(SelectError::NotFound { examples, .. }) if examples[0] == "top/plate/body")
    );
}

#[test]
fn the_shape_of_an_assembly_names_the_instance_that_is_nearest() {
    let (shape, probe) = (machine().read().shape(), feeler_contact::Shape::point(v(20.5, 1.0, 205.0)).unwrap());
    let gap = feeler_contact::distance(&shape, Pose::IDENTITY, &probe, Pose::IDENTITY).unwrap();
    assert!((gap.distance - 2.0).abs() < 1e-12, "{gap:?}");
    assert_eq!(gap.feature_a.part(), "top/bracket/M6_20:2");
}

#[test]
fn numbering_never_makes_two_paths_alike() {
    let doc = Doc::default();
    let (top, part) = (doc.product("top", &[]), doc.product("pin", &[doc.block(SIZE)]));
    for name in ["pin:1", "", "", "pin:1"] {
        doc.place(name, &top, &part, &top.origin);
    }
    assert_eq!(paths(&doc.read()), ["top/pin:1:1", "top/pin:2", "top/pin:3", "top/pin:1:2"]);
}

#[test]
fn every_way_of_placing_a_part_gives_one_instance_in_the_same_place() {
    for way in 0..9 {
        let doc = Doc::default();
        let (part, frame) = (doc.product("part", &[doc.block(SIZE)]), doc.frame(v(5.0, 6.0, 7.0), X, Y));
        let item = doc.mapped(&part, &frame);
        let top = doc.product("top", &[if (3..=6).contains(&way) { item.clone() } else { frame.clone() }]);
        let usual = || doc.relationship([&part.shape, &top.shape], [&part.origin, &frame]);
        let occurrence = || doc.occurrence("", &top, &part);
        match way {
            0 | 5 => doc.place_by(&occurrence(), &usual()),
            1 => doc.place_by(&occurrence(), &doc.relationship([&top.shape, &part.shape], [&frame, &part.origin])),
            2 => doc.place_by(&occurrence(), &doc.relationship([&part.shape, &top.shape], [&frame, &part.origin])),
            3 => {}
            4 => drop(occurrence()),
            6 | 7 => {
                let shape = doc.add(format!("SHAPE_REPRESENTATION('',({item}),{})", doc.context(MILLIMETRE, RADIAN)));
                let of_occurrence = doc.add(format!("PRODUCT_DEFINITION_SHAPE('','',{})", occurrence()));
                doc.add(format!("SHAPE_DEFINITION_REPRESENTATION({of_occurrence},{shape})"));
            }
            _ => drop(usual()),
        }
        let assembly = doc.read();
        assert_eq!(paths(&assembly), ["top/part"], "way {way}");
        check_box(&assembly, v(5.0, 6.0, 7.0), v(8.0, 7.0, 9.0));
    }
}

#[test]
fn scaled_and_mirrored_parts_are_solids_of_their_own() {
    let doc = Doc::default();
    let cone = doc.add(format!("CONICAL_SURFACE('',{},1.,{:?})", doc.frame(O, Z, X), 45f64.to_radians()));
    let axis = doc.add(format!("AXIS1_PLACEMENT('',{},$)", doc.point(O)));
    let waist = doc.add(format!("SURFACE_OF_REVOLUTION('',{},{axis})", doc.line(3.0 * X, v(3.0, 1.0, 1.0))));
    let bodies = [doc.drum(&cone, true, [1.0, 0.0], [3.0, 2.0]), doc.drum(&waist, true, [3.0, 0.0], [5.0, 4.0])];
    let part = doc.product("part", &bodies);
    let placements = [([X, Y, -Z], 1.0), ([-X, Y, Z], 1.0), ([X, Y, Z], 2.0)];
    doc.product("top", &placements.map(|(axes, scale)| doc.mapped(&part, &doc.operator(10.0 * Z, axes, scale))));
    let assembly = doc.read();
    check_sound(&assembly);
    assert_eq!(assembly.solids().len(), 4);
    check_box(&assembly.select("part:1/body:1").unwrap(), v(-3.0, -3.0, 8.0), v(3.0, 3.0, 10.0));
    check_box(&assembly.select("part:2").unwrap(), v(-5.0, -5.0, 10.0), v(5.0, 5.0, 14.0));
    check_box(&assembly.select("part:3").unwrap(), v(-10.0, -10.0, 10.0), v(10.0, 10.0, 18.0));

    let doc = Doc::default();
    let replica = doc.add(format!("SOLID_REPLICA('',{},{})", doc.block(SIZE), doc.operator(X, [Y, X, Z], 3.0)));
    check_box(&doc.read_item(replica), X, v(7.0, 3.0, 9.0));
}

#[test]
fn products_that_share_a_representation_stay_apart() {
    let doc = Doc::default();
    let shared = doc.add(format!(
        "ADVANCED_BREP_SHAPE_REPRESENTATION('',({}),{})",
        doc.block(SIZE),
        doc.context(MILLIMETRE, RADIAN)
    ));
    let (a, b) = (doc.product("a", &[]), doc.product("b", &[doc.block(SIZE)]));
    doc.add(format!("SHAPE_REPRESENTATION_RELATIONSHIP('','',{},{shared})", a.shape));
    doc.add(format!("SHAPE_REPRESENTATION_RELATIONSHIP('','',{shared},{})", b.shape));
    assert_eq!(paths(&doc.read()), ["a", "b/body:1", "b/body:2"]);
}

#[test]
fn bodies_without_a_product_are_read_only_for_want_of_others() {
    let doc = Doc::default();
    let block = doc.block(SIZE);
    check_warned(&doc.read(), "belongs to no representation");
    doc.add(format!("ADVANCED_BREP_SHAPE_REPRESENTATION('loose',({block}),{})", doc.context(MILLIMETRE, RADIAN)));
    assert_eq!(paths(&doc.read()), ["loose"]);
    let assembly = doc.read_item(doc.block(SIZE));
    assert_eq!(paths(&assembly), ["part"]);
    check_warned(&assembly, &format!("belongs to no product was left out ({block})"));
}

#[test]
fn a_part_kept_in_another_file_is_not_passed_over() {
    let doc = Doc::default();
    let (top, far) = (doc.product("top", &[doc.block(SIZE)]), doc.product("far", &[]));
    doc.place("", &top, &far, &top.origin);
    check_warned(&doc.read(), "a component has no faces");
    doc.add(format!(
        "APPLIED_DOCUMENT_REFERENCE({},'',({}))",
        doc.add("DOCUMENT_FILE('far.stp','','',$,'',$)"),
        far.definition
    ));
    check_refused(doc.text(), ErrorKind::Unsupported, "another file, \"far.stp\"");
    check_warned(&Reader::new().skip_bad_faces(true).read_bytes(doc.text().as_bytes()).unwrap(), "far.stp");
}

#[test]
fn a_component_without_a_placement_is_an_error_that_names_it() {
    let doc = Doc::default();
    let (top, pin) = (doc.product("top", &[]), doc.product("pin", &[doc.block(SIZE)]));
    doc.occurrence("", &top, &pin);
    check_refused(doc.text(), ErrorKind::Placement, "the component \"pin\" has no placement");
    let assumed = Reader::new().assume_origin(true).read_bytes(doc.text().as_bytes()).unwrap();
    check_box(&assumed, O, SIZE);
    check_warned(&assumed, "has no placement");

    // Representations that are related without a transformation share a frame, so nothing is guessed.
    doc.add(format!("SHAPE_REPRESENTATION_RELATIONSHIP('','',{},{})", pin.shape, top.shape));
    assert_eq!(paths(&doc.read()), ["top/pin"]);
}

#[test]
fn a_promised_use_places_its_part_and_yields_to_a_real_one() {
    let doc = Doc::default();
    let (top, pin) = (doc.product("top", &[]), doc.product("pin", &[doc.block(SIZE)]));
    let promise = || doc.add(format!("PROMISSORY_USAGE_OCCURRENCE('1','','',{},{},$)", top.definition, pin.definition));
    doc.place_by(&promise(), &doc.relationship([&pin.shape, &top.shape], [&pin.origin, &doc.frame(9.0 * X, Z, X)]));
    promise();
    assert_eq!(paths(&doc.read()), ["top/pin"]);
    check_box(&doc.read(), 9.0 * X, 9.0 * X + SIZE);
}

#[test]
fn a_higher_usage_moves_one_deep_instance_and_adds_none() {
    for (is_complex, is_placed) in [(false, false), (true, false), (false, true), (true, true)] {
        let doc = Doc::default();
        let [top, hinge] = ["top", "hinge"].map(|name| doc.product(name, &[]));
        let leaf = doc.product("leaf", &[doc.block(SIZE)]);
        let place = |name: &str, parent: &Product, child: &Product, at: DVec3| {
            let (occurrence, frame) = (doc.occurrence(name, parent, child), doc.frame(at, Z, X));
            doc.place_by(&occurrence, &doc.relationship([&child.shape, &parent.shape], [&child.origin, &frame]));
            occurrence
        };
        let (next, upper) = (place("leaf", &hinge, &leaf, X), place("upper", &top, &hinge, 100.0 * Z));
        place("lower", &top, &hinge, O);
        let ends = format!("'s','','',{},{}", top.definition, leaf.definition);
        let usage = doc.add(match is_complex {
            false => format!("SPECIFIED_HIGHER_USAGE_OCCURRENCE({ends},$,{upper},{next})"),
            true => format!(
                "(ASSEMBLY_COMPONENT_USAGE($)PRODUCT_DEFINITION_RELATIONSHIP({ends})PRODUCT_DEFINITION_USAGE()\
                 SPECIFIED_HIGHER_USAGE_OCCURRENCE({upper},{next}))"
            ),
        });
        let moved = v(7.0, 0.0, 50.0);
        if is_placed {
            doc.place_by(&usage, &doc.relationship([&leaf.shape, &top.shape], [&leaf.origin, &doc.frame(moved, Z, X)]));
        }
        let assembly = doc.read();
        let found: Vec<_> = assembly.instances().iter().map(|one| (one.path(), one.pose().translation())).collect();
        assert_eq!(found, [("top/upper/leaf", if is_placed { moved } else { X + 100.0 * Z }), ("top/lower/leaf", X)]);
    }
}

#[test]
fn an_occurrence_may_have_a_shape_of_its_own() {
    let doc = Doc::default();
    let (top, spring) = (doc.product("top", &[]), doc.product("spring", &[doc.block(SIZE)]));
    let origin = doc.frame(O, Z, X);
    let short = doc.representation(&[doc.block(DVec3::ONE), origin.clone()]);
    let occurrence = doc.occurrence("", &top, &spring);
    doc.place_by(&occurrence, &doc.relationship([&short, &top.shape], [&origin, &doc.frame(9.0 * X, Z, X)]));
    doc.define(&occurrence, &short);
    assert_eq!(paths(&doc.read()), ["top/spring"]);
    check_box(&doc.read(), 9.0 * X, v(10.0, 1.0, 1.0));
}

#[test]
fn an_omitted_second_axis_is_the_standards_y() {
    // With x along -X, the projection of (0, 1, 0) makes a mirror, where a right-handed frame would have -Y.
    for (x, z, min) in [(-X, Z, v(-1.0, 0.0, 0.0)), (X, -Z, v(0.0, 0.0, -3.0)), (X, Z, O)] {
        let doc = Doc::default();
        let (x, z, origin) = (doc.direction(x), doc.direction(z), doc.point(O));
        let operator = doc.add(format!("CARTESIAN_TRANSFORMATION_OPERATOR_3D('','','',{x},$,{origin},$,{z})"));
        doc.product("top", &[doc.mapped(&doc.product("part", &[doc.block(SIZE)]), &operator)]);
        check_box(&doc.read(), min, min + SIZE);
    }
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    let text = machine().text();
    let on = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        format!("{:?}", pool.install(|| read(&text)).unwrap())
    };
    assert!(on(1) == on(4));
}

#[test]
fn occurrences_find_their_mapped_items_in_any_order() {
    let doc = Doc::default();
    let part = doc.product("pin", &[doc.block(SIZE)]);
    let frames: Vec<Ref> = (0..1500).map(|i| doc.frame(f64::from(i) * X, Z, X)).collect();
    let top = doc.product("top", &frames.iter().map(|frame| doc.mapped(&part, frame)).collect::<Vec<_>>());
    frames.iter().enumerate().rev().for_each(|(i, frame)| doc.place(&format!("J{i}"), &top, &part, frame));
    let assembly = doc.read();
    assert_eq!(assembly.instances().len(), 1500);
    assert_eq!(assembly.instance("top/J1234").unwrap().pose().translation(), 1234.0 * X);
}
