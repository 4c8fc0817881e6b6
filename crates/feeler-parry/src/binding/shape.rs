//! One of our shapes as one of parry's.

use super::convert::is_filled;
use super::parry::bounding_volume::{Aabb as ParryAabb, BoundingSphere};
use super::parry::mass_properties::MassProperties;
use super::parry::math::{Pose as ParryPose, Real, Vector};
use super::parry::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection, ToiProxy};
use super::parry::shape::{
    CompositeShape, FeatureId, PolygonalFeatureMap, Shape as ParryShape, ShapeType, SharedShape, SupportMap, TypedShape,
};
use super::real::{narrow, narrow_aabb, narrow_matrix, narrow_vector, wide, wide_vector};
use super::stand_in::{StandIn, may_be_nested, note_bounded};
use super::{pose_from_parry, pose_to_parry, shape_from_parry};
use crate::ConvertError;
use crate::bulk::{moments, thickness};
use crate::thresholds::binding::{DEFLECTION, ON_SKIN};
use feeler_brep::Solid;
use feeler_contact::{Aabb, DVec3, Feature, FeatureKind, Pose, Shape, ShapeError};
use feeler_geom::DMat3;
use feeler_mesh::{Mesh, VariantSet};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// Parry packs a feature's number into this many bits.
pub(super) const FEATURE_BITS: u64 = (1 << 30) - 1;

/// A Feeler shape with mass properties, as a custom parry shape. It is a cheap shared handle.
///
/// Its contacts, distances and casts are exact under a [`Dispatcher`](super::Dispatcher). Rapier's debug render, its
/// sweeps of fast bodies and the character controller's test for ground ask no dispatcher, and neither do the free
/// functions of `parry::query`. They see a stand-in, which is made when first needed: the same ball or box, or else
/// triangles within 0.03% of the size.
#[derive(Clone)]
pub struct ExactShape {
    shape: Shape,
    variants: Option<VariantSet>,
    aabb: Aabb,
    /// At unit density.
    mass: MassProperties,
    thickness: f64,
    /// The shape of parry's that it was made from.
    original: Option<SharedShape>,
    stand_in: Arc<OnceLock<Option<StandIn>>>,
}

impl ExactShape {
    /// Any shape, with its mass properties at unit density.
    pub fn new(shape: Shape, mass: MassProperties) -> Self {
        let aabb = shape.bounding_box(Pose::IDENTITY);
        let thickness = thickness(&aabb, wide(mass.mass()));
        Self { shape, variants: None, aabb, mass, thickness, original: None, stand_in: Arc::default() }
    }

    /// A solid. Its mass properties are those of a fine tessellation, and right to about a thousandth; a sheet has none.
    pub fn from_solid(solid: &Solid) -> Result<Self, ConvertError> {
        let triangles = solid.tessellate(DEFLECTION * solid.bounding_box(Pose::IDENTITY).size().length())?;
        let moments = triangles.centroid().map(|centroid| (triangles.volume(), centroid, triangles.inertia()));
        Ok(Self::measured(solid.shape(), moments, triangles.area()))
    }

    /// A mesh. It has mass only if it is closed.
    pub fn from_mesh(mesh: Mesh) -> Self {
        let (moments, area) = (moments(&mesh), mesh.area());
        Self::measured(mesh.into(), moments, area)
    }

    /// A mesh that has simplified variants. Against another of its family, a step looks only at the triangles that can be
    /// reached, provided that the prediction distance and the skins are within their margin. Its mass and all other
    /// queries are those of the whole mesh.
    pub fn from_variants(variants: &VariantSet) -> Self {
        let whole = Self::measured(variants.whole().clone(), moments(variants.mesh()), variants.mesh().area());
        Self { variants: Some(variants.clone()), ..whole }
    }

    /// One of parry's shapes, as [`shape_from_parry`] converts it, with the mass that parry gives it.
    pub fn from_parry(shape: &dyn ParryShape) -> Result<Self, ConvertError> {
        if let Some(exact) = shape.as_shape::<Self>() {
            return Ok(exact.clone());
        }
        let mut exact = Self::new(shape_from_parry(shape)?, shape.mass_properties(1.0));
        if shape.as_trimesh().is_some_and(|mesh| !is_filled(mesh)) {
            exact.thickness = 0.0;
        }
        let original = SharedShape(shape.clone_dyn().into());
        if ToiProxy::from_shape(shape).is_some() {
            exact = exact.with_stand_in(Some(StandIn::plain(original.clone())));
        }
        Ok(Self { original: Some(original), ..exact })
    }

