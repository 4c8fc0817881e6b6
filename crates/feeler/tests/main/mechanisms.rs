//! Clearance along a motion, against closed forms and dense sampling.

use feeler::{Clearance, DQuat, DVec3, Finding, Part, Pose, QueryError, Solid, State, Travel};
use feeler_geom::Rng;

fn placed(solid: Solid, at: [f64; 3], name: &str) -> Part {
    Part::new(solid.shape(), Pose::from_translation(at.into()).unwrap(), name)
}

fn block(min: [f64; 3], max: [f64; 3], name: &str) -> Part {
    let (min, max) = (DVec3::from(min), DVec3::from(max));
    placed(Solid::cuboid(0.5 * (max - min)).unwrap(), min.midpoint(max).into(), name)
}

/// An arm 40 long, 4 wide and 3 high lies on a disc along x. A post of radius 3 stands on the disc at 100 degrees.
fn turntable(post_radius: f64) -> [Part; 3] {
    let (sin, cos) = 100f64.to_radians().sin_cos();
    [
        placed(Solid::cylinder(2.0, 50.0).unwrap(), [0.0, 0.0, -2.0], "rig/disc"),
        block([0.0, -2.0, 0.0], [40.0, 2.0, 3.0], "rig/arm"),
        placed(Solid::cylinder(5.0, 3.0).unwrap(), [post_radius * cos, post_radius * sin, 5.0], "rig/post"),
    ]
}

fn about_z(degrees: f64) -> Travel {
    Travel::turn(DVec3::ZERO, DVec3::Z, degrees.to_radians()).unwrap()
}

fn slide(x: f64, y: f64, z: f64) -> Travel {
    Travel::slide(DVec3::new(x, y, z)).unwrap()
}

