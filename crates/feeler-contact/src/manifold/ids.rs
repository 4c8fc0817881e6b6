//! Carries the ids of contacts from one frame to the next.
//!
//! A contact takes the id of the nearest earlier one on the same features. Failing that it takes that of an earlier one
//! that has lost its own features, has much the same normal, and lies no farther away than the motion can explain. Last,
//! the points that span one line or area take over each other's ids, since which of its points do so is arbitrary. Each id
//! goes to one contact at most, nearest first: where a contact splits, the nearer half keeps the id, and where two merge,
//! the nearer one's id lives on.

use crate::thresholds::numbering::{DEFORMATION, MAX_RADIUS, OUTRUN, ROLL, SIMILAR_NORMAL, STANDSTILL};
use crate::{Contact, FeatureKind, Shape};
use feeler_geom::{DVec3, Pose};

type Key = ([(usize, FeatureKind, u64); 2], u32);

#[derive(Clone, Copy)]
struct Earlier {
    id: u64,
    key: Key,
    region: Option<[u64; 2]>,
    locals: [DVec3; 2],
    /// In each body's frame.
    normals: [DVec3; 2],
    /// For each body, its largest radius of curvature that is finite.
    radii: [f64; 2],
    taken: bool,
}

#[derive(Default)]
pub(crate) struct Ids {
    /// Sorted by key.
    earlier: Vec<Earlier>,
    poses: [Pose; 2],
    /// (Squared distance, contact, earlier one).
    matches: Vec<(f64, u32, u32)>,
    revisions: [u64; 2],
    next: u64,
}

const UNSET: u64 = u64::MAX;

fn key(contact: &Contact) -> Key {
    (
        [&contact.feature_a, &contact.feature_b].map(|feature| (feature.part_index, feature.kind, feature.id)),
        contact.origin.sample,
    )
}

fn normals(contact: &Contact) -> [DVec3; 2] {
    contact.origin.poses.map(|pose| pose.rotation().conjugate() * contact.normal)
}

fn radii(contact: &Contact) -> [f64; 2] {
    [contact.curvature_a, contact.curvature_b].map(|curvature| {
        [curvature.along, curvature.across]
            .iter()
            .map(|k| k.abs().recip())
            .filter(|radius| radius.is_finite())
            .fold(0.0, f64::max)
    })
}

/// The squared distance that a contact has slid, on the body where that is less.
fn slid_sq(locals: [DVec3; 2], earlier: &Earlier) -> f64 {
    locals[0].distance_squared(earlier.locals[0]).min(locals[1].distance_squared(earlier.locals[1]))
}

impl Ids {
    pub fn reserve(&mut self, contacts: usize) {
        self.earlier.reserve(contacts);
        self.matches.reserve(64 * contacts);
    }

    /// How many contacts the last frame had.
    pub fn count(&self) -> usize {
        self.earlier.len()
    }

    /// The ids of the last frame's contacts, with their points on A and their normals, now that A stands in that pose.
    pub fn places(&self, pose_a: Pose) -> impl Iterator<Item = (u64, DVec3, DVec3)> {
        let placed =
            move |it: &Earlier| (it.id, pose_a.transform_point(it.locals[0]), pose_a.transform_vector(it.normals[0]));
        self.earlier.iter().map(placed)
    }

