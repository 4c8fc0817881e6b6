//! A convex shape as a [`Shape`]. Two of them go straight to the convex kernel. Against anything else, and for
//! contacts, it needs a boundary, which is built when first asked for.

use crate::kernel::Kernel;
use crate::thresholds::BOUNDARY_TOLERANCE;
use feeler_brep::Solid;
use feeler_contact::Shape;
use feeler_contact::backend::verifier::Sketch;
use feeler_contact::backend::{
    Body, Boundary, BoundaryNode, Children, Engine, Located, Projection, Scratch, ShellPoints, Star, Wire, bodies,
    shape_of,
};
use feeler_convex::{Convex, Kind, Polytope, SupportMap, convex_hull};
use feeler_geom::{Aabb, DVec2, DVec3, Frame, Obb, Pose};
use feeler_mesh::Mesh;
use feeler_nurbs::NurbsSurface;
use std::any::Any;
use std::sync::{Arc, OnceLock};

/// Prepares a convex shape for queries against any other shape.
///
/// Between two convex shapes the distance, the state and the depth come from the convex kernel, right to rounding, and
/// the features of a [`Gap`](feeler_contact::Gap) are both face 0.
pub fn convex_shape(convex: Convex) -> Shape {
    shape_of(Arc::new(ConvexBody { aabb: convex.bounding_box(Pose::IDENTITY), convex, core: OnceLock::new() }))
}

struct ConvexBody {
    convex: Convex,
    aabb: Aabb,
    /// The shape without its margin.
    core: OnceLock<Shape>,
}

pub(crate) fn as_convex(body: &dyn Body) -> Option<&Convex> {
    (body as &dyn Any).downcast_ref::<ConvexBody>().map(|body| &body.convex)
}

fn wire(start: DVec3, end: DVec3) -> Shape {
    shape_of(Arc::new(Wire::new([start, end], 0.0)))
}

fn polytope(hull: &Polytope) -> Shape {
    let faceted =
        (hull.dimension >= 2).then(|| Mesh::new(hull.vertices.clone(), hull.triangles.clone()).ok()).flatten();
    faceted.map_or_else(|| wire(hull.vertices[0], hull.vertices[hull.vertices.len() - 1]), Shape::from)
}

/// The flat ellipse with these half-axes, or the segment that it comes down to.
fn ellipse(center: DVec3, long: DVec3, short: DVec3) -> Shape {
    let rim = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0)];
    let points = rim.iter().flat_map(|&(x, y)| [center, center + long * f64::from(x) + short * f64::from(y)]).collect();
    let weights = (0..18).map(|index| if index / 2 % 2 == 0 { 1.0 } else { 0.5f64.sqrt() }).collect();
    let knots = [[0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4].map(f64::from).to_vec(), vec![0.0, 0.0, 1.0, 1.0]];
    let sheet =
        NurbsSurface::rational([2, 1], knots, points, weights).ok().and_then(|surface| Solid::sheet(surface).ok());
    sheet.map_or_else(|| wire(center - long, center + long), |sheet| sheet.shape())
}

/// A round shape too thin to be a solid is a disc or its axis.
fn round(solid: Result<Solid, feeler_brep::SolidError>, half_height: f64, radius: f64) -> Shape {
    match solid {
        Ok(solid) => solid.shape(),
        Err(_) if radius < half_height => wire(DVec3::NEG_Z * half_height, DVec3::Z * half_height),
        Err(_) => ellipse(DVec3::ZERO, DVec3::X * radius, DVec3::Y * radius),
    }
}

fn core(convex: &Convex) -> Shape {
    match convex.kind() {
        Kind::Point(point) => wire(point, point),
        Kind::Segment([start, end]) => wire(start, end),
        Kind::Hull(hull) => polytope(hull),
        Kind::Cuboid { half_extents } => Solid::cuboid(half_extents).map(|solid| solid.shape()).unwrap_or_else(|_| {
            let sign = |bit: u32| if bit == 0 { -1.0 } else { 1.0 };
            let corners: Vec<_> =
                (0..8).map(|k| half_extents * DVec3::new(sign(k & 1), sign(k & 2), sign(k & 4))).collect();
            polytope(&convex_hull(&corners).expect("the corners of a valid box are valid points"))
        }),
        Kind::Cylinder { half_height, radius } => round(Solid::cylinder(half_height, radius), half_height, radius),
        Kind::Cone { half_height, radius } => round(Solid::cone(half_height, radius), half_height, radius),
        Kind::Ellipsoid { radii } => Solid::ellipsoid(radii).map(|solid| solid.shape()).unwrap_or_else(|_| {
            let mut axes = DVec3::AXES.map(|axis| axis * radii);
            axes.sort_by(|a, b| b.length().total_cmp(&a.length()));
            ellipse(DVec3::ZERO, axes[0], axes[1])
        }),
    }
}

impl ConvexBody {
    #[inline]
    fn core(&self) -> &dyn Boundary {
        // Building uses rayon, which may hand this thread another query on this shape. So it is done outside the lock.
        let built = self.core.get().unwrap_or_else(|| {
            let built = core(&self.convex);
            self.core.get_or_init(|| built)
        });
        let (body, _) = bodies(built).next().expect("a shape has a body");
        body.boundary()
    }
}

impl Body for ConvexBody {
    fn obb(&self) -> Obb {
        // Room for the tolerance of the boundary.
        Obb::from_local(&Frame::IDENTITY, &self.aabb.grown(BOUNDARY_TOLERANCE * self.aabb.size().length()))
    }

    fn bounding_box(&self, pose: Pose) -> Aabb {
        self.convex.bounding_box(pose)
    }

    fn boundary(&self) -> &dyn Boundary {
        if self.convex.margin() == 0.0 { self.core() } else { self }
    }

    fn engine(&self, other: &dyn Body) -> Option<Box<dyn Engine>> {
        as_convex(other).map(|_| Box::new(Kernel::default()) as _)
    }

    fn convex(&self) -> Option<&Convex> {
        Some(&self.convex)
    }

    fn sketch(&self) -> Option<Sketch> {
        let (seeds, radius) = (vec![self.convex.support(DVec3::X)], self.convex.margin());
        Some(Sketch { convex: Some(self.convex.clone()), seeds, radius, ..Sketch::default() })
    }

    fn memory(&self) -> usize {
        let hull = if let Kind::Hull(hull) = self.convex.kind() { 100 * hull.vertices.len() } else { 0 };
        size_of::<Self>() + hull + self.core.get().map_or(0, Shape::memory)
    }
}

/// The core's boundary, with the margin as its rounding.
impl Boundary for ConvexBody {
    fn root(&self) -> u32 {
        self.core().root()
    }

    fn node<'a>(&'a self, node: u32, scratch: &'a mut Scratch) -> BoundaryNode<'a> {
        self.core().node(node, scratch)
    }

    fn children(&self, node: u32) -> Children {
        self.core().children(node)
    }

    fn locate(&self, leaf: u32, point: DVec3, parameters: DVec2) -> Option<Located> {
        self.core().locate(leaf, point, parameters)
    }

    fn star(&self, leaf: u32, point: DVec3, located: &Located, towards: DVec3, star: &mut Star) {
        self.core().star(leaf, point, located, towards, star);
    }

    fn shells(&self) -> &[ShellPoints] {
        self.core().shells()
    }

    fn has_inside(&self) -> bool {
        self.core().has_inside()
    }

    fn skin_radius(&self) -> f64 {
        self.convex.margin()
    }

    fn contains(&self, point: DVec3, nearest: &Projection) -> Option<bool> {
        self.core().contains(point, nearest)
    }
}
