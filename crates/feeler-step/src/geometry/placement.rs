//! Lengths, points, directions, placements and transformation operators.

use super::{Geometry, Similarity};
use crate::error::Result;
use crate::limits::MAX_LENGTH;
use crate::part21::{Entity, Field};
use crate::thresholds::{ALONG_X, SCALES, UNDECIDED};
use feeler_geom::{DVec2, DVec3, Frame, Line};

/// Two or three numbers. Geometry in a plane of parameters has z = 0.
fn triple(field: Field) -> Result<DVec3> {
    let list = field.list()?;
    if !(2..=3).contains(&list.len()) {
        return Err(field.must_be("a list of two or three numbers"));
    }
    let mut triple = DVec3::ZERO;
    for (index, number) in list.enumerate() {
        triple[index] = number.number()?;
    }
    Ok(triple)
}

pub(super) fn direction(field: Field) -> Result<DVec3> {
    let ratios = field.entity()?.expect("DIRECTION", 1)?.get(0, "direction_ratios");
    let triple = triple(ratios)?;
    (triple / triple.abs().max_element()).try_normalize().ok_or_else(|| ratios.invalid("are all zero"))
}

fn direction_or(field: Field, default: DVec3) -> Result<DVec3> {
    field.optional().map_or(Ok(default), direction)
}

/// A frame from optional axes, with the defaults of the standard's `first_proj_axis`.
fn frame_from(origin: DVec3, axis: Field, towards: Field) -> Result<Frame> {
    let z = direction_or(axis, DVec3::Z)?;
    let default = if z.cross(DVec3::X).length() > ALONG_X { DVec3::X } else { DVec3::Y };
    Ok(Frame::from_z_and_x(origin, z, direction_or(towards, default)?))
}

impl Geometry {
    pub fn length(&self, field: Field) -> Result<f64> {
        let length = field.number()? * self.units.length;
        if length.abs() <= MAX_LENGTH { Ok(length) } else { Err(field.invalid(format!("is beyond {MAX_LENGTH:e} mm"))) }
    }

    pub fn positive_length(&self, field: Field) -> Result<f64> {
        let length = self.length(field)?;
        if length > 1.0 / MAX_LENGTH { Ok(length) } else { Err(field.must_be("above zero")) }
    }

    /// A list of coordinates.
    pub fn coordinates(&self, field: Field) -> Result<DVec3> {
        let point = triple(field)? * self.units.length;
        let near = point.abs().max_element() <= MAX_LENGTH;
        if near { Ok(point) } else { Err(field.invalid(format!("are beyond {MAX_LENGTH:e} mm"))) }
    }

    pub fn point(&mut self, field: Field) -> Result<DVec3> {
        let point = field.entity()?;
        if point.is("CARTESIAN_POINT") {
            return self.coordinates(point.attributes("CARTESIAN_POINT", 1).get(0, "coordinates"));
        }
        let found = self.nested(point, |this| this.derived_point(point))?;
        let near = found.is_finite() && found.abs().max_element() <= MAX_LENGTH;
        if near { Ok(found) } else { Err(point.invalid(format!("it lies beyond {MAX_LENGTH:e} mm"))) }
    }

    fn derived_point(&mut self, point: Entity) -> Result<DVec3> {
        let kind = point.which(&[
            "POINT_ON_CURVE",
            "POINT_ON_SURFACE",
            "POINT_REPLICA",
            "DEGENERATE_PCURVE",
            "EVALUATED_DEGENERATE_PCURVE",
        ]);
        let own = point.attributes(kind, 1);
        match kind {
            "POINT_ON_CURVE" => {
                Ok(self.curve(own.get(0, "basis_curve"))?.point(own.get(1, "point_parameter").number()?))
            }
            "POINT_ON_SURFACE" => {
                let (u, v) = (own.get(1, "point_parameter_u").number()?, own.get(2, "point_parameter_v").number()?);
                Ok(self.surface(own.get(0, "basis_surface"))?.point(DVec2::new(u, v)))
            }
            "POINT_REPLICA" => {
                let parent = self.point(own.get(0, "parent_pt"))?;
                Ok(self.placement(own.get(1, "transformation").entity()?)?.point(parent))
            }
            "" => Err(point.misplaced("a point")),
            _ => {
                let curve = self.parameter_curve(own.get(1, "reference_to_curve"))?;
                let uv = curve.point(0f64.clamp(curve.range()[0], curve.range()[1])).truncate();
                Ok(self.surface(own.get(0, "basis_surface"))?.point(uv))
            }
        }
    }

