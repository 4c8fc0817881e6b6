//! The extremal distance (Johnson 3): a pair of points with opposed normals along one line, followed through contact.
//!
//! Where surfaces cross, the plain distance is zero along a whole curve. Asking for opposed normals instead keeps one
//! pair, whose gap passes smoothly through zero to the depth. With curvatures K, gap g and tangential steps w, Newton's
//! equations for the normals and for the line are `m + K_a w_a + K_b w_b = 0` and `e + w_b - (I + g K_a) w_a = 0`,
//! where m and e are what is tangential of the sum of the normals and of the line.

use crate::spline_pair::search::{Found, PairSearch, Wanted};
use crate::spline_pair::{closest, finished};
use crate::thresholds::{
    ALIGNED, LEVEL_CURVATURE, LOST_DEPTHS, MAX_FOLLOW_STEPS, MAX_FOLLOW_TURN, SHALLOW, STIFFENING,
};
use crate::{SplineError, SplinePair};
use feeler_geom::{DMat2, DVec2, DVec3, Frame, Jet2, Pose};
use feeler_nurbs::NurbsSurface;

/// The closest points of two surfaces, or the deepest. Everything is in the world frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Extremum {
    /// The distance while they are apart, and minus the depth in penetration.
    pub gap: f64,
    /// The unit vector along which B must move to widen the gap.
    pub normal: DVec3,
    /// The point on A.
    pub point_a: DVec3,
    /// The point on B.
    pub point_b: DVec3,
    /// Its parameters on A.
    pub parameter_a: DVec2,
    /// Its parameters on B.
    pub parameter_b: DVec2,
}

/// Follows two surfaces from apart, through contact, into penetration and out again.
///
/// While they are apart the gap is their least distance, by a complete search. In penetration it follows the pair that
/// came into contact, for depths under the radii of curvature; a second place of contact is not looked for. The sides
/// that faced each other last are the outsides. For surfaces that cross from the start, those are the sides of
/// [`NurbsSurface::normal`].
///
/// ```
/// use feeler_lmd::{DVec3, ExtremalDistance, NurbsCurve, NurbsSurface, Pose};
/// use std::f64::consts::{PI, TAU};
///
/// let ball = NurbsSurface::revolved(&NurbsCurve::arc(DVec3::ZERO, -DVec3::Z, DVec3::X, PI)?, TAU)?;
/// let mut extremal = ExtremalDistance::new(&ball, &ball)?;
/// for apart in [2.2, 2.0, 1.8] {
///     let pose = Pose::from_translation(DVec3::new(0.48, 0.6, 0.64) * apart)?;
///     assert!((extremal.update(Pose::IDENTITY, pose)?.gap - (apart - 2.0)).abs() < 1e-12);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct ExtremalDistance {
    pair: SplinePair<NurbsSurface, NurbsSurface>,
    /// For each surface, 1 if its outside is along `du × dv`, else -1.
    sides: [f64; 2],
    last: Option<[DVec2; 2]>,
}

/// Both surfaces at a pair of parameters, in A's frame.
struct Local {
    gap: f64,
    normal: DVec3,
    /// `m`, and `e` over the size.
    residuals: [DVec2; 2],
    curvatures: [DMat2; 2],
    /// From a tangential step to one of the parameters.
    to_parameters: [DMat2; 2],
}

fn jets(search: &PairSearch<'_>, parameters: [DVec2; 2]) -> [Jet2; 2] {
    [0, 1].map(|k| search.splines[k].grid.jet(parameters[k]).placed([&Frame::IDENTITY, &search.frames[0]][k]))
}

fn off_poles(search: &PairSearch<'_>, parameters: [DVec2; 2]) -> [DVec2; 2] {
    [0, 1].map(|k| search.splines[k].grid.off_pole(parameters[k]))
}

/// The lower eigenvalue of a matrix whose eigenvalues are real.
fn least(matrix: DMat2) -> f64 {
    let mean = 0.5 * (matrix.x_axis.x + matrix.y_axis.y);
    mean - (mean * mean - matrix.determinant()).max(0.0).sqrt()
}

impl Local {
    fn new(search: &PairSearch<'_>, sides: [f64; 2], parameters: [DVec2; 2]) -> Option<Self> {
        let jets = jets(search, parameters);
        let normals = [0, 1].map(|k| jets[k].du.cross(jets[k].dv).normalize_or_zero() * sides[k]);
        if normals[0].dot(normals[1]) > -0.2 {
            return None;
        }
        let (x, y) = normals[0].any_orthonormal_pair();
        let flat = |vector: DVec3| DVec2::new(x.dot(vector), y.dot(vector));
        let to_parameters = jets.map(|jet| DMat2::from_cols(flat(jet.du), flat(jet.dv)).inverse());
        let curvatures = [0, 1].map(|k| {
            let [uu, uv, vv] = [jets[k].duu, jets[k].duv, jets[k].dvv].map(|bend| -bend.dot(normals[k]));
            to_parameters[k].transpose() * DMat2::from_cols_array(&[uu, uv, uv, vv]) * to_parameters[k]
        });
        let line = jets[1].point - jets[0].point;
        let residuals = [flat(normals[0] + normals[1]), flat(line) / search.size];
        Some(Self { gap: line.dot(normals[0]), normal: normals[0], residuals, curvatures, to_parameters })
    }

