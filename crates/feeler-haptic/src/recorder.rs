//! Keeps the collision-free path that a hand finds (Johnson 13).

use crate::HapticError;
use crate::error::not_negative;
use crate::thresholds::ROLL_BACK;
use feeler_contact::{Impact, Motion, Pose, Query, Shape, Tracker, Twist};
use std::io::{self, Write};
use std::path::Path;

/// What a [`Recorder`] did with a pose.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Recorded {
    /// The way to it is clear, and the path now ends there.
    Added,
    /// The way to it violates the clearance. The path is rolled back, and waits for the hand to return.
    Violated(Box<Impact>),
    /// The hand has not yet returned to the path.
    Waiting,
    /// The hand has returned. The path goes on from there, without what came after.
    Resumed,
}

/// Records the poses of a held shape, while the other stays at the origin. The whole path keeps the clearance, also
/// between its poses, where it moves as [`Motion::between`] does.
#[derive(Debug)]
pub struct Recorder {
    tracker: Tracker,
    clearance: f64,
    roll_back: f64,
    /// How far the held shape reaches from its origin.
    reach: f64,
    /// Never empty.
    path: Vec<Pose>,
    waiting: bool,
}

impl Recorder {
    /// Starts a path. A clearance of zero forbids only touching.
    pub fn new(fixed: &Shape, held: &Shape, start: Pose, clearance: f64) -> Result<Self, HapticError> {
        let (mut tracker, aabb) = (Tracker::new(fixed, held, Query::new()), held.rough_box(Pose::IDENTITY));
        let [origin, at_start] = [Pose::IDENTITY, start].map(Motion::at_rest);
        if let Some(impact) = tracker.first_contact(origin, at_start, clearance)? {
            return Err(HapticError::StartTooClose { distance: impact.gap.distance, clearance });
        }
        let size = Some(aabb.size().length()).filter(|&size| size > 0.0);
        let roll_back = ROLL_BACK * size.unwrap_or_else(|| fixed.rough_box(Pose::IDENTITY).size().length());
        let reach = aabb.min.abs().max(aabb.max.abs()).length();
        Ok(Self { tracker, clearance, roll_back, reach, path: vec![start], waiting: false })
    }

    /// How much of the path a violation undoes, which is also how near the hand must then come to the path. It is
    /// measured at the fastest point of the held shape. The default is 2% of that shape's size.
    pub fn roll_back_length(self, length: f64) -> Result<Self, HapticError> {
        Ok(Self { roll_back: not_negative("the length to roll back", length)?, ..self })
    }

    /// The path so far. It has at least its start.
    pub fn path(&self) -> &[Pose] {
        &self.path
    }

    /// While the path waits, its end, to show to the user. Any earlier pose of it will do too.
    pub fn resume_pose(&self) -> Option<Pose> {
        self.path.last().copied().filter(|_| self.waiting)
    }

    /// Takes the next pose of the hand. After an error the path is as it was.
    pub fn record(&mut self, pose: Pose) -> Result<Recorded, HapticError> {
        if self.waiting {
            let near = self.path.iter().rposition(|&kept| self.apart(kept, pose) <= self.roll_back);
            let Some(mut index) = near else { return Ok(Recorded::Waiting) };
            while index > 0 && self.apart(self.path[index - 1], pose) < self.apart(self.path[index], pose) {
                index -= 1;
            }
            if self.impact(self.path[index], pose)?.is_some() {
                return Ok(Recorded::Waiting);
            }
            self.path.truncate(index + 1);
            self.push(pose);
            self.waiting = false;
            return Ok(Recorded::Resumed);
        }
        let end = self.path[self.path.len() - 1];
        let Some(impact) = self.impact(end, pose)? else {
            self.push(pose);
            return Ok(Recorded::Added);
        };
        let mut undone = impact.time * self.apart(end, pose);
        while let [.., before, last] = self.path[..]
            && undone < self.roll_back
        {
            undone += self.apart(before, last);
            self.path.pop();
        }
        self.waiting = true;
        Ok(Recorded::Violated(Box::new(impact)))
    }

    fn push(&mut self, pose: Pose) {
        if self.path.last() != Some(&pose) {
            self.path.push(pose);
        }
    }

    fn impact(&mut self, from: Pose, to: Pose) -> Result<Option<Impact>, HapticError> {
        Ok(self.tracker.first_contact(Motion::at_rest(Pose::IDENTITY), Motion::between(from, to), self.clearance)?)
    }

    /// A bound of how far any point of the held shape moves.
    fn apart(&self, from: Pose, to: Pose) -> f64 {
        let twist = Twist::between(from, to);
        twist.linear.length() + twist.angular.length() * self.reach
    }

    /// Writes the path as the CSV that `feeler sweep` reads. The numbers round-trip exactly.
    pub fn write_to(&self, mut writer: impl Write) -> io::Result<()> {
        writeln!(writer, "x,y,z,qx,qy,qz,qw")?;
        for pose in &self.path {
            let ([x, y, z], [qx, qy, qz, qw]) = (pose.translation().to_array(), pose.rotation().to_array());
            writeln!(writer, "{x:?},{y:?},{z:?},{qx:?},{qy:?},{qz:?},{qw:?}")?;
        }
        writer.flush()
    }

    /// The same into a file, which is written whole or not at all.
    pub fn save(&self, file: impl AsRef<Path>) -> io::Result<()> {
        feeler_io::write_whole(file.as_ref(), |out| self.write_to(out))
    }
}
