//! The file of accepted pairs. `docs/clearance.md` describes the format.

use crate::thresholds::{BOX_ROUNDING, GAP_DIGITS, SIZE_DIGITS};
use feeler_contact::State;
use feeler_geom::{Aabb, DVec3};
use serde::Deserialize;
use serde_json::json;
use std::path::Path;

const FORMAT: &str = "feeler accepted pairs";
const VERSION: u64 = 1;

/// The failures of a [`Clearance`](crate::Clearance) check that were accepted, each with a note.
///
/// ```
/// use feeler_brep::Solid;
/// use feeler_clearance::{Accepted, Clearance, DVec3, Part, Pose, Standing};
///
/// let ball = Solid::sphere(1.0)?.shape();
/// let at = |x: f64, name| Pose::from_translation(DVec3::X * x).map(|pose| Part::new(ball.clone(), pose, name));
/// let (rule, parts) = (Clearance::new(0.0), [at(0.0, "pin")?, at(1.9, "seat")?]);
/// let text = Accepted::default().review(&rule, &parts, &rule.check(&parts)?)?.accept_all().to_json();
///
/// let accepted = Accepted::from_json(&text)?;
/// for (x, standing) in [(1.9, Standing::Accepted), (1.8, Standing::Worse)] {
///     let parts = [at(x, "seat")?, at(0.0, "pin")?];
///     assert_eq!(accepted.review(&rule, &parts, &rule.check(&parts)?)?.standing(0), Some(standing));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Accepted {
    pairs: Vec<AcceptedPair>,
}

/// One failure as it was accepted.
#[derive(Clone, Debug, PartialEq)]
pub struct AcceptedPair {
    pub(super) ends: [End; 2],
    pub(super) size: Size,
    note: String,
}

/// One of the two parts, as it was.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct End {
    pub path: String,
    pub bounds: Aabb,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Size {
    Separated { distance: f64, min: f64 },
    Touching,
    Overlapping { thickness: f64, volume: Option<f64> },
}

/// Why a file of accepted pairs cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AcceptedError {
    /// The file cannot be opened, or is not text.
    #[error("cannot be read: {0}")]
    Unreadable(String),
    /// It is not such a file, or it is damaged. The text tells the place and the cause.
    #[error("this is no sound file of accepted pairs: {0}")]
    Broken(String),
    /// A later release wrote it.
    #[error("the file has version {0}, but this release of Feeler reads only up to version {VERSION}")]
    LaterVersion(u64),
}

#[derive(Deserialize)]
#[serde(expecting = "an object with format, version and pairs")]
struct Header {
    format: String,
    version: u64,
}

/// An unknown key is an error, since the next save would drop what it holds.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenFile {
    #[serde(rename = "format")]
    _format: String,
    #[serde(rename = "version")]
    _version: u64,
    pairs: Vec<WrittenPair>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenPair {
    a: String,
    b: String,
    #[serde(default)]
    note: String,
    state: String,
    thickness: Option<f64>,
    volume: Option<f64>,
    distance: Option<f64>,
    min: Option<f64>,
    box_a: [[f64; 3]; 2],
    box_b: [[f64; 3]; 2],
}

impl Accepted {
    /// In an order that does not depend on the model's, so that two saves compare line by line.
    pub(super) fn of(mut pairs: Vec<AcceptedPair>) -> Self {
        pairs.sort_by(|one, other| one.paths().cmp(&other.paths()));
        Self { pairs }
    }

    /// Reads a file.
    pub fn read(file: impl AsRef<Path>) -> Result<Self, AcceptedError> {
        let unreadable = |cause: &dyn std::fmt::Display| AcceptedError::Unreadable(cause.to_string());
        let bytes = feeler_io::text::read_table(file.as_ref()).map_err(|error| unreadable(&error))?;
        Self::from_json(&feeler_io::text::decode_lines(&bytes).map_err(|error| unreadable(&error))?)
    }

    /// Reads the text of a file.
    pub fn from_json(text: &str) -> Result<Self, AcceptedError> {
        let text = text.trim_start_matches('\u{feff}');
        let broken = |error: serde_json::Error| AcceptedError::Broken(error.to_string());

        // The version comes first, since a later one may differ in anything else.
        match serde_json::from_str(text).map_err(broken)? {
            Header { format, .. } if format != FORMAT => {
                Err(AcceptedError::Broken(format!("its format is not {FORMAT:?}")))
            }
            Header { version: 0, .. } => Err(AcceptedError::Broken("there is no version 0".to_owned())),
            Header { version, .. } if version > VERSION => Err(AcceptedError::LaterVersion(version)),
            _ => Ok(()),
        }?;

        let WrittenFile { pairs, .. } = serde_json::from_str(text).map_err(broken)?;
        let check = |(number, pair): (usize, WrittenPair)| {
            pair.check().map_err(|cause| AcceptedError::Broken(format!("pair {number}: {cause}")))
        };
        Ok(Self { pairs: (1..).zip(pairs).map(check).collect::<Result<_, _>>()? })
    }

