//! A mesh as the generic pipeline sees it, for queries against solids, convex shapes, points and cables.
//!
//! Nothing is stored for it. Below the packs of the tree come triangles, and below each the vertices, edges and face
//! that it names.

use super::element::{BACK, Element, snap};
use crate::Mesh;
use crate::beams::Range;
use crate::lanes::bits;
use crate::nearest::{NEXT, sound_normal};
use crate::thresholds::{
    ARC_EXCESS, BOUND_SLACK, CONCAVE_SIN_SQ, FEW_TRIANGLES, HUB, MAX_SLOPE_ERROR, SNAP_ROUND_OFFS, WIDE_POINT,
};
use crate::topology::{Role, next_corner, previous_corner};
use crate::tree::Item;
use feeler_contact::backend::{
    Boundary, BoundaryNode, Bounds, Children, FLAT_SLOPE, Face, Fan, Geometry, Located, Mask, Piece, Projection, Ray,
    Scratch, ShellPoints, Star,
};
use feeler_geom::{Canonical, DVec2, DVec3, Form, Frame, Line, NormalCone, Obb};

/// Node numbers from here up are items of the tree.
const ITEM: u32 = 2 << 30;
/// Node numbers from here up to [`ITEM`] are triangles, and those below are leaves.
const TRIANGLE: u32 = 1 << 30;

impl Mesh {
    /// A box that holds an item, with what `f32` may have lost.
    pub(crate) fn item_box(&self, item: Item) -> Obb {
        let (bound, unit) = (self.tree.bound(item), self.tree.unit);
        let x = bound.axes[0].as_dvec3().normalize();
        let y = bound.axes[1].as_dvec3().reject_from_normalized(x).normalize();
        let frame = Frame { origin: self.tree.origin + bound.center.as_dvec3() * unit, x, y, z: x.cross(y) };
        Obb { frame, half: (bound.half + BOUND_SLACK).as_dvec3() * unit }
    }

    fn item_normals(&self, item: Item) -> NormalCone {
        let bound = self.tree.bound(item);
        if bound.cone_cos <= 0.0 || self.has_two_sides(item) {
            return NormalCone::ALL;
        }
        // The tangent of half an angle is cheap, and twice it is never less than the angle.
        let cos = f64::from(bound.cone_cos);
        let angle = 2.0 * ((1.0 - cos) / (1.0 + cos)).sqrt();
        NormalCone::cone(bound.cone_axis.as_dvec3().normalize(), angle + MAX_SLOPE_ERROR)
    }

    fn normals_around(&self, triangle: u32) -> NormalCone {
        self.item_normals(Item::new(0, self.tree.slot(triangle) / 8))
    }

    /// A cone round the normals of the faces at an edge or a vertex, which holds its own if it is less than a half-space.
    fn normals_at(&self, element: Element) -> NormalCone {
        let (surface, triangle) = (&self.surface, element.triangle());
        let is_plain = match element {
            Element::Vertex(corner) => {
                !surface.on_rim[surface.at(corner) as usize] && surface.star(surface.at(corner)).len() <= HUB
            }
            Element::Edge(side) => surface.twin(side).is_some(),
            Element::Face(_) => true,
        };
        if !is_plain || self.is_two_sided(triangle) {
            return NormalCone::ALL;
        }
        // Two rounds need no list, which a servo could not allocate.
        let normal = |corner: u32| sound_normal(&surface.corners(corner / 3)).normalize_or_zero();
        let (mut sum, mut chord_sq) = (DVec3::ZERO, 0.0f64);
        surface.all_around(element, |corner| {
            sum += normal(corner);
            true
        });
        let axis = sum.normalize_or(DVec3::Z);
        surface.all_around(element, |corner| {
            chord_sq = chord_sq.max(normal(corner).distance_squared(axis));
            true
        });
        let chord = chord_sq.sqrt();

        // A triangle without area is a chord of 1 away. Below that, this is a little more than the angle.
        let angle = chord * (1.0 + ARC_EXCESS * chord * chord) + self.slope_error(element);
        if chord < 1.0 { NormalCone::cone(axis, angle) } else { self.normals_around(triangle) }
    }

