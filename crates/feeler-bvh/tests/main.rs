//! The public face of the crate, against searches of all leaves and all pairs.

use feeler_bvh::{
    Aabb, BestFirst, Bounds, BoxTree, DQuat, DVec3, NearPairs, NormalCone, PairStep, Pose, Side, Step, Tree, Visitor,
    box_gap, descend, descend_pair,
};
use feeler_geom::Rng;

fn specks(rng: &mut Rng, count: usize) -> Vec<Bounds> {
    let speck = |_| {
        let center = rng.in_cube(3.0);
        Bounds::around(&[(); 3].map(|()| center + rng.in_cube(0.2)), NormalCone::cone(rng.direction(), 0.3))
    };
    (0..count).map(speck).collect()
}

fn sorted<T: Ord>(all: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut all = Vec::from_iter(all);
    all.sort_unstable();
    all
}

/// The leaf whose box is nearest to a point.
struct Nearest<'a> {
    tree: &'a Tree,
    point: DVec3,
    best: f64,
    leaves: u32,
    /// What a bound out of reach leads to.
    beyond: Step,
}

impl Visitor<u32, Step> for Nearest<'_> {
    fn lower_bound(&mut self, node: u32) -> Option<f64> {
        Some(self.tree.bounds(node).obb.distance_to_point(self.point))
    }

    fn visit(&mut self, node: u32, lower_bound: f64) -> Step {
        if lower_bound >= self.best {
            return self.beyond;
        }
        if self.tree.is_leaf(node) {
            (self.best, self.leaves) = (lower_bound, self.leaves + 1);
        }
        Step::Open
    }
}

#[test]
fn both_orders_find_the_nearest_leaf_and_best_first_visits_no_other() {
    let mut rng = Rng::new(1);
    let leaves = specks(&mut rng, 500);
    let (tree, mut queue, mut visited) = (Tree::from_iter(leaves.clone()), BestFirst::default(), 0);
    for _ in 0..100 {
        let point = rng.in_cube(5.0);
        let least = leaves.iter().map(|leaf| leaf.obb.distance_to_point(point)).fold(f64::MAX, f64::min);
        let [mut deep, mut best] =
            [Step::Skip, Step::Stop].map(|beyond| Nearest { tree: &tree, point, best: f64::MAX, leaves: 0, beyond });
        descend(&tree, tree.root().unwrap(), &mut deep);
        queue.descend(&tree, tree.root().unwrap(), &mut best);
        assert!((deep.best - least).abs() < 1e-12 && (best.best - least).abs() < 1e-12);
        assert_eq!(best.leaves, 1);
        visited += deep.leaves;
    }
    assert!(visited < 400, "the nearest sibling must go first, but {visited} leaves were visited");
}

#[test]
fn a_tree_against_itself_meets_each_pair_once_until_it_stops() {
    let tree = Tree::from_iter(specks(&mut Rng::new(2), 30));
    let pairs_up_to = |most: usize| {
        let mut met = Vec::new();
        descend_pair([&tree; 2], [tree.root().unwrap(); 2], &mut |[a, b]: [u32; 2]| {
            match Side::larger([tree.size(a), tree.size(b)]) {
                _ if a == b => return PairStep::OpenItself,
                Some(side) => return PairStep::Open(side),
                None => met.push([a.min(b), a.max(b)]),
            }
            if met.len() == most { PairStep::Stop } else { PairStep::Skip }
        });
        sorted(met)
    };
    assert_eq!(pairs_up_to(usize::MAX), sorted((0..30).flat_map(|b| (0..b).map(move |a| [a, b]))));
    assert_eq!(pairs_up_to(7).len(), 7);
}

#[test]
fn tracked_pairs_hold_all_that_are_near_through_motion_and_refits() {
    let mut rng = Rng::new(3);
    let (mut first, second) = (specks(&mut rng, 150), specks(&mut rng, 150));
    let (mut a, b) = (Tree::from_iter(first.clone()), Tree::from_iter(second.clone()));
    let (mut near, mut tracked, mut cold, mut count) = (NearPairs::within(0.3).facing(0.2), 0, 0, 0);
    for frame in 0..60 {
        if frame % 20 == 19 {
            first = specks(&mut rng, 150);
            a.refit(|leaf| first[leaf as usize]);
            assert_eq!(a.validate(), Ok(()));
        }
        let t = 0.002 * f64::from(frame);
        let pose = Pose::new(DVec3::X * t, DQuat::from_rotation_y(t)).unwrap();
        let found = sorted(near.update(&a, &b, pose).iter().copied());

        // Nearness is judged by the centres, which are points of the boxes, and facing by the axes of the cones.
        for (i, j) in (0..150).flat_map(|i| (0..150).map(move |j| (i, j))) {
            let (own, other) = (&first[i], &second[j]);
            let apart = own.obb.frame.origin.distance(pose.transform_point(other.obb.frame.origin));
            let turn = own.normals.axis.angle_between(-pose.transform_vector(other.normals.axis));
            if found.binary_search(&[i as u32, j as u32]).is_ok() {
                assert!(box_gap(&own.obb, &other.obb, &pose.into()) <= 0.3 && turn <= 0.801, "frame {frame}");
            } else {
                assert!(apart > 0.3 || turn > 0.8, "frame {frame}: {i} and {j} are missed");
            }
        }
        let mut fresh = NearPairs::within(0.3).facing(0.2);
        fresh.update(&a, &b, pose);
        (tracked, cold, count) = (tracked + near.tests(), cold + fresh.tests(), count + found.len());
    }
    assert!(count > 300 && 3 * tracked < cold, "{count} pairs took {tracked} tests, and {cold} without the front");
}

#[test]
fn box_trees_find_what_meets_and_what_is_near_also_after_a_refit() {
    let mut rng = Rng::new(4);
    let mut boxes = |count: usize| {
        let one = |_| Aabb::from_points([rng.in_cube(4.0)]).grown(rng.range(0.0, 0.5));
        (0..count).map(one).collect::<Vec<_>>()
    };
    let (before, mut all, others) = (boxes(200), boxes(200), boxes(50));
    let mut tree = BoxTree::new(before);
    tree.refit(|number| all[number as usize]);
    for probe in &others {
        let mut met = Vec::new();
        tree.meeting(probe, |number| met.push(number as usize));
        assert_eq!(sorted(met), sorted((0..200).filter(|&index| all[index].distance(probe) == 0.0)));
    }

    (all[3], all[9]) = (Aabb::EMPTY, Aabb::from_points([DVec3::ZERO, DVec3::INFINITY]));
    let (shift, mut near) = (Pose::from_translation(DVec3::Y).unwrap(), Vec::new());
    BoxTree::new(all.clone()).pairs_within(&BoxTree::new(others.clone()), shift, 0.4, |a, b| near.push((a, b)));
    let pairs = (0..200).filter(|a| ![3, 9].contains(a)).flat_map(|a| (0..50).map(move |b| (a, b)));
    assert_eq!(sorted(near), sorted(pairs.filter(|&(a, b)| all[a].distance(&others[b].transformed(shift)) <= 0.4)));
}
