//! Encloses the normal cones along an edge.
//!
//! Seen along the edge, its normals run anticlockwise from the normal of the face on its left to that of the face on its
//! right. So over a part of the edge, each face's normals are enclosed, and then reduced to a range of angles in that view.

use crate::bounds::{arc_hull, revolved_hull};
use crate::groups::nearest_turn;
use crate::skin::Skin;
use crate::stars::face_shape;
use crate::thresholds::{ARC_STEP, CONCAVE, FOLDED_BACK, KEPT_PATCHES, LINE_STEPS, MIN_COS, NEARLY_COAXIAL};
use feeler_geom::{Canonical, Circle, DVec2, DVec3, Form, Frame};
use feeler_nurbs::NurbsSurface;
use feeler_nurbs::enclosure::{Interval, Normals};
use feeler_topology::model::{Edge, EdgeUse, Face};
use feeler_topology::{Curve, Surface, lerp};
use std::f64::consts::{PI, TAU};

/// The normals along a part of an edge.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Wedge {
    /// It is concave, and has none.
    Empty,
    /// Their angles in the [`View`] are in this range.
    Within([f64; 2]),
}

impl Wedge {
    pub const ALL: Self = Self::Within([-PI, PI]);

    /// From the angles of the two faces. `slack` is what they may be off by.
    fn between(left: [f64; 2], right: [f64; 2], slack: f64) -> Self {
        let middle = lerp(left, 0.5) + PI - FOLDED_BACK;
        let right = turned_to(right, middle);
        if right[0] - left[1] <= -FOLDED_BACK || right[1] - left[0] >= TAU {
            Self::ALL
        } else if right[1] - left[0] < -CONCAVE - slack {
            Self::Empty
        } else {
            Self::Within([left[0].min(right[0]), left[1].max(right[1])])
        }
    }

    pub fn union(self, other: Self) -> Self {
        match (self, other) {
            (Self::Within(first), Self::Within(second)) => {
                let second = turned_to(second, lerp(first, 0.5));
                Self::Within([first[0].min(second[0]), first[1].max(second[1])])
            }
            (Self::Empty, only) | (only, Self::Empty) => only,
        }
    }
}

/// The turn of a range of angles whose middle is nearest to `near`.
fn turned_to(range: [f64; 2], near: f64) -> [f64; 2] {
    let shift = nearest_turn(lerp(range, 0.5), near) - lerp(range, 0.5);
    range.map(|angle| angle + shift)
}

/// The range of angles that holds the vectors and their sums, unless they spread over nearly half a turn.
fn angles_of(vectors: impl Iterator<Item = DVec2> + Clone) -> Option<[f64; 2]> {
    let mean = vectors.clone().map(DVec2::normalize_or_zero).sum::<DVec2>().try_normalize()?;
    let ahead = vectors.clone().all(|vector| mean.dot(vector) > MIN_COS * vector.length());
    let tangents = Interval::around(vectors.map(|vector| mean.perp_dot(vector) / mean.dot(vector)));
    ahead.then(|| [tangents.low(), tangents.high()].map(|tan| mean.to_angle() + tan.atan()))
}

/// The plane across an edge in which angles are measured.
#[derive(Clone, Copy)]
pub(crate) enum View<'a> {
    /// From x to y of a frame whose z is within a right angle of every tangent.
    Fixed(&'a Frame),
    /// From the axis of a circle towards the spoke to each of its points.
    Turning(&'a Circle),
}

impl View<'_> {
    fn frame_at(self, point: DVec3) -> Frame {
        match self {
            Self::Fixed(frame) => *frame,
            Self::Turning(Circle { frame, .. }) => {
                let spoke = (point - frame.origin).reject_from_normalized(frame.z).normalize_or(frame.x);
                Frame { origin: point, x: frame.z, y: spoke, z: frame.z.cross(spoke) }
            }
        }
    }
}

