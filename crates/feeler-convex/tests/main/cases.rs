//! Seeded pairs that are hard on purpose: degenerate shapes, whose faces, edges, rims and tips all but meet.

use crate::model::{Core, Model};
use feeler_convex::{DQuat, DVec3, Pose};
use feeler_geom::Rng;
use std::f64::consts::TAU;

fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.below(options.len())]
}

/// From 1e-16 to 1, evenly in the exponent.
fn slight(rng: &mut Rng) -> f64 {
    10f64.powf(rng.range(-16.0, 0.0))
}

fn size(rng: &mut Rng) -> DVec3 {
    rng.in_cube(0.4) + 0.6
}

/// Points of about unit extent, of every kind that upsets hull builders and sub-algorithms.
pub fn points(rng: &mut Rng) -> Vec<DVec3> {
    let count = pick(rng, &[1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 33, 60]);
    let (thin, half, kind) = (slight(rng), size(rng), rng.below(11));
    let on_circle = |k: usize, of: usize| DVec3::X.rotate_z(TAU * k as f64 / of as f64);
    let point = |k: usize| match kind {
        0 => rng.direction(),
        1 => rng.in_cube(1.0),
        2 => rng.in_cube(1.0) * DVec3::new(1.0, 1.0, thin),
        3 => rng.in_cube(1.0) * DVec3::new(thin, thin, 1.0),
        4 => on_circle(k, count),
        5 => DVec3::Z * rng.range(-1.0, 1.0),
        6 => rng.in_cube(2.49).round() * 0.5,
        // A prism, a pyramid, and a box with points along its edges and faces.
        7 => on_circle(k / 2, count.div_ceil(2)) * half.x + DVec3::Z * (k % 2) as f64 * half.z,
        8 => {
            if k == 0 {
                DVec3::Z
            } else {
                on_circle(k, count - 1) * half.x
            }
        }
        9 => rng.in_cube(3.0).clamp(-half, half),
        // Clusters of nearly repeated points.
        _ => Rng::new(k as u64 / 3).direction() + rng.in_cube(thin),
    };
    let mut points: Vec<_> = (0..count).map(point).collect();
    if rng.below(4) == 0 {
        points.extend_from_within(..count.div_ceil(2));
    }
    // Turning makes what was exactly flat or straight so only to rounding.
    let turn = if rng.below(2) == 0 { rng.rotation() } else { DQuat::IDENTITY };
    points.into_iter().map(|point| turn * point).collect()
}

fn core(rng: &mut Rng, curved: bool) -> Core {
    let mut half = size(rng);
    let (axis, thin) = (rng.below(3), slight(rng));
    half[axis] *= pick(rng, &[1.0, 1.0, 1.0, 1.0, 1.0, 0.01, thin, 0.0]);
    match rng.below(4) {
        0 if !curved => Core::Cuboid(half),
        _ if !curved => Core::Points(points(rng)),
        0 => Core::Cylinder(half.z, half.x),
        1 => Core::Cone(half.z, half.x),
        2 => Core::Ellipsoid(half),
        _ => pick(rng, &[Core::Cylinder, Core::Cone])(half.z, half.x),
    }
}

/// A direction in which a face, an edge, a side or a flat end is farthest, or any direction; sometimes slightly off.
fn facing(rng: &mut Rng, core: &Core) -> DVec3 {
    let any = rng.direction();
    let round = any.with_z(0.0).normalize();
    let special = match *core {
        Core::Cuboid(_) | Core::Cylinder(..) | Core::Ellipsoid(_) => pick(rng, &[DVec3::Z, round, DVec3::NEG_X]),
        Core::Cone(h, r) => pick(rng, &[DVec3::Z, DVec3::NEG_Z, round * 2.0 * h + DVec3::Z * r]),
        Core::Points(ref points) => {
            let mut points = points.clone();
            points.sort_by(|p, q| q.dot(any).total_cmp(&p.dot(any)));
            let edge = |k: usize| points[k % points.len()] - points[0];
            let normal = edge(1).cross(pick(rng, &[edge(2), any.cross(edge(1))]));
            normal * normal.dot(any)
        }
    };
    let tilted = special.normalize_or(any) + rng.direction() * slight(rng);
    pick(rng, &[any, special, special, tilted]).normalize_or(any)
}

