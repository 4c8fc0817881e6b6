//! One pair on the front, and how motion wears its proof down.
//!
//! A pair remembers where the centre of B's node stood in A's frame, and the reading of an odometer of B's turning. The
//! node's points have since moved by no more than the centre's displacement plus the turn times the node's radius. That
//! is far less than a bound for the whole body where it rolls or spins.

use super::FrontVisitor;
use super::proof::Proof;
use crate::thresholds::{FRAMES_TO_CLOSE, PATIENCE};
use feeler_geom::{DQuat, DVec3, Frame, Pose};

/// How B has moved in A's frame.
#[derive(Clone, Debug)]
pub(super) struct Motion {
    /// Where B stands, and where it stood a frame ago.
    frames: [Frame; 2],
    rotation: Option<DQuat>,
    /// How far B has turned in all, and in the last frame.
    pub turned: f64,
    last_turn: f64,
}

impl Default for Motion {
    fn default() -> Self {
        Self { frames: [Frame::IDENTITY; 2], rotation: None, turned: 0.0, last_turn: 0.0 }
    }
}

impl Motion {
    pub fn advance(&mut self, b_in_a: Pose) {
        let before = self.rotation.replace(b_in_a.rotation());
        let half_sin = before.map_or(0.0, |before| (b_in_a.rotation() * before.conjugate()).xyz().length());
        // Up to a half turn, the angle is below 2 s (1 + s²), where s is the sine of half of it.
        self.last_turn = 2.0 * half_sin * (1.0 + half_sin * half_sin);
        self.turned += self.last_turn;
        self.frames = [b_in_a.into(), if before.is_some() { self.frames[0] } else { b_in_a.into() }];
    }

    #[inline]
    pub fn last_shift(&self, center: DVec3, radius: f64) -> f64 {
        self.frames[0].point(center).distance(self.frames[1].point(center)) + self.last_turn * radius
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub a: u32,
    pub b: u32,
    pub first_child: u32,
    pub children: u16,
    /// How many more chances to close the pair are let pass.
    patience: u16,
    center: DVec3,
    radius: f64,
    /// Where the centre stood, and the odometer, when the proof was made.
    anchor: DVec3,
    turned: f64,
    proof: Proof,
}

impl Entry {
    /// A pair of which nothing is proved. The ball holds B's node.
    #[inline]
    pub fn new(a: u32, b: u32, (center, radius): (DVec3, f64)) -> Self {
        let (anchor, turned, proof) = (center, 0.0, Proof::NONE);
        Self { a, b, first_child: 0, children: 0, patience: 0, center, radius, anchor, turned, proof }
    }

    #[inline]
    pub fn ball(&self) -> (DVec3, f64) {
        (self.center, self.radius)
    }

    /// What motion has left of the proof.
    #[inline]
    pub fn left(&self, motion: &Motion) -> Proof {
        let turn = motion.turned - self.turned;
        self.proof.after(motion.frames[0].point(self.center).distance(self.anchor) + turn * self.radius, turn)
    }

    #[inline]
    pub fn store(&mut self, motion: &Motion, proof: Proof) -> Proof {
        (self.anchor, self.turned, self.proof) = (motion.frames[0].point(self.center), motion.turned, proof);
        proof
    }

    /// For a pair whose children all sleep and have none of their own: the proof that can stand for theirs, if any.
    #[inline]
    pub fn close(&mut self, motion: &Motion, visitor: &mut impl FrontVisitor) -> Option<Proof> {
        if let Some(patience) = self.patience.checked_sub(1) {
            self.patience = patience;
            return None;
        }
        self.patience = PATIENCE;
        let proof = visitor.test(self.a, self.b).proof(visitor.threshold());
        let (shift, turn) = (motion.last_shift(self.center, self.radius), motion.last_turn);
        proof.after(FRAMES_TO_CLOSE * shift, FRAMES_TO_CLOSE * turn).holds(visitor.threshold()).then_some(proof)
    }
}
