//! Contours, enclosed triangles and shared volumes.

use crate::brute;
use crate::shapes::*;
use feeler_contact::{DVec3, Pose};
use feeler_geom::Rng;
use std::f64::consts::{FRAC_PI_4, SQRT_2};

#[test]
fn boxes_on_a_lattice_share_the_volume_of_their_intersection() {
    let mut rng = Rng::new(60);
    for round in 0..300 {
        let (half, center) = ((rng.in_cube(1.4).abs() * 2.0).ceil() * 0.5, (rng.in_cube(2.0) * 2.0).round() * 0.5);
        let (low, high) = ((center - half).max(DVec3::NEG_ONE), (center + half).min(DVec3::ONE));
        let volume = (high - low).max(DVec3::ZERO).element_product();
        // Every other time, the faces coincide only to rounding.
        let [from_a, from_b] = [(); 2].map(|()| if round % 2 == 0 { HOME } else { rng.pose(2.0) });
        let a = cube(2).placed(from_a.inverse()).mesh();
        let b = cube(1).map(|point| point * half + center).placed(from_b.inverse()).mesh();
        let found = a.interpenetration(from_a, &b, from_b);
        assert!((found.volume() - volume).abs() < 1e-12, "{round}: {} for {volume}", found.volume());
        assert_eq!(found.centroid().is_some(), volume > 0.0);
        assert!(found.centroid().is_none_or(|centroid| centroid.distance(0.5 * (low + high)) < 1e-11));
        assert!(found.contours().iter().all(|contour| contour.closed));
    }
}

#[test]
fn closed_forms() {
    let block = cube(2).mesh();
    let octagon = block.interpenetration(HOME, &block, at(0.0, 0.0, 0.5) * turned(DVec3::Z, FRAC_PI_4));
    assert!((octagon.volume() - 8.0 * (SQRT_2 - 1.0) * 1.5).abs() < 1e-13);
    let slid = block.interpenetration(HOME, &block, at(0.0, -1.5, 0.0));
    assert!(slid.direction().unwrap().distance(DVec3::NEG_Y) < 1e-14);
    let stacked = block.interpenetration(HOME, &block, at(0.0, 0.0, -2.0));
    assert!(stacked.volume() == 0.0 && stacked.crossings().is_empty() && stacked.direction().is_none());

    let within = block.interpenetration(HOME, &cuboid(0.5, 0.5, 0.5).mesh(), at(0.1, 0.2, 0.3));
    assert!((within.volume() - 1.0).abs() < 1e-14 && within.direction().is_none());
    assert_eq!((within.a_inside_b().len(), within.b_inside_a().len(), within.contours().len()), (0, 12, 0));
    let hollow = cuboid(3.0, 3.0, 3.0).and(cuboid(0.5, 0.5, 0.5)).mesh();
    assert!((hollow.interpenetration(HOME, &block, HOME).volume() - 7.0).abs() < 1e-13);

    let rod = block.interpenetration(HOME, &cuboid(0.25, 0.25, 3.0).mesh(), at(0.1, 0.0, 0.0));
    let length =
        |points: &[DVec3]| (0..points.len()).map(|k| points[k].distance(points[(k + 1) % points.len()])).sum::<f64>();
    assert!(
        rod.contours().len() == 2 && rod.contours().iter().all(|c| c.closed && (length(&c.points) - 2.0).abs() < 1e-14)
    );

    let cut = sheet(3).mesh().interpenetration(HOME, &sheet(4).mesh(), at(0.5, 0.1, 0.1) * turned(DVec3::X, 1.0));
    let [line] = cut.contours() else { panic!("one contour") };
    assert!(!line.closed && (length(&line.points) - 2.0 * 1.5).abs() < 1e-14 && cut.volume() == 0.0);
}

#[test]
fn deformed_blobs_agree_with_brute_force() {
    let mut rng = Rng::new(61);
    let (mut a, mut b) = (blob(4, &mut rng).mesh(), blob(4, &mut rng).mesh());
    for _ in 0..12 {
        a.set_vertices(&blob(4, &mut rng).vertices).unwrap();
        let index = b.triangles()[rng.below(192)][0] as usize;
        b.move_vertices(&[(index, b.vertices()[index] * rng.range(0.7, 1.4))]).unwrap();
        let poses = [rng.pose(0.5), rng.pose(0.5)];
        let found = a.interpenetration(poses[0], &b, poses[1]);
        let surfaces = [brute::triangles(&a, poses[0]), brute::triangles(&b, poses[1])];
        let crossings: Vec<_> = brute::near(&surfaces[0], &surfaces[1], 1e-12).iter().map(|pair| pair.0).collect();
        assert_eq!(found.crossings(), crossings);
        for (k, inside) in [found.a_inside_b(), found.b_inside_a()].into_iter().enumerate() {
            let is_inside = |&index: &usize| {
                crossings.iter().all(|pair| pair[k] != index)
                    && brute::encloses(&surfaces[1 - k], surfaces[k][index][0])
            };
            assert_eq!(inside, (0..192).filter(is_inside).collect::<Vec<_>>());
        }
        assert_eq!(found.contours().iter().map(|contour| contour.points.len()).sum::<usize>(), crossings.len());
        for contour in found.contours() {
            // The middle of each step lies on both surfaces only if the points are in order.
            let middle = |k: usize| contour.points[k].midpoint(contour.points[(k + 1) % contour.points.len()]);
            let on_both = |point| surfaces.iter().all(|surface| brute::from_point(surface, point) < 1e-12);
            assert!(contour.closed && (0..contour.points.len()).map(middle).all(on_both));
        }

        let (volume, centroid) = by_clipping(&surfaces, poses.map(|pose| pose.translation()));
        assert!((found.volume() - volume).abs() < 1e-11 && found.centroid().unwrap().distance(centroid) < 1e-10);
        let moved =
            |step: DVec3| a.interpenetration(poses[0], &b, Pose::from_translation(step).unwrap() * poses[1]).volume();
        let slope = DVec3::from_array(DVec3::AXES.map(|axis| moved(axis * 1e-6) - moved(axis * -1e-6)));
        assert!(found.direction().unwrap().distance(-slope.normalize()) < 1e-6);
    }
}

