//! The pieces of edges, with the bounds of their normal cones.

use super::bounds::{RING_FROM, normal_bounds, swept_box};
use super::groups::nearest_turn;
use super::stars::{edge_direction, shape_along};
use super::{Owner, Part, Skin};
use crate::carrier::{Curve, Surface};
use crate::model::{Edge, Model};
use feeler_contact::internal::{Bounds, Geometry, Mask, Piece, cut_curve};
use feeler_geom::internal::{Circle, Frame, Line, Obb, Ring, Zone};
use feeler_geom::{DVec2, DVec3};
use std::f64::consts::TAU;

/// No edge is forgiven more than this angle, however sloppy it is.
pub(super) const MAX_SLACK: f64 = 0.02;
/// An edge counts as concave, and holds no contact, if it is so by more than this angle at every sample.
const CONCAVE: f64 = 2e-3;
/// Steps across an edge's normal cone.
const STEPS_ACROSS: u32 = 6;

fn shares(steps: u32, [start, end]: [f64; 2]) -> impl Iterator<Item = f64> {
    (0..=steps).map(move |step| start + (end - start) * f64::from(step) / f64::from(steps))
}

/// The angle by which an edge leans out of its faces, or by which their normals turn over its tolerance.
pub(super) fn slack(model: &Model, edge: &Edge) -> f64 {
    let steps =
        if let Curve::Spline(spline) = &edge.curve { (spline.control_points().len() as u32).clamp(6, 48) } else { 3 };
    let width = edge.range[1] - edge.range[0];
    let errors = shares(steps, [edge.range[0] + 0.03 * width, edge.range[1] - 0.04 * width]).flat_map(|t| {
        let jet = edge.curve.jet(t);
        edge.uses.iter().map(move |used| {
            let (normal, curvature) = shape_along(model, used, jet.point, t, None);
            let bend = curvature.to_cols_array().iter().map(|entry| entry * entry).sum::<f64>().sqrt();
            2.0 * normal.dot(jet.dt.normalize_or_zero()).abs() + edge.tolerance * bend
        })
    });
    errors.fold(0.0, f64::max).min(MAX_SLACK)
}

/// One edge's normal cone at one point.
struct Section {
    /// From one face's normal to the other's.
    normals: Vec<DVec3>,
    /// The angle between them, negative if the edge is concave.
    turn: f64,
    bend: DVec3,
}

/// There is none unless the edge has two faces of a volume.
fn section(skin: &Skin, index: usize, t: f64) -> Option<Section> {
    let (model, edge) = (skin.model(), &skin.model().edges[index]);
    let [a, b] = edge.uses[..] else { return None };
    let (left, right) = if a.face_on_left { (a, b) } else { (b, a) };
    if skin.is_sheet(a.face) || skin.is_sheet(b.face) || !left.face_on_left || right.face_on_left {
        return None;
    }
    let point = edge.curve.point(t);
    let (tangent, bend) = edge_direction(model, index, point, t);
    let [from, to] = [left, right].map(|used| shape_along(model, &used, point, t, Some(DVec3::ZERO)).0);
    let turn = from.cross(to).dot(tangent).atan2(from.dot(to));
    // Faces that fold back on each other may be a knife or a crack, and rounding cannot tell which.
    let turn = if turn < -3.0 { turn + TAU } else { turn };
    let across = tangent.cross(from).try_normalize()?;
    let normals = shares(STEPS_ACROSS, [0.0, turn]).map(|angle| from * angle.cos() + across * angle.sin()).collect();
    Some(Section { normals, turn, bend })
}

