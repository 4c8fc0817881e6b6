//! The answers before and after, at poses that are reached from outside by motions shown to be free.

use crate::models::{block, casing, ellipsoid, housing, mesh};
use crate::{COARSE, ball, cube, fork, hook, needle};
use feeler_contact::{ContactKind, Query, Report, Shape, State, distance};
use feeler_geom::{DQuat, DVec3, Pose, Rng};
use feeler_mesh::Mesh;
use feeler_reach::Simplifier;
use std::f64::consts::FRAC_PI_2;

const MARGIN: f64 = 1.0;

struct Trial {
    whole: Shape,
    light: Shape,
    tool: Shape,
    /// How far the tool reaches from its origin.
    reach: f64,
    removed: usize,
    pose: Pose,
    /// How many poses had contacts, and how many of them had one inside the casing.
    near: usize,
    inside: usize,
}

impl Trial {
    fn new(options: Simplifier, a: &Mesh, b: &Mesh) -> Self {
        let simplified = options.margin(MARGIN).simplify(a, b).unwrap();
        let reach = b.vertices().iter().fold(0.0, |most, vertex| vertex.length().max(most));
        let (whole, light, tool) = (a.clone().into(), simplified.shape(), b.clone().into());
        let removed = simplified.removed().count();
        Self { whole, light, tool, reach, removed, pose: Pose::IDENTITY, near: 0, inside: 0 }
    }

    fn start(&mut self, direction: DVec3, rotation: DQuat) {
        self.pose = Pose::new(direction * (200.0 + self.reach), rotation).unwrap();
    }

    /// Moves towards a pose in steps in which no point travels as far as the gap. Returns whether it got there.
    fn advance(&mut self, translation: DVec3, rotation: DQuat) -> bool {
        let (from, mut done) = (self.pose, 0.0);
        let travel = from.translation().distance(translation) + from.rotation().angle_between(rotation) * self.reach;
        for _ in 0..2000 {
            let gap = distance(&self.whole, Pose::IDENTITY, &self.tool, self.pose).unwrap().distance;
            assert!(gap > 0.0);
            if done >= 1.0 || (gap < 0.1 && done > 0.0) || gap < 1e-4 {
                break;
            }
            done = (done + 0.9 * gap / travel).min(1.0);
            let turned = from.rotation().slerp(rotation, done);
            self.pose = Pose::new(from.translation().lerp(translation, done), turned).unwrap();
        }
        self.compare();
        done >= 1.0
    }

    /// Moves at random, and backs out of each bump.
    fn wander(&mut self, rng: &mut Rng, moves: usize) {
        for _ in 0..moves {
            let (from, turn) = (self.pose, DQuat::from_scaled_axis(rng.in_cube(0.15)));
            if !self.advance(from.translation() + rng.in_cube(8.0), turn * from.rotation()) {
                self.pose = from;
            }
        }
    }

    fn compare(&mut self) {
        let ask = |a: &Shape| Query::within(MARGIN).run(a, Pose::IDENTITY, &self.tool, self.pose).unwrap();
        let (before, after) = (ask(&self.whole), ask(&self.light));
        assert_same(&before, &after);
        self.near += usize::from(!before.contacts.is_empty());
        self.inside += usize::from(before.contacts.iter().any(|one| one.point_a.abs().max_element() < 47.001));
    }

    fn throw(&mut self, rng: &mut Rng, times: usize) {
        for throw in 0..times {
            // Every other throw is at the hole.
            let at_hole = (DVec3::Z + rng.in_cube(0.03), DVec3::Z * 20.0 + rng.in_cube(2.0));
            let (direction, aim) = if throw % 2 == 0 { at_hole } else { (rng.direction(), rng.in_cube(40.0)) };
            let rotation = rng.rotation();
            self.start(direction, rotation);
            self.advance(aim, rotation);
        }
    }
}

