//! The point of a simplex nearest the origin, by Signed Volumes (Montanari 3.1) with exact signs.
//!
//! The origin's projection onto the span of a face has one barycentric weight for each vertex, proportional to the
//! signed length, area or volume of the face with that vertex replaced by the projection. Where all are positive, the
//! projection is the answer. Otherwise the answer lies opposite a vertex whose weight is not. A flat face has only
//! zero weights, so all of its sides are searched. Sides are told apart by one more sign and never by their distances,
//! which may agree to the last digit. A face is a bit mask of vertices.

use crate::error::{ConvexError, check_points};
use crate::exact::{self, Sum};
use crate::thresholds::{MAX_CANCELLATION, SIGN_ERROR};
use feeler_geom::DVec3;

/// The point of a simplex that is nearest a given point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SimplexPoint {
    /// The nearest point.
    pub point: DVec3,
    /// Its distance from the given point.
    pub distance: f64,
    /// Its barycentric weight for each vertex. They sum to 1, and are 0 beyond the last vertex.
    pub weights: [f64; 4],
}

impl SimplexPoint {
    /// The indices of the vertices with a positive weight: the smallest face that holds the point.
    pub fn support(&self) -> impl Iterator<Item = usize> + use<> {
        let weights = self.weights;
        (0..4).filter(move |&i| weights[i] > 0.0)
    }
}

/// The point nearest `point` of the vertex, segment, triangle or tetrahedron with these `vertices`, which may be
/// repeated, collinear or coplanar. The face is chosen by exact signs, once `point` is subtracted from the vertices.
///
/// ```
/// use feeler_convex::{DVec3, closest_on_simplex};
///
/// let found = closest_on_simplex(DVec3::new(1.0, 1.0, 0.0), &[DVec3::ZERO, DVec3::X, DVec3::Y])?;
/// assert_eq!(found.weights, [0.0, 0.5, 0.5, 0.0]);
/// assert!(found.support().eq([1, 2]));
/// # Ok::<(), feeler_convex::ConvexError>(())
/// ```
///
/// # Errors
/// There must be one to four vertices, with finite coordinates. A bad `point` has the index after the last vertex.
pub fn closest_on_simplex(point: DVec3, vertices: &[DVec3]) -> Result<SimplexPoint, ConvexError> {
    let count = vertices.len();
    if count > 4 {
        return Err(ConvexError::TooManyPoints { count, limit: 4 });
    }
    check_points(vertices)?;
    check_points(&[point]).map_err(|_| ConvexError::BadPoint { index: count, point: point.to_array() })?;
    let moved: [DVec3; 4] = std::array::from_fn(|i| vertices[i.min(count - 1)] - point);
    let (offset, weights) = nearest_origin(&moved[..count]);
    let nearest = vertices.iter().zip(weights).map(|(&vertex, weight)| vertex * weight).sum();
    Ok(SimplexPoint { point: if offset == DVec3::ZERO { point } else { nearest }, distance: offset.length(), weights })
}

/// The point nearest the origin, whose direction is right to rounding however short it is, and its weights.
pub(crate) fn nearest_origin(points: &[DVec3]) -> (DVec3, [f64; 4]) {
    let mut search = FaceSearch { points, known: [None; 16] };
    let face = search.descend((1 << points.len()) - 1);
    let mut volumes = search.volumes(face);
    // Weights that are right in sign can still be too rough to place the point.
    if volumes.size > MAX_CANCELLATION * volumes.values.iter().sum::<f64>() {
        volumes = search.measure(face, f64::INFINITY);
    }
    let total: f64 = volumes.values.iter().sum();
    let (indices, count) = members(face);
    let [a, b, c, _] = indices.map(|i| points[i]);
    let nearest = match count {
        1 => a,
        2 => (b - a).cross(exact::cross(a, b)) / (b - a).length_squared(),
        3 => {
            let normal = exact::normal([a, b, c]);
            normal * (exact::triple(a, b, c) / normal.length_squared())
        }
        _ => DVec3::ZERO,
    };
    if nearest.is_finite() && total > 0.0 {
        return (nearest, volumes.values.map(|value| value / total));
    }
    // The face is so small that its measure underflows.
    (a, std::array::from_fn(|i| f64::from(i == indices[0])))
}

