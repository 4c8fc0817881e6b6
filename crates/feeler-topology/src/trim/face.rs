//! What a trim holds.

use super::chart::Chart;
use super::grid::Grid;
use super::outline::Step;
use super::region::Window;
use super::trace::Path;
use crate::carrier::Curve;
use feeler_geom::{DVec2, DVec3};
use std::sync::OnceLock;

/// Where a point of the surface lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// On the face, clear of its border.
    Inside,
    /// Off the face, clear of its border.
    Outside,
    /// Within the tolerance of an edge or a vertex, measured along the surface. A seam is no border.
    Border,
}

/// Where a rectangle of parameters lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    /// All on the face.
    Inside,
    /// All off the face.
    Outside,
    /// It may meet the border.
    Partial,
}

/// One use of an edge.
#[derive(Debug)]
pub(crate) struct Rim {
    pub(super) curve: Curve,
    pub(super) range: [f64; 2],
    pub(super) tolerance: f64,
    pub path: Path,
    /// For each link of the path, how far in each parameter its band reaches beyond the box of its ends.
    pub(super) pads: Vec<DVec2>,
    /// Whether the face lies on the left of the path in the plane of parameters.
    pub face_on_left: bool,
    /// Whether the face lies on both sides.
    pub is_seam: bool,
}

/// A vertex on the border.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Corner {
    pub(super) point: DVec3,
    pub(super) tolerance: f64,
}

/// The part of its surface that a face covers. It is rebuilt from the edges in space, so a description needs no curves in
/// the parameters.
#[derive(Debug)]
pub struct Trim {
    /// A rectangle that is all inside. It is empty unless the face is little more than that.
    pub(super) core: [DVec2; 2],
    pub(crate) window: Window,
    pub(super) bounds: [DVec2; 2],
    pub(crate) chart: Chart,
    pub(super) grid: Grid,
    pub(crate) rims: Vec<Rim>,
    pub(super) joints: Vec<Corner>,
    pub(super) pole_corners: Vec<Corner>,
    /// The ways round the face, with the face on their left in the plane of parameters. Seams are in none.
    pub(crate) cycles: Vec<Vec<Step>>,
    pub(super) is_complement: bool,
    pub(super) resolution: f64,
    pub(super) interior: OnceLock<Vec<DVec2>>,
}

impl Trim {
    /// A rectangle of parameters that holds the face. Angles are unwrapped; a spline's lie in its domain.
    #[inline]
    pub fn bounds(&self) -> [DVec2; 2] {
        self.bounds
    }

    /// Whether the face runs all the way round its surface, in u and in v.
    pub fn wraps(&self) -> [bool; 2] {
        self.window.full
    }

    /// The ways round the face, each as the slots in the face's `uses` of its edges, in order. Seams are in none.
    pub fn loops(&self) -> impl Iterator<Item = impl Iterator<Item = usize>> {
        self.cycles.iter().map(|cycle| cycle.iter().map(|step| step.slot))
    }

    /// The point of the face's surface that is nearest to `point`, as it is found from the parameters `guess`, to about
    /// `tolerance`. Its parameters are in the period of the guess. It may lie outside the trim.
    pub fn project(&self, point: DVec3, guess: DVec2, tolerance: f64) -> (DVec2, DVec3) {
        let uv = self.chart.project(point, guess, tolerance).uv;
        (uv, self.chart.jet(uv).point)
    }
}
