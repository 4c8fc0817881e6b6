//! One body, and how far its points can have moved since the last step.

use crate::Groups;
use crate::hulls::{Extent, Hulls, Part, Wear, largest_move};
use crate::thresholds::bodies::{CALM_STEPS, SHIFT_ROUNDING};
use feeler_contact::Shape;
use feeler_geom::{Aabb, DVec3, Pose};
use feeler_mesh::{Mesh, MeshError, VariantSet};
use std::sync::Arc;

/// In one step, each point of a body has moved by `shift`, give or take `spread`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Motion {
    shift: DVec3,
    spread: f64,
    /// The part of the spread that is due to deformation.
    pub strain: f64,
}

impl Motion {
    /// The body has new parts, so nothing that was known of it holds.
    const UNKNOWN: Self = Self { shift: DVec3::ZERO, spread: f64::INFINITY, strain: f64::INFINITY };

    /// The most that two bodies can have closed in on each other. A shift that they share does not count.
    #[inline]
    pub fn approach(&self, other: &Self) -> f64 {
        self.shift.distance(other.shift) + self.spread + other.spread
    }

    #[inline]
    pub fn is_still(&self) -> bool {
        self.spread == 0.0 && self.shift == DVec3::ZERO
    }
}

/// How the points of a sphere move from one pose to another: by a shift, give or take a length.
#[inline]
pub(crate) fn rigid_motion([from, to]: [Pose; 2], center: DVec3, radius: f64) -> (DVec3, f64) {
    if from == to {
        return (DVec3::ZERO, 0.0);
    }
    // A turn by θ moves a point by at most 2 sin(θ/2) times its distance from the centre.
    let chord = 2.0 * (to.rotation() * from.rotation().conjugate()).xyz().length();
    let shift = (to.translation() - from.translation()) + (to.transform_vector(center) - from.transform_vector(center));
    // Two bodies that jump far together lose digits of the difference of their shifts.
    (shift, chord * radius + SHIFT_ROUNDING * shift.abs().max_element())
}

/// Where a body stood at the last step, and the sphere that held it in its own frame.
#[derive(Clone, Copy)]
struct Stance {
    pose: Pose,
    center: DVec3,
    radius: f64,
}

pub(crate) struct Body {
    pub shape: Shape,
    /// The lighter shapes that stand in for it, as long as it is not changed.
    pub variants: Option<VariantSet>,
    pub pose: Pose,
    pub groups: Groups,
    /// The next step makes them if there are none. Only with them is `extent` up to date.
    pub hulls: Option<Arc<Hulls>>,
    pub extent: Extent,
    pub is_mesh: bool,
    /// Whether it is on the scene's list of bodies that the next step must look at.
    pub touched: bool,
    /// Whether its neighbours must be looked for again even if it stays within its skin.
    pub needs_box: bool,
    /// For how many more steps rough hulls will do.
    pub restless: u8,
    last: Option<Stance>,
    /// The farthest that a vertex can have moved in the body's frame: since the last step, since the shape was split,
    /// and since its parts were checked for wear.
    strain: f64,
    drift: f64,
    unchecked: f64,
}

impl Body {
    pub fn new(shape: Shape, pose: Pose) -> Self {
        Self {
            shape,
            variants: None,
            pose,
            groups: Groups::ALL,
            hulls: None,
            extent: Extent { aabb: Aabb::EMPTY, center: DVec3::ZERO, radius: 0.0 },
            is_mesh: false,
            touched: false,
            needs_box: true,
            restless: 0,
            last: None,
            strain: 0.0,
            drift: 0.0,
            unchecked: 0.0,
        }
    }

    /// Takes hulls that were made for the shape as it is now.
    pub fn adopt(&mut self, hulls: Arc<Hulls>) {
        (self.extent, self.is_mesh) = (hulls.extent, Mesh::of(&self.shape).is_some());
        (self.hulls, self.last, self.drift, self.unchecked) = (Some(hulls), None, 0.0, 0.0);
    }

    /// The shape is about to change in any way.
    pub fn forget_shape(&mut self) {
        (self.hulls, self.variants, self.restless, self.needs_box) = (None, None, CALM_STEPS, true);
    }

    /// A box that holds the body now.
    pub fn bounds(&self) -> Aabb {
        if self.hulls.is_some() { self.extent.placed(self.pose) } else { self.shape.rough_box(self.pose) }
    }

    pub fn part(&self, node: u8) -> Option<Part<'_>> {
        Some(Part { node: self.hulls.as_ref()?.nodes.get(usize::from(node))?, shape: &self.shape, drift: self.drift })
    }

    /// Gives nothing if the shape is not a mesh.
    pub fn set_vertices(&mut self, positions: &[DVec3]) -> Option<Result<(), MeshError>> {
        let moved = largest_move(Mesh::of(&self.shape)?.vertices(), positions);
        let mesh = Mesh::of_mut(&mut self.shape)?;
        let outcome = mesh.set_vertices(positions);
        if outcome.is_ok() {
            self.extent = Extent::of_mesh(mesh);
            self.deformed(moved);
        }
        Some(outcome)
    }

    /// Gives nothing if the shape is not a mesh.
    pub fn move_vertices(&mut self, moves: &[(usize, DVec3)]) -> Option<Result<(), MeshError>> {
        let mesh = Mesh::of_mut(&mut self.shape)?;
        let lengths = moves.iter().filter_map(|&(vertex, to)| Some(mesh.vertices().get(vertex)?.distance(to)));
        let moved = lengths.fold(0.0, f64::max);
        let outcome = mesh.move_vertices(moves);
        if outcome.is_ok() {
            moves.iter().for_each(|&(_, to)| self.extent.include(mesh, to));
            self.deformed(moved);
        }
        Some(outcome)
    }

    fn deformed(&mut self, moved: f64) {
        self.variants = None;
        self.strain += moved;
        self.drift += moved;
        self.unchecked += moved;
        let Some((hulls, mesh)) = self.hulls.as_ref().zip(Mesh::of(&self.shape)) else { return };
        if self.unchecked > hulls.allowance() {
            match hulls.wear(mesh.vertices()) {
                Wear::Sound(drift) => (self.drift, self.unchecked, self.extent) = (drift, 0.0, Extent::of_mesh(mesh)),
                Wear::Spoiled => self.hulls = None,
            }
        }
    }

    /// Ends the step for this body.
    pub fn advance(&mut self) -> Motion {
        let now = Stance { pose: self.pose, center: self.extent.center, radius: self.extent.radius };
        let strain = std::mem::take(&mut self.strain);
        let Some(Stance { pose, center, radius }) = self.last.replace(now) else { return Motion::UNKNOWN };
        let (shift, spread) = rigid_motion([pose, self.pose], center, radius);
        Motion { shift, spread: spread + strain, strain }
    }
}
