//! Splines for geometry that has no exact one: offsets, and curves given in a surface's parameters.

use crate::thresholds::{CURVE_TOLERANCE, FIT_TOLERANCE, WORST_ACCEPTED};
use feeler_geom::{Aabb, DVec2, DVec3};
use feeler_nurbs::{Fit, NurbsCurve, NurbsSurface};

pub(super) const NO_FIT: &str = "no spline follows it within 1e-4 mm, so it has a gap or a cusp";

/// The warning for a fit.
pub(super) fn remark<S>(fit: &Fit<S>, what: &str) -> String {
    let bound = 10f64.powi(fit.error.max(FIT_TOLERANCE).log10().ceil() as i32);
    format!("{what} replaced by a spline that follows it within {bound:.0e} mm")
}

/// A spline with the same parameter as `point`, which should be smooth between the breaks.
pub(super) fn fit_curve(point: impl Fn(f64) -> DVec3, breaks: &[f64]) -> Option<Fit<NurbsCurve>> {
    let spread = |ends: &[f64]| [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| ends[0] + share * (ends[1] - ends[0]));
    let size = Aabb::from_points(breaks.windows(2).flat_map(spread).map(&point)).size().length();
    let fit = NurbsCurve::fit(point, breaks, (CURVE_TOLERANCE * size).min(FIT_TOLERANCE));
    fit.ok().filter(|fit| fit.error <= WORST_ACCEPTED)
}

/// As [`fit_curve`].
pub(super) fn fit_surface(point: impl Fn(DVec2) -> DVec3, breaks: [&[f64]; 2]) -> Option<Fit<NurbsSurface>> {
    NurbsSurface::fit(point, breaks, FIT_TOLERANCE).ok().filter(|fit| fit.error <= WORST_ACCEPTED)
}
