//! Repairs of topology: loops whose edges end at separate vertices, and shells whose faces do not share their edges.

use super::draft::Draft;
use super::notes::note;
use crate::raw::{RawUse, ShellKind};
use crate::thresholds::{LOOSE_END, MAX_NEIGHBOURS, SEWN, SEWN_UNCERTAINTIES};
use crate::{Entity, SolidError};
use feeler_geom::{Aabb, DVec3};
use std::collections::{BTreeMap, BTreeSet};

/// Points are sorted along this direction, on which few of a model's points will tie.
const SWEEP: DVec3 = DVec3::new(0.48, 0.6, 0.64);

impl Draft {
    /// Welds the loose ends of each face's edges in pairs, the nearest first.
    pub fn close_loops(&mut self) -> Result<(), SolidError> {
        let (mut welds, mut mended) = (Vec::new(), Vec::new());
        for face in std::mem::take(&mut self.faces) {
            let edges = || face.loops.iter().flatten().map(|used| &self.edges[used.edge]);

            // A vertex at which an odd number of the edges end is loose.
            let mut ends: Vec<usize> = edges().flat_map(|edge| edge.vertices).collect();
            ends.sort_unstable();
            let loose: Vec<usize> =
                ends.chunk_by(|a, b| a == b).filter(|run| run.len() % 2 == 1).map(|run| run[0]).collect();
            if loose.is_empty() {
                self.faces.push(face);
                continue;
            }

            let size =
                Aabb::from_points(edges().flat_map(|edge| [0.0, 0.5, 1.0].map(|at| edge.at(at)))).size().length();
            let mut pairs = self.near_pairs(&loose, LOOSE_END * size);
            let mut free: BTreeSet<usize> = loose.into_iter().collect();
            pairs.retain(|pair| pair.iter().all(|end| free.contains(end)) && pair.iter().all(|end| free.remove(end)));
            if free.is_empty() {
                welds.extend(pairs);
                mended.push(face.id);
                self.faces.push(face);
            } else {
                let error = SolidError::Topology { entity: Entity::Face(face.id), reason: "a bound is not closed" };
                self.give_up(face.id, face.shell, error)?;
            }
        }
        self.weld(&welds);
        note(&mut self.warnings, "face", mended, "the edges of a bound ended at separate vertices, which were joined");
        Ok(())
    }

    /// The vertices, sorted along [`SWEEP`].
    fn sorted(&self, vertices: &[usize]) -> Vec<(f64, usize)> {
        let mut order: Vec<(f64, usize)> =
            vertices.iter().map(|&vertex| (self.vertices[vertex].point.dot(SWEEP), vertex)).collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        order
    }

