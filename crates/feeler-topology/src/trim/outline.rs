//! The border of a face as closed polylines of parameters, made without trust in the order or sense of its loops.
//!
//! Seams are left out, so every way of closing a periodic face comes to the same outline.

use super::chart::{Chart, Pole, Slack};
use super::project::Finder;
use super::region::{Flaw, Region};
use super::segment::{Owner, Segment};
use super::trace::{Link, Trace, Tracer, last_step};
use crate::carrier::Surface;
use crate::edge::{Edge, Vertex};
use crate::raw::RawUse;
use crate::thresholds::{AS_NEAR, AT_POLE, CLOSED_TRACE, HUGE, OFF_CENTER, SLOPPY_OUTLINE, UNNOTICED, WIDEST_BAND};
use feeler_geom::{Aabb, DVec2};

/// The parts of a solid that an outline is made from.
#[derive(Clone, Copy)]
pub(crate) struct Parts<'a> {
    pub vertices: &'a [Vertex],
    pub edges: &'a [Edge],
    pub resolution: f64,
}

/// An edge on the way round a face, by its place in the face's uses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub slot: usize,
    /// Whether the way follows the edge's parameter.
    pub forward: bool,
}

/// The gap between two ends at a vertex.
#[derive(Clone, Copy, Debug)]
pub(super) struct Joint {
    pub vertex: usize,
    pub ends: [DVec2; 2],
    pub reach: DVec2,
}

#[derive(Debug)]
pub(crate) struct Outline {
    pub(crate) chart: Chart,
    /// The loops' edges, one after another. `forward` is along the edge's parameter.
    pub(crate) uses: Vec<RawUse>,
    pub(super) traces: Vec<Trace>,
    /// For each use that is one side of a seam, the other side.
    pub(super) twins: Vec<Option<usize>>,
    pub(super) joints: Vec<Joint>,
    pub(super) cycles: Vec<Vec<Step>>,
}

impl Outline {
    pub fn new(surface: &Surface, loops: &[Vec<RawUse>], parts: Parts) -> Result<Self, Flaw> {
        let edges = loops.iter().flatten().map(|used| &parts.edges[used.edge]);
        let size = Aabb::from_points(edges.clone().flat_map(|edge| [0.0, 0.3, 0.6, 1.0].map(|at| edge.at(at))))
            .size()
            .length();

        // A spline that only nearly closes or collapses gets a second try, on a more generous chart.
        let usual = Self::on_chart(Chart::for_edges(surface, Slack::USUAL, edges.clone()), loops, parts, size);
        let off = |outline: &Self| outline.offs().fold(0.0, f64::max);
        let is_sloppy = usual.as_ref().map_or(true, |outline| off(outline) > SLOPPY_OUTLINE * size);
        if !(is_sloppy && matches!(surface, Surface::Spline(_))) {
            return usual;
        }
        match (usual, Self::on_chart(Chart::for_edges(surface, Slack::GENEROUS, edges), loops, parts, size)) {
            (Ok(usual), Ok(generous)) if off(&generous) < 0.5 * off(&usual) => Ok(generous),
            (Err(_), Ok(generous)) => Ok(generous),
            (usual, _) => usual,
        }
    }

    /// How far the edge of each use lies off the surface.
    pub fn offs(&self) -> impl Iterator<Item = f64> {
        self.traces.iter().map(|trace| trace.off)
    }

    /// The vertices at poles: the vertex, the pole, and whether the edge that ends there is a seam.
    pub fn pole_vertices<'a>(&'a self, edges: &'a [Edge]) -> impl Iterator<Item = (usize, Pole, bool)> + 'a {
        (0..2 * self.uses.len()).filter_map(move |end| {
            let pole = self.traces[end / 2].path.poles[end % 2]?;
            Some((edges[self.uses[end / 2].edge].vertices[end % 2], pole, self.twins[end / 2].is_some()))
        })
    }

    fn on_chart(chart: Chart, loops: &[Vec<RawUse>], parts: Parts, face_size: f64) -> Result<Self, Flaw> {
        // Each edge is traced on every layer of the surface that it lies on, and the traces that join up are kept.
        let finder = Finder::new(&chart, last_step(parts.resolution));
        let mut traces = Vec::new();
        for uses in loops {
            let candidates = uses.iter().map(|used| {
                let edge = &parts.edges[used.edge];
                let poles =
                    [0, 1].map(|end| pole_at(&chart, &parts.vertices[edge.vertices[end]], face_size, parts.resolution));
                let tracer = Tracer { chart: &chart, edge, poles, face_size, resolution: parts.resolution };
                let slack = AS_NEAR * face_size;
                let mut found = tracer.traces(|point| finder.feet(point, slack));
                let least = found.iter().map(|trace| trace.off).fold(f64::INFINITY, f64::min);
                found.retain(|trace| trace.off <= 2.0 * least + slack);
                found
            });
            traces.extend(best_chain(&chart, uses, candidates.collect())?);
        }

        // Seams cancel, and the rest is joined end to end.
        let uses: Vec<RawUse> = loops.iter().flatten().copied().collect();
        let twins = find_twins(&chart, &uses, &traces);
        let mut outline = Self { chart, uses, traces, twins, joints: Vec::new(), cycles: Vec::new() };
        let partners = outline.pair_ends(loops, parts.edges)?;
        outline.join(&partners, parts, face_size)?;
        outline.cycles = outline.follow(&partners);

        let segments = outline.segments(|_| 0.0);
        Region::new(&outline.chart, &segments, false).check()?;
        Ok(outline)
    }

