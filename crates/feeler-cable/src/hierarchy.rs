//! A fixed hierarchy over runs of neighbouring spans, which a deformation only refits (Crozet 4.3.3).
//!
//! Below a span, nodes are made when a query asks: its halves, down to parts that are flat, and its joints where those
//! are ends or corners.

use crate::cubic::Cubic;
use crate::thresholds::{MAX_HALVINGS, MAX_KINK, ROUND_OFF};
use feeler_contact::FeatureKind;
use feeler_contact::backend::{ShellPoints, Site};
use feeler_geom::{Aabb, DVec2, DVec3};

const CODE_BITS: u32 = MAX_HALVINGS + 2;
const JOINT: u32 = 1 << (MAX_HALVINGS + 1);
const RUN: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    /// Several spans, named by the joint at which they are halved.
    Run(usize),
    /// A span with the corners that it answers for.
    Whole(usize),
    /// A part of a span. The whole is 1, and the halves of k are 2k and 2k + 1.
    Part(usize, u32),
    Joint(usize),
}

impl Item {
    #[inline]
    pub fn id(self) -> u32 {
        match self {
            Self::Run(middle) => RUN | middle as u32,
            Self::Whole(span) => (span as u32) << CODE_BITS,
            Self::Part(span, code) => (span as u32) << CODE_BITS | code,
            Self::Joint(joint) => (joint as u32) << CODE_BITS | JOINT,
        }
    }

    #[inline]
    pub fn from_id(id: u32) -> Self {
        let index = (id >> CODE_BITS) as usize;
        match id & ((1 << CODE_BITS) - 1) {
            _ if id & RUN != 0 => Self::Run((id & !RUN) as usize),
            0 => Self::Whole(index),
            JOINT => Self::Joint(index),
            code => Self::Part(index, code),
        }
    }
}

/// The part of a span that a code names.
#[inline]
pub(crate) fn part_of(span: Cubic, code: u32) -> Cubic {
    (0..code.ilog2()).rev().fold(span, |part, bit| part.halves()[(code >> bit & 1) as usize])
}

#[inline]
pub(crate) fn range_of(code: u32) -> [f64; 2] {
    let count = 1 << code.ilog2();
    [code - count, code - count + 1].map(|index| f64::from(index) / f64::from(count))
}

#[inline(always)]
pub(crate) fn is_leaf(part: &Cubic, code: u32) -> bool {
    code >> MAX_HALVINGS != 0 || part.is_flat()
}

pub(crate) fn site(kind: FeatureKind, index: usize, t: f64) -> Site {
    Site { kind, id: index as u64, parameters: DVec2::new(index as f64 + t, 0.0) }
}

#[derive(Clone, Debug)]
pub(crate) struct Hierarchy {
    /// For each joint at which a run is halved, the first span of that run and the one after its last.
    pub runs: Vec<[u32; 2]>,
    /// Of the centre line: span `i` has box `2i + 1`, and the run that is halved at joint `j` has box `2j`.
    boxes: Vec<Aabb>,
    /// In the same places, of the sides of the control polygons, with the side that arrives at the run's first joint.
    /// Every tangent is a positive multiple of a vector in that box.
    tangents: Vec<Aabb>,
    /// For each joint, whether it is an end or a corner. The last joint of a loop is left to the first.
    pub corners: Vec<bool>,
    pub closed: bool,
    pub tolerance: f64,
    pub shell: [ShellPoints; 1],
}

#[inline]
pub(crate) fn halves([first, end]: [usize; 2]) -> [[usize; 2]; 2] {
    [[first, (first + end) / 2], [(first + end) / 2, end]]
}

impl Hierarchy {
    pub fn new(spans: usize) -> Self {
        let (runs, boxes, corners) = (vec![[0; 2]; spans], vec![Aabb::EMPTY; 2 * spans], vec![true; spans + 1]);
        Self { runs, tangents: boxes.clone(), boxes, corners, closed: false, tolerance: 0.0, shell: Default::default() }
    }

    #[inline(always)]
    fn slot([first, end]: [usize; 2]) -> usize {
        if end - first == 1 { first + end } else { (first + end) & !1 }
    }

    /// Holds the centre line of a run that the halving of the whole cable reaches.
    #[inline(always)]
    pub fn aabb(&self, run: [usize; 2]) -> &Aabb {
        &self.boxes[Self::slot(run)]
    }

    #[inline(always)]
    pub fn tangents(&self, run: [usize; 2]) -> &Aabb {
        &self.tangents[Self::slot(run)]
    }

    pub fn refit(&mut self, points: &[DVec3], radius: f64) {
        let count = self.runs.len();
        let all = self.refit_run(points, [0, count]);
        let magnitude = all.max.max(-all.min).max_element();
        self.tolerance = ROUND_OFF * (magnitude + radius);
        self.closed = points[0].distance(points[3 * count]) <= self.tolerance;
        if self.closed {
            let arriving = Aabb::from_points([points[3 * count] - points[3 * count - 1]]);
            for run in std::iter::successors(Some([0, count]), |&run| (run[1] > 1).then(|| halves(run)[0])) {
                self.tangents[Self::slot(run)] = self.tangents(run).union(&arriving);
            }
        }
        let is_corner = |before: DVec3, after: DVec3| {
            let (first, second) = (before.length_squared(), after.length_squared());
            !(before.dot(after) > 0.0 && before.cross(after).length_squared() <= MAX_KINK * MAX_KINK * first * second)
        };
        for (corner, around) in self.corners[1..count].iter_mut().zip(points[2..].chunks_exact(3)) {
            *corner = is_corner(around[1] - around[0], around[2] - around[1]);
        }
        self.corners[0] = !self.closed || is_corner(points[3 * count] - points[3 * count - 1], points[1] - points[0]);
        self.corners[count] = !self.closed;
        let joints = [0, count, count / 2, count / 4, 3 * count / 4];
        self.shell[0] = joints.map(|j| (points[3 * j], site(FeatureKind::Vertex, j, 0.0))).into_iter().collect();
    }

    fn refit_run(&mut self, points: &[DVec3], run: [usize; 2]) -> Aabb {
        let (aabb, tangents) = if run[1] - run[0] == 1 {
            let sides = points[(3 * run[0]).saturating_sub(1)..=3 * run[1]].windows(2).map(|ends| ends[1] - ends[0]);
            (Aabb::from_points(points[3 * run[0]..][..4].iter().copied()), Aabb::from_points(sides))
        } else {
            let [first, second] = halves(run);
            self.runs[first[1]] = run.map(|span| span as u32);
            let aabb = self.refit_run(points, first).union(&self.refit_run(points, second));
            (aabb, self.tangents(first).union(self.tangents(second)))
        };
        (self.boxes[Self::slot(run)], self.tangents[Self::slot(run)]) = (aabb, tangents);
        aabb
    }

    /// The corners that a span answers for: the one at its start, and for the last span the cable's end.
    #[inline]
    pub fn corners_of(&self, span: usize) -> impl Iterator<Item = usize> + Clone {
        (span..span + 1 + usize::from(span + 1 == self.runs.len())).filter(|&joint| self.corners[joint])
    }

    /// The node of a run.
    pub fn item(&self, run: [usize; 2]) -> Item {
        match run[1] - run[0] {
            1 if self.corners_of(run[0]).next().is_some() => Item::Whole(run[0]),
            1 => Item::Part(run[0], 1),
            _ => Item::Run(halves(run)[0][1]),
        }
    }

    pub fn memory(&self) -> usize {
        size_of_val(&self.runs[..]) + 2 * size_of_val(&self.boxes[..]) + self.corners.len()
    }
}
