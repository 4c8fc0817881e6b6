//! A solid under construction, whose edges have their ranges and whose faces are still loops of edges.

use super::carriers;
use super::edges::{Cutter, Ends};
use super::notes::note;
use crate::carrier::{Curve, Surface};
use crate::model::{Edge, Vertex};
use crate::raw::{BuildOptions, RawEdge, RawFace, RawLoop, RawSolid, RawUse, ShellKind};
use crate::thresholds::{CLOSED_CIRCLE, DETACHED, MAX_SEAMED_LOOP, RESOLUTION, ROUND_OFF, SAME_CUT};
use crate::trim::{Chart, Parts, Slack};
use crate::{Entity, SolidError};
use feeler_geom::{Aabb, DVec2, DVec3, DisjointSets};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// What the description bounds a face with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Given {
    Nothing,
    Vertices,
    Edges,
}

pub(super) struct DraftFace {
    pub id: u64,
    pub surface: Surface,
    pub reversed: bool,
    pub shell: usize,
    /// `forward` is along the edge's parameter.
    pub loops: Vec<Vec<RawUse>>,
    pub given: Given,
}

pub(super) struct Draft {
    pub id: u64,
    pub vertices: Vec<Vertex>,
    pub edges: Vec<Edge>,
    pub faces: Vec<DraftFace>,
    pub shells: Vec<(u64, ShellKind)>,
    pub uncertainty: f64,
    pub size: f64,
    pub resolution: f64,
    pub warnings: Vec<String>,
    pub options: BuildOptions,
    /// How many of the last faces were added to close holes.
    pub caps: usize,
}

/// A place to split an edge: its parameter, and the vertex that stands there.
pub(super) type Cut = (f64, usize);

/// The uses that stand for `used`, where `chain` stands for its edge.
fn along(chain: &[RawUse], used: RawUse) -> impl Iterator<Item = RawUse> {
    (0..chain.len()).map(move |i| {
        let part = chain[if used.forward { i } else { chain.len() - 1 - i }];
        RawUse { edge: part.edge, forward: part.forward == used.forward }
    })
}

fn edge_loops(face: &RawFace) -> impl Iterator<Item = &Vec<RawUse>> {
    face.loops.iter().filter_map(|bound| if let RawLoop::Edges(uses) = bound { Some(uses) } else { None })
}

