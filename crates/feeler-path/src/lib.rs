//! Paths of poses, read from tables as people and spreadsheets save them. See [`PosePath`].

mod header;
mod label;
mod number;
mod rotation;
mod text;
mod thresholds;

pub use feeler_geom::{DVec3, Pose};
pub use number::Decimal;
pub use rotation::RotationForm;

use crate::thresholds::MAX_VALUES;
use header::Header;
use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

/// The poses of a motion, one for each frame, read from a table with the columns `x,y,z,qx,qy,qz,qw`.
///
/// Columns are found by name, in any order and letter case, and others are ignored. The rotation may also be given by
/// names such as `orientation.x` or `yaw (deg)`, or be left out. Cells may be parted by commas, semicolons, tabs, bars or
/// spaces, and numbers may have decimal commas. Title rows, empty rows and `#` comments are passed over. Where the header
/// names a unit, as in `x (in)`, lengths are converted to millimetres.
///
/// Nothing is guessed. A table that can be read in two ways is an error, which a [`PathReader`] settles.
///
/// ```
/// let path = feeler_path::PosePath::read_bytes(b"Insertion\n\nZ;X;Y\n1,5;0;0\n0,5;0;0\n")?;
/// assert_eq!(path.poses().len(), 2);
/// assert_eq!(path.poses()[1].translation().z, 0.5);
/// # Ok::<(), feeler_path::PathError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct PosePath {
    poses: Vec<Pose>,
    warnings: Vec<String>,
    /// The heading of a coordinate that was converted to millimetres, with its unit, and the length of that.
    converted: Option<(String, f64)>,
}

/// Reads a [`PosePath`] from a table that leaves something open.
///
/// ```
/// let reader = feeler_path::PathReader::new().rotation("ZYX:deg".parse()?);
/// let path = reader.read_bytes(b"X,Y,Z,A,B,C\n0,0,0,90,0,0\n")?;
/// assert!(path.poses()[0].transform_point(feeler_path::DVec3::X).abs_diff_eq(feeler_path::DVec3::Y, 1e-15));
/// # Ok::<(), feeler_path::PathError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct PathReader {
    rotation: RotationForm,
    decimal: Option<Decimal>,
}

impl PathReader {
    /// A reader that takes all from the table.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says what the rotation columns mean, as `--rotation` does.
    pub fn rotation(self, rotation: RotationForm) -> Self {
        Self { rotation, ..self }
    }

    /// Says which sign stands before fractions, as `--decimal` does.
    pub fn decimal(self, sign: Decimal) -> Self {
        Self { decimal: Some(sign), ..self }
    }

    /// Reads a file of up to 1 GiB.
    pub fn read(&self, file: impl AsRef<Path>) -> Result<PosePath, PathError> {
        let file = file.as_ref();
        let bytes =
            feeler_io::text::read_table(file).map_err(|error| PathError::new(format!("cannot be read: {error}")));
        bytes
            .and_then(|bytes| self.read_bytes(&bytes))
            .map_err(|error| PathError { file: Some(file.to_owned()), ..error })
    }

    /// Reads the contents of a file.
    pub fn read_bytes(&self, bytes: &[u8]) -> Result<PosePath, PathError> {
        if matches!(bytes, [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..]) {
            return Err(PathError::new("this is a workbook or an archive, not text; save the sheet as CSV"));
        }
        let text = feeler_io::text::decode_lines(bytes).map_err(|error| PathError::new(error.to_string()))?;
        let header = Header::find(&text, &self.rotation)?;
        let body = text::single_separators(&text[header.end..], header.separator);
        let rows = Rows { body: without_comments(&body, header.separator), header: &header };
        let poses = match self.decimal {
            Some(sign) => rows.read(sign).map_err(|stop| stop.error)?.poses,
            None => rows.read_either_way()?,
        };
        if poses.is_empty() {
            return Err(PathError::at(header.line, "there are no poses below the header"));
        }
        let converted = (0..3).find(|&axis| header.millimetres[axis] != 1.0).map(|axis| {
            let label = &header.labels[header.position[axis]];
            (format!("{} ({})", label.name, label.unit), header.millimetres[axis])
        });
        Ok(PosePath { poses, warnings: header.warnings, converted })
    }
}

