//! Checks the beams against normals that are found another way.

use super::{Beam, Beams};
use crate::Mesh;
use crate::limits::{BOUND_SLACK, CLEAR_SLOPE};
use crate::shape::element::Element;
use feeler_geom::DVec3;
use std::collections::HashMap;

impl Beam {
    /// Whether it holds a point, in the tree's unit, with a unit normal. It takes a part of the search's slack.
    fn holds(&self, point: DVec3, normal: DVec3) -> bool {
        let onto = |vector: DVec3| DVec3::from(self.axes.map(|axis| axis.as_dvec3().dot(vector)));
        let (place, normal, cone) = (onto(point - self.center.as_dvec3()), onto(normal), self.cone.as_dvec3());
        (place.abs() - self.half.as_dvec3()).max_element() <= 0.25 * f64::from(BOUND_SLACK)
            && (normal.x.abs() - cone.x).max(normal.y.abs() - cone.y).max(cone.z - normal.z) <= 0.25 * CLEAR_SLOPE
    }
}

impl Beams {
    /// Checks that each sampled normal of each feature lies in a beam of that feature, and in all beams above it.
    pub fn validate(&self, mesh: &Mesh) -> Result<(), String> {
        let mut places: HashMap<u32, Vec<_>> = HashMap::new();
        for tree in &self.0 {
            for (index, &leaf) in tree.leaves.iter().enumerate() {
                places.entry(Element::of_leaf(leaf).leaf()).or_default().push((tree, index));
            }
        }

        for element in mesh.named_elements().filter(|&one| matches!(one, Element::Face(_)) || !mesh.is_flat(one)) {
            let points =
                || element.corners().map(|corner| (mesh.surface.point(corner) - mesh.tree.origin) / mesh.tree.unit);
            for normal in mesh.sampled_normals(element) {
                let mut own = places.get(&element.leaf()).into_iter().flatten();
                let is_held = own.any(|&(tree, index)| {
                    let mut beams = (0..tree.levels.len()).map(|level| tree.beam(level, index >> (3 * level)));
                    beams.all(|beam| points().all(|point| beam.holds(point, normal)))
                });
                if !is_held {
                    return Err(format!("the beams of {element:?} miss its normal {normal}"));
                }
            }
        }
        Ok(())
    }
}
