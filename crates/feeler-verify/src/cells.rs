//! Cells: halves of halves of the spans and tiles of a skin, each with convex sets that hold it.
//!
//! The hull of a control net comes nearer to its curve or surface with the square of its size. But where the border of
//! a face runs through a cell, that hull also holds what is trimmed off, an error that shrinks only as the size does.
//! Such a cell has a second set. On a bilinear patch, a height is greatest over any region on the region's outline, and
//! along a side of the patch it is linear. So the part of the cell that is in the face lies in the hull of its corners
//! that are in the face and of the edges that pass through it, widened by how far the cell is from bilinear. That is
//! of second order again. The edges stand for the border here, so this set holds to within how far they lie off the face.

use crate::assembly::{Element, Skin};
use crate::net;
use crate::thresholds::{FOOT_STEPS, LEAST_TWIST, MAX_DEPTH, MAX_OVERHANG, SIDEWAYS_SHARE};
use feeler_geom::{Aabb, DVec2, DVec3, Frame};
use feeler_nurbs::BezierCurve;
use std::collections::HashMap;

/// The cells that searches have made so far, in the frames of their bodies. They serve any later search.
#[derive(Default)]
pub struct Cells {
    pub(crate) spans: Vec<SpanCell>,
    pub(crate) patches: Vec<PatchCell>,
    /// By the skin's id and the index of the span or the element. A tile that is trimmed off has no cell.
    whole_spans: HashMap<(u64, u32), u32>,
    whole_tiles: HashMap<(u64, u32), Option<u32>>,
}

pub(crate) struct SpanCell {
    net: BezierCurve,
    pub hull: Vec<DVec3>,
    reach: f64,
    depth: u32,
    halves: Option<[u32; 2]>,
}

pub(crate) struct PatchCell {
    pub face: u32,
    bounds: [DVec2; 2],
    pub hull: Vec<DVec3>,
    /// In turn round `du × dv`.
    pub corners: [DVec3; 4],
    /// How far it is from the bilinear patch through its corners, and how much that offset differs between two points.
    pub warp: f64,
    /// The greatest departure from a straight, even line along u and along v.
    bows: [DVec3; 2],
    /// The cells of edges that may pass through it. Without any, all of it is in the face.
    rims: Vec<u32>,
    /// With rims, the points whose hull holds its part of the face when widened by `warp`.
    pub trimmed: Vec<DVec3>,
    depth: u32,
    /// Across u and across v, once they are made.
    halves: [Option<[Option<u32>; 2]>; 2],
}

impl SpanCell {
    pub fn can_split(&self) -> bool {
        self.hull.len() > 2 && self.depth < MAX_DEPTH
    }

    /// The point of the chord that is nearest to `point`, and its share of the chord.
    fn on_chord(&self, point: DVec3) -> (DVec3, f64) {
        let (start, chord) = (self.hull[0], self.hull[self.hull.len() - 1] - self.hull[0]);
        let share = clamped_ratio((point - start).dot(chord), chord.length_squared(), [0.0, 1.0]);
        (start + chord * share, share)
    }

    /// How far the hull is from the chord.
    pub fn sag(&self) -> f64 {
        self.hull.iter().map(|&point| self.on_chord(point).0.distance(point)).fold(0.0, f64::max)
    }

    /// A point of the curve near `point`. Any point gives a true upper bound, so a few plain steps serve, and the verifier
    /// shares no projection with the fast path.
    pub fn foot(&self, point: DVec3) -> DVec3 {
        let (on_chord, mut t) = self.on_chord(point);
        if self.hull.len() == 2 {
            return on_chord;
        }
        for _ in 0..FOOT_STEPS {
            let jet = self.net.jet(t);
            t += clamped_ratio((point - jet.point).dot(jet.dt), jet.dt.length_squared(), [-t, 1.0 - t]);
        }
        self.net.jet(t).point
    }
}

/// The quotient within a range that holds zero, which stands in where there is no quotient.
fn clamped_ratio(above: f64, below: f64, [low, high]: [f64; 2]) -> f64 {
    if below > 0.0 { (above / below).max(low).min(high) } else { 0.0 }
}

impl PatchCell {
    pub fn can_split(&self) -> bool {
        self.depth < 2 * MAX_DEPTH
    }

    pub fn is_whole(&self) -> bool {
        self.rims.is_empty()
    }

    /// About how long it is along u and along v.
    pub fn lengths(&self) -> DVec2 {
        let [a, b, c, d] = self.corners;
        let chords = DVec2::new(a.distance(b).max(d.distance(c)), a.distance(d).max(b.distance(c)));
        chords + DVec2::from(self.bows.map(DVec3::length))
    }

