//! Fins of no thickness whose two sides share their edges.
//!
//! The face at the end of such a fin runs out along an edge and back. Taken as it stands, that edge is a seam, with the
//! face on both sides of it, and so has no normal but the face's. With an edge for each side of the fin, it is convex.

use super::draft::Draft;
use crate::raw::RawUse;

/// Where a loop has a use of an edge: the face, the loop, and the place in that.
type Slot = [usize; 3];

/// The places at which a loop runs out along an edge and back, with nothing but such trips in between. A loop that does
/// nothing else has none.
fn round_trips(uses: &[RawUse]) -> Vec<[usize; 2]> {
    let undoes = |a: usize, b: usize| uses[a].edge == uses[b].edge && uses[a].forward != uses[b].forward;
    let (mut open, mut trips) = (Vec::new(), Vec::new());
    for at in 0..uses.len() {
        match open.pop_if(|last| undoes(*last, at)) {
            Some(out) => trips.push([out, at]),
            None => open.push(at),
        }
    }

    // The loop may start in the middle of a trip.
    let mut rest = &open[..];
    while let &[first, ref between @ .., last] = rest
        && undoes(first, last)
    {
        trips.push([last, first]);
        rest = between;
    }
    if rest.is_empty() { Vec::new() } else { trips }
}

impl Draft {
    /// Makes two edges of each that one face runs out and back along, and that two other faces end at.
    pub fn part_fins(&mut self) {
        let mut slots: Vec<Vec<Slot>> = vec![Vec::new(); self.edges.len()];
        let mut trips: Vec<[Slot; 2]> = Vec::new();
        for (face, own) in self.faces.iter().enumerate() {
            for (bound, uses) in own.loops.iter().enumerate() {
                uses.iter().enumerate().for_each(|(at, used)| slots[used.edge].push([face, bound, at]));
                trips.extend(round_trips(uses).into_iter().map(|trip| trip.map(|at| [face, bound, at])));
            }
        }

        for [out, back] in trips {
            let used = |[face, bound, at]: Slot| self.faces[face].loops[bound][at];
            let RawUse { edge, forward } = used(back);
            let others: Vec<Slot> = slots[edge].iter().copied().filter(|slot| slot[0] != out[0]).collect();
            let (&[first, second], 4) = (&others[..], slots[edge].len()) else { continue };
            if first[0] == second[0] {
                continue;
            }

            // Neighbours run along their edge in opposite senses.
            let partner = if used(first).forward == forward { second } else { first };
            for [face, bound, at] in [back, partner] {
                self.faces[face].loops[bound][at].edge = self.edges.len();
            }
            self.edges.push(self.edges[edge].clone());
        }
    }
}
