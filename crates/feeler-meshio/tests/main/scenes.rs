//! 3MF, glTF and COLLADA: units, nodes, instances, limits and damage.

use base64::prelude::{BASE64_STANDARD, Engine};
use feeler_geom::{DVec3, Pose, Rng};
use feeler_meshio::{Format, MeshAssembly, ReadError, Reader};
use serde_json::{Value, json};
use std::io::{Cursor, Write};

/// A tetrahedron of volume 1, whose legs are 1, 2 and 3 long.
const POINTS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]];
const TRIANGLES: [[u8; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];

fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut packer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        packer.start_file(*name, stored).unwrap();
        packer.write_all(text.as_bytes()).unwrap();
    }
    packer.finish().unwrap().into_inner()
}

/// A 3MF model whose object 1 is the tetrahedron.
fn model(unit: &str, objects: &str, items: &str) -> String {
    let vertices = POINTS.map(|[x, y, z]| format!(r#"<vertex x="{x}" y="{y}" z="{z}"/>"#)).concat();
    let triangles = TRIANGLES.map(|[a, b, c]| format!(r#"<triangle v1="{a}" v2="{b}" v3="{c}"/>"#)).concat();
    let mesh = format!("<mesh><vertices>{vertices}</vertices>\n<triangles>{triangles}</triangles></mesh>");
    let resources = format!(r#"<resources><object id="1" name="tip">{mesh}</object>{objects}</resources>"#);
    format!("<model unit=\"{unit}\">\n{resources}<build>{items}</build></model>")
}

fn three_mf(model: &str) -> Vec<u8> {
    zip(&[("3D/3dmodel.model", model)])
}

fn buffer() -> Vec<u8> {
    // Each vertex is followed by a number that is no part of it.
    let vertices = POINTS.iter().flat_map(|&[x, y, z]| [x, y, z, f32::NAN]).flat_map(f32::to_le_bytes);
    vertices.chain(TRIANGLES.concat()).collect()
}

/// A glTF whose mesh 0 is the tetrahedron, in two primitives, and whose scene is node 0.
fn gltf(nodes: Value) -> Value {
    let indices =
        |offset| json!({"bufferView": 1, "byteOffset": offset, "count": 6, "componentType": 5121, "type": "SCALAR"});
    json!({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": nodes,
        "meshes": [{"name": "tip", "primitives": [{"attributes": {"POSITION": 0}, "indices": 1}, {"attributes": {"POSITION": 0}, "indices": 2}]}],
        "accessors": [{"bufferView": 0, "count": 4, "componentType": 5126, "type": "VEC3"}, indices(0), indices(6)],
        "bufferViews": [{"buffer": 0, "byteLength": 64, "byteStride": 16}, {"buffer": 0, "byteOffset": 64, "byteLength": 12}],
        "buffers": [{"byteLength": 76, "uri": format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(buffer()))}],
    })
}

fn glb(mut json: Value) -> Vec<u8> {
    json["buffers"] = json!([{"byteLength": 76}]);
    let text = json.to_string();
    let chunk = |kind: &[u8], bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat();
    let body = [
        chunk(b"JSON", (text.clone() + &" ".repeat(text.len().wrapping_neg() % 4)).as_bytes()),
        chunk(b"BIN\0", &buffer()),
    ]
    .concat();
    [b"glTF", &2u32.to_le_bytes()[..], &(12 + body.len() as u32).to_le_bytes(), &body].concat()
}

const TIP: &str = r##"<instance_geometry url="#tip"/>"##;
const FACES: &str = r##"<triangles count="2"><input semantic="NORMAL" offset="0"/><input semantic="VERTEX" offset="1"/>
    <p>9 0 9 2 9 1 9 0 9 1 9 3</p></triangles>
    <polylist count="2"><input semantic="VERTEX" offset="0"/><vcount>3 3</vcount><p>0 3 2 1 2 3</p></polylist>"##;

/// A COLLADA document whose geometry `tip` is the tetrahedron.
fn collada(metres: f64, library: &str, nodes: &str) -> String {
    let numbers = POINTS.map(|[x, y, z]| format!("{x} 9 {y} {z} ")).concat();
    format!(
        r##"<?xml version="1.0"?><COLLADA><asset><unit meter="{metres}"/><up_axis>Y_UP</up_axis></asset>
        <library_geometries><geometry id="tip"><mesh><source id="p"><float_array id="a">9 {numbers}</float_array>
        <technique_common><accessor source="#a" count="4" offset="1" stride="4">
        <param name="X"/><param/><param name="Y"/><param name="Z"/></accessor></technique_common></source>
        <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>{FACES}</mesh></geometry></library_geometries>
        <library_nodes>{library}</library_nodes>
        <library_visual_scenes><visual_scene id="s">{nodes}</visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url="#s"/></scene></COLLADA>"##
    )
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> MeshAssembly {
    Reader::new().read_assembly_bytes(bytes.as_ref()).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn refused(bytes: impl AsRef<[u8]>, message: &str) {
    let error = Reader::new().read_assembly_bytes(bytes.as_ref()).unwrap_err().to_string();
    assert!(error.contains(message), "{error}");
}

/// Checks the path of each part, that it is closed, and where it puts the corners of the tetrahedron.
#[track_caller]
fn check(assembly: &MeshAssembly, expected: &[(&str, &dyn Fn(DVec3) -> DVec3)]) {
    assert_eq!(
        assembly.parts().iter().map(|part| part.path()).collect::<Vec<_>>(),
        expected.iter().map(|one| one.0).collect::<Vec<_>>()
    );
    for (part, (path, place)) in assembly.parts().iter().zip(expected) {
        let corners = POINTS.map(|point| place(DVec3::from_array(point.map(f64::from))));
        let found: Vec<DVec3> =
            part.mesh().vertices().iter().map(|&vertex| part.pose().transform_point(vertex)).collect();
        assert!(
            corners.iter().all(|corner| found.iter().any(|one| one.distance(*corner) < 1e-9)),
            "{path}: {found:?}, not {corners:?}"
        );
        assert!(
            part.mesh().contains(part.pose().inverse().transform_point(corners.iter().sum::<DVec3>() / 4.0)),
            "{path}"
        );
    }
    assert_eq!(assembly.warnings(), [""; 0]);
}

/// An arm that is turned a quarter about z and moved by 10 along x, with a plain, a mirrored and a stretched tip; and the
/// length of its unit.
fn arms() -> [(Vec<u8>, f64); 4] {
    let components = [("1 0 0 0 1 0 0 0 1 0 0 0.1"), ("-1 0 0 0 1 0 0 0 1 0 0 0"), ("2 0 0 0 3 0 0 0 4 0 0 0")];
    let components = components.map(|matrix| format!(r#"<component objectid="1" transform="{matrix}"/>"#)).concat();
    let arm = format!(r#"<object id="2" name="arm"><components>{components}</components></object>"#);
    let half = std::f64::consts::FRAC_1_SQRT_2;
    let nodes = json!([
        {"name": "arm", "translation": [10, 0, 0], "rotation": [0, 0, half, half], "children": [1, 2, 3]},
        {"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0.1, 1]},
        {"mesh": 0, "scale": [-1, 1, 1]},
        {"mesh": 0, "scale": [2, 3, 4]},
    ]);
    let tips = ["<matrix>1 0 0 0 0 1 0 0 0 0 1 0.1 0 0 0 1</matrix>", "<scale>-1 1 1</scale>", "<scale>2 3 4</scale>"];
    let tips = tips.map(|transform| format!(r#"<node name="tip">{transform}{TIP}</node>"#)).concat();
    let placed = format!(r#"<node id="arm"><translate>10 0 0</translate><rotate>0 0 1 90</rotate>{tips}</node>"#);
    [
        (three_mf(&model("inch", &arm, r#"<item objectid="2" transform="0 1 0 -1 0 0 0 0 1 10 0 0"/>"#)), 25.4),
        (gltf(nodes.clone()).to_string().into(), 1000.0),
        (glb(gltf(nodes)), 1000.0),
        (collada(0.01, "", &placed).into(), 10.0),
    ]
}

#[test]
fn units_nodes_mirrors_and_uneven_scales_are_applied() {
    for (bytes, unit) in arms() {
        let arm = |point: DVec3| unit * DVec3::new(10.0 - point.y, point.x, point.z);
        let assembly = read(&bytes);
        check(
            &assembly,
            &[
                ("arm/tip:1", &|point| arm(point + 0.1 * DVec3::Z)),
                ("arm/tip:2", &|point| arm(point * DVec3::new(-1.0, 1.0, 1.0))),
                ("arm/tip:3", &|point| arm(point * DVec3::new(2.0, 3.0, 4.0))),
            ],
        );
        assert_eq!(assembly.unit(), Some(unit));
        assert_eq!(assembly.select("tip:3").unwrap().instances().len(), 1);
        let whole = Reader::new().scale(2.0).read_bytes(&bytes).unwrap().into_mesh();
        assert!((whole.bounding_box(Pose::IDENTITY).max.z - 24.0 * unit).abs() < 1e-9);
    }
}

#[test]
fn a_turn_under_an_uneven_scale_shears() {
    let nodes = format!(r#"<node name="a"><scale>1 -3 1</scale><rotate>0 0 1 30</rotate>{TIP}</node>"#);
    let turn = feeler_geom::DQuat::from_rotation_z(30f64.to_radians());
    check(&read(collada(0.001, "", &nodes)), &[("a", &|point| DVec3::new(1.0, -3.0, 1.0) * (turn * point))]);
}

#[test]
fn instances_share_a_mesh_though_their_matrices_are_rounded() {
    let item = |k: i32| {
        let (sin, cos) = f64::from(k).sin_cos();
        format!(r#"<item objectid="1" transform="{cos:.6} {sin:.6} 0 {:.6} {cos:.6} 0 0 0 1 {} 0 0"/>"#, -sin, 9 * k)
    };
    let assembly = read(three_mf(&model("millimeter", "", &(0..50).map(item).collect::<String>())));
    let first = assembly.instances()[0].mesh();
    assert!(assembly.instances().iter().all(|one| std::ptr::eq(one.mesh(), first)) && first.tolerance() < 1e-4);
}

#[test]
fn objects_may_be_in_other_model_files_and_nodes_in_a_library() {
    let relationships =
        r#"<Relationships><Relationship Target="/3D/My%20Root.model" Type="x/3dmodel"/></Relationships>"#;
    let root = model(
        "millimeter",
        "",
        r#"<item p:path="/3D/Objects/a.model" objectid="1" transform="1 0 0 0 1 0 0 0 1 5 0 0"/>"#,
    );
    let files = [
        ("_rels/.rels", relationships),
        ("3D/My Root.model", &root),
        ("3D/Objects/a.model", &model("centimeter", "", "")),
    ];
    check(&read(zip(&files)), &[("tip", &|point| 10.0 * point + 5.0 * DVec3::X)]);
    refused(zip(&files[..2]), "\"3d/objects/a.model\" is not in the archive");

    let library = format!(r#"<node id="lib" name="pin"><translate>0 1 0</translate>{TIP}</node>"#);
    let text =
        collada(0.001, &library, r##"<node name="a"><instance_node url="#lib"/><instance_node url="#lib"/></node>"##);
    for bytes in [
        zip(&[("a.dae", &text)]),
        text.encode_utf16().fold(vec![0xff, 0xfe], |all, unit| [all, unit.to_le_bytes().into()].concat()),
    ] {
        check(&read(bytes), &[("a/pin:1", &|point| point + DVec3::Y), ("a/pin:2", &|point| point + DVec3::Y)]);
    }
}

#[test]
fn faces_in_nodes_of_their_own_close_into_one_body() {
    let mut json =
        gltf(json!([{"name": "body", "children": [1, 2]}, {"name": "a", "mesh": 0}, {"name": "b", "mesh": 1}]));
    let halves = json["meshes"][0]["primitives"].take();
    json["meshes"] = json!([{"primitives": [halves[0]]}, {"primitives": [halves[1]]}]);
    check(&read(glb(json)), &[("body/a", &|point| 1000.0 * point)]);
}

#[test]
fn strips_sparse_accessors_morphs_and_instancing_are_read() {
    let mut json = gltf(json!([{"name": "a", "mesh": 0, "weights": [0.5]}]));
    // The strip 0 2 1 3 0 2, and a morph that moves vertex 3 by the position of vertex 1.
    let bytes = [&buffer()[..64], &[0, 2, 1, 3, 0, 2]].concat();
    json["buffers"][0]["uri"] = format!("data:;base64,{}", BASE64_STANDARD.encode(bytes)).into();
    json["bufferViews"][1]["byteLength"] = 6.into();
    let sparse = json!({"count": 1, "indices": {"bufferView": 1, "byteOffset": 3, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 16}});
    json["accessors"][2] = json!({"count": 4, "componentType": 5126, "type": "VEC3", "sparse": sparse});
    json["meshes"][0]["primitives"] =
        json!([{"attributes": {"POSITION": 0}, "indices": 1, "mode": 5, "targets": [{"POSITION": 2}]}]);
    check(&read(json.to_string()), &[("a", &|point| 1000.0 * (point + DVec3::X * point.z / 6.0))]);

    let instanced = json!([{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}}]);
    let assembly = read(glb(gltf(instanced)));
    assert_eq!((assembly.instances().len(), assembly.bounding_box().max), (4, DVec3::new(2000.0, 4000.0, 6000.0)));
}

#[test]
fn a_buffer_is_found_beside_its_file_and_nowhere_else() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("in")).unwrap();
    let read = |uri: &str| {
        let mut json = gltf(json!([{"mesh": 0}]));
        json["buffers"][0]["uri"] = uri.into();
        std::fs::write(folder.path().join("in/a.gltf"), json.to_string()).unwrap();
        Reader::new().read(folder.path().join("in/a.gltf")).map(|file| file.format()).map_err(|error| error.to_string())
    };
    for name in ["in/my data.bin", "outside.bin"] {
        std::fs::write(folder.path().join(name), buffer()).unwrap();
    }
    assert_eq!(read("my%20data.bin"), Ok(Format::Gltf));
    for uri in ["../outside.bin", "lost.bin", folder.path().join("outside.bin").to_str().unwrap()] {
        assert!(read(uri).is_err_and(|error| error.contains(".bin\", which is not found")), "{uri}");
    }
}

#[test]
fn what_would_be_lost_is_refused_by_name() {
    let one = r#"<item objectid="1"/>"#;
    refused(three_mf(&model("cubit", "", one)), "line 1: <model> has the unknown unit \"cubit\"");
    refused(three_mf(&model("meter", "", r#"<item objectid="7"/>"#)), "object 7 is used");
    refused(three_mf(&model("meter", "", one).replace("</mesh>", "<b:beamlattice/></mesh>")), "<beamlattice>");
    refused(three_mf(&model("meter", "", one).replace("v3=\"3\"", "v3=\"4\"")), "line 3: a face uses vertex 4");
    let mut packed = gltf(json!([{"mesh": 0}]));
    packed["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    refused(glb(packed), "KHR_draco_mesh_compression");
    refused(glb(gltf(json!([{"mesh": 0, "skin": 0}]))), "nodes[0]: its mesh is skinned");
    refused(glb(gltf(json!([{"mesh": 0, "scale": [1, 0, 1]}]))), "flattens it");
    refused(collada(1.0, "", r#"<node><instance_geometry url="b.dae#g"/></node>"#), "another file, \"b.dae\"");
    refused(collada(1.0, "", &format!("<node>{TIP}</node>")).replace("0 3 2 1 2 3", "0 3 2 1 2"), "corners do not fit");
}

#[test]
fn small_files_that_stand_for_too_much_are_refused() {
    let chain = |length: usize, copies: usize| {
        let nodes = (1..=length).map(|next| json!({"children": vec![next; copies]})).chain([json!({"mesh": 0})]);
        glb(gltf(nodes.collect()))
    };
    refused(chain(40, 2), "more than 2000000 instances");
    refused(chain(50_000, 1), "more than 128 deep");
    refused(glb(gltf(json!([{"mesh": 0, "children": [0]}]))), "contains itself");
    refused(collada(1.0, "", &format!(r##"<node id="a">{TIP}<instance_node url="#a"/></node>"##)), "contains itself");
    refused(collada(1.0, "", &"<node>".repeat(100_000)), "more than 256 deep");
    let mut huge = gltf(json!([{"mesh": 0}]));
    huge["accessors"][0] = json!({"count": 1u64 << 40, "componentType": 5126, "type": "VEC3"});
    refused(glb(huge), "more than its buffers");
    let gzip = {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        packer.write_all(&vec![b'#'; 1 << 20]).unwrap();
        packer.finish().unwrap()
    };
    assert!(
        matches!(Reader::new().read_bytes(&gzip.repeat(100)), Err(ReadError::Io(error)) if error.to_string().contains("unpacks to more"))
    );
}

#[test]
fn no_cut_or_changed_byte_panics_and_no_cut_loses_a_part() {
    let mut rng = Rng::new(3);
    let one = model("inch", "", r#"<item objectid="1" transform="0 1 0 -1 0 0 0 0 1 10 0 0"/>"#);
    let sound = |bytes: &[u8]| {
        Reader::new().read_assembly_bytes(bytes).map_or(true, |read| read.bounding_box().size().is_finite())
    };
    let mut other = || if rng.below(2) == 0 { b"0123456789-e\"<>/ "[rng.below(17)] } else { rng.bits() as u8 & 0x7f };
    for (bytes, _) in arms() {
        for at in 0..bytes.len() {
            assert!(
                Reader::new().read_assembly_bytes(&bytes[..at]).map_or(true, |read| read.instances().len() == 3),
                "{at}"
            );
            for _ in 0..3 {
                assert!(sound(&[&bytes[..at], &[other()], &bytes[at + 1..]].concat()), "{at}");
            }
        }
    }
    // The checksum of an archive stops most damage, so its model is also changed before it is packed.
    for at in 0..one.len() {
        assert!(sound(&three_mf(&format!("{}{}{}", &one[..at], other() as char, &one[at + 1..]))), "{at}");
        assert!(Reader::new().read_assembly_bytes(&three_mf(&one[..at])).is_err(), "{at}");
    }
}
