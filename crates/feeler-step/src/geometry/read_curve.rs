//! Reads the curve entities.

use super::conic::{Conic, ConicKind};
use super::fit::{NO_FIT, fit_curve, remark};
use super::{Basis, Curve, Geometry, Segment, Surface, bspline, placement};
use crate::error::Result;

use crate::part21::{Entity, Field};
use feeler_geom::{DVec2, DVec3, Line};

const SURFACE_CURVES: [&str; 4] = ["SURFACE_CURVE", "SEAM_CURVE", "INTERSECTION_CURVE", "BOUNDED_SURFACE_CURVE"];
const COMPOSITE_CURVES: [&str; 4] =
    ["COMPOSITE_CURVE", "COMPOSITE_CURVE_ON_SURFACE", "BOUNDARY_CURVE", "OUTER_BOUNDARY_CURVE"];
const NO_LENGTH: &str = "it has no length";

impl Geometry {
    pub fn curve(&mut self, field: Field) -> Result<Curve> {
        let entity = field.entity()?;
        self.nested(entity, |this| this.read_curve(entity))
    }

    /// The curve of an edge. Its vertices bound it, and they are to be trusted more than a trimmed curve's ends.
    pub fn edge_curve(&mut self, field: Field) -> Result<Curve> {
        let entity = field.entity()?;
        self.nested(entity, |this| {
            if let Some(own) = entity.attributes_if("TRIMMED_CURVE", 1) {
                let basis = this.edge_curve(own.get(0, "basis_curve"))?;
                return Ok(if own.get(3, "sense_agreement").boolean()? { basis } else { basis.reversed() });
            }
            match in_space(entity)? {
                Some(curve) => this.edge_curve(curve),
                None => this.read_curve(entity),
            }
        })
    }

    fn read_curve(&mut self, entity: Entity) -> Result<Curve> {
        if let Some(own) = entity.attributes_if("LINE", 1) {
            let (direction, magnitude) = self.vector(own.get(1, "dir"))?;
            return Ok(Curve::whole(
                Basis::Line(Line { origin: self.point(own.get(0, "pnt"))?, direction }),
                magnitude,
            ));
        }
        if bspline::is_spline(entity, "_CURVE") {
            return Ok(Curve::whole(Basis::Spline(self.spline_curve(entity)?), 1.0));
        }
        if let Some(curve) = in_space(entity)? {
            return self.curve(curve);
        }
        if !entity.which(&COMPOSITE_CURVES).is_empty() {
            return self.composite(entity);
        }
        let kind = entity.which(&[
            "CIRCLE",
            "ELLIPSE",
            "HYPERBOLA",
            "PARABOLA",
            "TRIMMED_CURVE",
            "POLYLINE",
            "PCURVE",
            "BOUNDED_PCURVE",
            "OFFSET_CURVE_3D",
            "OFFSET_CURVE_2D",
            "CURVE_REPLICA",
        ]);
        let own = entity.attributes(kind, 1);
        match kind {
            "CIRCLE" | "ELLIPSE" | "HYPERBOLA" | "PARABOLA" => self.conic(entity, kind),
            "TRIMMED_CURVE" => self.trimmed(entity),
            "POLYLINE" => self.polyline(entity),
            "PCURVE" | "BOUNDED_PCURVE" => {
                let surface = self.surface(own.get(0, "basis_surface"))?;
                let path = self.parameter_curve(own.get(1, "reference_to_curve"))?;
                self.on_surface(entity, &surface, &path)
            }
            "OFFSET_CURVE_3D" | "OFFSET_CURVE_2D" => {
                let up =
                    if kind.ends_with("3D") { placement::direction(own.get(3, "ref_direction"))? } else { DVec3::Z };
                let (basis, distance) = (self.curve(own.get(0, "basis_curve"))?, self.length(own.get(1, "distance"))?);
                let segments = basis.segments.iter().map(|segment| self.offset(entity, segment, up, distance));
                Ok(Curve { segments: segments.collect::<Result<_>>()? })
            }
            "CURVE_REPLICA" => {
                let by = self.placement(own.get(1, "transformation").entity()?)?;
                self.curve(own.get(0, "parent_curve"))?.transformed(&by).map_err(|error| entity.invalid(error))
            }
            _ => Err(entity.misplaced("a curve")),
        }
    }

    fn conic(&mut self, entity: Entity, name: &str) -> Result<Curve> {
        let frame = self.frame(entity.attributes("CONIC", 1).get(0, "position").entity()?)?;
        let own = entity.attributes(name, 2);
        let length = |index: usize, name: &'static str| self.positive_length(own.get(index, name));
        let (kind, axes) = match name {
            "CIRCLE" => (ConicKind::Ellipse, DVec2::splat(length(0, "radius")?)),
            "ELLIPSE" => (ConicKind::Ellipse, DVec2::new(length(0, "semi_axis_1")?, length(1, "semi_axis_2")?)),
            "HYPERBOLA" => (ConicKind::Hyperbola, DVec2::new(length(0, "semi_axis")?, length(1, "semi_imag_axis")?)),
            _ => match self.length(own.get(0, "focal_dist"))? {
                0.0 => return Err(own.get(0, "focal_dist").invalid("is zero")),
                focal => (ConicKind::Parabola, DVec2::new(focal, 2.0 * focal)),
            },
        };
        let rate = if kind == ConicKind::Ellipse { self.units.angle } else { 1.0 };
        Ok(Curve::whole(Basis::Conic(Conic { frame, kind, axes }), rate))
    }

