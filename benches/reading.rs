//! How the time and the memory of loading grow with the size of a file, for each format.
//!
//! `cargo bench -p feeler-benches --bench reading` loads a generated file and one ten times its size, each in a process
//! of its own on one thread. `-- step FILE` instead writes a STEP file of 100 MB, to compare two builds on.

use cpu_time::ProcessTime;
use feeler::meshio::{Format, write_to};
use feeler::{DVec3, Loader, Mesh};
use std::f64::consts::TAU;
use std::fmt::Write as _;
use std::io::{Cursor, Write as _};
use std::process::Command;

const PART: &str = include_str!("../crates/feeler-cli/demo/a.step");
/// The usual file: copies of the part, and rings of 100 quads.
const PARTS: usize = 60;
const RINGS: usize = 150;
const RUNS: usize = 3;

/// So many copies of the part, each a product of its own.
fn step(copies: usize) -> String {
    let (head, rest) = PART.split_once("DATA;").unwrap();
    let (data, tail) = rest.rsplit_once("ENDSEC;").unwrap();
    let mut text = format!("{head}DATA;");
    for copy in 0..copies {
        let mut pieces = data.split('#');
        text += pieces.next().unwrap();
        for piece in pieces {
            let (number, after) = piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
            write!(text, "#{}{after}", number.parse::<usize>().unwrap_or(0) + 1000 * copy).unwrap();
        }
    }
    text + "ENDSEC;" + tail
}

fn torus(rings: usize) -> Mesh {
    const AROUND: usize = 100;
    let vertex = |k: usize| {
        let (u, v) = (TAU * (k / AROUND) as f64 / rings as f64, TAU * (k % AROUND) as f64 / AROUND as f64);
        let point = DVec3::new(u.cos(), u.sin(), 0.0) * (rings as f64 + 15.0 * v.cos()) + DVec3::Z * 15.0 * v.sin();
        (point * 1024.0).round() / 1024.0
    };
    let at = |ring: usize, step: usize| (ring % rings * AROUND + step % AROUND) as u32;
    let quad = |(i, j)| [[at(i, j), at(i + 1, j), at(i + 1, j + 1)], [at(i, j), at(i + 1, j + 1), at(i, j + 1)]];
    let triangles = (0..rings * AROUND).flat_map(|k| quad((k / AROUND, k % AROUND))).collect();
    Mesh::new((0..rings * AROUND).map(vertex).collect(), triangles).unwrap()
}

fn zip(name: &str, text: &str) -> Vec<u8> {
    let mut packer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    packer.start_file(name, zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap().into_inner()
}

fn glb(mesh: &Mesh) -> Vec<u8> {
    let (vertices, corners) = (mesh.vertices().len(), 3 * mesh.triangles().len());
    let json = serde_json::json!({
        "asset": {"version": "2.0"},
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "count": vertices, "componentType": 5126, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 12 * vertices, "count": corners, "componentType": 5125, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 12 * vertices + 4 * corners}],
        "buffers": [{"byteLength": 12 * vertices + 4 * corners}],
    });
    let numbers = mesh.vertices().iter().flat_map(|vertex| vertex.to_array().map(|value| (value as f32).to_bits()));
    let data: Vec<u8> = numbers.chain(mesh.triangles().concat()).flat_map(u32::to_le_bytes).collect();
    let chunk = |kind: &[u8], bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat();
    let body = [chunk(b"JSON", format!("{:1024}", json.to_string()).as_bytes()), chunk(b"BIN\0", &data)].concat();
    [b"glTF", &2u32.to_le_bytes()[..], &(12 + body.len() as u32).to_le_bytes(), &body].concat()
}

