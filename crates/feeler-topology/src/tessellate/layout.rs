//! The constrained Delaunay triangulation of a face's border, with each triangle marked as inside or outside.

use super::border::{Border, Chord, Key};
use crate::carrier::{Surface, lerp};
use crate::model::Model;
use crate::thresholds::{FAR_POLES, FLAT_RADIUS, HUGE, TANGLED_SAG};
use crate::trim::Trim;
use feeler_geom::{Canonical, DVec2, DVec3, Form};
use spade::handles::{FixedDirectedEdgeHandle, FixedVertexHandle};
use spade::{ConstrainedDelaunayTriangulation, HasPosition, Point2, Triangulation};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

#[derive(Clone, Copy)]
pub(super) struct LayoutPoint {
    position: Point2<f64>,
    pub uv: DVec2,
    /// The surface's own point. That of the mesh differs from it by the tolerance of the edge.
    pub point: DVec3,
    pub key: Key,
    /// The index of the pole that it lies on.
    pub pole: Option<usize>,
}

impl HasPosition for LayoutPoint {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        self.position
    }
}

/// What runs along a directed side of a triangle.
#[derive(Clone, Copy, Default)]
pub(super) struct Side {
    /// How many times the border runs this way.
    runs: i32,
    chord: Option<usize>,
}

/// Each triangle holds whether it is inside.
pub(super) type Cdt = ConstrainedDelaunayTriangulation<LayoutPoint, Side, (), bool>;

pub(super) struct Layout {
    pub cdt: Cdt,
    pub border: Border,
    scale: DVec2,
    /// The points of [`Key::Inner`], and whether each is a pole.
    pub inner: Vec<(DVec3, bool)>,
    /// The vertex of each pole of the chart, once it has one.
    pole_keys: Vec<Option<Key>>,
    /// The chords, by edge and index, that are too far from their edges for the border to be a simple polygon.
    pub to_halve: Vec<(usize, usize)>,
}

impl Layout {
    pub fn new(model: &Model, face: usize, border: Border) -> Self {
        let trim = &model.faces[face].trim;
        let (scale, pole_keys) = (scale(trim, &border), vec![None; trim.chart.poles.len()]);
        let mut layout = Self { cdt: Cdt::new(), border, scale, inner: Vec::new(), pole_keys, to_halve: Vec::new() };
        let handles = layout.add_border_nodes(trim);
        let mut tangles = Vec::new();
        let crossed = layout.add_chords(&handles, &mut tangles);
        if !layout.mark_inside() && !crossed {
            layout.find_overhangs(trim, &handles, &mut tangles);
        }
        // Of two chords in each other's way, the one that is farther from its edge is at fault.
        let edge_of = |chord: &Chord| model.faces[face].uses[chord.slot].edge;
        for tangle in tangles {
            let chords = tangle.map(|index| &layout.border.chords[index]);
            let sags = chords.map(|chord| {
                let [start, middle, end] =
                    [0.0, 0.5, 1.0].map(|at| trim.unwrapped_edge_uv(chord.slot, lerp(chord.range, at)));
                let [middle, start, end] = [middle, start.midpoint(end), end].map(|uv| trim.chart.jet(uv).point);
                (middle - start).reject_from(end - start).length()
            });
            let worse = usize::from(sags[1] > sags[0]);
            if sags[worse] > model.resolution.max(TANGLED_SAG * model.edges[edge_of(chords[worse])].tolerance) {
                layout.to_halve.push((edge_of(chords[worse]), chords[worse].index));
            }
        }
        layout
    }

    /// A pole is put far away, so that all sides that lead to it run along meridians, whichever node they end at.
    pub fn position(&self, trim: &Trim, uv: DVec2) -> Point2<f64> {
        let mut scaled = (uv - self.border.low) * self.scale;
        for pole in trim.chart.poles.iter().filter(|pole| uv[pole.axis] == pole.at) {
            scaled[pole.axis] = FAR_POLES[pole.side];
        }
        spade::mitigate_underflow(Point2::new(scaled.x, scaled.y))
    }