    /// Several placed shapes as one, whose masses add up.
    pub fn compound(parts: impl IntoIterator<Item = (Self, Pose)>) -> Result<Self, ShapeError> {
        let parts: Vec<_> = parts.into_iter().collect();
        let shape = Shape::compound(parts.iter().map(|(part, pose)| (part.shape.clone(), *pose, "")))?;
        let mass = parts.iter().map(|(part, pose)| part.mass.transform_by(&pose_to_parry(*pose))).sum();
        let thickness = parts.iter().map(|(part, _)| part.thickness).filter(|&own| own > 0.0).reduce(f64::min);
        Ok(Self { thickness: thickness.unwrap_or(0.0), ..Self::new(shape, mass) })
    }

    /// The same shape with no stand-in. Rapier then sweeps it exactly when it is fast, which is slower, and does not do so
    /// in a `Compound`. It is not drawn, and is no ground to a character.
    #[must_use]
    pub fn without_stand_in(&self) -> Self {
        self.with_stand_in(None)
    }

    /// The Feeler shape.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub(super) fn variants(&self) -> Option<&VariantSet> {
        self.variants.as_ref()
    }

    /// An estimate of how thick its walls are, from its volume and its area.
    pub(super) fn thickness(&self) -> f64 {
        self.thickness
    }

    pub(super) fn with_stand_in(&self, stand_in: Option<StandIn>) -> Self {
        Self { stand_in: Arc::new(stand_in.into()), ..self.clone() }
    }

    /// `moments` are the volume, the centroid and the inertia.
    fn measured(shape: Shape, moments: Option<(f64, DVec3, DMat3)>, area: f64) -> Self {
        let Some((volume, centroid, inertia)) = moments else { return Self::new(shape, MassProperties::default()) };

        // The axes are found at unit scale: parry's thresholds are absolute, and a screw in metres is below them.
        let scale = inertia.x_axis.x + inertia.y_axis.y + inertia.z_axis.z;
        let unit = MassProperties::with_inertia_matrix(Vector::ZERO, 1.0, narrow_matrix(inertia / scale));
        let (principal, frame) = (unit.principal_inertia() * narrow(scale), unit.principal_inertia_local_frame);
        let mass =
            MassProperties::with_principal_inertia_frame(narrow_vector(centroid), narrow(volume), principal, frame);

        let exact = Self::new(shape, mass);
        Self { thickness: exact.thickness.min(2.0 * volume / area), ..exact }
    }

    fn stand_in(&self) -> Option<&StandIn> {
        // Building uses rayon, which may hand this thread another question about this shape. So it is done outside the lock.
        let built = self.stand_in.get().unwrap_or_else(|| {
            let built = StandIn::of(self);
            self.stand_in.get_or_init(|| built)
        });
        built.as_ref()
    }

    fn convex_stand_in(&self) -> Option<&dyn ParryShape> {
        self.stand_in().map(|it| &*it.typed).filter(|it| it.is_convex())
    }

    fn skin_tolerance(&self) -> f64 {
        ON_SKIN * wide(Real::EPSILON) * self.aabb.min.abs().max(self.aabb.max.abs()).max_element()
    }
}

impl fmt::Debug for ExactShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ExactShape").field("shape", &self.shape).field("aabb", &self.aabb).finish_non_exhaustive()
    }
}

impl From<ExactShape> for SharedShape {
    fn from(shape: ExactShape) -> Self {
        Self::new(shape)
    }
}

fn feature_id(feature: &Feature) -> FeatureId {
    let id = (feature.id & FEATURE_BITS) as u32;
    match feature.kind {
        FeatureKind::Vertex => FeatureId::Vertex(id),
        FeatureKind::Edge => FeatureId::Edge(id),
        FeatureKind::Face => FeatureId::Face(id),
    }
}

impl ParryShape for ExactShape {
    fn compute_local_aabb(&self) -> ParryAabb {
        narrow_aabb(self.aabb.min, self.aabb.max)
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.compute_local_aabb().bounding_sphere()
    }

    fn compute_aabb(&self, pose: &ParryPose) -> ParryAabb {
        note_bounded(self);
        let Ok(pose) = pose_from_parry(pose) else { return self.compute_local_aabb().transform_by(pose) };
        let (upright, rough) = (self.aabb.transformed(pose), self.shape.rough_box(pose));
        narrow_aabb(upright.min.max(rough.min), upright.max.min(rough.max))
    }

