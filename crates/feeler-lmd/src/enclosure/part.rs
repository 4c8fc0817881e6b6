//! A part of a curve or surface as a polynomial about its middle, in a frame of its own.

use super::graph::Graph;
use super::number::{Ball, Number, Values, Vector};
use super::polynomial::{Rectangle, derivatives, local_in, majorants, narrow};
use super::shear::{shear_of, straighten};
use crate::geometry::{Geometry, SpanCurve};
use crate::thresholds::{COLLAPSED_PART, MAX_WEIGHT_SPREAD, NEGLIGIBLE, UNBOUNDED};
use fearless_simd::{f64x8, prelude::*};
use feeler_geom::{Circle, DVec2, DVec3, DVec4, Frame};
use smallvec::SmallVec;

/// A homogeneous coefficient: `(w x, w y, w z, w)`.
pub(crate) type Term = Values<4>;

/// A point with its derivatives. The second ones are by uu, uv and vv.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Jet<N> {
    pub point: Vector<N>,
    pub first: [Vector<N>; 2],
    pub second: [Vector<N>; 3],
}

impl<N: Number> Jet<N> {
    /// From the six derivatives of each coordinate.
    #[inline(always)]
    fn new([x, y, z]: [[N; 6]; 3]) -> Self {
        macro_rules! vector {
            ($k:literal) => {
                Vector { x: x[$k], y: y[$k], z: z[$k] }
            };
        }
        Self { point: vector!(0), first: [vector!(1), vector!(2)], second: [vector!(3), vector!(4), vector!(5)] }
    }

    /// The quotient rule, given the six derivatives of the weight.
    #[inline(always)]
    fn divided(self, [w, wu, wv, wuu, wuv, wvv]: [N; 6]) -> Self {
        let (scale, [xu, xv], [xuu, xuv, xvv]) = (w.reciprocal(), self.first, self.second);
        let point = self.point.times(scale);
        let (du, dv) = (xu.minus(point.times(wu)).times(scale), xv.minus(point.times(wv)).times(scale));
        let second = [
            xuu.minus(du.times(wu + wu)).minus(point.times(wuu)).times(scale),
            xuv.minus(du.times(wv)).minus(dv.times(wu)).minus(point.times(wuv)).times(scale),
            xvv.minus(dv.times(wv + wv)).minus(point.times(wvv)).times(scale),
        ];
        Self { point, first: [du, dv], second }
    }
}

/// A point with its first derivatives, which is all that is asked of a probe.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tangents<N> {
    pub point: Vector<N>,
    pub first: [Vector<N>; 2],
}

impl<N: Number> Tangents<N> {
    #[inline(always)]
    pub fn placed(&self, frame: &Frame) -> Self {
        Self { point: self.point.placed(frame), first: [self.first[0].turned(frame), self.first[1].turned(frame)] }
    }
}

/// What is known of a part besides its terms. All but `range` and `frame` are in that frame, and derivatives are by
/// parameters that run from -1 to 1 across the part.
#[derive(Clone, Debug)]
pub(crate) struct Summary {
    /// The piece's parameters.
    pub range: Rectangle,
    /// At the middle of the part, with x along its first tangent. On a surface z is along `du × dv`.
    pub frame: Frame,
    /// 1 for a curve.
    pub columns: usize,
    rational: bool,
    /// Holds every point and derivative of the part.
    pub jet: Jet<Ball>,
    /// How far the part strays from its tangent line or plane.
    pub bow: DVec3,
    /// There is none where the tangents turn too far or vanish, or if the part was only made to probe.
    pub graph: Option<Graph>,
    /// For each parameter, whether the side at its lower and at its upper end is a single point.
    poles: [[bool; 2]; 2],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Part<'a> {
    pub summary: &'a Summary,
    pub terms: &'a [Term],
}

impl std::ops::Deref for Part<'_> {
    type Target = Summary;

    #[inline(always)]
    fn deref(&self) -> &Summary {
        self.summary
    }
}

