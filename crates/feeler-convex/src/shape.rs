//! The built-in convex shapes.

use crate::body::{Body, Core};
use crate::error::{ConvexError, check_dimension, check_points};
use crate::hull::{Hull, Polytope, convex_hull};
use crate::support::SupportMap;
use fearless_simd::{Level, dispatch};
use feeler_geom::{Aabb, DVec3, Pose};
use std::sync::Arc;

/// A convex shape: a *core*, rounded by a margin that may be zero. It is cheap to clone, and `Send + Sync`.
///
/// Shapes with dimensions are centred on the origin, with their axis along z. A dimension may be zero: a cylinder
/// without height is a disc. Every constructor refuses negative dimensions, and numbers that are not finite or lie
/// beyond 1e40.
#[derive(Clone, Debug)]
pub struct Convex {
    form: Form,
    margin: f64,
    center: DVec3,
    reach: f64,
}

#[derive(Clone, Debug)]
enum Form {
    Point(DVec3),
    Segment([DVec3; 2]),
    Cuboid(DVec3),
    Cylinder { half_height: f64, radius: f64 },
    Cone { half_height: f64, radius: f64 },
    Ellipsoid(DVec3),
    Hull(Arc<Hull>),
}

impl Convex {
    fn new(form: Form, low: DVec3, high: DVec3) -> Self {
        Self { form, margin: 0.0, center: 0.5 * (low + high), reach: low.abs().max(high.abs()).max_element() }
    }

    fn centred(form: Form, half: DVec3) -> Self {
        Self::new(form, -half, half)
    }

    /// A single point.
    pub fn point(point: DVec3) -> Result<Self, ConvexError> {
        check_points(&[point])?;
        Ok(Self::new(Form::Point(point), point, point))
    }

    /// The segment between two points, which may coincide.
    pub fn segment(start: DVec3, end: DVec3) -> Result<Self, ConvexError> {
        check_points(&[start, end])?;
        Ok(Self::new(Form::Segment([start, end]), start.min(end), start.max(end)))
    }

    /// The triangle with these corners, which may be collinear.
    pub fn triangle(a: DVec3, b: DVec3, c: DVec3) -> Result<Self, ConvexError> {
        Self::hull(&[a, b, c])
    }

    /// A box. Its vertex `i` is on the positive side in x, y and z where bits 0, 1 and 2 of `i` are set.
    #[doc(alias = "box")]
    pub fn cuboid(half_extents: DVec3) -> Result<Self, ConvexError> {
        let half = check_three("half extent", half_extents)?;
        Ok(Self::centred(Form::Cuboid(half), half))
    }

    /// A ball: a point with a margin.
    pub fn sphere(radius: f64) -> Result<Self, ConvexError> {
        Self::point(DVec3::ZERO)?.rounded(check_dimension("radius", radius)?)
    }

    /// The segment from `-half_height` to `half_height` on the z axis, with a margin.
    pub fn capsule(half_height: f64, radius: f64) -> Result<Self, ConvexError> {
        let half = check_dimension("half height", half_height)?;
        Self::segment(DVec3::new(0.0, 0.0, -half), DVec3::new(0.0, 0.0, half))?
            .rounded(check_dimension("radius", radius)?)
    }

    /// A solid cylinder.
    pub fn cylinder(half_height: f64, radius: f64) -> Result<Self, ConvexError> {
        let (half_height, radius) = (check_dimension("half height", half_height)?, check_dimension("radius", radius)?);
        Ok(Self::centred(Form::Cylinder { half_height, radius }, DVec3::new(radius, radius, half_height)))
    }

    /// A solid cone with its base at `-half_height` and its apex at `half_height`.
    pub fn cone(half_height: f64, radius: f64) -> Result<Self, ConvexError> {
        let (half_height, radius) = (check_dimension("half height", half_height)?, check_dimension("radius", radius)?);
        Ok(Self::centred(Form::Cone { half_height, radius }, DVec3::new(radius, radius, half_height)))
    }

    /// A solid ellipsoid with these radii along x, y and z.
    pub fn ellipsoid(radii: DVec3) -> Result<Self, ConvexError> {
        let radii = check_three("radius", radii)?;
        Ok(Self::centred(Form::Ellipsoid(radii), radii))
    }

