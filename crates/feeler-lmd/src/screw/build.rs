//! Sorts the pieces of a solid into the tracks of a thread.

use super::motion::Screw;
use super::strand::{Sketch, Sliced};
use super::thresholds::{
    ARC_OVER_CHORD, COAXIAL, HELICAL, MAX_DRIFT, MAX_TURNS, SAME_NORMAL, SAME_PLACE, SECANT_SQ, SLIGHT_KINK, THIN_SEAM,
    UNBOUNDED,
};
use super::track::{
    ACROSS, ALONG, BEND, BEND_ALONG, DRIFT, DRIFT_ALONG, FINEST, Fields, Kind, LEAD, Level, Profile, SLICES, SLOPE,
    Strand, Thread, Track,
};
use crate::enclosure::number::{Ball, Number};
use crate::geometry::Geometry;
use feeler_bvh::{Bounds, Mask};
use feeler_geom::{DVec2, Form, NormalCone};
use std::f64::consts::TAU;

/// A leaf of a solid's hierarchy.
#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    /// Its number there.
    pub leaf: u32,
    /// Its piece.
    pub geometry: &'a Geometry,
    /// What the hierarchy knows of it.
    pub bounds: &'a Bounds,
}

/// A track that is being filled.
#[derive(Debug)]
struct Draft {
    kind: Kind,
    mask: Mask,
    has_quasi: bool,
    normals: Vec<NormalCone>,
    profile: Profile,
    /// The angle of its first piece. There is none if no other face or edge may join it.
    start: Option<f64>,
    flow: f64,
    drift: f64,
    strands: Vec<Strand>,
    slices: Vec<(i32, Fields)>,
}

/// Makes a [`Thread`]. Each method takes all of the pieces that it is given, or none, and says which.
#[derive(Debug)]
pub struct ThreadBuilder {
    screw: Screw,
    drafts: Vec<Draft>,
    tolerance: f64,
}

fn about_zero(radius: f64) -> Ball {
    Ball { mid: 0.0, radius }
}

fn union(first: Ball, second: Ball) -> Ball {
    let ([a, b], [c, d]) = (first.ends(), second.ends());
    Ball { mid: 0.5 * (a.min(c) + b.max(d)), radius: 0.5 * (b.max(d) - a.min(c)) }
}

impl ThreadBuilder {
    /// A thread without pieces.
    pub fn new(screw: Screw) -> Self {
        Self { screw, drafts: Vec::new(), tolerance: 0.0 }
    }

    /// Takes the patches of a face if their parameter lines follow the screw. It gives a bound of `n · V` over its normals.
    pub fn add_face(&mut self, patches: &[Member<'_>]) -> Option<f64> {
        let sketch = |member: &Member<'_>| {
            let is_smooth = matches!(member.geometry, Geometry::Patch(patch) if !patch.creased);
            is_smooth.then(|| Sketch::new(member.geometry, &self.screw, 0.0)).filter(|it| it.straying < HELICAL)
        };
        let sketches: Vec<Sketch> = patches.iter().map(sketch).collect::<Option<_>>()?;
        let placed: Vec<_> = sketches.into_iter().map(|sketch| self.track_for(Kind::Face, sketch)).collect();
        self.add_strands(patches, &placed)
    }

