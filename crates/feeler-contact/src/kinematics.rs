//! How a contact changes as its bodies move (Crozet 4.5.3).
//!
//! Seen from A, let B's material point at the contact move with `v` and turn with `ω`. The feet slide over the surfaces
//! by `s_a` and `s_b`, and the normal turns by `m`. With shape operators `K` and the bare gap `g`, in the plane of contact:
//!
//! ```text
//! m = K_a s_a        ω × n - m = K_b s_b        v + s_b = s_a + g m
//! ```
//!
//! Curvatures may be infinite, so each `K` is held as a quotient of two commuting matrices, `turn / slide`.

use crate::thresholds::following::{MAX_PREDICTED_TURN, SINGULAR};
use crate::{Contact, ContactKind, Curvature, FeatureKind};
use feeler_geom::{DMat2, DVec2, DVec3, Pose};

/// The velocity of a rigid body, in the world frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Twist {
    /// The velocity of the origin of the body's own frame.
    pub linear: DVec3,
    /// The axis of rotation, times radians per unit of time.
    pub angular: DVec3,
}

impl Twist {
    /// A body at rest.
    pub const ZERO: Self = Self { linear: DVec3::ZERO, angular: DVec3::ZERO };

    /// The velocity that would lead from one pose to the other in one unit of time, turning the shorter way.
    pub fn between(from: Pose, to: Pose) -> Self {
        let turn = to.rotation() * from.rotation().conjugate();
        let (sine, cosine) = (turn.xyz() * 1f64.copysign(turn.w), turn.w.abs());
        let length = sine.length();
        let angular = if length > 0.0 { sine * (2.0 * length.atan2(cosine) / length) } else { DVec3::ZERO };
        Self { linear: to.translation() - from.translation(), angular }
    }

    /// The velocity of the point that is at `arm` from the body's origin.
    #[inline]
    pub fn at(&self, arm: DVec3) -> DVec3 {
        self.linear + self.angular.cross(arm)
    }
}

/// The derivatives of a gap by a small move of each body, along the world's axes. A rotation is about the origin of the
/// body's own frame, in radians. They are the contact's row of the Jacobian, and so also the force and the torque that
/// a unit push at the contact puts on each body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GapGradient {
    /// By a translation of A.
    pub translation_a: DVec3,
    /// By a rotation of A.
    pub rotation_a: DVec3,
    /// By a translation of B.
    pub translation_b: DVec3,
    /// By a rotation of B.
    pub rotation_b: DVec3,
}

/// How fast the feet and the normal of a contact move, along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FootVelocities {
    /// The rate of [`Contact::point_a`].
    pub point_a: DVec3,
    /// The rate of [`Contact::point_b`].
    pub point_b: DVec3,
    /// How fast the foot slides over A: `point_a` less the velocity of the material under it.
    pub slide_a: DVec3,
    /// How fast the foot slides over B.
    pub slide_b: DVec3,
    /// The rate of [`Contact::normal`].
    pub normal: DVec3,
}

/// `[slide, turn]`, in the plane with these axes.
fn quotient(curvature: Curvature, axes: [DVec3; 2]) -> [DMat2; 2] {
    let along = DVec2::from(axes.map(|axis| axis.dot(curvature.direction))).normalize_or(DVec2::X);
    let basis = DMat2::from_cols(along, along.perp());
    let [first, second] =
        [curvature.along, curvature.across].map(|k| if k.is_finite() { [1.0, k] } else { [0.0, 1.0] });
    [0, 1].map(|k| basis * DMat2::from_diagonal(DVec2::new(first[k], second[k])) * basis.transpose())
}

impl Contact {
    /// From the origin of each body to its point.
    #[inline]
    fn arms(&self) -> [DVec3; 2] {
        let [a, b] = self.origin.poses;
        [a.transform_vector(self.local_a), b.transform_vector(self.local_b)]
    }

    /// The gradient of the gap with respect to both poses.
    pub fn gap_gradient(&self) -> GapGradient {
        let ([a, b], normal) = (self.arms(), self.normal);
        GapGradient {
            translation_a: -normal,
            rotation_a: normal.cross(a),
            translation_b: normal,
            rotation_b: b.cross(normal),
        }
    }

    /// How fast the gap grows when the bodies move so.
    pub fn gap_rate(&self, twist_a: Twist, twist_b: Twist) -> f64 {
        let [a, b] = self.arms();
        self.normal.dot(twist_b.at(b) - twist_a.at(a))
    }

