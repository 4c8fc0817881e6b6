//! Which side of a boundary a point is on.
//!
//! Mostly the normals at the nearest foot tell. They cannot where they cancel or disagree: at a knife edge or a tip, and
//! where two faces coincide, which looks the same from beside a fin as from within a solid that touches itself. There
//! the winding number decides, counted along rays.

use crate::Work;
use crate::boundary::{Boundary, Scratch, Site};
use crate::projection::{GaveUp, Projection, Ties, project_with_ties};
use crate::star::Star;
use feeler_bvh::internal::Mask;
use feeler_geom::{DVec2, DVec3, Frame, Line};
use feeler_lmd::pieces::{Critical, FLAT_SLOPE, Geometry, Meeting, Sink, Task, solve};
use smallvec::SmallVec;

/// A foot tells the side if the line to the point has this cosine with a normal there, and with their sum,
const CLEAR_COS: f64 = 0.3;
/// and no normal leans the other way by more than this. Beside a right-angled edge one is level.
const LEVEL_COS: f64 = 0.03;
/// A ray that meets a face at a smaller sine grazes it: the tolerance then moves the crossing too far to be placed.
const GRAZING_SIN: f64 = 0.05;
/// A ray can slip through the gap along a sloppy edge, so a side needs this many more clean rays than the other.
const LEAD: i32 = 2;
/// With a thousand faces in its way, every other ray is still clean.
const MAX_RAYS: u32 = 48;

/// Where a point is, as seen from the nearest point of a boundary.
#[derive(Clone, Copy, Debug)]
pub struct Depth {
    /// Negative inside. Rounding is not taken off.
    pub distance: f64,
    /// The place of the foot.
    pub site: Site,
    /// How deep a point may lie there without overlapping.
    pub tolerance: f64,
    /// The nearest point.
    pub foot: Projection,
}

/// The signed distance from the boundary, if its size is within `limit`. `star` is only room to work in.
pub fn depth(
    boundary: &dyn Boundary,
    point: DVec3,
    limit: f64,
    star: &mut Star,
    work: &mut Work,
) -> Result<Option<Depth>, GaveUp> {
    let mut ties = Ties::default();
    let wanted = boundary.has_inside().then_some(&mut ties);
    let Some(foot) = project_with_ties(boundary, point, limit, wanted, work)? else { return Ok(None) };
    let tolerance = boundary.overlap_tolerance(foot.leaf, &foot.located);
    let inside = match boundary.has_inside().then(|| boundary.contains(point, &foot)) {
        None => false,
        Some(Some(inside)) => inside,
        Some(None) => is_inside(boundary, point, &foot, &ties, star, work)?,
    };
    let distance = if inside { -foot.distance } else { foot.distance };
    Ok(Some(Depth { distance, site: foot.located.site, tolerance, foot }))
}

fn is_inside(
    boundary: &dyn Boundary,
    point: DVec3,
    foot: &Projection,
    ties: &Ties,
    star: &mut Star,
    work: &mut Work,
) -> Result<bool, GaveUp> {
    let fill = |star: &mut Star, foot: &Projection| {
        star.clear();
        boundary.star(foot.leaf, foot.point, &foot.located, DVec3::ZERO, star);
    };

    if foot.distance > foot.located.tolerance {
        // All the feet that are about as near must tell, and tell the same.
        let sides = ties.all().unwrap_or_default().iter().map(|tie| {
            fill(star, tie);
            let way = (point - tie.point) / tie.distance;
            // From the nearest foot nothing leads nearer, unless a sloppy edge has put it aside.
            let is_foot = tie.distance > foot.distance || star.lean(way) <= LEVEL_COS;
            side_at(star, way).filter(|_| is_foot)
        });
        if let Some(inside) = sides.reduce(|all, one| all.filter(|_| all == one)).flatten() {
            return Ok(inside);
        }
        let counted = by_rays(boundary, point, foot, work);
        if counted.is_ok() || foot.distance > boundary.overlap_tolerance(foot.leaf, &foot.located) {
            return counted;
        }
    }

    // The point is on the boundary, as far as that is known, so either side is right.
    fill(star, foot);
    Ok(star.outward.dot(point - foot.point) < 0.0)
}

/// Whether the unit vector `way` leads inside from the point of the star, if that is beyond doubt.
fn side_at(star: &Star, way: DVec3) -> Option<bool> {
    let leads_out = |way: DVec3| {
        let cosines = || star.fans.iter().map(|fan| fan.normal.dot(way));
        star.outward.dot(way) >= CLEAR_COS
            && cosines().any(|cos| cos >= CLEAR_COS)
            && cosines().all(|cos| cos >= -LEVEL_COS)
    };
    if leads_out(way) { Some(false) } else { leads_out(-way).then_some(true) }
}