    /// A unit direction and a magnitude, which may be zero or negative in a faulty file.
    pub(super) fn vector(&self, field: Field) -> Result<(DVec3, f64)> {
        let vector = field.entity()?;
        if vector.is("DIRECTION") {
            return Ok((direction(field)?, self.units.length));
        }
        let own = vector.expect("VECTOR", 1)?;
        let (direction, magnitude) = (direction(own.get(0, "orientation"))?, self.length(own.get(1, "magnitude"))?);
        // The magnitude only scales the parameter, so a line without one still has its place.
        let magnitude = if magnitude.abs() > 1.0 / MAX_LENGTH { magnitude } else { self.units.length };
        Ok((direction * magnitude.signum(), magnitude.abs()))
    }

    fn location(&mut self, placement: Entity) -> Result<DVec3> {
        self.point(placement.attributes("PLACEMENT", 1).get(0, "location"))
    }

    pub(super) fn axis(&mut self, field: Field) -> Result<Line> {
        let placement = field.entity()?;
        let kind = placement.which(&["AXIS1_PLACEMENT", "AXIS2_PLACEMENT_3D"]);
        if kind.is_empty() {
            return Err(placement.misplaced("an axis"));
        }
        let direction = direction_or(placement.attributes(kind, 2).get(0, "axis"), DVec3::Z)?;
        Ok(Line { origin: self.location(placement)?, direction })
    }

    pub(super) fn frame(&mut self, placement: Entity) -> Result<Frame> {
        let kind = placement.which(&["AXIS2_PLACEMENT_3D", "AXIS2_PLACEMENT_2D"]);
        let own = placement.attributes(kind, 2);
        match kind {
            "AXIS2_PLACEMENT_3D" => {
                frame_from(self.location(placement)?, own.get(0, "axis"), own.get(1, "ref_direction"))
            }
            "AXIS2_PLACEMENT_2D" => {
                let towards = direction_or(own.get(0, "ref_direction"), DVec3::X)?;
                Ok(Frame::from_z_and_x(self.location(placement)?, DVec3::Z, towards))
            }
            _ => Err(placement.misplaced("a placement")),
        }
    }

    /// An axis placement or a Cartesian transformation operator.
    pub fn placement(&mut self, entity: Entity) -> Result<Similarity> {
        let kind = entity.which(&["CARTESIAN_TRANSFORMATION_OPERATOR_3D", "CARTESIAN_TRANSFORMATION_OPERATOR_2D"]);
        if kind.is_empty() {
            return self.frame(entity).map(Similarity::from);
        }
        // It inherits two names and a description, of which some exporters write only one: count from the end.
        let own_count = 4 + usize::from(kind.ends_with("3D"));
        let inherited = entity.attributes(kind, 0).len().saturating_sub(own_count);
        let own = entity.attributes("CARTESIAN_TRANSFORMATION_OPERATOR", inherited);
        let origin = self.point(own.get(2, "local_origin"))?;
        let (axis1, axis2) = (own.get(0, "axis1"), own.get(1, "axis2"));
        let mut frame = frame_from(origin, entity.attributes(kind, inherited + 4).get(0, "axis3"), axis1)?;

        // The standard's `base_axis`. In space an omitted second axis is (0, 1, 0), which may well make a mirror. In a
        // plane an omitted axis is a quarter turn from the other.
        let second = direction_or(axis2, if kind.ends_with("3D") { DVec3::Y } else { frame.y })?;
        if kind.ends_with("2D") && axis1.optional().is_none() {
            frame = Frame::from_z_and_x(origin, DVec3::Z, second.cross(DVec3::Z));
        }

        let scale = own.get(3, "scale").optional().map_or(Ok(1.0), Field::number)?;
        if !SCALES.contains(&scale) {
            return Err(own.get(3, "scale").must_be("from 1e-12 to 1e12"));
        }
        Ok(if second.dot(frame.y) < -UNDECIDED {
            Similarity { frame: Frame { x: -frame.x, z: -frame.z, ..frame }, scale: -scale }
        } else {
            Similarity { frame, scale }
        })
    }
}
