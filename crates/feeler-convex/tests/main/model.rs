//! Shapes as plain numbers, with closed forms that share no code with the kernel.

use feeler_convex::{Convex, DVec3, Pose};

#[derive(Clone, Debug)]
pub enum Core {
    Points(Vec<DVec3>),
    Cuboid(DVec3),
    /// Half height and radius.
    Cylinder(f64, f64),
    Cone(f64, f64),
    Ellipsoid(DVec3),
}

#[derive(Clone, Debug)]
pub struct Model {
    pub core: Core,
    pub margin: f64,
    pub pose: Pose,
}

impl Core {
    /// The vertices of a polytope, numbered as the kernel's weights are.
    pub fn vertices(&self) -> Option<Vec<DVec3>> {
        let corner = |i: usize| DVec3::from_array([1, 2, 4].map(|bit| if i & bit == 0 { -1.0 } else { 1.0 }));
        match self {
            Self::Points(points) => Some(points.clone()),
            Self::Cuboid(half) => Some((0..8).map(|i| half * corner(i)).collect()),
            _ => None,
        }
    }

    pub fn farthest(&self, n: DVec3) -> DVec3 {
        let radial = n.with_z(0.0).normalize_or_zero();
        let best = |points: &[DVec3]| *points.iter().max_by(|p, q| p.dot(n).total_cmp(&q.dot(n))).unwrap();
        match *self {
            Self::Points(ref points) => best(points),
            Self::Cuboid(half) => half * n.signum(),
            Self::Cylinder(h, r) => radial * r + DVec3::Z * h * n.z.signum(),
            Self::Cone(h, r) => best(&[radial * r - DVec3::Z * h, DVec3::Z * h]),
            Self::Ellipsoid(radii) => radii * (radii * n).normalize_or_zero(),
        }
    }

    pub fn scaled(&self, k: f64) -> Self {
        match *self {
            Self::Points(ref points) => Self::Points(points.iter().map(|p| p * k).collect()),
            Self::Cuboid(half) => Self::Cuboid(half * k),
            Self::Cylinder(h, r) => Self::Cylinder(h * k, r * k),
            Self::Cone(h, r) => Self::Cone(h * k, r * k),
            Self::Ellipsoid(radii) => Self::Ellipsoid(radii * k),
        }
    }

    /// How far a point is outside a cylinder or a cone, from its profile.
    pub fn outside_profile(&self, p: DVec3) -> Option<f64> {
        let (h, below, above) = match *self {
            Self::Cylinder(h, r) => (h, r, r),
            Self::Cone(h, r) => (h, r, 0.0),
            _ => return None,
        };
        let p = DVec3::new(p.truncate().length(), 0.0, p.z);
        let corners = [(0.0, -h), (below, -h), (above, h), (0.0, h)].map(|(x, z)| DVec3::new(x, 0.0, z));
        let to_side = |side: &[DVec3]| {
            let along = side[1] - side[0];
            let share = (p - side[0]).dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
            p.distance(side[0] + along * share.clamp(0.0, 1.0))
        };
        let inside = p.z.abs() < h && p.x <= below + (above - below) * (p.z + h) / (2.0 * h);
        Some(if inside { 0.0 } else { corners.windows(2).map(to_side).fold(f64::INFINITY, f64::min) })
    }
}

impl Model {
    pub fn bare(&self) -> Convex {
        match self.core {
            Core::Points(ref points) => match points[..] {
                [point] => Convex::point(point),
                [start, end] => Convex::segment(start, end),
                [a, b, c] => Convex::triangle(a, b, c),
                _ => Convex::hull(points),
            },
            Core::Cuboid(half) => Convex::cuboid(half),
            Core::Cylinder(h, r) => Convex::cylinder(h, r),
            Core::Cone(h, r) => Convex::cone(h, r),
            Core::Ellipsoid(radii) => Convex::ellipsoid(radii),
        }
        .unwrap()
    }

    pub fn shape(&self) -> Convex {
        self.bare().rounded(self.margin).unwrap()
    }

    /// A farthest point in a unit direction of the world.
    pub fn farthest(&self, n: DVec3) -> DVec3 {
        self.pose.transform_point(self.core.farthest(self.pose.rotation().inverse() * n)) + n * self.margin
    }

    /// The largest coordinate that the shape or its pose involves.
    pub fn reach(&self) -> f64 {
        let sides = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let own = sides.map(|side| self.core.farthest(side).abs().max_element()).fold(0.0, f64::max);
        (own + self.margin).max(self.pose.translation().abs().max_element())
    }
}