/// The middle of the farthest feature, more or less.
fn middle(rng: &mut Rng, model: &Model, n: DVec3) -> DVec3 {
    let count = pick(rng, &[1, 2, 5]);
    let mean =
        (0..count).map(|_| model.farthest((n + rng.in_cube(1e-7)).normalize())).sum::<DVec3>() / f64::from(count);
    mean + n * n.dot(model.farthest(n) - mean)
}

fn pose(translation: DVec3, rotation: DQuat) -> Pose {
    Pose::new(translation, rotation.normalize()).unwrap()
}

/// A rotation that takes z to a unit direction.
fn upright(direction: DVec3) -> DQuat {
    let tilt = direction.truncate().length().atan2(direction.z);
    DQuat::from_rotation_z(direction.y.atan2(direction.x)) * DQuat::from_rotation_y(tilt)
}

/// A pair at a scale from 1e-9 to 1e9, with `curved` round cores: 0, 1 or 2.
pub fn pair(seed: u64, curved: usize) -> [Model; 2] {
    let rng = &mut Rng::new(3 * seed + curved as u64);
    let model = |rng: &mut Rng, curved: bool, k: f64| {
        let margin = if rng.below(5) == 0 { k * rng.range(0.0, 1.0) } else { 0.0 };
        Model { core: core(rng, curved).scaled(k), margin, pose: Pose::IDENTITY }
    };
    let ratio = if rng.below(8) == 0 { 10f64.powf(rng.range(-6.0, 0.0)) } else { 1.0 };
    let (a, mut b) = (model(rng, curved > 0, 1.0), model(rng, curved > 1, ratio));
    if rng.below(6) == 0 {
        // Coincident, concentric or coaxial, or nearly so.
        if curved != 1 && rng.below(2) == 0 {
            b = a.clone();
        }
        let (nudge, tilt, spin) = (rng.direction() * slight(rng), rng.direction() * slight(rng), rng.range(0.0, TAU));
        let turns = [DVec3::ZERO, DVec3::ZERO, DVec3::Z * spin, DVec3::X * TAU / 2.0, tilt];
        let lift = DVec3::Z * pick(rng, &[0.0, 0.1, 0.5]);
        b.pose = pose(lift + pick(rng, &[DVec3::ZERO, nudge]), DQuat::from_scaled_axis(pick(rng, &turns)));
    } else {
        let (n, against) = (facing(rng, &a.core), facing(rng, &b.core));
        let spins = [0.0, slight(rng), rng.range(0.0, TAU)];
        let turn = upright(-n) * DQuat::from_rotation_z(pick(rng, &spins)) * upright(against).inverse();
        b.pose = pose(DVec3::ZERO, turn);
        let gaps = [0.0, slight(rng), slight(rng), -slight(rng), rng.range(-1.0, 3.0)];
        let slide = rng.in_cube(0.5).reject_from(n) * pick(rng, &[0.0, 0.0, 1.0]);
        b.pose = pose(middle(rng, &a, n) - middle(rng, &b, -n) + n * pick(rng, &gaps) + slide, turn);
    }
    let reach = pick(rng, &[1.0, 1.0, 1.0, 1e3, 1e8]);
    let motions = [Pose::IDENTITY, rng.pose(reach)];
    let (motion, k) = (pick(rng, &motions), 10f64.powi(rng.below(19) as i32 - 9));
    let mut models = [a, b].map(|model| {
        let moved = motion * model.pose;
        Model {
            core: model.core.scaled(k),
            margin: model.margin * k,
            pose: pose(moved.translation() * k, moved.rotation()),
        }
    });
    models.rotate_left(rng.below(2));
    models
}
