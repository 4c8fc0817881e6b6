//! The pieces of edges, with the bounds of their normal cones.

use crate::bounds::{angle_from, arc_hull, cones_or_band, revolved_normals, swept_box};
use crate::groups::nearest_turn;
use crate::part::{Owner, Part};
use crate::skin::Skin;
use crate::stars::shape_along;
use crate::thresholds::{ALL_BUT_CLOSED, LEAST_SLACK, LEVEL, MAX_SLACK, REVOLVED_FROM, STILL, STRAIGHT, TOWARDS};
use crate::wedges::{Dihedral, View, Wedge};
use feeler_contact::backend::{Bounds, Mask, Piece};
use feeler_geom::{Circle, DVec2, DVec3, Frame, Line, NormalCone, Obb, PolyhedralCone, RevolvedBound};
use feeler_lmd::pieces::{Geometry, Span, cut_curve};
use feeler_nurbs::BezierCurve;
use feeler_topology::Curve;
use feeler_topology::model::{Edge, Model};
use std::f64::consts::{FRAC_PI_2, PI, TAU};

fn shares(steps: u32, [start, end]: [f64; 2]) -> impl Iterator<Item = f64> {
    (0..=steps).map(move |step| start + (end - start) * f64::from(step) / f64::from(steps))
}

/// The angle by which an edge leans out of its faces, or by which their normals turn over its tolerance.
pub(crate) fn slack(model: &Model, edge: &Edge) -> f64 {
    let steps =
        if let Curve::Spline(spline) = &edge.curve { (spline.control_points().len() as u32).clamp(6, 48) } else { 3 };
    let width = edge.range[1] - edge.range[0];
    let errors = shares(steps, [edge.range[0] + 0.03 * width, edge.range[1] - 0.04 * width]).flat_map(|t| {
        let jet = edge.curve.jet(t);
        edge.uses.iter().map(move |used| {
            let (normal, curvature) = shape_along(model, used, jet.point, t, None);
            let sharpness = curvature.to_cols_array().iter().map(|entry| entry * entry).sum::<f64>().sqrt();
            2.0 * normal.dot(jet.dt.normalize_or_zero()).abs() + edge.tolerance * sharpness
        })
    });
    errors.fold(0.0, f64::max).min(MAX_SLACK)
}

/// The bounds of the normals of a piece, and its curvatures along them.
type Facing = ((NormalCone, Option<PolyhedralCone>), Mask);

const EVERY_WAY: (NormalCone, Option<PolyhedralCone>) = (NormalCone::ALL, None);

/// `angles` run round the frame's z, along which the line lies.
fn segment_facing(frame: &Frame, angles: [f64; 2], slack: f64) -> Facing {
    (revolved_normals(frame, angles, [0.0; 2], 2.0 * slack + LEAST_SLACK), Mask::RIDGE)
}

/// `angles` run from the circle's axis towards its spoke.
fn arc_facing(circle: &Circle, range: [f64; 2], angles: [f64; 2], slack: f64) -> Facing {
    let latitudes = [FRAC_PI_2 - angles[1], FRAC_PI_2 - angles[0]];
    // A rim round a hole is only level at the edge of its cone, where it is an inner border of the contact.
    let (from_spoke, level) = (angle_from(latitudes, 0.0), 4.0 * slack + LEVEL);
    let inwards = from_spoke >= FRAC_PI_2 - level && angle_from(latitudes, PI) < FRAC_PI_2 - level;
    let normals = revolved_normals(&circle.frame, range, latitudes, 2.0 * slack + LEAST_SLACK);
    (normals, if inwards { Mask::SADDLE } else { Mask::DOME })
}

/// `angles` run round the frame's z, which is the span's chord.
fn span_facing(span: &Span, bezier: &BezierCurve, frame: &Frame, angles: [f64; 2], slack: f64) -> Facing {
    // The normal across a tangent t that is seen along u is u (t · z) - z (u · t), which is linear in both.
    let sides = bezier.tangent_net().filter(|side| side.length() > STILL * span.obb.half.x);
    let tangents: Vec<DVec3> = sides.map(|side| frame.local_vector(side)).collect();
    let across = |u: DVec2, tangent: &DVec3| frame.vector((u * tangent.z).extend(-u.dot(tangent.truncate())));
    let normals = arc_hull(angles).flat_map(|u| tangents.iter().filter_map(move |t| across(u, t).try_normalize()));
    let normals: Vec<DVec3> = normals.collect();

    let least = |second: &DVec3| (TOWARDS + slack) * second.length() + STRAIGHT * span.obb.half.x;
    let towards = |second: &DVec3| normals.iter().all(|normal| normal.dot(*second) > least(second));
    let mask = if bezier.second_derivative_net().iter().all(towards) { Mask::SADDLE } else { Mask::DOME };
    let band = NormalCone { axis: frame.z, low: FRAC_PI_2, high: FRAC_PI_2 }.dilated(span.spread.atan());
    (cones_or_band(&normals, band, 2.0 * slack + LEAST_SLACK), mask)
}

