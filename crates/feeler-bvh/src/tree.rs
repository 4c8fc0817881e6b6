//! A binary hierarchy in one array, built from the top down.

use crate::bounds::Bounds;
use crate::descent::Hierarchy;
use crate::mask::Mask;
use crate::thresholds::{
    BINS, COST_EXPONENT, MAX_FREE_DEPTH, NESTING_ERROR, ROUND_OFF, SPLIT_PADDING, THICKNESS_WEIGHT,
};
use feeler_geom::{Aabb, DVec3, Frame, NormalCone, Obb};
use std::sync::atomic::{AtomicU64, Ordering};

/// The children of a node: none for a leaf, else up to eight.
#[derive(Clone, Copy, Debug, Default)]
pub struct Children {
    ids: [u32; Self::MAX],
    len: usize,
}

impl Children {
    /// The most that a node can have.
    pub const MAX: usize = 8;

    /// Adds a child.
    ///
    /// # Panics
    /// Beyond [`Self::MAX`].
    #[inline]
    pub fn push(&mut self, id: u32) {
        self.ids[self.len] = id;
        self.len += 1;
    }
}

impl std::ops::Deref for Children {
    type Target = [u32];

    #[inline]
    fn deref(&self) -> &[u32] {
        &self.ids[..self.len]
    }
}

impl IntoIterator for Children {
    type Item = u32;
    type IntoIter = std::iter::Take<std::array::IntoIter<u32, { Self::MAX }>>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.ids.into_iter().take(self.len)
    }
}

impl FromIterator<u32> for Children {
    #[inline]
    fn from_iter<I: IntoIterator<Item = u32>>(ids: I) -> Self {
        let mut children = Self::default();
        ids.into_iter().for_each(|id| children.push(id));
        children
    }
}

/// A leaf to build from. Leaves in a run with one `group` get a subtree of their own, whose boxes stay thin and whose
/// cones stay narrow.
#[derive(Clone, Copy, Debug)]
pub struct Leaf {
    /// Of the primitive.
    pub bounds: Bounds,
    /// Any number, such as that of its face.
    pub group: u32,
}

/// The normal-cone tree: a binary hierarchy of [`Bounds`] over any primitives.
///
/// Nodes are numbered with the leaves first, in the order given, and each other node after its children.
#[doc(alias = "spatialized normal cone hierarchy", alias = "SNCH", alias = "OBB tree")]
#[derive(Clone, Debug, Default)]
pub struct Tree {
    bounds: Vec<Bounds>,
    inner: Vec<[u32; 2]>,
    revision: u64,
}

/// A number that no other tree has. Only the empty default has 0.
fn fresh_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl FromIterator<Bounds> for Tree {
    /// A tree whose leaves are all of one group.
    fn from_iter<I: IntoIterator<Item = Bounds>>(leaves: I) -> Self {
        Self::new(&leaves.into_iter().map(|bounds| Leaf { bounds, group: 0 }).collect::<Vec<_>>())
    }
}

impl Hierarchy for Tree {
    type Node = u32;

    #[inline]
    fn children(&self, node: u32) -> impl IntoIterator<Item = u32> {
        self.children(node)
    }
}

impl Tree {
    /// Builds the tree from the top down, by the surface area heuristic.
    pub fn new(leaves: &[Leaf]) -> Self {
        let (bounds, inner) = (Vec::with_capacity(2 * leaves.len()), Vec::with_capacity(leaves.len()));
        let mut tree = Self { bounds, inner, revision: fresh_revision() };
        tree.bounds.extend(leaves.iter().map(|leaf| leaf.bounds));

        // Each group gets a subtree, and their roots are then joined in the same way.
        let mut ids: Vec<u32> = (0..leaves.len() as u32).collect();
        let groups = ids.chunk_by_mut(|&a, &b| leaves[a as usize].group == leaves[b as usize].group);
        let mut roots: Vec<u32> = groups.map(|group| tree.join(group, 0)).collect();
        if !roots.is_empty() {
            tree.join(&mut roots, 0);
        }
        tree
    }

    /// Takes new bounds for each leaf, and fits each node round its two children, in linear time. The nodes are looser
    /// than those of a new tree, and grow more so as neighbours part. A [`Front`](crate::Front) must then be cleared.
    pub fn refit(&mut self, mut bounds_of: impl FnMut(u32) -> Bounds) {
        let leaves = self.bounds.len() - self.inner.len();
        self.bounds[..leaves].iter_mut().zip(0..).for_each(|(bounds, leaf)| *bounds = bounds_of(leaf));
        for (node, children) in (leaves..).zip(&self.inner) {
            debug_assert!(children.iter().all(|&child| (child as usize) < node), "children come first");
            self.bounds[node] = self.enclose(children);
        }
        self.revision = fresh_revision();
    }

