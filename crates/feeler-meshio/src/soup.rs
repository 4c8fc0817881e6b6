//! What every reader produces: vertices and polygons, not yet joined.

use crate::text::Numbers;
use crate::{Place, ReadError};
use feeler_geom::DVec3;

#[derive(Clone, Default)]
pub(crate) struct Soup {
    pub vertices: Vec<DVec3>,
    /// The corners of all facets, one after another.
    pub corners: Vec<u32>,
    /// How many corners each facet has.
    pub sizes: Vec<u32>,
    /// The first facet of each run of them that belongs to a named object.
    pub objects: Vec<(usize, String)>,
    pub numbers: Numbers,
    /// Whether the coordinates were stored as binary `f32`.
    pub single: bool,
    /// Whether each corner has a vertex of its own, as in a format that has no indices.
    pub repeats_vertices: bool,
    /// Whether the file says that it holds points alone. One that merely has no facets may have been cut short.
    pub is_cloud: bool,
    pub warnings: Vec<String>,
    stubs: usize,
    empty_faces: usize,
}

impl Soup {
    /// Ends a facet made of the last `size` corners. One of fewer than three stays, as a segment or a point.
    pub fn end_facet(&mut self, size: usize) {
        let Some(&last) = self.corners.last().filter(|_| size > 0) else {
            self.empty_faces += 1;
            return;
        };
        if size < 3 {
            self.corners.extend(std::iter::repeat_n(last, 3 - size));
            self.stubs += 1;
        }
        self.sizes.push(size.max(3) as u32);
    }

    /// Adds a triangle strip, or a fan. Either may repeat a corner to turn round, which makes no triangle.
    pub fn strip(&mut self, corners: &[u32], is_fan: bool) {
        for (index, three) in corners.windows(3).enumerate() {
            let [a, b, c] = if is_fan {
                [corners[0], three[1], three[2]]
            } else {
                [three[index % 2], three[1 - index % 2], three[2]]
            };
            if a != b && b != c && c != a {
                self.corners.extend([a, b, c]);
                self.end_facet(3);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sizes.is_empty() && !self.is_points()
    }

    pub fn is_points(&self) -> bool {
        self.is_cloud && self.sizes.is_empty() && !self.vertices.is_empty()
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

    /// What was left out or assumed in reading it.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.warn(self.stubs, "faces of fewer than three corners, kept as segments or points");
        self.warn(self.empty_faces, "faces without corners, passed over");
        if self.numbers.marks[1] {
            self.warnings.push("commas in numbers were read as decimal commas".into());
        }
        std::mem::take(&mut self.warnings)
    }

    /// The corners of each facet.
    pub fn facets(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        let mut end = 0;
        self.sizes.iter().map(move |&size| {
            end += size as usize;
            &self.corners[end - size as usize..end]
        })
    }
}
