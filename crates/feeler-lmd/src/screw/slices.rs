//! The tests of eight slices of a guest's track against the slices of the host's that they may face.
//!
//! The host's point is p and the guest's is `q = p + g n`. Vectors are taken along the spoke at p, round the axis and
//! along it. Both points follow curves of their pieces, whose velocities differ from those of one rigid motion by
//! `Δ = W + δ(q) - δ(p)`. With that, half the squared distance has the derivatives `g n · Δ` and `|Δ|² + g n · Δ'`.

use super::intervals::{Intervals, above};
use super::mate::{Affine, Match, Mate, View};
use super::thresholds::{ARC_OVER_CHORD, MAX_LENGTHS};
use super::track::{ACROSS, ALONG, BEND, BEND_ALONG, DRIFT, DRIFT_ALONG, Kind, LEAD, SLICES, SLOPE, Track, width};
use crate::enclosure::number::{Ball, Number, Radius, Vector};
use fearless_simd::{f64x8, prelude::*};
use feeler_geom::{DMat3, DVec2, DVec3};
use std::sync::LazyLock;

/// For each level, the cosines and the sines of the middles of the slices of one turn.
static SPOKES: LazyLock<[[Vec<f64>; 2]; 3]> = LazyLock::new(|| {
    let middles = |level: usize| (0..SLICES[level]).map(move |index| (f64::from(index) + 0.5) * width(level));
    [0, 1, 2].map(|level| [middles(level).map(f64::cos).collect(), middles(level).map(f64::sin).collect()])
});

/// What the tests leave of eight slices, one in each bit or lane.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Left {
    pub minima: u8,
    pub crossings: u8,
    /// The lower and the upper bounds of the gaps of those minima.
    pub gaps: [[f64; 8]; 2],
    /// Where the host is no face, the middle of the step to the guest, along and across its profile.
    pub steps: [[f64; 8]; 2],
}

/// Eight slices of the guest that follow one another.
pub(super) struct Block<'a, S: Simd> {
    simd: S,
    mate: &'a Mate<'a>,
    pair: &'a Match,
    view: &'a View,
    guest: &'a Track,
    host: &'a Track,
    level: usize,
    first: i32,
    /// The cosine and sine of their middles, a point of each there, and how far from that the rest of it is.
    spoke: [f64x8<S>; 2],
    centre: Vector<f64x8<S>>,
    extent: f64x8<S>,
    /// Their angles, and their places along and across the guest's profile.
    angles: Intervals<S>,
    place: [Intervals<S>; 2],
}

/// The normals of a face, scaled to 1 across its profile, and the factor that makes them unit vectors.
#[derive(Clone, Copy)]
struct Normals<S: Simd> {
    slope: Intervals<S>,
    lead: Intervals<S>,
    unit: Intervals<S>,
}

impl<'a, S: Simd> Block<'a, S> {
    /// `first` is a multiple of eight.
    #[inline(always)]
    pub fn new(simd: S, mate: &'a Mate<'a>, pair: &'a Match, level: usize, first: i32) -> Self {
        let ([guest, host], step) = (mate.tracks(pair), width(level));
        let place = [guest.read(simd, level, ALONG, [first; 2]), guest.read(simd, level, ACROSS, [first; 2])];
        let middles = (f64x8::load_array(simd, [0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]) + f64::from(first)) * step;
        let (start, [cosines, sines]) = ((first & (SLICES[level] - 1)) as usize, &SPOKES[level]);
        let spoke = [f64x8::from_slice(simd, &cosines[start..][..8]), f64x8::from_slice(simd, &sines[start..][..8])];

        let (origin, along, across) = (guest.profile.origin, guest.profile.along(), guest.profile.across);
        let rho = place[0].mid * along.x + place[1].mid * across.x + origin.x;
        let z = place[0].mid * along.y + place[1].mid * across.y + origin.y + middles * guest.advance;
        Self {
            simd,
            mate,
            pair,
            view: &mate.views[pair.guest],
            guest,
            host,
            level,
            first,
            spoke,
            centre: Vector { x: rho * spoke[0], y: rho * spoke[1], z },
            extent: place[0].radius + place[1].radius + 0.5 * step * pair.speed,
            angles: Intervals { mid: middles, radius: f64x8::splat(simd, 0.5 * step) },
            place,
        }
    }

