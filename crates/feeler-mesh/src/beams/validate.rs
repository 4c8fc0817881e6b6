//! Checks the beams against normals that are found another way.

use super::{Beam, Beams, FAN_OUT, Link};
use crate::Mesh;
use crate::shape::element::Element;
use crate::thresholds::{BOUND_SLACK, CLEAR_SLOPE};
use feeler_geom::DVec3;
use std::collections::HashMap;

impl Beam {
    /// Whether it holds a point, in the tree's unit, with a unit normal. It takes a part of the search's slack.
    fn holds(&self, point: DVec3, normal: DVec3) -> bool {
        let onto = |vector: DVec3| DVec3::from(self.axes().map(|axis| axis.as_dvec3().dot(vector)));
        let (place, normal, cone) = (onto(point - self.center.as_dvec3()), onto(normal), self.cone.as_dvec3());
        (place.abs() - self.half.as_dvec3()).max_element() <= 0.25 * f64::from(BOUND_SLACK)
            && (normal.x.abs() - cone.x).max(normal.y.abs() - cone.y).max(cone.z - normal.z) <= 0.25 * CLEAR_SLOPE
    }
}

impl Beams {
    /// Checks that each sampled normal of each feature lies in a beam of that feature, and in all beams above it.
    pub fn validate(&self, mesh: &Mesh) -> Result<(), String> {
        // Walk down from the root, to find the slots of each feature and the slot above each node.
        let (mut slots, mut parents) = (HashMap::<u32, Vec<u32>>::new(), HashMap::new());
        let mut open = Vec::from_iter(self.root());
        while let Some(slot) = open.pop() {
            let target = self.get(slot).1.target();
            if self.is_feature(slot) {
                slots.entry(Element::of_leaf(target).leaf()).or_default().push(slot);
            } else {
                parents.insert(target, slot);
                let children = target * FAN_OUT as u32..(target + 1) * FAN_OUT as u32;
                open.extend(children.filter(|&child| self.get(child).1 != Link::NONE));
            }
        }
        let path = |slot: u32| std::iter::successors(Some(slot), |slot| parents.get(&(slot / FAN_OUT as u32)).copied());

        for element in mesh.named_elements().filter(|&one| matches!(one, Element::Face(_)) || !mesh.is_flat(one)) {
            let points =
                || element.corners().map(|corner| (mesh.surface.point(corner) - mesh.tree.origin) / mesh.tree.unit);
            for normal in mesh.sampled_normals(element) {
                let holds = |(beam, link): (Beam, Link)| {
                    link.dimension() <= element.dimension() && points().all(|point| beam.holds(point, normal))
                };
                let mut own = slots.get(&element.leaf()).into_iter().flatten();
                let is_held = own.any(|&slot| path(slot).all(|slot| holds(self.get(slot))));
                if !is_held {
                    return Err(format!("the beams of {element:?} miss its normal {normal}"));
                }
            }
        }
        Ok(())
    }
}
