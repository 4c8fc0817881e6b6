//! Questions about the bodies as they are now, which need no step: the nearest body, overlaps, and near facets.

use crate::body::Body;
use crate::broad::near_pairs_up_to;
use crate::error::check_size;
use crate::thresholds::threads::PAIRS_PER_JOB;
use crate::{BodyId, Scene, SceneError};
use feeler_bvh::{BestFirst, Branch, Hierarchy, Step, Visitor};
use feeler_contact::backend::bodies;
use feeler_contact::{Gap, QueryError, Shape, State, Tracker};
use feeler_geom::{Aabb, DVec3, Pose, PoseError};
use feeler_mesh::{Mesh, MeshError};
use rayon::prelude::*;
use std::any::Any;
use std::cmp::Reverse;

/// A triangle of one body near a triangle of another. Pairs of values hold A's first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FacetPair {
    /// The bodies, the one of the lower index first.
    pub bodies: [BodyId; 2],
    /// The index of each mesh in its shape, which is 0 unless that is a compound.
    pub parts: [usize; 2],
    /// The index of each triangle in its mesh. [`Mesh::facets`] leads from there to the polygon that it was cut from.
    pub triangles: [usize; 2],
    /// The distance between the triangles, which is 0 where they cross.
    pub distance: f64,
}

/// A node of the hierarchy over all bodies as they are now.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    /// Above the two trees of the broad phase, and the bodies that have changed since those were brought up to date.
    Top,
    Branch(usize, Branch),
    Body(u32),
}

struct Places<'a>(&'a Scene);

impl Hierarchy for Places<'_> {
    type Node = Place;

    fn children(&self, place: Place) -> impl IntoIterator<Item = Place> {
        let (scene, broad) = (self.0, &self.0.broad);
        let (changed, branches, listed): (&[u32], _, _) = match place {
            Place::Top => (&scene.touched, [0, 1].map(|tree| Some((tree, broad.trees[tree].root()?))), None),
            Place::Branch(tree, branch) => match branch.children() {
                Some(halves) => (&[], halves.map(|half| Some((tree, half))), None),
                None => (&[], [None; 2], Some((tree, broad.trees[tree].items(branch)))),
            },
            Place::Body(_) => (&[], [None; 2], None),
        };
        let current = listed.into_iter().flat_map(move |(tree, items)| {
            let is_current =
                move |&slot: &u32| broad.counts(tree, slot) && scene.body_at(slot).is_some_and(|body| !body.touched);
            items.iter().map(|&(_, slot)| slot).filter(is_current)
        });
        let branches = branches.into_iter().flatten().map(|(tree, branch)| Place::Branch(tree, branch));
        changed.iter().copied().chain(current).map(Place::Body).chain(branches)
    }
}

/// The search for the body that is nearest to a shape.
struct NearestBody<'a, F> {
    scene: &'a Scene,
    shape: &'a Shape,
    pose: Pose,
    probe: Aabb,
    range: f64,
    accept: F,
    best: Result<Option<(BodyId, Gap)>, QueryError>,
}

impl<F: FnMut(BodyId) -> bool> Visitor<Place, Step> for NearestBody<'_, F> {
    fn lower_bound(&mut self, place: Place) -> Option<f64> {
        match place {
            Place::Top => Some(0.0),
            Place::Branch(tree, branch) => Some(self.scene.broad.trees[tree].bounds(branch).distance(&self.probe)),
            Place::Body(slot) => Some(self.scene.body_at(slot)?.bounds().distance(&self.probe)),
        }
    }

    fn visit(&mut self, place: Place, lower_bound: f64) -> Step {
        let Some(best) = self.best.as_mut().ok().filter(|_| lower_bound <= self.range) else { return Step::Stop };
        let Place::Body(slot) = place else { return Step::Open };
        let id = self.scene.id_at(slot);
        let Some(body) = self.scene.body_at(slot).filter(|_| (self.accept)(id)) else { return Step::Skip };

        // The bits of distances order as they do.
        let rank = |id: BodyId, gap: &Gap| (Reverse(gap.state), gap.distance.to_bits(), id);
        match Tracker::new(&body.shape, self.shape, self.scene.query).gap_within(body.pose, self.pose, self.range) {
            Ok(Some(gap)) if best.as_ref().is_none_or(|old| rank(id, &gap) < rank(old.0, &old.1)) => {
                self.range = gap.distance;
                *best = Some((id, gap));
            }
            Ok(_) => {}
            Err(error) => self.best = Err(error),
        }
        Step::Skip
    }
}

/// The meshes of a body, with their indices and their poses in the world.
fn meshes(body: &Body) -> impl Iterator<Item = (usize, &Mesh, Pose)> {
    bodies(&body.shape).enumerate().filter_map(|(index, (part, pose))| {
        Some((
            index,
            (part as &dyn Any).downcast_ref()?,
            if pose == Pose::IDENTITY { body.pose } else { body.pose * pose },
        ))
    })
}