    /// How fast the feet move when the bodies move so. There is no answer where that is not determined, because the
    /// least motion would make them jump: between parallel edges, or in a ring of minima between two faces.
    pub fn foot_velocities(&self, twist_a: Twist, twist_b: Twist) -> Option<FootVelocities> {
        let (normal, arms, curvatures) = (self.normal, self.arms(), self.moving_curvatures()?);
        let gap = normal.dot(self.point_b - self.point_a);
        let axes: [DVec3; 2] = normal.any_orthonormal_pair().into();
        let flat = |vector: DVec3| DVec2::from(axes.map(|axis| axis.dot(vector)));
        let spatial = |vector: DVec2| axes[0] * vector.x + axes[1] * vector.y;
        let shift = flat(twist_b.at(arms[1]) - twist_a.at(arms[0] + normal * gap));
        let tilt = flat((twist_b.angular - twist_a.angular).cross(normal));
        let [[slide_a, turn_a], [slide_b, turn_b]] = curvatures.map(|curvature| quotient(curvature, axes));
        let offset_a = slide_a + turn_a * gap;
        let terms = [slide_b * turn_a, turn_b * offset_a];
        let (system, size) = (terms[0] + terms[1], terms[0].abs() + terms[1].abs());
        let regular = system.determinant().abs() > SINGULAR * size.x_axis.dot(DVec2::new(size.y_axis.y, size.y_axis.x));
        let inverse = regular.then(|| system.inverse())?;
        let on_a = inverse * (slide_b * tilt + turn_b * shift);
        let on_b = inverse.transpose() * (offset_a * tilt - turn_a * shift);
        let (slide_a, slide_b) = (spatial(slide_a * on_a), spatial(slide_b * on_b));
        let found = FootVelocities {
            point_a: twist_a.at(arms[0]) + slide_a,
            point_b: twist_b.at(arms[1]) + slide_b,
            slide_a,
            slide_b,
            normal: twist_a.angular.cross(normal) + spatial(turn_a * on_a),
        };
        (found.point_a + found.point_b + found.normal).is_finite().then_some(found)
    }

    /// The curvatures by which the feet move. A sample of an edge over a face stays where it is, as a vertex does.
    fn moving_curvatures(&self) -> Option<[Curvature; 2]> {
        let mut curvatures = [self.curvature_a, self.curvature_b];
        if self.kind == ContactKind::Isolated {
            return Some(curvatures);
        }
        if self.origin.sample > 0 {
            let edge = match [self.feature_a.kind, self.feature_b.kind] {
                [FeatureKind::Edge, FeatureKind::Face] => 0,
                [FeatureKind::Face, FeatureKind::Edge] => 1,
                _ => return None,
            };
            curvatures[edge].along = f64::INFINITY;
        }
        let pinned = curvatures.iter().any(|curvature| curvature.along.is_infinite());
        let crossed = curvatures.iter().all(|curvature| curvature.across.is_infinite());
        (self.kind == ContactKind::Quasi || pinned || crossed).then_some(curvatures)
    }

    /// Moves the contact to a new pose of B without a search, as its curvatures predict: the gap to the second order,
    /// and the rest to the first. A stays where it was, and `twist` leads from B's old pose to the new one.
    #[doc(hidden)]
    pub fn extrapolate(&mut self, pose_b: Pose, twist: Twist) {
        let carried = pose_b.transform_point(self.local_b);
        let (moved, bare) = (carried - self.point_b, self.normal.dot(self.point_b - self.point_a));

        // In a ring of nearly equal gaps the first order would turn the normal without bound, so it is normalised.
        let velocities = self.foot_velocities(Twist::ZERO, twist);
        let (turn, slide) = velocities.map_or((DVec3::ZERO, DVec3::ZERO), |it| (it.normal, it.slide_b));
        let (normal, stretch) = (self.normal + turn).normalize_and_length();

        // Along a line of nearly equal gaps so would the foot slide. It stays on its body, and no gap outruns the motion.
        let slide = (slide / stretch).clamp_length_max(self.local_b.length());
        let second_order = (normal - self.normal).dot(moved) + self.normal.dot(twist.angular.cross(slide));
        let most = twist.linear.length() + twist.angular.length() * self.local_b.length();
        let change = (self.normal.dot(moved) + 0.5 * second_order).max(-most).min(most);

        (self.gap, self.normal, self.point_b) = (self.gap + change, normal, carried + slide);
        self.point_a = self.point_b - normal * (bare + change);
        self.origin.poses[1] = pose_b;
        [self.local_a, self.local_b] = [(0, self.point_a), (1, self.point_b)].map(|(k, point)| {
            self.origin.poses[k].rotation().conjugate() * (point - self.origin.poses[k].translation())
        });
    }

    /// Where the feet are expected at new poses, each in its own body's frame; and how far they slide on the way, plus
    /// how far the bodies move there.
    pub(crate) fn predicted(&self, poses: [Pose; 2]) -> ([DVec3; 2], f64) {
        let [a, b] = self.origin.poses;
        // Seen from A, so that a motion of both together predicts nothing.
        let twist = Twist::between(b, a * poses[1].relative_to(poses[0]));
        let moved = twist.at(self.arms()[1]).length();
        let velocities = self.foot_velocities(Twist::ZERO, twist);
        // Between nearly conformal surfaces the first order holds only for a small turn of the normal.
        let slides = velocities.map_or([DVec3::ZERO; 2], |it| {
            let share = (MAX_PREDICTED_TURN / it.normal.length()).min(1.0);
            [it.slide_a * share, it.slide_b * share]
        });
        let points =
            [self.local_a + a.rotation().conjugate() * slides[0], self.local_b + b.rotation().conjugate() * slides[1]];
        (points, moved + slides[0].length().max(slides[1].length()))
    }
}