    /// No less than the slack of the star at an element.
    fn slope_error(&self, element: Element) -> f64 {
        let mut lowest_sq = f64::MAX;
        self.surface.all_around(element, |corner| {
            let sides = [0, 1, 2].map(|k| self.surface.along(corner / 3 * 3 + k).length_squared());
            lowest_sq =
                lowest_sq.min(self.surface.area_vector(corner / 3).length_squared() / DVec3::from(sides).max_element());
            true
        });
        ((self.options.tolerance + self.round_off()) / lowest_sq.sqrt()).min(MAX_SLOPE_ERROR)
    }

    /// A triangle's box, with x along its longest side and z along its normal.
    fn triangle_box(&self, triangle: u32) -> Obb {
        let corners = self.surface.corners(triangle);
        let longer = |a: DVec3, b: DVec3| if b.length_squared() > a.length_squared() { b } else { a };
        let x = (0..3).map(|k| corners[NEXT[k]] - corners[k]).fold(DVec3::ZERO, longer).normalize_or(DVec3::X);
        let z = sound_normal(&corners).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
        Obb::along(&Frame { origin: corners[0], x, y: z.cross(x), z }, corners)
    }

    /// Whether an edge between two solid triangles clearly folds inwards, as seen from the outside.
    pub(crate) fn is_concave(&self, side: u32) -> bool {
        let surface = &self.surface;
        surface.twin(side).is_some_and(|twin| {
            let normal = sound_normal(&surface.corners(side / 3));
            let wing = surface.point(previous_corner(twin)) - surface.point(side);
            let rise = normal.dot(wing);
            rise > 0.0
                && rise * rise > CONCAVE_SIN_SQ * normal.length_squared() * wing.length_squared()
                && !self.is_two_sided(side / 3)
        })
    }

    fn leaf(&self, leaf: u32) -> (Obb, NormalCone, Mask, Geometry) {
        let surface = &self.surface;
        let element = Element::of_leaf(leaf);
        // What lies within a flat region adds nothing to its faces.
        match element {
            Element::Vertex(corner) => {
                let origin = surface.point(corner);
                let obb = Obb { frame: Frame { origin, ..Frame::IDENTITY }, half: DVec3::ZERO };
                let mask = if self.is_flat(element) { Mask::NONE } else { Mask::DOME };
                (obb, self.normals_at(element), mask, Geometry::Point(origin))
            }
            Element::Edge(side) => {
                let (origin, along) = (surface.point(side), surface.point(next_corner(side)) - surface.point(side));
                let (z, length) = (along.normalize_or(DVec3::Z), along.length());
                let x = z.any_orthonormal_vector();
                let obb = Obb {
                    frame: Frame { origin: origin + 0.5 * along, x, y: z.cross(x), z },
                    half: DVec3::Z * (0.5 * length),
                };
                let mask =
                    if self.is_concave(side) || self.is_flat(element) { Mask::WIRE } else { Mask::WIRE | Mask::RIDGE };
                (obb, self.normals_at(element), mask, Geometry::Segment(Line { origin, direction: z }, [0.0, length]))
            }
            Element::Face(triangle) => {
                let obb = self.triangle_box(triangle);
                // At a fold the material may lie behind either side, so a crossing is looked for from both.
                let side = if leaf % 8 == BACK { -1.0 } else { 1.0 };
                let mask = if side > 0.0 || self.is_folded(triangle) { Mask::FLAT | Mask::FACE } else { Mask::FLAT };
                let (surface, high) =
                    (Canonical { frame: obb.frame, form: Form::Plane }, obb.half.truncate() + self.round_off());
                (
                    obb,
                    NormalCone::cone(obb.frame.z * side, 0.0),
                    mask,
                    Geometry::Face(Face { surface, side, low: -high, high }),
                )
            }
        }
    }
}

