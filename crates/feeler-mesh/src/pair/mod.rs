//! Mesh against mesh: the nearest pair, the state, and every local minimum (Johnson 10 to 12).
//!
//! Everything is worked out in A's frame.

mod descent;
mod flush;
mod follow;
mod itself;
mod minima;
pub mod near_list;
mod overlap;
mod sheets;
mod ties;
mod verify;

pub(crate) use itself::self_engine;
pub use itself::{self_contacts, self_tracker};

use crate::Mesh;
use crate::beams::{BeamSearch, Range, Task};
use crate::mesh::Placed;
use crate::shape::as_mesh;
use crate::shape::element::Element;
use crate::thresholds::{
    BEAM_FRAMES, CLEAR_SLOPE, DESCENT_STEPS, NARROW_PATIENCE, ROUND_OFF, WARM_STEPS, WIDE_PAIR, WIDE_PATIENCE,
};
use crate::tree::{Facing, Focus, PairSearch, Supports};
use descent::Closest;
use feeler_contact::State;
use feeler_contact::backend::{Body, Engine, Findings, Known, Nearest, Request, Site, Star};
use feeler_geom::{DVec3, Pose};
use minima::ElementSolver;

/// What is fixed during one frame.
pub(crate) struct MeshPair<'a> {
    meshes: [Placed<'a>; 2],
    b_in_a: Pose,
    /// The error of a computed length.
    round_off: f64,
    /// Meshes that come this close touch.
    tolerance: f64,
}

impl<'a> MeshPair<'a> {
    fn new(a: &'a Mesh, b: &'a Mesh, b_in_a: Pose) -> Self {
        let round_off = ROUND_OFF * (a.magnitude() + b.magnitude() + b_in_a.translation().abs().max_element());
        let meshes = [Placed::new(a, Pose::IDENTITY), Placed::new(b, b_in_a)];
        Self { meshes, b_in_a, round_off, tolerance: a.tolerance() + b.tolerance() + round_off }
    }

    fn search(&self) -> PairSearch<'a> {
        PairSearch::new(&self.meshes[0].mesh.tree, &self.meshes[1].mesh.tree, self.b_in_a)
    }

    /// A search that leaves out what cannot hold a contact, and how far it must reach.
    fn search_for_minima(&self, request: &Request, cutoff: f64, two_sided: bool) -> (PairSearch<'a>, f64) {
        let facing = Facing { angle: request.angle + CLEAR_SLOPE, two_sided, depth: request.depth + self.tolerance };
        let search = if request.culling.cones { self.search().facing(facing) } else { self.search() };
        (search, cutoff.max(request.depth) + self.tolerance)
    }

    #[inline(always)]
    fn corners(&self, mesh: usize, triangle: u32) -> [DVec3; 3] {
        if mesh == 0 { self.meshes[0].mesh.surface.corners(triangle) } else { self.meshes[1].corners(triangle) }
    }

    /// The position of a corner.
    #[inline(always)]
    fn point(&self, mesh: usize, corner: u32) -> DVec3 {
        let point = self.meshes[mesh].mesh.surface.point(corner);
        if mesh == 0 { point } else { self.meshes[1].place(point) }
    }

    /// A point as one of the meshes sees it.
    #[inline(always)]
    fn seen_by(&self, mesh: usize, point: DVec3) -> DVec3 {
        if mesh == 0 { point } else { self.meshes[1].rotation.mul_transpose_vec3(point - self.meshes[1].translation) }
    }

    /// A direction as one of the meshes sees it.
    #[inline(always)]
    fn turned_for(&self, mesh: usize, vector: DVec3) -> DVec3 {
        if mesh == 0 { vector } else { self.meshes[1].rotation.mul_transpose_vec3(vector) }
    }

    fn site(&self, mesh: usize, element: Element, point: DVec3) -> Site {
        self.meshes[mesh].mesh.surface.site(element, self.seen_by(mesh, point))
    }

    fn nearest(&self, closest: &Closest) -> Nearest {
        let (points, elements) = (closest.points(), closest.elements());
        let (distance, sites) = (closest.distance(), [0, 1].map(|k| self.site(k, elements[k], points[k])));
        let (distance, state) =
            if distance > self.tolerance { (distance, State::Separated) } else { (0.0, State::Touching) };
        Nearest { distance, state, points, sites, depth: None }
    }
}