fn file(extension: &str, mesh: &Mesh, copies: usize) -> Vec<u8> {
    let points = |form: fn(&DVec3) -> String| mesh.vertices().iter().map(form).collect::<String>();
    let faces = |form: fn(&[u32; 3]) -> String| mesh.triangles().iter().map(form).collect::<String>();
    let lines = || points(|at| format!("{} {} {}\n", at.x, at.y, at.z));
    let (vertices, triangles) = (mesh.vertices().len(), mesh.triangles().len());
    match extension {
        "step" => step(copies).into(),
        "stpZ" => zip("ISO-10303.p21", &step(copies)),
        "xyz" => lines().into(),
        "off" => format!("OFF\n{vertices} {triangles} 0\n{}{}", lines(), faces(|[a, b, c]| format!("3 {a} {b} {c}\n"))).into(),
        "glb" => glb(mesh),
        "3mf" => {
            let vertices = points(|at| format!("<vertex x='{}' y='{}' z='{}'/>", at.x, at.y, at.z));
            let triangles = faces(|[a, b, c]| format!("<triangle v1='{a}' v2='{b}' v3='{c}'/>"));
            let object = format!("<object id='1'><mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh></object>");
            zip("3D/3dmodel.model", &format!("<model><resources>{object}</resources><build><item objectid='1'/></build></model>"))
        }
        "dae" => format!(
            "<COLLADA><library_geometries><geometry id='g'><mesh><source id='p'><float_array id='a'>{}</float_array>\
             <technique_common><accessor source='#a' count='{vertices}' stride='3'/></technique_common></source>\
             <vertices><input semantic='POSITION' source='#p'/></vertices><triangles><input semantic='VERTEX'/><p>{}</p>\
             </triangles></mesh></geometry></library_geometries><library_visual_scenes><visual_scene><node>\
             <instance_geometry url='#g'/></node></visual_scene></library_visual_scenes></COLLADA>",
            lines(),
            faces(|[a, b, c]| format!("{a} {b} {c} ")),
        )
        .into(),
        _ => {
            let mut bytes = Vec::new();
            write_to(&mut bytes, mesh, Format::from_path(format!("a.{extension}")).unwrap()).unwrap();
            bytes
        }
    }
}

/// The most memory that this process has held, in MB. Only Linux tells.
fn peak_memory() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
    kilobytes.unwrap_or(f64::NAN) / 1e3
}

/// Prints the seconds and the megabytes that loading takes.
fn load(file: &str) {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let (memory, start) = (peak_memory(), ProcessTime::now());
    let model = Loader::new().read(file).unwrap();
    println!("{} {}", start.elapsed().as_secs_f64(), peak_memory() - memory);
    assert!(model.bounding_box().size().length() > 0.0);
}

fn measure(file: &std::path::Path) -> [f64; 2] {
    let output = Command::new(std::env::current_exe().unwrap()).arg("load").arg(file).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let numbers = String::from_utf8(output.stdout).unwrap();
    numbers.split_whitespace().map(|number| number.parse().unwrap()).collect::<Vec<_>>().try_into().unwrap()
}

fn table() {
    let (folder, meshes) = (tempfile::tempdir().unwrap(), [1, 10].map(|times| torus(times * RINGS)));
    println!("format  larger file: MB  seconds  memory MB   growth of: time  memory");
    for extension in ["step", "stpZ", "stl", "obj", "ply", "off", "xyz", "3mf", "glb", "dae"] {
        let files = [0, 1].map(|size| folder.path().join(format!("{size}.{extension}")));
        for ((path, mesh), times) in files.iter().zip(&meshes).zip([1, 10]) {
            std::fs::write(path, file(extension, mesh, times * PARTS)).unwrap();
        }
        // The two take turns, and the run with the median ratio is shown.
        let mut runs: Vec<[[f64; 2]; 2]> = (0..RUNS).map(|_| files.each_ref().map(|file| measure(file))).collect();
        runs.sort_by(|a, b| (a[1][0] / a[0][0]).total_cmp(&(b[1][0] / b[0][0])));
        let ([small, [time, memory]], size) = (runs[RUNS / 2], files[1].metadata().unwrap().len() as f64 / 1e6);
        println!(
            "{extension:6} {size:16.1} {time:8.2} {memory:10.0} {:17.1} {:7.1}",
            time / small[0],
            memory / small[1]
        );
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["load", file] => load(file),
        ["step", file] => std::fs::write(file, step(100_000_000 / PART.len())).unwrap(),
        _ => table(),
    }
}