    #[inline(always)]
    fn own(&self, field: usize) -> Intervals<S> {
        self.guest.read(self.simd, self.level, field, [self.first; 2])
    }

    #[inline(always)]
    fn faced(&self, field: usize) -> Intervals<S> {
        let [from, to] = self.pair.windows[self.level];
        self.host.read(self.simd, self.level, field, [self.first + from, self.first + to])
    }

    /// Holds a vector over the slices, in axes that turn with them and are up to `swing` farther round. The norm of its
    /// matrix is at most the tilt.
    #[inline(always)]
    fn turning(&self, Affine { matrix, offset }: &Affine, norm: f64, swing: f64) -> [Intervals<S>; 3] {
        let (Vector { x, y, z }, [cos, sin], DMat3 { x_axis, y_axis, z_axis }) = (self.centre, self.spoke, matrix);
        let first = x * x_axis.x + y * y_axis.x + z * z_axis.x + offset.x;
        let second = x * x_axis.y + y * y_axis.y + z * z_axis.y + offset.y;
        let third = x * x_axis.z + y * y_axis.z + z * z_axis.z + offset.z;

        let (out, round) = (cos * first + sin * second, cos * second - sin * first);
        let (angle, blur) = (0.5 * width(self.level) + swing, self.extent * norm);
        [
            Intervals { mid: out, radius: round.abs() * angle + out.abs() * (0.5 * angle * angle) + blur },
            Intervals { mid: round, radius: out.abs() * angle + round.abs() * (0.5 * angle * angle) + blur },
            Intervals { mid: third, radius: blur },
        ]
    }

    /// The components of ρ and of ζ or z along and across the host's profile.
    #[inline(always)]
    fn in_host(&self, rho: Intervals<S>, zeta: Intervals<S>) -> [Intervals<S>; 2] {
        let across = self.host.profile.across;
        [zeta * across.x - rho * across.y, rho * across.x + zeta * across.y]
    }

    /// The same of components in the guest's profile.
    #[inline(always)]
    fn of_guest(&self, [along, across]: [Intervals<S>; 2]) -> [Intervals<S>; 2] {
        let DVec2 { x: cos, y: sin } = self.pair.turn;
        [along * cos + across * sin, across * cos - along * sin]
    }

    /// The angle between the axes in which the guest's drift is stored and those at p, as a normal sees it.
    #[inline(always)]
    fn mismatch(&self) -> f64 {
        self.view.tilt + self.pair.swing * (self.pair.lead + self.pair.swing)
    }

    /// Runs the tests on the slices in which each thing is still `open`, for minima with a gap of up to `farthest`.
    #[inline(always)]
    pub fn test(&self, [minima, crossings]: [u8; 2], farthest: f64) -> Left {
        let (pair, host, tolerance) = (self.pair, self.host, self.mate.tolerance);
        let faced = [self.faced(ALONG), self.faced(ACROSS)];
        let present = !above(-self.place[0].radius, f64::MAX) & !above(-faced[0].radius, f64::MAX);
        if present & (minima | crossings) == 0 {
            return Left::default();
        }

        // The displacement moves the guest in the profile, and round the axis by an angle that changes its ζ.
        let [out, round, up] = self.turning(&self.view.displacement, self.view.tilt, 0.0);
        let turned = (round * pair.per_radius).grown(pair.swing.powi(3) / 3.0);
        let chord = round.most() * round.most() * (0.25 * pair.per_radius.most());
        let rise = up - turned * host.advance + self.angles * (self.guest.advance - host.advance);
        let (moved, own) =
            (self.in_host(out + Intervals { mid: chord, radius: chord }, rise), self.of_guest(self.place));
        let apart = [own[0] + moved[0] + pair.origin.x - faced[0], own[1] + moved[1] + pair.origin.y - faced[1]];

        let clear = above(apart[0].least().max(apart[1].least()), pair.stretch * tolerance);
        let mut left = Left { minima: minima & present, crossings: crossings & present & !clear, ..Left::default() };
        let gaps = [self.mate.wanted.gaps[0] - tolerance, farthest + tolerance];
        if host.kind.has_normals() {
            self.against_face(apart, turned, gaps, &mut left);
        } else {
            self.against_edge(apart, gaps, &mut left);
        }
        left
    }