    /// For each end, numbered `2 slot + end`, the end at the same vertex where the border goes on.
    fn pair_ends(&self, loops: &[Vec<RawUse>], edges: &[Edge]) -> Result<Vec<usize>, Flaw> {
        let vertex = |end: usize| edges[self.uses[end / 2].edge].vertices[end % 2];
        let arrival = |slot: usize| 2 * slot + usize::from(self.uses[slot].forward);
        let mut partners = vec![usize::MAX; 2 * self.uses.len()];

        // A closed edge is a way round by itself, so that its sense is found by itself too.
        for slot in
            (0..self.uses.len()).filter(|&slot| self.twins[slot].is_none() && vertex(2 * slot) == vertex(2 * slot + 1))
        {
            let [start, end] = [0, 1].map(|end| self.traces[slot].path.end(end));
            let apart = (self.chart.near(end, start) - start).abs();
            if apart.cmple(CLOSED_TRACE * (self.chart.domain[1] - self.chart.domain[0])).all() {
                (partners[2 * slot], partners[2 * slot + 1]) = (2 * slot + 1, 2 * slot);
            }
        }

        // Then the order of the loops is followed, as far as it holds.
        let mut first = 0;
        for count in loops.iter().map(Vec::len) {
            for (slot, next) in (0..count).map(|i| (first + i, first + (i + 1) % count)) {
                let (from, to) = (arrival(slot), arrival(next) ^ 1);
                let free = |end: usize| self.twins[end / 2].is_none() && partners[end] == usize::MAX;
                if free(from) && free(to) && vertex(from) == vertex(to) {
                    (partners[from], partners[to]) = (to, from);
                }
            }
            first += count;
        }

        // What is left at each vertex is paired off, departures with arrivals.
        let mut loose: Vec<usize> =
            (0..partners.len()).filter(|&end| partners[end] == usize::MAX && self.twins[end / 2].is_none()).collect();
        loose.sort_by_key(|&end| (vertex(end), end == arrival(end / 2)));
        for group in loose.chunk_by(|&a, &b| vertex(a) == vertex(b)) {
            if group.len() % 2 == 1 {
                return Err(Flaw::Open);
            }
            for (&from, &to) in group.iter().zip(&group[group.len() / 2..]) {
                (partners[from], partners[to]) = (to, from);
            }
        }
        debug_assert!((0..partners.len()).all(|end| partners.get(partners[end]).is_none_or(|&back| back == end)));
        Ok(partners)
    }

    /// Closes the gap between each pair of ends. Ends at a pole need nothing: no way between two points passes there.
    fn join(&mut self, partners: &[usize], parts: Parts, face_size: f64) -> Result<(), Flaw> {
        for (from, &to) in partners.iter().enumerate().filter(|&(from, &to)| from < to && to != usize::MAX) {
            if self.traces[from / 2].path.poles[from % 2].is_some() {
                continue;
            }
            let vertex = parts.edges[self.uses[from / 2].edge].vertices[from % 2];
            let Vertex { point, tolerance, .. } = parts.vertices[vertex];
            let [start, end] = [from, to].map(|end| self.traces[end / 2].path.end(end % 2));
            let shift = self.chart.shift(end, start);
            let reaches = [from, to].map(|end| {
                let links = &self.traces[end / 2].links;
                links[end % 2 * (links.len() - 1)].reach
            });

            // A gap of round-off is closed by moving one end.
            let gap = (end + shift - start).abs() / reaches[0].min(reaches[1]);
            let tiny = UNNOTICED * parts.resolution;
            let finite = reaches.iter().all(|reach| reach.is_finite());
            if finite && gap.max_element() <= tiny && tolerance <= parts.resolution {
                let nodes = &mut self.traces[to / 2].path.nodes;
                let index = to % 2 * (nodes.len() - 1);
                nodes[index].uv = start - shift;
                continue;
            }

            // Any other becomes a joint, unless the way across it leaves the vertex.
            let allowed =
                4.0 * (tolerance + self.traces[from / 2].off.max(self.traces[to / 2].off)) + SLOPPY_OUTLINE * face_size;
            if self.chart.jet(start.lerp(end + shift, OFF_CENTER)).point.distance(point) > allowed {
                return Err(Flaw::Open);
            }
            self.joints.push(Joint { vertex, ends: [start, end + shift], reach: reaches[0].max(reaches[1]) });
        }
        Ok(())
    }

