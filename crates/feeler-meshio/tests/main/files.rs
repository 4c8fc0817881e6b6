//! Files as people save them, damaged files, and writing.

use feeler_geom::{DVec3, Rng};
use feeler_meshio::{Format, Mesh, MeshFile, Polygons, ReadError, Reader, WriteError, write, write_to};

/// A pyramid of volume 1.5 on a square of side 1.5.
const POINTS: [[f32; 3]; 5] = [[0.0, 0.0, 0.0], [1.5, 0.0, 0.0], [1.5, 1.5, 0.0], [0.0, 1.5, 0.0], [0.75, 0.75, 2.0]];
const FACES: [&[u32]; 5] = [&[3, 2, 1, 0], &[0, 1, 4], &[1, 2, 4], &[2, 3, 4], &[3, 0, 4]];
const TRIANGLES: [[usize; 3]; 6] = [[3, 2, 1], [3, 1, 0], [0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]];
const VERTEX_LINES: &str = "0 0 0\n1.5 0 0\n1.5 1.5 0\n0 1.5 0\n.75 7.5e-1 +2\n";
const FACE_LINES: &str = "4 3 2 1 0\n3 0 1 4\n3 1 2 4\n3 2 3 4\n3 3 0 4\n";

fn obj() -> String {
    let vertices: String = VERTEX_LINES.lines().map(|line| format!("v {line}\n")).collect();
    format!(
        "# a pyramid\no pyramid\n{vertices}vn 0 0 1\nf 4 3 2 1\nf 1//1 2//1 5//1\nf 2/1/1 3/1/1 5/1/1\nf -3 -2 -1\nf 4 1 5\n"
    )
}

fn off() -> String {
    format!("OFF\n5 5 8\n{VERTEX_LINES}{FACE_LINES}")
}

fn ply_header(encoding: &str) -> String {
    let vertex = "element vertex 5\nproperty float x\nproperty float y\nproperty float z";
    format!(
        "ply\nformat {encoding} 1.0\ncomment x\n{vertex}\nelement face 5\nproperty list uchar int vertex_indices\nend_header\n"
    )
}

fn text_ply() -> String {
    ply_header("ascii") + VERTEX_LINES + FACE_LINES
}

fn binary_ply(big: bool) -> Vec<u8> {
    let mut bytes = ply_header(if big { "binary_big_endian" } else { "binary_little_endian" }).into_bytes();
    let word = |bits: u32| if big { bits.to_be_bytes() } else { bits.to_le_bytes() };
    bytes.extend(POINTS.as_flattened().iter().flat_map(|value| word(value.to_bits())));
    for face in FACES {
        bytes.push(face.len() as u8);
        bytes.extend(face.iter().flat_map(|&index| word(index)));
    }
    bytes
}

fn text_stl() -> String {
    let facet = |triangle: [usize; 3]| {
        let corners: String = triangle.map(|k| POINTS[k]).map(|[x, y, z]| format!("  vertex {x} {y} {z}\n")).concat();
        format!("facet normal 0 0 0\n outer loop\n{corners} endloop\nendfacet\n")
    };
    format!("solid my facet pyramid\n{}endsolid my facet pyramid\n", TRIANGLES.map(facet).concat())
}

fn binary_stl(header: &str, count: u32) -> Vec<u8> {
    let mut bytes = [format!("{header:80}").as_bytes(), &count.to_le_bytes()].concat();
    for triangle in TRIANGLES {
        let corners = triangle.into_iter().flat_map(|k| POINTS[k]).flat_map(f32::to_le_bytes);
        bytes.extend([0; 12].into_iter().chain(corners).chain([0; 2]));
    }
    bytes
}

#[track_caller]
fn check(bytes: impl AsRef<[u8]>, format: Format) -> MeshFile {
    let shown = String::from_utf8_lossy(bytes.as_ref());
    let file = Reader::new().read_bytes(bytes.as_ref()).unwrap_or_else(|error| panic!("{error} in {shown}"));
    let mesh = file.mesh();
    assert_eq!((file.format(), mesh.triangles().len(), mesh.is_closed()), (format, 6, true), "{shown}");
    assert!((mesh.volume() - 1.5).abs() < 1e-15, "{shown}");
    file
}

