//! A picture of the pack: its section by the upright plane y = 0.

use crate::pack::Pack;
use feeler_mesh::Mesh;
use std::error::Error;
use std::fmt::Write;

pub fn svg(pack: &Pack) -> Result<String, Box<dyn Error>> {
    let (scene, width, height) = (&pack.world.scene, pack.width, pack.height());
    let mut svg =
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="{} {} {width} {height}">"#, -0.5 * width, -height);
    write!(svg, r#"<rect x="{}" y="{}" width="100%" height="100%" fill="white"/>"#, -0.5 * width, -height)?;
    svg.push_str(r#"<path stroke="saddlebrown" stroke-width="0.012" stroke-linecap="round" d=""#);
    for &grain in &pack.grains {
        let (mesh, pose) = (Mesh::of(scene.shape(grain)?).ok_or("a grain is not a mesh")?, scene.pose(grain)?);
        for triangle in mesh.triangles() {
            let [a, b, c] = triangle.map(|vertex| pose.transform_point(mesh.vertices()[vertex as usize]));
            let crossing = [[a, b], [b, c], [c, a]].into_iter().filter(|[from, to]| (from.y < 0.0) != (to.y < 0.0));
            for (command, [from, to]) in ['M', 'L'].into_iter().zip(crossing) {
                let point = from.lerp(to, from.y / (from.y - to.y));
                write!(svg, "{command}{:.3} {:.3}", point.x, -point.z)?;
            }
        }
    }
    Ok(svg + "\"/></svg>\n")
}