    /// Takes the spans of an edge, in order, or an arc, if it runs round the axis.
    pub fn add_edge(&mut self, spans: &[Member<'_>]) -> bool {
        if spans.is_empty()
            || spans.iter().any(|member| !matches!(member.geometry, Geometry::Span(_) | Geometry::Arc(..)))
        {
            return false;
        }
        let mut sketches = Vec::<Sketch>::new();
        for member in spans {
            sketches.push(Sketch::new(member.geometry, &self.screw, sketches.last().map_or(0.0, |last| last.angle)));
        }
        if sketches.iter().all(|sketch| sketch.straying < HELICAL) {
            let placed: Vec<_> = sketches.into_iter().map(|sketch| self.track_for(Kind::Edge, sketch)).collect();
            return self.add_strands(spans, &placed).is_some();
        }

        // Where a thread ends, its edges drift through the profile. Each has a track that lies along its own way.
        let [start, end] =
            [(0, -1.0), (spans.len() - 1, 1.0)].map(|(k, end)| sketches[k].at(spans[k].geometry, &self.screw, end).1);
        let profile = Profile { origin: start, across: (end - start).perp().normalize_or(DVec2::X) };
        let track = self.new_track(Kind::Edge, profile, None);
        self.add_strands(spans, &sketches.into_iter().map(|sketch| (track, sketch)).collect::<Vec<_>>()).is_some()
    }

    /// Takes a vertex, or a piece of an edge that spans a small angle. `ripple` bounds `n · V` over its normal cone.
    pub fn add_joint(&mut self, member: Member<'_>, ripple: f64) -> bool {
        let (screw, obb, cone) = (self.screw, &member.bounds.obb, member.bounds.normals);
        let (angle, origin) = screw.coordinates(obb.frame.origin, 0.0);
        let normal = screw.turned(angle).local_vector(cone.axis);
        let main = DVec2::new(normal.x, normal.z);

        // The normals turn against the axes of a point by as much as the piece turns round the screw's.
        let spread = cone.high + obb.reach(screw.turned(angle).y) / origin.x * ARC_OVER_CHORD;
        let is_seam = member.geometry.dimension() == 1 && spread < THIN_SEAM && normal.y.abs() <= main.length();
        let (kind, across) = if is_seam {
            (Kind::Seam, main.normalize())
        } else {
            let [start, end] =
                member.geometry.range().map(|end| screw.coordinates(member.geometry.own_jet(end).point, angle).1);
            let across = (end - start).perp().normalize_or(DVec2::X);
            (Kind::Joint, across * 1f64.copysign(across.x))
        };
        let (track, sketch) =
            self.track_for(kind, Sketch { axis: 0, straying: 1.0, angle, profile: Profile { origin, across } });

        let (profile, mut fields) = (self.drafts[track].profile, [about_zero(UNBOUNDED); 6]);
        let drift = (2.0 * ripple).min(UNBOUNDED);
        if is_seam {
            let [along, across, round] =
                [main.dot(profile.along()), main.dot(profile.across), normal.y].map(|mid| Ball { mid, radius: spread });
            (fields[SLOPE], fields[LEAD]) = (along * across.reciprocal(), round * across.reciprocal());
            fields[DRIFT] = about_zero(0.5 * drift);
        } else {
            // No normal that meets a face's has less than half of its length in the profile.
            (fields[DRIFT], fields[DRIFT_ALONG]) = (about_zero(drift), about_zero(drift));
        }
        let sliced = Sliced::joint(obb, sketch.angle, &screw, &profile, fields);
        sliced.map(|sliced| self.keep(track, member, Sliced { drift, ..sliced })).is_some()
    }

    /// Takes a plane, cylinder or cone about the axis. It gives a bound of `n · V` over its normals.
    pub fn add_sleeve(&mut self, member: Member<'_>) -> Option<f64> {
        let (Geometry::Face(face), screw) = (member.geometry, self.screw) else { return None };
        let (own, obb) = (&face.surface.frame, member.bounds.obb.placed(&screw.frame.inverse()));
        let (tilt, centre) = (own.z.cross(screw.frame.z).length(), obb.frame.origin);
        let farthest = centre.truncate().length() + obb.half.length();

        // The face is turned about an axis that is this far from the screw's, as far out as it reaches.
        let (ends, offset) = match face.surface.form {
            Form::Plane => ([0.0, farthest].map(|rho| DVec2::new(rho, centre.z)), 2.0 * tilt * farthest),
            Form::Cylinder { .. } | Form::Cone { .. } => {
                let meridian = [face.low.y, face.high.y].map(|v| face.surface.profile(v)[0]);
                let axis = meridian.map(|end| screw.frame.local_point(own.origin + own.z * end.y));
                let apart = axis[0].truncate().length().max(axis[1].truncate().length());
                let widest = 2.0 * meridian[0].x.max(meridian[1].x);
                ([0, 1].map(|k| DVec2::new(meridian[k].x, axis[k].z)), apart + tilt * widest)
            }
            _ => return None,
        };
        let (along, nearest) = ((ends[1] - ends[0]).try_normalize()?, ends[0].x.min(ends[1].x));
        let lean = 2.0 * (tilt + if face.surface.form == Form::Plane { 0.0 } else { offset / nearest.max(0.0) });
        (offset <= COAXIAL * screw.radius && lean <= COAXIAL).then_some(())?;

        let jet = face.surface.jet(0.5 * (face.low + face.high));
        let normal = screw.turned(screw.coordinates(jet.point, 0.0).0).local_vector(jet.du.cross(jet.dv) * face.side);
        let across = along.perp() * 1f64.copysign(along.perp().dot(DVec2::new(normal.x, normal.z)));
        let track = self.new_track(Kind::Sleeve, Profile { origin: 0.5 * (ends[0] + ends[1]), across }, None);

        // A cylinder slides in itself along the screw too, and the others only turn.
        let flow = if matches!(face.surface.form, Form::Cylinder { .. }) { screw.advance } else { 0.0 };
        let (drift, mut fields) = (2.0 * (offset + tilt * flow.abs()), Fields::default());
        (fields[ALONG], fields[ACROSS]) = (about_zero(0.5 * ends[0].distance(ends[1]) + offset), about_zero(offset));
        (fields[DRIFT], fields[BEND]) = (about_zero(drift), about_zero(2.0 * drift));
        (fields[SLOPE], fields[LEAD]) = (about_zero(lean), about_zero(lean));
        self.drafts[track].flow = flow;
        self.keep(
            track,
            member,
            Sliced { angles: [-UNBOUNDED, UNBOUNDED], drift, ruler: None, slices: vec![(0, fields)] },
        );
        Some(drift + (screw.advance - flow).abs())
    }

    /// The thread, unless it has no piece that follows the screw.
    pub fn finish(self) -> Option<Thread> {
        let Self { screw, drafts, tolerance } = self;
        let drafts = drafts.into_iter().filter(|draft| !draft.strands.is_empty());
        let tracks: Vec<Track> = drafts.map(|draft| draft.finish(&screw)).collect();

        let joined = |[low, high]: [f64; 2], [from, to]: [f64; 2]| [low.min(from), high.max(to)];
        let swept = tracks.iter().filter(|track| track.kind != Kind::Sleeve);
        let radii = swept.map(|track| track.extent[0].ends()).reduce(joined)?;
        let heights = tracks.iter().map(Track::heights).reduce(joined)?;
        Some(Thread { screw, tracks, heights, radii, tolerance })
    }

    fn new_track(&mut self, kind: Kind, profile: Profile, start: Option<f64>) -> usize {
        let (flow, strands, slices) = (self.screw.advance, Vec::new(), Vec::new());
        self.drafts.push(Draft {
            kind,
            mask: Mask::NONE,
            has_quasi: matches!(kind, Kind::Joint | Kind::Seam),
            normals: Vec::new(),
            profile,
            start,
            flow,
            drift: 0.0,
            strands,
            slices,
        });
        self.drafts.len() - 1
    }

    /// The track of the helix that a piece lies on, and its sketch with the angle in the turn that it has there.
    fn track_for(&mut self, kind: Kind, sketch: Sketch) -> (usize, Sketch) {
        let (lead, own) = (TAU * self.screw.advance, sketch.profile);
        let near = (SAME_PLACE[0] * own.origin.x).min(SAME_PLACE[1] * lead.abs());
        let joined = self.drafts.iter().enumerate().rev().find_map(|(index, draft)| {
            let apart = own.origin - draft.profile.origin;
            let turns = (apart.y / lead).round();
            let angle = sketch.angle + TAU * turns;
            let alike = draft.kind == kind
                && (apart - DVec2::Y * (lead * turns)).length() <= near
                && own.across.dot(draft.profile.across) >= SAME_NORMAL
                && (angle - draft.start?).abs() <= TAU * MAX_TURNS;
            alike.then_some((index, Sketch { angle, ..sketch }))
        });
        joined.unwrap_or_else(|| (self.new_track(kind, own, Some(sketch.angle)), sketch))
    }

    /// Encloses each piece in its track. It gives a bound of their drifts across the profile.
    fn add_strands(&mut self, members: &[Member<'_>], placed: &[(usize, Sketch)]) -> Option<f64> {
        let enclose = |(member, (track, sketch)): (&Member<'_>, &(usize, Sketch))| {
            let mut sliced = Sliced::strand(member.geometry, sketch, &self.screw, &self.drafts[*track].profile)?;
            let speed = self.screw.velocity(member.bounds.obb.frame.origin).length() + member.bounds.radius();
            allow_for_kink(&mut sliced, member.geometry, speed);
            (sliced.drift <= MAX_DRIFT * speed).then_some(sliced)
        };
        let all: Vec<Sliced> = members.iter().zip(placed).map(enclose).collect::<Option<_>>()?;

        let slices = all.iter().flat_map(|sliced| &sliced.slices);
        let ripple = slices.map(|slice| slice.1[DRIFT].most()).fold(0.0, f64::max);
        for ((&member, (track, _)), sliced) in members.iter().zip(placed).zip(all) {
            self.keep(*track, member, sliced);
        }
        Some(ripple)
    }

    fn keep(&mut self, track: usize, member: Member<'_>, mut sliced: Sliced) {
        let draft = &mut self.drafts[track];
        (draft.mask, draft.drift) = (draft.mask | member.bounds.mask, draft.drift.max(sliced.drift));
        draft.normals.extend(member.bounds.mask.has(Mask::CURVED).then_some(member.bounds.normals));
        draft.has_quasi |= matches!(member.geometry, Geometry::Arc(..));
        draft.strands.push(Strand { leaf: member.leaf, angles: sliced.angles, ruler: sliced.ruler });
        draft.slices.append(&mut sliced.slices);
        self.tolerance = self.tolerance.max(member.bounds.tolerance);
    }
}

/// A minimum may sit on a break between two pieces, where the slope jumps over zero.
fn allow_for_kink(sliced: &mut Sliced, piece: &Geometry, speed: f64) {
    let (kink, is_curve) = (crate::freeform::kink(piece), piece.dimension() == 1);
    let (drift, bend) = (SECANT_SQ * kink * speed, if kink > SLIGHT_KINK { UNBOUNDED } else { 0.0 });
    let more = if is_curve { [drift, bend] } else { [SECANT_SQ * kink; 2] };
    sliced.drift += 2.0 * drift;
    for (_, fields) in &mut sliced.slices {
        for (field, by) in [(DRIFT, drift), (BEND, bend), (DRIFT_ALONG, more[0]), (BEND_ALONG, more[1])] {
            fields[field].radius += by;
        }
    }
}

impl Draft {
    fn finish(self, screw: &Screw) -> Track {
        let (advance, normals) = (screw.advance, NormalCone::about(screw.frame.z, self.normals));
        let Self { kind, mask, has_quasi, profile, flow, drift, mut strands, slices, .. } = self;
        strands.sort_by(|a, b| a.angles[0].total_cmp(&b.angles[0]));
        let angles = [strands[0].angles[0], strands.iter().fold(f64::MIN, |most, strand| most.max(strand.angles[1]))];

        // Each step of the index starts a little early, so that rounding cannot pass a strand over.
        let (steps, mut first) = (strands.len() as f64 / (angles[1] - angles[0]), 0);
        let index = (0..strands.len()).map(|step| {
            let start = angles[0] + (step as f64 - 0.5) / steps;
            first += strands[first..].iter().take_while(|strand| strand.angles[1] < start).count();
            first as u32
        });
        let index = index.collect();

        let fields = slices.iter().fold(slices[0].1, |all, slice| std::array::from_fn(|k| union(all[k], slice.1[k])));
        let extent = profile.extent([fields[ALONG], fields[ACROSS]]);

        // Joints have no ripple to resolve.
        let (advance, depth) = match kind {
            Kind::Sleeve => (0.0, 0),
            Kind::Joint | Kind::Seam => (advance, FINEST),
            Kind::Edge | Kind::Face => (advance, SLICES.len()),
        };
        let levels = SLICES[..depth].iter().map(|count| Level::new(&slices, SLICES[FINEST] / count)).collect();
        Track {
            kind,
            mask,
            has_quasi,
            normals,
            profile,
            advance,
            flow,
            fields,
            extent,
            drift,
            strands,
            angles,
            index,
            steps,
            levels,
        }
    }
}
