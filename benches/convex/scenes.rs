//! Pairs of shapes about a unit in size, each in seeded random poses.

use feeler_convex::{Convex, DVec3, Pose, distance};
use feeler_geom::Rng;

pub const POSES: usize = 2000;

#[derive(Clone)]
pub enum Model {
    Cuboid(DVec3),
    Cylinder { half_height: f64, radius: f64 },
    Cone { half_height: f64, radius: f64 },
    Hull(Vec<DVec3>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// Centres from 2.5 to 4 apart.
    Apart,
    /// Then moved together along the normal, to a gap of 1e-4.
    Near,
    /// Or further, by 0.01 to 0.3 beyond contact.
    Overlapping,
}

#[derive(Clone)]
pub struct Scene {
    pub name: String,
    pub models: [Model; 2],
    pub shapes: [Convex; 2],
    pub placement: Placement,
    pub poses: Vec<[Pose; 2]>,
}

impl Model {
    fn shape(&self) -> Convex {
        match *self {
            Self::Cuboid(half) => Convex::cuboid(half),
            Self::Cylinder { half_height, radius } => Convex::cylinder(half_height, radius),
            Self::Cone { half_height, radius } => Convex::cone(half_height, radius),
            Self::Hull(ref points) => Convex::hull(points),
        }
        .expect("the dimensions are valid")
    }
}

/// Points on the unit sphere, so that each is a vertex.
pub fn hulls(count: usize) -> [Model; 2] {
    let mut rng = Rng::new(count as u64);
    [(); 2].map(|()| Model::Hull((0..count).map(|_| rng.direction()).collect()))
}

impl Scene {
    pub fn new(name: &str, models: &[Model; 2], placement: Placement) -> Self {
        let shapes = models.each_ref().map(Model::shape);
        let mut rng = Rng::new(7);
        let at = |translation, rotation| Pose::new(translation, rotation).expect("the pose is valid");
        let mut place = |_| {
            let a = rng.pose(1.0);
            let b = at(a.translation() + rng.direction() * rng.range(2.5, 4.0), rng.rotation());
            let found = distance(&shapes[0], a, &shapes[1], b);
            let depth = rng.range(0.01, 0.3);
            let shift = match placement {
                Placement::Apart => 0.0,
                Placement::Near => found.distance - 1e-4,
                Placement::Overlapping => found.distance + depth,
            };
            [a, at(b.translation() - found.axis.expect("the shapes start apart") * shift, b.rotation())]
        };
        let poses = (0..POSES).map(&mut place).collect();
        let label = ["apart", "near", "depth"][placement as usize];
        Self { name: format!("{name}/{label}"), models: models.clone(), shapes, placement, poses }
    }
}

pub fn all() -> Vec<Scene> {
    let sizes = [(0.8, 0.5), (0.5, 0.7)];
    let pairs = [
        ("box", [DVec3::new(0.5, 0.7, 0.6), DVec3::new(0.8, 0.4, 0.5)].map(Model::Cuboid)),
        ("hull-8", hulls(8)),
        ("hull-32", hulls(32)),
        ("hull-256", hulls(256)),
        ("hull-2048", hulls(2048)),
        ("cylinder", sizes.map(|(half_height, radius)| Model::Cylinder { half_height, radius })),
        ("cone", sizes.map(|(half_height, radius)| Model::Cone { half_height, radius })),
    ];
    let placements = [Placement::Apart, Placement::Near, Placement::Overlapping];
    pairs.iter().flat_map(|(name, models)| placements.map(|placement| Scene::new(name, models, placement))).collect()
}
