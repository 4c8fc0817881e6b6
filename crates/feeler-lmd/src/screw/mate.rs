//! Two threads in one pose: how each stands in the coordinates of the other, and which of their tracks come near.

use super::thresholds::{
    ARC_OVER_CHORD, CARRIED_ON, FOOT_TOLERANCES, LEVEL_SLOPES, MAX_OFFSET, MAX_TILT, MAX_WINDOW, SECANT_SQ,
};
use super::track::{ACROSS, ALONG, Kind, LEAD, SLICES, Thread, Track, width};
use crate::enclosure::number::Ball;
use feeler_bvh::Mask;
use feeler_geom::{DMat3, DVec2, DVec3, Frame};
use std::f64::consts::{PI, TAU};

/// What is looked for between two threads.
#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    /// Minima with a gap outside this range are of no interest.
    pub gaps: [f64; 2],
    /// Whether places where they meet are wanted.
    pub crossings: bool,
    /// What rounding adds to the tolerances of the pieces.
    pub noise: f64,
    /// The slope that counts as level.
    pub flat_slope: f64,
    /// The sine of the angle by which a normal may miss its cone.
    pub quasi_slope: f64,
}

/// A vector that is an affine function of the guest's point, in the guest's axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Affine {
    pub matrix: DMat3,
    pub offset: DVec3,
}

/// The guest as the host sees it: turned about the axis, lifted along it, and then displaced a little.
#[derive(Clone, Copy, Debug)]
pub(super) struct View {
    pub turn: f64,
    lift: f64,
    pub displacement: Affine,
    /// The norm of the displacement's matrix, which is about the angle between the axes.
    pub tilt: f64,
    /// The guest's heights that can come near the host, and the largest displacement there.
    pub heights: [f64; 2],
    offset: f64,
}

/// Two threads of about one lead, on about one axis.
#[derive(Clone, Copy, Debug)]
pub struct Mate<'a> {
    pub(super) threads: [&'a Thread; 2],
    /// Of A as the guest, and of B.
    pub(super) views: [View; 2],
    /// Where the frame of each one's screw stands in A.
    pub(super) frames: [Frame; 2],
    pub(super) wanted: Wanted,
    /// Points nearer than this meet.
    pub(super) tolerance: f64,
    /// The largest distance that is of interest.
    reach: f64,
}

/// A track of each thread, in turns that bring them near each other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Match {
    /// Which body is the guest, and the tracks of the guest and the host.
    pub guest: usize,
    pub tracks: [usize; 2],
    pub minima: bool,
    pub crossings: bool,
    /// The guest's angles that are worth a test.
    pub angles: [f64; 2],
    /// What is added to a guest's angle to give the host's, and how far the host's point may be from there.
    pub shift: f64,
    pub swing: f64,
    /// For each level that is worth a test, the host's slices that go with the guest's first.
    pub windows: [[i32; 2]; 3],
    pub depth: usize,
    /// The guest's origin in the host's profile, and the cosine and sine between the two profiles.
    pub origin: DVec2,
    pub turn: DVec2,
    /// W, by which the guest's screw motion exceeds the host's.
    pub misfit: Affine,
    /// Holds the reciprocal of the distance of the guest's points from the host's axis.
    pub per_radius: Ball,
    /// A bound of a common normal's component round the axis.
    pub lead: f64,
    /// What the second order in that component adds to a step in the profile.
    pub curl: f64,
    /// The most by which a distance in the profile exceeds that in space, as a factor.
    pub stretch: f64,
    /// A bound of the guest's velocity, and what the solvers forgive of its product with a normal.
    pub speed: f64,
    pub forgiven: f64,
    /// What the query's angle adds to the slopes of a normal.
    pub quasi: f64,
    pub reach: f64,
}

