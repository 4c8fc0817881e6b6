//! Bolts and nuts, as CAD systems write them: B-spline flanks between cylinders, which meet in fitted helices.
//!
//! A thread is a profile in (radius, height) under a screw motion. Each leg of the profile sweeps a *strip*, whose points
//! are named by the angle and the share of the leg. The two flat ends cut each strip off along a slant.

use crate::modelling::lid;
use crate::recipe::pick;
use crate::workshop::{SAME, Stroke, Workshop, reversed};
use feeler_brep::Surface;
use feeler_brep::raw::RawUse;
use feeler_geom::{Canonical, DVec2, DVec3, Form, Frame, Rng};
use feeler_nurbs::{NurbsCurve, NurbsSurface};
use std::f64::consts::{PI, TAU};

/// Faces are cut at this angle and whole steps from it, where no corner of a profile with round dimensions lies.
const FIRST_CUT: f64 = 0.3;
/// Beyond the angles of any thread that is made here.
const MANY_TURNS: f64 = 16.0 * TAU;

/// A thread about z, from a height of 0. It is half as deep as its pitch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thread {
    /// That of the bolt's crest.
    pub radius: f64,
    pub pitch: f64,
    /// Negative for a left hand.
    pub starts: i32,
    /// Of the lower and the upper flank to the plane of an end, in degrees.
    pub flanks: [f64; 2],
    pub length: f64,
    /// The cubics in one turn of a spline. With 16 it lies 4e-4 off a helix of radius 6, and with 64 about 1e-6.
    pub spans: u32,
    /// Into how many faces each turn of a strip is cut. With 0 a strip is one face.
    pub cuts: u32,
}

impl Thread {
    /// Metric, trapezoidal, buttress or square, and some `pitches` long.
    pub fn random(rng: &mut Rng, pitches: &[f64]) -> Self {
        let pitch = pick(rng, &[1.5, 2.0, 2.5]);
        Self {
            radius: pick(rng, &[4.0, 6.0, 8.0]),
            pitch,
            starts: pick(rng, &[1, 1, 1, 2, 3]) * pick(rng, &[1, -1]),
            flanks: pick(rng, &[[30.0, 30.0], [30.0, 30.0], [15.0, 15.0], [3.0, 30.0], [0.0, 0.0]]),
            length: pitch * pick(rng, pitches),
            spans: pick(rng, &[16, 32, 64]),
            cuts: pick(rng, &[0, 1, 1, 2]),
        }
    }

    /// How far it rises in one radian.
    pub fn rise(&self) -> f64 {
        self.pitch * f64::from(self.starts) / TAU
    }

    /// The legs of one lead of the profile, moved out of the bolt by a clearance.
    fn legs(&self, clearance: f64) -> Vec<[DVec2; 2]> {
        let (depth, angles) = (0.5 * self.pitch, self.flanks.map(f64::to_radians));
        let [lower, upper] = angles.map(|angle| depth * angle.tan());
        let [down, up] = angles.map(|angle| clearance * (1.0 - angle.sin()) / angle.cos());
        let (flat, crest) = (0.5 * (self.pitch - lower - upper), self.radius + clearance);
        let tooth = [
            [crest - depth, -down],
            [crest, lower - down],
            [crest, lower + flat + up],
            [crest - depth, lower + flat + upper + up],
        ];
        let corner = |k: u32| DVec2::from(tooth[k as usize % 4]) + DVec2::Y * (self.pitch * f64::from(k / 4));
        (0..4 * self.starts.unsigned_abs()).map(|k| [corner(k), corner(k + 1)]).collect()
    }

    /// Where the screw motion takes a point of the profile.
    fn turned(&self, on_profile: DVec2, angle: f64) -> DVec3 {
        (DVec2::from_angle(angle) * on_profile.x).extend(on_profile.y + self.rise() * angle)
    }

    /// The knots and control points of an even, clamped cubic spline that passes through a helix at each knot.
    fn helix(&self, on_profile: DVec2, [from, to]: [f64; 2]) -> (Vec<f64>, Vec<DVec3>) {
        let spans = self.spans_over(to - from);
        let step = (to - from) / f64::from(spans);
        let widened = on_profile * DVec2::new(3.0 / (2.0 + step.cos()), 1.0);
        let control = |k: u32| self.turned(widened, from + step * f64::from(k));

        let [first, last] =
            [[0, 1], [spans, spans - 1]].map(|[end, inner]| control(end).lerp(control(inner), 1.0 / 3.0));
        let points = [self.turned(on_profile, from), first].into_iter().chain((1..spans).map(control));
        let knots = (0..spans + 7).map(|k| from + step * f64::from(k.saturating_sub(3).min(spans)));
        (knots.collect(), points.chain([last, self.turned(on_profile, to)]).collect())
    }

    fn spans_over(&self, angle: f64) -> u32 {
        // An angle of just so many spans gets the same count however it was rounded.
        ((angle / TAU * f64::from(self.spans) - SAME).ceil() as u32).max(2)
    }