#[track_caller]
fn refused(bytes: impl AsRef<[u8]>, format: Format, message: &str) {
    let error = Reader::new().fallback_format(format).read_bytes(bytes.as_ref()).unwrap_err().to_string();
    assert!(error.contains(message), "{error}");
}

#[test]
fn text_is_read_however_it_was_saved() {
    for (text, format) in
        [(obj(), Format::Obj), (off(), Format::Off), (text_ply(), Format::Ply), (text_stl(), Format::Stl)]
    {
        assert_eq!(check(&text, format).warnings(), [""; 0]);
        for end in ["\r\n", "\r", " \t\n\n", "\r\r\n"] {
            check(text.replace('\n', end), format);
        }
        for blank in ["\t", "   ", "\u{a0}"] {
            check(text.replace(' ', blank), format);
        }
        for (before, after) in [("\u{feff}", ""), ("\n\n ", "\x1a"), ("", "\0\0\0")] {
            check(format!("{before}{}{after}", text.trim_end()), format);
        }
        check(text.to_uppercase(), format);
        assert_eq!(check(text.replace('.', ","), format).warnings(), ["commas in numbers were read as decimal commas"]);
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            check(format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect::<Vec<u8>>(), format);
        }
    }
}

#[test]
fn the_habits_of_each_format_are_read() {
    assert_eq!(
        check(obj().replace("f 4 3 2 1", "f 4 3\\\n 2 \\\r\n1 # base"), Format::Obj).mesh().facets(),
        [0, 0, 1, 2, 3, 4]
    );
    let file = check(obj() + "l 1 2\np 3\nwhat now\n", Format::Obj);
    assert!(file.warnings()[0].ends_with("surface: 2") && file.warnings()[1].contains("\"what\" on line 16"));
    check("f 4 1 5\n".to_owned() + &obj().replace("f 4 1 5\n", ""), Format::Obj);

    check(off().replace("OFF\n", "# comment\nOFF"), Format::Off);
    check(
        format!("COFF 5 5 0\n{}{}", VERTEX_LINES.replace('\n', " 1 1 1 1\n"), FACE_LINES.replace('\n', " 255 0 0\n")),
        Format::Off,
    );

    let stream = VERTEX_LINES.replace('\n', " ");
    check(format!("OFF 5 5 8 {stream}\n{FACE_LINES}"), Format::Off);
    check(format!("OFF\n5\n5\n8\n{VERTEX_LINES}{}", FACE_LINES.replace("3 1 2", "3 1\n2")), Format::Off);
    check(format!("C4nOFF\n3\n5 5 8\n{}\n{FACE_LINES}", VERTEX_LINES.replace('\n', " 1 0 0 0 1 ")), Format::Off);
    check(obj() + "f\n", Format::Obj);
    check(text_ply().replace("face 5", "face 6") + "0\n", Format::Ply);

    check(text_stl().replace("end", "end "), Format::Stl);
    check(text_stl().replace("end", "end ").replace('\n', " ").replace("my facet ", ""), Format::Stl);
    for length in [50, 77] {
        check([binary_stl("", 6), "remark ".repeat(11).as_bytes()[..length].to_vec()].concat(), Format::Stl);
    }
    check(text_stl().replace('\n', " ").replace("my facet ", ""), Format::Stl);
    check(text_stl().replacen("endfacet\n", "endfacet\nendsolid\nsolid\nendsolid\nsolid 月 #2\n", 1), Format::Stl);
    check(text_stl().replace("normal 0 0 0", "normal -1.#IND nan"), Format::Stl);
    check(binary_stl("solid binary", 6), Format::Stl);
    assert_eq!(check([binary_stl("solid", 6), vec![0; 200]].concat(), Format::Stl).warnings().len(), 1);
    let streamed = Reader::new().fallback_format(Format::Stl).read_bytes(&binary_stl("", 0)).unwrap();
    assert_eq!(streamed.warnings(), ["the header declares 0 triangles, but all 6 were read"]);

    check(binary_ply(true), Format::Ply);
    check(binary_ply(false), Format::Ply);
    let extras = text_ply()
        .replace("end_header", "property list uchar float texcoord\nelement edge 1\nproperty int a\nend_header");
    let file = check(extras.replace(FACE_LINES, &FACE_LINES.replace('\n', " 2 0.5 nan\n")) + "7\n", Format::Ply);
    assert_eq!(file.warnings(), ["elements \"edge\", which are no part of the surface: 1"]);
    let strips = ply_header("ascii").replace("face 5", "tristrips 1") + VERTEX_LINES + "11 0 3 1 2 4 3 0 -1 0 1 4";
    assert_eq!(check(strips, Format::Ply).warnings(), [""; 0]);
}

