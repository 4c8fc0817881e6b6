//! The local minima of a mesh against itself.

use super::MeshPair;
use super::minima::ElementSolver;
use crate::shape::as_mesh;
use crate::thresholds::MAX_COORDINATE;
use crate::tree::Focus;
use crate::{Mesh, MeshError};
use feeler_contact::backend::{Body, Boundary, Engine, Findings, Known, Request, Star, Wire, shape_of};
use feeler_contact::{Contact, Query, Shape, Tracker};
use feeler_geom::{Aabb, DVec3, Obb, Pose};
use std::any::Any;
use std::sync::Arc;

/// Every local minimum of the distance between two parts of one mesh, up to the query's cut-off, nearest first.
///
/// Each is reported once, in the mesh's own frame; which of its points is A is arbitrary. The two parts face each other
/// across empty space, so the thickness of a wall is no contact. Parts that cross are found by
/// [`Mesh::self_crossings`].
pub fn self_contacts(mesh: &Shape, query: Query) -> Result<Vec<Contact>, MeshError> {
    Ok(self_tracker(mesh, query)?.contacts(Pose::IDENTITY, Pose::IDENTITY)?.to_vec())
}

/// A tracker of [`self_contacts`], which gives them ids that last while the mesh deforms.
///
/// Its first shape is the mesh, to deform through [`Tracker::shapes_mut`]; its second is only a stand-in. Ask it for
/// [`Tracker::contacts`], with the mesh's pose as both poses.
pub fn self_tracker(mesh: &Shape, query: Query) -> Result<Tracker, MeshError> {
    Mesh::of(mesh).ok_or(MeshError::NotAMesh)?;
    Ok(Tracker::new(mesh, &shape_of(Arc::new(Mirror(Wire::new([DVec3::ZERO; 2], 0.0)))), query))
}

/// Stands in for a mesh as B, and so tells it which engine to take. It holds no handle, which would force a copy of the
/// mesh at each deformation.
struct Mirror(Wire);

impl Body for Mirror {
    fn obb(&self) -> Obb {
        // It is wherever the mesh is.
        Obb { half: DVec3::splat(MAX_COORDINATE), ..self.0.obb() }
    }

    fn bounding_box(&self, pose: Pose) -> Aabb {
        self.0.bounding_box(pose)
    }

    fn boundary(&self) -> &dyn Boundary {
        &self.0
    }

    fn is_stand_in(&self) -> bool {
        true
    }

    fn memory(&self) -> usize {
        size_of::<Self>()
    }
}

/// The engine for a mesh against its stand-in, if `other` is one.
pub(crate) fn self_engine(other: &dyn Body) -> Option<Box<dyn Engine>> {
    (other as &dyn Any).is::<Mirror>().then(|| Box::<SelfEngine>::default() as _)
}

#[derive(Default)]
struct SelfEngine {
    stars: [Star; 2],
}

impl Engine for SelfEngine {
    fn run(&mut self, mesh: &dyn Body, _: &dyn Body, _: Pose, request: &Request, found: &mut Findings) {
        let (Some(mesh), Some(cutoff)) = (as_mesh(mesh), request.cutoff) else { return };
        let pair = MeshPair::new(mesh, mesh, Pose::IDENTITY);
        let (search, reach) = pair.search_for_minima(request, cutoff, mesh.has_sheet);
        let mut solver =
            ElementSolver { itself: true, ..ElementSolver::new(&pair, request, &mut self.stars, &mut found.minima) };
        let mut focus = Focus { budget: request.budget, ..Focus::within(reach) };
        let complete = search.run_within(&mut focus, &mut |_| false, &mut |a, b, _| solver.triangles([a, b]));
        (found.unsearched, found.work.tests) = ((!complete).then_some(0.0), focus.tests);
    }

    fn follow(
        &mut self,
        mesh: &dyn Body,
        _: &dyn Body,
        _: Pose,
        request: &Request,
        known: &[Known],
        found: &mut Findings,
    ) {
        let Some(mesh) = as_mesh(mesh) else { return };
        let pair = MeshPair::new(mesh, mesh, Pose::IDENTITY);
        let mut solver =
            ElementSolver { itself: true, ..ElementSolver::new(&pair, request, &mut self.stars, &mut found.minima) };
        known.iter().for_each(|known| solver.follow(known, &mut found.work.solves));
    }

    fn reshaped(&mut self, a: &dyn Body, b: &dyn Body) -> bool {
        as_mesh(a).is_some() && (b as &dyn Any).is::<Mirror>()
    }
}