#[track_caller]
fn check(rule: Clearance, moving: &str, travel: Travel, parts: &[Part]) -> Vec<Finding> {
    let findings = rule.moving(&[moving], travel).check(parts).unwrap();
    assert!(findings.iter().all(|finding| finding.complete), "{findings:#?}");
    findings
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

fn first_failure(finding: &Finding) -> f64 {
    finding.moment.unwrap().first_failure.unwrap()
}

#[test]
fn an_arm_that_stops_short_of_a_post_has_its_gap_in_closed_form() {
    let [post, disc] = &check(Clearance::new(6.0), "arm", about_z(80.0), &turntable(30.0))[..] else { panic!() };
    assert_near(post.gap.distance, 30.0 * 20f64.to_radians().sin() - 5.0, 1e-9);
    assert_near(post.moment.unwrap().position.to_degrees(), 80.0, 1e-9);
    assert_near(first_failure(post).to_degrees(), 100.0 - (11f64 / 30.0).asin().to_degrees(), 1e-4);
    assert!(post.fails && post.lower_bound > post.gap.distance - 1e-3);
    assert_eq!((disc.gap.state, disc.fails, disc.moment.unwrap().position), (State::Touching, false, 0.0));
}

#[test]
fn an_arm_that_passes_a_post_is_nearest_at_a_corner() {
    let gap = 45.0 - 3.0 - 40f64.hypot(2.0);
    for degrees in [170.0, -300.0, 1000.0] {
        let post = &check(Clearance::new(2.0), "arm", about_z(degrees), &turntable(45.0))[0];
        assert_near(post.gap.distance, gap, 1e-7);
        let aside = (post.moment.unwrap().position.to_degrees().rem_euclid(360.0) - 100.0).abs();
        assert_near(aside, 0.05f64.atan().to_degrees(), 0.01);
    }

    // It passes under a smaller minimum, and is then listed only on request.
    assert_eq!(check(Clearance::new(1.9), "arm", about_z(170.0), &turntable(45.0)).len(), 1);
    let post = &check(Clearance::new(1.9).list_within(5.0), "arm", about_z(170.0), &turntable(45.0))[0];
    assert!(!post.fails && (post.gap.distance - gap).abs() < 1e-7);
}

#[test]
fn an_arm_that_goes_through_a_post_fails_from_where_they_meet() {
    let post = &check(Clearance::new(0.0), "arm", about_z(180.0), &turntable(30.0))[0];
    assert!(post.fails && post.gap.state == State::Overlapping);
    assert_near(first_failure(post).to_degrees(), 100.0 - (5f64 / 30.0).asin().to_degrees(), 1e-3);
    assert_near(post.overlap.unwrap().thickness, 3.0, 0.03);
}

#[test]
fn a_foil_does_not_tunnel_through_a_foil() {
    let parts = [block([0.0; 3], [0.01, 5.0, 5.0], "blade"), block([617.3, 0.0, 0.0], [617.31, 5.0, 5.0], "sheet")];
    let path = [0.0, 400.0, 1000.0].map(|x| Pose::from_translation(DVec3::X * x).unwrap());
    for (travel, position) in [(slide(1000.0, 0.0, 0.0), 617.29), (Travel::path(&path).unwrap(), 1.0 + 217.29 / 600.0)]
    {
        let hit = &check(Clearance::new(0.0), "blade", travel, &parts)[0];
        assert_near(first_failure(hit), position, 1e-4);
        assert_near(hit.overlap.unwrap().thickness, 0.01, 3e-4);
    }

    // A path that never is where the parts stand is led into from there.
    let hit = &check(Clearance::new(0.0), "blade", Travel::path(&path[2..]).unwrap(), &parts)[0];
    assert_near(first_failure(hit), -1.0 + 0.61729, 1e-6);
}

/// Two blocks as one part.
fn joined(blocks: [Part; 2], name: &str) -> Part {
    let shape = feeler::Shape::compound(blocks.map(|block| (block.shape().clone(), block.pose(), "")));
    Part::new(shape.unwrap(), Pose::IDENTITY, name)
}

#[test]
fn lifting_off_and_coming_to_rest_are_touching_but_a_near_miss_between_them_fails() {
    let lid = block([0.0, 0.0, 1.0], [10.0, 10.0, 2.0], "lid");
    let seat = block([0.0; 3], [10.0, 10.0, 1.0], "seat");
    let hinge = || Travel::turn(DVec3::Z, -DVec3::Y, 1.5).unwrap();
    for travel in [hinge(), slide(0.0, 0.0, 30.0), slide(30.0, 0.0, 0.0)] {
        let [found] = &check(Clearance::new(0.5), "lid", travel, &[lid.clone(), seat.clone()])[..] else { panic!() };
        assert_eq!((found.gap.state, found.fails), (State::Touching, false));
    }
    assert!(check(Clearance::new(0.5).allow_touching(false), "lid", hinge(), &[lid.clone(), seat.clone()])[0].fails);

    let frame = joined([seat, block([10.2, 0.0, 15.0], [12.0, 10.0, 16.0], "ledge")], "frame");
    let [found] = &check(Clearance::new(0.5), "lid", slide(0.0, 0.0, 30.0), &[lid, frame])[..] else { panic!() };
    assert!(found.fails && (found.gap.distance - 0.2).abs() < 1e-9);
    assert_near(first_failure(found), 13.0 - (0.25f64 - 0.04).sqrt(), 1e-4);
}

#[test]
fn a_slider_fails_at_a_bump_on_its_own_rail() {
    let slider = block([0.0, 0.0, 1.0], [2.0, 2.0, 3.0], "slider");
    let rail =
        joined([block([0.0; 3], [200.0, 2.0, 1.0], ""), block([131.0, 0.0, 0.0], [131.2, 2.0, 1.05], "")], "rail");
    let found = &check(Clearance::new(0.5), "slider", slide(190.0, 0.0, 0.0), &[slider, rail])[0];
    assert_near(first_failure(found), 129.0, 1e-3);
    assert_near(found.overlap.unwrap().thickness, 0.05, 1e-3);
}

#[test]
fn a_steady_gap_of_just_the_minimum_passes() {
    let parts = [block([0.0, 0.0, 1.5], [2.0, 2.0, 3.0], "slider"), block([0.0; 3], [200.0, 2.0, 1.0], "rail")];
    assert_eq!(check(Clearance::new(0.5), "slider", slide(190.0, 0.0, 0.0), &parts), []);
    assert_eq!(first_failure(&check(Clearance::new(0.5001), "slider", slide(190.0, 0.0, 0.0), &parts)[0]), 0.0);
}

#[test]
fn a_thin_clash_passes_only_while_it_stays_thin() {
    let parts = [block([0.0, 0.0, 0.99], [2.0, 2.0, 3.0], "slider"), block([0.0; 3], [20.0, 2.0, 1.0], "rail")];
    let rule = Clearance::new(0.0).allow_thickness(0.1);
    let level = &check(rule.clone(), "slider", slide(5.0, 0.0, 0.0), &parts)[0];
    assert!(!level.fails && level.gap.state == State::Overlapping);
    let sinking = &check(rule, "slider", slide(0.0, 0.0, -0.5), &parts)[0];
    assert_near(first_failure(sinking), 0.09, 1e-3);
    assert_near(sinking.overlap.unwrap().thickness, 0.51, 0.01);
}

#[test]
fn balls_along_a_random_path_are_as_near_as_their_centres_say() {
    let mut rng = Rng::new(11);
    let ball = Solid::sphere(0.4).unwrap().shape();
    let mut parts: Vec<_> = (0..40).map(|_| Part::new(ball.clone(), rng.pose(5.0), "fixed")).collect();
    parts.push(Part::new(ball, Pose::from_translation(DVec3::X * 3.0).unwrap(), "flying"));
    let poses: Vec<_> = [Pose::IDENTITY].into_iter().chain((0..6).map(|_| rng.pose(2.0))).collect();
    let travel = Travel::path(&poses).unwrap();
    let centres: Vec<_> =
        (0..=60_000).map(|k| travel.pose_at(f64::from(k) * 1e-4).transform_point(DVec3::X * 3.0)).collect();

    let findings = check(Clearance::new(0.7), "flying", travel, &parts);
    assert!(findings.len() > 5);
    for (index, part) in parts[..40].iter().enumerate() {
        let gaps = || centres.iter().map(|centre| centre.distance(part.pose().translation()) - 0.8);
        let Some(found) = findings.iter().find(|found| found.a == index) else {
            assert!(gaps().all(|gap| gap >= 0.7));
            continue;
        };
        let least = gaps().fold(f64::INFINITY, f64::min);
        let (size, tolerance) = found.overlap.map_or((found.gap.distance, 1e-5), |overlap| (-overlap.thickness, 0.02));
        assert_near(size, least, tolerance);
        assert_near(first_failure(found), 1e-4 * gaps().position(|gap| gap < 0.7).unwrap() as f64, 1.1e-4);
    }
}

#[test]
fn a_motion_that_runs_out_of_budget_does_not_pass() {
    let findings = Clearance::new(0.5).budget(1).moving(&["arm"], about_z(180.0)).check(&turntable(30.0)).unwrap();
    assert!(findings.iter().any(|found| found.b == 2 && (found.fails || !found.complete)), "{findings:#?}");
}

#[test]
fn bad_motions_are_refused() {
    assert!(Travel::turn(DVec3::ZERO, DVec3::ZERO, 1.0).is_err() && Travel::turn(DVec3::NAN, DVec3::Z, 1.0).is_err());
    assert!(Travel::turn(DVec3::ZERO, DVec3::Z, f64::INFINITY).is_err());
    assert!(Travel::slide(DVec3::ZERO).is_err() && Travel::path(&[]).is_err());
    for pattern in ["leg", "", "rig", "*"] {
        let checked = Clearance::new(0.0).moving(&[pattern], about_z(1.0)).check(&turntable(30.0));
        assert!(matches!(checked, Err(QueryError::BadPattern { .. })), "{pattern}");
    }

    // Standing still is a motion too.
    let still = Travel::path(&[Pose::new(DVec3::ZERO, DQuat::IDENTITY).unwrap(); 3]).unwrap();
    for travel in [still, about_z(0.0)] {
        assert_eq!(check(Clearance::new(0.5), "arm", travel, &turntable(30.0)).len(), 1);
    }
}
