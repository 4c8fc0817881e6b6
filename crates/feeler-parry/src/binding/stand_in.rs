//! The shape of parry's that stands in for an exact one where rapier does not ask the dispatcher.
//!
//! | who asks | by | a convex shape gives | any other gives |
//! |---|---|---|---|
//! | the debug render | `as_typed_shape` | its ball, box or hull | its triangles and its cores |
//! | a sweep of it | `as_typed_shape` | the same | its cores, since rapier sweeps no mesh |
//! | a sweep against it | `as_typed_shape` | the same | its triangles |
//! | the character controller | parry's own manifolds | the same, as a support map | its triangles, as a composite |

use super::ExactShape;
use super::parry::math::{Pose as ParryPose, Vector};
use super::parry::shape::SharedShape;
use super::real::{narrow, narrow_vector};
use crate::likeness::{Likeness, Triangles};
use std::cell::Cell;

pub(super) struct StandIn {
    /// What `as_typed_shape` gives.
    pub typed: SharedShape,
    /// What parry's own manifolds are made from.
    pub touched: SharedShape,
}

impl StandIn {
    pub fn plain(typed: SharedShape) -> Self {
        // Parry knows a ball by its type, and gives it no feature map. A capsule without length has one.
        let capsule = typed.as_ball().map(|ball| SharedShape::capsule(Vector::ZERO, Vector::ZERO, ball.radius));
        Self { touched: capsule.unwrap_or_else(|| typed.clone()), typed }
    }

    pub fn of(exact: &ExactShape) -> Option<Self> {
        let vertices = |it: &Triangles| it.vertices.iter().copied().map(narrow_vector).collect::<Vec<Vector>>();
        let triangles = match Likeness::of(exact.shape())? {
            Likeness::Ball(radius) => return Some(Self::plain(SharedShape::ball(narrow(radius)))),
            Likeness::Cuboid(half) => {
                let half = narrow_vector(half);
                return Some(Self::plain(SharedShape::cuboid(half.x, half.y, half.z)));
            }
            Likeness::Convex(hull) => match SharedShape::convex_mesh(vertices(&hull), &hull.indices) {
                Some(polyhedron) => return Some(Self::plain(polyhedron)),
                None => hull,
            },
            Likeness::Skin(skin) => skin,
        };
        let skin = SharedShape::trimesh(vertices(&triangles), triangles.indices.clone()).ok()?;

        // A compound takes no mesh, but it takes an exact shape that passes for one. The part without a stand-in makes
        // reading a serialised copy fail, as it should: the rest would come back as a different body.
        let mut parts = vec![
            (ParryPose::IDENTITY, exact.with_stand_in(Some(Self::plain(skin.clone()))).into()),
            (ParryPose::IDENTITY, exact.with_stand_in(None).into()),
        ];
        parts.extend(triangles.cores(exact.shape()).into_iter().map(|(center, radius)| {
            (ParryPose::from_translation(narrow_vector(center)), SharedShape::ball(narrow(radius)))
        }));
        Some(Self { typed: SharedShape::compound(parts), touched: skin })
    }
}

thread_local! {
    /// The address of the exact shape whose box this thread has computed last.
    static JUST_BOUNDED: Cell<usize> = const { Cell::new(0) };
}

/// Notes that the box of a shape has been computed.
///
/// The character controller finds ground on a concave shape only if that is a composite, and `Compound::new` panics
/// on a part that is one. Both ask by `as_composite_shape`, but the compound does so straight after `compute_aabb`, and
/// that is how it is told apart. Whoever else asks just then is refused once, which costs the controller one of its several
/// tests for ground. The test `a_concave_shape_is_ground_and_still_fits_in_a_compound` pins the order of the calls.
pub(super) fn note_bounded(shape: &ExactShape) {
    JUST_BOUNDED.set(std::ptr::from_ref(shape).addr());
}

/// Whether the shape may be about to become a part of a compound: see [`note_bounded`].
pub(super) fn may_be_nested(shape: &ExactShape) -> bool {
    JUST_BOUNDED.replace(0) == std::ptr::from_ref(shape).addr()
}
