//! The columns of a path that give its rotation.
//!
//! They are read where their names fix the convention. Where makers differ in what the same names mean, the user has to
//! say, unless the columns hold nothing but zeros.

use super::PathError;
use super::label::{Label, radians};
use crate::thresholds::MATRIX_SLACK;
use feeler_geom::{DMat3, DQuat, DVec3};
use std::f64::consts::PI;
use std::str::FromStr;

/// What may stand before `x`, `y`, `z` and `w`, or before a number, in the names of a rotation.
const SHORT_STEMS: [&str; 4] = ["q", "r", "o", "e"];
const LONG_STEMS: [&str; 10] =
    ["quat", "quaternion", "ori", "orient", "orientation", "rot", "rotation", "euler", "angle", "theta"];
/// Angles whose names tell no axis.
const UNNAMED_AXES: [&[&str]; 7] = [
    &["o", "a", "t"],
    &["a", "b", "c"],
    &["alpha", "beta", "gamma"],
    &["phi", "theta", "psi"],
    &["heading", "attitude", "bank"],
    &["angle"],
    &["rotation"],
];

/// How to read the rotation columns of a path, where their names do not tell. It is parsed from text.
///
/// | text | the columns are |
/// |---|---|
/// | `deg`, `rad` | angles in that unit, where the names tell the rest, as `roll,pitch,yaw` do |
/// | `ZYX:deg` | angles about the body's own axes, in that order; this is KUKA's `A,B,C` |
/// | `xyz:deg` | angles about the fixed axes, in that order |
/// | `vector:rad` | an axis times an angle; this is Universal Robots' `rx,ry,rz` |
/// | `wxyz`, `xyzw` | a quaternion in that order, such as `q0,q1,q2,q3` |
/// | `none` | no rotation, and are ignored |
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RotationForm {
    order: Option<Order>,
    /// Radians in the unit of the angles.
    unit: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
enum Order {
    Ignored,
    ScalarFirst,
    ScalarLast,
    Vector,
    Axes { axes: Vec<usize>, are_fixed: bool },
}

impl FromStr for RotationForm {
    type Err = PathError;

    fn from_str(text: &str) -> Result<Self, PathError> {
        let mut form = Self::default();
        for word in text.split(':').map(str::trim) {
            let axes = |letters: &str| {
                let axes: Vec<usize> = word.chars().map(|letter| letters.find(letter)).collect::<Option<_>>()?;
                (1..=3).contains(&axes.len()).then_some(Order::Axes { axes, are_fixed: letters == "xyz" })
            };
            let order = match word {
                "none" => Some(Order::Ignored),
                "wxyz" => Some(Order::ScalarFirst),
                "xyzw" => Some(Order::ScalarLast),
                "vector" => Some(Order::Vector),
                _ => axes("xyz").or_else(|| axes("XYZ")),
            };
            match (order, radians(word)) {
                (Some(order), _) if form.order.is_none() => form.order = Some(order),
                (_, Some(unit)) if form.unit.is_none() => form.unit = Some(unit),
                _ => {
                    return Err(PathError::new(
                        "a rotation is given as deg, rad, ZYX:deg, xyz:rad, vector:rad, wxyz, xyzw or none",
                    ));
                }
            }
        }
        Ok(form)
    }
}

/// How the values of some columns make a rotation.
enum Rule {
    /// In the order x, y, z, w.
    Quaternion,
    /// Row by row.
    Matrix,
    /// With the radians in the unit of each.
    Vector(DVec3),
    /// The product of a turn for each value: its axis, and the radians in its unit.
    Turns(Vec<(usize, f64)>),
}

/// What a header says about the rotation.
pub(super) struct Rotation {
    pub columns: Vec<usize>,
    rule: Rule,
    /// Columns that tell of a rotation and cannot be read, and what the user should do if one is not zero.
    pub unread: Vec<usize>,
    pub advice: String,
}

/// Angles, and what their names tell.
struct Angles {
    columns: Vec<usize>,
    /// The axis of each.
    axes: Option<Vec<usize>>,
    /// Whether they turn about the fixed x, y and z, in that order.
    is_ordered: bool,
    unit: Option<f64>,
}

struct Labels<'a>(&'a [Label]);

