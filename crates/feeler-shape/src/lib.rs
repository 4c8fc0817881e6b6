//! A solid as a [`Shape`]: its supermaximal faces and edges and its vertices, cut into pieces under one hierarchy.
//!
//! A canonical face or edge is one piece however large it is, because its solvers cost the same for any size, and each
//! further piece would be tested and solved again. Splines are cut into nearly quadratic pieces.

mod bounds;
mod creases;
mod edges;
mod faces;
mod groups;
mod rings;
mod stars;
mod validate;
mod vertices;
mod wedges;

use crate::Solid;
use crate::carrier::{Curve, Surface};
use crate::model::{Edge, Model};
use crate::solid::model;
use crate::trim::Place;
use feeler_contact::internal::verifier::Sketch;
use feeler_contact::internal::{
    Body, Boundary, Bounds, Children, Geometry, Leaf, Located, Node, Piece, Scratch, ShellPoints, Site, Star, Tree,
    shape_of,
};
use feeler_contact::{FeatureKind, Shape};
use feeler_geom::internal::{Obb, Ring};
use feeler_geom::{Aabb, DVec2, DVec3, Pose};
use groups::Groups;
use rayon::prelude::*;
use std::sync::Arc;
pub use validate::validate_shape;
use vertices::Corner;

/// What a piece is a part of.
#[derive(Clone, Copy, Debug)]
enum Owner {
    /// A group of faces.
    Faces(u32),
    /// A curve in a group of faces that only serves to find crossings.
    Cut(u32),
    /// A group of edges.
    Edges(u32),
    /// An entry of `corners`.
    Corner(u32),
    /// A knot line of a spline face along which it breaks: the face, the axis whose parameter is fixed, and its value.
    Crease(u32, usize, f64),
}

struct Part {
    piece: Piece,
    bounds: Bounds,
    owner: Owner,
}

/// What the cutting and the queries both know.
struct Skin {
    solid: Solid,
    groups: Groups,
    /// The tolerance of what has no larger one of its own.
    tolerance: f64,
    face_tolerances: Vec<f64>,
    /// For each face, the largest tolerance of its edges and vertices.
    doubts: Vec<f64>,
    /// For each face, the knot lines along which it may break.
    knot_lines: Vec<Vec<creases::KnotLine>>,
    /// For each edge, the angle by which it and the normals along it may be off.
    slacks: Vec<f64>,
}

struct SolidBody {
    skin: Skin,
    pieces: Vec<(Piece, Owner)>,
    corners: Vec<Corner>,
    tree: Tree,
    /// For the inner nodes of the tree.
    rings: Vec<Option<Ring>>,
    shells: Vec<ShellPoints>,
    has_inside: bool,
}

/// Files declare uncertainties of up to a hundredth of a millimetre without needing them. Beyond this share of the
/// size, only what is measured at each edge counts.
const MAX_DECLARED: f64 = 1e-6;
/// A spline face was fitted about as well as its edges were, but one sloppy edge must not blur it beyond this share.
const MAX_INHERITED: f64 = 1e-5;

/// And no sloppy edge hides an overlap elsewhere on its faces that is deeper than this share.
const MAX_DOUBT: f64 = 1e-4;

/// The solvers take a spline edge's tangent from a parabola near by, which may be off by this angle.
const SPAN_SLACK: f64 = 2e-8;

impl Solid {
    /// Prepares the solid for queries. That takes about as long as building it did, so keep the result.
    pub fn shape(&self) -> Shape {
        if cfg!(debug_assertions) && std::env::var_os(validate::SWITCH).is_some() {
            assert_eq!(validate_shape(self), Ok(()));
        }
        shape_of(Arc::new(SolidBody::new(self, true)))
    }
}

/// The solid that a body was made from, if it was made from one.
pub fn solid_of(body: &dyn Body) -> Option<&Solid> {
    (body as &dyn std::any::Any).downcast_ref::<SolidBody>().map(|body| &body.skin.solid)
}

/// The shape without supermaximal features, to measure what they save.
pub fn shape_without_groups(solid: &Solid) -> Shape {
    shape_of(Arc::new(SolidBody::new(solid, false)))
}

