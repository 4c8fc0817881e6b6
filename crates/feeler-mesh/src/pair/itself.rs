//! The local minima of a mesh against itself.

use super::Scene;
use super::minima::Collector;
use crate::shape::as_mesh;
use crate::tree::Focus;
use crate::{Mesh, MeshError};
use feeler_contact::internal::{Body, Boundary, Engine, Findings, Known, Request, Star, bodies, shape_of};
use feeler_contact::{Contact, Query, Shape, Tracker};
use feeler_geom::internal::Obb;
use feeler_geom::{Aabb, Pose};
use std::sync::Arc;

/// Every local minimum of the distance between two parts of one mesh, up to the query's cut-off, nearest first.
///
/// Each is reported once, in the mesh's own frame; which of its points is A is arbitrary. The two parts face each other
/// across empty space, so the thickness of a wall is no contact. Parts that cross are found by
/// [`Mesh::self_crossings`].
pub fn self_contacts(mesh: &Shape, query: Query) -> Result<Vec<Contact>, MeshError> {
    Mesh::of(mesh).ok_or(MeshError::NotAMesh)?;
    let mirror = shape_of(Arc::new(Mirror(mesh.clone())));
    Ok(Tracker::new(&mirror, mesh, query).contacts(Pose::IDENTITY, Pose::IDENTITY)?.to_vec())
}

/// Stands in for a mesh as A, and so tells the tracker which engine to take.
struct Mirror(Shape);

impl Mirror {
    fn body(&self) -> &dyn Body {
        bodies(&self.0).next().expect("a shape has a part").0
    }
}

impl Body for Mirror {
    fn obb(&self) -> Obb {
        self.body().obb()
    }

    fn bounding_box(&self, pose: Pose) -> Aabb {
        self.body().bounding_box(pose)
    }

    fn boundary(&self) -> &dyn Boundary {
        self.body().boundary()
    }

    fn engine(&self, _: &dyn Body) -> Option<Box<dyn Engine>> {
        Some(Box::<SelfEngine>::default())
    }

    fn memory(&self) -> usize {
        size_of::<Self>()
    }
}

#[derive(Default)]
struct SelfEngine {
    stars: [Star; 2],
}

impl Engine for SelfEngine {
    fn run(&mut self, _: &dyn Body, mesh: &dyn Body, _: Pose, request: &Request, found: &mut Findings) {
        let (Some(mesh), Some(cutoff)) = (as_mesh(mesh), request.cutoff) else { return };
        let scene = Scene::new(mesh, mesh, Pose::IDENTITY);
        let (search, reach) = scene.search_for_minima(request, cutoff);
        let mut collector =
            Collector { itself: true, ..Collector::new(&scene, request, &mut self.stars, &mut found.minima) };
        let mut focus = Focus { budget: request.budget, ..Focus::within(reach) };
        let complete = search.run_within(&mut focus, &mut |_| false, &mut |a, b, _| collector.triangles([a, b]));
        (found.unsearched, found.work.tests) = ((!complete).then_some(0.0), focus.tests);
    }

    fn follow(
        &mut self,
        a: &dyn Body,
        b: &dyn Body,
        b_in_a: Pose,
        request: &Request,
        _: &[Known],
        found: &mut Findings,
    ) {
        self.run(a, b, b_in_a, request, found);
    }

    fn reshaped(&mut self, _: &dyn Body, _: &dyn Body) -> bool {
        false
    }
}