    /// Adds the faces of the thread of a bolt or, with a clearance, of a nut. Returns its rims at the foot and at the top,
    /// as the ends must run through them.
    pub fn cut(&self, shop: &mut Workshop, clearance: Option<f64>, as_nurbs: bool) -> [Vec<RawUse>; 2] {
        let bounds: Vec<f64> = match self.cuts {
            0 => vec![-MANY_TURNS, MANY_TURNS],
            cuts => std::iter::successors(Some(0.0), |k| Some(k + 1.0))
                .map(|k| FIRST_CUT - MANY_TURNS + TAU * k / f64::from(cuts))
                .take_while(|&angle| angle < MANY_TURNS)
                .collect(),
        };

        let mut rims = [Vec::new(), Vec::new()];
        for [from, to] in self.legs(clearance.unwrap_or(0.0)) {
            // Running down the profile turns a strip inside out.
            let strip = Strip { thread: self, leg: if clearance.is_some() { [to, from] } else { [from, to] } };
            for angles in bounds.windows(2) {
                strip.face(shop, [angles[0], angles[1]], as_nurbs, &mut rims);
            }
        }

        // Each stretch of a rim starts where another ends.
        rims.map(|mut stretches| {
            let (mut rim, mut at) = (Vec::new(), stretches[0].0[0]);
            while let Some(next) = stretches.iter().position(|(ends, _)| ends[0].distance(at) < SAME) {
                let ([_, end], used) = stretches.swap_remove(next);
                rim.push(used);
                at = end;
            }
            assert!(stretches.is_empty(), "a rim is one loop");
            reversed(&rim)
        })
    }

    pub fn bolt(&self, shop: &mut Workshop, as_nurbs: bool) {
        let [foot, top] = self.cut(shop, None, as_nurbs);
        lid(shop, DVec3::ZERO, DVec3::NEG_Z, vec![foot]);
        lid(shop, DVec3::Z * self.length, DVec3::Z, vec![top]);
    }
}

/// The edges at the foot and at the top, each with its start and its end.
type Rims = [Vec<([DVec3; 2], RawUse)>; 2];

struct Strip<'a> {
    thread: &'a Thread,
    leg: [DVec2; 2],
}

impl Strip<'_> {
    fn on_profile(&self, at: DVec2) -> DVec2 {
        self.leg[0].lerp(self.leg[1], at.y)
    }

    fn point(&self, at: DVec2) -> DVec3 {
        self.thread.turned(self.on_profile(at), at.x)
    }

    /// Adds the face between two angles, unless the ends leave nothing of it.
    fn face(&self, shop: &mut Workshop, [from, to]: [f64; 2], as_nurbs: bool, rims: &mut Rims) {
        let corners = [[from, 0.0], [to, 0.0], [to, 1.0], [from, 1.0]].map(DVec2::from);
        let corners = clipped(&corners, |at| self.point(at).z);
        let corners = clipped(&corners, |at| self.thread.length - self.point(at).z);
        if corners.len() < 3 {
            return;
        }

        let mut outline = Vec::new();
        for (&start, &end) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let Some(used) = self.edge(shop, start, end) else { continue };
            outline.push(used);
            let ends = [start, end].map(|at| self.point(at));
            for (rim, height) in rims.iter_mut().zip([0.0, self.thread.length]) {
                rim.extend(ends.iter().all(|end| (end.z - height).abs() < SAME).then_some((ends, used)));
            }
        }

        let middle = corners.iter().sum::<DVec2>() / corners.len() as f64;
        let (point, radius) = (self.point(middle), self.leg[0].x);
        let surface = if radius == self.leg[1].x && !as_nurbs {
            Surface::Canonical(Canonical { frame: Frame::IDENTITY, form: Form::Cylinder { radius } })
        } else {
            let angles = [f64::min, f64::max].map(|pick| corners.iter().map(|at| at.x).fold(middle.x, pick));
            let [(knots, first), (_, second)] = self.leg.map(|end| self.thread.helix(end, angles));
            let points = first.into_iter().zip(second).flat_map(<[DVec3; 2]>::from).collect();
            Surface::Spline(
                NurbsSurface::new([3, 1], [knots, vec![0.0, 0.0, 1.0, 1.0]], points).expect("it is regular"),
            )
        };
        shop.face(surface, [point, point.with_z(0.0) * (self.leg[1].y - self.leg[0].y)], vec![outline]);
    }

    /// The edge along a straight line of the strip's parameters: a leg, a helix, an arc or a spiral.
    fn edge(&self, shop: &mut Workshop, start: DVec2, end: DVec2) -> Option<RawUse> {
        if (end.x - start.x).abs() < SAME {
            return shop.edge(&Stroke::Line(self.point(start), self.point(end)));
        }

        // Both faces of an edge must make the same curve, so it always runs anticlockwise.
        if end.x < start.x {
            return self.edge(shop, end, start).map(|used| reversed(&[used])[0]);
        }
        let (first, turn) = (self.point(start), end.x - start.x);
        let stroke = if (end.y - start.y).abs() < SAME {
            let (knots, points) = self.thread.helix(self.on_profile(start), [start.x, end.x]);
            Stroke::Spline(NurbsCurve::new(3, knots, points).expect("it is regular"))
        } else if self.leg[0].x == self.leg[1].x {
            Stroke::Arc { center: DVec3::Z * first.z, x: first.with_z(0.0), y: DVec3::Z.cross(first), angle: turn }
        } else {
            let growth = self.on_profile(end).x - self.on_profile(start).x;
            Stroke::fitted(self.thread.spans_over(turn.max(0.25 * PI)), |share| {
                let point = self.point(start.lerp(end, share));
                [point, DVec3::Z.cross(point) * turn + point.with_z(0.0).normalize() * growth]
            })
        };
        shop.edge(&stroke)
    }
}

/// The part of a convex polygon where a linear function is not negative.
fn clipped(corners: &[DVec2], height: impl Fn(DVec2) -> f64) -> Vec<DVec2> {
    let mut kept = Vec::new();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (here, there) = (height(from), height(to));
        kept.extend((here >= 0.0).then_some(from));
        kept.extend((here * there < 0.0).then(|| from.lerp(to, here / (here - there))));
    }
    kept
}