    fn trimmed(&mut self, entity: Entity) -> Result<Curve> {
        let own = entity.attributes("TRIMMED_CURVE", 1);
        let basis = self.curve(own.get(0, "basis_curve"))?;
        // A point cannot be in the wrong unit of angle, as a parameter often is, so it comes first wherever it is given.
        let mut end = |trim: Field| match trim.list()?.find(|select| select.is_reference()) {
            Some(point) => Ok(basis.parameter(self.point(point)?)),
            None => trim.list()?.next().ok_or_else(|| trim.invalid("is empty"))?.number(),
        };
        let (from, to) = (end(own.get(1, "trim_1"))?, end(own.get(2, "trim_2"))?);
        basis.between(from, to, own.get(3, "sense_agreement").boolean()?).ok_or_else(|| entity.invalid(NO_LENGTH))
    }

    fn polyline(&mut self, entity: Entity) -> Result<Curve> {
        let mut points = entity.attributes("POLYLINE", 1).get(0, "points").each(|point| self.point(point))?;
        points.dedup();
        let segment = |pair: &[DVec3]| {
            let line = Line { origin: pair[0], direction: (pair[1] - pair[0]).try_normalize()? };
            Some(Segment { basis: Basis::Line(line), range: [0.0, 1.0], offset: 0.0, rate: pair[0].distance(pair[1]) })
        };
        Curve::chain(points.windows(2).filter_map(segment)).ok_or_else(|| entity.invalid(NO_LENGTH))
    }

    /// The curve in a definitional representation. Its coordinates are parameters, so they are not converted.
    pub(super) fn parameter_curve(&mut self, representation: Field) -> Result<Curve> {
        let items = representation.entity()?.attributes("REPRESENTATION", 0).get(1, "items");
        let first = items.list()?.next().ok_or_else(|| items.invalid("is empty"))?;
        let length = std::mem::replace(&mut self.units.length, 1.0);
        let curve = self.curve(first);
        self.units.length = length;
        curve
    }

    /// The image of a path in a surface's parameters, with the path's own parameter.
    pub fn on_surface(&mut self, entity: Entity, surface: &Surface, path: &Curve) -> Result<Curve> {
        let mut segments = Vec::new();
        for segment in &path.segments {
            let point = |s: f64| surface.point(segment.point(s).truncate());
            let mut range = segment.range;
            if let Basis::Line(_) = segment.basis {
                let (start, step) = (segment.point(0.0).truncate(), segment.tangent(0.0).truncate());
                if surface.is_straight_along(step) {
                    let step = point(1.0) - point(0.0);
                    let line = Line { origin: point(0.0), direction: step.try_normalize().unwrap_or(DVec3::X) };
                    segments.push(Segment { basis: Basis::Line(line), range, offset: 0.0, rate: step.length() });
                    continue;
                }
                if !path.is_bounded() {
                    range = surface.crossing(start, step);
                }
            }
            if !(range[0] < range[1] && (range[1] - range[0]).is_finite()) {
                return Err(entity.misplaced("a bounded curve"));
            }
            segments.push(self.fitted(
                entity,
                point,
                &Segment { range, ..segment.clone() },
                "a curve on a surface was",
            )?);
        }
        Ok(Curve { segments })
    }

    /// The segment moved by `distance` along `up × tangent`.
    fn offset(&mut self, entity: Entity, segment: &Segment, up: DVec3, distance: f64) -> Result<Segment> {
        let shift = |s: f64| distance * up.cross(segment.tangent(s)).normalize();
        match &segment.basis {
            Basis::Line(line) if shift(0.0).is_finite() => {
                Ok(Segment { basis: Basis::Line(Line { origin: line.origin + shift(0.0), ..*line }), ..*segment })
            }
            _ if !(segment.range[1] - segment.range[0]).is_finite() => Err(entity.misplaced("a bounded curve")),
            _ => self.fitted(entity, |s| segment.point(s) + shift(s), segment, "an offset curve was"),
        }
    }

    fn fitted(&mut self, entity: Entity, point: impl Fn(f64) -> DVec3, over: &Segment, what: &str) -> Result<Segment> {
        let fit = fit_curve(point, &over.breaks()).ok_or_else(|| entity.invalid(NO_FIT))?;
        self.notes.add(remark(&fit, what), entity);
        Ok(Segment { basis: Basis::Spline(fit.spline), range: over.range, offset: 0.0, rate: 1.0 })
    }
}

/// If the entity is a surface curve: its curve in space, or where that is missing, the first one on a surface.
fn in_space(entity: Entity<'_>) -> Result<Option<Field<'_>>> {
    if entity.which(&SURFACE_CURVES).is_empty() {
        return Ok(None);
    }
    let own = entity.attributes("SURFACE_CURVE", 1);
    let curve = own.get(0, "curve_3d");
    if curve.optional().is_some() {
        return Ok(Some(curve));
    }
    let is_pcurve = |field: &Field| field.entity().is_ok_and(|geometry| geometry.is("PCURVE"));
    Ok(Some(own.get(1, "associated_geometry").list()?.find(is_pcurve).unwrap_or(curve)))
}
