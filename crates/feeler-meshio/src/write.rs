//! Writes STL, OBJ and PLY.

use crate::{Format, WriteError};
use feeler_geom::DVec3;
use feeler_mesh::Mesh;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

/// Writes a mesh in the format that the extension names. The file is written whole or not at all.
pub fn write(path: impl AsRef<Path>, mesh: &Mesh) -> Result<(), WriteError> {
    static DRAFTS: AtomicU64 = AtomicU64::new(0);
    let format = Format::from_path(&path).ok_or(WriteError::UnknownExtension)?;
    // A link keeps pointing at its file.
    let path = fs::canonicalize(&path).unwrap_or_else(|_| path.as_ref().to_owned());
    let draft =
        path.with_file_name(format!(".feeler-{}-{}.tmp", std::process::id(), DRAFTS.fetch_add(1, Ordering::Relaxed)));
    let mut file = File::create_new(&draft)?;
    let finish = || {
        write_to(&mut file, mesh, format)?;
        if let Ok(old) = fs::metadata(&path) {
            file.set_permissions(old.permissions())?;
        }
        file.sync_all()?;
        drop(file);
        Ok(fs::rename(&draft, &path)?)
    };
    finish().inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// Writes a mesh to a stream, which need not be buffered. Vertices that no triangle uses are left out.
pub fn write_to(writer: impl Write, mesh: &Mesh, format: Format) -> Result<(), WriteError> {
    let mut out = BufWriter::new(writer);
    match format {
        Format::Stl => stl(&mut out, mesh)?,
        Format::Obj => obj(&mut out, mesh)?,
        Format::Ply => ply(&mut out, mesh)?,
        Format::Off => return Err(WriteError::ReadOnly(format)),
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
    let (vertices, mut triangles) = compact(mesh);
    vertices.iter().try_for_each(|vertex| writeln!(out, "v {:?} {:?} {:?}", vertex.x, vertex.y, vertex.z))?;
    triangles.try_for_each(|[a, b, c]| writeln!(out, "f {} {} {}", a + 1, b + 1, c + 1))
}

fn ply(out: &mut impl Write, mesh: &Mesh) -> io::Result<()> {
    let (vertices, triangles) = compact(mesh);
    writeln!(out, "ply\nformat binary_little_endian 1.0\nelement vertex {}", vertices.len())?;
    writeln!(out, "property double x\nproperty double y\nproperty double z\nelement face {}", mesh.triangles().len())?;
    writeln!(out, "property list uchar int vertex_indices\nend_header")?;
    for vertex in vertices {
        out.write_all(vertex.to_array().map(f64::to_le_bytes).as_flattened())?;
    }
    for triangle in triangles {
        out.write_all(&[3])?;
        out.write_all(triangle.map(u32::to_le_bytes).as_flattened())?;
    }
    Ok(())
}
