//! Builds a washer from its four faces, and reads back its edges and trims.

use feeler_brep::model::Place;
use feeler_brep::raw::{BuildOptions, RawEdge, RawFace, RawLoop, RawSolid, RawUse, RawVertex, ShellKind};
use feeler_brep::{Canonical, Circle, Curve, DVec2, DVec3, Form, Frame, Solid, Surface};
use std::error::Error;
use std::f64::consts::PI;

fn main() -> Result<(), Box<dyn Error>> {
    let at_height = |z: f64| Frame::new(DVec3::Z * z, DVec3::Z, DVec3::X);

    // Four circles, each with one vertex: the outer and the inner one below, and then above.
    let (mut vertices, mut edges) = (Vec::new(), Vec::new());
    for (id, (radius, z)) in (1..).zip([(8.0, 0.0), (4.0, 0.0), (8.0, 1.5), (4.0, 1.5)]) {
        let circle = Circle::new(at_height(z)?, radius)?;
        edges.push(RawEdge { id, curve: Curve::Circle(circle), vertices: [vertices.len(); 2], same_sense: true });
        vertices.push(RawVertex { id, point: circle.point(0.0) });
    }

    // Each face lies between two of them, on the left of each as seen from outside. No seams are needed.
    let mut faces = Vec::new();
    for (id, (form, z, same_sense, [forwards, backwards])) in (1..).zip([
        (Form::Plane, 0.0, false, [1, 0]),
        (Form::Plane, 1.5, true, [2, 3]),
        (Form::Cylinder { radius: 8.0 }, 0.0, true, [0, 2]),
        (Form::Cylinder { radius: 4.0 }, 0.0, false, [3, 1]),
    ]) {
        let surface = Surface::Canonical(Canonical::new(at_height(z)?, form)?);
        let uses = [RawUse { edge: forwards, forward: true }, RawUse { edge: backwards, forward: false }];
        faces.push(RawFace { id, surface, same_sense, loops: uses.map(|used| RawLoop::Edges(vec![used])).to_vec() });
    }

    let raw = RawSolid { vertices, edges, ..RawSolid::of_faces(ShellKind::Closed, faces) };
    let washer = Solid::build(raw, BuildOptions::default())?;
    assert!(washer.is_closed() && washer.warnings().is_empty());

    let model = washer.model();
    for face in &model.faces {
        let edge_id = |slot: usize| model.edges[face.uses[slot].edge].id;
        let loops: Vec<Vec<u64>> = face.trim.loops().map(|slots| slots.map(edge_id).collect()).collect();
        let inside = face.trim.interior_points()[0];
        let (point, normal) = (face.surface.point(inside), face.normal(inside));
        println!("face {} has the loops {loops:?}, and the normal {normal:.2} at {point:.2}", face.id);
    }

    // The trim of the top knows its hole.
    let top = &model.faces[1];
    let place = |radius: f64| top.trim.classify(DVec2::X * radius, top.surface.point(DVec2::X * radius));
    assert_eq!([3.0, 4.0, 6.0].map(place), [Place::Outside, Place::Border, Place::Inside]);

    let mesh = washer.tessellate(1e-3)?;
    println!("{} triangles enclose {:.1}", mesh.triangles().len(), mesh.volume());
    assert!((mesh.volume() - PI * (64.0 - 16.0) * 1.5).abs() < 1e-3 * mesh.area());
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
