//! The exposed skin of B as a graph, and the most that taking a ball out of it can cut off.
//!
//! A node is a connected bit of skin in one cell of a lattice, and a link is a true path within B. A missing link only
//! weakens the bound. Lengths within this file are in cells, unless they are said to be otherwise.

use crate::grid::cell_for;
use crate::space::{Reached, Space};
use crate::thresholds::{CELLS_PER_PLUG, MAX_DETOUR, MAX_WEB_TRIANGLES, SHORT_OF_SURFACE, WEB_RESOLUTION};
use feeler_geom::{Aabb, DVec3, DisjointSets, Pose};
use feeler_mesh::Mesh;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::ops::Range;

/// How far a point of a cell can be from its centre: √3/2, rounded up.
const HALF_DIAGONAL: f64 = 0.867;
/// How far a point of a triangle with sides up to 1 can be from its nearest corner: 1/√3, rounded up.
const TO_CORNER: f64 = 0.578;
/// From a plug's centre to that of its cell, plus from any point of a node or of half a link to that of the node's cell.
const SLACK: f64 = 2.0 * HALF_DIAGONAL + TO_CORNER;

type Cell = [i32; 3];

pub(crate) struct Web {
    /// The side of a cell, in the model's unit.
    side: f64,
    counts: Cell,
    /// The nodes are in order of their cells. For each cell, the first of its nodes.
    starts: Vec<u32>,
    cells: Vec<Cell>,
    links: Vec<Vec<u32>>,
    /// A node that is farther than this from a plug's cell is clear of the plug.
    clear: f64,
    /// Whether some of B's triangles are left out.
    pub shelters_some: bool,
}

/// What holds for a plug in any place. Both are distances from its centre.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cut {
    /// All that it touches or cuts off is within this.
    pub depth: f64,
    /// The rest is still joined round it within this.
    pub detour: f64,
}

/// The exposed triangles, halved until no side is longer than a cell.
struct Pieces {
    points: Vec<DVec3>,
    sides: Vec<[u32; 2]>,
    shelters_some: bool,
}

impl Pieces {
    fn new(mesh: &Mesh, exposed: &Reached, longest: f64) -> Option<Self> {
        let mut pieces = Self { points: mesh.vertices().to_vec(), sides: Vec::new(), shelters_some: false };
        let (mut middles, mut open) = (HashMap::new(), mesh.triangles().to_vec());
        while let Some(triangle @ [a, b, c]) = open.pop() {
            let points = &mut pieces.points;
            if !exposed.grid.meets(triangle.map(|corner| points[corner as usize]), &exposed.cells) {
                pieces.shelters_some = true;
                continue;
            }

            // Both triangles at a side halve it alike, so they share its points.
            let length = |[from, to, _]: [u32; 3]| points[from as usize].distance(points[to as usize]);
            let turns = [triangle, [b, c, a], [c, a, b]].into_iter();
            let longest_first @ [from, to, apex] = turns.max_by(|&p, &q| length(p).total_cmp(&length(q)))?;
            if length(longest_first) <= longest {
                pieces.sides.extend([[a, b], [b, c], [c, a]]);
            } else {
                let middle = *middles.entry([from.min(to), from.max(to)]).or_insert_with(|| {
                    points.push(points[from as usize].midpoint(points[to as usize]));
                    points.len() as u32 - 1
                });
                open.extend([[from, middle, apex], [middle, to, apex]]);
            }
            if pieces.sides.len() / 3 > MAX_WEB_TRIANGLES + mesh.triangles().len() {
                return None;
            }
        }
        Some(pieces)
    }
}

