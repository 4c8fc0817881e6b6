//! A small penalty integrator for rigid bodies without friction. Each body turns as a ball would.

use feeler_scene::{BodyId, DQuat, DVec3, Pose, Scene, SceneError, Shape};

/// The angle that a lone contact swings through in one step. A grain with a dozen contacts is still stable.
const SWING: f64 = 0.35;

/// How a body moves.
#[derive(Clone, Copy, Default)]
pub struct Rigid {
    pub velocity: DVec3,
    pub spin: DVec3,
    /// The inverse of its mass along each axis: 0 where it is held.
    pub lightness: DVec3,
    /// The inverse of its moment of inertia.
    pub agility: f64,
}

impl Rigid {
    /// A free body at rest.
    pub fn free(mass: f64, radius: f64) -> Self {
        Self {
            lightness: DVec3::splat(mass.recip()),
            agility: (0.4 * mass * radius * radius).recip(),
            ..Self::default()
        }
    }
}

pub struct World {
    pub scene: Scene,
    /// By the index of the body.
    pub bodies: Vec<(BodyId, Rigid)>,
    pub time_step: f64,
    pub gravity: DVec3,
    /// The damping ratio of a contact.
    pub damping: f64,
    /// The rate at which all motion dies away, as in a liquid.
    pub drag: f64,
}

impl World {
    /// A world that loses no energy, and has no gravity.
    pub fn new(scene: Scene, time_step: f64) -> Self {
        Self { scene, bodies: Vec::new(), time_step, gravity: DVec3::ZERO, damping: 0.0, drag: 0.0 }
    }

    pub fn add(&mut self, shape: &Shape, pose: Pose, rigid: Rigid) -> BodyId {
        let id = self.scene.insert(shape, pose);
        self.bodies.push((id, rigid));
        id
    }

    pub fn step(&mut self) -> Result<(), SceneError> {
        self.scene.step()?;
        self.react()
    }

    /// Moves the bodies under the forces of the scene's contacts.
    pub fn react(&mut self) -> Result<(), SceneError> {
        let kicks = self.kicks()?;
        let (dt, kept) = (self.time_step, 1.0 - self.drag * self.time_step);
        for ((id, body), [force, torque]) in self.bodies.iter_mut().zip(kicks) {
            if body.lightness == DVec3::ZERO {
                continue;
            }
            let gravity = DVec3::select(body.lightness.cmpgt(DVec3::ZERO), self.gravity, DVec3::ZERO);
            body.velocity = body.velocity * kept + (force * body.lightness + gravity) * dt;
            body.spin = body.spin * kept + torque * body.agility * dt;
            let pose = self.scene.pose(*id)?;
            let rotation = DQuat::from_scaled_axis(body.spin * dt) * pose.rotation();
            self.scene.set_pose(*id, Pose::new(pose.translation() + body.velocity * dt, rotation)?)?;
        }
        Ok(())
    }

    /// The force and the torque on each body.
    fn kicks(&self) -> Result<Vec<[DVec3; 2]>, SceneError> {
        let mut kicks = vec![[DVec3::ZERO; 2]; self.bodies.len()];
        let rate = SWING / self.time_step;
        for (ids, contacts) in self.scene.contact_pairs() {
            let [a, b] = ids.map(|id| &self.bodies[id.index()].1);
            let centers = [self.scene.pose(ids[0])?.translation(), self.scene.pose(ids[1])?.translation()];
            let mass = (a.lightness + b.lightness).max_element().recip();
            // The contacts of a pair share one spring, so that the force does not jump when their number does.
            let pressed = || contacts.iter().filter(|contact| contact.gap < 0.0);
            let total: f64 = pressed().map(|contact| contact.gap).sum();
            for contact in pressed() {
                let arms = [contact.point_a - centers[0], contact.point_b - centers[1]];
                let parting =
                    (b.velocity + b.spin.cross(arms[1]) - a.velocity - a.spin.cross(arms[0])).dot(contact.normal);
                let push = (-rate * contact.gap - 2.0 * self.damping * parting).max(0.0) * rate * mass;
                let force = contact.normal * (push * contact.gap / total);
                for ((id, arm), force) in ids.into_iter().zip(arms).zip([-force, force]) {
                    kicks[id.index()][0] += force;
                    kicks[id.index()][1] += arm.cross(force);
                }
            }
        }
        Ok(kicks)
    }
}
