//! `feeler sweep --min` and `--continuous`: what happens between the frames.

use super::pair::place;
use crate::input::Side;
use crate::output::json::Json;
use crate::output::{Out, text};
use anyhow::Result;
use feeler::{Impact, Motion, Pose, Query, QueryError, State, Tracker, Twist};

/// A first contact is found to a billionth of the smaller shape's size. The clearance is short of `--min` by this
/// share, so that a motion that keeps exactly that distance passes, as a frame does.
const FORGIVEN: f64 = 1e-8;
/// As in that search, the smaller shape counts as no less than this share of the other's size.
const SPECK: f64 = 1e-3;

/// What the motion that leads to a frame meets.
#[derive(Clone, Default)]
pub struct Way {
    /// Where B first comes too close. If it rests on A at the start and may, that is where it first overlaps.
    contact: Option<Box<Impact>>,
    /// Where B first overlaps A. It is looked for only where B may touch.
    overlap: Option<Box<Impact>>,
    /// The time at which the budget ran out.
    unfinished: Option<f64>,
    /// Whether it breaks `--min`.
    pub fails: bool,
}

pub struct Between<'a> {
    sides: &'a [Side; 2],
    tracker: Tracker,
    clearance: f64,
    /// Whether there is no distance to keep, so that B may rest and slide on A.
    may_touch: bool,
    last: Option<Pose>,
    frames: usize,
    /// The first contact and the first overlap, each with its frame.
    firsts: [Option<(usize, Box<Impact>)>; 2],
    contacts: usize,
    overlaps: usize,
    unfinished: usize,
}

impl<'a> Between<'a> {
    pub fn new(sides: &'a [Side; 2], query: Query, min: Option<f64>) -> Self {
        let [a, b] = sides.each_ref().map(|side| side.shape.rough_box(Pose::IDENTITY).size().length());
        Self {
            sides,
            tracker: Tracker::new(&sides[0].shape, &sides[1].shape, query),
            clearance: (min.unwrap_or(0.0) - FORGIVEN * a.min(b).max(SPECK * a.max(b))).max(0.0),
            may_touch: min.is_none_or(|min| min == 0.0),
            last: None,
            frames: 0,
            firsts: [None, None],
            contacts: 0,
            overlaps: 0,
            unfinished: 0,
        }
    }

    /// Moves on to the path's next pose. B turns about the path's own point, wherever `--pose-b` has put it.
    pub fn advance(&mut self, step: Pose) -> Result<Way> {
        let ([a, b], frame) = (self.sides, self.frames);
        self.frames += 1;
        let Some(last) = self.last.replace(step) else { return Ok(Way::default()) };
        let Twist { linear, angular } = Twist::between(last, step);
        let motion = Motion::about(last * b.pose, b.pose.inverse().translation(), linear, angular)?;
        let mut way = Way::default();
        match self.search(Motion::at_rest(a.pose), motion, &mut way) {
            Err(QueryError::Unfinished { clear_until, .. }) => way.unfinished = Some(clear_until),
            outcome => outcome?,
        }
        way.fails = if self.may_touch { way.overlap.is_some() } else { way.contact.is_some() };

        self.contacts += usize::from(way.contact.is_some());
        self.overlaps += usize::from(way.overlap.is_some());
        self.unfinished += usize::from(way.unfinished.is_some());
        for (first, impact) in self.firsts.iter_mut().zip([&way.contact, &way.overlap]).filter(|it| it.0.is_none()) {
            *first = impact.clone().map(|impact| (frame, impact));
        }
        Ok(way)
    }

    fn search(&mut self, a: Motion, b: Motion, way: &mut Way) -> Result<(), QueryError> {
        let Some(contact) = self.tracker.first_contact(a, b, self.clearance)? else { return Ok(()) };
        let rests = self.may_touch && contact.time == 0.0 && contact.gap.state != State::Overlapping;
        way.contact = (!rests).then(|| Box::new(contact));
        if self.may_touch {
            way.overlap = self.tracker.first_overlap(a, b)?.map(Box::new);
            way.contact = way.contact.take().or_else(|| way.overlap.clone());
        }
        Ok(())
    }

    pub fn print_summary(&self, out: &mut Out) {
        let event = if self.may_touch { "in contact" } else { "too close" };
        let mut line = format!(
            "{} between frames, {} {event}",
            text::count(self.frames.saturating_sub(1), "motion"),
            self.contacts
        );
        for (count, state) in [(self.overlaps, "overlapping"), (self.unfinished, "incomplete")] {
            line.extend((count > 0).then(|| format!(", {count} {state}")));
        }
        out.line(line);
        for (first, event) in self.firsts.iter().zip([event, "overlapping"]) {
            let (Some((frame, impact)), [a, b]) = (first, self.sides) else { continue };
            let between = format!("{} and {}", place(a, &impact.gap.feature_a), place(b, &impact.gap.feature_b));
            let moment = moment(*frame, impact.time);
            out.line(format_args!("first {event} at frame {moment}, between {}", text::printable(&between)));
        }
    }
}

/// A time on the way to a frame, counted in frames.
fn moment(frame: usize, time: f64) -> String {
    format!("{:.4}", frame as f64 - 1.0 + time)
}

impl Way {
    pub fn is_complete(&self) -> bool {
        self.unfinished.is_none()
    }

    pub fn write_json(&self, json: &mut Json) {
        let write = |json: &mut Json, impact: &Option<Box<Impact>>| match (impact.as_deref(), self.unfinished) {
            (None, None) => _ = json.value(None::<f64>),
            (None, Some(time)) => _ = json.object(|json| _ = json.member("time", time).member("complete", false)),
            (Some(Impact { time, gap, normal, .. }), _) => {
                json.object(|json| {
                    json.member("time", time).member("normal", normal);
                    json.gap(gap, [gap.feature_a.part(), gap.feature_b.part()], true, gap.distance);
                });
            }
        };
        write(json.key("first_contact"), &self.contact);
        if self.overlap.is_some() || (self.contact.is_some() && self.unfinished.is_some()) {
            write(json.key("first_overlap"), &self.overlap);
        }
    }

    /// The cells under `first_contact,motion_complete`.
    pub fn csv_cells(&self) -> [String; 2] {
        let time = self.contact.as_ref().map(|impact| impact.time).or(self.unfinished);
        [time.map(text::exact).unwrap_or_default(), self.is_complete().to_string()]
    }

    /// The rows of the table, but for what the frame before has said.
    pub fn table_cells(&self, frame: usize) -> Vec<[String; 3]> {
        let contact = self.contact.as_ref().filter(|&contact| Some(contact) != self.overlap.as_ref());
        let events = [(contact, "first contact"), (self.overlap.as_ref(), "first overlap")];
        let rows = events.into_iter().filter_map(|(impact, event)| {
            let impact = impact.filter(|impact| impact.time > 0.0)?;
            Some([moment(frame, impact.time), text::length(impact.gap.distance), event.into()])
        });
        rows.chain(self.unfinished.map(|time| [moment(frame, time), String::new(), "incomplete".into()])).collect()
    }
}
