//! One line of a batch.

use crate::args::{ContactOptions, certified};
use anyhow::{Context, Result, anyhow, bail, ensure};
use feeler::{Convex, ConvexError, DQuat, DVec3, Pose, Query};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

pub struct Line {
    pub number: usize,
    /// Null if the line has none.
    pub id: Value,
    pub case: Result<Case>,
}

pub struct Case {
    pub shapes: [Source; 2],
    pub poses: [Pose; 2],
    pub query: Query,
    pub measure: bool,
    /// Asks only whether the shapes are no more than this far apart.
    pub within: Option<f64>,
}

pub enum Source {
    File(FileShape),
    Convex(Convex),
}

/// The bits of the factor for each axis.
pub type ScaleBits = Option<[u64; 3]>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileShape {
    pub name: String,
    pub scale: ScaleBits,
    pub part: Option<String>,
}

/// A case as it is written. A misspelt key would change the question in silence, so it is an error.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenCase {
    #[serde(default)]
    id: Value,
    a: WrittenShape,
    b: WrittenShape,
    pose_a: Option<WrittenPose>,
    pose_b: Option<WrittenPose>,
    part_a: Option<String>,
    part_b: Option<String>,
    scale_a: Option<WrittenScale>,
    scale_b: Option<WrittenScale>,
    within: Option<f64>,
    max_distance: Option<f64>,
    margin_a: Option<f64>,
    margin_b: Option<f64>,
    angle: Option<f64>,
    max_depth: Option<f64>,
    conformal_points: Option<usize>,
    certify: Option<f64>,
    max_contacts: Option<usize>,
    accuracy: Option<f64>,
    measure: Option<bool>,
}

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, expecting = "an object with translation and rotation")]
struct WrittenPose {
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number, or a list of one for each axis")]
enum WrittenScale {
    Even(f64),
    Axes([f64; 3]),
}

enum WrittenShape {
    File(String),
    Convex(WrittenConvex),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
enum WrittenConvex {
    Point([f64; 3]),
    Hull(Vec<[f64; 3]>),
    Sphere { radius: f64 },
    Box { half_extents: [f64; 3] },
    Capsule { half_height: f64, radius: f64 },
    Cylinder { half_height: f64, radius: f64 },
    Cone { half_height: f64, radius: f64 },
    Ellipsoid { radii: [f64; 3] },
}

impl Line {
    pub fn parse(number: usize, text: &str) -> Self {
        match WrittenCase::parse(text) {
            Ok(mut written) => Self { number, id: written.id.take(), case: written.check() },
            // A bad case still answers under its id, if the line is JSON at all.
            Err(fault) => match serde_json::from_str::<Value>(text) {
                Ok(value) => Self { number, id: value["id"].clone(), case: Err(fault) },
                Err(error) => {
                    let fault = anyhow!("column {}: not JSON: {}", error.column(), without_place(&error));
                    Self { number, id: Value::Null, case: Err(fault) }
                }
            },
        }
    }
}

/// The parser sees one line at a time, so its own count of lines would mislead.
fn without_place(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned()
}

impl WrittenCase {
    fn parse(text: &str) -> Result<Self> {
        ensure!(text.trim_start().starts_with('{'), "a case must be a JSON object");
        let mut parser = serde_json::Deserializer::from_str(text);
        let written = serde_path_to_error::deserialize(&mut parser).map_err(|error| {
            let fault = anyhow!(without_place(error.inner()));
            if error.path().iter().len() > 0 { fault.context(error.path().to_string()) } else { fault }
        })?;
        parser.end()?;
        Ok(written)
    }

    fn check(self) -> Result<Case> {
        let options = ContactOptions {
            margin_a: self.margin_a,
            margin_b: self.margin_b,
            angle: self.angle,
            max_depth: self.max_depth,
            conformal_points: self.conformal_points,
            max_contacts: self.max_contacts,
        };
        let a = self.a.check(self.part_a, self.scale_a).context("a")?;
        let b = self.b.check(self.part_b, self.scale_b).context("b")?;
        let pose_a = self.pose_a.unwrap_or_default().check().context("pose_a")?;
        let pose_b = self.pose_b.unwrap_or_default().check().context("pose_b")?;
        let query = certified(options.query(self.max_distance).accuracy(self.accuracy.unwrap_or(0.0)), self.certify);
        let (measure, within) = (self.measure == Some(true), self.within);
        let is_plain = query == Query::new() && !measure;
        ensure!(within.is_none() || is_plain, "within asks for a plain yes or no, and takes no options");
        Ok(Case { shapes: [a, b], poses: [pose_a, pose_b], query, measure, within })
    }
}

impl WrittenScale {
    fn check(self) -> Result<[u64; 3]> {
        Ok(match self {
            Self::Even(factor) if factor <= 0.0 => bail!("the scale is {factor}, but it must be above zero"),
            Self::Even(factor) => [factor.to_bits(); 3],
            Self::Axes(factors) => factors.map(f64::to_bits),
        })
    }
}

impl WrittenPose {
    fn check(self) -> Result<Pose> {
        let rotation = self.rotation.map_or(DQuat::IDENTITY, DQuat::from_array);
        Ok(Pose::new(self.translation.unwrap_or_default().into(), rotation)?)
    }
}

impl WrittenShape {
    fn check(self, part: Option<String>, scale: Option<WrittenScale>) -> Result<Source> {
        match self {
            Self::File(name) => {
                Ok(Source::File(FileShape { name, scale: scale.map(WrittenScale::check).transpose()?, part }))
            }
            Self::Convex(_) if part.is_some() || scale.is_some() => bail!("only a file has parts and a scale"),
            Self::Convex(convex) => Ok(Source::Convex(convex.check()?)),
        }
    }
}

impl WrittenConvex {
    fn check(self) -> Result<Convex, ConvexError> {
        match self {
            Self::Point(point) => Convex::point(point.into()),
            Self::Hull(points) => Convex::hull(&points.into_iter().map(DVec3::from).collect::<Vec<_>>()),
            Self::Sphere { radius } => Convex::sphere(radius),
            Self::Box { half_extents } => Convex::cuboid(half_extents.into()),
            Self::Capsule { half_height, radius } => Convex::capsule(half_height, radius),
            Self::Cylinder { half_height, radius } => Convex::cylinder(half_height, radius),
            Self::Cone { half_height, radius } => Convex::cone(half_height, radius),
            Self::Ellipsoid { radii } => Convex::ellipsoid(radii.into()),
        }
    }
}

/// An untagged enum would do the same, but its errors do not say what is wrong within the shape.
impl<'de> Deserialize<'de> for WrittenShape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ShapeVisitor)
    }
}

struct ShapeVisitor;

impl<'de> Visitor<'de> for ShapeVisitor {
    type Value = WrittenShape;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(r#"a file's path, or a shape such as {"sphere":{"radius":2}}"#)
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<WrittenShape, E> {
        Ok(WrittenShape::File(name.to_owned()))
    }

    fn visit_map<M: MapAccess<'de>>(self, mut members: M) -> Result<WrittenShape, M::Error> {
        let convex = WrittenConvex::deserialize(MapAccessDeserializer::new(&mut members))?;
        match members.next_key::<IgnoredAny>()? {
            None => Ok(WrittenShape::Convex(convex)),
            Some(_) => Err(Error::custom("a shape has only one key")),
        }
    }
}
