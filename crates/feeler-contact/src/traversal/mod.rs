//! The engine for any two boundaries: a front through their hierarchies, and the pair solvers at its leaves.
//!
//! Bodies with a rounding are searched by their cores, and the findings are moved out to their skins at the end.

mod collect;
mod creases;
mod crew;
mod cull;
mod facing;
mod follow;
mod overlap;
mod rings;
mod scattered;
mod search;

use crate::body::{Body, Engine, Findings, Known, Nearest, Request};
use crate::boundary::{Boundary, Scratch};
use crate::projection::project;
use crate::star::Star;
use crate::verdict::Leeway;
use crate::{Curvature, State};
use collect::{Closest, Collector};
use feeler_bvh::internal::{Bounds, Front, Level};
use feeler_geom::{DVec3, Frame, Pose};
use feeler_lmd::pieces::FLAT_SLOPE;

/// After a step of this share of the smaller body, a new front costs less than waking the old one.
const JUMP: f64 = 0.3;

#[derive(Default)]
pub struct Traversal {
    front: Front,
    /// What the slack on the front was proved for: crossings, depth and angle.
    proved_for: Option<(bool, f64, f64)>,
    /// The last nearest pair, with B's point in B's frame.
    last: Option<Closest>,
    anchors: overlap::Anchors,
    collector: Collector,
    crew: crew::Crew,
}

/// What is fixed during one frame.
pub(crate) struct Scene<'a> {
    bodies: [&'a dyn Boundary; 2],
    roots: [Bounds; 2],
    /// Where B stands in A, and the inverse.
    frames: [Frame; 2],
    request: &'a Request,
    /// The sum of the roundings.
    rounding: f64,
    /// The range of gaps between the cores in which contacts are wanted. The upper end is negative if none are.
    gaps: [f64; 2],
    /// What rounding adds to every tolerance.
    noise: f64,
    leeway: Leeway,
    level: Level,
}

impl<'a> Scene<'a> {
    fn new(a: &'a dyn Body, b: &'a dyn Body, b_in_a: Pose, request: &'a Request) -> Self {
        let bodies = [a.boundary(), b.boundary()];
        let roots = bodies.map(|body| *body.node(body.root(), &mut Scratch::default()).bounds);
        let (frame, rounding) = (Frame::from(b_in_a), bodies[0].skin_radius() + bodies[1].skin_radius());
        let extent = roots.iter().map(|root| root.obb.frame.origin.length() + root.radius()).sum::<f64>();
        let sizes = [0, 1].map(|k| 2.0 * (roots[k].radius() + bodies[k].skin_radius()));
        let size = if sizes[0].min(sizes[1]) > 0.0 {
            sizes[0].min(sizes[1])
        } else {
            sizes[0].max(sizes[1]).max(f64::MIN_POSITIVE)
        };
        let noise = 16.0 * f64::EPSILON * (extent + frame.origin.length());
        // A direction is off by the rounding of the coordinates over the size of a small feature.
        let flat_slope = (100.0 * noise / size).clamp(FLAT_SLOPE, 1e-5);
        Self {
            bodies,
            roots,
            frames: [frame, frame.inverse()],
            request,
            rounding,
            gaps: [(rounding - request.depth).min(0.0), request.cutoff.map_or(-1.0, |cutoff| cutoff + rounding)],
            noise,
            leeway: Leeway { flat_slope, quasi_slope: request.angle.sin(), size },
            level: if request.culling.simd { Level::new() } else { Level::baseline() },
        }
    }

    /// A point in A's frame as one of the bodies sees it.
    #[inline]
    fn seen_by(&self, body: usize, point: DVec3) -> DVec3 {
        if body == 0 { point } else { self.frames[1].point(point) }
    }

    /// A point of one of the bodies in A's frame.
    #[inline]
    fn placed(&self, body: usize, point: DVec3) -> DVec3 {
        if body == 0 { point } else { self.frames[0].point(point) }
    }

    /// Moves the minima from the cores to the skins, and drops those that are too deep.
    fn round_minima(&self, found: &mut Findings) {
        if self.rounding == 0.0 {
            return;
        }
        let radii = self.bodies.map(Boundary::skin_radius);
        for minimum in &mut found.minima {
            minimum.gap -= self.rounding;
            minimum.points =
                [minimum.points[0] + minimum.normal * radii[0], minimum.points[1] - minimum.normal * radii[1]];
            for (bend, radius) in minimum.curvatures.iter_mut().zip(radii) {
                let [along, across] = [bend.along, bend.across].map(|curvature| (curvature.recip() + radius).recip());
                *bend = Curvature { along, across, ..*bend };
            }
        }
        found.minima.retain(|minimum| minimum.gap >= -self.request.depth - minimum.slop);
    }
}

impl Traversal {
    fn start(&mut self, scene: &Scene<'_>, b_in_a: Pose) {
        let request = scene.request;
        let wanted = Some((request.range.is_some(), scene.gaps[0], request.angle));
        let smaller = usize::from(scene.roots[1].radius() <= scene.roots[0].radius());
        self.front.advance(b_in_a);
        let size = scene.roots[smaller].radius().max(0.02 * scene.roots[1 - smaller].radius());
        // The jump is measured about the smaller body, where it is least overstated.
        let center = scene.seen_by(1, scene.placed(smaller, scene.roots[smaller].obb.frame.origin));
        let jumped = self.front.last_shift(center, scene.roots[smaller].radius()) > JUMP * size;
        if std::mem::replace(&mut self.proved_for, wanted) != wanted || jumped || !request.culling.coherence {
            self.front.clear();
            (self.last, self.crew.load) = (None, 0);
        }
    }

