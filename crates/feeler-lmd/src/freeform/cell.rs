//! What becomes of one cell: it is dropped, clipped, halved or modelled.

use super::clip::{Clipped, clip};
use super::stage::Stage;
use super::thresholds::{
    LEAST_RIM, LONG_PROBE, MAX_EXTENT, MODELLED_DOUBT, NEAR_FOCUS, PROBE_WORTH_CLIPPING, RIM, RIM_FRAMES,
    TARGET_WORTH_CLIPPING, UNCLIPPED_CURVE, UNCLIPPED_PATCH,
};
use super::{Cell, Open, ProbeSearch, descent, far_of};
use crate::canonical::Carrier;
use crate::enclosure::graph::{Feet, Graph};
use crate::enclosure::model::{Model, Placed};
use crate::enclosure::nodes::Grid;
use crate::enclosure::number::{Ball, Vector};
use crate::enclosure::part::{Part, Role, Slot, Tangents};
use crate::enclosure::polynomial::{Rectangle, SQUARE, halves, place_in};
use crate::enclosure::slopes::{Closed, Guessed};
use crate::field::{Field, read_canonical};
use crate::geometry::Geometry;
use feeler_bvh::Slack;
use feeler_geom::{DVec2, DVec3, Frame};

fn longer_axis(lengths: DVec2) -> usize {
    usize::from(lengths.y > lengths.x)
}

/// Where a part stands in the frame `seen_from`, given where its body stands.
#[inline]
fn relative(part: &Frame, seen_from: &Frame) -> Frame {
    let [x, y, z] = [part.x, part.y, part.z].map(|axis| seen_from.local_vector(axis));
    Frame { origin: seen_from.local_point(part.origin), x, y, z }
}

/// `part` of the square, as a rectangle of the parameters that `range` spans. A side that is not moved keeps its bits.
pub(super) fn within(range: Rectangle, part: Rectangle) -> Rectangle {
    part.map(|corner| place_in(range, corner.clamp(DVec2::NEG_ONE, DVec2::ONE)))
}

impl ProbeSearch<'_, '_> {
    pub(super) fn run(&mut self) {
        let (pieces, mut model) = ([self.pair.probe, self.pair.target], Model::default());
        let (mut for_probe, mut for_target) = (Slot::default(), Slot::default());
        while let Some(cell) = self.waiting.pop() {
            if self.gives_up() {
                return;
            }
            self.evaluations += 1;
            let probe = for_probe.part(pieces[0], cell.probe, Role::Probe);
            if let Field::Canonical(carrier) = self.field {
                self.against_canonical(cell, probe, &carrier, &mut model);
            } else {
                self.against_free_form(cell, probe, for_target.part(pieces[1], cell.target, Role::Target), &mut model);
            }
        }
    }

    pub(super) fn halve(&mut self, cell: Cell, role: Role, axis: usize) {
        match role {
            Role::Probe => self.waiting.extend(halves(cell.probe, axis).map(|probe| Cell { probe, ..cell })),
            Role::Target => self.waiting.extend(halves(cell.target, axis).map(|target| Cell { target, ..cell })),
        }
    }

    /// Halves the probe's part, unless it is as good as a point.
    pub(super) fn halve_probe(&mut self, cell: Cell, speeds: DVec2, axis: usize) {
        if speeds[axis] <= self.point_size() && speeds[1 - axis] <= self.point_size() {
            return descent::descend(self, &cell);
        }
        self.halve(cell, Role::Probe, if speeds[axis] <= self.point_size() { 1 - axis } else { axis });
    }

    fn against_canonical(&mut self, cell: Cell, probe: Part<'_>, carrier: &Carrier, model: &mut Model) {
        let stands = self.pair.place.frame(&probe.frame);
        let (closed, frame) = Closed::new(carrier, stands.origin);
        let place = relative(&stands, &frame);
        let (balls, _) = probe.placed(&place);

        // The gap changes no faster than the point moves.
        let near_crease = closed.is_near_crease(&balls.point);
        let gaps = if near_crease {
            Ball { mid: read_canonical(carrier, stands.origin).gap, radius: balls.point.radius().length() }.ends()
        } else {
            closed.field(balls.point).0.ends().map(|value| self.field.gap_of(value))
        };
        if self.drops_unwanted(cell.open, gaps, far_of(gaps)) {
            return;
        }

        let placed = Placed { part: probe, place: &place, balls: &balls };
        if near_crease {
            let apart = far_of(gaps) > self.pair.task.tolerance || !cell.open.meetings();
            if apart && self.is_sloped_at_crease(&closed, &balls) {
                return self.record(far_of(gaps), Slack::NONE);
            }
        } else if model.fit_closed(placed, &closed, Grid::new(probe.is_surface(), cell.dense)) {
            return Stage::new(self, cell, model, probe.speeds(), 0.0).run();
        }
        self.halve_probe(cell, probe.speeds(), longer_axis(probe.speeds()));
    }

