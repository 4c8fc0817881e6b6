//! Minima from a list of near triangles, which stands in for the search of the trees while two meshes move little.

use super::Scene;
use super::minima::Collector;
use crate::Mesh;
use crate::nearest::between;
use crate::tree::Focus;
use feeler_contact::internal::{Findings, Request, Star};
use feeler_geom::Pose;

/// A minimum may be a tolerance beyond what was asked for, and its points a little off their triangles.
const TOLERANCES: f64 = 4.0;

/// The pairs of triangles of two meshes that were within some reach of each other, nearest first.
#[derive(Default)]
pub struct NearList(Vec<(f64, [u32; 2])>);

/// The buffers of one thread.
#[derive(Default)]
pub struct ListSearch {
    stars: [Star; 2],
    found: Vec<(f64, [u32; 2])>,
}

impl NearList {
    /// About how many bytes it holds.
    pub fn memory(&self) -> usize {
        crate::shape::bytes(&self.0)
    }
}

impl ListSearch {
    /// Lists the pairs within `reach`, and counts the tests. Returns false if that takes more than `budget` of them.
    pub fn list(
        &mut self,
        [a, b]: [&Mesh; 2],
        b_in_a: Pose,
        reach: f64,
        budget: u64,
        list: &mut NearList,
        tests: &mut u64,
    ) -> bool {
        let scene = Scene::new(a, b, b_in_a);
        let reach = reach + 2.0 * TOLERANCES * scene.tolerance;
        let mut focus = Focus { budget, ..Focus::within(reach) };
        self.found.clear();
        let unsearched = scene.search().run(&mut focus, &mut |a, b, _| {
            let distance = between(&scene.corners(0, a), &scene.corners(1, b)).distance_sq.sqrt();
            self.found.extend((distance <= reach).then_some((distance, [a, b])));
        });
        *tests += focus.tests;
        self.found.sort_unstable_by_key(|&(distance, triangles)| (distance.to_bits(), triangles));
        list.0.clear();
        list.0.reserve_exact(self.found.len());
        list.0.extend_from_slice(&self.found);
        unsearched.is_none()
    }

    /// Finds the minima. Since the list was made, the meshes have closed in by no more than `moved`, and it reaches that
    /// far beyond the request.
    pub fn run(
        &mut self,
        [a, b]: [&Mesh; 2],
        b_in_a: Pose,
        request: &Request,
        list: &NearList,
        moved: f64,
        found: &mut Findings,
    ) {
        let scene = Scene::new(a, b, b_in_a);
        let reach = request.cutoff.unwrap_or(0.0).max(request.depth) + moved + TOLERANCES * scene.tolerance;
        let mut collector = Collector::new(&scene, request, &mut self.stars, &mut found.minima);
        for &(_, triangles) in list.0.iter().take_while(|(distance, _)| *distance <= reach) {
            collector.triangles(triangles);
            found.work.solves += 1;
        }
    }
}
