//! The mesh, and what can be asked of it alone.

use crate::beams::Beams;
use crate::build::Options;
use crate::build::shells::{Patch, classify};
use crate::folds::Folds;
use crate::inside::Material;
use crate::nearest::{Foot, between, on_triangle};
use crate::parts::Objects;
use crate::thresholds::{LEAST_TOLERANCE, MAX_POINT};
use crate::topology::{Role, Surface};
use crate::tree::{Focus, PairSearch, Tree};
use crate::{MeshBuilder, MeshError};
use feeler_contact::backend::ShellPoints;
use feeler_geom::{Aabb, DMat3, DVec3, Pose};
use std::fmt;
use std::sync::OnceLock;

/// A triangle mesh with its adjacency and its hierarchy.
///
/// Each closed part bounds material or, if it lies within material of the same object, a cavity. Small flaws do not
/// open a part: see [`Closure`]. All other triangles are sheets, which have two sides and no inside. Vertices and
/// triangles keep the indices that they were given, and none is dropped.
#[derive(Clone)]
pub struct Mesh {
    pub(crate) surface: Surface,
    pub(crate) tree: Tree,
    pub(crate) facets: Vec<u32>,
    pub(crate) patches: Vec<Patch>,
    pub(crate) has_solid: bool,
    pub(crate) has_sheet: bool,
    /// Holds the mesh. It is loose after some vertices have moved.
    pub(crate) bounds: Aabb,
    pub(crate) tight_bounds: OnceLock<Aabb>,
    pub(crate) shell_points: OnceLock<Vec<ShellPoints>>,
    /// For each triangle, the flat region that it belongs to; or nothing.
    pub(crate) flats: Vec<u32>,
    pub(crate) options: Options,
    pub(crate) objects: Objects,
    /// The widest gap in a closed part, if one has T-junctions or cracks.
    pub(crate) crack: Option<f64>,
    pub(crate) is_cloud: bool,
    /// Whether vertices have moved since it was built, or made a shape. Then nothing is prepared that a refit would lose.
    pub(crate) is_deformed: bool,
    pub(crate) folds: OnceLock<Folds>,
    /// For each kind of [`Normals`](crate::beams::Normals).
    pub(crate) beams: [OnceLock<Beams>; 2],
    pub(crate) repairs: Repairs,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Repairs {
    pub welded: usize,
    pub tangled: usize,
    pub turned: usize,
    pub buried: usize,
    /// How many subtrees deformation has made poor enough to rebuild.
    pub rebuilt: usize,
}

/// Whether a mesh has an inside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Closure {
    /// Every part is closed, edge to edge.
    Watertight,
    /// Every part has an inside, in spite of T-junctions, hairline cracks, doubled faces or inner walls.
    Mended,
    /// Some parts have an inside, and others are sheets.
    Partly,
    /// No part has an inside.
    Open,
}

impl Closure {
    /// `watertight`, `mended`, `partly` or `open`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Watertight => "watertight",
            Self::Mended => "mended",
            Self::Partly => "partly",
            Self::Open => "open",
        }
    }
}

/// Answers the question whether it is closed.
impl fmt::Display for Closure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Watertight => "yes",
            Self::Mended => "yes, but for small flaws",
            Self::Partly => "in part",
            Self::Open => "no",
        })
    }
}

/// The point of a mesh's surface that is nearest to another point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Projection {
    /// The point of the surface.
    pub point: DVec3,
    /// How far away it is. It is not signed: see [`Mesh::contains`].
    pub distance: f64,
    /// A triangle that holds it.
    pub triangle: usize,
}

/// A triangle of one mesh near a triangle of another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearPair {
    /// The triangle of the first mesh.
    pub a: usize,
    /// The triangle of the second mesh.
    pub b: usize,
    /// The distance between them.
    pub distance: f64,
}

impl Mesh {
    /// Builds a mesh, welding the vertices that have equal coordinates. [`MeshBuilder`] takes polygons and options.
    pub fn new(vertices: Vec<DVec3>, triangles: Vec<[u32; 3]>) -> Result<Self, MeshError> {
        MeshBuilder::new(vertices).with_triangles(triangles)?.build()
    }

