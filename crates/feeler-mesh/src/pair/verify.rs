//! Whether a candidate is a contact: whether its normal lies in the normal cones of both its points.

use super::descent::Closest;
use super::minima::{Candidate, ElementSolver};
use crate::nearest::sound_normal;
use crate::shape::element::Element;
use crate::shape::star::upward;
use crate::thresholds::{CLEAR_SLOPE, MAX_SLOPE_ERROR, SAME_GAP};
use crate::topology::{Role, next_corner};
use feeler_contact::backend::{Judgement, Minimum, Tolerances, curvature, judge};
use feeler_contact::{ContactKind, Curvature};
use feeler_geom::DVec3;

/// How a normal stands to the cone of an element.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// Everything round the element clearly falls away.
    Clear,
    Doubtful,
    Outside,
}

fn is_vertex(element: Element) -> bool {
    matches!(element, Element::Vertex(_))
}

impl ElementSolver<'_> {
    /// A cheap first look, in the mesh's own frame, at a normal that may miss by the slope `widening`.
    #[inline(always)]
    fn fit(&self, mesh: usize, element: Element, normal: DVec3, widening: f64) -> Fit {
        let (Element::Vertex(corner) | Element::Edge(corner)) = element else { return Fit::Clear };
        let surface = &self.pair.meshes[mesh].mesh.surface;
        let (origin, most_sq, mut fit) = (surface.point(corner), (widening + CLEAR_SLOPE).powi(2), Fit::Clear);
        let within = surface.all_around(element, |other| {
            let way = surface.point(other) - origin;
            let (rise, length_sq) = (way.dot(normal), way.length_squared());
            if rise > 0.0 || rise * rise <= most_sq * length_sq {
                fit = Fit::Doubtful;
            }
            rise <= 0.0 || rise * rise <= most_sq * length_sq
        });
        if within { fit } else { Fit::Outside }
    }

    /// Whether something round an element clearly rises along a normal, which is in the mesh's own frame.
    pub fn leans(&self, mesh: usize, element: Element, normal: DVec3) -> bool {
        self.fit(mesh, element, normal, 0.0) == Fit::Outside
    }

    /// Adds the candidate to the minima if it is a contact.
    #[inline]
    pub fn verify(&mut self, candidate: &Candidate) -> Option<ContactKind> {
        let Candidate { elements, least, normal, gap, .. } = *candidate;
        let normals = [normal, -self.pair.turned_for(1, normal)];

        // A normal that comes from the points alone turns as they move; any other is that of a face or of two edges.
        let free = elements.iter().any(|&element| is_vertex(element))
            && !elements.iter().any(|e| matches!(e, Element::Face(_)));
        if free && gap < -self.pair.tolerance {
            return self.verify_under_crease(candidate, normals);
        }

        // Nearly all candidates fail here, on a neighbouring vertex that rises along the normal.
        let first = self.fit(0, least[0], normals[0], self.tolerances.quasi_slope);
        if first == Fit::Outside {
            return None;
        }
        let fit = first.max(self.fit(1, least[1], normals[1], self.tolerances.quasi_slope));
        if fit == Fit::Outside || (self.itself && self.are_joined(candidate)) {
            return None;
        }
        self.verify_closely(candidate, normals, fit, free)
    }

    #[inline(never)]
    fn verify_closely(
        &mut self,
        candidate: &Candidate,
        normals: [DVec3; 2],
        fit: Fit,
        free: bool,
    ) -> Option<ContactKind> {
        let Candidate { elements, mut least, points, normal, gap } = *candidate;
        let (pair, meshes) = (self.pair, self.pair.meshes.map(|placed| placed.mesh));
        let solid = [0, 1].map(|k| meshes[k].surface.role(least[k].triangle()) == Role::Solid);

        // Two sheets have no inside for a gap to be negative in.
        if gap < -pair.tolerance && solid == [false; 2] {
            return None;
        }

        // Well within both cones and pointing out of both bodies, it is an isolated minimum and needs no stars.
        if fit == Fit::Clear
            && let Some(outward) = self
                .is_outward(0, least[0], points[0], normals[0])
                .zip(self.is_outward(1, least[1], points[1], normals[1]))
        {
            let on_face = least.iter().any(|element| matches!(element, Element::Face(_)));
            let skew = !on_face && !free && {
                let [u, v] = [0, 1].map(|k| self.shape_of(k, least[k], normal).direction);
                u.cross(v).length_squared() > (2.0 * self.tolerances.quasi_slope + CLEAR_SLOPE).powi(2)
            };
            if on_face || free || skew {
                return (outward == (true, true)).then(|| self.push_plain(candidate));
            }
        }

        // Inside a flat region there is nothing that its border does not span.
        let flat = [0, 1].map(|k| meshes[k].is_flat(least[k]));
        let sharp = |k: usize| !flat[k];
        let edges = !elements.iter().any(|&element| is_vertex(element));
        if !(sharp(0) || sharp(1)) || (edges && !(sharp(0) && sharp(1))) {
            return None;
        }

        // Something is level, so the stars must tell the kind of contact.
        for k in 0..2 {
            if flat[k] && !free {
                least[k] = Element::Face(least[k].triangle());
            }
            self.stars[k].clear();
            let own = pair.seen_by(k, points[k]);
            meshes[k].fill_star(least[k], own, &mut self.stars[k]);
            if !self.itself {
                meshes[k].orient_star(least[k], own, normals[k], &mut self.stars[k]);
            }
        }
        let noise = if free { (pair.round_off / gap.abs()).min(MAX_SLOPE_ERROR) } else { 0.0 };
        let tolerances = Tolerances { flat_slope: self.tolerances.flat_slope + noise, ..self.tolerances };
        let judgement = judge([&self.stars[0], &self.stars[1]], &self.frame, normal, gap, &tolerances)?;

        // The angle widens only a sharp vertex over its true foot, or two convex edges.
        if judgement.kind == ContactKind::Quasi {
            let slack = self.stars[0].slack + self.stars[1].slack + tolerances.flat_slope;
            let strict = |k: usize| matches!(least[k], Element::Face(_)) || self.stars[k].miss(normals[k]) <= slack;
            let convex = |k: usize| matches!(least[k], Element::Edge(side) if !meshes[k].is_concave(side));
            let widened = |k: usize| is_vertex(elements[k]) && sharp(k) && strict(1 - k);
            if !(widened(0) || widened(1) || (edges && convex(0) && convex(1))) {
                return None;
            }
        }

        let region = judgement.region.map(|keys| [0, 1].map(|k| meshes[k].region(keys[k])));
        // A slope that was forgiven lets a neighbouring pair of elements pass for the same minimum.
        let slide = 2.0 * (self.stars[0].slack + self.stars[1].slack + tolerances.flat_slope) * gap.abs();
        Some(self.push(candidate, Judgement { region, slide, ..judgement }))
    }

    /// For a normal clearly within the cone of a plain element: whether it points out of the material rather than in.
    #[inline]
    fn is_outward(&self, mesh: usize, element: Element, point: DVec3, normal: DVec3) -> Option<bool> {
        let (body, surface) = (self.pair.meshes[mesh].mesh, &self.pair.meshes[mesh].mesh.surface);
        let facing = |triangle: u32| sound_normal(&surface.corners(triangle)).dot(normal);
        // If all triangles round it agree, so does any weighted sum of their normals.
        let first = facing(element.triangle());
        let agreed = match element {
            Element::Vertex(corner) if surface.on_rim[surface.at(corner) as usize] => false,
            Element::Edge(side) if surface.twin(side).is_none() => false,
            _ => surface.all_around(element, |corner| facing(corner / 3) * first > 0.0),
        };
        // Parts of one mesh that sink into each other keep their contacts, so there the winding decides.
        agreed.then(|| match !self.itself && body.is_folded(element.triangle()) {
            true => body.is_outwards(self.pair.seen_by(mesh, point), normal),
            false => first > 0.0 || surface.role(element.triangle()) != Role::Solid,
        })
    }

    /// A vertex that has sunk under a concave edge or vertex is over neither face. Its depth is still the distance to
    /// the crease, so the contact carries on there.
    #[inline(never)]
    fn verify_under_crease(&mut self, candidate: &Candidate, normals: [DVec3; 2]) -> Option<ContactKind> {
        let Candidate { elements, points, .. } = *candidate;
        let pair = self.pair;

        // One is the tip of its body, and the other is nearest to it from within the material.
        let tip = (0..2).find(|&tip| {
            let crease = 1 - tip;
            is_vertex(elements[tip])
                && pair.meshes[crease].mesh.surface.role(elements[crease].triangle()) == Role::Solid
                && self.fit(crease, elements[crease], -normals[crease], 0.0) != Fit::Outside
                && self.fit(tip, elements[tip], normals[tip], self.tolerances.quasi_slope) != Fit::Outside
        })?;
        if self.itself || (0..2).any(|k| pair.meshes[k].mesh.is_flat(elements[k])) {
            return None;
        }

        // Turned inside out, the crease is a ridge, whose cone must hold the normal.
        for (k, star) in self.stars.iter_mut().enumerate() {
            star.clear();
            pair.meshes[k].mesh.fill_star(elements[k], pair.seen_by(k, points[k]), star);
        }
        self.stars[1 - tip].outward *= -1.0;
        let slack = self.stars[0].slack + self.stars[1].slack + self.tolerances.flat_slope;
        let miss = self.stars[tip].miss(normals[tip]);
        if self.stars[1 - tip].miss(-normals[1 - tip]) > slack || miss > slack + self.tolerances.quasi_slope {
            return None;
        }
        let kind = if miss > slack { ContactKind::Quasi } else { ContactKind::Isolated };
        Some(self.push(candidate, Judgement { kind, ..self.plain(candidate) }))
    }

    /// Whether two elements of one mesh have a common vertex, or meet only because a triangle has no area.
    fn are_joined(&self, candidate: &Candidate) -> bool {
        let (surface, [a, b]) = (&self.pair.meshes[0].mesh.surface, candidate.elements);
        let is_line = |corner: &u32| sound_normal(&surface.corners(corner / 3)) == DVec3::ZERO;
        let at_line = |corner: u32| surface.star(surface.at(corner)).iter().any(is_line);
        a.corners().any(|first| b.corners().any(|second| surface.at(first) == surface.at(second)))
            || (candidate.gap.abs() <= self.pair.tolerance && a.corners().chain(b.corners()).any(at_line))
    }

    fn shape_of(&self, mesh: usize, element: Element, normal: DVec3) -> Curvature {
        match element {
            Element::Vertex(_) => curvature(normal.any_orthonormal_vector(), f64::INFINITY, f64::INFINITY),
            Element::Edge(side) => {
                let along = self.pair.point(mesh, next_corner(side)) - self.pair.point(mesh, side);
                curvature(along.normalize_or(normal.any_orthonormal_vector()), 0.0, f64::INFINITY)
            }
            Element::Face(_) => curvature(normal.any_orthonormal_vector(), 0.0, 0.0),
        }
    }

    fn plain(&self, candidate: &Candidate) -> Judgement {
        let curvatures = [0, 1].map(|k| self.shape_of(k, candidate.least[k], candidate.normal));
        Judgement { kind: ContactKind::Isolated, region: None, curvatures, slide: 0.0 }
    }

    fn push_plain(&mut self, candidate: &Candidate) -> ContactKind {
        self.push(candidate, self.plain(candidate))
    }

    fn push(&mut self, candidate: &Candidate, Judgement { kind, region, curvatures, slide }: Judgement) -> ContactKind {
        let Candidate { elements, points, normal, gap, .. } = *candidate;
        debug_assert!(normal.is_normalized() && gap.is_finite(), "a contact has a unit normal and a gap");
        let mut minimum = Minimum {
            gap,
            kind,
            normal,
            points,
            sites: [0, 1].map(|k| self.pair.site(k, elements[k], points[k])),
            curvatures,
            slop: slide + 2.0 * self.pair.tolerance,
            region,
            sample: 0,
            leaves: elements.map(Element::leaf),
        };

        // Within one mesh, which side is A is arbitrary, and must be the same for copies of one contact.
        if self.itself && upward(normal).dot(normal) < 0.0 {
            minimum.normal = -normal;
            minimum.points.reverse();
            minimum.sites.reverse();
            minimum.curvatures.reverse();
            minimum.leaves.reverse();
            minimum.region.iter_mut().for_each(|region| region.reverse());
        }
        if self.minima.len() < self.room {
            self.minima.push(minimum);
        }
        kind
    }

    /// The nearest pair is a minimum, whatever the cones of a tangled mesh say of it.
    pub fn include(&mut self, closest: &Closest) {
        let (gap, elements) = (closest.distance(), closest.elements());
        let near = |minimum: &Minimum| minimum.gap > 0.0 && minimum.gap <= gap * (1.0 + SAME_GAP) + self.pair.tolerance;
        if gap <= self.gaps[1] && !self.minima.iter().any(near) {
            self.push_plain(&Candidate {
                elements,
                least: elements,
                points: closest.points(),
                normal: closest.direction(),
                gap,
            });
        }
    }
}
