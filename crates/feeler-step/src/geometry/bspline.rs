//! B-spline curves and surfaces in all the forms of ISO 10303-42, and the cutting of their spans.

use super::Geometry;
use crate::error::{ErrorKind, Result};
use crate::limits::MAX_BEZIER_POINTS;
use crate::part21::{Entity, Field};
use crate::thresholds::{KNOT_SLIVER, SAME_CONTROL_POINT, SAME_KNOT};
use feeler_geom::{Aabb, DVec3};
use feeler_nurbs::{BezierCurve, NurbsCurve, NurbsError, NurbsSurface};
use std::iter::repeat_n;

/// One direction of a spline.
struct Axis {
    degree: usize,
    knots: Vec<f64>,
    /// Which of the file's control points, or rows of them, go with the knots.
    points: Vec<usize>,
    /// Pairs of the file's points of which one was dropped, so that they have to coincide.
    merged: Vec<[usize; 2]>,
}

impl Axis {
    /// `listed` holds the multiplicities and the knots, for the one form that has them.
    fn read(entity: Entity, degree: Field, count: usize, listed: Option<[Field; 2]>) -> Result<Self> {
        let (field, degree) = (degree, degree.count()?);
        if degree == 0 || degree > count {
            return Err(field.invalid(format!("is {degree}, which {count} control points do not allow")));
        }
        let spans = count - degree;
        let knots = if let Some([multiplicities, values]) = listed {
            listed_knots(multiplicities, values, count + 2 * degree + 2)?
        } else if entity.types().any(|name| name.starts_with("UNIFORM_")) {
            (0..=count + degree).map(|i| i as f64 - degree as f64).collect()
        } else if entity.types().any(|name| name.starts_with("BEZIER_")) {
            (0..=count + degree).map(|i| (i.saturating_sub(1).min(count - 1) / degree) as f64).collect()
        } else {
            (0..=count + degree).map(|i| i.saturating_sub(degree).min(spans) as f64).collect()
        };
        let mut axis = Self { degree, knots, points: (0..count).collect(), merged: Vec::new() };
        if axis.knots.len() != count + degree + 1 && !axis.unroll() {
            let (found, wanted) = (axis.knots.len(), count + degree + 1);
            return Err(entity.invalid(format!("it has {found} knots, but its degree and points call for {wanted}")));
        }
        axis.mend_tears();
        Ok(axis)
    }

    /// Some exporters list one period of a periodic spline, without the knots and points that wrap round.
    fn unroll(&mut self) -> bool {
        let (count, knots) = (self.points.len(), &self.knots);
        let (Some(&first), Some(&last)) = (knots.first(), knots.last()) else { return false };
        let repeats = knots.iter().take_while(|&&knot| knot == first).count();
        if knots.len() != count + repeats || repeats > self.degree || knots[count] != last {
            return false;
        }
        let extra = self.degree + 1 - repeats;
        let knot = |i: usize| {
            knots[(i + count - extra) % count] + (last - first) * (((i + count - extra) / count) as f64 - 1.0)
        };
        self.knots = (0..count + repeats + 2 * extra).map(knot).collect();
        self.points = (0..count + extra).map(|i| i % count).collect();
        true
    }

    /// An inner knot repeated more often than the degree joins two splines end to end, each with its own end point.
    fn mend_tears(&mut self) {
        let (degree, count) = (self.degree, self.points.len());
        let (start, end) = (self.knots[degree], self.knots[count]);
        let torn = |i: usize| {
            i + degree < count
                && start < self.knots[i]
                && self.knots[i] < end
                && self.knots[i] == self.knots[i + degree]
        };
        let dropped: Vec<usize> = (1..count).filter(|&i| torn(i)).collect();
        if dropped.is_empty() {
            return;
        }
        self.merged = dropped.iter().map(|&i| [self.points[i - 1], self.points[i]]).collect();
        let kept = |i: &usize| dropped.binary_search(i).is_err();
        self.knots = (0..self.knots.len()).filter(kept).map(|i| self.knots[i]).collect();
        self.points = (0..count).filter(kept).map(|i| self.points[i]).collect();
    }

