//! The last repairs of a shell that is declared closed, and still has free edges after sewing.
//!
//! A solid without an inside would call a buried body separated. So the shell is closed where there is only one
//! sensible way to do so, and is an error elsewhere.

use super::draft::{Draft, DraftFace, Given};
use super::notes::note;
use crate::carrier::Surface;
use crate::raw::{RawUse, ShellKind};
use crate::thresholds::{CRACKS, FLAT_RIM, RIM_STATIONS};
use crate::{Entity, SolidError};
use feeler_geom::{Canonical, DVec3, Form, Frame};
use std::collections::{BTreeMap, BTreeSet};

impl Draft {
    pub fn close_shells(&mut self) -> Result<(), SolidError> {
        let (mut set_apart, mut sewn) = (Vec::new(), Vec::new());
        let counts = self.use_counts();
        let is_torn = |face: &&DraftFace| face.loops.iter().flatten().any(|used| counts[used.edge] % 2 == 1);
        let torn: BTreeSet<usize> = self.faces.iter().filter(is_torn).map(|face| face.shell).collect();
        for shell in torn {
            let (id, kind) = self.shells[shell];
            if kind == ShellKind::Open || self.odd_edges(shell).is_empty() {
                continue;
            }

            // A flat hole has an exact repair, so that is tried first, and drawing a wider crack together last.
            if !self.cap_flat_holes(shell) {
                set_apart.extend(self.set_apart_spare_faces(shell));
            }
            let mut is_closed = self.odd_edges(shell).is_empty();
            for width in CRACKS {
                if !is_closed && self.sew_shell(shell, width * self.size) {
                    sewn.push(id);
                    is_closed = self.odd_edges(shell).is_empty();
                }
            }

            if !is_closed && !self.options.skip_bad_faces {
                let reason = "it is declared closed, but has a hole that cannot be mended, so it has no inside";
                return Err(SolidError::Topology { entity: Entity::Shell(id), reason });
            }
        }
        note(&mut self.warnings, "face", set_apart, "no part of its closed shell, and kept as a sheet");
        note(&mut self.warnings, "shell", sewn, "a crack of up to 1% of its size was sewn");
        Ok(())
    }

    /// The edges that the faces of a shell use an odd number of times, with those faces.
    fn odd_edges(&self, shell: usize) -> BTreeMap<usize, Vec<usize>> {
        let mut users = BTreeMap::<usize, Vec<usize>>::new();
        for (index, face) in self.faces.iter().enumerate().filter(|(_, face)| face.shell == shell) {
            face.loops.iter().flatten().for_each(|used| users.entry(used.edge).or_default().push(index));
        }
        users.retain(|_, faces| faces.len() % 2 == 1);
        users
    }

    /// Moves fins, inner walls and doubled faces to a sheet, if what remains is closed. Gives their ids.
    fn set_apart_spare_faces(&mut self, shell: usize) -> Vec<u64> {
        let mut odd = self.odd_edges(shell);
        let is_odd = |odd: &BTreeMap<usize, _>, face: &DraftFace| {
            face.loops.iter().flatten().next().is_some()
                && face.loops.iter().flatten().all(|used| odd.contains_key(&used.edge))
        };
        let own: Vec<usize> = (0..self.faces.len()).filter(|&face| self.faces[face].shell == shell).collect();
        let mut spare = Vec::new();
        // Of two copies, the later one goes.
        for &face in own.iter().rev() {
            if is_odd(&odd, &self.faces[face]) {
                self.faces[face].loops.iter().flatten().for_each(|used| drop(odd.remove(&used.edge)));
                spare.push(face);
            }
        }
        if !odd.is_empty() || spare.len() == own.len() {
            return Vec::new();
        }
        self.shells.push((self.shells[shell].0, ShellKind::Open));
        spare.iter().for_each(|&face| self.faces[face].shell = self.shells.len() - 1);
        spare.into_iter().map(|face| self.faces[face].id).collect()
    }

    /// Adds a face for each plane in which holes lie, if all of them are flat. Gives whether it did.
    fn cap_flat_holes(&mut self, shell: usize) -> bool {
        let (odd, slack) = (self.odd_edges(shell), FLAT_RIM * self.size);
        let Some(rims) = self.rims(&odd) else { return false };
        let mut caps: Vec<(Frame, Vec<Vec<RawUse>>)> = Vec::new();
        for rim in rims {
            let along = |used: &RawUse| {
                RIM_STATIONS.map(|at| self.edges[used.edge].at(if used.forward { at } else { 1.0 - at }))
            };
            let points: Vec<DVec3> = rim.iter().flat_map(along).collect();
            let spokes = points.windows(2).map(|pair| (pair[0] - points[0]).cross(pair[1] - points[0]));
            let Some(normal) = spokes.sum::<DVec3>().try_normalize() else { return false };
            let holds = |frame: &Frame, point: DVec3| frame.local_point(point).z.abs() <= slack;
            let frame = Frame::from_z_and_x(points[0], normal, DVec3::X);

            // A rim in the plane of its own face is the mouth of a missing bore or boss. A lid would be a guess.
            let is_level = |used: &RawUse| match self.faces[odd[&used.edge][0]].surface {
                Surface::Canonical(Canonical { frame: own, form: Form::Plane }) => {
                    points.iter().all(|&at| holds(&own, at))
                }
                _ => false,
            };
            if !points.iter().all(|&point| holds(&frame, point)) || rim.iter().any(is_level) {
                return false;
            }
            match caps.iter_mut().find(|cap| points.iter().all(|&point| holds(&cap.0, point))) {
                Some(cap) => cap.1.push(rim),
                None => caps.push((frame, vec![rim])),
            }
        }

        let id = self.shells[shell].0;
        self.caps += caps.len();
        self.faces.extend(caps.into_iter().map(|(frame, loops)| {
            let surface = Surface::Canonical(Canonical { frame, form: Form::Plane });
            DraftFace { id, surface, reversed: false, shell, loops, given: Given::Edges }
        }));
        true
    }

    /// The free edges as loops that run against their faces, unless they branch.
    fn rims(&self, odd: &BTreeMap<usize, Vec<usize>>) -> Option<Vec<Vec<RawUse>>> {
        let mut leaving = BTreeMap::new();
        for (&edge, faces) in odd {
            let &[face] = &faces[..] else { return None };
            let forward = !self.faces[face].loops.iter().flatten().find(|used| used.edge == edge)?.forward;
            if leaving.insert(self.edges[edge].vertices[usize::from(!forward)], RawUse { edge, forward }).is_some() {
                return None;
            }
        }
        let mut rims = Vec::new();
        while let Some((start, first)) = leaving.pop_first() {
            let mut rim = vec![first];
            loop {
                let last = rim[rim.len() - 1];
                match self.edges[last.edge].vertices[usize::from(last.forward)] {
                    end if end == start => break,
                    end => rim.push(leaving.remove(&end)?),
                }
            }
            rims.push(rim);
        }
        Some(rims)
    }
}