impl Labels<'_> {
    fn find(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|label| label.name == name)
    }

    fn all(&self, stem: &str, endings: &[&str]) -> Option<Vec<usize>> {
        endings.iter().map(|ending| self.find(&format!("{stem}{ending}"))).collect()
    }

    /// The starts of the names that could be a rotation's, with the plain `q` first.
    fn stems(&self) -> Vec<&str> {
        let stems = self.0.iter().filter_map(|label| label.name.strip_suffix(['x', 'y', 'z', 'w', 'i', '1']));
        let long = stems.filter(|stem| LONG_STEMS.iter().any(|word| stem.ends_with(word)));
        let mut seen = std::collections::HashSet::new();
        SHORT_STEMS.into_iter().chain(long).filter(|stem| seen.insert(*stem)).take(16).collect()
    }

    fn angles(&self) -> Option<Angles> {
        let by_axis = |found: [Option<usize>; 3], is_ordered: bool, unit| {
            let (axes, columns): (Vec<_>, Vec<_>) = (0..3).filter_map(|axis| Some((axis, found[axis]?))).unzip();
            let is_ordered = is_ordered || columns.len() == 1;
            (!columns.is_empty()).then_some(Angles { columns, axes: Some(axes), is_ordered, unit })
        };
        let ending =
            |word: &str| self.find(word).or_else(|| self.0.iter().position(|label| label.name.ends_with(word)));
        let is_colour = self.all("", &["r", "g", "b"]).is_some();
        let unnamed = |names: &[&str]| {
            // `t` alone is a time, and `b` may be blue.
            let is_meant = if names[0] == "o" { self.all("", names).is_some() } else { names[0] != "a" || !is_colour };
            let columns: Vec<usize> = names.iter().filter_map(|name| self.find(name)).collect();
            (is_meant && !columns.is_empty()).then_some(Angles { columns, axes: None, is_ordered: false, unit: None })
        };

        // Fanuc's W, P and R are roll, pitch and yaw in degrees.
        let fanuc = self
            .all("", &["w", "p", "r"])
            .and_then(|own| by_axis([0, 1, 2].map(|k| Some(own[k])), true, Some(PI / 180.0)));
        let named = self.stems().into_iter().filter(|stem| *stem == "r" || stem.len() > 1);
        let named = named
            .filter_map(|stem| by_axis(["x", "y", "z"].map(|axis| self.find(&format!("{stem}{axis}"))), false, None));
        let all = by_axis(["roll", "pitch", "yaw"].map(ending), true, None).into_iter().chain(fanuc).chain(named);
        all.chain(UNNAMED_AXES.into_iter().filter_map(unnamed))
            .min_by_key(|angles| std::cmp::Reverse(angles.columns.len()))
    }

    /// The columns that tell of a rotation in some other way: by a word, by a unit of angle, or as a tool's axis.
    fn suspects(&self) -> impl Iterator<Item = usize> {
        let tells = |label: &Label| {
            let words: Vec<String> = label.cell.split(|c: char| !c.is_alphabetic()).map(str::to_lowercase).collect();
            let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
            let is_rate = label.unit.contains('/') || has(&["rate", "speed", "vel", "velocity", "covariance"]);
            // As in `YawDeg`. A roller is no roll.
            let after = ["roll", "pitch", "yaw"].iter().find_map(|word| label.name.strip_prefix(word));
            let is_angle = after.is_some_and(|rest| rest == "angle" || radians(rest).is_some());
            radians(&label.unit).is_some()
                || is_angle
                || ((has(&LONG_STEMS) || has(&["roll", "pitch", "yaw"])) && !is_rate)
        };
        (0..self.0.len())
            .filter(move |&column| tells(&self.0[column]))
            .chain(self.all("", &["i", "j", "k"]).unwrap_or_default())
    }
}

impl Angles {
    /// The columns in the order of the rule, and the rule; or what is not known.
    fn rule(&self, labels: &[Label], form: &RotationForm) -> Result<(Vec<usize>, Rule), &'static str> {
        const UNIT: &str =
            "the unit of the angles is not known: give `--rotation deg` or `rad`, or head them as in `yaw (deg)`";
        const ORDER: &str = "programs differ in what such angles mean: give their axes in order and their unit, as in \
            `--rotation ZYX:deg` (about the body's own axes), `xyz:deg` (about fixed axes) or `vector:rad`";
        let unit = |column: usize| radians(&labels[column].unit).or(form.unit).or(self.unit).ok_or(UNIT);
        let (axes, are_fixed) = match (&form.order, &self.axes) {
            (Some(Order::Vector), _) => {
                let [x, y, z] = self.columns[..] else { return Err(ORDER) };
                return Ok((self.columns.clone(), Rule::Vector(DVec3::new(unit(x)?, unit(y)?, unit(z)?))));
            }
            (Some(Order::Axes { axes, are_fixed }), _) => (axes, *are_fixed),
            (None, Some(own)) if self.is_ordered => (own, true),
            _ => return Err(ORDER),
        };

        // Columns that name their axes are taken in the order asked for, and the others in their own.
        let mut turns: Vec<(usize, usize)> = match &self.axes {
            Some(own) => axes
                .iter()
                .filter_map(|&axis| Some((axis, self.columns[own.iter().position(|&one| one == axis)?])))
                .collect(),
            None => axes.iter().copied().zip(self.columns.iter().copied()).collect(),
        };
        let takes_each = self.columns.iter().all(|column| turns.iter().filter(|turn| turn.1 == *column).count() == 1);
        if !takes_each || (self.axes.is_none() && axes.len() != self.columns.len()) {
            return Err("`--rotation` must name one axis for each of them");
        }
        if are_fixed {
            turns.reverse();
        }
        let units = turns.iter().map(|&(axis, column)| Ok((axis, unit(column)?))).collect::<Result<_, _>>()?;
        Ok((turns.iter().map(|turn| turn.1).collect(), Rule::Turns(units)))
    }
}

