//! Makes triangles share the vertices that coincide.

use crate::thresholds::{WELD_CANDIDATES, WELD_SHARE};
use crate::topology::{Role, Surface, next_corner};
use feeler_geom::DVec3;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

/// For each point, the first that has the same coordinates.
fn first_copies(points: &[DVec3]) -> Vec<u32> {
    let seed = RandomState::new().hash_one(0) | 1;
    let mix = |hash: u64, coordinate: f64| {
        // Adding zero turns -0 into 0.
        let product = u128::from(hash ^ (coordinate + 0.0).to_bits()) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    let mut table = vec![u32::MAX; (2 * points.len()).next_power_of_two()];
    let mask = table.len() - 1;
    let first = |(index, point): (usize, &DVec3)| {
        let mut at = point.to_array().into_iter().fold(seed, mix) as usize & mask;
        while table[at] != u32::MAX && points[table[at] as usize] != *point {
            at = (at + 1) & mask;
        }
        table[at] = table[at].min(index as u32);
        table[at]
    };
    points.iter().enumerate().map(first).collect()
}

/// Keeps the first of each set of equal points, and returns where each point now is. It gives indices to facets that
/// list their own corners, as those of an STL file do. There must be fewer than 2³² points.
///
/// ```
/// use feeler_mesh::{DVec3, share_vertices};
///
/// let mut points = vec![DVec3::X, DVec3::Y, DVec3::X, DVec3::Z];
/// assert_eq!(share_vertices(&mut points), [0, 1, 0, 2]);
/// assert_eq!(points, DVec3::AXES);
/// ```
pub fn share_vertices(points: &mut Vec<DVec3>) -> Vec<u32> {
    let (mut numbers, mut kept) = (first_copies(points), 0);
    for index in 0..numbers.len() {
        let first = numbers[index] as usize;
        if first == index {
            (points[kept], numbers[index]) = (points[index], kept as u32);
            kept += 1;
        } else {
            numbers[index] = numbers[first];
        }
    }
    points.truncate(kept);
    numbers
}

/// Points each corner at the first vertex with the same coordinates.
pub(super) fn coincident(vertices: &[DVec3], triangles: &mut [[u32; 3]]) {
    let first = first_copies(vertices);
    triangles.as_flattened_mut().iter_mut().for_each(|vertex| *vertex = first[*vertex as usize]);
}

/// Welds the ends of open edges that lie within `tolerance`, and returns how many went. A mesh that is closed already
/// stays exactly as it is, however fine its detail.
pub(super) fn cracks(surface: &mut Surface, tolerance: f64) -> usize {
    if tolerance == 0.0 {
        return 0;
    }
    // Each end of an open edge, with how far it may move.
    let mut ends: Vec<(u32, f64)> = Vec::new();
    for side in (0..surface.mates.len() as u32).filter(|&side| surface.is_open(side)) {
        let room = WELD_SHARE * surface.point(side).distance(surface.point(next_corner(side)));
        ends.extend([side, next_corner(side)].map(|corner| (surface.at(corner), room.min(tolerance))));
    }
    ends.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    ends.dedup_by_key(|end| end.0);
    let Some(&(origin, _)) = ends.first() else { return 0 };
    // Cells are much wider than any move, so that most searches look at one.
    let width = 16.0 * ends.iter().fold(f64::MIN_POSITIVE, |most, end| most.max(end.1));
    let origin = surface.vertex(origin) + 0.37 * width;
    let cell = |point: DVec3| ((point - origin) / width).floor().to_array().map(|index| index as i64);

    // Each cell holds a chain of the ends that stay.
    let mut heads: HashMap<[i64; 3], usize> = HashMap::with_capacity(ends.len());
    let mut chain = vec![None; ends.len()];
    let mut moves = HashMap::new();
    for (index, &(vertex, room)) in ends.iter().enumerate() {
        let point = surface.vertex(vertex);
        let (low, high) = (cell(point - room), cell(point + room));
        let cells = (low[0]..=high[0])
            .flat_map(|x| (low[1]..=high[1]).flat_map(move |y| (low[2]..=high[2]).map(move |z| [x, y, z])));
        let near = cells
            .flat_map(|key| std::iter::successors(heads.get(&key).copied(), |&at| chain[at]).take(WELD_CANDIDATES))
            .find(|&at| surface.vertex(ends[at].0).distance(point) <= room.min(ends[at].1));
        match near {
            Some(at) => drop(moves.insert(vertex, ends[at].0)),
            None => chain[index] = heads.insert(cell(point), index),
        }
    }
    if !moves.is_empty() {
        for (&from, &to) in &moves {
            for at in 0..surface.star(from).len() {
                let corner = surface.star(from)[at];
                surface.triangles.as_flattened_mut()[corner as usize] = to;
            }
        }
        surface.roles.fill(Role::Sheet);
        surface.link();
    }
    moves.len()
}
