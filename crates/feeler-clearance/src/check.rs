//! The check, from parts to ordered findings.

use super::finding::Finding;
use super::measure::measure_clashes;
use super::order::{group_copies, sort_worst_first};
use super::passage::Passage;
use super::rule::Clearance;
use super::scope::Scope;
use crate::Part;
use crate::thresholds::MAX_NEAR_PAIRS;
use feeler_contact::backend::proved_box;
use feeler_contact::{QueryError, Report, Tracker};
use feeler_geom::Aabb;
use feeler_scene::near_pairs_up_to;
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};

impl Clearance {
    /// Checks every pair of parts, on rayon's threads. The worst come first: clashes by thickness, then incomplete
    /// searches, then the other failures by distance, and last what passes, in the same order, with touching at the end.
    ///
    /// # Errors
    /// [`QueryError::BadOption`] and [`QueryError::BadPattern`] for the options, and [`QueryError::TooManyPairs`] if the
    /// boxes of more than two million pairs are near each other.
    pub fn check(&self, parts: &[Part]) -> Result<Vec<Finding>, QueryError> {
        self.check_with_progress(parts, |_, _| {})
    }

    /// The same, calling `progress` from any thread with the counts of the tasks that are done, and of all that are known:
    /// first the near pairs, and then also the clashes to measure.
    pub fn check_with_progress(
        &self,
        parts: &[Part],
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Vec<Finding>, QueryError> {
        let scope = Scope::new(self, parts)?;
        let pairs = self.near_pairs(parts, &scope)?;
        let done = AtomicUsize::new(0);
        let tick = |total| progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);

        let examine = |&pair: &[usize; 2]| {
            self.go_on()?;
            let found = match &self.motion {
                None => self
                    .examine_at_rest(parts, pair, scope.min(pair))
                    .and_then(|found| self.verify(parts, pair, scope.min(pair), found)),
                Some((_, travel)) => {
                    let moving = usize::from(scope.moves[pair[1]]);
                    Passage::new(self, travel, pair.map(|part| &parts[part]), moving, scope.min(pair)).examine(pair)
                }
            };
            tick(pairs.len());
            found
        };
        let examined = pairs.par_iter().with_max_len(if self.motion.is_some() { 1 } else { 16 }).map(examine);
        let mut findings: Vec<_> = examined.filter_map(Result::transpose).collect::<Result<_, _>>()?;

        measure_clashes(self, parts, &mut findings, |clashes| tick(pairs.len() + clashes))?;
        sort_worst_first(&mut findings);
        group_copies(&mut findings, parts);
        Ok(findings)
    }

    /// The indices of the parts that [`Self::moving`] moves.
    pub fn moving_parts(&self, parts: &[Part]) -> Result<Vec<usize>, QueryError> {
        let moves = Scope::new(self, parts)?.moves;
        Ok((0..parts.len()).filter(|&part| moves[part]).collect())
    }

    /// The pairs in scope whose boxes come near enough to matter.
    fn near_pairs(&self, parts: &[Part], scope: &Scope) -> Result<Vec<[usize; 2]>, QueryError> {
        let swept = |(part, &moves): (&Part, &bool)| match &self.motion {
            Some((_, travel)) if moves => travel.swept_boxes(part),
            _ if self.width.is_some() => vec![proved_box(part.shape(), part.pose())],
            _ => vec![part.shape().rough_box(part.pose())],
        };
        let chains: Vec<_> = parts.par_iter().zip(&scope.moves).map(swept).collect();
        let boxes: Vec<_> =
            chains.iter().map(|chain| chain.iter().fold(Aabb::EMPTY, |all, one| all.union(one))).collect();

        let is_near = |pair @ [a, b]: [usize; 2]| {
            let range = scope.min(pair).max(self.listed_within);
            chains[a].iter().any(|one| chains[b].iter().any(|other| one.distance(other) <= range))
        };
        let reach = self.special_mins.iter().fold(self.min.max(self.listed_within), |reach, (_, min)| reach.max(*min));
        near_pairs_up_to(&boxes, reach, MAX_NEAR_PAIRS, |pair| scope.covers(pair) && is_near(pair))
            .ok_or(QueryError::TooManyPairs { limit: MAX_NEAR_PAIRS })
    }

    fn examine_at_rest(&self, parts: &[Part], pair: [usize; 2], min: f64) -> Result<Option<Finding>, QueryError> {
        let [a, b] = pair.map(|part| &parts[part]);
        let mut tracker = Tracker::new(a.shape(), b.shape(), self.query());
        let mut finding = match tracker.gap_within(a.pose(), b.pose(), min.max(self.listed_within)) {
            Ok(None) => return Ok(None),
            Ok(Some(gap)) => Finding::new(pair, gap, min),
            // Only a whole report has witnesses for a search that gave up.
            Err(QueryError::Incomplete { .. }) => {
                let Report { gap, complete, lower_bound, .. } =
                    self.query().run(a.shape(), a.pose(), b.shape(), b.pose())?;
                Finding { complete, lower_bound, ..Finding::new(pair, gap, min) }
            }
            Err(error) => return Err(error),
        };
        finding.fails = self.breaks(&finding.gap, min, None);
        Ok((finding.fails || !finding.complete || self.lists(&finding.gap)).then_some(finding))
    }

    /// Gives a finding its certificate, if that is asked for, or proves that the pair is rightly without a finding.
    fn verify(
        &self,
        parts: &[Part],
        pair: [usize; 2],
        min: f64,
        found: Option<Finding>,
    ) -> Result<Option<Finding>, QueryError> {
        let Some(query) = self.width.map(|width| self.query().certify(width)) else { return Ok(found) };
        let [a, b] = pair.map(|part| &parts[part]);
        let mut doubt = None;
        if found.is_none() {
            let certificate = query.certify_apart(a.shape(), a.pose(), b.shape(), b.pose(), min)?;
            if certificate.holds() {
                return Ok(None);
            }
            doubt = Some(certificate);
        }

        let Report { gap, complete, lower_bound, certificate, .. } =
            query.run(a.shape(), a.pose(), b.shape(), b.pose())?;
        let (fails, certificate) = (self.breaks(&gap, min, None), doubt.or(certificate));
        let lower_bound = doubt.map_or(lower_bound, |doubt| doubt.lower_bound);
        Ok(Some(Finding { fails, complete, lower_bound, certificate, ..Finding::new(pair, gap, min) }))
    }
}
