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

impl VariantSet {
    /// One set for each of some models. `variants[i][j]` must give the contacts of model `i` with model `j` up to `margin`.
    /// There are none unless each whole was made from a mesh, and each pair has its variant.
    pub fn family(wholes: Vec<Shape>, variants: Vec<Vec<Shape>>, margin: f64) -> Option<Vec<Self>> {
        let count = wholes.len();
        let is_square = variants.len() == count && variants.iter().all(|row| row.len() == count);
        (is_square && wholes.iter().all(|whole| Mesh::of(whole).is_some())).then(|| {
            let family = Arc::new(Family { wholes, variants, margin });
            (0..count).map(|model| Self { family: family.clone(), model }).collect()
        })
    }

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
