//! `--measure`: the size of an overlap.

use crate::output::json::Json;
use crate::output::text;
use anyhow::Result;
use feeler::{Gap, Overlap, Penetration, Pose, Query, QueryError, Shape, State, Tracker};

/// The columns that [`Size::csv_cells`] fills.
pub const CSV_HEADER: &str = ",volume,thickness,depth,dx,dy,dz";

/// What was measured of an overlap. A part is missing if its search ran out of its budget.
#[derive(Clone, Copy)]
pub struct Size {
    overlap: Option<Overlap>,
    penetration: Option<Penetration>,
}

fn within_budget<T>(found: Result<Option<T>, QueryError>) -> Result<Option<T>> {
    match found {
        Err(QueryError::Incomplete { .. }) => Ok(None),
        found => Ok(found?),
    }
}

impl Size {
    /// Measures two shapes if their gap says that they overlap.
    pub fn of(gap: &Gap, [a, b]: [&Shape; 2], [pose_a, pose_b]: [Pose; 2], query: Query) -> Result<Option<Self>> {
        if gap.state != State::Overlapping {
            return Ok(None);
        }
        let mut tracker = Tracker::new(a, b, query);
        let overlap = within_budget(tracker.overlap(pose_a, pose_b))?;
        Ok(Some(Self { overlap, penetration: within_budget(tracker.penetration(pose_a, pose_b))? }))
    }

    pub fn is_complete(&self) -> bool {
        self.overlap.is_some_and(|overlap| overlap.complete) && self.penetration.is_some()
    }

    fn depth(&self) -> Option<f64> {
        self.penetration.map(|penetration| penetration.depth)
    }

    /// The members that follow those of the gap, which may have given the depth already.
    pub fn write_json(&self, gap: &Gap, json: &mut Json) {
        if gap.depth.is_none() {
            json.member("depth", self.depth());
        }
        json.member("direction", self.penetration.map(|penetration| penetration.direction));
        json.member("volume", self.overlap.map(|overlap| overlap.volume));
        json.member("thickness", self.overlap.map(|overlap| overlap.thickness));
        json.member("measured", self.is_complete());
    }

    /// They are empty where there is no overlap.
    pub fn csv_cells(size: Option<&Self>) -> [String; 6] {
        let (overlap, way) = size.map_or((None, None), |size| (size.overlap, size.penetration));
        let [x, y, z] = [0, 1, 2].map(|axis| way.map(|way| way.direction[axis]));
        let numbers = [overlap.map(|it| it.volume), overlap.map(|it| it.thickness), way.map(|it| it.depth), x, y, z];
        numbers.map(|number| number.map(text::exact).unwrap_or_default())
    }

    /// Names and values for a table, with lengths in `unit`.
    pub fn facts(&self, unit: &str) -> Vec<(&'static str, String)> {
        let length = |value| text::with_unit(text::length(value), unit);
        let mut facts = Vec::new();
        if let Some(Overlap { volume, thickness, .. }) = self.overlap {
            let cubed = if unit.is_empty() { String::new() } else { format!("{unit}³") };
            facts.extend([("volume", text::with_unit(text::length(volume), &cubed)), ("thickness", length(thickness))]);
        }
        if let Some(Penetration { depth, direction, .. }) = self.penetration {
            facts.extend([("depth", length(depth)), ("direction", text::point(direction, 6))]);
        }
        facts.extend((!self.is_complete()).then(|| ("measure", "incomplete".to_owned())));
        facts
    }
}
