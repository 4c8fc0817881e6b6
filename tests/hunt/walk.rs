//! Random pairs, and the walks that drive them into near contact.

use crate::families::{Family, Seat};
use crate::recipe::{chance, pick, square_turn};
use crate::trial::{Ask, Case, Tally, Trial, pose};
use feeler_geom::{DQuat, DVec3, Pose, Rng};
use feeler_tests::Fault;

/// So many poses are tried on a pair that has been built, or a tenth of them if it can only slide, or a fifth on a thread.
pub const POSES_OF_PAIR: u64 = 100;
/// The gaps that bodies are driven to. The negative ones press them together.
const GAPS: [f64; 9] = [0.25, 0.1, 0.01, 1e-3, 1e-5, 0.0, 0.0, -1e-3, -0.1];
/// A walk starts somewhere else after about this many poses.
const MEAN_STAY: f64 = 6.0;

/// Walks the pair with this number in the hunt with this seed. Returns it with all the poses that were tried, and the
/// fault that ended the walk.
pub fn walk(seed: u64, pair: u64, family: Option<Family>) -> (Tally, Case, Option<Fault>) {
    let [rng, choices] = &mut [!pair, pair].map(|number| Rng::new(Rng::new(seed).bits() ^ Rng::new(number).bits()));
    let (any_family, ask) = (Family::random(choices), choices.below(16));
    let (recipes, seat) = family.unwrap_or(any_family).pair(rng);
    let ask = [Ask::Depth, Ask::DepthAndAngle, Ask::DepthAndAngle].get(ask).copied().unwrap_or(Ask::Plain);
    let is_seated = matches!(seat, Seat::Hole { clearance: 0.0, .. });

    let (mut case, mut tally) = (Case { recipes, poses: Vec::new(), is_seated, ask }, Tally::default());
    let outcome = case.run(&mut tally, |trial| {
        let extents = trial.extents();
        let start = |rng: &mut Rng| match seat {
            Seat::Anywhere => beside(rng, extents),
            Seat::Hole { at, .. } => in_hole(rng, at, extents, is_seated),
            Seat::Screw { rise, clearance } => on_thread(rng, rise, clearance, extents),
        };
        match is_seated {
            true => (0..POSES_OF_PAIR / 10).try_for_each(|_| trial.step(start(rng)).map(drop)),
            false => wander(trial, rng, seat, start),
        }
    });
    (tally, case, outcome.err())
}

fn wander(trial: &mut Trial, rng: &mut Rng, seat: Seat, start: impl Fn(&mut Rng) -> Pose) -> Result<(), Fault> {
    // The last pose at which the bodies were separated, and their witnesses there.
    let mut free: Option<(Pose, [DVec3; 2])> = None;
    let mut is_fresh = false;
    for _ in 0..POSES_OF_PAIR / if matches!(seat, Seat::Screw { .. }) { 5 } else { 1 } {
        free = free.filter(|_| is_fresh || !chance(rng, MEAN_STAY.recip()));
        let is_approach = free.is_some() && (is_fresh || chance(rng, 0.3));
        let next = match free {
            None => start(rng),
            Some((at, [on_a, on_b])) if is_approach => {
                let shift = (on_b - on_a).normalize() * (pick(rng, &GAPS) - on_a.distance(on_b));
                pose(at.translation() + shift, at.rotation())
            }
            Some((at, witnesses)) => match seat {
                Seat::Screw { rise, .. } => {
                    screwed(10f64.powf(rng.range(-3.0, 0.0)) * pick(rng, &[-1.0, 1.0]), rise) * at
                }
                _ => nudged(rng, at, witnesses),
            },
        };
        let witnesses = trial.step(next)?;
        is_fresh = witnesses.is_some() && !is_approach;
        free = witnesses.map(|witnesses| (next, witnesses)).or(free);
    }
    Ok(())
}

/// B is square to A, turned about one axis, a hair off square, or anyhow; and its box is near A's, or in it.
fn beside(rng: &mut Rng, [a, b]: [[DVec3; 2]; 2]) -> Pose {
    let rotation = match rng.below(10) {
        0..3 => square_turn(rng),
        3..5 => {
            DQuat::from_axis_angle(pick(rng, &DVec3::AXES), pick(rng, &[15.0, 30.0, 45.0, 77.0f64]).to_radians())
                * square_turn(rng)
        }
        5 => DQuat::from_axis_angle(rng.direction(), 10f64.powf(rng.range(-8.0, -2.0))) * square_turn(rng),
        _ => rng.rotation(),
    };
    let turned = feeler_geom::Aabb::from_points(b).transformed(pose(DVec3::ZERO, rotation));
    let reach = 0.5 * (a[1] - a[0] + turned.size());
    let mut offset = rng.in_cube(1.0);
    if chance(rng, 0.6) {
        offset *= 1.1 / offset.abs().max_element();
    }

    // Designers put parts on each other's planes of symmetry, and at round distances.
    let mut translation = a[0].midpoint(a[1]) + offset * reach - turned.center();
    for axis in 0..3 {
        match rng.below(8) {
            0 if offset[axis].abs() < 1.0 => translation[axis] = 0.0,
            1 | 2 => translation[axis] = (2.0 * translation[axis]).round() / 2.0,
            _ => {}
        }
    }
    pose(translation, rotation)
}

/// A peg part of the way into its hole. With clearance it may be off the axis, and tilted.
fn in_hole(rng: &mut Rng, hole: DVec3, [plate, peg]: [[DVec3; 2]; 2], is_seated: bool) -> Pose {
    let height = rng.range(-0.9 * peg[1].z, 0.9 * plate[1].z);
    let translation = hole.with_z(if chance(rng, 0.3) { height.trunc() } else { height });
    if is_seated {
        return pose(translation, DQuat::IDENTITY);
    }
    let tilt = DQuat::from_axis_angle(rng.direction(), pick(rng, &[0.0, 1e-6, 1e-4, 1e-3, 1e-3]));
    pose(translation + rng.in_cube(1.0) * pick(rng, &[0.0, 1e-3, 5e-3, 5e-3]), tilt)
}

fn screwed(angle: f64, rise: f64) -> Pose {
    pose(DVec3::Z * (rise * angle), DQuat::from_rotation_z(angle))
}

/// A nut anywhere along its bolt, or half off an end. It is centred, or uses some of its clearance.
fn on_thread(rng: &mut Rng, rise: f64, clearance: f64, [bolt, nut]: [[DVec3; 2]; 2]) -> Pose {
    let height = rng.range(-0.5 * nut[1].z, bolt[1].z - 0.5 * nut[1].z);
    let tilt = DQuat::from_axis_angle(rng.direction(), clearance / bolt[1].x * pick(rng, &[0.0, 0.0, 1e-4, 0.3]));
    screwed(height / rise, rise) * pose(rng.direction() * clearance * pick(rng, &[0.0, 1e-3, 0.5]), tilt)
}

/// B slides along the gap, or rocks about its witness.
fn nudged(rng: &mut Rng, at: Pose, [on_a, on_b]: [DVec3; 2]) -> Pose {
    let way = if chance(rng, 0.5) { rng.direction() } else { pick(rng, &DVec3::AXES) * pick(rng, &[-1.0, 1.0]) };
    let amount = 10f64.powf(rng.range(-3.0, 0.5));
    if chance(rng, 0.6) {
        return pose(at.translation() + way.reject_from(on_b - on_a) * amount, at.rotation());
    }
    let turn = DQuat::from_axis_angle(way, 0.1 * amount);
    pose(on_b - turn * on_b, turn) * at
}