    /// Changes whenever the bounds do.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// The radius of an inner node, for [`Side::larger`](crate::Side::larger). A leaf has none.
    #[inline]
    pub fn size(&self, node: u32) -> Option<f64> {
        (!self.is_leaf(node)).then(|| self.bounds(node).radius())
    }

    /// There is none without leaves.
    #[inline]
    pub fn root(&self) -> Option<u32> {
        (self.bounds.len() as u32).checked_sub(1)
    }

    /// The bounds of a node.
    #[inline]
    pub fn bounds(&self, node: u32) -> &Bounds {
        &self.bounds[node as usize]
    }

    /// Whether a node is one of the leaves that were given. Its number is then their index.
    #[inline]
    pub fn is_leaf(&self, node: u32) -> bool {
        node as usize + self.inner.len() < self.bounds.len()
    }

    /// The two nodes below an inner one.
    #[inline]
    pub fn children(&self, node: u32) -> Children {
        let inner = (node as usize + self.inner.len()).checked_sub(self.bounds.len());
        inner.map_or_else(Children::default, |index| self.inner[index].into_iter().collect())
    }

    /// The bytes that it holds on the heap.
    pub fn memory(&self) -> usize {
        size_of_val(self.bounds.as_slice()) + size_of_val(self.inner.as_slice())
    }

    /// Builds the subtree over existing nodes, and gives its root.
    fn join(&mut self, nodes: &mut [u32], depth: usize) -> u32 {
        if let [only] = nodes {
            return *only;
        }
        let bounds = self.enclose(nodes);
        let middle = self.partition(nodes, &bounds.obb.frame, depth);
        let (left, right) = nodes.split_at_mut(middle);
        let children = [self.join(left, depth + 1), self.join(right, depth + 1)];
        self.inner.push(children);
        self.bounds.push(bounds);
        self.bounds.len() as u32 - 1
    }

    fn enclose(&self, nodes: &[u32]) -> Bounds {
        let all = || nodes.iter().map(|&node| self.bounds(node));
        let largest = all().max_by(|a, b| a.radius().total_cmp(&b.radius())).unwrap_or(self.bounds(nodes[0]));
        let facing = all().filter(|bounds| bounds.mask.has(Mask::CURVED)).map(|bounds| bounds.normals);
        let normals = NormalCone::around(facing, [largest.normals.axis]);

        // Candidates: the model's axes, the largest box's, and a slab across the mean normal along the longest chord.
        let origin = largest.obb.frame.origin;
        let centers = || all().map(|bounds| bounds.obb.frame.origin);
        let farthest = |from: DVec3| {
            centers().fold(from, |far, p| if p.distance_squared(from) > far.distance_squared(from) { p } else { far })
        };
        let chord = farthest(farthest(origin)) - farthest(origin);
        let slab = |along| Frame::from_z_and_x(origin, normals.axis, along);
        let rod = Frame::from_z_and_x(origin, chord.normalize_or(DVec3::Z), largest.obb.frame.z);
        let candidates = [Frame { origin, ..Frame::IDENTITY }, largest.obb.frame, slab(largest.obb.frame.x), rod];
        let fit = |axes: &Frame| {
            Obb::from_local(axes, &all().fold(Aabb::EMPTY, |sum, bounds| sum.union(&bounds.obb.seen_from(axes))))
        };
        let size = |obb: &Obb| obb.area() + THICKNESS_WEIGHT * obb.half.min_element() * obb.half.max_element();
        let obb = candidates.iter().map(fit).min_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(largest.obb);

        let mask = all().fold(Mask::NONE, |mask, bounds| mask | bounds.mask);
        let facing = if all().all(|bounds| bounds.facing == largest.facing) { largest.facing } else { DVec3::ZERO };
        Bounds::new(obb, normals, mask, all().fold(0.0, |most, bounds| bounds.tolerance.max(most))).with_facing(facing)
    }

