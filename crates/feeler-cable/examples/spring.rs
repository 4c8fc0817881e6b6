//! A coil spring is compressed until its turns lie on one another, then released.
//!
//! Each turn then runs beside the next along its whole length, which is the hard case for self-contact: the distance
//! is nearly level all the way round. The contacts stay few, cover every turn, and keep their ids.

use feeler_cable::{Cable, DVec3, Pose, Query, Shape, self_tracker};
use std::collections::BTreeSet;
use std::f64::consts::{PI, TAU};

const TURNS: usize = 8;
const SPANS_PER_TURN: usize = 6;
const COIL_RADIUS: f64 = 10.0;
const WIRE_RADIUS: f64 = 1.0;
const FREE_PITCH: f64 = 4.0;
const CUTOFF: f64 = 0.5;
const FRAMES: usize = 40;

/// The joints of a helix, and its tangents there.
fn coil(pitch: f64) -> (Vec<DVec3>, Vec<DVec3>) {
    let (step, rise) = (TAU / SPANS_PER_TURN as f64, pitch / SPANS_PER_TURN as f64);
    // With this speed, the middle of each span is on the circle too.
    let speed = 4.0 * (0.25 * step).tan() * COIL_RADIUS;
    let joint = |i: usize| {
        let (sin, cos) = (step * i as f64).sin_cos();
        (DVec3::new(COIL_RADIUS * cos, COIL_RADIUS * sin, rise * i as f64), DVec3::new(-speed * sin, speed * cos, rise))
    };
    (0..=TURNS * SPANS_PER_TURN).map(joint).unzip()
}

/// The gap between the turns of a true helix, which are nearest at right angles to the wire.
fn helix_gap(pitch: f64) -> f64 {
    pitch * (pitch / (TAU * COIL_RADIUS)).atan().cos() - 2.0 * WIRE_RADIUS
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let solid_pitch = 2.0 * WIRE_RADIUS / (2.0 * WIRE_RADIUS / (TAU * COIL_RADIUS)).asin().cos();
    let (points, tangents) = coil(FREE_PITCH);
    let query = Query::within(CUTOFF).max_depth(0.1);
    let mut tracker = self_tracker(&Shape::from(Cable::hermite(&points, &tangents, WIRE_RADIUS)?), query)?;
    let mut ids = BTreeSet::new();
    let mut most = 0;

    println!("frame  pitch  contacts  least gap  pairs solved");
    for frame in 0..=FRAMES {
        let pitch = FREE_PITCH + (solid_pitch - FREE_PITCH) * (PI * frame as f64 / FRAMES as f64).sin();
        let (points, tangents) = coil(pitch);
        Cable::of_mut(&mut tracker.shapes_mut()[0]).ok_or("not a cable")?.set_hermite(&points, &tangents)?;
        let contacts = tracker.contacts(Pose::IDENTITY, Pose::IDENTITY)?;

        let mut touched = BTreeSet::new();
        for contact in contacts {
            let [lower, upper] = [&contact.feature_a, &contact.feature_b].map(|feature| feature.parameters.x);
            assert!((contact.gap - helix_gap(pitch)).abs() < 1e-4, "the gap is that of a helix");
            assert!((upper - lower - SPANS_PER_TURN as f64).abs() < 0.05, "a turn meets the next");
            touched.insert((2.0 * lower / SPANS_PER_TURN as f64) as usize);
            ids.insert(contact.id);
        }
        if helix_gap(pitch) < CUTOFF {
            assert!((0..2 * (TURNS - 1)).all(|half| touched.contains(&half)), "each half turn is held");
        } else {
            assert!(contacts.is_empty(), "a free spring does not touch itself");
        }
        assert!(contacts.len() <= 3 * SPANS_PER_TURN * TURNS, "the contacts are few");
        most = contacts.len().max(most);

        let (count, gap) = (contacts.len(), contacts.first().map_or("-".into(), |first| format!("{:.6}", first.gap)));
        if frame % 2 == 0 {
            println!("{frame:5}  {pitch:5.3}  {count:8}  {gap:>9}  {:12}", tracker.work().solves);
        }
    }
    println!("At most {most} contacts at once, with {} ids in all.", ids.len());
    assert!(ids.len() <= most + 2, "the contacts keep their ids");
    Ok(())
}

#[test]
fn the_spring_holds() {
    main().unwrap();
}