#[track_caller]
fn assert_same(before: &Report, after: &Report) {
    assert!(before.complete && after.complete && before.gap.state == after.gap.state);
    assert!((before.gap.distance - after.gap.distance).abs() < 1e-11, "{before:?}\n{after:?}");
    assert_eq!(before.contacts.len(), after.contacts.len(), "{before:?}\n{after:?}");
    for one in &before.contacts {
        let same = after.contacts.iter().any(|other| {
            let is_there = one.point_a.distance(other.point_a) < 1e-9 && one.normal.distance(other.normal) < 1e-7;
            let is_named = (one.feature_a.kind, one.feature_a.id) == (other.feature_a.kind, other.feature_a.id);
            // Which points span an area of equal gaps is free.
            (one.gap - other.gap).abs() < 1e-11 && ((is_there && is_named) || one.kind == ContactKind::Conformal)
        });
        assert!(same, "{one:?} is not in {after:?}");
    }
}

#[test]
fn bodies_too_large_for_the_hole_keep_their_contacts() {
    let (a, mut rng) = (mesh(&housing(1, 6.0, 120, 4).0), Rng::new(1));
    let sharp = [[20.0, 20.0, 20.0], [20.0, -20.0, -20.0], [-20.0, 20.0, -20.0], [-20.0, -20.0, 20.0]].map(DVec3::from);
    let sharp = Mesh::new(sharp.to_vec(), vec![[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]]).unwrap();
    for b in [cube(15.0), ball(12.0), sharp] {
        let mut trial = Trial::new(COARSE, &a, &b);
        trial.throw(&mut rng, 700);
        assert!(trial.near > 690 && trial.removed > 2000, "{} {}", trial.near, trial.removed);
    }
}

#[test]
fn a_needle_and_a_fork_get_inside_and_keep_their_contacts() {
    // Parts stand all round the way in, and one under it.
    let mut soup = housing(2, 6.0, 120, 4).0;
    for (x, y, z) in [(9.0, 0.0, 36.0), (-9.0, 0.0, 38.0), (0.0, 9.0, 34.0), (0.0, -9.0, 40.0), (0.0, 0.0, 22.0)] {
        soup.extend(ellipsoid(DVec3::new(x, y, z), DVec3::splat(5.0), 6));
    }
    let (a, mut rng) = (mesh(&soup), Rng::new(2));
    for (b, least_removed) in [(needle(28.0), 300), (fork(), 0)] {
        let length = -b.bounding_box(Pose::IDENTITY).min.z;
        for options in [COARSE, COARSE.straight(true)] {
            let mut trial = Trial::new(options, &a, &b);
            trial.start(DVec3::Z, DQuat::IDENTITY);
            assert!(trial.advance(DVec3::Z * (length + 29.0), DQuat::IDENTITY));
            let home = trial.pose;
            for _ in 0..60 {
                trial.pose = home;
                trial.wander(&mut rng, 5);
            }
            assert!(trial.inside > 80 && trial.removed >= least_removed, "{} {}", trial.inside, trial.removed);
        }
    }
}

#[test]
fn a_hook_turns_its_way_in_and_keeps_its_contacts() {
    // No straight push gets the arm under this part, which hangs from the top.
    let soup = [casing(6.0), ellipsoid(DVec3::new(18.0, 0.0, 42.0), DVec3::splat(6.0), 8)].concat();
    let (mut trial, mut rng) = (Trial::new(COARSE, &mesh(&soup), &hook()), Rng::new(3));
    // The tool's pose with its shank through the hole, its elbow at a height, and its arm turned down by an angle.
    let go = |trial: &mut Trial, height: f64, angle: f64| {
        let rotation = DQuat::from_rotation_y(angle);
        trial.advance(DVec3::Z * 48.5 + rotation * DVec3::Z * (39.0 + (height - 48.5) / angle.cos()), rotation)
    };
    trial.start(DVec3::Z, DQuat::from_rotation_y(1.0));
    // It slides in along the arm, rights itself as it sinks, and rises under the part.
    let slide = DQuat::from_rotation_y(0.6 * FRAC_PI_2);
    let elbow = |back: f64| DVec3::Z * 48.5 + slide * DVec3::new(-back, 0.0, 39.0);
    assert!(trial.advance(elbow(80.0), slide) && trial.advance(elbow(0.0), slide));
    for (height, angle) in [(47.0, 0.8), (44.0, 0.7), (38.0, 0.5), (34.0, 0.3), (32.0, 0.0), (33.5, 0.0)] {
        assert!(go(&mut trial, height, angle), "{height}");
    }
    let home = trial.pose;
    assert!(!go(&mut trial, 40.0, 0.0) && trial.inside > 0);
    for _ in 0..80 {
        trial.pose = home;
        trial.wander(&mut rng, 5);
    }
    assert!(trial.inside > 50, "{}", trial.inside);
}

