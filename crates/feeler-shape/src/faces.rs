//! The pieces of faces, and the cuts across those that go all round.

use crate::bounds::{curvature_mask, revolved_normals, swept_box};
use crate::creases;
use crate::edges::{arc_box, segment_box};
use crate::groups::nearest_turn;
use crate::part::{Owner, Part};
use crate::revolved::annulus;
use crate::skin::Skin;
use crate::thresholds::{ALL_BUT_CLOSED, ALONG_AXES, FULL_TURN, LEAST_SLACK, REVOLVED_FROM};
use feeler_contact::backend::{Bounds, Mask, Piece};
use feeler_geom::{
    Aabb, Canonical, Circle, DVec2, DVec3, Form, Frame, Line, NormalCone, Obb, PolyhedralCone, RevolvedBound,
    normal_cones,
};
use feeler_lmd::pieces::{Cell, Face, Geometry, Patch, cut_curve, cut_surface};
use feeler_nurbs::enclosure::Concavity;
use feeler_topology::model::{Cover, Model};
use feeler_topology::{Curve, Surface};
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// The pieces of a group of faces, in runs that each get a subtree.
pub(crate) fn cut(skin: &Skin, group: usize) -> Vec<Vec<Part>> {
    let (model, members) = (skin.model(), &skin.groups.faces[group]);
    let (face, sheet, tolerance) =
        (&model.faces[members[0]], skin.is_sheet(members[0]), skin.face_tolerances[members[0]]);
    let outward = if face.reversed { -1.0 } else { 1.0 };
    // Only one side of a sheet is searched for crossings.
    let crossed = match &face.surface {
        Surface::Canonical(Canonical { form: Form::Plane, .. }) => Mask::FACE,
        Surface::Canonical(Canonical { form: Form::Cylinder { .. } | Form::Cone { .. }, .. }) => {
            Mask::FACE | Mask::ROLLED
        }
        _ => Mask::FACE | Mask::BULGE,
    };
    let sides = [(outward, crossed), (-outward, Mask::NONE)].into_iter().take(1 + usize::from(sheet));
    let owner = Owner::Faces(group as u32);
    match &face.surface {
        Surface::Canonical(surface) => {
            let [low, high] = joined_bounds(model, surface, members);
            let (obb, revolved_bound) = if surface.form == Form::Plane {
                (plane_box(model, members[0], surface), annulus(model, members[0]))
            } else {
                bounds_of_revolution(surface, low, high)
            };
            let side = |(side, crossed): (f64, Mask)| {
                let face = Face { surface: *surface, side, low, high };
                let (normals, polyhedral_cone) = canonical_normals(&face);
                let bounds =
                    Bounds::new(obb, normals, canonical_mask(&face) | crossed, tolerance).with_facing(normals.axis);
                vec![Part {
                    piece: Piece { geometry: Geometry::Face(face), polyhedral_cone, revolved_bound, sheet },
                    bounds,
                    owner,
                }]
            };
            let cuts = cuts(surface, low, high).into_iter().map(|(geometry, obb)| {
                let bounds = Bounds::new(obb, NormalCone::ALL, Mask::WIRE, tolerance);
                vec![Part {
                    piece: Piece { geometry, polyhedral_cone: None, revolved_bound, sheet },
                    bounds,
                    owner: Owner::Cut(group as u32),
                }]
            });
            sides.map(side).chain(cuts).collect()
        }
        Surface::Spline(spline) => {
            let cells = cut_surface(spline, face.trim.bounds(), &|low, high| {
                face.trim.classify_rect(low, high) != Cover::Outside
            });
            let facing =
                cells.iter().map(|cell| cell.normals.axis * cell.patch.obb.area()).sum::<DVec3>().normalize_or_zero();
            let (kink, creases) = creases::cut(skin, members[0], spline);

            let creased = skin.is_creased(members[0]);
            let side = |(side, crossed): (f64, Mask)| {
                let part = |cell: &Cell| {
                    let Cell { mut patch, normals, polyhedral_cone } =
                        if side > 0.0 { cell.clone() } else { cell.reversed() };
                    (patch.kink, patch.creased) = (kink, creased);
                    let bounds = Bounds::new(patch.obb, normals.dilated(kink), patch_mask(&patch) | crossed, tolerance)
                        .with_facing(facing);
                    let polyhedral_cone = polyhedral_cone.and_then(|polyhedral_cone| polyhedral_cone.dilated(kink));
                    Part {
                        piece: Piece { geometry: Geometry::Patch(patch), polyhedral_cone, revolved_bound: None, sheet },
                        bounds,
                        owner,
                    }
                };
                cells.iter().map(part).collect()
            };
            sides.map(side).chain(creases).collect()
        }
    }
}

