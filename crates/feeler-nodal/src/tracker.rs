//! The nodes of one mesh from step to step: which of them sleep, and what each bore on.

use crate::facet::vertex_normal;
use crate::node::{Bearing, Node};
use crate::node_self::against_itself;
use crate::node_shape::Target;
use crate::thresholds::{MAX_LENGTH, NODES_PER_JOB, SLEEP_ROUNDING};
use crate::{NodeContact, Support};
use feeler_contact::backend::revision;
use feeler_contact::{QueryError, Shape};
use feeler_geom::{Aabb, DVec3, Pose};
use feeler_mesh::Mesh;
use rayon::prelude::*;
use std::fmt;

/// Finds the contacts of one mesh's nodes with one other body, or with the mesh itself, step after step.
///
/// The nodes are the vertices that its triangles use. Keep a tracker for each such pair, and a second for the other
/// body's nodes if the contact is to be symmetric. The answers are the same on any number of threads.
///
/// | the node is | its foot is |
/// |---|---|
/// | outside, and within reach | the nearest point |
/// | inside | the nearest point of the faces that face it, if that is within reach; or else the nearest point, at any depth |
/// | through a sheet that it was within reach of at the last step | on that sheet, with the normal on the side that it came from |
#[derive(Clone)]
pub struct NodeTracker {
    reach: f64,
    overhang: f64,
    parallel: bool,
    other: Other,
    states: Vec<State>,
    contacts: Vec<NodeContact>,
    searched: usize,
}

/// The other body as it was at the last step.
#[derive(Clone, Default)]
struct Other {
    /// That of its shape. The mesh itself has none.
    revision: Option<u64>,
    /// Empty unless it is one mesh.
    vertices: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    /// The sum over the steps of the largest move of a vertex.
    strain: f64,
}

/// What is remembered of one node, in the other body's frame.
#[derive(Clone)]
struct State {
    /// Where it was last searched.
    anchor: DVec3,
    /// A lower bound of its distance then, plus the strain until then.
    clearance: f64,
    /// Its contact at the last step.
    last: Option<Box<Bearing>>,
}

const AWAKE: State = State { anchor: DVec3::ZERO, clearance: f64::NEG_INFINITY, last: None };

/// What one step asks of every node.
struct Step<'a> {
    mesh: &'a Mesh,
    /// There is none for the mesh against itself.
    target: Option<Target<'a>>,
    mesh_in_other: Pose,
    other_pose: Pose,
    reach: f64,
    overhang: f64,
    strain: f64,
}

fn check_length(option: &'static str, value: f64) -> Result<f64, QueryError> {
    let expected = "a finite number that is not negative";
    if (0.0..MAX_LENGTH).contains(&value) { Ok(value) } else { Err(QueryError::BadOption { option, value, expected }) }
}

impl NodeTracker {
    /// Reports the nodes whose gap is at most `reach`. That should be more than a node sinks in or moves in a step.
    pub fn new(reach: f64) -> Result<Self, QueryError> {
        Ok(Self {
            reach: check_length("the reach", reach)?,
            overhang: 0.0,
            parallel: true,
            other: Other::default(),
            states: Vec::new(),
            contacts: Vec::new(),
            searched: 0,
        })
    }

    /// Lets a node bear on a face although it is this far beyond the face's rim, as where two flush bodies bulge unlike.
    /// By default it is the other body's tolerance.
    pub fn overhang(self, length: f64) -> Result<Self, QueryError> {
        let overhang = check_length("the overhang", length)?;
        Ok(Self { overhang, ..self })
    }

    /// Whether a step may use rayon's threads, as it does by default.
    #[must_use]
    pub fn parallel(self, parallel: bool) -> Self {
        Self { parallel, ..self }
    }

    /// The contacts of the nodes of `mesh` with another shape, in order of the nodes. Both may have moved and deformed
    /// in any way since the last step. If a solver gives up on an exact shape, the error is [`QueryError::Incomplete`].
    pub fn contacts(
        &mut self,
        mesh: &Mesh,
        pose: Pose,
        other: &Shape,
        other_pose: Pose,
    ) -> Result<&[NodeContact], QueryError> {
        if self.other.revision != Some(revision(other)) {
            self.follow(Some(revision(other)), Mesh::of(other));
        }
        self.step(mesh, Some(Target::new(other)), pose.relative_to(other_pose), other_pose)?;
        Ok(&self.contacts)
    }

    /// The contacts of the nodes of `mesh` with its own surface, in order of the nodes. In the open, a foot is a local
    /// minimum of the distance that is seen across empty space, so the reach may exceed the triangles and the walls.
    pub fn self_contacts(&mut self, mesh: &Mesh, pose: Pose) -> &[NodeContact] {
        self.follow(None, Some(mesh));
        self.step(mesh, None, Pose::IDENTITY, pose).expect("no solver takes part");
        &self.contacts
    }

    /// How many nodes the last step searched. The others were known to be out of reach.
    pub fn searched(&self) -> usize {
        self.searched
    }

    /// Takes note of a body that has changed. What the nodes remember only holds if it is the same mesh, deformed.
    fn follow(&mut self, revision: Option<u64>, mesh: Option<&Mesh>) {
        let other = &mut self.other;
        let is_same = |mesh: &&Mesh| {
            let is_same_role = other.revision.is_some() == revision.is_some();
            is_same_role && mesh.vertices().len() == other.vertices.len() && mesh.triangles() == other.triangles
        };
        if let Some(mesh) = mesh.filter(is_same) {
            let moves = other.vertices.iter().zip(mesh.vertices()).map(|(old, new)| old.distance_squared(*new));
            other.strain += moves.fold(0.0, f64::max).sqrt();
            other.vertices.copy_from_slice(mesh.vertices());
            other.revision = revision;
        } else {
            let (vertices, triangles) =
                mesh.map(|mesh| (mesh.vertices().to_vec(), mesh.triangles().to_vec())).unwrap_or_default();
            *other = Other { revision, vertices, triangles, strain: 0.0 };
            self.states.clear();
        }
    }

