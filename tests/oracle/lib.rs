//! What the verifier says of an answer of the fast path. The tests and the hunt share it.

use feeler_contact::backend::plain;
use feeler_contact::backend::verifier::{Assembly, Bracket, Cells, Goal, bracket, buried_point, winding};
use feeler_contact::{Contact, Gap, Shape};
use feeler_geom::{DVec3, Pose};

/// Lengths of shapes that are some tens across are right to this, besides their tolerances.
const EXACT: f64 = 1e-7;
/// How far a contact's point is lifted along its normal. A lean by an angle loses a share of half its square.
const LIFT: f64 = 1e-4;
/// A query of one point needs some tens of tests, and some thousands at the centre of a round face.
const POINT_BUDGET: u64 = 2000;

/// What is wrong with an answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// The same words for every fault of its kind.
    pub kind: &'static str,
    /// The numbers.
    pub evidence: String,
}

/// An error unless something holds.
pub fn require(holds: bool, kind: &'static str, evidence: impl FnOnce() -> String) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault { kind, evidence: evidence() }) }
}

/// The verifier, for one pair of shapes. A stands at the origin, and all points are in its frame.
pub struct Oracle<'a> {
    assemblies: [&'a Assembly; 2],
    cells: Cells,
    poses: [Pose; 2],
    tolerance: f64,
}

impl<'a> Oracle<'a> {
    /// Both shapes stand at the origin until B is moved.
    pub fn new(a: &'a Shape, b: &'a Shape) -> Self {
        let assemblies = [a, b].map(|shape| plain(shape).expect("the verifier knows every kind of body"));
        let tolerance = EXACT + assemblies[0].tolerance() + assemblies[1].tolerance();
        Self { assemblies, cells: Cells::default(), poses: [Pose::IDENTITY; 2], tolerance }
    }

    /// Puts B there.
    pub fn move_to(&mut self, pose: Pose) {
        self.poses[1] = pose;
    }

    /// Lengths that differ by less are equal.
    pub fn tolerance(&self) -> f64 {
        self.tolerance
    }

    /// Looks for two points that are nearer than a separated gap says, and for one body inside the other. Says whether
    /// it has proved, within `budget` tests, that none are nearer by `width`.
    pub fn check_apart(&mut self, gap: &Gap, width: f64, budget: u64) -> Result<bool, Fault> {
        let ([a, b], pose) = (self.assemblies, self.poses[1]);
        let goal = Goal { claim: gap.distance, width: width + self.tolerance, budget };
        let Bracket { lower, upper, points, closed, .. } = bracket(&mut self.cells, a, b, pose, goal);
        require(upper >= gap.distance - self.tolerance, "the distance is too large", || {
            format!("{upper} at {points:?}")
        })?;
        let buried = if lower > 0.0 { buried_point(&mut self.cells, a, b, pose) } else { Ok(None) };
        require(!matches!(buried, Ok(Some(_))), "a buried body is called separated", || format!("{buried:?}"))?;
        Ok(closed)
    }

    /// The witnesses are points of their bodies, as far apart as the gap says.
    pub fn check_witnesses(&mut self, gap: &Gap) -> Result<(), Fault> {
        let apart = gap.point_a.distance(gap.point_b);
        require((apart - gap.distance).abs() <= self.tolerance, "the witnesses are not that far apart", || {
            apart.to_string()
        })?;
        for (side, point) in [gap.point_a, gap.point_b].into_iter().enumerate() {
            let off = self.measure(side, point, f64::INFINITY).lower;
            let belongs = off <= self.tolerance || self.winding(side, point) != Some(0);
            require(belongs, "a witness is no point of its body", || format!("{point} is {off} outside"))?;
        }
        Ok(())
    }

    /// At least so many points of a contact are on their skins, and the normal leads from one to the other.
    pub fn check_points(&mut self, contact: &Contact, on_skins: usize) -> Result<(), Fault> {
        let &Contact { point_a, point_b, normal, gap, .. } = contact;
        let is_joined = (point_a + normal * gap).distance(point_b) <= 10.0 * self.tolerance && normal.is_normalized();
        require(is_joined, "a normal does not join its points", || format!("{contact:?}"))?;

        let offs = [(0, point_a), (1, point_b)].map(|(side, point)| self.measure(side, point, f64::INFINITY).lower);
        let count = offs.iter().filter(|&&off| off <= self.tolerance).count();
        require(count >= on_skins, "a contact is off its body", || format!("by {offs:?}: {contact:?}"))
    }

    /// The same for both points, and the normal is outward at both. The bodies are `apart` by this much.
    pub fn check_contact(&mut self, contact: &Contact, apart: f64) -> Result<(), Fault> {
        self.check_points(contact, 2)?;
        for (side, point, outward) in [(0, contact.point_a, contact.normal), (1, contact.point_b, -contact.normal)] {
            // Along a normal of the skin, the distance from it grows at the full rate. In a corner, that lasts only until the
            // other wall is as near, which may be no farther than the bodies are apart.
            let mut height = 0.0;
            let is_outward = [LIFT, LIFT.min(0.5 * apart)].into_iter().any(|lift| {
                // A sloppy skin is not known as well as that. There the normal must not lead into the material.
                let is_sloppy = lift <= self.tolerance;
                let lift = if is_sloppy { 4.0 * self.tolerance } else { lift };
                let lifted = point + outward * lift;
                height = self.measure(side, lifted, lift).upper;
                let is_outside = self.winding(side, lifted).is_none_or(|turns| turns == 0);
                if is_sloppy {
                    is_outside || height <= self.tolerance
                } else {
                    is_outside && height >= lift - self.tolerance
                }
            });
            require(is_outward, "a normal is not outward", || format!("{height} off side {side}: {contact:?}"))?;
        }
        Ok(())
    }

    /// Whether the point belongs to one body, and has all within `depth` of it in the other.
    pub fn is_shared(&mut self, point: DVec3, depth: f64) -> bool {
        let around = || DVec3::AXES.into_iter().flat_map(|axis| [point + axis * depth, point - axis * depth]);
        (0..2).any(|side| self.holds(side, point) && around().all(|near| self.holds(1 - side, near)))
    }

    fn holds(&mut self, side: usize, point: DVec3) -> bool {
        self.winding(side, point).is_some_and(|turns| turns != 0)
            || self.measure(side, point, self.tolerance).upper <= EXACT
    }

    fn winding(&mut self, side: usize, point: DVec3) -> Option<i32> {
        winding(&mut self.cells, self.assemblies[side], self.poses[side].inverse().transform_point(point))
    }

    fn measure(&mut self, side: usize, point: DVec3, claim: f64) -> Bracket {
        let goal = Goal { claim, width: EXACT, budget: POINT_BUDGET };
        let probe = Assembly::point(self.poses[side].inverse().transform_point(point));
        bracket(&mut self.cells, self.assemblies[side], &probe, Pose::IDENTITY, goal)
    }
}
