//! The last stage of a query: from what the solvers have found to the contacts that are reported.
//!
//! | step | what it does | where |
//! |---|---|---|
//! | verify | checks each pair of points against the trims, the normal cones and the curvatures | [`verify`], [`judge`]; [`creases`] and [`rings`] for two special cases |
//! | | tells touching from overlapping where boundaries meet | [`meetings`] |
//! | collect | keeps the minima and the nearest pair of two bodies | [`collector`] |
//! | merge | drops duplicates, and spans each line or area of minima by a few points | [`merge`], [`span`] |
//! | reduce | thins the contacts under an accuracy or a limit | [`reduce`] |
//! | number | carries ids over from the last frame | [`ids`] |
//!
//! The first steps run after each solver, since a nearer pair of points shortens the search. [`Manifold::build`] runs the
//! last three once, for the minima of all parts and of every engine alike.

pub(crate) mod collector;
pub(crate) mod creases;
mod ids;
pub(crate) mod judge;
mod meetings;
mod merge;
mod reduce;
mod rings;
mod span;
pub(crate) mod verify;

use crate::body::Minimum;
use crate::contact::Origin;
use crate::shape::smaller_radius;
use crate::{Contact, Curvature, Query, Shape};
use feeler_geom::{Frame, Pose};

/// A minimum in the world frame, and the parts that it is between.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed {
    pub minimum: Minimum,
    pub parts: [u32; 2],
}

impl Placed {
    #[inline]
    pub fn new(mut minimum: Minimum, parts: [u32; 2], frame: &Frame) -> Self {
        minimum.normal = frame.vector(minimum.normal);
        minimum.points = minimum.points.map(|point| frame.point(point));
        minimum.curvatures = minimum.curvatures.map(|own| Curvature { direction: frame.vector(own.direction), ..own });
        Self { minimum, parts }
    }
}

/// The buffers of the last three steps, and the contacts that the last frame had.
#[derive(Default)]
pub(crate) struct Manifold {
    merging: merge::Merging,
    reduction: reduce::Reduction,
    pub ids: ids::Ids,
}

impl Manifold {
    /// Makes room for so many minima, of which so many contacts remain.
    pub fn reserve(&mut self, minima: usize, contacts: usize) {
        self.merging.reserve(minima);
        self.reduction.reserve(2 * contacts);
        self.ids.reserve(contacts);
    }

    /// Replaces `contacts` by those that the minima stand for, nearest first.
    pub fn build(
        &mut self,
        minima: &mut [Placed],
        shapes: &[Shape; 2],
        poses: [Pose; 2],
        query: &Query,
        contacts: &mut Vec<Contact>,
    ) {
        // Each minimum is kept once, and each region is spanned.
        let mut order = self.merging.run(minima, query);

        // If the query asks for it, fewer contacts speak for those.
        self.reduction.heirs.clear();
        if order.len() > query.max_contacts || (query.accuracy > 0.0 && !order.is_empty()) {
            let before = reduce::Before { ids: &self.ids, pose_a: poses[0] };
            order = self.reduction.run(minima, order, query, smaller_radius(shapes), before);
        }

        let ([a, b], frames, margin) = (shapes, poses.map(Frame::from), query.margins[0] + query.margins[1]);
        contacts.clear();
        for &index in order {
            let Placed { minimum, parts } = &minima[index as usize];
            contacts.push(Contact {
                id: 0,
                gap: minimum.gap - margin,
                kind: minimum.kind,
                normal: minimum.normal,
                point_a: minimum.points[0],
                point_b: minimum.points[1],
                local_a: frames[0].local_point(minimum.points[0]),
                local_b: frames[1].local_point(minimum.points[1]),
                feature_a: a.feature(parts[0], minimum.sites[0]),
                feature_b: b.feature(parts[1], minimum.sites[1]),
                curvature_a: minimum.curvatures[0],
                curvature_b: minimum.curvatures[1],
                origin: Origin {
                    shapes: [a.lineage(), b.lineage()],
                    poses,
                    leaves: minimum.leaves,
                    sample: minimum.sample,
                    region: minimum.region,
                },
            });
        }
        debug_assert!(contacts.is_sorted_by_key(|contact| contact.gap), "the nearest contact comes first");

        self.ids.assign(contacts, &self.reduction.heirs, poses, shapes);
    }
}