impl Summary {
    /// Moves the terms from the frame `given` into the part's own, and bounds them.
    fn new(range: Rectangle, given: &Frame, terms: &mut [Term], columns: usize) -> Self {
        let rational = terms[1..].iter().any(|term| term[3] != 0.0);
        let scale = 1.0 / terms[0][3];
        let middle = terms[0].xyz() * scale;
        let centred = |term: &Term| (term.xyz() - middle * term[3]) * scale;

        // The axes follow the tangents at the middle.
        let along = centred(&terms[columns]);
        let own = if columns > 1 {
            Frame::from_z_and_x(middle, along.cross(centred(&terms[1])).normalize_or(DVec3::Z), along)
        } else {
            let bend = terms.get(2).map_or(DVec3::ZERO, centred);
            let Frame { x, y, z, .. } = Frame::from_z_and_x(middle, along.normalize_or(DVec3::X), bend);
            Frame { origin: middle, x: z, y: x, z: y }
        };
        for term in &mut terms[1..] {
            *term = Values(own.local_vector(centred(term)).extend(term[3] * scale).to_array());
        }
        terms[0] = Values([0.0, 0.0, 0.0, 1.0]);

        let sums = majorants(terms, columns, DVec2::ONE);
        let (frame, poles) = (given.frame(&own), [[false; 2]; 2]);
        if sums[0][3] - 1.0 > MAX_WEIGHT_SPREAD {
            let (jet, bow) = unbounded(DVec2::new(sums[1][3], sums[2][3]));
            return Self { range, frame, columns, rational, jet, bow, graph: None, poles };
        }

        // The bow is what is left of the numerator once the linear part, times the weight, is taken off.
        let jet = enclose(rational, &[at_middle(terms, columns), sums]);
        let linear = jet.first[0].mid().abs() + jet.first[1].mid().abs();
        let weight = Ball { mid: 1.0, radius: sums[0][3] - 1.0 };
        let bow = (sums[0].xyz() - linear + linear * weight.radius) * weight.reciprocal().most();
        Self { range, frame, columns, rational, jet, bow, graph: None, poles }
    }

    #[inline]
    pub fn is_surface(&self) -> bool {
        self.columns > 1
    }

    /// Bounds of half the part's length along each of its parameters.
    #[inline]
    pub fn speeds(&self) -> DVec2 {
        DVec2::new(self.jet.first[0].longest(), self.jet.first[1].longest())
    }

    /// Holds the part and its tangents where its frame stands at `place`.
    #[inline]
    pub fn placed(&self, place: &Frame) -> (Tangents<Ball>, DVec3) {
        let first = self.jet.first.map(|tangent| tangent.turned(place));
        let bow = place.x.abs() * self.bow.x + place.y.abs() * self.bow.y + place.z.abs() * self.bow.z;
        (Tangents { point: Vector::new(place.origin, first[0].mid().abs() + first[1].mid().abs() + bow), first }, bow)
    }

    /// Each tangent is a multiple of a member of its ball here. Round a pole the tangent itself shrinks to nothing, but it
    /// is the integral of the twist from there.
    pub fn ways(&self) -> [Vector<Ball>; 2] {
        [0, 1].map(|axis| if self.poles[1 - axis].contains(&true) { self.jet.second[1] } else { self.jet.first[axis] })
    }

    /// The parameter whose halving evens out the tangents most.
    pub fn roughest_axis(&self) -> usize {
        let (speeds, [uu, uv, vv]) = (self.speeds(), self.jet.second.map(|bend| bend.longest()));
        usize::from(vv / speeds.y + uv / speeds.x > uu / speeds.x + uv / speeds.y)
    }
}

/// A jet and a bow that exclude nothing, and are longest along the parameter in which the weight has the larger `spreads`.
/// So the part is halved there, until its weight is even enough to divide by.
fn unbounded(spreads: DVec2) -> (Jet<Ball>, DVec3) {
    let ball = |share: f64| Vector::new(DVec3::ZERO, DVec3::splat(UNBOUNDED * share));
    let (first, second) =
        ([spreads.x, spreads.y].map(ball), [spreads.x * spreads.x, 0.0, spreads.y * spreads.y].map(ball));
    (Jet { point: ball(1.0), first, second }, DVec3::splat(UNBOUNDED))
}

/// The six derivatives of the homogeneous point at the middle.
#[inline(always)]
fn at_middle(terms: &[Term], columns: usize) -> [Term; 6] {
    #[inline(always)]
    fn term(terms: &[Term], columns: usize, i: usize, j: usize) -> Term {
        if j < columns && i * columns < terms.len() { terms[i * columns + j] } else { Term::ZERO }
    }
    [
        terms[0],
        terms[columns],
        term(terms, columns, 0, 1),
        term(terms, columns, 2, 0) * 2.0,
        term(terms, columns, 1, 1),
        term(terms, columns, 0, 2) * 2.0,
    ]
}

