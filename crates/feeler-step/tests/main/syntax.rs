//! The exchange structure, as exporters and editors leave it.

use crate::writer::*;
use feeler_geom::DVec3;
use feeler_step::{ErrorKind, Reader};

fn block() -> String {
    let doc = Doc::default();
    doc.product("Gehäuse", &[doc.block(v(1.5, 20.0, 300.0))]);
    doc.text()
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_solid() {
    let text = block();
    let utf16 = |mark: &str, order: fn(u16) -> [u8; 2]| {
        format!("{mark}{text}").encode_utf16().flat_map(order).collect::<Vec<u8>>()
    };
    let chars: Vec<char> = text.replace('\n', "").chars().collect();
    let texts = [
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        text.replace('\n', "\r"),
        text.replace('\n', ""),
        chars.chunks(7).map(|line| line.iter().collect::<String>() + "\n").collect(),
        format!("/* a 'banner' */\n{}", text.replace(',', " /* it's #1; ) */ ,\t")),
        text.to_ascii_lowercase().replace("gehäuse", "Gehäuse"),
        text.replace("#20=", "ENDSEC;DATA('more',('AUTOMOTIVE_DESIGN'));#20="),
        text.replace("DATA;", "ANCHOR;<a>=#1;ENDSEC;DATA;#9000=!OWN(\"0F\",@1,#PI,-1.#IND,,((),(1)));")
            + "SIGNATURE aGk= ENDSEC;\x1a",
        text.replace(";\n#", ";\n\\N\\#").replace("DATA;", "DATA;\\F\\"),
        text.replace("#2=", "#2=&SCOPE #9000=&SCOPE\nENDSCOPE\nX(); ENDSCOPE /#9000, #9000/ "),
        text.replace('#', "#100000000000"),
        text.replace("1.500000000000000E0", "+.15D+01").replace("3.000000000000000E2", "300"),
        text.replace("PRODUCT('id'", "PRODUCT('a lone ' and a doubled '' quote; /*'"),
        text.replace('ä', "\\S\\d"),
        text.replace('ä', "\\X2\\00\nE4\\X0\\"),
    ];
    let marked = [utf16("\u{feff}", u16::to_le_bytes), utf16("\u{feff}", u16::to_be_bytes)];
    let utf32: Vec<u8> = format!("\u{feff}{text}").chars().flat_map(|c| (c as u32).to_le_bytes()).collect();
    check_refused(utf32, ErrorKind::Syntax, "UTF-32");
    check_refused(utf16("", u16::to_le_bytes), ErrorKind::Syntax, "UTF-16 without a byte-order mark");
    let latin = text.chars().map(|c| c as u8).collect();
    for (index, bytes) in texts.map(String::into_bytes).into_iter().chain(marked).chain([latin]).enumerate() {
        let assembly = read(bytes).unwrap_or_else(|error| panic!("form {index}: {error}"));
        check_box(&assembly, O, v(1.5, 20.0, 300.0));
        assert_eq!(assembly.instances()[0].path(), "Gehäuse", "form {index}");
    }
}

#[test]
fn the_header_and_the_context_are_reported() {
    let assembly = read(block()).unwrap();
    assert_eq!(
        (assembly.schema(), assembly.unit(), assembly.tolerance()),
        ("AUTOMOTIVE_DESIGN", "millimetre", Some(1e-5))
    );
    assert_eq!(assembly.warnings(), [""; 0]);
}

#[test]
fn what_is_no_step_file_is_named() {
    check_refused("", ErrorKind::Syntax, "empty");
    check_refused("<!DOCTYPE html><title>Sign in</title>", ErrorKind::Syntax, "web page");
    check_refused("version https://git-lfs.github.com/spec/v1\n", ErrorKind::Syntax, "LFS");
    check_refused(b"\x1f\x8b\x08", ErrorKind::Io, "compressed");
    check_refused("solid cube\n", ErrorKind::Syntax, "not a STEP file");
    check_refused(block() + &block(), ErrorKind::Syntax, "second STEP file");
    check_refused(Doc::default().text(), ErrorKind::NoGeometry, "no solids");
    assert_eq!(feeler_step::read("no such file.step").unwrap_err().kind(), ErrorKind::Io);
}

#[test]
fn a_file_cut_anywhere_is_refused_with_its_last_line() {
    let text = block();
    for end in (13..text.len() - 3).step_by(11) {
        let cut = &text.as_bytes()[..end];
        let error = check_refused(cut, ErrorKind::Syntax, "cut short");
        assert_eq!(error.line(), Some(cut.trim_ascii_end().split(|&byte| byte == b'\n').count()), "{error}");
    }
}

#[test]
fn errors_name_the_line_the_entity_and_its_type() {
    let text = block();
    let error = check_refused(text.replacen("0.000000000000000E0", "1.2.3", 1), ErrorKind::Syntax, "expected a number");
    assert!(error.to_string().starts_with(&format!("line {FIRST_LINE}: #1 CARTESIAN_POINT: ")), "{error}");

    let error = check_refused(
        text.replace("#2=VERTEX", "#99999=VERTEX").replace("#9=", "#99998="),
        ErrorKind::Face,
        "not in the file",
    );
    assert_eq!(error.line(), error.entity().map(|number| FIRST_LINE - 1 + number as usize));

    let dangling = text.replace("CLOSED_SHELL('',(#", "CLOSED_SHELL('',(#999");
    check_refused(dangling, ErrorKind::Invalid, "CLOSED_SHELL: `cfs_faces` refers to #999");
    check_refused(text.replace("DATA;", "DATA;#1=X();"), ErrorKind::Face, "defined more than once");
    check_refused(text.replacen("0.000000000000000E0", "1.E999", 1), ErrorKind::Face, "must be a finite number");
    check_refused(text.replace("MANIFOLD_SOLID_BREP", "CSG_SOLID"), ErrorKind::Unsupported, "CSG_SOLID");
}

#[test]
fn a_dangling_reference_matters_only_where_a_body_could_be_behind_it() {
    let doc = Doc::default();
    let part = doc.product("part", &[doc.block(DVec3::ONE)]);
    let property = doc.add(format!("PROPERTY_DEFINITION('mass','',{})", part.definition));
    doc.add(format!("SHAPE_DEFINITION_REPRESENTATION({property},#9001)"));
    doc.add(format!("SHAPE_DEFINITION_REPRESENTATION(#9002,{})", doc.representation(&[])));
    doc.add(format!("SHAPE_REPRESENTATION_RELATIONSHIP('','',{},#9003)", part.shape));
    doc.add("REPRESENTATION_RELATIONSHIP('','',#9004,#9005)");
    doc.add("STYLED_ITEM('',(#9006),#9007)");
    let assembly = read(doc.text().replace("UNIT_ASSIGNED_CONTEXT((", "UNIT_ASSIGNED_CONTEXT((#9008,")).unwrap();
    check_box(&assembly, O, DVec3::ONE);
    check_warned(&assembly, "not in the file");

    let empty = doc.product("lost", &[]);
    doc.add(format!("SHAPE_REPRESENTATION_RELATIONSHIP('','',{},#9009)", empty.shape));
    check_refused(doc.text(), ErrorKind::Invalid, "#9009");
}

#[test]
fn a_bad_face_is_an_error_unless_it_may_be_skipped() {
    // One is not understood, and the other lies far from its edges.
    for (surface, words) in [("DUPIN_CYCLIDE_SURFACE('')", "DUPIN_CYCLIDE_SURFACE"), ("", "off face")] {
        let doc = Doc::default();
        let other = if surface.is_empty() { doc.plane(Z * 50.0, Z) } else { doc.add(surface) };
        doc.product("part", &[doc.block(DVec3::ONE)]);
        let text = doc.text();
        let face = text.lines().find(|line| line.contains("ADVANCED_FACE")).unwrap();
        let text = text.replace(face, &format!("{}),{other},.T.);", face.split_once("),").unwrap().0));
        check_refused(&text, ErrorKind::Face, words);

        let assembly = Reader::new().skip_bad_faces(true).read_bytes(text.as_bytes()).unwrap();
        check_warned(&assembly, words);
        assert_eq!((assembly.solids()[0].face_count(), assembly.solids()[0].is_closed()), (5, false));
    }
}
