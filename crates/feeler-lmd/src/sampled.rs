//! The critical points of a smooth function of one variable, from samples of it with two derivatives.
//!
//! On an interval the slope is modelled by the cubic through the slopes and bends at its ends. What that model gets
//! wrong at the middle, in value, slope and bend, is taken as the error of the two cubics on the halves, although
//! theirs is about sixteen times less. A half whose cubic keeps its sign beyond the error has no critical point; one
//! whose cubic is monotone beyond the error has at most one, which bracketed Newton finds; any other is halved again.

use feeler_geom::internal::bracketed_newton;
use smallvec::SmallVec;

/// A function's value and two derivatives at `t`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub t: f64,
    pub value: f64,
    pub slope: f64,
    pub bend: f64,
    /// A slope no larger than this counts as zero.
    pub noise: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    Minimum,
    Maximum,
}

/// The critical points in increasing order.
pub(crate) type Turns = SmallVec<[(f64, Turn); 16]>;

/// What a scan has found.
pub(crate) struct Scan {
    pub turns: Turns,
    /// Whether the function is constant.
    pub flat: bool,
    /// A lower bound of the function.
    pub lowest: f64,
    /// A lower bound of the size of the slope, which is zero if it has a critical point.
    pub least_slope: f64,
}

/// By then an interval is a millionth of the first, and the function varies less than rounding across it.
const MAX_DEPTH: u32 = 20;
/// Halvings that are enough for any smooth function. Noise beyond the stated one must not cause a full tree.
pub(crate) const PATIENT: u32 = 2000;
/// Newton doubles the digits, so a last step of this share of the interval leaves only rounding.
const LAST_STEP: f64 = 1e-7;

struct Scanner<'a, F> {
    f: &'a mut F,
    /// Critical points with a value above this are of no interest.
    ceiling: f64,
    maxima: bool,
    halvings_left: u32,
    found: Scan,
}

/// Scans from `left` to `right`. There is no answer if `f` fails somewhere, or needs more `halvings`. Maxima are only
/// polished if `maxima` is set.
pub(crate) fn scan(
    f: &mut impl FnMut(f64) -> Option<Sample>,
    [left, right]: [Sample; 2],
    ceiling: f64,
    maxima: bool,
    halvings: u32,
) -> Option<Scan> {
    let found =
        Scan { turns: Turns::new(), flat: false, lowest: left.value.min(right.value), least_slope: f64::INFINITY };
    let mut scanner = Scanner { f, ceiling, maxima, halvings_left: halvings, found };
    scanner.interval(&left, &right, 0)?;
    Some(scanner.found)
}

impl<F: FnMut(f64) -> Option<Sample>> Scanner<'_, F> {
    fn interval(&mut self, left: &Sample, right: &Sample, depth: u32) -> Option<()> {
        self.halvings_left = self.halvings_left.checked_sub(1)?;
        let half = 0.5 * (right.t - left.t);
        let middle = (self.f)(0.5 * (left.t + right.t))?;
        self.found.lowest = self.found.lowest.min(middle.value);
        let level =
            |sample: &Sample| sample.slope.abs() <= sample.noise && sample.bend.abs() * half <= 8.0 * sample.noise;
        if level(left) && level(&middle) && level(right) {
            self.found.flat |= depth == 0;
            self.found.least_slope = 0.0;
            return if depth == 0 { Some(()) } else { self.root(left, right) };
        }
        let slope = 0.5 * (left.slope + right.slope) + 0.25 * half * (left.bend - right.bend);
        let bend = 0.75 * (right.slope - left.slope) / half - 0.25 * (left.bend + right.bend);
        let rise = |a: &Sample, b: &Sample| {
            let predicted = half * (0.5 * (a.slope + b.slope) + half * (a.bend - b.bend) / 12.0);
            let rounding = 64.0 * f64::EPSILON * a.value.abs() + 1e-3 * a.noise * half * f64::from(1 << depth);
            ((b.value - a.value - predicted).abs() - rounding).max(0.0) / half
        };
        let error = (slope - middle.slope).abs().max(0.5 * half * (bend - middle.bend).abs());
        for (a, b) in [(left, &middle), (&middle, right)] {
            let error = error.max(4.0 * rise(a, b));
            let net = [a.slope, a.slope + a.bend * half / 3.0, b.slope - b.bend * half / 3.0, b.slope];
            let steps = [net[1] - net[0], net[2] - net[1], net[3] - net[2]];
            let least = |values: &[f64]| {
                let (low, high) = values.iter().fold((f64::MAX, f64::MIN), |(low, high), &v| (low.min(v), high.max(v)));
                low.max(-high) - error
            };
            let floor = 0.5 * (a.value + b.value - half * (net.iter().fold(0.0, |most, v| v.abs().max(most)) + error));
            if least(&net) > 0.0 {
                self.found.least_slope = self.found.least_slope.min(least(&net));
            } else if floor > self.ceiling {
                (self.found.lowest, self.found.least_slope) = (self.found.lowest.min(floor), 0.0);
            } else if least(&steps) > 0.0 || depth == MAX_DEPTH {
                self.root(a, b)?;
            } else {
                self.interval(a, b, depth + 1)?;
            }
        }
        Some(())
    }

    /// The one critical point of an interval, if the slope changes sign.
    fn root(&mut self, left: &Sample, right: &Sample) -> Option<()> {
        let falls = left.slope < 0.0;
        if falls == (right.slope < 0.0) {
            self.found.least_slope = self.found.least_slope.min(left.slope.abs()).min(right.slope.abs());
            return Some(());
        }
        self.found.least_slope = 0.0;
        let mut t = left.t + (right.t - left.t) * left.slope / (left.slope - right.slope);
        if falls || self.maxima {
            let (below, above) = if falls { (left.t, right.t) } else { (right.t, left.t) };
            let mut last = None;
            t = bracketed_newton(below, above, t, LAST_STEP * (right.t - left.t), |t| {
                last = (self.f)(t);
                last.map_or((0.0, 0.0), |sample| (sample.slope, sample.bend))
            });
            self.found.lowest = self.found.lowest.min(last?.value);
        }
        self.found.turns.push((t, if falls { Turn::Minimum } else { Turn::Maximum }));
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turns(range: [f64; 2], f: impl Fn(f64) -> [f64; 3]) -> Scan {
        let mut at = |t| Some(f(t)).map(|[value, slope, bend]| Sample { t, value, slope, bend, noise: 1e-12 });
        let ends = range.map(|t| at(t).unwrap());
        scan(&mut at, ends, f64::INFINITY, true, PATIENT).unwrap()
    }

    #[test]
    fn two_minima_a_thousandth_apart_are_both_found() {
        let found =
            turns([-0.7, 1.0], |t| [0.25 * t.powi(4) - 0.5e-6 * t * t, t.powi(3) - 1e-6 * t, 3.0 * t * t - 1e-6]);
        let kinds: Vec<_> = found.turns.iter().map(|turn| turn.1).collect();
        assert_eq!(kinds, [Turn::Minimum, Turn::Maximum, Turn::Minimum]);
        assert!((found.turns[0].0 + 1e-3).abs() < 1e-12 && (found.turns[2].0 - 1e-3).abs() < 1e-12);
    }

    #[test]
    fn waves_and_constants() {
        assert_eq!(turns([0.0, 20.0], |t| [t.sin(), t.cos(), -t.sin()]).turns.len(), 6);
        assert!(turns([0.0, 1.0], |_| [2.0, 0.0, 0.0]).flat);
        assert!(turns([0.0, 1.0], |t| [t.exp(); 3]).least_slope > 0.9);
    }
}