pub(crate) struct MeshEngine {
    /// The triangles of the last nearest pair.
    last: Option<[u32; 2]>,
    stars: [Star; 2],
    supports: Supports,
    tasks: Vec<Task>,
    /// For how many more frames the beams go first.
    beam_frames: u32,
}

impl MeshEngine {
    pub fn new(a: &Mesh, b: &Mesh) -> Self {
        let mut engine = Self {
            last: None,
            stars: Default::default(),
            supports: Supports::default(),
            tasks: Vec::new(),
            beam_frames: 0,
        };
        engine.make_room([a, b]);
        engine
    }

    fn make_room(&mut self, meshes: [&Mesh; 2]) {
        for (star, mesh) in self.stars.iter_mut().zip(meshes) {
            star.clear();
            star.rays.reserve(2 * mesh.surface.largest_star);
            star.fans.reserve(2 * mesh.surface.largest_star);
        }
    }

    /// Finds the nearest pair and the state. Returns the pair if the meshes are separated.
    fn find_nearest(
        &mut self,
        pair: &MeshPair<'_>,
        request: &Request,
        range: f64,
        found: &mut Findings,
    ) -> Option<Closest> {
        // A body within another meets none of its triangles.
        if let Some(inside) = overlap::contained(pair) {
            found.nearest = Some(inside);
            return None;
        }

        // The last nearest pair, walked downhill, gives the first reach and the plane that rules out most of the rest.
        let start = self.last.filter(|_| request.culling.coherence);
        let mut best = Closest::new(pair, start.unwrap_or(pair.meshes.map(|placed| placed.mesh.any_triangle())));
        // From an arbitrary pair the walk is long, and ends nowhere in particular.
        if start.is_some() {
            best = descent::descend(pair, best, WARM_STEPS, &mut found.work.solves);
        }
        let aim = |best: &Closest, focus: &mut Focus| {
            focus.reach = (best.distance() - request.accuracy).min(range).max(pair.tolerance);
            focus.axis = if best.distance() > pair.tolerance { best.direction() } else { DVec3::ZERO };
        };
        self.supports.enough = None;
        let mut focus =
            Focus { budget: request.budget, supports: std::mem::take(&mut self.supports), ..Focus::within(0.0) };
        let mut visits = 0;
        aim(&best, &mut focus);

        // Each nearer pair narrows the search, and a proof of an overlap ends it.
        let mut overlap = None;
        let solves = &mut found.work.solves;
        found.unsearched = pair.search().run(&mut focus, &mut |a, b, focus| {
            if pair.meshes[0].mesh.surface.is_buried(a) || pair.meshes[1].mesh.surface.is_buried(b) {
                return;
            }
            let here = Closest::new(pair, [a, b]);
            if request.yes_or_no && here.distance() <= range.max(pair.tolerance) {
                best = here;
                return focus.stop();
            }
            if here.distance() <= pair.tolerance {
                overlap = overlap::examine(pair, &here);
            }
            visits += 1;
            if visits > ties::patience(pair) && ties::level_out(pair, &here, best.distance(), &mut focus.supports) {
                visits = 0;
            }
            if overlap.is_some() {
                focus.stop();
            } else if here.between.distance_sq < best.between.distance_sq {
                best = descent::descend(pair, here, DESCENT_STEPS, solves);
                aim(&best, focus);
            }
        });

        found.work.tests += focus.tests;
        (self.last, self.supports) = (Some(best.triangles), focus.supports);
        let in_range = best.distance() <= range.max(pair.tolerance);
        found.nearest = overlap.or_else(|| in_range.then(|| pair.nearest(&best)));
        found.nearest.is_some_and(|nearest| nearest.state == State::Separated).then_some(best)
    }

