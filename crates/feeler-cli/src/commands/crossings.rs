//! `feeler self`: where a mesh crosses itself.

use crate::args::Common;
use crate::input;
use crate::output::{Out, Progress, text, warn};
use crate::status::Status;
use anyhow::{Context, Result};
use feeler::DVec3;
use std::path::PathBuf;

/// How many pairs the table shows, unless all are asked for.
const SHOWN: usize = 20;
/// The search stops at this many pairs, which only triangles in one heap reach.
const MAX_PAIRS: usize = 2_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// A mesh file of any format
    mesh: PathBuf,
    /// List every pair, in JSON too
    #[arg(long)]
    list: bool,
}

pub fn run(args: &Args, common: &Common, out: &mut Out) -> Result<Status> {
    let model = input::read(&common.loader(), &args.mesh)?;
    let not_a_mesh = || format!("{}: this is no mesh; `feeler clearance` checks solids", args.mesh.display());
    let mesh = &model.meshes().with_context(not_a_mesh)?.to_mesh().with_context(|| args.mesh.display().to_string())?;
    let found = Progress::during("searching", || mesh.self_crossings_up_to(MAX_PAIRS));
    let (pairs, complete) = (found.pairs, found.complete);
    if !complete {
        warn("the search stopped at its limit, so more triangles may cross");
    }
    if common.json {
        out.json_line(|json| {
            json.member("self_intersecting", !pairs.is_empty()).member("pairs", pairs.len());
            json.member("complete", complete);
            if args.list {
                json.key("triangles").array(|json| pairs.iter().for_each(|pair| _ = json.value(&pair[..])));
            }
        });
    } else if pairs.is_empty() && !complete {
        out.line("no crossing found so far");
    } else if pairs.is_empty() {
        out.line(format_args!("no crossing among {}", text::count(mesh.triangles().len(), "triangle")));
    } else {
        let shown = if args.list { pairs.len() } else { pairs.len().min(SHOWN) };
        let middle = |triangle: usize| {
            mesh.triangles()[triangle].map(|k| mesh.vertices()[k as usize]).iter().sum::<DVec3>() / 3.0
        };
        let rows = pairs[..shown].iter().map(|&[a, b]| [a.to_string(), b.to_string(), text::point(middle(a), 6)]);
        text::table(out, b">><", [["triangle", "crosses", "its middle"].map(String::from)].into_iter().chain(rows));
        let more = if shown < pairs.len() { "; --list shows them all" } else { "" };
        let least = if complete { "" } else { "at least " };
        out.line(format_args!("\n{least}{} of crossing triangles{more}", text::count(pairs.len(), "pair")));
    }
    // One crossing settles the question.
    Ok(Status::of(!pairs.is_empty(), complete || !pairs.is_empty()))
}
