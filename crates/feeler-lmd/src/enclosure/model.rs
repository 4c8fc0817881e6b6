//! The gap over a part of the probe as polynomials with proved errors.
//!
//! A canonical target is read at the nodes in closed form. On a free-form one, Newton's method guesses the feet of the
//! nodes, and their interpolant is the guess everywhere. Slopes at that guess are polynomials in the probe's parameters,
//! so [`Grid`] bounds their error; so is the misalignment, which bounds how far the true feet are from the guess.

use super::graph::{Feet, Graph};
use super::nodes::{Grid, MAX_ORDER};
use super::number::{Ball, Number, Values, Vector};
use super::part::{Jet, Part, Rows, Tangents};
use super::polynomial::{Range, derivatives};
use super::slopes::{Closed, Guessed};
use crate::thresholds::{FIRST_ORDER, MAX_DOUBT, MAX_NODE_STEPS};
use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use feeler_geom::{DMat2, DVec2, Frame};
use smallvec::SmallVec;

/// The modelled quantities, one in each lane. Lanes 0 and 1 hold the slopes by the probe's parameters.
pub(crate) type Lanes = Values<8>;
pub(crate) type Terms = SmallVec<[Lanes; MAX_ORDER * MAX_ORDER]>;

/// The lane of the field's value.
pub(crate) const VALUE: usize = 2;
/// The first of the two lanes of the foot, which is on the target's part from -1 to 1.
pub(crate) const FOOT: usize = 3;
/// The first of two lanes that are free once the model is made. Until then they hold the misalignment.
pub(crate) const SPARE: usize = 5;
/// The lane of a parameter of the probe that has been solved for.
pub(crate) const SOLVED: usize = 7;

/// How far each lane's polynomial may be from the truth, at a point of the probe that has its foot on the target's part.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Errors {
    /// In this pose.
    pub now: Lanes,
    /// What each unit of the probe's shift adds.
    pub shift: Lanes,
    /// What each radian of its turn adds.
    pub turn: Lanes,
}

#[derive(Debug)]
pub(crate) struct Model {
    pub terms: Terms,
    pub columns: usize,
    pub errors: Errors,
    /// A bound of the length of the field's gradient.
    pub steepness: f64,
    /// A bound of the size of its Hessian.
    pub stiffness: f64,
    /// The most by which the field's true value exceeds the modelled one in size, as a factor.
    pub stretch: f64,
    /// The shift up to which the errors hold.
    pub trust: f64,
    /// What the interpolation along each parameter adds to the slopes' errors.
    pub tails: DVec2,
    /// How many vectors of points were evaluated.
    pub evaluations: u32,
}

impl Default for Model {
    fn default() -> Self {
        let errors = Errors { now: Lanes::ZERO, shift: Lanes::ZERO, turn: Lanes::ZERO };
        Self {
            terms: Terms::new(),
            columns: 1,
            errors,
            steepness: 1.0,
            stiffness: 0.0,
            stretch: 1.0,
            trust: f64::INFINITY,
            tails: DVec2::ZERO,
            evaluations: 0,
        }
    }
}

/// A part of the probe in the target's frame.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub part: Part<'a>,
    pub place: &'a Frame,
    /// Holds the part and its tangents.
    pub balls: &'a Tangents<Ball>,
}

impl Placed<'_> {
    /// The points and tangents at one vector of a grid's nodes. The vectors must come in order, with the same `rows`.
    #[inline(always)]
    fn at_nodes<S: Simd>(&self, simd: S, (grid, vector): (Grid, usize), rows: &mut Rows<S>) -> Tangents<f64x8<S>> {
        let [u, v] = grid.nodes(simd, vector);
        if !self.part.is_surface() {
            return self.part.jets([u, v], self.part.orders()).tangents().placed(self.place);
        }
        if vector == 0 {
            rows.fill(self.part, v);
        }
        rows.tangents(u).placed(self.place)
    }
}

/// Eight analytic functions of a point and its derivatives. It is written once, for nodes and for balls.
pub(crate) trait Formula {
    fn lanes<N: Number>(&self, jet: &Jet<N>) -> [N; 8];
}

impl Model {
    /// Models a formula over a part that stands at `place`, with eight nodes each way. It fails if no disc is small enough.
    pub fn fit_formula(&mut self, part: Part<'_>, place: &Frame, formula: &impl Formula) -> bool {
        let grid = Grid::new(part.is_surface(), [true; 2]);
        self.begin(grid);
        dispatch!(Level::new(), simd => {
            for vector in 0..grid.vectors() {
                self.push(formula.lanes(&part.jets(grid.nodes(simd, vector), part.orders()).placed(place)));
            }
            grid.interpolate(&mut self.terms);
            self.bound(grid, [0, 1, 2, 3, 4, 5, 6, 7], formula.lanes(&part.jets_over(grid.discs(simd)).placed(place)));
        });
        self.is_finite()
    }
    /// Models a canonical target, whose crease the probe is not near. It fails if no disc is small enough.
    pub fn fit_closed(&mut self, probe: Placed<'_>, target: &Closed, grid: Grid) -> bool {
        self.begin(grid);
        dispatch!(Level::new(), simd => self.sample_closed(simd, probe, target, grid));

        let (speeds, (stiffness, trust)) = (probe.part.speeds(), target.stiffness(&probe.balls.point));
        let steepness = target.field(probe.balls.point).1.longest();
        for axis in 0..2 {
            (self.errors.shift[axis], self.errors.turn[axis]) = (speeds[axis] * stiffness, speeds[axis] * steepness);
        }
        (self.steepness, self.stiffness, self.stretch, self.trust) = (steepness, stiffness, 1.0, trust);
        self.is_finite()
    }

