//! Keeps the contacts of a corner that has sunk under a concave edge.
//!
//! Pressed into a floor and a wall at once, a corner is under neither: each of its feet is beyond the trim, inside the
//! body. Both contacts would end just when they are needed. So when penetration is wanted, a canonical face carries on
//! under its concave borders, for as far as the maximum depth.

use super::judge::{Judgement, judge};
use super::verify::Verification;
use crate::body::Minimum;
use crate::boundary::{Located, Scratch};
use crate::inside::depth;
use crate::projection::project;
use crate::star::{Fan, Star};
use crate::thresholds::verification::{CONCAVE, MAX_WIDENING};
use feeler_geom::{DVec2, DVec3, Form};
use feeler_lmd::pieces::{Critical, Face, Geometry};
use std::f64::consts::TAU;

/// A canonical face with its parameters widened by about `depth` all round.
#[inline]
pub(crate) fn widened(geometry: &Geometry, depth: f64) -> Option<Geometry> {
    let (Geometry::Face(face), true) = (geometry, depth > 0.0) else { return None };
    let angle = |radius: f64, axis: usize| {
        (depth / radius.abs()).min(MAX_WIDENING).min(0.5 * (TAU - face.high[axis] + face.low[axis])).max(0.0)
    };
    let more = match face.surface.form {
        Form::Plane => DVec2::splat(depth),
        Form::Cylinder { radius } | Form::Cone { radius, .. } => DVec2::new(angle(radius, 0), depth),
        Form::Sphere { radius } => DVec2::new(angle(radius, 0), angle(radius, 1)),
        // Its samples are spread over its range round the axis, which must stay.
        Form::Torus { minor, .. } => DVec2::new(0.0, angle(minor, 1)),
    };
    Some(Geometry::Face(Face { low: face.low - more, high: face.high + more, ..*face }))
}

impl Verification<'_> {
    /// Takes a critical pair that the trims have refused.
    #[inline]
    pub(super) fn under_crease(&mut self, found: &Critical) {
        let (setup, dimensions) = (self.setup, self.dimensions);
        let wanted = found.normal != DVec3::ZERO && (setup.gaps[0]..=setup.gaps[1]).contains(&found.gap);
        // A curved face that reached a crease would have met both its walls first.
        let host = usize::from(dimensions[1] == 2);
        if setup.gaps[0] < 0.0 && wanted && dimensions[host] == 2 && dimensions[1 - host] < 2 && !self.sheets[host] {
            self.carry_on(found, host);
        }
    }

    fn carry_on(&mut self, found: &Critical, host: usize) -> Option<()> {
        let (setup, guest, leaves) = (self.setup, 1 - host, self.leaves);
        let (tip, normals) = (setup.seen_by(guest, found.points[guest]), setup.outward_normals(found.normal));

        // The tip must be a true point of the guest, with the normal in its cone.
        let on_guest = setup.bodies[guest].locate(leaves[guest], tip, found.parameters[guest])?;
        let star = &mut self.found.stars[guest];
        star.clear();
        setup.bodies[guest].star(leaves[guest], tip, &on_guest, normals[guest], star);
        if star.clearly_misses(normals[guest], &setup.tolerances) {
            return None;
        }

        // The host's face is then judged as if it had no border.
        let on_host = self.at_crease(host, found.points[if found.gap < 0.0 { guest } else { host }], normals[host])?;
        if !self.has_sunk(host, found.points[guest]) {
            return None;
        }
        let stars = [&self.found.stars[0], &self.found.stars[1]];
        let Judgement { kind, region, curvatures, slide } =
            judge(stars, &setup.frames[0], found.normal, found.gap, &setup.tolerances)?;
        let Critical { gap, normal, points, sample, .. } = *found;
        let sites = [0, 1].map(|k| if k == host { on_host.site } else { on_guest.site });
        let slop = slide + 2.0 * (on_host.tolerance + on_guest.tolerance + setup.tolerances.round_off);
        self.found.minima.push(Minimum { gap, kind, normal, points, sites, curvatures, slop, region, sample, leaves });
        Some(())
    }

    /// Whether a tip, in A's frame, is in the host. Over a leaning wall its foot can be under the crease although it is clear,
    /// and beside a fin the far side makes it seem to be inside.
    fn has_sunk(&mut self, host: usize, tip: DVec3) -> bool {
        let (setup, star) = (self.setup, &mut Star::default());
        let side = depth(setup.bodies[host], setup.seen_by(host, tip), -setup.gaps[0], star, &mut self.found.work);
        let side = side.inspect_err(|_| self.found.leave(0.0));
        matches!(side, Ok(Some(side)) if side.distance <= side.tolerance + setup.tolerances.round_off)
    }

    /// If a point, in A's frame, is inside the host and nearest to the border of its face, gives that place, and leaves
    /// the star of the face alone.
    fn at_crease(&mut self, host: usize, point: DVec3, normal: DVec3) -> Option<Located> {
        let (setup, leaf, mut scratch) = (self.setup, self.leaves[host], Scratch::default());
        let (boundary, point) = (setup.bodies[host], setup.seen_by(host, point));
        let Geometry::Face(Face { surface, .. }) = boundary.node(leaf, &mut scratch).piece?.geometry else {
            return None;
        };

        // The nearest point of the host must lie on this face's carrier, and within its trims.
        let nearest = project(boundary, point, -setup.gaps[0], &mut self.found.work);
        let nearest = nearest.inspect_err(|_| self.found.leave(0.0)).ok()??;
        let star = &mut self.found.stars[host];
        if surface.signed_distance(nearest.point).abs() > nearest.located.tolerance + setup.tolerances.round_off {
            return None;
        }
        let located = boundary.locate(leaf, nearest.point, surface.parameters(nearest.point))?;

        // Beyond a convex border the point is outside; and beside a smooth one, another face has the contact.
        star.clear();
        boundary.star(nearest.leaf, nearest.point, &nearest.located, DVec3::ZERO, star);
        let beyond = (point - nearest.point).reject_from_normalized(normal);
        if star.outward.normalize_or_zero().dot(beyond) >= -CONCAVE * beyond.length() {
            return None;
        }

        star.clear();
        boundary.star(leaf, nearest.point, &located, DVec3::ZERO, star);
        let own = *star.fans.iter().max_by(|a, b| a.normal.dot(normal).total_cmp(&b.normal.dot(normal)))?;
        star.clear();
        star.fans.push(Fan { normal, sides: None, ..own });
        star.outward = normal;
        Some(located)
    }
}