/// `places` are evenly spaced samples of the piece, in runs of one edge each.
fn part(skin: &Skin, group: usize, geometry: Geometry, obb: Obb, places: &[(usize, Vec<f64>)]) -> Part {
    let edges = || places.iter().map(|run| run.0);
    let tolerance = edges().map(|edge| skin.model().edges[edge].tolerance).fold(skin.tolerance, f64::max);
    let kink = if let Geometry::Span(span) = &geometry { span.kink } else { 0.0 };
    let slack = edges().map(|edge| skin.slacks[edge]).fold(0.0, f64::max) + kink;
    let runs: Option<Vec<Vec<Section>>> =
        places.iter().map(|(edge, run)| run.iter().map(|&t| section(skin, *edge, t)).collect()).collect();
    let (axis, ring) = match &geometry {
        Geometry::Segment(line, _) => (Some(line.direction), None),
        Geometry::Arc(Circle { frame, radius }, range) => {
            let ring =
                Ring { origin: frame.origin, axis: frame.z, ends: [DVec2::new(*radius, 0.0); 2], thickness: 0.0 };
            (Some(frame.z), Some(ring).filter(|_| range[1] - range[0] > RING_FROM))
        }
        _ => (None, None),
    };
    let (mut normals, mut pyramid, mut mask) = (Zone::ALL, None, Mask::CURVED);
    if let Some(runs) = runs {
        let sections = || runs.iter().flatten();
        let bounds = runs.iter().map(|run| {
            normal_bounds(
                &run.iter().map(|section| section.normals.clone()).collect::<Vec<_>>(),
                axis,
                2.0 * slack + 1e-9,
            )
        });
        (normals, pyramid) =
            bounds.reduce(|a, b| (Zone::around([a.0, b.0].into_iter(), axis), None)).unwrap_or((Zone::ALL, None));
        // How the edge curves away from each normal, as a share of its curvature.
        let shares = sections()
            .flat_map(|section| section.normals.iter().map(|normal| -normal.dot(section.bend.normalize_or_zero())));
        let (least, most) =
            shares.fold((f64::MAX, f64::MIN), |(least, most), share| (least.min(share), most.max(share)));
        let noise = 4.0 * slack + 1e-7;
        let turns = || sections().map(|section| section.turn);
        let unsteady = turns().fold(f64::MIN, f64::max) - turns().fold(f64::MAX, f64::min);
        mask = match geometry {
            _ if turns().all(|turn| turn < -CONCAVE - slack - 0.25 * unsteady) => Mask::NONE,
            Geometry::Segment(..) => Mask::RIDGE,
            // A rim round a hole is only level at the edge of its cone, where it is an inner border of the contact.
            Geometry::Arc(..) if most <= noise && least < -noise => Mask::SADDLE,
            Geometry::Span(_) if most < -0.3 => Mask::SADDLE,
            _ => Mask::DOME,
        };
    }
    let sheet = edges().any(|edge| skin.model().edges[edge].uses.iter().all(|used| skin.is_sheet(used.face)));
    let bounds = Bounds::new(obb, normals, mask | Mask::WIRE, tolerance);
    Part { piece: Piece { geometry, pyramid, ring, sheet }, bounds, owner: Owner::Edges(group as u32) }
}

pub(super) fn segment_box(line: &Line, range: [f64; 2], across: DVec3) -> Obb {
    Obb::along(&Frame::from_z_and_x(line.point(range[0]), line.direction, across), range.map(|t| line.point(t)))
}

pub(super) fn arc_box(circle: &Circle, range: [f64; 2]) -> Obb {
    swept_box(&circle.frame, range, [DVec2::new(circle.radius, 0.0); 2])
}

/// The pieces of a group of edges.
pub(super) fn cut(skin: &Skin, group: usize) -> Vec<Part> {
    let (model, members) = (skin.model(), &skin.groups.edges[group]);
    let (first, edges) = (&model.edges[members[0]], || members.iter().map(|&edge| &model.edges[edge]));
    let beside_splines = first.uses.iter().any(|used| matches!(model.faces[used.face].surface, Surface::Spline(_)));
    let places = |steps: &dyn Fn(&Edge) -> u32| {
        let run = |(&index, edge): (&usize, &Edge)| {
            (index, shares(steps(edge).max(if beside_splines { 24 } else { 2 }), edge.range).collect())
        };
        members.iter().zip(edges()).map(run).collect::<Vec<_>>()
    };
    match &first.curve {
        Curve::Line(line) => {
            let ends = edges().flat_map(|edge| edge.range.map(|t| line.parameter(edge.curve.point(t))));
            let range = ends.fold([f64::MAX, f64::MIN], |[low, high], t| [low.min(t), high.max(t)]);
            let across = section(skin, members[0], first.range[0]).map_or(DVec3::X, |section| section.normals[0]);
            vec![part(skin, group, Geometry::Segment(*line, range), segment_box(line, range, across), &places(&|_| 2))]
        }
        Curve::Circle(circle) => {
            let range = joined_range(circle, &edges().collect::<Vec<_>>());
            let places = places(&|edge| ((edge.range[1] - edge.range[0]) * 2.5).ceil() as u32);
            vec![part(skin, group, Geometry::Arc(*circle, range), arc_box(circle, range), &places)]
        }
        Curve::Spline(spline) => {
            let pieces = cut_curve(spline, first.range).into_iter();
            pieces
                .map(|span| {
                    part(
                        skin,
                        group,
                        Geometry::Span(span.clone()),
                        span.obb,
                        &[(members[0], shares(4, span.range).collect())],
                    )
                })
                .collect()
        }
    }
}

/// The range on the first's circle of arcs that follow one another in any order.
fn joined_range(circle: &Circle, arcs: &[&Edge]) -> [f64; 2] {
    let total: f64 = arcs.iter().map(|arc| arc.range[1] - arc.range[0]).sum();
    if arcs.len() == 1 || total > TAU - 1e-6 {
        return [arcs[0].range[0], arcs[0].range[0] + if arcs.len() == 1 { total } else { TAU }];
    }
    // Weighted by length, the arcs' midpoints average to a point on the spoke through the middle of them all.
    let moments = arcs.iter().map(|arc| {
        let half = 0.5 * (arc.range[1] - arc.range[0]);
        DVec2::from_angle(circle.parameter(arc.curve.point(arc.range[0] + half))) * half.sin()
    });
    let middle = moments.sum::<DVec2>().to_angle();
    let ends =
        arcs.iter().flat_map(|arc| arc.range.map(|t| nearest_turn(circle.parameter(arc.curve.point(t)), middle)));
    ends.fold([f64::MAX, f64::MIN], |[low, high], t| [low.min(t), high.max(t)])
}