#[doc(hidden)]
impl Boundary for Mesh {
    fn root(&self) -> u32 {
        ITEM | self.tree.root().0
    }

    fn node<'a>(&'a self, node: u32, scratch: &'a mut Scratch) -> BoundaryNode<'a> {
        let any = Mask::FLAT | Mask::RIDGE | Mask::DOME | Mask::WIRE | Mask::FACE;
        let (obb, normals, mask, geometry) = if node >= ITEM {
            (self.item_box(Item(node - ITEM)), self.item_normals(Item(node - ITEM)), any, None)
        } else if node >= TRIANGLE {
            (self.triangle_box(node - TRIANGLE), self.normals_around(node - TRIANGLE), any, None)
        } else {
            // A contact that is followed may name a triangle that has since been removed.
            let (obb, normals, mask, geometry) = self.leaf(self.existing(node));
            (obb, normals, mask, Some(geometry))
        };
        let sheet = || self.surface.role(self.existing(node) / 8) != Role::Solid;
        scratch.piece =
            geometry.map(|geometry| Piece { geometry, polyhedral_cone: None, revolved_bound: None, sheet: sheet() });
        BoundaryNode {
            bounds: scratch.bounds.insert(Bounds::new(obb, normals, mask, self.tolerance())),
            piece: scratch.piece.as_ref(),
        }
    }

    fn children(&self, node: u32) -> Children {
        if node >= ITEM {
            let item = Item(node - ITEM);
            if item.level() > 0 {
                return self.tree.children(item).map(|child| ITEM | child.0).collect();
            }
            // A triangle that names nothing has no node, since one without children would be a leaf.
            let triangles =
                self.tree.order[self.tree.slots_of(item)].iter().filter(|&&one| !self.surface.is_buried(one));
            let named = |triangle: u32| self.surface.role(triangle) != Role::Spare || self.surface.owned(triangle) != 0;
            triangles.map(|&triangle| if named(triangle) { TRIANGLE | triangle } else { 8 * triangle }).collect()
        } else if node >= TRIANGLE {
            let triangle = node - TRIANGLE;
            let mut leaves = self.surface.owned(triangle);
            if sound_normal(&self.surface.corners(triangle)) == DVec3::ZERO {
                leaves &= !(1 << 6);
            } else if self.surface.is_proper(triangle) && self.is_two_sided(triangle) {
                leaves |= 1 << BACK;
            }
            // One without area may name nothing else. Its first vertex then comes twice, which does no harm.
            bits(leaves.max(1)).map(|k| 8 * triangle + k as u32).collect()
        } else {
            Children::default()
        }
    }

    fn locate(&self, leaf: u32, point: DVec3, _: DVec2) -> Option<Located> {
        let (surface, element, tolerance) = (&self.surface, Element::of_leaf(self.existing(leaf)), self.tolerance());
        let margin = SNAP_ROUND_OFFS * self.round_off();
        let (least, border) = match element {
            Element::Vertex(_) => (element, false),
            Element::Edge(side) => {
                let end = element.corners().find(|&corner| surface.point(corner).distance(point) <= margin);
                (end.map_or(Element::Edge(side), Element::Vertex), false)
            }
            Element::Face(triangle) => {
                let corners = surface.corners(triangle);
                let normal = sound_normal(&corners).try_normalize()?;
                let point = point - normal * normal.dot(point - corners[0]);
                let least = snap(triangle, &corners, normal, point, margin)?;
                // An edge within a flat region is no border.
                let near = snap(triangle, &corners, normal, point, tolerance.max(margin)).unwrap_or(least);
                (least, near != element && !self.is_flat(near))
            }
        };
        Some(Located { site: surface.site(element, point), tolerance, border, member: least.leaf() })
    }