    /// Gives the search a first pair of points, whose distance prunes it.
    fn seed(&mut self, scene: &Scene<'_>, range: f64) {
        if let Some(last) = self.last {
            let points = [last.points[0], scene.placed(1, last.points[1])];
            self.collector.offer(Closest { distance: points[0].distance(points[1]), points, ..last });
            if last.distance > scene.gaps[1] {
                search::solve_again(scene, &mut self.collector, last.leaves, false);
            }
        } else if range > 0.05 * scene.leeway.size || self.collector.buried.is_some() {
            let mut point = scene.placed(1, scene.roots[1].obb.frame.origin);
            let mut feet = [None; 2];
            let turns = if scene.roots[1].radius() == 0.0 { &[0, 1][..] } else { &[0, 1, 0][..] };
            for &body in turns {
                // A seed only prunes. Without one, the search covers the same leaves, and reports its own failures.
                let (own, work) = (scene.seen_by(body, point), &mut self.collector.work);
                feet[body] = project(scene.bodies[body], own, f64::INFINITY, work).unwrap_or(None);
                point = feet[body].map_or(point, |foot| scene.placed(body, foot.point));
            }
            if let [Some(a), Some(b)] = feet {
                self.collector.offer(Closest::new(
                    [a.point, scene.placed(1, b.point)],
                    [a.located, b.located],
                    [a.leaf, b.leaf],
                    scene,
                ));
            }
        }
    }

    fn nearest(&self, scene: &Scene<'_>) -> Option<Nearest> {
        let at_once = |state, point, sites| Nearest { distance: 0.0, state, points: [point; 2], sites, depth: None };
        if let Some((point, sites)) = self.collector.overlap {
            return Some(at_once(State::Overlapping, point, sites));
        }
        if let Some((point, sites, tolerance)) = self.collector.touch {
            return Some(at_once(
                if scene.rounding > tolerance { State::Overlapping } else { State::Touching },
                point,
                sites,
            ));
        }
        let touching = self.collector.closest.is_some_and(|closest| closest.distance <= closest.tolerance);
        if let Some((point, sites)) = self.collector.buried.filter(|_| !touching) {
            return Some(at_once(State::Overlapping, point, sites));
        }
        let Closest { distance, points: [a, b], sites, tolerance, .. } = self.collector.closest?;
        let (radii, way, gap) =
            (scene.bodies.map(Boundary::skin_radius), (b - a).normalize_or_zero(), distance - scene.rounding);
        if gap < -tolerance {
            return Some(at_once(State::Overlapping, a + (b - a) * (radii[0] / scene.rounding), sites));
        }
        let (distance, state) = if gap > tolerance { (gap, State::Separated) } else { (0.0, State::Touching) };
        Some(Nearest { distance, state, points: [a + way * radii[0], b - way * radii[1]], sites, depth: None })
    }
}

impl Engine for Traversal {
    fn run(&mut self, a: &dyn Body, b: &dyn Body, b_in_a: Pose, request: &Request, found: &mut Findings) {
        let scene = Scene::new(a, b, b_in_a, request);
        self.start(&scene, b_in_a);
        self.collector.begin(request.range.map_or(f64::NEG_INFINITY, |range| range + scene.rounding), request.budget);
        std::mem::swap(&mut self.collector.minima, &mut found.minima);
        if let Some(range) = request.range {
            self.anchors.check(&scene, &mut self.collector);
            if self.collector.overlap.is_none() {
                self.seed(&scene, range);
            }
        }
        if let Some(facing) = facing::Facing::new(&scene) {
            let nearest_only = Request { cutoff: None, ..*request };
            self.crew.search(&mut self.front, &Scene::new(a, b, b_in_a, &nearest_only), &mut self.collector);
            facing.collect(&scene, &mut self.collector);
        } else {
            self.crew.search(&mut self.front, &scene, &mut self.collector);
        }
        if self.collector.undecided && self.collector.overlap.is_none() {
            self.collector.leave(0.0);
        }
        found.unsearched = self.collector.unfinished.map(|far| (far - scene.rounding).max(0.0));
        if request.range.is_some() {
            self.collector.include_closest(&scene);
            found.nearest = self.nearest(&scene);
        }
        self.last = self
            .collector
            .closest
            .map(|last| Closest { points: [last.points[0], scene.seen_by(1, last.points[1])], ..last });
        std::mem::swap(&mut self.collector.minima, &mut found.minima);
        found.work = self.collector.work;
        scene.round_minima(found);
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
        let scene = Scene::new(a, b, b_in_a, request);
        self.collector.begin(f64::NEG_INFINITY, request.budget);
        std::mem::swap(&mut self.collector.minima, &mut found.minima);
        follow::follow(&scene, &mut self.collector, known);
        std::mem::swap(&mut self.collector.minima, &mut found.minima);
        found.work = self.collector.work;
        scene.round_minima(found);
    }

    fn reserve(&mut self) {
        self.collector.stars.iter_mut().for_each(Star::reserve);
    }

    fn reshaped(&mut self, a: &dyn Body, b: &dyn Body) -> bool {
        (self.proved_for, self.last) = (None, None);
        self.anchors.clear();
        a.engine(b).is_none()
    }
}
