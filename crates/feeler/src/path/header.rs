//! Finding the header of a path, and what it says about the rows below.

use super::{PathError, text};
use feeler_geom::DVec3;

pub(super) const NAMES: [&str; 7] = ["x", "y", "z", "qx", "qy", "qz", "qw"];
/// In the order in which they are tried: a table with any other separator may have spaces too.
const SEPARATORS: [u8; 5] = [b',', b';', b'\t', b'|', b' '];
/// How many lines may stand above the header.
const MAX_TITLE_LINES: usize = 1000;
/// A longer line is no header, and is not searched.
const MAX_HEADER_BYTES: usize = 1 << 20;
/// Columns that tell of a rotation in a form that is not read.
const ANGLES: [&str; 14] =
    ["roll", "pitch", "yaw", "rx", "ry", "rz", "rotx", "roty", "rotz", "angle", "q0", "q1", "q2", "q3"];

pub(super) struct Header {
    pub separator: u8,
    /// Where each of `NAMES` stands: three columns, or seven.
    pub columns: Vec<usize>,
    /// The number of cells, up to the last that has a name.
    pub width: usize,
    /// The length of the unit of each coordinate.
    pub millimetres: DVec3,
    pub line: usize,
    /// The line of the units, where they have a row of their own; else `line`.
    pub last_line: usize,
    /// Where the rows start in the text.
    pub end: usize,
    pub warnings: Vec<String>,
}

/// A cell of a header, such as `Q_x` or `x [mm]`, in its plain form.
struct Label {
    name: String,
    unit: String,
}

impl Label {
    fn new(cell: &str) -> Self {
        let cell = text::bare(text::bare(cell).trim_start_matches(['#', '%'])).to_lowercase();
        let named_unit = || cell.rsplit_once(['_', ' ', '/']).filter(|(_, unit)| millimetres(unit).is_some());
        let (name, unit) = cell.split_once(['(', '[']).or_else(named_unit).unwrap_or((&cell, ""));
        let name = name.chars().filter(|c| c.is_alphanumeric()).collect();
        Self { name, unit: bare_unit(unit).to_owned() }
    }
}

fn bare_unit(cell: &str) -> &str {
    text::bare(cell).trim_matches(['(', ')', '[', ']', ' '])
}

fn millimetres(unit: &str) -> Option<f64> {
    Some(match unit {
        "mm" | "millimetre" | "millimetres" | "millimeter" | "millimeters" => 1.0,
        "um" | "\u{b5}m" | "\u{3bc}m" | "micron" | "microns" => 1e-3,
        "cm" => 10.0,
        "m" | "metre" | "metres" | "meter" | "meters" => 1e3,
        "in" | "inch" | "inches" => 25.4,
        "ft" | "feet" => 304.8,
        _ => return None,
    })
}

fn split(line: &str, separator: u8) -> csv::StringRecord {
    // The comment sign of a header that NumPy wrote is no cell of its own.
    let line = line.trim_start_matches('\u{feff}');
    let line = text::single_separators(line.strip_prefix("# ").unwrap_or(line), separator);
    text::cells(&line, separator).records().next().and_then(Result::ok).unwrap_or_default()
}

impl Header {
    pub fn find(text: &str) -> Result<Self, PathError> {
        let mut end = 0;
        // The first line that names some of the coordinates, and one that it lacks.
        let mut nearest = None;
        // A title such as "Path in x y z" looks like a header with spaces, so a later header overrules it.
        let mut spaced = None;
        for (line, content) in (1..=MAX_TITLE_LINES).zip(text.split_inclusive('\n')) {
            end += content.len();
            if content.len() > MAX_HEADER_BYTES || !content.contains(['x', 'X', 'y', 'Y', 'z', 'Z']) {
                continue;
            }
            for separator in SEPARATORS {
                let labels: Vec<_> = split(content, separator).iter().map(Label::new).collect();
                let missing: Vec<_> =
                    NAMES[..3].iter().filter(|&&name| labels.iter().all(|l| l.name != name)).collect();
                match missing[..] {
                    [] if separator == b' ' => spaced = Some((labels, line, end)),
                    [] => return Self::new(labels, separator, line, text, end),
                    [name] => nearest = nearest.or(Some((line, name))),
                    _ => {}
                }
            }
        }
        match (spaced, nearest) {
            (Some((labels, line, end)), _) => Self::new(labels, b' ', line, text, end),
            (_, Some((line, name))) => Err(PathError::at(line, format!("the header has no column {name}"))),
            _ if text::bare(text).is_empty() => Err(PathError::new("the file is empty")),
            _ => Err(PathError::at(1, "no header names the columns; the first row should be x,y,z,qx,qy,qz,qw")),
        }
    }

