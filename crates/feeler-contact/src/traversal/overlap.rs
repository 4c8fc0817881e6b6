//! Tells overlapping from touching.
//!
//! Bodies that overlap either have boundaries that meet, or a whole shell of one lies inside the other. Where boundaries
//! meet, points near by that may be in both are tried against both: such a point is the proof, and the witness.

use super::Scene;
use super::collect::{Collector, Receiver};
use crate::boundary::Site;
use crate::inside::{Depth, depth};
use crate::projection::{GaveUp, project};
use feeler_geom::DVec3;
use feeler_lmd::pieces::Meeting;
use smallvec::SmallVec;

/// How far from a meeting to look, in tolerances: near enough for a thin wall, and far enough for a narrow wedge.
const STEPS: [f64; 2] = [200.0, 8.0];
/// A direction that dips less than this under a face is left to the solver, which follows the curve itself.
const MIN_DIP: f64 = 0.004;

/// Steps of a climb towards the deepest point. They double while they gain and shrink while they do not, and twenty
/// take one from the size of a body to its resolution.
const MAX_CLIMBS: usize = 200;
/// A step of a climb must deepen the point by this factor.
const MIN_GAIN: f64 = 1.02;

impl Receiver<'_> {
    pub(super) fn examine(&mut self, meeting: &Meeting) {
        let scene = self.scene;
        if self.found.overlap.is_some() {
            return;
        }
        let Some((own, located)) = self.locate([meeting.point; 2], meeting.parameters) else { return };
        let (host, guest) = (meeting.face, 1 - meeting.face);
        let (sites, tolerance) =
            (located.map(|located| located.site), located[0].tolerance + located[1].tolerance + scene.noise);
        self.found.touch.get_or_insert((meeting.point, sites, tolerance));
        let pierced = meeting.through && (self.sheets[0] || self.sheets[1]) && !located.iter().any(|at| at.border);
        // The rim of a sheet that runs through the other's face may only graze its side.
        if scene.rounding > tolerance || (pierced && (self.sheets[host] || !scene.bodies[host].has_inside())) {
            self.found.overlap = Some((meeting.point, sites));
            return;
        }
        let tolerance =
            (0..2).map(|k| scene.bodies[k].overlap_tolerance(self.leaves[k], &located[k])).sum::<f64>() + scene.noise;
        let star = &mut self.found.stars[0];
        star.clear();
        scene.bodies[guest].star(self.leaves[guest], own[guest], &located[guest], DVec3::ZERO, star);
        let to_a = |vector| if guest == 0 { vector } else { scene.frames[0].vector(vector) };
        let (along, inward) = (meeting.tangent, -to_a(star.outward.normalize_or_zero()));
        let mut ways: SmallVec<[DVec3; 16]> = [along, -along].into_iter().collect();
        if inward != DVec3::ZERO {
            ways.extend([inward, inward + along, inward - along]);
        }
        for fan in star.fans.iter().take(4) {
            ways.push(to_a(fan.middle()) + 0.3 * inward);
        }
        // What lies in the plane of a sheet can be inside the guest.
        if self.sheets[host] {
            ways.clear();
            ways.push(inward.reject_from_normalized(meeting.normal));
        }
        let behind = ways
            .iter()
            .filter_map(|way| way.try_normalize())
            .filter(|way| self.sheets[host] || way.dot(meeting.normal) < -MIN_DIP);
        let near = behind.flat_map(|way| STEPS.map(|step| meeting.point + way * (step * tolerance)));
        for point in meeting.behind.into_iter().chain(near) {
            let limit = point.distance(meeting.point) * (1.0 + 1e-9) + 2.0 * tolerance;
            if self.found.is_in_both(scene, point, limit, if self.sheets[host] { guest } else { host }, tolerance) {
                self.found.overlap = Some((point, sites));
                return;
            }
        }
        let start = meeting.behind.filter(|_| scene.bodies[host].has_inside() && !self.sheets[host]);
        let deepest =
            start.and_then(|start| self.found.deepen(scene, start, start.distance(meeting.point), host, tolerance));
        self.found.overlap = deepest.map(|point| (point, sites));
    }
}

impl Collector {
    /// The value, unless the solver gave up, which is recorded.
    fn decided<T>(&mut self, answer: Result<Option<T>, GaveUp>) -> Option<T> {
        self.undecided |= answer.is_err();
        answer.ok()?
    }

    /// Where a point in A's frame is in one of the bodies, if it is within `limit` of the boundary.
    fn depth_in(&mut self, scene: &Scene<'_>, body: usize, point: DVec3, limit: f64) -> Option<Depth> {
        let found = depth(scene.bodies[body], scene.seen_by(body, point), limit, &mut self.stars[1], &mut self.work);
        self.decided(found)
    }

    /// The foot of a point on one of the bodies, if it is within `limit`. Both are in A's frame.
    fn foot_on(&mut self, scene: &Scene<'_>, body: usize, point: DVec3, limit: f64) -> Option<DVec3> {
        let found = project(scene.bodies[body], scene.seen_by(body, point), limit, &mut self.work);
        self.decided(found).map(|foot| scene.placed(body, foot.point))
    }

