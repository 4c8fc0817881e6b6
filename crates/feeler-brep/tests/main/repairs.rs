//! Descriptions with the faults of real files are repaired with a warning, and hopeless ones are refused by name.

use crate::sketch::*;
use feeler_brep::raw::{BuildOptions, RawFace, RawLoop, RawShell, RawSolid, RawUse, RawVertex, ShellKind};
use feeler_brep::{Curve, Entity, Solid, SolidError};
use feeler_geom::{DVec2, DVec3, Form, Frame, Rng};
use feeler_nurbs::NurbsCurve;
use std::f64::consts::{FRAC_PI_2, PI};

/// A pin with a flat foot, a fillet, a wall and a dome.
fn pin() -> RawSolid {
    let profile =
        [([0.0, 0.0], 0.0), ([1.5, 0.0], FRAC_PI_2), ([2.0, 0.5], 0.0), ([2.0, 3.0], FRAC_PI_2), ([0.0, 5.0], 0.0)];
    RawSolid::revolution(&profile.map(|(corner, turn)| (DVec2::from(corner), turn)))
}

const PIN_VOLUME: f64 = PI * (1.125 + 10.0 + 16.0 / 3.0 + 0.1875 * PI + 1.0 / 12.0);

fn ball(radius: f64, kind: ShellKind, same_sense: bool) -> RawShell {
    let id = (10.0 * radius) as u64;
    RawShell {
        id,
        kind,
        faces: vec![RawFace { id, surface: canonical(Form::Sphere { radius }), same_sense, loops: Vec::new() }],
    }
}

