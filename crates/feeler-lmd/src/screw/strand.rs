//! One piece in the coordinates of a screw: where it lies roughly, and enclosures of it slice by slice.
//!
//! The ripple is what is left when the helix cancels, which no bound on a control net would show. So the coordinates and
//! their derivatives are modelled as polynomials with proved errors, and each slice is a part of those.

use super::motion::Screw;
use super::thresholds::{
    ARCTANGENT_TERMS, INVERSION_STEPS, LEAST_CROSSING, MAX_HALF_TANGENT, MAX_HALVINGS, MAX_LEAD, MAX_SLOPE, MAX_TURN,
    MODELLED_TURN, SHARP_DRIFT, STEADY,
};
use super::track::{ACROSS, ALONG, DRIFT, FINEST, Fields, LEAD, Profile, Ruler, SLOPE, width};
use crate::enclosure::model::{Formula, Model, Terms};
use crate::enclosure::number::{Ball, Number, Vector};
use crate::enclosure::part::{Jet, Role, Slot};
use crate::enclosure::polynomial::{Range, halves, narrow, place_in, strip};
use crate::geometry::Geometry;
use feeler_geom::{DVec2, DVec3, Frame, Obb};
use std::f64::consts::TAU;

/// The lanes of the model after those of the [`Fields`]: the angle, and on a face the drift along the profile.
const ANGLE: usize = 6;
const SIDEWAYS: usize = 7;

/// The turn of `angle` that is nearest to `near`.
pub(super) fn nearest_turn(angle: f64, near: f64) -> f64 {
    angle + TAU * ((near - angle) / TAU).round()
}

impl Screw {
    /// The angle of a point, in the turn that is nearest to `near`, and its ρ and ζ.
    pub(super) fn coordinates(&self, point: DVec3, near: f64) -> (f64, DVec2) {
        let local = self.frame.local_point(point);
        let angle = nearest_turn(local.y.atan2(local.x), near);
        (angle, DVec2::new(local.truncate().length(), local.z - self.advance * angle))
    }

    /// The screw's own frame, turned by an angle.
    pub(super) fn turned(&self, angle: f64) -> Frame {
        let x = self.frame.vector(DVec2::from_angle(angle).extend(0.0));
        Frame { x, y: self.frame.z.cross(x), ..self.frame }
    }
}

/// What the middle of a curve or patch says of it. It guides the choice of a track, and bounds nothing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sketch {
    /// The parameter that runs most nearly along the screw, and the sine between the two. It is 1 for a patch whose
    /// other parameter does not cross the screw.
    pub axis: usize,
    pub straying: f64,
    pub angle: f64,
    pub profile: Profile,
}

impl Sketch {
    /// The angle is in the turn that is nearest to `near`.
    pub fn new(piece: &Geometry, screw: &Screw, near: f64) -> Self {
        let jet = piece.own_jet(place_in(piece.range(), DVec2::ZERO));
        let ((angle, origin), way) = (screw.coordinates(jet.point, near), screw.velocity(jet.point).normalize());
        let sines =
            [jet.du, jet.dv].map(|tangent| tangent.try_normalize().map_or(1.0, |unit| unit.cross(way).length()));
        let axis = usize::from(sines[1] < sines[0]);

        let side = if let Geometry::Patch(patch) = piece { patch.side } else { 0.0 };
        let normal = screw.turned(angle).local_vector(jet.du.cross(jet.dv) * side);
        let across = DVec2::new(normal.x, normal.z).normalize_or(DVec2::X);

        // Lines across the thread that lean round the axis would put each point of a patch in very many slices.
        let is_sheared = piece.dimension() == 2 && sines[1 - axis] < LEAST_CROSSING;
        Self { axis, straying: if is_sheared { 1.0 } else { sines[axis] }, angle, profile: Profile { origin, across } }
    }

