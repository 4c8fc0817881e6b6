//! Grains in a box under a lid (Montanari 5.3). Lengths are in millimetres, and times in seconds.

use super::dynamics::{Rigid, World};
use super::shapes::{block, grain};
use feeler_geom::Rng;
use feeler_scene::{BodyId, DVec3, Groups, Pose, Query, Scene, Shape};
use std::error::Error;

/// The radii of the grains' bounding spheres, and their shares of the count: Table 5.3.
const SIZES: [(f64, f64); 3] = [(0.355, 0.07), (0.25, 0.76), (0.175, 0.17)];
/// With so many levels, a grain has 320 triangles. Their sides are about as long as in the thesis's fine mesh.
pub const FINE: u32 = 2;
/// Bodies push each other from this distance on, and still do when they have sunk in as far.
pub const REACH: f64 = 0.005;
const TIME_STEP: f64 = 2.5e-5;
/// No grain falls faster than this, so that none sinks in by more than a contact reaches.
const TOP_SPEED: f64 = 60.0;
const GRAVITY: f64 = 9810.0;
const WALL: f64 = 0.75;
const WALLS: u32 = 1;

pub struct Pack {
    pub world: World,
    pub grains: Vec<BodyId>,
    pub lid: BodyId,
    /// The inner width of the box, whose floor is at z = 0.
    pub width: f64,
    grain_volume: f64,
}

/// Spheres that do not overlap, each dropped onto those before at the lowest of a few places.
fn pile(radii: &[f64], width: f64, rng: &mut Rng) -> Vec<DVec3> {
    let mut centers: Vec<DVec3> = Vec::new();
    for &radius in radii {
        let drop = |_| {
            let place = rng.in_cube(0.5 * width - radius).with_z(0.0);
            let resting = |(other, other_radius): (&DVec3, &f64)| {
                let rise_sq = (radius + other_radius).powi(2) - other.with_z(0.0).distance_squared(place);
                (rise_sq > 0.0).then(|| other.z + rise_sq.sqrt())
            };
            place.with_z(centers.iter().zip(radii).filter_map(resting).fold(radius, f64::max))
        };
        let lowest = (0..100).map(drop).min_by(|a, b| a.z.total_cmp(&b.z));
        centers.extend(lowest);
    }
    centers
}

impl Pack {
    pub fn query() -> Query {
        Query::within(0.0).margins(0.5 * REACH, 0.5 * REACH).max_depth(REACH)
    }

    /// A grain has `20 * 4^levels` triangles.
    pub fn new(count: usize, levels: u32, seed: u64) -> Result<Self, Box<dyn Error>> {
        let mut world = World::new(Scene::new(Self::query())?, TIME_STEP);
        (world.gravity, world.damping, world.drag) = (DVec3::NEG_Z * GRAVITY, 0.3, GRAVITY / TOP_SPEED);
        let (mut rng, width) = (Rng::new(seed), (0.48 * (count as f64).cbrt()).max(1.0));

        let [large, small] = [0, 2].map(|size| (SIZES[size].1 * count as f64).round() as usize);
        let mut sizes = [vec![0; large], vec![1; count - large - small], vec![2; small]].concat();
        (1..count).for_each(|at| sizes.swap(at, rng.below(at + 1)));
        let radii: Vec<_> = sizes.iter().map(|&size| SIZES[size].0 + REACH).collect();
        let centers = pile(&radii, width, &mut rng);
        let top = centers.iter().zip(&radii).fold(0.0, |top, (center, radius)| (center.z + radius).max(top));

        let kind = |&(radius, _): &(f64, f64)| grain(radius, levels).map(|mesh| (mesh.volume(), Shape::from(mesh)));
        let kinds = SIZES.iter().map(kind).collect::<Result<Vec<_>, _>>()?;
        // All have the mass of the commonest, or a small one would get springs too soft for the load that it carries.
        let (mut grains, mut grain_volume, mass) = (Vec::new(), 0.0, kinds[1].0);
        for (&size, &center) in sizes.iter().zip(&centers) {
            let (volume, shape) = &kinds[size];
            grains.push(world.add(shape, Pose::new(center, rng.rotation())?, Rigid::free(mass, SIZES[size].0)));
            grain_volume += volume;
        }

        let mut wall = |half: DVec3, center: DVec3, rigid: Rigid| -> Result<_, Box<dyn Error>> {
            let id = world.add(&block(half)?.into(), Pose::from_translation(center)?, rigid);
            world.scene.set_groups(id, Groups::new(WALLS, !WALLS))?;
            Ok(id)
        };
        let outer = 0.5 * width + 2.0 * WALL;
        for side in [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y] {
            let half =
                DVec3::select(side.cmpeq(DVec3::ZERO), DVec3::new(outer, outer, 0.5 * top + WALL), DVec3::splat(WALL));
            wall(half, side * (0.5 * width + WALL) + DVec3::Z * (0.5 * top), Rigid::default())?;
        }
        let plate = DVec3::new(outer, outer, WALL);
        wall(plate, DVec3::NEG_Z * WALL, Rigid::default())?;
        // The lid only sinks, and weighs as much as a layer of solid grain 0.5 thick.
        let sinking = Rigid { lightness: DVec3::Z / (0.5 * width * width), ..Rigid::default() };
        let lid = wall(plate, DVec3::Z * (top + WALL), sinking)?;
        Ok(Self { world, grains, lid, width, grain_volume })
    }

    /// The height of the lid's underside.
    pub fn height(&self) -> f64 {
        self.world.scene.pose(self.lid).map_or(f64::NAN, |pose| pose.translation().z - WALL)
    }

    /// The volume of the voids under the lid, over that of the grains: equation 5.1.
    pub fn void_ratio(&self) -> f64 {
        self.width * self.width * self.height() / self.grain_volume - 1.0
    }

    /// For each grain, how many bodies it touches, walls included.
    pub fn coordination(&self) -> Vec<u32> {
        let mut counts = vec![0; self.world.bodies.len()];
        self.world.scene.contact_pairs().flat_map(|(bodies, _)| bodies).for_each(|body| counts[body.index()] += 1);
        counts.truncate(self.grains.len());
        counts
    }

    /// The mean speed of the grains, or that of the lid if it is more, as a share of the top speed.
    pub fn unrest(&self) -> f64 {
        let speed = |body: &BodyId| self.world.bodies[body.index()].1.velocity.length();
        (self.grains.iter().map(speed).sum::<f64>() / self.grains.len() as f64).max(speed(&self.lid)) / TOP_SPEED
    }
}
