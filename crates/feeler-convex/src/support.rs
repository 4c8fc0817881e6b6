//! What the queries ask of a shape, and the shape that borrows its vertices.

use crate::body::{Body, Core};
use crate::error::{ConvexError, check_dimension, check_points};
use feeler_geom::{Aabb, DVec3};

/// A convex shape, told by the farthest point of its *core* in each direction, and a margin that rounds that core.
///
/// An implementation of your own is treated as curved. If it returns a point or a margin that is not finite, or is
/// beyond 1e40, the answer is marked incomplete.
///
/// ```
/// use feeler_convex::{Convex, DVec3, Pose, SupportMap, distance};
///
/// /// All the space that a shape passes through on a straight move.
/// struct Swept(Convex, DVec3);
///
/// impl SupportMap for Swept {
///     fn support(&self, direction: DVec3) -> DVec3 {
///         self.0.support(direction) + if direction.dot(self.1) > 0.0 { self.1 } else { DVec3::ZERO }
///     }
///     fn margin(&self) -> f64 {
///         self.0.margin()
///     }
/// }
///
/// let path = Swept(Convex::sphere(1.0)?, DVec3::new(10.0, 0.0, 0.0));
/// let post = Convex::point(DVec3::new(4.0, 3.0, 0.0))?;
/// assert!((distance(&path, Pose::IDENTITY, &post, Pose::IDENTITY).distance - 2.0).abs() < 1e-9);
/// # Ok::<(), feeler_convex::ConvexError>(())
/// ```
pub trait SupportMap {
    /// A point of the core that is farthest in a unit `direction`, both in the shape's own frame.
    fn support(&self, direction: DVec3) -> DVec3;

    /// The shape is all points within this distance of the core. Rounding by a margin is exact and costs nothing.
    fn margin(&self) -> f64 {
        0.0
    }

    /// How the kernel reads this crate's own shapes. It is no part of the API.
    #[doc(hidden)]
    fn body(&self) -> Option<Body<'_>> {
        None
    }
}

impl<T: SupportMap + ?Sized> SupportMap for &T {
    fn support(&self, direction: DVec3) -> DVec3 {
        (**self).support(direction)
    }

    fn margin(&self) -> f64 {
        (**self).margin()
    }

    #[inline(always)]
    fn body(&self) -> Option<Body<'_>> {
        (**self).body()
    }
}

/// The convex hull of borrowed points, with nothing built: for vertices that move every frame, such as those of a
/// finite element. Each step of a query reads them all.
#[derive(Clone, Copy, Debug)]
pub struct Vertices<'a> {
    points: &'a [DVec3],
    margin: f64,
    center: DVec3,
    reach: f64,
}

impl<'a> Vertices<'a> {
    /// Checks that there is a point, and that all are finite and within 1e40.
    pub fn new(points: &'a [DVec3]) -> Result<Self, ConvexError> {
        check_points(points)?;
        let bounds = Aabb::from_points(points.iter().copied());
        let reach = bounds.min.abs().max(bounds.max.abs()).max_element();
        Ok(Self { points, margin: 0.0, center: bounds.center(), reach })
    }

    /// All points within `margin` of this shape.
    pub fn rounded(self, margin: f64) -> Result<Self, ConvexError> {
        let margin = check_dimension("margin", self.margin + check_dimension("margin", margin)?)?;
        Ok(Self { margin, ..self })
    }
}

impl SupportMap for Vertices<'_> {
    fn support(&self, direction: DVec3) -> DVec3 {
        self.points[farthest(self.points, direction)]
    }

    fn margin(&self) -> f64 {
        self.margin
    }

    #[inline(always)]
    fn body(&self) -> Option<Body<'_>> {
        Some(Body { core: Core::Slice(self.points), margin: self.margin, center: self.center, reach: self.reach })
    }
}

/// The first of the points that are farthest in a direction.
pub(crate) fn farthest(points: &[DVec3], direction: DVec3) -> usize {
    let (mut best, mut top) = (0, f64::NEG_INFINITY);
    for (index, point) in points.iter().enumerate() {
        let height = point.dot(direction);
        best = std::hint::select_unpredictable(height > top, index, best);
        top = if height > top { height } else { top };
    }
    best
}
