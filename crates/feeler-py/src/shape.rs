//! The `Shape` class: how one is made, and what can be asked of it alone.

use crate::arrays::{Column, Table, column, polygons, table, vector, vectors};
use crate::deform::Deformation;
use crate::errors::{IncompleteError, value_error};
use crate::poses::{self, Given, to_row};
use crate::records::{Record, record};
use crate::threads::{detached, interruptible};
use crate::{points, stored};
use feeler::bodies::{BodyRef, placed_bodies};
use feeler::mesh::{MeshBuilder, Precision};
use feeler::{Cable, Convex, ConvexError, Mesh, MeshError, Part, Pose, Shape, Solid, convex_shape};
use feeler_contact::backend::part_shape;
use numpy::PyArrayDyn;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

/// Triangles in one heap all cross each other. So many pairs take 160 MB.
const MAX_CROSSINGS: usize = 10_000_000;

/// A body that is ready for queries: an exact solid, a mesh, a convex shape, a cable, or several placed ones.
///
/// It never changes, so threads may share it. It pickles whole, without the file that it came from. `feeler.load` reads
/// one, and the static methods make one. Those with dimensions are centred on the origin, with their axis along z.
#[pyclass(name = "Shape", module = "feeler", frozen, weakref)]
pub struct PyShape(pub Shape);

fn convex(made: Result<Convex, ConvexError>, margin: f64) -> PyResult<PyShape> {
    made.and_then(|convex| convex.rounded(margin)).map(|convex| PyShape(convex_shape(convex))).map_err(value_error)
}

/// Coordinates in single precision get the tolerance of their rounding.
fn mesh_builder(vertices: &Bound<'_, PyAny>, name: &str) -> PyResult<MeshBuilder> {
    let precision = if vertices.is_instance_of::<PyArrayDyn<f32>>() { Precision::Single } else { Precision::Double };
    Ok(MeshBuilder::new(vectors(vertices, name)?).precision(precision))
}

/// Reads `Part`s, or any tuples of a path, a shape and a pose.
pub fn parts_from(parts: &Bound<'_, PyAny>) -> PyResult<Vec<Part>> {
    let read = |(index, item): (usize, PyResult<Bound<'_, PyAny>>)| {
        let (path, shape, pose): (String, Bound<'_, PyShape>, Bound<'_, PyAny>) = item?.extract().map_err(|_| {
            PyTypeError::new_err(format!("parts[{index}] must be a Part, or a tuple (path, shape, pose)"))
        })?;
        Ok(Part::new(shape.get().0.clone(), poses::pose(Some(&pose), &format!("the pose of {path}"))?, &path))
    };
    parts.try_iter()?.enumerate().map(read).collect()
}

/// The bodies of a shape, each as a part.
pub fn parts_of(shape: &Shape) -> Vec<Part> {
    let mut shapes = HashMap::new();
    let part = |(index, placed): (usize, feeler::bodies::Placed<'_>)| {
        let shape = shapes.entry(placed.body.identity()).or_insert_with(|| part_shape(shape, index));
        Part::new(shape.clone(), placed.pose, placed.path)
    };
    placed_bodies(shape).enumerate().map(part).collect()
}

/// Python's `Part`s. Copies of a body get one `Shape` object, so that a pickle of the list holds it once.
pub fn part_records<'py>(py: Python<'py>, parts: &[Part]) -> PyResult<Vec<Record<'py>>> {
    let mut objects = HashMap::new();
    let make = |part: &Part| {
        let bodies: Vec<_> = placed_bodies(part.shape()).map(|placed| placed.body.identity()).collect();
        let shape = match objects.entry(bodies) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Bound::new(py, PyShape(part.shape().clone()))?),
        };
        record(py, "Part", (part.path(), &*shape, column(py, to_row(part.pose()))))
    };
    parts.iter().map(make).collect()
}

impl PyShape {
    fn mesh(&self) -> PyResult<&Mesh> {
        Mesh::of(&self.0).ok_or_else(|| PyTypeError::new_err(format!("this shape is a {}, not a mesh", self.kind())))
    }
}

