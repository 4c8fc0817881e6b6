//! The units and the uncertainty that a representation's context declares (ISO 10303-41 and -43).

use crate::error::{ErrorKind, Result};
use crate::limits::MAX_DEFINITION_DEPTH;
use crate::notes::Notes;
use crate::part21::{Entity, Field};
use crate::thresholds::{FILE_DIGITS, MISNAMED_UNIT, ROUND_OFF, ROUNDED_DEGREE, UNIT_RANGE};
use std::f64::consts::PI;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Units {
    /// Millimetres in one unit of length.
    pub length: f64,
    /// Radians in one unit of angle.
    pub angle: f64,
    /// In millimetres, or 0.
    pub uncertainty: f64,
}

impl Units {
    pub const DEFAULT: Self = Self { length: 1.0, angle: 1.0, uncertainty: 0.0 };

    /// The units of a context, unless it declares no unit of length.
    pub fn of_context(context: Entity, notes: &mut Notes) -> Result<Option<Self>> {
        if !context.is("GLOBAL_UNIT_ASSIGNED_CONTEXT") {
            return Ok(None);
        }
        let (mut length, mut angle) = (None, None);
        let mut dangling = None;
        for unit in context.attributes("GLOBAL_UNIT_ASSIGNED_CONTEXT", 2).get(0, "units").list()? {
            let Ok(unit) = unit.entity().map_err(|error| dangling = Some(error)) else { continue };
            let slot = match dimension(unit, 0) {
                Dimension::Length => &mut length,
                Dimension::Angle => &mut angle,
                Dimension::Other => continue,
            };
            let size = size(unit, notes, 0)?;
            if *slot.get_or_insert(size) != size {
                return Err(context.invalid("it declares two different units for one quantity"));
            }
        }
        // A unit that is not in the file matters only if it could be one of the two that geometry has.
        if let Some(error) = dangling.filter(|_| length.is_none() || angle.is_none()) {
            return Err(error);
        }
        let Some(length) = length else { return Ok(None) };
        Ok(Some(Self { length, angle: angle.unwrap_or(1.0), uncertainty: uncertainty(context).unwrap_or(0.0) }))
    }

    /// The usual name of the unit of length.
    pub fn length_name(&self) -> String {
        match LENGTHS.iter().find(|known| (self.length / known.1 - 1.0).abs() < FILE_DIGITS) {
            Some(known) => known.0.to_owned(),
            None => format!("{} mm", self.length),
        }
    }
}

const LENGTHS: [(&str, f64); 12] = [
    ("millimetre", 1.0),
    ("inch", 25.4),
    ("metre", 1e3),
    ("centimetre", 10.0),
    ("foot", 304.8),
    ("micrometre", 1e-3),
    ("nanometre", 1e-6),
    ("decimetre", 100.0),
    ("kilometre", 1e6),
    ("mil", 0.0254),
    ("yard", 914.4),
    ("mile", 1_609_344.0),
];

const PREFIXES: [(&str, i32); 16] = [
    ("EXA", 18),
    ("PETA", 15),
    ("TERA", 12),
    ("GIGA", 9),
    ("MEGA", 6),
    ("KILO", 3),
    ("HECTO", 2),
    ("DECA", 1),
    ("DECI", -1),
    ("CENTI", -2),
    ("MILLI", -3),
    ("MICRO", -6),
    ("NANO", -9),
    ("PICO", -12),
    ("FEMTO", -15),
    ("ATTO", -18),
];

#[derive(PartialEq)]
enum Dimension {
    Length,
    Angle,
    Other,
}

fn dimension(unit: Entity, depth: usize) -> Dimension {
    let name = unit.attributes("SI_UNIT", 1).get(1, "name");
    if unit.is("LENGTH_UNIT") || name.is("METRE") {
        Dimension::Length
    } else if unit.is("PLANE_ANGLE_UNIT") || name.is("RADIAN") {
        Dimension::Angle
    } else {
        let base = conversion(unit).and_then(|(_, base)| base.entity());
        base.ok().filter(|_| depth < MAX_DEFINITION_DEPTH).map_or(Dimension::Other, |base| dimension(base, depth + 1))
    }
}

/// The number of base units in a unit, and that base.
fn conversion(unit: Entity<'_>) -> Result<(f64, Field<'_>)> {
    measure(unit.expect("CONVERSION_BASED_UNIT", 1)?.get(1, "conversion_factor").entity()?)
}

fn measure(measure: Entity<'_>) -> Result<(f64, Field<'_>)> {
    let attributes = measure.attributes("MEASURE_WITH_UNIT", 0);
    Ok((attributes.get(0, "value_component").number()?, attributes.get(1, "unit_component")))
}

/// A unit in millimetres or radians.
fn size(unit: Entity, notes: &mut Notes, depth: usize) -> Result<f64> {
    if depth > MAX_DEFINITION_DEPTH {
        return Err(unit.error(ErrorKind::Limit, "the unit is defined by way of itself"));
    }
    if unit.is("SI_UNIT") {
        let attributes = unit.attributes("SI_UNIT", 1);
        let power = match attributes.get(0, "prefix").optional() {
            Some(prefix) => PREFIXES.iter().find(|p| prefix.is(p.0)).ok_or_else(|| prefix.must_be("an SI prefix"))?.1,
            None => 0,
        };
        return Ok(10f64.powi(power + if dimension(unit, 0) == Dimension::Length { 3 } else { 0 }));
    }
    let (factor, base) = conversion(unit)?;
    let size = factor * size(base.entity()?, notes, depth + 1)?;
    if !(UNIT_RANGE[0]..UNIT_RANGE[1]).contains(&size) {
        return Err(unit.invalid(format!("the conversion factor is {factor}")));
    }
    if dimension(unit, 0) == Dimension::Angle && (size * 180.0 / PI - 1.0).abs() < ROUNDED_DEGREE {
        return Ok(PI / 180.0);
    }
    let name = unit.attributes("CONVERSION_BASED_UNIT", 1).get(0, "name").text();
    let named = LENGTHS.iter().find(|known| name.eq_ignore_ascii_case(known.0.as_bytes()));
    match named {
        Some(known) if (size / known.1 - 1.0).abs() < ROUND_OFF => return Ok(known.1),
        Some(known) if (size / known.1 - 1.0).abs() > MISNAMED_UNIT => {
            notes.add(format!("the unit named {} is defined as {size} mm, and that figure was used", known.0), unit);
        }
        _ => {}
    }
    Ok(size)
}

/// No answer rests on the uncertainty, so one that cannot be read counts as none.
fn uncertainty(context: Entity) -> Option<f64> {
    let declared =
        context.attributes("GLOBAL_UNCERTAINTY_ASSIGNED_CONTEXT", 2).get(0, "uncertainty").entities().ok()?;
    declared.into_iter().find_map(|declared| {
        let (value, unit) = measure(declared).ok()?;
        let unit = unit.entity().ok().filter(|&unit| dimension(unit, 0) == Dimension::Length)?;
        Some(value * size(unit, &mut Notes::default(), 0).ok()?).filter(|value| value.is_finite() && *value > 0.0)
    })
}
