//! Seeds from which Newton's method is sure to converge, for planar curves (Johnson 4).
//!
//! Each seed serves the points between the normals at the ends of its interval, up to the scaled evolute. For such a
//! point the slope E of the squared distance changes sign in the interval. If `E'` stays between m > 0 and M there,
//! each step shrinks the error to at most (M - m) / m of itself. The cell's enclosure of `E'` is convex in the point,
//! so checking the region's four corners proves it for the whole region, where Johnson samples.

use crate::error::{SplineError, check_point};
use crate::projection::cell::Cell;
use crate::spline::Grid;
use crate::thresholds::{LAST_SEED_STEP, MAX_SEED_HALVINGS, MAX_SEED_RATIO, MAX_SEED_STEPS, REGION_RUN, UPRIGHT};
use crate::{Foot, Projector};
use feeler_geom::{Aabb, DVec2, DVec3, Jet2};
use feeler_nurbs::NurbsCurve;

/// A seed, and the points for which it is safe.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SafeRegion {
    /// The parameter to start from.
    pub seed: f64,
    /// The parameters that hold the answer. A step that leaves them must be clamped to them.
    pub range: [f64; 2],
    /// The corners, in order, of a convex region in the curve's plane. Points above and below it are safe as well.
    pub corners: [DVec3; 4],
    span: usize,
    /// The region is where `normal · (point - origin) <= offset` for each.
    sides: [(DVec3, f64); 4],
    origin: DVec3,
}

impl SafeRegion {
    /// Whether the seed is safe for the point.
    #[inline]
    pub fn contains(&self, point: DVec3) -> bool {
        self.sides.iter().all(|(normal, offset)| normal.dot(point - self.origin) <= *offset)
    }
}

/// Projects points near a planar curve by plain Newton steps, from seeds that are proved to converge.
///
/// ```
/// use feeler_lmd::{DVec3, NurbsCurve, SafeSeeds};
///
/// let ellipse = NurbsCurve::arc(DVec3::ZERO, DVec3::X * 2.0, DVec3::Y, std::f64::consts::TAU)?;
/// // Safe up to half the radius of curvature, and no farther than 0.4 from the curve.
/// let mut seeds = SafeSeeds::new(&ellipse, 0.5, 0.4)?;
/// assert!(seeds.newton(DVec3::new(1.0, 1.0, 0.0)).is_some());
///
/// // The centre is in no safe region, so the complete search answers.
/// assert_eq!(seeds.newton(DVec3::ZERO), None);
/// assert!((seeds.project(DVec3::ZERO)?.distance - 1.0).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct SafeSeeds {
    regions: Vec<SafeRegion>,
    /// The regions are halved into runs. A run's box is at the index of the first region of its second half.
    boxes: Vec<Aabb>,
    plane: DVec3,
    projector: Projector<NurbsCurve>,
}

/// The unit normal of the plane of the points. A straight line gets the one nearest to z.
fn plane_of(points: &[DVec3], tolerance: f64) -> Result<DVec3, SplineError> {
    let arms = || points.iter().map(|point| point - points[0]);
    let longest = |a: &DVec3, b: &DVec3| a.length_squared().total_cmp(&b.length_squared());
    let along = arms().max_by(longest).unwrap_or_default().normalize_or(DVec3::X);
    let across = arms().map(|arm| along.cross(arm)).max_by(longest).filter(|across| across.length() > tolerance);
    let upright = DVec3::Z.reject_from_normalized(along);
    let normal = across.unwrap_or(if upright.length() > UPRIGHT { upright } else { along.any_orthonormal_vector() });
    let normal = normal.normalize();
    match arms().map(|arm| arm.dot(normal).abs()).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((index, offset)) if offset > tolerance => Err(SplineError::NotPlanar { index, offset }),
        _ => Ok(normal),
    }
}

struct Planner<'a> {
    grid: &'a Grid,
    plane: DVec3,
    scale: f64,
    max_distance: f64,
    regions: Vec<SafeRegion>,
}

impl Planner<'_> {
    fn cover(&mut self, span: usize, [start, end]: [f64; 2], halvings: u32) {
        let (middle, cell) = (0.5 * (start + end), [DVec2::new(start, 0.0), DVec2::new(end, 1.0)]);
        let cell = Cell::of_patch(self.grid, [span, 0], cell);
        if let Some(region) = self.region(span, [start, end], &cell) {
            self.regions.push(region);
        } else if halvings < MAX_SEED_HALVINGS && cell.points.radius.length() > self.grid.weld() {
            self.cover(span, [start, middle], halvings + 1);
            self.cover(span, [middle, end], halvings + 1);
        }
    }

    /// The region of an interval, if it is proved safe.
    fn region(&self, span: usize, range: [f64; 2], cell: &Cell) -> Option<SafeRegion> {
        let seed = 0.5 * (range[0] + range[1]);
        let jets = [range[0], seed, range[1]].map(|t| self.grid.patch_jet([span, 0], DVec2::new(t, 0.0)));
        let normal = |jet: &Jet2| self.plane.cross(jet.du).normalize_or_zero();
        let (origin, up) = (jets[1].point, normal(&jets[1]));
        if jets.iter().any(|jet| normal(jet).dot(up) < 0.9) {
            return None;
        }
        let heights = [-1.0, 1.0].map(|side| {
            let height = |jet: &Jet2| {
                let curvature = side * normal(jet).dot(jet.duu) / jet.du.length_squared();
                let reach =
                    if curvature * self.max_distance > self.scale { self.scale / curvature } else { self.max_distance };
                side * up.dot(jet.point - origin) + reach * normal(jet).dot(up)
            };
            side * jets.iter().map(height).fold(0.0, f64::max)
        });
        let corners = [(0, 0), (2, 0), (2, 1), (0, 1)].map(|(end, side)| {
            let (point, normal) = (jets[end].point, normal(&jets[end]));
            point + normal * ((heights[side] - up.dot(point - origin)) / normal.dot(up))
        });
        let (second, round_off) = (cell.second.as_ref()?, self.grid.round_off(origin));
        let safe = corners.iter().all(|&corner| {
            let [rise, ..] = second.hessian(&cell.lines_from(cell.frame.local_point(corner), round_off));
            rise.low() > 0.0 && rise.high() < MAX_SEED_RATIO * rise.low()
        });
        // Neighbours overlap by rounding, so that no point slips between them.
        let beyond = |outward: DVec3, jet: &Jet2| (outward, outward.dot(jet.point - origin) + round_off);
        let ends = [beyond(-jets[0].du.normalize(), &jets[0]), beyond(jets[2].du.normalize(), &jets[2])];
        let sides = [ends[0], ends[1], (-up, round_off - heights[0]), (up, round_off + heights[1])];
        safe.then_some(SafeRegion { seed, range, corners, span, sides, origin })
    }
}

