//! Paths of poses, read from tables as people and spreadsheets save them.

mod header;
mod number;
mod text;

use feeler_geom::{DQuat, DVec3, Pose};
use header::{Header, NAMES};
use number::Decimal;
use std::fmt;
use std::path::{Path, PathBuf};

/// The poses of a motion, one for each frame, read from a table with the columns `x,y,z,qx,qy,qz,qw`.
///
/// Columns are found by name, in any order and letter case, and others are ignored. Without the four `q` columns there
/// is no rotation. Cells may be parted by commas, semicolons, tabs, bars or spaces, and numbers may have decimal commas.
/// UTF-8, UTF-16 and single-byte text are read. Title rows, empty rows and `#` comments are passed over. Where the header
/// names a unit, as in `x (in)`, lengths are converted to millimetres.
///
/// ```
/// let path = feeler::PosePath::read_bytes(b"Insertion\n\nZ;X;Y\n1,5;0;0\n0,5;0;0\n")?;
/// assert_eq!(path.poses().len(), 2);
/// assert_eq!(path.poses()[1].translation().z, 0.5);
/// # Ok::<(), feeler::PathError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct PosePath {
    poses: Vec<Pose>,
    warnings: Vec<String>,
}

impl PosePath {
    /// Reads a file of less than 1 GiB.
    pub fn read(file: impl AsRef<Path>) -> Result<Self, PathError> {
        let file = file.as_ref();
        let read = || {
            let bytes =
                crate::text::read_file(file).map_err(|error| PathError::new(format!("cannot be read: {error}")))?;
            Self::read_bytes(&bytes)
        };
        read().map_err(|error| PathError { file: Some(file.to_owned()), ..error })
    }

    /// Reads the contents of a file.
    pub fn read_bytes(bytes: &[u8]) -> Result<Self, PathError> {
        if matches!(bytes, [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..]) {
            return Err(PathError::new("this is a workbook or an archive, not text; save the sheet as CSV"));
        }
        let text = crate::text::decode(bytes);
        let header = Header::find(&text)?;
        let mut warnings = header.warnings.clone();
        let rows = Rows { text: &text, header: &header };
        let poses = match rows.read(Decimal::Point) {
            Ok(read) if !read.has_commas => read.poses,
            // Every comma could part thousands, as in 1,250. It could as well be a decimal comma.
            Ok(grouped) => match rows.read(Decimal::Comma) {
                Err(_) => grouped.poses,
                Ok(read) if read.has_points => {
                    return Err(PathError::new(
                        "numbers such as 1.250 and 1,250 are mixed, so the decimal sign is unclear; \
                         save the table without thousands separators",
                    ));
                }
                Ok(read) => {
                    if header.separator != b';' {
                        warnings.push("commas in numbers such as 1,250 were read as decimal commas".to_owned());
                    }
                    read.poses
                }
            },
            // The reading that got farther is the one that the file meant.
            Err(first) => match rows.read(Decimal::Comma) {
                Ok(read) => read.poses,
                Err(second) => return Err(if second.reach > first.reach { second.error } else { first.error }),
            },
        };
        if poses.is_empty() {
            return Err(PathError::at(header.line, "there are no poses below the header"));
        }
        Ok(Self { poses, warnings })
    }

    /// The poses, of which there is at least one.
    pub fn poses(&self) -> &[Pose] {
        &self.poses
    }

    /// What was converted, or ignored though it may have been meant.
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
    text: &'a str,
    header: &'a Header,
}

/// The rows as read with one decimal sign.
#[derive(Default)]
struct Reading {
    poses: Vec<Pose>,
    has_points: bool,
    has_commas: bool,
}

/// Why a reading stopped, and after how many rows and cells.
struct Stop {
    error: PathError,
    reach: (usize, usize),
}

impl Rows<'_> {
    fn read(&self, decimal: Decimal) -> Result<Reading, Stop> {
        let body = text::single_separators(&self.text[self.header.end..], self.header.separator);
        let mut reader = text::cells(&body, self.header.separator);
        let (mut row, mut reading) = (csv::StringRecord::new(), Reading::default());
        loop {
            let start = reader.position().byte() as usize;
            let fault = match reader.read_record(&mut row) {
                Ok(false) => return Ok(reading),
                Ok(true) if is_comment(&row) => continue,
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
        let mut values = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0];
        for (k, &column) in self.header.columns.iter().enumerate() {
            let cell = text::bare(row.get(column).unwrap_or_default());
            if cell.is_empty() {
                return Err((k, format!("the row has no value for {}", NAMES[k])));
            }
            values[k] = match number::parse(cell, decimal) {
                Some(value) if value.is_finite() => value,
                Some(_) => return Err((k, format!("{} is {}, which is not finite", NAMES[k], text::quoted(cell)))),
                None => return Err((k, format!("{} is {}, which is not a number", NAMES[k], text::quoted(cell)))),
            };
            seen.has_points = seen.has_points || cell.contains('.');
            seen.has_commas = seen.has_commas || cell.contains(',');
        }
        let translation = DVec3::from_slice(&values) * self.header.millimetres;
        Pose::new(translation, DQuat::from_slice(&values[3..])).map_err(|error| (NAMES.len(), error.to_string()))
    }
}

/// Whether a row starts with `#`, other than as a spreadsheet's `#N/A`, `#REF!` or `####` beside numbers.
fn is_comment(row: &csv::StringRecord) -> bool {
    let Some(rest) = row.get(0).and_then(|cell| text::bare(cell).strip_prefix('#')) else { return false };
    let is_number = |cell| [Decimal::Point, Decimal::Comma].iter().any(|&sign| number::parse(cell, sign).is_some());
    let is_error = |rest: &str| rest.starts_with(|c: char| c == '#' || c.is_uppercase()) && !rest.contains(' ');
    let is_data = |cell| is_number(cell) || cell.strip_prefix('#').is_some_and(is_error);
    !(is_error(rest) && row.iter().skip(1).map(text::bare).any(is_data))
}