impl View {
    /// `place` is where the guest's screw stands in the host's.
    fn new([guest, host]: [&Thread; 2], place: &Frame, reach: f64) -> Self {
        let turn = (place.x.y - place.y.x).atan2(place.x.x + place.y.y);
        let (back, lift) = (DMat3::from_rotation_z(-turn), place.origin.z);
        let matrix = back * DMat3::from_cols(place.x, place.y, place.z) - DMat3::IDENTITY;
        let displacement = Affine { matrix, offset: back * place.origin.with_z(0.0) };
        let tilt = matrix.z_axis.length();

        // The displacement is affine, so along the axis it is largest at an end.
        let farthest = guest.heights[0].abs().max(guest.heights[1].abs());
        let beyond = CARRIED_ON * reach + tilt * guest.radii[1] + matrix.z_axis.z.abs() * farthest;
        let heights = [
            (host.heights[0] - lift - beyond).max(guest.heights[0]),
            (host.heights[1] - lift + beyond).min(guest.heights[1]),
        ];
        let [low, high] = heights.map(|z| (matrix.z_axis * z + displacement.offset).length());
        let offset = if heights[0] <= heights[1] { low.max(high) + tilt * guest.radii[1] } else { 0.0 };
        Self { turn, lift, displacement, tilt, heights, offset }
    }

    /// The guest's screw motion, less that of a host with the advance `flow`.
    fn misfit(&self, advance: f64, flow: f64) -> Affine {
        let (Affine { matrix, offset }, spin) =
            (self.displacement, DMat3::from_cols(DVec3::Y, DVec3::NEG_X, DVec3::ZERO));
        Affine {
            matrix: matrix * spin - spin * matrix,
            offset: matrix.z_axis * advance - spin * offset + DVec3::Z * (advance - flow),
        }
    }
}