impl Draft {
    pub fn parts(&self) -> Parts<'_> {
        Parts { vertices: &self.vertices, edges: &self.edges, resolution: self.resolution }
    }

    pub fn new(raw: RawSolid, options: BuildOptions) -> Result<Self, SolidError> {
        let vertex =
            |raw: &crate::raw::RawVertex| Vertex { id: raw.id, point: raw.point, tolerance: 0.0, lone_in: Vec::new() };
        let mut draft = Self {
            id: raw.id,
            vertices: raw.vertices.iter().map(vertex).collect(),
            edges: Vec::new(),
            faces: Vec::new(),
            shells: raw.shells.iter().map(|shell| (shell.id, shell.kind)).collect(),
            uncertainty: if raw.uncertainty.is_finite() { raw.uncertainty.max(0.0) } else { 0.0 },
            size: 0.0,
            resolution: 0.0,
            warnings: Vec::new(),
            options,
            caps: 0,
        };

        // A face is only kept if its surface and all of its edges are sound.
        let flaws: Vec<Option<SolidError>> = raw.edges.iter().map(|edge| draft.check_edge(edge).err()).collect();
        let mut faces = Vec::new();
        for (shell, face) in
            raw.shells.into_iter().enumerate().flat_map(|(i, shell)| shell.faces.into_iter().map(move |face| (i, face)))
        {
            let missing = SolidError::Topology {
                entity: Entity::Face(face.id),
                reason: "a bound names an edge that does not exist",
            };
            let mut uses = edge_loops(&face).flatten();
            let flaw = uses.find_map(|used| flaws.get(used.edge).map_or_else(|| Some(missing.clone()), Clone::clone));
            drop(uses);
            match flaw.or_else(|| carriers::check_surface(&face).err()) {
                Some(error) => draft.give_up(face.id, shell, error)?,
                None => faces.push((shell, face)),
            }
        }

        // For each edge that is used, whether it can be the whole of a closed curve although it has two vertices.
        let mut alone: Vec<Option<bool>> = vec![None; raw.edges.len()];
        for uses in faces.iter().flat_map(|(_, face)| edge_loops(face)) {
            // Such an edge is all of its loop, or stands between two seams. Any other has arcs beside it.
            let is_seam =
                |slot: usize| uses.iter().filter(|other| other.edge == uses[slot % uses.len()].edge).count() > 1;
            for (slot, used) in uses.iter().enumerate() {
                let between_seams =
                    uses.len() <= MAX_SEAMED_LOOP && is_seam(slot + 1) && is_seam(slot + uses.len() - 1);
                *alone[used.edge].get_or_insert(false) |= uses.len() == 1 || between_seams;
            }
        }

        // The ranges of the edges need a resolution, so the size is guessed first, and measured once they are known.
        let used_edges = raw.edges.iter().zip(&alone).filter(|(_, alone)| alone.is_some());
        let mut bound = used_edges.fold(Aabb::EMPTY, |bound, (edge, _)| bound.union(&draft.rough_box(edge)));
        for (_, face) in faces.iter().filter(|(_, face)| edge_loops(face).all(|uses| uses.len() <= 2)) {
            bound = bound.union(&carriers::box_if_alone(&face.surface, faces.len() <= 2 || face.loops.is_empty()));
        }
        draft.set_scale(&bound);
        let chains = draft.add_edges(&raw.edges, &alone);
        let bound = Aabb::from_points(draft.edges.iter().flat_map(|edge| [0.25, 0.5, 0.75].map(|at| edge.at(at))))
            .union(&bound);
        draft.set_scale(&bound);
        draft.add_faces(faces, &chains)?;
        Ok(draft)
    }

    fn check_edge(&self, edge: &RawEdge) -> Result<(), SolidError> {
        let entity = Entity::Edge(edge.id);
        for vertex in edge.vertices {
            let missing = SolidError::Topology { entity, reason: "it names a vertex that does not exist" };
            let vertex = self.vertices.get(vertex).ok_or(missing)?;
            carriers::check_point(vertex.point, Entity::Vertex(vertex.id))?;
        }
        carriers::check_curve(&edge.curve, entity)
    }

    fn rough_box(&self, edge: &RawEdge) -> Aabb {
        let ends = Aabb::from_points(edge.vertices.map(|vertex| self.vertices[vertex].point));
        match &edge.curve {
            Curve::Circle(circle)
                if ends.size().length() <= CLOSED_CIRCLE * circle.radius && edge.vertices[0] == edge.vertices[1] =>
            {
                ends.union(&Aabb::from_points([1.0, 2.0, 3.0, 4.0].map(|t| circle.point(t))))
            }
            Curve::Spline(spline) if edge.vertices[0] == edge.vertices[1] => {
                ends.union(&Aabb::from_points(spline.control_points().iter().copied()))
            }
            _ => ends,
        }
    }

    fn set_scale(&mut self, bound: &Aabb) {
        if bound.min.x <= bound.max.x {
            self.size = bound.size().length();
            self.resolution =
                (RESOLUTION * self.size).max(ROUND_OFF * bound.min.abs().max(bound.max.abs()).max_element());
        }
    }

    /// Fails, or leaves the face out if that was asked for.
    pub fn give_up(&mut self, face: u64, shell: usize, error: SolidError) -> Result<(), SolidError> {
        if !self.options.skip_bad_faces {
            return Err(error);
        }
        let was_closed = std::mem::replace(&mut self.shells[shell].1, ShellKind::Open) != ShellKind::Open;
        let so = if was_closed {
            format!(", so shell #{} is a sheet without an inside", self.shells[shell].0)
        } else {
            String::new()
        };
        self.warnings.push(format!("face #{face} was left out{so}: {error}"));
        Ok(())
    }

    pub fn add_vertex(&mut self, id: u64, point: DVec3) -> usize {
        self.vertices.push(Vertex { id, point, tolerance: 0.0, lone_in: Vec::new() });
        self.vertices.len() - 1
    }

    fn add_edge(&mut self, id: u64, (curve, range): (Curve, [f64; 2]), vertices: [usize; 2]) -> RawUse {
        self.edges.push(Edge { id, curve, range, vertices, tolerance: 0.0, uses: Vec::new() });
        RawUse { edge: self.edges.len() - 1, forward: true }
    }

    /// Adds parts that follow each other from one vertex to another.
    fn add_parts(&mut self, id: u64, parts: Vec<(Curve, [f64; 2])>, [mut from, last]: [usize; 2]) -> Vec<RawUse> {
        let count = parts.len();
        let add = |(index, part): (usize, (Curve, [f64; 2]))| {
            let to = if index + 1 == count { last } else { self.add_vertex(id, part.0.point(part.1[1])) };
            self.add_edge(id, part, [std::mem::replace(&mut from, to), to])
        };
        parts.into_iter().enumerate().map(add).collect()
    }

    /// Gives for each raw edge the edges that lead from its start to its end.
    fn add_edges(&mut self, raw: &[RawEdge], alone: &[Option<bool>]) -> Vec<Result<Vec<RawUse>, SolidError>> {
        let cutter = Cutter { resolution: self.resolution, uncertainty: self.uncertainty };
        let cut = |(edge, alone): (&RawEdge, &Option<bool>)| {
            let alone = (*alone)?;
            let points = edge.vertices.map(|vertex| self.vertices[vertex].point);
            let ends = Ends { points, same_vertex: edge.vertices[0] == edge.vertices[1], alone };
            Some(cutter.cut(&edge.curve, edge.same_sense, ends))
        };
        let cuts: Vec<_> = raw.par_iter().zip(alone).with_min_len(64).map(cut).collect();

        // An edge that closes, or has no length, makes one vertex of its two.
        let (mut welds, mut turned, mut chains) = (Vec::new(), Vec::new(), Vec::new());
        for (edge, cut) in raw.iter().zip(cuts) {
            let Some(cut) = cut else {
                chains.push(Ok(Vec::new()));
                continue;
            };
            let limit = DETACHED * self.size.max(cut.length);
            if let Some(end) = (0..2).find(|&end| cut.offs[end].is_nan() || cut.offs[end] > limit) {
                let entity = Entity::Vertex(self.vertices[edge.vertices[end]].id);
                chains.push(Err(SolidError::Detached {
                    entity,
                    carrier: Entity::Edge(edge.id),
                    distance: cut.offs[end],
                }));
                continue;
            }
            if cut.whole || cut.parts.is_empty() {
                welds.push(edge.vertices);
            }
            if cut.increasing != edge.same_sense && !cut.parts.is_empty() {
                turned.push(edge.id);
            }
            let [start, end] = edge.vertices;
            let chain = self.add_parts(edge.id, cut.parts, if cut.increasing { [start, end] } else { [end, start] });
            chains.push(Ok(along(&chain, RawUse { edge: 0, forward: cut.increasing }).collect()));
        }
        note(&mut self.warnings, "edge", turned, "its sense disagreed with its vertices, and was turned");
        self.weld(&welds);
        chains
    }

    fn add_faces(
        &mut self,
        faces: Vec<(usize, RawFace)>,
        chains: &[Result<Vec<RawUse>, SolidError>],
    ) -> Result<(), SolidError> {
        let mut counts = vec![0; self.shells.len()];
        faces.iter().for_each(|&(shell, _)| counts[shell] += 1);
        let mut empty = Vec::new();
        for (shell, face) in faces {
            let flaw = edge_loops(&face).flatten().find_map(|used| chains[used.edge].as_ref().err());
            if let Some(error) = flaw {
                self.give_up(face.id, shell, error.clone())?;
                continue;
            }

            // A face whose edges have all vanished has no area, unless it is the whole of its shell.
            let expand = |uses: &Vec<RawUse>| -> Vec<RawUse> {
                uses.iter().flat_map(|&used| along(chains[used.edge].as_deref().unwrap_or_default(), used)).collect()
            };
            let mut loops: Vec<Vec<RawUse>> = edge_loops(&face).map(expand).filter(|uses| !uses.is_empty()).collect();
            if loops.is_empty() && counts[shell] > 1 && edge_loops(&face).any(|uses| !uses.is_empty()) {
                empty.push(face.id);
                continue;
            }

            let mut given = Given::Edges;
            if loops.is_empty() {
                given = if face.loops.is_empty() { Given::Nothing } else { Given::Vertices };
                loops = self.natural_bounds(&face, self.shells[shell].1);
            }
            self.faces.push(DraftFace {
                id: face.id,
                surface: face.surface,
                reversed: !face.same_sense,
                shell,
                loops,
                given,
            });
        }
        note(&mut self.warnings, "face", empty, "no area, left out");
        Ok(())
    }

    /// Edges along the sides of a spline that neither close nor collapse.
    fn natural_bounds(&mut self, face: &RawFace, kind: ShellKind) -> Vec<Vec<RawUse>> {
        let Surface::Spline(spline) = &face.surface else { return Vec::new() };
        let chart = Chart::new(&face.surface, if kind == ShellKind::Open { Slack::EXACT } else { Slack::USUAL });
        let cutter = Cutter { resolution: self.resolution, uncertainty: 0.0 };
        let corner = |k: usize| face.surface.point(DVec2::new(chart.domain[k / 2].x, chart.domain[k % 2].y));
        let corners = [0, 1, 2, 3].map(|k| self.add_vertex(face.id, corner(k)));
        let (mut uses, mut welds) = (Vec::new(), Vec::new());
        // Anticlockwise: the side's constant parameter and its end of the domain, its corners, and its sense.
        for (axis, side, ends, forward) in
            [(1, 0, [0, 2], true), (0, 1, [2, 3], true), (1, 1, [1, 3], false), (0, 0, [0, 1], false)]
        {
            let ends = ends.map(|k| corners[k]);
            if chart.pole(axis, side).is_some() || chart.period[1 - axis] > 0.0 {
                welds.push(ends);
            }
            let at = chart.domain[side][axis];
            let curve = if axis == 0 { spline.curve_at_u(at) } else { spline.curve_at_v(at) };
            if let Some(curve) = curve.ok().filter(|_| chart.is_open(axis, side)) {
                let chain = self.add_parts(face.id, cutter.smooth_parts(&curve, curve.domain()), ends);
                uses.extend(along(&chain, RawUse { edge: 0, forward }));
            }
        }
        self.weld(&welds);
        let whole = RawUse { edge: 0, forward: face.same_sense };
        if uses.is_empty() { Vec::new() } else { vec![along(&uses, whole).collect()] }
    }

    /// Makes one vertex of each pair.
    pub fn weld(&mut self, pairs: &[[usize; 2]]) {
        if pairs.iter().any(|[a, b]| a != b) {
            let mut sets = DisjointSets::new(self.vertices.len());
            pairs.iter().for_each(|&[a, b]| _ = sets.join(a, b));
            self.edges.iter_mut().for_each(|edge| edge.vertices = edge.vertices.map(|vertex| sets.root(vertex)));
        }
    }

    /// Puts chains in the place of edges in every loop.
    pub fn replace(&mut self, chains: &BTreeMap<usize, Vec<RawUse>>) {
        for face in self.faces.iter_mut().filter(|_| !chains.is_empty()) {
            for uses in &mut face.loops {
                for used in std::mem::take(uses) {
                    match chains.get(&used.edge) {
                        Some(chain) => uses.extend(along(chain, used)),
                        None => uses.push(used),
                    }
                }
            }
            face.loops.retain(|uses| !uses.is_empty());
        }
    }

    /// Splits edges at parameters inside their ranges.
    pub fn split(&mut self, cuts: BTreeMap<usize, Vec<Cut>>) {
        let mut chains = BTreeMap::new();
        for (index, mut cuts) in cuts {
            let edge = self.edges[index].clone();
            cuts.sort_by(|a, b| a.0.total_cmp(&b.0));
            cuts.dedup_by(|a, b| a.0 - b.0 <= SAME_CUT * (edge.range[1] - edge.range[0]));
            cuts.insert(0, (edge.range[0], edge.vertices[0]));
            cuts.push((edge.range[1], edge.vertices[1]));
            let part = |ends: &[Cut]| {
                let wrapped = matches!(edge.curve, Curve::Circle(_)) && ends[0].0 > std::f64::consts::PI;
                let range = [ends[0].0, ends[1].0].map(|t| if wrapped { t - std::f64::consts::TAU } else { t });
                self.add_edge(edge.id, (edge.curve.clone(), range), [ends[0].1, ends[1].1])
            };
            chains.insert(index, cuts.windows(2).map(part).collect());
        }
        self.replace(&chains);
    }

    /// How many times each edge is used.
    pub fn use_counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.edges.len()];
        self.faces.iter().flat_map(|face| face.loops.iter().flatten()).for_each(|used| counts[used.edge] += 1);
        counts
    }

    pub fn measure_vertices(&mut self) {
        for (edge, _) in self.edges.iter().zip(self.use_counts()).filter(|&(_, count)| count > 0) {
            for (vertex, t) in edge.vertices.into_iter().zip(edge.range) {
                let vertex = &mut self.vertices[vertex];
                vertex.tolerance = vertex.tolerance.max(vertex.point.distance(edge.curve.point(t)));
            }
        }
    }
}
