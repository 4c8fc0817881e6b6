//! The options of `feeler clearance`, and the rule that they make.

use crate::args::{Common, factor, length, number, pose, scale};
use crate::input::PathOptions;
use crate::outcome::MotionKind;
use anyhow::{Result, anyhow};
use feeler::{Clearance, DVec3, Pose, PosePath, Travel};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "\
A pattern matches the end of a part's path (see `info --parts`). * is any text within one name, ? is one character, and
** is any number of levels: 'screw*', 'housing/**'.")]
pub struct Args {
    /// A file with several parts: an assembly, or a mesh of several objects or shells
    pub assembly: PathBuf,
    #[command(flatten)]
    pub limits: Limits,
    #[command(flatten)]
    pub choice: Choice,
    #[command(flatten)]
    pub motion: MotionOptions,
    #[command(flatten)]
    pub reports: Reports,
}

#[derive(clap::Args)]
#[command(next_help_heading = "What fails")]
pub struct Limits {
    /// Fail, with exit status 1, on a clash or on a gap under this
    #[arg(long, value_name = "D", value_parser = length, allow_negative_numbers = true)]
    pub min: f64,
    /// Hold the pairs with a matching part to this minimum instead; may be repeated, and the largest holds
    #[arg(long, num_args = 2, value_names = ["PATTERN", "D"], allow_negative_numbers = true)]
    min_for: Vec<String>,
    /// Fail on parts that touch, too
    #[arg(long)]
    no_touching: bool,
    /// Let clashes up to this thickness pass, such as press fits
    #[arg(long, value_name = "T", value_parser = length, allow_negative_numbers = true, default_value = "0")]
    allow_thickness: f64,
    /// Have the verifier prove each gap to within this width, and that the pairs not listed keep the minimum less it
    #[arg(long, value_name = "W", value_parser = factor, allow_negative_numbers = true, conflicts_with = "moving")]
    pub certify: Option<f64>,
    /// Let the failures in this file pass, unless they have become worse
    #[arg(long, value_name = "FILE")]
    pub accepted: Option<PathBuf>,
    /// Write today's failures to this file, keeping the notes that it holds
    #[arg(long, value_name = "FILE")]
    pub save_accepted: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "What is checked")]
pub struct Choice {
    /// Leave out the pairs of a part that matches the first pattern with one that matches the second; may be repeated
    #[arg(long, num_args = 2, value_names = ["PATTERN", "PATTERN"])]
    pub ignore: Vec<String>,
    /// Check only the matching parts against the rest; may be repeated
    #[arg(long, value_name = "PATTERN")]
    only: Vec<String>,
    /// Check only between components: 1 for those at the top, 2 for their children, and so on
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    level: Option<u16>,
    /// Check only within this sub-assembly
    #[arg(long, value_name = "PATH")]
    pub part: Option<String>,
    /// Check against the parts of this file, and not within either
    #[arg(long, value_name = "FILE")]
    pub against: Option<PathBuf>,
    /// Where that file stands: x,y,z or x,y,z,qx,qy,qz,qw
    #[arg(long, value_name = "POSE", value_parser = pose, allow_hyphen_values = true, requires = "against")]
    pub pose_against: Option<Pose>,
    /// Give the gap between two faces, each as PART#ID or as PART@x,y,z with a point on it
    #[arg(long, num_args = 2, value_names = ["FACE", "FACE"], conflicts_with_all = ["ignore", "only", "level"])]
    pub faces: Vec<String>,
    /// Multiply the coordinates, if the file is a mesh: 25.4 turns inches into millimetres
    #[arg(long, value_name = "FACTOR", value_parser = scale, allow_hyphen_values = true)]
    pub scale: Option<DVec3>,
    /// Multiply the coordinates of the other file, if it is a mesh
    #[arg(long, value_name = "FACTOR", value_parser = scale, allow_hyphen_values = true, requires = "against")]
    pub scale_against: Option<DVec3>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Mechanisms", group = clap::ArgGroup::new("travel").requires("moving"))]
pub struct MotionOptions {
    /// Move the matching parts as one, and check them against the rest over the whole motion; may be repeated
    #[arg(long = "move", value_name = "PATTERN", requires = "travel")]
    pub moving: Vec<String>,
    /// Turn them about the axis through the point x,y,z along ax,ay,az, by the right-hand rule
    #[arg(long, value_name = "x,y,z,ax,ay,az,DEGREES", value_parser = turn, allow_hyphen_values = true, group = "travel")]
    turn: Option<Travel>,
    /// Slide them by this vector
    #[arg(long, value_name = "x,y,z", value_parser = slide, allow_hyphen_values = true, group = "travel")]
    slide: Option<Travel>,
    /// Move them through the poses of this table, with the columns x,y,z and, to rotate, qx,qy,qz,qw
    #[arg(long, value_name = "PATH.csv", group = "travel")]
    pub path: Option<PathBuf>,
    #[command(flatten)]
    path_options: PathOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Reports {
    /// In the table, list every copy of a finding
    #[arg(long)]
    pub list: bool,
    /// Also list the pairs that pass, but come within this distance
    #[arg(long, value_name = "D", value_parser = length, allow_negative_numbers = true, default_value = "0")]
    list_within: f64,
    /// Print CSV, one row for each pair
    #[arg(long)]
    pub csv: bool,
    /// Also write a page with a 3-D view
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Also write JUnit XML, for a CI server
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
}

/// Two chosen faces are listed however far apart they are.
const ANY_DISTANCE: f64 = 1e90;

impl Args {
    /// The rule, but for the motion and the second file.
    pub fn rule(&self, common: &Common) -> Result<Clearance> {
        let Self { limits, choice, reports, .. } = self;
        let mut rule = Clearance::new(limits.min)
            .allow_touching(!limits.no_touching)
            .allow_thickness(limits.allow_thickness)
            .list_within(if choice.faces.is_empty() { reports.list_within } else { ANY_DISTANCE });
        for [pattern, min] in limits.min_for.as_chunks().0 {
            rule = rule.min_for(pattern, length(min).map_err(|fault| anyhow!("--min-for {pattern:?}: {fault}"))?);
        }
        rule = choice.ignore.as_chunks().0.iter().fold(rule, |rule, [a, b]| rule.ignore(a, b));
        rule = choice.only.iter().fold(rule, |rule, pattern| rule.only(pattern));
        rule = choice.level.map(usize::from).into_iter().fold(rule, Clearance::between_components);
        rule = limits.certify.into_iter().fold(rule, Clearance::certify);
        Ok(common.budget.into_iter().fold(rule, Clearance::budget))
    }

