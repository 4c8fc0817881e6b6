//! Small convex cells that together cover the whole boundary of a shape: a mesh's triangles, or boxes of a hierarchy.

use crate::thresholds::hulls::{MAX_BOXES, MAX_TRIANGLES, TOLERANCES};
use feeler_contact::Shape;
use feeler_contact::backend::{Boundary, Scratch, bodies};
use feeler_geom::{DVec3, Frame, Obb, Pose};
use feeler_mesh::Mesh;
use std::any::Any;
use std::collections::VecDeque;
use std::ops::Range;

pub(super) struct Cell {
    /// Its range of [`Cover::corners`].
    pub corners: Range<usize>,
    pub center: DVec3,
    /// What it covers is within this distance of the hull of its corners.
    pub margin: f64,
}

#[derive(Default)]
pub(super) struct Cover {
    pub points: Vec<DVec3>,
    /// Indices of points.
    pub corners: Vec<u32>,
    pub cells: Vec<Cell>,
    /// Whether the shape is one mesh, whose vertices are the points.
    pub follows_vertices: bool,
}

impl Cover {
    pub fn of(shape: &Shape) -> Self {
        let (mut cover, count) = (Self::default(), shape.part_count());
        for (body, pose) in bodies(shape) {
            let mesh = (body as &dyn Any).downcast_ref::<Mesh>();
            match mesh.filter(|mesh| mesh.triangles().len() <= MAX_TRIANGLES / count) {
                Some(mesh) => {
                    cover.add_triangles(mesh, pose);
                    cover.follows_vertices = Mesh::of(shape).is_some();
                }
                None if count > MAX_BOXES => cover.add_box(&body.obb().placed(&pose.into()), 0.0),
                None => cover.add_nodes(body.boundary(), &pose.into(), MAX_BOXES / count),
            }
        }
        cover
    }

    /// One box for each body, which takes no time.
    pub fn rough(shape: &Shape) -> Self {
        let mut cover = Self::default();
        bodies(shape).for_each(|(body, pose)| cover.add_box(&body.obb().placed(&pose.into()), 0.0));
        cover
    }

    fn add_cell(&mut self, corners: impl IntoIterator<Item = u32>, margin: f64) {
        let start = self.corners.len();
        self.corners.extend(corners);
        let own = &self.corners[start..];
        let center = own.iter().map(|&corner| self.points[corner as usize]).sum::<DVec3>() / own.len() as f64;
        self.cells.push(Cell { corners: start..self.corners.len(), center, margin });
    }

    fn add_triangles(&mut self, mesh: &Mesh, pose: Pose) {
        let (first, margin) = (self.points.len() as u32, TOLERANCES * mesh.tolerance());
        self.points.extend(mesh.vertices().iter().map(|&vertex| pose.transform_point(vertex)));
        mesh.triangles().iter().for_each(|triangle| self.add_cell(triangle.map(|vertex| first + vertex), margin));
    }

    fn add_box(&mut self, obb: &Obb, margin: f64) {
        let first = self.points.len() as u32;
        let is_distinct = |corner: &u32| (0..3).all(|axis| corner >> axis & 1 == 0 || obb.half[axis] > 0.0);
        let signs = |corner: u32| DVec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
        self.points.extend((0..8).filter(is_distinct).map(|corner| obb.frame.point(signs(corner) * obb.half)));
        self.add_cell(first..self.points.len() as u32, margin);
    }

    /// The boxes of the deepest level of the hierarchy that has no more than `limit` nodes.
    fn add_nodes(&mut self, boundary: &dyn Boundary, frame: &Frame, limit: usize) {
        let (mut open, mut taken, mut scratch) = (VecDeque::from([boundary.root()]), 0, Scratch::default());
        while let Some(node) = open.pop_front() {
            let children = boundary.children(node);
            if children.is_empty() || taken + open.len() + children.len() > limit {
                let bounds = boundary.node(node, &mut scratch).bounds;
                self.add_box(&bounds.obb.placed(frame), boundary.skin_radius() + TOLERANCES * bounds.tolerance);
                taken += 1;
            } else {
                open.extend(children.iter());
            }
        }
    }
}