    /// The ways round the face that the partners make.
    fn follow(&self, partners: &[usize]) -> Vec<Vec<Step>> {
        let mut seen: Vec<bool> = self.twins.iter().map(Option::is_some).collect();
        let mut cycles = Vec::new();
        for first in 0..seen.len() {
            let (mut cycle, mut entry) = (Vec::new(), 2 * first);
            while !std::mem::replace(&mut seen[entry / 2], true) {
                cycle.push(Step { slot: entry / 2, forward: entry % 2 == 0 });
                entry = partners[entry ^ 1];
            }
            if !cycle.is_empty() {
                cycles.push(cycle);
            }
        }
        cycles
    }

    /// The links and joints, each as wide as the tolerance of its owner.
    pub(super) fn segments(&self, tolerance: impl Fn(Owner) -> f64) -> Vec<Segment> {
        let widest = WIDEST_BAND * (self.chart.domain[1] - self.chart.domain[0]);
        let margin = |owner: Owner, reach: DVec2| (reach.min(DVec2::splat(HUGE)) * tolerance(owner)).min(widest);
        let mut segments = Vec::new();
        for (slot, trace) in self.traces.iter().enumerate().filter(|&(slot, _)| self.twins[slot].is_none()) {
            let owner = Owner::Edge(slot as u32);
            let mut narrow = widest;
            trace
                .path
                .poles
                .iter()
                .flatten()
                .for_each(|pole| narrow[1 - pole.axis] = WIDEST_BAND * widest[1 - pole.axis]);
            for (nodes, link) in trace.path.nodes.windows(2).zip(&trace.links) {
                let margin = margin(owner, link.reach).min(narrow);
                segments.push(Segment::new([nodes[0].uv, nodes[1].uv], [nodes[0].t, nodes[1].t], link, margin, owner));
            }
        }
        for (index, joint) in self.joints.iter().enumerate() {
            let owner = Owner::Joint(index as u32);
            segments.push(Segment::new(joint.ends, [0.0; 2], &Link::default(), margin(owner, joint.reach), owner));
        }
        segments
    }
}

/// The pole that a vertex stands for, if any.
fn pole_at(chart: &Chart, vertex: &Vertex, face_size: f64, resolution: f64) -> Option<Pole> {
    let near = |pole: &&Pole| {
        pole.point.distance(vertex.point)
            <= 2.0 * (vertex.tolerance + pole.spread) + resolution.max(AT_POLE * face_size)
    };
    chart.poles.iter().find(near).copied()
}

/// One trace for each use of a loop, chosen so that each starts where the last one ended.
fn best_chain(chart: &Chart, uses: &[RawUse], candidates: Vec<Vec<Trace>>) -> Result<Vec<Trace>, Flaw> {
    if candidates.iter().any(Vec::is_empty) {
        return Err(Flaw::Open);
    }
    if candidates.iter().all(|found| found.len() == 1) {
        return Ok(candidates.into_iter().flatten().collect());
    }

    let gap = |(slot, choice): (usize, usize), (next, next_choice): (usize, usize)| {
        let (path, end) = (&candidates[slot][choice].path, usize::from(uses[slot].forward));
        let (from, to) = (path.end(end), candidates[next][next_choice].path.end(usize::from(!uses[next].forward)));
        let apart = (chart.near(to, from) - from) / (chart.domain[1] - chart.domain[0]);
        // The two sides of a seam that ends in poles are told apart by nothing else.
        let doubled = uses[slot].edge == uses[next].edge && slot != next && choice == next_choice;
        if path.poles[end].is_some() { f64::from(u8::from(doubled)) } else { apart.length() }
    };

    // From each first choice the nearest next one is taken, and the chain that gapes least wins.
    let chain_from = |first: usize| {
        let (mut chain, mut total) = (vec![first], 0.0);
        for next in 1..uses.len() {
            let gaps =
                (0..candidates[next].len()).map(|choice| (gap((next - 1, chain[next - 1]), (next, choice)), choice));
            let (least, choice) = gaps.fold((f64::INFINITY, 0), |best, this| if this.0 < best.0 { this } else { best });
            chain.push(choice);
            total += least;
        }
        (total + gap((uses.len() - 1, chain[uses.len() - 1]), (0, first)), chain)
    };
    let best = (0..candidates[0].len()).map(chain_from).min_by(|a, b| a.0.total_cmp(&b.0)).ok_or(Flaw::Open)?;
    Ok(candidates.into_iter().zip(best.1).map(|(mut found, choice)| found.swap_remove(choice)).collect())
}

/// Pairs the uses of one edge that run along the same parameters.
fn find_twins(chart: &Chart, uses: &[RawUse], traces: &[Trace]) -> Vec<Option<usize>> {
    let mut order: Vec<usize> = (0..uses.len()).collect();
    order.sort_by_key(|&slot| uses[slot].edge);
    let mut twins = vec![None; uses.len()];
    for pair in order.windows(2) {
        let [a, b] = [pair[0], pair[1]];
        let [from, to] = [a, b].map(|slot| traces[slot].path.end(0));
        if uses[a].edge == uses[b].edge && twins[a].is_none() && chart.near(to, from) == from {
            (twins[a], twins[b]) = (Some(b), Some(a));
        }
    }
    twins
}
