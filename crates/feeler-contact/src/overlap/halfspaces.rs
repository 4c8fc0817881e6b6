//! The shortest vector that lies in several half-spaces, by Seidel's incremental method.
//!
//! If the answer for the first half-spaces misses the next one, the new answer lies on that one's plane. So the problem
//! drops by a dimension, from space to a plane to a line, where it is an interval.

use crate::thresholds::escape::{PARALLEL, SLACK};
use feeler_geom::DVec3;

/// The vectors `x` with `normal · x >= offset`.
#[derive(Clone, Copy, Debug)]
pub struct HalfSpace {
    /// Of unit length.
    pub normal: DVec3,
    /// How far its plane is from the origin, along the normal.
    pub offset: f64,
}

impl HalfSpace {
    fn shortfall(&self, point: DVec3) -> f64 {
        self.offset - self.normal.dot(point)
    }
}

/// The shortest vector in all the half-spaces, if they have one in common. It reorders them, and does not allocate.
pub fn shortest(spaces: &mut [HalfSpace]) -> Option<DVec3> {
    // The most demanding come first, so that few of the rest change the answer.
    spaces.sort_unstable_by(|a, b| b.offset.total_cmp(&a.offset));
    let slack = SLACK * spaces.first().map_or(0.0, |first| first.offset.abs());
    let mut point = DVec3::ZERO;
    for (index, space) in spaces.iter().enumerate() {
        if space.shortfall(point) > slack {
            point = on_plane(space, &spaces[..index], slack)?;
        }
    }
    Some(point)
}

fn on_plane(plane: &HalfSpace, spaces: &[HalfSpace], slack: f64) -> Option<DVec3> {
    let foot = plane.normal * plane.offset;
    let mut point = foot;
    for (index, space) in spaces.iter().enumerate() {
        if space.shortfall(point) > slack {
            let across = space.normal.reject_from_normalized(plane.normal);
            let sine = Some(across.length()).filter(|&sine| sine > PARALLEL)?;
            let start = foot + across * (space.shortfall(foot) / (sine * sine));
            point = on_line(start, plane.normal.cross(across) / sine, &spaces[..index], slack)?;
        }
    }
    Some(point)
}

/// `start` is the line's point nearest to the origin.
fn on_line(start: DVec3, direction: DVec3, spaces: &[HalfSpace], slack: f64) -> Option<DVec3> {
    let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
    for space in spaces {
        let (wanted, rate) = (space.shortfall(start) - slack, space.normal.dot(direction));
        if rate > PARALLEL {
            low = low.max(wanted / rate);
        } else if rate < -PARALLEL {
            high = high.min(wanted / rate);
        } else if wanted > 0.0 {
            return None;
        }
    }
    (low <= high).then(|| start + direction * 0f64.clamp(low, high))
}

#[cfg(test)]
mod tests {
    use super::*;
    use feeler_geom::Rng;

    #[test]
    fn no_sampled_vector_is_shorter() {
        let mut rng = Rng::new(1);
        for _ in 0..200 {
            let mut spaces = [(); 6].map(|()| HalfSpace { normal: rng.direction(), offset: rng.range(-1.5, 0.5) });
            let found = shortest(&mut spaces);
            let holds = |point: DVec3| spaces.iter().all(|space| space.shortfall(point) <= 1e-8);
            assert!(found.is_none_or(holds));
            for point in (0..2000).map(|_| rng.in_cube(1.5)).filter(|&point| holds(point)) {
                assert!(found.is_some_and(|found| found.length() <= point.length() + 1e-8));
            }
        }
    }
}