    /// The [coordinates](Screw::coordinates) of a point of the piece's middle line, from -1 to 1. Only an arc can turn by
    /// more than half a turn.
    pub fn at(&self, piece: &Geometry, screw: &Screw, share: f64) -> (f64, DVec2) {
        let rate = match piece {
            Geometry::Arc(circle, [start, end]) => 0.5 * (end - start) * circle.frame.z.dot(screw.frame.z),
            _ => 0.0,
        };
        let point = piece.own_jet(place_in(piece.range(), DVec2::AXES[self.axis] * share)).point;
        screw.coordinates(point, self.angle + rate * share)
    }
}

/// The fields and the angle of a point, in a frame about the axis that is turned to the middle of its part.
struct Coordinates {
    advance: f64,
    /// With its ζ as that frame has it.
    profile: Profile,
    axis: usize,
    /// 1 where the outward normal is along `du × dv`, -1 where it is against it, and 0 on a curve.
    side: f64,
}

impl Formula for Coordinates {
    #[inline(always)]
    fn lanes<N: Number>(&self, jet: &Jet<N>) -> [N; 8] {
        // Through the tangent of the angle, the balls stay as small as the angle.
        let Vector { x, y, z } = jet.point;
        let tangent = y * x.reciprocal();
        let secant = (tangent * tangent + 1.0).square_root();
        let (rho, cos, half_tangent) = (x * secant, secant.reciprocal(), tangent * (secant + 1.0).reciprocal());
        let (sin, square) = (tangent * cos, half_tangent * half_tangent * -1.0);
        let mut series = square * 0.0;
        for term in (0..ARCTANGENT_TERMS).rev() {
            series = series * square + 2.0 / f64::from(2 * term + 1);
        }
        let angle = series * half_tangent;

        // Vectors are taken along the spoke, round the axis and along it.
        macro_rules! turning {
            ($vector:expr) => {{
                let Vector { x, y, z } = $vector;
                Vector { x: cos * x + sin * y, y: cos * y - sin * x, z }
            }};
        }
        let (first, second) = (turning!(jet.first[self.axis]), turning!(jet.second[2 * self.axis]));

        // The chain rule turns derivatives by the parameter into those by the angle.
        let per_rho = rho.reciprocal();
        let (rate, per_rate) = (first.y * per_rho, rho * first.y.reciprocal());
        let quickening = (second.y - first.x * rate * 2.0) * per_rho;
        let (outward, rise) = (first.x * per_rate, first.z * per_rate);
        let drift = [outward, rise + -self.advance];
        let bend = [
            (second.x + first.y * rate - outward * quickening) * per_rate * per_rate,
            (second.z - rise * quickening) * per_rate * per_rate,
        ];

        let Profile { origin, across } = self.profile;
        macro_rules! in_profile {
            ($pair:expr) => {{
                let [rho, zeta] = $pair;
                [zeta * across.x - rho * across.y, rho * across.x + zeta * across.y]
            }};
        }
        let place = in_profile!([rho + -origin.x, z - angle * self.advance + -origin.y]);
        let (drift, bend) = (in_profile!(drift), in_profile!(bend));
        if self.side == 0.0 {
            return [place[0], place[1], drift[1], bend[1], drift[0], bend[0], angle, drift[0]];
        }

        let normal = turning!(jet.first[0].cross(jet.first[1]).times(self.side));
        let [along, main] = in_profile!([normal.x, normal.z]);
        let (slope, lead) = (along * main.reciprocal(), normal.y * main.reciprocal());
        let unit = (slope * slope + lead * lead + 1.0).square_root().reciprocal();
        let (ripple, curving) = ((drift[1] + drift[0] * slope) * unit, (bend[1] + bend[0] * slope) * unit);
        [place[0], place[1], ripple, curving, slope, lead, angle, drift[0]]
    }
}

/// A piece at the finest level.
#[derive(Debug)]
pub(super) struct Sliced {
    pub angles: [f64; 2],
    /// A bound of the length of its drift.
    pub drift: f64,
    /// Where on the piece each angle lies. A joint has none.
    pub ruler: Option<Ruler>,
    /// An index may come more than once.
    pub slices: Vec<(i32, Fields)>,
}

