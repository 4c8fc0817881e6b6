//! The argument for a B that is hollow or thin, and so holds no large ball. `docs/simplify.md` gives its proof.
//!
//! Small balls plug the openings of A's cavities. B's outer skin hangs together, so only crumbs of it get past a plug.
//! That keeps the skin out of large balls in the cavities, and those keep out all that the skin shelters.

use crate::bits::Bits;
use crate::grid::Grid;
use crate::space::{Reached, Space};
use crate::thresholds::{DOOR_GAP, MAX_MERGES, MAX_PLUGS, RELATIVE_ROUNDING};
use crate::web::Web;
use feeler_geom::{Aabb, DVec3};

/// The spaces of A that hold a ball of some radius, which that ball cannot get into from outside.
pub(crate) struct Cavities {
    pub grid: Grid,
    pub cells: Bits,
    core: Bits,
    /// Every way in from outside leads through one of these cells.
    doors: Bits,
    radius: f64,
}

/// The centres of some door cells, and their box.
struct Plug {
    points: Vec<DVec3>,
    bounds: Aabb,
}

impl Plug {
    fn center(&self) -> DVec3 {
        self.bounds.center()
    }

    fn radius(&self, cell: f64) -> f64 {
        self.points.iter().map(|point| point.distance(self.center())).fold(0.0, f64::max) + 0.5 * 3f64.sqrt() * cell
    }
}

/// Adds a plug, and merges with it all that are too near. Then no two are.
fn insert(plugs: &mut Vec<Plug>, mut plug: Plug, is_near: impl Fn(&Plug, &Plug) -> bool) {
    while let Some(at) = plugs.iter().position(|other| is_near(other, &plug)) {
        let mut other = plugs.swap_remove(at);
        other.points.append(&mut plug.points);
        plug = Plug { points: other.points, bounds: other.bounds.union(&plug.bounds) };
    }
    plugs.push(plug);
}

impl Cavities {
    pub fn new(a: &Space<'_>, radius: f64) -> Self {
        let Reached { grid, core, cells: outer } = a.reached_by_ball(radius);
        let inner = outer.clone().union(&core).complement();
        let roomy = outer.partly_within(radius / grid.cell).complement().intersection(&inner);
        let cells = inner.flooded_from(roomy);

        // A face of a cavity's cell borders on the cavity, the material, or where the ball gets to.
        let doors = cells.clone().stepped().intersection(&outer);
        Self { grid, cells, core, doors, radius }
    }

    fn plugs(&self) -> Option<Vec<Plug>> {
        let (mut plugs, gap) = (Vec::new(), DOOR_GAP * self.grid.cell);
        for row in 0..self.doors.rows() {
            for run in self.doors.runs(row) {
                let points: Vec<_> = run.map(|x| self.grid.center(row, x)).collect();
                let plug = Plug { bounds: Aabb::from_points(points.iter().copied()), points };
                insert(&mut plugs, plug, |one, other| one.bounds.distance(&other.bounds) <= gap);
            }
            if plugs.len() > MAX_PLUGS {
                return None;
            }
        }
        Some(plugs)
    }

    /// The cells that hold every point that B can occupy, and the radius of the plugs. There is no answer if B's skin
    /// does not hang together well enough.
    pub fn reached_by(&self, b: &Space<'_>) -> Option<(Bits, f64)> {
        let (grid, mut plugs) = (&self.grid, self.plugs().filter(|plugs| !plugs.is_empty())?);
        let exposed = b.reached_by_ball(self.radius);

        // Each plug is judged alone, so those that are near enough to cut B together become one.
        for _ in 0..MAX_MERGES {
            let radius = plugs.iter().map(|plug| plug.radius(grid.cell)).fold(0.0, f64::max);
            let web = Web::new(b, &exposed, radius)?;
            let cut = web.worst_cut()?;

            let count = plugs.len();
            for plug in std::mem::take(&mut plugs) {
                insert(&mut plugs, plug, |one, other| one.center().distance(other.center()) <= 2.0 * cut.detour);
            }
            if plugs.len() == count {
                let dents = plugs.iter().map(|plug| grid.ball(plug.center(), cut.depth + 3f64.sqrt() * grid.cell));
                return Some((self.reached_past(dents, web.shelters_some), radius));
            }
        }
        None
    }

    /// `dents` hold all of B's exposed skin that gets past the plugs.
    fn reached_past(&self, dents: impl Iterator<Item = Bits>, shelters_some: bool) -> Bits {
        let by_skin = dents.fold(self.cells.clone().union(&self.core).complement(), |all, dent| all.union(&dent));
        if !shelters_some {
            return by_skin.intersection(&self.core.clone().complement()).flooded();
        }

        // What is sheltered only keeps out of whole balls, which the skin never enters.
        let radius = self.radius / self.grid.cell;
        let centers = by_skin.partly_within(radius).complement();
        centers.shifted_within((1.0 - RELATIVE_ROUNDING) * radius).union(&self.core).complement().flooded()
    }
}
