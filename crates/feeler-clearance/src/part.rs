//! One part of an assembly.

use feeler_contact::Shape;
use feeler_geom::Pose;

/// A shape in its place in an assembly, for a [`Clearance`](crate::Clearance) check.
#[derive(Clone, Debug)]
pub struct Part {
    shape: Shape,
    pose: Pose,
    path: Box<str>,
}

impl Part {
    /// The path names it, with `/` between the levels of the assembly.
    pub fn new(shape: Shape, pose: Pose, path: &str) -> Self {
        Self { shape, pose, path: path.into() }
    }

    /// The shape, in its own frame.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Where it stands.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Where it is in the tree, such as `gearbox/cover/bolt:3`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Whether a pattern matches the last levels of the path, or with a leading `/` all of them.
    ///
    /// `*` is any text within one level, `?` is one character, and `**` is any number of levels. A name without a number
    /// matches every numbered copy. So `bolt`, `b*`, `cover/bolt:3` and `gearbox/**` all match `gearbox/cover/bolt:3`,
    /// but `cover` does not.
    pub fn matches(&self, pattern: &str) -> bool {
        crate::pattern::matches(pattern, &self.path)
    }
}