    /// From a point of the guest's boundary, within `step` of a meeting, climbs along that boundary deeper into the host,
    /// and gives the first point that proves an overlap. A shallow dip may only be deep enough far from its shore.
    fn deepen(
        &mut self,
        scene: &Scene<'_>,
        mut point: DVec3,
        mut step: f64,
        host: usize,
        tolerance: f64,
    ) -> Option<DVec3> {
        // What is not inside is behind another part of the face's carrier.
        let mut here =
            self.depth_in(scene, host, point, step + tolerance).filter(|at| -at.distance > 0.01 * tolerance)?;
        let (guest, mut uphill) = (1 - host, None);
        for _ in 0..MAX_CLIMBS {
            // The way up is the way into the host, projected onto the guest. There is none at a summit.
            let deep = -here.distance;
            if uphill.is_none() {
                let inward = point - scene.placed(host, here.foot.point);
                uphill = (self.foot_on(scene, guest, point + inward, 2.0 * deep + tolerance)? - point).try_normalize();
            }

            let next = self.foot_on(scene, guest, point + uphill? * step, 2.0 * step + tolerance)?;
            match self.depth_in(scene, host, next, deep + 2.0 * step).filter(|at| -at.distance > MIN_GAIN * deep) {
                Some(there) if self.is_in_both(scene, next, tolerance - 2.0 * there.distance, host, tolerance) => {
                    return Some(next);
                }
                Some(there) => (point, here, step, uphill) = (next, there, 2.0 * step, None),
                // Depth changes no faster than the point moves, so a step under the tolerance proves nothing new.
                None => step = Some(0.3 * step).filter(|&step| step > tolerance)?,
            }
        }
        self.undecided = true;
        None
    }

    /// Whether a point within `limit` of both boundaries is deeper than the tolerance in `host`, and in the other too.
    fn is_in_both(&mut self, scene: &Scene<'_>, point: DVec3, limit: f64, host: usize, tolerance: f64) -> bool {
        if !scene.bodies[host].has_inside() || scene.roots[host].obb.distance_to_point(scene.seen_by(host, point)) > 0.0
        {
            return false;
        }
        let deep = self.depth_in(scene, host, point, limit);
        let Some(deep) = deep.filter(|deep| deep.distance < -tolerance.max(deep.tolerance)) else { return false };
        self.depth_in(scene, 1 - host, point, limit).is_some_and(|own| {
            own.distance <= 0.25 * own.tolerance + scene.noise
                && deep.distance + own.distance.max(0.0) < -deep.tolerance - own.tolerance
        })
    }
}

/// A point of a shell, and a ball about where it once was that is known to be outside the other body.
#[derive(Clone, Copy, Debug, Default)]
struct Anchor {
    point: usize,
    center: DVec3,
    radius: f64,
}

/// One anchor for each shell of each body.
#[derive(Default)]
pub(super) struct Anchors([Vec<Anchor>; 2]);

impl Anchors {
    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(Vec::clear);
    }

    /// Looks for a shell of one body inside the other. One point speaks for a shell unless the boundaries meet, and then
    /// the meetings speak.
    pub fn check(&mut self, scene: &Scene<'_>, found: &mut Collector) {
        for (guest, host) in [(1, 0), (0, 1)].into_iter().filter(|&(_, host)| scene.bodies[host].has_inside()) {
            if scene.bodies[guest].is_scattered() {
                super::scattered::check(scene, guest, scene.bodies[guest].root(), found);
                continue;
            }
            let shells = scene.bodies[guest].shells();
            self.0[guest].resize(shells.len(), Anchor::default());
            for (shell, anchor) in shells.iter().zip(&mut self.0[guest]) {
                let seen = |index: usize| scene.seen_by(host, scene.placed(guest, shell[index].0));
                if scene.request.culling.coherence && seen(anchor.point).distance(anchor.center) < anchor.radius {
                    continue;
                }
                let outside =
                    (0..shell.len()).map(|index| (scene.roots[host].obb.distance_to_point(seen(index)), index));
                let (radius, point) = outside.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
                *anchor =
                    Anchor { point: if radius > 0.0 { point } else { anchor.point }, center: seen(point), radius };
                let (mut inside, mut gave_up) = (None, false);
                for _ in (0..shell.len()).take_while(|_| radius <= 0.0) {
                    anchor.point = (anchor.point + 1) % shell.len();
                    let center = seen(anchor.point);
                    let Ok(Some(at)) =
                        depth(scene.bodies[host], center, f64::INFINITY, &mut found.stars[1], &mut found.work)
                    else {
                        gave_up = true;
                        continue;
                    };
                    let tolerance = at.tolerance + scene.roots[guest].tolerance + scene.noise;
                    let sites: [Site; 2] = [0, 1].map(|k| if k == host { at.site } else { shell[anchor.point].1 });
                    if at.distance < -tolerance {
                        found.overlap = Some((scene.placed(host, center), sites));
                        return;
                    }
                    if at.distance > tolerance {
                        (anchor.center, anchor.radius, inside, gave_up) = (center, at.distance, None, false);
                        break;
                    }
                    inside = inside.or((at.distance < 0.0).then_some((scene.placed(host, center), sites)));
                }
                found.buried = found.buried.or(inside);
                found.undecided |= gave_up;
            }
        }
    }
}
