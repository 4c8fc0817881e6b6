//! Meshes under a tree of nodes, as 3MF, glTF and COLLADA have them, and the way from that to rigidly placed parts.
//!
//! A node's matrix may scale, mirror and shear. It is split into a rotation and an upper triangular stretch, which is
//! the same however the part is turned. A mesh is built once for each stretch, so instances share it and poses are rigid.

use crate::assembly::{self, MeshAssembly, PlacedMesh};
use crate::limits::{MAX_COPIED_TRIANGLES, MAX_ROUNDING, SAME_STRETCH};
use crate::soup::Soup;
use crate::{Format, ReadError, Reader};
use feeler_geom::{Aabb, DMat3, DQuat, DVec3, Pose};
use feeler_io::tree::{self, Placed, Placement, Target, Tree};
use feeler_mesh::{Mesh, MeshError, Shape};
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

/// So many meshes' warnings are listed.
const MAX_LISTED: usize = 100;
/// A mesh costs as much as this many triangles, however few it has.
const LEAST_COST: usize = 50;

pub(crate) type Link = tree::Link<Affine>;
pub(crate) type Node = tree::Node<Affine>;

/// `linear * p + offset`, with the offset in millimetres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Affine {
    pub linear: DMat3,
    pub offset: DVec3,
}

impl Placement for Affine {
    const IDENTITY: Self = Self { linear: DMat3::IDENTITY, offset: DVec3::ZERO };

    fn after(&self, first: &Self) -> Self {
        Self { linear: self.linear * first.linear, offset: self.linear * first.offset + self.offset }
    }
}

impl Affine {
    pub fn scaling(factors: DVec3) -> Self {
        Self { linear: DMat3::from_diagonal(factors), offset: DVec3::ZERO }
    }

    /// From a 4 × 4 matrix, unless its last row is more than 0, 0, 0, 1 rounded.
    pub fn from_columns(matrix: [f64; 16]) -> Option<Self> {
        let [x, y, z, offset] = [0, 4, 8, 12].map(|first| DVec3::from_slice(&matrix[first..]));
        let is_affine =
            [matrix[3], matrix[7], matrix[11], matrix[15] - 1.0].iter().all(|off| off.abs() <= SAME_STRETCH);
        is_affine.then_some(Self { linear: DMat3::from_cols(x, y, z), offset })
    }

    /// The pose and the stretch, by Gram-Schmidt. Nothing if the matrix is flat, or not finite.
    fn split(&self) -> Option<(Pose, DMat3)> {
        let x = self.linear.x_axis.try_normalize()?;
        let z = x.cross(self.linear.y_axis).try_normalize()?;
        let rotation = DMat3::from_cols(x, z.cross(x), z);
        let stretch = Some(rotation.transpose() * self.linear).filter(|stretch| stretch.determinant().is_normal())?;
        Some((Pose::new(self.offset, DQuat::from_mat3(&rotation)).ok()?, stretch))
    }
}

#[derive(Default)]
pub(crate) struct Scene {
    /// Millimetres in the file's unit. The placements include it.
    pub unit: f64,
    pub nodes: Vec<Node>,
    pub roots: Vec<Link>,
    pub bodies: Vec<Soup>,
    pub warnings: Vec<String>,
}

/// A body under one stretch.
struct Variant {
    body: usize,
    stretch: DMat3,
    /// How far the rounding of its placements may move a vertex.
    rounding: f64,
}

/// The distinct bodies and stretches of a scene.
struct Variants<'a> {
    bodies: &'a [Soup],
    boxes: Vec<Aabb>,
    list: Vec<Variant>,
    /// By the body and its stretch, to a few digits or to all.
    known: HashMap<(usize, [u64; 9]), usize>,
    is_used: Vec<bool>,
    copied_triangles: usize,
}

fn largest(matrix: DMat3) -> f64 {
    matrix.to_cols_array().iter().fold(0.0, |most, entry| entry.abs().max(most))
}

fn diagonal(matrix: DMat3) -> DVec3 {
    DVec3::new(matrix.x_axis.x, matrix.y_axis.y, matrix.z_axis.z)
}

impl Variants<'_> {
    /// The index of the variant that stands for a body under this stretch, at this distance from the origin.
    fn find(&mut self, body: usize, stretch: DMat3, distance: f64, unit: f64) -> Result<usize, ReadError> {
        let bounds = self.boxes[body];
        let (far, size) = (bounds.min.abs().max(bounds.max.abs()), (stretch * bounds.size()).length());
        let error = |other: DMat3| ((stretch - other).abs() * far).length();
        let fits = |other: &DMat3| {
            largest(stretch - *other) <= SAME_STRETCH * largest(stretch) && error(*other) <= MAX_ROUNDING * size
        };

        // Most stretches are the unit alone, or a scale along the axes.
        let plain = [unit * diagonal(stretch).signum(), diagonal(stretch)].map(DMat3::from_diagonal);
        let wanted = plain.into_iter().find(fits).unwrap_or(stretch);
        // The first 18 bits of each number tell the stretches that could be one.
        let keys = [u64::MAX << 34, u64::MAX]
            .map(|mask| (body, wanted.to_cols_array().map(|entry| (entry + 0.0).to_bits() & mask)));
        let known =
            keys.iter().filter_map(|key| self.known.get(key).copied()).find(|&index| fits(&self.list[index].stretch));
        let index = known.unwrap_or(self.list.len());
        if known.is_none() {
            keys.into_iter().for_each(|key| _ = self.known.entry(key).or_insert(index));
            self.list.push(Variant { body, stretch: wanted, rounding: 0.0 });
            if std::mem::replace(&mut self.is_used[body], true) {
                let soup = &self.bodies[body];
                self.copied_triangles += (soup.corners.len() / 3).max(soup.vertices.len()).max(LEAST_COST);
            }
            if self.copied_triangles > MAX_COPIED_TRIANGLES {
                let cause = format!("meshes at further scales have more than {MAX_COPIED_TRIANGLES} triangles");
                return Err(ReadError::Limit(cause));
            }
        }

        // Nearly all programs hold a translation in `f32`.
        let variant = &mut self.list[index];
        let rounding = error(variant.stretch) + f64::from(f32::EPSILON) * distance;
        variant.rounding = variant.rounding.max(rounding.min(MAX_ROUNDING * size));
        Ok(index)
    }
}

