//! From two mated threads to sectors, and from a sector to pairs of pieces.

use super::mate::{Match, Mate};
use super::slices::{Block, Left};
use super::thresholds::LEAST_WINDOW;
use super::track::{FINEST, Kind, SLICES, width};
use crate::task::Window;
use fearless_simd::{Level, dispatch};
use feeler_geom::DVec2;
use std::f64::consts::TAU;

/// A pair that runs on through several slices is among the last so many.
const RECENT: usize = 4;

/// An eighth of a turn of two tracks that may hold something.
#[derive(Clone, Copy, Debug)]
pub struct Sector {
    pub(super) pair: usize,
    pub(super) index: i32,
    /// Whether it may hold a minimum.
    pub minima: bool,
    /// Whether the tracks may meet in it.
    pub crossings: bool,
    /// Bounds of the gaps of its minima, and roughly their normal from the host, as ρ and z.
    pub(super) gaps: [f64; 2],
    pub(super) normal: DVec2,
    /// The order in which it is worth solving.
    pub(super) rank: f64,
}

/// A pair of pieces that is left for the solvers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    /// A's leaf and B's.
    pub leaves: [u32; 2],
    /// Whether it may hold a minimum.
    pub minima: bool,
    /// Whether it must be searched for crossings. Two faces are so where a loop between them could turn back round the
    /// axis, and no test that looks for a loop elsewhere may then pass them over.
    pub crossings: bool,
    /// Where on one of them the minima must lie. The depth of a crossing is looked for all over.
    pub window: Option<Window>,
    /// Whether the tests of their boxes and cones could tell no more.
    pub is_sifted: bool,
}

/// Room for the search between two threads, which is kept from frame to frame.
#[derive(Debug, Default)]
pub struct Sieve {
    pub(super) matches: Vec<Match>,
    /// How many tests of eight slices there have been since the sectors were last asked for.
    pub tests: u64,
}

fn bits(mut set: u8) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as i32)?;
        set &= set - 1;
        Some(lowest)
    })
}

#[inline(never)]
fn test(mate: &Mate<'_>, pair: &Match, (level, first): (usize, i32), open: [bool; 2], farthest: f64) -> Left {
    let open = open.map(|open| if open { u8::MAX } else { 0 });
    dispatch!(Level::new(), simd => Block::new(simd, mate, pair, level, first).test(open, farthest))
}

impl Sieve {
    /// Fills `sectors` with all that may hold something, in the order of their tracks.
    pub fn sectors(&mut self, mate: &Mate<'_>, sectors: &mut Vec<Sector>) {
        sectors.clear();
        self.matches.clear();
        mate.matches(&mut self.matches);
        self.tests = 0;

        for (pair, of) in self.matches.iter().enumerate().filter(|(_, of)| of.angles[0] <= of.angles[1]) {
            let ([first, last], host) = (of.angles.map(|angle| (angle / TAU).floor() as i32), mate.tracks(of)[1]);
            for turn in first..=last {
                let left = test(mate, of, (0, 8 * turn), [of.minima, of.crossings], mate.wanted.gaps[1]);
                self.tests += 1;
                sectors.extend(bits(left.minima | left.crossings).map(|bit| {
                    let step = DVec2::from(left.steps.map(|steps| steps[bit as usize])).normalize_or(DVec2::Y);
                    Sector {
                        pair,
                        index: 8 * turn + bit,
                        minima: left.minima >> bit & 1 == 1,
                        crossings: left.crossings >> bit & 1 == 1,
                        gaps: left.gaps.map(|bounds| bounds[bit as usize]),
                        normal: host.profile.along() * step.x + host.profile.across * step.y,
                        rank: 0.0,
                    }
                }));
            }
        }
    }