/// A rectangle of the first face's parameters that holds all the faces.
fn joined_bounds(model: &Model, surface: &Canonical, members: &[usize]) -> [DVec2; 2] {
    let [mut low, mut high] = model.faces[members[0]].trim.bounds();
    let periodic = [surface.form != Form::Plane, matches!(surface.form, Form::Torus { major, minor } if major > minor)];
    for face in members[1..].iter().map(|&face| &model.faces[face]) {
        let [from, to] = face.trim.bounds();
        // Coaxial carriers differ in their parameters by a shift and a sign.
        let (middle, half) = (surface.parameters(face.surface.point(0.5 * (from + to))), 0.5 * (to - from));
        for axis in 0..2 {
            let middle =
                if periodic[axis] { nearest_turn(middle[axis], 0.5 * (low[axis] + high[axis])) } else { middle[axis] };
            (low[axis], high[axis]) = (low[axis].min(middle - half[axis]), high[axis].max(middle + half[axis]));
        }
    }
    for axis in (0..2).filter(|&axis| periodic[axis]) {
        if high[axis] - low[axis] > TAU - ALL_BUT_CLOSED {
            high[axis] = low[axis] + TAU;
        }
    }
    [low, high]
}

/// The smallest box along the plane's own axes or along the face's longest straight edge.
fn plane_box(model: &Model, face: usize, surface: &Canonical) -> Obb {
    let (face, frame) = (&model.faces[face], &surface.frame);
    let own = Obb::from_local(frame, &Aabb::from_points(face.trim.bounds().map(|uv| uv.extend(0.0))));
    let edges = || face.uses.iter().map(|used| &model.edges[used.edge]);
    let straight = edges().filter_map(|edge| {
        if let Curve::Line(line) = &edge.curve { Some((edge.range[1] - edge.range[0], line.direction)) } else { None }
    });
    let Some((_, along)) = straight.max_by(|a, b| a.0.total_cmp(&b.0)) else { return own };
    let axes = Frame::from_z_and_x(own.frame.origin, frame.z, along);
    if axes.x.dot(frame.x).abs().max(axes.x.dot(frame.y).abs()) > ALONG_AXES {
        return own;
    }
    let extent = edges().fold(Aabb::EMPTY, |all, edge| {
        let boxes = match &edge.curve {
            Curve::Line(line) => vec![segment_box(line, edge.range, frame.z)],
            Curve::Circle(circle) => vec![arc_box(circle, edge.range)],
            Curve::Spline(spline) => cut_curve(spline, edge.range).iter().map(|span| span.obb).collect(),
        };
        boxes.iter().fold(all, |all, obb| all.union(&obb.seen_from(&axes).grown(2.0 * edge.tolerance)))
    });
    let turned = Obb::from_local(&axes, &Aabb::from_points([extent.min.with_z(0.0), extent.max.with_z(0.0)]));
    if turned.area() < own.area() { turned } else { own }
}

fn bounds_of_revolution(surface: &Canonical, low: DVec2, high: DVec2) -> (Obb, Option<RevolvedBound>) {
    let at = |v: f64| surface.profile(v)[0].max(DVec2::new(0.0, f64::MIN));
    let (mut ends, mut thickness, mut extremes) = ([at(low.y), at(high.y)], 0.0, Vec::new());
    if let Form::Sphere { radius } | Form::Torus { minor: radius, .. } = surface.form {
        extremes.extend(
            ((low.y / FRAC_PI_2).ceil() as i32..=(high.y / FRAC_PI_2).floor() as i32)
                .map(|quarter| at(f64::from(quarter) * FRAC_PI_2)),
        );
        extremes.extend(ends);
        // The chord, moved half-way to the arc; or for more than a half turn the centre.
        let (half, [middle, _, inward]) = (0.5 * (high.y - low.y), surface.profile(0.5 * (low.y + high.y)));
        let sag = 0.5 * (1.0 - half.cos());
        let chord = [low.y, high.y].map(|v| surface.profile(v)[0] - inward * sag);
        (ends, thickness) = if half <= 0.5 * PI { (chord, radius * sag) } else { ([middle + inward; 2], radius) };
    }
    let extent = Aabb::from_points(
        if extremes.is_empty() { ends.to_vec() } else { extremes }.into_iter().map(|point| point.extend(0.0)),
    );
    let revolved_bound = RevolvedBound { origin: surface.frame.origin, axis: surface.frame.z, ends, thickness };
    let usable = high.x - low.x > REVOLVED_FROM && ends.iter().all(|end| end.x >= 0.0);
    (
        swept_box(&surface.frame, [low.x, high.x], [extent.min.truncate(), extent.max.truncate()]),
        usable.then_some(revolved_bound),
    )
}

