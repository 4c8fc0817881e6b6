//! Finding the header of a path, and what it says about the rows below.

use super::label::{Label, bare_unit, coordinate_columns, is_unit, millimetres};
use super::rotation::{Rotation, RotationForm};
use super::{PathError, text};
use crate::thresholds::{MAX_HEADER_BYTES, MAX_TITLE_LINES};
use feeler_geom::DVec3;

const AXES: [&str; 3] = ["x", "y", "z"];
/// In the order in which they are tried: a table with any other separator may have spaces too.
const SEPARATORS: [u8; 5] = [b',', b';', b'\t', b'|', b' '];

pub(super) struct Header {
    pub separator: u8,
    pub labels: Vec<Label>,
    /// Where x, y and z stand.
    pub position: Vec<usize>,
    pub rotation: Rotation,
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

fn split(line: &str, separator: u8) -> csv::StringRecord {
    // The comment sign of a header that NumPy wrote is no cell of its own.
    let line = line.trim_start_matches('\u{feff}');
    let line = text::single_separators(line.strip_prefix("# ").unwrap_or(line), separator);
    text::cells(&line, separator).records().next().and_then(Result::ok).unwrap_or_default()
}

impl Header {
    pub fn find(text: &str, form: &RotationForm) -> Result<Self, PathError> {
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
                let missing: Vec<_> = AXES.iter().filter(|axis| coordinate_columns(&labels, axis).is_empty()).collect();
                match missing[..] {
                    [] if separator == b' ' => spaced = Some((labels, line, end)),
                    [] => return Self::new(labels, separator, line, text, end, form),
                    [name] => nearest = nearest.or(Some((line, name))),
                    _ => {}
                }
            }
        }
        match (spaced, nearest) {
            (Some((labels, line, end)), _) => Self::new(labels, b' ', line, text, end, form),
            (_, Some((line, name))) => Err(PathError::at(line, format!("the header has no column {name}"))),
            _ if text::bare(text).is_empty() => Err(PathError::new("the file is empty")),
            _ => Err(PathError::at(1, "no header names the columns; the first row should be x,y,z,qx,qy,qz,qw")),
        }
    }

    fn new(
        mut labels: Vec<Label>,
        separator: u8,
        line: usize,
        text: &str,
        mut end: usize,
        form: &RotationForm,
    ) -> Result<Self, PathError> {
        let twice = |name: &str| PathError::at(line, format!("the header has two columns named {name}"));
        let only =
            |axis: &&str| if let [only] = coordinate_columns(&labels, axis)[..] { Ok(only) } else { Err(twice(axis)) };
        let position: Vec<usize> = AXES.iter().map(only).collect::<Result<_, _>>()?;

        // Loggers put the units in a second row, with a dash for none.
        let next = text[end..].split_inclusive('\n').next().unwrap_or_default();
        let units: Vec<String> = split(next, separator).iter().map(|cell| bare_unit(cell).to_lowercase()).collect();
        let has_units =
            position.iter().all(|&column| units.get(column).is_some_and(|unit| unit == "-" || is_unit(unit)));
        if has_units {
            labels.iter_mut().zip(units).filter(|(_, unit)| unit != "-").for_each(|(label, unit)| label.unit = unit);
            end += next.len();
        }

        let rotation = Rotation::find(&labels, form).map_err(|cause| PathError::at(line, cause))?;
        for name in rotation.columns.iter().map(|&column| &labels[column].name) {
            if labels.iter().filter(|label| label.name == *name).count() > 1 {
                return Err(twice(name));
            }
        }
        let width = labels.iter().rposition(|label| !label.name.is_empty()).map_or(0, |last| last + 1);
        let (millimetres, last_line) = (DVec3::ONE, line + usize::from(has_units));
        Self { separator, labels, position, rotation, width, millimetres, line, last_line, end, warnings: Vec::new() }
            .with_units()
    }

    fn with_units(mut self) -> Result<Self, PathError> {
        // A header may name its unit once, for all three.
        let mut named: Vec<String> = self.position.iter().map(|&column| self.labels[column].unit.clone()).collect();
        named.retain(|unit| !unit.is_empty());
        named.dedup_by_key(|unit| millimetres(unit));
        for (axis, name) in AXES.iter().enumerate() {
            let label = &mut self.labels[self.position[axis]];
            match &named[..] {
                [only] if label.unit.is_empty() => label.unit.clone_from(only),
                [_, _, ..] if label.unit.is_empty() => {
                    return Err(PathError::at(self.line, format!("{name} has no unit, and the other two differ")));
                }
                _ => {}
            }
            let unit = &self.labels[self.position[axis]].unit;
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
        Ok(self)
    }

    /// Whether a row repeats this header, as where two files were joined.
    pub fn is(&self, row: &csv::StringRecord) -> bool {
        let repeats =
            |&column: &usize| row.get(column).is_some_and(|cell| Label::new(cell).name == self.labels[column].name);
        self.position.iter().chain(&self.rotation.columns).all(repeats)
    }

    /// Whether a cell of several lines has one that looks like a row of this table.
    pub fn swallows_rows(&self, cell: &str) -> bool {
        cell.lines().skip(1).any(|line| line.split(self.separator as char).count() >= self.width)
    }
}
