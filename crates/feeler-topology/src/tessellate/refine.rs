//! Inner points for a face, added where its triangles stray from the surface.

use super::border::Key;
use super::layout::{Layout, LayoutPoint};
use super::samples::spend;
use super::{Patch, mend};
use crate::carrier::Surface;
use crate::thresholds::{INTO_TRIANGLE, OF_DEFLECTION, SAME_NODE, SIDE_SHARE, SMOOTH_COS, TOO_LONG};
use crate::trim::Trim;
use feeler_geom::{Canonical, DVec2, DVec3, Form};
use spade::handles::FixedVertexHandle;
use spade::{PositionInTriangulation, Triangulation};
use std::collections::{HashSet, VecDeque};
use std::f64::consts::FRAC_PI_4;
use std::sync::atomic::AtomicUsize;

struct Refiner<'a> {
    layout: Layout,
    trim: &'a Trim,
    deflection: f64,
    /// The most that each parameter may change along a side.
    max_step: DVec2,
    creases: [Vec<f64>; 2],
    /// Triangles to look at. Some are gone by their turn.
    queue: VecDeque<[FixedVertexHandle; 3]>,
    sound_sides: HashSet<[FixedVertexHandle; 2]>,
}

/// There is none if the budget runs out.
pub(super) fn refine(layout: Layout, trim: &Trim, deflection: f64, budget: &AtomicUsize) -> Option<Patch> {
    let chart = &trim.chart;
    let max_step = match chart.surface {
        Surface::Canonical(Canonical { form: Form::Plane, .. }) => return Some(into_patch(layout, trim)),
        Surface::Canonical(Canonical { form: Form::Cylinder { .. } | Form::Cone { .. }, .. }) => {
            DVec2::new(FRAC_PI_4, f64::INFINITY)
        }
        Surface::Canonical(_) => (chart.domain[1] - chart.domain[0]).min(DVec2::splat(3.0 * FRAC_PI_4)) / 3.0,
        Surface::Spline(_) => {
            let closes = |axis: usize| !chart.is_open(axis, 0) && !chart.is_open(axis, 1);
            (chart.domain[1] - chart.domain[0])
                * DVec2::from([0, 1].map(|axis| if closes(axis) { 0.17 } else { f64::INFINITY }))
        }
    };
    let inside = layout.cdt.inner_faces().filter(|face| *face.data());
    let queue = inside.map(|face| face.vertices().map(|vertex| vertex.fix())).collect();
    let creases = [0, 1].map(|axis| chart.creases(axis));
    let mut refiner =
        Refiner { layout, trim, deflection, max_step: 1.001 * max_step, creases, queue, sound_sides: HashSet::new() };
    loop {
        while let Some(triangle) = refiner.queue.pop_front() {
            if refiner.improve(triangle) {
                spend(budget, 1)?;
            }
        }
        if !refiner.probe_patches() {
            return Some(into_patch(refiner.layout, trim));
        }
    }
}

/// The parameters at a weighted mean of nodes. A pole has no say in the parameter that runs along it.
fn blend(trim: &Trim, nodes: &[(&LayoutPoint, f64)]) -> DVec2 {
    DVec2::from([0, 1].map(|axis| {
        let counts = |node: &LayoutPoint| node.pole.is_none_or(|pole| trim.chart.poles[pole].axis == axis);
        let none_counts = !nodes.iter().any(|(node, _)| counts(node));
        let counted = || nodes.iter().filter(|(node, _)| none_counts || counts(node));
        // As offsets from one of them, so that nodes on a side of the rectangle give a point exactly on it.
        let base = counted().next().map_or(0.0, |(node, _)| node.uv[axis]);
        let sum: f64 = counted().map(|(node, weight)| (node.uv[axis] - base) * weight).sum();
        base + sum / counted().map(|(_, weight)| weight).sum::<f64>().max(f64::MIN_POSITIVE)
    }))
}

