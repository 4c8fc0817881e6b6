//! Contacts among many bodies.

use crate::arrays::{column, indices, table, vector};
use crate::contacts::PyContacts;
use crate::deform::Deformation;
use crate::errors::{IncompleteError, scene_error, value_error};
use crate::options::{ACCURACY, CONTACTS, Keywords, LIMITS, Options, PARTIAL};
use crate::poses::{self, Given};
use crate::records::{Record, record};
use crate::report::{PyReport, Question};
use crate::shape::PyShape;
use crate::threads::detached;
use feeler::scene::EventKind;
use feeler::{BodyId, Gap, Groups, Mesh, Query, Scene, SceneError};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use std::collections::HashMap;

/// Many bodies, and all the contacts among them that are within `max_distance`.
///
/// Change the bodies in any way, then call `step`. Bodies are numbered from 0 as they are added, and no number is used
/// again. The options are those of `contacts`, and `partial`. A scene serves one thread at a time.
#[pyclass(name = "Scene", module = "feeler")]
pub struct PyScene {
    scene: Scene,
    partial: bool,
    bodies: HashMap<usize, BodyId>,
    /// The other way round.
    numbers: HashMap<BodyId, usize>,
    added: usize,
}

impl PyScene {
    fn body(&self, number: usize) -> PyResult<BodyId> {
        self.bodies.get(&number).copied().ok_or_else(|| PyKeyError::new_err(format!("there is no body {number}")))
    }

    /// The report on a pair of bodies, as they stand.
    fn report(&self, [a, b]: [BodyId; 2], gap: &Gap) -> Result<PyReport, SceneError> {
        let shapes = [self.scene.shape(a)?.clone(), self.scene.shape(b)?.clone()];
        let poses = [self.scene.pose(a)?, self.scene.pose(b)?];
        Ok(PyReport::of_gap(gap, Some(Question { shapes, poses, query: Query::new() })))
    }
}

#[pymethods]
impl PyScene {
    #[new]
    #[pyo3(signature = (max_distance, **options))]
    fn new(max_distance: f64, options: Option<&Keywords<'_>>) -> PyResult<Self> {
        let Options { query, partial } =
            Options::with_cutoff(Some(max_distance), options, &[LIMITS, PARTIAL, ACCURACY, CONTACTS])?;
        let scene = Scene::new(query).map_err(scene_error)?;
        Ok(Self { scene, partial, bodies: HashMap::new(), numbers: HashMap::new(), added: 0 })
    }

    /// Adds a body, and gives its number. Bodies that are given one Shape share it.
    ///
    /// `member_of` and `meets` hold a bit for each of 32 groups, all by default. Two bodies are searched only if each is
    /// in a group that the other meets.
    #[pyo3(signature = (shape, pose=None, *, member_of=None, meets=None))]
    fn add(
        &mut self,
        shape: &PyShape,
        pose: Given<'_, '_>,
        member_of: Option<i64>,
        meets: Option<i64>,
    ) -> PyResult<usize> {
        // Python's `~WALLS` is negative, and means all other groups.
        let bits = |mask: Option<i64>| {
            let mask = mask.unwrap_or(-1);
            if mask >> u32::BITS == mask >> (i64::BITS - 1) {
                Ok(mask as u32)
            } else {
                Err(value_error("there are only 32 groups"))
            }
        };
        let groups = Groups::new(bits(member_of)?, bits(meets)?);
        let (body, number) = (self.scene.insert(&shape.0, poses::pose(pose, "pose")?), self.added);
        self.scene.set_groups(body, groups).map_err(scene_error)?;
        self.bodies.insert(number, body);
        self.numbers.insert(body, number);
        self.added += 1;
        Ok(number)
    }

    /// Removes a body. Its contacts end at the next step.
    fn remove(&mut self, body: usize) -> PyResult<()> {
        let id = self.body(body)?;
        self.scene.remove(id).map_err(scene_error)?;
        self.bodies.remove(&body);
        self.numbers.remove(&id);
        Ok(())
    }

    /// Moves a body, by any distance.
    fn set_pose(&mut self, body: usize, pose: Given<'_, '_>) -> PyResult<()> {
        self.scene.set_pose(self.body(body)?, poses::pose(pose, "pose")?).map_err(scene_error)
    }

