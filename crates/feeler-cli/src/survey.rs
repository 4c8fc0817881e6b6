//! The deviations of a scan's points from a part, added up.

use feeler::DVec3;

pub struct Survey {
    /// In the world frame.
    pub points: Vec<DVec3>,
    /// For each point. It is NaN where the search gave up.
    pub deviations: Vec<f64>,
    /// The indices of the least deviation and of the greatest.
    pub extremes: [usize; 2],
    pub mean: f64,
    pub rms: f64,
    /// How many points have no deviation.
    pub unknown: usize,
    /// The tolerance, and how many points deviate by more, either way.
    pub beyond: Option<(f64, usize)>,
}

impl Survey {
    /// None if no point has a deviation.
    pub fn new(points: Vec<DVec3>, deviations: Vec<f64>, tolerance: Option<f64>) -> Option<Self> {
        let known = || deviations.iter().copied().enumerate().filter(|(_, deviation)| !deviation.is_nan());
        let least = known().min_by(|a, b| a.1.total_cmp(&b.1))?.0;
        let greatest = known().max_by(|a, b| a.1.total_cmp(&b.1))?.0;

        let count = known().count();
        let mean_of = |term: fn(f64) -> f64| known().map(|(_, deviation)| term(deviation)).sum::<f64>() / count as f64;
        let (mean, rms) = (mean_of(|deviation| deviation), mean_of(|deviation| deviation * deviation).sqrt());
        let beyond = tolerance.map(|limit| (limit, known().filter(|(_, deviation)| deviation.abs() > limit).count()));
        Some(Self { unknown: points.len() - count, points, deviations, extremes: [least, greatest], mean, rms, beyond })
    }

    pub fn fails(&self) -> bool {
        self.beyond.is_some_and(|(_, count)| count > 0)
    }
}