impl Skin {
    fn new(solid: &Solid, grouped: bool) -> Self {
        let model = model(solid);
        let tolerance = model.resolution.max(model.uncertainty.min(MAX_DECLARED * model.size));
        let face_tolerances = model.faces.iter().map(|face| {
            let edges = face.uses.iter().filter(|_| matches!(face.surface, Surface::Spline(_)));
            edges.map(|used| model.edges[used.edge].tolerance.min(MAX_INHERITED * model.size)).fold(tolerance, f64::max)
        });
        let doubt = |edge: &Edge| {
            edge.vertices
                .iter()
                .map(|&vertex| model.vertices[vertex].tolerance)
                .fold(edge.tolerance, f64::max)
                .min(MAX_DOUBT * model.size)
        };
        let doubts = model
            .faces
            .iter()
            .map(|face| face.uses.iter().map(|used| doubt(&model.edges[used.edge])).fold(tolerance, f64::max))
            .collect();
        let slacks = model.edges.par_iter().map(|edge| edges::slack(model, edge)).collect();
        Self {
            solid: solid.clone(),
            groups: Groups::new(model, tolerance, grouped),
            tolerance,
            face_tolerances: face_tolerances.collect(),
            doubts,
            knot_lines: model.faces.par_iter().map(creases::knot_lines).collect(),
            slacks,
        }
    }

    #[inline]
    fn model(&self) -> &Model {
        model(&self.solid)
    }

    fn is_creased(&self, face: usize) -> bool {
        self.knot_lines[face].iter().any(creases::KnotLine::is_crease)
    }

    fn is_sheet(&self, face: usize) -> bool {
        !self.model().shells[self.model().faces[face].shell].closed
    }

    /// The face of the group that holds the point. `known` are its parameters on the first.
    #[inline]
    fn locate_on_faces(&self, faces: &[usize], point: DVec3, known: Option<DVec2>) -> Option<Located> {
        let mut found: Option<Located> = None;
        for (place, &index) in faces.iter().enumerate() {
            let face = &self.model().faces[index];
            let parameters = match (&face.surface, known) {
                (_, Some(known)) if place == 0 => known,
                (Surface::Canonical(surface), _) => surface.parameters(point),
                (Surface::Spline(_), _) => continue,
            };
            let site = Site { kind: FeatureKind::Face, id: face.id, parameters };
            let located =
                |border| Located { site, tolerance: self.face_tolerances[index], border, member: index as u32 };
            match (face.trim.classify(parameters, point), found) {
                (Place::Inside, _) => return Some(located(false)),
                (Place::Border, None) => found = Some(located(true)),
                (Place::Border, Some(first)) => return Some(Located { border: false, ..first }),
                (Place::Outside, _) => {}
            }
        }
        found
    }

    /// The edge of the group that is nearest to the point. `known` is its parameter on the first, if that is alone.
    #[inline]
    fn locate_on_edges(&self, edges: &[usize], point: DVec3, known: f64) -> Option<Located> {
        let places = edges.iter().map(|&index| {
            let edge = &self.model().edges[index];
            let middle = 0.5 * (edge.range[0] + edge.range[1]);
            let t = match &edge.curve {
                _ if edges.len() == 1 => known,
                Curve::Line(line) => line.parameter(point),
                Curve::Circle(circle) => groups::nearest_turn(circle.parameter(point), middle),
                Curve::Spline(_) => known,
            };
            ((t - middle).abs() - (middle - edge.range[0]), index, t)
        });
        let (_, index, t) = places.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let edge = &self.model().edges[index];
        let site = Site { kind: FeatureKind::Edge, id: edge.id, parameters: DVec2::new(t, 0.0) };
        Some(Located { site, tolerance: self.tolerance.max(edge.tolerance), border: false, member: index as u32 })
    }
}

impl SolidBody {
    fn new(solid: &Solid, grouped: bool) -> Self {
        let skin = Skin::new(solid, grouped);
        let corners = vertices::corners(&skin);
        let of_faces = (0..skin.groups.faces.len()).into_par_iter().flat_map_iter(|group| faces::cut(&skin, group));
        let of_edges = (0..skin.groups.edges.len()).into_par_iter().map(|group| edges::cut(&skin, group));
        let of_corners = corners.par_iter().enumerate().map(|(index, corner)| vec![corner.part(index)]);
        let runs: Vec<Vec<Part>> = of_faces.chain(of_edges).chain(of_corners).collect();
        let leaves = runs
            .iter()
            .zip(0..)
            .flat_map(|(run, group)| run.iter().map(move |part| Leaf { bounds: part.bounds, group }));
        let tree = Tree::new(&leaves.collect::<Vec<_>>());
        let mut pieces = Vec::with_capacity(runs.iter().map(Vec::len).sum());
        pieces.extend(runs.into_iter().flatten().map(|part| (part.piece, part.owner)));
        let has_inside = skin.model().shells.iter().any(|shell| shell.closed);
        let rings =
            rings::inner_rings(&tree, &pieces.iter().map(|entry: &(Piece, Owner)| entry.0.ring).collect::<Vec<_>>());
        Self { shells: vertices::shell_points(&skin), rings, skin, pieces, corners, tree, has_inside }
    }
}

