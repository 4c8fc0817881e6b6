//! The one type that every query takes.

use crate::Feature;
use crate::body::Body;
use crate::boundary::Site;
use crate::thresholds::round_off::SPECK;
use crate::wire::Wire;
use feeler_bvh::{Bounds, Mask, Tree};
use feeler_geom::{Aabb, DVec3, NormalCone, Obb, Pose};
use feeler_verify::Assembly;
use std::any::Any;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

/// A body that is ready for queries, or several placed ones that count as one. It is a cheap shared handle.
#[derive(Clone)]
pub struct Shape(Arc<Data>);

/// Why a shape cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// A coordinate is NaN, infinite or beyond 1e100.
    #[error("the point is not finite")]
    BadPoint,
    /// A compound has no parts.
    #[error("a compound needs at least one part")]
    Empty,
}

#[derive(Clone)]
struct Data {
    parts: Vec<Part>,
    /// Over the parts, made when a query first needs it.
    tree: OnceLock<Tree>,
    /// The same for the verifier.
    plain: OnceLock<Option<Arc<Assembly>>>,
    /// Shared by a shape and all its deformations.
    lineage: u64,
    /// Changes with each deformation.
    revision: u64,
}

#[derive(Clone)]
pub(crate) struct Part {
    pub body: Arc<dyn Body>,
    /// Where it stands in the shape, if not at the origin.
    pub pose: Option<Pose>,
    path: Option<Arc<str>>,
}

impl Part {
    /// Where the part stands when its shape stands at `pose`.
    #[inline]
    pub fn at(&self, pose: Pose) -> Pose {
        self.pose.map_or(pose, |own| pose * own)
    }

    fn obb(&self) -> Obb {
        self.pose.map_or_else(|| self.body.obb(), |pose| self.body.obb().placed(&pose.into()))
    }
}

