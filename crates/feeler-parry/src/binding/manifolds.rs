//! Our contacts as parry's manifolds. What is remembered of a pair lives in the workspace that parry keeps for it.

use super::parry::math::{Pose as ParryPose, Real};
use super::parry::query::details::{NormalConstraints, NormalConstraintsPair};
use super::parry::query::{
    ContactManifold, ContactManifoldsWorkspace, DefaultQueryDispatcher, PersistentQueryDispatcher, TrackedContact,
    TypedWorkspaceData, Unsupported, WorkspaceData,
};
use super::parry::shape::{FeatureId, PackedFeatureId, Shape as ParryShape};
use super::real::{narrow, narrow_vector, wide};
use super::shape::FEATURE_BITS;
use super::source::{Lent, is_ours};
use super::{Dispatcher, pose_from_parry};
use crate::error::Failure;
use crate::search::{Refresh, Touch, Tracked};
use crate::thresholds::binding::ONE_NORMAL;

/// A clone starts afresh.
#[derive(Default)]
struct Workspace {
    tracked: Tracked,
    /// The addresses of the shapes that it is for.
    addresses: [usize; 2],
    /// The short id and the index of each contact that has no manifold yet.
    unplaced: Vec<(u32, Option<usize>)>,
}

impl WorkspaceData for Workspace {
    fn as_typed_workspace_data(&self) -> TypedWorkspaceData<'_> {
        TypedWorkspaceData::Custom
    }

    fn clone_dyn(&self) -> Box<dyn WorkspaceData> {
        Box::new(Self::default())
    }
}

/// The lowest 30 bits of the [id](feeler_contact::Contact::id) of the contact that a [`Dispatcher`] has made a point of
/// a manifold from. It is stored in place of the point's features.
pub fn contact_id<Data>(point: &TrackedContact<Data>) -> Option<u32> {
    match (point.fid1.unpack(), point.fid2.unpack()) {
        (FeatureId::Vertex(id), FeatureId::Unknown) => Some(id),
        _ => None,
    }
}

fn short_id(touch: &Touch) -> u32 {
    (touch.id & FEATURE_BITS) as u32
}

fn point<C: Default + Copy>(touch: &Touch) -> TrackedContact<C> {
    let ([first, second], id) = (touch.points.map(narrow_vector), PackedFeatureId::vertex(short_id(touch)));
    TrackedContact::new(first, second, id, PackedFeatureId::UNKNOWN, narrow(touch.gap))
}

fn fill<M, C: Default + Copy>(manifold: &mut ContactManifold<M, C>, touch: &Touch) {
    match manifold.points.first_mut() {
        Some(known) => known.copy_geometry_from(point(touch)),
        None => manifold.points.push(point(touch)),
    }
    [manifold.local_n1, manifold.local_n2] = touch.normals.map(narrow_vector);
    [manifold.subshape1, manifold.subshape2] = touch.subshapes;
}

impl Workspace {
    fn update<M: Default, C: Default + Copy>(
        &mut self,
        dispatcher: &Dispatcher,
        pos12: &ParryPose,
        [g1, g2]: [&dyn ParryShape; 2],
        prediction: Real,
        manifolds: &mut Vec<ContactManifold<M, C>>,
    ) -> Result<(), Failure> {
        let addresses = [g1, g2].map(|shape| std::ptr::from_ref(shape).cast::<()>().addr());
        if self.addresses != addresses {
            // A new tracker counts its ids from the start.
            *self = Self { addresses, ..Self::default() };
            manifolds.clear();
        }
        if manifolds.iter().map(|manifold| manifold.points.len()).sum::<usize>() != self.tracked.len() {
            self.tracked.wake();
        }

        let second = pose_from_parry(pos12)?;
        let touches = match self.tracked.update(&dispatcher.0, [&Lent(g1), &Lent(g2)], second, wide(prediction))? {
            Refresh::Searched(touches) => touches,
            Refresh::Carried => {
                manifolds.iter_mut().for_each(|manifold| manifold.update_separations(pos12));
                return Ok(());
            }
        };

        // Survivors keep their order, which is the solver's, and their impulses.
        let unplaced = &mut self.unplaced;
        unplaced.clear();
        unplaced.extend(touches.iter().enumerate().map(|(index, touch)| (short_id(touch), Some(index))));
        unplaced.sort_unstable();
        manifolds.retain_mut(|manifold| {
            let id = manifold.points.first().and_then(contact_id);
            let slot = id.and_then(|id| unplaced.binary_search_by_key(&id, |entry| entry.0).ok());
            slot.and_then(|slot| unplaced[slot].1.take()).map(|index| fill(manifold, &touches[index])).is_some()
        });
        manifolds.extend(unplaced.iter().filter_map(|entry| entry.1).map(|index| {
            let mut manifold = ContactManifold::new();
            fill(&mut manifold, &touches[index]);
            manifold
        }));
        Ok(())
    }
}

