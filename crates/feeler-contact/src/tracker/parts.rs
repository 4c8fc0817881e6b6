//! From two shapes to the pairs of their parts, nearest first, each with an engine that is kept while it is in use.

use crate::body::{Body, Engine, Findings, Known, Nearest, Request};
use crate::manifold::Placed;
use crate::thresholds::parts::{RESERVED_PAIRS, REST};
use crate::traversal::Traversal;
use crate::{Contact, Gap, Shape, State, Work};
use feeler_bvh::{BestFirst, PairStep, Side, Tree, Visitor, box_gap};
use feeler_geom::{Frame, Pose};
use std::collections::BTreeMap;

struct Slot {
    engine: Box<dyn Engine>,
    last_used: u64,
}

#[derive(Default)]
pub(super) struct PartSearch {
    engines: BTreeMap<[u32; 2], Slot>,
    /// Follows contacts between parts that have no engine yet.
    spare: Option<Box<Traversal>>,
    revisions: Option<[u64; 2]>,
    frame: u64,
    queue: BestFirst<[u32; 2]>,
    found: Findings,
    /// In the world frame, with its parts.
    nearest: Option<(Nearest, [u32; 2])>,
    pub minima: Vec<Placed>,
    pub unsearched: Option<f64>,
    pub work: Work,
}

fn bodies(shapes: &[Shape; 2], parts: [u32; 2]) -> Option<[&dyn Body; 2]> {
    Some([&*shapes[0].parts().get(parts[0] as usize)?.body, &*shapes[1].parts().get(parts[1] as usize)?.body])
}

fn poses_of(shapes: &[Shape; 2], parts: [u32; 2], poses: [Pose; 2]) -> [Pose; 2] {
    [0, 1].map(|k| shapes[k].parts()[parts[k] as usize].at(poses[k]))
}

fn new_slot([a, b]: [&dyn Body; 2]) -> Slot {
    Slot { engine: a.engine(b).unwrap_or_else(|| Box::new(Traversal::default())), last_used: 0 }
}

impl PartSearch {
    fn begin(&mut self, shapes: &[Shape; 2]) {
        let revisions = shapes.each_ref().map(Shape::revision);
        if self.revisions.replace(revisions).is_some_and(|before| before != revisions) {
            self.engines.retain(|&parts, slot| bodies(shapes, parts).is_some_and(|[a, b]| slot.engine.reshaped(a, b)));
        }
        self.clear();
    }

    fn clear(&mut self) {
        self.minima.clear();
        (self.nearest, self.unsearched, self.work) = (None, None, Work::default());
    }

    pub fn reserve(&mut self, shapes: &[Shape; 2], minima: usize) {
        self.begin(shapes);
        self.minima.reserve(minima);
        self.found.minima.reserve(minima);
        self.spare.get_or_insert_default().reserve();
        // Boundaries and their shells may be built on first use.
        for part in shapes.iter().flat_map(Shape::parts) {
            part.body.boundary().shells();
        }
        let [rows, columns] = shapes.each_ref().map(|shape| shape.part_count() as u32);
        for parts in (0..rows).flat_map(|row| (0..columns).map(move |column| [row, column])).take(RESERVED_PAIRS) {
            // The spare serves all pairs that have no faster engine.
            if let Some(engine) = bodies(shapes, parts).and_then(|[a, b]| a.engine(b)) {
                self.engines.entry(parts).or_insert(Slot { engine, last_used: self.frame });
            }
        }
        self.engines.values_mut().for_each(|slot| slot.engine.reserve());
    }

    pub fn run(&mut self, shapes: &[Shape; 2], poses: [Pose; 2], request: &Request) {
        self.begin(shapes);
        self.frame += 1;
        if request.cutoff.is_none() && request.range.is_none() {
            return;
        }
        if shapes.iter().all(|shape| shape.part_count() == 1) {
            return self.run_pair(shapes, [0, 0], poses, request);
        }

        let (trees, b_in_a) = (shapes.each_ref().map(Shape::tree), Frame::from(poses[1].relative_to(poses[0])));
        let mut queue = std::mem::take(&mut self.queue);
        let mut visitor = PartVisitor { search: self, shapes, trees, poses, b_in_a, request };
        queue.descend_pair(trees, shapes.each_ref().map(Shape::root), &mut visitor);
        self.queue = queue;

        if self.frame.is_multiple_of(REST) {
            self.engines.retain(|_, slot| slot.last_used + REST > self.frame);
        }
    }

    /// Takes the minima of two unmoved bodies from the caller, in place of an engine.
    pub fn run_given(&mut self, pose_a: Pose, request: &Request, find: &mut dyn FnMut(&Request, &mut Findings)) {
        self.clear();
        self.found.clear();
        find(request, &mut self.found);
        self.collect([0; 2], pose_a);
    }

    /// How near a pair of parts must be to change the distance or the state. Nothing changes an overlap.
    fn range(&self, request: &Request) -> Option<f64> {
        match &self.nearest {
            Some((nearest, _)) if nearest.state == State::Overlapping || request.yes_or_no => None,
            // The nearest pair of two parts counts as a contact, so within the cut-off it must be the true one.
            Some((nearest, _)) => {
                Some((nearest.distance - request.accuracy).max(request.cutoff.unwrap_or(0.0)).max(0.0))
            }
            None => request.range,
        }
    }

