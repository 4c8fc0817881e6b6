//! Contact reduction: few contacts that still tell what a small motion does.
//!
//! A small motion changes a gap by the contact's wrench, its normal and the moment of that. So of contacts with like
//! gaps and like wrenches, one speaks for all. Under an accuracy that thins the minima of a tight fit, which are only the
//! ripple of its faces; those that are kept lie where the last frame's did, and take their ids. Under a limit on the count,
//! each next contact is the one whose wrench is least like those before.

use super::Placed;
use super::ids::Ids;
use crate::body::Minimum;
use crate::thresholds::reduction::{
    ALIGNED, COVER, CROWDED, FARTHER_COVER, HALF_WEIGHT, LEAST_LEVER, RIPPLE, SENIORITY,
};
use crate::{ContactKind, Curvature, Query};
use feeler_geom::{DVec3, Pose};

#[derive(Clone, Copy)]
struct Candidate {
    gap: f64,
    point: DVec3,
    normal: DVec3,
    moment: DVec3,
    is_ripple: bool,
    is_kept: bool,
    /// Whether it carries on from the last frame.
    is_senior: bool,
    /// The id that it takes over.
    heir_to: Option<u64>,
    /// How far its wrench is from the nearest that speaks for it.
    uncovered: f64,
}

impl Candidate {
    fn distance(&self, other: &Self) -> f64 {
        (self.normal.distance_squared(other.normal) + self.moment.distance_squared(other.moment)).sqrt()
    }
}

/// What the frame before has left.
pub(super) struct Before<'a> {
    pub ids: &'a Ids,
    /// Where A stands now.
    pub pose_a: Pose,
}

#[derive(Default)]
pub(super) struct Reduction {
    /// Nearest first.
    candidates: Vec<Candidate>,
    order: Vec<u32>,
    /// Positions among the kept contacts, with the ids that they take over.
    pub heirs: Vec<(usize, u64)>,
}

/// The curvature of a shape along a unit direction of the plane of contact.
fn curvature_along(curvature: &Curvature, direction: DVec3) -> f64 {
    let sin_sq = curvature.direction.cross(direction).length_squared();
    if sin_sq <= ALIGNED * ALIGNED {
        curvature.along
    } else {
        curvature.along * (1.0 - sin_sq).max(f64::MIN_POSITIVE) + curvature.across * sin_sq
    }
}

/// About the least second derivative of the gap: the least along the principal directions of both shapes.
fn least_second_derivative(minimum: &Minimum) -> f64 {
    let principal = minimum
        .curvatures
        .iter()
        .flat_map(|curvature| [curvature.direction, minimum.normal.cross(curvature.direction)]);
    let relative = |direction: DVec3| {
        let [a, b] = minimum.curvatures.each_ref().map(|curvature| curvature_along(curvature, direction));
        a + b + minimum.gap * a * b
    };
    principal.map(relative).filter(|curvature| curvature.is_finite()).fold(f64::INFINITY, f64::min)
}

impl Reduction {
    pub fn reserve(&mut self, minima: usize) {
        self.candidates.reserve(minima);
        self.order.reserve(minima);
        self.heirs.reserve(minima);
    }

    /// Those of the indices in `order`, which are nearest first, that are kept. `radius` is that of the smaller shape.
    pub fn run(&mut self, minima: &[Placed], order: &[u32], query: &Query, radius: f64, before: Before<'_>) -> &[u32] {
        let (accuracy, limit) = (query.accuracy, query.max_contacts);
        self.candidates.clear();
        self.candidates.extend(order.iter().map(|&index| {
            let minimum = &minima[index as usize].minimum;
            let rise = || 0.5 * least_second_derivative(minimum) * (RIPPLE * radius).powi(2);
            let is_ripple = accuracy > 0.0 && (minimum.kind == ContactKind::Conformal || rise() <= accuracy);
            Candidate {
                gap: minimum.gap,
                point: minimum.points[0],
                normal: minimum.normal,
                moment: DVec3::ZERO,
                is_ripple,
                is_kept: !is_ripple,
                is_senior: false,
                heir_to: None,
                uncovered: f64::INFINITY,
            }
        }));

        // The few points that span one line or area are a choice already.
        let ripples = || self.candidates.iter().zip(order).filter(|(candidate, _)| candidate.is_ripple);
        let is_isolated = |index: u32| minima[index as usize].minimum.kind == ContactKind::Isolated;
        if ripples().count() > query.conformal_points || ripples().any(|(_, &index)| is_isolated(index)) {
            self.thin_ripples(accuracy, LEAST_LEVER * radius, &before);
        } else {
            self.candidates.iter_mut().for_each(|candidate| candidate.is_kept = true);
        }
        if self.candidates.iter().filter(|candidate| candidate.is_kept).count() > limit {
            self.keep_most_support(limit, accuracy + minima[order[0] as usize].minimum.slop, &before);
        }

        let kept = || self.candidates.iter().zip(order).filter(|(candidate, _)| candidate.is_kept);
        self.order.clear();
        self.order.extend(kept().map(|(_, &index)| index));
        self.heirs.clear();
        self.heirs
            .extend(kept().enumerate().filter_map(|(position, (candidate, _))| Some((position, candidate.heir_to?))));
        &self.order
    }

