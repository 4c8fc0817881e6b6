//! What a step reports besides its contacts.

use crate::BodyId;
use feeler_contact::Work;

/// What happened to a contact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// It is there now, and was not at the step before.
    Began,
    /// It was there at the step before, and is gone.
    Ended,
}

/// A contact that began or ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Event {
    /// Which of the two.
    pub kind: EventKind,
    /// Its bodies, A and B. A contact that ended may have lost one.
    pub bodies: [BodyId; 2],
    /// Its [id](crate::Contact::id).
    pub contact: u64,
}

/// What each level of a step did and saved. The counts are the same on any number of threads; `+=` sums them over steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// All pairs of bodies, which is what a search without a broad phase would look at.
    pub all_pairs: u64,
    /// Bodies that were new or had left their skin, so that their neighbours were looked for again.
    pub boxes_renewed: u64,
    /// Pairs that the broad phase passed on. Each is then remembered, held or measured.
    pub broad_pairs: u64,
    /// Pairs that their remembered distance ruled out, with no other work.
    pub remembered: u64,
    /// Pairs that were taken to be near without GJK, because they were in contact or their hulls had just met.
    pub held: u64,
    /// Pairs whose remembered distance had run out, so that their hulls were measured.
    pub measured: u64,
    /// The calls of GJK that this took.
    pub gjk_calls: u64,
    /// Shapes that were split into parts, for the first time or again.
    pub splits: u64,
    /// Pairs on which the narrow search ran. Two bodies that both stood still keep their contacts without one.
    pub narrow_searches: u64,
    /// Pairs of meshes that listed their near vertices, edges and faces anew. Until motion uses up the list's skin, it stands in for
    /// their trees.
    pub facet_lists: u64,
    /// What those searches cost.
    pub narrow_work: Work,
    /// Pairs that have a contact.
    pub contact_pairs: u64,
    /// Contacts.
    pub contacts: u64,
}

impl std::ops::AddAssign for Counters {
    fn add_assign(&mut self, more: Self) {
        self.all_pairs = self.all_pairs.saturating_add(more.all_pairs);
        self.boxes_renewed += more.boxes_renewed;
        self.broad_pairs += more.broad_pairs;
        self.remembered += more.remembered;
        self.held += more.held;
        self.measured += more.measured;
        self.gjk_calls += more.gjk_calls;
        self.splits += more.splits;
        self.narrow_searches += more.narrow_searches;
        self.facet_lists += more.facet_lists;
        self.narrow_work += more.narrow_work;
        self.contact_pairs += more.contact_pairs;
        self.contacts += more.contacts;
    }
}
