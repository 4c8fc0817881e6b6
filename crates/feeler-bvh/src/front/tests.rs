//! Two rows of balls that slide along each other, against a search of all pairs.

use super::*;
use feeler_geom::DQuat;

/// Leaves in a row. Node `k` has the children `2 k` and `2 k + 1`, and the root is 1.
const LEAVES: u32 = 64;
const REACH: f64 = 0.7;

struct Rows {
    pose: Pose,
    tests: u32,
    near: Vec<(u32, u32)>,
}

impl Rows {
    fn at(frame: u32) -> Self {
        let t = f64::from(frame);
        let shift = DVec3::new(0.2 * t - 40.0, 1.6 + 0.8 * (0.05 * t).sin(), 0.0);
        let pose = Pose::new(shift, DQuat::from_rotation_z(0.02 * (0.03 * t).cos())).unwrap();
        Self { pose, tests: 0, near: Vec::new() }
    }
}

impl FrontVisitor for Rows {
    fn threshold(&self) -> f64 {
        REACH
    }

    fn ball(&mut self, node: u32) -> (DVec3, f64) {
        let width = LEAVES >> node.ilog2();
        let radius = 0.5 * f64::from(width);
        (DVec3::X * (f64::from(node * width - LEAVES) + radius), radius)
    }

    fn test(&mut self, a: u32, b: u32) -> Separation {
        self.tests += 1;
        let (a, b) = (self.ball(a), self.ball(b));
        let lower_bound = a.0.distance(self.pose.rotation() * b.0 + self.pose.translation()) - a.1 - b.1;
        Separation { lower_bound: lower_bound.max(0.0), ..Separation::OPEN }
    }

    fn split(&mut self, a: u32, b: u32) -> Option<(Side, Children)> {
        let (side, node) = if a.ilog2() <= b.ilog2() { (Side::A, a) } else { (Side::B, b) };
        (node < LEAVES).then(|| (side, [2 * node, 2 * node + 1].into_iter().collect()))
    }

    fn solve(&mut self, a: u32, b: u32) -> Option<Separation> {
        self.near.push((a, b));
        None
    }
}

#[test]
fn a_cut_front_makes_the_same_tests_and_finds_every_near_pair() {
    let (mut fronts, mut most_shares) = ([Front::default(), Front::default()], 0);
    for frame in 0..500 {
        let [whole, cut] = fronts.each_mut().map(|front| {
            let mut rows = Rows::at(frame);
            front.advance(rows.pose);
            let shares = if frame % 7 > 0 { front.shares(REACH) } else { Vec::new() };
            most_shares = most_shares.max(shares.len());
            shares.into_iter().for_each(|mut share| share.traverse(&mut rows));
            front.traverse(&mut rows, 1, 1);
            front.settle(rows.near.iter().map(|_| Separation::OPEN), REACH);
            rows
        });
        // Few parts make branches join again.
        fronts[1].recut(if frame % 100 < 70 { 16 } else { 1 });
        assert_eq!((whole.tests, &whole.near), (cut.tests, &cut.near), "frame {frame}");
        let (mut found, mut rows) = (cut.near, Rows::at(frame));
        let all = (LEAVES..2 * LEAVES).flat_map(|a| (LEAVES..2 * LEAVES).map(move |b| (a, b)));
        found.sort_unstable();
        assert_eq!(
            found,
            all.filter(|&(a, b)| rows.test(a, b).lower_bound <= REACH).collect::<Vec<_>>(),
            "frame {frame}"
        );
    }
    assert!(most_shares >= 16, "{most_shares}");
}
