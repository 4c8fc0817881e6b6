//! From a point to a curve or a surface: the nearest point, and every local minimum of the distance.

pub(crate) mod cell;
pub(crate) mod minima;
mod search;
mod signs;
mod tree;

use crate::error::{SplineError, check_point, check_reach};
use crate::spline::sealed::FromUv;
use crate::spline::{Grid, Spline};
use crate::thresholds::DEFAULT_CAPACITY;
use feeler_geom::DVec3;
use feeler_nurbs::Landing;
use minima::Candidate;
use search::FootSearch;
use tree::Tree;

/// A point of a spline at which the distance from another point is least.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Foot<P> {
    /// Its parameter: `t` on a curve, `(u, v)` on a surface.
    pub parameter: P,
    /// The point.
    pub point: DVec3,
    /// Its distance, which is right to the rounding of the coordinates.
    pub distance: f64,
}

/// A local minimum of the distance from a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LocalMinimum<P> {
    /// Where it is.
    pub foot: Foot<P>,
    /// False if it stands for a whole arc or area of equally near points, as seen from a centre of curvature.
    pub isolated: bool,
}

/// Projects points onto one curve or surface, borders included.
///
/// A part of the spline is passed over only where a bound from its control points proves that it holds no answer, so
/// no first guess can mislead it. The parts are kept for later queries, up to a [capacity](Self::capacity). Give each
/// thread a clone.
///
/// ```
/// use feeler_lmd::{DVec3, NurbsCurve, Projector};
///
/// // The parabola y = x², from x = -2 to 2.
/// let points = [[-2.0, 4.0, 0.0], [0.0, -4.0, 0.0], [2.0, 4.0, 0.0]].map(DVec3::from);
/// let mut projector = Projector::new(&NurbsCurve::clamped(2, points.to_vec())?);
/// assert!((projector.nearest(-DVec3::Y)?.parameter - 0.5).abs() < 1e-12);
///
/// // Beyond the centre of curvature there is a minimum on each branch.
/// let minima = projector.minima(DVec3::Y * 1.5)?;
/// assert_eq!(minima.len(), 2);
/// assert!(minima.iter().all(|minimum| (minimum.foot.point.x.abs() - 1.0).abs() < 1e-12));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Projector<S: Spline> {
    pub(crate) grid: Grid,
    tree: Tree,
    candidates: Vec<Candidate>,
    minima: Vec<LocalMinimum<S::Parameter>>,
}

impl<S: Spline> Projector<S> {
    /// A projector for a curve or a surface, of which it keeps a handle.
    pub fn new(spline: &S) -> Self {
        let grid = Grid::new(spline.either());
        Self { tree: Tree::new(&grid, DEFAULT_CAPACITY), grid, candidates: Vec::new(), minima: Vec::new() }
    }

    /// Keeps at most this many parts of spans or patches between queries, of about 600 bytes each, and drops those
    /// that have rested longest. The default is 16,384. It changes the speed, and no answer beyond rounding.
    #[must_use]
    pub fn capacity(mut self, parts: usize) -> Self {
        self.tree.capacity = parts;
        self.tree.prune();
        self
    }

    /// How many parts it keeps now.
    pub fn kept(&self) -> usize {
        self.tree.kept()
    }

    /// The nearest point. Where several are equally near, it is one of them.
    pub fn nearest(&mut self, point: DVec3) -> Result<Foot<S::Parameter>, SplineError> {
        self.nearest_within(point, f64::INFINITY)?.ok_or(SplineError::Incomplete { upper_bound: f64::INFINITY })
    }

    /// The nearest point, unless it is farther than `max_distance`. A point that is far away costs little.
    pub fn nearest_within(
        &mut self,
        point: DVec3,
        max_distance: f64,
    ) -> Result<Option<Foot<S::Parameter>>, SplineError> {
        let foot = self.search(point, max_distance, false)?.map(|landing| Foot {
            parameter: FromUv::from_uv(landing.uv),
            point: landing.point,
            distance: landing.point.distance(point),
        });
        Ok(foot.filter(|foot| foot.distance <= max_distance))
    }

    /// Every local minimum of the distance, nearest first. Those at ends, borders, corners and cusps count. Each point
    /// comes once, also on a seam or a pole, and so does each arc of minima.
    pub fn minima(&mut self, point: DVec3) -> Result<&[LocalMinimum<S::Parameter>], SplineError> {
        self.minima_within(point, f64::INFINITY)
    }

    /// The [minima](Self::minima) that are no farther than `max_distance`.
    pub fn minima_within(
        &mut self,
        point: DVec3,
        max_distance: f64,
    ) -> Result<&[LocalMinimum<S::Parameter>], SplineError> {
        self.search(point, max_distance, true)?;
        self.minima.clear();
        minima::distinct(&self.grid, point, &mut self.candidates, |found, isolated| {
            let foot = Foot { parameter: FromUv::from_uv(found.uv), point: found.point, distance: found.distance };
            self.minima.extend((foot.distance <= max_distance).then_some(LocalMinimum { foot, isolated }));
        });
        Ok(&self.minima)
    }

    #[inline]
    fn search(&mut self, point: DVec3, max_distance: f64, all: bool) -> Result<Option<Landing>, SplineError> {
        check_point(point)?;
        check_point(DVec3::splat(self.grid.magnitude))?;
        check_reach(max_distance)?;
        self.candidates.clear();
        let round_off = self.grid.round_off(point);
        let mut search = FootSearch {
            grid: &self.grid,
            tree: &mut self.tree,
            point,
            round_off,
            limit: max_distance + 4.0 * round_off,
            all: all.then_some(&mut self.candidates),
            nearest: None,
            converged: true,
        };
        search.run();
        let nearest = search.nearest.map(|(_, landing)| landing);
        if search.converged {
            return Ok(nearest);
        }
        let points = self.candidates.iter().map(|found| found.point).chain(nearest.map(|landing| landing.point));
        Err(SplineError::Incomplete { upper_bound: points.map(|p| p.distance(point)).fold(f64::INFINITY, f64::min) })
    }
}

impl<S: Spline> std::fmt::Debug for Projector<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Projector").field("kept", &self.kept()).finish_non_exhaustive()
    }
}