impl Sliced {
    /// Encloses a curve or a patch, whose middle is at the sketch's angle. It fails if the angle does not grow steadily.
    pub fn strand(piece: &Geometry, sketch: &Sketch, screw: &Screw, profile: &Profile) -> Option<Self> {
        let (whole, axis) = (piece.range(), sketch.axis);
        let angle_at = |share: f64| sketch.at(piece, screw, share).0;
        let ends = [angle_at(-1.0), angle_at(1.0)];
        let turn = Some(0.5 * (ends[1] - ends[0]).abs())
            .filter(|&turn| 0.0 < turn && (turn <= MAX_TURN || matches!(piece, Geometry::Arc(..))))?;

        let (mut slot, mut model) = (Slot::default(), Model::default());
        let ruler =
            Ruler { axis: axis as u8, middle: 0.5 * (ends[0] + ends[1]), rate: 2.0 / (ends[1] - ends[0]), slop: 0.0 };
        let mut sliced = Self { angles: [f64::MAX, f64::MIN], drift: 0.0, ruler: Some(ruler), slices: Vec::new() };
        let parts = (turn / MODELLED_TURN).ceil().max(1.0);
        let share = |end: u32| 2.0 * f64::from(end) / parts - 1.0;
        let first = |index: u32| (strip(axis, [share(index), share(index + 1)]), [0; 2]);
        let mut waiting: Vec<_> = (0..parts as u32).map(first).collect();
        while let Some((shares, mut halvings)) = waiting.pop() {
            let ([start, end], range) = (shares.map(|at| at[axis]), shares.map(|corner| place_in(whole, corner)));
            let (part, middle) = (slot.part(piece, range, Role::Probe), angle_at(0.5 * (start + end)));
            let place = screw.turned(middle).inverse().frame(&part.frame);

            // The series for the angle must hold all over the part.
            let points = part.placed(&place).0.point;
            let is_narrow = points.x.mid > 0.0 && points.y.most() < 2.0 * MAX_HALF_TANGENT * points.x.least();
            let origin = profile.origin + DVec2::Y * (screw.advance * middle);
            let side = if let Geometry::Patch(patch) = piece { patch.side } else { 0.0 };
            let formula = Coordinates { advance: screw.advance, profile: Profile { origin, ..*profile }, axis, side };
            let is_modelled = is_narrow && model.fit_formula(part, &place, &formula);

            // The high powers of an edge that was fitted to an intersection loosen the bounds, until it is halved. Where a
            // round profile leaves the normals without a bound, it is halved across the thread.
            let is_sharp = is_modelled && model.errors.now[DRIFT] <= SHARP_DRIFT * points.x.mid;
            let is_round = is_narrow && !is_modelled && part.is_surface() && halvings[1 - axis] < MAX_HALVINGS;
            let cut = if is_round { 1 - axis } else { axis };
            if is_sharp || halvings[cut] == MAX_HALVINGS {
                is_modelled.then_some(())?;
                sliced.add(&model, axis, [start, end], middle)?;
            } else {
                halvings[cut] += 1;
                waiting.extend(halves(shares, cut).map(|half| (half, halvings)));
            }
        }
        Some(sliced)
    }