#[test]
fn a_housing_keeps_its_contacts_with_itself() {
    let (a, mut rng) = (mesh(&housing(3, 5.0, 120, 4).0), Rng::new(6));
    let mut trial = Trial::new(Simplifier::new().resolution(144), &a, &a);
    trial.throw(&mut rng, 100);

    // Each corner in turn goes into the hole, and rattles there.
    for corner in (0..8).map(|k| DVec3::from([1, 2, 4].map(|bit| if k & bit == 0 { -1.0 } else { 1.0 }))) {
        let rotation = DQuat::from_rotation_arc(corner.normalize(), DVec3::NEG_Z);
        trial.start(DVec3::Z, rotation);
        trial.advance(DVec3::ZERO, rotation);
        assert!(trial.pose.translation().z - 50.0 * 3f64.sqrt() < 47.0, "the corner is not through the wall");
        trial.wander(&mut rng, 10);
    }
    assert!(trial.near > 100 && trial.removed > 3000, "{} {}", trial.near, trial.removed);
}

#[test]
fn what_sticks_out_of_a_hollow_body_or_floats_beside_it_gets_inside() {
    // Parts stand under the hole, where the needle and the loose bead get to.
    let mut soup = housing(2, 5.0, 120, 4).0;
    soup.extend(ellipsoid(DVec3::Z * 10.0, DVec3::splat(5.0), 6));
    let a = mesh(&soup);
    let needle = block([-1.0, -1.0, -90.0], [1.0, 1.0, -48.0]);
    for more in [needle, ellipsoid(DVec3::Z * -88.0, DVec3::splat(2.0), 4)] {
        let mut trial = Trial::new(Simplifier::new().resolution(144), &a, &mesh(&[casing(5.0), more].concat()));
        trial.start(DVec3::Z, DQuat::IDENTITY);
        assert!(!trial.advance(DVec3::Z * 100.0, DQuat::IDENTITY) && trial.inside > 0);
    }
}

#[test]
fn a_plate_pushed_straight_keeps_its_contacts() {
    let (a, b) = (mesh(&housing(4, 6.0, 120, 4).0), mesh(&block([-25.0, -25.0, -0.5], [25.0, 25.0, 0.5])));
    let (mut trial, mut rng) = (Trial::new(COARSE.straight(true), &a, &b), Rng::new(4));
    trial.throw(&mut rng, 400);
    assert!(trial.near > 390 && trial.removed > 1000, "{} {}", trial.near, trial.removed);
}

#[test]
fn the_shape_keeps_the_inside_and_the_ids_against_any_kind_of_shape() {
    // The casing comes last, so that no triangle keeps its index by chance.
    let mut soup = housing(5, 6.0, 40, 4).0;
    soup.reverse();
    let a = mesh(&soup);
    let simplified = COARSE.simplify(&a, &ball(15.0)).unwrap();
    assert!(!simplified.mesh().is_closed());
    let (whole, light, mut rng) = (Shape::from(a), simplified.shape(), Rng::new(5));
    assert!(light.memory() < whole.memory() / 2 && Mesh::of(&light).is_none());
    for b in [Shape::point(DVec3::ZERO).unwrap(), cube(0.2).into()] {
        let ask = |a: &Shape, pose| distance(a, Pose::IDENTITY, &b, pose).unwrap();
        let in_wall = Pose::from_translation(DVec3::new(48.5, 3.0, 4.0)).unwrap();
        assert_eq!([&whole, &light].map(|a| ask(a, in_wall).state), [State::Overlapping; 2]);
        for _ in 0..200 {
            let pose = Pose::new(rng.direction() * 100.0, rng.rotation()).unwrap();
            let (before, after) = (ask(&whole, pose).feature_a, ask(&light, pose).feature_a);
            assert_eq!((before.kind, before.id), (after.kind, after.id));
        }
    }
}