    /// Adds a node, and its copies across the cuts, unless there is one. Without a key it is a new vertex.
    pub fn add_node(
        &mut self,
        trim: &Trim,
        uv: DVec2,
        key: Option<Key>,
        hint: Option<FixedVertexHandle>,
    ) -> Vec<FixedVertexHandle> {
        let Border { low, high, cut, .. } = self.border;
        let pole = trim.chart.poles.iter().position(|pole| uv[pole.axis] == pole.at);
        let point = trim.chart.jet(trim.chart.clamped(uv)).point;
        let key = key.or_else(|| self.pole_keys[pole?]).unwrap_or_else(|| {
            self.inner.push((point, pole.is_some()));
            Key::Inner(self.inner.len() as u32 - 1)
        });
        pole.into_iter().for_each(|pole| self.pole_keys[pole] = self.pole_keys[pole].or(Some(key)));
        let values = |axis: usize| {
            let on_cut = cut[axis] && (uv[axis] == low[axis] || uv[axis] == high[axis]);
            [uv[axis]].into_iter().chain(on_cut.then(|| if uv[axis] == low[axis] { high[axis] } else { low[axis] }))
        };
        let copies = values(0).flat_map(|u| values(1).map(move |v| DVec2::new(u, v)));
        let add = |uv: DVec2| {
            let node = LayoutPoint { position: self.position(trim, uv), uv, point, key, pole };
            match hint {
                Some(hint) => self.cdt.insert_with_hint(node, hint).ok(),
                None => self.cdt.insert(node).ok(),
            }
        };
        copies.filter_map(add).collect()
    }

    /// Gives the nodes at the ends of each chord.
    fn add_border_nodes(&mut self, trim: &Trim) -> Vec<[Option<FixedVertexHandle>; 2]> {
        let Border { low, high, .. } = self.border;
        for (chord, end) in self.border.chords.iter().flat_map(|chord| [(chord, 0), (chord, 1)]) {
            if let Some(pole) = trim.chart.poles.iter().position(|pole| chord.ends[end][pole.axis] == pole.at) {
                self.pole_keys[pole].get_or_insert(chord.keys[end]);
            }
        }
        for corner in [low, DVec2::new(high.x, low.y), DVec2::new(low.x, high.y), high] {
            if self.cdt.locate_vertex(self.position(trim, corner)).is_none() {
                self.add_node(trim, corner, None, None);
            }
        }
        // From coarse to fine, since points that come in order along a curve make each insertion flip many edges.
        let count = self.border.chords.len();
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_key(|index| Reverse(index.trailing_zeros()));
        let mut handles = vec![[None; 2]; count];
        for index in order {
            let (chord, hint) = (self.border.chords[index], handles[index & index.wrapping_sub(1)][0]);
            handles[index][0] = self.add_node(trim, chord.ends[0], Some(chord.keys[0]), hint).first().copied();
        }
        for index in 0..count {
            let (chord, next) = (self.border.chords[index], (index + 1) % count);
            handles[index][1] = if chord.ends[1] == self.border.chords[next].ends[0] {
                handles[next][0]
            } else {
                self.add_node(trim, chord.ends[1], Some(chord.keys[1]), handles[index][0]).first().copied()
            };
        }
        handles
    }

    /// Makes the chords sides of triangles. One that crosses another goes round by existing sides instead, and both are
    /// added to `tangles`. Gives whether any did.
    fn add_chords(&mut self, handles: &[[Option<FixedVertexHandle>; 2]], tangles: &mut Vec<[usize; 2]>) -> bool {
        let mut blocked = Vec::new();
        for (index, &ends) in handles.iter().enumerate() {
            let [Some(from), Some(to)] = ends else { continue };
            if from == to {
                continue;
            }
            let sides = self.cdt.try_add_constraint(from, to);
            if sides.is_empty() {
                let in_the_way = self.cdt.get_conflicting_edges_between_vertices(from, to);
                let others = in_the_way.filter_map(|side| side.data().chord.or(side.rev().data().chord));
                tangles.extend(others.map(|other| [index, other]));
                blocked.push((index, from, to));
            }
            self.run_along(&sides, index);
        }
        for &(index, from, to) in &blocked {
            let sides = self.shortest_way(from, to);
            for &side in &sides {
                let [from, to] = self.cdt.directed_edge(side).vertices().map(|vertex| vertex.fix());
                self.cdt.try_add_constraint(from, to);
            }
            self.run_along(&sides, index);
        }
        !blocked.is_empty()
    }

    fn run_along(&mut self, sides: &[FixedDirectedEdgeHandle], chord: usize) {
        for &side in sides {
            let data = self.cdt.directed_edge_data_mut(side);
            *data = Side { runs: data.runs + 1, chord: Some(chord) };
        }
    }

    /// Dijkstra's search along the sides of triangles.
    fn shortest_way(&self, from: FixedVertexHandle, to: FixedVertexHandle) -> Vec<FixedDirectedEdgeHandle> {
        let mut reached_by = BTreeMap::new();
        let mut queue = BinaryHeap::from([(Reverse(0u64), from, None::<FixedDirectedEdgeHandle>)]);
        while let Some((Reverse(length), vertex, side)) = queue.pop() {
            if reached_by.contains_key(&vertex) {
                continue;
            }
            reached_by.insert(vertex, side);
            if vertex == to {
                break;
            }
            for side in self.cdt.vertex(vertex).out_edges() {
                // The bits of positive numbers are in their order.
                let length = f64::from_bits(length) + side.length_2().sqrt();
                queue.push((Reverse(length.to_bits()), side.to().fix(), Some(side.fix())));
            }
        }
        let back = |vertex: FixedVertexHandle| reached_by.get(&vertex).copied().flatten();
        std::iter::successors(back(to), |&side| back(self.cdt.directed_edge(side).from().fix())).collect()
    }