impl<'a> Mate<'a> {
    /// There is none unless the axes run the same way, and nearly agree beside the radius, as the gaps of interest must.
    pub fn new(threads: [&'a Thread; 2], b_in_a: &Frame, wanted: Wanted) -> Option<Self> {
        let tolerance = FOOT_TOLERANCES * (threads[0].tolerance + threads[1].tolerance + wanted.noise);
        let reach = wanted.gaps[1].max(-wanted.gaps[0]).max(0.0) + tolerance;
        let frames = [threads[0].screw.frame, b_in_a.frame(&threads[1].screw.frame)];
        let place = frames[0].inverse().frame(&frames[1]);
        let views = [View::new(threads, &place.inverse(), reach), View::new([threads[1], threads[0]], &place, reach)];

        let limit = MAX_OFFSET * threads[0].radii[0].min(threads[1].radii[0]);
        let is_near = |view: &View| view.tilt <= MAX_TILT && view.offset <= limit;
        (reach <= limit && views.iter().all(is_near)).then_some(Self {
            threads,
            views,
            frames,
            wanted,
            tolerance,
            reach,
        })
    }

    #[inline(always)]
    pub(super) fn tracks(&self, of: &Match) -> [&'a Track; 2] {
        [&self.threads[of.guest].tracks[of.tracks[0]], &self.threads[1 - of.guest].tracks[of.tracks[1]]]
    }

    /// Lists the pairs of tracks that may hold something.
    pub(super) fn matches(&self, found: &mut Vec<Match>) {
        for (a, first) in self.threads[0].tracks.iter().enumerate() {
            for (b, second) in self.threads[1].tracks.iter().enumerate() {
                let guest = usize::from(second.kind <= first.kind);
                let (tracks, own) = if guest == 1 { ([b, a], second) } else { ([a, b], first) };
                let apart = (first.extent[0] - second.extent[0]).least();
                if own.kind != Kind::Sleeve && apart <= CARRIED_ON * self.reach + self.views[guest].offset {
                    self.match_turns(guest, tracks, found);
                }
            }
        }
    }

    fn match_turns(&self, guest: usize, tracks: [usize; 2], found: &mut Vec<Match>) {
        let (own, host) = (&self.threads[guest].tracks[tracks[0]], &self.threads[1 - guest].tracks[tracks[1]]);
        let (view, wanted, reach) = (&self.views[guest], &self.wanted, self.reach);
        // An angle widens the cones, so that edges may curve either way.
        let minima = match wanted.quasi_slope > 0.0 {
            true => own.mask.has(Mask::CURVED) && host.mask.has(Mask::CURVED),
            false => own.mask.may_hold_minimum(host.mask),
        };
        // Opposite normals make angles with the two axes that add up to half a turn, but for the tilt.
        let apart = (own.normals.low + host.normals.low - PI).max(PI - own.normals.high - host.normals.high);
        let minima = minima && apart <= ARC_OVER_CHORD * view.tilt + PI * (wanted.quasi_slope + wanted.flat_slope);
        let crossings = wanted.crossings && own.mask.may_cross(host.mask);
        if !(minima || crossings) {
            return;
        }

        let [nearest, farthest] = Ball { radius: own.extent[0].radius + view.offset, ..own.extent[0] }.ends();
        let stretch = DVec2::new(1.0, ARC_OVER_CHORD * host.advance / (nearest - reach)).length();
        let carried = if host.kind == Kind::Sleeve { CARRIED_ON * reach } else { reach };
        let range = stretch * (if minima { carried } else { self.tolerance } + view.offset);

        // Only the guest's angles that lie at the host's heights matter.
        let [low, high] = host.heights();
        let beyond = carried + view.offset;
        let heights =
            [(low - view.lift - beyond).max(view.heights[0]), (high - view.lift + beyond).min(view.heights[1])];
        let ends =
            [heights[0] - own.extent[1].ends()[1], heights[1] - own.extent[1].ends()[0]].map(|z| z / own.advance);
        let angles = [ends[0].min(ends[1]).max(own.angles[0]), ends[0].max(ends[1]).min(own.angles[1])];
        if heights[0] > heights[1] || angles[0] > angles[1] {
            return;
        }

        // Each turn that is added to the guest's angles lowers its ζ by a lead.
        let middle = Ball { mid: 0.5 * (angles[0] + angles[1]), radius: 0.5 * (angles[1] - angles[0]) };
        let raised = middle * (own.advance - host.advance) + (view.lift - host.advance * view.turn);
        let above = own.extent[1] + raised - host.extent[1];
        let [first, last] = match host.kind {
            Kind::Sleeve => [0.0; 2],
            _ => (Ball { radius: above.radius + range, ..above } * (TAU * host.advance).recip()).ends(),
        };
        let across = host.profile.across;
        let turn = DVec2::new(own.profile.across.dot(across), own.profile.across.dot(across.perp()));
        for turns in first.ceil() as i32..=last.floor() as i32 {
            let shift = view.turn + TAU * f64::from(turns);
            let origin = own.profile.origin - host.profile.origin + DVec2::Y * (view.lift - host.advance * shift);
            let (origin, slip) =
                (DVec2::new(origin.dot(across.perp()), origin.dot(across)), middle * (own.advance - host.advance));
            let along = own.fields[ALONG] * turn.x + own.fields[ACROSS] * turn.y + slip * across.x + origin.x;
            let off = own.fields[ACROSS] * turn.x - own.fields[ALONG] * turn.y + slip * across.y + origin.y;
            if (along - host.fields[ALONG]).least().max((off - host.fields[ACROSS]).least()) > range {
                continue;
            }

            // A normal is square to the host's own curve, which says how far round the axis a gap leads.
            let lead = match host.kind {
                Kind::Seam | Kind::Face | Kind::Sleeve => host.fields[LEAD].most(),
                Kind::Edge | Kind::Joint => (host.advance.abs() + host.drift) / host.extent[0].ends()[0],
            };
            let quasi = if own.has_quasi || host.has_quasi { SECANT_SQ * wanted.quasi_slope } else { 0.0 };
            let (lead, speed) = ((lead + quasi).min(1.0), farthest + own.advance.abs());
            let aside = (reach * lead + self.tolerance) / nearest;
            let swing = ARC_OVER_CHORD * (aside + view.offset / nearest);

            let depth =
                if host.kind == Kind::Sleeve { own.levels.len() } else { own.levels.len().min(host.levels.len()) };
            found.push(Match {
                guest,
                tracks,
                minima,
                crossings,
                angles: [angles[0].max(host.angles[0] - shift - swing), angles[1].min(host.angles[1] - shift + swing)],
                shift,
                swing,
                windows: [0, 1, 2].map(|level| {
                    [shift - swing, shift + swing + width(level)].map(|end| (end / width(level)).floor() as i32)
                }),
                depth: (1..depth).find(|&level| swing > MAX_WINDOW * width(level)).unwrap_or(depth).min(SLICES.len()),
                origin,
                turn,
                misfit: view.misfit(own.advance, host.flow),
                per_radius: Ball {
                    mid: 0.5 * (1.0 / nearest + 1.0 / farthest),
                    radius: 0.5 * (1.0 / nearest - 1.0 / farthest),
                },
                lead,
                curl: (farthest + host.advance.abs() * aside) * aside * aside,
                stretch,
                speed,
                forgiven: (LEVEL_SLOPES * wanted.flat_slope + quasi) * speed,
                quasi,
                reach,
            });
        }
    }
}