/// The vertices of a face, and how many there are.
fn members(face: usize) -> ([usize; 4], usize) {
    let (mut indices, mut count) = ([0; 4], 0);
    for i in (0..4).filter(|i| face >> i & 1 == 1) {
        indices[count] = i;
        count += 1;
    }
    (indices, count)
}

/// The unscaled weights of one face.
#[derive(Clone, Copy)]
struct Volumes {
    values: [f64; 4],
    /// The sum of the magnitudes of the terms that were added in plain arithmetic.
    size: f64,
}

/// The search among the faces of a simplex, which are sets of bits, for the one that holds its nearest point.
struct FaceSearch<'a> {
    points: &'a [DVec3],
    known: [Option<Volumes>; 16],
}

impl FaceSearch<'_> {
    /// The smallest face of `face` that holds its point nearest the origin.
    fn descend(&mut self, face: usize) -> usize {
        let volumes = self.volumes(face);
        let mut found = face;
        for i in (0..4).filter(|&i| face >> i & 1 == 1 && volumes.values[i] <= 0.0) {
            found = self.descend(face & !(1 << i));
            // It is the best without vertex i, so it is the best of all unless that vertex would take weight from it.
            if self.volumes(found | 1 << i).values[i] <= 0.0 {
                break;
            }
        }
        found
    }

    fn volumes(&mut self, face: usize) -> Volumes {
        let volumes = self.known[face].unwrap_or_else(|| self.measure(face, SIGN_ERROR));
        self.known[face] = Some(volumes);
        volumes
    }

    /// Each volume is a dot product, taken exactly where it is no more than `doubt` times its terms.
    fn measure(&self, face: usize, doubt: f64) -> Volumes {
        let (indices, count) = members(face);
        let corners = indices.map(|i| self.points[i]);
        let mut volumes = Volumes { values: [0.0; 4], size: 0.0 };
        let mut set = |k: usize, sign: f64, terms: DVec3, exact: &dyn Fn() -> f64| {
            let (plain, size) = (terms.element_sum(), terms.abs().element_sum());
            let sure = plain.abs() >= doubt * size;
            volumes.values[indices[k]] = sign * if sure { plain } else { exact() };
            volumes.size += if sure { size } else { 0.0 };
        };
        let [a, b, c, d] = corners;
        match count {
            1 => set(0, 1.0, DVec3::X, &|| 1.0),
            2 => {
                set(0, 1.0, (b - a) * b, &|| exact::rise(a, b, b));
                set(1, 1.0, (a - b) * a, &|| exact::rise(b, a, a));
            }
            3 => {
                let normal = exact::normal([a, b, c]);
                for (k, (p, q)) in [(b, c), (c, a), (a, b)].into_iter().enumerate() {
                    set(k, 1.0, normal * exact::cross(p, q), &|| exact_area([a, b, c], p, q));
                }
            }
            _ => {
                let whole = exact::height([a, b, c], d);
                let sign = if whole == 0.0 { 0.0 } else { whole.signum() };
                for (k, (p, q, r)) in [(b, c, d), (a, d, c), (a, b, d), (a, c, b)].into_iter().enumerate() {
                    set(k, sign, p * exact::cross(q, r), &|| exact::triple(p, q, r));
                }
            }
        }
        volumes
    }
}

/// The triangle's normal dotted with `p × q`.
fn exact_area(triangle: [DVec3; 3], p: DVec3, q: DVec3) -> f64 {
    let mut sum = Sum::<288>::new();
    for (axis, i, j) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        for [u, v] in exact::normal_terms(triangle, axis) {
            sum.add(u, &[v, p[i], q[j]]);
            sum.add(-u, &[v, p[j], q[i]]);
        }
    }
    sum.value()
}
