//! The page of `feeler clearance`: the findings at their worst, and the frames of a motion.

use super::frames::{Frame, Item};
use super::geometry::Source;
use super::listed::Listed;
use super::page::Page;
use crate::outcome::{Mechanism, MotionKind, Outcome, Row, accepted_size};
use feeler::{Gap, Pose, Query, Standing, State, Tracker};
use rayon::prelude::*;

/// A motion is played in at least the first so many steps, and a path in up to the second, for its poses.
const STEPS: [f64; 2] = [120.0, 600.0];
/// So many of the first findings are followed through the motion, each with its line in the plot.
const FOLLOWED: usize = 12;
/// Those gaps are only drawn, so their count and their budget are kept small.
const MAX_FOLLOWED_GAPS: usize = 10_000;
const FOLLOWING_BUDGET: u64 = 2_000_000;
/// A page lists at most so many findings, which take about 10 MB.
const MAX_FINDINGS: usize = 20_000;

impl<'a> Page<'a> {
    pub fn of_clearance(name: &str, outcome: &'a Outcome<'a>, mut notes: Vec<String>) -> Self {
        let rows = &outcome.rows[..outcome.rows.len().min(MAX_FINDINGS)];
        notes.extend(
            (rows.len() < outcome.rows.len()).then(|| format!("This page lists the first {MAX_FINDINGS} pairs.")),
        );

        let sources = outcome.parts.iter().map(|part| Source {
            shape: part.shape(),
            name: part.path(),
            pose: part.pose(),
            side: "",
        });
        let mut sources: Vec<_> = sources.collect();
        outcome
            .mechanism
            .iter()
            .flat_map(|mechanism| &mechanism.moving)
            .for_each(|&part| sources[part].side = "moving");
        let counts = sources.iter().map(|source| source.shape.part_count());
        let firsts: Vec<_> = counts.scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count))).collect();
        let item = |id: usize, gap: &Gap, complete| {
            let [a, b] = [rows[id].finding.a, rows[id].finding.b].map(|part| firsts[part]);
            Item::of_gap(Some(id as u64), gap, complete, [a + gap.feature_a.part_index, b + gap.feature_b.part_index])
        };

        let frames = match &outcome.mechanism {
            Some(mechanism) => play(outcome, rows, mechanism, &item),
            None => vec![Frame::new(0.0, Pose::IDENTITY, Vec::new())],
        };
        let list = |(id, row): (usize, &'a Row<'a>)| {
            let worst = outcome.positions(row)[0];
            let frame = frames.iter().position(|frame| Some(frame.number) == worst).unwrap_or(0);
            Listed {
                outcome,
                row,
                frame,
                item: item(id, &row.finding.gap, row.finding.complete).sized(row.finding.overlap),
            }
        };
        let findings: Vec<_> = rows.iter().enumerate().map(list).collect();

        let resolved = outcome.resolved().iter().map(|pair| {
            let [a, b] = pair.paths().map(str::to_owned);
            [accepted_size(pair), a, b]
        });
        let mut page = Self {
            sources,
            findings,
            resolved: resolved.collect(),
            limit: Some(outcome.min),
            motion: outcome.mechanism.as_ref().map(|mechanism| mechanism.kind.name()),
            notes,
            ..Self::new("clearance", format!("Clearance of {name}"), outcome.unit, frames)
        };
        page.sum_up_outcome(outcome);
        page
    }

    fn sum_up_outcome(&mut self, outcome: &Outcome) {
        let has_passed = outcome.is_proved() && !outcome.fails();
        self.summary.push((outcome.verdict().to_lowercase(), if has_passed { "good" } else { "bad" }));

        let standing = |standing| outcome.count(|row| row.standing == Some(standing));
        if outcome.review.is_some() {
            self.sum_up_counts([
                (standing(Standing::New), "new", "bad"),
                (standing(Standing::Worse), "worse", "bad"),
                (standing(Standing::Accepted), "accepted", "touch"),
                (outcome.resolved().len(), "resolved", "good"),
            ]);
        } else {
            self.sum_up_counts([
                (outcome.count(|row| row.is(State::Overlapping) && row.fails()), "overlapping", "bad"),
                (outcome.count(|row| row.is_too_close()), &outcome.too_close(), "warn"),
            ]);
        }
        self.sum_up_counts([
            (outcome.count(|row| !row.finding.is_proved()), "not proved", "warn"),
            (outcome.count(|row| row.is(State::Overlapping) && !row.finding.fails), "thin enough", "touch"),
            (outcome.count(|row| row.is(State::Touching)), "touching", "touch"),
        ]);
    }
}

/// Even steps through the motion, with a frame for the worst moment of each row.
fn play(
    outcome: &Outcome,
    rows: &[Row],
    mechanism: &Mechanism,
    item: &(impl Fn(usize, &Gap, bool) -> Item + Sync),
) -> Vec<Frame> {
    let Mechanism { travel, moving, kind } = mechanism;
    let [first, last] = travel.ends();
    let steps = if *kind == MotionKind::Path { (last - first).clamp(STEPS[0], STEPS[1]) } else { STEPS[0] };
    let mut positions: Vec<_> =
        (0..=steps as u32).map(|step| first + (last - first) * (f64::from(step) / steps)).collect();
    positions.extend(rows.iter().filter_map(|row| row.finding.moment).map(|moment| moment.position));
    positions.sort_by(|a, b| if first <= last { a.total_cmp(b) } else { b.total_cmp(a) });
    positions.dedup();

    let leaders = (0..rows.len()).filter(|&id| rows[id].copies > 0);
    let followed: Vec<_> = leaders.take(FOLLOWED.min(MAX_FOLLOWED_GAPS / positions.len())).collect();
    let follow = |id: usize| {
        let pair = [rows[id].finding.a, rows[id].finding.b];
        let [a, b] = pair.map(|part| outcome.parts[part].shape());
        let mut tracker = Tracker::new(a, b, Query::new().parallel(false).budget(FOLLOWING_BUDGET));
        let at = |&position: &f64| {
            let carried =
                |part| if moving.binary_search(&part).is_ok() { travel.pose_at(position) } else { Pose::IDENTITY };
            let [pose_a, pose_b] = pair.map(|part| carried(part) * outcome.parts[part].pose());
            tracker.update(pose_a, pose_b).ok().map(|report| item(id, &report.gap, report.complete))
        };
        positions.iter().map(at).collect::<Vec<_>>().into_iter()
    };
    let mut lines: Vec<_> = followed.into_par_iter().map(follow).collect();

    let frame = |&position: &f64| {
        let items = lines.iter_mut().filter_map(|line| line.next()?).collect();
        Frame::new(kind.shown(position), travel.pose_at(position), items)
    };
    positions.iter().map(frame).collect()
}
