//! Random cables, and minima by dense sampling and golden sections.

use feeler_cable::{Cable, DVec3};
use feeler_geom::Rng;

/// A wandering cable. Every third is a chain of Bézier spans with corners.
pub fn cable(rng: &mut Rng, spans: usize, radius: f64) -> Cable {
    let cornered = rng.below(3) == 0;
    let (mut at, mut way) = (rng.in_cube(0.5), rng.direction());
    let points: Vec<_> = (0..=if cornered { 3 * spans } else { spans })
        .map(|_| {
            way = (way + rng.in_cube(0.9) - 0.4 * at).normalize();
            at += way * rng.range(0.5, 1.0) * if cornered { 0.4 } else { 1.0 };
            at
        })
        .collect();
    let cable = if cornered { Cable::bezier(&points, radius) } else { Cable::through(&points, radius) }.unwrap();
    cable.validate().unwrap();
    cable
}

/// The place and the value of a minimum between `low` and `high`.
pub fn golden(f: impl Fn(f64) -> f64, mut low: f64, mut high: f64) -> (f64, f64) {
    const SHARE: f64 = 0.381_966_011_250_105;
    let mut best = low + SHARE * (high - low);
    let mut value = f(best);
    for _ in 0..56 {
        let next = best + SHARE * if high - best > best - low { high - best } else { low - best };
        let there = f(next);
        if there < value {
            *(if next > best { &mut low } else { &mut high }) = best;
            (best, value) = (next, there);
        } else {
            *(if next > best { &mut high } else { &mut low }) = next;
        }
    }
    (best, value)
}

/// The local minima of a function along a cable, as parameters and values, lowest first.
pub fn minima_along(cable: &Cable, f: impl Fn(DVec3) -> f64) -> Vec<(f64, f64)> {
    const STEPS: usize = 400;
    let (last, at) = (cable.span_count() * STEPS, |i: usize| i as f64 / STEPS as f64);
    let values: Vec<_> = (0..=last).map(|i| f(cable.point(at(i)))).collect();
    let around = |i: usize| [i.saturating_sub(1), last.min(i + 1)];
    let hollows = (0..=last).filter(|&i| around(i).iter().all(|&k| values[k] >= values[i]));
    let mut minima: Vec<_> =
        hollows.map(|i| golden(|t| f(cable.point(t)), at(around(i)[0]), at(around(i)[1]))).collect();
    minima.sort_by(|a, b| a.1.total_cmp(&b.1));
    minima
}

/// The lowest value within `reach` of a pair of parameters, and where it is.
pub fn lowest_near(f: impl Fn(f64, f64) -> f64, [s, t]: [f64; 2], reach: f64) -> ([f64; 2], f64) {
    let across = |s: f64| golden(|t| f(s, t), t - reach, t + reach);
    let (s, value) = golden(|s| across(s).1, s - reach, s + reach);
    ([s, across(s).0], value)
}

/// Local minima of a function of the parameters of two cables, up to `limit`. One in a long valley may be left out.
pub fn minima_between(spans: [usize; 2], f: impl Fn(f64, f64) -> f64, limit: f64) -> Vec<([f64; 2], f64)> {
    const STEPS: usize = 30;
    let ([rows, columns], at) = (spans.map(|count| count * STEPS + 1), |i: usize| i as f64 / STEPS as f64);
    let values: Vec<_> = (0..rows * columns).map(|k| f(at(k / columns), at(k % columns))).collect();
    let near = |k: usize, count: usize| k.saturating_sub(1)..count.min(k + 2);
    let mut minima = Vec::new();
    for (k, &value) in values.iter().enumerate().filter(|(_, value)| **value < limit + 0.1) {
        let (i, j) = (k / columns, k % columns);
        if near(i, rows).all(|i| near(j, columns).all(|j| values[i * columns + j] >= value)) {
            let (place, value) = lowest_near(&f, [at(i), at(j)], 0.06);
            let place = [0, 1].map(|k| place[k].clamp(0.0, spans[k] as f64));
            if value < limit && lowest_near(&f, place, 1e-3).1 > value - 1e-11 {
                minima.push((place, value));
            }
        }
    }
    minima
}