impl Body for SolidBody {
    fn obb(&self) -> Obb {
        let root = self.tree.bounds(self.root());
        Obb { half: root.obb.half + root.tolerance, ..root.obb }
    }

    fn bounding_box(&self, pose: Pose) -> Aabb {
        self.skin.solid.bounding_box(pose)
    }

    fn boundary(&self) -> &dyn Boundary {
        self
    }

    fn sketch(&self) -> Option<Sketch> {
        Some(crate::sketch::sketch(&self.skin.solid))
    }

    fn memory(&self) -> usize {
        let model = self.skin.model();
        let nets = model.faces.iter().map(|face| match &face.surface {
            Surface::Spline(spline) => bounds::net_memory(spline),
            Surface::Canonical(_) => 0,
        });
        let lists = size_of_val(&self.pieces[..]) + size_of_val(&model.faces[..]) + size_of_val(&model.edges[..]);
        lists
            + size_of_val(&self.rings[..])
            + self.tree.memory()
            + nets.chain(self.corners.iter().map(Corner::memory)).sum::<usize>()
    }
}

impl Boundary for SolidBody {
    fn root(&self) -> u32 {
        self.tree.root().unwrap_or_default()
    }

    fn node<'a>(&'a self, node: u32, _: &'a mut Scratch) -> Node<'a> {
        Node { bounds: self.tree.bounds(node), piece: self.pieces.get(node as usize).map(|entry| &entry.0) }
    }

    fn children(&self, node: u32) -> Children {
        self.tree.children(node)
    }

    fn locate(&self, leaf: u32, point: DVec3, parameters: DVec2) -> Option<Located> {
        let skin = &self.skin;
        match self.pieces[leaf as usize].1 {
            Owner::Faces(group) => skin.locate_on_faces(&skin.groups.faces[group as usize], point, Some(parameters)),
            Owner::Cut(group) => skin.locate_on_faces(&skin.groups.faces[group as usize], point, None),
            Owner::Edges(group) => skin.locate_on_edges(&skin.groups.edges[group as usize], point, parameters.x),
            Owner::Corner(index) => Some(self.corners[index as usize].located()),
            Owner::Crease(face, axis, value) => {
                let uv = if axis == 0 { DVec2::new(value, parameters.x) } else { DVec2::new(parameters.x, value) };
                skin.locate_on_faces(&[face as usize], point, Some(uv))
            }
        }
    }

    fn star(&self, leaf: u32, point: DVec3, located: &Located, towards: DVec3, star: &mut Star) {
        let (skin, member, parameters) = (&self.skin, located.member as usize, located.site.parameters);
        match &self.pieces[leaf as usize] {
            (_, Owner::Faces(_) | Owner::Cut(_)) => skin.face_star(member, point, parameters, star),
            (Piece { geometry, .. }, Owner::Edges(_)) => {
                let kink = if let Geometry::Span(span) = geometry { span.kink + SPAN_SLACK } else { 0.0 };
                skin.edge_star(member, point, parameters.x, towards, star);
                star.slack += kink;
            }
            (_, Owner::Corner(index)) => self.corners[*index as usize].star(skin, towards, star),
            (_, Owner::Crease(_, axis, _)) => creases::star(skin, member, parameters, [*axis == 0, *axis == 1], star),
        }
    }

    fn doubt(&self, leaf: u32, located: &Located) -> f64 {
        let (skin, member) = (&self.skin, located.member as usize);
        located.tolerance.max(match self.pieces[leaf as usize].1 {
            Owner::Edges(_) => {
                skin.model().edges[member].uses.iter().map(|used| skin.doubts[used.face]).fold(0.0, f64::max)
            }
            Owner::Corner(index) => self.corners[index as usize].doubt,
            Owner::Faces(_) | Owner::Cut(_) | Owner::Crease(..) => skin.doubts[member],
        })
    }

    fn ring(&self, node: u32) -> Option<&Ring> {
        self.rings.get((node as usize).checked_sub(self.pieces.len())?)?.as_ref()
    }

    fn shells(&self) -> &[ShellPoints] {
        &self.shells
    }

    fn has_inside(&self) -> bool {
        self.has_inside
    }
}
