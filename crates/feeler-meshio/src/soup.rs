//! What every reader produces: vertices and polygons, not yet joined.

use crate::text::Numbers;
use crate::{Place, ReadError};
use feeler_geom::DVec3;
use feeler_mesh::{Mesh, MeshBuilder};

/// Nearly all programs hold meshes in `f32`, so fewer digits than this mean round numbers and not coarse ones.
const LEAST_DIGITS: usize = 7;

#[derive(Default)]
pub(crate) struct Soup {
    pub vertices: Vec<DVec3>,
    /// The corners of all facets, one after another.
    pub corners: Vec<u32>,
    /// How many corners each facet has.
    pub sizes: Vec<u32>,
    pub numbers: Numbers,
    /// Whether the coordinates were stored as `f32`.
    pub single: bool,
    pub warnings: Vec<String>,
    stubs: usize,
}

impl Soup {
    /// Ends a facet made of the last `size` corners. One of fewer than three stays, as a segment or a point.
    pub fn end_facet(&mut self, size: usize, place: Place) -> Result<(), ReadError> {
        let last =
            self.corners.last().copied().filter(|_| size > 0).ok_or_else(|| place.error("a face has no corners"))?;
        if size < 3 {
            self.corners.extend(std::iter::repeat_n(last, 3 - size));
            self.stubs += 1;
        }
        self.sizes.push(size.max(3) as u32);
        Ok(())
    }

    /// Adds a corner, counted from 0 among `count` vertices.
    pub fn corner(&mut self, index: i64, count: usize, place: Place) -> Result<(), ReadError> {
        let index = u32::try_from(index).ok().filter(|&index| (index as usize) < count).ok_or_else(|| {
            place.error(format!("a face uses vertex {index}, but there are {count} vertices, numbered from 0"))
        })?;
        self.corners.push(index);
        Ok(())
    }

    pub fn warn(&mut self, count: usize, what: &str) {
        if count > 0 {
            self.warnings.push(format!("{what}: {count}"));
        }
    }

    /// Keeps one of each set of equal vertices, for a format that has no indices.
    pub fn share_vertices(&mut self) {
        let mut numbers = feeler_mesh::internal::first_copies(&self.vertices);
        let mut kept = 0;
        for index in 0..numbers.len() {
            let first = numbers[index] as usize;
            if first == index {
                self.vertices[kept] = self.vertices[index];
                numbers[index] = kept as u32;
                kept += 1;
            } else {
                numbers[index] = numbers[first];
            }
        }
        self.vertices.truncate(kept);
        self.corners = numbers;
    }

    /// One unit in the last place of the largest coordinate in use, as the file stores it.
    fn precision(&self) -> f64 {
        let largest =
            self.corners.iter().fold(0.0, |most, &corner| self.vertices[corner as usize].abs().max_element().max(most));
        let in_text = match self.numbers.digits {
            0 => 0.0,
            digits => 10f64.powf(largest.log10().floor() + 1.0 - digits.max(LEAST_DIGITS) as f64),
        };
        in_text.max(if self.single { largest * f64::from(f32::EPSILON) } else { 0.0 })
    }

    pub fn build(mut self, scale: f64, tolerance: Option<f64>, weld: bool) -> Result<(Mesh, Vec<String>), ReadError> {
        if self.sizes.is_empty() {
            return Err(ReadError::NoFacets { vertices: self.vertices.len() });
        }
        self.warn(self.stubs, "faces of fewer than three corners, kept as segments or points");
        if self.numbers.marks[1] {
            self.warnings.push("commas in numbers were read as decimal commas".into());
        }
        let tolerance = tolerance.unwrap_or_else(|| scale * self.precision());
        let Self { mut vertices, corners, sizes, mut warnings, .. } = self;
        vertices.iter_mut().for_each(|vertex| *vertex *= scale);
        vertices.shrink_to_fit();
        let mut builder = MeshBuilder::new(vertices).tolerance(tolerance).weld(weld);
        let mut start = 0;
        for size in sizes {
            builder.facet(&corners[start..start + size as usize])?;
            start += size as usize;
        }
        drop(corners);
        let mesh = builder.build()?;
        warnings.extend(mesh.warnings());
        Ok((mesh, warnings))
    }
}
