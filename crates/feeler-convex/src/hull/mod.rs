//! The convex hull of any points, and the search for its farthest vertex in a direction.

mod build;
mod climb;
mod scan;

pub use build::{Polytope, convex_hull};
use climb::Climber;
use fearless_simd::Simd;
use feeler_geom::DVec3;
pub(crate) use scan::Columns;

pub(crate) struct Hull {
    pub polytope: Polytope,
    pub lookup: Lookup,
    /// Whether any vertex has another index than the point that it was given as.
    pub renumbered: bool,
}

pub(crate) enum Lookup {
    Scan8(Columns<2>),
    Scan16(Box<Columns<4>>),
    Scan32(Box<Columns<8>>),
    Climb(Climber),
}

impl Hull {
    pub fn new(polytope: Polytope) -> Self {
        let vertices = &polytope.vertices;
        let lookup = match vertices.len() {
            ..=8 => Lookup::Scan8(Columns::new(vertices)),
            9..=16 => Lookup::Scan16(Box::new(Columns::new(vertices))),
            17..=32 => Lookup::Scan32(Box::new(Columns::new(vertices))),
            _ => Lookup::Climb(Climber::new(&polytope)),
        };
        let renumbered = !polytope.indices.iter().copied().eq(0..vertices.len() as u32);
        Self { polytope, lookup, renumbered }
    }

    /// The vertex farthest in a direction of any length.
    #[inline(always)]
    pub fn farthest<S: Simd>(&self, simd: S, direction: DVec3) -> usize {
        match &self.lookup {
            Lookup::Scan8(columns) => columns.farthest(simd, direction),
            Lookup::Scan16(columns) => columns.farthest(simd, direction),
            Lookup::Scan32(columns) => columns.farthest(simd, direction),
            Lookup::Climb(climber) => climber.farthest(simd, &self.polytope.vertices, direction),
        }
    }
}

impl std::fmt::Debug for Hull {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} vertices", self.polytope.vertices.len())
    }
}