const TETRAHEDRON: [[usize; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
const CORNERS: [DVec3; 4] = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z];

#[track_caller]
fn check(raw: RawSolid, volume: f64, warning: &str) {
    let solid = built(raw).unwrap();
    let warnings = solid.warnings().join("; ");
    assert!(warnings.contains(warning) && warnings.is_empty() == warning.is_empty(), "{warnings}");
    let mesh = solid.tessellate(1e-3).unwrap();
    assert!(solid.is_closed());
    assert_watertight(&solid, &mesh, warning);
    assert!((mesh.volume() - volume).abs() < 1e-3 * mesh.area(), "{} after {warnings}", mesh.volume());
}

#[test]
fn any_one_wrong_flag_is_put_right() {
    check(pin(), PIN_VOLUME, "");
    for index in 0..4 {
        for (normal, bounds) in [(true, false), (false, true), (true, true)] {
            let mut raw = pin();
            let face = &mut raw.shells[0].faces[index];
            face.same_sense ^= normal;
            face.loops.iter_mut().filter(|_| bounds).for_each(turn_round);
            check(raw, PIN_VOLUME, &format!("face #{}", index + 1));
        }
    }
}

#[test]
fn a_shell_that_is_inside_out_is_turned_however_thin_its_wall() {
    let cup = [[0.0, 0.0], [50.0, 0.0], [50.0, 80.0], [49.999, 80.0], [49.999, 0.001], [0.0, 0.001]];
    let cup = RawSolid::revolution(&cup.map(|corner| (DVec2::from(corner), 0.0)));
    let tetrahedron = RawSolid::polyhedron(&CORNERS, &TETRAHEDRON.map(Vec::from)).unwrap();
    let mut rng = Rng::new(1);
    for right in [cup, pin(), tetrahedron] {
        for _ in 0..10 {
            let right = moved(right.clone(), 1.0, &rng.pose(10.0).into());
            let mut wrong = right.clone();
            for face in &mut wrong.shells[0].faces {
                face.same_sense ^= true;
                face.loops.iter_mut().for_each(turn_round);
            }
            let [right, wrong] = [right, wrong].map(|raw| built(raw).unwrap());
            assert_eq!((right.warnings().len(), wrong.warnings().len()), (0, 1));
            assert!(right.model().faces.iter().zip(&wrong.model().faces).all(|(a, b)| a.reversed == b.reversed));
        }
    }
}

#[test]
fn cavities_follow_from_nesting() {
    let nested = |shells: Vec<RawShell>| RawSolid { shells, ..RawSolid::default() };
    let (closed, void) = (ShellKind::Closed, ShellKind::Void);
    check(nested(vec![ball(1.0, closed, true), ball(0.5, void, false)]), 7.0 / 6.0 * PI, "");
    check(nested(vec![ball(1.0, closed, true), ball(0.5, void, true)]), 7.0 / 6.0 * PI, "shell #5");
    check(
        nested(vec![ball(0.5, closed, true), ball(1.0, closed, true), ball(0.2, closed, true)]),
        1.1773 * PI,
        "shell #5",
    );
    // A ball in the hole of a ring is within its box, but is no cavity.
    let mut ring = ball(1.0, closed, true);
    ring.faces[0].surface = canonical(Form::Torus { major: 2.0, minor: 1.0 });
    check(nested(vec![ring, ball(0.5, closed, true)]), 4.0 * PI * PI + PI / 6.0, "");
}

#[test]
fn faces_that_share_no_edges_are_sewn_even_at_a_t_junction() {
    let mut points: Vec<DVec3> = TETRAHEDRON.iter().flatten().map(|&corner| CORNERS[corner]).collect();
    points.push(0.3 * DVec3::Y);
    let polygons = [vec![0, 12, 1, 2], vec![3, 4, 5], vec![6, 7, 8], vec![9, 10, 11]];
    check(RawSolid::polyhedron(&points, &polygons).unwrap(), 1.0 / 6.0, "sewn");
}

#[test]
fn a_loop_that_ends_at_a_copy_of_its_vertex_is_closed() {
    let mut raw = RawSolid::polyhedron(&CORNERS, &TETRAHEDRON.map(Vec::from)).unwrap();
    raw.vertices.push(RawVertex { id: 5, point: DVec3::splat(1e-6) });
    raw.edges[0].vertices[0] = 4;
    check(raw, 1.0 / 6.0, "separate vertices");
}

#[test]
fn a_shell_with_a_flat_face_missing_keeps_its_inside() {
    let mut raw = pin();
    raw.shells[0].faces.pop();
    let solid = built(raw).unwrap();
    assert!(solid.is_closed() && solid.warnings()[0].contains("shell #1: a flat face was missing"));
}

#[test]
fn splines_are_cut_at_kinks_and_become_lines_and_circles_where_they_are() {
    let mut s = Sketch::default();
    let points = vec![p(0., 0., 0.), p(1., 0., 0.), p(4., 0., 0.), p(4., 3., 0.), p(0., 4., 0.)];
    let bent = NurbsCurve::new(2, vec![0., 0., 0., 1., 1., 2., 2., 2.], points).unwrap();
    let (bent, side) = (s.edge(Curve::Spline(bent), p(0., 4., 0.), DVec3::ZERO), s.line(p(0., 4., 0.), DVec3::ZERO));
    let hole = s.whole(ellipse(p(1., 1., 0.), 0.5 * DVec3::Y, 0.5 * DVec3::X), 0.0);
    let solid = built(s.face(canonical(Form::Plane), &[&[back(bent), side], &[hole]])).unwrap();
    let curves: Vec<&Curve> = solid.model().edges.iter().map(|edge| &edge.curve).collect();
    assert!(matches!(curves[..], [Curve::Line(_), Curve::Spline(_), Curve::Line(_), Curve::Circle(_)]), "{curves:?}");
    assert_eq!(solid.warnings(), ["edge #1: its sense disagreed with its vertices, and was turned"]);
}

#[test]
fn a_face_that_cannot_be_built_is_named_or_skipped() {
    let spoil = |change: fn(&mut RawSolid)| {
        let mut raw = pin();
        change(&mut raw);
        let skipped = Solid::build(raw.clone(), BuildOptions { skip_bad_faces: true }).unwrap();
        assert!(skipped.face_count() < 4 && !skipped.is_closed() && skipped.warnings()[0].contains("was left out"));
        built(raw).unwrap_err()
    };
    let unbounded = spoil(|raw| drop(raw.shells[0].faces[2].loops.pop()));
    assert_eq!(unbounded.to_string(), "face #3 cannot be built: its bounds do not enclose a part of its surface");
    let detached = spoil(|raw| raw.shells[0].faces[2].surface = canonical(Form::Cylinder { radius: 4.0 }));
    assert_eq!(detached.to_string(), "edge #2 lies 2.000e0 off face #3");
    let radius = spoil(|raw| raw.shells[0].faces[2].surface = canonical(Form::Cylinder { radius: -2.0 }));
    assert!(matches!(radius, SolidError::Geometry { entity: Entity::Face(3), .. }));
    let point = spoil(|raw| raw.vertices[0].point = DVec3::NAN);
    assert!(matches!(point, SolidError::Geometry { entity: Entity::Vertex(1), .. }));
    assert!(matches!(spoil(|raw| raw.edges[0].vertices[1] = 99), SolidError::Topology { entity: Entity::Edge(1), .. }));
    assert!(built(RawSolid::default()).is_err());
}

#[test]
fn scrambled_descriptions_never_panic() {
    let mut rng = Rng::new(3);
    let mut built_count = 0;
    for round in 0..300 {
        let mut raw =
            if round % 2 == 0 { pin() } else { RawSolid::polyhedron(&CORNERS, &TETRAHEDRON.map(Vec::from)).unwrap() };
        let nudge = 0.1f64.powi(rng.below(8) as i32);
        let other = moved(raw.clone(), 1.0 + nudge, &Frame { origin: rng.in_cube(nudge), ..Frame::IDENTITY });
        for _ in 0..3 {
            let (face, edge, vertex) = (rng.below(4), rng.below(raw.edges.len()), rng.below(raw.vertices.len()));
            match rng.below(7) {
                0 => raw.vertices[vertex] = other.vertices[vertex],
                1 => raw.edges[edge].curve = other.edges[edge].curve.clone(),
                2 => raw.edges[edge].vertices[1] = vertex,
                3 => raw.shells[0].faces[face].surface = other.shells[0].faces[rng.below(4)].surface.clone(),
                4 => raw.shells[0].faces[face].surface = ellipsoid(DVec3::splat(2.0)),
                5 => raw.shells[0].faces[face].loops.push(RawLoop::Edges(vec![RawUse { edge, forward: true }])),
                _ => raw.shells[0].faces[face].surface = other.shells[0].faces[face].surface.clone(),
            }
        }
        if let Ok(solid) = Solid::build(raw, BuildOptions { skip_bad_faces: true }) {
            assert!(solid.bounding_box(Default::default()).size().is_finite());
            assert!(solid.tessellate(0.05).unwrap().area().is_finite());
            built_count += 1;
        }
    }
    assert!(built_count > 100);
}
