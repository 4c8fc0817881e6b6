//! The geometry of ISO 10303-42, read into millimetres and radians and turned into the carriers that solids have.

mod bspline;
mod composite;
mod conic;
mod curve;
mod fit;
mod placement;
mod read_curve;
mod read_surface;
mod recognise;
mod similarity;
mod surface;
mod swept;

pub(crate) use curve::{Basis, Curve, Segment};
pub(crate) use recognise::{is_watertight, recognise_surface};
pub(crate) use similarity::Similarity;
pub(crate) use surface::{Border, Carrier, Surface};

use crate::error::{ErrorKind, Result};
use crate::limits::{MAX_DEFINITION_DEPTH, MAX_SEGMENTS};
use crate::notes::Notes;
use crate::part21::Entity;
use crate::units::Units;

/// Reads the geometry of one representation.
pub(crate) struct Geometry {
    pub units: Units,
    pub notes: Notes,
    /// The definitions that are being read, one within the other.
    depth: usize,
    /// The definitions read since the outermost of those began.
    steps: usize,
}

impl Geometry {
    pub fn new(units: Units) -> Self {
        Self { units, notes: Notes::default(), depth: 0, steps: 0 }
    }

    /// Reads an entity that may be defined by way of others, within the limits on depth and work.
    fn nested<T>(&mut self, entity: Entity, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.steps = if self.depth == 0 { 0 } else { self.steps + 1 };
        if self.depth == MAX_DEFINITION_DEPTH {
            return Err(too_deep(entity));
        }
        if self.steps > 4 * MAX_SEGMENTS {
            return Err(too_many_segments(entity));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }
}

pub(crate) fn too_deep(entity: Entity) -> crate::StepError {
    let cause = format!("it is defined by way of itself, or of more than {MAX_DEFINITION_DEPTH} others in a row");
    entity.error(ErrorKind::Limit, cause)
}

fn too_many_segments(entity: Entity) -> crate::StepError {
    entity.error(ErrorKind::Limit, format!("a curve has more than {MAX_SEGMENTS} segments"))
}
