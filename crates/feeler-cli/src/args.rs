//! The options that several commands share.

use crate::output::Style;
use anyhow::{Result, ensure};
use feeler::{DQuat, DVec3, Loader, Pose, Query};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command", next_display_order = 100)]
pub struct Common {
    /// Print JSON instead of a table
    #[arg(long, global = true)]
    pub json: bool,
    /// Use this many threads [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Leave out STEP faces that cannot be built and parts whose files are missing, with a warning, instead of stopping
    #[arg(long, global = true)]
    skip_bad_faces: bool,
    /// Put STEP components that have no placement at the origin of their assembly, instead of stopping
    #[arg(long, global = true)]
    assume_origin: bool,
    /// Give up on one query after this many steps, with exit status 3 [default: 200000000]
    #[arg(long, global = true, value_name = "STEPS")]
    pub budget: Option<u64>,
}

impl Common {
    pub fn loader(&self) -> Loader {
        Loader::new().skip_bad_faces(self.skip_bad_faces).assume_origin(self.assume_origin)
    }

    pub fn scaled_loader(&self, scale: Option<DVec3>) -> Loader {
        scale.into_iter().fold(self.loader(), Loader::scale_axes)
    }

    /// The query with the budget, checked before any file is read.
    pub fn query(&self, query: Query) -> Result<Query> {
        query.validate()?;
        Ok(self.budget.map_or(query, |steps| query.budget(steps)))
    }

    pub fn style(&self, csv: bool) -> Result<Style> {
        ensure!(!(csv && self.json), "--csv and --json cannot be used together");
        Ok([(csv, Style::Csv), (self.json, Style::Json)]
            .iter()
            .find(|(on, _)| *on)
            .map_or(Style::Table, |found| found.1))
    }
}

