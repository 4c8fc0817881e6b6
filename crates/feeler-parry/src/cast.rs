//! Parry's shape casts, by the first contact along a motion.

use crate::Dispatcher;
use feeler_contact::{DVec3, Feature, Motion, Pose, QueryError, Twist};
use parry3d_f64::query::{ShapeCastHit, ShapeCastStatus, Unsupported};
use parry3d_f64::shape::Shape as ParryShape;

/// Shapes that start in touch are moved in at most this many steps.
const MAX_CREEPS: f64 = 10_000.0;
/// A contact that closes by less than this share of the speed only slides.
const SLIDING: f64 = 1e-7;

/// Two free flights over the time from 0 to 1, as [`Motion::about`] takes them.
pub(crate) struct Cast {
    pub starts: [Pose; 2],
    pub pivots: [DVec3; 2],
    pub shifts: [DVec3; 2],
    pub turns: [DVec3; 2],
}

impl Cast {
    /// The motion of something that rides on a shape, and stands at `start` at first.
    fn motion(&self, k: usize, start: Pose) -> Result<Motion, Unsupported> {
        let pivot = self.starts[k].relative_to(start).transform_point(self.pivots[k]);
        Motion::about(start, pivot, self.shifts[k], self.turns[k]).map_err(|_| Unsupported)
    }

    fn twist(&self, k: usize, pose: Pose, time: f64) -> Twist {
        let pivot = self.starts[k].transform_point(self.pivots[k]) + self.shifts[k] * time;
        Twist { linear: self.shifts[k] + self.turns[k].cross(pose.translation() - pivot), angular: self.turns[k] }
    }
}

/// The hit's time is from 0 to 1.
pub(crate) fn cast(
    dispatcher: &Dispatcher,
    shapes: [&dyn ParryShape; 2],
    flight: &Cast,
    clearance: f64,
    stop_at_penetration: bool,
) -> Result<Option<ShapeCastHit>, Unsupported> {
    let own = [flight.motion(0, flight.starts[0])?, flight.motion(1, flight.starts[1])?];
    let apart = flight.starts[0].translation().distance(flight.starts[1].translation());
    let reach = |k: usize| {
        let aabb = shapes[k].compute_local_aabb();
        let extent =
            if shapes[k].as_halfspace().is_some() { apart } else { aabb.mins.abs().max(aabb.maxs.abs()).length() };
        extent + flight.pivots[k].length()
    };
    let travel =
        flight.shifts[0].distance(flight.shifts[1]) + (0..2).map(|k| flight.turns[k].length() * reach(k)).sum::<f64>();
    let mut pair = dispatcher.pair(shapes, travel)?;
    let placed = pair.poses(flight.starts[1].relative_to(flight.starts[0]))?.map(|pose| flight.starts[0] * pose);
    let motions = [flight.motion(0, placed[0])?, flight.motion(1, placed[1])?];
    let hit = |time: f64, at: f64, points: [DVec3; 2], normal: DVec3, features: [&Feature; 2], status| {
        let back = own.map(|motion| motion.pose_at(at).inverse());
        ShapeCastHit {
            time_of_impact: time,
            witness1: back[0].transform_point(points[0]),
            witness2: back[1].transform_point(points[1]),
            normal1: back[0].transform_vector(normal),
            normal2: back[1].transform_vector(-normal),
            status,
            subshape1: features[0].part_index as u32,
            subshape2: features[1].part_index as u32,
        }
    };
    let (impact, status) = match pair.tracker.first_contact(motions[0], motions[1], clearance) {
        Ok(None) => return Ok(None),
        Ok(Some(impact)) => ((impact.time, impact.gap, impact.normal), ShapeCastStatus::Converged),
        Err(QueryError::Unfinished { clear_until: time, .. }) => {
            let gap = pair.tracker.gap_within(motions[0].pose_at(time), motions[1].pose_at(time), f64::INFINITY);
            let gap = gap.ok().flatten().ok_or(Unsupported)?;
            let normal = (gap.point_b - gap.point_a).try_normalize();
            ((time, gap, normal), ShapeCastStatus::OutOfIterations)
        }
        Err(_) => return Err(Unsupported),
    };
    let (time, gap, normal) = impact;
    let nearest = |status| {
        hit(
            time,
            time,
            [gap.point_a, gap.point_b],
            normal.unwrap_or_default(),
            [&gap.feature_a, &gap.feature_b],
            status,
        )
    };
    if time > 0.0 || status != ShapeCastStatus::Converged {
        return Ok(Some(nearest(status)));
    }
    // In touch from the start: the hit is the first contact that closes. No step is long enough to skip the depth.
    let within = ShapeCastStatus::PenetratingOrWithinTargetDist;
    let steps = (2.0 * travel / (pair.depth + clearance)).ceil();
    let steps = if steps > 1.0 { steps.min(MAX_CREEPS + 1.0) } else { 1.0 };
    pair.tracker.set_query(dispatcher.query(clearance + travel / steps, pair.depth).angle(0.0));
    for step in 0..steps as u32 {
        let now = f64::from(step) / steps;
        let poses = motions.map(|motion| motion.pose_at(now));
        let contacts = pair.tracker.contacts(poses[0], poses[1]).map_err(|_| Unsupported)?;
        let closing = contacts.iter().filter_map(|contact| {
            let rate = contact.gap_rate(flight.twist(0, poses[0], now), flight.twist(1, poses[1], now));
            let wait = if stop_at_penetration { 0.0 } else { ((clearance - contact.gap) / rate).max(0.0) };
            (stop_at_penetration || (rate < -SLIDING * travel && wait * steps <= 1.0)).then_some((wait, contact))
        });
        if let Some((wait, it)) = closing.min_by(|a, b| a.0.total_cmp(&b.0)) {
            let status = if now + wait == 0.0 { within } else { ShapeCastStatus::Converged };
            return Ok(Some(hit(
                now + wait,
                now,
                [it.point_a, it.point_b],
                it.normal,
                [&it.feature_a, &it.feature_b],
                status,
            )));
        }
        if step == 0 && (contacts.is_empty() || steps > MAX_CREEPS) {
            return Ok(Some(nearest(within)));
        }
    }
    Ok(None)
}
