//! The choice, among the ways to describe one surface, of that which suits its face.

use super::draft::{Draft, DraftFace};
use super::recognise;
use crate::carrier::{Curve, Surface};
use crate::model::Edge;
use crate::thresholds::{
    BETTER_FIT, CLEAR_OF_POLE, CURVE_SAMPLES, HORN, LEAST_TAPER, MAX_UNCERTAINTY, NO_MAJOR_RADIUS, POLE_AT_END,
    POLE_CANDIDATES, RESOLUTION, SAME_AXIS, THROUGH_POLE,
};
use crate::trim::{Chart, Slack};
use feeler_geom::{Canonical, DVec2, DVec3, Form, Frame};
use rayon::prelude::*;
use std::collections::BTreeMap;

impl Draft {
    /// Puts each face on the sheet of its surface where its edges lie, and the poles of spheres away from edges.
    pub fn fit_surfaces(&mut self) {
        let (edges, resolution) = (&self.edges, self.resolution);
        let tolerance = resolution.max(self.uncertainty.min(MAX_UNCERTAINTY * self.size));
        self.faces.par_iter_mut().with_min_len(16).for_each(|face| match &face.surface {
            Surface::Canonical(canonical) => fit_canonical(*canonical, face, edges, tolerance),
            Surface::Spline(spline) => {
                if let Some(plane) = recognise::plane(spline, resolution) {
                    face.surface = Surface::Canonical(plane);
                }
            }
        });
    }

    /// Puts a vertex wherever an edge passes through a pole of its face, so that poles are only ever at ends.
    pub fn split_at_poles(&mut self) {
        let edges = &self.edges;
        let passages = |face: &DraftFace| {
            let mut found = Vec::new();
            if !matches!(
                face.surface,
                Surface::Canonical(Canonical { form: Form::Sphere { .. } | Form::Cone { .. }, .. })
            ) {
                let own = face.loops.iter().flatten().map(|used| &edges[used.edge]);
                for pole in Chart::for_edges(&face.surface, Slack::USUAL, own).poles {
                    for used in face.loops.iter().flatten() {
                        let edge = &edges[used.edge];
                        let ((t, miss), length) = (edge.nearest(pole.point), edge.rough_length());
                        let inner = [0.0, 1.0]
                            .iter()
                            .all(|&end| edge.at(end).distance(pole.point) > POLE_AT_END * length + 4.0 * pole.spread);
                        found.extend(
                            (inner && miss <= THROUGH_POLE * length + 2.0 * pole.spread).then_some((used.edge, t)),
                        );
                    }
                }
            }
            found
        };
        let passages: Vec<(usize, f64)> = self.faces.par_iter().with_min_len(16).flat_map_iter(passages).collect();
        let mut cuts = BTreeMap::<usize, Vec<_>>::new();
        for (edge, t) in passages {
            let vertex = self.add_vertex(self.edges[edge].id, self.edges[edge].curve.point(t));
            cuts.entry(edge).or_default().push((t, vertex));
        }
        self.split(cuts);
    }
}

/// No point of the surface moves by more than `tolerance`, unless the face's own edges show the file to be that far off.
fn fit_canonical(mut canonical: Canonical, face: &mut DraftFace, edges: &[Edge], tolerance: f64) {
    let frame = canonical.frame;
    let own = || face.loops.iter().flatten().map(|used| &edges[used.edge]);
    let misfit = |form: Form| {
        let chart = Chart::new(&Surface::Canonical(Canonical { frame, form }), Slack::USUAL);
        own().flat_map(|edge| [0.2, 0.7].map(|at| chart.project(edge.at(at), DVec2::ZERO, 0.0).off)).sum::<f64>()
    };
    let mut turned = false;
    canonical.form = match canonical.form {
        Form::Cone { radius, sin, .. } if sin.abs() <= LEAST_TAPER => Form::Cylinder { radius },
        // The other nappe has the same `du × dv`.
        Form::Cone { radius, sin, cos } => {
            let beyond_apex =
                own().map(|edge| radius * cos + frame.local_point(edge.at(0.4)).z * sin).sum::<f64>() < 0.0;
            if beyond_apex { Form::Cone { radius: -radius, sin: -sin, cos } } else { canonical.form }
        }
        Form::Torus { major, minor } if major.abs() <= NO_MAJOR_RADIUS * minor => Form::Sphere { radius: minor },
        // Where the radius of the parametrisation is negative, `du × dv` points at the core.
        Form::Torus { major, minor } => {
            let other = Form::Torus { major: -major, minor };
            let only_other = major <= tolerance - minor;
            turned = only_other
                || (major < minor - tolerance
                    && misfit(other) < BETTER_FIT * misfit(canonical.form) - RESOLUTION * minor);
            let major = if turned { -major } else { major };

            // A torus whose radii differ misses its centre by that difference. If an edge gets there all the same, the
            // radii are rounded values of one.
            let miss = (major - minor).abs();
            let at_centre = |edge: &Edge| edge.nearest(frame.origin).1 <= 0.5 * miss;
            let horn = miss <= tolerance || (miss <= HORN * minor && own().any(at_centre));
            Form::Torus { major: if horn { minor } else { major }, minor }
        }
        form => form,
    };
    if let Form::Sphere { .. } = canonical.form {
        let mut counts = BTreeMap::<usize, usize>::new();
        face.loops.iter().flatten().for_each(|used| *counts.entry(used.edge).or_default() += 1);
        let borders: Vec<&Edge> =
            counts.iter().filter(|(_, count)| **count == 1).map(|(&edge, _)| &edges[edge]).collect();
        canonical.frame = clear_frame(frame, &borders);
    }
    face.reversed ^= turned;
    face.surface = Surface::Canonical(canonical);
}

/// A frame for a sphere whose poles are well away from the edges.
fn clear_frame(frame: Frame, borders: &[&Edge]) -> Frame {
    let axis_of = |edge: &&Edge| if let Curve::Circle(circle) = &edge.curve { Some(circle.frame.z) } else { None };
    if borders.iter().all(|edge| axis_of(edge).is_some_and(|axis| axis.cross(frame.z).length() < SAME_AXIS)) {
        return frame;
    }
    let samples = borders
        .iter()
        .flat_map(|edge| edge.curve.stations(edge.range, CURVE_SAMPLES).into_iter().map(|t| edge.curve.point(t)));
    let directions: Vec<DVec3> = samples.map(|point| (point - frame.origin).normalize_or_zero()).collect();
    let nearness = |axis: DVec3| directions.iter().map(|direction| direction.dot(axis).abs()).fold(0.0, f64::max);
    if nearness(frame.z) < CLEAR_OF_POLE {
        return frame;
    }
    let spiral = (0..POLE_CANDIDATES).map(|k| {
        let height = (f64::from(k) + 0.5) / f64::from(POLE_CANDIDATES);
        frame.vector((DVec2::from_angle(2.4 * f64::from(k) + 0.3) * (1.0 - height * height).sqrt()).extend(height))
    });
    let candidates = borders.iter().take(4).filter_map(axis_of).chain(spiral).map(|axis| (nearness(axis), axis));
    let axis = candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(frame.z, |best| best.1);
    Frame::from_z_and_x(frame.origin, axis.normalize(), frame.x)
}
