//! The same scenes answered by parry, through the calls that its users make.

use crate::Pass;
use crate::scenes::{Model, Placement, Scene};
use feeler_convex::DQuat;
use parry3d_f64::math::Pose;
use parry3d_f64::query::{contact, distance};
use parry3d_f64::shape::SharedShape;
use std::f64::consts::FRAC_PI_2;
use std::hint::black_box;

/// The shape, and the rotation that takes parry's axis, y, to ours.
fn shape(model: &Model) -> (SharedShape, DQuat) {
    let upright = DQuat::from_rotation_x(FRAC_PI_2);
    match *model {
        Model::Cuboid(half) => (SharedShape::cuboid(half.x, half.y, half.z), DQuat::IDENTITY),
        Model::Cylinder { half_height, radius } => (SharedShape::cylinder(half_height, radius), upright),
        Model::Cone { half_height, radius } => (SharedShape::cone(half_height, radius), upright),
        Model::Hull(ref points) => {
            (SharedShape::convex_hull(points).expect("the points span a solid"), DQuat::IDENTITY)
        }
    }
}

pub fn pass(scene: &Scene) -> Pass {
    let [(a, turn_a), (b, turn_b)] = scene.models.each_ref().map(shape);
    let pose = |ours: feeler_convex::Pose, turn| Pose::from_parts(ours.translation(), ours.rotation() * turn);
    let poses: Vec<_> = scene.poses.iter().map(|&[p, q]| [pose(p, turn_a), pose(q, turn_b)]).collect();
    if scene.placement == Placement::Overlapping {
        let depth = move |[p, q]: &[Pose; 2]| match black_box(&contact(p, &*a, q, &*b, 0.0)) {
            Ok(Some(found)) => -found.dist,
            _ => 0.0,
        };
        Box::new(move |some| poses[some].iter().map(&depth).sum())
    } else {
        let gap = move |[p, q]: &[Pose; 2]| distance(p, &*a, q, &*b).expect("the pair is supported").distance;
        Box::new(move |some| poses[some].iter().map(&gap).sum())
    }
}
