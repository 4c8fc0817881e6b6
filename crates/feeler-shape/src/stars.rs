//! The normals and curvatures of faces, and the stars inside faces and edges.

use crate::skin::Skin;
use crate::thresholds::{AT_REST, CRACK, FOLDED, MAY_BE_TANGENT, OFF_SINGULAR, REGULAR, WITHIN_EDGE};
use feeler_contact::backend::{Fan, Ray, Star};
use feeler_geom::{Canonical, DMat3, DVec2, DVec3, Form, Jet1, Jet2};
use feeler_topology::model::{EdgeUse, Face, Model};
use feeler_topology::{Curve, Surface};

#[inline]
fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

/// The normal along `du × dv` at a point on or near the surface, and the curvatures round the axis and along the
/// meridian, with the direction round the axis.
#[inline]
fn canonical_shape(surface: &Canonical, point: DVec3) -> (DVec3, [f64; 2], DVec3) {
    let frame = &surface.frame;
    if surface.form == Form::Plane {
        return (frame.z, [0.0; 2], frame.x);
    }
    let local = frame.local_point(point);
    let (rho, out) = (local.truncate().length(), local.truncate().normalize_or(DVec2::X));
    let per_rho = |share: f64| if rho > 0.0 { share / rho } else { 0.0 };
    let (meridian, curvatures) = match surface.form {
        Form::Cone { sin, cos, .. } => (DVec2::new(cos, -sin), [per_rho(cos), 0.0]),
        Form::Sphere { radius } => (DVec2::new(rho, local.z).normalize_or(DVec2::X), [radius.recip(); 2]),
        Form::Torus { major, minor } => {
            let way = DVec2::new(rho - major, local.z).normalize_or(DVec2::X);
            (way, [per_rho(way.x), minor.recip()])
        }
        _ => (DVec2::X, [per_rho(1.0), 0.0]),
    };
    (frame.vector((out * meridian.x).extend(meridian.y)), curvatures, frame.vector(out.perp().extend(0.0)))
}

/// The shape operator of a jet with respect to a unit normal, or zero where the jet has no area.
pub(crate) fn shape_operator(jet: &Jet2, normal: DVec3) -> DMat3 {
    let area = jet.du.cross(jet.dv).dot(normal);
    let (u, v) = (jet.dv.cross(normal) / area, normal.cross(jet.du) / area);
    let form = |second: DVec3| -second.dot(normal);
    let operator = outer(u, u * form(jet.duu) + v * form(jet.duv)) + outer(v, u * form(jet.duv) + v * form(jet.dvv));
    if operator.is_finite() { operator } else { DMat3::ZERO }
}

/// The outward normal of a face, and its shape operator if the normal is near `towards` or its opposite. `uv` is only
/// called for a spline.
#[inline]
pub(crate) fn face_shape(
    face: &Face,
    point: DVec3,
    uv: impl FnOnce() -> DVec2,
    towards: Option<DVec3>,
) -> (DVec3, DMat3) {
    let side = if face.reversed { -1.0 } else { 1.0 };
    let wanted = |normal: DVec3| towards.is_none_or(|towards| normal.dot(towards).abs() > MAY_BE_TANGENT);
    match &face.surface {
        Surface::Canonical(surface) => {
            let (normal, [first, second], round) = canonical_shape(surface, point);
            let (along, flat) = (normal.cross(round), surface.form == Form::Plane || !wanted(normal));
            (
                normal * side,
                if flat {
                    DMat3::ZERO
                } else {
                    outer(round, round * (side * first)) + outer(along, along * (side * second))
                },
            )
        }
        Surface::Spline(spline) => {
            let (uv, [low, high]) = (uv(), spline.domain());
            let mut jet = spline.jet(uv);
            let (cross, lengths) = (jet.du.cross(jet.dv), DVec2::new(jet.du.length(), jet.dv.length()));
            let reach = lengths * (high - low);
            let regular = reach.min_element() > REGULAR * reach.max_element()
                && cross.length() > REGULAR * lengths.element_product();
            let normal = if regular { cross.normalize() * side } else { face.normal(uv) };
            if !regular {
                jet = spline.jet(uv.lerp(0.5 * (low + high), OFF_SINGULAR));
            }
            (normal, if wanted(normal) { shape_operator(&jet, normal) } else { DMat3::ZERO })
        }
    }
}

/// The unit tangent, and the second derivative by arc length.
#[inline]
pub(crate) fn tangent_and_second(jet: &Jet1) -> (DVec3, DVec3) {
    match jet.dt.try_normalize() {
        Some(tangent) => (tangent, jet.dtt.reject_from_normalized(tangent) / jet.dt.length_squared()),
        None => (jet.dtt.normalize_or(DVec3::X), DVec3::ZERO),
    }
}

