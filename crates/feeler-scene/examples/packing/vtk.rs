//! The grains as a legacy VTK file, for ParaView or VisIt.

use crate::pack::Pack;
use feeler_mesh::Mesh;
use std::error::Error;
use std::fmt::Write;

/// Each triangle carries the index of its grain, and how many bodies that touches.
pub fn text(pack: &Pack) -> Result<String, Box<dyn Error>> {
    let [mut points, mut polygons, mut grains, mut touches] = [const { String::new() }; 4];
    let (scene, mut vertices, mut triangles) = (&pack.world.scene, 0, 0);
    for (&grain, touching) in pack.grains.iter().zip(pack.coordination()) {
        let (mesh, pose) = (Mesh::of(scene.shape(grain)?).ok_or("a grain is not a mesh")?, scene.pose(grain)?);
        for point in mesh.vertices().iter().map(|&vertex| pose.transform_point(vertex)) {
            writeln!(points, "{:.5} {:.5} {:.5}", point.x, point.y, point.z)?;
        }
        for [a, b, c] in mesh.triangles().iter().map(|triangle| triangle.map(|vertex| vertices + vertex as usize)) {
            writeln!(polygons, "3 {a} {b} {c}")?;
            writeln!(grains, "{}", grain.index())?;
            writeln!(touches, "{touching}")?;
        }
        (vertices, triangles) = (vertices + mesh.vertices().len(), triangles + mesh.triangles().len());
    }
    Ok(format!(
        "# vtk DataFile Version 3.0\nA pack of grains\nASCII\nDATASET POLYDATA\n\
         POINTS {vertices} float\n{points}POLYGONS {triangles} {}\n{polygons}CELL_DATA {triangles}\n\
         SCALARS coordination int\nLOOKUP_TABLE default\n{touches}FIELD more 1\ngrain 1 {triangles} int\n{grains}",
        4 * triangles
    ))
}
