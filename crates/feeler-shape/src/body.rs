//! The pieces of a solid under one hierarchy, as queries see them.

use crate::part::{Owner, Part};
use crate::skin::Skin;
use crate::threads::Threads;
use crate::thresholds::SPAN_SLACK;
use crate::vertices::{self, Corner};
use crate::{bounds, creases, edges, faces, revolved};
use feeler_contact::backend::{
    Body, Boundary, BoundaryNode, Children, Leaf, Located, Piece, Scratch, ShellPoints, Star, Threaded, Tree,
};
use feeler_geom::{Aabb, DVec2, DVec3, Obb, Pose, RevolvedBound};
use feeler_lmd::pieces::Geometry;
use feeler_lmd::screw::Screw;
use feeler_topology::{Model, Surface};
use feeler_verify::Sketch;
use rayon::prelude::*;
use std::any::Any;
use std::sync::Arc;

pub(crate) struct SolidBody {
    pub skin: Skin,
    pub pieces: Vec<(Piece, Owner)>,
    pub corners: Vec<Corner>,
    pub tree: Tree,
    /// For the inner nodes of the tree.
    pub revolved_bounds: Vec<Option<RevolvedBound>>,
    pub shells: Vec<ShellPoints>,
    pub has_inside: bool,
    pub threads: Threads,
    /// What the caller made it from.
    pub source: Option<Box<dyn Any + Send + Sync>>,
}

impl SolidBody {
    pub fn new(model: &Arc<Model>, grouped: bool) -> Self {
        let skin = Skin::new(model, grouped);
        let corners = vertices::corners(&skin);

        // Each run of pieces gets a subtree of its own.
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
        let revolved_bounds = revolved::inner_bounds(
            &tree,
            &pieces.iter().map(|entry: &(Piece, Owner)| entry.0.revolved_bound).collect::<Vec<_>>(),
        );
        Self {
            shells: vertices::shell_points(&skin),
            threads: Threads::new(&pieces),
            revolved_bounds,
            skin,
            pieces,
            corners,
            tree,
            has_inside,
            source: None,
        }
    }
}

impl Body for SolidBody {
    fn obb(&self) -> Obb {
        let root = self.tree.bounds(self.root());
        Obb { half: root.obb.half + root.tolerance, ..root.obb }
    }

    fn bounding_box(&self, pose: Pose) -> Aabb {
        self.skin.model.bounding_box(pose)
    }

    fn boundary(&self) -> &dyn Boundary {
        self
    }

    fn sketch(&self) -> Option<Sketch> {
        Some(crate::sketch::sketch(&self.skin.model))
    }

    fn memory(&self) -> usize {
        let model = self.skin.model();
        let nets = model.faces.iter().map(|face| match &face.surface {
            Surface::Spline(spline) => bounds::net_memory(spline),
            Surface::Canonical(_) => 0,
        });
        let lists = size_of_val(&self.pieces[..]) + size_of_val(&model.faces[..]) + size_of_val(&model.edges[..]);
        lists
            + size_of_val(&self.revolved_bounds[..])
            + self.tree.memory()
            + self.threads.memory()
            + nets.chain(self.corners.iter().map(Corner::memory)).sum::<usize>()
    }
}

impl Boundary for SolidBody {
    fn root(&self) -> u32 {
        self.tree.root().unwrap_or_default()
    }

    fn node<'a>(&'a self, node: u32, _: &'a mut Scratch) -> BoundaryNode<'a> {
        BoundaryNode { bounds: self.tree.bounds(node), piece: self.pieces.get(node as usize).map(|entry| &entry.0) }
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

    fn overlap_tolerance(&self, leaf: u32, located: &Located) -> f64 {
        let (skin, member) = (&self.skin, located.member as usize);
        located.tolerance.max(match self.pieces[leaf as usize].1 {
            Owner::Edges(_) => skin.model().edges[member]
                .uses
                .iter()
                .map(|used| skin.overlap_tolerances[used.face])
                .fold(0.0, f64::max),
            Owner::Corner(index) => self.corners[index as usize].overlap_tolerance,
            Owner::Faces(_) | Owner::Cut(_) | Owner::Crease(..) => skin.overlap_tolerances[member],
        })
    }

    fn revolved_bound(&self, node: u32) -> Option<&RevolvedBound> {
        self.revolved_bounds.get((node as usize).checked_sub(self.pieces.len())?)?.as_ref()
    }

    fn shells(&self) -> &[ShellPoints] {
        &self.shells
    }

    fn screws(&self) -> &[Screw] {
        &self.threads.screws
    }

    fn thread(&self, screw: usize, reversed: bool) -> Option<&Threaded> {
        self.threads.get(self, screw, reversed)
    }

    fn has_inside(&self) -> bool {
        self.has_inside
    }
}