/// The same for an edge, also at an end where a spline comes to rest.
#[inline]
pub(crate) fn edge_direction(model: &Model, edge: usize, point: DVec3, t: f64) -> (DVec3, DVec3) {
    let edge = &model.edges[edge];
    match &edge.curve {
        Curve::Line(line) => (line.direction, DVec3::ZERO),
        Curve::Circle(circle) => {
            let inward =
                (circle.frame.origin - point).reject_from_normalized(circle.frame.z).normalize_or(circle.frame.x);
            (inward.cross(circle.frame.z), inward / circle.radius)
        }
        Curve::Spline(_) => {
            // Just inside, so that the end of the range takes the span before it.
            let width = edge.range[1] - edge.range[0];
            let inside = |share: f64| t.max(edge.range[0] + share * width).min(edge.range[1] - share * width);
            let jet = edge.curve.jet(inside(WITHIN_EDGE[0]));
            tangent_and_second(&if jet.dt.length() > AT_REST * width * jet.dtt.length() {
                jet
            } else {
                edge.curve.jet(inside(WITHIN_EDGE[1]))
            })
        }
    }
}

/// [`face_shape`] along an edge.
#[inline]
pub(crate) fn shape_along(
    model: &Model,
    used: &EdgeUse,
    point: DVec3,
    t: f64,
    towards: Option<DVec3>,
) -> (DVec3, DMat3) {
    let face = &model.faces[used.face];
    face_shape(face, point, || face.trim.edge_uv(used.slot, t), towards)
}

impl Skin {
    #[inline]
    pub(crate) fn face_key(&self, face: usize) -> u64 {
        2 * self.groups.of_face[face] as u64
    }

    /// The group of the faces that have this key.
    pub(crate) fn group_of_key(key: u64) -> usize {
        (key / 2) as usize
    }

    #[inline]
    pub(crate) fn edge_key(&self, edge: usize) -> u64 {
        2 * self.groups.of_edge[edge].unwrap_or(self.groups.edges.len() + edge) as u64 + 1
    }

    #[inline]
    pub(crate) fn face_star(&self, face: usize, point: DVec3, uv: DVec2, star: &mut Star) {
        let (normal, curvature) = face_shape(&self.model().faces[face], point, || uv, None);
        star.fans.push(Fan { normal, sides: None, curvature, key: self.face_key(face) });
        star.outward = if self.is_sheet(face) { DVec3::ZERO } else { normal };
    }

    #[inline]
    pub(crate) fn edge_star(&self, edge: usize, point: DVec3, t: f64, towards: DVec3, star: &mut Star) {
        let (tangent, second) = edge_direction(self.model(), edge, point, t);
        star.rays.extend([tangent, -tangent].map(|direction| Ray {
            direction,
            second_derivative: second,
            key: self.edge_key(edge),
        }));
        star.slack = self.slacks[edge];
        for used in &self.model().edges[edge].uses {
            let (normal, curvature) = shape_along(self.model(), used, point, t, Some(towards));
            let from = if used.face_on_left { tangent } else { -tangent };
            star.fans.push(Fan { normal, sides: Some([from, -from]), curvature, key: self.face_key(used.face) });
            star.outward += if self.is_sheet(used.face) { DVec3::ZERO } else { normal };
        }
        let closed = || self.model().edges[edge].uses.iter().all(|used| !self.is_sheet(used.face));
        if star.fans.len() == 2 && star.outward.length_squared() < (4.0 * star.slack + FOLDED).powi(2) && closed() {
            star.outward = self.out_of_fold(edge, point, t, tangent);
        }
    }

    /// The way out of an edge whose faces fold back on each other, so that their normals cancel. Faces that curve away
    /// from their normals leave a crack between them. Otherwise they are a knife, or a fin of no thickness.
    #[cold]
    fn out_of_fold(&self, edge: usize, point: DVec3, t: f64, tangent: DVec3) -> DVec3 {
        let (mut into_faces, mut curvature) = (DVec3::ZERO, 0.0);
        for used in &self.model().edges[edge].uses {
            let (normal, operator) = shape_along(self.model(), used, point, t, None);
            let across = normal.cross(if used.face_on_left { tangent } else { -tangent });
            (into_faces, curvature) = (into_faces + across, curvature + across.dot(operator * across));
        }
        let is_crack = curvature * self.model().size > CRACK;
        // It stays short, as the sum of the normals of a very sharp edge is.
        into_faces * if is_crack { FOLDED } else { -FOLDED }
    }
}
