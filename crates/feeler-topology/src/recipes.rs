//! Descriptions of solids of revolution and of polyhedra. Ids count from 1 within each kind of entity.

use crate::carrier::{Curve, Surface};
use crate::raw::{RawEdge, RawFace, RawLoop, RawShell, RawSolid, RawUse, RawVertex, ShellKind};
use crate::{Entity, SolidError};
use feeler_geom::{Canonical, Circle, DVec2, DVec3, Form, Frame, Line};
use std::collections::HashMap;

impl RawSolid {
    /// A description with one shell, and no vertices or edges yet.
    pub fn of_faces(kind: ShellKind, faces: Vec<RawFace>) -> Self {
        Self { id: 1, shells: vec![RawShell { id: 1, kind, faces }], ..Self::default() }
    }

    fn add_vertex(&mut self, point: DVec3) -> usize {
        self.vertices.push(RawVertex { id: self.vertices.len() as u64 + 1, point });
        self.vertices.len() - 1
    }

    fn add_edge(&mut self, curve: Curve, vertices: [usize; 2]) -> usize {
        self.edges.push(RawEdge { id: self.edges.len() as u64 + 1, curve, vertices, same_sense: true });
        self.edges.len() - 1
    }

    fn add_face(&mut self, surface: Canonical, same_sense: bool, loops: Vec<RawLoop>) {
        let faces = &mut self.shells[0].faces;
        faces.push(RawFace { id: faces.len() as u64 + 1, surface: Surface::Canonical(surface), same_sense, loops });
    }

    /// The solid that a closed profile sweeps round the z axis.
    ///
    /// Each entry is a corner, as (distance from the axis, height), and the angle through which the side from there to the
    /// next corner turns: 0 for a line, positive for an arc that turns left. The profile runs anticlockwise.
    pub fn revolution(profile: &[(DVec2, f64)]) -> Self {
        let mut raw = Self::of_faces(ShellKind::Closed, Vec::new());
        let at_height = |z: f64| Frame { origin: DVec3::Z * z, ..Frame::IDENTITY };
        let mut rim = |corner: DVec2| {
            let vertex = raw.add_vertex(DVec3::new(corner.x, 0.0, corner.y));
            raw.add_edge(Curve::Circle(Circle { frame: at_height(corner.y), radius: corner.x }), [vertex; 2])
        };
        let rims: Vec<Option<usize>> =
            profile.iter().map(|&(corner, _)| (corner.x != 0.0).then(|| rim(corner))).collect();
        for (index, &(from, turn)) in profile.iter().enumerate() {
            let next = (index + 1) % profile.len();
            let (to, chord) = (profile[next].0, profile[next].0 - from);
            let (height, form, same_sense) = if turn != 0.0 {
                let center = from.midpoint(to) + chord.perp() * (0.5 / (0.5 * turn).tan());
                (center.y, Form::Torus { major: center.x, minor: center.distance(from) }, turn > 0.0)
            } else if from.x == 0.0 && to.x == 0.0 {
                continue;
            } else if chord.y == 0.0 {
                (from.y, Form::Plane, chord.x < 0.0)
            } else if chord.x == 0.0 {
                (0.0, Form::Cylinder { radius: from.x }, chord.y > 0.0)
            } else {
                let slant = chord.normalize() * chord.y.signum();
                (from.y, Form::Cone { radius: from.x, sin: slant.x, cos: slant.y }, chord.y > 0.0)
            };
            let bound =
                |(rim, forward): (Option<usize>, bool)| Some(RawLoop::Edges(vec![RawUse { edge: rim?, forward }]));
            let loops = [(rims[index], true), (rims[next], false)].into_iter().filter_map(bound).collect();
            raw.add_face(Canonical { frame: at_height(height), form }, same_sense, loops);
        }
        raw
    }

    /// The solid bounded by flat polygons, each a list of indices of points that runs anticlockwise as seen from outside.
    pub fn polyhedron(points: &[DVec3], polygons: &[Vec<usize>]) -> Result<Self, SolidError> {
        let mut raw = Self::of_faces(ShellKind::Closed, Vec::new());
        for &point in points {
            raw.add_vertex(point);
        }
        let mut edges = HashMap::new();
        for (index, polygon) in polygons.iter().enumerate() {
            let flaw = |reason| SolidError::Topology { entity: Entity::Face(index as u64 + 1), reason };
            if polygon.len() < 3 || polygon.iter().any(|&corner| corner >= points.len()) {
                return Err(flaw("it has fewer than three corners, or one that does not exist"));
            }
            let sides = || (0..polygon.len()).map(|i| [polygon[i], polygon[(i + 1) % polygon.len()]]);
            let origin = points[polygon[0]];
            let area: DVec3 = sides().map(|[a, b]| (points[a] - origin).cross(points[b] - origin)).sum();
            let normal = area.try_normalize().ok_or(flaw("it has no area"))?;
            let mut use_of = |[a, b]: [usize; 2]| {
                let ends = [a.min(b), a.max(b)];
                let direction = (points[ends[1]] - points[ends[0]]).normalize_or(DVec3::X);
                let line = Curve::Line(Line { origin: points[ends[0]], direction });
                RawUse { edge: *edges.entry(ends).or_insert_with(|| raw.add_edge(line, ends)), forward: a < b }
            };
            let bound = RawLoop::Edges(sides().map(&mut use_of).collect());
            let frame = Frame::from_z_and_x(origin, normal, points[polygon[1]] - origin);
            raw.add_face(Canonical { frame, form: Form::Plane }, true, vec![bound]);
        }
        Ok(raw)
    }
}
