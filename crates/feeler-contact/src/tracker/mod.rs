//! Queries frame after frame.

mod escape;
mod parts;
pub(crate) mod resume;
mod sunk;
pub(crate) mod within;

use crate::body::{Known, Request};
use crate::certificate::certify;
use crate::manifold::Manifold;
use crate::query::check_length;
use crate::thresholds::parts::MINIMA_PER_CONTACT;
use crate::{Contact, Gap, Query, QueryError, Report, Shape, State, Work};
use feeler_geom::Pose;
use feeler_verify::Cells;
use parts::PartSearch;

/// Asks one query about two shapes again and again. It remembers which parts were far apart and by how much, so a small
/// motion costs little, and it gives each contact an id that lasts. Any jump is allowed: the answers are those of a
/// fresh query, except that a body which sinks in step by step is pushed back the way it came. Once its buffers have grown
/// to fit the scene, a frame without an overlap does not allocate on one thread.
#[doc(alias = "temporal coherence", alias = "warm start")]
pub struct Tracker {
    shapes: [Shape; 2],
    query: Query,
    search: PartSearch,
    manifold: Manifold,
    /// The latest contacts, unless `report` has them.
    contacts: Vec<Contact>,
    report: Option<Report>,
    in_report: bool,
    known: Vec<Known>,
    /// What the verifier keeps, once it has been asked.
    cells: Option<Box<Cells>>,
    standing: Option<sunk::Standing>,
    /// Made when the shapes first may overlap.
    probes: Option<Box<escape::Probes>>,
}

impl Tracker {
    /// A tracker for two shapes, of which it keeps handles.
    pub fn new(a: &Shape, b: &Shape, query: Query) -> Self {
        Self {
            shapes: [a.clone(), b.clone()],
            query,
            search: PartSearch::default(),
            manifold: Manifold::default(),
            contacts: Vec::new(),
            report: None,
            in_report: false,
            known: Vec::new(),
            cells: None,
            standing: None,
            probes: None,
        }
    }

    /// The two shapes.
    pub fn shapes(&self) -> &[Shape; 2] {
        &self.shapes
    }

    /// The two shapes, to deform or replace. Contacts keep their ids. A shape of which the tracker holds the only
    /// handle is deformed in place.
    pub fn shapes_mut(&mut self) -> &mut [Shape; 2] {
        &mut self.shapes
    }

    /// The options.
    pub fn query(&self) -> Query {
        self.query
    }

    /// Changes the options from the next frame on.
    pub fn set_query(&mut self, query: Query) {
        self.query = query;
    }

    /// What the last frame cost.
    pub fn work(&self) -> Work {
        self.search.work
    }

    /// The distance, the state and the contacts. A search that runs out of its budget is no error here: see
    /// [`Report::complete`].
    pub fn update(&mut self, pose_a: Pose, pose_b: Pose) -> Result<&Report, QueryError> {
        let request = self.request(self.query.reach(), Some(f64::INFINITY))?;
        self.search.run(&self.shapes, [pose_a, pose_b], &request);
        let gap = self.search.gap(&self.shapes).ok_or_else(|| self.incomplete())?;

        // The minima of an overlap may need a second search. Then they become contacts.
        if request.cutoff.is_some() {
            // The state is at hand, so the bound matters only to an overlap.
            let is_apart = gap.state == State::Separated;
            let bound = if is_apart { 0.0 } else { self.gap_by_motion(pose_b.relative_to(pose_a)) };
            self.settle([pose_a, pose_b], &request, bound, None);
        }
        self.publish([pose_a, pose_b]);

        let mut contacts = self.report.take().map(|report| report.contacts).unwrap_or_default();
        std::mem::swap(&mut contacts, &mut self.contacts);
        self.in_report = true;
        let lower_bound = self
            .search
            .unsearched
            .map_or(gap.distance - self.query.accuracy, |lower_bound| lower_bound.min(gap.distance))
            .max(0.0);
        let certificate = certify(&mut self.cells, self.shapes.each_ref(), [pose_a, pose_b], &self.query, &gap);
        Ok(self.report.insert(Report {
            gap,
            contacts,
            complete: self.search.unsearched.is_none(),
            lower_bound: certificate.map_or(lower_bound, |certificate| certificate.lower_bound),
            certificate,
            work: self.search.work,
        }))
    }

    /// The contacts alone, nearest first. Shapes that overlap have contacts with negative gaps, at any depth. It does not look
    /// beyond the cut-off as [`Self::update`] does, and asks for the state only when the motion could have closed a gap.
    pub fn contacts(&mut self, pose_a: Pose, pose_b: Pose) -> Result<&[Contact], QueryError> {
        let request = self.request(self.query.reach(), None)?;
        self.search.run(&self.shapes, [pose_a, pose_b], &request);
        self.settle([pose_a, pose_b], &request, self.gap_by_motion(pose_b.relative_to(pose_a)), None);
        self.publish_if_complete([pose_a, pose_b])?;
        Ok(&self.contacts)
    }