impl PosePath {
    /// Reads a file of up to 1 GiB.
    pub fn read(file: impl AsRef<Path>) -> Result<Self, PathError> {
        PathReader::new().read(file)
    }

    /// Reads the contents of a file.
    pub fn read_bytes(bytes: &[u8]) -> Result<Self, PathError> {
        PathReader::new().read_bytes(bytes)
    }

    /// Checks that the path and a model are in one unit. Where the path was converted to millimetres, a model that is
    /// not known to be in millimetres may well be in the path's old unit, and needs a scale.
    pub fn check_unit(&self, model_is_in_millimetres: bool) -> Result<(), PathError> {
        match &self.converted {
            Some((heading, length)) if !model_is_in_millimetres => Err(PathError::new(format!(
                "the path is headed {}, and is converted to millimetres, but the model has no unit; state it with a \
                 scale: {length} if it is in the path's unit, or 1 if it is in millimetres",
                text::quoted(heading)
            ))),
            _ => Ok(()),
        }
    }

    /// The poses, of which there is at least one.
    pub fn poses(&self) -> &[Pose] {
        &self.poses
    }

    /// What was converted.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// Why a table is no [`PosePath`]. The message names the file, the line and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PathError {
    file: Option<PathBuf>,
    line: Option<usize>,
    cause: String,
}

impl PathError {
    /// The line of the fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    fn new(cause: impl Into<String>) -> Self {
        Self { file: None, line: None, cause: cause.into() }
    }

    fn at(line: usize, cause: impl Into<String>) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }
}

impl fmt::Display for PathError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for PathError {}

/// The rows below a header.
struct Rows<'a> {
    body: Cow<'a, str>,
    header: &'a Header,
}

/// The rows as read with one decimal sign.
#[derive(Default)]
struct Reading {
    poses: Vec<Pose>,
    /// The first number that has a comma.
    with_comma: Option<String>,
}

/// Why a reading stopped, and after how many rows and cells.
struct Stop {
    error: PathError,
    reach: (usize, usize),
}