/// A bound of how far the surface's normals along a circle are from turning with it, if that is little.
fn coaxial_defect(surface: &Surface, circle: &Circle) -> Option<f64> {
    let Surface::Canonical(Canonical { frame, form }) = surface else { return None };
    let tilt = frame.z.cross(circle.frame.z).length();
    let off_axis = |point: DVec3, axis: &Frame| axis.local_point(point).truncate().length();
    let shift = off_axis(circle.frame.origin, frame) + tilt * circle.radius;
    let defect = match *form {
        Form::Plane => tilt,
        Form::Sphere { radius } => off_axis(frame.origin, &circle.frame) / radius,
        Form::Cylinder { .. } | Form::Cone { .. } => tilt + shift / circle.radius,
        Form::Torus { minor, .. } => tilt + shift / circle.radius.min(minor),
    };
    // The one normal that stands for all is off by as much itself, and the rest allows for the second order.
    (defect < NEARLY_COAXIAL).then_some(3.0 * defect)
}

/// Vectors of which each `du × dv` under a point of the hull of `points` is a sum, with weights that are not negative.
/// Points within `tolerance` of an axis are at an apex, which is a corner with a cone of its own.
fn canonical_normals(surface: &Canonical, points: &[DVec3], tolerance: f64) -> Option<Vec<DVec3>> {
    let frame = &surface.frame;
    let local = points.iter().map(|&point| frame.local_point(point));
    let longitudes = || angles_of(local.clone().map(DVec3::truncate).filter(|out| out.length() > tolerance));
    match surface.form {
        Form::Plane => Some(vec![frame.z]),
        Form::Sphere { .. } => Some(points.iter().map(|point| point - frame.origin).collect()),
        Form::Cylinder { .. } => Some(local.map(|point| frame.vector(point.with_z(0.0))).collect()),
        Form::Cone { sin, cos, .. } => Some(revolved_hull(frame, longitudes()?, [(-sin).atan2(cos); 2])),
        Form::Torus { major, .. } => {
            // The distance from the axis is convex, and no less than the part of it along any one spoke.
            let longitudes = longitudes()?;
            let spoke = DVec2::from_angle(lerp(longitudes, 0.5));
            let from_core = local.flat_map(|point| {
                [spoke.dot(point.truncate()), point.truncate().length()].map(|rho| DVec2::new(rho - major, point.z))
            });
            Some(revolved_hull(frame, longitudes, angles_of(from_core)?))
        }
    }
}

/// One face of an edge.
struct Side<'a> {
    face: &'a Face,
    slot: usize,
    /// The normals of the last few patches, which the next part of the edge mostly runs on too.
    patches: Vec<([usize; 2], Normals)>,
}

impl Side<'_> {
    /// As [`canonical_normals`], over the band of the trim, with the angle by which rounding may have turned them.
    fn spline_normals(&mut self, spline: &NurbsSurface, range: [f64; 2]) -> (Vec<DVec3>, f64) {
        let (mut all, mut round_off) = (Vec::new(), 0.0);
        for [low, high] in self.face.trim.edge_band(self.slot, range) {
            let (first, last) = (spline.spans_at(low), spline.spans_at(high));
            for spans in (first[0]..=last[0]).flat_map(|i| (first[1]..=last[1]).map(move |j| [i, j])) {
                let index = self.patches.iter().position(|patch| patch.0 == spans).unwrap_or_else(|| {
                    self.patches.truncate(KEPT_PATCHES - 1);
                    self.patches.insert(0, (spans, spline.bezier(spans).normals()));
                    0
                });
                let part = self.patches[index].1.part(spline.share_of(spans, low), spline.share_of(spans, high));
                let (directions, turned) = part.directions();
                all.extend(directions);
                round_off = turned.max(round_off);
            }
        }
        (all, round_off)
    }

    /// The angles of the outward normals over a part of the edge, unless they have no useful bound.
    fn angles(&mut self, edge: &Edge, part: &EdgePart<'_>, tolerance: f64) -> Option<[f64; 2]> {
        let middle = edge.curve.point(lerp(part.range, 0.5));
        let frame = part.view.frame_at(middle);
        let seen = |normal: DVec3| frame.local_vector(normal).truncate();
        if let View::Turning(circle) = part.view
            && let Some(defect) = coaxial_defect(&self.face.surface, circle)
        {
            let angle = seen(face_shape(self.face, middle, || DVec2::ZERO, Some(DVec3::ZERO)).0).to_angle();
            return Some([angle - defect, angle + defect]);
        }

        let (normals, round_off) = match &self.face.surface {
            Surface::Canonical(surface) => (canonical_normals(surface, part.hull, 4.0 * tolerance)?, 0.0),
            Surface::Spline(spline) => self.spline_normals(spline, part.range),
        };
        let outward = if self.face.reversed { -1.0 } else { 1.0 };
        // The spoke in the middle of an arc sees the normals at its ends foreshortened.
        let stretch = match part.view {
            View::Fixed(_) => None,
            View::Turning(_) => Some(DVec2::new(1.0, (0.5 * (part.range[1] - part.range[0])).cos().recip())),
        };
        let scales = [Some(DVec2::ONE), stretch].into_iter().flatten();
        let [low, high] = angles_of(scales.flat_map(|by| normals.iter().map(move |&n| seen(n) * by * outward)))?;
        Some([low - round_off, high + round_off])
    }
}

