//! Simplified variants of several models, merged to fit a budget (Thakur and Gupta 6.2).

use crate::ReachError;
use crate::simplify::shape_of;
use feeler_contact::Shape;
use feeler_mesh::{Mesh, VariantSet};
use rayon::prelude::*;

/// For each ordered pair of some models, the variant of the first to query against the second.
/// [`Simplifier::variants`](crate::Simplifier::variants) makes it.
#[derive(Clone, Debug)]
pub struct Variants {
    /// The variants of each model.
    models: Vec<Vec<Variant>>,
    sets: Vec<VariantSet>,
}

/// A model without the triangles that none of some others can reach.
#[derive(Clone, Debug)]
pub struct Variant {
    against: Vec<usize>,
    kept: Vec<u32>,
    shape: Shape,
}

impl Variant {
    /// The models that it serves against, in rising order.
    pub fn against(&self) -> &[usize] {
        &self.against
    }

    /// The model's triangles that it holds, in rising order.
    pub fn kept(&self) -> &[u32] {
        &self.kept
    }

    /// The shape to query, as [`Simplified::shape`](crate::Simplified::shape) describes it.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }
}

fn union<T: Ord + Copy>(a: &[T], b: &[T]) -> Vec<T> {
    let mut all = [a, b].concat();
    all.sort();
    all.dedup();
    all
}

/// The two variants that have the largest share of their triangles in common, with that share.
fn most_alike(variants: &[Variant]) -> Option<(f64, [usize; 2])> {
    let share = |[i, j]: [usize; 2]| {
        let (a, b) = (&variants[i].kept, &variants[j].kept);
        let all = union(a, b).len();
        ((a.len() + b.len() - all) as f64 / all as f64, [i, j])
    };
    (0..variants.len()).flat_map(|j| (0..j).map(move |i| [i, j])).map(share).max_by(|a, b| a.0.total_cmp(&b.0))
}

impl Variants {
    pub(crate) fn new(
        meshes: &[&Mesh],
        budget: usize,
        margin: f64,
        kept: impl Fn(&Mesh, &Mesh) -> Vec<u32> + Sync,
    ) -> Result<Self, ReachError> {
        let originals: Vec<Shape> = meshes.iter().map(|&mesh| mesh.clone().into()).collect();
        let distinct = |(&mesh, original): (&&Mesh, &Shape)| {
            let mut variants: Vec<Variant> = Vec::new();
            for (other, &against) in meshes.iter().enumerate() {
                let kept = kept(mesh, against);
                match variants.iter_mut().find(|variant| variant.kept == kept) {
                    Some(same) => same.against.push(other),
                    None => variants.push(Variant { against: vec![other], shape: shape_of(original, &kept), kept }),
                }
            }
            variants
        };
        let mut all = Self { models: meshes.par_iter().zip(&originals).map(distinct).collect(), sets: Vec::new() };
        let mut best: Vec<_> = all.models.iter().map(|variants| most_alike(variants)).collect();
        while all.memory() > budget {
            let choices = best.iter().enumerate().filter_map(|(model, best)| Some((model, (*best)?)));
            let Some((model, (_, [i, j]))) = choices.max_by(|a, b| a.1.0.total_cmp(&b.1.0)) else {
                return Err(ReachError::OverBudget { budget, least: all.memory() });
            };
            let variants = &mut all.models[model];
            let gone = variants.remove(j);
            let (against, kept) = (union(&variants[i].against, &gone.against), union(&variants[i].kept, &gone.kept));
            variants[i] = Variant { against, shape: shape_of(&originals[model], &kept), kept };
            best[model] = most_alike(variants);
        }

        let shape = |model, against| all.get(model, against).expect("every pair has a variant").shape.clone();
        let rows = (0..meshes.len()).map(|model| (0..meshes.len()).map(|against| shape(model, against)).collect());
        let sets = VariantSet::family(originals, rows.collect(), margin).expect("they are meshes");
        Ok(Self { sets, ..all })
    }

    /// The variant of one model for queries against another, both by their indices. None if there is no such model.
    pub fn get(&self, model: usize, against: usize) -> Option<&Variant> {
        self.of(model).iter().find(|variant| variant.against.binary_search(&against).is_ok())
    }

    /// Each model with its variants, by its index, for a scene or for rapier. Those then choose the variants for each pair.
    pub fn sets(&self) -> &[VariantSet] {
        &self.sets
    }

    /// All variants of a model, by its index. There are none if there is no such model.
    pub fn of(&self, model: usize) -> &[Variant] {
        self.models.get(model).map_or(&[], Vec::as_slice)
    }

    /// About how many bytes the variants' shapes take. Those of a model share one copy of it, which is not counted.
    pub fn memory(&self) -> usize {
        self.models.iter().flatten().map(|variant| variant.shape.memory()).sum()
    }
}
