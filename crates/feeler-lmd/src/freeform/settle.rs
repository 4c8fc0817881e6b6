//! Finishes on the real geometry what a model has isolated, and hands it on.

use super::thresholds::{
    ALONG_NORMAL, CONTOUR_DEPTH, LEVEL_BEND, MAX_SETTLING_STEPS, RESOLUTION, SETTLED, SETTLED_CONTOUR, STANDING_STILL,
};
use super::{Open, ProbeSearch};
use crate::field::Reading;
use crate::geometry::Geometry;
use crate::pair::{Foot, common_normal};
use crate::task::Meeting;
use feeler_geom::symmetric::{eigenvalues, least_direction};
use feeler_geom::{DVec2, DVec3, Jet2};

/// What has become of a point of a contour.
pub(super) enum Crossing {
    /// It was handed on.
    Met,
    /// It lies beyond a side of the probe or the target, where another pair has it.
    Beyond,
    /// Newton's method did not find it.
    Lost,
}

/// The gap about a point of the probe, by unit lengths along its parameters.
#[derive(Clone, Copy)]
struct Local {
    uv: DVec2,
    jet: Jet2,
    reading: Reading,
    lengths: DVec2,
    slopes: DVec2,
    hessian: [f64; 3],
    /// The slope and the curvature that count as zero.
    level: [f64; 2],
}

impl Local {
    /// Newton's step in the parameters, along those principal directions that curve. It always leads downhill.
    fn step(&self) -> DVec2 {
        let (bends, first) = (eigenvalues(self.hessian), least_direction(self.hessian));
        let along = |(bend, way): (f64, DVec2)| match bend.abs() > self.level[1] {
            true => way * (way.dot(self.slopes) / bend.abs()),
            false => DVec2::ZERO,
        };
        -(along((bends[0], first)) + along((bends[1], first.perp()))) / self.lengths
    }

    fn is_minimum(&self) -> bool {
        self.slopes.abs().max_element() <= RESOLUTION * self.level[0]
            && eigenvalues(self.hessian)[0] >= -2.0 * self.level[1]
    }
}

impl ProbeSearch<'_, '_> {
    #[inline]
    fn local(&mut self, uv: DVec2) -> Option<Local> {
        self.evaluations += 1;
        let (probe, surface) = (self.pair.probe, self.pair.probe.dimension() == 2);
        let jet = probe.own_jet(uv).placed(self.pair.place);
        let reading = self.field.at(jet.point, &mut self.evaluations)?;

        let lengths = match surface {
            true => DVec2::new(jet.du.length(), jet.dv.length()),
            false => DVec2::new(jet.du.length().max(self.least_speed()), 1.0),
        };
        let bend = |a: DVec3, b: DVec3, second: DVec3| reading.hessian(a, b) + reading.gradient.dot(second);
        let along = bend(jet.du, jet.du, jet.duu) / (lengths.x * lengths.x);
        let hessian = match surface {
            true => [
                along,
                bend(jet.du, jet.dv, jet.duv) / (lengths.x * lengths.y),
                bend(jet.dv, jet.dv, jet.dvv) / (lengths.y * lengths.y),
            ],
            false => [along, 0.0, along],
        };
        let slopes = DVec2::new(reading.gradient.dot(jet.du), reading.gradient.dot(jet.dv)) / lengths;
        let level = self.level_slope(reading.steepness, 1.0);
        Some(Local { uv, jet, reading, lengths, slopes, hessian, level: [level, LEVEL_BEND * level / self.size] })
    }

    /// A curve that is slower than this stands still, as at a cusp. It has no tangent there, and any direction from it may
    /// be a normal.
    fn least_speed(&self) -> f64 {
        let [start, end] = self.pair.probe.range();
        if let Geometry::Span(_) = self.pair.probe { STANDING_STILL * self.size / (end.x - start.x) } else { 0.0 }
    }

    /// The foot of a reading, if it is on the target's piece.
    fn foot(&self, reading: &Reading) -> Option<Foot> {
        self.field.foot_on_piece(reading, self.pair.task.tolerance + self.kink * reading.gap.abs())
    }

    /// Hands on the minimum at or beside `start`, or that a patch grazes the target there. It fails if the start has no
    /// foot.
    pub(super) fn settle(&mut self, start: DVec2, open: Open) -> Option<()> {
        let first = self.local(start)?;
        if open.touches {
            self.meet(&first, false, None);
        }
        if !open.minima {
            return Some(());
        }

        // Where the minimum is just beyond a side of either piece, the start stands for it if it is level enough.
        for found in self.polish(&first).iter().chain([&first]).filter(|found| found.is_minimum()) {
            if self.foot(&found.reading).is_some_and(|foot| self.minimum(found, foot)) {
                return Some(());
            }
        }

        // The gap here is within the resolution of any minimum near by, so it still bounds the distance.
        if let Some(foot) = self.foot(&first.reading) {
            self.pair.critical(Foot { point: first.jet.point, parameters: first.uv }, foot, DVec3::ZERO, 0);
        }
        Some(())
    }