/// Two shapes and their poses.
#[derive(clap::Args)]
pub struct Pair {
    /// The file of the first shape
    pub a: PathBuf,
    /// The file of the second shape
    pub b: PathBuf,
    /// Where A stands: x,y,z or x,y,z,qx,qy,qz,qw
    #[arg(long, value_name = "POSE", value_parser = pose, allow_hyphen_values = true, default_value = "0,0,0")]
    pub pose_a: Pose,
    /// Where B stands; in a sweep, before the path moves it
    #[arg(long, value_name = "POSE", value_parser = pose, allow_hyphen_values = true, default_value = "0,0,0")]
    pub pose_b: Pose,
    /// Take only this part or sub-assembly of A, by its path (see `info --parts`)
    #[arg(long, value_name = "PATH")]
    pub part_a: Option<String>,
    /// Take only this part or sub-assembly of B
    #[arg(long, value_name = "PATH")]
    pub part_b: Option<String>,
    /// Multiply the coordinates of A, if it is a mesh: 25.4 turns inches into millimetres; x,y,z gives a factor for each axis
    #[arg(long, value_name = "FACTOR", value_parser = scale, allow_hyphen_values = true)]
    pub scale_a: Option<DVec3>,
    /// Multiply the coordinates of B, if it is a mesh
    #[arg(long, value_name = "FACTOR", value_parser = scale, allow_hyphen_values = true)]
    pub scale_b: Option<DVec3>,
    /// Let the distance be overstated by this much, and take gaps that differ by less as level
    #[arg(long, value_name = "E", value_parser = length, allow_negative_numbers = true, default_value = "0")]
    pub accuracy: f64,
    /// Give the volume and the thickness of an overlap, and the move of B that ends it
    #[arg(long)]
    pub measure: bool,
    /// Have a second, independent search prove each distance to within W; exit status 3 if it cannot
    #[arg(long, value_name = "W", value_parser = factor, allow_negative_numbers = true)]
    pub certify: Option<f64>,
    /// Also write a page with a 3-D view
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

/// Two shapes, and what counts as a contact between them. The command itself declares `max_distance`.
#[derive(clap::Args)]
pub struct ContactPair {
    #[command(flatten)]
    pub options: ContactOptions,
    #[command(flatten)]
    pub pair: Pair,
}

/// What counts as a contact, besides the cut-off.
#[derive(clap::Args, Default)]
pub struct ContactOptions {
    /// Take this off the gaps, as a skin on A
    #[arg(long, value_name = "M", value_parser = length, allow_negative_numbers = true)]
    pub margin_a: Option<f64>,
    /// Take this off the gaps, as a skin on B
    #[arg(long, value_name = "M", value_parser = length, allow_negative_numbers = true)]
    pub margin_b: Option<f64>,
    /// Widen the normal cones of edges and vertices by up to 45 degrees, so that resting contacts do not flicker
    #[arg(long, value_name = "DEGREES", value_parser = length, allow_negative_numbers = true, requires = "max_distance")]
    pub angle: Option<f64>,
    /// Expect the shapes to penetrate by up to P, which makes their contacts cheaper
    #[arg(long, value_name = "P", value_parser = length, allow_negative_numbers = true, requires = "max_distance")]
    pub max_depth: Option<f64>,
    /// Span a line or area of equal gaps by at most this many points [default: 8]
    #[arg(long, value_name = "N", requires = "max_distance")]
    pub conformal_points: Option<usize>,
    /// List at most this many contacts: the nearest, and those that support the body best
    #[arg(long, value_name = "N", requires = "max_distance")]
    pub max_contacts: Option<usize>,
}

impl ContactOptions {
    pub fn query(&self, max_distance: Option<f64>) -> Query {
        let query = (max_distance.map_or(Query::new(), Query::within))
            .margins(self.margin_a.unwrap_or(0.0), self.margin_b.unwrap_or(0.0))
            .angle(self.angle.unwrap_or(0.0).to_radians())
            .max_depth(self.max_depth.unwrap_or(0.0))
            .max_contacts(self.max_contacts.unwrap_or(usize::MAX));
        self.conformal_points.map_or(query, |count| query.conformal_points(count))
    }
}

pub fn number(text: &str) -> Result<f64, String> {
    let value = text.trim().parse().ok().filter(|value: &f64| value.is_finite());
    let hint = if text.contains(',') { "; write decimals with a point" } else { "" };
    value.ok_or_else(|| format!("{text:?} is not a finite number{hint}"))
}

/// The query, certified to a width if there is one.
pub fn certified(query: Query, width: Option<f64>) -> Query {
    width.map_or(query, |width| query.certify(width))
}

pub fn length(text: &str) -> Result<f64, String> {
    number(text).and_then(|value| if value >= 0.0 { Ok(value) } else { Err("it must not be negative".to_owned()) })
}

/// One factor above zero, or one for each axis.
pub fn scale(text: &str) -> Result<DVec3, String> {
    match text.split(',').collect::<Vec<_>>()[..] {
        [x, y, z] => {
            let factors = DVec3::new(number(x)?, number(y)?, number(z)?);
            if factors.cmpne(DVec3::ZERO).all() { Ok(factors) } else { Err("no factor may be zero".to_owned()) }
        }
        _ => factor(text).map(DVec3::splat),
    }
}

pub fn factor(text: &str) -> Result<f64, String> {
    number(text).and_then(|value| if value > 0.0 { Ok(value) } else { Err("it must be above zero".to_owned()) })
}

pub fn pose(text: &str) -> Result<Pose, String> {
    let numbers = text.split(',').map(number).collect::<Result<Vec<_>, _>>()?;
    let rotation = match numbers.len() {
        3 => DQuat::IDENTITY,
        7 => DQuat::from_slice(&numbers[3..]),
        count => return Err(format!("a pose is x,y,z or x,y,z,qx,qy,qz,qw, but this has {count} numbers")),
    };
    Pose::new(DVec3::from_slice(&numbers), rotation).map_err(|error| error.to_string())
}