/// The shared volume and its centroid, for bodies that are star-shaped about their centres. Each is a union of
/// tetrahedra, so each triangle is clipped to each tetrahedron of the other body.
fn by_clipping(surfaces: &[Vec<brute::Triangle>; 2], centers: [DVec3; 2]) -> (f64, DVec3) {
    let clip = |polygon: Vec<DVec3>, [p, q, r]: [DVec3; 3]| {
        let (mut kept, normal) = (Vec::new(), (q - p).cross(r - p));
        for (index, &from) in polygon.iter().enumerate() {
            let to = polygon[(index + 1) % polygon.len()];
            let (here, there) = (normal.dot(from - p), normal.dot(to - p));
            kept.extend((here <= 0.0).then_some(from));
            kept.extend((here * there < 0.0).then(|| from.lerp(to, here / (here - there))));
        }
        kept
    };
    let (mut volume, mut moment) = (0.0, DVec3::ZERO);
    for (own, center) in [(0, centers[1]), (1, centers[0])] {
        for (triangle, &[a, b, c]) in
            surfaces[own].iter().flat_map(|triangle| surfaces[1 - own].iter().map(move |base| (triangle, base)))
        {
            let part =
                [[center, b, a], [center, c, b], [center, a, c], [a, b, c]].into_iter().fold(triangle.to_vec(), clip);
            for k in 2..part.len() {
                let piece = part[0].dot(part[k - 1].cross(part[k])) / 6.0;
                (volume, moment) = (volume + piece, moment + piece * (part[0] + part[k - 1] + part[k]) / 4.0);
            }
        }
    }
    (volume, moment / volume)
}

#[test]
fn material_that_a_mesh_covers_twice_counts_once() {
    let mut rng = Rng::new(62);
    for round in 0..60 {
        // Cubes of side 2, whose faces often lie in one plane. The last is B.
        let centers = [0.0, 0.25, 0.5, 0.0].map(|x| (rng.in_cube(1.0) * 2.0).round() * 0.4 + DVec3::X * x);
        let common = |set: u32| {
            let members = || (0..4).filter(|k| (set | 8) >> k & 1 != 0).map(|k| centers[k]);
            let spread = members().fold(DVec3::MIN, DVec3::max) - members().fold(DVec3::MAX, DVec3::min);
            (2.0 - spread).max(DVec3::ZERO).element_product()
        };
        let volume: f64 = (1..8u32).map(|set| common(set) * if set.count_ones() == 2 { -1.0 } else { 1.0 }).sum();

        let [from_a, from_b] = [(); 2].map(|()| if round % 2 == 0 { HOME } else { rng.pose(2.0) });
        let a = centers[..3].iter().map(|&center| cube(1).map(|point| point + center)).fold(Soup::default(), Soup::and);
        let (a, b) = (
            a.placed(from_a.inverse()).mesh(),
            cube(2).map(|point| point + centers[3]).placed(from_b.inverse()).mesh(),
        );
        for found in [a.interpenetration(from_a, &b, from_b), b.interpenetration(from_b, &a, from_a)] {
            assert!((found.volume() - volume).abs() < 1e-9, "{round}: {} for {volume}", found.volume());
        }
    }

    // A dent of volume 4, an eighth of which comes out at the bottom and is material again.
    let dented = cube(2).map(|point| if point == DVec3::Z { -3.0 * point } else { point });
    let mut deformed = cube(2).mesh();
    deformed.set_vertices(&dented.vertices).unwrap();
    for mesh in [dented.mesh(), deformed] {
        assert!((mesh.interpenetration(HOME, &cuboid(4.0, 4.0, 4.0).mesh(), HOME).volume() - 5.0).abs() < 1e-9);
    }

    let nested = cube(1).and(cuboid(0.5, 0.5, 0.5));
    let mut builder = feeler_mesh::MeshBuilder::new(nested.vertices);
    for (index, triangle) in nested.triangles.iter().enumerate() {
        builder.object(["case", "core"][index / 12]);
        builder.facet(triangle).unwrap();
    }
    let half = builder.build().unwrap().interpenetration(HOME, &cube(1).mesh(), at(1.0, 0.0, 0.0));
    assert!((half.volume() - 4.0).abs() < 1e-9 && half.centroid().unwrap().distance(0.5 * DVec3::X) < 1e-9, "{half:?}");
    assert!(half.direction().unwrap().distance(DVec3::X) < 1e-9);
}