/// Balls about the derivatives of one coordinate, given their majorants.
#[inline(always)]
fn balls<R: Number>(middle: &[Term; 6], lane: usize, sums: [R; 6]) -> [Ball<R>; 6] {
    let mut balls = [Ball { mid: 0.0, radius: sums[0] }; 6];
    for k in 0..6 {
        balls[k] = Ball { mid: middle[k][lane], radius: sums[k] + -middle[k][lane].abs() };
    }
    balls
}

#[inline]
fn enclose(rational: bool, [middle, sums]: &[[Term; 6]; 2]) -> Jet<Ball> {
    let of = |lane: usize| balls(middle, lane, sums.map(|sum| sum[lane]));
    let jet = Jet::new([of(0), of(1), of(2)]);
    if rational { jet.divided(of(3)) } else { jet }
}

impl Part<'_> {
    #[inline]
    pub fn orders(&self) -> [usize; 2] {
        [self.terms.len() / self.columns, self.columns]
    }

    /// Holds the polynomial and its derivatives out to `extent`, which may be beyond the part.
    pub fn jet_within(&self, extent: DVec2) -> Jet<Ball> {
        enclose(self.rational, &[at_middle(self.terms, self.columns), majorants(self.terms, self.columns, extent)])
    }

    /// The polynomial as a graph out to `extent`, over which `jet` holds it.
    #[inline]
    pub fn graph_within(&self, extent: DVec2, jet: &Jet<Ball>) -> Option<Graph> {
        let (terms, columns, shear) = (self.terms, self.columns, shear_of(self.terms, self.columns));
        if shear == 0.0 || self.bow.x >= UNBOUNDED {
            return Graph::new(jet, self.is_surface(), 0.0);
        }
        let mut derivatives = [at_middle(terms, columns), majorants(terms, columns, extent)];
        straighten(terms, columns, shear, extent, &mut derivatives);
        Graph::new(&enclose(self.rational, &derivatives), true, shear)
    }

    #[inline]
    pub fn as_graph(&self) -> Option<Graph> {
        self.graph_within(DVec2::ONE, &self.jet)
    }

    /// The jets at eight places, from the first `used` rows and columns.
    #[inline(always)]
    pub fn jets<S: Simd>(&self, at: [f64x8<S>; 2], used: [usize; 2]) -> Jet<f64x8<S>> {
        let jet = Jet::new([
            self.lane::<_, false>(0, at, used),
            self.lane::<_, false>(1, at, used),
            self.lane::<_, false>(2, at, used),
        ]);
        if self.rational { jet.divided(self.lane::<_, false>(3, at, used)) } else { jet }
    }

    /// Holds the polynomial and its derivatives over eight pairs of complex discs about the middle.
    #[inline(always)]
    pub fn jets_over<S: Simd>(&self, radii: [f64x8<S>; 2]) -> Jet<Ball<f64x8<S>>> {
        let (middle, used) = (at_middle(self.terms, self.columns), self.orders());
        macro_rules! of {
            ($lane:literal) => {
                balls(&middle, $lane, self.lane::<_, true>($lane, radii, used))
            };
        }
        let jet = Jet::new([of!(0), of!(1), of!(2)]);
        if self.rational { jet.divided(of!(3)) } else { jet }
    }

    #[inline(always)]
    fn lane<S: Simd, const SIZES: bool>(&self, lane: usize, at: [f64x8<S>; 2], used: [usize; 2]) -> [f64x8<S>; 6] {
        let simd = at[0].simd;
        derivatives(
            self.terms,
            self.columns,
            used,
            at,
            f64x8::splat(simd, 0.0),
            #[inline(always)]
            |term| f64x8::splat(simd, if SIZES { term[lane].abs() } else { term[lane] }),
        )
    }
}

/// A part that is read at the nodes of a grid. All vectors of nodes have the same v, so each row of terms is summed once.
pub(crate) struct Rows<S: Simd> {
    /// For each power of u and each homogeneous coordinate, the row's value and its derivative by v.
    sums: SmallVec<[[[f64x8<S>; 2]; 4]; 16]>,
    rational: bool,
}