    #[inline(always)]
    fn against_face(&self, apart: [Intervals<S>; 2], turned: Intervals<S>, wanted: [f64; 2], left: &mut Left) {
        let (pair, across) = (self.pair, self.host.profile.across);
        let quasi = if self.host.kind == Kind::Seam { pair.quasi } else { 0.0 };
        let (slope, lead) = (self.faced(SLOPE).grown(quasi), self.faced(LEAD).grown(quasi));
        let [least_slope, least_lead] = [slope.least().positive_part(), lead.least().positive_part()];
        let longest = (slope.most() * slope.most() + lead.most() * lead.most() + 1.0).sqrt();
        let shortest = (least_slope * least_slope + least_lead * least_lead + 1.0).sqrt();
        let normals = Normals { slope, lead, unit: Intervals::between(longest.reciprocal(), shortest.reciprocal()) };

        // A step along the normal leads round the axis too, which lowers ζ. The step across the profile gives the gap.
        let lowering = lead * pair.per_radius * self.host.advance;
        let steps = [(slope - lowering * across.x) * normals.unit, (lowering * -across.y + 1.0) * normals.unit];
        let gaps = apart[1].grown(pair.curl) * steps[1].reciprocal();
        left.minima &= !above(gaps.low(), wanted[1]) & !above(-gaps.high(), -wanted[0]);

        // With that gap, the step along the profile must end on the host.
        let (low, high) = (gaps.low().max(wanted[0]), gaps.high().min(wanted[1]));
        let gaps = Intervals::between(low, high);
        let carried = if self.host.kind == Kind::Sleeve { -self.mate.wanted.gaps[0] } else { 0.0 };
        let beside = (apart[0] - gaps * steps[0]).least();
        left.minima &= !above(beside, pair.curl + pair.stretch * self.mate.tolerance + carried);
        left.gaps = [low.into(), high.into()];

        if left.minima != 0 {
            left.minima &= !self.is_sloped_on_face(&normals, low);
        }

        // Faces have a minimum only where their normals are parallel. So they are, in the profile, at the point of a
        // closed loop that is farthest round the axis, and no loop goes all round a thread.
        if self.guest.kind.has_normals() && left.minima != 0 {
            left.minima &= !self.is_slanted(&normals, turned, gaps);
        }
        if self.guest.kind == Kind::Face && left.crossings != 0 {
            let touching = Intervals::splat(self.simd, Ball { mid: 0.0, radius: self.mate.tolerance });
            left.crossings &= !self.is_slanted(&normals, turned, touching);
        }
    }

    /// The slices in which the gap changes along the screw, or curves downwards. It is at least `low`.
    #[inline(always)]
    fn is_sloped_on_face(&self, normals: &Normals<S>, low: f64x8<S>) -> u8 {
        let (pair, tilt) = (self.pair, self.view.tilt);
        let [out, round, up] = self.turning(&pair.misfit, tilt, pair.swing);
        let misfit = self.in_host(out, up);
        let slope = (misfit[1] + misfit[0] * normals.slope + round * normals.lead) * normals.unit;
        let slope = slope + self.along_normal(normals, [DRIFT_ALONG, DRIFT]) - self.faced(DRIFT);
        let sloped = above(slope.least(), pair.forgiven);
        if sloped == u8::MAX || self.mate.wanted.quasi_slope > 0.0 || self.pair.depth < SLICES.len() {
            return sloped;
        }

        // The derivative of W is left as a bound, since the ripple only rules where W is small.
        let (misfit, drifts) = (out.most() + round.most() + up.most(), self.guest.drift + self.host.drift);
        let bend = self.along_normal(normals, [BEND_ALONG, BEND]) - self.faced(BEND);
        let most = bend.high() + misfit + (tilt * (pair.speed + 2.0 * drifts) + pair.forgiven);
        sloped | (above(low, 0.0) & above(-(most * low + (misfit + drifts) * (misfit + drifts)), 0.0))
    }