    fn new(mut labels: Vec<Label>, separator: u8, line: usize, text: &str, end: usize) -> Result<Self, PathError> {
        let mut found = Vec::new();
        for name in NAMES {
            let mut places = (0..labels.len()).filter(|&column| labels[column].name == name);
            found.push(places.next());
            if places.next().is_some() {
                return Err(PathError::at(line, format!("the header has two columns named {name}")));
            }
        }
        let columns: Vec<_> = found.iter().copied().flatten().collect();
        if let Some(missing) = found.iter().position(Option::is_none).filter(|_| columns.len() > 3) {
            let cause = format!("the header has no column {}; a rotation needs qx, qy, qz and qw", NAMES[missing]);
            return Err(PathError::at(line, cause));
        }
        let width = labels.iter().rposition(|label| !label.name.is_empty()).map_or(0, |last| last + 1);
        let mut header =
            Self { separator, columns, width, millimetres: DVec3::ONE, line, last_line: line, end, warnings: vec![] };
        header.take_row_of_units(&mut labels, text);
        header.apply_units(&labels)?;
        if let Some(label) = labels.iter().find(|label| header.columns.len() == 3 && ANGLES.contains(&&*label.name)) {
            header.warnings.push(format!(
                "the column {} is ignored, and nothing rotates: a rotation is given by qx, qy, qz and qw",
                label.name
            ));
        }
        Ok(header)
    }

    /// Loggers put the units in a second row, with a dash for none.
    fn take_row_of_units(&mut self, labels: &mut [Label], text: &str) {
        let next = text[self.end..].split_inclusive('\n').next().unwrap_or_default();
        let row = split(next, self.separator);
        let unit = |column| bare_unit(row.get(column).unwrap_or_default()).to_lowercase();
        if self.columns[..3].iter().all(|&column| unit(column) == "-" || millimetres(&unit(column)).is_some()) {
            for &column in self.columns[..3].iter().filter(|&&column| unit(column) != "-") {
                labels[column].unit = unit(column);
            }
            self.end += next.len();
            self.last_line += 1;
        }
    }

    fn apply_units(&mut self, labels: &[Label]) -> Result<(), PathError> {
        for (axis, name) in NAMES[..3].iter().enumerate() {
            let unit = &labels[self.columns[axis]].unit;
            if unit.is_empty() {
                continue;
            }
            self.millimetres[axis] = millimetres(unit).ok_or_else(|| {
                let cause = format!("the unit {} of {name} is none of mm, um, cm, m, in and ft", text::quoted(unit));
                PathError::at(self.line, cause)
            })?;
            let warning = format!("lengths were converted from {} to millimetres", text::quoted(unit));
            if self.millimetres[axis] != 1.0 && !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        Ok(())
    }

    /// Whether a row repeats this header, as where two files were joined.
    pub fn is(&self, row: &csv::StringRecord) -> bool {
        let names = |(&column, name): (&usize, &str)| row.get(column).is_some_and(|cell| Label::new(cell).name == name);
        self.columns.iter().zip(NAMES).all(names)
    }

    /// Whether a cell of several lines has one that looks like a row of this table.
    pub fn swallows_rows(&self, cell: &str) -> bool {
        cell.lines().skip(1).any(|line| line.split(self.separator as char).count() >= self.width)
    }
}
