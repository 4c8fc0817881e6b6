//! The contacts of a pair from step to step.

use super::pair::{Footing, Near, Pair, Touch};
use super::patch::Patch;
use super::source::{Region, Source, power_of_two};
use super::{Searcher, threads};
use crate::error::Failure;
use crate::thresholds::tracked::{
    DEEPENING, DEPTH_SLACK, FLAT_REST, LEAST_DEPTH, REST, REST_PER_PREDICTION, THREAD_POINTS,
};
use feeler_contact::backend::revision;
use feeler_contact::{DVec3, Pose};

/// What has become of the contacts.
pub(crate) enum Refresh<'a> {
    /// They are the same, and only their gaps need to follow the pose.
    Carried,
    Searched(&'a [Touch]),
}

#[derive(Default)]
pub(crate) struct Tracked {
    near: Option<Near>,
    /// Where the patches were gathered, and whether both hold anything.
    gathered: Option<([Region; 2], bool)>,
    /// Whether they are simplified variants.
    has_variants: bool,
    last: Option<Search>,
    touches: Vec<Touch>,
    /// Whether the contacts have ever been those of a thread.
    is_thread: bool,
}

/// What is remembered of a search.
#[derive(Clone, Copy)]
struct Search {
    second: Pose,
    prediction: f64,
    /// The smaller shape, and a ball that holds it.
    mover: usize,
    center: DVec3,
    radius: f64,
    /// The motion under which the pair is at rest; negative if it deforms.
    rest: f64,
    max_depth: f64,
    depth: f64,
    /// How deep the deepest contact was, or zero.
    penetration: f64,
}

impl Search {
    /// The farthest that a point of the smaller shape has moved since, as the other sees it.
    fn travel(&self, second: Pose) -> f64 {
        let [before, now] = [self.second, second].map(|pose| if self.mover == 1 { pose } else { pose.inverse() });
        let chord = 2.0 * (now.rotation() * before.rotation().conjugate()).xyz().length();
        before.transform_point(self.center).distance(now.transform_point(self.center)) + chord * self.radius
    }
}

impl Tracked {
    /// How many contacts the last search found.
    pub fn len(&self) -> usize {
        self.touches.len()
    }

    /// Makes the next update a search.
    pub fn wake(&mut self) {
        self.last = None;
    }

    /// The shapes must be those of the last call.
    pub fn update(
        &mut self,
        searcher: &Searcher,
        sources: [&dyn Source; 2],
        second: Pose,
        prediction: f64,
    ) -> Result<Refresh<'_>, Failure> {
        let travel = self.last.map(|last| last.travel(second));
        if self.last.zip(travel).is_some_and(|(last, travel)| travel <= last.rest && prediction == last.prediction) {
            return Ok(Refresh::Carried);
        }
        let pair = Pair::new(searcher, sources);
        let deforms = sources.iter().any(|source| source.deforms());
        self.gather(&pair, second, prediction, deforms)?;

        // Penetration grows no faster than the bodies move. A contact that is suddenly deeper leads out the long way,
        // as through the side of a table under a box that stands near the edge.
        let max_depth = self.last.map_or_else(|| pair.depth(), |last| last.max_depth);
        let history = self.last.zip(travel).filter(|_| !deforms);
        let possible =
            history.map_or(f64::INFINITY, |(last, travel)| DEEPENING * last.penetration + travel + pair.resolution());
        let needed = possible.clamp(LEAST_DEPTH * max_depth, max_depth);
        let kept = self.last.map(|last| last.depth).filter(|depth| (needed..=DEPTH_SLACK * needed).contains(depth));

        // With nothing to go by, the tracker's own search for a free pose tells the short way from the long.
        let depth =
            if history.is_some() || deforms { kept.unwrap_or(power_of_two(needed).min(max_depth)) } else { 0.0 };

        self.touches.clear();
        if let (Some(near), Some((_, true))) = (&mut self.near, self.gathered) {
            let points = searcher.conformal_points.max(if self.is_thread { THREAD_POINTS } else { 0 });
            let query = pair.query(prediction, depth).conformal_points(points);
            pair.touches(near, [Pose::IDENTITY, second], query, true, &mut self.touches)?;
        }
        let is_possible = |touch: &Touch| -touch.gap <= possible;
        if self.touches.iter().any(|touch| touch.gap <= 0.0 && is_possible(touch)) {
            self.touches.retain(is_possible);
        }

        // A nut that leans to one side no longer has contacts all round, but is still on its thread.
        self.is_thread = self.is_thread || !deforms && threads::is_thread(&self.touches);
        if self.is_thread {
            threads::thin(&mut self.touches);
        }

        let is_flat = self.touches.iter().all(|touch| touch.footing == Footing::Flat);
        let flat_rest = if is_flat { (FLAT_REST * pair.size()).min(REST_PER_PREDICTION * prediction) } else { 0.0 };
        let mover = pair.smaller();
        let center = pair.middle(mover);
        self.last = Some(Search {
            second,
            prediction,
            mover,
            center,
            radius: pair.extents[mover].reach_from(center),
            rest: if deforms { -1.0 } else { flat_rest.max(REST * pair.size()) },
            max_depth,
            depth,
            penetration: self.touches.iter().map(|touch| -touch.gap).fold(0.0, f64::max),
        });
        Ok(Refresh::Searched(&self.touches))
    }

    /// Renews the patches if a shape has left the region that they were gathered in. The tracker stays, with its ids.
    fn gather(&mut self, pair: &Pair<'_>, second: Pose, prediction: f64, deforms: bool) -> Result<(), Failure> {
        let wanted = pair.regions(&[second], pair.useful_reach(second, prediction));
        let holds = |regions: [Region; 2], k: usize| !pair.sources[k].is_piecewise() || regions[k].contains(&wanted[k]);
        let [first, second] = pair.sources.map(Source::variants);
        let variants = first.zip(second).and_then(|(first, second)| first.pair(second, prediction));
        let is_same = std::mem::replace(&mut self.has_variants, variants.is_some()) == variants.is_some() && !deforms;
        if is_same && self.gathered.is_some_and(|(regions, _)| holds(regions, 0) && holds(regions, 1)) {
            return Ok(());
        }

        let regions = if deforms { wanted } else { wanted.map(|region| region.widened()) };
        let patches = match variants {
            Some(shapes) => Some(shapes.map(Patch::exact)),
            None => pair.patch(0, &regions[0])?.zip(pair.patch(1, &regions[1])?).map(<[_; 2]>::from),
        };
        self.gathered = Some((regions, patches.is_some()));
        match (patches, &mut self.near) {
            (None, _) => {}
            (Some(patches), None) => self.near = Some(Near::new(patches)),
            (Some(patches), Some(near)) => {
                for (held, patch) in near.tracker.shapes_mut().iter_mut().zip(&patches) {
                    if revision(held) != revision(&patch.shape) {
                        *held = patch.shape.clone();
                    }
                }
                near.patches = patches;
            }
        }
        Ok(())
    }
}