    fn star(&self, _: u32, point: DVec3, located: &Located, towards: DVec3, star: &mut Star) {
        let element = Element::of_leaf(located.member);
        let flat = self.is_flat(element);
        self.fill_star(if flat { Element::Face(element.triangle()) } else { element }, point, star);
        self.orient_star(element, point, towards, star);
        // An edge or a vertex within a flat region is just a point of a face, and no angle widens its cone. Inside a
        // face the judge trusts the normal, so one that is off must be given a ray to fail on.
        let off = |fan: &Fan| fan.normal.cross(towards).length() > star.slack + FLAT_SLOPE;
        if flat && !matches!(element, Element::Face(_)) && star.fans.iter().any(off) {
            star.rays.push(Ray { direction: towards, second_derivative: DVec3::ZERO, key: star.fans[0].key });
        }
        star.rays.iter_mut().for_each(|ray| ray.key = self.region(ray.key));
        star.fans.iter_mut().for_each(|fan| fan.key = self.region(fan.key));
    }

    fn shells(&self) -> &[ShellPoints] {
        self.shell_points.get_or_init(|| {
            // A tracker that must not allocate later asks for the shells beforehand.
            self.folds();
            let point = |&triangle: &u32| {
                let [a, b, c] = self.surface.corners(triangle);
                let middle = (a + b + c) / 3.0;
                (middle, self.surface.site(Element::Face(triangle), middle))
            };
            self.patches.iter().map(|patch| patch.samples.iter().map(point).collect()).collect()
        })
    }

    fn is_scattered(&self) -> bool {
        self.is_cloud
    }

    fn unsnapped(&self, leaf: u32, located: &Located) -> Option<Located> {
        let member = Element::of_leaf(self.existing(leaf)).leaf();
        (member != located.member).then_some(Located { member, ..*located })
    }

    fn lists_facing_leaves(&self, reach: f64) -> bool {
        !(self.is_deformed || self.is_cloud)
            && self.facets.len() > FEW_TRIANGLES
            && reach > WIDE_POINT * 2.0 * self.tree.unit
    }

    fn facing_leaves(&self, point: DVec3, cutoff: f64, angle: f64, tolerance: f64, visit: &mut dyn FnMut(u32)) -> u64 {
        self.features_facing(point, Range { cutoff, depth: 0.0, angle, tolerance }, visit)
    }

    fn has_inside(&self) -> bool {
        self.has_solid
    }

    fn contains(&self, point: DVec3, _: &Projection) -> Option<bool> {
        Some(Mesh::contains(self, point))
    }
}

impl Mesh {
    /// Whether a triangle that was known before a change is still there for queries.
    pub(crate) fn has_triangle(&self, triangle: u32) -> bool {
        (triangle as usize) < self.facets.len() && !self.surface.is_buried(triangle)
    }

    /// A triangle that is not buried.
    pub(crate) fn any_triangle(&self) -> u32 {
        self.patches[0].samples[0]
    }

    fn existing(&self, leaf: u32) -> u32 {
        if self.has_triangle(leaf / 8) { leaf } else { 8 * self.any_triangle() }
    }

    /// Whether the surface all round an element lies in one plane, to rounding.
    pub(crate) fn is_flat(&self, element: Element) -> bool {
        let surface = &self.surface;
        let corner = match element {
            Element::Vertex(corner) if !surface.on_rim[surface.at(corner) as usize] => corner,
            Element::Edge(side) if surface.twin(side).is_some() => side,
            _ => return matches!(element, Element::Face(_)),
        };
        let (origin, normal) = (surface.point(corner), sound_normal(&surface.corners(corner / 3)));
        let limit = self.round_off() * self.round_off() * normal.length_squared();
        // A sheet folded right back is in one plane too, but then a normal is reversed.
        surface.all_around(element, |other| {
            (surface.point(other) - origin).dot(normal).powi(2) <= limit
                && surface.area_vector(other / 3).dot(normal) > 0.0
        })
    }
}
