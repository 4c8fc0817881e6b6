//! Two of parry's shapes, and the queries about one pose of them.

use super::Searcher;
use super::patch::{Patch, RimContact};
use super::source::{Extent, Pieces, Region, Source};
use crate::error::Failure;
use crate::thresholds::pair::{BOUND_SLACK, DEPTH, FAR, LEAN, LEAN_STEP, LEAST_SLOPE, POSE_ROUNDINGS, SADDLE};
use feeler_contact::{Aabb, Contact, ContactKind, DVec3, FeatureKind, Gap, Pose, Query, State, Tracker};

pub(crate) struct Pair<'a> {
    pub(super) searcher: &'a Searcher,
    pub(super) sources: [&'a dyn Source; 2],
    pub(super) extents: [Extent; 2],
}

/// A pair of points as parry wants it: each point and each outward normal in the frame of its own shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub id: u64,
    pub gap: f64,
    pub points: [DVec3; 2],
    pub normals: [DVec3; 2],
    pub subshapes: [u32; 2],
    pub footing: Footing,
}

/// What the two points of a contact lie on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Footing {
    /// Planes, straight edges and corners.
    Flat,
    /// One is on a face that curves both ways, as the flank of a thread does.
    Saddle,
    /// Anything else, or it is not known.
    Other,
}

impl Footing {
    fn of(contact: &Contact) -> Self {
        let curvatures = [contact.curvature_a, contact.curvature_b].map(|it| [it.along, it.across]);
        let is_saddle = |&[along, across]: &[f64; 2]| (-along).min(across) > SADDLE * (-along).max(across);
        if !curvatures.as_flattened().iter().any(|curvature| curvature.is_normal()) {
            Self::Flat
        } else if curvatures.iter().any(is_saddle) {
            Self::Saddle
        } else {
            Self::Other
        }
    }
}

impl Touch {
    /// The same with the shapes exchanged.
    pub fn swapped(mut self) -> Self {
        self.points.reverse();
        self.normals.reverse();
        self.subshapes.reverse();
        self
    }
}

/// A pair of patches, ready to be searched.
pub(super) struct Near {
    pub patches: [Patch; 2],
    pub tracker: Tracker,
}

impl Near {
    pub fn new(patches: [Patch; 2]) -> Self {
        // Rapier may run its pairs on several threads itself.
        Self { tracker: Tracker::new(&patches[0].shape, &patches[1].shape, Query::new().parallel(false)), patches }
    }

    /// The witnesses of a gap that was found with the shapes in these poses. Without a normal, those are zero.
    pub fn witnesses(&self, gap: &Gap, normal: Option<DVec3>, poses: [Pose; 2]) -> Touch {
        let (back, normal) = (poses.map(|pose| pose.inverse()), normal.unwrap_or_default());
        let points = [back[0].transform_point(gap.point_a), back[1].transform_point(gap.point_b)];
        let parts = [gap.feature_a.part_index, gap.feature_b.part_index];
        Touch {
            id: 0,
            gap: gap.distance,
            points,
            normals: [back[0].transform_vector(normal), back[1].transform_vector(-normal)],
            subshapes: [0, 1].map(|k| self.patches[k].subshape(parts[k], points[k])),
            footing: Footing::Other,
        }
    }
}