    fn step(
        &mut self,
        mesh: &Mesh,
        target: Option<Target<'_>>,
        mesh_in_other: Pose,
        other_pose: Pose,
    ) -> Result<(), QueryError> {
        let Self { reach, overhang, .. } = *self;
        let step = Step { mesh, target, mesh_in_other, other_pose, reach, overhang, strain: self.other.strain };
        if self.states.len() != mesh.vertices().len() {
            self.states = vec![AWAKE; mesh.vertices().len()];
        }

        // Each node has a state of its own, and the runs are joined in order.
        self.contacts.clear();
        let outcome = if self.parallel && self.states.len() > NODES_PER_JOB {
            let run = |(job, states): (usize, &mut [State])| {
                let mut contacts = Vec::new();
                step.run(job * NODES_PER_JOB, states, &mut contacts).map(|searched| (searched, contacts))
            };
            let runs: Result<Vec<_>, _> = self.states.par_chunks_mut(NODES_PER_JOB).enumerate().map(run).collect();
            runs.map(|runs| {
                let searched = runs.iter().map(|run| run.0).sum();
                self.contacts.extend(runs.into_iter().flat_map(|run| run.1));
                searched
            })
        } else {
            step.run(0, &mut self.states, &mut self.contacts)
        };
        self.searched = outcome.inspect_err(|_| self.states.clear())?;
        Ok(())
    }
}

impl fmt::Debug for NodeTracker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NodeTracker")
            .field("reach", &self.reach)
            .field("overhang", &self.overhang)
            .finish_non_exhaustive()
    }
}

impl Step<'_> {
    /// Appends the contacts of the nodes from `first` on, and returns how many it searched.
    fn run(&self, first: usize, states: &mut [State], contacts: &mut Vec<NodeContact>) -> Result<usize, QueryError> {
        let mut searched = 0;
        for (index, state) in (first..).zip(states) {
            let point = self.mesh_in_other.transform_point(self.mesh.vertices()[index]);
            if self.mesh.triangles_at(index).next().is_none() {
                *state = AWAKE;
                continue;
            }
            if self.sleeps(state, point) {
                continue;
            }
            searched += 1;

            // A gap beyond the reach is the true distance, which lets the node sleep. Against itself no such bound holds.
            let found = self.search(index, point, state.last.as_deref())?;
            let beyond = found.as_ref().filter(|found| found.gap > self.reach && self.target.is_some());
            (state.anchor, state.clearance) = (point, beyond.map_or(f64::NEG_INFINITY, |far| far.gap + self.strain));

            let Some(found) = found.filter(|found| found.gap <= self.reach) else {
                state.last = None;
                continue;
            };
            contacts.push(self.contact(index, &found, state.last.as_deref()));
            match &mut state.last {
                Some(last) => **last = found,
                None => state.last = Some(Box::new(found)),
            }
        }
        Ok(searched)
    }

    /// Whether a node is sure to be out of reach: the distance changes no faster than the node and the surface move.
    fn sleeps(&self, state: &State, point: DVec3) -> bool {
        let Some(target) = self.target.as_ref().filter(|_| state.last.is_none()) else { return false };
        let spent = point.distance(state.anchor) + self.strain;
        let needed = (self.reach.max(self.overhang) + spent) * (1.0 + SLEEP_ROUNDING);
        state.clearance > needed || target.bounds.distance(&Aabb::from_points([point])) > self.reach + self.overhang
    }

    fn search(&self, index: usize, point: DVec3, last: Option<&Bearing>) -> Result<Option<Bearing>, QueryError> {
        let facet = last.and_then(|last| match last.support {
            Support::Facet { part, triangle, .. } => Some((part, (triangle, last.normal))),
            Support::Feature(_) => None,
        });
        let (last_part, last) = facet.unzip();
        let outward = vertex_normal(self.mesh, index).map(|normal| self.mesh_in_other.transform_vector(normal));
        let node = Node { point, outward, reach: self.reach, overhang: self.overhang, last };
        match &self.target {
            Some(target) => target.bearing(&node, last_part),
            None => Ok(against_itself(self.mesh, index, &node)),
        }
    }

    fn contact(&self, node: usize, found: &Bearing, last: Option<&Bearing>) -> NodeContact {
        let pose = self.other_pose;
        NodeContact {
            node,
            gap: found.gap,
            normal: pose.transform_vector(found.normal),
            point: pose.transform_point(found.point),
            support: found.support.clone(),
            slip: last.map(|last| pose.transform_vector(found.point - self.carried(last))),
        }
    }

    /// Where the material under an earlier foot is now.
    fn carried(&self, last: &Bearing) -> DVec3 {
        let Support::Facet { part, vertices, weights, .. } = last.support else { return last.point };
        let holder = self.target.as_ref().map_or(Some((self.mesh, Pose::IDENTITY)), |target| target.mesh(part));
        let (mesh, pose) = holder.expect("a facet is on a mesh");
        pose.transform_point((0..3).map(|corner| mesh.vertices()[vertices[corner]] * weights[corner]).sum())
    }
}