#[test]
fn damage_is_named_with_its_place() {
    refused("", Format::Stl, "it is empty");
    refused("<!DOCTYPE html>", Format::Obj, "web page");
    refused("version https://git-lfs.github.com/spec/v1\n", Format::Stl, "Git LFS");
    refused(
        binary_stl("", 4_000_000_000),
        Format::Stl,
        "byte 80: the header declares 4000000000 triangles, but the file holds 6",
    );
    refused(&binary_stl("solid", 6)[..300], Format::Stl, "but the file holds 4");
    let mut poisoned = binary_stl("", 6);
    poisoned[150..154].copy_from_slice(&f32::NAN.to_le_bytes());
    refused(poisoned, Format::Stl, "byte 134: triangle 1 has a coordinate that is not a finite");
    refused(text_stl().replace("endsolid my facet pyramid", ""), Format::Stl, "cut short");
    refused(text_stl().replacen("  vertex 0 1.5 0\n", "", 1), Format::Stl, "line 7: a facet has 2 vertices");
    refused(obj() + "f 1 2 9\n", Format::Obj, "line 14: a face uses vertex 9, but the file has 5");
    refused(obj() + "f 0 1 2\n", Format::Obj, "line 14: a face uses vertex 0");
    refused(obj() + "v 1 2\n", Format::Obj, "line 14: a vertex needs three");
    refused(obj() + "v 1 2 inf\n", Format::Obj, "\"inf\" is not a finite");
    refused(obj() + "v 1,234 2 3\n", Format::Obj, "mixes decimal points with commas");
    refused(obj() + "surf 0 1 0 1 1 2 3 4\n", Format::Obj, "free-form");
    let utf32: Vec<u8> = format!("\u{feff}{}", obj()).chars().flat_map(|c| (c as u32).to_le_bytes()).collect();
    refused(utf32, Format::Obj, "UTF-32");
    refused(off().replace("1.5 1.5 0", "1.5 1.5"), Format::Off, "line 5: a vertex needs three");
    refused("v 0 0 0\n", Format::Obj, "no facets");
    refused("OFF\n2000000000 1 0\n0 0 0\n", Format::Off, "line 2: 2000000000 vertices");
    refused(off().replace("5 5 8", "5 4 8"), Format::Off, "line 12: there is more");
    refused(off().replace("3 3 0 4", "3 3 0 5"), Format::Off, "line 12: a face uses vertex 5");
    refused(text_ply().replace("vertex 5", "vertex 9999999999"), Format::Ply, "line 4: 9999999999 of the element");
    refused(text_ply().replace("face 5", "face 4"), Format::Ply, "there is more");
    refused(text_ply().replace("float z", "float w"), Format::Ply, "no property \"z\"");
    assert!(matches!(Reader::new().scale(0.0).read_bytes(obj().as_bytes()), Err(ReadError::BadScale(_))));
}

#[test]
fn no_cut_or_changed_byte_panics_and_no_cut_loses_counted_faces() {
    let mut rng = Rng::new(1);
    let files =
        [obj().into_bytes(), off().into(), text_ply().into(), text_stl().into(), binary_ply(true), binary_stl("", 6)];
    for (index, bytes) in files.iter().enumerate() {
        for length in 0..bytes.len() {
            // OBJ has no count and no end, so a cut between its lines cannot be seen.
            let cut = Reader::new().read_bytes(&bytes[..length]);
            assert!(
                index == 0 || cut.is_err() || cut.is_ok_and(|file| file.mesh().triangles().len() == 6),
                "{index} {length}"
            );
            for _ in 0..4 {
                let mut changed = bytes.clone();
                changed[length] = rng.bits() as u8;
                for reader in [Reader::new(), Reader::new().fallback_format(Format::Xyz)] {
                    assert!(reader.read_bytes(&changed).map_or(true, |file| file.mesh().area().is_finite()));
                }
            }
        }
    }
}

