//! Checks every bound of a mesh against what it bounds.
//!
//! Normals are sampled without any of the arguments that the bounds rest on. The cone at a point is bounded by planes
//! across its edges, so its corners are cross products of two of them; and a count of crossings tells which are outward.

use crate::Mesh;
use crate::beams::Normals;
use crate::lanes::bits;
use crate::nearest::sound_normal;
use crate::shape::element::Element;
use crate::thresholds::{SAMPLE_ANGLE, SAMPLE_LENGTH, SAMPLE_SLOPE};
use crate::topology::Role;
use feeler_contact::backend::{Boundary, Bounds, Mask, Scratch};
use feeler_geom::{DVec3, angle};

/// At a hub, only so many edges are crossed with each other.
const MAX_EDGES: usize = 12;

impl Mesh {
    /// Each face, edge and vertex once.
    pub(crate) fn named_elements(&self) -> impl Iterator<Item = Element> + '_ {
        let named = |one: u32| bits(self.surface.owned(one)).map(move |k| Element::of_leaf(8 * one + k as u32));
        (0..self.facets.len() as u32).flat_map(named)
    }

    /// Unit directions out of the material that nothing round an element leans towards: the corners of its cone, and
    /// some between them.
    pub(crate) fn sampled_normals(&self, element: Element) -> Vec<DVec3> {
        let surface = &self.surface;
        let points: Vec<DVec3> = element.corners().map(|corner| surface.point(corner)).collect();
        let middle = points.iter().sum::<DVec3>() / points.len() as f64;
        let mut ways: Vec<DVec3> = points[1..].iter().flat_map(|&end| [end - points[0], points[0] - end]).collect();
        surface.all_around(element, |corner| {
            ways.push(surface.point(corner) - points[0]);
            true
        });
        let ways: Vec<DVec3> = ways.iter().filter_map(|way| way.try_normalize()).collect();
        let is_normal = |normal: &DVec3| ways.iter().all(|way| way.dot(*normal) <= SAMPLE_SLOPE);

        let few = &ways[..ways.len().min(MAX_EDGES)];
        let mut corners: Vec<DVec3> = match element {
            Element::Face(triangle) => [1.0, -1.0].map(|side| sound_normal(&surface.corners(triangle)) * side).into(),
            _ => few
                .iter()
                .flat_map(|a| few.iter().map(|b| a.cross(*b)))
                .filter(|cross| cross.length() > SAMPLE_LENGTH)
                .collect(),
        };
        corners = corners.iter().filter_map(|corner| corner.try_normalize()).filter(is_normal).collect();
        let blends: Vec<DVec3> =
            corners.windows(2).map(|two| two[0] + two[1]).chain(few.iter().map(|way| -way)).collect();
        corners.extend(
            blends
                .iter()
                .filter(|blend| blend.length() > SAMPLE_LENGTH)
                .map(|blend| blend.normalize())
                .filter(is_normal),
        );

        let is_solid = surface.role(element.triangle()) == Role::Solid;
        corners.retain(|&normal| !is_solid || self.is_outwards(middle, normal));
        corners
    }

    /// Checks that every box, cone and beam holds what it stands for, and names the first that does not. It is for tests:
    /// it takes far longer than building the mesh, and a failure is a fault in this crate and not in the mesh.
    pub fn validate(&self) -> Result<(), String> {
        self.tree.validate(&self.surface)?;
        if !self.is_deformed {
            [Normals::Strict, Normals::Blended]
                .into_iter()
                .try_for_each(|normals| self.beams(normals).validate(self))?;
        }
        let mut reached = vec![false; 8 * self.facets.len()];
        self.validate_node(self.root(), &mut Vec::new(), &mut reached)?;
        let has_extent = |element: &Element| match *element {
            Element::Face(triangle) => sound_normal(&self.surface.corners(triangle)) != DVec3::ZERO,
            _ => true,
        };
        match self.named_elements().filter(has_extent).find(|element| !reached[element.leaf() as usize]) {
            Some(element) => Err(format!("no node leads to {element:?}")),
            None => Ok(()),
        }
    }

    /// `path` has the bounds of the nodes above.
    fn validate_node(&self, node: u32, path: &mut Vec<Bounds>, reached: &mut [bool]) -> Result<(), String> {
        let mut scratch = Scratch::default();
        let found = self.node(node, &mut scratch);
        path.push(*found.bounds);
        if found.piece.is_some() {
            reached[node as usize] = true;
            self.validate_leaf(node, path)?;
        }
        self.children(node).iter().try_for_each(|&child| self.validate_node(child, path, reached))?;
        path.pop();
        Ok(())
    }

    fn validate_leaf(&self, leaf: u32, path: &[Bounds]) -> Result<(), String> {
        let (element, own) = (Element::of_leaf(leaf), &path[path.len() - 1]);
        let holds =
            |bounds: &Bounds, corner: u32| bounds.obb.distance_to_point(self.surface.point(corner)) <= self.tolerance();
        if !path.iter().all(|bounds| element.corners().all(|corner| holds(bounds, corner))) {
            return Err(format!("a box above {element:?} misses it"));
        }

        for normal in self.sampled_normals(element) {
            let holds = |bounds: &Bounds| angle(bounds.normals.axis, normal) <= bounds.normals.high + SAMPLE_ANGLE;
            let is_held = match element {
                // The other side of a face is another leaf.
                Element::Face(triangle) => holds(own) || self.is_two_sided(triangle),
                _ => self.is_flat(element) || (holds(own) && own.mask.has(Mask::CURVED)),
            };
            if !is_held || !path[..path.len() - 1].iter().all(holds) {
                return Err(format!("a cone or a mask above {element:?} misses its normal {normal}"));
            }
        }
        Ok(())
    }
}
