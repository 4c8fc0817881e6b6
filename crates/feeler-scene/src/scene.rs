//! The scene: its bodies, the changes to them, and the results of its last step.

use crate::body::Body;
use crate::broad::Broad;
use crate::diagnostics::Levels;
use crate::error::check_size;
use crate::pair::Pair;
use crate::step::Buffers;
use crate::thresholds::bodies::DEFAULT_SKIN;
use crate::{BodyId, Counters, Event, Groups, SceneError};
use feeler_contact::backend::contact_span;
use feeler_contact::{Contact, Query, Shape};
use feeler_geom::{DVec3, Pose};
use feeler_mesh::VariantSet;
use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};

/// Many bodies, and all the contacts among them.
///
/// Change the bodies in any way, call [`Self::step`], and read [`Self::contacts`] and [`Self::events`]. These stay those
/// of the last step until the next. The contacts of each pair are what [`Tracker::contacts`] gives, with the body of the
/// lower [index](BodyId::index) as A.
///
/// [`Tracker::contacts`]: feeler_contact::Tracker::contacts
pub struct Scene {
    tag: u32,
    pub(crate) query: Query,
    /// Boundaries that are farther apart have no contact.
    pub(crate) span: f64,
    pub(crate) skin: f64,
    pub(crate) levels: Levels,
    pub(crate) slots: Vec<Slot>,
    count: usize,
    pub(crate) free: Vec<u32>,
    /// The slots that the next step must look at. One that is empty becomes free then, once its pairs are gone.
    pub(crate) touched: Vec<u32>,
    pub(crate) broad: Broad,
    /// In order of their slots.
    pub(crate) pairs: Vec<Pair>,
    pub(crate) events: Vec<Event>,
    /// In order of their slots.
    pub(crate) incomplete: Vec<[BodyId; 2]>,
    pub(crate) counters: Counters,
    pub(crate) next_contact: u64,
    pub(crate) buffers: Buffers,
}

pub(crate) struct Slot {
    pub generation: u32,
    pub body: Option<Body>,
}

fn span_of(query: &Query) -> Result<f64, SceneError> {
    query.validate()?;
    contact_span(query).ok_or(SceneError::NoCutoff)
}

impl Scene {
    /// An empty scene. The query gives the cut-off, and any margins, angle and depth, for every pair. Its budget is for
    /// one pair in one step.
    pub fn new(query: Query) -> Result<Self, SceneError> {
        static TAGS: AtomicU32 = AtomicU32::new(0);
        Ok(Self {
            span: span_of(&query)?,
            tag: TAGS.fetch_add(1, Ordering::Relaxed),
            query,
            skin: DEFAULT_SKIN,
            levels: Levels::ALL,
            slots: Vec::new(),
            count: 0,
            free: Vec::new(),
            touched: Vec::new(),
            broad: Broad::default(),
            pairs: Vec::new(),
            events: Vec::new(),
            incomplete: Vec::new(),
            counters: Counters::default(),
            next_contact: 0,
            buffers: Buffers::default(),
        })
    }

    /// What is asked of each pair.
    pub fn query(&self) -> Query {
        self.query
    }

    /// Changes that from the next step on.
    pub fn set_query(&mut self, query: Query) -> Result<(), SceneError> {
        let span = span_of(&query)?;
        if std::mem::replace(&mut self.query, query) != query {
            self.pairs.iter_mut().for_each(Pair::forget);
        }
        if std::mem::replace(&mut self.span, span) != span {
            self.renew_boxes();
        }
        Ok(())
    }

    /// Sets how far a body can move before its neighbours are looked for again, as a share of its radius or of the
    /// median radius, whichever is less. The default is 0.1. It changes the speed, and no answer.
    pub fn set_skin(&mut self, share: f64) -> Result<(), SceneError> {
        check_size("the skin", share)?;
        self.skin = share;
        self.renew_boxes();
        Ok(())
    }

    fn renew_boxes(&mut self) {
        for slot in 0..self.slots.len() as u32 {
            if let Ok(body) = self.touch(self.id_at(slot)) {
                body.needs_box = true;
            }
        }
    }

