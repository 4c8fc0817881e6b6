//! Runs a task on exact solids and on meshes, prints the two side by side, and draws them.

use crate::rig::{Colliders, Outcome, Rig, STEPS_PER_SECOND, Sample, Task, print_side_by_side};
use std::fmt::Write;
use std::path::Path;

const WIDTH: f64 = 900.0;
const PANEL_HEIGHT: f64 = 150.0;
const PANEL_GAP: f64 = 40.0;

/// `check` asserts the outcome of a run. The meshes must pass it too, which shows that they are fine enough to fit. The
/// program's argument, if it has one, names a folder for the pictures.
pub fn compare(task: &Task, check: fn(&[Sample])) -> Outcome<()> {
    let (mut runs, mut summaries) = (Vec::new(), Vec::new());
    for colliders in [Colliders::Exact, Colliders::Meshes] {
        let mut rig = Rig::new(task, colliders)?;
        let samples = rig.run(task.steps());
        summaries.push(rig.summary(&samples));
        runs.push(samples);
    }
    print_side_by_side(task, &summaries[0], &summaries[1]);

    runs.iter().for_each(|run| check(run));
    std::env::args_os().nth(1).map_or(Ok(()), |folder| write(task, &runs, folder.as_ref()))
}

fn most(samples: &[Sample], value: fn(&Sample) -> f64) -> f64 {
    samples.iter().map(value).fold(0.0, f64::max)
}

/// Writes a chart of both runs, and the parts and the path of the exact one.
fn write(task: &Task, runs: &[Vec<Sample>], folder: &Path) -> Outcome<()> {
    let mut path = String::from("x,y,z,qx,qy,qz,qw\n");
    for Sample { pose, .. } in runs[0].iter().step_by(10) {
        let ([x, y, z], [qx, qy, qz, qw]) = (pose.translation.to_array(), pose.rotation.to_array());
        writeln!(path, "{x},{y},{z},{qx},{qy},{qz},{qw}")?;
    }

    std::fs::create_dir_all(folder)?;
    std::fs::write(folder.join("chart.svg"), chart(runs)?)?;
    std::fs::write(folder.join("socket.step"), task.parts[0])?;
    std::fs::write(folder.join("plug.step"), task.parts[1])?;
    std::fs::write(folder.join("path.csv"), path)?;
    println!("\nWrote chart.svg in {}. For a page that plays the motion, run there:", folder.display());
    println!("feeler sweep socket.step plug.step --path path.csv --html motion.html");
    Ok(())
}

fn chart(runs: &[Vec<Sample>]) -> Outcome<String> {
    type Value = fn(&Sample) -> f64;
    let panels: [(&str, Value); 3] = [
        ("height of the plug, mm", |it| it.pose.translation.z),
        ("force along the axis, N", |it| it.force.z.abs()),
        ("contacts", |it| it.contacts as f64),
    ];
    let (pitch, seconds) = (PANEL_HEIGHT + PANEL_GAP, runs[0].len() as f64 / STEPS_PER_SECOND);
    let mut svg =
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {}">"#, 3.0 * pitch + PANEL_GAP);
    svg.push_str(r#"<rect width="100%" height="100%" fill="white"/>"#);

    for (row, (title, value)) in panels.into_iter().enumerate() {
        let (base, top) = (pitch * (row + 1) as f64, runs.iter().map(|run| most(run, value)).fold(0.0, f64::max));
        let caption = format!("{title}: 0 to {top:.0}, over {seconds} s. Exact in blue, meshes in grey");
        writeln!(svg, r#"<text x="5" y="{}" font-family="sans-serif">{caption}</text>"#, base - PANEL_HEIGHT - 8.0)?;
        for (run, color) in runs.iter().zip(["royalblue", "darkgrey"]).rev() {
            write!(svg, r#"<polyline fill="none" stroke="{color}" points=""#)?;
            for (index, sample) in run.iter().enumerate() {
                let (x, y) = (WIDTH * index as f64 / run.len() as f64, base - PANEL_HEIGHT * value(sample) / top);
                write!(svg, "{x:.1},{y:.1} ")?;
            }
            svg.push_str("\"/>\n");
        }
    }
    Ok(svg + "</svg>\n")
}
