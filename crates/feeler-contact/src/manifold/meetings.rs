//! Tells overlapping from touching, where two boundaries meet.
//!
//! Points near by that may be in both bodies are tried against both: such a point is the proof, and the witness.

use super::collector::Collector;
use super::verify::Verification;
use crate::inside::{Depth, depth};
use crate::projection::{GaveUp, project};
use crate::setup::Setup;
use crate::thresholds::meetings::{
    FANS_TRIED, GRAZING_DIP, INWARD_TILT, LEAST_START, MAX_CLIMBS, MIN_DIP, MIN_GAIN, OWN_SIDE, PROBE_STEPS, SHRINK,
};
use crate::thresholds::round_off::DISTANCE_ERROR;
use feeler_geom::DVec3;
use feeler_lmd::pieces::Meeting;
use smallvec::SmallVec;

impl Verification<'_> {
    /// Takes a place where two pieces meet.
    pub(super) fn meeting(&mut self, meeting: &Meeting) {
        let setup = self.setup;
        if self.found.overlap.is_some() {
            return;
        }

        // Within both trims, the bodies touch at the least. The host is the face that the guest runs into.
        let Some((own, located)) = self.locate([meeting.point; 2], meeting.parameters) else { return };
        let (host, guest) = (meeting.face, 1 - meeting.face);
        let (sites, tolerance) = (
            located.map(|located| located.site),
            located[0].tolerance + located[1].tolerance + setup.tolerances.round_off,
        );
        self.found.touch.get_or_insert((meeting.point, sites, tolerance));

        // Skins overlap where their cores meet, and so does a sheet that is pierced clear of the borders.
        let pierced = meeting.through && (self.sheets[0] || self.sheets[1]) && !located.iter().any(|at| at.border);
        let pierced = pierced && !self.grazes_rim(meeting, tolerance);
        // The rim of a sheet that runs through the other's face may only graze its side.
        if setup.skin > tolerance || (pierced && (self.sheets[host] || !setup.bodies[host].has_inside())) {
            self.found.overlap = Some((meeting.point, sites));
            return;
        }

        // Otherwise the ways in which the guest carries on from here are listed.
        let tolerance = (0..2).map(|k| setup.bodies[k].overlap_tolerance(self.leaves[k], &located[k])).sum::<f64>()
            + setup.tolerances.round_off;
        let star = &mut self.found.stars[0];
        star.clear();
        setup.bodies[guest].star(self.leaves[guest], own[guest], &located[guest], DVec3::ZERO, star);
        let to_a = |vector| if guest == 0 { vector } else { setup.frames[0].vector(vector) };
        let (along, inward) = (meeting.tangent, -to_a(star.outward.normalize_or_zero()));
        let mut ways: SmallVec<[DVec3; 16]> = [along, -along].into_iter().collect();
        if inward != DVec3::ZERO {
            ways.extend([inward, inward + along, inward - along]);
        }
        for fan in star.fans.iter().take(FANS_TRIED) {
            ways.push(to_a(fan.middle()) + INWARD_TILT * inward);
        }
        // What lies in the plane of a sheet can be inside the guest.
        if self.sheets[host] {
            ways.clear();
            ways.push(inward.reject_from_normalized(meeting.normal));
        }

        // The solver's deepest point is tried, and then points along the ways that lead behind the host's face.
        let behind = ways
            .iter()
            .filter_map(|way| way.try_normalize())
            .filter(|way| self.sheets[host] || way.dot(meeting.normal) < -MIN_DIP);
        let (body, start) = if self.sheets[host] { (guest, None) } else { (host, meeting.behind) };
        let mut shared = self.found.probe(setup, meeting.point, (meeting.behind, behind), body, tolerance);

        // Failing that, the guest's boundary is followed into the host.
        let climb = |found: &mut Collector, start: Option<DVec3>, body: usize| {
            let start = start.filter(|_| setup.bodies[body].has_inside())?;
            found.deepen(setup, start, start.distance(meeting.point), body, tolerance)
        };
        shared = shared.or_else(|| climb(self.found, start, host));

        // Behind a fin of no thickness there is no material, but its face carries on into the guest.
        if shared.is_none() && !self.sheets[host] && !located[host].border {
            let way = Some(inward.reject_from_normalized(meeting.normal)).filter(|way| way.length() > MIN_DIP);
            let way = way.filter(|_| meeting.through || self.dimensions[guest] == 2).map(DVec3::normalize);
            let reach = |point: DVec3| point.distance(meeting.point) + tolerance;
            let foot = meeting.behind.and_then(|point| self.found.foot_on(setup, host, point, reach(point)));
            shared = self.found.probe(setup, meeting.point, (foot, way.into_iter()), guest, tolerance);
            shared = shared.or_else(|| climb(self.found, foot, guest));
        }
        self.found.overlap = shared.map(|point| (point, sites));
    }

    /// Whether an edge of a solid is so nearly in a sheet that round-off may have moved their crossing off its rim, and is
    /// only behind it beyond that rim. If more of it is, the rim runs through the solid, and has meetings of its own.
    fn grazes_rim(&mut self, meeting: &Meeting, tolerance: f64) -> bool {
        let (setup, host) = (self.setup, meeting.face);
        let is_level = meeting.tangent.dot(meeting.normal).abs() < GRAZING_DIP;
        let is_solid = !self.sheets[1 - host] && setup.bodies[1 - host].has_inside();
        meeting.behind.filter(|_| is_level && is_solid).is_some_and(|behind| {
            let depth = (meeting.point - behind).dot(meeting.normal).abs();
            self.found.foot_on(setup, host, behind, 2.0 * depth + tolerance).is_none()
        })
    }
}