    /// A point cloud. Point `i` is vertex `i`, and also triangle `i`, which has it for all three corners.
    pub fn from_points(points: Vec<DVec3>) -> Result<Self, MeshError> {
        MeshBuilder::new(points).build_points()
    }

    /// A copy with the coordinates multiplied by a factor for each axis. A negative factor mirrors it.
    pub fn scaled(&self, factors: DVec3) -> Result<Self, MeshError> {
        let (mut vertices, mut triangles) = (self.surface.vertices.clone(), self.surface.triangles.clone());
        crate::build::scale(&mut vertices, &mut triangles, factors)?;
        let surface = Surface::new(vertices, triangles);
        crate::build::check_size(&surface.bounding_box())?;
        let options = Options { tolerance: self.options.tolerance * factors.abs().max_element(), ..self.options };
        Ok(Self::assemble(surface, self.facets.clone(), options, self.objects.clone()))
    }

    pub(crate) fn assemble(mut surface: Surface, facets: Vec<u32>, options: Options, mut objects: Objects) -> Self {
        let bounds = surface.bounding_box();
        let mut tree = Tree::new(&surface);
        let found = classify(&mut surface, &tree, &objects.labels, options);
        let (mut patches, turned, buried) = (found.patches, found.turned, found.buried);
        for (triangles, object) in found.adopted {
            triangles.iter().for_each(|&triangle| objects.labels[triangle as usize] = object);
        }
        if turned + buried > 0 {
            surface.link();
            tree.rewind(&surface);
        }
        // A spare triangle that hangs on to no proper one is a part of its own.
        let mut held = vec![false; surface.vertices.len()];
        for (triangle, _) in surface.triangles.iter().zip(&surface.roles).filter(|(_, role)| **role != Role::Spare) {
            triangle.iter().for_each(|&vertex| held[vertex as usize] = true);
        }
        let is_loose =
            |&triangle: &u32| surface.triangles[triangle as usize].iter().any(|&vertex| !held[vertex as usize]);
        patches
            .extend((0..facets.len() as u32).filter(is_loose).map(|seed| Patch { samples: [seed; 4], closed: false }));
        Self {
            is_cloud: surface.triangles.iter().all(|&[a, b, c]| a == b && b == c),
            crack: found.crack,
            is_deformed: false,
            folds: OnceLock::new(),
            beams: Default::default(),
            has_solid: patches.iter().any(|patch| patch.closed),
            has_sheet: patches.iter().any(|patch| !patch.closed),
            surface,
            tree,
            facets,
            patches,
            bounds,
            tight_bounds: OnceLock::from(bounds),
            shell_points: OnceLock::new(),
            flats: Vec::new(),
            options,
            objects,
            repairs: Repairs { turned, buried, ..Repairs::default() },
        }
    }

    /// The vertices, as given. Where several were welded, the triangles use the first.
    pub fn vertices(&self) -> &[DVec3] {
        &self.surface.vertices
    }