impl SafeSeeds {
    /// Seeds for the points within `max_distance` of the curve that, on its hollow side, are also within `scale` times
    /// its radius of curvature. `scale` lies between 0 and 1, and a larger one needs more seeds. No region covers what
    /// lies beyond an end or a corner, or right beside a cusp.
    pub fn new(curve: &NurbsCurve, scale: f64, max_distance: f64) -> Result<Self, SplineError> {
        if !(scale > 0.0 && scale < 1.0) {
            return Err(SplineError::BadOption { option: "the scale", value: scale, expected: "between 0 and 1" });
        }
        if !(max_distance > 0.0 && check_point(DVec3::splat(max_distance)).is_ok()) {
            let (option, expected) = ("the maximum distance", "positive and finite");
            return Err(SplineError::BadOption { option, value: max_distance, expected });
        }
        let projector = Projector::new(curve);
        let grid = &projector.grid;
        check_point(DVec3::splat(grid.magnitude))?;
        let plane = plane_of(curve.control_points(), grid.weld())?;
        let mut planner = Planner { grid, plane, scale, max_distance, regions: Vec::new() };
        for (span, ends) in grid.breaks[0].windows(2).enumerate() {
            planner.cover(span, [ends[0], ends[1]], 0);
        }
        let mut seeds =
            Self { boxes: vec![Aabb::EMPTY; planner.regions.len()], regions: planner.regions, plane, projector };
        seeds.fit(0, seeds.regions.len());
        Ok(seeds)
    }

    fn fit(&mut self, first: usize, end: usize) -> Aabb {
        if end - first <= REGION_RUN {
            let corners = self.regions[first..end].iter().flat_map(|region| region.corners);
            return Aabb::from_points(corners).grown(4.0 * self.projector.grid.weld());
        }
        let middle = (first + end) / 2;
        self.boxes[middle] = self.fit(first, middle).union(&self.fit(middle, end));
        self.boxes[middle]
    }

    /// Hands on the regions from `first` up to `end` that hold a point of the plane.
    fn regions_at(&self, point: DVec3, [first, end]: [usize; 2], take: &mut impl FnMut(&SafeRegion)) {
        let middle = (first + end) / 2;
        if end - first <= REGION_RUN {
            self.regions[first..end].iter().filter(|region| region.contains(point)).for_each(take);
        } else if point.cmpge(self.boxes[middle].min).all() && point.cmple(self.boxes[middle].max).all() {
            self.regions_at(point, [first, middle], take);
            self.regions_at(point, [middle, end], take);
        }
    }

    /// The seeds with their regions, in the order of the curve.
    pub fn regions(&self) -> &[SafeRegion] {
        &self.regions
    }

    /// The nearest of the minima that Newton's method reaches from the seeds that are safe for the point, if any is.
    ///
    /// It is a local minimum. It is the nearest point of all unless the curve comes nearer at a place for which the
    /// point is not safe; [`Projector::nearest`] has no such exception.
    pub fn newton(&self, point: DVec3) -> Option<Foot<f64>> {
        check_point(point).ok()?;
        let in_plane = point - self.plane * self.plane.dot(point - self.regions.first()?.origin);
        let mut nearest = None::<Foot<f64>>;
        self.regions_at(in_plane, [0, self.regions.len()], &mut |region| {
            let ([start, end], mut t) = (region.range, region.seed);
            let jet = |t: f64| self.projector.grid.patch_jet([region.span, 0], DVec2::new(t, 0.0));

            // Plain steps, without the guards of `Descent`: that they need none is what the region proves.
            for _ in 0..MAX_SEED_STEPS {
                let (Jet2 { point: here, du, duu, .. }, before) = (jet(t), t);
                t = (t - du.dot(here - point) / (du.dot(du) + duu.dot(here - point))).clamp(start, end);
                if (t - before).abs() <= LAST_SEED_STEP * (end - start) {
                    break;
                }
            }
            let foot = jet(t).point;
            if nearest.is_none_or(|nearest| foot.distance(point) < nearest.distance) {
                nearest = Some(Foot { parameter: t, point: foot, distance: foot.distance(point) });
            }
        });
        nearest
    }

    /// The answer of [`Self::newton`], or for a point in no safe region that of the complete search.
    pub fn project(&mut self, point: DVec3) -> Result<Foot<f64>, SplineError> {
        self.newton(point).map_or_else(|| self.projector.nearest(point), Ok)
    }
}
