//! The steady motions of a cast, and the stretch of time in which they can bring two shapes together.

use super::source::Extent;
use crate::error::Failure;
use crate::thresholds::cast::{BALL_SLACK, TURNS};
use feeler_contact::{DVec3, Motion, Pose};
use std::f64::consts::TAU;

/// A pivot moves along a line, and the body turns about it. The velocities are along the world's axes.
#[derive(Clone, Copy)]
pub(crate) struct Flight {
    pub start: Pose,
    /// In the body's frame.
    pub pivot: DVec3,
    pub linear: DVec3,
    pub angular: DVec3,
}

impl Flight {
    pub fn straight(start: Pose, linear: DVec3) -> Self {
        Self { start, pivot: DVec3::ZERO, linear, angular: DVec3::ZERO }
    }

    pub(super) fn pose_at(&self, time: f64) -> Result<Pose, Failure> {
        Ok(Motion::about(self.start, self.pivot, self.linear * time, self.angular * time)?.pose_at(1.0))
    }

    /// The part between two times.
    pub(super) fn between(&self, from: f64, to: f64) -> Result<Motion, Failure> {
        Ok(Motion::about(self.pose_at(from)?, self.pivot, self.linear * (to - from), self.angular * (to - from))?)
    }

    pub(super) fn pivot_at(&self, time: f64) -> DVec3 {
        self.start.transform_point(self.pivot) + self.linear * time
    }

    /// The velocity of the body at a place of the world.
    pub(super) fn velocity(&self, place: DVec3, time: f64) -> DVec3 {
        self.linear + self.angular.cross(place - self.pivot_at(time))
    }
}

/// The times between which the first contact must lie, if there can be one. Both are finite, however long the cast is.
/// A slope under `least_slope` counts as parallel.
pub(super) fn window(
    flights: &[Flight; 2],
    extents: &[Extent; 2],
    clearance: f64,
    least_slope: f64,
) -> Option<[f64; 2]> {
    let radii = [0, 1].map(|k| extents[k].reach_from(flights[k].pivot));
    let (apart, drift) = (flights[1].pivot_at(0.0) - flights[0].pivot_at(0.0), flights[1].linear - flights[0].linear);

    // Without drift, nothing new happens once the poses repeat.
    let rates = flights.map(|flight| flight.angular.length());
    let period = match rates.map(|rate| rate > 0.0) {
        [true, true] => TURNS * TAU / rates[0].min(rates[1]),
        [false, false] => 0.0,
        _ => TAU / rates[0].max(rates[1]),
    };
    let mut window: Option<[f64; 2]> = None;
    let mut include = |from: f64, to: f64| {
        let [first, last] = window.unwrap_or([f64::INFINITY, 0.0]);
        window = Some([first.min(from.max(0.0)), last.max(to)]);
    };

    // The boxes can meet while balls about the pivots do.
    if extents.iter().all(Extent::has_box) {
        let reach = BALL_SLACK * (radii[0] + radii[1] + clearance);
        if drift == DVec3::ZERO {
            if apart.length() <= reach {
                include(0.0, period);
            }
        } else {
            let closest = -apart.dot(drift) / drift.length_squared();
            let half = (reach * reach - (apart + drift * closest).length_squared()).sqrt() / drift.length();
            if closest + half >= 0.0 {
                include(closest - half, closest + half);
            }
        }
    }

    // A box has met a half-space by the time that its ball is under.
    for (k, sign) in [(0, 1.0), (1, -1.0)].into_iter().filter(|&(k, _)| extents[1 - k].has_box()) {
        for plane in &extents[k].planes {
            let normal = flights[k].start.transform_vector(plane.normal);
            let height = normal.dot(flights[1 - k].pivot_at(0.0) - flights[k].start.transform_point(plane.point));
            let (reach, sinking) = (BALL_SLACK * (radii[1 - k] + clearance), -sign * normal.dot(drift));
            if rates[k] > 0.0 {
                include(0.0, period);
            } else if sinking > least_slope * drift.length() {
                include((height - reach) / sinking, (height + reach) / sinking);
            } else if height <= reach {
                include(0.0, period);
            }
        }
    }
    window
}