    /// Orders the nodes into two parts of least surface cost, by position along one of `axes` or by size, and gives
    /// the length of the first.
    fn partition(&self, nodes: &mut [u32], axes: &Frame, depth: usize) -> usize {
        if nodes.len() == 2 || depth > MAX_FREE_DEPTH {
            return nodes.len() / 2;
        }
        let mut items: Vec<_> = nodes.iter().map(|&node| (node, self.bounds(node).obb.seen_from(axes))).collect();
        let key = |aabb: &Aabb, by: usize| if by < 3 { aabb.center()[by] } else { aabb.size().element_sum() };
        let pad = SPLIT_PADDING * items.iter().fold(Aabb::EMPTY, |sum, item| sum.union(&item.1)).size().max_element();
        let cost = |&(count, aabb): &(usize, Aabb)| {
            let size = aabb.size() + pad;
            (count as f64).powf(COST_EXPONENT) * (size.x * size.y + size.y * size.z + size.z * size.x)
        };

        // For each key, the nodes go into bins, and every cut between bins is priced.
        let mut best = (f64::INFINITY, 0, 0.0);
        for by in 0..4 {
            let (low, high) =
                items.iter().map(|item| key(&item.1, by)).fold((f64::MAX, f64::MIN), |(l, h), k| (l.min(k), h.max(k)));
            let step = (high - low) / BINS as f64;
            let mut bins = [(0, Aabb::EMPTY); BINS];
            for (_, aabb) in &items {
                let bin = &mut bins[(((key(aabb, by) - low) / step) as usize).min(BINS - 1)];
                *bin = (bin.0 + 1, bin.1.union(aabb));
            }
            let total = |bins: &[(usize, Aabb)]| {
                bins.iter().fold((0, Aabb::EMPTY), |sum, bin| (sum.0 + bin.0, sum.1.union(&bin.1)))
            };
            for cut in (1..BINS).filter(|&cut| bins[cut].0 > 0) {
                let sum = cost(&total(&bins[..cut])) + cost(&total(&bins[cut..]));
                if sum < best.0 {
                    best = (sum, by, low + step * cut as f64);
                }
            }
        }

        // Where all keys agree there is no cut, and the nodes are halved by count.
        let (_, by, limit) = best;
        items.sort_by_key(|item| key(&item.1, by) >= limit);
        nodes.iter_mut().zip(&items).for_each(|(node, item)| *node = item.0);
        let first = items.partition_point(|item| key(&item.1, by) < limit);
        if (1..nodes.len()).contains(&first) { first } else { nodes.len() / 2 }
    }

    /// Checks that each leaf is reached once, and that every node above it bounds it.
    pub fn validate(&self) -> Result<(), String> {
        let mut seen = 0;
        let mut open: Vec<Vec<u32>> = self.root().map(|root| vec![root]).into_iter().collect();
        while let Some(path) = open.pop() {
            let node = path[path.len() - 1];
            open.extend(self.children(node).iter().map(|&child| [&path[..], &[child]].concat()));
            if !self.is_leaf(node) {
                continue;
            }

            seen += 1;
            let leaf = self.bounds(node);
            for above in path.iter().map(|&above| self.bounds(above)) {
                let extent = leaf.obb.seen_from(&above.obb.frame);
                let outside = (extent.max.max(-extent.min) - above.obb.half).max_element();
                let round_off = NESTING_ERROR * above.radius() + ROUND_OFF * above.obb.frame.origin.length();
                let needed = NormalCone::about(above.normals.axis, [leaf.normals]);
                let facing = needed.low >= above.normals.low - NESTING_ERROR
                    && needed.high <= above.normals.high + NESTING_ERROR;
                if outside > round_off
                    || (leaf.mask.has(Mask::CURVED) && !facing)
                    || above.mask | leaf.mask != above.mask
                {
                    return Err(format!("leaf {node}, {leaf:?}, escapes a node above it, {above:?}"));
                }
            }
        }
        let leaves = self.bounds.len() - self.inner.len();
        if seen == leaves { Ok(()) } else { Err(format!("{seen} of {leaves} leaves are reached")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use feeler_geom::Rng;

    #[test]
    fn trees_bound_their_leaves_even_when_all_coincide() {
        let mut rng = Rng::new(10);
        for (count, spread) in [(0, 1.0), (1, 1.0), (300, 10.0), (200, 0.0)] {
            let leaf = |index: u32| {
                let obb = Obb { frame: rng.pose(spread).into(), half: rng.in_cube(0.1 * spread).abs() };
                Leaf { bounds: Bounds::new(obb, NormalCone::cone(obb.frame.z, 0.1), Mask::DOME, 0.0), group: index / 7 }
            };
            assert_eq!(Tree::new(&(0..count).map(leaf).collect::<Vec<_>>()).validate(), Ok(()));
        }
    }
}