    /// Models a free-form target, with feet that are guessed to within `accuracy`. It fails if they may not be unique.
    pub fn fit_guessed(
        &mut self,
        probe: Placed<'_>,
        target: Part<'_>,
        (guessed, feet): (Guessed, &Feet),
        grid: Grid,
        accuracy: f64,
    ) -> bool {
        self.begin(grid);
        let sampled =
            dispatch!(Level::new(), simd => self.sample_guessed(simd, probe, target, (guessed, feet), grid, accuracy));
        if !sampled {
            return false;
        }

        // The guess may leave the target's part, and the bounds must hold all the way from there to the true foot.
        let range = Range::of(&self.terms, self.columns);
        let extent = DVec2::new(range.ball(FOOT).most(), range.ball(FOOT + 1).most());
        let wider;
        let (jet, graph) = if extent.cmple(DVec2::ONE).all() {
            (&target.jet, target.graph)
        } else {
            wider = target.jet_within(extent.max(DVec2::ONE));
            (&wider, target.graph_within(extent.max(DVec2::ONE), &wider))
        };
        let Some(graph) = graph else { return false };
        let apart = probe.balls.point.minus(jet.point);
        let feet = graph.feet(&apart);
        let unique = feet.doubt < MAX_DOUBT;
        if !unique {
            return false;
        }

        // The misalignment bounds the error of the guess, now and after a shift.
        let misalignment = DVec2::from([SPARE, SPARE + 1].map(|lane| range.ball(lane).most() + self.errors.now[lane]));
        let (reach, secant) = (feet.reach(), graph.secant());
        let (own_miss, back) = (reach * misalignment / graph.least(), graph.shearing().abs());
        let drifts = reach * DMat2::from_diagonal(DVec2::new(secant, if guessed.surface { secant } else { 0.0 }));
        let (miss, drift) = (back * own_miss, back * DVec2::new(drifts.row(0).length(), drifts.row(1).length()));
        for axis in 0..2 {
            (self.errors.now[FOOT + axis], self.errors.shift[FOOT + axis]) = (miss[axis], drift[axis]);
        }

        // An error of the foot reaches the slopes and the value through their derivatives by it.
        if guessed.surface {
            self.bound_surface(probe, &graph, jet.first, [own_miss, miss], drifts);
        } else {
            self.bound_curve(probe, &graph, (&apart, jet.first[0]), range.ball(VALUE).most(), [miss.x, drift.x]);
        }
        self.trust = f64::INFINITY;
        self.is_finite()
    }

    fn bound_surface(
        &mut self,
        probe: Placed<'_>,
        graph: &Graph,
        tangents: [Vector<Ball>; 2],
        [own_miss, miss]: [DVec2; 2],
        drifts: DMat2,
    ) {
        let (errors, speeds, steepness) = (&mut self.errors, probe.part.speeds(), graph.direction.longest());
        for axis in 0..2 {
            let rates = DVec2::from(graph.turns.map(|turn| probe.balls.first[axis].dot(turn).most()));
            errors.now[axis] += rates.dot(own_miss);
            (errors.shift[axis], errors.turn[axis]) =
                (drifts.mul_transpose_vec2(rates).length(), speeds[axis] * steepness);
        }
        errors.now[VALUE] += DVec2::from(tangents.map(|tangent| tangent.z.most())).dot(miss);
        (self.steepness, self.stiffness, self.stretch) = (steepness, 0.0, graph.secant());
    }

    fn bound_curve(
        &mut self,
        probe: Placed<'_>,
        graph: &Graph,
        (apart, tangent): (&Vector<Ball>, Vector<Ball>),
        highest: f64,
        [miss, drift]: [f64; 2],
    ) {
        let (errors, speeds, secant) = (&mut self.errors, probe.part.speeds(), graph.secant());
        let (along, turn) = (graph.direction, graph.turns[0]);
        errors.now[VALUE] += (apart.y * tangent.y + apart.z * tangent.z).most() * miss;
        let stiffness = along.longest().powi(2);
        let steepness = (2.0 * (highest + errors.now[VALUE])).sqrt() * secant * stiffness;

        // The slope is (P' × T') · (D × T'), and D itself changes along T'.
        let (across, across_turned) = (apart.cross(along), apart.cross(turn));
        for axis in 0..2 {
            let own = probe.balls.first[axis];
            let rate = (own.cross(turn).dot(across) + own.cross(along).dot(across_turned)).most();
            errors.now[axis] += rate * miss;
            errors.shift[axis] = rate * drift + own.cross(along).longest() * along.longest();
            errors.turn[axis] = speeds[axis] * steepness;
        }
        (self.steepness, self.stiffness, self.stretch) = (steepness, stiffness, secant * secant);
    }