struct EdgePart<'a> {
    range: [f64; 2],
    /// Points whose convex hull holds it.
    hull: &'a [DVec3],
    view: View<'a>,
}

/// An edge between two faces of a volume.
pub(crate) struct Dihedral<'a> {
    edge: &'a Edge,
    /// The face on the left of the edge's own direction, and the one on its right.
    sides: [Side<'a>; 2],
    tolerance: f64,
    slack: f64,
}

impl<'a> Dihedral<'a> {
    /// There is none for an edge of a sheet, whose normals point every way across it.
    pub fn new(skin: &'a Skin, index: usize) -> Option<Self> {
        let (model, edge) = (skin.model(), &skin.model().edges[index]);
        let [a, b] = edge.uses[..] else { return None };
        if skin.is_sheet(a.face) || skin.is_sheet(b.face) || a.face_on_left == b.face_on_left {
            return None;
        }
        let side = |used: EdgeUse| Side { face: &model.faces[used.face], slot: used.slot, patches: Vec::new() };
        let sides = if a.face_on_left { [a, b] } else { [b, a] }.map(side);
        Some(Self { edge, sides, tolerance: skin.tolerance.max(edge.tolerance), slack: skin.slacks[index] })
    }

    /// The normals over a range of the edge, which lies in the convex hull of `hull`.
    pub fn wedge(&mut self, range: [f64; 2], hull: &[DVec3], view: View<'_>) -> Wedge {
        let part = EdgePart { range, hull, view };
        let angles = self.sides.each_mut().map(|side| side.angles(self.edge, &part, self.tolerance));
        let [Some(left), Some(right)] = angles else { return Wedge::ALL };

        // An edge of a group may run against the first, whose view they share.
        let middle = self.edge.curve.jet(lerp(range, 0.5));
        let forwards = view.frame_at(middle.point).z.dot(middle.dt) >= 0.0;
        if forwards { Wedge::between(left, right, self.slack) } else { Wedge::between(right, left, self.slack) }
    }

    /// The normals of a whole line or arc.
    pub fn whole_wedge(&mut self, view: View<'_>) -> Wedge {
        let (edge, mut surfaces) = (self.edge, self.sides.iter().map(|side| &side.face.surface));
        let steps = match view {
            View::Fixed(_) if surfaces.all(|surface| matches!(surface, Surface::Canonical(_))) => 1,
            View::Fixed(_) => LINE_STEPS,
            View::Turning(circle) if surfaces.all(|surface| coaxial_defect(surface, circle).is_some()) => {
                return self.wedge(edge.range, &[], view);
            }
            View::Turning(_) => ((edge.range[1] - edge.range[0]) / ARC_STEP).ceil().max(1.0) as u32,
        };
        let wedges = (0..steps).map(|step| {
            let range = [step, step + 1].map(|end| lerp(edge.range, f64::from(end) / f64::from(steps)));
            let hull: Vec<DVec3> = match &edge.curve {
                Curve::Circle(circle) => arc_hull(range).map(|at| circle.jet_at(at.x, at.y).point).collect(),
                line => range.map(|t| line.point(t)).to_vec(),
            };
            self.wedge(range, &hull, view)
        });
        wedges.fold(Wedge::Empty, Wedge::union)
    }
}