    /// Takes the moments about the middle of the chosen candidates, and gives their unit: the radius of those, or
    /// `least` if that is more.
    fn take_moments(&mut self, chosen: fn(&Candidate) -> bool, least: f64) -> f64 {
        let points = || self.candidates.iter().filter(|candidate| chosen(candidate)).map(|candidate| candidate.point);
        let center = points().sum::<DVec3>() / points().count() as f64;
        let radius = points().map(|point| point.distance(center)).fold(least.max(f64::MIN_POSITIVE), f64::max);
        for candidate in &mut self.candidates {
            candidate.moment = ((candidate.point - center) / radius).cross(candidate.normal);
            candidate.uncovered = f64::INFINITY;
        }
        radius
    }

    /// Keeps a candidate, which then speaks for those that are level with it within `level`.
    fn keep(&mut self, index: usize, level: f64) {
        self.candidates[index].is_kept = true;
        let kept = self.candidates[index];
        for other in self.candidates.iter_mut().filter(|other| (other.gap - kept.gap).abs() <= level) {
            other.uncovered = other.uncovered.min(other.distance(&kept));
        }
    }

    /// The eligible candidate that is nearest to an earlier contact by place and normal, if it is within the cover.
    fn successor(&self, point: DVec3, normal: DVec3, radius: f64, eligible: fn(&Candidate) -> bool) -> Option<usize> {
        let apart =
            |it: &Candidate| ((it.point - point) / radius).length_squared() + it.normal.distance_squared(normal);
        let all =
            self.candidates.iter().enumerate().filter(|(_, it)| eligible(it)).map(|(index, it)| (apart(it), index));
        all.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|nearest| nearest.0 <= COVER * COVER).map(|nearest| nearest.1)
    }

    fn thin_ripples(&mut self, accuracy: f64, lever: f64, before: &Before<'_>) {
        let (radius, least) = (self.take_moments(|candidate| candidate.is_ripple, lever), self.candidates[0].gap);
        let exposure =
            |it: &Candidate| it.uncovered / if it.gap <= least + accuracy { COVER } else { COVER * FARTHER_COVER };

        // The nearest is always kept. It wanders over the ripples, and takes the id of the earlier contact beside it.
        if self.candidates[0].is_ripple {
            self.inherit(0, radius, before);
            self.keep(0, accuracy);
        }

        // Every other earlier contact stays where it was on A. A sharp one finds itself again.
        let taken = self.candidates[0].heir_to;
        for (id, point, normal) in before.ids.places(before.pose_a).filter(|(id, ..)| Some(*id) != taken) {
            let Some(index) = self.successor(point, normal, radius, |_| true) else { continue };
            let candidate = &mut self.candidates[index];
            if !candidate.is_kept && exposure(candidate) > CROWDED {
                candidate.heir_to = Some(id);
                self.keep(index, accuracy);
            }
        }

        // Others fill what is left uncovered, the most exposed first, with the ids that are left over beside them.
        loop {
            let open = self
                .candidates
                .iter()
                .enumerate()
                .filter(|(_, it)| !it.is_kept)
                .map(|(index, it)| (exposure(it), index));
            let Some((_, index)) = open.rev().max_by(|a, b| a.0.total_cmp(&b.0)).filter(|most| most.0 > 1.0) else {
                return;
            };
            self.inherit(index, radius, before);
            self.keep(index, accuracy);
        }
    }

    /// Gives a ripple the id of the nearest earlier contact that has no successor yet, if there is one beside it.
    fn inherit(&mut self, index: usize, radius: f64, before: &Before<'_>) {
        let apart = |it: &Candidate, point: DVec3, normal: DVec3| {
            (point.distance(it.point) / radius).hypot(normal.distance(it.normal))
        };
        let mut nearest = (2.0 * COVER, None);
        for (id, point, normal) in before.ids.places(before.pose_a) {
            let distance = apart(&self.candidates[index], point, normal);
            let has_it =
                |it: &Candidate| it.heir_to == Some(id) || (!it.is_ripple && apart(it, point, normal) < distance);
            if distance < nearest.0 && !self.candidates.iter().any(has_it) {
                nearest = (distance, Some(id));
            }
        }
        self.candidates[index].heir_to = nearest.1;
    }

    /// Of those that are kept so far, keeps `limit`. Gaps that differ by `level` count as equal.
    fn keep_most_support(&mut self, limit: usize, level: f64, before: &Before<'_>) {
        let radius = self.take_moments(|candidate| candidate.is_kept, 0.0);
        let least = self.candidates[0].gap;
        let half =
            (HALF_WEIGHT * (self.candidates[self.candidates.len() - 1].gap - least)).max(level).max(f64::MIN_POSITIVE);

        // Until the choice is made, `order` lists the eligible.
        self.order.clear();
        self.order.extend((0..).zip(&self.candidates).filter(|(_, it)| it.is_kept).map(|(index, _)| index));
        for (_, point, normal) in before.ids.places(before.pose_a) {
            if let Some(index) = self.successor(point, normal, radius, |it| it.is_kept) {
                self.candidates[index].is_senior = true;
            }
        }
        self.candidates.iter_mut().for_each(|candidate| candidate.is_kept = false);

        let worth =
            |it: &Candidate| it.uncovered * if it.is_senior { SENIORITY } else { 1.0 } / (half + it.gap - least);
        self.keep(0, f64::INFINITY);
        for _ in 1..limit {
            let open =
                self.order.iter().rev().map(|&index| index as usize).filter(|&index| !self.candidates[index].is_kept);
            let next = open.max_by(|&a, &b| worth(&self.candidates[a]).total_cmp(&worth(&self.candidates[b])));
            self.keep(next.expect("there are more than the limit"), f64::INFINITY);
        }
    }
}
