//! The broad phase of a clearance check.

use feeler_geom::Aabb;

/// Every pair of boxes that are no farther apart than `reach`, the lower index first, in no order.
pub(super) fn near_pairs(boxes: &[Aabb], reach: f64) -> Vec<[usize; 2]> {
    /// Pairs within one group: those of each half, and those across.
    fn within(group: &mut [(Aabb, usize)], reach: f64, found: &mut Vec<[usize; 2]>) {
        if group.len() > 1 {
            let [low, high] = halves(group);
            within(low, reach, found);
            within(high, reach, found);
            across(low, high, reach, found);
        }
    }

    /// Only the boxes near the other group's bounds can pair up, and these are few once the groups are apart.
    fn across(a: &mut [(Aabb, usize)], b: &mut [(Aabb, usize)], reach: f64, found: &mut Vec<[usize; 2]>) {
        let (small, large) = if a.len() < b.len() { (a, b) } else { (b, a) };
        let bounds = small.iter().fold(Aabb::EMPTY, |all, (one, _)| all.union(one));
        let mut near: Vec<_> = large.iter().filter(|(one, _)| one.distance(&bounds) <= reach).copied().collect();
        match *small {
            _ if near.is_empty() => {}
            [(_, only)] => found.extend(near.iter().map(|&(_, other)| [only.min(other), only.max(other)])),
            _ => halves(small).into_iter().for_each(|half| across(half, &mut near, reach, found)),
        }
    }

    fn halves(group: &mut [(Aabb, usize)]) -> [&mut [(Aabb, usize)]; 2] {
        let axis = Aabb::from_points(group.iter().map(|(one, _)| one.center())).size().max_position();
        let middle = group.len() / 2;
        group.select_nth_unstable_by(middle, |(a, _), (b, _)| a.center()[axis].total_cmp(&b.center()[axis]));
        group.split_at_mut(middle).into()
    }

    let mut found = Vec::new();
    within(&mut boxes.iter().copied().zip(0..).collect::<Vec<_>>(), reach, &mut found);
    found
}
