//! The result of a tessellation, and its mass properties.

use feeler_geom::{Aabb, DMat3, DVec3};

/// Why a solid was not tessellated.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The message of each variant shows what its fields are.
pub enum TessellationError {
    /// The deflection is not finite, or is below 1e-8 of the solid's size.
    #[error("the deflection is {value}, but must be finite and at least {least:.1e} for this solid")]
    BadDeflection { value: f64, least: f64 },
    /// The mesh would be too large.
    #[error("a deflection of {deflection} needs more than {limit} points")]
    TooManyPoints { deflection: f64, limit: usize },
}

/// Triangles that stand for a solid. Neighbouring faces share their vertices, so the triangles of a
/// closed shell leave no gap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tessellation {
    pub(crate) vertices: Vec<DVec3>,
    pub(crate) triangles: Vec<[u32; 3]>,
    pub(crate) normals: Vec<[DVec3; 3]>,
    /// For each triangle, the index of its face.
    pub(crate) faces: Vec<u32>,
    pub(crate) face_ids: Vec<u64>,
    /// For each face, whether its shell is closed.
    pub(crate) closed: Vec<bool>,
    pub(crate) edges: Vec<(u64, Vec<u32>)>,
}

impl Tessellation {
    /// The points. Each is on the solid, to the tolerance of its edges.
    pub fn vertices(&self) -> &[DVec3] {
        &self.vertices
    }

    /// Indices of vertices, anticlockwise as seen from outside.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// For each triangle, the outward unit normal of the exact face at each of its corners.
    pub fn normals(&self) -> &[[DVec3; 3]] {
        &self.normals
    }

    /// For each triangle, the id of its face in the file.
    pub fn face_ids(&self) -> &[u64] {
        &self.face_ids
    }

    /// Each edge's id in the file, and its polyline as indices of vertices. Seams are left out, and an edge with a kink
    /// comes as one polyline for each smooth part.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = (u64, &[u32])> {
        self.edges.iter().map(|(id, line)| (*id, line.as_slice()))
    }

    /// The area of all triangles.
    pub fn area(&self) -> f64 {
        self.triangles
            .iter()
            .map(|&triangle| self.corners(triangle))
            .map(|[a, b, c]| 0.5 * (b - a).cross(c - a).length())
            .sum()
    }

    /// The volume within the closed shells. Sheets add none.
    pub fn volume(&self) -> f64 {
        self.moments().0
    }

    /// The centre of that volume, if there is any.
    pub fn centroid(&self) -> Option<DVec3> {
        let (volume, centroid, _) = self.moments();
        (volume > 0.0).then_some(centroid)
    }

    /// The inertia tensor of that volume about its centroid, at unit density.
    pub fn inertia(&self) -> DMat3 {
        let spread = self.moments().2;
        DMat3::IDENTITY * (spread.x_axis.x + spread.y_axis.y + spread.z_axis.z) - spread
    }

    pub(crate) fn corners(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        triangle.map(|index| self.vertices[index as usize])
    }

    /// The volume, its centroid, and the integral of `r rᵀ` about that, as sums over tetrahedra with a common apex.
    fn moments(&self) -> (f64, DVec3, DMat3) {
        let outer = |r: DVec3| DMat3::from_cols(r * r.x, r * r.y, r * r.z);
        let apex = Aabb::from_points(self.vertices.iter().copied()).center();
        let (mut volume, mut first, mut second) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for (&triangle, _) in self.triangles.iter().zip(&self.faces).filter(|(_, face)| self.closed[**face as usize]) {
            let [a, b, c] = self.corners(triangle).map(|corner| corner - apex);
            let part = a.dot(b.cross(c)) / 6.0;
            volume += part;
            first += (a + b + c) * (part / 4.0);
            second += (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (part / 20.0);
        }
        let offset = if volume == 0.0 { DVec3::ZERO } else { first / volume };
        (volume, apex + offset, second - outer(offset) * volume)
    }
}