    /// Moves N bodies to N × 7 or N × 4 × 4 poses. After an error none has moved.
    fn set_poses(&mut self, bodies: &Bound<'_, PyAny>, poses: &Bound<'_, PyAny>) -> PyResult<()> {
        let bodies =
            indices(bodies, "bodies")?.into_iter().map(|body| self.body(body)).collect::<PyResult<Vec<_>>>()?;
        let poses = poses::poses(poses, "poses")?;
        if bodies.len() != poses.len() {
            return Err(value_error(format!("there are {} bodies, but {} poses", bodies.len(), poses.len())));
        }
        bodies.into_iter().zip(poses).try_for_each(|(body, pose)| self.scene.set_pose(body, pose)).map_err(scene_error)
    }

    /// Deforms one body, as `Shape.deformed` would. Others that share its Shape stay as they are.
    #[pyo3(signature = (body, points, *, indices=None, tangents=None))]
    fn deform(
        &mut self,
        body: usize,
        points: &Bound<'_, PyAny>,
        indices: Given<'_, '_>,
        tangents: Given<'_, '_>,
    ) -> PyResult<()> {
        let (body, deformation) = (self.body(body)?, Deformation::new(points, indices, tangents)?);
        let is_mesh = Mesh::of(self.scene.shape(body).map_err(scene_error)?).is_some();

        // The scene keeps what it knows of a mesh's distances only if it moves the vertices itself.
        detached(points.py(), || match &deformation {
            Deformation::All(points) if is_mesh => self.scene.set_vertices(body, points).map_err(scene_error),
            Deformation::Some(moves) if is_mesh => self.scene.move_vertices(body, moves).map_err(scene_error),
            _ => deformation.apply(self.scene.shape_mut(body).map_err(scene_error)?),
        })?
    }

    /// Finds all contacts, and gives them as a Step.
    fn step<'py>(&mut self, py: Python<'py>) -> PyResult<Record<'py>> {
        let complete = match detached(py, || self.scene.step())? {
            Ok(()) => true,
            Err(SceneError::Incomplete { .. }) if self.partial => false,
            Err(SceneError::Incomplete { first, count, .. }) => {
                let [a, b] = first.map(|body| self.numbers[&body]);
                let message =
                    format!("the search did not finish on {count} pairs, the first of them bodies {a} and {b}");
                return Err(IncompleteError::new_err(message));
            }
            Err(error) => return Err(scene_error(error)),
        };

        let bodies = table(py, self.scene.contacts().map(|(bodies, _)| bodies.map(|body| self.numbers[&body] as i64)));
        let contacts = PyContacts::new(self.scene.contacts().map(|(_, contact)| contact));
        let [began, ended] = [EventKind::Began, EventKind::Ended].map(|kind| {
            column(py, self.scene.events().iter().filter(|event| event.kind == kind).map(|event| event.contact as i64))
        });
        record(py, "Step", (contacts, bodies, began, ended, complete))
    }

    /// Every pair of bodies that overlap now, however deeply, as (body A, body B, Report).
    fn overlaps(&self, py: Python<'_>) -> PyResult<Vec<(usize, usize, PyReport)>> {
        let found = detached(py, || self.scene.overlaps())?.map_err(scene_error)?;
        let row = |(bodies @ [a, b], gap): &([BodyId; 2], Gap)| {
            Ok((self.numbers[a], self.numbers[b], self.report(*bodies, gap).map_err(scene_error)?))
        };
        found.iter().map(row).collect()
    }

    /// The body that is nearest to a point now, as (body, Report), or None if there is none within `max_distance`.
    #[pyo3(signature = (point, *, max_distance=None))]
    fn nearest(&self, point: &Bound<'_, PyAny>, max_distance: Option<f64>) -> PyResult<Option<(usize, PyReport)>> {
        let (py, point, range) = (point.py(), vector(point, "point")?, max_distance.unwrap_or(f64::INFINITY));
        let found = detached(py, || self.scene.nearest_to_point(point, range, |_| true))?.map_err(scene_error)?;
        Ok(found.map(|(body, gap)| (self.numbers[&body], PyReport::of_gap(&gap, None))))
    }

    fn __len__(&self) -> usize {
        self.scene.len()
    }
}