    /// Pairs of the vertices that are within `reach` of each other, the nearest first.
    fn near_pairs(&self, vertices: &[usize], reach: f64) -> Vec<[usize; 2]> {
        let order = self.sorted(vertices);
        let mut pairs = Vec::new();
        for (index, &(key, a)) in order.iter().enumerate() {
            for &(_, b) in order[index + 1..].iter().take(MAX_NEIGHBOURS).take_while(|other| other.0 - key <= reach) {
                let distance = self.vertices[a].point.distance(self.vertices[b].point);
                pairs.extend((distance <= reach).then_some((distance, [a, b])));
            }
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        pairs.into_iter().map(|pair| pair.1).collect()
    }

    /// The edges of a shell that no other face uses.
    fn free_edges(&self, shell: usize) -> Vec<usize> {
        let counts = self.use_counts();
        let uses = self.faces.iter().filter(|face| face.shell == shell).flat_map(|face| face.loops.iter().flatten());
        uses.map(|used| used.edge).filter(|&edge| counts[edge] == 1).collect()
    }

    fn ends_of(&self, edges: &[usize]) -> Vec<usize> {
        edges.iter().flat_map(|&edge| self.edges[edge].vertices).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// In shells that are declared closed, makes one edge of free edges that run together.
    pub fn sew(&mut self) {
        let counts = self.use_counts();
        let has_free_edge =
            |face: &&super::draft::DraftFace| face.loops.iter().flatten().any(|used| counts[used.edge] == 1);
        let torn: BTreeSet<usize> = self.faces.iter().filter(has_free_edge).map(|face| face.shell).collect();
        let reach = (SEWN_UNCERTAINTIES * self.uncertainty).clamp(SEWN[0] * self.size, SEWN[1] * self.size);
        let mut sewn = Vec::new();
        for shell in torn {
            if self.shells[shell].1 != ShellKind::Open && self.sew_shell(shell, reach) {
                sewn.push(self.shells[shell].0);
            }
        }
        note(&mut self.warnings, "shell", sewn, "faces did not share their edges, and were sewn together");
    }

    /// Gives whether any free edges lay within `reach` of each other.
    pub fn sew_shell(&mut self, shell: usize, reach: f64) -> bool {
        self.weld_free_ends(shell, reach);
        self.split_at_free_ends(shell, reach);
        self.merge_free_edges(shell, reach)
    }

    /// Makes one of near vertices that no edge joins, and drops the edges that this shrinks to a point.
    fn weld_free_ends(&mut self, shell: usize, reach: f64) {
        let free = self.free_edges(shell);
        let linked: BTreeSet<[usize; 2]> = self.edges.iter().map(|edge| edge.vertices).collect();
        let mut pairs = self.near_pairs(&self.ends_of(&free), reach);
        pairs.retain(|&[a, b]| !linked.contains(&[a, b]) && !linked.contains(&[b, a]));
        self.weld(&pairs);
        let collapsed = |&edge: &usize| {
            let edge = &self.edges[edge];
            edge.vertices[0] == edge.vertices[1] && edge.rough_length() <= 4.0 * reach
        };
        self.replace(&free.into_iter().filter(collapsed).map(|edge| (edge, Vec::new())).collect());
    }

    /// Splits a free edge where another ends beside it, as at a T-junction.
    fn split_at_free_ends(&mut self, shell: usize, reach: f64) {
        let free = self.free_edges(shell);
        let order = self.sorted(&self.ends_of(&free));
        let mut cuts = BTreeMap::<usize, Vec<_>>::new();
        for index in free {
            let edge = &self.edges[index];
            let (middle, radius) = (edge.at(0.5), edge.rough_length() + reach);
            let from = order.partition_point(|other| other.0 < middle.dot(SWEEP) - radius);
            for &(_, vertex) in order[from..].iter().take_while(|other| other.0 <= middle.dot(SWEEP) + radius) {
                let point = self.vertices[vertex].point;
                let inner = || edge.vertices.iter().all(|&end| self.vertices[end].point.distance(point) > reach);
                if point.distance(middle) <= radius && inner() {
                    let (t, distance) = edge.nearest(point);
                    if distance <= reach && edge.range[0] < t && t < edge.range[1] {
                        cuts.entry(index).or_default().push((t, vertex));
                    }
                }
            }
        }
        self.split(cuts);
    }

    /// Makes one of two free edges that run together between the same vertices. Gives whether there were any.
    fn merge_free_edges(&mut self, shell: usize, reach: f64) -> bool {
        let mut waiting = BTreeMap::<[usize; 2], Vec<usize>>::new();
        let mut chains = BTreeMap::new();
        for index in self.free_edges(shell) {
            let edge = &self.edges[index];
            let [a, b] = edge.vertices;
            let others = waiting.entry([a.min(b), a.max(b)]).or_default();
            let together =
                |&other: &usize| [0.3, 0.6].iter().all(|&at| self.edges[other].nearest(edge.at(at)).1 <= reach);
            let Some(other) = others.iter().position(together).map(|place| others.swap_remove(place)) else {
                others.push(index);
                continue;
            };
            let (kept, jet) = (&self.edges[other], edge.curve.jet(edge.range[0].midpoint(edge.range[1])));
            let forward = if a != b {
                kept.vertices[0] == a
            } else {
                kept.curve.jet(kept.nearest(jet.point).0).dt.dot(jet.dt) > 0.0
            };
            chains.insert(index, vec![RawUse { edge: other, forward }]);
        }
        self.replace(&chains);
        !chains.is_empty()
    }
}
