//! Named cases, bad input, and what the queries promise about their work.

use crate::cases::pair;
use feeler_convex::*;
use feeler_geom::Rng;

const HOME: Pose = Pose::IDENTITY;

fn at(x: f64, y: f64, z: f64) -> Pose {
    Pose::from_translation(DVec3::new(x, y, z)).unwrap()
}

fn globe(count: usize) -> Convex {
    let mut rng = Rng::new(count as u64);
    Convex::hull(&(0..count).map(|_| rng.direction()).collect::<Vec<_>>()).unwrap()
}

#[track_caller]
fn check(a: &Convex, b: &Convex, pose: Pose, state: State, signed: f64) {
    for found in [proximity(a, HOME, b, pose), proximity(b, pose, a, HOME)] {
        assert!(found.state == state && (found.distance - found.depth - signed).abs() < 1e-14, "{found:?}");
        assert!(found.complete && found.steps < 30, "{found:?}");
    }
}

#[test]
fn stacked_boxes_touch_and_the_least_gap_counts() {
    let cube = Convex::cuboid(DVec3::splat(0.5)).unwrap();
    check(&cube, &cube, at(0.2, 0.1, 1.0), State::Touching, 0.0);
    check(&cube, &cube, at(1.0, 1.0, 1.0), State::Touching, 0.0);
    check(&cube, &cube, at(0.2, 0.1, 1.0 + 1e-13), State::Separated, 1e-13);
    check(&cube, &cube, at(0.2, 0.1, 1.0 - 1e-13), State::Overlapping, -1e-13);
}

#[test]
fn coincident_and_symmetric_shapes_have_their_depth_in_few_steps() {
    let (ball, rod) = (Convex::sphere(0.5).unwrap(), Convex::capsule(1.0, 0.25).unwrap());
    let (drum, cone) = (Convex::cylinder(2.0, 0.5).unwrap(), Convex::cone(2.0, 3.0).unwrap());
    check(&ball, &ball, HOME, State::Overlapping, -1.0);
    check(&rod, &rod, HOME, State::Overlapping, -0.5);
    check(&drum, &drum, at(0.0, 0.0, 0.3), State::Overlapping, -1.0);
    check(&drum, &rod, HOME, State::Overlapping, -0.75);
    check(&cone, &ball, HOME, State::Overlapping, -1.7);
    check(&Convex::ellipsoid(DVec3::ONE).unwrap(), &ball, HOME, State::Overlapping, -1.5);
}

#[test]
fn flat_shapes_touch_in_one_plane_and_overlap_across_it() {
    let flat = Convex::triangle(DVec3::new(-4.0, -4.0, 0.0), DVec3::new(4.0, -4.0, 0.0), DVec3::Y * 4.0).unwrap();
    check(&flat, &flat, at(0.5, 0.0, 0.0), State::Touching, 0.0);
    check(&flat, &Convex::segment(DVec3::Z * -0.25, DVec3::Z).unwrap(), HOME, State::Overlapping, -0.25);
    let point = Convex::point(DVec3::ZERO).unwrap();
    check(&point, &point, HOME, State::Touching, 0.0);
}

#[test]
fn weights_name_the_points_as_they_were_given() {
    let points = [DVec3::splat(0.1), DVec3::ZERO, DVec3::X, DVec3::X, DVec3::Y, DVec3::Z];
    let found =
        distance(&Convex::hull(&points).unwrap(), HOME, &Convex::cylinder(0.0, 0.0).unwrap(), at(1.25, 0.75, -1.0));
    let mut weights: Vec<_> = found.weights_a().collect();
    weights.sort_by_key(|&(index, _)| index);
    assert_eq!((weights, found.weights_b().count()), (vec![(2, 0.75), (4, 0.25)], 0));
}

