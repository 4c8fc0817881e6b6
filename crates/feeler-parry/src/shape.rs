//! One of our shapes as one of parry's.

use crate::{ConvertError, pose_from_parry, pose_to_parry, shape_from_parry};
use feeler_brep::Solid;
use feeler_contact::{Feature, FeatureKind, Pose, Shape, ShapeError};
use feeler_mesh::Mesh;
use parry3d_f64::bounding_volume::{Aabb, BoundingSphere};
use parry3d_f64::mass_properties::MassProperties;
use parry3d_f64::math::{Matrix, Pose as ParryPose, Vector};
use parry3d_f64::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use parry3d_f64::shape::{FeatureId, Shape as ParryShape, ShapeType, SharedShape, TypedShape};

/// The mass comes from triangles that lie within this share of a solid's size of its faces.
const DEFLECTION: f64 = 1e-4;
/// Parry packs a feature's number into this many bits.
pub(crate) const FEATURE_BITS: u64 = (1 << 30) - 1;

/// A Feeler shape with mass properties, as a custom parry shape. It only collides under a [`Dispatcher`](crate::Dispatcher).
#[derive(Clone, Debug)]
pub struct ExactShape {
    shape: Shape,
    aabb: Aabb,
    /// At unit density.
    mass: MassProperties,
    thickness: f64,
}

impl ExactShape {
    /// Any shape, with its mass properties at unit density.
    pub fn new(shape: Shape, mass: MassProperties) -> Self {
        let aabb = shape.bounding_box(Pose::IDENTITY);
        let aabb = Aabb::new(aabb.min, aabb.max);
        Self { shape, aabb, mass, thickness: thickness(&aabb, mass.mass()) }
    }

    /// A solid. Its mass properties are those of a fine tessellation, and right to about a thousandth; a sheet has none.
    pub fn from_solid(solid: &Solid) -> Result<Self, ConvertError> {
        let triangles = solid.tessellate(DEFLECTION * solid.bounding_box(Pose::IDENTITY).size().length())?;
        let mass = triangles.centroid().map_or_else(MassProperties::default, |centroid| {
            MassProperties::with_inertia_matrix(centroid, triangles.volume(), triangles.inertia())
        });
        Ok(Self::new(solid.shape(), mass).thinner(triangles.volume(), triangles.area()))
    }

    /// A mesh. It has mass only if it is closed.
    pub fn from_mesh(mesh: Mesh) -> Self {
        let (mass, area) = (if mesh.is_closed() { mass_of(&mesh) } else { MassProperties::default() }, mesh.area());
        Self::new(mesh.into(), mass).thinner(mass.mass(), area)
    }

    /// One of parry's shapes, converted once. Otherwise the dispatcher converts it for each partner.
    pub fn from_parry(shape: &dyn ParryShape) -> Result<Self, ConvertError> {
        Ok(Self::new(shape_from_parry(shape)?, shape.mass_properties(1.0)))
    }

    /// Several placed shapes as one, whose masses add up.
    pub fn compound(parts: impl IntoIterator<Item = (Self, Pose)>) -> Result<Self, ShapeError> {
        let parts: Vec<_> = parts.into_iter().collect();
        let shape = Shape::compound(parts.iter().map(|(part, pose)| (part.shape.clone(), *pose, "")))?;
        let mass = parts.iter().map(|(part, pose)| part.mass.transform_by(&pose_to_parry(*pose))).sum();
        let thickness = parts.iter().map(|(part, _)| part.thickness).fold(f64::MAX, f64::min);
        Ok(Self { thickness, ..Self::new(shape, mass) })
    }

    /// The Feeler shape.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// An estimate of how thick its walls are, from its volume and its area.
    pub(crate) fn thickness(&self) -> f64 {
        self.thickness
    }

    fn thinner(self, volume: f64, area: f64) -> Self {
        Self { thickness: if volume > 0.0 { self.thickness.min(2.0 * volume / area) } else { self.thickness }, ..self }
    }
}

/// As thick as a plate that has this volume and the surface of this box. Without volume, it is zero.
pub(crate) fn thickness(aabb: &Aabb, volume: f64) -> f64 {
    let size = aabb.extents();
    if volume > 0.0 {
        (volume / (size.x * size.y + size.y * size.z + size.z * size.x)).min(size.min_element())
    } else {
        0.0
    }
}