    /// The triangles. Those of a closed part run anticlockwise as seen from outside the material.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.surface.triangles
    }

    /// For each triangle, the index of the facet that it was cut from: its place among the faces of its file.
    pub fn facets(&self) -> &[u32] {
        &self.facets
    }

    /// The triangles that share the edge from corner `side` of a triangle to its next corner: none at an open edge, one
    /// on a manifold, and several elsewhere. Inner walls take no part in adjacency.
    ///
    /// # Panics
    /// If there is no such triangle, or `side` is over 2.
    pub fn neighbors(&self, triangle: usize, side: usize) -> impl Iterator<Item = usize> + '_ {
        assert!(triangle < self.facets.len() && side < 3, "there is no side {side} of triangle {triangle}");
        self.surface.fan((3 * triangle + side) as u32).skip(1).map(|mate| mate as usize / 3)
    }

    /// The triangles at a vertex.
    ///
    /// # Panics
    /// If there is no such vertex.
    pub fn triangles_at(&self, vertex: usize) -> impl Iterator<Item = usize> + '_ {
        assert!(vertex < self.surface.vertices.len(), "there is no vertex {vertex}");
        self.surface.star(vertex as u32).chunk_by(|a, b| a / 3 == b / 3).map(|same| same[0] as usize / 3)
    }

    /// Whether every part is closed, so that there is no sheet.
    pub fn is_closed(&self) -> bool {
        !self.has_sheet
    }

    /// Whether it has an inside, and whether that took any mending.
    pub fn closure(&self) -> Closure {
        match (self.has_solid, self.has_sheet) {
            (false, _) => Closure::Open,
            (true, true) => Closure::Partly,
            (true, false) if self.crack.is_some() || self.repairs.buried > 0 => Closure::Mended,
            (true, false) => Closure::Watertight,
        }
    }

    /// Whether every triangle is just a point.
    pub fn is_point_cloud(&self) -> bool {
        self.is_cloud
    }

    /// Whether a triangle belongs to a closed part. It is false for an index that does not exist.
    pub fn bounds_material(&self, triangle: usize) -> bool {
        self.surface.roles.get(triangle) == Some(&Role::Solid)
    }

    /// The smallest box that holds the triangles in that pose. For [`Pose::IDENTITY`] it is remembered.
    pub fn bounding_box(&self, pose: Pose) -> Aabb {
        if pose == Pose::IDENTITY {
            return *self.tight_bounds.get_or_init(|| self.surface.bounding_box());
        }
        let used = (0..self.surface.vertices.len() as u32).filter(|&vertex| !self.surface.star(vertex).is_empty());
        Aabb::from_points(used.map(|vertex| pose.transform_point(self.surface.vertex(vertex))))
    }

    /// How precise the coordinates are. Bodies that come this close touch.
    pub fn tolerance(&self) -> f64 {
        self.options.tolerance.max(LEAST_TOLERANCE * self.magnitude())
    }

    /// The largest coordinate.
    pub(crate) fn magnitude(&self) -> f64 {
        self.bounds.min.abs().max(self.bounds.max.abs()).max_element()
    }

    /// The area of all triangles.
    pub fn area(&self) -> f64 {
        0.5 * (0..self.facets.len() as u32).map(|triangle| self.surface.area_vector(triangle).length()).sum::<f64>()
    }

    /// The volume of the closed parts, less their cavities. Where closed parts overlap, each counts in full.
    pub fn volume(&self) -> f64 {
        let (surface, apex) = (&self.surface, self.bounds.center());
        let solid = (0..self.facets.len() as u32).filter(|&triangle| surface.role(triangle) == Role::Solid);
        solid.fold(0.0, |sum, triangle| sum + (surface.point(3 * triangle) - apex).dot(surface.area_vector(triangle)))
            / 6.0
    }

    /// What was repaired, and what is unusual, a sentence each.
    pub fn warnings(&self) -> Vec<String> {
        if self.is_cloud {
            return Vec::new();
        }
        let surface = &self.surface;
        let sides = 0..surface.mates.len() as u32;
        let open =
            |role: Role| sides.clone().filter(|&side| surface.is_open(side) && surface.role(side / 3) == role).count();
        let crowded = |&side: &u32| {
            !surface.is_open(side)
                && surface.is_proper(side / 3)
                && surface.twin(side).is_none()
                && surface.fan(side).all(|mate| mate >= side)
        };
        let counts = [
            (self.repairs.welded, "vertices welded to a neighbour within the tolerance"),
            (self.repairs.turned, "triangles turned over to face outwards or to agree with their neighbours"),
            (self.repairs.tangled, "polygons that cross themselves, cut as fans"),
            (
                surface.roles.iter().filter(|&&role| role == Role::Spare).count(),
                "triangles that repeat a vertex or another triangle",
            ),
            (sides.clone().filter(crowded).count(), "edges of more than two triangles"),
            (self.repairs.buried, "triangles of inner walls or doubled faces, which bound nothing"),
            (open(Role::Solid), "edges at T-junctions or hairline cracks, taken as closed"),
            (open(Role::Sheet), "open edges, whose parts are sheets with no inside"),
        ];
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{what}: {count}")).collect()
    }

    /// The nearest point of the surface, whether `point` is inside or outside.
    pub fn project(&self, point: DVec3) -> Result<Projection, MeshError> {
        if !point.abs().cmple(DVec3::splat(MAX_POINT)).all() {
            return Err(MeshError::BadPoint);
        }
        let (triangle, foot, distance) = self.nearest(point, f64::INFINITY).ok_or(MeshError::BadPoint)?;
        Ok(Projection { point: foot.point, distance, triangle: triangle as usize })
    }

    /// The nearest point, its triangle and its distance, if that is under `reach`.
    pub(crate) fn nearest(&self, point: DVec3, mut reach: f64) -> Option<(u32, Foot, f64)> {
        let mut best = None;
        self.tree.near_point(point, reach, &mut |triangle| {
            let foot = on_triangle(&self.surface.corners(triangle), point);
            let distance = foot.point.distance(point);
            if distance < reach && !self.surface.is_buried(triangle) {
                (best, reach) = (Some((triangle, foot, distance)), distance);
            }
            reach
        });
        best
    }

    /// Whether a point is in the material, decided exactly. A sealed cavity is outside. A point on the surface itself
    /// may fall either way.
    pub fn contains(&self, point: DVec3) -> bool {
        self.winding(point, 1.0) != 0
    }

    /// How many times the closed parts wind round the nudged point.
    pub(crate) fn winding(&self, point: DVec3, nudge: f64) -> i32 {
        if let Some(whole) = self.surface.origin.as_ref().and_then(|origin| origin.whole()) {
            return whole.winding(point, nudge);
        }
        let material = Material {
            surface: &self.surface,
            tree: &self.tree,
            bounds: &self.bounds,
            has_seams: self.crack.is_some(),
        };
        if self.has_solid && point.is_finite() { material.winding(point, nudge) } else { 0 }
    }

    /// Every pair of a triangle of this mesh and one of `other` that are at most `distance` apart, in order of their
    /// indices. Only the surfaces count, not what is inside them.
    pub fn near_pairs(
        &self,
        pose: Pose,
        other: &Mesh,
        other_pose: Pose,
        distance: f64,
    ) -> Result<Vec<NearPair>, MeshError> {
        check_distance(distance)?;
        let b_in_a = other_pose.relative_to(pose);
        let placed = Placed::new(other, b_in_a);
        let mut pairs = Vec::new();
        PairSearch::new(&self.tree, &other.tree, b_in_a).run(&mut Focus::within(distance), &mut |a, b, _| {
            let found = between(&self.surface.corners(a), &placed.corners(b)).distance_sq.sqrt();
            if found <= distance {
                pairs.push(NearPair { a: a as usize, b: b as usize, distance: found });
            }
        });
        pairs.sort_unstable_by_key(|pair| (pair.a, pair.b));
        Ok(pairs)
    }
}

pub(crate) fn check_distance(distance: f64) -> Result<(), MeshError> {
    if distance >= 0.0 { Ok(()) } else { Err(MeshError::BadDistance(distance)) }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Mesh")
            .field("vertices", &self.surface.vertices.len())
            .field("triangles", &self.facets.len())
            .field("closed", &self.is_closed())
            .finish_non_exhaustive()
    }
}

/// A mesh seen from the frame of a query.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub mesh: &'a Mesh,
    pub rotation: DMat3,
    pub translation: DVec3,
}

impl<'a> Placed<'a> {
    pub fn new(mesh: &'a Mesh, pose: Pose) -> Self {
        Self { mesh, rotation: DMat3::from_quat(pose.rotation()), translation: pose.translation() }
    }

    #[inline(always)]
    pub fn place(&self, point: DVec3) -> DVec3 {
        self.rotation * point + self.translation
    }

    #[inline(always)]
    pub fn corners(&self, triangle: u32) -> [DVec3; 3] {
        let [a, b, c] = self.mesh.surface.corners(triangle);
        [self.place(a), self.place(b), self.place(c)]
    }
}
