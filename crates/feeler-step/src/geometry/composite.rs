//! Composite curves, and which way a boundary runs round its face.

use super::{Curve, Geometry, Surface, too_many_segments};
use crate::error::Result;
use crate::limits::MAX_SEGMENTS;
use crate::part21::{Attributes, Entity};
use crate::thresholds::{CLEARLY_REVERSED, RIGHT_ROUND};
use feeler_geom::DVec2;

/// The segments of a composite curve with their attributes, apart from those that are a single point.
fn segments(composite: Entity<'_>) -> Result<Vec<(Entity<'_>, Attributes<'_>)>> {
    let mut found = Vec::new();
    for part in composite.attributes("COMPOSITE_CURVE", 1).get(0, "segments").entities()? {
        if part.which(&["COMPOSITE_CURVE_SEGMENT", "REPARAMETRISED_COMPOSITE_CURVE_SEGMENT"]).is_empty() {
            return Err(part.misplaced("a segment of a composite curve"));
        }
        let own = part.attributes("COMPOSITE_CURVE_SEGMENT", 0);
        if !own.get(2, "parent_curve").entity()?.types().any(|name| name.ends_with("DEGENERATE_PCURVE")) {
            found.push((part, own));
        }
    }
    Ok(found)
}

/// Turns each curve that plainly meets its neighbour with the wrong end, and tells whether there was any.
fn head_to_tail(curves: &mut [Curve]) -> bool {
    let ends = |curve: &Curve| curve.range().map(|s| curve.point(s));
    let mut turned = false;
    for index in 0..curves.len() {
        let [start, end] = ends(&curves[index]);
        let [as_given, the_other_way] = match index.checked_sub(1) {
            Some(before) => [start, end].map(|own| own.distance(ends(&curves[before])[1])),
            None => {
                let Some([a, b]) = curves.get(1).map(ends) else { break };
                [end, start].map(|own| own.distance(a).min(own.distance(b)))
            }
        };
        if as_given > the_other_way + CLEARLY_REVERSED * start.distance(end) && !curves[index].is_closed() {
            curves[index] = curves[index].clone().reversed();
            turned = true;
        }
    }
    turned
}

impl Geometry {
    pub(super) fn composite(&mut self, entity: Entity) -> Result<Curve> {
        let (mut curves, mut count) = (Vec::new(), 0);
        for (part, own) in segments(entity)? {
            let parent = own.get(2, "parent_curve");
            let mut curve =
                Some(self.curve(parent)?).filter(Curve::is_bounded).ok_or_else(|| parent.must_be("a bounded curve"))?;
            if let Some(own) = part.attributes_if("REPARAMETRISED_COMPOSITE_CURVE_SEGMENT", 3) {
                let stretch = own.get(0, "param_length").number()? / (curve.range()[1] - curve.range()[0]);
                if !(stretch.is_normal() && stretch > 0.0) {
                    return Err(own.get(0, "param_length").must_be("above zero"));
                }
                for segment in &mut curve.segments {
                    (segment.range, segment.rate) = (segment.range.map(|s| s * stretch), segment.rate / stretch);
                }
            }
            count += curve.segments.len();
            if count > MAX_SEGMENTS {
                return Err(too_many_segments(entity));
            }
            curves.push(if own.get(1, "same_sense").boolean()? { curve } else { curve.reversed() });
        }
        if head_to_tail(&mut curves) {
            self.notes.add("a segment of a composite curve ran the wrong way, and was turned", entity);
        }
        Curve::chain(curves.into_iter().flat_map(|curve| curve.segments))
            .ok_or_else(|| entity.invalid("it has no length"))
    }

    /// What can be read of a curve in the parameters of a surface.
    pub fn parameter_curves(&mut self, curve: Entity, surface: Entity) -> Vec<Curve> {
        let listed =
            curve.attributes("SURFACE_CURVE", 1).get(1, "associated_geometry").entities().unwrap_or(vec![curve]);
        let on_surface =
            |own: &Attributes| own.get(0, "basis_surface").entity().is_ok_and(|on| on.number() == surface.number());
        let pcurves = listed.iter().filter_map(|one| one.attributes_if("PCURVE", 1)).filter(on_surface);
        pcurves.filter_map(|own| self.parameter_curve(own.get(1, "reference_to_curve")).ok()).collect()
    }

    /// Whether a boundary runs anticlockwise in the parameters of a surface, if its parameter curves tell. On a sphere
    /// or a torus nothing else says which side is the face, since exporters let boundaries run either way.
    pub fn runs_anticlockwise(
        &mut self,
        boundary: Entity,
        in_space: &Curve,
        basis: Entity,
        surface: &Surface,
    ) -> Option<bool> {
        let mut paths = Vec::new();
        for (_, own) in segments(boundary).ok()? {
            let parent = own.get(2, "parent_curve").entity().ok()?;
            // A seam has two, and which of them is meant here is not said.
            let [path] = self.parameter_curves(parent, basis).try_into().ok()?;
            let path = Some(path).filter(Curve::is_bounded)?;
            paths.push(if own.get(1, "same_sense").boolean().ok()? { path } else { path.reversed() });
        }
        head_to_tail(&mut paths);
        let corners: Vec<DVec2> =
            paths.iter().flat_map(|path| path.samples().into_iter().map(|s| path.point(s).truncate())).collect();
        let area: f64 = corners.iter().zip(corners.iter().cycle().skip(1)).map(|(a, b)| a.perp_dot(*b)).sum();
        // A boundary that goes right round the surface encloses nothing in its parameters.
        let [low, high] = surface.domain();
        if !((*corners.last()? - corners[0]).abs().cmplt(RIGHT_ROUND * (high - low)).all() && area != 0.0) {
            return None;
        }
        let agreement = |path: &Curve| {
            let [start, end] = path.range();
            let [here, ahead] = [0.4, 0.401].map(|at| surface.point(path.point(start + at * (end - start)).truncate()));
            (ahead - here).dot(in_space.tangent(in_space.parameter(here)).normalize_or_zero())
        };
        Some((paths.iter().take(8).map(agreement).sum::<f64>() > 0.0) == (area > 0.0))
    }
}
