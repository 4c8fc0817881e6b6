//! Clips of the example's pack as it settles, to be replayed by each contender.

use crate::pack::Pack;
use feeler_geom::Rng;
use feeler_scene::diagnostics::{Levels, with_levels};
use feeler_scene::{BodyId, Counters, DVec3, Groups, Pose, Scene, Shape};

const GRAINS: usize = 244;
/// A clip starts every so many steps.
const INTERVAL: usize = 400;
const FRAMES: usize = 30;
/// The first frames of a clip are not timed, since it starts with a jump.
pub const WARM_UP: usize = 5;

/// The pose of each body.
pub type Frame = Vec<Pose>;

pub struct Film {
    pub bodies: Vec<(Shape, Groups)>,
    pub clips: Vec<Vec<Frame>>,
}

/// Settles a pack of 250 bodies. Also returns the pack, and the counters of all its steps.
pub fn record() -> (Film, Pack, Counters) {
    let mut pack = Pack::new(GRAINS, crate::pack::FINE, 1).expect("the pack is valid");
    let (mut clips, mut total) = (Vec::new(), Counters::default());
    while clips.is_empty() || (pack.unrest() > 0.02 && clips.len() < 20) {
        let mut clip = Vec::new();
        for step in 0..INTERVAL {
            pack.world.step().expect("the step is complete");
            let scene = &pack.world.scene;
            total += scene.counters();
            if step + FRAMES >= INTERVAL {
                clip.push(scene.bodies().flat_map(|body| scene.pose(body)).collect());
            }
        }
        clips.push(clip);
    }
    let scene = &pack.world.scene;
    let body = |id| Some((scene.shape(id).ok()?.clone(), scene.groups(id).ok()?));
    (Film { bodies: scene.bodies().filter_map(body).collect(), clips }, pack, total)
}

impl Film {
    /// The first frames of a clip from two thirds of the way through, with copies of the pack side by side. The bodies
    /// are shuffled, so that neighbours in space are not neighbours in memory.
    pub fn tiled(&self, copies: usize, frames: usize) -> Self {
        let (count, side) = (self.bodies.len(), (copies as f64).cbrt().ceil() as usize);
        let (mut order, mut rng): (Vec<_>, _) = ((0..copies * count).collect(), Rng::new(2));
        (1..order.len()).for_each(|at| order.swap(at, rng.below(at + 1)));
        let shift =
            |copy: usize| DVec3::from([copy % side, copy / side % side, copy / side / side].map(|k| 12.0 * k as f64));
        let moved = |pose: Pose, by: DVec3| Pose::new(pose.translation() + by, pose.rotation()).expect("it is finite");
        let frame = |frame: &Frame| order.iter().map(|at| moved(frame[at % count], shift(at / count))).collect();
        Self {
            bodies: order.iter().map(|at| self.bodies[at % count].clone()).collect(),
            clips: vec![self.clips[2 * self.clips.len() / 3][..frames].iter().map(frame).collect()],
        }
    }
}

/// A scene with the bodies of a film.
pub struct Stage {
    pub scene: Scene,
    pub ids: Vec<BodyId>,
}

impl Stage {
    pub fn new(film: &Film, parallel: bool, levels: Levels) -> Self {
        let scene = Scene::new(Pack::query().parallel(parallel)).expect("the query is valid");
        let mut scene = with_levels(scene, levels);
        let insert = |(shape, groups): &(Shape, Groups)| {
            let id = scene.insert(shape, Pose::IDENTITY);
            scene.set_groups(id, *groups).expect("the body is there");
            id
        };
        Self { ids: film.bodies.iter().map(insert).collect(), scene }
    }

    /// Returns how many pairs touch.
    pub fn step(&mut self, frame: &Frame) -> usize {
        self.ids.iter().zip(frame).for_each(|(&id, &pose)| self.scene.set_pose(id, pose).expect("the body is there"));
        self.scene.step().expect("the step is complete");
        self.scene.counters().contact_pairs as usize
    }
}