    fn clone_dyn(&self) -> Box<dyn ParryShape> {
        Box::new(self.clone())
    }

    /// A mesh can be scaled, and so can a ball, a box, and what was made from a shape of parry's. Other solids cannot.
    fn scale_dyn(&self, scale: Vector, subdivisions: u32) -> Option<Box<dyn ParryShape>> {
        if scale == Vector::ONE {
            return Some(self.clone_dyn());
        }
        if let (None, Some(mesh)) = (&self.original, Mesh::of(&self.shape)) {
            return Some(Box::new(Self::from_mesh(mesh.scaled(wide_vector(scale)).ok()?)));
        }
        let twin =
            || self.convex_stand_in().filter(|it| matches!(it.shape_type(), ShapeType::Ball | ShapeType::Cuboid));
        let scaled = self.original.as_deref().or_else(twin)?.scale_dyn(scale, subdivisions)?;
        Some(Box::new(Self::from_parry(&*scaled).ok()?))
    }

    fn mass_properties(&self, density: Real) -> MassProperties {
        let MassProperties { local_com, principal_inertia_local_frame: frame, .. } = self.mass;
        let (mass, inertia) = (self.mass.mass() * density, self.mass.principal_inertia() * density);
        MassProperties::with_principal_inertia_frame(local_com, mass, inertia, frame)
    }

    /// Parry downcasts by this, so it must not name the stand-in.
    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        self.stand_in().map_or(TypedShape::Custom(self), |it| it.typed.as_typed_shape())
    }

    fn ccd_thickness(&self) -> Real {
        narrow(0.5 * self.thickness)
    }

    fn ccd_angular_thickness(&self) -> Real {
        narrow(std::f64::consts::FRAC_PI_4)
    }

    fn is_convex(&self) -> bool {
        self.convex_stand_in().is_some()
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        self.convex_stand_in()?.as_support_map()
    }

    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, Real)> {
        self.stand_in()?.touched.as_polygonal_feature_map()
    }

    fn as_composite_shape(&self) -> Option<&(dyn CompositeShape + Sync)> {
        if may_be_nested(self) { None } else { self.stand_in()?.touched.as_composite_shape() }
    }

    fn feature_normal_at_point(&self, _: u32, _: FeatureId, point: Vector) -> Option<Vector> {
        self.shape.project(Pose::IDENTITY, wide_vector(point)).ok().map(|foot| narrow_vector(foot.normal))
    }
}

impl RayCast for ExactShape {
    fn cast_local_ray_and_get_normal(&self, ray: &Ray, max_time: Real, solid: bool) -> Option<RayIntersection> {
        if solid && self.contains_local_point(ray.origin) {
            return Some(RayIntersection::new(0.0, Vector::ZERO, FeatureId::Unknown));
        }
        let (origin, direction) = (wide_vector(ray.origin), wide_vector(ray.dir));
        let speed = direction.length();
        let hit = self.shape.cast_ray(Pose::IDENTITY, origin, direction, wide(max_time) * speed).ok()??;

        // Parry's normals face the ray, also from inside.
        let normal = if hit.normal.dot(direction) > 0.0 { -hit.normal } else { hit.normal };
        let found = RayIntersection::new(narrow(hit.distance / speed), narrow_vector(normal), feature_id(&hit.feature));
        Some(found.with_subshape(hit.feature.part_index as u32))
    }
}

impl PointQuery for ExactShape {
    fn project_local_point(&self, point: Vector, solid: bool) -> PointProjection {
        let (found, _) = self.project_local_point_and_get_feature(point);
        if solid && found.is_inside { PointProjection { point, ..found } } else { found }
    }

    /// As in parry, the skin belongs to the inside.
    fn project_local_point_and_get_feature(&self, point: Vector) -> (PointProjection, FeatureId) {
        match self.shape.project(Pose::IDENTITY, wide_vector(point)) {
            Ok(foot) => {
                let found = PointProjection::new(foot.distance <= self.skin_tolerance(), narrow_vector(foot.point));
                (found.with_subshape(foot.feature.part_index as u32), feature_id(&foot.feature))
            }
            // Parry has no way to say that there is no answer.
            Err(_) => (PointProjection::new(false, Vector::NAN), FeatureId::Unknown),
        }
    }

    fn contains_local_point(&self, point: Vector) -> bool {
        let in_box = self.aabb.distance(&Aabb::from_points([wide_vector(point)])) <= self.skin_tolerance();
        in_box && self.project_local_point(point, true).is_inside
    }
}
