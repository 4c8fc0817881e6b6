//! A sheet is draped over a dome and folded onto itself, until it passes through itself.
//!
//! At each step a tracker gives its contacts with the dome, and `self_contacts` those with itself. Both are checked
//! against a search of every pair of triangles, and so are its crossings.

use feeler_contact::{Contact, DVec3, Pose, Query, Shape, Tracker};
use feeler_convex::Vertices;
use feeler_mesh::{Mesh, self_contacts};
use std::error::Error;
use std::f64::consts::PI;

const STEPS: u32 = 24;
const CLOTH_CELLS: [u32; 2] = [22, 7];
const CUTOFF: f64 = 0.12;

type Triangle = [DVec3; 3];

fn grid_points([across, up]: [u32; 2], point: impl Fn(f64, f64) -> DVec3) -> Vec<DVec3> {
    let share = |index: u32, cells: u32| f64::from(index) / f64::from(cells);
    (0..=up)
        .flat_map(|j| (0..=across).map(move |i| (i, j)))
        .map(|(i, j)| point(share(i, across), share(j, up)))
        .collect()
}

fn grid_triangles([across, up]: [u32; 2]) -> Vec<[u32; 3]> {
    let corners = (0..up).flat_map(|j| (0..across).map(move |i| j * (across + 1) + i));
    corners.flat_map(|k| [[k, k + 1, k + across + 2], [k, k + across + 2, k + across + 1]]).collect()
}

fn dome_height(x: f64, y: f64) -> f64 {
    -0.3 * (x * x + y * y)
}

/// The cloth at a time from 0 to 1. It settles on the dome, and then its right half swings over and sags.
fn cloth_at(time: f64) -> Vec<DVec3> {
    let phase = |from: f64, to: f64| ((time - from) / (to - from)).clamp(0.0, 1.0);
    let (drape, fold, sag) = (phase(0.0, 0.3), phase(0.3, 0.7), phase(0.7, 1.0));
    grid_points(CLOTH_CELLS, |u, v| {
        let (length, y) = (2.6 * u - 0.8, 1.1 * v - 0.53);
        // Beyond the crease it runs round a small roller, and then straight on.
        let (beyond, radius) = ((length - 0.5).max(0.0), 0.09);
        let angle = (beyond / radius).min(PI * fold);
        let straight = beyond - radius * angle;
        let x = length.min(0.5) + radius * angle.sin() + straight * angle.cos();
        let lift = radius * (1.0 - angle.cos()) + straight * angle.sin() - 0.2 * sag * (PI * straight).sin();
        let wrinkle = 0.015 * (9.0 * length + 1.0).sin() * (7.0 * y + 3.0 * time).cos();
        DVec3::new(x, y + 0.03 * straight, 0.2 - 0.15 * drape + drape * dome_height(x, y) + lift + wrinkle)
    })
}

fn triangles(shape: &Shape) -> Vec<Triangle> {
    let mesh = Mesh::of(shape).expect("a mesh");
    mesh.triangles().iter().map(|corners| corners.map(|vertex| mesh.vertices()[vertex as usize])).collect()
}

fn nearest_points(a: &[DVec3], b: &[DVec3]) -> [DVec3; 2] {
    let hull = |points| Vertices::new(points).expect("finite points");
    let found = feeler_convex::distance(&hull(a), Pose::IDENTITY, &hull(b), Pose::IDENTITY);
    [found.point_a, found.point_b]
}

/// The local minima, and how many pairs of triangles without a common corner meet.
fn brute_force(a: &[Triangle], b: &[Triangle]) -> (Vec<[DVec3; 2]>, usize) {
    // No triangle through a point of a minimum has a corner that leans towards the other point.
    let is_lowest = |surface: &[Triangle], point: DVec3, other: DVec3| {
        let leans = |triangle: &&Triangle| {
            triangle.iter().any(|corner| (*corner - point).dot((other - point).normalize()) > 1e-10)
        };
        let close = |triangle: &&Triangle| triangle[0].distance(point) < 0.5;
        !surface
            .iter()
            .filter(close)
            .filter(leans)
            .any(|triangle| nearest_points(triangle, &[point])[0].distance(point) < 1e-11)
    };
    let (mut minima, mut meetings) = (Vec::<[DVec3; 2]>::new(), 0);
    for (first, second) in a.iter().flat_map(|first| b.iter().map(move |second| (first, second))) {
        if first[0].distance(second[0]) > 1.0 || first.iter().any(|corner| second.contains(corner)) {
            continue;
        }
        let [p, q] = nearest_points(first, second);
        if p.distance(q) < 1e-12 {
            meetings += 1;
        } else if p.distance(q) <= CUTOFF && is_lowest(a, p, q) && is_lowest(b, q, p) {
            let known = minima.iter().any(|[r, s]| r.distance(p) + s.distance(q) < 1e-7);
            minima.extend((!known).then_some([p, q]));
        }
    }
    (minima, meetings)
}

fn all_among(contacts: &[Contact], minima: &[[DVec3; 2]]) -> bool {
    contacts
        .iter()
        .all(|contact| minima.iter().any(|[p, q]| p.distance(contact.point_a) + q.distance(contact.point_b) < 1e-6))
}

fn main() -> Result<(), Box<dyn Error>> {
    let on_dome = |u: f64, v: f64| DVec3::new(2.0 * u - 1.0, 2.0 * v - 1.0, dome_height(2.0 * u - 1.0, 2.0 * v - 1.0));
    let dome = Shape::from(Mesh::new(grid_points([11, 11], on_dome), grid_triangles([11, 11]))?);
    // The tracker holds the only handle of the cloth, so each step refits it in place.
    let mut tracker =
        Tracker::new(&Mesh::new(cloth_at(0.0), grid_triangles(CLOTH_CELLS))?.into(), &dome, Query::within(CUTOFF));

    println!("step  distance  on the dome  on itself  crossings");
    let mut most = [0; 3];
    for step in 0..=STEPS {
        let cloth = Mesh::of_mut(&mut tracker.shapes_mut()[0]).expect("a mesh");
        cloth.set_vertices(&cloth_at(f64::from(step) / f64::from(STEPS)))?;
        let corners = |triangle: usize| cloth.triangles()[triangle];
        let mut crossings = cloth.self_crossings();
        crossings.retain(|&[a, b]| corners(a).iter().all(|vertex| !corners(b).contains(vertex)));
        let report = tracker.update(Pose::IDENTITY, Pose::IDENTITY)?.clone();
        let cloth = &tracker.shapes()[0];
        let folds = self_contacts(cloth, Query::within(CUTOFF))?;

        let (minima, _) = brute_force(&triangles(cloth), &triangles(&dome));
        assert!(report.contacts.len() == minima.len() && all_among(&report.contacts, &minima), "step {step}");
        // Within one mesh, brute force meets each pair from both sides.
        let (minima, meetings) = brute_force(&triangles(cloth), &triangles(cloth));
        assert!(2 * folds.len() == minima.len() && all_among(&folds, &minima), "step {step}");
        assert_eq!(2 * crossings.len(), meetings, "step {step}");

        let counts = [report.contacts.len(), folds.len(), crossings.len()];
        println!("{step:4}  {:8.4}  {:11}  {:9}  {:9}", report.gap.distance, counts[0], counts[1], counts[2]);
        most = [0, 1, 2].map(|k| most[k].max(counts[k]));
    }
    assert!(most.iter().all(|&count| count > 0), "the cloth should meet the dome, near itself and cross itself");
    Ok(())
}
