//! A mesh as a [`Shape`].

mod boundary;
pub(crate) mod element;
mod sketch;
pub(crate) mod star;
pub(crate) mod thinned;

use crate::Mesh;
use crate::pair::{MeshEngine, self_engine};
use feeler_contact::Shape;
use feeler_contact::backend::verifier::Sketch;
use feeler_contact::backend::{Body, Boundary, Engine, body, body_mut, shape_of};
use feeler_geom::{Aabb, DVec3, Obb, Pose};
use std::any::Any;
use std::sync::Arc;

impl From<Mesh> for Shape {
    fn from(mut mesh: Mesh) -> Self {
        if std::mem::take(&mut mesh.is_deformed) {
            mesh.folds.take();
        }
        mesh.label_flats();
        mesh.tree.fit_triangle_cones(&mesh.surface);
        shape_of(Arc::new(mesh))
    }
}

impl Mesh {
    /// The mesh that a shape was made from, if it was made from one.
    pub fn of(shape: &Shape) -> Option<&Mesh> {
        body(shape)
    }

    /// The same, to deform. It changes in place if no other handle shares the shape; otherwise this handle gets a copy.
    ///
    /// ```
    /// use feeler_contact::{DVec3, Pose, Query, Shape, Tracker};
    /// use feeler_mesh::Mesh;
    ///
    /// let sheet = || Mesh::new(vec![DVec3::ZERO, DVec3::X, DVec3::Y], vec![[0, 1, 2]]).map(Shape::from);
    /// let mut tracker = Tracker::new(&sheet()?, &sheet()?, Query::new());
    /// let above = Pose::from_translation(DVec3::Z)?;
    /// assert_eq!(tracker.update(Pose::IDENTITY, above)?.gap.distance, 1.0);
    ///
    /// let lower = Mesh::of_mut(&mut tracker.shapes_mut()[0]).expect("a mesh");
    /// lower.move_vertices(&[(0, DVec3::Z * 0.75)])?;
    /// assert_eq!(tracker.update(Pose::IDENTITY, above)?.gap.distance, 0.25);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn of_mut(shape: &mut Shape) -> Option<&mut Mesh> {
        body_mut(shape)
    }

    /// About how many bytes it holds.
    pub fn memory(&self) -> usize {
        let shells = self.shell_points.get().map_or(0, bytes);
        let own =
            bytes(&self.facets) + bytes(&self.flats) + bytes(&self.patches) + bytes(&self.objects.labels) + shells;
        let beams: usize = self.beams.iter().filter_map(|beams| Some(beams.get()?.memory())).sum();
        size_of::<Self>() + own + beams + self.surface.memory() + self.tree.memory()
    }
}

pub(crate) fn bytes<T>(vector: &Vec<T>) -> usize {
    vector.capacity() * size_of::<T>()
}

pub(crate) fn as_mesh(body: &dyn Body) -> Option<&Mesh> {
    let body = body as &dyn Any;
    body.downcast_ref().or_else(|| body.downcast_ref().map(|thinned::Thinned(mesh)| mesh))
}

#[doc(hidden)]
impl Body for Mesh {
    fn obb(&self) -> Obb {
        let obb = self.item_box(self.tree.root());
        Obb { half: obb.half + self.tolerance(), ..obb }
    }

    fn bounding_box(&self, pose: Pose) -> Aabb {
        Mesh::bounding_box(self, pose)
    }

    fn boundary(&self) -> &dyn Boundary {
        self
    }

    fn engine(&self, other: &dyn Body) -> Option<Box<dyn Engine>> {
        match as_mesh(other) {
            Some(other) => Some(Box::new(MeshEngine::new(self, other))),
            None => self_engine(other),
        }
    }

    fn sketch(&self) -> Option<Sketch> {
        Some(sketch::sketch(self))
    }

    fn signed_distance(&self, point: DVec3) -> Option<f64> {
        let distance = self.project(point).ok()?.distance;
        Some(if distance > 0.0 && self.contains(point) { -distance } else { distance })
    }

    fn memory(&self) -> usize {
        Mesh::memory(self)
    }
}