    fn run_pair(&mut self, shapes: &[Shape; 2], parts: [u32; 2], poses: [Pose; 2], request: &Request) {
        let Some([a, b]) = bodies(shapes, parts) else { return };
        let slot = self.engines.entry(parts).or_insert_with(|| new_slot([a, b]));
        let [pose_a, pose_b] = poses_of(shapes, parts, poses);
        slot.last_used = self.frame;
        self.found.clear();
        slot.engine.run(a, b, pose_b.relative_to(pose_a), request, &mut self.found);
        let frame = self.collect(parts, pose_a);
        let worse =
            |new: &Nearest| self.nearest.is_none_or(|(old, _)| new.state > old.state || new.distance < old.distance);
        if let Some(nearest) =
            self.found.nearest.filter(|new| request.range.is_some_and(|range| new.distance <= range) && worse(new))
        {
            self.nearest = Some((Nearest { points: nearest.points.map(|point| frame.point(point)), ..nearest }, parts));
        }
    }

    fn collect(&mut self, parts: [u32; 2], pose_a: Pose) -> Frame {
        let frame = Frame::from(pose_a);
        self.minima.extend(self.found.minima.iter().map(|&minimum| Placed::new(minimum, parts, &frame)));
        self.work += self.found.work;
        self.unsearched = self.unsearched.into_iter().chain(self.found.unsearched).reduce(f64::min);
        frame
    }

    pub fn follow(
        &mut self,
        shapes: &[Shape; 2],
        poses: [Pose; 2],
        request: &Request,
        latest: &[Contact],
        known: &mut Vec<Known>,
    ) {
        self.begin(shapes);
        let parts_of = |contact: &Contact| [contact.feature_a.part_index as u32, contact.feature_b.part_index as u32];
        let ours = |contact: &&Contact| contact.origin.shapes == shapes.each_ref().map(Shape::lineage);
        for (index, first) in latest.iter().enumerate().filter(|(_, contact)| ours(contact)) {
            let parts = parts_of(first);
            let Some([a, b]) =
                bodies(shapes, parts).filter(|_| latest[..index].iter().all(|seen| parts_of(seen) != parts))
            else {
                continue;
            };

            // All contacts between these parts are followed at once, from where their kinematics expect them.
            let own = poses_of(shapes, parts, [Pose::IDENTITY; 2]).map(|pose| pose.inverse());
            known.clear();
            known.extend(latest[index..].iter().filter(|contact| parts_of(contact) == parts).map(|contact| {
                let (points, drift) = contact.predicted(poses);
                Known {
                    leaves: contact.origin.leaves,
                    points: [0, 1].map(|k| own[k].transform_point(points[k])),
                    drift,
                }
            }));

            let engine: &mut dyn Engine = match self.engines.get_mut(&parts) {
                Some(slot) => &mut *slot.engine,
                None => &mut **self.spare.get_or_insert_default(),
            };
            let [pose_a, pose_b] = poses_of(shapes, parts, poses);
            self.found.clear();
            engine.follow(a, b, pose_b.relative_to(pose_a), request, known, &mut self.found);
            self.collect(parts, pose_a);
        }
    }

    /// Whether a pair of points within the range was found.
    pub fn found_pair(&self) -> bool {
        self.nearest.is_some()
    }

    pub fn nearest(&self) -> Option<&Nearest> {
        self.nearest.as_ref().map(|(nearest, _)| nearest)
    }

    pub fn nearest_with_parts(&self) -> Option<(Nearest, [u32; 2])> {
        self.nearest
    }

    pub fn gap(&self, shapes: &[Shape; 2]) -> Option<Gap> {
        let (Nearest { distance, state, points: [point_a, point_b], sites, depth }, parts) = self.nearest?;
        let [feature_a, feature_b] = [0, 1].map(|k| shapes[k].feature(parts[k], sites[k]));
        // One pair's depth says nothing of the move that parts compounds.
        let depth = depth.filter(|_| shapes.iter().all(|shape| shape.part_count() == 1));
        Some(Gap { distance, state, point_a, point_b, feature_a, feature_b, depth })
    }
}

/// The descent of two shapes' trees of parts.
struct PartVisitor<'a> {
    search: &'a mut PartSearch,
    shapes: &'a [Shape; 2],
    trees: [&'a Tree; 2],
    poses: [Pose; 2],
    b_in_a: Frame,
    request: &'a Request,
}

impl Visitor<[u32; 2], PairStep> for PartVisitor<'_> {
    #[inline]
    fn lower_bound(&mut self, [a, b]: [u32; 2]) -> Option<f64> {
        self.search.work.tests += 1;
        Some(box_gap(&self.trees[0].bounds(a).obb, &self.trees[1].bounds(b).obb, &self.b_in_a))
    }

    #[inline]
    fn visit(&mut self, nodes: [u32; 2], lower_bound: f64) -> PairStep {
        // All that still waits is farther than this pair.
        let (search, request) = (&mut *self.search, self.request);
        let range = search.range(request);
        if lower_bound > request.cutoff.into_iter().chain(range).fold(f64::MIN, f64::max) {
            return PairStep::Stop;
        }

        // An infinite range is promised a nearest pair, whatever the budget.
        if search.work.steps() > request.budget && (search.nearest.is_some() || range != Some(f64::INFINITY)) {
            search.unsearched = Some(search.unsearched.map_or(lower_bound, |other| other.min(lower_bound)));
            return PairStep::Stop;
        }

        if let Some(side) = Side::larger([0, 1].map(|k| self.trees[k].size(nodes[k]))) {
            return PairStep::Open(side);
        }
        let budget = request.budget.saturating_sub(search.work.steps());
        search.run_pair(self.shapes, nodes, self.poses, &Request { range, budget, ..*request });
        PairStep::Skip
    }
}
