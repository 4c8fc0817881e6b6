//! A rig in which a spring drives a plug through a socket, without friction or gravity, as a teleoperated arm would.
//! The examples `bayonet` and `hotstab` and their benchmark share it. Lengths are in millimetres, and the axis is z.

use cpu_time::ThreadTime;
use feeler_brep::Solid;
use feeler_parry::parry::query::PersistentQueryDispatcher;
use feeler_parry::{Dispatcher, ExactShape};
use rapier3d_f64::prelude::*;
use std::time::Duration;

pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

pub const STEPS_PER_SECOND: f64 = 1000.0;
/// Of steel, in tonnes per mm³, so that forces are in newtons.
const DENSITY: f64 = 7.85e-9;
/// The natural frequency of the plug on its spring, in radians per second. It is critically damped.
const SPRING_RATE: f64 = 40.0;
/// The operator's aim is off by this shift and this turn, so the plug is always pressed against the socket.
const MISALIGNMENT: [Vector; 2] = [Vector::new(0.5, 0.3, 0.0), Vector::new(0.004, -0.006, 0.0)];

/// Where the operator wants the plug at some time.
#[derive(Clone, Copy)]
pub struct Waypoint {
    pub seconds: f64,
    pub height: f64,
    pub degrees: f64,
}

pub struct Task {
    pub name: &'static str,
    /// The STEP files of the socket and the plug.
    pub parts: [&'static [u8]; 2],
    /// The skin by which the plug is grown.
    pub margin: f64,
    /// The least radial play of the plug with its margin.
    pub clearance: f64,
    pub route: &'static [Waypoint],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Colliders {
    Exact,
    /// Rapier's triangle meshes. Each lies within half the clearance of its part, so that the two still fit.
    Meshes,
}

/// The state after a step.
#[derive(Clone, Copy)]
pub struct Sample {
    pub pose: Pose,
    /// Of the spring, in newtons.
    pub force: Vector,
    /// Those within rapier's prediction distance, before it merges them.
    pub contacts: usize,
    /// The processor time of rapier's whole step.
    step: Duration,
}

/// The figures of a run. Pairs hold the mean and the most, and times are means in µs.
pub struct Summary {
    contacts: [f64; 2],
    search: f64,
    pub step: f64,
    /// Along the axis.
    force: [f64; 2],
}

pub struct Rig {
    world: PhysicsWorld,
    dispatcher: Dispatcher,
    route: &'static [Waypoint],
    plug: RigidBodyHandle,
    colliders: [ColliderHandle; 2],
    steps: u32,
}

impl Task {
    pub fn solids(&self) -> Outcome<[Solid; 2]> {
        let [socket, plug] = self.parts.map(|step| feeler_step::Reader::new().read_bytes(step));
        Ok([socket?.solids()[0].clone(), plug?.solids()[0].clone()])
    }

    pub fn steps(&self) -> u32 {
        (self.route[self.route.len() - 1].seconds * STEPS_PER_SECOND) as u32
    }
}

pub fn print_side_by_side(task: &Task, exact: &Summary, meshes: &Summary) {
    println!("{:<10} contacts: mean   most   µs: search  whole step   N along the axis: mean   most", task.name);
    for (name, Summary { contacts, search, step, force }) in [("exact", exact), ("meshes", meshes)] {
        let ([mean, most], [pull, peak]) = (contacts, force);
        println!("{name:<10} {mean:>14.1} {most:>6} {search:>12.1} {step:>11.1} {pull:>24.2} {peak:>6.2}");
    }
    let [contacts, search, step] =
        [meshes.contacts[0] / exact.contacts[0], meshes.search / exact.search, meshes.step / exact.step];
    println!("{:<10} {contacts:>14.1} {search:>19.1} {step:>11.1}", "ratio");
}

/// The pose that the operator aims at. The hand eases from one waypoint to the next.
fn aim(route: &[Waypoint], seconds: f64) -> Pose {
    let next = route.iter().position(|it| it.seconds > seconds).unwrap_or(route.len() - 1);
    let (from, to) = (route[next - 1], route[next]);
    let share = ((seconds - from.seconds) / (to.seconds - from.seconds)).min(1.0);
    let eased = |from: f64, to: f64| from + (to - from) * share * share * (3.0 - 2.0 * share);
    let twist = Rotation::from_rotation_z(eased(from.degrees, to.degrees).to_radians());
    let place = MISALIGNMENT[0] + Vector::Z * eased(from.height, to.height);
    Pose::from_parts(place, Rotation::from_scaled_axis(MISALIGNMENT[1]) * twist)
}

impl Rig {
    pub fn new(task: &Task, colliders: Colliders) -> Outcome<Self> {
        let shape = |solid: &Solid| -> Outcome<SharedShape> {
            if colliders == Colliders::Exact {
                return Ok(ExactShape::from_solid(solid)?.into());
            }
            let mesh = solid.tessellate(0.5 * task.clearance)?;
            let (vertices, triangles) = (mesh.vertices().to_vec(), mesh.triangles().to_vec());
            Ok(SharedShape::trimesh_with_flags(vertices, triangles, TriMeshFlags::FIX_INTERNAL_EDGES)?)
        };
        let [socket, plug] = task.solids()?.map(|solid| shape(&solid).map(|it| ColliderBuilder::new(it).friction(0.0)));

        let (mut world, dispatcher) = (PhysicsWorld::new(), Dispatcher::new());
        world.narrow_phase.set_query_dispatcher(dispatcher.clone());
        world.gravity = Vector::ZERO;
        world.integration_parameters.dt = STEPS_PER_SECOND.recip();
        // Rapier's limit is 3 m/s. Taken as 3 mm/s, it would let a loaded contact creep.
        world.integration_parameters.normalized_max_corrective_velocity *= 1000.0;

        let (_, socket) = world.insert(RigidBodyBuilder::fixed(), socket?);
        let body = RigidBodyBuilder::dynamic().pose(aim(task.route, 0.0)).can_sleep(false);
        let (plug, collider) = world.insert(body, plug?.density(DENSITY).contact_skin(task.margin));
        Ok(Self { world, dispatcher, route: task.route, plug, colliders: [socket, collider], steps: 0 })
    }

