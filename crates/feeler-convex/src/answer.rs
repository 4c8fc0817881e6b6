//! What the queries return. Points and directions are in the world frame.

use feeler_geom::DVec3;

/// How far apart two shapes are, and where. Where many pairs of points are equally near, one is given.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Distance {
    /// The distance between the two points, or exactly 0 where the shapes meet within rounding.
    pub distance: f64,
    /// The gap along `axis`, which proves that the true distance is no less, apart from rounding.
    pub lower_bound: f64,
    /// The point of A nearest B. Where the shapes meet, both points are one that they share.
    pub point_a: DVec3,
    /// The point of B nearest A.
    pub point_b: DVec3,
    /// The unit normal, from A to B, of a plane that separates them. `None` where they meet.
    pub axis: Option<DVec3>,
    /// Whether the bounds met. Only a faulty [`SupportMap`](crate::SupportMap) is known to keep them apart.
    pub complete: bool,
    /// How many pairs of support points the query asked for.
    pub steps: u32,
    pub(crate) indices: [Option<[u32; 4]>; 2],
    pub(crate) weights: [f64; 4],
}

impl Distance {
    /// Holds a place until an answer is written there.
    pub(crate) const BLANK: Self = Self {
        distance: 0.0,
        lower_bound: 0.0,
        point_a: DVec3::ZERO,
        point_b: DVec3::ZERO,
        axis: None,
        complete: false,
        steps: 0,
        indices: [None; 2],
        weights: [0.0; 4],
    };

    /// The vertices of A whose weighted mean is the nearest point of its core: each index with its positive weight, by
    /// which a contact force can be shared out. Indices count the points as they were given. A curved core has none.
    pub fn weights_a(&self) -> impl Iterator<Item = (usize, f64)> + use<> {
        merged(self.indices[0], self.weights)
    }

    /// The same for B.
    pub fn weights_b(&self) -> impl Iterator<Item = (usize, f64)> + use<> {
        merged(self.indices[1], self.weights)
    }
}

fn merged(indices: Option<[u32; 4]>, weights: [f64; 4]) -> impl Iterator<Item = (usize, f64)> {
    indices.into_iter().flat_map(move |indices| {
        let total = move |index: u32| (0..4).filter(|&k| indices[k] == index).map(|k| weights[k]).sum::<f64>();
        let firsts = (0..4).filter(move |&k| !indices[..k].contains(&indices[k]));
        firsts.map(move |k| (indices[k] as usize, total(indices[k]))).filter(|&(_, weight)| weight > 0.0)
    })
}

/// How two shapes stand to each other. Rounding is about 1e-14 of the largest coordinate involved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum State {
    /// They are farther apart than rounding.
    Separated,
    /// They meet, and a move within rounding parts them. That includes flat shapes that cross in one plane.
    Touching,
    /// The penetration depth exceeds rounding.
    Overlapping,
}

/// The whole answer for a pair, apart or not: `point_b - point_a` is `(distance - depth) * normal`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Proximity {
    /// Whether the shapes are apart, touch or overlap.
    pub state: State,
    /// The distance, or 0 unless they are separated.
    pub distance: f64,
    /// The length of the shortest translation that parts them, or 0 unless they overlap.
    pub depth: f64,
    /// The point of A's boundary that is nearest B, or deepest along the normal.
    pub point_a: DVec3,
    /// The same for B.
    pub point_b: DVec3,
    /// The unit direction from A to B, in which B gets away fastest. Where several tie, one of them.
    pub normal: DVec3,
    /// A point that lies in both shapes, unless they are separated.
    pub common_point: Option<DVec3>,
    /// The true distance or depth is at least this, apart from rounding, and at most the one given.
    pub lower_bound: f64,
    /// Whether the bounds met, within the budget of steps.
    pub complete: bool,
    /// How many pairs of support points the query asked for.
    pub steps: u32,
}
