//! Parry's queries in Feeler's terms. All of it works in `f64`, and none of it names a type of parry's.
//!
//! The first shape of a pair stands at the origin, and pairs of values hold the first shape's first.

mod cache;
mod cast;
mod flight;
mod pair;
mod patch;
mod primitive;
mod rounded;
mod source;
mod threads;
mod tracked;

pub(crate) use cast::{Aim, Ending, Hit, Start};
pub(crate) use flight::Flight;
pub(crate) use pair::{Footing, Pair, Touch};
pub(crate) use primitive::{Core, Primitive};
pub(crate) use source::{Extent, Pieces, Plane, Region, Source};
pub(crate) use tracked::{Refresh, Tracked};

use crate::thresholds::defaults::{DEFAULT_ANGLE, DEFAULT_POINTS};
use cache::Cache;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// The options of a dispatcher, and what its clones share.
#[derive(Clone)]
pub(crate) struct Searcher {
    pub angle: f64,
    pub max_depth: Option<f64>,
    pub conformal_points: usize,
    /// The relative rounding of parry's numbers.
    epsilon: f64,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    cache: Cache,
    failures: AtomicU64,
}

impl Searcher {
    pub fn new(epsilon: f64) -> Self {
        Self {
            angle: DEFAULT_ANGLE,
            max_depth: None,
            conformal_points: DEFAULT_POINTS,
            epsilon,
            shared: Arc::default(),
        }
    }

    pub fn count_failure(&self) {
        self.shared.failures.fetch_add(1, Ordering::Relaxed);
    }

    pub fn failures(&self) -> u64 {
        self.shared.failures.load(Ordering::Relaxed)
    }

    pub fn conversions(&self) -> u64 {
        self.shared.cache.conversions()
    }
}

impl fmt::Debug for Searcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Searcher")
            .field("angle", &self.angle)
            .field("max_depth", &self.max_depth)
            .field("conformal_points", &self.conformal_points)
            .finish_non_exhaustive()
    }
}