fn fresh_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Shape {
    fn new(parts: Vec<Part>) -> Self {
        let number = fresh_number();
        Self(Arc::new(Data { parts, tree: OnceLock::new(), plain: OnceLock::new(), lineage: number, revision: number }))
    }

    /// A single point.
    pub fn point(point: DVec3) -> Result<Self, ShapeError> {
        Pose::from_translation(point).map_err(|_| ShapeError::BadPoint)?;
        Ok(shape_of(Arc::new(Wire::new([point; 2], 0.0))))
    }

    /// Several shapes as one, each with its pose and a path that [`Feature::part`] gives back. The shapes are shared,
    /// not copied. The parts of a compound among them are listed in turn, with their paths after its own and a `/`.
    pub fn compound<P: AsRef<str>>(parts: impl IntoIterator<Item = (Self, Pose, P)>) -> Result<Self, ShapeError> {
        let mut all = Vec::new();
        for (shape, pose, path) in parts {
            all.extend(shape.parts().iter().map(|part| {
                let path = match (path.as_ref(), &part.path) {
                    ("", inner) => inner.clone(),
                    (outer, None) => Some(outer.into()),
                    (outer, Some(inner)) => Some(format!("{outer}/{inner}").into()),
                };
                Part { body: part.body.clone(), pose: Some(part.at(pose)).filter(|pose| *pose != Pose::IDENTITY), path }
            }));
        }
        all.shrink_to_fit();
        if all.is_empty() { Err(ShapeError::Empty) } else { Ok(Self::new(all)) }
    }

    /// The number of placed bodies: 1 unless it is a compound.
    pub fn part_count(&self) -> usize {
        self.0.parts.len()
    }

    /// The smallest box that holds the shape in that pose. For curved faces it is tight to a millionth of their size.
    pub fn bounding_box(&self, pose: Pose) -> Aabb {
        self.parts().iter().fold(Aabb::EMPTY, |all, part| all.union(&part.body.bounding_box(part.at(pose))))
    }

    /// A box that holds the shape in that pose, with its tolerance. It is looser than [`Self::bounding_box`], and takes
    /// constant time.
    pub fn rough_box(&self, pose: Pose) -> Aabb {
        self.obb().placed(&pose.into()).seen_from(&feeler_geom::Frame::IDENTITY)
    }

    /// About how many bytes it holds, counting a repeated part once.
    pub fn memory(&self) -> usize {
        let mut bodies: Vec<_> = self.parts().iter().map(|part| &part.body).collect();
        bodies.sort_by_key(|body| Arc::as_ptr(body).cast::<()>());
        bodies.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let paths = self.parts().iter().map(|part| size_of::<Part>() + part.path.as_ref().map_or(0, |path| path.len()));
        bodies.iter().map(|body| body.memory()).chain(paths).sum::<usize>() + self.0.tree.get().map_or(0, Tree::memory)
    }

    #[inline]
    pub(crate) fn parts(&self) -> &[Part] {
        &self.0.parts
    }

    pub(crate) fn obb(&self) -> Obb {
        match self.parts() {
            [only] => only.obb(),
            _ => self.tree().bounds(self.root()).obb,
        }
    }

    /// Its leaves are the parts.
    pub(crate) fn tree(&self) -> &Tree {
        let bounds = |part: &Part| Bounds::new(part.obb(), NormalCone::ALL, Mask::NONE, 0.0);
        self.0.tree.get_or_init(|| self.parts().iter().map(bounds).collect())
    }

    pub(crate) fn verifier_cache(&self) -> &OnceLock<Option<Arc<Assembly>>> {
        &self.0.plain
    }

    pub(crate) fn root(&self) -> u32 {
        self.tree().root().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn lineage(&self) -> u64 {
        self.0.lineage
    }

    #[inline]
    pub(crate) fn revision(&self) -> u64 {
        self.0.revision
    }

    #[inline]
    pub(crate) fn feature(&self, part: u32, site: Site) -> Feature {
        let Site { kind, id, parameters } = site;
        Feature { path: self.parts()[part as usize].path.clone(), part_index: part as usize, kind, id, parameters }
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shape").field("parts", &self.part_count()).finish_non_exhaustive()
    }
}

/// The radius of the smaller shape, unless that is a speck beside the other.
pub(crate) fn smaller_radius(shapes: &[Shape; 2]) -> f64 {
    let [a, b] = shapes.each_ref().map(|shape| shape.obb().half.length());
    a.min(b).max(SPECK * a.max(b))
}

/// A number that all handles of a shape share until one of them is deformed.
pub fn revision(shape: &Shape) -> u64 {
    shape.revision()
}

/// The shape of one body.
pub fn shape_of(body: Arc<dyn Body>) -> Shape {
    Shape::new(vec![Part { body, pose: None, path: None }])
}

/// The bodies of a shape, with their poses in it.
pub fn bodies(shape: &Shape) -> impl Iterator<Item = (&dyn Body, Pose)> {
    shape.parts().iter().map(|part| (&*part.body, part.at(Pose::IDENTITY)))
}

/// One of a shape's [`bodies`], if there are so many.
pub fn part_body(shape: &Shape, index: usize) -> Option<&dyn Body> {
    shape.parts().get(index).map(|part| &*part.body)
}

/// The path of one of a shape's [`bodies`], which may be empty.
pub fn part_path(shape: &Shape, index: usize) -> &str {
    shape.parts()[index].path.as_deref().unwrap_or_default()
}

/// One of a shape's [`bodies`] as a shape of its own, in its own frame. The body is shared.
pub fn part_shape(shape: &Shape, index: usize) -> Shape {
    shape_of(shape.parts()[index].body.clone())
}

/// The body of a shape that is one unmoved `T`.
pub fn body<T: Body>(shape: &Shape) -> Option<&T> {
    let [Part { body, pose: None, .. }] = shape.parts() else { return None };
    (&**body as &dyn Any).downcast_ref()
}

/// The [`body`] to deform, in place if no other handle shares it, and else in a copy. Trackers that are given the shape
/// notice the change.
pub fn body_mut<T: Body + Clone>(shape: &mut Shape) -> Option<&mut T> {
    body::<T>(shape)?;
    let data = Arc::make_mut(&mut shape.0);
    (data.revision, data.tree, data.plain) = (fresh_number(), OnceLock::new(), OnceLock::new());
    let body = &mut data.parts[0].body;
    if Arc::get_mut(body).is_none() {
        *body = Arc::new((&**body as &dyn Any).downcast_ref::<T>()?.clone());
    }
    (Arc::get_mut(body)? as &mut dyn Any).downcast_mut()
}
