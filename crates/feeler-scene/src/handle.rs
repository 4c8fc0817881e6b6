//! How bodies are named and grouped.

use std::fmt;

/// Names one body of one scene. Once the body is removed the handle is stale for good, even if its index is used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
    pub(crate) scene: u32,
}

impl BodyId {
    /// A small number that no other body of the scene has at the same time, to index your own arrays. Bodies count up
    /// from 0. The index of a removed body may be given out again after the next step.
    pub fn index(self) -> usize {
        self.slot as usize
    }
}

impl fmt::Display for BodyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "body {}", self.slot)
    }
}

/// Which of 32 groups a body is in, and which it meets, a bit for each. Two bodies are searched only if each is in a
/// group that the other meets.
///
/// ```
/// use feeler_scene::Groups;
///
/// const WALLS: u32 = 1;
/// let wall = Groups::new(WALLS, !WALLS);
/// assert!(wall.allows(Groups::ALL) && !wall.allows(wall));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Groups {
    member_of: u32,
    meets: u32,
}

impl Groups {
    /// In every group, and meeting every group. A new body has this.
    pub const ALL: Self = Self::new(u32::MAX, u32::MAX);
    /// Meeting nothing.
    pub const NONE: Self = Self::new(0, 0);

    /// From the two sets of bits.
    pub const fn new(member_of: u32, meets: u32) -> Self {
        Self { member_of, meets }
    }

    /// The groups that the body is in.
    pub const fn member_of(self) -> u32 {
        self.member_of
    }

    /// The groups that it meets.
    pub const fn meets(self) -> u32 {
        self.meets
    }

    /// Whether two bodies with these groups are searched.
    pub const fn allows(self, other: Self) -> bool {
        self.member_of & other.meets != 0 && other.member_of & self.meets != 0
    }
}

impl Default for Groups {
    fn default() -> Self {
        Self::ALL
    }
}
