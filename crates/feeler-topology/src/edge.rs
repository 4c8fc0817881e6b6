//! The vertices and edges of a model, from which its trims are made.

use crate::carrier::{Curve, lerp};
use feeler_geom::DVec3;

/// An end of edges, or an apex or pole of a face.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Vertex {
    /// A vertex that the file does not have takes the id of its edge or face.
    pub id: u64,
    /// Where it is.
    pub point: DVec3,
    /// How far the ends of its edges lie from it, as measured. It may be 0.
    pub tolerance: f64,
    /// The faces that run all round it as their apex or pole, so that no edge of theirs but a seam ends here.
    pub lone_in: Vec<usize>,
}

/// A smooth part of a curve. The parts of an edge that was split share its id.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edge {
    /// The id in the description.
    pub id: u64,
    /// The carrier.
    pub curve: Curve,
    /// Increasing. A spline's lies in its domain, and a circle's starts from -π to π and is at most 2π long.
    pub range: [f64; 2],
    /// The vertex at each end of the range.
    pub vertices: [usize; 2],
    /// How far it lies off its faces, as measured. It may be 0.
    pub tolerance: f64,
    /// Two in a closed shell, of one face if the edge is a seam; one on the rim of a sheet.
    pub uses: Vec<EdgeUse>,
}

impl Edge {
    /// The point at a fraction of the range.
    pub fn at(&self, fraction: f64) -> DVec3 {
        self.curve.point(lerp(self.range, fraction))
    }

    /// The parameter of the nearest point, and the distance to it.
    pub(crate) fn nearest(&self, point: DVec3) -> (f64, f64) {
        let stations = self.curve.stations(self.range, if matches!(self.curve, Curve::Line(_)) { 1 } else { 8 });
        let feet = stations.windows(2).map(|part| {
            let t = self.curve.nearest(point, part[0].midpoint(part[1]), [part[0], part[1]]);
            (t, self.curve.point(t).distance(point))
        });
        feet.fold((self.range[0], f64::INFINITY), |best, foot| if foot.1 < best.1 { foot } else { best })
    }

    /// The length of a polyline of four parts.
    pub(crate) fn rough_length(&self) -> f64 {
        let points = [0.0, 0.25, 0.5, 0.75, 1.0].map(|fraction| self.at(fraction));
        points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }
}

/// A face as its edge sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EdgeUse {
    /// The index of the face.
    pub face: usize,
    /// The place of this use in the face's `uses`.
    pub slot: usize,
    /// Whether the face lies to the left of the edge's increasing direction, as seen from outside.
    pub face_on_left: bool,
}