impl<'a> Pair<'a> {
    pub fn new(searcher: &'a Searcher, sources: [&'a dyn Source; 2]) -> Self {
        Self { searcher, sources, extents: sources.map(Source::extent) }
    }

    /// The nearest points, unless the shapes are farther apart than `range`. Where they meet, the gap and the normals
    /// are zero.
    pub fn nearest(&self, second: Pose, range: f64) -> Result<Option<Touch>, Failure> {
        let Some((near, gap)) = self.gap(second, range)? else { return Ok(None) };
        let normal = (gap.point_b - gap.point_a).try_normalize().filter(|_| gap.state == State::Separated);
        Ok(Some(near.witnesses(&gap, normal, [Pose::IDENTITY, second])))
    }

    /// The contact of least gap, unless that is more than `prediction`.
    pub fn contact(&self, second: Pose, prediction: f64) -> Result<Option<Touch>, Failure> {
        let Some((mut near, gap)) = self.gap(second, prediction)? else { return Ok(None) };
        let poses = [Pose::IDENTITY, second];
        let touch = if gap.distance > self.resolution() {
            near.witnesses(&gap, (gap.point_b - gap.point_a).try_normalize(), poses)
        } else {
            self.deepest(&mut near, poses, 2.0 * self.resolution())?
        };
        Ok((touch.gap <= prediction).then_some(touch))
    }

    /// The contact of least gap between shapes that are known to be within `cutoff`.
    pub(super) fn deepest(&self, near: &mut Near, poses: [Pose; 2], cutoff: f64) -> Result<Touch, Failure> {
        let mut touches = Vec::new();
        self.touches(near, poses, self.query(cutoff, 0.0).angle(0.0), false, &mut touches)?;
        touches.into_iter().min_by(|a, b| a.gap.total_cmp(&b.gap)).ok_or(Failure)
    }

    fn gap(&self, second: Pose, range: f64) -> Result<Option<(Near, Gap)>, Failure> {
        let mut range = if range > 0.0 { range.min(FAR) } else { 0.0 };
        if range > self.size() && self.sources.iter().any(|source| source.is_piecewise()) {
            range = range.min(self.upper_bound(second));
        }
        let Some(mut near) = self.near(self.regions(&[second], range))? else { return Ok(None) };
        Ok(near.tracker.gap_within(Pose::IDENTITY, second, range)?.map(|gap| (near, gap)))
    }

    /// As much of a prediction as can hold a contact. A half-space needs a finite one.
    pub(super) fn useful_reach(&self, second: Pose, prediction: f64) -> f64 {
        let boxes = self.extents.iter().filter(|extent| extent.has_box());
        let across: f64 = boxes.map(|extent| extent.aabb.size().length()).sum();
        if prediction > across { prediction.min(across + self.upper_bound(second)) } else { prediction.max(0.0) }
    }

    /// The distance between two points that are found by projecting to and fro, from the middle of the smaller shape.
    fn upper_bound(&self, second: Pose) -> f64 {
        let (poses, small) = ([Pose::IDENTITY, second], self.smaller());
        let onto = |k: usize, point: DVec3| {
            poses[k].transform_point(self.sources[k].nearest(poses[k].inverse().transform_point(point)))
        };
        let on_small = onto(small, onto(1 - small, poses[small].transform_point(self.middle(small))));
        BOUND_SLACK * on_small.distance(onto(1 - small, on_small)) + (BOUND_SLACK - 1.0) * self.size()
    }

    /// The index of the smaller shape.
    pub(super) fn smaller(&self) -> usize {
        usize::from(self.extents[1].size() <= self.extents[0].size() && self.extents[1].has_box())
    }

    pub(super) fn middle(&self, k: usize) -> DVec3 {
        if self.extents[k].has_box() { self.extents[k].aabb.center() } else { DVec3::ZERO }
    }

    /// The diagonal of the smaller box, unless that is a point. It is the scale of every threshold.
    pub(super) fn size(&self) -> f64 {
        let sizes = self.extents.iter().filter(|extent| extent.has_box()).map(|extent| extent.aabb.size().length());
        sizes.filter(|&size| size > 0.0).reduce(f64::min).unwrap_or(1.0)
    }

    /// Gaps that differ by less are the same. It is above the tolerance of a solid, and the rounding of parry's poses.
    pub(super) fn resolution(&self) -> f64 {
        self.least_slope() * self.size()
    }

    /// Directions that differ by less are the same.
    pub(super) fn least_slope(&self) -> f64 {
        (POSE_ROUNDINGS * self.searcher.epsilon).max(LEAST_SLOPE)
    }

    /// How deep the local search is trusted. The far side of a wall gives false contacts only beyond the thickness of
    /// both shapes, so a sheet or a thin floor does not lessen it.
    pub(super) fn depth(&self) -> f64 {
        self.searcher.max_depth.unwrap_or_else(|| {
            let small = self.smaller();
            let mut thicknesses = [small, 1 - small].into_iter().map(|k| self.sources[k].thickness());
            DEPTH * thicknesses.find(|&thickness| thickness > 0.0).unwrap_or(0.0).min(self.size())
        })
    }

    pub(super) fn query(&self, cutoff: f64, depth: f64) -> Query {
        let Searcher { angle, conformal_points, .. } = *self.searcher;
        let query = Query::within(cutoff.clamp(0.0, FAR)).parallel(false);
        query.angle(angle).conformal_points(conformal_points).max_depth(depth)
    }

    /// For each shape, the part of its frame that is within `reach` of the other, as the second takes these poses.
    pub(super) fn regions(&self, seconds: &[Pose], reach: f64) -> [Region; 2] {
        [0, 1].map(|k| {
            let (own, other) = (&self.extents[k], &self.extents[1 - k]);
            let start = if other.planes.is_empty() { Aabb::EMPTY } else { own.aabb };
            let placed = seconds.iter().map(|&pose| other.aabb.transformed(if k == 0 { pose } else { pose.inverse() }));
            Region { aabb: placed.fold(start, |all, aabb| all.union(&aabb)), reach }
        })
    }

    /// What a shape has in a region, if anything.
    pub(super) fn patch(&self, k: usize, region: &Region) -> Result<Option<Patch>, Failure> {
        let (source, cache) = (self.sources[k], &self.searcher.shared.cache);
        if let Some(shape) = source.exact() {
            return Ok(Some(Patch::exact(shape)));
        }
        let mut pieces = Pieces::default();
        if region.aabb.min.is_finite() && region.aabb.max.is_finite() || !source.is_piecewise() {
            source.gather(region, &mut pieces)?;
        }
        if pieces.bodies.is_empty() && pieces.triangles.is_empty() {
            return Ok(None);
        }
        Ok(Some(if source.deforms() { Patch::new(&pieces, false, cache)? } else { cache.patch(&pieces)? }))
    }

    pub(super) fn near(&self, regions: [Region; 2]) -> Result<Option<Near>, Failure> {
        let Some(first) = self.patch(0, &regions[0].widened())? else { return Ok(None) };
        Ok(self.patch(1, &regions[1].widened())?.map(|second| Near::new([first, second])))
    }

    /// Appends the contacts. Only those of manifolds have an angle, and heed the flags that make a shape one-sided.
    pub(super) fn touches(
        &self,
        near: &mut Near,
        poses: [Pose; 2],
        query: Query,
        for_manifold: bool,
        touches: &mut Vec<Touch>,
    ) -> Result<(), Failure> {
        near.tracker.set_query(query);
        let contacts = near.tracker.contacts(poses[0], poses[1])?;
        touches.extend(contacts.iter().filter_map(|contact| self.touch(&near.patches, contact, poses, for_manifold)));
        Ok(())
    }

    fn touch(&self, patches: &[Patch; 2], contact: &Contact, poses: [Pose; 2], for_manifold: bool) -> Option<Touch> {
        let (points, features) = ([contact.local_a, contact.local_b], [&contact.feature_a, &contact.feature_b]);
        let outward = |k: usize, normal: DVec3| poses[k].rotation().conjugate() * if k == 0 { normal } else { -normal };
        let subshapes = [0, 1].map(|k| patches[k].subshape(features[k].part_index, points[k]));

        // Each side may turn the normal, or drop the contact.
        let (mut normal, angle) = (contact.normal, if for_manifold { self.searcher.angle } else { 0.0 });
        for k in (0..2).filter(|&k| self.sources[k].is_piecewise()) {
            let mut own = outward(k, normal);
            if features[k].kind != FeatureKind::Face && !self.sources[k].deforms() {
                own = patches[k].rim_normal(&RimContact {
                    part: features[k].part_index,
                    point: points[k],
                    normal: own,
                    penetrates: contact.gap < 0.0,
                    angle,
                    tolerances: LEAN + if contact.kind == ContactKind::Quasi { angle.sin() } else { 0.0 },
                    step: LEAN_STEP * self.size(),
                })?;
            }
            if for_manifold {
                own = self.sources[k].admitted(subshapes[k], own)?;
            }
            normal = poses[k].transform_vector(if k == 0 { own } else { -own });
        }

        // A normal that has been turned makes no contact nearer or deeper.
        let gap = contact.gap.max(contact.gap * normal.dot(contact.normal));
        let normals = [0, 1].map(|k| outward(k, normal));
        Some(Touch { id: contact.id, gap, points, normals, subshapes, footing: Footing::of(contact) })
    }
}
