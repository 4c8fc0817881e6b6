//! Carries the ids of contacts from one frame to the next.
//!
//! A contact takes the id of the nearest earlier one on the same features. Failing that it takes that of an earlier one
//! that has lost its own features, has much the same normal, and lies no farther away than the motion can explain. Each
//! id goes to one contact at most, nearest first: where a contact splits, the nearer half keeps the id, and where two
//! merge, the nearer one's id lives on.

use crate::{Contact, FeatureKind, Shape};
use feeler_geom::DVec3;
use feeler_geom::internal::Frame;

/// The cosine of the largest turn of the normal with which a contact may cross to another feature.
const SIMILAR_NORMAL: f64 = 0.85;
/// A contact may outrun the bodies by this factor without being asked for its curvatures.
const OUTRUN: f64 = 4.0;
/// Between nearly conformal surfaces a contact slides far for a small motion, but its gap hardly changes and its normal
/// turns with it. It may then slide by the turn of its normal times its radius of curvature, with this much to spare.
const ROLL: f64 = 2.0;

type Key = [(usize, FeatureKind, u64); 2];

#[derive(Clone, Copy)]
struct Earlier {
    id: u64,
    key: (Key, u32),
    locals: [DVec3; 2],
    /// In A's frame.
    normal: DVec3,
    /// B's point in A's frame, if known.
    b_seen_from_a: Option<DVec3>,
    taken: bool,
}

#[derive(Default)]
pub(super) struct Ids {
    /// Sorted by key.
    earlier: Vec<Earlier>,
    /// (Squared distance, contact, earlier one).
    matches: Vec<(f64, u32, u32)>,
    revisions: [u64; 2],
    next: u64,
}

const UNSET: u64 = u64::MAX;

fn key(contact: &Contact) -> (Key, u32) {
    (
        [&contact.feature_a, &contact.feature_b].map(|feature| (feature.part_index, feature.kind, feature.id)),
        contact.origin.sample,
    )
}

/// The squared distance that a contact has slid, on the body where that is less.
fn slid_sq(contact: &Contact, earlier: &Earlier) -> f64 {
    contact.local_a.distance_squared(earlier.locals[0]).min(contact.local_b.distance_squared(earlier.locals[1]))
}

impl Ids {
    pub fn reserve(&mut self, contacts: usize) {
        self.earlier.reserve(contacts);
        self.matches.reserve(16 * contacts);
    }

    pub fn adopt(&mut self, contacts: &[Contact]) {
        self.remember(contacts, None);
        self.next = contacts.iter().fold(self.next, |next, contact| next.max(contact.id.saturating_add(1)));
    }

    fn remember(&mut self, contacts: &[Contact], frame_a: Option<&Frame>) {
        self.earlier.clear();
        self.earlier.extend(contacts.iter().map(|contact| Earlier {
            id: contact.id,
            key: key(contact),
            locals: [contact.local_a, contact.local_b],
            normal: frame_a.map_or(DVec3::ZERO, |frame| frame.local_vector(contact.normal)),
            b_seen_from_a: frame_a.map(|frame| frame.local_point(contact.point_b)),
            taken: false,
        }));
        self.earlier.sort_unstable_by_key(|earlier| earlier.key);
    }

    pub fn assign(&mut self, contacts: &mut [Contact], frames: &[Frame; 2], shapes: &[Shape; 2]) {
        self.matches.clear();
        for (index, contact) in contacts.iter_mut().enumerate() {
            contact.id = UNSET;
            let key = key(contact);
            let first = self.earlier.partition_point(|earlier| earlier.key < key);
            let same = self.earlier[first..].iter().take_while(|earlier| earlier.key == key).zip(first as u32..);
            self.matches.extend(same.map(|(earlier, at)| (slid_sq(contact, earlier), index as u32, at)));
        }
        self.settle(contacts);
        let revisions = shapes.each_ref().map(Shape::revision);
        let deformed = std::mem::replace(&mut self.revisions, revisions) != revisions;
        for (index, contact) in contacts.iter().enumerate().filter(|(_, contact)| contact.id == UNSET) {
            let normal = frames[0].local_vector(contact.normal);
            let bends = [contact.curvature_a, contact.curvature_b].map(|bend| [bend.along.abs(), bend.across.abs()]);
            let radius = bends
                .as_flattened()
                .iter()
                .map(|bend| bend.recip())
                .filter(|radius| *radius < 1e9 * contact.local_a.length())
                .fold(0.0, f64::max);
            let mut nearest: [(f64, u32); 3] = [(f64::INFINITY, 0); 3];
            for (at, earlier) in self.earlier.iter().enumerate().filter(|(_, earlier)| !earlier.taken) {
                let moved = earlier
                    .b_seen_from_a
                    .map(|was| frames[0].local_point(frames[1].point(earlier.locals[1])).distance(was));
                let rolled = ROLL * radius * normal.distance(earlier.normal);
                // A deformation, or the motion since contacts were adopted, is not known; the size of the shapes bounds it.
                let unknown = || 0.05 * shapes.iter().map(|shape| shape.obb().half.length()).fold(f64::MAX, f64::min);
                let limit = match moved {
                    Some(moved) if !deformed => OUTRUN * moved + rolled + 1e-7 * unknown() + contact.gap.abs(),
                    _ => OUTRUN * moved.unwrap_or(0.0) + unknown(),
                };
                let alike = moved.is_none() || normal.dot(earlier.normal) > SIMILAR_NORMAL;
                if alike && slid_sq(contact, earlier) <= (limit * limit).min(nearest[2].0) {
                    nearest[2] = (slid_sq(contact, earlier), at as u32);
                    nearest.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
                }
            }
            self.matches
                .extend(nearest.iter().filter(|near| near.0.is_finite()).map(|&(slid, at)| (slid, index as u32, at)));
        }
        self.settle(contacts);
        for contact in contacts.iter_mut().filter(|contact| contact.id == UNSET) {
            (contact.id, self.next) = (self.next, self.next + 1);
        }
        self.remember(contacts, Some(&frames[0]));
    }

    fn settle(&mut self, contacts: &mut [Contact]) {
        self.matches.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))));
        for (_, contact, earlier) in self.matches.drain(..) {
            let (contact, earlier) = (&mut contacts[contact as usize], &mut self.earlier[earlier as usize]);
            if contact.id == UNSET && !earlier.taken {
                (contact.id, earlier.taken) = (earlier.id, true);
            }
        }
    }
}
