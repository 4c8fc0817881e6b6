//! The farthest vertex of a large hull: look up a start in a table of directions, then climb along edges.
//!
//! On a convex polytope a vertex with no higher neighbour is the highest, but only if "higher" is exact: rounding
//! strands a climb on nearly repeated or nearly collinear vertices. So the slopes of eight edges are taken at once in
//! single precision, and those too near zero to tell are settled by an exact sign.

use super::Polytope;
use crate::exact;
use crate::pair::largest;
use crate::thresholds::{CELLS_PER_VERTEX, LEVEL, LEVEL_EDGE, MAX_SIDE, OPPOSITE_COS_SQ};
use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use feeler_geom::DVec3;

/// Eight edges from one vertex. Spare places repeat the first edge.
#[repr(align(64))]
struct Star {
    directions: [[f32; 8]; 3],
    ends: [u32; 8],
}

/// What does not fit in a star's two cache lines.
#[derive(Clone, Copy)]
struct Link {
    /// A bit for each place that is not spare.
    lanes: u8,
    /// Whether the vertex has no other star.
    alone: bool,
    /// The next star of the same vertex, or 0.
    next: u32,
}

pub(crate) struct Climber {
    /// One star for each vertex, then the further stars of vertices with more than eight edges.
    stars: Vec<Star>,
    links: Vec<Link>,
    /// The farthest vertex for the middle of each cell on the six faces of a cube.
    table: Vec<u32>,
    side: usize,
}

impl Climber {
    pub fn new(polytope: &Polytope) -> Self {
        let vertices = &polytope.vertices;
        let edges = polytope.directed_edges();
        let (mut groups, mut nexts): (Vec<_>, Vec<_>) = edges.chunk_by(|a, b| a[0] == b[0]).map(|all| (all, 0)).unzip();
        let mut at = 0;
        while let Some(group) = groups.get(at) {
            if let Some((first, rest @ [_, ..])) = group.split_at_checked(8) {
                (groups[at], nexts[at]) = (first, groups.len() as u32);
                groups.push(rest);
                nexts.push(0);
            }
            at += 1;
        }
        let stars = groups.iter().map(|group| Star::new(vertices, group)).collect();
        let links = groups
            .iter()
            .zip(nexts)
            .enumerate()
            .map(|(at, (group, next))| Link {
                lanes: 0xff >> (8 - group.len()),
                alone: next == 0 && at < vertices.len(),
                next,
            })
            .collect();
        let side = (CELLS_PER_VERTEX * vertices.len() / 6).isqrt().min(MAX_SIDE);
        let mut climber = Self { stars, links, table: Vec::new(), side };
        let middle = |k: usize| (2 * k + 1) as f64 / side as f64 - 1.0;
        let mut top = 0;
        for cell in 0..6 * side * side {
            let (face, row, column) = (cell / (side * side), cell / side % side, cell % side);
            let mut direction = DVec3::ZERO;
            direction[face / 2] = if face % 2 == 0 { 1.0 } else { -1.0 };
            direction[(face / 2 + 1) % 3] = middle(row);
            direction[(face / 2 + 2) % 3] = middle(column);
            top = dispatch!(Level::new(), simd => climber.climb(simd, vertices, top, direction, direction));
            climber.table.push(top as u32);
        }
        climber
    }

    #[inline(always)]
    pub fn farthest<S: Simd>(&self, simd: S, vertices: &[DVec3], direction: DVec3) -> usize {
        let size = direction.abs();
        let largest = largest(direction);
        let axis = usize::from(size.x < largest) + usize::from((size.x < largest) & (size.y < largest));
        let on_cube = direction * (1.0 / largest);
        let cycle = [on_cube.x, on_cube.y, on_cube.z, on_cube.x, on_cube.y];
        let half = 0.5 * self.side as f64;
        let cell = |t: f64| ((t * half + half) as u32 as usize).min(self.side - 1);
        let face = 2 * axis + usize::from(cycle[axis] < 0.0);
        let start = self.table[(face * self.side + cell(cycle[axis + 1])) * self.side + cell(cycle[axis + 2])];
        self.climb(simd, vertices, start as usize, direction, on_cube)
    }

    /// Every move is strictly upwards, so the climb ends. `on_cube` is `direction` with a largest coordinate of 1.
    #[inline(always)]
    fn climb<S: Simd>(&self, simd: S, vertices: &[DVec3], start: usize, direction: DVec3, on_cube: DVec3) -> usize {
        let (mut vertex, mut at) = (start, start);
        'stars: loop {
            let Star { directions: [x, y, z], ends } = &self.stars[at];
            let link = self.links[at];
            let slopes = f32x8::load_array_ref(simd, x) * on_cube.x as f32
                + f32x8::load_array_ref(simd, y) * on_cube.y as f32
                + f32x8::load_array_ref(simd, z) * on_cube.z as f32;
            let mut not_down = slopes.simd_ge(-LEVEL).to_bitmask() & u64::from(link.lanes);
            if not_down != 0 {
                let steepest = slopes.reduce_max();
                if steepest > LEVEL {
                    vertex = ends[slopes.simd_eq(steepest).to_bitmask().trailing_zeros() as usize % 8] as usize;
                    at = vertex;
                    continue;
                }
                if link.alone && nearly_top(vertices, vertex, ends, not_down, on_cube) {
                    return vertex;
                }
                while not_down != 0 {
                    let end = ends[not_down.trailing_zeros() as usize % 8] as usize;
                    if exact::rises(vertices[vertex], vertices[end], direction) {
                        (vertex, at) = (end, end);
                        continue 'stars;
                    }
                    not_down &= not_down - 1;
                }
            }
            at = link.next as usize;
            if at == 0 {
                return vertex;
            }
        }
    }
}

/// Whether the vertex is the top to rounding, given that only the edges in `level` do not clearly fall. This is how
/// every search for an edge or a face ends. One or two edges that are level to rounding, and not nearly opposite, fall
/// too once the direction is turned by rounding; the vertex is then exactly the top.
#[inline(always)]
fn nearly_top(vertices: &[DVec3], vertex: usize, ends: &[u32; 8], level: u64, on_cube: DVec3) -> bool {
    let edge = |lane: u32| vertices[ends[lane as usize % 8] as usize] - vertices[vertex];
    let (first, last) = (edge(level.trailing_zeros()), edge(level.ilog2()));
    let flat = |edge: DVec3| edge.dot(on_cube) <= LEVEL_EDGE * largest(edge);
    let cosine = first.dot(last);
    let apart = cosine * cosine.abs() >= -OPPOSITE_COS_SQ * first.length_squared() * last.length_squared();
    (level.count_ones() <= 2) & flat(first) & flat(last) & apart
}

impl Star {
    fn new(vertices: &[DVec3], edges: &[[u32; 2]]) -> Self {
        let edges: [[u32; 2]; 8] = std::array::from_fn(|k| *edges.get(k).unwrap_or(&edges[0]));
        let units = edges.map(|[from, to]| (vertices[to as usize] - vertices[from as usize]).normalize());
        Self { directions: [0, 1, 2].map(|axis| units.map(|unit| unit[axis] as f32)), ends: edges.map(|[_, to]| to) }
    }
}