    fn bezier_points(&self) -> usize {
        self.knots.windows(2).filter(|pair| pair[0] < pair[1]).count().saturating_mul(self.degree + 1)
    }
}

fn listed_knots(multiplicities: Field, values: Field, most: usize) -> Result<Vec<f64>> {
    let (counts, mut values) = (multiplicities.each(Field::count)?, values.each(Field::number)?);
    if counts.len() != values.len() {
        return Err(multiplicities.invalid(format!("has {} entries for {} knots", counts.len(), values.len())));
    }
    if counts.iter().fold(0, |sum: usize, &count| sum.saturating_add(count)) > most {
        return Err(multiplicities.invalid("add up to more knots than the control points allow"));
    }
    let range = values.last().zip(values.first()).map_or(0.0, |(last, first)| last - first);
    if !range.is_finite() {
        return Err(multiplicities.invalid("belong to knots that are too far apart"));
    }
    for i in 1..values.len() {
        if (values[i] - values[i - 1]).abs() <= SAME_KNOT * range {
            values[i] = values[i - 1];
        }
    }
    Ok(values.into_iter().zip(counts).flat_map(|(value, count)| repeat_n(value, count)).collect())
}

fn check_size(entity: Entity, bezier_points: usize) -> Result<()> {
    if bezier_points <= MAX_BEZIER_POINTS {
        return Ok(());
    }
    Err(entity.error(ErrorKind::Limit, format!("its spans hold more than {MAX_BEZIER_POINTS} control points")))
}

fn check_joints(entity: Entity, points: &[DVec3], mut pairs: impl Iterator<Item = [usize; 2]>) -> Result<()> {
    let size = Aabb::from_points(points.iter().copied()).size().length();
    if pairs.all(|[a, b]| points[a].distance(points[b]) <= SAME_CONTROL_POINT * size) {
        return Ok(());
    }
    Err(entity.invalid("it is torn apart at a knot that is repeated more often than its degree"))
}

/// Two splines that were joined may weigh their common point differently. This scales what follows to match.
fn joint_factors(axis: &Axis, count: usize, weight: impl Fn(usize) -> f64) -> Vec<f64> {
    let mut factors = vec![1.0; count];
    for &[before, after] in &axis.merged {
        factors[after] = weight(before) / weight(after);
    }
    (1..count).for_each(|i| factors[i] *= factors[i - 1]);
    factors
}

pub(super) fn is_spline(entity: Entity, ending: &str) -> bool {
    entity.types().any(|name| {
        let form = name.strip_suffix("_WITH_KNOTS").unwrap_or(name).strip_suffix(ending);
        matches!(form, Some("B_SPLINE" | "UNIFORM" | "QUASI_UNIFORM" | "BEZIER" | "RATIONAL_B_SPLINE"))
    })
}

impl Geometry {
    pub(super) fn spline_curve(&mut self, entity: Entity) -> Result<NurbsCurve> {
        let own = entity.attributes("B_SPLINE_CURVE", 1);
        let points = own.get(1, "control_points_list").each(|point| self.point(point))?;
        let listed = entity.attributes_if("B_SPLINE_CURVE_WITH_KNOTS", 6);
        let listed = listed.map(|own| [own.get(0, "knot_multiplicities"), own.get(1, "knots")]);
        let axis = Axis::read(entity, own.get(0, "degree"), points.len(), listed)?;
        let weights = match entity.attributes_if("RATIONAL_B_SPLINE_CURVE", 6) {
            Some(own) => own.get(0, "weights_data").each(Field::number)?,
            None => vec![1.0; points.len()],
        };
        if weights.len() != points.len() {
            return Err(entity.invalid(NurbsError::WeightCount { expected: points.len(), found: weights.len() }));
        }
        check_size(entity, axis.bezier_points())?;
        check_joints(entity, &points, axis.merged.iter().copied())?;
        let factors = joint_factors(&axis, points.len(), |i| weights[i]);
        let (points, weights) = axis.points.iter().map(|&i| (points[i], weights[i] * factors[i])).unzip();
        NurbsCurve::rational(axis.degree, axis.knots, points, weights).map_err(|error| entity.invalid(error))
    }

