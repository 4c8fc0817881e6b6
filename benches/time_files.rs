//! Times Feeler on the files that a list of jobs names, for `cargo xtask bench --cases` and `--sweeps`.
//!
//! Each job is a line of JSON. It is printed again with `seconds` of processor time, `answers`, and the `poses` that the
//! peers should be asked; or with an `error`.

use cpu_time::ProcessTime;
use feeler::{DQuat, DVec3, Pose, PosePath, Query, Shape, Tracker};
use serde_json::{Value, json};
use std::error::Error;
use std::time::Instant;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A sweep is repeated, and each frame keeps its median time, which sheds the interruptions of a busy machine.
const PASSES: usize = 3;
/// The peers take too long for every frame.
const PEER_POSES: usize = 100;

fn main() -> Result<()> {
    let jobs = std::env::args_os().nth(1).ok_or("run this through `cargo xtask bench`")?;
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    for line in std::fs::read_to_string(jobs)?.lines() {
        let mut job: Value = serde_json::from_str(line)?;
        if let Err(error) = time(&mut job) {
            job["error"] = json!(error.to_string());
        }
        println!("{job}");
    }
    Ok(())
}

/// Every job loads its files anew, so that its query finds nothing left by an earlier one.
fn time(job: &mut Value) -> Result<()> {
    let start = ProcessTime::now();
    let load = |key: &str| -> Result<Shape> {
        Ok(match job[key].as_str() {
            Some(file) => feeler::load(file)?,
            None => Shape::point(DVec3::from_array(serde_json::from_value(job[key]["point"].clone())?))?,
        })
    };
    let (a, b) = (load("a")?, load("b")?);
    job["seconds"] = json!({"load": start.elapsed().as_secs_f64()});
    match job["path"].as_str().map(PosePath::read) {
        Some(path) => time_sweep(job, &a, &b, path?.poses()),
        None => time_query(job, &a, &b),
    }
}

fn time_query(job: &mut Value, a: &Shape, b: &Shape) -> Result<()> {
    let pose = |value: &Value| -> Result<Pose> {
        let translation = serde_json::from_value::<Option<_>>(value["translation"].clone())?.map(DVec3::from_array);
        let rotation = serde_json::from_value::<Option<_>>(value["rotation"].clone())?.map(DQuat::from_array);
        Ok(Pose::new(translation.unwrap_or_default(), rotation.unwrap_or_default())?)
    };
    let poses = [pose(&job["pose_a"])?, pose(&job["pose_b"])?];
    let start = ProcessTime::now();
    let gap = query(job).run(a, poses[0], b, poses[1])?.gap;
    job["seconds"]["query"] = json!(start.elapsed().as_secs_f64());
    (job["answers"], job["poses"]) = (json!({"distance": gap.distance}), json!([poses.map(numbers)]));

    // The first certified query also pays for the verifier's view of both shapes.
    let Some(width) = job["certify"].as_f64() else { return Ok(()) };
    for name in ["certify", "certify-again"] {
        let start = ProcessTime::now();
        let report = Query::new().certify(width).run(a, poses[0], b, poses[1])?;
        job["seconds"][name] = json!(start.elapsed().as_secs_f64());
        if let Some(objection) = report.certificate.and_then(|certificate| certificate.objection) {
            return Err(objection.to_string().into());
        }
    }
    Ok(())
}

fn query(job: &Value) -> Query {
    let query = job["max_distance"].as_f64().filter(|&cutoff| cutoff > 0.0).map_or(Query::new(), Query::within);
    query.accuracy(job["accuracy"].as_f64().unwrap_or(0.0))
}

fn median(mut times: [f64; PASSES]) -> f64 {
    times.sort_by(f64::total_cmp);
    times[PASSES / 2]
}

/// The first frame is a cold query, and is timed apart.
fn time_sweep(job: &mut Value, a: &Shape, b: &Shape, poses: &[Pose]) -> Result<()> {
    let tracked = poses.get(1..).filter(|rest| !rest.is_empty()).ok_or("a sweep needs two poses")?;
    let (mut frames, mut firsts, mut means) = (vec![[0.0; PASSES]; tracked.len()], [0.0; PASSES], [0.0; PASSES]);
    let (mut least, mut most_contacts) = (f64::INFINITY, 0);
    for pass in 0..PASSES {
        let (mut tracker, start) = (Tracker::new(a, b, query(job)), ProcessTime::now());
        tracker.update(Pose::IDENTITY, poses[0])?;
        firsts[pass] = start.elapsed().as_secs_f64();

        let all = ProcessTime::now();
        for (&pose, seconds) in tracked.iter().zip(&mut frames) {
            // Reading the processor's clock takes as long as a light frame, so single frames go by the wall's.
            let start = Instant::now();
            let report = tracker.update(Pose::IDENTITY, pose)?;
            seconds[pass] = start.elapsed().as_secs_f64();
            if !report.complete {
                return Err("a search ran out of its budget".into());
            }
            (least, most_contacts) = (least.min(report.gap.distance), most_contacts.max(report.contacts.len()));
        }
        means[pass] = all.elapsed().as_secs_f64() / tracked.len() as f64;
    }

    let mut frames: Vec<f64> = frames.into_iter().map(median).collect();
    frames.sort_by(f64::total_cmp);
    let (last, mean) = (frames.len() - 1, median(means));
    let times = [
        ("first", median(firsts)),
        ("frame", mean),
        ("frame-99%", frames[last * 99 / 100]),
        ("frame-worst", frames[last]),
    ];
    for (name, seconds) in times {
        job["seconds"][name] = json!(seconds);
    }
    job["answers"] = json!({"worst/mean": frames[last] / mean, "distance": least, "contacts": most_contacts});
    // Steps of the golden ratio spread over the whole path, however early a slow peer stops.
    let spread = (0..PEER_POSES).map(|k| poses[((k as f64 * 0.618_033_988_75).fract() * poses.len() as f64) as usize]);
    job["poses"] = spread.map(|pose| json!([numbers(Pose::IDENTITY), numbers(pose)])).collect();
    Ok(())
}

fn numbers(pose: Pose) -> Vec<f64> {
    [&pose.translation().to_array()[..], &pose.rotation().to_array()].concat()
}
