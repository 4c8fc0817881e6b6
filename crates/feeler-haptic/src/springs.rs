//! From contacts to a force and a torque (Johnson 11).
//!
//! Each contact is a spring along its normal that starts at the cut-off. Summing them would make a face that rests on
//! eight points eight times as stiff as a ball, and a device is only stable up to some stiffness. So contacts that push
//! the same way share one spring, each by its part of their compression. A contact enters with no share, which keeps the
//! force continuous.

use crate::HapticError;
use crate::error::{not_negative, positive};
use crate::thresholds::{DAMPING_RAMP, ROOM};
use feeler_contact::{Contact, DVec3, Query, Twist};

/// So many pushes are weighed at once, in vector instructions.
const LANES: usize = 8;

/// Normals times their compressions, by coordinate. Every contact is weighed against all, so they lie close together.
struct Pushes {
    lanes: [[[f64; LANES]; 3]; ROOM / LANES],
    count: usize,
}

impl Pushes {
    fn is_full(&self) -> bool {
        self.count == ROOM
    }

    fn add(&mut self, push: DVec3) {
        for (lanes, coordinate) in self.lanes[self.count / LANES].iter_mut().zip(push.to_array()) {
            lanes[self.count % LANES] = coordinate;
        }
        self.count += 1;
    }

    /// The sum of their positive components along a direction.
    fn along(&self, direction: DVec3) -> f64 {
        let mut sums = [0.0; LANES];
        for [x, y, z] in &self.lanes[..self.count.div_ceil(LANES)] {
            for (lane, sum) in sums.iter_mut().enumerate() {
                let component = x[lane] * direction.x + y[lane] * direction.y + z[lane] * direction.z;
                *sum += if component > 0.0 { component } else { 0.0 };
            }
        }
        sums.iter().sum()
    }
}

/// A force and a torque on the held shape, along the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wrench {
    /// The force.
    pub force: DVec3,
    /// The torque about the origin of the shape's own frame.
    pub torque: DVec3,
}

/// How contacts push back. Lengths are the shapes', and the units of force and time are the caller's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Springs {
    cutoff: f64,
    stiffness: f64,
    damping: f64,
    max_force: f64,
    max_torque: f64,
    max_depth: f64,
    angle: f64,
}

impl Springs {
    /// Springs that start to push at the gap `cutoff`, with `stiffness` as force per length.
    pub fn new(cutoff: f64, stiffness: f64) -> Result<Self, HapticError> {
        Ok(Self {
            cutoff: positive("the cut-off", cutoff)?,
            stiffness: positive("the stiffness", stiffness)?,
            damping: 0.0,
            max_force: f64::INFINITY,
            max_torque: f64::INFINITY,
            max_depth: cutoff,
            angle: 3f64.to_radians(),
        })
    }

    /// Adds force per speed of approach. A contact never pulls, however fast it opens. The default is 0.
    pub fn damping(self, damping: f64) -> Result<Self, HapticError> {
        Ok(Self { damping: not_negative("the damping", damping)?, ..self })
    }

    /// Limits the force. The torque is scaled down with it, so that the push stays on its line.
    pub fn max_force(self, force: f64) -> Result<Self, HapticError> {
        Ok(Self { max_force: positive("the force limit", force)?, ..self })
    }

    /// Limits the torque in the same way.
    pub fn max_torque(self, torque: f64) -> Result<Self, HapticError> {
        Ok(Self { max_torque: positive("the torque limit", torque)?, ..self })
    }

    /// How deep the shapes are expected to penetrate: see [`Query::max_depth`]. A spring pushes deeper too. The default is
    /// the cut-off.
    pub fn max_depth(self, depth: f64) -> Result<Self, HapticError> {
        Ok(Self { max_depth: not_negative("the maximum depth", depth)?, ..self })
    }

    /// The [angle](Query::angle) in radians within which a rocking face keeps its corners. The default is 3°.
    pub fn angle(self, radians: f64) -> Result<Self, HapticError> {
        Query::new().angle(radians).validate()?;
        Ok(Self { angle: radians, ..self })
    }

    /// The query for the contacts that push.
    pub fn query(&self) -> Query {
        self.query_ahead(0.0)
    }

    pub(crate) fn cutoff(&self) -> f64 {
        self.cutoff
    }

    pub(crate) fn query_ahead(&self, look_ahead: f64) -> Query {
        Query::within(self.cutoff + look_ahead).max_depth(self.max_depth).angle(self.angle)
    }

    /// What the contacts put on shape B, which moves with `twist` while A is at rest. It does not allocate. A twist that
    /// is not finite is not damped.
    pub fn wrench(&self, contacts: &[Contact], twist: Twist) -> Wrench {
        let pressed = || contacts.iter().map(|contact| (contact, self.cutoff - contact.gap)).filter(|it| it.1 > 0.0);
        let (mut sum, mut pushes) = (Wrench::default(), Pushes { lanes: [[[0.0; LANES]; 3]; ROOM / LANES], count: 0 });
        pressed().take(ROOM).for_each(|(contact, compression)| pushes.add(contact.normal * compression));
        for (contact, compression) in pressed() {
            let alike = |(other, compression): (&Contact, f64)| compression * other.normal.dot(contact.normal).max(0.0);
            let rest = if pushes.is_full() { pressed().skip(ROOM).map(alike).sum() } else { 0.0 };
            let share = compression / (pushes.along(contact.normal) + rest);
            let approach = -self.damping * contact.gap_rate(Twist::ZERO, twist);
            let damping = if approach.is_finite() { approach } else { 0.0 };
            let ramp = (compression / (DAMPING_RAMP * self.cutoff)).min(1.0);
            let (push, gradient) =
                (share * (self.stiffness * compression + ramp * damping).max(0.0), contact.gap_gradient());
            sum.force += gradient.translation_b * push;
            sum.torque += gradient.rotation_b * push;
        }
        let scale = (self.max_force / sum.force.length()).min(self.max_torque / sum.torque.length()).min(1.0);
        Wrench { force: sum.force * scale, torque: sum.torque * scale }
    }
}
