//! Best-first branch and bound for the distance between the skins of two assemblies.
//!
//! All is in the frame of the first. A pair of nodes is dropped once planes between their enclosures are far enough
//! apart. Otherwise the nearest points of the enclosures are moved onto the bodies, which gives an upper bound, and the
//! node whose point that set back more is split.

use crate::assembly::{Assembly, Element, Skin};
use crate::cells::{Cells, PatchCell};
use crate::separation::{Separation, farthest, separate};
use crate::thresholds::{BOX_SLACK, MAX_KEPT_CELLS, MAX_NEW_CELLS, MAX_OPEN, ROUGH_SHARE, ROUND_OFF, TRIMMED_SLACK};
use crate::tree::{Below, Tree};
use feeler_convex::{Convex, SupportMap};
use feeler_geom::{Aabb, DVec3, Frame, Pose};
use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// What a search is to establish.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// The distance to prove, or infinity to find it.
    pub claim: f64,
    /// The search ends with a lower bound within this of the claim, or within half of it of a pair of points.
    pub width: f64,
    /// The most pairs to test.
    pub budget: u64,
}

/// What is known of the distance between two skins. Whether one body is buried in the other is not looked at.
#[derive(Clone, Copy, Debug)]
pub struct Bracket {
    /// No two points are nearer.
    pub lower: f64,
    /// The distance between `points`, or infinity if no pair came up.
    pub upper: f64,
    /// A point of each body, in the frame of the first.
    pub points: [DVec3; 2],
    /// Whether the goal was reached.
    pub closed: bool,
    /// How many pairs were tested.
    pub tests: u64,
}

/// Brackets the distance between the skins of `a` and `b`.
pub fn bracket(cells: &mut Cells, a: &Assembly, b: &Assembly, b_in_a: Pose, goal: Goal) -> Bracket {
    if cells.count() > MAX_KEPT_CELLS {
        *cells = Cells::default();
    }
    let most_cells = cells.count() + MAX_NEW_CELLS;
    let mut search = BranchAndBound {
        cells,
        assemblies: [a, b],
        frames: [Frame::IDENTITY, b_in_a.into()],
        goal,
        round_off: ROUND_OFF * (a.magnitude + b.magnitude + b_in_a.translation().length()),
        open: BinaryHeap::new(),
        found: Bracket {
            lower: f64::INFINITY,
            upper: f64::INFINITY,
            points: [DVec3::ZERO; 2],
            closed: false,
            tests: 0,
        },
    };
    if let [Some(first), Some(second)] = [0, 1].map(|side| search.group(side, Tree::ROOT)) {
        let between = b_in_a.transform_point(b.aabb().center()) - a.aabb().center();
        search.visit([first, second], between.normalize_or(DVec3::X), 0.0);
    }

    // The pair with the least bound comes first, so the first that is far enough ends the search.
    while let Some(pair) = search.open.pop() {
        let is_spent =
            search.found.tests >= goal.budget || search.cells.count() > most_cells || search.open.len() > MAX_OPEN;
        if pair.lower >= search.target() || is_spent {
            search.set_aside(pair.lower);
            break;
        }
        search.split(&pair);
    }
    let Bracket { lower, upper, .. } = search.found;
    Bracket { lower: lower.min(upper), closed: lower >= search.target(), ..search.found }
}

/// A part of an assembly.
#[derive(Clone, Copy)]
struct BoundedSet {
    /// The index of the placed body. It means nothing for a group.
    part: u32,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    /// An inner node of the assembly's tree, and one of the skin's.
    Group(u32),
    Branch(u32),
    Triangle(u32),
    Convex,
    Span(u32),
    Patch(u32),
}

/// A pair that is still to be split.
struct Pair {
    lower: f64,
    /// How near its points were. Of pairs whose enclosures meet, the nearest goes first.
    upper: f64,
    nodes: [BoundedSet; 2],
    direction: DVec3,
    /// Which node to split, and across which parameter if it is a patch.
    side: u8,
    axis: u8,
}

