use crate::*;
use feeler_contact::{Tracker, Twist};
use feeler_haptic::{Device, ScriptedHand, Servo, Springs, Wrench};

/// Counts this thread's calls of the heap, also those that free.
fn heap_calls(work: impl FnOnce()) -> i64 {
    let counts = allocation_counter::measure(work);
    let allocations = counts.count_total as i64;
    let frees = allocations - counts.count_current;
    allocations + frees
}

/// Each held shape has a half height of 1, and is slid and rocked over a top at z = 0 as its gap swings through zero.
fn scenes() -> Vec<(&'static str, Shape, Shape)> {
    let sunk = |shape: Shape, by: f64| Shape::compound([(shape, at(0.0, 0.0, -by), "fixed")]).unwrap();
    let (table, ring, block) = (cuboid(2.0, 2.0, 1.0), Solid::torus(1.0, 0.5).unwrap(), cuboid(1.5, 1.2, 1.0));
    let (egg, drum) = (Solid::ellipsoid(DVec3::new(1.0, 3.0, 2.0)).unwrap(), Solid::cylinder(1.0, 1.2).unwrap());
    let lying = |shape: Shape| Shape::compound([(shape, turned(DVec3::Y * 90f64.to_radians()), "egg")]).unwrap();
    let (egg, coarse_egg, fine_egg) = (lying(egg.shape()), lying(meshed(&egg, 0.02)), lying(meshed(&egg, 0.005)));
    let studs = Shape::compound([-1.0, 1.0].map(|x| (drum.shape(), at(1.3 * x, 0.0, -1.0), "stud"))).unwrap();
    vec![
        ("box on table", sunk(table.shape(), 1.0), block.shape()),
        ("cylinder on table", sunk(table.shape(), 1.0), drum.shape()),
        ("box on ring", sunk(ring.shape(), 0.5), block.shape()),
        ("box on studs", studs, block.shape()),
        ("egg on egg", sunk(egg.clone(), 1.0), egg.clone()),
        ("cylinder on egg", sunk(egg.clone(), 1.0), drum.shape()),
        ("meshes of eggs", sunk(fine_egg.clone(), 1.0), fine_egg),
        ("meshes of cylinders", sunk(meshed(&drum, 0.005), 1.0), meshed(&drum, 0.005)),
        ("egg on a mesh", sunk(coarse_egg, 1.0), egg.clone()),
        ("mesh on table", sunk(table.shape(), 1.0), meshed(&drum, 0.005)),
    ]
}

fn pose(step: u32) -> Pose {
    let time = f64::from(step) * 0.01;
    let rock = DVec3::new(0.02 * (2.0 * time).sin(), 0.01 * (3.0 * time).sin(), 0.2 * time);
    at(0.7 * time.sin(), 0.3 * (1.7 * time).sin(), 1.1 + 0.12 * (2.0 * time).cos()) * turned(rock)
}

#[test]
fn a_servo_step_never_touches_the_heap_and_feels_what_a_global_search_would() {
    let (springs, mut faults) = (Springs::new(0.1, 10.0).unwrap().max_depth(0.15).unwrap(), Vec::new());
    for (name, fixed, held) in scenes() {
        let (mut servo, mut search) = Servo::new(&fixed, &held, springs, 0.2).unwrap();
        let mut global = Tracker::new(&fixed, &held, springs.query());
        search.step_at(pose(0)).unwrap();
        let (mut calls, mut pushed, mut error) = (0, 0.0, 0.0);
        for step in 0..400 {
            let mut found = Wrench::default();
            calls += heap_calls(|| found = servo.step(pose(step), Twist::ZERO));
            let expected = springs.wrench(global.contacts(Pose::IDENTITY, pose(step)).unwrap(), Twist::ZERO);
            (pushed, error) = (pushed + expected.force.length(), error + expected.force.distance(found.force));
            assert!(servo.lag() <= 5);
            if step % 5 == 0 {
                assert!(search.step().unwrap() && !search.step().unwrap());
            }
        }
        if calls > 0 || pushed < 20.0 || error > 0.01 * pushed {
            faults.push(format!("{name}: {calls} calls of the heap, and off by {error} in {pushed}"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    let mut byte = Vec::new();
    assert_eq!(heap_calls(|| byte = std::hint::black_box(vec![0u8])), 1, "the counter sees an allocation");
    assert_eq!(heap_calls(|| drop(byte)), 1, "the counter sees a free");
}

#[test]
fn sliding_across_a_fresh_mesh_between_searches_does_not_touch_the_heap() {
    let (table, block) = (meshed(&cuboid(4.0, 4.0, 1.0), 0.1), cuboid(0.2, 0.2, 0.2).shape());
    let springs = Springs::new(0.1, 10.0).unwrap().max_depth(0.15).unwrap();
    let (mut servo, mut search) = Servo::new(&table, &block, springs, 0.2).unwrap();
    // The path crosses both diagonals of the top.
    let pose = |step: i32| at(0.01 * f64::from(step), 1.5, 1.3) * turned(DVec3::new(0.2, 0.3, 0.0));
    search.step_at(pose(-250)).unwrap();
    for step in -250..250 {
        assert_eq!(heap_calls(|| assert!(servo.step(pose(step), Twist::ZERO).force.z > 0.0)), 0, "step {step}");
    }
}

#[test]
fn a_search_on_its_thread_hands_over_what_the_servo_alone_never_finds() {
    let (table, ball) = (cuboid(5.0, 5.0, 1.0).shape(), Solid::sphere(1.0).unwrap().shape());
    let (mut servo, search) = Servo::new(&table, &ball, Springs::new(0.5, 2.0).unwrap(), 1.0).unwrap();
    let pose = at(0.0, 0.0, 2.25);
    assert!((0..10).all(|_| servo.step(pose, Twist::ZERO).force == DVec3::ZERO) && servo.lag() == 10);
    let thread = search.spawn().unwrap();
    while servo.step(pose, Twist::ZERO).force == DVec3::ZERO {
        std::thread::yield_now();
    }
    let (id, mut hand) = (servo.contacts()[0].id, ScriptedHand::new(pose, 1000.0, 1.0, 1.0).unwrap());
    hand = hand.move_to(at(2.0, 0.0, 1.9), 0.2).unwrap().move_to(at(2.0, 0.0, 1.9), 1.0).unwrap();
    servo.run(&mut hand).unwrap();
    assert!(thread.stop().unwrap() >= 1 && hand.read() == Ok(None));
    // The grip and the spring balance a third of the way from the cut-off to the aim.
    assert!(matches!(servo.contacts(), [it] if it.id == id && (it.gap - 0.3).abs() < 1e-6), "{:?}", servo.contacts());
}
