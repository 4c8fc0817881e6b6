//! The tracks against samples, and the sieve against solving every pair, on threads with a round profile.

use super::track::{ACROSS, ALONG, BEND, DRIFT, FINEST, LEAD, SLOPE, width};
use super::{Mate, Member, Screw, Sieve, Thread, ThreadBuilder, Wanted};
use crate::cut::cut_surface;
use crate::geometry::{Geometry, Patch};
use crate::pair::solve;
use crate::task::{FLAT_SLOPE, Solutions, Task};
use fearless_simd::{Level, dispatch};
use feeler_bvh::{Bounds, Mask, box_gap};
use feeler_geom::{DQuat, DVec2, DVec3, Frame, Pose, Rng};
use feeler_nurbs::NurbsSurface;
use std::f64::consts::TAU;

const RADIUS: f64 = 5.0;
const TOLERANCE: f64 = 1e-7;

/// One turn of a cubic through `profile`, in `spans` cubics, whose control points lie on helices about the frame's z.
fn strip(frame: &Frame, advance: f64, profile: [DVec2; 4], spans: u32) -> NurbsSurface {
    let step = TAU / f64::from(spans);
    let widened = 3.0 / (2.0 + step.cos());
    let row = |k: u32| {
        let angle = step * (f64::from(k) - 1.0);
        profile.map(|at| frame.point((DVec2::from_angle(angle) * at.x * widened).extend(at.y + advance * angle)))
    };
    let knots = [(0..spans + 7).map(f64::from).collect(), vec![0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0]];
    NurbsSurface::new([3, 3], knots, (0..spans + 3).flat_map(row).collect()).unwrap()
}

/// A ridge that faces outwards, or with a `side` of -1 a groove that faces inwards.
struct Body {
    pieces: Vec<(Geometry, Bounds)>,
    thread: Thread,
}

impl Body {
    fn new(frame: &Frame, advance: f64, (lift, height, side): (f64, f64, f64), spans: u32) -> Self {
        let profile =
            [(0.0, -0.5), (height, -0.2), (height, 0.2), (0.0, 0.5)].map(|(x, y)| DVec2::new(RADIUS + lift + x, y));
        let surface = strip(frame, advance, profile, spans);
        let piece = |cell: crate::cut::Cell| {
            let cell = if side > 0.0 { cell } else { cell.reversed() };
            let bounds = Bounds::new(cell.patch.obb, cell.normals, Mask::DOME | Mask::FACE | Mask::BULGE, TOLERANCE);
            (Geometry::Patch(cell.patch), bounds)
        };
        let pieces: Vec<_> = cut_surface(&surface, surface.domain(), &|_, _| true).into_iter().map(piece).collect();

        let along = (0..=spans).map(|k| surface.jet(DVec2::new(3.0 + f64::from(k), 0.0)));
        let edge: Vec<_> = along.map(|jet| (jet.point, jet.du.normalize())).collect();
        let screws = Screw::recognise([&edge[..], &edge[..]]);
        assert!(screws.len() == 1 && (screws[0].advance - advance).abs() < 1e-3, "{screws:?}");

        let members = pieces.iter().zip(0..).map(|((geometry, bounds), leaf)| Member { leaf, geometry, bounds });
        let mut builder = ThreadBuilder::new(screws[0]);
        builder.add_face(&members.collect::<Vec<_>>()).expect("it follows its own screw");
        Self { thread: builder.finish().unwrap(), pieces }
    }

    fn patch(&self, leaf: u32) -> &Patch {
        let Geometry::Patch(patch) = &self.pieces[leaf as usize].0 else { unreachable!() };
        patch
    }
}

#[test]
fn lines_circles_and_ellipses_are_no_screws() {
    let sampled = |point: fn(f64) -> DVec3| -> Vec<_> {
        let at = |t: f64| (point(t), (point(t + 1e-6) - point(t - 1e-6)).normalize());
        (0..60).map(|k| at(0.25 * f64::from(k))).collect()
    };
    let curves = [
        sampled(|t| DVec3::new(t, 2.0 * t, 1.0)),
        sampled(|t| DVec3::new(t.cos(), t.sin(), 0.0)),
        sampled(|t| DVec3::new(t.cos(), t.sin(), 0.5 * t.cos())),
        sampled(|t| DVec3::new(2.0 * t.cos(), t.sin(), 0.1 * t)),
    ];
    assert!(Screw::recognise(curves.iter().map(Vec::as_slice)).is_empty());
}