impl Rotation {
    pub fn find(labels: &[Label], form: &RotationForm) -> Result<Self, String> {
        let whole = |columns, rule| Ok(Self { columns, rule, unread: Vec::new(), advice: String::new() });
        if form.order == Some(Order::Ignored) {
            return whole(Vec::new(), Rule::Turns(Vec::new()));
        }
        let (all, stems) = (Labels(labels), Labels(labels).stems().into_iter().map(str::to_owned).collect::<Vec<_>>());
        let set = |endings: &[&[&str]]| stems.iter().find_map(|stem| endings.iter().find_map(|own| all.all(stem, own)));

        // Names that leave no doubt.
        if let Some(columns) = set(&[&["x", "y", "z", "w"], &["i", "j", "k", "w"], &["i", "j", "k", "r"]]) {
            return whole(columns, Rule::Quaternion);
        }
        let cells = |stem: &str, first: usize| {
            (0..9).map(|k| all.find(&format!("{stem}{}{}", first + k / 3, first + k % 3))).collect()
        };
        if let Some(columns) =
            [("r", 0), ("r", 1), ("m", 0), ("m", 1)].into_iter().find_map(|(stem, first)| cells(stem, first))
        {
            return whole(columns, Rule::Matrix);
        }
        for stem in stems.iter().filter(|stem| *stem == "q" || stem.contains("quat")) {
            let names = ["x", "y", "z", "w"].map(|axis| format!("{stem}{axis}"));
            if let (Some(missing), true) =
                (names.iter().find(|name| all.find(name).is_none()), names.iter().any(|name| all.find(name).is_some()))
            {
                return Err(format!("the header has no column {missing}; a rotation needs {}", names.join(", ")));
            }
        }

        // Names that leave some.
        let (named, outcome) = if let Some(own) = set(&[&["0", "1", "2", "3"], &["1", "2", "3", "4"]]) {
            let outcome = match form.order {
                Some(Order::ScalarFirst) => Ok(([&own[1..], &own[..1]].concat(), Rule::Quaternion)),
                Some(Order::ScalarLast) => Ok((own.clone(), Rule::Quaternion)),
                _ => Err("the place of the quaternion's scalar is not known: give `--rotation wxyz` or `xyzw`"),
            };
            (own, outcome)
        } else if let Some(angles) = all.angles() {
            (angles.columns.clone(), angles.rule(labels, form))
        } else if *form != RotationForm::default() {
            return Err(
                "`--rotation` was given, but no columns are named as a rotation's are, such as a, b, c".to_owned()
            );
        } else {
            (Vec::new(), Ok((Vec::new(), Rule::Turns(Vec::new()))))
        };
        let (columns, rule, mut unread, remedy) = match outcome {
            Ok((columns, rule)) if columns.len() >= 3 => return whole(columns, rule),
            Ok((columns, rule)) => (columns, rule, Vec::new(), "name the columns qx,qy,qz,qw or roll,pitch,yaw"),
            Err(remedy) => (Vec::new(), Rule::Turns(Vec::new()), named.clone(), remedy),
        };
        unread.extend(all.suspects().filter(|column| !named.contains(column)));
        let names: Vec<String> =
            unread.iter().take(9).map(|&column| super::text::quoted(&labels[column].cell)).collect();
        let advice =
            format!("the rotation in {} cannot be read; {remedy}; `--rotation none` ignores it", names.join(", "));
        Ok(Self { columns, rule, unread, advice })
    }

    /// From the values of [`Self::columns`].
    pub fn of(&self, values: &[f64]) -> Result<DQuat, String> {
        Ok(match &self.rule {
            Rule::Quaternion => DQuat::from_slice(values),
            Rule::Vector(units) => DQuat::from_scaled_axis(DVec3::from_slice(values) * *units),
            Rule::Turns(turns) => {
                let turn = |(&(axis, unit), value): (&(usize, f64), &f64)| {
                    DQuat::from_axis_angle(DVec3::AXES[axis], unit * value)
                };
                turns.iter().zip(values).map(turn).product()
            }
            Rule::Matrix => {
                let matrix = DMat3::from_cols_slice(values).transpose();
                if !((matrix.transpose() * matrix).abs_diff_eq(DMat3::IDENTITY, MATRIX_SLACK)
                    && matrix.determinant() > 0.0)
                {
                    return Err("the matrix is no rotation".to_owned());
                }
                DQuat::from_mat3(&matrix).normalize()
            }
        })
    }
}