impl Scene {
    /// The body that is nearest to a point, among those within `range` that `accept` lets through. The range may be
    /// infinite. In the [`Gap`], A is the body; the distance is 0 for a point inside it.
    pub fn nearest_to_point(
        &self,
        point: DVec3,
        range: f64,
        accept: impl FnMut(BodyId) -> bool,
    ) -> Result<Option<(BodyId, Gap)>, SceneError> {
        let origin = Shape::point(DVec3::ZERO).map_err(|_| PoseError::NotFinite)?;
        self.nearest_to_shape(&origin, Pose::from_translation(point)?, range, accept)
    }

    /// The same for any shape, which is B. A body that overlaps it is nearer than one that touches it.
    ///
    /// Each body that has changed since the last step adds the test of one box.
    pub fn nearest_to_shape(
        &self,
        shape: &Shape,
        pose: Pose,
        range: f64,
        accept: impl FnMut(BodyId) -> bool,
    ) -> Result<Option<(BodyId, Gap)>, SceneError> {
        check_size("the range", if range == f64::INFINITY { 0.0 } else { range })?;
        let probe = shape.rough_box(pose);
        let mut search = NearestBody { scene: self, shape, pose, probe, range, accept, best: Ok(None) };
        BestFirst::default().descend(&Places(self), Place::Top, &mut search);
        Ok(search.best?)
    }

    /// Every pair of bodies that overlap, however deeply, with a point that they share. It needs no step, so it can
    /// check a starting layout. Groups apply.
    pub fn overlaps(&self) -> Result<Vec<([BodyId; 2], Gap)>, SceneError> {
        let examine = |&slots: &[u32; 2]| {
            let (a, b, ids) = (self.body_at(slots[0])?, self.body_at(slots[1])?, slots.map(|slot| self.id_at(slot)));
            let found: Result<_, QueryError> =
                Tracker::new(&a.shape, &b.shape, self.query).gap_within(a.pose, b.pose, 0.0);
            Some(match found {
                Ok(gap) => Ok((ids, gap.filter(|gap| gap.state == State::Overlapping)?)),
                Err(_) => Err(ids),
            })
        };
        let pairs = self.pairs_within(0.0, 0.0);
        let found: Vec<_> = pairs.par_iter().with_min_len(self.job_length(PAIRS_PER_JOB)).filter_map(examine).collect();
        let count = found.iter().filter(|one| one.is_err()).count();
        found.into_iter().collect::<Result<_, _>>().map_err(|first| SceneError::Incomplete { first, count })
    }

    /// Every pair of triangles of different bodies that are no farther apart than `distance`, in order of the bodies.
    /// Groups apply. Only meshes have triangles, alone or in a compound.
    ///
    /// Straight after a step, a distance within the query's reach gains by all that the step remembers.
    pub fn near_facets(&self, distance: f64) -> Result<Vec<FacetPair>, SceneError> {
        check_size("the distance", distance)?;
        let examine = |mut found: Vec<FacetPair>, slots: &[u32; 2]| -> Result<_, MeshError> {
            let [Some(a), Some(b)] = slots.map(|slot| self.body_at(slot)) else { return Ok(found) };
            let bodies = slots.map(|slot| self.id_at(slot));
            for (first, mesh_a, pose_a) in meshes(a) {
                for (second, mesh_b, pose_b) in meshes(b) {
                    found.extend(mesh_a.near_pairs(pose_a, mesh_b, pose_b, distance)?.iter().map(|near| FacetPair {
                        bodies,
                        parts: [first, second],
                        triangles: [near.a, near.b],
                        distance: near.distance,
                    }));
                }
            }
            Ok(found)
        };
        let pairs = self.pairs_within(distance, distance);
        let lists = pairs.par_iter().with_min_len(self.job_length(PAIRS_PER_JOB)).try_fold(Vec::new, examine);
        Ok(lists.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// In order, the pairs that their groups allow, but for some whose boxes are more than `boxes` apart or whose
    /// boundaries are more than `boundaries` apart.
    fn pairs_within(&self, boxes: f64, boundaries: f64) -> Vec<[u32; 2]> {
        if self.touched.is_empty() && boxes <= self.span {
            return self.pairs.iter().filter(|pair| pair.bound <= boundaries).map(|pair| pair.slots).collect();
        }
        let all: Vec<_> = (0..self.slots.len() as u32).filter_map(|slot| Some((slot, self.body_at(slot)?))).collect();
        let bounds: Vec<_> = all.iter().map(|(_, body)| body.bounds()).collect();
        let pairs = near_pairs_up_to(&bounds, boxes, usize::MAX, |[a, b]| all[a].1.groups.allows(all[b].1.groups));
        pairs.into_iter().flatten().map(|pair| pair.map(|at| all[at].0)).collect()
    }
}