#[test]
fn slices_hold_the_coordinates_and_their_differences() {
    let mut rng = Rng::new(1);
    for (advance, spans) in [(0.3, 16), (-0.8, 24), (2.5, 40)] {
        let body = Body::new(&rng.pose(20.0).into(), advance, (0.0, 0.2, 1.0), spans);
        let screw = body.thread.screw;
        for track in &body.thread.tracks {
            for strand in &track.strands {
                let (patch, share) = (body.patch(strand.leaf), rng.in_cube(1.0).truncate());
                let uv = patch.low.lerp(patch.high, 0.5) + 0.5 * share * (patch.high - patch.low);
                let near = 0.5 * (strand.angles[0] + strand.angles[1]);
                let [before, (angle, place), after] =
                    [-1e-3, 0.0, 1e-3].map(|step| screw.coordinates(patch.jet(uv + DVec2::X * step).point, near));
                let rates = [(place - before.1) / (angle - before.0), (after.1 - place) / (after.0 - angle)];
                let (drift, bend) = (rates[0].lerp(rates[1], 0.5), (rates[1] - rates[0]) * 2.0 / (after.0 - before.0));

                let jet = patch.jet(uv);
                let normal = screw.turned(angle).local_vector(jet.du.cross(jet.dv).normalize());
                let (main, profile) = (DVec2::new(normal.x, normal.z), track.profile);
                let sampled = [
                    (ALONG, (place - profile.origin).dot(profile.along()), 1e-12),
                    (ACROSS, (place - profile.origin).dot(profile.across), 1e-12),
                    (DRIFT, drift.dot(main), 1e-8),
                    (BEND, bend.dot(main), 1e-6),
                    (SLOPE, main.dot(profile.along()) / main.dot(profile.across), 1e-12),
                    (LEAD, normal.y / main.dot(profile.across), 1e-12),
                ];

                let slice = (angle / width(FINEST)).floor() as i32;
                let [low, high] = strand.ruler.unwrap().shares([slice; 2]);
                assert!((low..=high).contains(&share.x) && (strand.angles[0]..=strand.angles[1]).contains(&angle));
                for (field, value, error) in sampled {
                    let (mid, radius) = dispatch!(Level::new(), simd => {
                        let read = track.read(simd, FINEST, field, [slice; 2]);
                        (read.mid[0], read.radius[0])
                    });
                    assert!((value - mid).abs() <= radius + error, "field {field}: {value} is not {mid} ± {radius}");
                }
            }
        }
    }
}

#[test]
fn the_sieve_keeps_every_pair_that_holds_a_minimum() {
    let (mut rng, mut solutions, mut counts) = (Rng::new(2), Solutions::default(), [0; 3]);
    for advance in [0.3, -1.0] {
        let axes = [(); 2].map(|()| rng.pose(3.0));
        let ridge = Body::new(&axes[0].into(), advance, (0.0, 0.25, 1.0), 20);
        let groove = Body::new(&axes[1].into(), advance, (0.1, 0.2, -1.0), 28);
        for size in [0.0, 1e-4, 1e-3, 0.03, 0.1] {
            let angle = rng.range(-1.0, 1.0);
            let turn = DQuat::from_scaled_axis(rng.direction() * size / RADIUS) * DQuat::from_rotation_z(angle);
            let design = Pose::new(DVec3::Z * (advance * angle) + rng.direction() * size, turn).unwrap();
            let b_in_a = Frame::from(axes[0] * design * axes[1].inverse());

            let gaps = [-0.1, 0.2];
            let wanted = Wanted { gaps, crossings: false, noise: 0.0, flat_slope: FLAT_SLOPE, quasi_slope: 0.0 };
            let mate = Mate::new([&ridge.thread, &groove.thread], &b_in_a, wanted).expect("they are on one axis");
            let (mut sieve, mut sectors, mut kept) = (Sieve::default(), Vec::new(), Vec::new());
            sieve.sectors(&mate, &mut sectors);
            sectors.iter().for_each(|sector| sieve.candidates(&mate, sector, gaps[1], &mut kept));
            counts[1] += kept.len();

            let task = Task {
                minima: true,
                crossings: false,
                gaps,
                tolerance: 2.0 * TOLERANCE,
                flat_slope: FLAT_SLOPE,
                quasi_slope: 0.0,
                samples: 4,
                reach: 4.0 * RADIUS,
                pace: f64::INFINITY,
                window: None,
            };
            let mut minima = |[a, b]: [u32; 2], task: &Task| {
                let pieces = [&ridge.pieces[a as usize].0, &groove.pieces[b as usize].0];
                assert!(solve(pieces[0], pieces[1], &[b_in_a, b_in_a.inverse()], task, &mut solutions).complete);
                solutions.criticals.iter().filter(|found| found.normal != DVec3::ZERO).count()
            };
            for (a, first) in (0..).zip(&ridge.pieces) {
                for (b, _) in
                    (0..).zip(&groove.pieces).filter(|(_, it)| box_gap(&first.1.obb, &it.1.obb, &b_in_a) <= gaps[1])
                {
                    let (all, listed) = (minima([a, b], &task), kept.iter().filter(|it| it.leaves == [a, b]));
                    let found: usize = listed.map(|it| minima([a, b], &Task { window: it.window, ..task })).sum();
                    assert!(
                        found >= all,
                        "{advance}, {size}: leaves {a} and {b} hold {all}, of which {found} are kept"
                    );
                    (counts[0], counts[2]) = (counts[0] + all, counts[2] + 1);
                }
            }
        }
    }
    assert!(counts[0] > 50 && 2 * counts[1] < counts[2], "minima, kept pairs and near pairs: {counts:?}");
}
