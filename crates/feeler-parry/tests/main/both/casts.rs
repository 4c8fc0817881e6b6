//! Casts that start in touch, or never end.

use super::kinds::{self, room};
use super::rapier::parry::query::{NonlinearRigidMotion, QueryDispatcher, ShapeCastOptions, ShapeCastStatus};
use super::*;

fn sliding() -> ShapeCastOptions {
    ShapeCastOptions { stop_at_penetration: false, ..Default::default() }
}

#[test]
fn a_cast_from_a_floor_hits_it_only_on_the_way_down() {
    let (ours, twins) = (Dispatcher::new(), twins());
    for kind in kinds::all().iter().filter(|kind| kind.is_floor) {
        let top = 1.0 - kind.shape.cast_local_ray(&Ray::new(Vector::Y, Vector::NEG_Y), 9.0, false).unwrap();
        // Parry's rays are not exact, and all tops are at whole millimetres.
        let top = (1e3 * top).round() / 1e3;
        for ((exact, _), depth) in twins.iter().flat_map(|twin| [(twin, 0.0), (twin, 0.01), (twin, 0.2)]) {
            let (start, case) = (at(0.0, top + 0.25 - depth, 0.0), (kind.name, depth));
            let cast = |velocity, options| {
                let options = ShapeCastOptions { max_time_of_impact: 1.0, ..options };
                ours.cast_shapes(&start, velocity, &*kind.shape, &**exact, options)
                    .unwrap_or_else(|_| panic!("{case:?}"))
            };
            assert!(cast(Vector::Y, sliding()).is_none(), "{case:?}");
            for hit in [cast(Vector::NEG_Y, sliding()), cast(Vector::Y, ShapeCastOptions::default())] {
                let hit = hit.unwrap_or_else(|| panic!("{case:?}"));
                assert!(hit.time_of_impact < TOLERANCE && hit.normal1.distance(Vector::Y) < 0.01, "{case:?}: {hit:?}");
                assert_eq!(hit.status == ShapeCastStatus::PenetratingOrWithinTargetDist, depth > 0.0, "{case:?}");
            }
        }
    }
}

#[test]
fn a_cast_along_a_floor_ends_at_the_wall() {
    let (ours, ball) = (Dispatcher::new(), &twins()[1].0);
    for (ground, wall) in [(tray().into(), 4.0), (room(TriMeshFlags::empty()), 2.0)] {
        for (height, target_distance) in [(0.25, 0.0), (0.24, 0.0), (0.3, 0.05), (0.26, 0.05)] {
            let options = ShapeCastOptions { target_distance, ..sliding() };
            let hit = ours.cast_shapes(&at(0.0, height, 0.0), Vector::X, &*ground, &**ball, options).unwrap().unwrap();
            assert!((hit.time_of_impact - (wall - 0.25 - target_distance)).abs() < TOLERANCE, "{hit:?}");
            assert!(hit.normal1.distance(Vector::NEG_X) < TOLERANCE && hit.status == ShapeCastStatus::Converged);
        }
    }
}

#[test]
fn a_nonlinear_cast_may_have_no_end() {
    let (ours, ball, still) = (Dispatcher::new(), &twins()[1].0, NonlinearRigidMotion::identity());
    let floors = [SharedShape::cuboid(9.0, 0.0, 9.0), SharedShape::halfspace(Vector::Y), room(TriMeshFlags::empty())];
    for (floor, end) in floors.iter().flat_map(|floor| [(floor, Real::MAX), (floor, Real::INFINITY)]) {
        let time = |arm: Real, linear: Vector, angular: Vector| {
            let motion = NonlinearRigidMotion::new(at(0.0, 0.75, 0.0), Vector::X * arm, linear, angular);
            let hit = ours.cast_shapes_nonlinear(&still, &**floor, &motion, &**ball, 0.0, end, true).unwrap();
            hit.map_or(-1.0, |hit| hit.time_of_impact)
        };
        // It falls, swings down, swings clear for ever, and stands still.
        let found = [
            time(0.0, Vector::NEG_Y, Vector::Z),
            time(1.0, Vector::ZERO, Vector::Z),
            time(0.4, Vector::ZERO, Vector::Z),
            time(0.0, Vector::ZERO, Vector::ZERO),
        ];
        let expected = [0.5, (0.5 as Real).asin(), -1.0, -1.0];
        assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < TOLERANCE), "{found:?}");
    }
}
