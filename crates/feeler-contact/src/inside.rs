//! Which side of a boundary a point is on.
//!
//! Mostly the normals at the nearest foot tell. They cannot where they cancel or disagree: at a knife edge or a tip, and
//! where two faces coincide, which looks the same from beside a fin as from within a solid that touches itself. There
//! the winding number decides, counted along rays.

use crate::Work;
use crate::boundary::{Boundary, Scratch, Site};
use crate::crossings::{LineWalk, Targets};
use crate::projection::{GaveUp, Projection, Ties, project, project_with_ties};
use crate::star::Star;
use crate::thresholds::lines::SAME_CROSSING;
use crate::thresholds::points::{
    ALONE, CLEAR_COS, GRAZING_SIN, LEAD, LEVEL_COS, MAX_RAYS, OFF_FACE, TOLERANCE_OF_CLEARANCE,
};
use crate::tolerances::round_off;
use feeler_geom::{DVec2, DVec3, Line};
use smallvec::SmallVec;

/// Where a point is, as seen from the nearest point of a boundary.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Depth {
    /// Negative inside. The skin is not taken off.
    pub distance: f64,
    /// The place of the foot.
    pub site: Site,
    /// How deep a point may lie there without overlapping.
    pub tolerance: f64,
    /// The nearest point.
    pub foot: Projection,
}

/// The signed distance from the boundary, if its size is within `limit`. `star` is only room to work in.
pub(crate) fn depth(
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

impl Depth {
    /// Whether the point has material all round it, if the skin is only known to within `tolerance`.
    pub fn is_buried(&self, boundary: &dyn Boundary, tolerance: f64, star: &mut Star, work: &mut Work) -> bool {
        self.distance < -tolerance || (self.distance <= tolerance && is_on_inner_face(boundary, self, star, work))
    }
}

/// Whether a point of a face has material on both sides of it, as where a mesh runs through itself.
#[cold]
fn is_on_inner_face(boundary: &dyn Boundary, at: &Depth, star: &mut Star, work: &mut Work) -> bool {
    let Depth { foot, tolerance, .. } = at;
    star.clear();
    boundary.star(foot.leaf, foot.point, &foot.located, DVec3::ZERO, star);
    let (step, outward) = (OFF_FACE * tolerance.max(round_off(foot.point.length())), star.outward.normalize_or_zero());
    let sides = [step, -step].map(|height| foot.point + outward * height);
    if !(star.is_smooth() && sides.iter().all(|&side| boundary.contains(side, foot) == Some(true))) {
        return false;
    }

    // In a narrow groove the step goes through the other wall, which is then nearer.
    matches!(project(boundary, sides[0], ALONE * step, work), Ok(None))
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
    let (range, round_off) = ([0.0, f64::INFINITY], round_off(point.length() + root.radius()));
    let max_tolerance = TOLERANCE_OF_CLEARANCE * foot.distance;

    let mut lead = 0;
    for index in 0..MAX_RAYS {
        // The foot is where the boundary is least regular, so the rays lead away from it.
        let direction = direction(index) * 1f64.copysign(direction(index).dot(point - foot.point));
        let line = Line { origin: point, direction };
        let walk = LineWalk { boundary, line, range, targets: Targets::Material, round_off, max_tolerance };
        if let Some(winding) = winding(walk, work) {
            lead += if winding > 0 { 1 } else { -1 };
        }
        if lead == LEAD || lead == -LEAD {
            return Ok(lead > 0);
        }
    }
    Err(GaveUp)
}

/// How many more times a ray leaves material than it enters. There is no answer unless the ray is clean: it keeps clear
/// of borders and grazes nothing, and no solver gives up.
fn winding(walk: LineWalk<'_>, work: &mut Work) -> Option<i32> {
    let (direction, mut is_clean) = (walk.line.direction, true);

    // Each crossing is its face, as `Located::member` names it, its sign and its distance.
    let mut crossings = SmallVec::<[(u32, i32, f64); 32]>::new();
    let walked = walk.run(work, |hit| {
        let sin = hit.normal.map_or(0.0, |normal| normal.dot(direction));
        let steep = sin.abs() >= GRAZING_SIN; // False for NaN.
        is_clean &= steep && !hit.located.border;

        // Neighbouring pieces of one face find the same crossing, each to within the tolerance.
        let (member, sign) = (hit.located.member, if sin > 0.0 { 1 } else { -1 });
        let same = |old: &(u32, i32, f64)| {
            (old.0, old.1) == (member, sign) && (old.2 - hit.t).abs() * sin.abs() <= SAME_CROSSING * hit.tolerance
        };
        if !crossings.iter().any(same) {
            crossings.push((member, sign, hit.t));
        }
        if is_clean { f64::INFINITY } else { f64::NEG_INFINITY }
    });
    (walked.is_ok() && is_clean).then(|| crossings.iter().map(|crossing| crossing.1).sum())
}
