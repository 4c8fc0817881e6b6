//! Whether a whole shell of one body lies inside the other. Bodies that overlap either have such a shell, or boundaries
//! that meet.

use crate::boundary::{Scratch, ShellPoints, Site};
use crate::inside::depth;
use crate::manifold::collector::Collector;
use crate::setup::Setup;
use feeler_bvh::{Step, descend};
use feeler_geom::{DVec2, DVec3};

/// A point of a shell, and a ball about where it once was that is known to be outside the other body.
#[derive(Clone, Copy, Debug, Default)]
struct Anchor {
    point: usize,
    center: DVec3,
    radius: f64,
}

/// One anchor for each shell of each body.
#[derive(Default)]
pub(super) struct Anchors([Vec<Anchor>; 2]);

impl Anchors {
    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(Vec::clear);
    }

    /// Looks for a shell of one body inside the other. One point speaks for a shell unless the boundaries meet, and then
    /// the meetings speak.
    pub fn check(&mut self, setup: &Setup<'_>, found: &mut Collector) {
        for guest in [1, 0].into_iter().filter(|&guest| setup.bodies[1 - guest].has_inside()) {
            if setup.bodies[guest].is_scattered() {
                check_cloud(setup, guest, found);
                continue;
            }
            let shells = setup.bodies[guest].shells();
            self.0[guest].resize(shells.len(), Anchor::default());
            for (shell, anchor) in shells.iter().zip(&mut self.0[guest]) {
                if let Some(witness) = anchor.check(setup, guest, shell, found) {
                    found.overlap = Some(witness);
                    return;
                }
            }
        }
    }
}

impl Anchor {
    /// A point of the shell that is inside the other body beyond doubt.
    #[inline]
    fn check(
        &mut self,
        setup: &Setup<'_>,
        guest: usize,
        shell: &ShellPoints,
        found: &mut Collector,
    ) -> Option<(DVec3, [Site; 2])> {
        let host = 1 - guest;
        let seen = |index: usize| setup.seen_by(host, setup.placed(guest, shell[index].0));
        if setup.request.culling.coherence && seen(self.point).distance(self.center) < self.radius {
            return None;
        }

        // A point outside the host's box needs no projection.
        let outside = (0..shell.len()).map(|index| (setup.roots[host].obb.distance_to_point(seen(index)), index));
        let (radius, point) = outside.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        *self = Self { point: if radius > 0.0 { point } else { self.point }, center: seen(point), radius };
        if radius > 0.0 {
            return None;
        }

        // Otherwise the points are tried in turn, until one is clearly on either side.
        let (mut inside, mut gave_up) = (None, false);
        for _ in 0..shell.len() {
            self.point = (self.point + 1) % shell.len();
            let center = seen(self.point);
            let Ok(Some(at)) = depth(setup.bodies[host], center, f64::INFINITY, &mut found.stars[1], &mut found.work)
            else {
                gave_up = true;
                continue;
            };
            let tolerance = at.tolerance + setup.roots[guest].tolerance + setup.tolerances.round_off;
            let sites = [0, 1].map(|k| if k == host { at.site } else { shell[self.point].1 });
            if at.is_buried(setup.bodies[host], tolerance, &mut found.stars[1], &mut found.work) {
                return Some((setup.placed(host, center), sites));
            }
            if at.distance > tolerance {
                (self.center, self.radius) = (center, at.distance);
                return None;
            }
            inside = inside.or((at.distance < 0.0).then_some((setup.placed(host, center), sites)));
        }
        found.buried = found.buried.or(inside);
        found.undecided |= gave_up;
        None
    }
}

/// Each point of a cloud is a shell of its own, so they are tested through their hierarchy: where the other's boundary
/// keeps clear of a node, the node is wholly inside or wholly outside.
fn check_cloud(setup: &Setup<'_>, guest: usize, found: &mut Collector) {
    let (cloud, host) = (setup.bodies[guest], 1 - guest);
    descend(cloud, cloud.root(), &mut |node: u32| {
        let bounds = *cloud.node(node, &mut Scratch::default()).bounds;
        let center = setup.seen_by(host, setup.placed(guest, bounds.obb.frame.origin));
        found.work.tests += 1;
        if found.overlap.is_some() {
            return Step::Stop;
        }
        if setup.roots[host].obb.distance_to_point(center) > bounds.radius() {
            return Step::Skip;
        }
        if found.steps_left() == 0 {
            found.undecided = true;
            return Step::Stop;
        }

        match depth(setup.bodies[host], center, f64::INFINITY, &mut found.stars[1], &mut found.work) {
            Ok(Some(at)) if at.distance > bounds.radius() => {}
            _ if !cloud.children(node).is_empty() => return Step::Open,
            Ok(Some(at)) => {
                let tolerance = at.tolerance + bounds.tolerance + setup.tolerances.round_off;
                if at.is_buried(setup.bodies[host], tolerance, &mut found.stars[1], &mut found.work)
                    && let Some(own) = cloud.locate(node, bounds.obb.frame.origin, DVec2::ZERO)
                {
                    let sites = [0, 1].map(|k| if k == host { at.site } else { own.site });
                    found.overlap = Some((setup.placed(host, center), sites));
                }
            }
            _ => found.undecided = true,
        }
        Step::Skip
    });
}
