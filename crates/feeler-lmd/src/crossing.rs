//! Where a curve meets a face, given stations between which its gap is monotone.

use crate::field::{Field, Reading};
use crate::pair::{Foot, Pair};
use crate::task::Meeting;
use crate::thresholds::{CROSSING_ACCURACY, WITHIN_STRETCH};
use feeler_geom::roots::bracketed_newton;
use feeler_geom::{DVec2, Jet1};
use smallvec::SmallVec;

/// The curve, in the target's frame, and the field along it.
pub(crate) struct Walk<'a, 'f, C> {
    pub curve: C,
    pub field: &'a mut Field<'f>,
    pub evaluations: &'a mut u32,
}

#[derive(Clone, Copy)]
struct Station {
    t: f64,
    jet: Jet1,
    reading: Reading,
}

impl<C: Fn(f64) -> Jet1> Walk<'_, '_, C> {
    fn station(&mut self, t: f64) -> Option<Station> {
        let jet = (self.curve)(t);
        Some(Station { t, jet, reading: self.field.at(jet.point, self.evaluations)? })
    }

    /// Hands on every meeting, and gives the least distance from the face's carrier. `stations` increase, and include
    /// the ends. There is no answer if the field fails.
    pub fn meetings(&mut self, pair: &mut Pair<'_>, stations: &[f64]) -> Option<f64> {
        let tolerance = pair.task.tolerance;
        let stations = stations.iter().map(|&t| self.station(t)).collect::<Option<SmallVec<[Station; 12]>>>()?;
        let behind = |at: &Station| (at.reading.gap < -tolerance).then_some(at.jet.point);

        let mut least = f64::INFINITY;
        for (index, here) in stations.iter().enumerate() {
            let gap = here.reading.gap;
            least = least.min(gap.abs());
            let next = stations.get(index + 1);

            // A station within the tolerance meets the face, without passing through it.
            if gap.abs() <= tolerance {
                let neighbours = stations[index.saturating_sub(1)..stations.len().min(index + 2)].iter();
                self.report(pair, here, false, neighbours.filter_map(behind).next());
                // A stretch that lies in the face may have both its ends beyond the trim.
                if let Some(next) = next.filter(|next| next.reading.gap.abs() <= tolerance) {
                    for share in WITHIN_STRETCH {
                        let between = self.station(here.t + share * (next.t - here.t))?;
                        self.report(pair, &between, false, None);
                    }
                }
            }

            // A change of sign has one root. It is sought also beside a station that meets: the tolerance is for the gap,
            // and a shallow root is far along.
            if let Some(next) =
                next.filter(|next| gap * next.reading.gap < 0.0 && (gap - next.reading.gap).abs() > 2.0 * tolerance)
            {
                least = 0.0;
                let (below, above) = if gap < 0.0 { (here, next) } else { (next, here) };
                let start = here.t + (next.t - here.t) * gap / (gap - next.reading.gap);
                let root = bracketed_newton(below.t, above.t, start, CROSSING_ACCURACY * (next.t - here.t), |t| {
                    self.station(t).map_or((0.0, 0.0), |at| (at.reading.gap, at.reading.normal.dot(at.jet.dt)))
                });
                let through = below.reading.gap < -tolerance && above.reading.gap > tolerance;
                let root = self.station(root)?;
                self.report(pair, &root, through, behind(below));
            }
        }
        Some(least)
    }

    fn report(&self, pair: &mut Pair<'_>, at: &Station, through: bool, behind: Option<feeler_geom::DVec3>) {
        let (reading, tolerance) = (&at.reading, pair.task.tolerance);
        let Some(foot) = self.field.foot_on_piece(reading, tolerance).filter(|_| reading.gap.abs() <= tolerance) else {
            return;
        };
        let (point, normal, tangent) = (at.jet.point, reading.normal, at.jet.dt.normalize_or_zero());
        let found = Meeting { point, parameters: [DVec2::ZERO; 2], face: 0, normal, tangent, through, behind };
        pair.meeting(Foot { point, parameters: DVec2::new(at.t, 0.0) }, foot, found);
    }
}
