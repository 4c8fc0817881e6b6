//! Under an accuracy, which sectors need no search because a contact that has been found speaks for them.
//!
//! A contact speaks for a sector if the gaps of all its minima are within the accuracy of the contact's own, their normals
//! are near the contact's, and they lie on the same side of the axis, within half of the engagement. So a level flank is
//! spanned by a ring of contacts at each end, and the distance is overstated by no more than the accuracy.

use super::mate::Mate;
use super::sieve::{Sector, Sieve};
use super::thresholds::{COVERED_COS, COVERED_NORMAL};
use super::track::{Kind, width};
use feeler_geom::{DVec2, DVec3};

/// A contact in the coordinates of one thread.
#[derive(Clone, Copy, Debug)]
struct Speaker {
    gap: f64,
    height: f64,
    /// The unit vector that leads out from the axis.
    spoke: DVec2,
    /// The ρ and z of the normal that leads to this thread.
    normal: DVec2,
}

/// The contacts of one frame, and what the last frame says of where they are.
#[derive(Debug, Default)]
pub struct Cover {
    /// As A's thread sees them, and as B's does.
    speakers: [Vec<Speaker>; 2],
    /// The guests and the tracks of the pairs that have held a contact.
    fruitful: Vec<(usize, [usize; 2])>,
}

impl Sector {
    /// Its angle and its height in the guest's coordinates.
    fn middle(&self, mate: &Mate<'_>, sieve: &Sieve) -> (f64, f64) {
        let (guest, angle) = (mate.tracks(&sieve.matches[self.pair])[0], (f64::from(self.index) + 0.5) * width(0));
        (angle, guest.extent[1].mid + guest.advance * angle)
    }
}

impl Cover {
    /// Starts a frame, and puts first the sectors that will speak for most others. Those are of the pairs of tracks that
    /// had contacts in the last frame, or else of edges against faces, from the ends of the engagement inwards.
    pub fn begin(&mut self, mate: &Mate<'_>, sieve: &Sieve, sectors: &mut [Sector]) {
        for run in sectors.chunk_by_mut(|a, b| a.pair == b.pair) {
            let pair = &sieve.matches[run[0].pair];
            let ([guest, host], [low, high]) = (mate.tracks(pair), mate.views[pair.guest].heights);
            let class = match guest.kind == Kind::Edge && host.kind >= Kind::Face {
                true if self.fruitful.contains(&(pair.guest, pair.tracks)) => 0.0,
                true => 1.0,
                false => 2.0,
            };
            for sector in run {
                sector.rank = class - (sector.middle(mate, sieve).1 - 0.5 * (low + high)).abs() / (high - low);
            }
        }
        sectors.sort_unstable_by(|a, b| a.rank.total_cmp(&b.rank));
        self.speakers.iter_mut().for_each(Vec::clear);
        self.fruitful.clear();
    }

    /// Takes a contact that a sector has held: its gap, its point and its normal, in A's frame.
    pub fn add(&mut self, mate: &Mate<'_>, sieve: &Sieve, sector: &Sector, (gap, point, normal): (f64, DVec3, DVec3)) {
        for (body, frame) in mate.frames.iter().enumerate() {
            let (point, normal) =
                (frame.local_point(point), frame.local_vector(if body == 1 { normal } else { -normal }));
            let spoke = point.truncate().normalize_or_zero();
            let normal = DVec2::new(normal.truncate().dot(spoke), normal.z).normalize_or_zero();
            self.speakers[body].push(Speaker { gap, height: point.z, spoke, normal });
        }
        let pair = &sieve.matches[sector.pair];
        if !self.fruitful.contains(&(pair.guest, pair.tracks)) {
            self.fruitful.push((pair.guest, pair.tracks));
        }
    }

    /// Whether a contact speaks for all minima of the sector.
    pub fn has(&self, mate: &Mate<'_>, sieve: &Sieve, sector: &Sector, accuracy: f64) -> bool {
        /// The cosine and the sine of half a sector.
        const HALF: DVec2 = DVec2::new(0.923_879_532_511_286_7, 0.382_683_432_365_089_8);
        const FIRST_HALF_TURN: [DVec2; 4] =
            [HALF, DVec2::new(HALF.y, HALF.x), DVec2::new(-HALF.y, HALF.x), DVec2::new(-HALF.x, HALF.y)];

        let (guest, [low, high]) =
            (sieve.matches[sector.pair].guest, [sector.gaps[1] - accuracy, sector.gaps[0] + accuracy]);
        let spoke = FIRST_HALF_TURN[(sector.index & 3) as usize] * if sector.index & 4 == 0 { 1.0 } else { -1.0 };
        let (height, [first, last]) = (sector.middle(mate, sieve).1, mate.views[guest].heights);
        low <= high
            && self.speakers[guest].iter().any(|speaker| {
                (speaker.spoke.dot(spoke) >= COVERED_COS)
                    & (speaker.normal.dot(sector.normal) >= COVERED_NORMAL)
                    & ((speaker.height - height).abs() <= 0.5 * (last - first))
                    & (low <= speaker.gap)
                    & (speaker.gap <= high)
            })
    }
}
