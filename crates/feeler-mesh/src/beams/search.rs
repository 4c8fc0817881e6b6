//! The pairs of features whose beams may share a line.
//!
//! A test is a long chain of arithmetic on a node that is seldom in the cache. So this is no plain descent: it takes the
//! open pairs in batches, and fetches, tests and branches on each batch in a loop of its own, where many overlap.

use super::bounds::Bounds;
use super::{Beam, BeamNode, Beams, FAN_OUT, Link, Normals, WideBeam};
use crate::Mesh;
use crate::lanes::bits_below;
use crate::thresholds::LEVER_SHARE;
use fearless_simd::{Level, dispatch, f32x16, prelude::*, u32x16};
use feeler_geom::{DMat3, DVec3, Pose};
use glam::{Mat3A, Vec3, Vec3A};

/// The tests in a batch. Their nodes fit the first cache.
const BATCH: usize = 16;
/// Enough for four thousand million features.
const MAX_LEVELS: usize = 8;

/// The contacts that are wanted.
#[derive(Clone, Copy)]
pub(crate) struct Range {
    /// The greatest gap, and the greatest depth.
    pub cutoff: f64,
    pub depth: f64,
    /// The angle by which a normal may miss its cone.
    pub angle: f64,
    /// How far a point may be off its feature.
    pub tolerance: f64,
}

impl Range {
    fn normals(&self) -> Normals {
        if self.angle > 0.0 || self.depth > 0.0 { Normals::Blended } else { Normals::Strict }
    }
}

/// A test that is still to be made: of the beam in a slot of one mesh, against a node of the mesh `side`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Task {
    slot: u32,
    node: u32,
    side: u32,
}

/// Takes stored beams of one mesh to the axes and origin of the other, in the unit of the search.
#[derive(Clone, Copy)]
struct Map {
    rotation: Mat3A,
    offset: Vec3A,
    scale: f32,
}

impl Map {
    #[inline(always)]
    fn apply(&self, beam: &Beam) -> Beam {
        let turn = |vector: Vec3| self.rotation * Vec3A::from(vector);
        Beam {
            center: (turn(beam.center) * self.scale + self.offset).into(),
            x: turn(beam.x).into(),
            z: turn(beam.z).into(),
            half: beam.half * self.scale,
            cone: beam.cone,
        }
    }
}

impl<S: Simd> WideBeam<S> {
    #[inline(always)]
    fn scaled(self, simd: S, scale: f32) -> Self {
        let scale = f32x16::splat(simd, scale);
        Self { center: self.center * scale, half: self.half * scale, ..self }
    }

    /// Its width, a lever away.
    #[inline(always)]
    fn width(&self, lever: f32) -> f32x16<S> {
        (self.cone.x + self.cone.y).mul_add(lever, self.half.x + self.half.y)
    }
}

impl BeamNode {
    /// The lanes whose features are of a kind that can hold a contact with those of a link.
    #[inline(always)]
    fn partners_of<S: Simd>(&self, simd: S, link: Link) -> u32 {
        u32x16::load_array_ref(simd, &self.links).simd_lt(link.partners()).to_bitmask() as u32
    }
}

pub(crate) struct BeamSearch<'a> {
    beams: [&'a Beams; 2],
    /// `maps[k]` leads from the frame of mesh `k` into the other's.
    maps: [Map; 2],
    bounds: Bounds,
    /// A share of about how long the contacts are, which weighs an angle against a length.
    lever: f32,
}

