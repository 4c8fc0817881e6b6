//! The engine for two convex shapes. The convex kernel gives the distance, the state and the depth.

use crate::convex::as_convex;
use crate::thresholds::BOUNDARY_TOLERANCE;
use feeler_contact::backend::{Body, Engine, Findings, Known, Nearest, Request, Site, Traversal};
use feeler_contact::{FeatureKind, State};
use feeler_convex::WarmStart;
use feeler_geom::{DVec2, Pose};

#[derive(Default)]
pub(crate) struct Kernel {
    warm: WarmStart,
    /// Finds the contacts, which may be a whole line or area.
    boundaries: Option<Box<Traversal>>,
}

impl Engine for Kernel {
    fn run(&mut self, a: &dyn Body, b: &dyn Body, b_in_a: Pose, request: &Request, found: &mut Findings) {
        let (Some(first), Some(second)) = (as_convex(a), as_convex(b)) else { return };
        let answer = self.warm.proximity(first, Pose::IDENTITY, second, b_in_a);

        // Contacts are only looked for where there can be some. The boundaries have a tolerance, which the kernel does not.
        let slack = BOUNDARY_TOLERANCE * (a.obb().half.length() + b.obb().half.length());
        if request.cutoff.is_some_and(|cutoff| answer.distance <= cutoff + slack) {
            self.boundaries.get_or_insert_default().run(a, b, b_in_a, &Request { range: None, ..*request }, found);
        }

        let state = match answer.state {
            feeler_convex::State::Separated => State::Separated,
            feeler_convex::State::Touching => State::Touching,
            feeler_convex::State::Overlapping => State::Overlapping,
        };
        found.nearest = Some(Nearest {
            distance: answer.distance,
            state,
            points: answer.common_point.map_or([answer.point_a, answer.point_b], |point| [point; 2]),
            sites: [Site { kind: FeatureKind::Face, id: 0, parameters: DVec2::ZERO }; 2],
            depth: (state != State::Separated).then_some(answer.depth),
        });
        found.work.evaluations += u64::from(answer.steps);
        if !answer.complete {
            found.unsearched = Some(answer.lower_bound);
        }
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
        match &mut self.boundaries {
            Some(boundaries) => boundaries.follow(a, b, b_in_a, request, known, found),
            None => Traversal::default().follow(a, b, b_in_a, request, known, found),
        }
    }

    fn reserve(&mut self) {
        self.boundaries.get_or_insert_default().reserve();
    }

    fn reshaped(&mut self, _: &dyn Body, _: &dyn Body) -> bool {
        false
    }
}
