//! Knot insertion by Boehm's rule, and from that the splitting and joining of whole splines.

use crate::knots::cartesian;
use crate::{Direction, NurbsCurve, NurbsError, NurbsSurface};
use feeler_geom::DVec4;
use std::ops::Range;

/// A spline as a curve in one parameter, whose control points are rows of homogeneous points. A curve's rows hold one.
struct Rows {
    direction: Direction,
    degree: usize,
    knots: Vec<f64>,
    rows: Vec<Vec<DVec4>>,
}

impl Rows {
    fn of_curve(curve: &NurbsCurve) -> Self {
        let rows = curve.control_points().iter().zip(curve.weights()).map(|(point, w)| vec![point.extend(1.0) * w]);
        Self { direction: Direction::T, degree: curve.degree(), knots: curve.knots().to_vec(), rows: rows.collect() }
    }

    fn of_surface(surface: &NurbsSurface, direction: Direction) -> Result<Self, NurbsError> {
        let axis = direction.axis()?;
        let counts = [0, 1].map(|axis| surface.knots()[axis].len() - surface.degrees()[axis] - 1);
        let point = |row: usize, k: usize| {
            let index = if axis == 0 { row * counts[1] + k } else { k * counts[1] + row };
            surface.control_points()[index].extend(1.0) * surface.weights()[index]
        };
        let rows = (0..counts[axis]).map(|row| (0..counts[1 - axis]).map(|k| point(row, k)).collect()).collect();
        Ok(Self { direction, degree: surface.degrees()[axis], knots: surface.knots()[axis].to_vec(), rows })
    }

    fn curve(self) -> Result<NurbsCurve, NurbsError> {
        let (points, weights) = cartesian(self.rows.into_iter().flatten());
        NurbsCurve::rational(self.degree, self.knots, points, weights)
    }

    /// The surface that is as `whole` in the other parameter.
    fn surface(self, whole: &NurbsSurface) -> Result<NurbsSurface, NurbsError> {
        let (axis, rows) = (self.direction.axis()?, &self.rows);
        let (count, length) = (rows.len(), rows[0].len());
        let point = |k: usize| if axis == 0 { rows[k / length][k % length] } else { rows[k % count][k / count] };
        let (points, weights) = cartesian((0..count * length).map(point));
        let mut knots = whole.knots().map(Vec::from);
        knots[axis] = self.knots;
        NurbsSurface::rational(whole.degrees(), knots, points, weights)
    }

    fn domain(&self) -> [f64; 2] {
        [self.knots[self.degree], self.knots[self.rows.len()]]
    }

    fn check(&self, value: f64) -> Result<(), NurbsError> {
        let [start, end] = self.domain();
        (start..=end).contains(&value).then_some(()).ok_or(NurbsError::OutsideDomain { value, start, end })
    }

    /// The indices of the knots that equal `t`.
    fn run(&self, t: f64) -> Range<usize> {
        self.knots.partition_point(|&knot| knot < t)..self.knots.partition_point(|&knot| knot <= t)
    }

    /// Inserts the knot `t` once. Each new row divides a side of the old control polygon as `t` divides its knots.
    fn insert(&mut self, t: f64) {
        let span = if t < self.domain()[1] { self.run(t).end } else { self.run(t).start } - 1;
        debug_assert!(self.knots[span] <= t && t <= self.knots[span + 1] && self.knots[span] < self.knots[span + 1]);
        self.rows.insert(span, self.rows[span].clone());
        for i in (span + 1 - self.degree..=span).rev() {
            let share = (t - self.knots[i]) / (self.knots[i + self.degree] - self.knots[i]);
            self.rows[i] = self.rows[i - 1].iter().zip(&self.rows[i]).map(|(a, b)| a.lerp(*b, share)).collect();
        }
        self.knots.insert(span + 1, t);
    }

    fn with_knot(mut self, t: f64) -> Result<Self, NurbsError> {
        self.check(t)?;
        if self.run(t).len() >= self.degree {
            return Err(NurbsError::KnotRepeated { direction: self.direction, index: self.run(t).end, value: t });
        }
        self.insert(t);
        Ok(self)
    }

    fn part(mut self, [start, end]: [f64; 2]) -> Result<Self, NurbsError> {
        self.check(start).and(self.check(end))?;
        if start >= end {
            return Err(NurbsError::EmptyRange { start, end });
        }

        // At a knot that is repeated as often as the degree, a row lies on the spline.
        for t in [start, end] {
            while self.run(t).len() < self.degree {
                self.insert(t);
            }
        }

        let (first, last, degree) = (self.run(start).end, self.run(end).start, self.degree);
        let knots = [&vec![start; degree + 1], &self.knots[first..last], &vec![end; degree + 1]].concat();
        Ok(Self { knots, rows: self.rows[first - 1 - degree..last].to_vec(), ..self })
    }

    /// Goes on with a part that starts where this one ends. Both are clamped.
    fn append(mut self, next: &Self) -> Self {
        let shift = self.domain()[1] - next.domain()[0];
        let scale = self.rows[self.rows.len() - 1][0].w / next.rows[0][0].w;
        self.knots.pop();
        self.knots.extend(next.knots[self.degree + 1..].iter().map(|knot| knot + shift));
        self.rows.extend(next.rows[1..].iter().map(|row| row.iter().map(|point| *point * scale).collect()));
        self
    }
}

impl NurbsCurve {
    /// The same curve with one more knot, at `t`, and one more control point. It is an error if the knot is there as
    /// often as the degree already.
    #[doc(alias = "insert_knot")]
    pub fn with_knot(&self, t: f64) -> Result<Self, NurbsError> {
        Rows::of_curve(self).with_knot(t)?.curve()
    }

    /// The part over an increasing range within the domain. It keeps its parameters, and is clamped.
    #[doc(alias = "trim")]
    pub fn part(&self, range: [f64; 2]) -> Result<Self, NurbsError> {
        Rows::of_curve(self).part(range)?.curve()
    }

    /// The [parts](Self::part) before and after `t`.
    pub fn split(&self, t: f64) -> Result<[Self; 2], NurbsError> {
        let [start, end] = self.domain();
        Ok([self.part([start, t])?, self.part([t, end])?])
    }
}

impl NurbsSurface {
    /// The same surface with one more knot in u or v. It is an error if that is there as often as the degree already.
    #[doc(alias = "insert_knot")]
    pub fn with_knot(&self, direction: Direction, value: f64) -> Result<Self, NurbsError> {
        Rows::of_surface(self, direction)?.with_knot(value)?.surface(self)
    }

    /// The strip over an increasing range of u or v within the domain. It keeps its parameters.
    #[doc(alias = "trim")]
    pub fn part(&self, direction: Direction, range: [f64; 2]) -> Result<Self, NurbsError> {
        Rows::of_surface(self, direction)?.part(range)?.surface(self)
    }

    /// The [strips](Self::part) before and after a value of u or v.
    pub fn split(&self, direction: Direction, value: f64) -> Result<[Self; 2], NurbsError> {
        let axis = direction.axis()?;
        let [start, end] = self.domain().map(|corner| corner[axis]);
        Ok([self.part(direction, [start, value])?, self.part(direction, [value, end])?])
    }

    /// One strip of two, of which the second starts where the first ends in space, as across the seam of a closed
    /// surface. The first keeps its parameters, and those of the second follow on.
    pub fn joined_parts(&self, direction: Direction, first: [f64; 2], second: [f64; 2]) -> Result<Self, NurbsError> {
        let part = |range| Rows::of_surface(self, direction)?.part(range);
        part(first)?.append(&part(second)?).surface(self)
    }
}
