//! A mesh taken apart into its objects and its separate shells.

use crate::Mesh;
use crate::build::shells::classify;
use crate::topology::{Role, Surface};
use feeler_geom::DisjointSets;
use std::collections::{BTreeMap, HashMap};

/// The named objects of a mesh.
#[derive(Clone, Debug, Default)]
pub(crate) struct Objects {
    /// Empty if nothing is named. Otherwise the first is the empty name.
    pub names: Vec<Box<str>>,
    /// The index of each triangle's name. It is as empty as `names`.
    pub labels: Vec<u32>,
}

impl Objects {
    /// The objects of some triangles. One that the mesh does not have yet has no name.
    pub fn of(&self, triangles: impl Iterator<Item = usize>) -> Self {
        if self.names.is_empty() {
            return Self::default();
        }
        Self { names: self.names.clone(), labels: triangles.map(|triangle| self.label(triangle as u32)).collect() }
    }

    fn label(&self, triangle: u32) -> u32 {
        self.labels.get(triangle as usize).copied().unwrap_or(0)
    }
}

/// One separate body of a mesh. [`Mesh::parts`] makes it.
#[derive(Clone, Debug)]
pub struct MeshPart {
    name: Box<str>,
    mesh: Mesh,
}

impl MeshPart {
    /// The name of the object that it belongs to, which is empty if that has none. Several parts may have the same.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its triangles, where they stand in the whole. Its [facets](Mesh::facets) and its tolerance are those of the whole.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// The same, to keep.
    pub fn into_mesh(self) -> Mesh {
        self.mesh
    }
}

impl Mesh {
    /// The name of the [object](crate::MeshBuilder::object) that a triangle belongs to, which may be empty.
    pub fn object(&self, triangle: usize) -> &str {
        self.objects.names.get(self.objects.label(triangle as u32) as usize).map_or("", |name| name)
    }

    /// The separate bodies, in the order of their first triangles. Each triangle is in exactly one.
    ///
    /// A part is a closed shell with its cavities, its inner walls and the sheets that hang on it. Named objects stay
    /// apart even where they share faces, unless they only close together. The other sheets of a named object are one
    /// part; without a name, each connected sheet is. A point cloud is one part.
    pub fn parts(&self) -> Vec<MeshPart> {
        let mut objects: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
        for triangle in 0..self.facets.len() as u32 {
            objects.entry(self.objects.label(triangle)).or_default().push(triangle);
        }

        // An object stands alone unless it needs another to bound its material.
        let (mut parts, mut pooled) = (Vec::new(), Vec::new());
        for triangles in objects.values() {
            match self.split(triangles) {
                (found, true) => parts.extend(found),
                _ => pooled.extend_from_slice(triangles),
            }
        }
        if !pooled.is_empty() {
            pooled.sort_unstable();
            parts.extend(self.split(&pooled).0);
        }

        parts.sort_unstable_by_key(|triangles| triangles[0]);
        let part = |triangles: &Vec<u32>| {
            let name = self.objects.names.get(self.objects.label(triangles[0]) as usize).cloned().unwrap_or_default();
            let facets = triangles.iter().map(|&triangle| self.facets[triangle as usize]).collect();
            MeshPart { name, mesh: Self::assemble(self.excerpt(triangles), facets, self.options, Objects::default()) }
        };
        parts.iter().map(part).collect()
    }

    /// Some triangles, with only the vertices that they use.
    fn excerpt(&self, triangles: &[u32]) -> Surface {
        let (mut numbers, mut vertices) = (HashMap::new(), Vec::new());
        let mut renumber = |vertex: u32| {
            *numbers.entry(vertex).or_insert_with(|| {
                vertices.push(self.surface.vertex(vertex));
                vertices.len() as u32 - 1
            })
        };
        let corners = triangles.iter().map(|&one| self.surface.triangles[one as usize].map(&mut renumber)).collect();
        Surface::new(vertices, corners)
    }

    /// The parts of some triangles, which are in rising order, and whether all that is solid in the whole is so in them.
    fn split(&self, triangles: &[u32]) -> (Vec<Vec<u32>>, bool) {
        let mut surface = self.excerpt(triangles);
        let (tree, objects) = (crate::tree::Tree::new(&surface), self.objects.labels.as_slice());
        let labels: Vec<u32> = triangles.iter().filter_map(|&one| objects.get(one as usize).copied()).collect();
        let bodies = classify(&mut surface, &tree, &labels, self.options).bodies;

        // The sets are of triangles. Whatever is in no body joins its like across vertices.
        let (mut sets, mut in_body) = (DisjointSets::new(triangles.len()), vec![false; triangles.len()]);
        let mut body_at = vec![None; surface.vertices.len()];
        for (body, &triangle) in bodies.iter().flat_map(|body| body.iter().map(move |triangle| (body[0], triangle))) {
            sets.join(body, triangle);
            in_body[triangle as usize] = true;
            surface.triangles[triangle as usize].iter().for_each(|&vertex| body_at[vertex as usize] = Some(body));
        }
        let loose = || (0..triangles.len() as u32).filter(|&triangle| !in_body[triangle as usize]);
        let label = |triangle: u32| self.objects.label(triangles[triangle as usize]);
        let mut first_at = HashMap::new();
        for triangle in loose() {
            for vertex in surface.triangles[triangle as usize] {
                sets.join(*first_at.entry((vertex, label(triangle))).or_insert(triangle), triangle);
            }
        }

        // Each such piece goes with one body that it touches, and so never ties two together.
        let (mut homes, mut has_area) = (HashMap::new(), vec![false; triangles.len()]);
        for triangle in loose() {
            let piece = sets.root(triangle);
            has_area[piece as usize] |= surface.role(triangle) == Role::Sheet;
            if let Some(body) = surface.triangles[triangle as usize].iter().find_map(|&at| body_at[at as usize]) {
                homes.entry(piece).or_insert(body);
            }
        }

        // The rest goes by name. Unnamed points and segments are gathered too.
        let (mut first_named, mut parts) = (HashMap::new(), BTreeMap::<u32, Vec<u32>>::new());
        for (triangle, &in_whole) in (0..).zip(triangles) {
            let piece = sets.root(triangle);
            let part = match homes.get(&piece) {
                Some(&body) => sets.root(body),
                None if in_body[triangle as usize] || (label(triangle) == 0 && has_area[piece as usize]) => piece,
                None => *first_named.entry(label(triangle)).or_insert(piece),
            };
            parts.entry(part).or_default().push(in_whole);
        }
        let opened = |triangle: u32| {
            surface.role(triangle) == Role::Sheet && self.surface.role(triangles[triangle as usize]) == Role::Solid
        };
        (parts.into_values().collect(), !loose().any(opened))
    }
}