    /// Hands on `start` if the gap is level there in every direction, and says whether it did.
    pub(super) fn settle_if_level(&mut self, start: DVec2, open: Open) -> bool {
        let is_level = |at: &Local| at.is_minimum() && eigenvalues(at.hessian)[1] <= at.level[1];
        let Some(at) = self.local(start).filter(is_level) else { return false };
        let handed_on = self.foot(&at.reading).is_some_and(|foot| self.minimum(&at, foot));
        if handed_on && open.touches {
            self.meet(&at, false, None);
        }
        handed_on
    }

    /// Newton's method within the probe's piece. There is no answer if the start is as good.
    fn polish(&mut self, first: &Local) -> Option<Local> {
        let ([low, high], mut last) = (self.pair.probe.range(), None::<Local>);
        for _ in 0..MAX_SETTLING_STEPS {
            let from = last.as_ref().unwrap_or(first);
            let next = (from.uv + from.step()).max(low).min(high);
            // At a cusp, a step that is nothing in space still matters to the slope.
            let moves = ((next - from.uv) * from.lengths).length() > SETTLED * self.size;
            if !moves && (next == from.uv || from.is_minimum()) {
                break;
            }
            last = Some(self.local(next)?);
        }
        last
    }

    /// Hands on a critical point, and says whether the line between the points is a normal there.
    fn minimum(&mut self, found: &Local, foot: Foot) -> bool {
        let (Local { jet, reading, .. }, tolerance) = (found, self.pair.task.tolerance);
        let on_probe = Foot { point: jet.point, parameters: found.uv };
        let sample = u32::from(eigenvalues(found.hessian)[0] <= found.level[1]);
        let Geometry::Patch(patch) = self.pair.probe else {
            let tangent = if jet.du.length() > self.least_speed() { jet.du } else { DVec3::ZERO };
            let normal = match self.pair.target.dimension() {
                2 => reading.normal,
                _ => common_normal(foot.point, jet.point, [tangent, reading.tangent()], tolerance),
            };
            self.pair.critical(on_probe, foot, normal, sample);
            return true;
        };

        // Where an edge pierces the patch the distance is least, but the edge is not square to the normal.
        let (outward, apart) = (jet.du.cross(jet.dv).normalize_or_zero() * patch.side, jet.point - foot.point);
        let (facing, square) = match self.pair.target.dimension() {
            2 => (reading.normal.dot(outward) < 0.0, true),
            _ => (true, reading.tangent().dot(outward).abs() <= ALONG_NORMAL * reading.tangent().length()),
        };
        let aligned = square && apart.cross(outward).length() <= ALONG_NORMAL * apart.length() + tolerance;
        if aligned && facing {
            self.pair.critical(on_probe, foot, -outward, sample);
        }
        aligned
    }

    /// Hands on the point of a contour that is beside `start` along an axis. Across it, the gap is monotone between the
    /// two `sides`, which are parameters with bounds of their gaps.
    pub(super) fn cross(&mut self, start: DVec2, axis: usize, sides: [(DVec2, [f64; 2]); 2]) -> Crossing {
        let (probe, place, tolerance) = (self.pair.probe, self.pair.place, self.pair.task.tolerance);
        let behind =
            sides.iter().find(|(_, gaps)| gaps[1] < -tolerance).map(|(uv, _)| place.point(probe.own_jet(*uv).point));
        let through = behind.is_some() && sides.iter().any(|(_, gaps)| gaps[0] > tolerance);

        // All pieces aim at the same contour, so that a point which is beyond one of them is on the next.
        let ([low, high], mut uv) = (probe.range(), start);
        for _ in 0..MAX_SETTLING_STEPS {
            let Some(at) = self.local(uv) else { break };
            if self.meet(&at, through, behind) {
                return Crossing::Met;
            }
            let rate = at.reading.normal.dot([at.jet.du, at.jet.dv][axis]);
            let next = (uv[axis] - (at.reading.gap + CONTOUR_DEPTH * tolerance) / rate).max(low[axis]).min(high[axis]);
            if (next - uv[axis]).abs() * at.lengths[axis] <= SETTLED_CONTOUR * tolerance {
                return Crossing::Beyond;
            }
            uv[axis] = next;
        }
        Crossing::Lost
    }

    /// Hands on a point of a patch, if it is on the target.
    fn meet(&mut self, at: &Local, through: bool, behind: Option<DVec3>) -> bool {
        let Local { jet, reading, uv, .. } = at;
        let Some(foot) = self.foot(reading).filter(|_| reading.gap.abs() <= self.pair.task.tolerance) else {
            return false;
        };
        let outward = jet.du.cross(jet.dv).normalize_or_zero();
        let tangent = reading.normal.reject_from_normalized(outward).normalize_or(jet.du.normalize_or_zero());
        let found = Meeting {
            point: jet.point,
            parameters: [*uv; 2],
            face: 0,
            normal: reading.normal,
            tangent,
            through,
            behind,
        };
        self.pair.meeting(Foot { point: jet.point, parameters: *uv }, foot, found);
        true
    }
}
