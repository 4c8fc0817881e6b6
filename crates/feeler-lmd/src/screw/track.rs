//! A thread as tracks, each with bounds of its pieces over equal slices of the angle round the axis.
//!
//! Primes are derivatives by that angle along a curve of the piece: an edge itself, or a parameter line of a patch. The
//! *drift* `δ = (ρ', ζ')` is what such a curve does besides following the screw.

use super::intervals::Intervals;
use super::motion::Screw;
use crate::enclosure::number::Ball;
use fearless_simd::{f64x8, prelude::*};
use feeler_bvh::Mask;
use feeler_geom::{DVec2, NormalCone};
use std::f64::consts::TAU;

/// The slices of a turn at each level. Each slice has eight below it.
pub(super) const SLICES: [i32; 3] = [8, 64, 512];
pub(super) const FINEST: usize = 2;

/// The angle of one slice.
#[inline(always)]
pub(super) fn width(level: usize) -> f64 {
    TAU / f64::from(SLICES[level])
}

/// The fields of a slice. The first two are its place in the track's [`Profile`].
pub(super) const ALONG: usize = 0;
pub(super) const ACROSS: usize = 1;
/// On a face, δ and δ' along the unit normal. On an edge, their components across the profile.
pub(super) const DRIFT: usize = 2;
pub(super) const BEND: usize = 3;
/// On a face, the normal's components along the profile and round the axis, where that across the profile is 1.
pub(super) const SLOPE: usize = 4;
pub(super) const LEAD: usize = 5;
/// On an edge, the components of δ and δ' along the profile.
pub(super) const DRIFT_ALONG: usize = 4;
pub(super) const BEND_ALONG: usize = 5;

pub(super) type Fields = [Ball; 6];

/// Of two tracks, the earlier kind is the guest, which is placed in the coordinates of the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// Vertices, and edges that run across the thread. Their drift is a bound of `n · V` over their normal cones.
    Joint,
    Edge,
    /// Edges that run across the thread between faces that are nearly tangent. They have the fields of a face.
    Seam,
    Face,
    /// A plane, cylinder or cone about the axis, which is the same at every angle. Its ζ is z itself.
    Sleeve,
}

impl Kind {
    /// Whether its slices have the fields of a face.
    #[inline(always)]
    pub fn has_normals(self) -> bool {
        self >= Self::Seam
    }
}

/// Axes in the plane of ρ and ζ that lie along a track's pieces.
#[derive(Clone, Copy, Debug)]
pub(super) struct Profile {
    pub origin: DVec2,
    /// A unit vector: on a face, near its outward normals.
    pub across: DVec2,
}

impl Profile {
    #[inline(always)]
    pub fn along(&self) -> DVec2 {
        self.across.perp()
    }

    /// Bounds of ρ and ζ over a box.
    pub fn extent(&self, [along, across]: [Ball; 2]) -> [Ball; 2] {
        [0, 1].map(|k| along * self.along()[k] + across * self.across[k] + self.origin[k])
    }
}

/// A piece, with the angles that it spans. They count on from turn to turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strand {
    pub leaf: u32,
    pub angles: [f64; 2],
    pub ruler: Option<Ruler>,
}

/// Turns an angle into the parameter of a piece that runs along the screw, as a share from -1 to 1, give or take `slop`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ruler {
    pub axis: u8,
    pub middle: f64,
    pub rate: f64,
    pub slop: f64,
}

impl Ruler {
    /// Holds the shares at all angles from one of the finest slices to another.
    #[inline]
    pub fn shares(&self, [first, last]: [i32; 2]) -> [f64; 2] {
        let [a, b] = [first, last + 1].map(|side| (f64::from(side) * width(FINEST) - self.middle) * self.rate);
        [a.min(b) - self.slop, a.max(b) + self.slop]
    }

    /// Makes the shares of a slice hold these.
    pub fn cover(&mut self, slice: i32, [low, high]: [f64; 2]) {
        let [from, to] = self.shares([slice; 2]);
        self.slop += (from - low).max(high - to).max(0.0);
    }
}

/// The slices of one level. For each field it holds a run of lower bounds and one of negated upper bounds, so that a
/// union is a minimum. A slice without a piece is infinite in both.
#[derive(Debug)]
pub(super) struct Level {
    /// The index of the first slice of each run. A run begins and ends with eight empty ones.
    first: i32,
    length: usize,
    runs: Vec<f64>,
}