    /// Adds the pairs of pieces in a sector that may cross, or hold a minimum with a gap of up to `farthest`.
    pub fn candidates(&mut self, mate: &Mate<'_>, sector: &Sector, farthest: f64, found: &mut Vec<Candidate>) {
        let minima = sector.minima && sector.gaps[0] <= farthest + mate.tolerance;
        if minima || sector.crossings {
            let mut descent = Descent { mate, pair: &self.matches[sector.pair], farthest, tests: 0, found };
            descent.open(0, sector.index, [minima, sector.crossings]);
            self.tests += descent.tests;
        }
    }
}

/// The way down through the levels of one pair of tracks.
struct Descent<'a> {
    mate: &'a Mate<'a>,
    pair: &'a Match,
    farthest: f64,
    tests: u64,
    found: &'a mut Vec<Candidate>,
}

impl Descent<'_> {
    /// Goes on with a slice in which minima and crossings are `open`.
    fn open(&mut self, level: usize, index: i32, open: [bool; 2]) {
        if level + 1 == self.pair.depth {
            return self.list(level, [index; 2], open);
        }
        let left = test(self.mate, self.pair, (level + 1, 8 * index), open, self.farthest);
        self.tests += 1;

        let (all, open_in) =
            (left.minima | left.crossings, |set: u8| [left.minima & set != 0, left.crossings & set != 0]);
        if level + 2 < self.pair.depth {
            return bits(all).for_each(|bit| self.open(level + 1, 8 * index + bit, open_in(1 << bit)));
        }

        // At the last level, slices that follow one another are listed together.
        for (first, last) in bits(all & !(all << 1)).zip(bits(all & !(all >> 1))) {
            let run = (u8::MAX << first) & (u8::MAX >> (7 - last));
            self.list(level + 1, [8 * index + first, 8 * index + last], open_in(run));
        }
    }

    /// Lists the pieces of the guest within a run of its slices, each with those of the host that it may face.
    fn list(&mut self, level: usize, [first, last]: [i32; 2], [minima, crossings]: [bool; 2]) {
        let (&Match { shift, swing, guest: own_body, .. }, [guest, host]) = (self.pair, self.mate.tracks(self.pair));
        let [low, high] = [first, last + 1].map(|side| f64::from(side) * width(level));
        let (finer, is_sifted) =
            (SLICES[FINEST] / SLICES[level], level == FINEST && !crossings && host.kind >= Kind::Face);
        for own in guest.strands_within([low, high]) {
            let faced = [own.angles[0].max(low) + shift - swing, own.angles[1].min(high) + shift + swing];
            for other in host.strands_within(faced) {
                // The window is the part of the run that may face the other piece.
                let [from, to] = [other.angles[0] - shift - swing, other.angles[1] - shift + swing]
                    .map(|angle| (angle * width(FINEST).recip()).floor() as i32);
                let slices = [from.max(first * finer), to.min((last + 1) * finer - 1)];
                let window = own.ruler.filter(|_| !crossings).map(|ruler| {
                    let shares = ruler.shares([slices[0].min(slices[1]), slices[1].max(slices[0])]);
                    let shares = [shares[0].clamp(-1.0, 1.0 - LEAST_WINDOW), shares[1].clamp(LEAST_WINDOW - 1.0, 1.0)];
                    Window { of_b: own_body == 1, axis: ruler.axis, shares }
                });
                let leaves = if own_body == 0 { [own.leaf, other.leaf] } else { [other.leaf, own.leaf] };
                self.add(Candidate { leaves, minima, crossings, window, is_sifted });
            }
        }
    }

    fn add(&mut self, next: Candidate) {
        let Some(known) = self.found.iter_mut().rev().take(RECENT).find(|known| known.leaves == next.leaves) else {
            return self.found.push(next);
        };
        let window = known.window.zip(next.window).map(|(first, second)| Window {
            shares: [first.shares[0].min(second.shares[0]), first.shares[1].max(second.shares[1])],
            ..first
        });
        *known = Candidate {
            minima: known.minima | next.minima,
            crossings: known.crossings | next.crossings,
            window,
            is_sifted: known.is_sifted && next.is_sifted,
            ..next
        };
    }
}