#[test]
fn a_file_is_welded_to_its_own_precision() {
    let cracked = |apex: &str| text_stl().replacen("0.75 0.75 2", apex, 1);
    let is_closed = |reader: Reader, apex| {
        reader.read_bytes(cracked(apex).as_bytes()).unwrap().mesh().closure() == feeler_mesh::Closure::Watertight
    };
    assert!(is_closed(Reader::new(), "0.7500001 0.75 2") && !is_closed(Reader::new(), "0.7501 0.75 2"));
    assert!(is_closed(Reader::new().scale(1000.0), "0.7500001 0.75 2"));
    assert!(is_closed(Reader::new().tolerance(1e-3), "0.7501 0.75 2"));
    assert!(!is_closed(Reader::new().weld(false), "0.7500001 0.75 2"));
}

#[test]
fn map_coordinates_keep_the_tolerance_of_their_digits() {
    let far = |[x, y, z]: [f32; 3]| {
        format!("{} {} {:.3}", 512340.0 + 8.0 * f64::from(x), 5412870.0 + 8.0 * f64::from(y), 310.237 + f64::from(z))
    };
    let obj = POINTS.map(|point| format!("v {}\n", far(point))).concat() + "f 1 2 5\n";
    let corners = [0, 1, 4].map(|k| format!("vertex {}\n", far(POINTS[k]))).concat();
    for text in [obj, format!("solid\nfacet\n{corners}endfacet\nendsolid\n")] {
        let tolerance = Reader::new().read_bytes(text.as_bytes()).unwrap().mesh().tolerance();
        assert!(tolerance <= 1e-3, "{tolerance} in {text}");
    }
}

#[test]
fn a_named_object_within_another_is_a_part_and_no_cavity() {
    let write = |keyword: &str| {
        let pyramid = |name: &str, size: f32, shift: f32| {
            let vertices =
                POINTS.map(|point| point.map(|value| size * value + shift)).map(|[x, y, z]| format!("v {x} {y} {z}\n"));
            let faces =
                TRIANGLES.map(|triangle| triangle.map(|k| k as i32 - 5)).map(|[a, b, c]| format!("f {a} {b} {c}\n"));
            format!("{keyword} {name}\n{}{}", vertices.concat(), faces.concat())
        };
        pyramid("housing", 10.0, 0.0) + &pyramid("small insert", 1.0, 5.0)
    };
    let inside = DVec3::new(5.75, 5.75, 5.5);
    for keyword in ["o", "g"] {
        let assembly = Reader::new().read_assembly_bytes(write(keyword).as_bytes()).unwrap();
        assert!(assembly.mesh().unwrap().contains(inside));
        assert_eq!(assembly.parts().iter().map(|part| part.path()).collect::<Vec<_>>(), ["housing", "small insert"]);
        assert!((assembly.select("small insert").unwrap().mesh().unwrap().volume() - 1.5).abs() < 1e-12);

        let mut written = Vec::new();
        write_to(&mut written, assembly.mesh().unwrap(), Format::Obj).unwrap();
        assert!(Reader::new().read_bytes(&written).unwrap().mesh().contains(inside));
    }
}

#[test]
fn points_without_faces_are_a_cloud() {
    let ply = ply_header("ascii").replace("face 5", "face 0") + VERTEX_LINES;
    let commas = VERTEX_LINES.replace(' ', ",");
    let swapped: String = POINTS.map(|[x, y, z]| format!("7;{z};{y};{x}\n").replace('.', ",")).concat();
    let tables = [
        format!("5\n{}", VERTEX_LINES.replace('\n', " 255 0 0\n")),
        format!("//X,Y,Z\n{commas}"),
        format!("id;z;y;x\n{swapped}"),
    ];
    for text in [ply, format!("OFF\n5 0 0\n{VERTEX_LINES}"), commas.replace(',', ", ")].into_iter().chain(tables) {
        let mesh = Reader::new().fallback_format(Format::Xyz).read_bytes(text.as_bytes()).unwrap().into_mesh();
        assert!(mesh.is_point_cloud(), "{text}");
        assert_eq!(mesh.project(DVec3::new(0.75, 0.75, 5.0)).unwrap().distance, 3.0, "{text}");

        let mut written = Vec::new();
        write_to(&mut written, &mesh, Format::Ply).unwrap();
        assert_eq!(Reader::new().read_bytes(&written).unwrap().mesh().vertices(), mesh.vertices());
    }
    refused(format!("6\n{VERTEX_LINES}"), Format::Xyz, "6 points are declared, but the file has 5");
    refused("0 0 0\n1 1\n", Format::Xyz, "line 2: a vertex needs three");
}