impl Refiner<'_> {
    /// How far a weighted mean of nodes lies from the surface, or any value under `enough` if it is nearer than that.
    fn stray(&self, nodes: &[(&LayoutPoint, f64)], enough: f64) -> f64 {
        let (chart, uv) = (&self.trim.chart, blend(self.trim, nodes));
        let point: DVec3 = nodes.iter().map(|(node, weight)| node.point * *weight).sum();
        let direct = chart.jet(uv).point.distance(point);
        if direct <= enough { direct } else { chart.project(point, uv, OF_DEFLECTION * enough).off.min(direct) }
    }

    /// Adds a point for the triangle if it needs one.
    fn improve(&mut self, corners: [FixedVertexHandle; 3]) -> bool {
        let cdt = &self.layout.cdt;
        let side = cdt.get_edge_from_neighbors(corners[0], corners[1]);
        let Some(side) = side.filter(|side| side.opposite_vertex().is_some_and(|apex| apex.fix() == corners[2])) else {
            return false;
        };
        let free = [side, side.next(), side.prev()].map(|side| !side.is_constraint_edge());
        let nodes = corners.map(|corner| *cdt.vertex(corner).data());
        let mut wanted: Vec<(f64, DVec2)> = Vec::new();
        for (from, to) in (0..3).filter(|&from| free[from]).map(|from| (from, (from + 1) % 3)) {
            let name = [corners[from].min(corners[to]), corners[from].max(corners[to])];
            if !self.sound_sides.contains(&name) {
                match self.fault_of_side(&nodes[from], &nodes[to]) {
                    Some(fault) => wanted.push(fault),
                    None => drop(self.sound_sides.insert(name)),
                }
            }
        }
        wanted.sort_by(|a, b| b.0.total_cmp(&a.0));

        if wanted.is_empty() {
            let middle = blend(self.trim, &nodes.each_ref().map(|node| (node, 1.0)));
            return self.is_faulty_inside(&nodes) && self.insert(middle, corners);
        }
        wanted.into_iter().any(|(_, uv)| self.insert(uv, corners))
    }

    /// By what factor a side is too far off or too long, and where to split it.
    fn fault_of_side(&self, a: &LayoutPoint, b: &LayoutPoint) -> Option<(f64, DVec2)> {
        if a.pole.is_some() && a.pole == b.pole {
            return None;
        }
        let at = |fraction: f64| [(a, 1.0 - fraction), (b, fraction)];
        let [start, middle, end] = [0.25, 0.5, 0.75].map(|fraction| blend(self.trim, &at(fraction)));
        let stretch = (2.0 * (end - start).abs() / self.max_step).max_element();
        if stretch > 1.0 {
            return Some((TOO_LONG * stretch, middle));
        }
        let limit = SIDE_SHARE * self.deflection;
        let count = match self.trim.chart.surface {
            Surface::Canonical(Canonical { form: Form::Cylinder { .. } | Form::Sphere { .. }, .. }) => 2,
            Surface::Canonical(_) => 4,
            Surface::Spline(_) => 4 + 4 * self.trim.chart.knots_between(start, end).min(8),
        };
        let strays =
            (1..count).map(|i| i as f64 / count as f64).map(|fraction| (self.stray(&at(fraction), limit), fraction));
        let (stray, fraction) = strays.fold((0.0, 0.5), |worst, this| if this.0 > worst.0 { this } else { worst });
        // A side across a crease is farthest from the surface right there, and a point on the crease cures that.
        for (axis, fraction) in
            (0..2).filter_map(|axis| Some((axis, self.crease_between(axis, a.uv[axis], b.uv[axis])?)))
        {
            let at_crease = self.stray(&at(fraction), limit);
            if at_crease > limit.max(stray)
                && [a, b].iter().all(|node| node.pole.is_none_or(|pole| self.trim.chart.poles[pole].axis == axis))
            {
                return Some((at_crease / limit, blend(self.trim, &at(fraction))));
            }
        }
        (stray > limit).then(|| (stray / limit, blend(self.trim, &at(fraction.clamp(0.35, 0.65)))))
    }

    /// The fraction of the way at which it crosses the crease nearest to its middle.
    fn crease_between(&self, axis: usize, from: f64, to: f64) -> Option<f64> {
        let (chart, creases) = (&self.trim.chart, &self.creases[axis]);
        let wrapped = chart.wrapped(DVec2::splat(from.midpoint(to)))[axis];
        let next = creases.partition_point(|&crease| crease < wrapped);
        let after = creases.get(next).copied().or((chart.period[axis] > 0.0).then_some(chart.domain[1][axis]));
        let offsets =
            creases[..next].last().copied().into_iter().chain(after).map(|crease| (crease - wrapped) / (to - from));
        offsets
            .filter(|offset| offset.abs() < 0.499)
            .min_by(|a, b| a.abs().total_cmp(&b.abs()))
            .map(|offset| 0.5 + offset)
    }

    /// Whether a triangle with sound sides strays in its middle, or lies across or against the surface.
    fn is_faulty_inside(&self, nodes: &[LayoutPoint; 3]) -> bool {
        let [a, b, c] = nodes.map(|node| node.point);
        let (area, longest) = ((b - a).cross(c - a), a.distance(b).max(b.distance(c)).max(c.distance(a)));
        let middle = nodes.each_ref().map(|node| (node, 1.0 / 3.0));
        // A triangle that is narrower than the deflection is within it, whichever way it faces.
        area.length() > 0.25 * self.deflection * longest
            && (self.stray(&middle, 0.9 * self.deflection) > 0.9 * self.deflection
                || (area.length() > self.deflection * longest
                    && area.dot(self.trim.chart.normal(blend(self.trim, &middle))) < 0.0))
    }

    /// Adds a point if it is new and strictly inside. The triangle that asked for it is looked at again.
    fn insert(&mut self, uv: DVec2, asker: [FixedVertexHandle; 3]) -> bool {
        let (cdt, position) = (&self.layout.cdt, self.layout.position(self.trim, uv));
        let face = match cdt.locate_with_hint(position, asker[0]) {
            PositionInTriangulation::OnFace(face) => Some(cdt.face(face)),
            PositionInTriangulation::OnEdge(side) if !cdt.directed_edge(side).is_constraint_edge() => {
                cdt.directed_edge(side).face().as_inner().or(cdt.directed_edge(side).rev().face().as_inner())
            }
            _ => None,
        };
        let apart =
            |other: &spade::Point2<f64>| (other.x - position.x).abs().max((other.y - position.y).abs()) > SAME_NODE;
        if !face.is_some_and(|face| *face.data() && face.positions().iter().all(apart)) {
            return false;
        }
        for vertex in self.layout.add_node(self.trim, uv, None, Some(asker[0])) {
            let around = self.layout.cdt.vertex(vertex).out_edges().filter_map(|side| side.face().as_inner());
            for (face, corners) in
                around.map(|face| (face.fix(), face.vertices().map(|corner| corner.fix()))).collect::<Vec<_>>()
            {
                *self.layout.cdt.face_data_mut(face) = true;
                self.queue.push_back(corners);
            }
        }
        self.queue.push_back(asker);
        true
    }

    /// Looks at the middle of each patch of a spline, since a bump can hide within a large triangle.
    fn probe_patches(&mut self) -> bool {
        let Surface::Spline(spline) = &self.trim.chart.surface else { return false };
        let (low, high) = (self.layout.border.low, self.layout.border.high);
        let middles = |axis: usize| {
            spline.breaks()[axis].windows(2).flat_map(|span| [0.27, 0.73].map(|at| span[0] + at * (span[1] - span[0])))
        };
        let (limit, mut added) = (0.9 * self.deflection, false);
        for uv in middles(0).flat_map(|u| middles(1).map(move |v| DVec2::new(u, v))) {
            let uv = self.trim.chart.near(uv, low.midpoint(high));
            if !(low.cmplt(uv).all() && uv.cmplt(high).all()) {
                continue;
            }
            let (cdt, position) = (&self.layout.cdt, self.layout.position(self.trim, uv));
            let PositionInTriangulation::OnFace(face) = cdt.locate(position) else { continue };
            let (face, weights) = (cdt.face(face), cdt.face(face).barycentric_interpolation(position));
            let (corners, nodes) =
                (face.vertices().map(|corner| corner.fix()), face.vertices().map(|corner| *corner.data()));
            if *face.data() && self.stray(&[0, 1, 2].map(|k| (&nodes[k], weights[k])), limit) > limit {
                added |= self.insert(uv, corners);
            }
        }
        added
    }
}

