//! A cable against itself.

use crate::{Cable, CableError};
use feeler_contact::backend::{Body, Boundary, Wire, shape_of};
use feeler_contact::{Contact, Query, Shape, Tracker};
use feeler_geom::{Aabb, Obb, Pose};
use std::sync::Arc;

/// A tracker of the local minima of the distance between two parts of one cable.
///
/// A span does not count against itself or the spans next to it. Each contact comes once, with A at the lower
/// parameter. Pass the cable's pose twice, and deform it through `shapes_mut()[0]`; the second shape only stands for
/// "itself". The distance and the state are those of the least minimum, so [`Tracker::gap_within`] gives none for a
/// cable that nowhere turns back on itself, and [`Tracker::update`] then gives the gap between its first joint and the
/// one farthest from that.
///
/// ```
/// use feeler_cable::{Cable, DVec3, Pose, Query, Shape, self_tracker};
///
/// // A loop that passes over its own start.
/// let path = [[-2.0, 0.0, 0.0], [2.0, 0.0, 0.0], [3.0, 2.0, 0.3], [0.0, 2.0, 0.5], [0.0, -2.0, 0.5]].map(DVec3::from);
/// let mut tracker = self_tracker(&Shape::from(Cable::through(&path, 0.2)?), Query::within(0.3))?;
/// let contacts = tracker.contacts(Pose::IDENTITY, Pose::IDENTITY)?;
/// assert_eq!((contacts.len(), contacts[0].feature_a.id, contacts[0].feature_b.id), (1, 0, 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn self_tracker(cable: &Shape, query: Query) -> Result<Tracker, CableError> {
    let obb = Cable::of(cable).ok_or(CableError::NotACable)?.obb();
    let itself = Itself { obb, middle: Wire::new([obb.frame.origin; 2], 0.0) };
    let mut tracker = Tracker::new(cable, &shape_of(Arc::new(itself)), query);
    // This makes the engine at once, which `follow` would otherwise go without.
    tracker.reserve(0);
    Ok(tracker)
}

/// The contacts that [`self_tracker`] finds, asked once, in the cable's own frame.
pub fn self_contacts(cable: &Shape, query: Query) -> Result<Vec<Contact>, CableError> {
    Ok(self_tracker(cable, query)?.contacts(Pose::IDENTITY, Pose::IDENTITY)?.to_vec())
}

/// Stands in for a cable as B. It holds no handle of it, so that the cable deforms in place.
pub(crate) struct Itself {
    obb: Obb,
    middle: Wire,
}

impl Body for Itself {
    fn obb(&self) -> Obb {
        self.obb
    }

    fn bounding_box(&self, pose: Pose) -> Aabb {
        self.middle.bounding_box(pose)
    }

    fn boundary(&self) -> &dyn Boundary {
        &self.middle
    }

    fn is_stand_in(&self) -> bool {
        true
    }

    fn memory(&self) -> usize {
        size_of::<Self>()
    }
}
