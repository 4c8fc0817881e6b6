//! A cable as a body: its centre line is the boundary, and its radius that of the skin.

use crate::Cable;
use crate::cubic::Cubic;
use crate::hierarchy::{Item, halves, is_leaf, part_of, range_of, site};
use crate::pair::{CableEngine, partner};
use crate::thresholds::{FORGIVEN, SOLVER_SLACK, STOPPED};
use feeler_contact::FeatureKind;
use feeler_contact::backend::verifier::{Curve, Edge, Sketch};
use feeler_contact::backend::{
    Body, Boundary, BoundaryNode, Bounds, Children, Engine, Geometry, Located, Mask, Piece, Ray, Scratch, ShellPoints,
    Span, SpanCurve, Star,
};
use feeler_geom::{Aabb, DVec2, DVec3, Frame, Jet1, NormalCone, Obb, Pose};
use std::f64::consts::FRAC_PI_2;

impl Cable {
    pub(crate) fn core_box(&self) -> Obb {
        Obb::from_local(&Frame::IDENTITY, self.hierarchy.aabb([0, self.span_count()]))
    }

    /// The way that leaves a joint into the span that `cubic` starts with.
    fn ray_into(&self, cubic: Cubic, span: usize) -> Option<Ray> {
        let jet = cubic.jet(0.0);
        if jet.dt.length() > STOPPED * jet.dtt.length() {
            return Some(ray(&jet, span));
        }
        let mut ways = cubic.0[2..].iter().map(|point| point - cubic.0[0]);
        let direction = ways.find(|way| way.length() > self.hierarchy.tolerance)?.normalize();
        Some(Ray { direction, second_derivative: DVec3::ZERO, key: span as u64 })
    }
}

#[inline]
fn ray(jet: &Jet1, span: usize) -> Ray {
    let direction = jet.dt.normalize();
    let bend = jet.dtt.reject_from_normalized(direction) / jet.dt.length_squared();
    // Each span is a region of its own: a body that bends needs support all along a line of contact.
    Ray { direction, second_derivative: bend, key: span as u64 }
}

#[doc(hidden)]
impl Body for Cable {
    fn obb(&self) -> Obb {
        let core = self.core_box();
        Obb { half: core.half + self.radius() + self.hierarchy.tolerance, ..core }
    }

    fn bounding_box(&self, pose: Pose) -> Aabb {
        Cable::bounding_box(self, pose)
    }

    fn boundary(&self) -> &dyn Boundary {
        self
    }

    fn engine(&self, other: &dyn Body) -> Option<Box<dyn Engine>> {
        partner(self, other).map(|_| Box::<CableEngine>::default() as _)
    }

    fn sketch(&self) -> Option<Sketch> {
        let edge = |span| Edge { curve: Curve::Cubic(self.span(span).0), reach: 0.0, covered: false };
        let (edges, seeds) = ((0..self.span_count()).map(edge).collect(), vec![self.control_points()[0]]);
        Some(Sketch { edges, seeds, radius: self.radius(), tolerance: self.hierarchy.tolerance, ..Sketch::default() })
    }

    fn memory(&self) -> usize {
        size_of::<Self>() + size_of_val(self.control_points()) + self.hierarchy.memory()
    }
}

#[doc(hidden)]
impl Boundary for Cable {
    fn root(&self) -> u32 {
        self.hierarchy.item([0, self.span_count()]).id()
    }