impl<M, C> PersistentQueryDispatcher<M, C> for Dispatcher
where
    M: Default + Clone + Send + Sync,
    C: Default + Copy + Send + Sync,
{
    fn contact_manifolds(
        &self,
        pos12: &ParryPose,
        g1: &dyn ParryShape,
        g2: &dyn ParryShape,
        prediction: Real,
        manifolds: &mut Vec<ContactManifold<M, C>>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        if !is_ours([g1, g2]) {
            // An exact shape may just have been swapped for a convex one, for which parry renews the first manifold alone.
            if workspace.is_none() && manifolds.len() > 1 {
                manifolds.iter_mut().for_each(ContactManifold::clear);
            }
            return DefaultQueryDispatcher.contact_manifolds(pos12, g1, g2, prediction, manifolds, workspace);
        }

        if !workspace.as_ref().is_some_and(|it| it.0.is::<Workspace>()) {
            *workspace = Some(Workspace::default().into());
        }
        let own = workspace.as_mut().and_then(|it| it.0.downcast_mut::<Workspace>()).expect("it has just been checked");
        let outcome = own.update(self, pos12, [g1, g2], prediction, manifolds);
        if outcome.is_err() && pos12.translation.is_finite() {
            // The last contacts, carried along, are better than none.
            manifolds.iter_mut().for_each(|manifold| manifold.update_separations(pos12));
        }
        self.counted(outcome)
    }

    /// A manifold has one normal, so it gets the contacts that share that of the deepest.
    fn contact_manifold_convex_convex(
        &self,
        pos12: &ParryPose,
        g1: &dyn ParryShape,
        g2: &dyn ParryShape,
        constraints1: Option<&dyn NormalConstraints>,
        constraints2: Option<&dyn NormalConstraints>,
        prediction: Real,
        manifold: &mut ContactManifold<M, C>,
    ) -> Result<(), Unsupported> {
        if !is_ours([g1, g2]) {
            let parry = DefaultQueryDispatcher;
            return parry.contact_manifold_convex_convex(
                pos12,
                g1,
                g2,
                constraints1,
                constraints2,
                prediction,
                manifold,
            );
        }
        let mut tracked = Tracked::default();
        let found = pose_from_parry(pos12)
            .map_err(Failure::from)
            .and_then(|second| tracked.update(&self.0, [&Lent(g1), &Lent(g2)], second, wide(prediction)));
        let Refresh::Searched(touches) = self.counted(found)? else { unreachable!("a new pair is always searched") };

        let before = std::mem::take(&mut manifold.points);
        let Some(deepest) = touches.iter().min_by(|a, b| a.gap.total_cmp(&b.gap)) else { return Ok(()) };
        let [mut first, mut second] = deepest.normals.map(narrow_vector);
        if (constraints1, constraints2).project_local_normals(pos12, &mut first, &mut second) {
            (manifold.local_n1, manifold.local_n2) = (first, second);
            let alike = touches.iter().filter(|touch| touch.normals[0].dot(deepest.normals[0]) > ONE_NORMAL);
            manifold.points.extend(alike.map(point));
            manifold.update_separations(pos12);
            // Without a workspace, ids do not last.
            manifold.match_contacts_using_positions(&before, prediction);
        }
        Ok(())
    }
}
