//! The options, and the result for one pair.

use crate::arguments::Case;
use crate::thresholds::{DEFAULT_RESOLUTION, MAX_LENGTH, RESOLUTIONS};
use crate::{ReachError, Variants};
use feeler_contact::Shape;
use feeler_mesh::Mesh;

/// Removes from a mesh what another can never touch. It carries the options.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Simplifier {
    pub(crate) margin: f64,
    pub(crate) tolerance: f64,
    pub(crate) resolution: usize,
    pub(crate) straight: bool,
}

/// Why a triangle is out of reach.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reason {
    /// Material shuts it in, so that no body can get to it.
    Sealed,
    /// Balls that fit inside the other body cannot get near enough to it.
    #[non_exhaustive]
    Narrow {
        /// The smallest radius for which that was shown.
        radius: f64,
    },
    /// The other body's outer skin hangs together too well for more than a corner of it to get through the openings.
    #[non_exhaustive]
    Plugged {
        /// The radius of balls that plug those openings.
        radius: f64,
    },
    /// The other body's [`Signature`](crate::Signature) is too wide for the way in, on a straight approach.
    #[non_exhaustive]
    Section {
        /// The radius of a ball that plugs the way in.
        radius: f64,
    },
}

impl Default for Simplifier {
    fn default() -> Self {
        Self::new()
    }
}

impl Simplifier {
    /// Keeps whatever can be touched by any rigid motion from outside.
    pub const fn new() -> Self {
        Self { margin: 0.0, tolerance: 0.0, resolution: DEFAULT_RESOLUTION, straight: false }
    }

    /// Also keeps what the other body can come this close to, so that all contacts under this cut-off stay.
    pub const fn margin(self, margin: f64) -> Self {
        Self { margin, ..self }
    }

    /// Allows for the other body sinking in this deep, or lying this far from its mesh. It must be well under the
    /// thickness of the walls. The meshes' own tolerances are always allowed for.
    pub const fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Uses grids of about this many cells cubed, from 16 to 1024. The default is 176. A finer grid removes more, and
    /// every grid is safe.
    pub const fn resolution(self, resolution: usize) -> Self {
        Self { resolution, ..self }
    }

    /// States that the other body only ever comes in along one straight line, without turning. If it is convex, its
    /// [`Signature`](crate::Signature) is then used too, and a distance over the margin may be overstated.
    pub const fn straight(self, straight: bool) -> Self {
        Self { straight, ..self }
    }

    /// Checks the options.
    pub fn validate(&self) -> Result<(), ReachError> {
        for (option, value) in [("margin", self.margin), ("tolerance", self.tolerance)] {
            if !(0.0..MAX_LENGTH).contains(&value) {
                return Err(ReachError::BadLength { option, value });
            }
        }
        if RESOLUTIONS.contains(&self.resolution) { Ok(()) } else { Err(ReachError::BadResolution(self.resolution)) }
    }

    /// Removes from `mesh` the triangles that `against` cannot reach.
    pub fn simplify(&self, mesh: &Mesh, against: &Mesh) -> Result<Simplified, ReachError> {
        self.validate()?;
        let (reasons, used_signature) = Case::decide(mesh, against, *self);
        Ok(Simplified { original: mesh.clone().into(), kept: kept(&reasons), reasons, used_signature })
    }

    /// Simplifies each model against each, itself included, and merges the results until their shapes take at most
    /// `budget` bytes. Fails if even one variant of each model takes more.
    pub fn variants(&self, models: &[&Mesh], budget: usize) -> Result<Variants, ReachError> {
        self.validate()?;
        Variants::new(models, budget, self.margin, |a, b| kept(&Case::decide(a, b, *self).0))
    }
}

fn kept(reasons: &[Option<Reason>]) -> Vec<u32> {
    (0..).zip(reasons).filter(|(_, reason)| reason.is_none()).map(|(triangle, _)| triangle).collect()
}

/// The shape of some triangles of a mesh's shape.
pub(crate) fn shape_of(original: &Shape, kept: &[u32]) -> Shape {
    Mesh::thinned(original, kept).expect("the outermost triangle is always kept")
}

/// A mesh without what one other body cannot reach. Triangles are named by their indices in the original.
#[derive(Clone, Debug)]
pub struct Simplified {
    original: Shape,
    kept: Vec<u32>,
    reasons: Vec<Option<Reason>>,
    used_signature: bool,
}

impl Simplified {
    /// The triangles that stay, in rising order.
    pub fn kept(&self) -> &[u32] {
        &self.kept
    }

    /// The triangles that go, in rising order, and why.
    pub fn removed(&self) -> impl Iterator<Item = (u32, Reason)> + '_ {
        (0..).zip(&self.reasons).filter_map(|(triangle, reason)| Some((triangle, (*reason)?)))
    }

    /// Whether the approach was stated to be [straight](Simplifier::straight), and the other body is convex.
    pub fn used_signature(&self) -> bool {
        self.used_signature
    }

    /// The shape to query. It has the original's inside and feature ids, and so holds on to the original.
    ///
    /// Its answers are the original's wherever the other body can get to from outside without overlapping, with contacts
    /// up to the margin. It is built anew on each call, so keep it.
    pub fn shape(&self) -> Shape {
        shape_of(&self.original, &self.kept)
    }

    /// The mesh to write. It starts with the triangles that stay, and every closed part that has any of them keeps its
    /// inside: the rest of its walls follow, with flat areas merged into few triangles.
    pub fn closed_mesh(&self) -> Mesh {
        crate::walls::closed(Mesh::of(&self.original).expect("it was made from a mesh"), &self.kept)
    }

    /// The triangles that stay as a mesh of their own, for a library that knows no inside. Its triangle `k` is
    /// triangle `kept()[k]` of the original, and its [facets](Mesh::facets) are the original's. A closed part that has
    /// lost triangles is a sheet in it, so a file should hold [`Self::closed_mesh`].
    pub fn mesh(&self) -> Mesh {
        let mut mesh = Mesh::of(&self.original).expect("it was made from a mesh").clone();
        let removed: Vec<usize> = self.removed().map(|(triangle, _)| triangle as usize).collect();
        mesh.remove_triangles(&removed).expect("the outermost triangle is always kept");
        mesh
    }
}
