//! Whether any point of a cloud lies inside another body.
//!
//! Each point is a shell of its own, so they are tested through their hierarchy: where the other's boundary keeps clear
//! of a node, the node is wholly inside or wholly outside.

use super::Scene;
use super::collect::Collector;
use crate::boundary::Scratch;
use crate::inside::depth;
use feeler_geom::DVec2;

/// Looks below a node of the `guest` for a point inside the other body, and notes the first that proves an overlap.
pub(super) fn check(scene: &Scene<'_>, guest: usize, node: u32, found: &mut Collector) {
    let (cloud, host) = (scene.bodies[guest], 1 - guest);
    let bounds = *cloud.node(node, &mut Scratch::default()).bounds;
    let center = scene.seen_by(host, scene.placed(guest, bounds.obb.frame.origin));
    found.work.tests += 1;
    if found.overlap.is_some() || scene.roots[host].obb.distance_to_point(center) > bounds.radius() {
        return;
    }
    if found.steps_left() == 0 {
        found.undecided = true;
        return;
    }

    let children = cloud.children(node);
    match depth(scene.bodies[host], center, f64::INFINITY, &mut found.stars[1], &mut found.work) {
        Ok(Some(at)) if at.distance > bounds.radius() => {}
        Ok(Some(at)) if children.is_empty() => {
            if at.distance < -(at.tolerance + bounds.tolerance + scene.noise)
                && let Some(own) = cloud.locate(node, bounds.obb.frame.origin, DVec2::ZERO)
            {
                let sites = [0, 1].map(|k| if k == host { at.site } else { own.site });
                found.overlap = Some((scene.placed(host, center), sites));
            }
        }
        _ if children.is_empty() => found.undecided = true,
        _ => children.iter().for_each(|&child| check(scene, guest, child, found)),
    }
}