    /// `heirs` are positions of contacts with the earlier ids that they take, whatever else would match.
    pub fn assign(&mut self, contacts: &mut [Contact], heirs: &[(usize, u64)], poses: [Pose; 2], shapes: &[Shape; 2]) {
        // Heirs go first, and then contacts on the same features.
        self.matches.clear();
        for &(index, id) in heirs {
            let earlier = self.earlier.iter().position(|earlier| earlier.id == id);
            self.matches.extend(earlier.map(|at| (f64::NEG_INFINITY, index as u32, at as u32)));
        }
        for (index, contact) in contacts.iter_mut().enumerate() {
            contact.id = UNSET;
            let (key, locals) = (key(contact), [contact.local_a, contact.local_b]);
            let first = self.earlier.partition_point(|earlier| earlier.key < key);
            let same = self.earlier[first..].iter().take_while(|earlier| earlier.key == key).zip(first as u32..);
            self.matches.extend(same.map(|(earlier, at)| (slid_sq(locals, earlier), index as u32, at)));
        }
        self.settle(contacts);

        // Ids that are left over may have crossed to other features, or pass to another point of their region.
        let revisions = shapes.each_ref().map(Shape::revision);
        let deformed = std::mem::replace(&mut self.revisions, revisions) != revisions;
        if self.earlier.iter().any(|earlier| !earlier.taken) {
            let size = shapes.iter().map(|shape| shape.obb().half.length()).filter(|&size| size > 0.0).reduce(f64::min);
            for (index, contact) in contacts.iter().enumerate().filter(|(_, contact)| contact.id == UNSET) {
                self.look_across(contact, index as u32, size.unwrap_or(0.0), deformed);
            }
            self.settle(contacts);
            for (index, contact) in contacts.iter().enumerate().filter(|(_, contact)| contact.id == UNSET) {
                let (locals, parts) = ([contact.local_a, contact.local_b], key(contact).0.map(|feature| feature.0));
                let shares = |it: &Earlier| {
                    it.region.is_some()
                        && it.region == contact.origin.region
                        && it.key.0.map(|feature| feature.0) == parts
                };
                let mates = self.earlier.iter().zip(0..).filter(|(earlier, _)| !earlier.taken && shares(earlier));
                self.matches.extend(mates.map(|(earlier, at)| (slid_sq(locals, earlier), index as u32, at)));
            }
            self.settle(contacts);
        }

        // All other contacts are new.
        for contact in contacts.iter_mut().filter(|contact| contact.id == UNSET) {
            (contact.id, self.next) = (self.next, self.next + 1);
        }
        self.remember(contacts, poses);
    }

    /// Takes these as the last frame's contacts. Their shapes may have been deformed since.
    pub fn adopt(&mut self, contacts: &[Contact]) {
        self.remember(contacts, contacts.first().map_or(self.poses, |contact| contact.origin.poses));
        self.next = contacts.iter().fold(self.next, |next, contact| next.max(contact.id.saturating_add(1)));
        self.revisions = [UNSET; 2];
    }

    fn remember(&mut self, contacts: &[Contact], poses: [Pose; 2]) {
        self.poses = poses;
        self.earlier.clear();
        self.earlier.extend(contacts.iter().map(|contact| Earlier {
            id: contact.id,
            key: key(contact),
            region: contact.origin.region,
            locals: [contact.local_a, contact.local_b],
            normals: normals(contact),
            radii: radii(contact),
            taken: false,
        }));
        self.earlier.sort_unstable_by_key(|earlier| earlier.key);
    }

    /// Lists the few nearest earlier contacts on other features that this one may have come from.
    fn look_across(&mut self, contact: &Contact, index: u32, size: f64, deformed: bool) {
        let (locals, normals, radii) = ([contact.local_a, contact.local_b], normals(contact), radii(contact));
        let (_, drift) = contact.predicted(self.poses);
        let reach = OUTRUN * drift + size * if deformed { DEFORMATION } else { STANDSTILL };
        let bare_gap = contact.normal.dot(contact.point_b - contact.point_a).abs();
        let mut nearest: [(f64, u32); 3] = [(f64::INFINITY, 0); 3];
        for (at, earlier) in self.earlier.iter().enumerate().filter(|(_, earlier)| !earlier.taken) {
            let follows = |k: usize| {
                let radius = radii[k].max(earlier.radii[k]).min(MAX_RADIUS * size) + bare_gap;
                let limit = reach + ROLL * radius * normals[k].distance(earlier.normals[k]);
                normals[k].dot(earlier.normals[k]) > SIMILAR_NORMAL && locals[k].distance(earlier.locals[k]) <= limit
            };
            if slid_sq(locals, earlier) < nearest[2].0 && (follows(0) || follows(1)) {
                nearest[2] = (slid_sq(locals, earlier), at as u32);
                nearest.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
        self.matches.extend(nearest.iter().filter(|near| near.0.is_finite()).map(|&(slid, at)| (slid, index, at)));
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
