//! The block and the trough. Both are free, and there is no gravity. The block starts to turn about the trough's axis,
//! which is y, and only the contact keeps it on its circle.

use crate::elastic::{Body, Material};
use crate::world::{Outcome, Sample, Search, Settings, World};
use feeler_geom::DVec3;

/// In radians per second.
const SPIN: f64 = 1.0;
pub const DURATION: f64 = 1.6;
const TIME_STEP: f64 = 2.5e-4;
const PENALTY: f64 = 4e3;
const REACH: f64 = 0.01;
const STEPS_PER_FRAME: usize = 100;

/// Of the trough's inner face. It spans this angle to either side of its lowest line.
const RADIUS: f64 = 1.0;
const HALF_ANGLE: f64 = 1.1;
const START_ANGLE: f64 = -0.8;
const TROUGH: Material = Material { young: 2.1e7, poisson: 0.3, density: 7850.0 };
const BLOCK: Material = Material { young: 2e5, poisson: 0.3, density: 1000.0 };

/// The most that the two searches may differ by, in metres and as a share of the kinetic energy. They round differently.
const SAME: f64 = 1e-8;

/// A point at an angle from the lowest line, a place along the axis, and a distance from it.
fn polar(angle: f64, y: f64, radius: f64) -> DVec3 {
    DVec3::new(radius * angle.sin(), y, -radius * angle.cos())
}

pub struct Slide {
    /// For each step, also the centres of the block and the trough.
    pub samples: Vec<(Sample, [DVec3; 2])>,
    /// The nodes of both bodies, every so many steps.
    pub frames: Vec<[Vec<DVec3>; 2]>,
    pub quads: [Vec<[u32; 4]>; 2],
    /// How far the block has turned about its own centre.
    turn: f64,
    seconds: f64,
}

impl Slide {
    pub fn run(search: Search, seconds: f64) -> Outcome<Self> {
        let trough = Body::new([32, 2, 2], TROUGH, |at| {
            polar(HALF_ANGLE * (2.0 * at.x - 1.0), 0.5 * at.y - 0.25, RADIUS + 0.25 * (1.0 - at.z))
        });
        // The block's sole is curved to fit, just clear of the trough's facets, and off its middle.
        let mut block = Body::new([4, 3, 2], BLOCK, |at| {
            polar(START_ANGLE + 0.25 * (at.x - 0.5), 0.2 * at.y - 0.09, RADIUS - 0.001 - 0.12 * at.z)
        });
        block.velocities = block.positions.iter().map(|&place| (DVec3::NEG_Y * SPIN).cross(place)).collect();

        let heading = |block: &Body| (block.positions[4] - block.positions[0]).with_y(0.0);
        let (start, quads) = (heading(&block), [block.quads.clone(), trough.quads.clone()]);
        let mut world =
            World::new([block, trough], Settings { search, time_step: TIME_STEP, penalty: PENALTY, reach: REACH })?;
        let (mut samples, mut frames) = (Vec::new(), Vec::new());
        for step in 0..(seconds / TIME_STEP).round() as usize {
            if step.is_multiple_of(STEPS_PER_FRAME) {
                frames.push(world.bodies.each_ref().map(|body| body.positions.clone()));
            }
            let centers = world.bodies.each_ref().map(|body| body.mean(&body.positions));
            samples.push((world.step()?, centers));
        }
        Ok(Self { samples, frames, quads, turn: start.angle_between(heading(&world.bodies[0])), seconds })
    }

    pub fn turn(&self) -> f64 {
        self.turn
    }

    fn most(&self, value: impl Fn(&Sample) -> f64) -> f64 {
        self.samples.iter().map(|(sample, _)| value(sample)).fold(0.0, f64::max)
    }

    pub fn most_pressed(&self) -> usize {
        self.most(|sample| sample.pressed as f64) as usize
    }

    pub fn deepest(&self) -> f64 {
        self.most(|sample| sample.deepest)
    }

    /// How far the total energy strays, as a share of it.
    pub fn energy_drift(&self) -> f64 {
        let total = |sample: &Sample| sample.kinetic + sample.stored;
        self.most(|sample| (total(sample) / total(&self.samples[0].0) - 1.0).abs())
    }

    pub fn search_micros(&self) -> f64 {
        1e6 * self.samples.iter().map(|(sample, _)| sample.search.as_secs_f64()).sum::<f64>()
            / self.samples.len() as f64
    }

    /// The most that the block's centre differs from another run's, and the same for the kinetic energy, as a share.
    pub fn differences(&self, other: &Self) -> [f64; 2] {
        self.samples.iter().zip(&other.samples).fold([0.0; 2], |[path, energy], (own, other)| {
            [own.1[0].distance(other.1[0]).max(path), (own.0.kinetic / other.0.kinetic - 1.0).abs().max(energy)]
        })
    }

    pub fn check(&self, brute: &Self) {
        let [path, energy] = self.differences(brute);
        assert!(path < SAME && energy < SAME, "the searches differ by {path} m and {energy} of the energy");
        assert!(self.energy_drift() < 0.005, "the energy strays by {}", self.energy_drift());
        assert!(self.most_pressed() >= 8 && self.deepest() < 0.5 * REACH, "the sole does not bear on the trough");

        // The block follows the trough, which recoils a little.
        let [block, trough] = self.samples[0].1;
        for (_, centers) in &self.samples {
            let radius = (centers[0] - (centers[1] - trough)).with_y(0.0).length();
            assert!((radius - block.with_y(0.0).length()).abs() < REACH, "the block is {radius} from the axis");
        }
        assert!((self.turn / (SPIN * self.seconds) - 1.0).abs() < 0.1, "the block has turned by {}", self.turn);
    }
}
