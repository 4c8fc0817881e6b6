//! Cells over a face's window. Each knows whether one point of it is in the polygon, and which bands pass through it.

use super::region::{GENERIC, Region, Window};
use super::segment::Segment;
use crate::thresholds::{CELL_SLACK, MAX_CELLS, MAX_GRID_ASPECT};
use feeler_geom::DVec2;

#[derive(Debug)]
pub(super) struct Grid {
    /// The copies of the outline's segments that meet the window.
    pub segments: Vec<Segment>,
    low: DVec2,
    cell_size: DVec2,
    cells_per_unit: DVec2,
    counts: [usize; 2],
    /// For each cell and one more: twice its first place in `members`, plus 1 if its anchor is in the polygon.
    cells: Vec<u32>,
    members: Vec<u32>,
}

/// One cell of a grid.
pub(super) struct Cell<'a> {
    pub anchor: DVec2,
    pub anchor_inside: bool,
    /// Indices of segments.
    pub members: &'a [u32],
}

impl Grid {
    pub fn new(region: &Region, segments: Vec<Segment>, window: &Window, cells_per_segment: f64) -> Self {
        let size = (window.high - window.low).max(DVec2::splat(f64::MIN_POSITIVE.sqrt()));
        // A border that runs mostly one way is best cut across that way.
        let travel = segments.iter().fold(DVec2::splat(0.5), |sum, segment| sum + (segment.b - segment.a).abs() / size);
        let total = (cells_per_segment * segments.len() as f64).clamp(1.0, MAX_CELLS);
        let columns = (total * (travel.y / travel.x).clamp(MAX_GRID_ASPECT.recip(), MAX_GRID_ASPECT)).sqrt().ceil();
        let counts = [columns as usize, (total / columns).ceil() as usize];
        let cell_size = size / DVec2::new(counts[0] as f64, counts[1] as f64);
        let (cells, members) = (Vec::new(), Vec::new());
        let mut grid =
            Self { segments, low: window.low, cell_size, cells_per_unit: cell_size.recip(), counts, cells, members };
        grid.list_members();
        grid.classify_anchors(region.holds(grid.anchor([0, 0])));
        grid
    }

    #[inline]
    fn index_along(&self, axis: usize, at: f64) -> usize {
        (((at - self.low[axis]) * self.cells_per_unit[axis]) as i32).clamp(0, self.counts[axis] as i32 - 1) as usize
    }

    #[inline]
    pub fn index(&self, uv: DVec2) -> [usize; 2] {
        [self.index_along(0, uv.x), self.index_along(1, uv.y)]
    }

    #[inline]
    fn anchor(&self, [column, row]: [usize; 2]) -> DVec2 {
        self.low + (DVec2::new(column as i32 as f64, row as i32 as f64) + GENERIC) * self.cell_size
    }

    #[inline]
    pub fn cell(&self, index: [usize; 2]) -> Cell<'_> {
        let at = index[1] * self.counts[0] + index[0];
        let (this, next) = (self.cells[at] as usize, self.cells[at + 1] as usize);
        Cell { anchor: self.anchor(index), anchor_inside: this % 2 == 1, members: &self.members[this / 2..next / 2] }
    }

    /// Calls `visit` with each cell that the segment's band may meet.
    fn cover(&self, segment: &Segment, mut visit: impl FnMut(usize)) {
        let slack = CELL_SLACK * self.cell_size;
        let ([low, high], chord) = (segment.extent(), segment.b - segment.a);
        for row in self.index_along(1, low.y - slack.y)..=self.index_along(1, high.y + slack.y) {
            let (mut from, mut to) = (low.x, high.x);
            if chord.y.abs() > slack.y {
                let [below, above] = [-CELL_SLACK, 1.0 + CELL_SLACK].map(|side| {
                    segment.a.x
                        + (self.low.y + (row as f64 + side) * self.cell_size.y - segment.a.y) * chord.x / chord.y
                });
                let half = segment.width / chord.y.abs();
                (from, to) = (from.max(below.min(above) - half), to.min(below.max(above) + half));
            }
            for column in self.index_along(0, from - slack.x)..=self.index_along(0, to + slack.x) {
                visit(row * self.counts[0] + column);
            }
        }
    }

    fn list_members(&mut self) {
        let mut ends = vec![0u32; self.counts[0] * self.counts[1] + 1];
        self.segments.iter().for_each(|segment| self.cover(segment, |cell| ends[cell] += 1));
        (1..ends.len()).for_each(|cell| ends[cell] += ends[cell - 1]);
        let mut members = vec![0; ends[ends.len() - 1] as usize];
        for (index, segment) in self.segments.iter().enumerate() {
            self.cover(segment, |cell| {
                ends[cell] -= 1;
                members[ends[cell] as usize] = index as u32;
            });
        }
        ends.iter_mut().for_each(|start| *start *= 2);
        (self.cells, self.members) = (ends, members);
    }

    /// Counts crossings up the first column of anchors, then along each row.
    fn classify_anchors(&mut self, first_inside: bool) {
        let ([columns, rows], first) = (self.counts, self.anchor([0, 0]));
        let mut cells = std::mem::take(&mut self.cells);
        // The first anchor past a crossing, unless that is the very first or there is none.
        let past = |axis: usize, at: f64| {
            let steps = ((at - first[axis]) * self.cells_per_unit[axis]).ceil();
            (steps >= 1.0 && steps < self.counts[axis] as f64).then_some(steps as usize)
        };
        for segment in &self.segments {
            if let Some(row) = segment.crossing(0, first.x).and_then(|v| past(1, v)) {
                cells[row * columns] ^= 1;
            }
            for row in self.index(segment.a.min(segment.b))[1]..=self.index(segment.a.max(segment.b))[1] {
                if let Some(column) = segment.crossing(1, self.anchor([0, row]).y).and_then(|u| past(0, u)) {
                    cells[row * columns + column] ^= 1;
                }
            }
        }
        cells[0] ^= u32::from(first_inside);
        for at in 1..rows * columns {
            cells[at] ^= cells[if at % columns == 0 { at - columns } else { at - 1 }] & 1;
        }
        self.cells = cells;
    }
}