    /// How thick the hull of its corners is.
    pub fn twist(&self) -> f64 {
        let [a, b, c, d] = self.corners;
        0.5 * (a - b + c - d).dot((c - a).cross(d - b).normalize_or_zero()).abs()
    }

    /// The parameter whose halving thins the hull most, as seen along a unit direction.
    pub fn most_bent(&self, direction: DVec3) -> usize {
        let bows = DVec2::from(self.bows.map(|bow| bow.dot(direction).abs() + SIDEWAYS_SHARE * bow.length()));
        // Either cut halves a twist, so the longer side takes it. That also settles ties between straight sides.
        let lengths = self.lengths();
        (bows + lengths * (self.twist() / lengths.element_sum() + LEAST_TWIST)).max_position()
    }
}

impl Cells {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.spans.len() + self.patches.len()
    }

    pub(crate) fn whole_span(&mut self, skin: &Skin, span: u32) -> u32 {
        if let Some(&cell) = self.whole_spans.get(&(skin.id, span)) {
            return cell;
        }
        let source = &skin.spans[span as usize];
        let cell = self.add_span(source.net.clone(), source.reach, 0);
        self.whole_spans.insert((skin.id, span), cell);
        cell
    }

    pub(crate) fn span_halves(&mut self, cell: u32) -> [u32; 2] {
        let whole = &self.spans[cell as usize];
        if let Some(halves) = whole.halves {
            return halves;
        }
        let (nets, reach, depth) =
            ([[0.0, 0.5], [0.5, 1.0]].map(|half| whole.net.part(half)), whole.reach, whole.depth);
        let halves = nets.map(|net| self.add_span(net, reach, depth + 1));
        *self.spans[cell as usize].halves.insert(halves)
    }

    fn add_span(&mut self, net: BezierCurve, reach: f64, depth: u32) -> u32 {
        self.spans.push(SpanCell { hull: net.hull().collect(), net, reach, depth, halves: None });
        self.spans.len() as u32 - 1
    }

    /// The cell of an element that is a tile, unless it is trimmed off.
    pub(crate) fn whole_tile(&mut self, skin: &Skin, element: u32) -> Option<u32> {
        if let Some(&cell) = self.whole_tiles.get(&(skin.id, element)) {
            return cell;
        }
        let Element::Tile(index, bounds) = skin.elements[element as usize] else { unreachable!("it is a tile") };
        let face = &skin.sketch.faces[index as usize];
        let aabb = Aabb::from_points(net::patch(&face.surface, bounds).hull());
        let spans = face.edges.iter().flat_map(|&edge| skin.edges[edge].clone());
        let near = spans.filter(|&span| skin.spans[span as usize].aabb.distance(&aabb) == 0.0);
        let rims = near.map(|span| self.whole_span(skin, span)).collect();
        let cell = self.add_patch(skin, index, bounds, Some(rims), 0);
        self.whole_tiles.insert((skin.id, element), cell);
        cell
    }

    /// The two parts on either side of the middle of one parameter, but for those that are trimmed off.
    pub(crate) fn patch_halves(&mut self, skin: &Skin, cell: u32, axis: usize) -> [Option<u32>; 2] {
        let whole = &self.patches[cell as usize];
        if let Some(halves) = whole.halves[axis] {
            return halves;
        }
        let (face, bounds, depth) = (whole.face, whole.bounds, whole.depth);
        let rims = (!whole.is_whole()).then(|| whole.rims.clone());
        let halves = [1, 0].map(|moved| {
            let mut half = bounds;
            half[moved][axis] = bounds[0][axis].midpoint(bounds[1][axis]);
            self.add_patch(skin, face, half, rims.clone(), depth + 1)
        });
        *self.patches[cell as usize].halves[axis].insert(halves)
    }

    /// `rims` holds all of the border that may pass through the cell, unless the cell is known to be in the face.
    fn add_patch(
        &mut self,
        skin: &Skin,
        index: u32,
        bounds: [DVec2; 2],
        rims: Option<Vec<u32>>,
        depth: u32,
    ) -> Option<u32> {
        let face = &skin.sketch.faces[index as usize];
        let net = net::patch(&face.surface, bounds);
        let hull: Vec<DVec3> = net.hull().collect();
        let [rows, columns] = net.orders();
        let corners = [0, (rows - 1) * columns, rows * columns - 1, columns - 1].map(|place| hull[place]);

        // A cell that no edge passes through is all in the face, or all out of it.
        let is_known = rims.is_none();
        let rims = rims.map_or_else(Vec::new, |rims| self.passing_through(rims, &hull, corners));
        let [low, high] = bounds;
        let middle = low.midpoint(high);
        if !is_known && rims.is_empty() && (face.trim)(middle, face.surface.jet(middle).point) == Some(false) {
            return None;
        }

        let mut trimmed: Vec<DVec3> = Vec::new();
        if !rims.is_empty() {
            let places = [low, low.with_x(high.x), high, low.with_y(high.y)].into_iter().zip(corners);
            trimmed.extend(places.filter(|&(uv, point)| (face.trim)(uv, point) == Some(true)).map(|place| place.1));
            trimmed.extend(rims.iter().flat_map(|&rim| &self.spans[rim as usize].hull));
            trimmed.dedup();
        }

        // The offsets are zero at the corners, so the diagonal of their box bounds each, and each difference of two.
        let offsets = net::deviation(&net, [[corners[0], corners[3]], [corners[1], corners[2]]]);
        let warp = Aabb::from_points(offsets.iter().copied()).size().length();
        let bows = [
            bow(&offsets, [rows + 1, columns + 1], [columns + 1, 1]),
            bow(&offsets, [columns + 1, rows + 1], [1, columns + 1]),
        ];
        self.patches.push(PatchCell {
            face: index,
            bounds,
            hull,
            corners,
            warp,
            bows,
            rims,
            trimmed,
            depth,
            halves: [None; 2],
        });
        Some(self.patches.len() as u32 - 1)
    }

    /// The parts of these edges that come within their reach of a box round the hull, cut to about its size.
    fn passing_through(&mut self, mut open: Vec<u32>, hull: &[DVec3], [a, b, c, d]: [DVec3; 4]) -> Vec<u32> {
        let (along_u, along_v) = (b - a + c - d, d - a + c - b);
        let longer = if along_u.length_squared() > along_v.length_squared() { along_u } else { along_v };
        let frame = Frame::from_z_and_x(a, along_u.cross(along_v).normalize_or(DVec3::Z), longer);
        let in_frame = |points: &[DVec3]| Aabb::from_points(points.iter().map(|&point| frame.local_point(point)));
        let own = in_frame(hull);

        let mut rims = Vec::new();
        while let Some(rim) = open.pop() {
            let span = &self.spans[rim as usize];
            let its = in_frame(&span.hull);
            if (its.min - own.max).max(own.min - its.max).max_element() > span.reach {
                continue;
            }
            let overhang = (own.min - its.min).max(its.max - own.max) - 2.0 * span.reach;
            if overhang.truncate().cmpgt(MAX_OVERHANG * own.size().truncate()).any() && span.depth < MAX_DEPTH {
                open.extend(self.span_halves(rim));
            } else {
                rims.push(rim);
            }
        }
        rims
    }

    /// A point of the face near `point`: in the cell, or on an edge that passes through it. See [`SpanCell::foot`].
    pub(crate) fn foot(&self, skin: &Skin, cell: u32, point: DVec3) -> DVec3 {
        let cell = &self.patches[cell as usize];
        let (face, [low, high]) = (&skin.sketch.faces[cell.face as usize], cell.bounds);
        let mut uv = low.midpoint(high);
        let mut jet = face.surface.jet(uv);
        for _ in 0..FOOT_STEPS {
            // The step in u allows for that in v. The step in v then makes up for what was clamped off it.
            let offset = point - jet.point;
            let across = if jet.dv == DVec3::ZERO { jet.du } else { jet.du.reject_from(jet.dv) };
            let in_u = clamped_ratio(offset.dot(across), across.length_squared(), [low.x - uv.x, high.x - uv.x]);
            let rest = offset - jet.du * in_u;
            let in_v = clamped_ratio(rest.dot(jet.dv), jet.dv.length_squared(), [low.y - uv.y, high.y - uv.y]);
            uv += DVec2::new(in_u, in_v);
            jet = face.surface.jet(uv);
        }

        let rims = cell.rims.iter().map(|&rim| &self.spans[rim as usize]);
        let chords = rims.map(|rim| (rim.on_chord(point).0.distance_squared(point), rim));
        let Some((_, nearest)) = chords.min_by(|a, b| a.0.total_cmp(&b.0)) else { return jet.point };
        let on_rim = nearest.foot(point);
        let is_nearer = jet.point.distance_squared(point) < on_rim.distance_squared(point);
        if is_nearer && (face.trim)(uv, jet.point) == Some(true) { jet.point } else { on_rim }
    }
}

/// The greatest departure of a line of a net from even steps between its ends. There are `lines` lines of `count`
/// points, and the strides are those from point to point and from line to line.
fn bow(net: &[DVec3], [count, lines]: [usize; 2], [along, across]: [usize; 2]) -> DVec3 {
    let mut greatest = DVec3::ZERO;
    for line in 0..lines {
        let at = |step: usize| net[line * across + step * along];
        for step in 1..count - 1 {
            let departure = at(step) - at(0).lerp(at(count - 1), step as f64 / (count - 1) as f64);
            if departure.length_squared() > greatest.length_squared() {
                greatest = departure;
            }
        }
    }
    greatest
}
