//! Our contacts as parry's manifolds. The tracker of a pair lives in the workspace that parry keeps for it.

use crate::dispatcher::{Pair, is_ours};
use crate::shape::FEATURE_BITS;
use crate::{Dispatcher, pose_from_parry};
use parry3d_f64::math::Pose as ParryPose;
use parry3d_f64::query::details::NormalConstraints;
use parry3d_f64::query::{
    ContactManifold, ContactManifoldsWorkspace, DefaultQueryDispatcher, PersistentQueryDispatcher, TrackedContact,
    TypedWorkspaceData, Unsupported, WorkspaceData,
};
use parry3d_f64::shape::{FeatureId, PackedFeatureId, Shape as ParryShape};

/// The pair, and the addresses of the shapes that it was made from. A clone starts afresh.
#[derive(Default)]
struct Workspace(Option<(Pair, [usize; 2])>);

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

impl Dispatcher {
    fn update<M: Default + Clone, C: Default + Copy>(
        &self,
        pair: &mut Pair,
        pos12: &ParryPose,
        prediction: f64,
        manifolds: &mut Vec<ContactManifold<M, C>>,
    ) -> Result<(), Unsupported> {
        let [a, b] = pair.poses(pose_from_parry(pos12).map_err(|_| Unsupported)?)?;
        pair.tracker.set_query(self.query(prediction, pair.depth));
        let contacts = pair.tracker.contacts(a, b).map_err(|_| Unsupported)?;
        let short = |id: u64| (id & FEATURE_BITS) as u32;
        let id_of = |manifold: &ContactManifold<M, C>| manifold.points.first().and_then(contact_id);
        // Survivors keep their order, which is the solver's.
        manifolds.retain(|manifold| contacts.iter().any(|contact| Some(short(contact.id)) == id_of(manifold)));
        for contact in contacts {
            let id = short(contact.id);
            let (on_second, features) = (pos12.inverse_transform_point(contact.point_b), PackedFeatureId::vertex(id));
            let point =
                TrackedContact::new(contact.point_a, on_second, features, PackedFeatureId::UNKNOWN, contact.gap);
            let index = manifolds.iter().position(|manifold| id_of(manifold) == Some(id)).unwrap_or_else(|| {
                manifolds.push(ContactManifold { points: vec![point], ..ContactManifold::new() });
                manifolds.len() - 1
            });
            let manifold = &mut manifolds[index];
            manifold.points[0].copy_geometry_from(point);
            (manifold.local_n1, manifold.local_n2) = (contact.normal, pos12.rotation.inverse() * -contact.normal);
            manifold.subshape1 = contact.feature_a.part_index as u32;
            manifold.subshape2 = contact.feature_b.part_index as u32;
        }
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
        prediction: f64,
        manifolds: &mut Vec<ContactManifold<M, C>>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        if !(is_ours(g1) || is_ours(g2)) {
            return DefaultQueryDispatcher.contact_manifolds(pos12, g1, g2, prediction, manifolds, workspace);
        }
        if !workspace.as_ref().is_some_and(|it| it.0.is::<Workspace>()) {
            *workspace = Some(Workspace::default().into());
        }
        let done = self.counted(|| {
            let Workspace(kept) = workspace.as_mut().and_then(|it| it.0.downcast_mut()).ok_or(Unsupported)?;
            let addresses = [g1, g2].map(|shape| std::ptr::from_ref(shape).cast::<()>().addr());
            let pair = match kept.take() {
                Some((pair, known)) if known == addresses => pair,
                _ => {
                    // A new tracker counts its ids from the start.
                    manifolds.clear();
                    self.pair([g1, g2], 0.0)?
                }
            };
            self.update(&mut kept.insert((pair, addresses)).0, pos12, prediction, manifolds)
        });
        if done.is_err() {
            // The last contacts, carried along, are better than none.
            for ContactManifold { points, local_n1, .. } in manifolds {
                points.iter_mut().for_each(|it| it.dist = local_n1.dot(pos12 * it.local_p2 - it.local_p1));
            }
        }
        done
    }

    /// None of our shapes claims to be convex, so this is parry's alone.
    fn contact_manifold_convex_convex(
        &self,
        pos12: &ParryPose,
        g1: &dyn ParryShape,
        g2: &dyn ParryShape,
        constraints1: Option<&dyn NormalConstraints>,
        constraints2: Option<&dyn NormalConstraints>,
        prediction: f64,
        manifold: &mut ContactManifold<M, C>,
    ) -> Result<(), Unsupported> {
        let parry = DefaultQueryDispatcher;
        parry.contact_manifold_convex_convex(pos12, g1, g2, constraints1, constraints2, prediction, manifold)
    }
}
