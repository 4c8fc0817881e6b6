//! Quickhull with exact predicates: no tolerance, and no input that it refuses for being flat or repeated.

use crate::error::{ConvexError, check_points};
use crate::exact;
use crate::shell::Shell;
use crate::thresholds::FLUSH;
use feeler_geom::DVec3;

/// The exact convex hull of some points. Points that are flat only to rounding make a very thin solid.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Polytope {
    /// 0 for a point, 1 for a segment, 2 for a polygon, 3 for a solid.
    pub dimension: usize,
    /// The corners: none lies inside an edge or a face. Those of a polygon run round it.
    pub vertices: Vec<DVec3>,
    /// For each vertex, its place among the points that were given.
    pub indices: Vec<u32>,
    /// Indices into `vertices`, anticlockwise from outside. A polygon has a fan that covers one of its sides.
    pub triangles: Vec<[u32; 3]>,
}

impl Polytope {
    /// Every edge of a polygon or a solid in both directions, sorted.
    pub(super) fn directed_edges(&self) -> Vec<[u32; 2]> {
        let count = self.vertices.len() as u32;
        let mut edges: Vec<_> = if self.dimension == 3 {
            self.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect()
        } else {
            (0..count).flat_map(|i| [[i, (i + 1) % count], [(i + 1) % count, i]]).collect()
        };
        edges.sort_unstable();
        edges
    }
}

/// The hull of at least one finite point.
pub fn convex_hull(points: &[DVec3]) -> Result<Polytope, ConvexError> {
    check_points(points)?;
    let flushed = |p: &DVec3| DVec3::select(p.abs().cmplt(DVec3::splat(FLUSH)), DVec3::ZERO, *p);
    let points: Vec<DVec3> = points.iter().map(flushed).collect();
    Ok(hull_of(&points, (0..points.len() as u32).collect()))
}

fn hull_of(points: &[DVec3], mut chosen: Vec<u32>) -> Polytope {
    let at = |i: u32| points[i as usize];
    let polytope = |dimension, indices: Vec<u32>, triangles| Polytope {
        dimension,
        vertices: indices.iter().map(|&i| at(i)).collect(),
        indices,
        triangles,
    };
    // The sort is stable, so of repeated points the first stays. The two ends of this order are corners.
    let key = |i: u32| at(i).to_array();
    chosen.sort_by(|&i, &j| key(i).partial_cmp(&key(j)).expect("the points are finite"));
    chosen.dedup_by_key(|i| key(*i));
    let (a, b) = (chosen[0], chosen[chosen.len() - 1]);
    if a == b {
        return polytope(0, vec![a], Vec::new());
    }
    let Some(c) = highest(&chosen, |i| exact::normal([at(a), at(b), at(i)]).abs().max_element()) else {
        return polytope(1, vec![a.min(b), a.max(b)], Vec::new());
    };
    let base = [at(a), at(b), at(c)];
    let Some(d) = highest(&chosen, |i| exact::height(base, at(i)).abs()) else {
        let ring = polygon(points, &chosen, exact::normal(base).abs().max_position());
        let fan = (2..ring.len() as u32).map(|k| [0, k - 1, k]).collect();
        return polytope(2, ring, fan);
    };
    let shell = quickhull(points, &chosen, if exact::height(base, at(d)) < 0.0 { [a, b, c, d] } else { [b, a, c, d] });

    // A vertex is a corner where three creases meet. One added early may have ended up inside an edge or a face.
    let mut creases = vec![None; points.len()];
    let live = || shell.faces.iter().filter(|face| face.live);
    for face in live() {
        for (corner, beyond) in face.corners.into_iter().zip(face.neighbours) {
            let far = shell.faces[beyond as usize].corners.into_iter().find(|i| !face.corners.contains(i));
            let bent = far.is_some_and(|far| exact::height(face.corners.map(at), at(far)) != 0.0);
            *creases[corner as usize].get_or_insert(0u32) += u32::from(bent);
        }
    }
    let corners: Vec<u32> = (0..points.len() as u32).filter(|&i| creases[i as usize] >= Some(3)).collect();
    if corners.len() < creases.iter().flatten().count() {
        return hull_of(points, corners);
    }
    let renumbered = |i: u32| corners.partition_point(|&corner| corner < i) as u32;
    let triangles = live().map(|face| face.corners.map(renumbered)).collect();
    polytope(3, corners, triangles)
}

/// The first index with the highest value, if that is positive.
fn highest(indices: &[u32], value: impl Fn(u32) -> f64) -> Option<u32> {
    let values = indices.iter().map(|&i| (Some(i), value(i)));
    values.fold((None, 0.0), |best, next| if next.1 > best.1 { next } else { best }).0
}

/// The corners of sorted coplanar points, by a monotone chain in the projection along `axis`.
fn polygon(points: &[DVec3], sorted: &[u32], axis: usize) -> Vec<u32> {
    let turns_left =
        |three: [u32; 3]| exact::six_products(exact::normal_terms(three.map(|i| points[i as usize]), axis)) > 0.0;
    let half = |order: &mut dyn Iterator<Item = &u32>| {
        let mut chain = Vec::new();
        for &next in order {
            while matches!(chain[..], [.., a, b] if !turns_left([a, b, next])) {
                chain.pop();
            }
            chain.push(next);
        }
        chain.pop();
        chain
    };
    [half(&mut sorted.iter()), half(&mut sorted.iter().rev())].concat()
}

fn quickhull(points: &[DVec3], chosen: &[u32], first: [u32; 4]) -> Shell {
    let height = |corners: [u32; 3], i: u32| exact::height(corners.map(|k| points[k as usize]), points[i as usize]);
    let mut shell = Shell::default();
    shell.reset(first);
    // Each point that is still outside waits at one face that it sees.
    let mut outside: Vec<Vec<u32>> = Vec::new();
    let mut homeless = chosen.to_vec();
    let mut face = 0;
    loop {
        let start = outside.len();
        let count = shell.faces.len() - start;
        outside.resize(shell.faces.len(), Vec::new());
        // Points that follow each other tend to see the same face, so each search starts where the last ended.
        let mut last = 0;
        for point in homeless.drain(..) {
            if let Some(k) = (last..count).chain(0..last).find(|k| height(shell.faces[start + k].corners, point) > 0.0)
            {
                outside[start + k].push(point);
                last = k;
            }
        }
        let apex = loop {
            let Some(waiting) = outside.get(face) else { return shell };
            match highest(waiting, |i| height(shell.faces[face].corners, i)) {
                Some(apex) => break apex,
                None => face += 1,
            }
        };
        shell.add(apex, face as u32, |_, other| height(other.corners, apex) > 0.0);
        for &gone in &shell.replaced {
            homeless.extend(std::mem::take(&mut outside[gone as usize]).into_iter().filter(|&i| i != apex));
        }
    }
}
