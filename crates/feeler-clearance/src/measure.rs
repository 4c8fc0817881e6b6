//! The sizes of clashes. Each costs as much as many distances, so copies of one are measured once.

use super::finding::Finding;
use super::rule::Clearance;
use crate::Part;
use crate::thresholds::SAME_PLACE;
use feeler_contact::backend::revision;
use feeler_contact::{Overlap, QueryError, State, Tracker};
use feeler_geom::Pose;
use rayon::prelude::*;
use std::collections::HashMap;

/// The two shapes, and where B stands as A sees it.
type Arrangement = ([u64; 2], [u64; 7]);

fn arrangement(finding: &Finding, parts: &[Part]) -> Arrangement {
    let shapes = [finding.a, finding.b].map(|part| parts[part].shape());
    let size =
        shapes.iter().map(|shape| shape.rough_box(Pose::IDENTITY).size().length()).fold(f64::MIN_POSITIVE, f64::max);
    let [pose_a, pose_b] = finding.poses(parts);
    let b_in_a = pose_b.relative_to(pose_a);
    let ([x, y, z], [i, j, k, w]) = ((b_in_a.translation() / size).to_array(), b_in_a.rotation().to_array());
    (shapes.map(revision), [x, y, z, i, j, k, w].map(|value| ((value / SAME_PLACE).round() + 0.0).to_bits()))
}

/// Gives each clash its size and its verdict. `tick` is called after each measurement, with the count of them.
pub(super) fn measure_clashes(
    rule: &Clearance,
    parts: &[Part],
    findings: &mut [Finding],
    tick: impl Fn(usize) + Sync,
) -> Result<(), QueryError> {
    let (mut numbers, mut originals, mut clashes) = (HashMap::new(), Vec::new(), Vec::new());
    for (index, finding) in findings.iter().enumerate().filter(|(_, found)| found.gap.state == State::Overlapping) {
        let number = *numbers.entry(arrangement(finding, parts)).or_insert_with(|| {
            originals.push(index);
            originals.len() - 1
        });
        clashes.push((index, number));
    }

    let measure = |&index: &usize| {
        rule.go_on()?;
        measure_in_a(rule, &findings[index], parts).inspect(|_| tick(originals.len()))
    };
    let sizes: Vec<_> = originals.par_iter().with_max_len(1).map(measure).collect::<Result<_, _>>()?;

    for (index, number) in clashes {
        let finding = &mut findings[index];
        let Some(mut overlap) = sizes[number] else {
            finding.complete = false;
            continue;
        };
        overlap.center = finding.poses(parts)[0].transform_point(overlap.center);
        finding.overlap = Some(overlap);
        let is_too_thick = rule.breaks(&finding.gap, finding.min, Some(overlap.thickness));
        match &mut finding.moment {
            None => finding.fails = is_too_thick,
            // The search along the motion has judged already, but this measurement is more thorough.
            Some(moment) if is_too_thick => {
                finding.fails = true;
                moment.first_failure.get_or_insert(moment.position);
            }
            Some(_) => {}
        }
    }
    Ok(())
}

/// The overlap with its centre in A's frame, unless the budget runs out before its thickness is known.
fn measure_in_a(rule: &Clearance, finding: &Finding, parts: &[Part]) -> Result<Option<Overlap>, QueryError> {
    let [pose_a, pose_b] = finding.poses(parts);
    let mut tracker = Tracker::new(parts[finding.a].shape(), parts[finding.b].shape(), rule.query());
    let mut measure = || {
        let Some(mut overlap) = tracker.overlap(pose_a, pose_b)? else { return Ok(None) };
        // The volume may have spent the budget, and verdicts rest on the thickness.
        if !overlap.complete {
            overlap.thickness = overlap.thickness.max(tracker.thickness(pose_a, pose_b)?.unwrap_or(0.0));
        }
        overlap.center = pose_a.inverse().transform_point(overlap.center);
        Ok(Some(overlap))
    };
    match measure() {
        Err(QueryError::Incomplete { .. }) => Ok(None),
        other => other,
    }
}
