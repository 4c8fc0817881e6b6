//! The thresholds of the crate, each with its reason, in one module for each stage.

/// The options of a new dispatcher.
pub(crate) mod defaults {
    /// A box that rocks by less than this keeps all its corners. Rapier merges normals within the same angle.
    pub(crate) const DEFAULT_ANGLE: f64 = 5f64.to_radians();
    /// The points that span a line or an area of contact. A ring in its groove needs this many.
    pub(crate) const DEFAULT_POINTS: usize = 8;
}

/// Parry's shapes and manifolds.
pub(crate) mod binding {
    /// The mass comes from triangles that lie within this share of a solid's size of its faces.
    pub(crate) const DEFLECTION: f64 = 1e-4;
    /// A point is on the skin if it is outside by less than this many roundings of the largest coordinate.
    pub(crate) const ON_SKIN: f64 = 4.0;
    /// Parry bounds a half-space by half its largest number. No real shape is this large.
    pub(crate) const ENDLESS: f64 = 1e30;
    /// Contacts can share a manifold if the cosine between their normals is above this, which is that of 5°.
    pub(crate) const ONE_NORMAL: f64 = 0.996;
}

/// The stand-ins.
pub(crate) mod stand_in {
    /// The triangles lie within this share of a body's size of its faces.
    pub(crate) const DEFLECTION: f64 = 3e-4;
    /// A shape is taken for a ball or a box if it differs from one by less than this share of its size.
    pub(crate) const SAME: f64 = 1e-9;
    /// A body that has no triangles of its own is looked at from this many directions.
    pub(crate) const VIEWS: u32 = 400;
    /// And from this many times its size away, where the nearest point is nearly the extreme one.
    pub(crate) const VIEW_DISTANCE: f64 = 1e3;
    /// At this many places of the skin, the wall is sounded for a core.
    pub(crate) const SOUNDINGS: u32 = 192;
    /// Rapier sweeps each core of a fast body against all that is near.
    pub(crate) const MAX_CORES: usize = 24;
    /// A core's radius as a share of its depth. The rest keeps it clear of the other part of a fit, where a sweep that
    /// touched would hold the body back.
    pub(crate) const CORE: f64 = 0.7;
    /// A core whose depth is under this share of the wall is in a corner, and is left out.
    pub(crate) const LEAST_CORE: f64 = 0.1;
}

/// Converting parry's shapes.
pub(crate) mod conversion {
    /// A solid is at least this thick as a share of its size, which is well above its tolerance. A thinner box is a
    /// polygon, a thinner pin its axis, and a thinner disc is given this height.
    pub(crate) const THINNEST: f64 = 3e-8;
    /// A larger radius is parry's way of saying "endless", and is refused.
    pub(crate) const MAX_RADIUS: f64 = 1e30;
    /// A region's grid has about this many cells along its box.
    pub(crate) const REGION_CELLS: f64 = 8.0;
    /// Once this many bytes have been used or added, what was not among them is dropped.
    pub(crate) const GENERATION_BYTES: usize = 64 << 20;
}

/// The triangles near the other shape.
pub(crate) mod patch {
    /// Triangles share a plane if their normals, and their offsets as a share of the patch's size, round to the same
    /// multiple of this. It is above the noise of `f32`, and a crease this shallow hides nothing.
    pub(crate) const SAME_PLANE: f64 = 1e-5;
    /// A normal whose cosine with its part's is within this of 1 is that of the face.
    pub(crate) const ON_FACE: f64 = 1e-12;
    /// A contact on a rim that penetrates is turned to its face's normal if their cosine is above this, and else dropped.
    pub(crate) const FACING: f64 = 0.5;
}

/// One pose of a pair.
pub(crate) mod pair {
    /// The local search is trusted down to this share of the smaller shape's thickness.
    pub(crate) const DEPTH: f64 = 0.25;
    /// Parry's callers pass their largest number for "any".
    pub(crate) const FAR: f64 = 1e30;
    /// A neighbour that leans towards a contact's normal by a smaller sine than this does not lean.
    pub(crate) const LEAN: f64 = 1e-3;
    /// The lean is measured over this share of the pair's size.
    pub(crate) const LEAN_STEP: f64 = 1e-4;
    /// A distance between points that parry has projected is widened by this factor, to be sure that it is an upper bound.
    pub(crate) const BOUND_SLACK: f64 = 1.01;
    /// On a saddle, the lesser curvature is over this share of the greater. On a fine thread it is 25 times that.
    pub(crate) const SADDLE: f64 = 1e-5;
    /// Parry's poses are off by up to this many of its roundings.
    pub(crate) const POSE_ROUNDINGS: f64 = 8.0;
    /// In `f64` that is far below a solid's tolerance, which is under this share of its size.
    pub(crate) const LEAST_SLOPE: f64 = 1e-7;
}

/// A pair from step to step.
pub(crate) mod tracked {
    /// A pair that has moved by less than this share of its size since the last search is at rest. Carried along, its gaps
    /// are then off by about the square of this.
    pub(crate) const REST: f64 = 1e-5;
    /// Where no contact is on anything curved, the points stay put and the motion may be this share of the size.
    pub(crate) const FLAT_REST: f64 = 1e-3;
    /// But no more than this share of the prediction, within which the next contacts are already known.
    pub(crate) const REST_PER_PREDICTION: f64 = 0.1;
    /// A contact may be this many times as deep as the deepest of the last search, plus what the bodies have moved.
    pub(crate) const DEEPENING: f64 = 1.5;
    /// The depth of the search is never less than this share of the most that it may be.
    pub(crate) const LEAST_DEPTH: f64 = 1.0 / 64.0;
    /// A new depth costs the tracker its memory, so it is kept until it is this many times too large.
    pub(crate) const DEPTH_SLACK: f64 = 8.0;
    /// A flank may be one face of many turns. On fewer points than this, a nut wobbles and loses speed.
    pub(crate) const THREAD_POINTS: usize = 24;
}

/// Screw threads.
pub(crate) mod threads {
    /// The cosine above which rapier merges two normals, less a little for rounding.
    pub(crate) const MERGED: f64 = 0.9959;
    /// Normals this near are merged without harm.
    pub(crate) const EQUAL: f64 = 1e-4;
    /// Curved contacts wrap round a body if they face in this many directions. Each then has others that can take its load.
    pub(crate) const WRAPPED: usize = 4;
    /// And if two of those have a cosine below this, which is that of 40°. Rough ground has no such pair.
    pub(crate) const WRAPPED_COSINE: f64 = 0.766;
}

/// Casts.
pub(crate) mod cast {
    /// Past a shape of many pieces, the flight is cut into stretches as long as the other shape, but no more than this many.
    pub(crate) const MAX_STRETCHES: f64 = 1024.0;
    /// Shapes in touch are moved in at most this many steps.
    pub(crate) const MAX_STEPS: u32 = 100_000;
    /// A step is no shorter than this share of the pair's size, even between sheets, which have no depth.
    pub(crate) const LEAST_STEP: f64 = 1e-3;
    /// Two contacts are on the same wall if the cosine between their normals is above this.
    pub(crate) const SAME_WALL: f64 = 0.87;
    /// A contact may be this many times as deep as the last ones and its own speed explain.
    pub(crate) const DEEPENING: f64 = 1.1;
    /// Two bodies that both spin in place need never repeat a pose. They are followed for this many turns of the slower.
    pub(crate) const TURNS: f64 = 8.0;
    /// Bounding balls are widened by this factor, so that a cast starts well before they meet.
    pub(crate) const BALL_SLACK: f64 = 1.01;
}