    /// Whether the gap rises along some way over the part, whichever way round the axis each point lies.
    fn is_sloped_at_crease(&self, closed: &Closed, probe: &Tangents<Ball>) -> bool {
        let (point, [du, dv]) = (probe.point, probe.first);
        let rho = Ball { mid: point.mid().truncate().length(), radius: point.radius().truncate().length() };
        let gradient = closed.along(point, rho, [Ball { mid: 0.0, radius: 1.0 }; 2]).1;

        // On a patch, the most promising way is the one that runs along the axis.
        let (flat_u, flat_v) = (du.mid().truncate(), dv.mid().truncate());
        let level = if flat_u.length_squared() > flat_v.length_squared() { flat_u } else { flat_v };
        let upright = du.times(flat_v.dot(level)).minus(dv.times(flat_u.dot(level)));
        [du, dv, upright].iter().any(|way| self.is_sloped(way, &gradient))
    }

    /// Whether the slope along `way` is more than level all over the cell.
    fn is_sloped(&self, way: &Vector<Ball>, gradient: &Vector<Ball>) -> bool {
        self.spare_slope(way, gradient) > 0.0
    }

    /// By how much, per unit of length.
    fn spare_slope(&self, way: &Vector<Ball>, gradient: &Vector<Ball>) -> f64 {
        let least = way.dot(*gradient).least();
        if least > 0.0 { least / way.longest() - self.level_slope(gradient.longest(), 1.0) } else { 0.0 }
    }

    /// What a clipped part of this size keeps round it, so that it need not be searched again for some frames.
    #[inline]
    pub(super) fn rim(&self, size: f64) -> f64 {
        let wanted = Some(RIM_FRAMES * self.pair.task.pace).filter(|wanted| wanted.is_finite());
        wanted.unwrap_or(0.0).max(LEAST_RIM * size).min(RIM * size)
    }

    fn against_free_form(&mut self, mut cell: Cell, probe: Part<'_>, target: Part<'_>, model: &mut Model) {
        let place = relative(&self.pair.place.frame(&probe.frame), &target.frame);
        let (balls, bow) = probe.placed(&place);
        let placed = Placed { part: probe, place: &place, balls: &balls };
        let apart = balls.point.minus(target.jet.point);
        let (far, tolerance) = (apart.shortest(), self.pair.task.tolerance);
        if far > tolerance {
            cell.open = Open { minima: cell.open.minima, ..Open::NOTHING };
        }
        if far > self.reach() || cell.open == Open::NOTHING {
            return self.record(far, Slack::NONE);
        }
        let Some(graph) = &target.graph else {
            if !self.drops_slanted(placed, target) {
                self.without_feet(cell, placed, target, true);
            }
            return;
        };

        // Only what lies in the sweep of the target's normals can hold a minimum or a meeting.
        let (speeds, forgiven) = (probe.speeds(), tolerance + self.kink * apart.longest());
        let narrowest = if target.is_surface() { target.speeds().min_element() } else { target.speeds().x };
        let rim =
            if cell.refinements > 0 { 0.0 } else { self.rim(narrowest.min(speeds.max_element())) } + self.point_size();
        let feet = graph.feet(&apart);
        let parts = match clip(&balls, bow, target, (graph, &feet), [forgiven, rim]) {
            Clipped::Beside(slack) => return self.record(far.max(slack), Slack::of_shift(slack)),
            Clipped::To(parts) => parts,
        };

        // The probe may overhang the target, as far as the target's polynomial carries on evenly.
        let reaches = balls.first.map(|tangent| (feet.guess * tangential(tangent.mid(), graph)).abs());
        let extent = ((feet.guess * tangential(place.origin, graph)).abs() + reaches[0] + reaches[1]).max_element();
        let is_even = extent.max(1.0) * feet.doubt < MODELLED_DOUBT;
        let is_near = extent < if probe.is_surface() { UNCLIPPED_PATCH } else { UNCLIPPED_CURVE };
        let is_worth = |part: Rectangle, share: f64| (part[1] - part[0]).min_element() < 2.0 * share;
        let worth = [is_worth(parts[0], PROBE_WORTH_CLIPPING), is_worth(parts[1], TARGET_WORTH_CLIPPING)];
        if (worth[0] || worth[1]) && !(is_even && is_near && cell.refinements == 0) {
            let [on_probe, on_target] = [0, 1].map(|k| if worth[k] { parts[k] } else { SQUARE });
            let (probe, target) = (within(cell.probe, on_probe), within(cell.target, on_target));
            self.record(far.max(rim), Slack::of_shift(rim));
            return self.waiting.push(Cell { probe, target, ..cell });
        }

        // A tangent of the probe that is never square to the target's normal.
        if graph.surface && !cell.open.meetings() {
            let spare = self.spare_slope(&balls.first[0], &graph.direction);
            let spare = spare.max(self.spare_slope(&balls.first[1], &graph.direction));
            if spare > 0.0 {
                return self.record(far, Slack::of_turn(spare / graph.direction.longest()));
            }
        }

        if feet.doubt < MODELLED_DOUBT && feet.focus < 0.0 {
            // Beyond a centre of curvature, a foot is a maximum along the target.
            return self.record(far, Slack::NONE);
        }

        let side = if let Geometry::Patch(patch) = self.pair.target { patch.side } else { 1.0 };
        let guessed = Guessed { surface: graph.surface, scale: graph.scale, side };

        if extent < MAX_EXTENT
            && is_even
            && model.fit_guessed(
                placed,
                target,
                (guessed, &feet),
                Grid::new(probe.is_surface(), cell.dense),
                cell.accuracy,
            )
        {
            return Stage::new(self, cell, model, speeds, forgiven).run();
        }

        if self.drops_slanted(placed, target) {
            return;
        }

        // A probe that is much longer than the target is halved. Otherwise the doubt is what stands in the way.
        let overhangs = DVec2::from(reaches.map(DVec2::max_element));
        if feet.doubt < MODELLED_DOUBT && overhangs.element_sum() > LONG_PROBE {
            return self.halve_probe(cell, speeds, longer_axis(overhangs));
        }
        self.with_doubtful_feet(cell, placed, target, (graph, &feet));
    }

