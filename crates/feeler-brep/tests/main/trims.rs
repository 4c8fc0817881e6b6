//! Faces closed in every way that files do it, against a formula for which points belong to each.

use crate::sketch::*;
use feeler_brep::model::{Cover, Place};
use feeler_brep::raw::{RawLoop, RawSolid, RawVertex};
use feeler_brep::{Curve, Surface};
use feeler_geom::{DVec2, DVec3, Form, Frame, Rng};
use feeler_nurbs::NurbsCurve;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

const O: DVec3 = DVec3::ZERO;
const X: DVec3 = DVec3::X;
const Y: DVec3 = DVec3::Y;
const Z: DVec3 = DVec3::Z;
const RADII: DVec3 = DVec3::new(1.0, 2.0, 3.0);

struct Case {
    name: &'static str,
    raw: RawSolid,
    /// Positive at the points of the surface that are in the face, and never above their distance from its border.
    depth: fn(DVec3) -> f64,
    area: Option<f64>,
}

fn case(name: &'static str, area: Option<f64>, depth: fn(DVec3) -> f64, make: fn(Sketch) -> RawSolid) -> Case {
    Case { name, raw: make(Sketch::default()), depth, area }
}

fn rho(point: DVec3) -> f64 {
    point.truncate().length()
}

fn flat_and_ruled() -> Vec<Case> {
    const CYLINDER: Form = Form::Cylinder { radius: 1.0 };
    const CONE: Form = Form::Cone { radius: 3.0, sin: -0.6, cos: 0.8 };
    let slanted: fn(DVec3) -> f64 = |q| q.z.min(0.5 * (2.0 + q.x - q.z));
    vec![
        case(
            "disc with a hole almost at its rim",
            Some(PI * 24.99),
            |q| (5.0 - rho(q)).min(rho(q - 4.899 * X) - 0.1),
            |mut s| {
                let [rim, hole] = [circle(O, Z, 5.0), circle(4.899 * X, -Z, 0.1)].map(|curve| s.whole(curve, 1.0));
                s.face(canonical(Form::Plane), &[&[hole], &[rim]])
            },
        ),
        case(
            "crescent between tangent circles",
            Some(PI * 0.19),
            |q| (1.0 - rho(q)).min(rho(q - 0.1 * X) - 0.9),
            |mut s| {
                let [outer, inner] = [circle(O, Z, 1.0), circle(0.1 * X, -Z, 0.9)].map(|curve| s.edge(curve, X, X));
                s.face(canonical(Form::Plane), &[&[outer, inner]])
            },
        ),
        case(
            "square of one polyline that starts mid-side",
            Some(4.0),
            |q| 1.0 - q.abs().max_element(),
            |mut s| {
                let corners = vec![X, X + Y, Y - X, -X - Y, X - Y, X];
                let square = NurbsCurve::new(1, vec![0., 0., 1., 2., 3., 4., 5., 5.], corners).unwrap();
                let edge = s.whole(Curve::Spline(square), 2.5);
                s.face(canonical(Form::Plane), &[&[edge]])
            },
        ),
        case("slanted cylinder without a seam", Some(4.0 * PI), slanted, |mut s| {
            let (bottom, top) = (s.whole(circle(O, Z, 1.0), 2.0), s.whole(ellipse(2.0 * Z, X + Z, Y), 1.3));
            s.face(canonical(CYLINDER), &[&[bottom], &[back(top)]])
        }),
        case("slanted cylinder with a seam", Some(4.0 * PI), slanted, |mut s| {
            let (bottom, top) = (s.edge(circle(O, Z, 1.0), Y, Y), s.whole(ellipse(2.0 * Z, X + Z, Y), 1.0));
            let seam = s.line(Y, Y + 2.0 * Z);
            s.face(canonical(CYLINDER), &[&[bottom, seam, back(top), back(seam)]])
        }),
        case("slanted closed spline without a seam", Some(4.0 * PI), slanted, |mut s| {
            let (bottom, top) = (s.whole(circle(O, Z, 1.0), 2.0), s.whole(ellipse(2.0 * Z, X + Z, Y), 1.3));
            s.face(Surface::Spline(lathe(&[[1.0, 0.0], [1.0, 4.0]])), &[&[bottom], &[back(top)]])
        }),
        case(
            "half a cylinder across the angle pi",
            Some(PI),
            |q| q.z.min(1.0 - q.z).min(-q.x),
            |mut s| {
                let (bottom, top) = (s.edge(circle(O, Z, 1.0), Y, -Y), s.edge(circle(Z, -Z, 1.0), Z - Y, Z + Y));
                let (up, down) = (s.line(-Y, Z - Y), s.line(Z + Y, Y));
                s.face(canonical(CYLINDER), &[&[bottom, up, top, down]])
            },
        ),
        case(
            "half a closed spline across its seam",
            Some(PI),
            |q| q.z.min(1.0 - q.z).min(q.x),
            |mut s| {
                let (bottom, top) = (s.edge(ellipse(O, X, Y), -Y, Y), s.edge(circle(Z, -Z, 1.0), Z + Y, Z - Y));
                let (up, down) = (s.line(Y, Z + Y), s.line(Z - Y, -Y));
                s.face(Surface::Spline(lathe(&[[1.0, -1.0], [1.0, 4.0]])), &[&[bottom, up, top, down]])
            },
        ),
        case(
            "cone with only its base",
            Some(15.0 * PI),
            |q| q.z,
            |mut s| {
                let base = s.whole(circle(O, Z, 3.0), 0.0);
                s.face(canonical(CONE), &[&[base]])
            },
        ),
        case(
            "cone with a seam to its apex",
            Some(15.0 * PI),
            |q| q.z,
            |mut s| {
                let (base, seam) = (s.edge(circle(O, Z, 3.0), 3.0 * Y, 3.0 * Y), s.line(3.0 * Y, 4.0 * Z));
                s.face(canonical(CONE), &[&[base, seam, back(seam)]])
            },
        ),
        case(
            "cone beyond its apex, with a vertex loop",
            Some(15.0 * PI),
            |q| 8.0 - q.z,
            |mut s| {
                let base = s.whole(circle(8.0 * Z, -Z, 3.0), 0.0);
                s.0.vertices.push(RawVertex { id: 9, point: 4.0 * Z });
                let mut raw = s.face(canonical(CONE), &[&[base]]);
                raw.shells[0].faces[0].loops.push(RawLoop::Vertex(1));
                raw
            },
        ),
        case(
            "half a cone",
            Some(7.5 * PI),
            |q| q.z.min(-q.x),
            |mut s| {
                let base = s.edge(circle(O, Z, 3.0), 3.0 * Y, -3.0 * Y);
                let (up, down) = (s.line(-3.0 * Y, 4.0 * Z), s.line(4.0 * Z, 3.0 * Y));
                s.face(canonical(CONE), &[&[base, up, down]])
            },
        ),
        case(
            "creased spline with a collapsed side",
            Some(21.0 * PI),
            |q| q.z + 1.0,
            |mut s| {
                let base = s.whole(circle(-Z, Z, 3.0), 0.0);
                s.face(Surface::Spline(lathe(&[[3.0, -2.0], [3.0, 0.0], [0.0, 4.0]])), &[&[base]])
            },
        ),
    ]
}

