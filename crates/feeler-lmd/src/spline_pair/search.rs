//! Both hierarchies, nearest pair of nodes first, with the pair solvers at the leaves.

use super::pieces::Pieces;
use crate::pair::solve;
use crate::task::{Solutions, Task};
use crate::thresholds::{LEAST_SIZE, MEETING_ROUND_OFFS, NORMAL_SLACK};
use feeler_bvh::{PairStep, Side, Visitor, box_gap, descend_pair};
use feeler_geom::{DMat3, DVec2, DVec3, Frame, Jet2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wanted {
    /// The nearest pair.
    Nearest,
    /// Every pair that may be a minimum.
    All,
    /// Pairs with a common normal at which the given sides of two surfaces have passed each other.
    Penetrating([f64; 2]),
}

/// A point of each spline, in A's frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found {
    pub parameters: [DVec2; 2],
    pub points: [DVec3; 2],
    /// Zero if they meet within tolerance.
    pub distance: f64,
    /// Whether they meet, or the line between them is normal to both pieces.
    pub critical: bool,
}

pub(crate) struct PairSearch<'a> {
    pub splines: [&'a Pieces; 2],
    /// Where B stands in A, and the inverse.
    pub frames: [Frame; 2],
    /// Points nearer than this meet.
    pub tolerance: f64,
    /// The smaller spline's, unless that is a point.
    pub size: f64,
    wanted: Wanted,
    limit: f64,
    leaves: [u32; 2],
    pub found: Vec<Found>,
    pub complete: bool,
}