impl<'a> BeamSearch<'a> {
    pub fn new([a, b]: [&'a Mesh; 2], b_in_a: Pose, range: Range) -> Self {
        let rotation = DMat3::from_quat(b_in_a.rotation());
        let between_origins = rotation * b.tree.origin + (b_in_a.translation() - a.tree.origin);
        let unit = a.tree.unit.max(b.tree.unit).max(0.5 * between_origins.length());
        let map = |mesh: &Mesh, rotation: DMat3, offset: DVec3| Map {
            rotation: rotation.as_mat3().into(),
            offset: (offset / unit).as_vec3a(),
            scale: (mesh.tree.unit / unit) as f32,
        };
        let back = rotation.transpose();
        let maps = [map(a, back, -(back * between_origins)), map(b, rotation, between_origins)];

        let (beams, apart) = ([a, b].map(|mesh| mesh.beams(range.normals())), maps[0].offset.length());
        let bounds =
            Bounds::new(range, unit, apart + beams[0].radius() * maps[0].scale + beams[1].radius() * maps[1].scale);
        Self { beams, maps, bounds, lever: bounds.cutoff.min(apart.max(0.5)) * LEVER_SHARE }
    }

    /// Visits the leaves of every pair of features that may hold a contact, and adds to `tests`. Returns false if that
    /// passed the budget first. `open` is a buffer.
    pub fn run(&self, open: &mut Vec<Task>, tests: &mut u64, budget: u64, visit: &mut dyn FnMut([u32; 2])) -> bool {
        open.clear();
        if let [Some(a), Some(b)] = self.beams.map(Beams::root) {
            open.push(Task { slot: a, node: b / FAN_OUT as u32, side: 1 });
        }
        dispatch!(Level::new(), simd => self.run_with(simd, open, tests, budget, visit));
        open.is_empty()
    }

    #[inline(always)]
    fn run_with<S: Simd>(
        &self,
        simd: S,
        open: &mut Vec<Task>,
        tests: &mut u64,
        budget: u64,
        visit: &mut dyn FnMut([u32; 2]),
    ) {
        let mut batch = [(Task::default(), Beam::default(), Link::NONE); BATCH];
        let mut outcomes = [(0, 0); BATCH];
        while !open.is_empty() && *tests <= budget {
            // The latest tasks are the deepest, so the stack stays short.
            let batch = &mut batch[..open.len().min(BATCH)];
            for (fetched, task) in batch.iter_mut().zip(open.drain(open.len().saturating_sub(BATCH)..)) {
                let own = task.other_side();
                let (beam, link) = self.beams[own].get(task.slot);
                *fetched = (task, self.maps[own].apply(&beam), link);
            }
            *tests += batch.len() as u64;

            // Find the children that may meet the beam, and those that are wider than it.
            for ((task, beam, link), outcome) in batch.iter().zip(&mut outcomes) {
                let side = 1 - task.other_side();
                let node = &self.beams[side].nodes[task.node as usize];
                let one = WideBeam::splat(simd, beam);
                let children = WideBeam::load(simd, node).scaled(simd, self.maps[side].scale);
                let kept = self.bounds.may_meet(simd, &one, &children).to_bitmask() as u32;
                let wider = children.width(self.lever).simd_gt(one.width(self.lever)).to_bitmask() as u32;
                *outcome = (kept & node.partners_of(simd, *link), wider);
            }

            for (&(task, _, link), &(kept, wider)) in batch.iter().zip(&outcomes) {
                if kept != 0 {
                    *tests += self.follow_up(task, link, [kept, wider], open, visit);
                }
            }
        }
    }

    /// Visits the pairs of features that a test has kept, and counts them. Of each other pair, the wider beam is to be
    /// opened, unless it is a feature's.
    #[inline(always)]
    fn follow_up(
        &self,
        task: Task,
        link: Link,
        [kept, wider]: [u32; 2],
        open: &mut Vec<Task>,
        visit: &mut dyn FnMut([u32; 2]),
    ) -> u64 {
        let (own, first) = (task.other_side(), task.node * FAN_OUT as u32);
        let links = &self.beams[1 - own].nodes[task.node as usize].links;
        let child = |lane: usize| Link(links[lane]).target();
        let opened = match (self.beams[own].is_feature(task.slot), self.beams[1 - own].is_feature(first)) {
            (true, true) => {
                for lane in bits_below::<FAN_OUT>(kept) {
                    visit(if own == 0 { [link.target(), child(lane)] } else { [child(lane), link.target()] });
                }
                return kept.count_ones().into();
            }
            (true, false) => kept,
            (false, true) => 0,
            (false, false) => wider,
        };

        for lane in bits_below::<FAN_OUT>(kept) {
            let reversed = Task { slot: first + lane as u32, node: link.target(), side: own as u32 };
            open.push(if opened >> lane & 1 != 0 { Task { node: child(lane), ..task } } else { reversed });
        }
        0
    }
}

impl Task {
    #[inline(always)]
    fn other_side(&self) -> usize {
        usize::from(self.side == 0)
    }
}

impl Beams {
    /// No feature is farther than this from the origin of the tree.
    fn radius(&self) -> f32 {
        self.root().map(|root| self.get(root).0).map_or(0.0, |root| root.center.length() + root.half.length())
    }
}

impl Mesh {
    /// Visits the leaves of the features whose beams may reach a point. Returns how many tests that took.
    pub(crate) fn features_facing(&self, point: DVec3, range: Range, visit: &mut dyn FnMut(u32)) -> u64 {
        let (beams, offset) = (self.beams(range.normals()), point - self.tree.origin);
        let Some(root) = beams.root() else { return 0 };
        let unit = self.tree.unit.max(0.5 * offset.length());
        let (center, scale) = ((offset / unit).as_vec3(), (self.tree.unit / unit) as f32);
        let bounds = Bounds::new(range, unit, center.length() + beams.radius() * scale);

        // A point is a vertex whose normals go every way.
        let point = Beam { center, x: Vec3::X, z: Vec3::Z, half: Vec3::ZERO, cone: Vec3::new(1.0, 1.0, -1.0) };
        let (mut stack, mut height, mut tests) = ([root / FAN_OUT as u32; FAN_OUT * MAX_LEVELS], 1, 0);
        while height > 0 {
            (height, tests) = (height - 1, tests + 1);
            let (node, holds_features) = (&beams.nodes[stack[height] as usize], stack[height] < beams.leaf_nodes);
            let kept = dispatch!(Level::new(), simd => {
                let children = WideBeam::load(simd, node).scaled(simd, scale);
                let kept = bounds.may_meet(simd, &WideBeam::splat(simd, &point), &children).to_bitmask() as u32;
                kept & node.partners_of(simd, Link::new(0, 0))
            });
            for target in bits_below::<FAN_OUT>(kept).map(|lane| Link(node.links[lane]).target()) {
                if holds_features {
                    visit(target);
                } else {
                    stack[height] = target;
                    height += 1;
                }
            }
        }
        tests
    }
}