/// Surfaces without an open side, on which only the sense of the bounds tells the face from the rest.
fn closed_all_round() -> Vec<Case> {
    const SPHERE: Form = Form::Sphere { radius: 1.0 };
    const TORUS: Form = Form::Torus { major: 3.0, minor: 1.0 };
    vec![
        case(
            "hemisphere whose rim passes both poles",
            Some(TAU),
            |q| q.x,
            |mut s| {
                let rim = s.whole(circle(O, X, 1.0), 0.5);
                s.face(canonical(SPHERE), &[&[rim]])
            },
        ),
        case(
            "sphere with a hole",
            Some(3.6 * PI),
            |q| 0.8 - q.y,
            |mut s| {
                let rim = s.whole(circle(0.8 * Y, -Y, 0.6), 0.5);
                s.face(canonical(SPHERE), &[&[rim]])
            },
        ),
        case(
            "sphere with only a seam",
            Some(4.0 * PI),
            |_| 1.0,
            |mut s| {
                let seam = s.edge(circle(O, Y, 1.0), Z, -Z);
                s.face(canonical(SPHERE), &[&[seam, back(seam)]])
            },
        ),
        case(
            "octant",
            Some(FRAC_PI_2),
            |q| q.min_element(),
            |mut s| {
                let sides =
                    [(Z, X, Y), (X, Y, Z), (Y, Z, X)].map(|(axis, from, to)| s.edge(circle(O, axis, 1.0), from, to));
                s.face(canonical(SPHERE), &[&sides])
            },
        ),
        case(
            "three quarters of a tube",
            Some(TAU * (4.5 * PI - 1.0)),
            |q| (3.0 - rho(q)).max(-q.z),
            |mut s| {
                let (top, outer) = (s.whole(circle(Z, Z, 3.0), 0.0), s.whole(circle(O, -Z, 4.0), 2.0));
                s.face(canonical(TORUS), &[&[top], &[outer]])
            },
        ),
        case(
            "elbow",
            Some(3.0 * PI * PI),
            |q| q.x.min(q.y),
            |mut s| {
                let (start, end) = (s.whole(circle(3.0 * X, Y, 1.0), 0.0), s.whole(circle(3.0 * Y, X, 1.0), 2.0));
                s.face(canonical(TORUS), &[&[start], &[end]])
            },
        ),
        case(
            "torus with two seams",
            Some(12.0 * PI * PI),
            |_| 1.0,
            |mut s| {
                let [round, tube] =
                    [circle(O, Z, 4.0), circle(3.0 * X, -Y, 1.0)].map(|curve| s.edge(curve, 4.0 * X, 4.0 * X));
                s.face(canonical(TORUS), &[&[round, tube, back(round), back(tube)]])
            },
        ),
        case(
            "top of a lemon",
            Some(10.0 * PI * (4.0 - 3.0 * 0.8f64.asin())),
            |q| q.z,
            |mut s| {
                let rim = s.whole(circle(O, -Z, 2.0), 0.0);
                s.face(canonical(Form::Torus { major: 3.0, minor: 5.0 }), &[&[rim]])
            },
        ),
        case(
            "corner blend on a horn torus",
            None,
            |q| q.min_element().min(1.0 - rho(q)),
            |mut s| {
                let top = s.edge(circle(Z, Z, 1.0), X + Z, Y + Z);
                let (down, up) = (s.edge(circle(Y, X, 1.0), Y + Z, O), s.edge(circle(X, Y, 1.0), O, X + Z));
                s.face(canonical(Form::Torus { major: 1.0, minor: 1.0 }), &[&[top, down, up]])
            },
        ),
        case(
            "half an ellipsoid whose rim passes both poles",
            None,
            |q| q.x,
            |mut s| {
                let rim = s.whole(ellipse(O, 2.0 * Y, 3.0 * Z), 0.4);
                s.face(ellipsoid(RADII), &[&[rim]])
            },
        ),
        case(
            "half an ellipsoid whose rim runs along the seam",
            None,
            |q| -q.y,
            |mut s| {
                let rim = s.whole(ellipse(O, X, 3.0 * Z), 0.0);
                s.face(ellipsoid(RADII), &[&[rim]])
            },
        ),
        case(
            "ellipsoid cut askew",
            None,
            |q| (q / RADII).dot(p(0.6, 0.0, 0.8)) + 0.6,
            |mut s| {
                let rim =
                    s.whole(ellipse(p(-0.36, 0.0, -0.48) * RADII, p(0.64, 0.0, -0.48) * RADII, 0.8 * Y * RADII), 2.7);
                s.face(ellipsoid(RADII), &[&[rim]])
            },
        ),
    ]
}

