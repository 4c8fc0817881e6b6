//! Two free elastic bodies in penalty contact, stepped by central differences. This is all that uses Feeler.

use crate::brute::Surface;
use crate::elastic::Body;
use feeler_nodal::{DVec3, Mesh, NodeTracker, Pose, Shape, Support};
use std::time::{Duration, Instant};

pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy)]
pub enum Search {
    Feeler,
    BruteForce,
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub search: Search,
    pub time_step: f64,
    /// Of the spring at each node, in N/m.
    pub penalty: f64,
    /// More than a node sinks in.
    pub reach: f64,
}

/// A node that has sunk into a triangle of the other body.
struct Pressed {
    node: usize,
    gap: f64,
    normal: DVec3,
    vertices: [usize; 3],
    weights: [f64; 3],
}

/// The state at the start of a step.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub kinetic: f64,
    /// In the bricks and in the penalty springs.
    pub stored: f64,
    pub pressed: usize,
    pub deepest: f64,
    pub search: Duration,
}

pub struct World {
    pub bodies: [Body; 2],
    settings: Settings,
    skins: [Shape; 2],
    /// For the nodes of each body against the other.
    trackers: [NodeTracker; 2],
}

impl World {
    pub fn new(bodies: [Body; 2], settings: Settings) -> Outcome<Self> {
        let skin = |body: &Body| Mesh::new(body.positions.clone(), body.triangles()).map(Shape::from);
        let (skins, tracker) = ([skin(&bodies[0])?, skin(&bodies[1])?], NodeTracker::new(settings.reach)?);
        Ok(Self { bodies, settings, skins, trackers: [tracker.clone(), tracker] })
    }

    /// For each body, its nodes that are inside the other.
    fn search(&mut self) -> Outcome<[Vec<Pressed>; 2]> {
        for (skin, body) in self.skins.iter_mut().zip(&self.bodies) {
            Mesh::of_mut(skin).ok_or("a skin is a mesh")?.set_vertices(&body.positions)?;
        }
        let mut pressed = [Vec::new(), Vec::new()];
        for (side, pressed) in pressed.iter_mut().enumerate() {
            let (mesh, other) = (Mesh::of(&self.skins[side]).ok_or("a skin is a mesh")?, &self.skins[1 - side]);
            for contact in self.trackers[side].contacts(mesh, Pose::IDENTITY, other, Pose::IDENTITY)? {
                if let (true, Support::Facet { vertices, weights, .. }) = (contact.gap < 0.0, &contact.support) {
                    let (node, gap, normal) = (contact.node, contact.gap, contact.normal);
                    pressed.push(Pressed { node, gap, normal, vertices: *vertices, weights: *weights });
                }
            }
        }
        Ok(pressed)
    }

    fn search_by_brute_force(&self) -> [Vec<Pressed>; 2] {
        let triangles = self.bodies.each_ref().map(Body::triangles);
        let surfaces =
            [0, 1].map(|side| Surface { vertices: &self.bodies[side].positions, triangles: &triangles[side] });
        [0, 1].map(|side| {
            let found = surfaces[side].nodes_against(&surfaces[1 - side], self.settings.reach, false).into_iter();
            let sunk = found.map(|(node, foot)| {
                let vertices = triangles[1 - side][foot.triangle].map(|vertex| vertex as usize);
                Pressed { node, gap: foot.gap, normal: foot.normal, vertices, weights: foot.weights }
            });
            sunk.collect()
        })
    }

    pub fn step(&mut self) -> Outcome<Sample> {
        let (Settings { time_step, penalty, .. }, clock) = (self.settings, Instant::now());
        let pressed = match self.settings.search {
            Search::Feeler => self.search()?,
            Search::BruteForce => self.search_by_brute_force(),
        };
        let mut sample = Sample { search: clock.elapsed(), ..Sample::default() };

        // A spring pushes each sunk node out, and the corners of its triangle share the reaction.
        let mut forces = self.bodies.each_ref().map(|body| vec![DVec3::ZERO; body.positions.len()]);
        for (side, pressed) in pressed.iter().enumerate() {
            for &Pressed { node, gap, normal, vertices, weights } in pressed {
                let force = normal * (-penalty * gap);
                forces[side][node] += force;
                vertices.iter().zip(weights).for_each(|(&vertex, weight)| forces[1 - side][vertex] -= force * weight);
                sample.stored += 0.5 * penalty * gap * gap;
                (sample.pressed, sample.deepest) = (sample.pressed + 1, sample.deepest.max(-gap));
            }
        }

        // The velocities lag by half a step, so the kinetic energy is taken amid their change.
        for (body, forces) in self.bodies.iter_mut().zip(&mut forces) {
            sample.stored += body.add_elastic_forces(forces);
            let half_kick = |body: &mut Body| {
                let nodes = body.velocities.iter_mut().zip(&*forces).zip(&body.masses);
                nodes.for_each(|((velocity, &force), mass)| *velocity += force * (0.5 * time_step / mass));
            };
            half_kick(body);
            sample.kinetic += body.kinetic_energy();
            half_kick(body);
            body.positions
                .iter_mut()
                .zip(&body.velocities)
                .for_each(|(place, &velocity)| *place += velocity * time_step);
        }
        Ok(sample)
    }
}