impl<S: Simd> Rows<S> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { sums: SmallVec::new(), rational: false }
    }

    /// Sums the rows of a patch.
    #[inline(always)]
    pub fn fill(&mut self, part: Part<'_>, v: f64x8<S>) {
        let zero = f64x8::splat(v.simd, 0.0);
        self.rational = part.rational;
        for row in part.terms.chunks_exact(part.columns) {
            let mut sums = [[zero; 2]; 4];
            for term in row.iter().rev() {
                for (lane, [value, rate]) in sums.iter_mut().enumerate() {
                    (*rate, *value) = (*rate * v + *value, *value * v + term[lane]);
                }
            }
            self.sums.push(sums);
        }
    }

    #[inline(always)]
    pub fn tangents(&self, u: f64x8<S>) -> Tangents<f64x8<S>> {
        let mut jets = [[f64x8::splat(u.simd, 0.0); 3]; 4];
        for sums in self.sums.iter().rev() {
            for ([value, du, dv], [row, rate]) in jets.iter_mut().zip(sums) {
                (*du, *value, *dv) = (*du * u + *value, *value * u + *row, *dv * u + *rate);
            }
        }
        let [x, y, z, w] = jets;
        let (point, du, dv) = (
            Vector { x: x[0], y: y[0], z: z[0] },
            Vector { x: x[1], y: y[1], z: z[1] },
            Vector { x: x[2], y: y[2], z: z[2] },
        );
        if !self.rational {
            return Tangents { point, first: [du, dv] };
        }
        let scale = w[0].reciprocal();
        let point = point.times(scale);
        Tangents { point, first: [du.minus(point.times(w[1])).times(scale), dv.minus(point.times(w[2])).times(scale)] }
    }
}

impl<N: Number> Jet<N> {
    #[inline(always)]
    pub fn placed(&self, frame: &Frame) -> Self {
        let (Tangents { point, first }, [uu, uv, vv]) = (self.tangents().placed(frame), self.second);
        Self { point, first, second: [uu.turned(frame), uv.turned(frame), vv.turned(frame)] }
    }

    #[inline(always)]
    pub fn tangents(&self) -> Tangents<N> {
        Tangents { point: self.point, first: self.first }
    }
}

/// A whole piece as a part, which is made once with its shape.
#[derive(Debug)]
pub struct Expansion {
    summary: Summary,
    terms: Box<[Term]>,
}

/// Turns the `order` Bézier points that lie `stride` apart into Taylor coefficients about their middle.
fn to_powers(terms: &mut [Term], order: usize, stride: usize) {
    let mut differences: SmallVec<[Term; 16]> = (0..order).map(|i| terms[i * stride]).collect();
    let mut factor = 1.0;
    for power in 0..order {
        // The derivative is the Bézier curve of the differences, whose middle has binomial weights.
        let degree = order - 1 - power;
        let (mut weight, mut sum) = (0.5f64.powi(degree as i32), Term::ZERO);
        for (i, &difference) in differences[..=degree].iter().enumerate() {
            sum = sum + difference * weight;
            weight *= (degree - i) as f64 / (i + 1) as f64;
        }
        terms[power * stride] = sum * factor;
        factor *= 0.5 * degree as f64 / (power + 1) as f64;
        (0..degree).for_each(|i| differences[i] = differences[i + 1] - differences[i]);
    }
}

impl Expansion {
    /// From the homogeneous Bézier points of the piece over `range`, in rows of `columns`.
    pub(crate) fn new(points: &[DVec4], columns: usize, range: Rectangle) -> Self {
        let (origin, weight, rows) = (points[0].truncate() / points[0].w, points[0].w, points.len() / columns);
        let moved = |point: &DVec4| Values(((*point - (origin * point.w).extend(0.0)) / weight).to_array());
        let mut terms: Vec<Term> = points.iter().map(moved).collect();
        if terms.iter().all(|term| (term[3] - 1.0).abs() <= 4.0 * NEGLIGIBLE) {
            terms.iter_mut().for_each(|term| term[3] = 1.0);
        }
        (0..columns).for_each(|column| to_powers(&mut terms[column..], rows, columns));
        terms.chunks_exact_mut(columns).for_each(|row| to_powers(row, columns, 1));

        // The highest powers of a short piece, or of one whose degree was raised, are only rounding.
        let size = terms.iter().map(|term| term.xyz().length()).fold(0.0, f64::max);
        let matters = |term: &Term| term.xyz().length() + term[3].abs() * size > NEGLIGIBLE * (size + origin.length());
        let used = terms.iter().enumerate().filter(|(_, term)| matters(term));
        let [rows, kept] = used
            .fold([2, columns.min(2)], |[i, j], (index, _)| [i.max(index / columns + 1), j.max(index % columns + 1)]);
        let mut terms: Box<[Term]> =
            terms.chunks_exact(columns).take(rows).flat_map(|row| &row[..kept]).copied().collect();
        let summary = Summary::new(range, &Frame { origin, ..Frame::IDENTITY }, &mut terms, kept);

        let is_point = |first: usize, stride: usize, count: usize| {
            let point = |k: usize| points[first + k * stride].truncate() / points[first + k * stride].w;
            columns > 1
                && (1..count).all(|k| point(k).distance(point(0)) <= COLLAPSED_PART * summary.speeds().max_element())
        };
        let rows = points.len() / columns;
        let poles = [
            [0, (rows - 1) * columns].map(|first| is_point(first, 1, columns)),
            [0, columns - 1].map(|first| is_point(first, columns, rows)),
        ];
        let graph = Part { summary: &summary, terms: &terms }.as_graph();
        Self { summary: Summary { poles, graph, ..summary }, terms }
    }

