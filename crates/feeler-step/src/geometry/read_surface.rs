//! Reads the surface entities.

use super::{Geometry, Surface, bspline};
use crate::error::Result;
use crate::part21::{Entity, Field};
use crate::thresholds::FILE_DIGITS;
use feeler_geom::{Canonical, DVec2, Form};
use std::f64::consts::FRAC_PI_2;

const ELEMENTARY: [&str; 6] = [
    "PLANE",
    "CYLINDRICAL_SURFACE",
    "CONICAL_SURFACE",
    "SPHERICAL_SURFACE",
    "TOROIDAL_SURFACE",
    "DEGENERATE_TOROIDAL_SURFACE",
];

impl Geometry {
    pub fn surface(&mut self, field: Field) -> Result<Surface> {
        self.surface_of(field.entity()?)
    }

    pub fn surface_of(&mut self, entity: Entity) -> Result<Surface> {
        self.nested(entity, |this| this.read_surface(entity))
    }

    fn read_surface(&mut self, entity: Entity) -> Result<Surface> {
        if let kind @ [_, ..] = entity.which(&ELEMENTARY).as_bytes() {
            return self.elementary(entity, kind);
        }
        if bspline::is_spline(entity, "_SURFACE") {
            return self.spline_surface(entity).map(Surface::Spline);
        }
        let kind = entity.which(&[
            "SURFACE_OF_LINEAR_EXTRUSION",
            "SURFACE_OF_REVOLUTION",
            "OFFSET_SURFACE",
            "RECTANGULAR_TRIMMED_SURFACE",
            "CURVE_BOUNDED_SURFACE",
            "SURFACE_REPLICA",
        ]);
        let own = entity.attributes(kind, 1);
        let swept_curve = entity.attributes("SWEPT_SURFACE", 1).get(0, "swept_curve");
        Ok(match kind {
            "SURFACE_OF_LINEAR_EXTRUSION" => {
                let (direction, magnitude) = self.vector(entity.attributes(kind, 2).get(0, "extrusion_axis"))?;
                Surface::Extrusion { curve: self.curve(swept_curve)?, step: direction * magnitude }
            }
            "SURFACE_OF_REVOLUTION" => {
                let axis = self.axis(entity.attributes(kind, 2).get(0, "axis_position"))?;
                Surface::Revolution { curve: self.curve(swept_curve)?, axis, rate: self.units.angle }
            }
            "OFFSET_SURFACE" => {
                let distance = self.length(own.get(1, "distance"))?;
                match self.surface(own.get(0, "basis_surface"))? {
                    Surface::Offset { basis, distance: first } => Surface::Offset { basis, distance: first + distance },
                    basis => Surface::Offset { basis: Box::new(basis), distance },
                }
            }
            "RECTANGULAR_TRIMMED_SURFACE" => self.trimmed_surface(entity)?,
            // Under a face, the face's own bounds take the place of these.
            "CURVE_BOUNDED_SURFACE" => self.surface(own.get(0, "basis_surface"))?,
            "SURFACE_REPLICA" => Surface::Replica {
                parent: Box::new(self.surface(own.get(0, "parent_surface"))?),
                by: self.placement(own.get(1, "transformation").entity()?)?,
            },
            _ => return Err(entity.misplaced("a surface")),
        })
    }

    fn elementary(&mut self, entity: Entity, kind: &[u8]) -> Result<Surface> {
        let frame = self.frame(entity.attributes("ELEMENTARY_SURFACE", 1).get(0, "position").entity()?)?;
        let (length, angle) = (self.units.length, self.units.angle);
        let radius = |kind: &str| self.positive_length(entity.attributes(kind, 2).get(0, "radius"));
        let (form, rates) = match kind {
            b"PLANE" => (Form::Plane, [length, length]),
            b"CYLINDRICAL_SURFACE" => (Form::Cylinder { radius: radius("CYLINDRICAL_SURFACE")? }, [angle, length]),
            b"SPHERICAL_SURFACE" => (Form::Sphere { radius: radius("SPHERICAL_SURFACE")? }, [angle, angle]),
            b"CONICAL_SURFACE" => (self.cone(entity)?, [angle, length]),
            _ => {
                let own = entity.attributes("TOROIDAL_SURFACE", 2);
                let major = self.length(own.get(0, "major_radius"))?;
                let minor = self.positive_length(own.get(1, "minor_radius"))?;
                let lemon = match entity.attributes_if("DEGENERATE_TOROIDAL_SURFACE", 4) {
                    Some(own) => !own.get(0, "select_outer").boolean()? && major.abs() < minor,
                    None => false,
                };
                if lemon {
                    let form = Form::Torus { major: -major.abs(), minor };
                    return Ok(Surface::Lemon { canonical: Canonical { frame, form }, rate: angle });
                }
                (Form::Torus { major, minor }, [angle, angle])
            }
        };
        Ok(Surface::Elementary { canonical: Canonical { frame, form }, rates: rates.into() })
    }

    fn cone(&mut self, entity: Entity) -> Result<Form> {
        let own = entity.attributes("CONICAL_SURFACE", 2);
        let given = own.get(1, "semi_angle").number()?;
        let mut angle = given * self.units.angle;
        if angle.abs() > FRAC_PI_2 + FILE_DIGITS {
            if given.abs() > 90.0 {
                return Err(own.get(1, "semi_angle").must_be("less than a right angle"));
            }
            self.notes.add("a cone's angle is too large for its unit, and was read as degrees", entity);
            angle = given.to_radians();
        }
        Ok(Form::Cone { radius: self.length(own.get(0, "radius"))?, sin: angle.sin(), cos: angle.cos() })
    }

    fn trimmed_surface(&mut self, entity: Entity) -> Result<Surface> {
        let own = entity.attributes("RECTANGULAR_TRIMMED_SURFACE", 1);
        let basis = self.surface(own.get(0, "basis_surface"))?;
        let corner = DVec2::new(own.get(1, "u1").number()?, own.get(3, "v1").number()?);
        let mut extent = DVec2::new(own.get(2, "u2").number()?, own.get(4, "v2").number()?) - corner;
        let [low, high] = basis.domain();
        for (axis, sense) in [own.get(5, "usense"), own.get(6, "vsense")].into_iter().enumerate() {
            // Round a closed surface the sense says which way to go. Elsewhere the order of the values does.
            let sign = if sense.boolean()? { 1.0 } else { -1.0 };
            if extent[axis] * sign <= 0.0 && basis.is_closed(axis) {
                extent[axis] += sign * (high[axis] - low[axis]);
            }
        }
        if !(extent.is_finite() && extent.abs().min_element() > 0.0) {
            return Err(entity.invalid("it has no area"));
        }
        Ok(Surface::Trimmed { basis: Box::new(basis), corner, extent })
    }
}