/// Checks the face of a case that was scaled and placed.
fn check(case: &Case, raw: RawSolid, scale: f64, frame: &Frame, rng: &mut Rng) {
    let name = case.name;
    let solid = built(moved(raw, scale, frame)).unwrap_or_else(|error| panic!("{name}: {error}"));
    let (model, face) = (solid.model(), &solid.model().faces[0]);
    let [low, high] = face.trim.bounds();
    let depth = |uv: DVec2| (case.depth)(frame.local_point(face.surface.point(uv)) / scale);
    let [first, last] = match face.surface {
        Surface::Spline(ref spline) => spline.domain(),
        Surface::Canonical(canonical) => match canonical.form {
            Form::Plane => [low - 0.1 * (high - low), high + 0.1 * (high - low)],
            Form::Sphere { .. } => [DVec2::new(-PI, -FRAC_PI_2), DVec2::new(PI, FRAC_PI_2)],
            Form::Torus { major, minor } if major > minor => [DVec2::splat(-PI), DVec2::splat(PI)],
            _ => [DVec2::new(-PI, low.y), DVec2::new(PI, high.y)],
        },
    };
    let mut random = |low: DVec2, high: DVec2| DVec2::new(rng.range(low.x, high.x), rng.range(low.y, high.y));
    let mut samples: Vec<DVec2> = (0..400).map(|_| random(first, last)).collect();
    for (slot, used) in face.uses.iter().enumerate() {
        let edge = &model.edges[used.edge];
        for step in 0..=40 {
            let t = edge.range[0] + (edge.range[1] - edge.range[0]) * f64::from(step) / 40.0;
            let (uv, jet) = (face.trim.edge_uv(slot, t), edge.curve.jet(t));
            assert!(face.surface.point(uv).distance(jet.point) < 1e-7 * scale, "{name}: edge {slot} at {t}");
            let expected = if edge.uses.len() == 1 { Place::Border } else { Place::Inside };
            let on_seam_end = edge.uses.len() == 2 && step % 40 == 0;
            assert!(on_seam_end || face.trim.classify(uv, jet.point) == expected, "{name}: edge {slot} at {t}");
            if step == 13 && edge.uses.len() == 1 {
                let left = jet.point + 1e-4 * scale * face.normal(uv).cross(jet.dt.normalize());
                assert_eq!(
                    (case.depth)(frame.local_point(left) / scale) > 0.0,
                    used.face_on_left,
                    "{name}: side of {slot}"
                );
            }
            for power in 2..8 {
                let near = uv + random(first - last, last - first) * 0.1f64.powi(power);
                samples.extend(
                    (first.y <= near.y && near.y <= last.y).then(|| {
                        if matches!(face.surface, Surface::Spline(_)) { near.clamp(first, last) } else { near }
                    }),
                );
            }
        }
    }
    let mut decided = 0;
    for &uv in &samples {
        let (depth, place) = (depth(uv), face.trim.classify(uv, face.surface.point(uv)));
        if depth.abs() > 5e-8 {
            assert_eq!(
                place,
                if depth > 0.0 { Place::Inside } else { Place::Outside },
                "{name}: {uv} at depth {depth}"
            );
        }
        let turns = [-TAU, 0.0, TAU].into_iter().flat_map(|u| [-TAU, 0.0, TAU].map(|v| uv + DVec2::new(u, v)));
        assert!(depth < 5e-8 || turns.into_iter().any(|uv| uv.clamp(low, high) == uv), "{name}: {uv} is out of bounds");
        let corner = (uv + random(DVec2::ZERO, 0.1 * (last - first))).min(last).max(uv);
        let cover = face.trim.classify_rect(uv, corner);
        decided += usize::from(cover != Cover::Partial);
        for within in [uv, corner, random(uv, corner), random(uv, corner)] {
            let depth = (case.depth)(frame.local_point(face.surface.point(within)) / scale);
            assert!(cover == Cover::Partial || (cover == Cover::Inside) == (depth > 0.0), "{name}: {uv} to {corner}");
        }
    }
    assert!(decided > 100, "{name}: only {decided} rectangles were decided");
    assert!(face.trim.interior_points().iter().all(|&uv| depth(uv) > 1e-4), "{name}: interior points");

    let mesh = solid.tessellate(2e-3 * scale).unwrap();
    assert_watertight(&solid, &mesh, name);
    let inside = |&vertex: &DVec3| (case.depth)(frame.local_point(vertex) / scale) > -2e-3;
    assert!(mesh.vertices().iter().all(inside), "{name}: a vertex of the mesh is outside");
    if let Some(area) = case.area {
        assert!((mesh.area() / (area * scale * scale) - 1.0).abs() < 3e-3, "{name}: area {}", mesh.area());
    }
}