    /// Finds the minima: by the trees of boxes where that is quick, and else by the beams. Both find the same.
    fn find_minima(
        &mut self,
        pair: &MeshPair<'_>,
        request: &Request,
        cutoff: f64,
        closest: Option<Closest>,
        found: &mut Findings,
    ) {
        let meshes = pair.meshes.map(|placed| placed.mesh);
        let two_sided = meshes.iter().any(|mesh| mesh.has_sheet || !mesh.folds().is_empty());
        let (search, reach) = pair.search_for_minima(request, cutoff, two_sided);
        let budget = request.budget.saturating_sub(found.work.steps());

        // The beams need the cones, and a mesh that keeps its shape.
        let patience = if !request.culling.cones || meshes.iter().any(|mesh| mesh.is_deformed) {
            u64::MAX
        } else if reach > WIDE_PAIR * 2.0 * meshes[0].tree.unit.max(meshes[1].tree.unit) {
            WIDE_PATIENCE
        } else {
            NARROW_PATIENCE + (meshes[0].facets.len() + meshes[1].facets.len()) as u64
        };
        let mut solver = ElementSolver::new(pair, request, &mut self.stars, &mut found.minima);
        let mut focus = Focus { budget: budget.min(patience), ..Focus::within(reach) };

        let mut unsearched = Some(0.0);
        if self.beam_frames == 0 || patience >= budget || !request.culling.coherence {
            // Where the meshes are apart, the plane between the nearest points rules out most of what is beyond the
            // cut-off.
            focus.axis = closest.map_or(DVec3::ZERO, |closest| closest.direction());
            unsearched = search.run(&mut focus, &mut |a, b, _| solver.triangles([a, b]));
            self.beam_frames = if unsearched.is_some() { BEAM_FRAMES } else { 0 };
        } else {
            self.beam_frames -= 1;
        }

        if unsearched.is_some() && patience < budget {
            solver.minima.clear();
            let range = Range { cutoff, depth: request.depth, angle: request.angle, tolerance: pair.tolerance };
            let mut visit =
                |leaves: [u32; 2]| _ = solver.named([Element::of_leaf(leaves[0]), Element::of_leaf(leaves[1])]);
            let complete =
                BeamSearch::new(meshes, pair.b_in_a, range).run(&mut self.tasks, &mut focus.tests, budget, &mut visit);
            unsearched = unsearched.filter(|_| !complete);
        }

        closest.filter(|_| request.accuracy == 0.0).inspect(|closest| solver.include(closest));
        found.work.tests += focus.tests;
        found.unsearched = found.unsearched.into_iter().chain(unsearched).reduce(f64::min);
    }
}

impl Engine for MeshEngine {
    fn run(&mut self, a: &dyn Body, b: &dyn Body, b_in_a: Pose, request: &Request, found: &mut Findings) {
        let (Some(a), Some(b)) = (as_mesh(a), as_mesh(b)) else { return };
        let pair = MeshPair::new(a, b, b_in_a);
        let closest = request.range.and_then(|range| self.find_nearest(&pair, request, range, found));
        let Some(cutoff) = request.cutoff else { return };
        if closest
            .is_some_and(|closest| closest.distance() - request.accuracy > cutoff.max(request.depth) + pair.tolerance)
        {
            return;
        }
        self.find_minima(&pair, request, cutoff, closest, found);
    }

    fn follow(
        &mut self,
        a: &dyn Body,
        b: &dyn Body,
        b_in_a: Pose,
        request: &Request,
        known: &[Known],
        found: &mut Findings,
    ) {
        let (Some(a), Some(b)) = (as_mesh(a), as_mesh(b)) else { return };
        let pair = MeshPair::new(a, b, b_in_a);
        let mut solver = ElementSolver::new(&pair, request, &mut self.stars, &mut found.minima);
        known.iter().for_each(|known| solver.follow(known, &mut found.work.solves));
    }

    fn reshaped(&mut self, a: &dyn Body, b: &dyn Body) -> bool {
        let (Some(a), Some(b)) = (as_mesh(a), as_mesh(b)) else { return false };
        self.last = self.last.filter(|last| a.has_triangle(last[0]) && b.has_triangle(last[1]));
        self.make_room([a, b]);
        true
    }
}