    /// Adds the slices of the modelled part between these `shares` of the piece, whose angles count from `middle`.
    fn add(&mut self, model: &Model, axis: usize, shares: [f64; 2], middle: f64) -> Option<()> {
        let (columns, errors) = (model.columns, model.errors.now);
        let ball =
            |range: &Range<8>, lane: usize| Ball { mid: range.mid[lane], radius: range.radius[lane] + errors[lane] };
        let whole = Range::of(&model.terms, columns);
        if columns > 1 && !(ball(&whole, SLOPE).most() <= MAX_SLOPE && ball(&whole, LEAD).most() <= MAX_LEAD) {
            return None;
        }
        // Where the normal leans along the profile, the drift across it is the ripple less that lean's share.
        self.drift = self.drift.max(2.0 * (ball(&whole, DRIFT).most() + ball(&whole, SIDEWAYS).most()));

        // The angle is a polynomial in the parameter along the screw, give or take what the other parameter adds.
        let line: [f64; 8] = std::array::from_fn(|power| model.terms[power * [columns, 1][axis]][ANGLE]);
        let all = model.terms.iter().map(|term| term[ANGLE].abs()).sum::<f64>();
        let spread = (all - line.iter().map(|term| term.abs()).sum::<f64>()).abs() + errors[ANGLE];
        let least_rate = line[1].abs() - (2..8).map(|power| power as f64 * line[power].abs()).sum::<f64>();
        (least_rate > STEADY * line[1].abs()).then_some(())?;

        // Holds the parameter at which the polynomial is `angle`, as far as that is on the part.
        let at =
            |t: f64| line.iter().rev().fold((0.0, 0.0), |(value, rate), term| (value * t + term, rate * t + value));
        let inverse = |angle: f64| {
            let mut t = ((angle - line[0]) / line[1]).clamp(-1.0, 1.0);
            for _ in 0..INVERSION_STEPS {
                t = (t - (at(t).0 - angle) / at(t).1).clamp(-1.0, 1.0);
            }
            Ball { mid: t, radius: (at(t).0 - angle).abs() / least_rate }.ends()
        };

        let (ends, step) = ([at(-1.0).0, at(1.0).0], width(FINEST));
        let angles = [middle + ends[0].min(ends[1]) - spread, middle + ends[0].max(ends[1]) + spread];
        self.angles = [self.angles[0].min(angles[0]), self.angles[1].max(angles[1])];
        for index in (angles[0] / step).floor() as i32..=(angles[1] / step).floor() as i32 {
            let sides = [f64::from(index) * step - spread, f64::from(index + 1) * step + spread];
            let [first, second] =
                sides.map(|side| inverse((side - middle).clamp(ends[0].min(ends[1]), ends[0].max(ends[1]))));
            let mut terms = Terms::from_slice(&model.terms);
            let part = [first[0].min(second[0]).max(-1.0), first[1].max(second[1]).min(1.0)];
            narrow(&mut terms, columns, strip(axis, part));
            self.ruler.as_mut()?.cover(index, part.map(|t| 0.5 * (shares[0] * (1.0 - t) + shares[1] * (1.0 + t))));
            let range = Range::of(&terms, columns);
            self.slices.push((index, std::array::from_fn(|lane| ball(&range, lane))));
        }
        Some(())
    }

    /// Encloses what lies in a box that spans a small angle about `middle`. `fields` are those besides its place.
    pub fn joint(obb: &Obb, middle: f64, screw: &Screw, profile: &Profile, mut fields: Fields) -> Option<Self> {
        let placed = obb.placed(&screw.turned(middle).inverse());
        let (centre, reach) = (placed.frame.origin, |way: DVec3| placed.reach(way));
        let (nearest, aside) = (centre.x - reach(DVec3::X), centre.y.abs() + reach(DVec3::Y));
        let turn = Some(aside / nearest).filter(|_| aside < 2.0 * MAX_HALF_TANGENT * nearest)?;

        // In the plane of the middle, ρ and ζ are x and z, but for what the angle adds to them.
        let offset = DVec2::new(centre.x, centre.z - screw.advance * middle) - profile.origin;
        let curl = 0.5 * aside * turn + screw.advance.abs() * turn;
        for (field, way) in [(ALONG, profile.along()), (ACROSS, profile.across)] {
            fields[field] = Ball { mid: offset.dot(way), radius: reach(DVec3::new(way.x, 0.0, way.y)) + curl };
        }

        let (angles, step) = ([middle - turn, middle + turn], width(FINEST));
        let indices = (angles[0] / step).floor() as i32..=(angles[1] / step).floor() as i32;
        Some(Self { angles, drift: 0.0, ruler: None, slices: indices.map(|index| (index, fields)).collect() })
    }
}
