//! Compressed files, and assemblies that are kept in several.

use crate::assemblies::paths;
use crate::writer::*;
use feeler_geom::{DVec3, Rng};
use feeler_step::{Assembly, ErrorKind, StepError};
use std::io::{Cursor, Write};

const SIZE: DVec3 = DVec3::new(1.0, 2.0, 3.0);

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(bytes.as_ref()).unwrap();
    packer.finish().unwrap()
}

fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut packer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        packer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        packer.write_all(text.as_bytes()).unwrap();
    }
    packer.finish().unwrap().into_inner()
}

/// A block in a file whose unit is the centimetre.
fn bolt() -> String {
    let doc = Doc::default();
    doc.product_in("bolt", &[doc.block(0.1 * SIZE)], &doc.context(&MILLIMETRE.replace("MILLI", "CENTI"), RADIAN));
    doc.text()
}

/// Two copies, at 0 and at `step`, of a product that `refer` ties to its file.
fn pair_by(name: &str, step: DVec3, refer: impl Fn(&Doc, &Product)) -> String {
    let doc = Doc::default();
    let (top, far) = (doc.product("top", &[]), doc.product(name, &[]));
    [O, step].iter().for_each(|&at| doc.place("", &top, &far, &doc.frame(at, Z, X)));
    refer(&doc, &far);
    doc.text()
}

fn pair(name: &str, link: &str, step: DVec3) -> String {
    pair_by(name, step, |doc, far| {
        let file = doc.add(format!("DOCUMENT_FILE('{link}','','',$,'',$)"));
        doc.add(format!("APPLIED_DOCUMENT_REFERENCE({file},'',({}))", far.definition));
    })
}

/// Saves the files in a new folder, and reads the first.
fn read_files(files: &[(&str, &[u8])]) -> Result<Assembly, StepError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("parts")).unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    feeler_step::read(folder.path().join(files[0].0))
}

#[track_caller]
fn check_fault(result: Result<Assembly, StepError>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{:?}: {error}", error.kind());
}

#[test]
fn compressed_files_give_the_plain_ones_solid() {
    let text = bolt();
    let with_others = zip(&[("read me.txt", "a bolt"), ("__MACOSX/._Bolt.STEP", "?"), ("cad/Bolt.STEP", &text)]);
    for bytes in [gzip(&text), zip(&[("ISO-10303.p21", &text)]), zip(&[("bolt", &text)]), with_others] {
        check_box(&read(bytes).unwrap(), O, SIZE);
    }
    check_refused(zip(&[("a.stp", &text), ("b.stp", &text)]), ErrorKind::Syntax, "several models, such as \"a.stp\"");
    check_refused(zip(&[("a.txt", ""), ("b.txt", "")]), ErrorKind::Syntax, "holds no STEP file");
    check_refused(gzip(vec![b' '; 1 << 20]).repeat(3000), ErrorKind::Limit, "unpacks to more than");
}

#[test]
fn parts_are_found_beside_their_assembly_on_disk_and_in_an_archive() {
    let (top, row, bolt) = (pair("row", "parts\\\\Row.stp", 10.0 * Y), pair("bolt", "../bolt.stp", 10.0 * X), bolt());
    let on_disk =
        read_files(&[("top.stp", top.as_bytes()), ("parts/row.stp", &gzip(&row)), ("bolt.stp", bolt.as_bytes())]);
    let packed = read(zip(&[("bolt.stp", &bolt), ("parts/row.stp", &row), ("top.stp", &top)]));
    for assembly in [on_disk.unwrap(), packed.unwrap()] {
        assert_eq!(paths(&assembly), ["top/row:1/bolt:1", "top/row:1/bolt:2", "top/row:2/bolt:1", "top/row:2/bolt:2"]);
        assert_eq!((assembly.solids().len(), assembly.warnings().len()), (1, 0));
        check_box(&assembly, O, SIZE + v(10.0, 10.0, 0.0));
    }
}

#[test]
fn every_way_to_name_a_file_finds_it_or_names_it() {
    let assigned = pair_by("bolt", X, |doc, far| {
        let file = doc.add("DOCUMENT_FILE('DOC-42','','',$,'',$)");
        doc.add(format!("APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT('bolt.stp',$,$,({file}))"));
        doc.add(format!("APPLIED_DOCUMENT_REFERENCE({file},'',({}))", far.definition));
    });
    let managed = pair_by("bolt", X, |doc, far| {
        let files =
            list(["bolt.CATPart", "bolt.stp"].map(|name| doc.add(format!("DOCUMENT_FILE('{name}','','',$,'',$)"))));
        let (document, version) = (doc.add("DOCUMENT('','',$,$)"), doc.add("PRODUCT_DEFINITION_FORMATION('','',$)"));
        doc.add(format!("DOCUMENT_PRODUCT_EQUIVALENCE('equivalence',$,{document},{version})"));
        doc.add(format!("PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS('','',{version},$,{files})"));
        doc.add(format!("APPLIED_DOCUMENT_REFERENCE({document},'',({}))", far.definition));
    });
    let elsewhere = ["C:\\\\work\\\\bolt.stp", "//vault.invalid/bolt.stp", "https://vault.invalid/bolt.stp"];
    for top in elsewhere.map(|link| pair("bolt", link, X)).into_iter().chain([assigned, managed]) {
        let found = read_files(&[("top.stp", top.as_bytes()), ("bolt.stp", bolt().as_bytes())]);
        check_box(&found.unwrap(), O, SIZE + X);
        check_fault(
            read_files(&[("top.stp", top.as_bytes())]),
            ErrorKind::Unsupported,
            "bolt.stp\", which is not found",
        );
    }
    check_fault(read_files(&[("top.stp", pair("bolt", "bolt.prt", X).as_bytes())]), ErrorKind::Unsupported, "bolt.prt");
    let cut = [("top.stp", pair("bolt", "bolt.stp", X)), ("bolt.stp", bolt()[..500].to_owned())];
    check_fault(
        read_files(&cut.each_ref().map(|(name, text)| (*name, text.as_bytes()))),
        ErrorKind::Syntax,
        "in \"bolt.stp\": line",
    );
}

#[test]
fn cycles_long_chains_and_too_many_instances_are_refused() {
    let chain = |length: usize, last: String| {
        let links = (0..length).map(|k| pair("next", &format!("{}.stp", k + 1), X)).chain([last]);
        let files: Vec<(String, String)> = links.enumerate().map(|(k, text)| (format!("{k}.stp"), text)).collect();
        read_files(&files.iter().map(|(name, text)| (&name[..], text.as_bytes())).collect::<Vec<_>>())
    };
    assert_eq!(chain(5, bolt()).unwrap().instances().len(), 32);
    check_fault(chain(2, pair("first", "0.stp", X)), ErrorKind::Limit, "cycle");
    check_fault(chain(30, bolt()), ErrorKind::Limit, "more than 2000000 instances");
    check_fault(chain(40, bolt()), ErrorKind::Limit, "only 32 deep");
}

#[test]
fn a_damaged_archive_is_an_error_or_the_whole_solid() {
    let mut rng = Rng::new(1);
    for bytes in [gzip(bolt()), zip(&[("top.stp", &pair("bolt", "bolt.stp", O)), ("bolt.stp", &bolt())])] {
        for _ in 0..400 {
            let (mut changed, at) = (bytes.clone(), rng.below(bytes.len()));
            changed[at] = rng.bits() as u8;
            [read(&changed), read(&bytes[..at])].iter().flatten().for_each(|assembly| check_box(assembly, O, SIZE));
        }
    }
}
