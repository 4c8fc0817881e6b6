//! Findings ranked worst first, and their copies grouped.

use super::finding::Finding;
use super::pattern::without_numbers;
use crate::Part;
use crate::thresholds::{SAME_GAP, SAME_SIZE};
use feeler_contact::State;
use feeler_contact::backend::revision;
use std::cmp::Reverse;
use std::collections::HashMap;

pub(super) fn sort_worst_first(findings: &mut [Finding]) {
    findings.sort_by_cached_key(|finding| {
        let Finding { a, b, gap, fails, .. } = finding;
        let class = match (gap.state, fails, finding.is_proved()) {
            (State::Overlapping, true, _) => 0,
            (_, _, false) => 1,
            (_, true, _) => 2,
            (State::Overlapping, ..) => 3,
            (State::Separated, ..) => 4,
            (State::Touching, ..) => 5,
        };
        // The bits of lengths order as they do. Distances that differ only by rounding keep the order of their parts.
        (class, Reverse(finding.thickness().to_bits()), (gap.distance as f32).to_bits(), *a, *b)
    });
}

/// Numbers the groups of findings that are sorted. Copies are between the same kinds of part, and of the same size.
pub(super) fn group_copies(findings: &mut [Finding], parts: &[Part]) {
    let kinds = kinds(parts);
    let mut leaders = HashMap::<_, Vec<usize>>::new();
    for index in 0..findings.len() {
        let finding = &findings[index];
        let [a, b] = [kinds[finding.a], kinds[finding.b]];
        let verdict = (finding.gap.state, finding.fails, finding.is_proved(), finding.min.to_bits());
        let leaders = leaders.entry((a.min(b), a.max(b), verdict)).or_default();

        // Only the latest leaders can be as thick, or as close.
        let mut alike = leaders.iter().rev().take_while(|&&leader| ranks_alike(&findings[leader], finding));
        let leader = alike.find(|&&leader| is_same_otherwise(&findings[leader], finding)).copied();
        leaders.extend(leader.is_none().then_some(index));
        findings[index].group = leader.unwrap_or(index);
    }
}

/// A number for each part that its copies share. Copies share a shape or, where each has its own, a name.
fn kinds(parts: &[Part]) -> Vec<usize> {
    let mut by_shape = HashMap::<_, (usize, usize)>::new();
    for (index, part) in parts.iter().enumerate() {
        by_shape.entry(revision(part.shape())).or_insert((index, 0)).1 += 1;
    }
    let mut by_name = HashMap::new();
    let kind = |part: &Part| match by_shape[&revision(part.shape())] {
        (index, 1) => *by_name.entry(without_numbers(part.path())).or_insert(index),
        (first, _) => first,
    };
    parts.iter().map(kind).collect()
}

fn agree(a: f64, b: f64, share: f64) -> bool {
    (a - b).abs() <= share * a.abs().max(b.abs())
}

fn ranks_alike(a: &Finding, b: &Finding) -> bool {
    agree(a.gap.distance, b.gap.distance, SAME_GAP) && agree(a.thickness(), b.thickness(), SAME_SIZE)
}

fn is_same_otherwise(a: &Finding, b: &Finding) -> bool {
    let volume = |finding: &Finding| finding.overlap.map_or(0.0, |overlap| overlap.volume);
    let onset =
        |finding: &Finding| finding.moment.map_or(0.0, |moment| moment.first_failure.unwrap_or(moment.position));
    agree(volume(a), volume(b), SAME_SIZE) && agree(onset(a), onset(b), SAME_GAP)
}