    /// The text of a file, with one line for each fact.
    pub fn to_json(&self) -> String {
        let pairs: Vec<_> =
            self.pairs.iter().map(|pair| format!("\n    {{\n{}\n    }}", pair.lines().join(",\n"))).collect();
        format!(
            "{{\n  \"format\": \"{FORMAT}\",\n  \"version\": {VERSION},\n  \"pairs\": [{}\n  ]\n}}\n",
            pairs.join(",")
        )
    }

    /// The pairs, in the order of the file.
    pub fn pairs(&self) -> &[AcceptedPair] {
        &self.pairs
    }
}

impl AcceptedPair {
    pub(super) fn new(mut ends: [End; 2], size: Size, note: &str) -> Self {
        ends.sort_by(|a, b| a.path.cmp(&b.path));
        Self { ends, size, note: note.to_owned() }
    }

    /// The paths that the two parts had.
    pub fn paths(&self) -> [&str; 2] {
        self.ends.each_ref().map(|end| &*end.path)
    }

    /// What someone wrote about it, which may be nothing.
    pub fn note(&self) -> &str {
        &self.note
    }

    /// How the parts stood to each other.
    pub fn state(&self) -> State {
        self.size.state()
    }

    /// The thickness of a clash, or else the gap.
    pub fn length(&self) -> f64 {
        match self.size {
            Size::Separated { distance: length, .. } | Size::Overlapping { thickness: length, .. } => length,
            Size::Touching => 0.0,
        }
    }

    fn lines(&self) -> Vec<String> {
        let [a, b] = &self.ends;
        let mut members = vec![("a", json!(a.path)), ("b", json!(b.path)), ("note", json!(self.note))];
        members.push(("state", json!(self.state().to_string())));
        match self.size {
            Size::Separated { distance, min } => members.extend([("distance", json!(distance)), ("min", json!(min))]),
            Size::Touching => {}
            Size::Overlapping { thickness, volume } => {
                members.push(("thickness", json!(thickness)));
                members.extend(volume.map(|volume| ("volume", json!(volume))));
            }
        }
        for (key, End { bounds, .. }) in [("box_a", a), ("box_b", b)] {
            members.push((key, json!([bounds.min.to_array(), bounds.max.to_array()])));
        }
        members.into_iter().map(|(key, value)| format!("      \"{key}\": {value}")).collect()
    }
}

impl WrittenPair {
    fn check(self) -> Result<AcceptedPair, &'static str> {
        if [self.thickness, self.volume, self.distance, self.min].into_iter().flatten().any(|size| size < 0.0) {
            return Err("a size is negative");
        }
        let size = match (&*self.state, self.thickness, self.distance.zip(self.min)) {
            ("overlapping", Some(thickness), _) => Size::Overlapping { thickness, volume: self.volume },
            ("overlapping", ..) => return Err("an overlap needs its thickness"),
            ("separated", _, Some((distance, min))) => Size::Separated { distance, min },
            ("separated", ..) => return Err("a gap needs its distance and its min"),
            ("touching", ..) => Size::Touching,
            _ => return Err("its state is not overlapping, touching or separated"),
        };
        let end = |path, corners: [[f64; 3]; 2]| {
            let bounds = Aabb::from_points(corners.map(DVec3::from_array));
            bounds.size().length().is_finite().then_some(End { path, bounds }).ok_or("a box is too large")
        };
        Ok(AcceptedPair { ends: [end(self.a, self.box_a)?, end(self.b, self.box_b)?], size, note: self.note })
    }
}

/// The number that a text of it reads back as, without a minus on zero.
fn read_back(text: String) -> f64 {
    text.parse::<f64>().expect("a number reads back") + 0.0
}

impl End {
    pub fn rounded(path: &str, bounds: Aabb) -> Self {
        let decimals = (-(BOX_ROUNDING * bounds.size().length()).log10()).ceil().clamp(0.0, 30.0) as usize;
        let round = |corner: DVec3| corner.map(|x| read_back(format!("{x:.decimals$}")));
        Self { path: path.to_owned(), bounds: Aabb::from_points([bounds.min, bounds.max].map(round)) }
    }

    /// Equal for the ends that stand for one part.
    pub fn identity(&self) -> (&str, [[u64; 3]; 2]) {
        (&self.path, [self.bounds.min, self.bounds.max].map(|corner| corner.to_array().map(f64::to_bits)))
    }
}

impl Size {
    pub fn state(self) -> State {
        match self {
            Self::Separated { .. } => State::Separated,
            Self::Touching => State::Touching,
            Self::Overlapping { .. } => State::Overlapping,
        }
    }

    pub fn rounded(self) -> Self {
        let round = |value: f64, digits: usize| read_back(format!("{value:.*e}", digits - 1));
        match self {
            Self::Separated { distance, min } => Self::Separated { distance: round(distance, GAP_DIGITS), min },
            Self::Touching => self,
            Self::Overlapping { thickness, volume } => Self::Overlapping {
                thickness: round(thickness, SIZE_DIGITS),
                volume: volume.map(|volume| round(volume, SIZE_DIGITS)),
            },
        }
    }
}