#[test]
fn every_face_holds_the_right_points_at_any_scale_and_place() {
    let mut rng = Rng::new(1);
    for case in flat_and_ruled().iter().chain(&closed_all_round()) {
        check(case, case.raw.clone(), 1.0, &Frame::IDENTITY, &mut rng);
        for (scale, distance) in [(1e-6, 1e-5), (1e3, 1e3), (1.0, 1e4)] {
            let frame = rng.pose(distance).into();
            check(case, case.raw.clone(), scale, &frame, &mut rng);
        }
    }
}

#[test]
fn the_order_and_sense_of_bounds_do_not_matter_where_the_surface_has_an_outside() {
    let mut rng = Rng::new(2);
    for case in flat_and_ruled() {
        let mut raw = case.raw.clone();
        let loops = &mut raw.shells[0].faces[0].loops;
        turn_round(&mut loops[0]);
        if let RawLoop::Edges(uses) = &mut loops[0] {
            let last = uses.len() - 1;
            uses.swap(0, last.min(1));
            uses[last].forward ^= last > 0;
        }
        loops.reverse();
        check(&case, raw, 1.0, &Frame::IDENTITY, &mut rng);
    }
}

#[test]
fn the_border_is_as_wide_as_its_own_edge_is_sloppy() {
    let mut s = Sketch::default();
    let (sloppy, exact) = (s.whole(circle(O, Z, 1.001), 0.0), s.whole(circle(Z, -Z, 1.0), 0.0));
    let solid = built(s.face(canonical(Form::Cylinder { radius: 1.0 }), &[&[sloppy], &[exact]])).unwrap();
    let (model, face) = (solid.model(), &solid.model().faces[0]);
    assert!((1e-3..1.5e-3).contains(&model.edges[0].tolerance) && model.edges[1].tolerance < 1e-14);
    let place = |v: f64| face.trim.classify(DVec2::new(2.0, v), face.surface.point(DVec2::new(2.0, v)));
    let (inside, border, outside) = (Place::Inside, Place::Border, Place::Outside);
    assert_eq!([-2e-3, -9e-4, 9e-4, 2e-3].map(place), [outside, border, border, inside]);
    assert_eq!([1.0 - 1e-7, 1.0, 1.0 + 1e-7].map(place), [inside, border, outside]);
}

#[test]
fn a_profile_that_just_misses_its_axis_still_makes_poles() {
    for (axis, slant) in [(Z, 1.75), (-Z, 0.25)] {
        let mut s = Sketch::default();
        let rim = s.whole(circle(-0.5 * Z, axis, 0.50005), 0.0);
        let bicone = Surface::Spline(lathe(&[[1e-4, -1.0], [1.0, 0.0], [1e-4, 1.0]]));
        let solid = built(s.face(bicone, &[&[rim]])).unwrap();
        let mesh = solid.tessellate(1e-3).unwrap();
        assert_watertight(&solid, &mesh, "bicone");
        assert!((mesh.area() / (slant * PI * 2f64.sqrt()) - 1.0).abs() < 5e-3, "{}", mesh.area());
    }
}