impl Level {
    /// From slices that are `finer` times as fine, of which there is at least one.
    pub fn new(slices: &[(i32, Fields)], finer: i32) -> Self {
        let indices = || slices.iter().map(|slice| slice.0.div_euclid(finer));
        let (first, last) = indices().fold((i32::MAX, i32::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let (first, length) = (first - 8, (last - first) as usize + 17);
        let mut runs = vec![f64::INFINITY; 12 * length];
        for (index, (_, fields)) in indices().zip(slices) {
            for (run, bound) in fields.iter().flat_map(|ball| [ball.ends()[0], -ball.ends()[1]]).enumerate() {
                let stored = &mut runs[run * length + (index - first) as usize];
                *stored = stored.min(bound);
            }
        }
        Self { first, length, runs }
    }

    /// Lane k holds a field over the slices from `from + k` to `to + k`. Without any, its radius is minus infinity.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, field: usize, [from, to]: [i32; 2]) -> Intervals<S> {
        let (lows, highs) = self.runs[2 * field * self.length..].split_at(self.length);
        let [mut low, mut high] = [f64x8::splat(simd, f64::INFINITY); 2];
        for start in
            (from - self.first).max(0) as usize..(to - self.first + 1).clamp(0, self.length as i32 - 7) as usize
        {
            low = low.min(f64x8::from_slice(simd, &lows[start..][..8]));
            high = high.min(f64x8::from_slice(simd, &highs[start..][..8]));
        }
        Intervals::between(low, -high)
    }
}

/// Pieces of one kind that follow one helix, or one edge that drifts through the profile.
#[derive(Debug)]
pub(super) struct Track {
    pub kind: Kind,
    pub mask: Mask,
    /// Whether a query's angle gives it contacts at which the gap changes along the screw: on a joint, a seam or a circle.
    pub has_quasi: bool,
    /// A band about the axis that holds its outward normals.
    pub normals: NormalCone,
    pub profile: Profile,
    /// The h of its coordinate ζ, and the h of the motion from which it drifts. They differ only on a cylinder.
    pub advance: f64,
    pub flow: f64,
    /// Each field over all slices.
    pub fields: Fields,
    /// Bounds of ρ and of ζ.
    pub extent: [Ball; 2],
    /// A bound of the length of δ.
    pub drift: f64,
    /// In the order of their first angles.
    pub strands: Vec<Strand>,
    /// The angles of all strands.
    pub angles: [f64; 2],
    /// For equal steps of those angles, the first strand that has not ended before, and how many steps make a radian.
    pub index: Vec<u32>,
    pub steps: f64,
    /// The coarsest first. A sleeve has none.
    pub levels: Vec<Level>,
}

impl Track {
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, level: usize, field: usize, slices: [i32; 2]) -> Intervals<S> {
        match self.levels.get(level) {
            Some(level) => level.read(simd, field, slices),
            None => Intervals::splat(simd, self.fields[field]),
        }
    }

    /// The strands that reach into a range of angles.
    #[inline]
    pub fn strands_within(&self, [low, high]: [f64; 2]) -> impl Iterator<Item = &Strand> {
        let first = self.index[(((low - self.angles[0]) * self.steps) as usize).min(self.index.len() - 1)] as usize;
        let begun = self.strands[first..].iter().take_while(move |strand| strand.angles[0] <= high);
        begun.filter(move |strand| strand.angles[1] >= low)
    }

    /// Bounds of z.
    pub fn heights(&self) -> [f64; 2] {
        let (rises, [low, high]) = (self.angles.map(|angle| angle * self.advance), self.extent[1].ends());
        [low + rises[0].min(rises[1]), high + rises[0].max(rises[1])]
    }
}

/// The pieces of a solid that follow one screw, with the faces of revolution beside them.
#[derive(Debug)]
pub struct Thread {
    pub(super) screw: Screw,
    pub(super) tracks: Vec<Track>,
    /// Bounds of z over all tracks.
    pub(super) heights: [f64; 2],
    /// Bounds of ρ over all but the sleeves.
    pub(super) radii: [f64; 2],
    /// The largest of its pieces'.
    pub(super) tolerance: f64,
}

impl Thread {
    /// The bytes that it holds on the heap.
    pub fn memory(&self) -> usize {
        let levels = |track: &Track| track.levels.iter().map(|level| size_of_val(&level.runs[..])).sum::<usize>();
        self.tracks.iter().map(|track| size_of_val(track) + size_of_val(&track.strands[..]) + levels(track)).sum()
    }
}