/// Sums the tetrahedra from the middle of the mesh to its triangles.
fn mass_of(mesh: &Mesh) -> MassProperties {
    let (middle, square) =
        (mesh.bounding_box(Pose::IDENTITY).center(), |v: Vector| Matrix::from_cols(v * v.x, v * v.y, v * v.z));
    let (mut volume, mut first, mut second) = (0.0, Vector::ZERO, Matrix::ZERO);
    for triangle in mesh.triangles() {
        let [a, b, c] = triangle.map(|corner| mesh.vertices()[corner as usize] - middle);
        let own = a.dot(b.cross(c)) / 6.0;
        volume += own;
        first += (a + b + c) * (own / 4.0);
        second += (square(a) + square(b) + square(c) + square(a + b + c)) * (own / 20.0);
    }
    if volume <= 0.0 {
        return MassProperties::default();
    }
    let (centroid, spread) = (first / volume, second - square(first / volume) * volume);
    let trace = spread.x_axis.x + spread.y_axis.y + spread.z_axis.z;
    MassProperties::with_inertia_matrix(middle + centroid, volume, Matrix::IDENTITY * trace - spread)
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
    fn compute_local_aabb(&self) -> Aabb {
        self.aabb
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.aabb.bounding_sphere()
    }

    fn compute_aabb(&self, pose: &ParryPose) -> Aabb {
        let (upright, Ok(pose)) = (self.aabb.transform_by(pose), pose_from_parry(pose)) else {
            return self.aabb.transform_by(pose);
        };
        let rough = self.shape.rough_box(pose);
        Aabb::new(upright.mins.max(rough.min), upright.maxs.min(rough.max))
    }

    fn clone_dyn(&self) -> Box<dyn ParryShape> {
        Box::new(self.clone())
    }

    /// An exact shape cannot be scaled.
    fn scale_dyn(&self, scale: Vector, _: u32) -> Option<Box<dyn ParryShape>> {
        (scale == Vector::ONE).then(|| self.clone_dyn())
    }

    fn mass_properties(&self, density: f64) -> MassProperties {
        let MassProperties { local_com, principal_inertia_local_frame: frame, .. } = self.mass;
        let (mass, inertia) = (self.mass.mass() * density, self.mass.principal_inertia() * density);
        MassProperties::with_principal_inertia_frame(local_com, mass, inertia, frame)
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Custom(self)
    }

    fn ccd_thickness(&self) -> f64 {
        0.5 * self.thickness
    }

    fn ccd_angular_thickness(&self) -> f64 {
        std::f64::consts::FRAC_PI_4
    }

    fn feature_normal_at_point(&self, _: u32, _: FeatureId, point: Vector) -> Option<Vector> {
        self.shape.project(Pose::IDENTITY, point).ok().map(|foot| foot.normal)
    }
}

impl RayCast for ExactShape {
    fn cast_local_ray_and_get_normal(&self, ray: &Ray, max_time: f64, solid: bool) -> Option<RayIntersection> {
        if solid && self.contains_local_point(ray.origin) {
            return Some(RayIntersection::new(0.0, Vector::ZERO, FeatureId::Unknown));
        }
        let speed = ray.dir.length();
        let hit = self.shape.cast_ray(Pose::IDENTITY, ray.origin, ray.dir, max_time * speed).ok()??;
        // Parry's normals face the ray, also from inside.
        let normal = if hit.normal.dot(ray.dir) > 0.0 { -hit.normal } else { hit.normal };
        let found = RayIntersection::new(hit.distance / speed, normal, feature_id(&hit.feature));
        Some(found.with_subshape(hit.feature.part_index as u32))
    }
}

impl PointQuery for ExactShape {
    fn project_local_point(&self, point: Vector, solid: bool) -> PointProjection {
        let (found, _) = self.project_local_point_and_get_feature(point);
        if solid && found.is_inside { PointProjection { point, ..found } } else { found }
    }

    fn project_local_point_and_get_feature(&self, point: Vector) -> (PointProjection, FeatureId) {
        match self.shape.project(Pose::IDENTITY, point) {
            Ok(foot) => {
                let found = PointProjection::new(foot.distance < 0.0, foot.point);
                (found.with_subshape(foot.feature.part_index as u32), feature_id(&foot.feature))
            }
            // Parry has no way to say that the point is not finite.
            Err(_) => (PointProjection::new(false, Vector::NAN), FeatureId::Unknown),
        }
    }

    fn contains_local_point(&self, point: Vector) -> bool {
        self.aabb.contains_local_point(point) && self.project_local_point(point, true).is_inside
    }
}
