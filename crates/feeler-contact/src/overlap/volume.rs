//! The common volume, as the integral of the length of the chords over a plane of parallel lines.
//!
//! The plane is a quadtree with one line at a random place in each leaf. A leaf is split while its line, its neighbours'
//! or a seed in it disagree by much, so the lines gather at steps and folds, and spread from the seeds along slivers.
//! The random numbers are the same on every run.

use super::common::{Chord, Common, Member};
use super::seeds::{OBLIQUE, Seeds};
use crate::thresholds::volume::{AIMS, ATTEMPTS, EDGE_ON, ERROR_PER_DOUBT, LEVELS, MAX_LOST, MISSED, SPLIT_SHARE};
use feeler_geom::{Aabb, DVec2, DVec3, Frame, Line, Rng};

#[derive(Clone, Copy)]
struct Cell {
    /// Its lowest corner, in the unit square.
    corner: DVec2,
    level: u8,
    /// The first of four, or 0 for a leaf.
    children: u32,
    /// Where its line passes, and the length of the chords there.
    place: DVec2,
    length: f64,
    /// The length that a seed in it has shown, if that is more.
    peak: f64,
    /// How far the lengths in it and beside it are known to differ.
    spread: f64,
}

impl Cell {
    fn side(&self) -> f64 {
        1.0 / (1u64 << self.level) as f64
    }

    fn area(&self) -> f64 {
        self.side() * self.side()
    }

    /// By how much volume its line may misjudge it.
    fn doubt(&self) -> f64 {
        if self.level < LEVELS[1] { self.area() * self.spread } else { 0.0 }
    }

    /// Which of its children holds a place.
    fn quarter(&self, place: DVec2) -> u32 {
        place.cmpge(self.corner + 0.5 * self.side()).bitmask()
    }
}

struct Quadtree<'a, 'b> {
    common: &'a mut Common<'b>,
    chords: &'a mut Vec<Chord>,
    /// The lines run along z, and the unit square is scaled by `width` from the origin.
    plane: Frame,
    width: f64,
    cells: Vec<Cell>,
    /// For each seed: its leaf, its place, and the length of a chord there.
    marks: Vec<(u32, DVec2, f64)>,
    rng: Rng,
    lines: usize,
    lost: usize,
}

/// The volume, and whether it is as certain as was promised. The chords of all lines are added to the seeds.
pub(super) fn integrate(common: &mut Common<'_>, seeds: &mut Seeds) -> (f64, bool) {
    let Some((plane, width)) = plane_of_lines(common, &seeds.chords) else { return (0.0, true) };
    let shown = seeds.chords.iter().map(|chord| (chord.middle, chord.width));
    let shown = shown.chain(seeds.guides.iter().map(|guide| (guide.point, guide.length)));
    let marks = shown.map(|(point, length)| (0, plane.local_point(point).truncate() / width, length)).collect();
    let (chords, rng) = (&mut seeds.chords, Rng::new(1));
    let mut tree = Quadtree { common, chords, plane, width, cells: Vec::new(), marks, rng, lines: 0, lost: 0 };
    let root = tree.leaf(DVec2::ZERO, 0, 0.0);
    tree.cells.push(root);
    for _ in 0..LEVELS[0] {
        tree.refine(|_| true);
    }

    loop {
        let leaves = || tree.cells.iter().filter(|cell| cell.children == 0);
        let volume = leaves().map(|cell| cell.area() * cell.length).sum::<f64>();
        let error = ERROR_PER_DOUBT * leaves().map(|cell| cell.doubt().powi(2)).sum::<f64>().sqrt();
        let aim = AIMS.iter().find(|(_, lines)| tree.lines < *lines);
        if aim.is_none_or(|(aim, _)| error <= aim * volume) || tree.common.is_spent() {
            let is_tight = tree.lost as f64 <= MAX_LOST * tree.lines as f64;
            return (volume * width * width, is_tight && error <= AIMS[AIMS.len() - 1].0 * volume);
        }
        let worst = leaves().map(Cell::doubt).fold(0.0, f64::max);
        tree.refine(|cell| cell.doubt() >= SPLIT_SHARE * worst);
    }
}