    /// The convex hull of at least one point. They may be flat, collinear or repeated.
    pub fn hull(points: &[DVec3]) -> Result<Self, ConvexError> {
        let polytope = convex_hull(points)?;
        let bounds = Aabb::from_points(polytope.vertices.iter().copied());
        Ok(Self::new(Form::Hull(Arc::new(Hull::new(polytope))), bounds.min, bounds.max))
    }

    /// All points within `margin` of this shape.
    pub fn rounded(self, margin: f64) -> Result<Self, ConvexError> {
        let margin = check_dimension("margin", self.margin + check_dimension("margin", margin)?)?;
        Ok(Self { margin, ..self })
    }

    /// The smallest box along the world's axes that holds the shape in this pose, margin included.
    pub fn bounding_box(&self, pose: Pose) -> Aabb {
        let back = pose.rotation().conjugate();
        let sides = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        Aabb::from_points(sides.map(|side| pose.transform_point(self.support(back * side)))).grown(self.margin)
    }

    #[inline(always)]
    fn core(&self) -> Core<'_> {
        match &self.form {
            Form::Point(point) => Core::Point(point),
            Form::Segment(ends) => Core::Segment(ends),
            Form::Cuboid(half) => Core::Cuboid(half),
            &Form::Cylinder { half_height, radius } => Core::Cylinder { half_height, radius },
            &Form::Cone { half_height, radius } => Core::Cone { half_height, radius },
            Form::Ellipsoid(radii) => Core::Ellipsoid { radii, peeled: 0.0 },
            Form::Hull(hull) => Core::Hull(hull),
        }
    }
}

fn check_three(name: &'static str, v: DVec3) -> Result<DVec3, ConvexError> {
    Ok(DVec3::new(check_dimension(name, v.x)?, check_dimension(name, v.y)?, check_dimension(name, v.z)?))
}

impl SupportMap for Convex {
    fn support(&self, direction: DVec3) -> DVec3 {
        let direction = direction.normalize_or(DVec3::X);
        dispatch!(Level::new(), simd => self.core().support(simd, direction).0)
    }

    #[inline]
    fn margin(&self) -> f64 {
        self.margin
    }

    #[inline(always)]
    fn body(&self) -> Option<Body<'_>> {
        let mut body = Body { core: self.core(), margin: self.margin, center: self.center, reach: self.reach };
        if let Core::Ellipsoid { radii, peeled } = &mut body.core {
            // A ball of the least radius of curvature rolls freely inside, so the ellipsoid is a smaller convex core
            // with that margin. The rounder it is, the less is left to approximate.
            let (least, most) = (radii.min_element(), radii.max_element());
            *peeled = if most > 0.0 { least * (least / most) } else { 0.0 };
            body.margin += *peeled;
        }
        Some(body)
    }
}

/// The core of a [`Convex`], which [`SupportMap::margin`] rounds. A sphere is a point, and a capsule a segment.
#[derive(Clone, Copy, Debug)]
pub enum Kind<'a> {
    /// A single point.
    Point(DVec3),
    /// The segment between two points.
    Segment([DVec3; 2]),
    /// A box about the origin.
    Cuboid {
        /// Half its size along each axis.
        half_extents: DVec3,
    },
    /// A cylinder about the z axis.
    Cylinder {
        /// Half its length.
        half_height: f64,
        /// Its radius.
        radius: f64,
    },
    /// A cone about the z axis.
    Cone {
        /// Half the way from its base to its tip.
        half_height: f64,
        /// The radius of its base.
        radius: f64,
    },
    /// An ellipsoid about the origin.
    Ellipsoid {
        /// Its half-axes.
        radii: DVec3,
    },
    /// The hull of some points.
    Hull(&'a Polytope),
}

impl Convex {
    /// What its core is.
    pub fn kind(&self) -> Kind<'_> {
        match self.form {
            Form::Point(point) => Kind::Point(point),
            Form::Segment(ends) => Kind::Segment(ends),
            Form::Cuboid(half_extents) => Kind::Cuboid { half_extents },
            Form::Cylinder { half_height, radius } => Kind::Cylinder { half_height, radius },
            Form::Cone { half_height, radius } => Kind::Cone { half_height, radius },
            Form::Ellipsoid(radii) => Kind::Ellipsoid { radii },
            Form::Hull(ref hull) => Kind::Hull(&hull.polytope),
        }
    }
}
