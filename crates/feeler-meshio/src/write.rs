//! Writes STL, OBJ and PLY.

use crate::{Format, WriteError};
use feeler_geom::{DVec3, Pose};
use feeler_mesh::Mesh;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Writes a mesh in the format that the extension names. The file is written whole or not at all.
pub fn write(path: impl AsRef<Path>, mesh: &Mesh) -> Result<(), WriteError> {
    let path = path.as_ref();
    let is_packed = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let format = Format::from_path(path).filter(|_| !is_packed).ok_or(WriteError::UnknownExtension)?;
    feeler_io::write_whole(path, |out| write_to(out, mesh, format))
}

/// Writes a mesh to a stream, which need not be buffered. Vertices that no triangle uses are left out.
///
/// STL is written as text, with all digits, where the mesh is too far from the origin for `f32` to hold it.
pub fn write_to(writer: impl Write, mesh: &Mesh, format: Format) -> Result<(), WriteError> {
    let mut out = BufWriter::new(writer);
    match format {
        _ if format.is_writable() && mesh.is_point_cloud() && format != Format::Ply => {
            return Err(WriteError::PointCloud(format));
        }
        Format::Stl if fits_single(mesh) => stl(&mut out, mesh)?,
        Format::Stl => text_stl(&mut out, mesh)?,
        Format::Obj => obj(&mut out, mesh)?,
        Format::Ply => ply(&mut out, mesh)?,
        _ => return Err(WriteError::ReadOnly(format)),
    }
    Ok(out.flush()?)
}

/// The vertices in use, and the triangles renumbered to match.
fn compact(mesh: &Mesh) -> (Vec<DVec3>, impl Iterator<Item = [u32; 3]>) {
    let (mut used, mut numbers) = (Vec::new(), Vec::new());
    for (index, &vertex) in mesh.vertices().iter().enumerate() {
        numbers.push(used.len() as u32);
        used.extend(mesh.triangles_at(index).next().map(|_| vertex));
    }
    (used, mesh.triangles().iter().map(move |triangle| triangle.map(|vertex| numbers[vertex as usize])))
}

/// Whether `f32` moves no vertex by more than the mesh's tolerance, or than it would if the mesh were at the origin.
fn fits_single(mesh: &Mesh) -> bool {
    let size = mesh.bounding_box(Pose::IDENTITY).size().length();
    let allowed = mesh.tolerance().max(f64::from(f32::EPSILON) * size);
    let is_kept = |vertex: DVec3| {
        DVec3::from_array(vertex.to_array().map(|value| (value as f32).into())).distance(vertex) <= allowed
    };
    mesh.triangles().as_flattened().iter().all(|&vertex| is_kept(mesh.vertices()[vertex as usize]))
}

fn text_stl(out: &mut impl Write, mesh: &Mesh) -> io::Result<()> {
    writeln!(out, "solid")?;
    for triangle in mesh.triangles() {
        let corners @ [a, b, c] = triangle.map(|vertex| mesh.vertices()[vertex as usize]);
        let [x, y, z] = (b - a).cross(c - a).normalize_or_zero().to_array().map(|value| value as f32);
        writeln!(out, "facet normal {x:?} {y:?} {z:?}\nouter loop")?;
        corners.iter().try_for_each(|corner| writeln!(out, "vertex {:?} {:?} {:?}", corner.x, corner.y, corner.z))?;
        writeln!(out, "endloop\nendfacet")?;
    }
    writeln!(out, "endsolid")
}

fn stl(out: &mut impl Write, mesh: &Mesh) -> io::Result<()> {
    write!(out, "{:80}", "Binary STL from Feeler")?;
    out.write_all(&(mesh.triangles().len() as u32).to_le_bytes())?;
    for triangle in mesh.triangles() {
        let [a, b, c] = triangle.map(|vertex| mesh.vertices()[vertex as usize]);
        for vector in [(b - a).cross(c - a).normalize_or_zero(), a, b, c] {
            out.write_all(vector.to_array().map(|value| (value as f32).to_le_bytes()).as_flattened())?;
        }
        out.write_all(&[0, 0])?;
    }
    Ok(())
}

fn obj(out: &mut impl Write, mesh: &Mesh) -> io::Result<()> {
    let (vertices, triangles) = compact(mesh);
    vertices.iter().try_for_each(|vertex| writeln!(out, "v {:?} {:?} {:?}", vertex.x, vertex.y, vertex.z))?;
    let mut object = "";
    for (index, [a, b, c]) in triangles.enumerate() {
        if std::mem::replace(&mut object, mesh.object(index)) != object {
            // These would end the name, or join the next line to it.
            writeln!(out, "o {}", object.replace(|c: char| c.is_control() || c == '#' || c == '\\', "_"))?;
        }
        writeln!(out, "f {} {} {}", a + 1, b + 1, c + 1)?;
    }
    Ok(())
}

fn ply(out: &mut impl Write, mesh: &Mesh) -> io::Result<()> {
    let (vertices, triangles) = compact(mesh);
    let faces = if mesh.is_point_cloud() { 0 } else { mesh.triangles().len() };
    writeln!(out, "ply\nformat binary_little_endian 1.0\nelement vertex {}", vertices.len())?;
    writeln!(out, "property double x\nproperty double y\nproperty double z\nelement face {faces}")?;
    writeln!(out, "property list uchar int vertex_indices\nend_header")?;
    for vertex in vertices {
        out.write_all(vertex.to_array().map(f64::to_le_bytes).as_flattened())?;
    }
    for triangle in triangles.take(faces) {
        out.write_all(&[3])?;
        out.write_all(triangle.map(u32::to_le_bytes).as_flattened())?;
    }
    Ok(())
}
