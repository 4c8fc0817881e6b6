//! What the findings of a clearance check add up to.

use feeler::{Finding, State};

/// How many pairs there are of each sort.
#[derive(Default)]
pub struct Tally {
    pub overlapping: usize,
    pub close: usize,
    pub touching: usize,
    pub incomplete: usize,
    pub failing: usize,
}

impl Tally {
    pub fn new(findings: &[Finding]) -> Self {
        let mut tally = Self::default();
        for finding in findings {
            tally.overlapping += usize::from(finding.gap.state == State::Overlapping);
            tally.close += usize::from(finding.gap.state == State::Separated && finding.fails);
            tally.touching += usize::from(finding.gap.state == State::Touching);
            tally.incomplete += usize::from(!finding.complete);
            tally.failing += usize::from(finding.fails);
        }
        tally
    }

    pub fn verdict(&self) -> &'static str {
        match (self.failing, self.incomplete) {
            (0, 0) => "passed",
            (0, _) => "not proved",
            _ => "FAILED",
        }
    }
}