#[test]
fn bad_numbers_are_refused_by_name() {
    let message = |made: Result<Convex, ConvexError>| made.unwrap_err().to_string();
    assert_eq!(message(Convex::hull(&[])), "a convex shape needs at least one point");
    assert_eq!(Vertices::new(&[]).unwrap_err(), ConvexError::Empty);
    for bad in [-1.0, f64::NAN, f64::INFINITY, 1e41] {
        let three = DVec3::new(1.0, bad, 1.0);
        for made in [Convex::sphere(bad), Convex::capsule(1.0, bad), Convex::cone(1.0, bad), Convex::ellipsoid(three)] {
            assert!(message(made).starts_with(&format!("the radius is {bad:?}")));
        }
        assert!(message(Convex::cylinder(bad, 1.0)).starts_with("the half height"));
        assert!(message(Convex::cuboid(three)).starts_with("the half extent"));
        assert!(message(Convex::sphere(2.0).unwrap().rounded(bad)).starts_with("the margin"));
        if bad != -1.0 {
            let points = [DVec3::ZERO, three];
            assert!(message(Convex::hull(&points)).starts_with("point 1 is"));
            assert!(Convex::point(three).is_err() && Vertices::new(&points).is_err());
            assert!(point_distances(&globe(4), HOME, &points).is_err());
        }
    }
}

#[test]
fn the_ends_of_the_range_give_finite_answers() {
    let mut rng = Rng::new(2);
    for size in [0.0, 1e-300, 1e-100, 1e-55, 1e-45, 1e-35, 1.0, 1e40] {
        let hulls = [6, 100].map(|count| Convex::hull(&(0..count).map(|_| rng.direction() * size).collect::<Vec<_>>()));
        let half = DVec3::new(1.0, 0.5, 0.7) * size;
        let others = [Convex::cuboid(half), Convex::ellipsoid(half), Convex::cone(size, size), Convex::sphere(size)];
        let shapes: Vec<_> = hulls.into_iter().chain(others).map(Result::unwrap).collect();
        for reach in [0.0, size, 3.0 * size, 1.0, 1e12 * size, 1e50, 1e100] {
            for (a, b) in shapes.iter().flat_map(|a| shapes.iter().map(move |b| (a, b))) {
                let pose = rng.pose(reach);
                let found = proximity(a, HOME, b, pose);
                let off = (found.distance - pose.translation().length()).abs();
                assert!(found.complete && off <= 4.0 * size + 1e-13 * reach + 1e-49, "{size:e} {reach:e} {found:?}");
                assert!((found.point_a + found.point_b + found.depth).is_finite() && found.normal.is_normalized());
            }
        }
    }
}

#[test]
fn a_faulty_support_map_is_reported_and_ends() {
    struct Faulty(fn(DVec3) -> DVec3, f64);
    impl SupportMap for Faulty {
        fn support(&self, direction: DVec3) -> DVec3 {
            self.0(direction)
        }
        fn margin(&self) -> f64 {
            self.1
        }
    }
    let cube = Convex::cuboid(DVec3::ONE).unwrap();
    let partly = |d: DVec3| if d.x > 0.5 { DVec3::INFINITY } else { d };
    for shape in [Faulty(|_| DVec3::NAN, 0.0), Faulty(partly, 0.0), Faulty(|d| d, -1.0)] {
        for pose in [HOME, at(5.0, 0.0, 0.0)] {
            let found = proximity(&shape, HOME, &cube, pose);
            assert!(!found.complete && found.lower_bound == 0.0 && (found.point_a + found.normal).is_finite());
            assert!(distance_within(&shape, HOME, &cube, pose, 0.1).is_some_and(|found| !found.complete));
        }
    }
    // Nothing can tell that a map is not convex, but the query must end with numbers.
    let mut rng = Rng::new(4);
    for _ in 0..200 {
        let found = proximity(&Faulty(|d| (d * 1e3).map(f64::sin), 0.0), HOME, &cube, rng.pose(3.0));
        assert!((found.point_a + found.point_b + found.normal + found.distance + found.depth).is_finite());
    }
}

/// The mean steps of a query over random poses.
fn mean_steps(mut query: impl FnMut(Pose) -> u32) -> f64 {
    let mut rng = Rng::new(9);
    (0..500).map(|_| f64::from(query(Pose::new(rng.direction() * 2.5, rng.rotation()).unwrap()))).sum::<f64>() / 500.0
}