impl Ord for Pair {
    fn cmp(&self, other: &Self) -> Ordering {
        other.lower.total_cmp(&self.lower).then(other.upper.total_cmp(&self.upper))
    }
}

impl PartialOrd for Pair {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Pair {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Pair {}

/// A convex set in the frame of a body.
#[derive(Clone, Copy)]
enum Hull<'a> {
    Box(&'a Aabb),
    Points(&'a [DVec3]),
    Convex(&'a Convex),
}

/// A node, ready to be measured. All within `margin` of the hull holds the core of the body there.
struct Enclosure<'a> {
    kind: Kind,
    skin: &'a Skin,
    frame: Frame,
    hull: Hull<'a>,
    margin: f64,
    radius: f64,
    patch: Option<&'a PatchCell>,
    is_trimmed: bool,
}

impl Enclosure<'_> {
    #[inline]
    fn support(&self, direction: DVec3) -> DVec3 {
        let direction = self.frame.local_vector(direction);
        self.frame.point(match self.hull {
            Hull::Box(aabb) => DVec3::select(direction.cmpgt(DVec3::ZERO), aabb.max, aabb.min),
            Hull::Points(points) => farthest(points, direction),
            Hull::Convex(convex) => convex.support(direction),
        })
    }

    /// Takes the set that leaves out what is trimmed off, and says whether that is a change.
    fn trim(&mut self) -> bool {
        let Some(patch) = self.patch.filter(|patch| !patch.is_whole() && !self.is_trimmed) else { return false };
        (self.hull, self.margin, self.is_trimmed) = (Hull::Points(&patch.trimmed), patch.warp, true);
        true
    }

    /// A point of the core near a point of the hull.
    fn foot(&self, cells: &Cells, point: DVec3) -> DVec3 {
        let local = self.frame.local_point(point);
        match self.kind {
            Kind::Triangle(_) | Kind::Convex => point,
            Kind::Span(cell) => self.frame.point(cells.spans[cell as usize].foot(local)),
            Kind::Patch(cell) => self.frame.point(cells.foot(self.skin, cell, local)),
            Kind::Group(_) | Kind::Branch(_) => unreachable!("a box knows no point of the body"),
        }
    }

    /// Whether a foot is farther from its point than the bend of the cell explains, so that the trims are the cause.
    fn is_cut_off(&self, point: DVec3, foot: DVec3) -> bool {
        self.patch.is_some_and(|patch| !patch.is_whole() && point.distance(foot) > 2.0 * (patch.warp + patch.twist()))
    }

    /// A guess at how far the hull stands off the body, for want of a foot.
    fn rough_slack(&self, cells: &Cells) -> f64 {
        match (self.kind, self.hull, self.patch) {
            (_, Hull::Box(aabb), _) => BOX_SLACK * aabb.size().length(),
            (Kind::Span(cell), ..) => cells.spans[cell as usize].sag(),
            (.., Some(patch)) if patch.is_whole() => patch.warp + patch.twist(),
            (.., Some(patch)) => patch.warp + TRIMMED_SLACK * patch.lengths().max_element(),
            _ => 0.0,
        }
    }

    fn can_split(&self, cells: &Cells) -> bool {
        match self.kind {
            Kind::Group(_) | Kind::Branch(_) => true,
            Kind::Triangle(_) | Kind::Convex => false,
            Kind::Span(cell) => cells.spans[cell as usize].can_split(),
            Kind::Patch(cell) => cells.patches[cell as usize].can_split(),
        }
    }
}

struct BranchAndBound<'a> {
    cells: &'a mut Cells,
    assemblies: [&'a Assembly; 2],
    frames: [Frame; 2],
    goal: Goal,
    round_off: f64,
    open: BinaryHeap<Pair>,
    /// Its lower bound is that of the pairs which are set aside.
    found: Bracket,
}

/// What the test of a pair has found.
struct Measure {
    lower: f64,
    direction: DVec3,
    /// The distance between a point of each body, and those points.
    feet: Option<(f64, [DVec3; 2])>,
    /// The side and the axis to split, unless the pair is far enough or cannot be split.
    split: Option<(usize, usize)>,
}

impl<'a> BranchAndBound<'a> {
    /// A pair whose lower bound is this much needs no further look.
    fn target(&self) -> f64 {
        (self.goal.claim - self.goal.width).min(self.found.upper - 0.5 * self.goal.width)
    }

