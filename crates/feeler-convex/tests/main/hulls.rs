//! The hull builder against exact predicates, and the searches for a farthest vertex against brute force.

use crate::{cases, seeds};
use feeler_convex::{Convex, DVec3, Polytope, SupportMap, convex_hull};
use feeler_geom::Rng;
use std::collections::HashSet;
use std::f64::consts::PI;

#[track_caller]
fn check(points: &[DVec3], rng: &mut Rng) -> Polytope {
    let hull = convex_hull(points).unwrap();
    assert!(hull.indices.iter().map(|&i| points[i as usize]).eq(hull.vertices.iter().copied()));
    if hull.dimension == 3 {
        let edges: HashSet<_> = hull.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        assert_eq!((hull.triangles.len(), edges.len()), (2 * hull.vertices.len() - 4, 3 * hull.triangles.len()));
        assert!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))));
        let coord = |p: DVec3| robust::Coord3D { x: p.x, y: p.y, z: p.z };
        for triangle in &hull.triangles {
            let [a, b, c] = triangle.map(|i| coord(hull.vertices[i as usize]));
            assert!(points.iter().all(|&p| robust::orient3d(a, b, c, coord(p)) >= 0.0), "a point is outside");
        }
    }
    let shape = Convex::hull(points).unwrap();
    for _ in 0..60 {
        // Directions level with an edge or a face are where a climb can be stranded.
        let mut span = || points[rng.below(points.len())] - points[rng.below(points.len())];
        let (u, v, any) = (span(), span(), rng.direction());
        let face = hull.triangles.get(rng.below(hull.triangles.len() + 1)).map_or(any, |triangle| {
            let [a, b, c] = triangle.map(|i| hull.vertices[i as usize]);
            (b - a).cross([c - a, any][rng.below(2)])
        });
        for direction in [any, u.cross(v), u.cross(any), face, -face, any.round()] {
            let n = direction.normalize_or(any);
            let top = points.iter().map(|p| p.dot(n)).fold(f64::NEG_INFINITY, f64::max);
            assert!(shape.support(n).dot(n) >= top - 2e-14, "stranded along {n}");
        }
    }
    hull
}

#[test]
fn awkward_points_have_an_exact_hull() {
    for seed in seeds(1500) {
        let mut rng = Rng::new(seed);
        check(&cases::points(&mut rng), &mut rng);
    }
}

#[test]
fn only_corners_are_vertices() {
    let mut rng = Rng::new(1);
    let grid: Vec<_> =
        (0..343).map(|k| DVec3::new(f64::from(k % 7), f64::from(k / 7 % 7), f64::from(k / 49)) / 8.0).collect();
    for (count, dimension, corners) in [(1, 0, 1), (7, 1, 2), (49, 2, 4), (343, 3, 8)] {
        let hull = check(&grid[..count].repeat(2), &mut rng);
        assert_eq!((hull.dimension, hull.vertices.len()), (dimension, corners));
        assert!(hull.indices.iter().all(|&i| (i as usize) < count), "of repeated points the first is kept");
    }
}

#[test]
fn climbs_cross_slivers_repeated_poles_and_crowded_tips() {
    for seed in seeds(6) {
        let mut rng = Rng::new(seed);
        let angle = |k: u32| f64::from(k) * PI / 12.0;
        let globe: Vec<_> = (0..13 * 25).map(|k| DVec3::Z.rotate_y(angle(k / 25)).rotate_z(angle(k % 25))).collect();
        let cone: Vec<_> = (0..300).map(|k| DVec3::X.rotate_z(f64::from(k))).chain([DVec3::Z]).collect();
        let faces: Vec<_> = (0..800).map(|_| rng.in_cube(2.0).clamp(DVec3::NEG_ONE, DVec3::ONE)).collect();
        for points in [&globe[..], &cone, &cone[..300], &faces] {
            let turn = rng.rotation();
            check(points, &mut rng);
            check(&points.iter().map(|&p| turn * p).collect::<Vec<_>>(), &mut rng);
        }
    }
}