    pub(super) fn spline_surface(&mut self, entity: Entity) -> Result<NurbsSurface> {
        let own = entity.attributes("B_SPLINE_SURFACE", 1);
        let ([rows, columns], points) = grid(own.get(2, "control_points_list"), |point| self.point(point))?;
        let listed = entity.attributes_if("B_SPLINE_SURFACE_WITH_KNOTS", 8);
        let in_u = listed.map(|own| [own.get(0, "u_multiplicities"), own.get(2, "u_knots")]);
        let in_v = listed.map(|own| [own.get(1, "v_multiplicities"), own.get(3, "v_knots")]);
        let u = Axis::read(entity, own.get(0, "u_degree"), rows, in_u)?;
        let v = Axis::read(entity, own.get(1, "v_degree"), columns, in_v)?;
        let (size, weights) = match entity.attributes_if("RATIONAL_B_SPLINE_SURFACE", 8) {
            Some(own) => grid(own.get(0, "weights_data"), Field::number)?,
            None => ([rows, columns], vec![1.0; points.len()]),
        };
        if size != [rows, columns] {
            return Err(entity.invalid("its weights and its control points are grids of different shapes"));
        }
        check_size(entity, u.bezier_points().saturating_mul(v.bezier_points()))?;
        let across_u = u.merged.iter().flat_map(|pair| (0..columns).map(|j| pair.map(|i| i * columns + j)));
        let across_v = v.merged.iter().flat_map(|pair| (0..rows).map(|i| pair.map(|j| i * columns + j)));
        check_joints(entity, &points, across_u.chain(across_v))?;
        let factors = [joint_factors(&u, rows, |i| weights[i * columns]), joint_factors(&v, columns, |j| weights[j])];
        let (points, weights) = (u.points.iter().flat_map(|&i| v.points.iter().map(move |&j| (i, j))))
            .map(|(i, j)| (points[i * columns + j], weights[i * columns + j] * factors[0][i] * factors[1][j]))
            .unzip();
        NurbsSurface::rational([u.degree, v.degree], [u.knots, v.knots], points, weights)
            .map_err(|error| entity.invalid(error))
    }
}

/// A list of equally long lists, row by row.
fn grid<'a, T>(field: Field<'a>, mut read: impl FnMut(Field<'a>) -> Result<T>) -> Result<([usize; 2], Vec<T>)> {
    let (mut size, mut all) = ([0, 0], Vec::new());
    for row in field.list()? {
        let row = row.list()?;
        if size[0] > 0 && row.len() != size[1] {
            return Err(field.invalid("has rows of different lengths"));
        }
        size = [size[0] + 1, row.len()];
        for element in row {
            all.push(read(element)?);
        }
    }
    Ok((size, all))
}

/// The Bézier spans from one parameter to another, in either direction.
pub(super) fn spans_between(spline: &NurbsCurve, from: f64, to: f64) -> Vec<BezierCurve> {
    let (low, high) = (from.min(to), from.max(to));
    let part = |(span, ends): (usize, &[f64])| {
        let (start, end) = (low.max(ends[0]), high.min(ends[1]));
        (end - start > KNOT_SLIVER * (high - low)).then(|| spline.bezier_over(span, [start, end]))
    };
    let mut spans: Vec<_> = spline.breaks().windows(2).enumerate().filter_map(part).collect();
    if to < from {
        spans.reverse();
        spans.iter_mut().for_each(|span| *span = span.reversed());
    }
    spans
}