    fn set_aside(&mut self, lower: f64) {
        self.found.lower = self.found.lower.min(lower);
    }

    fn skin(&self, side: usize, part: u32) -> &'a Skin {
        &self.assemblies[side].parts[part as usize].0
    }

    /// The node for one of the assembly's tree, unless all of it is trimmed off.
    fn group(&mut self, side: usize, node: u32) -> Option<BoundedSet> {
        match self.assemblies[side].tree.below(node) {
            Below::Nodes(_) => Some(BoundedSet { part: 0, kind: Kind::Group(node) }),
            Below::Item(part) => self.branch(side, part, Tree::ROOT),
        }
    }

    /// The same for one of a skin's tree.
    fn branch(&mut self, side: usize, part: u32, node: u32) -> Option<BoundedSet> {
        let skin = self.skin(side, part);
        let kind = match skin.tree.below(node) {
            Below::Nodes(_) => Kind::Branch(node),
            Below::Item(element) => match skin.elements[element as usize] {
                Element::Triangle(index) => Kind::Triangle(index),
                Element::Convex => Kind::Convex,
                Element::Span(span) => Kind::Span(self.cells.whole_span(skin, span)),
                Element::Tile(..) => Kind::Patch(self.cells.whole_tile(skin, element)?),
            },
        };
        Some(BoundedSet { part, kind })
    }

    fn split(&mut self, pair: &Pair) {
        let side = usize::from(pair.side);
        let BoundedSet { part, kind } = pair.nodes[side];
        let skin = self.skin(side, part);
        let inner = |below| if let Below::Nodes(halves) = below { halves } else { unreachable!("a leaf is no branch") };
        let halves = match kind {
            Kind::Group(node) => inner(self.assemblies[side].tree.below(node)).map(|half| self.group(side, half)),
            Kind::Branch(node) => inner(skin.tree.below(node)).map(|half| self.branch(side, part, half)),
            Kind::Span(cell) => {
                self.cells.span_halves(cell).map(|half| Some(BoundedSet { part, kind: Kind::Span(half) }))
            }
            Kind::Patch(cell) => (self.cells.patch_halves(skin, cell, pair.axis.into()))
                .map(|half| Some(BoundedSet { part, kind: Kind::Patch(half?) })),
            Kind::Triangle(_) | Kind::Convex => unreachable!("what is convex is its own enclosure"),
        };
        for half in halves.into_iter().flatten() {
            let mut nodes = pair.nodes;
            nodes[side] = half;
            self.visit(nodes, pair.direction, pair.lower);
        }
    }

    /// Tests a pair, for which `known` is a lower bound, and keeps it open if it is too near.
    fn visit(&mut self, nodes: [BoundedSet; 2], direction: DVec3, known: f64) {
        self.found.tests += 1;
        let Measure { lower, direction, feet, split } = self.measure(nodes, direction, known);
        let upper = feet.map_or(f64::INFINITY, |feet| feet.0);
        if let Some((upper, points)) = feet.filter(|_| upper < self.found.upper) {
            (self.found.upper, self.found.points) = (upper, points);
        }
        match split.filter(|_| lower < self.target()) {
            Some((side, axis)) => {
                self.open.push(Pair { lower, upper, nodes, direction, side: side as u8, axis: axis as u8 })
            }
            None => self.set_aside(lower),
        }
    }