    /// What the options leave out or let pass, for a reader who does not see the command line.
    pub fn notes(&self) -> Vec<String> {
        let Self { limits, choice, .. } = self;
        let mut notes: Vec<_> =
            choice.ignore.as_chunks().0.iter().map(|[a, b]| format!("Left out: {a} with {b}")).collect();
        notes.extend(
            (!choice.only.is_empty()).then(|| format!("Checked only: {} against the rest", choice.only.join(", "))),
        );
        notes.extend(choice.level.map(|level| format!("Checked only between the components of level {level}")));
        notes.extend(limits.min_for.as_chunks().0.iter().map(|[pattern, min]| format!("Minimum for {pattern}: {min}")));
        notes.extend(
            (limits.allow_thickness > 0.0)
                .then(|| format!("Clashes pass up to a thickness of {}", limits.allow_thickness)),
        );
        notes
    }
}

impl MotionOptions {
    pub fn read_path(&self) -> Result<Option<PosePath>> {
        self.path.as_deref().map(|file| self.path_options.read(file)).transpose()
    }

    pub fn travel(&self, path: Option<&PosePath>) -> Result<Option<(Travel, MotionKind)>> {
        if let Some(path) = path {
            return Ok(Some((Travel::path(path.poses())?, MotionKind::Path)));
        }
        let turn = self.turn.clone().map(|travel| (travel, MotionKind::Turn));
        Ok(turn.or(self.slide.clone().map(|travel| (travel, MotionKind::Slide))))
    }
}

/// Numbers between commas, as many as `form` names.
pub fn numbers<const N: usize>(text: &str, form: &str) -> Result<[f64; N], String> {
    let numbers = text.split(',').map(number).collect::<Result<Vec<_>, _>>()?;
    numbers
        .try_into()
        .map_err(|found: Vec<_>| format!("it must be the {N} numbers {form}, but this has {}", found.len()))
}

fn turn(text: &str) -> Result<Travel, String> {
    let [x, y, z, ax, ay, az, degrees] = numbers(text, "x,y,z,ax,ay,az,DEGREES")?;
    Travel::turn(DVec3::new(x, y, z), DVec3::new(ax, ay, az), degrees.to_radians()).map_err(|error| error.to_string())
}

fn slide(text: &str) -> Result<Travel, String> {
    Travel::slide(numbers(text, "x,y,z")?.into()).map_err(|error| error.to_string())
}
