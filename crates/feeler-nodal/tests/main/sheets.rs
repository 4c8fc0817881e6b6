//! Against sheets, whose sides only the past tells apart.

use crate::at;
use feeler_nodal::{DVec3, Mesh, NodeTracker, Pose, Shape};

/// A sheet of so many cells along and across. `place` maps the unit square to its shape.
pub fn sheet([along, across]: [u32; 2], place: impl Fn(f64, f64) -> DVec3) -> Mesh {
    let nodes = (0..=along).flat_map(|i| (0..=across).map(move |j| [i, j]));
    let vertices =
        nodes.map(|[i, j]| place(f64::from(i) / f64::from(along), f64::from(j) / f64::from(across))).collect();
    let cells = (0..along).flat_map(|i| (0..across).map(move |j| i * (across + 1) + j));
    Mesh::new(vertices, cells.flat_map(|a| [[a, a + across + 1, a + across + 2], [a, a + across + 2, a + 1]]).collect())
        .unwrap()
}

/// The gap and the normal's z of one node along a path, within a reach of 0.1.
fn follow(sheet: Mesh, path: &[[f64; 3]]) -> Vec<Option<[f64; 2]>> {
    let (node, shape) = (Mesh::from_points(vec![DVec3::ZERO]).unwrap(), Shape::from(sheet));
    let mut tracker = NodeTracker::new(0.1).unwrap();
    let round = |value: f64| (value * 1e9).round() / 1e9;
    let step = |&[x, y, z]: &[f64; 3]| {
        let found = tracker.contacts(&node, at(x, y, z), &shape, Pose::IDENTITY).unwrap();
        found.first().map(|contact| [contact.gap, contact.normal.z].map(round))
    };
    path.iter().map(step).collect()
}

fn square() -> Mesh {
    sheet([8, 8], |x, y| DVec3::new(x, y, 0.0))
}

#[test]
fn a_node_keeps_the_side_that_it_came_from() {
    for side in [1.0, -1.0] {
        let heights = [0.2, 0.05, 0.0, -0.05, -0.3, -0.02, 0.03, 0.2];
        let path: Vec<_> = (0..8).map(|k| [0.1 + 0.11 * k as f64, 0.5, side * heights[k]]).collect();
        assert_eq!(follow(square(), &path), heights.map(|height| (height < 0.1).then_some([height, side])));
    }
}

#[test]
fn a_node_that_goes_round_the_rim_is_not_through() {
    let found = follow(square(), &[[0.9, 0.5, 0.03], [1.04, 0.5, 0.03], [1.04, 0.5, -0.03], [0.9, 0.5, -0.03]]);
    assert_eq!(found, [[0.03, 1.0], [0.05, 0.6], [0.05, -0.6], [0.03, -1.0]].map(Some));
}

#[test]
fn a_node_between_two_layers_is_through_neither() {
    let folded = sheet([9, 2], |x, y| DVec3::new((2.0 * x - 1.0).abs(), y, if x < 0.5 { 0.0 } else { 0.08 }));
    let found = follow(folded, &[0.02, 0.06, 0.09, 0.05, 0.01].map(|z| [0.7, 0.4, z]));
    assert_eq!(found, [[0.02, 1.0], [0.02, -1.0], [-0.01, -1.0], [0.03, -1.0], [0.01, 1.0]].map(Some));
}