#[pymethods]
impl PyShape {
    /// A mesh from N × 3 vertices and M × 3 indices, or M × K for polygons.
    ///
    /// Closed parts have an inside, and open ones are sheets. Vertices that coincide are welded, unless `weld` is false.
    /// `tolerance` says how precise the coordinates are: cracks this narrow are closed, and bodies this close touch.
    #[staticmethod]
    #[pyo3(signature = (vertices, faces, *, tolerance=None, weld=true))]
    fn from_mesh(
        vertices: &Bound<'_, PyAny>,
        faces: &Bound<'_, PyAny>,
        tolerance: Option<f64>,
        weld: bool,
    ) -> PyResult<Self> {
        let mut builder = mesh_builder(vertices, "vertices")?.weld(weld);
        if let Some(tolerance) = tolerance {
            builder = builder.tolerance(tolerance);
        }
        let (corners, width) = polygons(faces, "faces")?;
        let build = move || -> Result<Shape, MeshError> {
            corners.chunks(width).try_for_each(|facet| builder.facet(facet))?;
            builder.build().map(Shape::from)
        };
        interruptible(vertices.py(), |_| build())?.map(Self).map_err(value_error)
    }

    /// A cloud of N × 3 points, such as a scan.
    #[staticmethod]
    fn from_points(points: &Bound<'_, PyAny>) -> PyResult<Self> {
        let builder = mesh_builder(points, "points")?;
        interruptible(points.py(), |_| builder.build_points().map(Shape::from))?.map(Self).map_err(value_error)
    }