/// Bounds the outward normals.
fn canonical_normals(face: &Face) -> (NormalCone, Option<PolyhedralCone>) {
    let frame = &face.surface.frame;
    let latitudes = match face.surface.form {
        Form::Plane => return normal_cones(&[frame.z * face.side], LEAST_SLACK),
        Form::Cylinder { .. } => [0.0; 2],
        Form::Cone { sin, cos, .. } => [(-sin).atan2(cos); 2],
        Form::Sphere { .. } | Form::Torus { .. } => [face.low.y, face.high.y],
    };
    let latitudes = latitudes.map(|latitude| if face.side > 0.0 { latitude } else { latitude + PI });
    revolved_normals(frame, [face.low.x, face.high.x], latitudes, LEAST_SLACK)
}

fn canonical_mask(face: &Face) -> Mask {
    // The greatest of `sign × cos v`, which has the sign of the curvature round a torus's axis.
    let round = |sign: f64| {
        let peak = nearest_turn(if sign > 0.0 { 0.0 } else { PI }, 0.5 * (face.low.y + face.high.y));
        sign * peak.clamp(face.low.y, face.high.y).cos()
    };
    match face.surface.form {
        Form::Cylinder { .. } | Form::Cone { .. } if face.side > 0.0 => Mask::RIDGE,
        Form::Sphere { .. } if face.side > 0.0 => Mask::DOME,
        Form::Torus { .. } if face.side > 0.0 => curvature_mask(round(1.0), 1.0),
        Form::Torus { .. } => curvature_mask(-1.0, round(-1.0)),
        _ => Mask::FLAT,
    }
}

fn patch_mask(patch: &Patch) -> Mask {
    match patch.surface.bezier_over(patch.spans, [patch.low, patch.high]).concavity(patch.side) {
        Concavity::EveryWay => Mask::FLAT,
        Concavity::OneWay => Mask::SADDLE,
        Concavity::Unproved => Mask::DOME,
    }
}

/// Curves that every loop round the face must cross.
fn cuts(surface: &Canonical, low: DVec2, high: DVec2) -> Vec<(Geometry, Obb)> {
    let (mut cuts, frame) = (Vec::new(), &surface.frame);
    let arc = |circle: Circle, range| (Geometry::Arc(circle, range), arc_box(&circle, range));
    if surface.form != Form::Plane && high.x - low.x >= TAU - FULL_TURN {
        // Off the round angles at which designers put things.
        let u = low.x + 1.0;
        let out = frame.vector(DVec2::from_angle(u).extend(0.0));
        let meridian = |major: f64, radius| Circle {
            frame: Frame { origin: frame.origin + out * major, x: out, y: frame.z, z: out.cross(frame.z) },
            radius,
        };
        cuts.push(match surface.form {
            Form::Sphere { radius } => arc(meridian(0.0, radius), [low.y, high.y]),
            Form::Torus { major, minor } => arc(meridian(major, minor), [low.y, high.y]),
            _ => {
                let [start, end] = [low.y, high.y].map(|v| surface.point(DVec2::new(u, v)));
                let (line, range) = (
                    Line { origin: start, direction: (end - start).normalize_or(frame.z) },
                    [0.0, start.distance(end)],
                );
                (Geometry::Segment(line, range), segment_box(&line, range, out))
            }
        });
    }
    if let (Form::Torus { major, minor }, true) = (surface.form, high.y - low.y >= TAU - FULL_TURN) {
        cuts.push(arc(Circle { frame: *frame, radius: major + minor }, [low.x, high.x]));
    }
    cuts
}