/// Directions that fill the sphere ever more evenly, none along an axis or a diagonal: Roberts' R2 sequence.
fn direction(index: u32) -> DVec3 {
    const STEPS: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);
    let shares = (STEPS * f64::from(index + 1)).fract();
    let height = 2.0 * shares.y - 1.0;
    (DVec2::from_angle(std::f64::consts::TAU * shares.x) * (1.0 - height * height).sqrt()).extend(height)
}

fn by_rays(boundary: &dyn Boundary, point: DVec3, foot: &Projection, work: &mut Work) -> Result<bool, GaveUp> {
    let root = *boundary.node(boundary.root(), &mut Scratch::default()).bounds;
    if root.obb.distance_to_point(point) > 0.0 {
        return Ok(false);
    }
    let noise = 16.0 * f64::EPSILON * (point.length() + root.radius());

    let mut lead = 0;
    for index in 0..MAX_RAYS {
        // The foot is where the boundary is least regular, so the rays lead away from it.
        let direction = direction(index) * 1f64.copysign(direction(index).dot(point - foot.point));
        let mut counter = Counter {
            boundary,
            line: Line { origin: point, direction },
            clearance: foot.distance,
            noise,
            leaf: 0,
            tolerance: 0.0,
            crossings: SmallVec::new(),
            clean: true,
            work,
        };
        counter.visit(boundary.root());
        if counter.clean {
            let winding: i32 = counter.crossings.iter().map(|crossing| if crossing.leaves { 1 } else { -1 }).sum();
            lead += if winding > 0 { 1 } else { -1 };
        }
        if lead == LEAD || lead == -LEAD {
            return Ok(lead > 0);
        }
    }
    Err(GaveUp)
}

#[derive(Clone, Copy)]
struct Crossing {
    distance: f64,
    /// The face, as [`Located::member`](crate::boundary::Located::member) names it.
    member: u32,
    leaves: bool,
}

/// Collects the places where one ray passes through the skin.
struct Counter<'a> {
    boundary: &'a dyn Boundary,
    line: Line,
    /// The boundary is this far from the ray's origin.
    clearance: f64,
    noise: f64,
    /// The leaf that is being solved, and the tolerance for it.
    leaf: u32,
    tolerance: f64,
    crossings: SmallVec<[Crossing; 32]>,
    /// Whether the ray has so far kept clear of borders and grazed nothing, and no solver has given up.
    clean: bool,
    work: &'a mut Work,
}

impl Counter<'_> {
    fn visit(&mut self, id: u32) {
        let mut scratch = Scratch::default();
        let node = self.boundary.node(id, &mut scratch);
        let (bounds, ahead) = (node.bounds, [0.0, f64::INFINITY]);
        self.work.tests += 1;
        let met = || bounds.obb.clip(&self.line, bounds.tolerance + self.noise, ahead).is_some();
        if !(self.clean && bounds.mask.has(Mask::FACE) && met()) {
            return;
        }
        let Some(piece) = node.piece else {
            return self.boundary.children(id).iter().for_each(|&child| self.visit(child));
        };

        // An end of the segment within tolerance of the face would pass for a crossing, so the ends keep well clear.
        let tolerance = bounds.tolerance.min(0.25 * self.clearance) + self.noise;
        let pad = 0.05 * bounds.radius() + 8.0 * bounds.tolerance + 8.0 * self.noise;
        let Some(range) = bounds.obb.clip(&self.line, pad, ahead).filter(|_| !piece.sheet) else { return };
        let task = Task {
            minima: false,
            crossings: true,
            gaps: [-tolerance, tolerance],
            tolerance,
            flat_slope: FLAT_SLOPE,
            quasi_slope: 0.0,
            samples: 4,
            reach: 1.0,
        };
        (self.leaf, self.tolerance) = (id, tolerance);
        let outcome = solve(&piece.geometry, &Geometry::Segment(self.line, range), &[Frame::IDENTITY; 2], &task, self);
        self.clean &= outcome.complete;
        self.work.solves += 1;
        self.work.evaluations += u64::from(outcome.evaluations);
    }
}

impl Sink for Counter<'_> {
    fn critical(&mut self, _: &Critical) {}

    fn meeting(&mut self, found: &Meeting) {
        let Some(located) = self.boundary.locate(self.leaf, found.point, found.parameters[0]) else { return };
        let sin = found.normal.dot(self.line.direction);
        let steep = sin.abs() >= GRAZING_SIN; // False for NaN.
        self.clean &= steep && !located.border;

        // Neighbouring pieces of one face find the same crossing, each to within the tolerance.
        let new = Crossing { distance: self.line.parameter(found.point), member: located.member, leaves: sin > 0.0 };
        let same = |old: &Crossing| {
            (old.member, old.leaves) == (new.member, new.leaves)
                && (old.distance - new.distance).abs() * sin.abs() <= 4.0 * self.tolerance
        };
        if !self.crossings.iter().any(same) {
            self.crossings.push(new);
        }
    }
}