impl Rows<'_> {
    /// One decimal sign must fit all numbers, and the other not.
    fn read_either_way(&self) -> Result<Vec<Pose>, PathError> {
        match self.read(Decimal::Point) {
            Ok(Reading { with_comma: Some(number), .. }) if self.read(Decimal::Comma).is_ok() => {
                Err(PathError::new(format!(
                    "the comma in {} may be a decimal sign or may part thousands, and no number tells which; give \
                 `--decimal comma` or `--decimal point`",
                    text::quoted(&number)
                )))
            }
            Ok(read) => Ok(read.poses),
            // The reading that got farther is the one that the file meant.
            Err(first) => match self.read(Decimal::Comma) {
                Ok(read) => Ok(read.poses),
                Err(second) => Err(if second.reach > first.reach { second.error } else { first.error }),
            },
        }
    }

    fn read(&self, decimal: Decimal) -> Result<Reading, Stop> {
        let body = &*self.body;
        let mut reader = text::cells(body, self.header.separator);
        let (mut row, mut reading) = (csv::StringRecord::new(), Reading::default());
        loop {
            let start = reader.position().byte() as usize;
            let fault = match reader.read_record(&mut row) {
                Ok(false) => return Ok(reading),
                Ok(true) => match self.pose(&row, decimal, &mut reading) {
                    Ok(pose) => {
                        reading.poses.push(pose);
                        continue;
                    }
                    Err(_) if row.iter().all(|cell| text::bare(cell).is_empty()) || self.header.is(&row) => continue,
                    Err(fault) => fault,
                },
                Err(error) => (0, error.to_string()),
            };
            let blank = body[start..].len() - body[start..].trim_start_matches(['\r', '\n']).len();
            let line = self.header.last_line + 1 + body[..start + blank].matches('\n').count();
            return Err(Stop { error: PathError::at(line, fault.1), reach: (line, fault.0) });
        }
    }

    /// The pose of one row, or how many cells were read and the fault.
    fn pose(&self, row: &csv::StringRecord, decimal: Decimal, seen: &mut Reading) -> Result<Pose, (usize, String)> {
        let width = self.header.width;
        if row.iter().skip(width).any(|cell| !text::bare(cell).is_empty()) {
            let hint =
                if self.header.separator == b',' { "; decimal commas need semicolons between cells" } else { "" };
            return Err((0, format!("the row has {} cells, but the header has {width}{hint}", row.len())));
        }
        // An open quote swallows the rows below it, which would otherwise be lost without a word.
        if row.as_slice().contains('\n') && row.iter().any(|cell| self.header.swallows_rows(cell)) {
            return Err((0, "a quoted cell holds further rows; a quote may be left open".to_owned()));
        }

        let Header { position, rotation, labels, millimetres, .. } = self.header;
        let cell = |column: usize| text::bare(row.get(column).unwrap_or_default());
        let mut values = [0.0; MAX_VALUES];
        for (k, &column) in position.iter().chain(&rotation.columns).enumerate() {
            let (cell, name) = (cell(column), &labels[column].name);
            values[k] = match number::parse(cell, decimal) {
                Some(value) if value.is_finite() => value,
                Some(_) => return Err((k, format!("{name} is {}, which is not finite", text::quoted(cell)))),
                None if cell.is_empty() => return Err((k, format!("the row has no value for {name}"))),
                None => return Err((k, format!("{name} is {}, which is not a number", text::quoted(cell)))),
            };
            if seen.with_comma.is_none() && cell.contains(',') {
                seen.with_comma = Some(cell.to_owned());
            }
        }

        if rotation.unread.iter().any(|&column| is_turn(cell(column))) {
            return Err((MAX_VALUES, rotation.advice.clone()));
        }
        let turn = rotation.of(&values[3..]).map_err(|fault| (MAX_VALUES, fault))?;
        Pose::new(DVec3::from_slice(&values) * *millimetres, turn).map_err(|error| (MAX_VALUES, error.to_string()))
    }
}

/// Whether a cell starts as a number does, and is not zero.
fn is_turn(cell: &str) -> bool {
    cell.chars().take_while(|c| !c.is_alphabetic()).any(|c| matches!(c, '1'..='9'))
}

/// The text with each comment emptied, so that a quote in one opens no cell.
fn without_comments(body: &str, separator: u8) -> Cow<'_, str> {
    if !body.contains('#') {
        return body.into();
    }
    let is_dropped = |line: &str| text::bare(line).starts_with('#') && is_comment(line, separator);
    body.split_inclusive('\n').map(|line| if is_dropped(line) { "\n" } else { line }).collect()
}

/// Whether a row starts with `#`, other than as a spreadsheet's `#N/A`, `#REF!` or `####` beside numbers.
fn is_comment(line: &str, separator: u8) -> bool {
    let row = text::cells(line, separator).records().next().and_then(Result::ok).unwrap_or_default();
    let Some(rest) = row.get(0).and_then(|cell| text::bare(cell).strip_prefix('#')) else { return false };
    let is_number = |cell| [Decimal::Point, Decimal::Comma].iter().any(|&sign| number::parse(cell, sign).is_some());
    let is_error = |rest: &str| rest.starts_with(|c: char| c == '#' || c.is_uppercase()) && !rest.contains(' ');
    let is_data = |cell| is_number(cell) || cell.strip_prefix('#').is_some_and(is_error);
    !(is_error(rest) && row.iter().skip(1).map(text::bare).any(is_data))
}