/// A piece of a group of edges. There is no `wedge` on a sheet, and `facing` bounds a range of its angles, given the slack.
fn part(
    skin: &Skin,
    group: usize,
    (geometry, obb): (Geometry, Obb),
    wedge: Option<Wedge>,
    facing: impl FnOnce([f64; 2], f64) -> Facing,
) -> Part {
    let (members, model) = (&skin.groups.edges[group], skin.model());
    let tolerance = members.iter().map(|&edge| model.edges[edge].tolerance).fold(skin.tolerance, f64::max);
    let kink = if let Geometry::Span(span) = &geometry { span.kink } else { 0.0 };
    let slack = members.iter().map(|&edge| skin.slacks[edge]).fold(0.0, f64::max) + kink;
    let ((normals, polyhedral_cone), mask) = match wedge {
        None => (EVERY_WAY, Mask::CURVED),
        Some(Wedge::Empty) => (EVERY_WAY, Mask::NONE),
        Some(Wedge::Within(angles)) => facing(angles, slack),
    };

    let revolved_bound = match &geometry {
        Geometry::Arc(Circle { frame, radius }, range) if range[1] - range[0] > REVOLVED_FROM => Some(RevolvedBound {
            origin: frame.origin,
            axis: frame.z,
            ends: [DVec2::new(*radius, 0.0); 2],
            thickness: 0.0,
        }),
        _ => None,
    };
    let sheet = members.iter().any(|&edge| model.edges[edge].uses.iter().all(|used| skin.is_sheet(used.face)));
    let bounds = Bounds::new(obb, normals, mask | Mask::WIRE, tolerance);
    Part {
        piece: Piece { geometry, polyhedral_cone, revolved_bound, sheet },
        bounds,
        owner: Owner::Edges(group as u32),
    }
}

pub(crate) fn segment_box(line: &Line, range: [f64; 2], across: DVec3) -> Obb {
    Obb::along(&Frame::from_z_and_x(line.point(range[0]), line.direction, across), range.map(|t| line.point(t)))
}

pub(crate) fn arc_box(circle: &Circle, range: [f64; 2]) -> Obb {
    swept_box(&circle.frame, range, [DVec2::new(circle.radius, 0.0); 2])
}

/// The pieces of a group of edges.
pub(crate) fn cut(skin: &Skin, group: usize) -> Vec<Part> {
    let (model, members) = (skin.model(), &skin.groups.edges[group]);
    let (first, edges) = (&model.edges[members[0]], || members.iter().map(|&edge| &model.edges[edge]));
    let whole_wedge = |view: View<'_>| {
        let join = |all: Wedge, &edge: &usize| Some(all.union(Dihedral::new(skin, edge)?.whole_wedge(view)));
        members.iter().try_fold(Wedge::Empty, join)
    };
    match &first.curve {
        Curve::Line(line) => {
            let ends = edges().flat_map(|edge| edge.range.map(|t| line.parameter(edge.curve.point(t))));
            let range = ends.fold([f64::MAX, f64::MIN], |[low, high], t| [low.min(t), high.max(t)]);
            // The box lies along a face, as that face's own box does.
            let (t, used) = (first.range[0], first.uses.iter().find(|used| used.face_on_left));
            let across = used.map_or(DVec3::X, |used| shape_along(model, used, line.point(t), t, Some(DVec3::ZERO)).0);
            let obb = segment_box(line, range, across);
            let (piece, wedge) = ((Geometry::Segment(*line, range), obb), whole_wedge(View::Fixed(&obb.frame)));
            vec![part(skin, group, piece, wedge, |angles, slack| segment_facing(&obb.frame, angles, slack))]
        }
        Curve::Circle(circle) => {
            let range = joined_range(circle, &edges().collect::<Vec<_>>());
            let (piece, wedge) =
                ((Geometry::Arc(*circle, range), arc_box(circle, range)), whole_wedge(View::Turning(circle)));
            vec![part(skin, group, piece, wedge, |angles, slack| arc_facing(circle, range, angles, slack))]
        }
        Curve::Spline(spline) => {
            let mut dihedral = Dihedral::new(skin, members[0]);
            let piece = |span: Span| {
                let bezier = spline.bezier_over(spline.span_at(0.5 * (span.range[0] + span.range[1])), span.range);
                let Frame { origin, x, y, z } = span.obb.frame;
                let (frame, hull) = (Frame { origin, x: y, y: z, z: x }, bezier.hull().collect::<Vec<_>>());
                // Only at a cusp do the tangents stray too far from the chord to be seen along it.
                let wedge = dihedral.as_mut().filter(|_| span.spread < 1.0);
                let wedge = wedge.map(|dihedral| dihedral.wedge(span.range, &hull, View::Fixed(&frame)));
                let facing = |angles, slack| span_facing(&span, &bezier, &frame, angles, slack);
                part(skin, group, (Geometry::Span(span.clone()), span.obb), wedge, facing)
            };
            cut_curve(spline, first.range).into_iter().map(piece).collect()
        }
    }
}

/// The range on the first's circle of arcs that follow one another in any order.
fn joined_range(circle: &Circle, arcs: &[&Edge]) -> [f64; 2] {
    let total: f64 = arcs.iter().map(|arc| arc.range[1] - arc.range[0]).sum();
    if arcs.len() == 1 || total > TAU - ALL_BUT_CLOSED {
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