impl<'a> PairSearch<'a> {
    pub fn new(splines: [&'a Pieces; 2], b_in_a: Frame) -> Self {
        let [a, b] = splines.map(|pieces| &pieces.grid);
        let size = if a.size.min(b.size) > 0.0 { a.size.min(b.size) } else { a.size.max(b.size).max(LEAST_SIZE) };
        let tolerance = MEETING_ROUND_OFFS * (a.round_off(b_in_a.origin) + b.round_off(DVec3::ZERO));
        let (frames, wanted) = ([b_in_a, b_in_a.inverse()], Wanted::All);
        Self { splines, frames, tolerance, size, wanted, limit: 0.0, leaves: [0; 2], found: Vec::new(), complete: true }
    }

    /// The pair at the given parameters.
    pub fn at(&self, parameters: [DVec2; 2], critical: bool) -> Found {
        let [a, b] = [0, 1].map(|k| self.splines[k].grid.jet(parameters[k]).point);
        let points = [a, self.frames[0].point(b)];
        let distance = Some(points[0].distance(points[1])).filter(|&distance| distance > self.tolerance);
        Found { parameters, points, distance: distance.unwrap_or(0.0), critical }
    }

    /// Fills `found`, nearest first. `limit` bounds the distance, or the depth.
    pub fn run(&mut self, wanted: Wanted, limit: f64) {
        let any = self.at(self.splines.map(|pieces| pieces.grid.domain()[0]), false);
        let farthest = any.distance + self.splines[0].grid.size + self.splines[1].grid.size;
        self.found.clear();
        (self.wanted, self.limit) = (wanted, limit.min(farthest));
        descend_pair(self.splines.map(|pieces| &pieces.tree), self.splines.map(Pieces::root), self);
        self.found.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    }

    /// Whether the nodes may hold a minimum and whether they may cross, unless they are of no interest.
    fn prospects(&self, nodes: [u32; 2], lower_bound: f64) -> Option<(bool, bool)> {
        let [a, b] = [0, 1].map(|k| self.splines[k].tree.bounds(nodes[k]));
        let penetrating = matches!(self.wanted, Wanted::Penetrating(_));
        let crossings = !penetrating && lower_bound <= self.tolerance && a.mask.may_cross(b.mask);

        // A minimum needs opposite normals, and the line between its points lies along them.
        let in_sight = || {
            let placed = b.placed(&self.frames[0]);
            let forgiven = if penetrating { self.limit } else { NORMAL_SLACK * self.limit };
            a.out_of_sight(&placed.obb).max(placed.out_of_sight(&a.obb)) <= self.tolerance + forgiven
        };
        if lower_bound > self.limit + self.tolerance {
            return None;
        }
        let minima = a.normals.antipodal_slack(&b.normals, &self.frames[0]) <= NORMAL_SLACK && in_sight();
        (minima || crossings).then_some((minima, crossings))
    }

    fn solve(&mut self, leaves: [u32; 2], minima: bool, crossings: bool) {
        let [a, b] = [0, 1].map(|k| &self.splines[k].pieces[leaves[k] as usize]);
        let (tolerance, frames) = (self.tolerance, self.frames);
        let gaps = match self.wanted {
            Wanted::Penetrating(sides) if sides != [a.side(), b.side()] => return,
            Wanted::Penetrating(_) => [-self.limit, tolerance],
            _ => [-tolerance, self.limit + tolerance],
        };
        let task = Task { minima, crossings, ..Task::bare(gaps, tolerance, self.size) };
        self.leaves = leaves;
        let mut solutions = Solutions::default();
        self.complete &= solve(&a.geometry, &b.geometry, &frames, &task, &mut solutions).complete;
        solutions.criticals.iter().for_each(|found| self.take(found.parameters, found.normal != DVec3::ZERO, false));
        solutions.meetings.iter().for_each(|found| self.take(found.parameters, true, true));
    }

    /// A meeting is read off a paraboloid near by. The least change of the parameters closes what that leaves.
    fn joined(&self, found: Found) -> Found {
        let grids = self.splines.map(|pieces| &pieces.grid);
        let jets = [0, 1].map(|k| {
            let (uv, [low, high]) = (found.parameters[k], grids[k].domain());
            let jet = grids[k].jet(uv).placed([&Frame::IDENTITY, &self.frames[0]][k]);
            // A point of a border stays on it.
            let free = DVec2::from(uv.cmpgt(low) & uv.cmplt(high));
            Jet2 { du: jet.du * free.x, dv: jet.dv * free.y, ..jet }
        });
        let tangents = [jets[0].du, jets[0].dv, jets[1].du, jets[1].dv];
        let square = |t: DVec3| DMat3::from_cols(t * t.x, t * t.y, t * t.z);
        let pull = tangents.map(square).into_iter().sum::<DMat3>().inverse_or_zero() * (jets[1].point - jets[0].point);
        let step = |k: usize| DVec2::new(jets[k].du.dot(pull), jets[k].dv.dot(pull)) * [1.0, -1.0][k];
        let nearer = self.at([0, 1].map(|k| grids[k].wrapped(found.parameters[k] + step(k))), true);
        if nearer.distance < 0.5 * found.distance { self.joined(nearer) } else { found }
    }

    fn take(&mut self, own: [DVec2; 2], critical: bool, meeting: bool) {
        let parameters = [0, 1].map(|k| self.splines[k].pieces[self.leaves[k] as usize].parameters(own[k]));
        let found = self.at(parameters, critical);
        let found = if meeting { Found { distance: 0.0, ..self.joined(found) } } else { found };
        if found.distance <= self.limit + self.tolerance {
            if self.wanted == Wanted::Nearest {
                self.limit = self.limit.min(found.distance);
            }
            self.found.push(found);
        }
    }
}

impl Visitor<[u32; 2], PairStep> for PairSearch<'_> {
    fn lower_bound(&mut self, nodes: [u32; 2]) -> Option<f64> {
        let [a, b] = [0, 1].map(|k| &self.splines[k].tree.bounds(nodes[k]).obb);
        Some(box_gap(a, b, &self.frames[0]))
    }

    fn visit(&mut self, nodes: [u32; 2], lower_bound: f64) -> PairStep {
        if self.wanted == Wanted::Nearest && self.found.last().is_some_and(|found| found.distance == 0.0) {
            return PairStep::Stop;
        }
        let Some((minima, crossings)) = self.prospects(nodes, lower_bound) else { return PairStep::Skip };
        let trees = self.splines.map(|pieces| &pieces.tree);
        let sizes = [0, 1].map(|k| (!trees[k].is_leaf(nodes[k])).then(|| trees[k].bounds(nodes[k]).radius()));
        if let Some(side) = Side::larger(sizes) {
            return PairStep::Open(side);
        }
        self.solve(nodes, minima, crossings);
        PairStep::Skip
    }
}
