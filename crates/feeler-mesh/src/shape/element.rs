//! Vertices, edges and faces, each named by one triangle that holds it.

use crate::Mesh;
use crate::nearest::{Foot, NEXT, PREVIOUS};
use crate::thresholds::ROUND_OFF;
use crate::topology::{Role, Surface, next_corner, previous_corner};
use feeler_contact::FeatureKind;
use feeler_contact::backend::Site;
use feeler_geom::{DVec2, DVec3};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Element {
    /// By a corner at it.
    Vertex(u32),
    /// By a side on it.
    Edge(u32),
    Face(u32),
}

/// The last of a triangle's eight leaves: the face of a sheet, seen from behind.
pub(crate) const BACK: u32 = 7;

impl Element {
    /// A triangle has eight leaves: three corners, three sides, the face and its back.
    #[inline]
    pub fn of_leaf(leaf: u32) -> Self {
        match leaf % 8 {
            k @ 0..3 => Self::Vertex(leaf / 8 * 3 + k),
            k @ 3..6 => Self::Edge(leaf / 8 * 3 + k - 3),
            _ => Self::Face(leaf / 8),
        }
    }

    #[inline]
    pub fn leaf(self) -> u32 {
        match self {
            Self::Vertex(corner) => corner / 3 * 8 + corner % 3,
            Self::Edge(side) => side / 3 * 8 + side % 3 + 3,
            Self::Face(triangle) => triangle * 8 + 6,
        }
    }

    /// The least element of a triangle that holds a foot.
    #[inline]
    pub fn of_foot(triangle: u32, foot: Foot) -> Self {
        match foot.corners {
            1 | 2 | 4 => Self::Vertex(3 * triangle + foot.corners.trailing_zeros()),
            3 => Self::Edge(3 * triangle),
            6 => Self::Edge(3 * triangle + 1),
            5 => Self::Edge(3 * triangle + 2),
            _ => Self::Face(triangle),
        }
    }

    #[inline]
    pub fn triangle(self) -> u32 {
        match self {
            Self::Vertex(corner) | Self::Edge(corner) => corner / 3,
            Self::Face(triangle) => triangle,
        }
    }

    #[inline]
    pub fn dimension(self) -> u32 {
        match self {
            Self::Vertex(_) => 0,
            Self::Edge(_) => 1,
            Self::Face(_) => 2,
        }
    }

    /// Its own corners.
    #[inline]
    pub fn corners(self) -> impl Iterator<Item = u32> + Clone {
        let (first, count) = match self {
            Self::Vertex(corner) => (corner, 1),
            Self::Edge(side) => (side, 2),
            Self::Face(triangle) => (3 * triangle, 3),
        };
        [first, next_corner(first), previous_corner(first)].into_iter().take(count)
    }
}

impl Surface {
    /// The one name of an element that is used everywhere.
    #[inline]
    pub fn owner(&self, element: Element) -> Element {
        match element {
            Element::Vertex(corner) => Element::Vertex(self.star(self.at(corner))[0]),
            Element::Edge(side) if self.role(side / 3) == Role::Spare => self.owner_of_spare(side),
            Element::Edge(side) => Element::Edge(self.fan(side).fold(side, u32::min)),
            Element::Face(_) => element,
        }
    }

    #[cold]
    fn owner_of_spare(&self, side: u32) -> Element {
        if self.at(side) == self.at(next_corner(side)) {
            return self.owner(Element::Vertex(side));
        }
        let found = self.spare_edges.binary_search_by_key(&self.ends(side), |edge| edge.0);
        Element::Edge(found.map_or(side, |at| self.spare_edges[at].1))
    }

    /// A bit for each of the first seven leaves of a triangle that names its element.
    #[inline]
    pub fn owned(&self, triangle: u32) -> u32 {
        if self.is_buried(triangle) {
            return 0;
        }
        let mut owned = u32::from(self.role(triangle) != Role::Spare) << 6;
        for k in 0..3 {
            let (vertex, edge) = (Element::Vertex(3 * triangle + k), Element::Edge(3 * triangle + k));
            owned |= u32::from(self.owner(vertex) == vertex) << k | u32::from(self.owner(edge) == edge) << (k + 3);
        }
        owned
    }

    /// Whether `test` holds for every corner that leads away from a vertex or an edge.
    #[inline(always)]
    pub fn all_around(&self, element: Element, mut test: impl FnMut(u32) -> bool) -> bool {
        match element {
            Element::Vertex(corner) => {
                let (vertex, rim) = (self.at(corner), self.on_rim[self.at(corner) as usize]);
                self.star(vertex)
                    .iter()
                    .all(|&corner| test(next_corner(corner)) && (!rim || test(previous_corner(corner))))
            }
            Element::Edge(side) => self.fan(side).all(|mate| test(previous_corner(mate))),
            Element::Face(_) => true,
        }
    }

    /// Where a point of an element is. An edge is numbered as its lowest side, and its parameter runs from 0 to 1 along
    /// that. A face's parameters are the shares of its second and third corner.
    pub fn site(&self, element: Element, point: DVec3) -> Site {
        let (kind, id, parameters) = match self.owner(element) {
            Element::Vertex(corner) => (FeatureKind::Vertex, self.at(corner), DVec2::ZERO),
            Element::Edge(side) => {
                let (from, along) = (self.point(side), self.point(next_corner(side)) - self.point(side));
                (FeatureKind::Edge, side, DVec2::X * (point - from).dot(along) / along.length_squared())
            }
            Element::Face(triangle) => {
                let ([a, b, c], normal) = (self.corners(triangle), self.area_vector(triangle));
                let areas = DVec2::new((point - a).cross(c - a).dot(normal), (b - a).cross(point - a).dot(normal));
                (FeatureKind::Face, triangle, areas / normal.length_squared())
            }
        };
        let id = self.origin.as_ref().map_or(id, |origin| origin.id(kind, id));
        Site { kind, id: id.into(), parameters: if parameters.is_finite() { parameters } else { DVec2::ZERO } }
    }
}

/// The least element of a triangle that is within `margin` of a point in its plane, or none if the point is farther out.
/// `normal` is of unit length.
#[inline]
pub(crate) fn snap(triangle: u32, corners: &[DVec3; 3], normal: DVec3, point: DVec3, margin: f64) -> Option<Element> {
    let mut element = Element::Face(triangle);
    for k in 0..3 {
        let side = corners[NEXT[k]] - corners[k];
        let inward = side.cross(point - corners[k]).dot(normal);
        if inward * inward <= margin * margin * side.length_squared() {
            element = Element::Edge(3 * triangle + k as u32);
        } else if inward < 0.0 {
            return None;
        }
    }
    let Element::Edge(side) = element else { return Some(element) };
    // Beyond a sharp corner, a point can be near the lines of two sides and far from the triangle.
    let foot = crate::nearest::on_triangle(corners, point);
    let k = (side % 3) as usize;
    let corner = [k, NEXT[k], PREVIOUS[k]].into_iter().find(|&k| corners[k].distance(point) <= 2.0 * margin);
    (foot.point.distance(point) <= 2.0 * margin)
        .then(|| corner.map_or(element, |k| Element::Vertex(3 * triangle + k as u32)))
}

impl Mesh {
    /// The error of a length computed on this mesh.
    #[inline]
    pub(crate) fn round_off(&self) -> f64 {
        ROUND_OFF * self.magnitude()
    }
}
