//! One line of a batch.

use crate::args::ContactOptions;
use anyhow::{Context, Result, anyhow, bail, ensure};
use feeler::{Convex, DQuat, DVec3, Pose, Query};
use serde_json::{Map, Value};

/// The keys of a case. Others are passed over, so that a line may carry its expected answer.
pub const KEYS: [&str; 15] = [
    "id",
    "a",
    "b",
    "pose_a",
    "pose_b",
    "part_a",
    "part_b",
    "scale_a",
    "scale_b",
    "max_distance",
    "margin_a",
    "margin_b",
    "angle",
    "max_depth",
    "conformal_points",
];

pub struct Case {
    pub shapes: [Source; 2],
    pub poses: [Pose; 2],
    pub query: Query,
}

pub enum Source {
    File(FileShape),
    Convex(Convex),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileShape {
    pub name: String,
    /// The bits of the factor.
    pub scale: u64,
    pub part: Option<String>,
}

impl Case {
    pub fn new(line: &Value) -> Result<Self> {
        let case = Members(line.as_object().context("a case must be a JSON object")?);
        let options = ContactOptions {
            margin_a: case.optional("margin_a", number)?,
            margin_b: case.optional("margin_b", number)?,
            angle: case.optional("angle", number)?,
            max_depth: case.optional("max_depth", number)?,
            conformal_points: case.optional("conformal_points", |value| Ok(serde_json::from_value(value.clone())?))?,
        };
        let source = |[key, scale, part]: [&str; 3]| {
            let part = case.optional(part, |value| value.as_str().map(str::to_owned).context("it must be a string"))?;
            let scale = case.optional(scale, number)?;
            case.required(key, |value| match value.as_str() {
                Some(name) => {
                    Ok(Source::File(FileShape { name: name.to_owned(), scale: scale.unwrap_or(1.0).to_bits(), part }))
                }
                None if part.is_some() || scale.is_some() => bail!("only a file has parts and a scale"),
                None => convex(value).map(Source::Convex),
            })
        };
        let pose_of = |key| case.optional(key, pose).map(Option::unwrap_or_default);
        Ok(Self {
            shapes: [source(["a", "scale_a", "part_a"])?, source(["b", "scale_b", "part_b"])?],
            poses: [pose_of("pose_a")?, pose_of("pose_b")?],
            query: options.query(case.optional("max_distance", number)?),
        })
    }
}

/// An object, whose errors name the member at fault.
struct Members<'a>(&'a Map<String, Value>);

impl<'a> Members<'a> {
    /// An object with none but these keys.
    fn of(value: &'a Value, keys: &[&str]) -> Result<Self> {
        let members = value.as_object().with_context(|| format!("it must be an object with {}", keys.join(" and ")))?;
        match members.keys().find(|key| !keys.contains(&key.as_str())) {
            Some(key) => bail!("there is no key {key:?}, only {}", keys.join(" and ")),
            None => Ok(Self(members)),
        }
    }

    fn optional<T>(&self, key: &str, read: impl FnOnce(&Value) -> Result<T>) -> Result<Option<T>> {
        self.0.get(key).filter(|value| !value.is_null()).map(read).transpose().with_context(|| key.to_owned())
    }

    fn required<T>(&self, key: &str, read: impl FnOnce(&Value) -> Result<T>) -> Result<T> {
        self.optional(key, read)?.with_context(|| format!("{key} is missing"))
    }
}

fn number(value: &Value) -> Result<f64> {
    value.as_f64().context("it must be a number")
}

fn numbers<const N: usize>(value: &Value) -> Result<[f64; N]> {
    let read = || value.as_array()?.iter().map(Value::as_f64).collect::<Option<Vec<_>>>()?.try_into().ok();
    read().ok_or_else(|| anyhow!("it must be a list of {N} numbers"))
}

fn vector(value: &Value) -> Result<DVec3> {
    numbers(value).map(DVec3::from_array)
}

fn pose(value: &Value) -> Result<Pose> {
    let members = Members::of(value, &["translation", "rotation"])?;
    let rotation = members.optional("rotation", numbers)?.map_or(DQuat::IDENTITY, DQuat::from_array);
    Ok(Pose::new(members.optional("translation", vector)?.unwrap_or_default(), rotation)?)
}

fn convex(value: &Value) -> Result<Convex> {
    const EXPECTED: &str =
        "a shape is a file's path, or one of point, hull, sphere, box, capsule, cylinder, cone and ellipsoid";
    let members = value.as_object().context(EXPECTED)?;
    let (kind, data) = members.iter().next().context(EXPECTED)?;
    ensure!(members.len() == 1, EXPECTED);
    let turned = |make: fn(f64, f64) -> Result<Convex, _>| -> Result<_> {
        let members = Members::of(data, &["half_height", "radius"])?;
        Ok(make(members.required("half_height", number)?, members.required("radius", number)?))
    };
    let make = || -> Result<Convex> {
        Ok(match kind.as_str() {
            "point" => Convex::point(vector(data)?),
            "hull" => {
                let points = data.as_array().context("it must be a list of points")?.iter().enumerate();
                let points = points.map(|(index, point)| vector(point).with_context(|| format!("point {index}")));
                Convex::hull(&points.collect::<Result<Vec<_>>>()?)
            }
            "sphere" => Convex::sphere(Members::of(data, &["radius"])?.required("radius", number)?),
            "box" => Convex::cuboid(Members::of(data, &["half_extents"])?.required("half_extents", vector)?),
            "ellipsoid" => Convex::ellipsoid(Members::of(data, &["radii"])?.required("radii", vector)?),
            "capsule" => turned(Convex::capsule)?,
            "cylinder" => turned(Convex::cylinder)?,
            "cone" => turned(Convex::cone)?,
            _ => bail!(EXPECTED),
        }?)
    };
    make().with_context(|| kind.clone())
}