    /// The distance and the state, unless the shapes are separated by more than `range`. Shapes that are farther apart
    /// cost little.
    pub fn gap_within(&mut self, pose_a: Pose, pose_b: Pose, range: f64) -> Result<Option<Gap>, QueryError> {
        check_length("the range", if range == f64::INFINITY { 0.0 } else { range })?;
        let request = self.request(None, Some(range))?;
        self.search.run(&self.shapes, [pose_a, pose_b], &request);
        if self.search.unsearched.is_some() { Err(self.incomplete()) } else { Ok(self.search.gap(&self.shapes)) }
    }

    /// Moves the latest contacts to new poses by local search alone. They keep their ids and may end, but a new one is
    /// only found right beside them. It never waits for a thread, and after [`Self::reserve`] never allocates, so it
    /// suits a servo loop that another tracker feeds through [`Self::adopt`].
    ///
    /// # Errors
    /// [`QueryError::Incomplete`] if the budget runs out or a solver gives up, since a contact may then be missing. The next
    /// call starts from the same contacts as this one.
    pub fn follow(&mut self, pose_a: Pose, pose_b: Pose) -> Result<&[Contact], QueryError> {
        let request = Request { parallel: false, ..self.request(self.query.reach(), None)? };
        self.recall();
        self.follow_at_any_depth([pose_a, pose_b], request);
        self.publish_if_complete([pose_a, pose_b])?;
        Ok(&self.contacts)
    }

    /// Adds the contacts of another tracker for the same two shapes to those that [`Self::follow`] starts from. They may
    /// be of earlier poses. Ids stay this tracker's own, and contacts of other shapes are left out.
    pub fn adopt(&mut self, contacts: &[Contact]) {
        self.recall();
        let shapes = self.shapes.each_ref().map(Shape::lineage);
        self.contacts.truncate(self.manifold.ids.count());
        for contact in contacts.iter().filter(|contact| contact.origin.shapes == shapes) {
            let place =
                |contact: &Contact| (contact.feature_a.part_index, contact.feature_b.part_index, contact.origin.leaves);
            // Following one contact finds all on its pair of leaves.
            if self.contacts.iter().all(|own| place(own) != place(contact)) {
                self.contacts.push(contact.clone());
            }
        }
    }

    /// Makes room for this many contacts, so that [`Self::follow`] and [`Self::adopt`] need not allocate.
    pub fn reserve(&mut self, contacts: usize) {
        let found = MINIMA_PER_CONTACT * contacts;
        self.recall();
        self.search.reserve(&self.shapes, found);
        self.manifold.reserve(found, contacts);
        self.probes.get_or_insert_default().spaces.reserve(2 * contacts);
        self.contacts.reserve(2 * contacts);
        self.known.reserve(2 * contacts);
    }

    fn request(&self, cutoff: Option<f64>, range: Option<f64>) -> Result<Request, QueryError> {
        self.query.validate()?;
        let Query { max_depth: depth, angle, accuracy, budget, parallel, culling, .. } = self.query;
        Ok(Request {
            cutoff,
            depth,
            angle,
            samples: self.query.conformal_points as u32,
            range,
            yes_or_no: false,
            accuracy,
            budget,
            parallel,
            culling,
        })
    }

    fn incomplete(&self) -> QueryError {
        let upper_bound = self.search.gap(&self.shapes).map_or(f64::INFINITY, |gap| gap.distance);
        QueryError::Incomplete { lower_bound: self.search.unsearched.unwrap_or(0.0).min(upper_bound), upper_bound }
    }

    /// Takes the latest contacts back from the report.
    fn recall(&mut self) {
        if let Some(report) = self.report.as_mut().filter(|_| self.in_report) {
            std::mem::swap(&mut report.contacts, &mut self.contacts);
        }
        self.in_report = false;
    }

    /// Turns what the search has found into the latest contacts.
    fn publish(&mut self, poses: [Pose; 2]) {
        self.recall();
        self.manifold.build(&mut self.search.minima, &self.shapes, poses, &self.query, &mut self.contacts);
    }

    /// The same, unless some may be missing. The latest contacts then stay as they were.
    fn publish_if_complete(&mut self, poses: [Pose; 2]) -> Result<(), QueryError> {
        if self.search.unsearched.is_some() {
            return Err(self.incomplete());
        }
        self.publish(poses);
        Ok(())
    }
}

impl std::fmt::Debug for Tracker {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tracker").field("shapes", &self.shapes).field("query", &self.query).finish_non_exhaustive()
    }
}
