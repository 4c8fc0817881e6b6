//! A point that feels a surface, and keeps to its side while the hand is inside (Johnson 9).
//!
//! The nearest point of the whole shape would jump to the far wall halfway through. So a proxy stays a hair outside, and
//! descends towards the hand: each round moves it as near as the tangent planes of its contacts allow, and a ray cast
//! cuts the move short where a wall is in the way.

use crate::HapticError;
use crate::error::positive;
use crate::thresholds::{LARGEST, LEAST_FOCUS, MAX_ROUNDS, MAX_TURN, MAX_WALLS, OVERSHOOT, REACH, SETTLED, SKIN};
use feeler_contact::backend::{HalfSpace, shortest};
use feeler_contact::{Contact, DVec3, Feature, Pose, Query, Shape, Tracker};

/// Where a [`Probe`] rests on the surface.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The point of the surface, on the side that the hand came from.
    pub point: DVec3,
    /// The unit vector from the hand to that point. On a face it is the normal.
    pub normal: DVec3,
    /// The distance between the two.
    pub depth: f64,
    /// The depth times the stiffness, up to the limit, along the normal.
    pub force: DVec3,
    /// What the point lies on. In a corner it is one of the walls.
    pub feature: Feature,
}

/// Feels a shape with one point, in the shape's own frame. It does not pop through thin walls or sheets, however deep
/// or fast the hand goes.
#[derive(Debug)]
#[doc(alias = "god object", alias = "proxy")]
pub struct Probe {
    shape: Shape,
    tracker: Tracker,
    proxy: Option<DVec3>,
    skin: f64,
    stiffness: f64,
    max_force: f64,
}

/// The point nearest to `target` that is at least `lift` above each wall.
fn nearest_allowed(target: DVec3, walls: &[Contact], lift: f64) -> Option<DVec3> {
    let mut spaces = [HalfSpace { normal: DVec3::Z, offset: 0.0 }; MAX_WALLS];
    for (space, wall) in spaces.iter_mut().zip(walls) {
        *space = HalfSpace { normal: wall.normal, offset: lift - wall.normal.dot(target - wall.point_a) };
    }
    shortest(&mut spaces[..walls.len()]).map(|step| target + step)
}

impl Probe {
    /// A probe whose force is `stiffness` times its depth.
    pub fn new(shape: &Shape, stiffness: f64) -> Result<Self, HapticError> {
        let skin = SKIN * shape.rough_box(Pose::IDENTITY).size().length();
        let tip = Shape::point(DVec3::ZERO).expect("the origin is finite");
        Ok(Self {
            shape: shape.clone(),
            tracker: Tracker::new(shape, &tip, Query::within(REACH * skin).conformal_points(4).parallel(false)),
            proxy: None,
            skin,
            stiffness: positive("the stiffness", stiffness)?,
            max_force: f64::INFINITY,
        })
    }

    /// Limits the force.
    pub fn max_force(self, force: f64) -> Result<Self, HapticError> {
        Ok(Self { max_force: positive("the force limit", force)?, ..self })
    }

    /// Forgets which side the hand came from. A hand that then starts inside is pushed to the nearest wall.
    pub fn reset(&mut self) {
        self.proxy = None;
    }

    /// Moves the hand to `hand`, and gives the touch unless it is free. The work is bounded: after a long jump, the point
    /// may take several calls to slide to its rest.
    pub fn update(&mut self, hand: DVec3) -> Result<Option<Touch>, HapticError> {
        let bad = hand.to_array().into_iter().find(|value| !(-LARGEST..=LARGEST).contains(value));
        if let Some(value) = bad {
            return Err(HapticError::BadOption { option: "a coordinate of the hand", value, expected: "finite" });
        }
        let mut proxy = self.proxy.map_or_else(|| self.start(hand), Ok)?;
        let mut rest = None;
        for _ in 0..MAX_ROUNDS {
            // The walls round the proxy say where the hand would rest.
            self.proxy = Some(proxy);
            let Ok(pose) = Pose::from_translation(proxy) else { break };
            let walls = self.tracker.contacts(Pose::IDENTITY, pose)?;
            let walls = &walls[..walls.len().min(MAX_WALLS)];
            if let Some(wall) = walls.first() {
                rest = Some((nearest_allowed(hand, walls, 0.0).unwrap_or(wall.point_a), wall.feature_a.clone()));
            }

            // The proxy aims a skin above that. A slot narrower than two skins leaves no room for the lift.
            let aim =
                nearest_allowed(hand, walls, self.skin).or_else(|| nearest_allowed(hand, walls, 0.5 * walls[0].gap));
            let mut step = aim.unwrap_or(proxy) - proxy;
            if let [wall] = walls {
                step = Self::bent(step, wall, wall.normal.dot(wall.point_a - hand));
            }
            let length = step.length();
            if length <= SETTLED * self.skin {
                rest = rest.filter(|_| !walls.is_empty());
                break;
            }

            // A wall that is in the way cuts the step short.
            let way = step / length;
            match self.shape.cast_ray(Pose::IDENTITY, proxy, way, length + OVERSHOOT * self.skin)? {
                Some(hit) => {
                    let back = (self.skin / hit.normal.dot(way).abs()).min(0.5 * hit.distance);
                    proxy += way * (hit.distance - back).min(length);
                    rest = Some((hit.point, hit.feature));
                }
                None => proxy += step,
            }
        }
        self.proxy = Some(proxy);
        Ok(rest.and_then(|(point, feature)| {
            let (normal, depth) = ((point - hand).try_normalize()?, point.distance(hand));
            Some(Touch { point, normal, depth, force: normal * (self.stiffness * depth).min(self.max_force), feature })
        }))
    }

    /// Makes a step along the tangent plane into Newton's: the foot of a point at some depth moves faster than the point
    /// over a dome, and slower in a bowl. The step also follows the surface up the side of a bowl.
    fn bent(step: DVec3, wall: &Contact, depth: f64) -> DVec3 {
        let (bend, mut bent) = (wall.curvature_a, wall.normal * wall.normal.dot(step));
        if depth <= 0.0 || bend.across.is_infinite() {
            return step;
        }
        for (way, curvature) in [(bend.direction, bend.along), (wall.normal.cross(bend.direction), bend.across)] {
            let limit = MAX_TURN / curvature.abs();
            let slide = (way.dot(step) / (1.0 - depth * curvature).max(LEAST_FOCUS)).clamp(-limit, limit);
            bent += way * slide - wall.normal * (0.5 * curvature.min(0.0) * slide * slide);
        }
        bent
    }

    fn start(&self, hand: DVec3) -> Result<DVec3, HapticError> {
        let mut point = hand;
        // Out of one part of a compound may be into another.
        for _ in 0..MAX_WALLS {
            let nearest = self.shape.project(Pose::IDENTITY, point)?;
            if nearest.distance >= 0.5 * self.skin {
                break;
            }
            point = nearest.point + nearest.normal * self.skin;
        }
        Ok(point)
    }
}