#[test]
fn each_axis_may_have_its_own_scale() {
    let mesh = Reader::new().scale_axes(DVec3::new(2.0, -3.0, 4.0)).read_bytes(obj().as_bytes()).unwrap().into_mesh();
    assert!((mesh.volume() - 36.0).abs() < 1e-12 && mesh.contains(DVec3::new(1.5, -2.25, 7.0)));
    assert!(matches!(Reader::new().scale_axes(DVec3::X).read_bytes(obj().as_bytes()), Err(ReadError::BadScale(_))));
}

#[test]
fn stl_far_from_the_origin_keeps_its_digits() {
    let vertices = POINTS.map(|point| DVec3::from_array(point.map(f64::from)) + 100_000.503).to_vec();
    let mesh = Mesh::new(vertices.clone(), TRIANGLES.map(|triangle| triangle.map(|k| k as u32)).to_vec()).unwrap();
    let mut written = Vec::new();
    write_to(&mut written, &mesh, Format::Stl).unwrap();
    let read = Reader::new().read_bytes(&written).unwrap().into_mesh();
    assert!(vertices.iter().all(|vertex| read.vertices().contains(vertex)) && read.tolerance() < 1e-3);
}

#[test]
fn what_is_written_reads_back() {
    let mut rng = Rng::new(2);
    let vertices: Vec<DVec3> = (0..5).map(|k| rng.in_cube(10f64.powi(3 * k - 6))).collect();
    let mesh = Mesh::new(vertices, vec![[1, 2, 3], [1, 3, 4]]).unwrap();
    let corners =
        |mesh: &Mesh| mesh.triangles().as_flattened().iter().map(|&k| mesh.vertices()[k as usize]).collect::<Vec<_>>();
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("meshio-{}", std::process::id()));
    std::fs::create_dir_all(folder.join("taken.obj")).unwrap();
    for name in ["a.OBJ", "a.ply", "a.stl"] {
        write(folder.join(name), &mesh).unwrap();
        let stored = |point: DVec3| if name == "a.stl" { point.as_vec3().as_dvec3() } else { point };
        let expected: Vec<DVec3> = corners(&mesh).into_iter().map(stored).collect();
        assert_eq!(corners(feeler_meshio::read(folder.join(name)).unwrap().mesh()), expected);
    }
    assert!(matches!(write(folder.join("a.step"), &mesh), Err(WriteError::UnknownExtension)));
    assert!(matches!(write(folder.join("a.off"), &mesh), Err(WriteError::ReadOnly(Format::Off))));
    assert!(matches!(write(folder.join("taken.obj"), &mesh), Err(WriteError::Io(_))));
    assert!(write_to(&mut [0u8; 10][..], &mesh, Format::Ply).is_err());
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 4, "a failed write leaves nothing behind");
    std::fs::remove_dir_all(folder).unwrap();
}

#[test]
fn polygons_are_the_facets_as_written() {
    for text in [obj(), off(), format!("{}{VERTEX_LINES}{FACE_LINES}", ply_header("ascii"))] {
        let file = Polygons::read_bytes(text.as_bytes()).unwrap();
        assert_eq!(file.vertices(), POINTS.map(|point| DVec3::from(point.map(f64::from))));
        assert_eq!(file.facets().collect::<Vec<_>>(), FACES);
    }
    assert_eq!(Polygons::read_bytes(obj().as_bytes()).unwrap().objects().collect::<Vec<_>>(), [(0, "pyramid")]);

    // Each facet of an STL file has its own corners.
    let (mesh, mut stl) = (Reader::new().read_bytes(obj().as_bytes()).unwrap().into_mesh(), Vec::new());
    write_to(&mut stl, &mesh, Format::Stl).unwrap();
    let file = Polygons::read_bytes(&stl).unwrap();
    let corners = mesh.triangles().as_flattened().iter().map(|&vertex| mesh.vertices()[vertex as usize]);
    assert_eq!(file.vertices(), corners.collect::<Vec<_>>());
    assert!(file.facets().flatten().copied().eq(0..18));
    assert!(matches!(Polygons::read_bytes(b"v 0 0 0\n"), Err(ReadError::NoFacets { vertices: 1 })));
}
