//! `feeler sweep --continuous`: what happens between the frames.

use super::pair::place;
use crate::input::Side;
use crate::output::json::Json;
use crate::output::{Out, text};
use anyhow::Result;
use feeler::{Impact, Motion, Pose, Query, QueryError, Tracker, Twist};

/// A first contact is found to a billionth of the smaller shape's size. The clearance is short of `--min` by this
/// share, so that a motion that keeps exactly that distance passes, as a frame does.
const FORGIVEN: f64 = 1e-8;

/// What the motion that leads to a frame meets.
#[derive(Clone)]
pub enum Way {
    Clear,
    Contact(Box<Impact>),
    /// The budget ran out at this time.
    Unfinished(f64),
}

pub struct Between<'a> {
    sides: &'a [Side; 2],
    tracker: Tracker,
    clearance: f64,
    last: Option<Pose>,
    frames: usize,
    first: Option<(usize, Box<Impact>)>,
    contacts: usize,
    unfinished: usize,
}

impl<'a> Between<'a> {
    pub fn new(sides: &'a [Side; 2], query: Query, min: Option<f64>) -> Self {
        let [a, b] = sides.each_ref().map(|side| side.shape.rough_box(Pose::IDENTITY).size().length());
        Self {
            sides,
            tracker: Tracker::new(&sides[0].shape, &sides[1].shape, query),
            clearance: (min.unwrap_or(0.0) - FORGIVEN * a.min(b).max(1e-3 * a.max(b))).max(0.0),
            last: None,
            frames: 0,
            first: None,
            contacts: 0,
            unfinished: 0,
        }
    }

    /// Moves on to the path's next pose. B turns about the path's own point, wherever `--pose-b` has put it.
    pub fn advance(&mut self, step: Pose) -> Result<Way> {
        let ([a, b], frame) = (self.sides, self.frames);
        self.frames += 1;
        let Some(last) = self.last.replace(step) else { return Ok(Way::Clear) };
        let Twist { linear, angular } = Twist::between(last, step);
        let motion = Motion::about(last * b.pose, b.pose.inverse().translation(), linear, angular)?;
        Ok(match self.tracker.first_contact(Motion::at_rest(a.pose), motion, self.clearance) {
            Ok(None) => Way::Clear,
            Ok(Some(impact)) => {
                self.contacts += 1;
                self.first.get_or_insert_with(|| (frame, Box::new(impact.clone())));
                Way::Contact(Box::new(impact))
            }
            Err(QueryError::Unfinished { clear_until, .. }) => {
                self.unfinished += 1;
                Way::Unfinished(clear_until)
            }
            Err(error) => return Err(error.into()),
        })
    }

    pub fn print_summary(&self, out: &mut Out) {
        let (motions, event) =
            (self.frames.saturating_sub(1), if self.clearance > 0.0 { "too close" } else { "in contact" });
        let unfinished = if self.unfinished > 0 { format!(", {} incomplete", self.unfinished) } else { String::new() };
        out.line(format_args!(
            "{} between frames, {} {event}{unfinished}",
            text::count(motions, "motion"),
            self.contacts
        ));
        if let Some((frame, impact)) = &self.first {
            let [a, b] = self.sides;
            let between = format!("{} and {}", place(a, &impact.gap.feature_a), place(b, &impact.gap.feature_b));
            out.line(format_args!(
                "first {event} at frame {}, between {}",
                moment(*frame, impact.time),
                text::printable(&between)
            ));
        }
    }
}

/// A time on the way to a frame, counted in frames.
fn moment(frame: usize, time: f64) -> String {
    format!("{:.4}", frame as f64 - 1.0 + time)
}

impl Way {
    pub fn write_json(&self, json: &mut Json) {
        json.key("first_contact");
        match self {
            Self::Clear => json.value(None::<f64>),
            Self::Unfinished(time) => json.object(|json| _ = json.member("time", time).member("complete", false)),
            Self::Contact(impact) => json.object(|json| {
                let Impact { time, gap, normal, .. } = &**impact;
                json.member("time", time).member("normal", normal);
                json.gap(gap, [gap.feature_a.part(), gap.feature_b.part()], true, gap.distance);
            }),
        };
    }

    /// The cells under `first_contact,motion_complete`.
    pub fn csv_cells(&self) -> [String; 2] {
        match self {
            Self::Clear => [String::new(), true.to_string()],
            Self::Contact(impact) => [text::exact(impact.time), true.to_string()],
            Self::Unfinished(time) => [text::exact(*time), false.to_string()],
        }
    }

    /// A row of the table, unless the frame before has said it all.
    pub fn table_cells(&self, frame: usize) -> Option<[String; 3]> {
        match self {
            Self::Contact(impact) if impact.time > 0.0 => {
                Some([moment(frame, impact.time), text::length(impact.gap.distance), "first contact".into()])
            }
            Self::Unfinished(time) => Some([moment(frame, *time), String::new(), "incomplete".into()]),
            _ => None,
        }
    }
}
