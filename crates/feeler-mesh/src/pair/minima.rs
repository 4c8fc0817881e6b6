//! The candidates for a contact: pairs of elements whose planes, lines or points have a common normal within both.
//!
//! Each vertex and edge is named by one triangle, so each pair comes up once. Parallel faces and edges need no case of
//! their own: the border of a region of equal gaps is made of these same pairs.

use super::MeshPair;
use crate::lanes::bits;
use crate::nearest::{NEXT, sound_normal};
use crate::shape::element::{Element, snap};
use crate::thresholds::{HUB, LIKELY_ROUND_OFF, NO_DIRECTION, PARALLEL_EDGES};
use crate::topology::next_corner;
use feeler_contact::ContactKind;
use feeler_contact::backend::{FLAT_SLOPE, Minimum, Request, Star, Tolerances};
use feeler_geom::{DVec3, Frame};

/// Two points with a common normal.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// The elements that were tried.
    pub elements: [Element; 2],
    /// The least elements that hold the points.
    pub least: [Element; 2],
    pub points: [DVec3; 2],
    /// From A to B.
    pub normal: DVec3,
    pub gap: f64,
}

/// Solves pairs of elements in closed form, and adds those that are contacts to the findings, for the tracker to merge.
///
/// It does not go through the common collector, which would build two pieces and two stars for each of the many pairs
/// that two triangles name. Here a look at the neighbouring vertices settles all but the level ones, and those go to the
/// common judge.
pub(super) struct ElementSolver<'a> {
    pub pair: &'a MeshPair<'a>,
    pub stars: &'a mut [Star; 2],
    pub minima: &'a mut Vec<Minimum>,
    /// The least and the greatest gap that is wanted.
    pub gaps: [f64; 2],
    pub tolerances: Tolerances,
    pub frame: Frame,
    /// Whether both meshes are the same one, so that elements with a common vertex do not count.
    pub itself: bool,
    /// No minimum is added beyond this number.
    pub room: usize,
}

impl<'a> ElementSolver<'a> {
    pub fn new(
        pair: &'a MeshPair<'a>,
        request: &Request,
        stars: &'a mut [Star; 2],
        minima: &'a mut Vec<Minimum>,
    ) -> Self {
        let size = 2.0 * pair.meshes[0].mesh.tree.unit.min(pair.meshes[1].mesh.tree.unit);
        Self {
            pair,
            stars,
            minima,
            gaps: [-request.depth - pair.tolerance, request.cutoff.unwrap_or(0.0).max(pair.tolerance)],
            tolerances: Tolerances::new(LIKELY_ROUND_OFF * pair.round_off, size, request.angle),
            frame: pair.b_in_a.into(),
            itself: false,
            room: usize::MAX,
        }
    }

    /// Tries all pairs of the elements that two triangles name.
    pub fn triangles(&mut self, triangles: [u32; 2]) {
        let pair = self.pair;
        let owned = [0, 1].map(|k| pair.meshes[k].mesh.surface.owned(triangles[k]));
        let corners = [pair.corners(0, triangles[0]), pair.corners(1, triangles[1])];
        let corner = |mesh: usize, k: usize| 3 * triangles[mesh] + k as u32;
        let ends = |mesh: usize, k: usize| [corners[mesh][k], corners[mesh][NEXT[k]]];

        // A vertex of either against the face and the edges of the other.
        for (own, other) in [(0, 1), (1, 0)] {
            for i in bits(owned[own] & 7) {
                let vertex = (corner(own, i), corners[own][i]);
                if owned[other] & 1 << 6 != 0 {
                    self.vertex_and_face(own, vertex, (triangles[other], &corners[other]));
                }
                for j in bits(owned[other] >> 3 & 7) {
                    self.vertex_and_edge(own, vertex, (corner(other, j), ends(other, j)));
                }
            }
        }

        // Like against like.
        for (i, j) in bits(owned[0] & 7).flat_map(|i| bits(owned[1] & 7).map(move |j| (i, j))) {
            self.apart(
                [Element::Vertex(corner(0, i)), Element::Vertex(corner(1, j))],
                [corners[0][i], corners[1][j]],
                DVec3::ZERO,
            );
        }
        for (i, j) in bits(owned[0] >> 3 & 7).flat_map(|i| bits(owned[1] >> 3 & 7).map(move |j| (i, j))) {
            self.edges([corner(0, i), corner(1, j)], [ends(0, i), ends(1, j)]);
        }
    }