    /// Marks the triangles that the border winds round. Gives whether it does so once or not at all everywhere.
    fn mark_inside(&mut self) -> bool {
        let mut windings: Vec<Option<i32>> = vec![None; self.cdt.num_all_faces()];
        let mut stack: Vec<_> = self.cdt.inner_faces().take(1).map(|face| (face, 0)).collect();
        // Windings are found up to a constant. That on the left of most of the border is 1.
        let mut on_left = BTreeMap::<i32, f64>::new();
        while let Some((face, winding)) = stack.pop() {
            if windings[face.index()].is_none() {
                windings[face.index()] = Some(winding);
                for side in face.adjacent_edges() {
                    let runs = side.data().runs - side.rev().data().runs;
                    if runs > 0 {
                        *on_left.entry(winding).or_default() += side.length_2().sqrt();
                    }
                    stack.extend(side.rev().face().as_inner().map(|next| (next, winding - runs)));
                }
            }
        }
        let usual = on_left.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(winding, _)| winding);
        let mut one = usual.unwrap_or(if self.border.chords.is_empty() { 0 } else { 1 });
        // A corner of the rectangle that is on no cut or pole is certainly outside.
        let Border { low, high, cut, .. } = self.border;
        let corners = self.cdt.vertices().take(4).filter(|corner| {
            let node = corner.data();
            cut != [true; 2]
                && node.pole.is_none()
                && (0..2).all(|axis| node.uv[axis] == low[axis] || node.uv[axis] == high[axis])
        });
        if let Some(winding) =
            corners.flat_map(|corner| corner.out_edges()).find_map(|side| windings[side.face().index()])
        {
            one = winding + 1;
        }
        for face in self.cdt.fixed_inner_faces() {
            *self.cdt.face_data_mut(face) = windings[face.index()] >= Some(one);
        }
        windings.iter().flatten().all(|&winding| winding == one || winding == one - 1)
    }

    /// Finds the chords whose edges bulge past a neighbouring node, as round a small hole near a large rim.
    fn find_overhangs(&self, trim: &Trim, handles: &[[Option<FixedVertexHandle>; 2]], tangles: &mut Vec<[usize; 2]>) {
        for (index, (chord, &ends)) in self.border.chords.iter().zip(handles).enumerate() {
            let [Some(from), Some(to)] = ends else { continue };
            let Some(side) = self.cdt.get_edge_from_neighbors(from, to) else { continue };
            let (start, along) = (chord.ends[0], chord.ends[1] - chord.ends[0]);
            let middle = trim.chart.near(trim.unwrapped_edge_uv(chord.slot, lerp(chord.range, 0.5)), start);
            let bulge = along.perp_dot(middle - start);
            let apex = if bulge > 0.0 { side } else { side.rev() }.opposite_vertex();
            if apex.is_some_and(|apex| along.perp_dot(apex.data().uv - start).abs() < 1.5 * bulge.abs()) {
                tangles.push([index; 2]);
            }
        }
    }
}

/// Factors for the parameters under which a step of the same length strays about equally from the surface either way.
/// So the triangles of a cylinder run along its whole length.
fn scale(trim: &Trim, border: &Border) -> DVec2 {
    let extent = border.high - border.low;
    let mut weights = DVec2::ONE;
    if !matches!(trim.chart.surface, Surface::Canonical(Canonical { form: Form::Plane, .. })) {
        let [low, high] = trim.bounds();
        let (mut speeds, mut curvatures) = (DVec2::ZERO, DVec2::ZERO);
        for k in 0..16 {
            let jet =
                trim.chart.jet(low + (high - low) * (DVec2::new(f64::from(k % 4), f64::from(k / 4)) + 0.47) / 4.0);
            let (normal, speed) =
                (jet.du.cross(jet.dv).normalize_or_zero(), DVec2::new(jet.du.length(), jet.dv.length()));
            let twist = jet.duv.dot(normal).abs() * DVec2::new(speed.x / speed.y, speed.y / speed.x);
            speeds += speed / 16.0;
            if twist.is_finite() {
                curvatures += (DVec2::new(jet.duu.dot(normal), jet.dvv.dot(normal)).abs() + twist) / 16.0;
            }
        }
        weights = (curvatures + speeds * speeds / (FLAT_RADIUS * (speeds * extent).length())).map(f64::sqrt);
    }
    let scale = weights / (weights * extent).max_element();
    if scale.is_finite() && scale.min_element() > 0.0 { scale } else { extent.max(DVec2::splat(HUGE.recip())).recip() }
}