    /// The target is a graph, but a point of the probe may have several feet on it.
    fn with_doubtful_feet(&mut self, cell: Cell, placed: Placed<'_>, target: Part<'_>, (graph, feet): (&Graph, &Feet)) {
        let Placed { part: probe, balls, .. } = placed;

        // If the probe's middle alone is in much less doubt, the probe spans too many gaps.
        let middle = Vector::new(balls.point.mid(), DVec3::ZERO).minus(target.jet.point);
        let focal = feet.focus.abs() < NEAR_FOCUS;
        if !focal && graph.feet(&middle).doubt < 0.5 * feet.doubt {
            let heights = balls.first.map(|tangent| tangent.longest() - tangential(tangent.mid(), graph).length());
            return self.halve_probe(cell, probe.speeds(), longer_axis(heights.into()));
        }
        self.without_feet(cell, placed, target, focal);
    }

    /// Drops a cell in which the line between the points is never square to some tangent, as it is at a minimum.
    fn drops_slanted(&mut self, Placed { part: probe, place, balls }: Placed<'_>, target: Part<'_>) -> bool {
        let apart = balls.point.minus(target.jet.point);
        let loose = Vector::new(apart.mid(), apart.radius() + self.pair.task.tolerance);
        let ways = [probe.ways().map(|way| way.turned(place)), target.ways()];
        let slanted = ways.as_flattened().iter().any(|way| self.is_sloped(way, &loose));
        if slanted {
            self.record(apart.shortest(), Slack::NONE);
        }
        slanted
    }

    /// Makes headway on a cell that cannot be modelled. Halving does not mend a target that is `singular`.
    fn without_feet(&mut self, mut cell: Cell, placed: Placed<'_>, target: Part<'_>, singular: bool) {
        let (probe, tolerance) = (placed.part, self.pair.task.tolerance);
        let far = placed.balls.point.minus(target.jet.point).shortest();

        // A patch that probes a curve cannot find it behind itself.
        let sound = probe.is_surface() == target.is_surface() || far > tolerance.max(-self.pair.task.gaps[0]);
        if let Some(list) =
            self.exchanged.as_mut().filter(|_| singular && sound && cell.open.minima && probe.as_graph().is_some())
        {
            list.push(Cell { open: Open { minima: true, ..Open::NOTHING }, ..cell });
            cell.open.minima = false;
            self.record(far, Slack::NONE);
            return self.waiting.extend(cell.open.meetings().then_some(cell));
        }

        // The two parts shrink together, the target across its roughness.
        let (speeds, lengths, axis) = (probe.speeds(), target.speeds(), target.roughest_axis());
        if speeds.max_element() > (2.0 * lengths.max_element()).max(self.point_size()) {
            self.halve(cell, Role::Probe, longer_axis(speeds));
        } else if lengths[axis] > self.point_size() {
            self.halve(cell, Role::Target, axis);
        } else if target.graph.is_some() && lengths[1 - axis] > self.point_size() {
            self.halve(cell, Role::Target, 1 - axis);
        } else {
            // What is left is a point, or a strip along a side at which the target stands still.
            descent::descend(self, &cell);
        }
    }
}

/// The part of a vector that lies along the target.
#[inline]
fn tangential(vector: DVec3, graph: &Graph) -> DVec2 {
    DVec2::new(vector.x, if graph.surface { vector.y } else { 0.0 })
}