    fn enclosure(&self, side: usize, BoundedSet { part, kind }: BoundedSet) -> Enclosure<'_> {
        let assembly = self.assemblies[side];
        let (skin, placement) = &assembly.parts[part as usize];
        let mut patch = None;
        let hull = match kind {
            Kind::Group(node) => Hull::Box(assembly.tree.aabb(node)),
            Kind::Branch(node) => Hull::Box(skin.tree.aabb(node)),
            Kind::Triangle(index) => Hull::Points(&skin.sketch.triangles[index as usize].corners),
            Kind::Convex => Hull::Convex(skin.sketch.convex.as_ref().expect("the element was made from it")),
            Kind::Span(cell) => Hull::Points(&self.cells.spans[cell as usize].hull),
            Kind::Patch(cell) => Hull::Points(&patch.insert(&self.cells.patches[cell as usize]).hull),
        };
        let (frame, radius) = match kind {
            Kind::Group(_) => (self.frames[side], 0.0),
            _ => (self.frames[side].frame(placement), skin.sketch.radius),
        };
        let mut enclosure = Enclosure { kind, skin, frame, hull, margin: 0.0, radius, patch, is_trimmed: false };

        // On a flat cell the trimmed set needs no margin, so it is never the worse one.
        if patch.is_some_and(|patch| patch.warp <= self.round_off) {
            enclosure.trim();
        }
        enclosure
    }

    fn measure(&self, nodes: [BoundedSet; 2], direction: DVec3, known: f64) -> Measure {
        let (cells, target) = (&*self.cells, self.target());
        let mut sets = [self.enclosure(0, nodes[0]), self.enclosure(1, nodes[1])];
        let can_split = sets.each_ref().map(|set| set.can_split(cells));
        let mut measure = Measure { lower: known, direction, feet: None, split: None };
        loop {
            // Bound the distance between the enclosures. If they cannot be split, that bound is the last word.
            let [a, b] = &sets;
            let allowance = a.margin + a.radius + b.margin + b.radius + self.round_off;
            let enough = target + allowance;
            let rough = if can_split == [false; 2] { 0.0 } else { ROUGH_SHARE };
            let is_settled = |lower: f64, upper: f64| {
                lower >= enough || upper - lower <= (rough * upper.min(enough - upper)).max(0.25 * self.goal.width)
            };
            let Separation { lower, direction, points } =
                separate(|direction| [a.support(direction), b.support(-direction)], measure.direction, is_settled);
            (measure.lower, measure.direction) = (measure.lower.max(lower - allowance), direction);
            if measure.lower >= target {
                return measure;
            }

            // Move the nearest points onto the bodies, and see what that costs each side.
            let has_box = sets.iter().any(|set| matches!(set.hull, Hull::Box(_)));
            let (slacks, is_cut_off) = if has_box {
                (sets.each_ref().map(|set| set.rough_slack(cells)), [false; 2])
            } else {
                let (feet, apart) =
                    ([a.foot(cells, points[0]), b.foot(cells, points[1])], points[0].distance(points[1]));
                measure.feet = Some(rounded(feet, [a.radius, b.radius]));
                (
                    [0, 1].map(|side| feet[side].distance(points[1 - side]) - apart + sets[side].margin),
                    [0, 1].map(|side| sets[side].is_cut_off(points[side], feet[side])),
                )
            };

            // Where the trims are to blame, try again without what they cut off. Each side can do so once.
            if [0, 1].map(|side| is_cut_off[side] && sets[side].trim()).contains(&true) {
                continue;
            }

            let side = usize::from(!can_split[0] || (can_split[1] && slacks[1] > slacks[0]));
            let axis = match sets[side].patch {
                Some(patch) if is_cut_off[side] || (has_box && !patch.is_whole()) => patch.lengths().max_position(),
                Some(patch) => patch.most_bent(sets[side].frame.local_vector(direction)),
                None => 0,
            };
            return Measure { split: can_split[side].then_some((side, axis)), ..measure };
        }
    }
}

/// The distance between two balls, and their nearest points. If they meet, that is one point of both.
fn rounded([a, b]: [DVec3; 2], radii: [f64; 2]) -> (f64, [DVec3; 2]) {
    let (apart, way) = (a.distance(b), (b - a).normalize_or_zero());
    let gap = (apart - radii[0] - radii[1]).max(0.0);
    let on_a = a + way * radii[0].min(apart);
    (gap, [on_a, on_a + way * gap])
}
