//! The passages, openings and deep facets of a mesh (Thakur and Gupta 4).

use crate::bits::Bits;
use crate::grid::{Extent, Grid, cell_for, corners, middle};
use crate::thresholds::{LEAST_PASSAGE_CELL, PASSAGE_RESOLUTION, TOLERANCES};
use feeler_convex::convex_hull;
use feeler_geom::{Aabb, DVec3};
use feeler_mesh::Mesh;
use rayon::prelude::*;
use std::ops::Range;

/// The space between a mesh and its convex hull.
///
/// Deep triangles are found to the mesh's tolerance. Passages and openings are found on a grid, so those under about
/// three [cells](Self::cell_size) wide are missed. They describe a mesh, and no removal relies on their being complete.
#[derive(Clone, Debug)]
pub struct Passages {
    passages: Vec<Passage>,
    deep: Vec<u32>,
    cell: f64,
}

/// A connected space that is inside the convex hull and outside the material.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Passage {
    /// Where it meets the hull. A sealed cavity has none.
    pub openings: Vec<Opening>,
    /// The deep triangles that border on it, in rising order.
    pub triangles: Vec<u32>,
    /// The volume of the cells that lie wholly in it.
    pub volume: f64,
}

/// A connected part of the convex hull that is no part of the mesh, given as a ball that holds it to within two cells.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Opening {
    /// The centre of the ball.
    pub center: DVec3,
    /// Its radius.
    pub radius: f64,
}

/// None if the mesh is flat.
fn hull(mesh: &Mesh) -> Option<Mesh> {
    let used = (0..mesh.vertices().len()).filter(|&vertex| mesh.triangles_at(vertex).next().is_some());
    let hull = convex_hull(&used.map(|vertex| mesh.vertices()[vertex]).collect::<Vec<_>>()).ok()?;
    (hull.dimension == 3).then(|| Mesh::new(hull.vertices, hull.triangles).ok())?
}

/// A triangle lies on the hull if its middle does.
fn deep(mesh: &Mesh, hull: &Mesh) -> Vec<u32> {
    let tolerance = TOLERANCES * mesh.tolerance();
    let is_deep = |&triangle: &u32| {
        hull.project(middle(corners(mesh, triangle as usize))).is_ok_and(|foot| foot.distance > tolerance)
    };
    (0..mesh.triangles().len() as u32).into_par_iter().filter(is_deep).collect()
}

/// A closed surface that lies on its hull is all of it.
pub(crate) fn is_convex(mesh: &Mesh) -> bool {
    mesh.is_closed() && hull(mesh).is_some_and(|hull| deep(mesh, &hull).is_empty())
}

/// The runs of a set of cells, labelled by connected part.
struct Parts {
    /// Where the runs of each row begin.
    starts: Vec<usize>,
    runs: Vec<(usize, Range<usize>)>,
    labels: Vec<usize>,
    count: usize,
}

impl Parts {
    /// Cells are joined by their faces, and with `corners` by their edges and corners too.
    fn new(cells: &Bits, height: usize, corners: bool) -> Self {
        let mut parts = Self { starts: vec![0], runs: Vec::new(), labels: Vec::new(), count: 0 };
        for row in 0..cells.rows() {
            parts.runs.extend(cells.runs(row).map(|run| (row, run)));
            parts.starts.push(parts.runs.len());
        }
        let mut labels = vec![usize::MAX; parts.runs.len()];
        for seed in 0..labels.len() {
            if labels[seed] != usize::MAX {
                continue;
            }
            labels[seed] = parts.count;
            let mut todo = vec![seed];
            while let Some(index) = todo.pop() {
                let (row, run) = parts.runs[index].clone();
                for other in parts.around(row, run, height, corners) {
                    if std::mem::replace(&mut labels[other], parts.count) == usize::MAX {
                        todo.push(other);
                    }
                }
            }
            parts.count += 1;
        }
        Self { labels, ..parts }
    }

    /// The runs at or next to a run that keeps off the grid's border.
    fn around(&self, row: usize, run: Range<usize>, height: usize, corners: bool) -> impl Iterator<Item = usize> + '_ {
        let (start, end) = (run.start - usize::from(corners), run.end + usize::from(corners));
        let rows =
            (0..9).filter(move |k| corners || k % 2 == 1).map(move |k| row + k % 3 + k / 3 * height - height - 1);
        let runs = rows.flat_map(|row| self.starts[row]..self.starts[row + 1]);
        runs.filter(move |&index| self.runs[index].1.start < end && start < self.runs[index].1.end)
    }
}

impl Passages {
    /// Finds them. A flat mesh has none.
    pub fn new(mesh: &Mesh) -> Self {
        let extent = Extent::of(mesh);
        let cell = cell_for(extent.bounds.size(), PASSAGE_RESOLUTION).max(LEAST_PASSAGE_CELL * mesh.tolerance());
        let Some(hull) = hull(mesh) else { return Self { passages: Vec::new(), deep: Vec::new(), cell } };
        let (grid, deep) = (Grid::new(extent, cell, cell, TOLERANCES * mesh.tolerance()), deep(mesh, &hull));
        let (skin, lid, height) = (grid.skin(mesh), grid.skin(&hull), grid.counts[1]);
        let free = grid.core(mesh, &skin).union(&skin).complement();
        let spaces = Parts::new(&grid.core(&hull, &lid).intersection(&free), height, false);
        let mut passages = vec![Passage::default(); spaces.count];
        for ((_, run), &label) in spaces.runs.iter().zip(&spaces.labels) {
            passages[label].volume += run.len() as f64 * cell.powi(3);
        }
        for &triangle in &deep {
            grid.any_run(corners(mesh, triangle as usize), |row, run| {
                for index in spaces.around(row, run, height, true) {
                    let list = &mut passages[spaces.labels[index]].triangles;
                    list.extend((list.last() != Some(&triangle)).then_some(triangle));
                }
                false
            });
        }
        let mouths = Parts::new(&lid.intersection(&free), height, true);
        let mut found = vec![(Vec::new(), Vec::new()); mouths.count];
        for ((row, run), &label) in mouths.runs.iter().zip(&mouths.labels) {
            found[label].0.extend([run.start, run.end - 1].map(|x| grid.center(*row, x)));
            found[label].1.extend(spaces.around(*row, run.clone(), height, true).map(|index| spaces.labels[index]));
        }
        for (points, mut behind) in found {
            let center = Aabb::from_points(points.iter().copied()).center();
            let radius = points.iter().fold(0.0, |most, point| point.distance(center).max(most)) + cell;
            behind.sort_unstable();
            behind.dedup();
            behind.into_iter().for_each(|label| passages[label].openings.push(Opening { center, radius }));
        }
        passages.sort_by(|a, b| b.volume.total_cmp(&a.volume));
        Self { passages, deep, cell }
    }

    /// The passages, the largest first.
    pub fn passages(&self) -> &[Passage] {
        &self.passages
    }

    /// The triangles that do not lie on the convex hull, in rising order.
    pub fn deep_triangles(&self) -> &[u32] {
        &self.deep
    }

    /// The side of the grid's cells.
    pub fn cell_size(&self) -> f64 {
        self.cell
    }
}