    /// Tries one pair of elements, and says what kind of contact it is.
    pub fn elements(&mut self, elements: [Element; 2]) -> Option<ContactKind> {
        self.named([0, 1].map(|k| self.pair.meshes[k].mesh.surface.owner(elements[k])))
    }

    /// The same for elements under the names that their owners give them.
    #[inline]
    pub fn named(&mut self, elements: [Element; 2]) -> Option<ContactKind> {
        let pair = self.pair;
        let ends = |mesh: usize, side: u32| [pair.point(mesh, side), pair.point(mesh, next_corner(side))];
        let own = usize::from(!matches!(elements[0], Element::Vertex(_)));
        match (elements[own], elements[1 - own]) {
            (Element::Vertex(a), Element::Vertex(b)) => {
                self.apart(elements, [pair.point(0, a), pair.point(1, b)], DVec3::ZERO)
            }
            (Element::Vertex(at), Element::Edge(side)) => {
                self.vertex_and_edge(own, (at, pair.point(own, at)), (side, ends(1 - own, side)))
            }
            (Element::Vertex(at), Element::Face(face)) => {
                self.vertex_and_face(own, (at, pair.point(own, at)), (face, &pair.corners(1 - own, face)))
            }
            (Element::Edge(b), Element::Edge(a)) => self.edges([a, b], [ends(0, a), ends(1, b)]),
            _ => None,
        }
    }

    #[inline(always)]
    fn is_wanted(&self, distance_sq: f64) -> bool {
        distance_sq <= self.gaps[1].max(-self.gaps[0]).powi(2)
    }

    /// The vertex is of mesh `own`.
    #[inline]
    fn vertex_and_face(
        &mut self,
        own: usize,
        (corner, point): (u32, DVec3),
        (face, corners): (u32, &[DVec3; 3]),
    ) -> Option<ContactKind> {
        let normal = sound_normal(corners).try_normalize()?;
        let height = normal.dot(point - corners[0]);
        if !self.is_wanted(height * height) {
            return None;
        }

        // The foot must be on the face. Well within it, only the vertex has a cone to check.
        let foot = point - normal * height;
        let border = snap(face, corners, normal, foot, self.pair.tolerance)?;
        let elements = ordered(own, Element::Vertex(corner), Element::Face(face));
        let candidate = Candidate {
            elements,
            least: elements,
            points: ordered(own, point, foot),
            normal: if own == 0 { -normal } else { normal },
            gap: height,
        };
        if border == Element::Face(face) {
            return self.either_way(candidate);
        }

        // Over a hub, one of the faces that share its plane speaks for them all.
        let (surface, least) =
            (&self.pair.meshes[1 - own].mesh.surface, snap(face, corners, normal, foot, self.pair.round_off));
        if let Some(Element::Vertex(hub)) = least
            && let star @ [first, ..] = surface.star(surface.at(hub))
            && star.len() > HUB
            && first / 3 != face
            && sound_normal(&self.pair.corners(1 - own, first / 3)).normalize_or_zero().distance(normal) <= FLAT_SLOPE
            && surface.is_proper(first / 3)
        {
            return None;
        }

        // On the border it is flush in a corner, or must pass as a point of that edge or vertex.
        self.flush(candidate, ordered(own, None, Some(border))).or_else(|| {
            self.either_way(Candidate { least: ordered(own, Element::Vertex(corner), least?), ..candidate })
        })
    }

    #[inline]
    fn vertex_and_edge(
        &mut self,
        own: usize,
        (corner, point): (u32, DVec3),
        (side, [from, to]): (u32, [DVec3; 2]),
    ) -> Option<ContactKind> {
        let along = to - from;
        let (share, length_sq) = ((point - from).dot(along), along.length_squared());
        if share <= 0.0 || share >= length_sq {
            return None;
        }
        let foot = from + along * (share / length_sq);
        self.apart(ordered(own, Element::Vertex(corner), Element::Edge(side)), ordered(own, point, foot), along)
    }