impl Web {
    /// The web for plugs of a radius. There is none if the skin is in several parts, or needs too many pieces.
    pub fn new(b: &Space<'_>, exposed: &Reached, plug_radius: f64) -> Option<Self> {
        let bounds = b.mesh.bounding_box(Pose::IDENTITY);
        let side = (plug_radius / CELLS_PER_PLUG).max(cell_for(bounds.size(), WEB_RESOLUTION));
        let Pieces { points, sides, shelters_some } = Pieces::new(b.mesh, exposed, side)?;
        let in_cells = |point: DVec3| (point - bounds.min) / side;
        let counts = in_cells(bounds.max).to_array().map(|length| length as i32 + 1);
        let cell_of = |point: u32| in_cells(points[point as usize]).to_array().map(|length| length as i32);

        // Points that are joined within one cell make a node, for which the one nearest to the centre stands.
        let mut sets = DisjointSets::new(points.len());
        sides.iter().filter(|&&[a, b]| cell_of(a) == cell_of(b)).for_each(|&[a, b]| _ = sets.join(a, b));
        let roots: Vec<u32> = (0..points.len() as u32).map(|point| sets.root(point)).collect();
        let mut members = sides.as_flattened().to_vec();
        members.sort_unstable();
        members.dedup();
        members.sort_by_cached_key(|&point| {
            let ([x, y, z], off_center) = (cell_of(point), in_cells(points[point as usize]).fract() - 0.5);
            ([z, y, x], roots[point as usize], off_center.length_squared().to_bits())
        });
        members.dedup_by_key(|point| roots[*point as usize]);

        let (cells, clear) = (members.iter().map(|&point| cell_of(point)).collect(), plug_radius / side + SLACK);
        let links = vec![Vec::new(); members.len()];
        let mut web = Self { side, counts, starts: Vec::new(), cells, links, clear, shelters_some };
        let last = counts.iter().product::<i32>() as usize;
        web.starts = (0..=last).map(|at| web.cells.partition_point(|&cell| web.index(cell) < at) as u32).collect();

        let nodes: HashMap<u32, u32> = members.iter().map(|&point| roots[point as usize]).zip(0..).collect();
        sides.iter().for_each(|ends| web.link(ends.map(|point| nodes[&roots[point as usize]])));
        web.add_struts(b.mesh, &members.iter().map(|&point| points[point as usize]).collect::<Vec<_>>());
        web.is_connected().then_some(web)
    }

    fn index(&self, [x, y, z]: Cell) -> usize {
        (x + self.counts[0] * (y + self.counts[1] * z)) as usize
    }

    fn link(&mut self, [a, b]: [u32; 2]) {
        if a != b && !self.links[a as usize].contains(&b) {
            self.links[a as usize].push(b);
            self.links[b as usize].push(a);
        }
    }

    /// Links near nodes through the material: the two faces of a plate, and parts that overlap.
    fn add_struts(&mut self, mesh: &Mesh, points: &[DVec3]) {
        let is_strut = |&[a, b]: &[u32; 2]| {
            let (from, to) = (points[a as usize], points[b as usize]);
            let is_new =
                a < b && from.distance(to) <= 2.0 * TO_CORNER * self.side && !self.links[a as usize].contains(&b);
            let [from, to] = [from.lerp(to, SHORT_OF_SURFACE), to.lerp(from, SHORT_OF_SURFACE)];
            is_new && mesh.contains(from.midpoint(to)) && !mesh.is_crossed(from, to)
        };
        let near = |a: u32| self.nodes_within(self.cells[a as usize], 2.0 * HALF_DIAGONAL).map(move |b| [a, b]);
        let struts: Vec<_> = (0..points.len() as u32).flat_map(near).filter(is_strut).collect();
        struts.into_iter().for_each(|strut| self.link(strut));
    }

    fn is_connected(&self) -> bool {
        let mut sets = DisjointSets::new(self.cells.len());
        let links = (0..).zip(&self.links).flat_map(|(a, links)| links.iter().map(move |&b| (a, b)));
        links.filter(|&(a, b)| sets.join(a, b)).count() + 1 == self.cells.len()
    }

    /// The nodes whose cells are within a radius of a cell, which may be outside the lattice.
    fn nodes_within(&self, [x, y, z]: Cell, radius: f64) -> impl Iterator<Item = u32> + '_ {
        let radius_sq = (radius * radius) as i32;
        let span = move |axis: usize, middle: i32, room_sq: i32| -> Range<i32> {
            let half = room_sq.isqrt();
            (middle - half).max(0)..(middle + half + 1).min(self.counts[axis])
        };
        span(2, z, radius_sq).flat_map(move |level| {
            let room_sq = radius_sq - (level - z).pow(2);
            span(1, y, room_sq).flat_map(move |row| match span(0, x, room_sq - (row - y).pow(2)) {
                run if run.is_empty() => 0..0,
                run => self.starts[self.index([run.start, row, level])]..self.starts[self.index([run.end, row, level])],
            })
        })
    }

    /// The worst cut of a plug in any place, in the model's unit. There is none if some place needs too long a detour.
    pub fn worst_cut(&self) -> Option<Cut> {
        let around = |axis: usize| -(self.clear as i32)..self.counts[axis] + self.clear as i32;
        let worse = |a: Cut, b: Cut| Some(Cut { depth: a.depth.max(b.depth), detour: a.detour.max(b.detour) });
        let of_level = |z: i32| {
            let mut flood = Flood { marks: vec![UNSEEN; self.cells.len()], ..Flood::default() };
            let mut places = around(1).flat_map(|y| around(0).map(move |x| [x, y, z]));
            places.try_fold(Cut::default(), |worst, place| worse(worst, flood.cut(self, place)?))
        };
        let Cut { depth, detour } = around(2).into_par_iter().map(of_level).try_reduce(Cut::default, worse)?;

        // Some node must be beyond the plugs' influence at all times, to show on which side the bulk of the skin is.
        let spread = Aabb::from_points(self.cells.iter().map(|cell| DVec3::from(cell.map(f64::from)))).size();
        let [depth, detour] = [depth, detour].map(|length| length.max(self.clear) + SLACK);
        (spread.max_element() > 2.0 * (detour + SLACK))
            .then_some(Cut { depth: depth * self.side, detour: detour * self.side })
    }
}

