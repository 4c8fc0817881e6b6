//! `feeler demo`: a sweep of parts that are built into the program.

use super::sweep::Sweep;
use crate::args::Common;
use crate::input::Side;
use crate::output::file::OutputFile;
use crate::output::{Out, Style};
use crate::status::Status;
use anyhow::Result;
use feeler::{Pose, PosePath, Query};
use std::path::PathBuf;

const BLOCK: &[u8] = include_bytes!("../../demo/a.step");
const PEG: &[u8] = include_bytes!("../../demo/b.step");
const PATH: &[u8] = include_bytes!("../../demo/path.csv");
const MAX_DISTANCE: f64 = 0.5;

#[derive(clap::Args)]
pub struct Args {
    /// Also write a page with a 3-D view
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub fn run(args: &Args, common: &Common, out: &mut Out) -> Result<Status> {
    let (query, style) = (common.query(Query::within(MAX_DISTANCE))?, common.style(false)?);
    let html = args.html.as_deref().map(|file| OutputFile::new(file, &[])).transpose()?;
    let side = |name: &str, bytes| -> Result<Side> {
        Ok(Side::new(name.to_owned(), common.loader().read_bytes(bytes, name)?, Pose::IDENTITY))
    };
    let (sides, path) = ([side("block", BLOCK)?, side("peg", PEG)?], PosePath::read_bytes(PATH)?);
    if style == Style::Table {
        out.line("A peg wobbles into its hole. Each frame finds, on the exact surfaces, the distance in");
        out.line(format_args!(
            "millimetres and every contact within {MAX_DISTANCE} mm. Add --html demo.html to watch it.\n"
        ));
    }
    let poses = path.poses();
    Sweep { sides, poses, query, min: None, continuous: false, measure: false, style, stride: 100, html }.run(out)
}
