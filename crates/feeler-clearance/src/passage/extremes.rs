//! The least gap and the greatest thickness within one encounter.

use super::course::{Course, Effort, Event, Sample};
use crate::rule::least_passing;
use crate::thresholds::{
    BRACKET_PER_TOLERANCE, COST_OF_RANKING, COST_OF_THICKNESS, MAX_PROOF_SAMPLES, THICKNESS_ACCURACY, WIDENING,
};
use feeler_contact::{QueryError, State};

/// The golden section: a new sample goes this far into the longer side of a bracket.
const GOLDEN: f64 = 0.381_966_011_250_105;

pub(super) struct Nearest {
    pub sample: Sample,
    /// No gap in the encounter is less. If it is 0, the parts may meet.
    pub lower_bound: f64,
    /// False if the gap passes, but the budget ran out before all the others were proved to.
    pub is_proved: bool,
}

/// The index of the worst sample, or of the first among equals.
fn worst_of(samples: &[Sample]) -> usize {
    (1..samples.len()).fold(0, |worst, k| if samples[k].is_clearly_worse(&samples[worst]) { k } else { worst })
}

/// The times of the samples on either side of one.
fn bracket(samples: &[Sample], index: usize) -> [f64; 2] {
    [index.saturating_sub(1), (index + 1).min(samples.len() - 1)].map(|k| samples[k].time)
}

/// The least gap between the first sample and the last, or any moment at which the parts meet.
pub(super) fn nearest(course: &mut Course, samples: &[Sample]) -> Result<Nearest, QueryError> {
    let descend = |course: &mut Course, start: Sample, span| {
        let resolution = BRACKET_PER_TOLERANCE * course.tolerance;
        let is_done = |best: &Sample, length| best.gap.state != State::Separated || length <= resolution;
        golden_section(course, start, span, Course::look, is_done)
    };
    let start = worst_of(samples);
    let mut best = descend(course, samples[start].clone(), bracket(samples, start))?;

    // Advancement to just under the best gap either proves it, or stops at the mouth of a deeper dip.
    let ([mut from, to], mut slack) = ([samples[0].time, samples[samples.len() - 1].time], course.tolerance);
    while best.gap.distance > slack {
        let level = best.gap.distance - slack;
        let decides = (least_passing(course.min)..course.min + 2.0 * course.tolerance).contains(&best.gap.distance);
        match course.first_within([from, to], level, if decides { Effort::Full } else { Effort::Short })? {
            Event::None => return Ok(Nearest { sample: best, lower_bound: level, is_proved: true }),
            Event::At(time) => {
                let next = samples.iter().map(|sample| sample.time).find(|&next| next > time).unwrap_or(to);
                let mouth = course.look(time)?;
                let found = descend(course, mouth, [time, next])?;
                from = time;
                if found.is_clearly_worse(&best) {
                    best = found;
                } else {
                    // Advancement cannot tell the two gaps apart.
                    slack *= WIDENING;
                }
            }
            Event::UnknownAfter(_) if decides => {
                return Ok(Nearest { sample: best, lower_bound: 0.0, is_proved: false });
            }
            Event::UnknownAfter(time) => {
                // Steps grow with the slack, so the way that is left tells how much more it takes.
                let needed = WIDENING * slack * (course.length([time, to]) / course.length([from, time])).max(1.0);
                (from, slack) = (time, needed.min((0.5 * best.gap.distance).max(WIDENING * slack)));
            }
        }
    }
    Ok(Nearest { sample: best, lower_bound: 0.0, is_proved: true })
}

/// The thickest moment between the first and the last of some times in order, and whether its verdict holds for all.
pub(super) fn thickest(course: &mut Course, starts: impl Iterator<Item = f64>) -> Result<(Sample, bool), QueryError> {
    let mut samples = starts.map(|time| course.measure(time)).collect::<Result<Vec<_>, _>>()?;
    let mut cost = 0;
    let is_proved = loop {
        // The severity is 1-Lipschitz in the length of the motion, which caps it between two samples.
        let cap = |ends: &[Sample]| {
            0.5 * (ends[0].severity() + ends[1].severity() + course.length([ends[0].time, ends[1].time]))
        };
        let caps = samples.windows(2).map(cap).enumerate();
        let Some((index, cap)) = caps.max_by(|a, b| a.1.total_cmp(&b.1)) else { break true };

        // A clash that fails needs only its rank. One that passes must be proved thin at every moment.
        let best = &samples[worst_of(&samples)];
        let fails = best.gap.state == State::Overlapping && course.fails(best);
        let enough = if fails { best.severity() * (1.0 + THICKNESS_ACCURACY) } else { course.rule.thickest_passing() };
        let is_spent = if fails { cost >= COST_OF_RANKING } else { samples.len() >= MAX_PROOF_SAMPLES };
        let middle = course.halve([samples[index].time, samples[index + 1].time], course.tolerance);
        let Some(middle) = middle.filter(|_| cap > enough) else { break true };
        if is_spent {
            break fails;
        }

        let sample = course.measure(middle)?;
        cost += if sample.thickness.is_some() { COST_OF_THICKNESS } else { 1 };
        samples.insert(index + 1, sample);
    };

    let (best, tolerance) = (worst_of(&samples), course.tolerance);
    let is_done = |best: &Sample, length| length <= tolerance.max(THICKNESS_ACCURACY * best.severity());
    let best = golden_section(course, samples[best].clone(), bracket(&samples, best), Course::measure, is_done)?;
    let is_proved = is_proved || course.fails(&best);
    Ok((best, is_proved))
}

/// Closes a bracket round a sample that no end of it is worse than, and so finds a local worst. `is_done` is given the
/// best sample and the length of the motion within the bracket.
fn golden_section<'a>(
    course: &mut Course<'a>,
    mut best: Sample,
    [mut low, mut high]: [f64; 2],
    take: fn(&mut Course<'a>, f64) -> Result<Sample, QueryError>,
    is_done: impl Fn(&Sample, f64) -> bool,
) -> Result<Sample, QueryError> {
    while !is_done(&best, course.length([low, high])) {
        let far = if high - best.time >= best.time - low { high } else { low };
        let time = best.time + GOLDEN * (far - best.time);
        if time == best.time || time == far {
            break;
        }

        let mut other = take(course, time)?;
        if other.is_clearly_worse(&best) {
            std::mem::swap(&mut best, &mut other);
        }
        *(if other.time < best.time { &mut low } else { &mut high }) = other.time;
    }
    Ok(best)
}