    /// Adds a body. Bodies that are given handles of one shape share it, and the work of splitting it.
    pub fn insert(&mut self, shape: &Shape, pose: Pose) -> BodyId {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot { generation: 0, body: None });
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize].body.insert(Body::new(shape.clone(), pose)).touched = true;
        self.touched.push(slot);
        self.count += 1;
        self.id_at(slot)
    }

    /// Adds a model that has simplified variants. Against another of its family, the narrow search then looks only at the
    /// triangles that can be reached, provided that the scene's reach is within their margin. The body loses its variants
    /// when its shape changes.
    pub fn insert_variants(&mut self, variants: &VariantSet, pose: Pose) -> BodyId {
        let id = self.insert(variants.whole(), pose);
        self.slots[id.index()].body.iter_mut().for_each(|body| body.variants = Some(variants.clone()));
        id
    }

    /// Removes a body, and gives back its shape. Its contacts end at the next step.
    pub fn remove(&mut self, body: BodyId) -> Result<Shape, SceneError> {
        let shape = self.touch(body)?.shape.clone();
        self.slots[body.index()].body = None;
        self.count -= 1;
        Ok(shape)
    }

    /// The number of bodies.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether there is no body.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Whether the handle is that of a body in this scene.
    pub fn contains(&self, body: BodyId) -> bool {
        self.body(body).is_ok()
    }

    /// Every body, in order of their indices.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> + '_ {
        (0..self.slots.len() as u32).filter(|&slot| self.body_at(slot).is_some()).map(|slot| self.id_at(slot))
    }

    /// Where a body stands.
    pub fn pose(&self, body: BodyId) -> Result<Pose, SceneError> {
        Ok(self.body(body)?.pose)
    }

    /// Moves a body, by any distance. Nothing is said of what it passes on the way.
    pub fn set_pose(&mut self, body: BodyId, pose: Pose) -> Result<(), SceneError> {
        self.touch(body)?.pose = pose;
        Ok(())
    }

    /// The groups of a body.
    pub fn groups(&self, body: BodyId) -> Result<Groups, SceneError> {
        Ok(self.body(body)?.groups)
    }

    /// Changes which bodies a body is searched against.
    pub fn set_groups(&mut self, body: BodyId, groups: Groups) -> Result<(), SceneError> {
        let body = self.touch(body)?;
        body.needs_box |= body.groups != groups;
        body.groups = groups;
        Ok(())
    }

    /// The shape of a body.
    pub fn shape(&self, body: BodyId) -> Result<&Shape, SceneError> {
        Ok(&self.body(body)?.shape)
    }

    /// The shape of a body, to replace or to change in any way: to bend a cable, or to add triangles to a mesh. Contacts
    /// that stay keep their ids. The body's remembered distances are lost, so move the vertices of a mesh with
    /// [`Self::set_vertices`] instead.
    pub fn shape_mut(&mut self, body: BodyId) -> Result<&mut Shape, SceneError> {
        let body = self.touch(body)?;
        body.forget_shape();
        Ok(&mut body.shape)
    }

    /// Deforms a mesh: gives every vertex a new position in the body's frame. A body that shared its shape gets its own
    /// copy first.
    pub fn set_vertices(&mut self, body: BodyId, positions: &[DVec3]) -> Result<(), SceneError> {
        Ok(self.touch(body)?.set_vertices(positions).ok_or(SceneError::NotAMesh(body))??)
    }

    /// The same for some vertices, given by index.
    pub fn move_vertices(&mut self, body: BodyId, moves: &[(usize, DVec3)]) -> Result<(), SceneError> {
        Ok(self.touch(body)?.move_vertices(moves).ok_or(SceneError::NotAMesh(body))??)
    }

    /// Every contact of the last step with its bodies, A and B: in order of the bodies, and then nearest first. The
    /// [id](Contact::id) of a contact lasts as long as it does, and no other contact of the scene ever has it.
    pub fn contacts(&self) -> impl Iterator<Item = ([BodyId; 2], &Contact)> {
        self.contact_pairs().flat_map(|(bodies, contacts)| contacts.iter().map(move |contact| (bodies, contact)))
    }

    /// The same, pair by pair, for each pair that has a contact.
    pub fn contact_pairs(&self) -> impl Iterator<Item = ([BodyId; 2], &[Contact])> {
        self.pairs.iter().filter_map(Pair::touching)
    }

    /// The contacts of the last step between two bodies, given in either order. A is the one of the lower index. It is an
    /// error if their search was [incomplete](Self::incomplete).
    pub fn contacts_between(&self, a: BodyId, b: BodyId) -> Result<&[Contact], SceneError> {
        self.body(a).and(self.body(b))?;
        let slots = [a.slot.min(b.slot), a.slot.max(b.slot)];
        if let Ok(at) = self.incomplete.binary_search_by_key(&slots, |pair| pair.map(|body| body.slot)) {
            return Err(SceneError::Incomplete { first: self.incomplete[at], count: 1 });
        }
        let at = self.pairs.binary_search_by_key(&slots, |pair| pair.slots);
        Ok(at.ok().and_then(|at| self.pairs[at].touching()).map_or(&[], |(_, contacts)| contacts))
    }

    /// The pairs whose search ran out of its budget in the last step, in order of their bodies. Their contacts are not
    /// known, and they may overlap. The next step tries them again.
    pub fn incomplete(&self) -> &[[BodyId; 2]] {
        &self.incomplete
    }

    /// The contacts that began or ended in the last step, in order of their bodies.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// What the last step did and saved.
    pub fn counters(&self) -> Counters {
        self.counters
    }

    #[inline]
    pub(crate) fn id_at(&self, slot: u32) -> BodyId {
        BodyId { slot, generation: self.slots[slot as usize].generation, scene: self.tag }
    }

    #[inline]
    pub(crate) fn body_at(&self, slot: u32) -> Option<&Body> {
        self.slots.get(slot as usize)?.body.as_ref()
    }

    pub(crate) fn body(&self, id: BodyId) -> Result<&Body, SceneError> {
        self.body_at(id.slot).filter(|_| self.id_at(id.slot) == id).ok_or(SceneError::NoSuchBody(id))
    }

    /// The body, which the next step will look at.
    fn touch(&mut self, id: BodyId) -> Result<&mut Body, SceneError> {
        let slot =
            self.slots.get_mut(id.index()).filter(|slot| slot.generation == id.generation && id.scene == self.tag);
        let body = slot.and_then(|slot| slot.body.as_mut()).ok_or(SceneError::NoSuchBody(id))?;
        if !std::mem::replace(&mut body.touched, true) {
            self.touched.push(id.slot);
        }
        Ok(body)
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene").field("bodies", &self.count).field("query", &self.query).finish_non_exhaustive()
    }
}
