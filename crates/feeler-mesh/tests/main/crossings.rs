//! Self-collision.

use crate::brute;
use crate::shapes::*;
use feeler_contact::DVec3;
use feeler_geom::Rng;
use feeler_mesh::Mesh;

fn every_pair(mesh: &Mesh) -> Vec<[usize; 2]> {
    let surface = brute::triangles(mesh, HOME);
    let near = brute::near(&surface, &surface, 1e-9).into_iter().map(|pair| pair.0);
    near.filter(|&[a, b]| a < b && mesh.triangles_cross(a, b)).collect()
}

/// On a small lattice nothing is a near miss. So triangles cross if one still meets the other after a thin margin along
/// what they share is cut off it, which the convex kernel can tell.
#[test]
fn the_exact_test_agrees_with_distances_on_a_lattice() {
    let (mut rng, mut seen) = (Rng::new(50), [[0; 2]; 3]);
    for _ in 0..30_000 {
        let flat = DVec3::new(1.0, 1.0, rng.below(2) as f64);
        let mesh =
            Mesh::new((0..6).map(|_| rng.in_cube(1.5).round() * flat).collect(), vec![[0, 1, 2], [3, 4, 5]]).unwrap();
        let [a, b] = brute::triangles(&mesh, HOME)[..] else { unreachable!() };
        let (mut shared, own): (Vec<DVec3>, Vec<DVec3>) = a.iter().partition(|corner| b.contains(corner));
        shared.sort_by(|p, q| p.to_array().partial_cmp(&q.to_array()).unwrap());
        shared.dedup();
        let expected = match shared[..] {
            [] => brute::between(&a, &b).0 < 1e-9,
            [_, _, _] => (a[1] - a[0]).cross(a[2] - a[0]) != DVec3::ZERO,
            _ => {
                // A corner on the line of what is shared may lie across it, so each is taken alone there.
                let rest = |corners: &[DVec3]| -> Vec<DVec3> {
                    let from = |far: DVec3| shared.iter().map(move |near| near.lerp(far, 1e-3));
                    corners.iter().flat_map(|&far| from(far).chain([far])).collect()
                };
                let meets = |corners: &[DVec3]| {
                    let rest = rest(corners);
                    !rest.is_empty() && brute::between(&rest, &shared).0 > 1e-9 && brute::between(&rest, &b).0 < 1e-9
                };
                let beyond = |&far: &DVec3| {
                    let points = shared.iter().map(|near| near.lerp(far, 1e-3));
                    points.into_iter().any(|point| {
                        brute::between(&[point], &shared).0 > 1e-9 && brute::between(&[point], &b).0 < 1e-9
                    })
                };
                meets(&own) || own.iter().any(beyond)
            }
        };
        assert_eq!(!mesh.self_crossings().is_empty(), expected, "{a:?} {b:?}");
        seen[shared.len().min(2)][usize::from(expected)] += 1;
    }
    assert!(seen.as_flattened().iter().all(|&count| count > 200), "{seen:?}");
}

#[test]
fn crumpled_meshes_have_the_pairs_of_brute_force() {
    let (mut rng, mut total) = (Rng::new(51), 0);
    for round in 0..8 {
        let mut mesh = if round % 2 == 0 { blob(8, &mut rng) } else { hills(20, &mut rng) }.mesh();
        for _ in 0..3 {
            let (center, push) = (mesh.vertices()[rng.below(mesh.vertices().len())], rng.direction() * 0.8);
            let pull = |(index, point): (usize, &DVec3)| (index, point + push * (1.0 - point.distance(center) / 0.35));
            let moves: Vec<_> = mesh
                .vertices()
                .iter()
                .enumerate()
                .filter(|(_, point)| point.distance(center) < 0.35)
                .map(pull)
                .collect();
            mesh.move_vertices(&moves).unwrap();
            let found = mesh.self_crossings();
            assert_eq!(found, every_pair(&mesh));
            total += found.len();
        }
    }
    assert!(total > 200, "{total}");
}

#[test]
fn a_ramp_that_runs_into_itself_is_caught_although_its_normals_agree() {
    for height in [0.0, 0.02] {
        let ramp = grid([60, 6], |u, v| {
            (DVec3::X * (1.0 + v)).rotate_z(7.0 * u) + DVec3::Z * (height * (9.0 * u).sin() * (v - 0.4))
        });
        let found = ramp.mesh().self_crossings();
        assert!(!found.is_empty() && found == every_pair(&ramp.mesh()));
    }
    // An island that lies on a sheet has a contour that crosses nothing.
    let island = sheet(12).and(sheet(2).map(|point| point * 0.1 + DVec3::X * 0.013)).mesh();
    assert!(!island.self_crossings().is_empty() && island.self_crossings() == every_pair(&island));
}

#[test]
fn the_contour_test_saves_most_of_the_work_on_a_smooth_mesh() {
    let mesh = blob(32, &mut Rng::new(52)).mesh();
    let found = mesh.self_crossings_up_to(1);

    // No bound could part neighbours, which this lists both ways round.
    let neighbours = (mesh.near_pairs(HOME, &mesh, HOME, 0.0).unwrap().len() - mesh.triangles().len()) as u64 / 2;
    assert!(
        found.complete && found.pairs.is_empty() && 3 * found.tested < neighbours,
        "{found:?} against {neighbours}"
    );
}

#[test]
fn a_heap_of_triangles_is_searched_only_as_far_as_asked() {
    let heap = |copies| Soup { vertices: DVec3::AXES.into(), triangles: vec![[0, 1, 2]; copies] }.mesh();
    let found =
        [heap(40_000).self_crossings_up_to(1000), heap(5).self_crossings_up_to(10), heap(5).self_crossings_up_to(9)];
    assert_eq!(found.map(|found| (found.pairs.len(), found.complete)), [(1000, false), (10, true), (9, false)]);
}
