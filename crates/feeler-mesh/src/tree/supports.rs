//! How far each subtree reaches along one direction, in `f64`.
//!
//! Between two parallel flat regions every pair of triangles that lie over each other is equally near, and no bound in
//! `f32` can drop a tie. Fans have quadratically many such pairs. These supports prove at once that none is nearer.

use super::{Item, Tree};

/// For each of two trees, the support of every item, level by level.
#[derive(Clone, Debug, Default)]
pub(crate) struct Supports {
    levels: [Vec<Vec<f64>>; 2],
    /// A pair whose supports sum to no more than this is of no interest. Without it, the supports are stale.
    pub enough: Option<f64>,
}

impl Supports {
    /// Takes the supports of tree `side` from those of its triangles.
    pub fn measure(&mut self, side: usize, tree: &Tree, of_triangle: impl Fn(u32) -> f64) {
        let levels = &mut self.levels[side];
        levels.resize_with(tree.levels.len(), Vec::new);
        levels.iter_mut().for_each(Vec::clear);
        let of_pack = |pack: &[u32]| pack.iter().fold(f64::MIN, |most, &triangle| most.max(of_triangle(triangle)));
        levels[0].extend(tree.order.chunks(8).map(of_pack));
        for level in 1..levels.len() {
            let (below, above) = levels.split_at_mut(level);
            above[0]
                .extend(below[level - 1].chunks(8).map(|children| children.iter().copied().fold(f64::MIN, f64::max)));
        }
    }

    #[inline(always)]
    pub(super) fn rule_out(&self, items: [Item; 2]) -> bool {
        let support = |k: usize| self.levels[k][items[k].level()][items[k].index()];
        self.enough.is_some_and(|enough| support(0) + support(1) <= enough)
    }
}