    /// A vertex and a vertex, or an edge that runs `along`. Their normal is the line between the points.
    #[inline]
    fn apart(&mut self, elements: [Element; 2], points: [DVec3; 2], along: DVec3) -> Option<ContactKind> {
        let way = points[1] - points[0];
        if !self.is_wanted(way.length_squared()) {
            return None;
        }
        let distance = way.length();
        if distance <= NO_DIRECTION * self.pair.round_off {
            return self.meeting(elements, points, along);
        }
        self.either_way(Candidate { elements, least: elements, points, normal: way / distance, gap: distance })
    }

    /// Where two sharp elements meet, takes the direction midway between those in which they point.
    #[cold]
    fn meeting(&mut self, elements: [Element; 2], points: [DVec3; 2], along: DVec3) -> Option<ContactKind> {
        let (pair, along) = (self.pair, along.normalize_or_zero());
        let pointing = |mesh: usize| {
            let mut sum = DVec3::ZERO;
            pair.meshes[mesh].mesh.surface.all_around(elements[mesh], |corner| {
                sum += (points[mesh] - pair.point(mesh, corner)).reject_from_normalized(along).normalize_or_zero();
                true
            });
            sum.normalize_or_zero()
        };
        let normal = (pointing(0) - pointing(1)).try_normalize()?;
        let candidate = Candidate { elements, least: elements, points, normal, gap: normal.dot(points[1] - points[0]) };
        self.verify(&candidate)
    }

    #[inline]
    fn edges(&mut self, sides: [u32; 2], [[p, q], [r, s]]: [[DVec3; 2]; 2]) -> Option<ContactKind> {
        let (u, v, offset) = (q - p, s - r, r - p);
        let normal = u.cross(v);
        let normal_sq = normal.length_squared();
        let (length_sq, tolerance) = ([u.length_squared(), v.length_squared()], self.pair.tolerance);
        if normal_sq <= PARALLEL_EDGES * length_sq[0] * length_sq[1] {
            return None;
        }

        // Whether a share of edge `k` is short of its ends, or within the tolerance beyond them.
        let is_on =
            |k: usize, share: f64| ((share - 0.5).abs() - 0.5).max(0.0).powi(2) * length_sq[k] <= tolerance * tolerance;
        let first = offset.cross(v).dot(normal) / normal_sq;
        if !is_on(0, first) {
            return None;
        }
        let on_a = p + u * first;
        let (shares, normal) = ([first, (on_a - r).dot(v) / length_sq[1]], normal / normal_sq.sqrt());
        let gap = normal.dot(offset);
        if !(is_on(1, shares[1]) && self.is_wanted(gap * gap)) {
            return None;
        }

        // At an end they may be flush in a corner. Otherwise the end has a pair of its own.
        let elements = sides.map(Element::Edge);
        let candidate = Candidate { elements, least: elements, points: [on_a, r + v * shares[1]], normal, gap };
        let end = |k: usize| {
            let (corner, share) =
                if shares[k] < 0.5 { (sides[k], shares[k]) } else { (next_corner(sides[k]), 1.0 - shares[k]) };
            (share * share * length_sq[k] <= tolerance * tolerance).then_some(Element::Vertex(corner))
        };
        let (ends, within) = ([end(0), end(1)], shares.iter().all(|&share| share > 0.0 && share < 1.0));
        let cornered = (ends != [None; 2]).then(|| self.flush(candidate, ends)).flatten();
        cornered.or_else(|| within.then(|| self.either_way(candidate))?)
    }

    /// Tries the normal that makes the gap positive, and then its opposite.
    #[inline]
    fn either_way(&mut self, mut candidate: Candidate) -> Option<ContactKind> {
        let sign = 1f64.copysign(candidate.gap);
        (candidate.normal, candidate.gap) = (candidate.normal * sign, candidate.gap * sign);
        if let kind @ Some(_) = (candidate.gap <= self.gaps[1]).then(|| self.verify(&candidate)).flatten() {
            return kind;
        }
        (candidate.normal, candidate.gap) = (-candidate.normal, -candidate.gap);
        (candidate.gap >= self.gaps[0]).then(|| self.verify(&candidate)).flatten()
    }
}

/// A's first, given that of mesh `own` and the other's.
#[inline(always)]
fn ordered<T>(own: usize, first: T, second: T) -> [T; 2] {
    if own == 0 { [first, second] } else { [second, first] }
}
