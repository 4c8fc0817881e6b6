//! Cubic cells over a mesh: which of them its triangles meet, and which lie in its material.

use crate::bits::Bits;
use crate::thresholds::{BORDER_CELLS, CELL_ROUNDING, MAX_ASPECT, WORTH_TURNING};
use feeler_geom::{Aabb, DMat3, DVec3, Pose};
use feeler_mesh::Mesh;
use std::ops::Range;

pub(crate) fn corners(mesh: &Mesh, triangle: usize) -> [DVec3; 3] {
    mesh.triangles()[triangle].map(|vertex| mesh.vertices()[vertex as usize])
}

pub(crate) fn middle([a, b, c]: [DVec3; 3]) -> DVec3 {
    (a + b + c) / 3.0
}

/// The side of a cell such that a box takes about `resolution` cubed cells.
pub(crate) fn cell_for(size: DVec3, resolution: usize) -> f64 {
    // A flat or slender box still gets a few cells across, and a bounded number along.
    let size = size.max(DVec3::splat(size.max_element() / MAX_ASPECT));
    size.element_product().cbrt() / resolution as f64
}

/// A box round a mesh.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    /// Turns the mesh's frame into that of `bounds`.
    turn: DMat3,
    pub bounds: Aabb,
}

impl Extent {
    /// Along the largest triangles where that is tighter. Walls that lie along a grid stop a flood when thinner.
    pub fn of(mesh: &Mesh) -> Self {
        let all = || (0..mesh.triangles().len()).map(|triangle| corners(mesh, triangle));
        let normals = || all().map(|[a, b, c]| (b - a).cross(c - a));
        let longer = |a: DVec3, b: DVec3| if b.length_squared() > a.length_squared() { b } else { a };
        let z = normals().fold(DVec3::ZERO, longer).normalize_or(DVec3::Z);
        let across = normals().map(|normal| normal.cross(z)).fold(DVec3::ZERO, longer).normalize_or_zero();
        let y = Some(z.cross(across)).filter(|y| y.length() > 0.5).map_or(z.any_orthonormal_vector(), DVec3::normalize);
        let turn = DMat3::from_cols(y.cross(z), y, z).transpose();
        let turned = Self { turn, bounds: Aabb::from_points(all().flatten().map(|corner| turn * corner)) };
        let given = Self { turn: DMat3::IDENTITY, bounds: mesh.bounding_box(Pose::IDENTITY) };
        let volume = |extent: &Self| extent.bounds.size().element_product();
        if volume(&turned) < WORTH_TURNING * volume(&given) { turned } else { given }
    }
}

pub(crate) struct Grid {
    turn: DMat3,
    origin: DVec3,
    pub cell: f64,
    pub counts: [usize; 3],
    /// A triangle meets the cells that it comes this close to along each axis. In cells.
    slack: f64,
}

/// A triangle cut by up to four planes. Rounding may add corners.
#[derive(Clone, Copy)]
struct Polygon {
    points: [DVec3; 16],
    count: usize,
}

impl Polygon {
    fn new(corners: [DVec3; 3]) -> Self {
        let mut points = [DVec3::ZERO; 16];
        points[..3].copy_from_slice(&corners);
        Self { points, count: 3 }
    }

    /// Visits the corners of the part between two planes across an axis, in order.
    #[inline(always)]
    fn between(&self, axis: usize, [low, high]: [f64; 2], mut visit: impl FnMut(DVec3)) {
        let points = &self.points[..self.count];
        let Some(mut from) = points.last().copied() else { return };
        for &to in points {
            let (start, end) = (from[axis], to[axis]);
            for plane in if start < end { [low, high] } else { [high, low] } {
                if (start < plane && plane < end) || (end < plane && plane < start) {
                    visit(from.lerp(to, (plane - start) / (end - start)));
                }
            }
            if low <= end && end <= high {
                visit(to);
            }
            from = to;
        }
    }
}

impl Grid {
    /// Covers a box with `padding` all round.
    pub fn new(Extent { turn, bounds }: Extent, padding: f64, cell: f64, tolerance: f64) -> Self {
        let padded = bounds.grown(padding + tolerance + BORDER_CELLS * cell);
        let [x, y, z] = (padded.size() / cell).ceil().to_array().map(|count| count as usize);
        Self {
            turn,
            origin: padded.min,
            cell,
            counts: [x.next_multiple_of(64), y, z],
            slack: tolerance / cell + CELL_ROUNDING,
        }
    }