    /// The guest's δ or δ', given its two fields, along the host's unit normal.
    #[inline(always)]
    fn along_normal(&self, normals: &Normals<S>, [along, across]: [usize; 2]) -> Intervals<S> {
        if self.guest.kind.has_normals() {
            return self.own(across) * -1.0;
        }
        let own = [self.own(along), self.own(across)];
        let seen = self.of_guest(own);
        ((seen[1] + seen[0] * normals.slope) * normals.unit).grown((own[0].most() + own[1].most()) * self.mismatch())
    }

    /// The slices in which the guest's normal is never square to the host's tangent in the plane of the axis.
    #[inline(always)]
    fn is_slanted(&self, normals: &Normals<S>, turned: Intervals<S>, gaps: Intervals<S>) -> u8 {
        let (pair, tilt, DVec2 { x: cos, y: sin }) = (self.pair, self.view.tilt, self.pair.turn);
        let (slope, lead) = (self.own(SLOPE), self.own(LEAD));
        let in_profile = slope * cos + sin - normals.slope * (slope * -sin + cos);

        // The guest's axes are turned against those at p, by the displacement and by the gap.
        let (own, faced) = (self.guest.profile.across, self.host.profile.across);
        let (normal, tangent) = (
            [slope * -own.y + own.x, slope * own.x + own.y],
            [normals.slope * -faced.x + -faced.y, normals.slope * -faced.y + faced.x],
        );
        let angle = turned - gaps * normals.lead * normals.unit * pair.per_radius;
        let angle = angle.grown(pair.swing.powi(3) + self.mate.tolerance * pair.per_radius.most());
        let by_turn = tangent[0] * (lead * angle - normal[0] * angle * angle * 0.5);

        // A tilt turns a vector by the cross product with its axis, to first order.
        let lean = DVec3::Z.cross(self.view.displacement.matrix.z_axis);
        let [out, round, _] = self.turning(&Affine { matrix: DMat3::ZERO, offset: lean }, 0.0, pair.swing);
        let by_tilt = out * lead * tangent[1] + round * (normal[1] * tangent[0] - normal[0] * tangent[1]);

        let rest = MAX_LENGTHS * (tilt * (tilt + pair.swing) + pair.swing.powi(3) + pair.forgiven / pair.speed);
        above((in_profile + by_turn + by_tilt).least(), rest)
    }

    /// Between edges and vertices, the line between the points takes the place of the normal.
    #[inline(always)]
    fn against_edge(&self, apart: [Intervals<S>; 2], wanted: [f64; 2], left: &mut Left) {
        let (pair, reach) = (self.pair, wanted[1].max(-wanted[0]));
        let [along, across] = [apart[0].least().positive_part(), apart[1].least().positive_part()];
        let least = (along * along + across * across).sqrt() * pair.stretch.recip();
        left.minima &= !above(least, reach);

        // Edges that have passed through each other have a negative gap.
        let most = (apart[0].most() * apart[0].most() + apart[1].most() * apart[1].most()).sqrt();
        let low = least.simd_gt(-wanted[0]).select(least, f64x8::splat(self.simd, wanted[0]));
        (left.gaps, left.steps) = ([low.into(), most.into()], [apart[0].mid.into(), apart[1].mid.into()]);
        if left.minima == 0 || self.host.kind == Kind::Joint {
            return;
        }

        let [out, round, up] = self.turning(&pair.misfit, self.view.tilt, pair.swing);
        let own = [self.own(DRIFT_ALONG), self.own(DRIFT)];
        let (misfit, seen) = (self.in_host(out, up), self.of_guest(own));
        let velocity = [misfit[0] + seen[0] - self.faced(DRIFT_ALONG), misfit[1] + seen[1] - self.faced(DRIFT)];

        // The line also leads round the axis, and its ζ differs from its z by that.
        let aside = pair.reach * pair.lead + self.mate.tolerance;
        let blur = pair.curl + ARC_OVER_CHORD * aside * pair.per_radius.most() * self.host.advance.abs();
        let slope = apart[0].grown(blur) * velocity[0] + apart[1].grown(blur) * velocity[1];

        // A joint's drift bounds its product with any normal, also one that has little of its length in the profile.
        let mismatch = if self.guest.kind == Kind::Joint { 1.0 } else { self.mismatch() };
        let rest = round.most() * aside + (own[0].most() + own[1].most()) * (pair.reach * mismatch);
        left.minima &= !above(slope.least() - rest, pair.reach * pair.forgiven);
    }
}
