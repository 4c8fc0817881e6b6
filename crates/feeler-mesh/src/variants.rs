//! A mesh together with the lighter shapes that stand in for it, each against some other meshes.

use crate::Mesh;
use feeler_contact::Shape;
use std::sync::Arc;

/// One of a family of models, with its variants against each of them. `feeler-reach` makes it, and a scene of
/// `feeler-scene` and a shape of `feeler-parry` take it. It is a cheap shared handle.
#[derive(Clone, Debug)]
pub struct VariantSet {
    family: Arc<Family>,
    model: usize,
}

#[derive(Debug)]
struct Family {
    wholes: Vec<Shape>,
    /// By the model, and then by the model that it serves against.
    variants: Vec<Vec<Shape>>,
    margin: f64,
}

/// The sets of some meshes' shapes. `variants[i][j]` gives the contacts of model `i` with model `j` up to `margin`.
pub fn variant_sets(wholes: Vec<Shape>, variants: Vec<Vec<Shape>>, margin: f64) -> Vec<VariantSet> {
    let count = wholes.len();
    assert!(wholes.iter().all(|whole| Mesh::of(whole).is_some()), "only a mesh has variants");
    assert!(variants.len() == count && variants.iter().all(|row| row.len() == count), "a pair lacks its variant");
    let family = Arc::new(Family { wholes, variants, margin });
    (0..count).map(|model| VariantSet { family: family.clone(), model }).collect()
}

impl VariantSet {
    /// The model with all its triangles.
    pub fn whole(&self) -> &Shape {
        &self.family.wholes[self.model]
    }

    /// The mesh of that shape.
    pub fn mesh(&self) -> &Mesh {
        Mesh::of(self.whole()).expect("it was checked when the set was made")
    }

    /// The variant of this model and that of the other, for a search for contacts within `reach`. There are none if the
    /// two were not simplified together, or if the reach is over the margin that they were given.
    #[inline]
    pub fn pair<'a>(&'a self, other: &'a Self, reach: f64) -> Option<[&'a Shape; 2]> {
        let Family { variants, margin, .. } = &*self.family;
        (Arc::ptr_eq(&self.family, &other.family) && reach <= *margin)
            .then(|| [&variants[self.model][other.model], &variants[other.model][self.model]])
    }
}