    /// How far a cell that a triangle is said to meet may be from it, at most. In cells.
    pub fn blur(&self) -> f64 {
        2.0 * self.slack
    }

    pub fn center(&self, row: usize, x: usize) -> DVec3 {
        let cell = DVec3::new(x as f64, (row % self.counts[1]) as f64, (row / self.counts[1]) as f64);
        self.turn.mul_transpose_vec3(self.origin + (cell + 0.5) * self.cell)
    }

    fn cells(&self, axis: usize, low: f64, high: f64) -> Range<usize> {
        (low - self.slack) as usize..((high + self.slack) as usize + 1).min(self.counts[axis])
    }

    /// Whether `test` holds for any of the runs of cells that a triangle meets. It gets the row and the run.
    pub fn any_run(&self, corners: [DVec3; 3], mut test: impl FnMut(usize, Range<usize>) -> bool) -> bool {
        let corners @ [a, b, c] = corners.map(|corner| (self.turn * corner - self.origin) * self.cell.recip());
        let slab = |index: usize| [index as f64 - self.slack, index as f64 + 1.0 + self.slack];
        let triangle = Polygon::new(corners);
        let mut slice = triangle;
        self.cells(2, a.z.min(b.z).min(c.z), a.z.max(b.z).max(c.z)).any(|z| {
            let (mut low, mut high) = (f64::MAX, f64::MIN);
            slice.count = 0;
            triangle.between(2, slab(z), |point| {
                slice.points[slice.count] = point;
                slice.count += 1;
                (low, high) = (low.min(point.y), high.max(point.y));
            });
            slice.count > 0
                && self.cells(1, low, high).any(|y| {
                    let (mut low, mut high) = (f64::MAX, f64::MIN);
                    slice.between(1, slab(y), |point| (low, high) = (low.min(point.x), high.max(point.x)));
                    low <= high && test(y + self.counts[1] * z, self.cells(0, low, high))
                })
        })
    }

    pub fn meets(&self, corners: [DVec3; 3], cells: &Bits) -> bool {
        self.any_run(corners, |row, run| cells.first_in(row, run).is_some())
    }

    /// The cells that the triangles of a mesh meet.
    pub fn skin(&self, mesh: &Mesh) -> Bits {
        let mut skin = Bits::new(self.counts);
        for triangle in 0..mesh.triangles().len() {
            self.any_run(corners(mesh, triangle), |row, run| {
                skin.insert(row, run);
                false
            });
        }
        skin
    }

    /// The cells that lie wholly in the material, deeper than the tolerance.
    pub fn core(&self, mesh: &Mesh, skin: &Bits) -> Bits {
        let (clear, mut core) = (skin.clone().complement(), Bits::new(self.counts));
        for row in self.counts[1]..clear.rows() {
            for run in clear.runs(row).filter(|run| run.start > 0 && run.end < self.counts[0]) {
                // Clear cells that adjoin are on the same side of every triangle. Rows at the border have no inner run.
                let mut earlier = [row - 1, row - self.counts[1]].into_iter();
                let known = earlier.find_map(|other| Some(core.has(other, clear.first_in(other, run.clone())?)));
                if known.unwrap_or_else(|| mesh.contains(self.center(row, run.start))) {
                    core.insert(row, run);
                }
            }
        }
        core
    }

    /// The cells that lie wholly in a ball.
    pub fn ball(&self, center: DVec3, radius: f64) -> Bits {
        let (mut cells, inner) = (Bits::new(self.counts), radius - self.cell * 0.75f64.sqrt());
        for row in (0..cells.rows()).filter(|_| inner > 0.0) {
            let offset = self.turn * (center - self.center(row, 0));
            let half = (inner * inner - offset.y * offset.y - offset.z * offset.z).sqrt();
            let (low, high) = ((offset.x - half) / self.cell, (offset.x + half) / self.cell);
            let run = low.ceil() as usize..((high + 1.0) as usize).min(self.counts[0]);
            if !run.is_empty() {
                cells.insert(row, run);
            }
        }
        cells
    }
}