    fn begin(&mut self, grid: Grid) {
        self.terms.clear();
        self.errors = Errors { now: Lanes::ZERO, shift: Lanes::ZERO, turn: Lanes::ZERO };
        (self.columns, self.evaluations) = (grid.column_count(), 0);
    }

    fn is_finite(&self) -> bool {
        (self.errors.now + self.errors.shift + self.terms[0]).0.iter().sum::<f64>().is_finite()
    }

    /// Adds the values at eight nodes, given lane by lane.
    #[inline(always)]
    fn push<S: Simd, const N: usize>(&mut self, lanes: [f64x8<S>; N]) {
        let mut nodes = [Lanes::ZERO; 8];
        for (lane, values) in lanes.iter().enumerate() {
            for (node, value) in nodes.iter_mut().zip(values.as_slice()) {
                node[lane] = *value;
            }
        }
        self.terms.extend(nodes);
    }

    /// Sets the errors of interpolation in some lanes, from their balls over the grid's discs.
    #[inline(always)]
    fn bound<S: Simd, const N: usize>(&mut self, grid: Grid, lanes: [usize; N], balls: [Ball<f64x8<S>>; N]) {
        let mut of_slopes = DVec2::ZERO;
        for k in 0..N {
            let errors = grid.errors(&balls[k].radius.into());
            self.errors.now[lanes[k]] = errors.element_sum();
            of_slopes += if k < 2 { errors } else { DVec2::ZERO };
        }
        self.tails = of_slopes;
    }

    #[inline(always)]
    fn sample_closed<S: Simd>(&mut self, simd: S, probe: Placed<'_>, target: &Closed, grid: Grid) {
        let mut rows = Rows::new();
        for vector in 0..grid.vectors() {
            let points = probe.at_nodes(simd, (grid, vector), &mut rows);
            self.push(target.slopes(&points));
            self.evaluations += 1;
        }
        grid.interpolate(&mut self.terms);

        let discs = probe.part.jets_over(grid.discs(simd)).tangents().placed(probe.place);
        self.bound(grid, [0, 1, VALUE], target.slopes(&discs));
    }

    #[inline(always)]
    fn sample_guessed<S: Simd>(
        &mut self,
        simd: S,
        probe: Placed<'_>,
        target: Part<'_>,
        (guessed, feet): (Guessed, &Feet),
        grid: Grid,
        accuracy: f64,
    ) -> bool {
        let (orders, [from_x, from_y]) = (target.orders(), [feet.guess.x_axis, feet.guess.y_axis]);
        let from_y = if guessed.surface { from_y } else { DVec2::ZERO };
        let mut rows = Rows::new();
        for vector in 0..grid.vectors() {
            let points = probe.at_nodes(simd, (grid, vector), &mut rows);
            let Vector { x, y, .. } = points.point;
            let mut foot = [x * from_x.x + y * from_y.x, x * from_x.y + y * from_y.y];

            // The last step is not taken, since the slopes must be those at the guess itself.
            let mut used = [orders[0].min(FIRST_ORDER), orders[1].min(FIRST_ORDER)];
            for steps in 1.. {
                let jet = target.jets(foot, used);
                let step = guessed.step(points.point, &jet);
                if used == orders && step[0].abs().max(step[1].abs()).reduce_max() <= accuracy {
                    let [u, v, value, first, second] = guessed.slopes(&points, &jet);
                    self.push([u, v, value, foot[0], foot[1], first, second]);
                    self.evaluations += steps;
                    break;
                }
                if steps == MAX_NODE_STEPS {
                    return false;
                }
                (foot, used) = ([foot[0] + step[0], foot[1] + step[1]], orders);
            }
        }
        grid.interpolate(&mut self.terms);

        // Over the probe's discs the guess stays within discs of its own, over which the target is bounded.
        let discs = grid.discs(simd);
        let feet = [self.sizes_over(FOOT, discs), self.sizes_over(FOOT + 1, discs)];
        let points = probe.part.jets_over(discs).tangents().placed(probe.place);
        self.bound(grid, [0, 1, VALUE, SPARE, SPARE + 1], guessed.slopes(&points, &target.jets_over(feet)));
        true
    }

    /// Bounds of the size of one lane's polynomial over discs.
    #[inline(always)]
    fn sizes_over<S: Simd>(&self, lane: usize, discs: [f64x8<S>; 2]) -> f64x8<S> {
        let (simd, used) = (discs[0].simd, [self.terms.len() / self.columns, self.columns]);
        derivatives(
            &self.terms,
            self.columns,
            used,
            discs,
            f64x8::splat(simd, 0.0),
            #[inline(always)]
            |term| f64x8::splat(simd, term[lane].abs()),
        )[0]
    }
}