    #[inline]
    pub(crate) fn part(&self) -> Part<'_> {
        Part { summary: &self.summary, terms: &self.terms }
    }
}

/// Which of a pair's two pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Probe,
    Target,
}

/// Room for a part that is made during a search. Only a piece of more terms than degree 10 by 10 has needs the heap.
#[derive(Default)]
pub(crate) struct Slot {
    summary: Option<Summary>,
    terms: SmallVec<[Term; 128]>,
}

impl Slot {
    /// The part of a curve or patch over `range`. It is only made if the slot holds another.
    #[inline]
    pub fn part<'a>(&'a mut self, piece: &'a Geometry, range: Rectangle, role: Role) -> Part<'a> {
        let whole = match piece {
            Geometry::Patch(patch) => Some(&*patch.expansion),
            Geometry::Span(span) => span.expansion.as_deref(),
            _ => None,
        };
        if let Some(whole) = whole.filter(|whole| whole.summary.range == range) {
            return whole.part();
        }
        if self.summary.as_ref().is_some_and(|summary| summary.range != range) {
            self.summary = None;
        }
        if self.summary.is_none() {
            let summary = self.summary.insert(expand(piece, whole, range, &mut self.terms));
            if role == Role::Target {
                summary.graph = Part { summary, terms: &self.terms }.as_graph();
            }
        }
        let summary = self.summary.as_ref().expect("it was just made");
        Part { summary, terms: &self.terms }
    }
}

fn expand(piece: &Geometry, whole: Option<&Expansion>, range: Rectangle, terms: &mut SmallVec<[Term; 128]>) -> Summary {
    terms.clear();
    if let Some(Expansion { summary, terms: all }) = whole {
        terms.extend_from_slice(all);
        narrow(terms, summary.columns, local_range(summary.range, range));
        let poles = [0, 1].map(|k| [0, 1].map(|end| summary.poles[k][end] && range[end][k] == summary.range[end][k]));
        return Summary { poles, ..Summary::new(range, &summary.frame, terms, summary.columns) };
    }

    let (middle, half) = (0.5 * (range[0].x + range[1].x), 0.5 * (range[1].x - range[0].x));
    let (jet, vector) = (piece.curve_jet(middle), |vector: DVec3| Values(vector.extend(0.0).to_array()));
    terms.extend([Values(jet.point.extend(1.0).to_array()), vector(jet.dt * half)]);
    match piece {
        Geometry::Span(span) => {
            let SpanCurve::Cubic([a, b, c, d]) = span.curve else { unreachable!("a spline's span has its expansion") };
            terms.extend([vector(jet.dtt * (0.5 * half * half)), vector((d - a + 3.0 * (b - c)) * half.powi(3))]);
        }
        // The series of the sine and cosine, until they are right to rounding.
        Geometry::Arc(Circle { .. }, _) => {
            let (mut factor, derivatives) = (half, [-jet.dtt, jet.dt, jet.dtt, -jet.dt]);
            while factor > NEGLIGIBLE * half {
                factor *= half / terms.len() as f64;
                terms.push(vector(derivatives[terms.len() % 4] * factor));
            }
        }
        _ => {}
    }
    Summary::new(range, &Frame::IDENTITY, terms, 1)
}

/// Where `inner` lies in the square that stands for `outer`. An axis of no extent is left whole.
fn local_range(outer: Rectangle, inner: Rectangle) -> Rectangle {
    let whole = outer[0].cmpeq(inner[0]) & outer[1].cmpeq(inner[1]);
    [
        DVec2::select(whole, DVec2::NEG_ONE, local_in(outer, inner[0])),
        DVec2::select(whole, DVec2::ONE, local_in(outer, inner[1])),
    ]
}