impl Collector {
    /// The value, unless the solver gave up, which is recorded.
    fn decided<T>(&mut self, answer: Result<Option<T>, GaveUp>) -> Option<T> {
        self.undecided |= answer.is_err();
        answer.ok()?
    }

    /// Where a point in A's frame is in one of the bodies, if it is within `limit` of the boundary.
    fn depth_in(&mut self, setup: &Setup<'_>, body: usize, point: DVec3, limit: f64) -> Option<Depth> {
        let found = depth(setup.bodies[body], setup.seen_by(body, point), limit, &mut self.stars[1], &mut self.work);
        self.decided(found)
    }

    /// The foot of a point on one of the bodies, if it is within `limit`. Both are in A's frame.
    fn foot_on(&mut self, setup: &Setup<'_>, body: usize, point: DVec3, limit: f64) -> Option<DVec3> {
        let found = project(setup.bodies[body], setup.seen_by(body, point), limit, &mut self.work);
        self.decided(found).map(|foot| setup.placed(body, foot.point))
    }

    /// A point that is deep in `host` and in the other body too: `first`, or one a few steps along the `ways` from a meeting.
    fn probe(
        &mut self,
        setup: &Setup<'_>,
        meeting: DVec3,
        (first, ways): (Option<DVec3>, impl Iterator<Item = DVec3>),
        host: usize,
        tolerance: f64,
    ) -> Option<DVec3> {
        let near = ways.flat_map(|way| PROBE_STEPS.map(|step| meeting + way * (step * tolerance)));
        first.into_iter().chain(near).find(|&point| {
            let limit = point.distance(meeting) * (1.0 + DISTANCE_ERROR) + 2.0 * tolerance;
            self.is_in_both(setup, point, limit, host, tolerance)
        })
    }

    /// From a point of the guest's boundary, within `step` of a meeting, climbs along that boundary deeper into the host,
    /// and gives the first point that proves an overlap. A shallow dip may only be deep enough far from its shore.
    fn deepen(
        &mut self,
        setup: &Setup<'_>,
        mut point: DVec3,
        mut step: f64,
        host: usize,
        tolerance: f64,
    ) -> Option<DVec3> {
        // What is not inside is behind another part of the face's carrier.
        let mut here =
            self.depth_in(setup, host, point, step + tolerance).filter(|at| -at.distance > LEAST_START * tolerance)?;
        let (guest, mut uphill) = (1 - host, None);
        for _ in 0..MAX_CLIMBS {
            // The way up is the way into the host, projected onto the guest. There is none at a summit.
            let deep = -here.distance;
            if uphill.is_none() {
                let inward = point - setup.placed(host, here.foot.point);
                uphill = (self.foot_on(setup, guest, point + inward, 2.0 * deep + tolerance)? - point).try_normalize();
            }

            let next = self.foot_on(setup, guest, point + uphill? * step, 2.0 * step + tolerance)?;
            match self.depth_in(setup, host, next, deep + 2.0 * step).filter(|at| -at.distance > MIN_GAIN * deep) {
                Some(there) if self.is_in_both(setup, next, tolerance - 2.0 * there.distance, host, tolerance) => {
                    return Some(next);
                }
                Some(there) => (point, here, step, uphill) = (next, there, 2.0 * step, None),
                // Depth changes no faster than the point moves, so a step under the tolerance proves nothing new.
                None => step = Some(SHRINK * step).filter(|&step| step > tolerance)?,
            }
        }
        self.undecided = true;
        None
    }

    /// Whether a point within `limit` of both boundaries is deeper than the tolerance in `host`, and in the other too.
    fn is_in_both(&mut self, setup: &Setup<'_>, point: DVec3, limit: f64, host: usize, tolerance: f64) -> bool {
        if !setup.bodies[host].has_inside() || setup.roots[host].obb.distance_to_point(setup.seen_by(host, point)) > 0.0
        {
            return false;
        }
        let deep = self.depth_in(setup, host, point, limit);
        let Some(deep) = deep.filter(|deep| deep.distance < -tolerance.max(deep.tolerance)) else { return false };
        self.depth_in(setup, 1 - host, point, limit).is_some_and(|own| {
            own.distance <= OWN_SIDE * own.tolerance + setup.tolerances.round_off
                && deep.distance + own.distance.max(0.0) < -deep.tolerance - own.tolerance
        })
    }
}
