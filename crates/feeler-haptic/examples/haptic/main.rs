//! A scripted hand threads a pin through three rings with 0.5 mm to spare, at 1 kHz.
//!
//! The hand aims 1.5 mm off centre and at a slant, so only the forces get the pin through. The example prints how long
//! the servo's steps took, and writes a plot of the force and the recorded path into the folder that is given as its
//! argument, or else into the one for temporary files.

mod plot;

use feeler_brep::Solid;
use feeler_contact::{DQuat, DVec3, Pose, Shape};
use feeler_haptic::{Device, Recorded, Recorder, ScriptedHand, Servo, Springs};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Instant;

const RATE: f64 = 1000.0;
/// In newtons.
const MAX_FORCE: f64 = 8.0;
/// In millimetres, as all lengths are.
const CLEARANCE: f64 = 0.02;

fn main() -> Result<(), Box<dyn Error>> {
    thread_the_pin(&std::env::args_os().nth(1).map_or_else(std::env::temp_dir, PathBuf::from), true)
}

/// In real time the search has its own thread. Otherwise it runs after every tenth step, the same way each time.
fn thread_the_pin(folder: &Path, real_time: bool) -> Result<(), Box<dyn Error>> {
    let ring = Solid::torus(7.5, 2.0)?.shape();
    let places = [DVec3::new(0.0, 0.0, 12.0), DVec3::new(0.2, 0.0, 0.0), DVec3::new(0.0, -0.2, -12.0)];
    let poses = places.into_iter().map(Pose::from_translation).collect::<Result<Vec<_>, _>>()?;
    let rings =
        Shape::compound(poses.into_iter().zip(["top", "middle", "bottom"]).map(|(at, name)| (ring.clone(), at, name)))?;
    let pin = Solid::capsule(10.0, 5.0)?.shape();

    let slant = DQuat::from_rotation_y(4f64.to_radians());
    let (start, end) = (Pose::new(DVec3::new(1.5, 0.5, 32.0), slant)?, Pose::new(DVec3::new(-1.0, 1.0, -34.0), slant)?);
    let mut hand =
        ScriptedHand::new(start, RATE, 1.5, 300.0)?.move_to(end, 3.0)?.move_to(end, 0.3)?.real_time(real_time);
    let springs = Springs::new(0.4, 16.0)?.damping(0.005)?.max_force(MAX_FORCE)?;
    let (mut servo, mut search) = Servo::new(&rings, &pin, springs, 2.0)?;
    search.step_at(start)?;
    let (thread, mut inline) = if real_time { (Some(search.spawn()?), None) } else { (None, Some(search)) };

    let (mut poses, mut forces, mut times) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(reading) = hand.read()? {
        let clock = Instant::now();
        let wrench = servo.step(reading.pose, reading.twist);
        times.push(clock.elapsed());
        hand.write(wrench)?;
        poses.push(reading.pose);
        forces.push(wrench.force);
        if let Some(search) = inline.as_mut().filter(|_| poses.len() % 10 == 0) {
            search.step()?;
        }
    }
    let searches = thread.map_or(Ok(poses.len() as u64 / 10), |thread| thread.stop())?;

    let mut recorder = Recorder::new(&rings, &pin, start, CLEARANCE)?;
    for (step, &pose) in poses.iter().enumerate() {
        assert_eq!(recorder.record(pose)?, Recorded::Added, "the pin came within the clearance at step {step}");
    }
    let strongest = forces.iter().map(|force| force.length()).fold(0.0, f64::max);
    let jolt = forces.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f64::max);
    assert!(poses[poses.len() - 1].translation().z < -30.0, "the pin is stuck");
    assert!((0.5..=MAX_FORCE).contains(&strongest), "the strongest force is {strongest} N");
    // The hand moves by 0.022 mm in a step, for which the spring and the damper together give just under this.
    assert!(jolt < 0.5, "the force jumped by {jolt} N");
    let mut blind = Recorder::new(&rings, &pin, start, CLEARANCE)?;
    assert!(matches!(blind.record(end)?, Recorded::Violated(_)), "the script alone would have got through");

    times.sort_unstable();
    let at = |share: f64| times[(share * (times.len() - 1) as f64) as usize].as_secs_f64() * 1e6;
    println!("The pin is through, and never came within {CLEARANCE} mm: {} steps, {searches} searches.", times.len());
    println!("The force reached {strongest:.2} N, and changed by at most {jolt:.3} N in a step.");
    println!(
        "Servo step in µs: median {:.1}, 90% {:.1}, 99% {:.1}, longest {:.1}",
        at(0.5),
        at(0.9),
        at(0.99),
        at(1.0)
    );
    let (plot, path) = (folder.join("haptic-force.svg"), folder.join("haptic-path.csv"));
    let cannot_write = |file: &Path, error| format!("cannot write {}: {error}", file.display());
    std::fs::write(&plot, plot::force_against_time(&forces, RATE)).map_err(|error| cannot_write(&plot, error))?;
    recorder.save(&path).map_err(|error| cannot_write(&path, error))?;
    println!("Wrote {} and {}", plot.display(), path.display());
    Ok(())
}

#[test]
fn the_pin_gets_through() -> Result<(), Box<dyn Error>> {
    let folder = std::env::temp_dir().join(format!("feeler-haptic-{}", std::process::id()));
    std::fs::create_dir(&folder)?;
    thread_the_pin(&folder, false)?;
    Ok(std::fs::remove_dir_all(folder)?)
}