const UNSEEN: u32 = u32::MAX;
const REMOVED: u32 = u32::MAX - 1;

/// The buffers for trying plugs.
#[derive(Default)]
struct Flood {
    /// For each node, the seed that it was reached from; or one of the two marks above.
    marks: Vec<u32>,
    marked: Vec<u32>,
    /// Nodes whose links have not been followed, with their squared distances.
    queue: BinaryHeap<Reverse<(i32, u32)>>,
    /// For the root of each set of seeds, how many of its nodes are queued, and the greatest squared distance of any.
    fronts: Vec<(usize, i32)>,
}

impl Flood {
    /// Takes a plug's nodes out, and floods outwards from those next to them. Floods that meet become one. One that
    /// runs dry has filled a crumb, and the last that is left is the bulk of the skin.
    fn cut(&mut self, web: &Web, place: Cell) -> Option<Cut> {
        let Self { marks, marked, queue, fronts } = self;
        marked.drain(..).for_each(|node| marks[node as usize] = UNSEEN);
        queue.clear();
        fronts.clear();
        let distance_sq =
            |node: u32| (0..3).map(|axis| (web.cells[node as usize][axis] - place[axis]).pow(2)).sum::<i32>();

        // Each neighbour of a removed node seeds a flood.
        web.nodes_within(place, web.clear).for_each(|node| marked.push(node));
        marked.iter().for_each(|&node| marks[node as usize] = REMOVED);
        for removed in 0..marked.len() {
            for &node in &web.links[marked[removed] as usize] {
                if marks[node as usize] == UNSEEN {
                    marks[node as usize] = fronts.len() as u32;
                    marked.push(node);
                    queue.push(Reverse((distance_sq(node), node)));
                    fronts.push((1, distance_sq(node)));
                }
            }
        }

        // The nearest nodes go first, so that the floods meet as near to the plug as they can.
        let (mut sets, mut running) = (DisjointSets::new(fronts.len()), fronts.len());
        let mut depth_sq = 0;
        while running > 1 {
            let Reverse((far_sq, node)) = queue.pop().expect("a running flood has a queued node");
            if f64::from(far_sq).sqrt() > MAX_DETOUR * web.clear {
                return None;
            }
            let mut own = sets.root(marks[node as usize]);
            for &next in &web.links[node as usize] {
                let (queued, farthest_sq) = fronts[own as usize];
                match marks[next as usize] {
                    REMOVED => {}
                    UNSEEN => {
                        marks[next as usize] = own;
                        marked.push(next);
                        queue.push(Reverse((distance_sq(next), next)));
                        fronts[own as usize] = (queued + 1, farthest_sq.max(distance_sq(next)));
                    }
                    seed => {
                        let other = fronts[sets.root(seed) as usize];
                        if sets.join(own, seed) {
                            (own, running) = (sets.root(own), running - 1);
                            fronts[own as usize] = (queued + other.0, farthest_sq.max(other.1));
                        }
                    }
                }
            }
            let (queued, farthest_sq) = &mut fronts[own as usize];
            *queued -= 1;
            if *queued == 0 {
                (depth_sq, running) = (depth_sq.max(*farthest_sq), running - 1);
            }
        }
        let detour_sq = fronts.iter().map(|front| front.1).max().unwrap_or(0);
        Some(Cut { depth: f64::from(depth_sq).sqrt(), detour: f64::from(detour_sq).sqrt() })
    }
}
