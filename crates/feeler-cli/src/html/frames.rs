//! The answers that a page shows, frame by frame.

use crate::output::json::{Json, Value};
use crate::output::text;
use crate::summary::rank;
use feeler::{DVec3, Feature, FeatureKind, Gap, Overlap, Pose, Report, State, SurfacePoint};

/// A plot cannot show more frames than this.
const MAX_FRAMES: usize = 4000;
/// Over all frames. So many take about 40 MB.
const MAX_ITEMS: usize = 200_000;

pub struct Frame {
    /// Its number in a sweep, or its position along a motion.
    pub number: f64,
    pose: Pose,
    distance: f64,
    state: &'static str,
    pub items: Vec<Item>,
}

/// A contact, or a pair of parts.
pub struct Item {
    /// None for the nearest pair of points where it is no contact.
    id: Option<u64>,
    kind: &'static str,
    gap: f64,
    points: [DVec3; 2],
    normal: Option<DVec3>,
    pub parts: [usize; 2],
    features: [Feature; 2],
    /// Of a clash, or 0 if that is not known.
    thickness: f64,
}

fn state_of(gap: &Gap, complete: bool) -> &'static str {
    if complete || gap.state == State::Overlapping { text::state(gap.state) } else { "incomplete" }
}

impl Item {
    pub fn of_gap(id: Option<u64>, gap: &Gap, complete: bool, parts: [usize; 2]) -> Self {
        let normal = (gap.point_b - gap.point_a).try_normalize().filter(|_| gap.state == State::Separated);
        let (points, features) = ([gap.point_a, gap.point_b], [gap.feature_a.clone(), gap.feature_b.clone()]);
        Self { id, kind: state_of(gap, complete), gap: gap.distance, points, normal, parts, features, thickness: 0.0 }
    }

    /// A point of a scan, with its index, over its foot on the part. The page lists the scan after the part's bodies.
    pub fn of_foot(
        id: u64,
        kind: &'static str,
        foot: &SurfacePoint,
        (index, point): (usize, DVec3),
        scan: usize,
    ) -> Self {
        let mut vertex = foot.feature.clone();
        (vertex.kind, vertex.id) = (FeatureKind::Vertex, index as u64);
        Self {
            id: Some(id),
            kind,
            gap: foot.distance,
            points: [foot.point, point],
            normal: Some(foot.normal),
            parts: [foot.feature.part_index, scan],
            features: [foot.feature.clone(), vertex],
            thickness: 0.0,
        }
    }

    /// A clash that was measured is shown at its thickest place.
    pub fn sized(self, overlap: Option<Overlap>) -> Self {
        match overlap {
            Some(Overlap { thickness, center, .. }) => Self { thickness, points: [center; 2], ..self },
            None => self,
        }
    }

    /// The finest detail that a picture must show. A clash may be as thin as a press fit, and touching has no width.
    pub fn detail(&self) -> f64 {
        let without_gap = if self.kind == text::state(State::Overlapping) { self.thickness } else { f64::INFINITY };
        self.normal.map_or(without_gap, |_| self.points[0].distance(self.points[1]))
    }
}

impl Frame {
    /// The page lists the parts of B after those of A.
    pub fn of_report(number: usize, pose: Pose, report: &Report, parts_of_a: usize) -> Self {
        let Report { gap, contacts, complete, .. } = report;
        let parts = |a: &Feature, b: &Feature| [a.part_index, parts_of_a + b.part_index];
        let is_among_contacts = !contacts.is_empty() && gap.state != State::Overlapping;
        let nearest = Item::of_gap(None, gap, *complete, parts(&gap.feature_a, &gap.feature_b));
        let contacts = contacts.iter().map(|contact| Item {
            id: Some(contact.id),
            kind: text::kind(contact.kind),
            gap: contact.gap,
            points: [contact.point_a, contact.point_b],
            normal: Some(contact.normal),
            parts: parts(&contact.feature_a, &contact.feature_b),
            features: [contact.feature_a.clone(), contact.feature_b.clone()],
            thickness: 0.0,
        });
        let items = (!is_among_contacts).then_some(nearest).into_iter().chain(contacts).collect();
        Self { number: number as f64, pose, distance: gap.distance, state: state_of(gap, *complete), items }
    }

    /// A frame that is as bad as its worst item.
    pub fn new(number: f64, pose: Pose, items: Vec<Item>) -> Self {
        let worst = items.iter().min_by_key(|item| (item.kind != text::state(State::Overlapping), item.gap.to_bits()));
        let (distance, state) = worst.map_or((0.0, ""), |item| (item.gap, item.kind));
        Self { number, pose, distance, state, items }
    }

    pub fn write(&self, json: &mut Json) {
        json.member("number", self.number).member("pose", self.pose);
        json.member("distance", self.distance).member("state", self.state).member("items", &self.items[..]);
    }
}

impl Value for Item {
    fn write(&self, json: &mut Json) {
        // Fewer digits make a smaller page. These are still far below what a picture shows.
        let rounded = |vector: DVec3, digits: f64| (vector * digits).round() / digits;
        let size = self.points[0].abs().max(self.points[1].abs()).max_element().max(1e-30);
        let digits = 10f64.powi(10 - size.log10().floor() as i32);
        json.array(|json| {
            match self.id {
                Some(id) => json.value(id),
                None => json.value(-1.0),
            };
            json.value(self.kind).value(self.gap);
            json.value(rounded(self.points[0], digits)).value(rounded(self.points[1], digits));
            json.value(self.normal.map(|normal| rounded(normal, 1e6))).value(self.parts[0]).value(self.parts[1]);
            json.value(text::feature(&self.features[0])).value(text::feature(&self.features[1]));
        });
    }
}

impl Value for Pose {
    fn write(&self, json: &mut Json) {
        json.value(&[&self.translation().to_array()[..], &self.rotation().to_array()].concat()[..]);
    }
}

/// The frames of a sweep. Of a long one it keeps the worst in each run of frames, so that no dip is lost.
pub struct Timeline {
    parts_of_a: usize,
    /// How many frames each kept one stands for.
    run: usize,
    kept: Vec<(usize, Pose, Report)>,
    items: usize,
}

impl Timeline {
    pub fn new(parts_of_a: usize) -> Self {
        Self { parts_of_a, run: 1, kept: Vec::new(), items: 0 }
    }

    pub fn add(&mut self, number: usize, pose: Pose, report: &Report) {
        self.keep((number, pose, report.clone()));
        if self.kept.len() > MAX_FRAMES || (self.items > MAX_ITEMS && self.kept.len() > 2) {
            (self.run, self.items) = (2 * self.run, 0);
            std::mem::take(&mut self.kept).into_iter().for_each(|frame| self.keep(frame));
        }
    }

    fn keep(&mut self, mut frame: (usize, Pose, Report)) {
        if let Some(rival) = self.kept.pop_if(|last| last.0 / self.run == frame.0 / self.run) {
            self.items -= rival.2.contacts.len();
            if rank(&rival.2) <= rank(&frame.2) {
                frame = rival;
            }
        }
        self.items += frame.2.contacts.len();
        self.kept.push(frame);
    }

    /// The frames, and a note if some were left out.
    pub(super) fn finish(self) -> (Vec<Frame>, Option<String>) {
        let frames =
            self.kept.iter().map(|(number, pose, report)| Frame::of_report(*number, *pose, report, self.parts_of_a));
        (frames.collect(), (self.run > 1).then(|| format!("This page holds the worst of every {} frames.", self.run)))
    }
}
