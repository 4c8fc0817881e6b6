//! Where the winding of a closed mesh does not tell its outside.
//!
//! Where a closed surface passes through itself, some of it lies within the material, and some may show its back to the
//! outside. Such triangles count as two-sided in every bound, and a count of crossings tells which side is out.

use crate::Mesh;
use crate::crossing::{Limits, each_crossing};
use crate::nearest::sound_normal;
use crate::thresholds::{FOLD_TESTS_BESIDES, FOLD_TESTS_EACH, SIDE_OFFSET};
use crate::topology::Role;
use crate::tree::Item;
use feeler_geom::DVec3;

/// The triangles whose winding is not to be trusted.
#[derive(Clone, Debug)]
pub(crate) enum Folds {
    /// Their slots in the tree, in rising order. They include all triangles that share a vertex with such a one.
    At(Vec<u32>),
    /// Any, since it was not worth finding out.
    Anywhere,
}

impl Folds {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::At(slots) if slots.is_empty())
    }

    pub fn find(mesh: &Mesh) -> Self {
        let (surface, count) = (&mesh.surface, mesh.facets.len());
        if !mesh.has_solid {
            return Self::At(Vec::new());
        }
        let (mut seen, mut doubtful) = (vec![false; count], Vec::new());
        let limits = Limits { tests: FOLD_TESTS_EACH * count as u64 + FOLD_TESTS_BESIDES, solid_only: true };
        let (complete, _) = each_crossing(mesh, limits, &mut |pair| {
            doubtful.extend(pair.into_iter().filter(|&one| !std::mem::replace(&mut seen[one as usize], true)));
            true
        });
        if !complete {
            return Self::Anywhere;
        }

        // The crossings cut the rest into regions, each with one winding number in front of it.
        let neighbours =
            |triangle: u32| (3 * triangle..3 * triangle + 3).flat_map(|side| surface.fan(side)).map(|side| side / 3);
        let is_new = |seen: &mut [bool], one: u32| {
            surface.role(one) == Role::Solid && !std::mem::replace(&mut seen[one as usize], true)
        };
        let seeds: Vec<u32> = doubtful.iter().flat_map(|&triangle| neighbours(triangle)).collect();
        for seed in seeds {
            if !is_new(&mut seen, seed) {
                continue;
            }
            let (mut region, mut done) = (vec![seed], 0);
            while let Some(&triangle) = region.get(done) {
                done += 1;
                region.extend(neighbours(triangle).filter(|&other| is_new(&mut seen, other)));
            }
            let area = |&triangle: &u32| surface.area_vector(triangle).length_squared();
            let largest = region.iter().copied().max_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or(seed);
            let corners = surface.corners(largest);
            if !mesh.is_outwards(corners.iter().sum::<DVec3>() / 3.0, sound_normal(&corners).normalize_or_zero()) {
                doubtful.append(&mut region);
            }
        }

        let mut vertices: Vec<u32> = doubtful.iter().flat_map(|&one| surface.triangles[one as usize]).collect();
        vertices.sort_unstable();
        vertices.dedup();
        Self::of(mesh, vertices.iter().flat_map(|&vertex| surface.star(vertex)).map(|corner| corner / 3))
    }

    /// Exactly these triangles.
    pub fn of(mesh: &Mesh, triangles: impl Iterator<Item = u32>) -> Self {
        let mut slots: Vec<u32> = triangles.map(|triangle| mesh.tree.slot(triangle) as u32).collect();
        slots.sort_unstable();
        slots.dedup();
        Self::At(slots)
    }
}

impl Mesh {
    /// They are found when a query first needs them. A mesh that has been deformed may have them anywhere.
    #[inline]
    pub(crate) fn folds(&self) -> &Folds {
        self.folds.get_or_init(|| Folds::find(self))
    }

    /// Whether a triangle is solid, but its normal may not point to the outside.
    #[inline]
    pub(crate) fn is_folded(&self, triangle: u32) -> bool {
        let listed = match self.folds() {
            Folds::At(slots) => !slots.is_empty() && slots.binary_search(&(self.tree.slot(triangle) as u32)).is_ok(),
            Folds::Anywhere => true,
        };
        listed && self.surface.role(triangle) != Role::Sheet
    }

    /// Whether a triangle, or an edge or vertex that it names, may be touched from behind.
    #[inline]
    pub(crate) fn is_two_sided(&self, triangle: u32) -> bool {
        self.surface.role(triangle) != Role::Solid || self.is_folded(triangle)
    }

    /// Whether that may be so anywhere in a subtree.
    #[inline]
    pub(crate) fn has_two_sides(&self, item: Item) -> bool {
        let Folds::At(folded) = self.folds() else { return true };
        let slots = self.tree.slots_of(item);
        let first = folded.partition_point(|&slot| (slot as usize) < slots.start);
        self.has_sheet || folded.get(first).is_some_and(|&slot| (slot as usize) < slots.end)
    }

    /// Whether a unit direction from a point of the surface leads out of the material.
    pub(crate) fn is_outwards(&self, point: DVec3, direction: DVec3) -> bool {
        !self.contains(point + direction * (SIDE_OFFSET * self.tolerance()))
    }
}