    pub fn step(&mut self) -> Sample {
        self.steps += 1;
        let target = aim(self.route, f64::from(self.steps) / STEPS_PER_SECOND);
        let plug = &mut self.world.bodies[self.plug];
        let pull = |offset: Vector, velocity: Vector| SPRING_RATE * (SPRING_RATE * offset - 2.0 * velocity);
        let shift = target * plug.local_center_of_mass() - plug.center_of_mass();
        let turn = (target.rotation * plug.rotation().inverse()).to_scaled_axis();
        let force = pull(shift, plug.linvel()) * plug.mass();
        let torque = plug.mass_properties().effective_angular_inertia() * pull(turn, plug.angvel());
        plug.reset_forces(true);
        plug.reset_torques(true);
        plug.add_force(force, true);
        plug.add_torque(torque, true);

        let clock = ThreadTime::now();
        self.world.step();
        let step = clock.elapsed();

        let points = self.world.contact_pairs().flat_map(|pair| pair.manifolds()).flat_map(|it| &it.points);
        let contacts = points.filter(|point| point.dist <= self.reach()).count();
        Sample { pose: *self.world.bodies[self.plug].position(), force, contacts, step }
    }

    pub fn run(&mut self, steps: u32) -> Vec<Sample> {
        let samples = (0..steps).map(|_| self.step()).collect();
        assert_eq!(self.dispatcher.failures(), 0);
        samples
    }

    pub fn summary(&self, samples: &[Sample]) -> Summary {
        let count = samples.len() as f64;
        let spread = |value: fn(&Sample) -> f64| {
            [samples.iter().map(value).sum::<f64>() / count, samples.iter().map(value).fold(0.0, f64::max)]
        };
        Summary {
            contacts: spread(|it| it.contacts as f64),
            search: 1e6 * self.search_time(samples).as_secs_f64() / count,
            step: spread(|it| 1e6 * it.step.as_secs_f64())[0],
            force: spread(|it| it.force.z.abs()),
        }
    }

    fn reach(&self) -> f64 {
        self.world.integration_parameters.prediction_distance() + self.world.colliders[self.colliders[1]].contact_skin()
    }

    /// How long a search for contacts at every pose of a run takes. Within a step, rapier skips it after small motions.
    fn search_time(&self, samples: &[Sample]) -> Duration {
        let [socket, plug] = self.colliders.map(|handle| &self.world.colliders[handle]);
        let reach = self.reach();
        let (mut manifolds, mut workspace) = (Vec::<ContactManifold>::new(), None);
        let clock = ThreadTime::now();
        for Sample { pose, .. } in samples {
            let (socket, plug) = (socket.shape(), plug.shape());
            let found = self.dispatcher.contact_manifolds(pose, socket, plug, reach, &mut manifolds, &mut workspace);
            found.expect("the run has had these poses");
        }
        clock.elapsed()
    }
}
