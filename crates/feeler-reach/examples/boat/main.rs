//! The boats of Thakur and Gupta's section 7. A hollow boat full of parts is simplified against a copy of itself, and the
//! two then drift into each other from all sides. The contacts must be those of the whole boats.
//!
//! With a folder as its argument, it also writes a picture there of what was removed.

mod model;

use feeler_contact::{DVec3, Pose, Query, Report, Shape, distance};
use feeler_geom::Rng;
use feeler_reach::{Mesh, Simplifier};
use std::fmt::Write;
use std::time::{Duration, Instant};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// The cut-off of the contacts.
const MARGIN: f64 = 0.5;
const MEETINGS: usize = 200;
/// The boats start this far apart, which is clear of each other.
const START: f64 = 400.0;

/// A pose just short of contact, which the second boat has got to in a straight line. Every other one is aimed at the
/// hole in the deck, bow first.
fn meeting(boat: &Shape, rng: &mut Rng, at_hole: bool) -> Outcome<Pose> {
    let way = if at_hole { (DVec3::Z + rng.in_cube(0.02)).normalize() } else { rng.direction() };
    let bow_down = feeler_geom::DQuat::from_rotation_arc(DVec3::X, -way);
    let (rotation, mut range) = (if at_hole { bow_down } else { rng.rotation() }, START);
    loop {
        let pose = Pose::new(way * range, rotation)?;
        match distance(boat, Pose::IDENTITY, boat, pose)?.distance {
            gap if gap < 0.5 * MARGIN => return Ok(pose),
            gap => range -= 0.9 * gap,
        }
    }
}

/// The answer, and the least time of a few.
fn ask(shape: &Shape, pose: Pose) -> Outcome<(Report, Duration)> {
    let query = Query::within(MARGIN).parallel(false);
    let timed = |_| {
        let clock = Instant::now();
        query.run(shape, Pose::IDENTITY, shape, pose).map(|report| (report, clock.elapsed()))
    };
    let runs = (0..3).map(timed).collect::<Result<Vec<_>, _>>()?;
    Ok(runs.into_iter().min_by_key(|run| run.1).ok_or("there was no run")?)
}

/// The boat from the side and from above, with the edges that stay in black and the others in orange.
fn picture(boat: &Mesh, kept: &[u32]) -> Outcome<String> {
    let mut svg = String::from(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-130 -10 260 200">"#);
    svg.push_str(r#"<rect x="-130" y="-10" width="100%" height="100%" fill="white"/>"#);
    for (stays, color) in [(false, "orange"), (true, "black")] {
        write!(svg, r#"<path fill="none" stroke="{color}" stroke-width="0.08" d=""#)?;
        for (_, triangle) in (0..).zip(boat.triangles()).filter(|(index, _)| kept.binary_search(index).is_ok() == stays)
        {
            let [a, b, c] = triangle.map(|vertex| boat.vertices()[vertex as usize]);
            write!(svg, "M{:.1} {:.1} {:.1} {:.1} {:.1} {:.1}z", a.x, -a.z, b.x, -b.z, c.x, -c.z)?;
            let [ay, by, cy] = [a, b, c].map(|corner| 125.0 - corner.y);
            write!(svg, "M{:.1} {ay:.1} {:.1} {by:.1} {:.1} {cy:.1}z", a.x, b.x, c.x)?;
        }
        svg.push_str("\"/>\n");
    }
    Ok(svg + "</svg>\n")
}

fn main() -> Outcome<()> {
    let (boat, clock) = (model::boat()?, Instant::now());
    let variants = Simplifier::new().margin(MARGIN).variants(&[&boat], usize::MAX)?;
    let (light, whole) = (variants.get(0, 0).ok_or("the boat has no variant")?, variants.sets()[0].whole());
    let (before, after) = (boat.triangles().len(), light.kept().len());
    println!("{before} triangles, of which {after} stay against a copy, in {:.1} s", clock.elapsed().as_secs_f64());

    let (mut rng, mut worst, mut contacts) = (Rng::new(1), [Duration::ZERO; 2], 0);
    for index in 0..MEETINGS {
        let pose = meeting(whole, &mut rng, index % 2 == 0)?;
        let ((expected, slow), (found, fast)) = (ask(whole, pose)?, ask(light.shape(), pose)?);
        let is_same = |(a, b): (&feeler_contact::Contact, &feeler_contact::Contact)| {
            a.point_a.distance(b.point_a).max(a.point_b.distance(b.point_b)) < 1e-9
        };
        assert!(expected.contacts.len() == found.contacts.len(), "{expected:?}\n{found:?}");
        assert!(expected.contacts.iter().zip(&found.contacts).all(is_same), "{expected:?}\n{found:?}");
        (worst, contacts) = ([worst[0].max(slow), worst[1].max(fast)], contacts + found.contacts.len());
    }
    let [slow, fast] = worst.map(|time| 1e6 * time.as_secs_f64());
    println!(
        "{contacts} contacts in {MEETINGS} meetings are the same; the worst query falls from {slow:.0} to {fast:.0} µs"
    );

    if let Some(folder) = std::env::args_os().nth(1) {
        let file = std::path::Path::new(&folder).join("boat.svg");
        std::fs::create_dir_all(&folder)?;
        std::fs::write(&file, picture(&boat, light.kept())?)?;
        println!("Wrote {}", file.display());
    }
    assert!(contacts >= MEETINGS && 10 * after < before, "too much stays");
    Ok(())
}
