//! Changes to a mesh: moving vertices, and adding and removing triangles.

use crate::build::{check_counts, check_indices, check_vertices};
use crate::folds::Folds;
use crate::parts::Objects;
use crate::topology::{Role, Surface};
use crate::tree::Tree;
use crate::{Mesh, MeshError};
use feeler_geom::{Aabb, DVec3};
use std::sync::OnceLock;

impl Mesh {
    /// Moves every vertex, and refits the hierarchy. Parts of it that have become poor are rebuilt.
    ///
    /// What is closed, a cavity or an inner wall stays as it was when the triangles last changed. A mesh that is mirrored
    /// is wound anew, so that it still faces outwards.
    pub fn set_vertices(&mut self, positions: &[DVec3]) -> Result<(), MeshError> {
        let count = self.surface.vertices.len();
        if positions.len() != count {
            return Err(MeshError::VertexCount { expected: count, found: positions.len() });
        }
        check_vertices(positions, 0)?;
        self.surface.vertices.copy_from_slice(positions);
        self.refit();
        Ok(())
    }

    /// Drops what was worked out from the positions.
    fn forget_shape(&mut self) {
        (self.tight_bounds, self.shell_points, self.flats, self.beams) = Default::default();
        self.is_deformed = true;
        self.folds = OnceLock::from(if self.has_solid { Folds::Anywhere } else { Folds::At(Vec::new()) });
        self.tree.forget_triangle_cones();
    }

    fn refit(&mut self) {
        self.bounds = self.surface.bounding_box();
        self.forget_shape();
        self.tight_bounds = OnceLock::from(self.bounds);
        self.repairs.rebuilt += self.tree.refit(&self.surface, &self.bounds);
        if self.has_solid && (self.has_sheet || self.tree.may_be_inside_out()) && self.volume() < 0.0 {
            let solid =
                self.surface.triangles.iter_mut().zip(&self.surface.roles).filter(|(_, role)| **role == Role::Solid);
            solid.for_each(|(triangle, _)| triangle.swap(1, 2));
            self.surface.link();
            self.tree.rewind(&self.surface);
        }
    }

    /// Moves some vertices, given by index, and refits only the bounds above them. If an index comes twice, its last
    /// position holds.
    pub fn move_vertices(&mut self, moves: &[(usize, DVec3)]) -> Result<(), MeshError> {
        let count = self.surface.vertices.len();
        for &(index, position) in moves {
            if index >= count {
                return Err(MeshError::NoSuchElement { what: "vertex", index, count });
            }
            check_vertices(&[position], index)?;
        }
        moves.iter().for_each(|&(index, position)| self.surface.vertices[index] = position);
        let used: Vec<u32> = moves
            .iter()
            .map(|&(index, _)| index as u32)
            .filter(|&vertex| !self.surface.star(vertex).is_empty())
            .collect();
        // Buried triangles are in no star, so only a full refit finds them.
        match (self.repairs.buried == 0).then(|| self.tree.refit_some(&self.surface, &used)).flatten() {
            Some(rebuilt) => {
                self.repairs.rebuilt += rebuilt;
                self.bounds =
                    self.bounds.union(&Aabb::from_points(used.iter().map(|&vertex| self.surface.vertex(vertex))));
                self.forget_shape();
            }
            None => self.refit(),
        }
        Ok(())
    }

    /// Sorts the whole hierarchy anew. A deformation does that only for the subtrees that have become poor.
    pub fn rebuild_hierarchy(&mut self) {
        (self.tree, self.beams) = (Tree::new(&self.surface), Default::default());
        if !self.is_deformed {
            self.folds.take();
        }
    }

    /// How many subtrees deformations have had to sort anew. If it grows with every step, so does their cost.
    pub fn rebuilt_subtrees(&self) -> usize {
        self.repairs.rebuilt
    }

    /// Appends vertices, and then triangles, which may use old and new vertices. Each triangle is a new facet. Nothing
    /// is welded. This costs as much as building the mesh, so gather the changes of a step into one call.
    pub fn add_triangles(&mut self, vertices: &[DVec3], triangles: &[[u32; 3]]) -> Result<(), MeshError> {
        let (old, first) = (&self.surface, self.facets.last().map_or(0, |&last| last + 1));
        let count = old.vertices.len() + vertices.len();
        check_counts(count, old.triangles.len() + triangles.len())?;
        check_vertices(vertices, old.vertices.len())?;
        for (index, triangle) in triangles.iter().enumerate() {
            check_indices(first as usize + index, triangle, count)?;
        }
        let facets = self.facets.iter().copied().chain(first..first + triangles.len() as u32).collect();
        let objects = self.objects.of(0..old.triangles.len() + triangles.len());
        self.replace([&old.vertices, vertices].concat(), [&old.triangles, triangles].concat(), facets, objects);
        Ok(())
    }

    /// Removes triangles, given by index. The others keep their order and their [facets](Mesh::facets), and all vertices
    /// stay. A closed part that gets a hole becomes a sheet. This costs as much as building the mesh.
    pub fn remove_triangles(&mut self, triangles: &[usize]) -> Result<(), MeshError> {
        let count = self.facets.len();
        let mut kept = vec![true; count];
        for &index in triangles {
            *kept.get_mut(index).ok_or(MeshError::NoSuchElement { what: "triangle", index, count })? = false;
        }
        let left = (0..count).filter(|&index| kept[index]);
        let (triangles, facets): (Vec<_>, _) =
            left.clone().map(|index| (self.surface.triangles[index], self.facets[index])).unzip();
        if triangles.is_empty() {
            return Err(MeshError::Empty);
        }
        let vertices = std::mem::take(&mut self.surface.vertices);
        self.replace(vertices, triangles, facets, self.objects.of(left));
        Ok(())
    }

    fn replace(&mut self, vertices: Vec<DVec3>, triangles: Vec<[u32; 3]>, facets: Vec<u32>, objects: Objects) {
        *self = Self::assemble(Surface::new(vertices, triangles), facets, self.options, objects);
    }
}
