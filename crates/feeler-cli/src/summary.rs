//! What the frames of a sweep add up to, for its table and its page.

use feeler::{Objection, Report, State};

/// What the frames so far add up to.
#[derive(Default)]
pub struct Summary {
    pub frames: usize,
    pub touching: usize,
    pub overlapping: usize,
    pub incomplete: usize,
    /// The frames that the verifier objects to, and the first of them.
    pub uncertified: usize,
    pub first_objection: Option<(usize, Objection)>,
    /// The frames that fail `--min`.
    pub failing: usize,
    pub most_contacts: usize,
    pub worst: Option<(usize, Report)>,
}

/// Orders frames so that the worst is least: by state, then by distance, then by how deep the contacts go.
pub fn rank(report: &Report) -> impl PartialOrd + use<> {
    (
        std::cmp::Reverse(report.gap.state),
        report.gap.distance,
        report.contacts.first().map_or(0.0, |contact| contact.gap),
    )
}

impl Summary {
    /// Counts a frame. The two flags cover the motion that leads to it, too.
    pub fn add(&mut self, report: &Report, fails: bool, complete: bool) {
        self.touching += usize::from(report.gap.state == State::Touching);
        self.overlapping += usize::from(report.gap.state == State::Overlapping);
        self.incomplete += usize::from(!complete);
        if let Some(objection) = report.objection() {
            self.uncertified += 1;
            self.first_objection.get_or_insert((self.frames, objection));
        }
        self.failing += usize::from(fails);
        self.most_contacts = self.most_contacts.max(report.contacts.len());
        if self.worst.as_ref().is_none_or(|(_, worst)| rank(report) < rank(worst)) {
            self.worst = Some((self.frames, report.clone()));
        }
        self.frames += 1;
    }
}