    /// A shape from a trimesh `Trimesh`, `PointCloud` or `Scene`. The nodes of a scene become parts.
    #[staticmethod]
    fn from_trimesh<'py>(source: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        source.py().import("feeler._interop")?.call_method1("from_trimesh", (source,))
    }

    /// The exact solids of a CadQuery or build123d object, or of an OCP `TopoDS_Shape`. An assembly keeps its names.
    #[staticmethod]
    fn from_cad<'py>(source: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        source.py().import("feeler._interop")?.call_method1("from_cad", (source,))
    }

    /// Several placed shapes as one, from Parts or tuples (path, shape, pose). The shapes are shared, not copied.
    #[staticmethod]
    fn compound(parts: &Bound<'_, PyAny>) -> PyResult<Self> {
        let parts = parts_from(parts)?;
        let placed = parts.iter().map(|part| (part.shape().clone(), part.pose(), part.path()));
        Shape::compound(placed).map(Self).map_err(value_error)
    }

    /// A single point.
    #[staticmethod]
    fn point(point: &Bound<'_, PyAny>) -> PyResult<Self> {
        convex(Convex::point(vector(point, "point")?), 0.0)
    }

    /// A ball.
    #[staticmethod]
    fn sphere(radius: f64) -> PyResult<Self> {
        convex(Convex::sphere(radius), 0.0)
    }

    /// A box, with all points within `margin` of it.
    #[staticmethod]
    #[pyo3(name = "box", signature = (half_extents, *, margin=0.0))]
    fn cuboid(half_extents: &Bound<'_, PyAny>, margin: f64) -> PyResult<Self> {
        convex(Convex::cuboid(vector(half_extents, "half_extents")?), margin)
    }

    /// All points within `radius` of the z axis from `-half_height` to `half_height`.
    #[staticmethod]
    fn capsule(half_height: f64, radius: f64) -> PyResult<Self> {
        convex(Convex::capsule(half_height, radius), 0.0)
    }

    /// A cylinder, with all points within `margin` of it.
    #[staticmethod]
    #[pyo3(signature = (half_height, radius, *, margin=0.0))]
    fn cylinder(half_height: f64, radius: f64, margin: f64) -> PyResult<Self> {
        convex(Convex::cylinder(half_height, radius), margin)
    }

    /// A cone with its apex at +z, with all points within `margin` of it.
    #[staticmethod]
    #[pyo3(signature = (half_height, radius, *, margin=0.0))]
    fn cone(half_height: f64, radius: f64, margin: f64) -> PyResult<Self> {
        convex(Convex::cone(half_height, radius), margin)
    }

    /// An ellipsoid with these radii along x, y and z, with all points within `margin` of it.
    #[staticmethod]
    #[pyo3(signature = (radii, *, margin=0.0))]
    fn ellipsoid(radii: &Bound<'_, PyAny>, margin: f64) -> PyResult<Self> {
        convex(Convex::ellipsoid(vector(radii, "radii")?), margin)
    }

    /// The convex hull of N × 3 points, with all points within `margin` of it.
    #[staticmethod]
    #[pyo3(signature = (points, *, margin=0.0))]
    fn hull(points: &Bound<'_, PyAny>, margin: f64) -> PyResult<Self> {
        let (py, points) = (points.py(), vectors(points, "points")?);
        convex(interruptible(py, move |_| Convex::hull(&points))?, margin)
    }

    /// A ring round the z axis, as an exact solid.
    #[staticmethod]
    fn torus(py: Python<'_>, major_radius: f64, minor_radius: f64) -> PyResult<Self> {
        detached(py, || Solid::torus(major_radius, minor_radius).map(|solid| Self(solid.shape())))?.map_err(value_error)
    }

    /// All points within `radius` of a smooth curve through N × 3 joints. With N × 3 `tangents` it has Hermite spans.
    #[staticmethod]
    #[pyo3(signature = (points, radius, *, tangents=None))]
    fn cable(points: &Bound<'_, PyAny>, radius: f64, tangents: Given<'_, '_>) -> PyResult<Self> {
        let (py, points) = (points.py(), vectors(points, "points")?);
        let tangents = tangents.map(|tangents| vectors(tangents, "tangents")).transpose()?;
        let cable = detached(py, || match tangents {
            Some(tangents) => Cable::hermite(&points, &tangents, radius),
            None => Cable::through(&points, radius),
        })?;
        cable.map(|cable| Self(cable.into())).map_err(value_error)
    }

    /// "solid", "mesh", "convex", "cable", or "compound" if it has several parts or a moved one.
    #[getter]
    fn kind(&self) -> &'static str {
        let only =
            placed_bodies(&self.0).next().filter(|placed| self.0.part_count() == 1 && placed.pose == Pose::IDENTITY);
        match only.map(|placed| placed.body) {
            Some(BodyRef::Solid(_)) => "solid",
            Some(BodyRef::Mesh(_)) => "mesh",
            Some(BodyRef::Convex(_) | BodyRef::Other) => "convex",
            Some(BodyRef::Cable(_)) => "cable",
            None => "compound",
        }
    }

    /// Its placed bodies, as a list of Parts in the order of `Feature.part_index`.
    #[getter]
    fn parts<'py>(&self, py: Python<'py>) -> PyResult<Vec<Record<'py>>> {
        part_records(py, &parts_of(&self.0))
    }

    /// The lowest and the highest corner of the smallest box that holds it in that pose, as a 2 × 3 array.
    #[pyo3(signature = (pose=None))]
    fn bounding_box<'py>(&self, py: Python<'py>, pose: Given<'_, '_>) -> PyResult<Table<'py, f64>> {
        let pose = poses::pose(pose, "pose")?;
        let bounds = detached(py, || self.0.bounding_box(pose))?;
        Ok(table(py, [bounds.min.to_array(), bounds.max.to_array()]))
    }

    /// The vertices and the triangles of a mesh, as copies. The ids of its features index them.
    fn mesh_arrays<'py>(&self, py: Python<'py>) -> PyResult<(Table<'py, f64>, Table<'py, i64>)> {
        let mesh = self.mesh()?;
        let triangles = mesh.triangles().iter().map(|triangle| triangle.map(i64::from));
        Ok((table(py, mesh.vertices().iter().map(|vertex| vertex.to_array())), table(py, triangles)))
    }

    /// For N × 3 points, the distance to the nearest point of the skin. It is negative inside, at any depth.
    ///
    /// A sheet has no inside. In a compound it is the least of those of the parts. It runs as `feeler.distances` does.
    /// With `partial=True`, a search that gives up gives NaN.
    #[pyo3(signature = (points, pose=None, *, partial=false))]
    fn signed_distance<'py>(
        &self,
        points: &Bound<'py, PyAny>,
        pose: Given<'_, '_>,
        partial: bool,
    ) -> PyResult<Column<'py, f64>> {
        points::signed_distances(self.0.clone(), poses::pose(pose, "pose")?, points, partial)
    }

    /// As `signed_distance`, with the feet, their normals and their features, as SurfacePoints.
    #[pyo3(signature = (points, pose=None, *, partial=false))]
    fn project<'py>(&self, points: &Bound<'py, PyAny>, pose: Given<'_, '_>, partial: bool) -> PyResult<Record<'py>> {
        points::project(self.0.clone(), poses::pose(pose, "pose")?, points, partial)
    }

    /// Where each ray first meets the skin, as SurfacePoints. A ray that misses has an infinite distance.
    ///
    /// `origins` and `directions` are N × 3, or 3 numbers that all rays share. From inside, a ray hits where it leaves.
    #[pyo3(signature = (origins, directions, pose=None, *, max_distance=None, partial=false))]
    fn cast_rays<'py>(
        &self,
        origins: &Bound<'py, PyAny>,
        directions: &Bound<'py, PyAny>,
        pose: Given<'_, '_>,
        max_distance: Option<f64>,
        partial: bool,
    ) -> PyResult<Record<'py>> {
        let (pose, max_distance) = (poses::pose(pose, "pose")?, max_distance.unwrap_or(f64::INFINITY));
        points::cast_rays(self.0.clone(), pose, [origins, directions], max_distance, partial)
    }

    /// A copy of a mesh with its vertices at N × 3 `points`, or of a cable with its joints there.
    ///
    /// With `indices`, only those vertices move. With `tangents`, the cable has Hermite spans. It refits what was built,
    /// so it is faster than making the shape again.
    #[pyo3(signature = (points, *, indices=None, tangents=None))]
    fn deformed(&self, points: &Bound<'_, PyAny>, indices: Given<'_, '_>, tangents: Given<'_, '_>) -> PyResult<Self> {
        let (deformation, mut shape) = (Deformation::new(points, indices, tangents)?, self.0.clone());
        detached(points.py(), || deformation.apply(&mut shape))??;
        Ok(Self(shape))
    }

    /// The pairs of triangles of a mesh that cross, as an N × 2 array. Beyond ten million it raises IncompleteError.
    fn self_crossings<'py>(&self, py: Python<'py>) -> PyResult<Table<'py, i64>> {
        let mesh = self.mesh()?;
        let found = detached(py, || mesh.self_crossings_up_to(MAX_CROSSINGS))?;
        if !found.complete {
            return Err(IncompleteError::new_err(format!("the search gave up after {} pairs", found.pairs.len())));
        }
        Ok(table(py, found.pairs.into_iter().map(|pair| pair.map(|index| index as i64))))
    }

    /// The whole shape as bytes, in a versioned format with a checksum. A pickle holds the same.
    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &detached(py, || stored::write(&self.0))?.map_err(value_error)?))
    }

    /// The shape that `to_bytes` stored. Unlike a pickle, such bytes cannot run code. Damaged ones raise ValueError.
    #[staticmethod]
    fn from_bytes(py: Python<'_>, data: &[u8]) -> PyResult<Self> {
        let data = data.to_vec();
        interruptible(py, move |_| stored::read(&data))?.map(Self).map_err(value_error)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Bound<'py, PyBytes>,))> {
        Ok((py.get_type::<Self>().getattr("from_bytes")?, (self.to_bytes(py)?,)))
    }

    fn __copy__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__<'py>(this: Bound<'py, Self>, _memo: &Bound<'_, PyAny>) -> Bound<'py, Self> {
        this
    }

    /// Dask weighs this when it decides where a task should run.
    fn __sizeof__(&self) -> usize {
        self.0.memory()
    }

    fn __repr__(&self) -> String {
        match self.0.part_count() {
            1 => format!("<feeler.Shape: {}>", self.kind()),
            count => format!("<feeler.Shape: compound of {count} parts>"),
        }
    }
}