impl Variant {
    fn build(&self, mut soup: Soup, options: &Reader) -> Result<Mesh, MeshError> {
        if self.stretch == DMat3::from_diagonal(diagonal(self.stretch)) {
            return options.build(soup, |builder| builder.scale(diagonal(self.stretch)).least_tolerance(self.rounding));
        }
        // Sheared coordinates no longer show the file's digits, so the plain mesh gives the tolerance.
        let plain = Reader::new().build(soup.clone(), |builder| builder)?.tolerance();
        let tolerance = self.rounding.max(plain * largest(self.stretch));
        // The builder mirrors, since it keeps the winding right.
        let mirror = DVec3::new(1.0, 1.0, self.stretch.determinant().signum());
        soup.vertices.iter_mut().for_each(|vertex| *vertex = mirror * (self.stretch * *vertex));
        options.build(soup, |builder| builder.scale(mirror).tolerance(tolerance))
    }
}

impl Scene {
    /// Nothing if it has neither facets nor points.
    pub fn add_body(&mut self, mut soup: Soup) -> Option<Target> {
        for warning in soup.take_warnings() {
            if self.warnings.len() < MAX_LISTED && !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        (!soup.is_empty()).then(|| {
            self.bodies.push(soup);
            Target::Body(self.bodies.len() - 1)
        })
    }

    pub fn warn(&mut self, count: usize, what: &str) {
        self.warnings.extend((count > 0).then(|| format!("{what}: {count}")));
    }

    /// `factors` scale the whole scene.
    pub fn build(self, format: Format, factors: DVec3, options: &Reader) -> Result<MeshAssembly, ReadError> {
        let Self { unit, nodes, roots, mut bodies, mut warnings } = self;
        let tree = Tree::new(nodes, roots).map_err(|excess| ReadError::Limit(excess.cause))?;
        let boxes = bodies.iter().map(|soup| Aabb::from_points(soup.vertices.iter().copied())).collect();
        let is_used = vec![false; bodies.len()];
        let mut variants =
            Variants { bodies: &bodies, boxes, list: Vec::new(), known: HashMap::new(), is_used, copied_triangles: 0 };

        let (mut pending, mut names, mut vanished) = (Vec::new(), HashMap::<String, Arc<str>>::new(), 0);
        tree.visit(|Placed { body, path, name, placement }| {
            // A scale of zero is the usual way to hide a node.
            if placement.linear == DMat3::ZERO {
                vanished += 1;
                return Ok(());
            }
            let flat = || ReadError::Unreadable(format!("the matrix of {path:?} flattens it, or is out of range"));
            let (pose, stretch) = Affine::scaling(factors).after(&placement).split().ok_or_else(flat)?;
            let variant = variants.find(body, stretch, pose.translation().length(), unit * factors.x.abs())?;
            let name =
                names.get(name).cloned().unwrap_or_else(|| names.entry(name.into()).or_insert(name.into()).clone());
            pending.push((variant, Arc::<str>::from(path), name, pose));
            Ok::<(), ReadError>(())
        })?;
        if pending.is_empty() {
            return Err(ReadError::Unreadable("the file places no mesh that has any triangles".into()));
        }
        warnings.extend((vanished > 0).then(|| format!("meshes that are scaled to nothing, left out: {vanished}")));

        // The last variant of a body takes it, and the others a copy.
        let variants = variants.list;
        let last: HashMap<usize, usize> = variants.iter().enumerate().map(|(index, own)| (own.body, index)).collect();
        let soup = |(index, own): (usize, &Variant)| {
            if last[&own.body] == index { std::mem::take(&mut bodies[own.body]) } else { bodies[own.body].clone() }
        };
        let soups: Vec<Soup> = variants.iter().enumerate().map(soup).collect();
        let built = variants.par_iter().zip(soups).map(|(own, soup)| own.build(soup, options).map(Shape::from));
        let shapes = built.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;

        let place = |(variant, path, name, pose): (usize, _, _, _)| PlacedMesh {
            path,
            name,
            pose,
            shape: shapes[variant].clone(),
        };
        let mut instances: Vec<PlacedMesh> = pending.into_iter().map(place).collect();
        if options.weld {
            assembly::join_patches(&mut instances)?;
        }
        warnings.extend(mesh_warnings(&instances));
        Ok(MeshAssembly::new(instances, format, Some(unit), warnings))
    }
}

/// The warnings of each distinct mesh, under the path of its first instance.
fn mesh_warnings(instances: &[PlacedMesh]) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let distinct = instances.iter().filter(|one| seen.insert(std::ptr::from_ref(one.mesh())));
    let named = |one: &PlacedMesh| {
        one.mesh().warnings().iter().map(|warning| format!("{}: {warning}", one.path)).collect::<Vec<_>>()
    };
    let mut lines: Vec<String> = distinct.flat_map(named).collect();
    if lines.len() > MAX_LISTED {
        let rest = lines.split_off(MAX_LISTED).len();
        lines.push(format!("{rest} more things were repaired or are unusual"));
    }
    lines
}