    fn node<'a>(&'a self, node: u32, scratch: &'a mut Scratch) -> BoundaryNode<'a> {
        let (mut normals, mut geometry) = (NormalCone::ALL, None);
        let mut mask = Mask::RIDGE | Mask::SADDLE | Mask::DOME | Mask::WIRE;
        let obb = match Item::from_id(node) {
            Item::Run(middle) => {
                let run = self.hierarchy.runs[middle].map(|span| span as usize);
                Obb::from_local(&Frame::IDENTITY, self.hierarchy.aabb(run))
            }
            Item::Whole(span) => self.span(span).enclosure().0,
            Item::Part(span, code) => {
                let part = part_of(self.span(span), code);
                let (obb, spread) = part.enclosure();
                // The normals are a band about the chord, and no angle exceeds its tangent.
                if spread < FRAC_PI_2 {
                    normals = NormalCone { axis: obb.frame.x, low: FRAC_PI_2 - spread, high: FRAC_PI_2 + spread };
                }
                let fitted = || Span::new(SpanCurve::Cubic(self.span(span).0), range_of(code), obb, spread);
                geometry = is_leaf(&part, code).then(|| Geometry::Span(fitted()));
                obb
            }
            Item::Joint(joint) => {
                let origin = self.control_points()[3 * joint];
                (mask, geometry) = (Mask::DOME, Some(Geometry::Point(origin)));
                Obb { frame: Frame { origin, ..Frame::IDENTITY }, half: DVec3::ZERO }
            }
        };
        scratch.piece =
            geometry.map(|geometry| Piece { geometry, polyhedral_cone: None, revolved_bound: None, sheet: false });
        let bounds = scratch.bounds.insert(Bounds::new(obb, normals, mask, self.hierarchy.tolerance));
        BoundaryNode { bounds, piece: scratch.piece.as_ref() }
    }

    fn children(&self, node: u32) -> Children {
        let hierarchy = &self.hierarchy;
        match Item::from_id(node) {
            Item::Run(middle) => {
                let run = hierarchy.runs[middle].map(|span| span as usize);
                halves(run).into_iter().map(|half| hierarchy.item(half).id()).collect()
            }
            Item::Whole(span) => {
                hierarchy.corners_of(span).map(Item::Joint).chain([Item::Part(span, 1)]).map(Item::id).collect()
            }
            Item::Part(span, code) if !is_leaf(&part_of(self.span(span), code), code) => {
                (2 * code..2 * code + 2).map(|half| Item::Part(span, half).id()).collect()
            }
            _ => Children::default(),
        }
    }

    fn locate(&self, leaf: u32, point: DVec3, parameters: DVec2) -> Option<Located> {
        let (hierarchy, count) = (&self.hierarchy, self.span_count());
        let site = match Item::from_id(leaf) {
            Item::Joint(joint) => site(FeatureKind::Vertex, joint, 0.0),
            Item::Part(span, _) => {
                let nearer = span + usize::from(parameters.x > 0.5);
                let joint = if hierarchy.closed { nearer % count } else { nearer };
                let there = point.distance(self.control_points()[3 * nearer]) <= FORGIVEN * hierarchy.tolerance;
                match hierarchy.corners[joint] && there {
                    true => site(FeatureKind::Vertex, joint, 0.0),
                    false => site(FeatureKind::Edge, span, parameters.x.clamp(0.0, 1.0)),
                }
            }
            _ => return None,
        };
        Some(Located { site, tolerance: hierarchy.tolerance, border: false, member: 0 })
    }

    fn star(&self, _: u32, _: DVec3, located: &Located, _: DVec3, star: &mut Star) {
        let (index, count) = (located.site.id as usize, self.span_count());
        if located.site.kind == FeatureKind::Vertex {
            let before = index.checked_sub(1).or(self.hierarchy.closed.then_some(count - 1));
            star.rays.extend((index < count).then(|| self.ray_into(self.span(index), index)).flatten());
            star.rays.extend(before.and_then(|span| self.ray_into(self.span(span).reversed(), span)));
            return;
        }
        let jet = self.span(index).jet(located.site.parameters.x - index as f64);
        let (speed, acceleration) = (jet.dt.length(), jet.dtt.length());
        if speed > STOPPED * acceleration {
            let ahead = ray(&jet, index);
            star.rays.extend([ahead, Ray { direction: -ahead.direction, ..ahead }]);
            // The parameter has lost the digits that the index takes.
            star.slack = SOLVER_SLACK + f64::EPSILON * (index + 1) as f64 * acceleration / speed;
        } else if let Some(direction) = jet.dtt.try_normalize() {
            star.rays.push(Ray { direction, second_derivative: DVec3::ZERO, key: index as u64 });
        }
    }

    fn shells(&self) -> &[ShellPoints] {
        &self.hierarchy.shell
    }

    fn has_inside(&self) -> bool {
        false
    }

    fn skin_radius(&self) -> f64 {
        self.radius()
    }
}