    fn spread(&self, k: usize) -> DMat2 {
        DMat2::IDENTITY + self.curvatures[k] * self.gap
    }

    fn relative_curvature(&self) -> DMat2 {
        self.curvatures[0] + self.curvatures[1] * self.spread(0)
    }

    /// Whether the gap is least here, and neither point is beyond a centre of curvature of the other surface.
    fn is_minimum(&self, size: f64) -> bool {
        least(self.spread(0)) > 0.0
            && least(self.spread(1)) > 0.0
            && least(self.relative_curvature()) > -LEVEL_CURVATURE / size
    }
}

/// Newton's method. There is no answer if it leaves a surface, or ends at anything but a minimum.
fn follow(search: &PairSearch<'_>, sides: [f64; 2], mut parameters: [DVec2; 2]) -> Option<([DVec2; 2], Local)> {
    for _ in 0..MAX_FOLLOW_STEPS {
        let local = Local::new(search, sides, parameters)?;
        let [m, e] = local.residuals;
        if m.length().max(e.length()) <= ALIGNED + search.tolerance / search.size {
            return local.is_minimum(search.size).then_some((parameters, local));
        }
        // Between parallel parts the relative curvature is singular, and any point along them will do.
        let stiffness = local.relative_curvature() + DMat2::IDENTITY * (STIFFENING / search.size);
        let on_a = stiffness.inverse() * (local.curvatures[1] * e * search.size - m);
        let steps = [on_a, local.spread(0) * on_a - e * search.size];
        let turns = [0, 1].map(|k| (local.curvatures[k] * steps[k]).length().max(steps[k].length() / search.size));
        let share = Some((MAX_FOLLOW_TURN / turns[0].max(turns[1])).min(1.0)).filter(|_| steps[1].is_finite())?;
        parameters =
            [0, 1].map(|k| search.splines[k].grid.wrapped(parameters[k] + local.to_parameters[k] * steps[k] * share));
    }
    None
}

/// The deepest pair at which the given sides have passed each other, with its gap and its normal.
fn deepest(search: &mut PairSearch<'_>, sides: [f64; 2]) -> Result<(Found, f64, DVec3), SplineError> {
    for share in LOST_DEPTHS {
        search.run(Wanted::Penetrating(sides), share * search.size);
        finished(search)?;
        for found in search.found.iter().rev().filter(|found| found.critical) {
            let local = Local::new(search, sides, off_poles(search, found.parameters));
            if let Some(local) = local.filter(|local| local.is_minimum(search.size)) {
                let deep = found.distance > SHALLOW * search.size;
                let normal = if deep { (found.points[0] - found.points[1]).normalize() } else { local.normal };
                return Ok((*found, 0.0 - found.distance, normal));
            }
        }
    }
    Err(SplineError::NoExtremum)
}

impl ExtremalDistance {
    /// Cuts both surfaces up, and keeps handles of them.
    pub fn new(a: &NurbsSurface, b: &NurbsSurface) -> Result<Self, SplineError> {
        Ok(Self { pair: SplinePair::new(a, b)?, sides: [1.0; 2], last: None })
    }

    /// The extremal distance in new poses.
    pub fn update(&mut self, pose_a: Pose, pose_b: Pose) -> Result<Extremum, SplineError> {
        let mut search = self.pair.search(pose_a, pose_b)?;
        let followed = self.last.and_then(|last| follow(&search, self.sides, last));
        let (found, gap, normal) = match followed {
            Some((parameters, local)) if local.gap <= search.tolerance => {
                (search.at(parameters, true), local.gap, local.normal)
            }
            _ => {
                let known = followed.map(|(parameters, _)| parameters).or(self.last).map(|at| search.at(at, false));
                let found = closest(&mut search, known)?;
                if found.distance > 0.0 {
                    let line = (found.points[1] - found.points[0]) / found.distance;
                    let jets = jets(&search, off_poles(&search, found.parameters));
                    self.sides = [0, 1].map(|k| jets[k].du.cross(jets[k].dv).dot([line, -line][k]).signum());
                    (found, found.distance, line)
                } else {
                    deepest(&mut search, self.sides)?
                }
            }
        };
        self.last = Some(found.parameters);
        let [point_a, point_b] = found.points.map(|point| pose_a.transform_point(point));
        let [parameter_a, parameter_b] = found.parameters;
        Ok(Extremum { gap, normal: pose_a.transform_vector(normal), point_a, point_b, parameter_a, parameter_b })
    }
}