/// A square that the boxes of both shapes cover, across a direction that sees no face of the seeds edge on.
fn plane_of_lines(common: &Common<'_>, chords: &[Chord]) -> Option<(Frame, f64)> {
    let steepness = |direction: &DVec3| {
        let normals = chords.iter().flat_map(|chord| chord.lifts);
        normals.map(|normal| normal.dot(*direction).abs().max(EDGE_ON).recip()).sum::<f64>()
    };
    let direction = OBLIQUE.into_iter().min_by(|a, b| steepness(a).total_cmp(&steepness(b)))?;
    let axes = Frame::from_z_and_x(DVec3::ZERO, direction, OBLIQUE[0].cross(OBLIQUE[1]));
    let seen =
        |members: &Vec<Member<'_>>| members.iter().fold(Aabb::EMPTY, |all, it| all.union(&it.obb.seen_from(&axes)));
    let [a, b] = common.members.each_ref().map(seen);
    let (low, high) = (a.min.max(b.min), a.max.min(b.max));
    let origin = || axes.point(low.with_z(0.5 * (low.z + high.z)));
    low.cmplt(high).all().then(|| (Frame { origin: origin(), ..axes }, (high - low).truncate().max_element()))
}

impl Quadtree<'_, '_> {
    /// A new leaf with its line. If it has no good one, it takes the length `otherwise`.
    fn leaf(&mut self, corner: DVec2, level: u8, otherwise: f64) -> Cell {
        let mut cell =
            Cell { corner, level, children: 0, place: corner, length: otherwise, peak: otherwise, spread: 0.0 };
        self.lines += 1;
        for _ in 0..ATTEMPTS {
            cell.place = corner + cell.side() * DVec2::new(self.rng.range(0.0, 1.0), self.rng.range(0.0, 1.0));
            let origin = self.plane.point((cell.place * self.width).extend(0.0));
            if let Some(chords) = self.common.chords(&Line { origin, direction: self.plane.z }) {
                let length = chords.iter().map(|chord| chord.length).sum();
                self.chords.extend(chords);
                return Cell { length, peak: length, ..cell };
            }
        }
        self.lost += 1;
        cell
    }

    /// Splits the chosen leaves, and compares the new ones with what is in them and beside them.
    fn refine(&mut self, chosen: impl Fn(&Cell) -> bool) {
        let first_new = self.cells.len();
        for index in 0..first_new {
            let parent = self.cells[index];
            if parent.children != 0 || !chosen(&parent) {
                continue;
            }
            self.cells[index].children = self.cells.len() as u32;
            for quarter in 0..4u32 {
                let corner =
                    parent.corner + 0.5 * parent.side() * DVec2::new((quarter & 1).into(), (quarter >> 1).into());
                let child = if quarter == parent.quarter(parent.place) {
                    Cell { corner, level: parent.level + 1, peak: parent.length, spread: 0.0, ..parent }
                } else {
                    self.leaf(corner, parent.level + 1, parent.length)
                };
                self.cells.push(child);
            }
        }

        // A seed speaks for a leaf whose line has missed it, until the leaf is so small that it lies beside the material.
        for (index, place, length) in &mut self.marks {
            let parent = self.cells[*index as usize];
            if parent.children != 0 {
                *index = parent.children + parent.quarter(*place);
                let cell = &mut self.cells[*index as usize];
                if cell.length < MISSED * *length && cell.side() * self.width > MISSED * *length {
                    cell.peak = cell.peak.max(*length);
                    cell.spread = cell.peak - cell.length;
                }
            }
        }

        for index in first_new..self.cells.len() {
            let cell = self.cells[index];
            for (x, y) in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
                let place = cell.corner + cell.side() * (DVec2::new(x.into(), y.into()) + 0.5);
                let Some(other) = self.cell_at(place, cell.level) else { continue };
                let difference = (cell.peak - self.cells[other].length).max(self.cells[other].peak - cell.length);
                for index in [index, other] {
                    self.cells[index].spread = self.cells[index].spread.max(difference);
                }
            }
        }
    }

    /// The smallest cell of at most this level that holds a place.
    fn cell_at(&self, place: DVec2, level: u8) -> Option<usize> {
        if place.min_element() < 0.0 || place.max_element() > 1.0 {
            return None;
        }
        let mut index = 0;
        while let cell = &self.cells[index]
            && cell.children != 0
            && cell.level < level
        {
            index = (cell.children + cell.quarter(place)) as usize;
        }
        Some(index)
    }
}