fn into_patch(layout: Layout, trim: &Trim) -> Patch {
    let (cdt, chart) = (&layout.cdt, &trim.chart);
    let mut normals: Vec<Option<DVec3>> = vec![None; cdt.num_vertices()];
    let mut patch = Patch::default();
    // The sides that the triangles still owe to the border.
    let mut owed: Vec<[Key; 2]> = layout.border.chords.iter().map(|chord| chord.keys).collect();
    for face in cdt.inner_faces().filter(|face| *face.data()) {
        let outer = face
            .adjacent_edges()
            .into_iter()
            .filter(|side| side.rev().face().as_inner().is_none_or(|other| !*other.data()));
        owed.extend(outer.map(|side| [side.to().data().key, side.from().data().key]));
        let (corners, nodes) = (face.vertices(), face.vertices().map(|corner| *corner.data()));
        let keys = nodes.map(|node| node.key);
        if keys[0] == keys[1] || keys[1] == keys[2] || keys[2] == keys[0] {
            continue;
        }
        let facet = (nodes[1].point - nodes[0].point).cross(nodes[2].point - nodes[0].point).normalize_or(DVec3::Z);
        patch.triangles.push(keys);
        patch.normals.push([0, 1, 2].map(|k| {
            let normal = *normals[corners[k].index()].get_or_insert_with(|| chart.normal(chart.clamped(nodes[k].uv)));
            if nodes[k].pole.is_none() && normal.dot(facet) > SMOOTH_COS {
                return normal;
            }
            // On a pole or a crease, the normal is the limit from within this triangle.
            let inside =
                blend(trim, &[0, 1, 2].map(|other| (&nodes[other], if other == k { 1.0 } else { INTO_TRIANGLE })));
            chart.normal(chart.clamped(inside)).normalize_or(facet)
        }));
    }
    mend::fill(&mut patch, owed, || {
        let ends = layout.border.chords.iter().flat_map(|chord| chord.keys.into_iter().zip(chord.ends));
        let nodes = ends.chain(cdt.vertices().map(|vertex| (vertex.data().key, chart.clamped(vertex.data().uv))));
        nodes.map(|(key, uv)| (key, [chart.jet(uv).point, chart.normal(uv).normalize_or(DVec3::Z)])).collect()
    });
    patch.inner = layout.inner;
    patch
}