#[test]
fn round_shapes_and_cut_offs_take_few_steps() {
    let round = [Convex::cylinder(0.8, 0.5), Convex::cone(0.7, 0.6), Convex::ellipsoid(DVec3::new(1.0, 0.6, 0.3))];
    for shape in round.map(Result::unwrap).iter().chain([&globe(2000)]) {
        let steps = mean_steps(|pose| distance(shape, HOME, shape, pose).steps);
        assert!(steps < 9.0, "{shape:?} takes {steps}");
    }
    struct Counted(std::cell::Cell<u32>);
    impl SupportMap for Counted {
        fn support(&self, direction: DVec3) -> DVec3 {
            self.0.set(self.0.get() + 1);
            direction
        }
    }
    let ball = globe(100);
    for (cutoff, expected) in [(0.1, false), (2.0, true)] {
        let calls = mean_steps(|pose| {
            let counted = Counted(0.into());
            assert_eq!(is_within(&counted, HOME, &ball, pose, cutoff), expected);
            counted.0.get()
        });
        assert!(calls < 7.5, "six calls size the shape, and one decides: {calls}");
    }
}

#[test]
fn a_warm_start_halves_the_steps_along_a_path() {
    for shape in [globe(300), Convex::cuboid(DVec3::splat(0.6)).unwrap(), Convex::cylinder(0.8, 0.6).unwrap()] {
        let (mut warm, mut steps) = (WarmStart::new(), [0, 0]);
        for frame in 0..1000 {
            let angle = f64::from(frame) * 0.002;
            let pose =
                Pose::new(DVec3::new(2.0, 0.5, 0.4).rotate_z(angle), DQuat::from_scaled_axis(DVec3::ONE * angle))
                    .unwrap();
            let (cold, tracked) = (distance(&shape, HOME, &shape, pose), warm.distance(&shape, HOME, &shape, pose));
            assert!((cold.distance - tracked.distance).abs() < 1e-9);
            steps = [steps[0] + cold.steps, steps[1] + tracked.steps];
        }
        assert!(2 * steps[1] <= steps[0], "{shape:?}: {steps:?}");
    }
}

#[test]
fn distances_never_allocate_and_depths_only_at_first() {
    let mut pairs: Vec<_> =
        (0..600).map(|seed| pair(seed, seed as usize % 3).map(|model| (model.shape(), model.pose))).collect();
    // The memory of a ring of directions is not kept. This runs on another thread, to leave this one's buffer empty.
    std::thread::scope(|scope| {
        drop(scope.spawn(|| pairs.retain(|[(a, p), (b, q)]| proximity(a, *p, b, *q).steps < 2000)))
    });
    let allocations = |query: &dyn Fn(&Convex, Pose, &Convex, Pose) -> bool| {
        allocation_counter::measure(|| assert!(pairs.iter().all(|[(a, p), (b, q)]| query(a, *p, b, *q)))).count_total
    };
    assert_eq!(allocations(&|a, p, b, q| distance(a, p, b, q).complete), 0);
    let depths = |a: &Convex, p, b: &Convex, q| proximity(a, p, b, q).complete;
    assert!(allocations(&depths) > 0);
    assert_eq!(allocations(&depths), 0);
}

#[test]
fn batches_match_single_queries_on_any_number_of_threads() {
    let (mut rng, hull, drum) = (Rng::new(6), globe(100), Convex::cylinder(0.5, 0.5).unwrap());
    let pairs: Vec<_> = (0..1000).map(|_| (&hull, rng.pose(1.5), &drum, rng.pose(1.5))).collect();
    let (pose, points) = (rng.pose(1.0), (0..3000).map(|_| rng.in_cube(2.0)).collect::<Vec<_>>());
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| (distances(&pairs), proximities(&pairs), point_distances(&hull, pose, &points).unwrap()))
    });
    assert!(one == three);
    assert!(pairs.iter().map(|&(a, p, b, q)| distance(a, p, b, q)).eq(one.0));
    assert!(pairs.iter().map(|&(a, p, b, q)| proximity(a, p, b, q)).eq(one.1));
    for (&point, found) in points.iter().zip(one.2) {
        assert!((distance(&hull, pose, &Convex::point(point).unwrap(), HOME).distance - found.distance).abs() < 1e-13);
    }
}
