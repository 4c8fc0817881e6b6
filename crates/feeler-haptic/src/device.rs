//! Where poses come from and wrenches go.

use crate::error::positive;
use crate::thresholds::{LONGEST_SCRIPT, RATES, RELAXATION};
use crate::{HapticError, Wrench};
use feeler_contact::{DQuat, Motion, Pose, Twist};
use std::convert::Infallible;
use std::time::{Duration, Instant};

/// The state of a device's handle, in the frame and the units of the fixed shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// Where the held shape stands.
    pub pose: Pose,
    /// How it moves.
    pub twist: Twist,
}

impl Reading {
    /// A reading from its parts.
    pub fn new(pose: Pose, twist: Twist) -> Self {
        Self { pose, twist }
    }
}

/// A haptic device, as [`Servo::run`](crate::Servo::run) drives it: one read, then one write.
pub trait Device {
    /// What its driver can report.
    type Error;

    /// Waits for the next tick and reads the handle. There is no reading once the session is over.
    fn read(&mut self) -> Result<Option<Reading>, Self::Error>;

    /// Puts a wrench on the handle until the next tick.
    fn write(&mut self, wrench: Wrench) -> Result<(), Self::Error>;
}

/// A simulated hand. It aims along a script of poses, and holds the shape with a springy, damped grip, so the forces
/// that it is given push the shape off the script as they would a real hand.
#[derive(Clone, Debug)]
pub struct ScriptedHand {
    script: Vec<(f64, Pose)>,
    period: f64,
    /// Force per length, and torque per radian.
    grip: [f64; 2],
    real_time: bool,
    started: Option<Instant>,
    ticks: u64,
    state: Reading,
}

impl ScriptedHand {
    /// A hand that starts in a pose, and ticks `rate` times a second, from 100 to a million. Its grip has `stiffness`
    /// as force per length and `turning_stiffness` as torque per radian.
    pub fn new(start: Pose, rate: f64, stiffness: f64, turning_stiffness: f64) -> Result<Self, HapticError> {
        if !RATES.contains(&rate) {
            return Err(HapticError::BadOption { option: "the rate", value: rate, expected: "from 100 to a million" });
        }
        Ok(Self {
            script: vec![(0.0, start)],
            period: rate.recip(),
            grip: [positive("the grip's stiffness", stiffness)?, positive("its turning stiffness", turning_stiffness)?],
            real_time: false,
            started: None,
            ticks: 0,
            state: Reading::new(start, Twist::ZERO),
        })
    }

    /// Adds a steady move to a pose. The whole script may last up to a day.
    pub fn move_to(mut self, pose: Pose, seconds: f64) -> Result<Self, HapticError> {
        let end = self.script[self.script.len() - 1].0 + positive("the time of a move", seconds)?;
        if end > LONGEST_SCRIPT {
            return Err(HapticError::BadOption { option: "the script's time", value: end, expected: "at most a day" });
        }
        self.script.push((end, pose));
        Ok(self)
    }

    /// Whether a reading waits for the clock. By default the script runs as fast as it is read.
    #[must_use]
    pub fn real_time(self, real_time: bool) -> Self {
        Self { real_time, ..self }
    }

    /// The script's time at the current tick, in seconds.
    pub fn time(&self) -> f64 {
        self.ticks as f64 * self.period
    }

    /// Where the hand aims now, unless the script is over.
    fn aim(&self) -> Option<Pose> {
        let next = self.script.partition_point(|key| key.0 <= self.time());
        let (&(start, from), &(end, to)) = (&self.script[next - 1], self.script.get(next)?);
        Some(Motion::between(from, to).pose_at((self.time() - start) / (end - start)))
    }
}

impl Device for ScriptedHand {
    type Error = Infallible;

    fn read(&mut self) -> Result<Option<Reading>, Infallible> {
        if self.real_time {
            let due = *self.started.get_or_insert_with(Instant::now) + Duration::from_secs_f64(self.time());
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            // A tick that comes late delays the script, and brings no burst of ticks to catch up.
            let late = Instant::now().saturating_duration_since(due + Duration::from_secs_f64(self.period));
            self.started = self.started.map(|started| started + late);
        }
        Ok(self.aim().map(|_| self.state))
    }

    fn write(&mut self, wrench: Wrench) -> Result<(), Infallible> {
        let (pose, Some(aim)) = (self.state.pose, self.aim()) else { return Ok(()) };
        let pull = Twist::between(pose, aim);
        let twist = Twist {
            linear: (pull.linear + wrench.force / self.grip[0]) / RELAXATION,
            angular: (pull.angular + wrench.torque / self.grip[1]) / RELAXATION,
        };
        let turned = DQuat::from_scaled_axis(twist.angular * self.period) * pose.rotation();
        // A wrench that is not finite leaves the hand where it is.
        let moved = Pose::new(pose.translation() + twist.linear * self.period, turned);
        self.state = moved.map_or(Reading::new(pose, Twist::ZERO), |pose| Reading::new(pose, twist));
        self.ticks += 1;
        Ok(())
    }
}
