//! Points well inside a face.

use super::chart::on_axis;
use super::face::{Place, Trim};
use super::region::GENERIC;
use crate::carrier::{Surface, lerp};
use crate::thresholds::{INTERIOR_LINES, MAX_STRETCHES, WELL_INSIDE};
use feeler_geom::DVec2;

impl Trim {
    /// A few parameters well inside the face, the best first. A sliver narrower than its tolerance gives one on its edge.
    pub fn interior_points(&self) -> &[DVec2] {
        self.interior.get_or_init(|| self.find_interior())
    }

    /// The middles of the widest stretches of the face on a few lines across its window, the widest first.
    fn find_interior(&self) -> Vec<DVec2> {
        let inside = |uv: DVec2| self.classify(uv, self.chart.jet(uv).point) == Place::Inside;
        let mut found: Vec<(f64, DVec2)> = Vec::new();
        for axis in [1, 0] {
            for offset in INTERIOR_LINES {
                let at = lerp([self.window.low[axis], self.window.high[axis]], GENERIC[axis] + offset);
                let mut stretches = self.stretches(axis, at);
                stretches.sort_by(|a, b| (b[1] - b[0]).total_cmp(&(a[1] - a[0])));
                let middle = |stretch: &[f64; 2]| on_axis(axis, at, lerp(*stretch, GENERIC[1 - axis]));
                let Some(wide) = stretches.iter().take(MAX_STRETCHES).find(|stretch| inside(middle(stretch))) else {
                    continue;
                };

                let mut uv = middle(wide);
                let across = self.stretches(1 - axis, uv[1 - axis]).into_iter().find(|stretch| at <= stretch[1]);
                let across = across.unwrap_or([at; 2]);
                // Only a point near the border is moved, so that the points stay spread out.
                let moved =
                    on_axis(axis, at.max(lerp(across, WELL_INSIDE[0])).min(lerp(across, WELL_INSIDE[1])), uv[1 - axis]);
                if inside(moved) {
                    uv = moved;
                }
                let room = (wide[1] - wide[0]) * (uv[axis] - across[0]).min(across[1] - uv[axis]);
                found.push((room, uv));
            }
            if !found.is_empty() {
                break;
            }
        }

        if found.is_empty() {
            found.extend(self.rims.first().map(|rim| (0.0, self.unwrapped_edge_uv(0, lerp(rim.range, 0.5)))));
        }
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let spline = matches!(self.chart.surface, Surface::Spline(_));
        found.into_iter().map(|(_, uv)| if spline { self.chart.wrapped(uv) } else { uv }).collect()
    }

    /// The parts, in order, into which the polygon cuts the line across the window where parameter `axis` is `at`.
    fn stretches(&self, axis: usize, at: f64) -> Vec<[f64; 2]> {
        let [low, high] = [self.window.low, self.window.high].map(|corner| self.chart.clamped(corner)[1 - axis]);
        let crossings = self.grid.segments.iter().filter_map(|segment| segment.crossing(axis, at));
        let mut cuts: Vec<f64> = crossings.filter(|&cut| low < cut && cut < high).chain([low, high]).collect();
        cuts.sort_by(f64::total_cmp);
        cuts.windows(2).map(|pair| [pair[0], pair[1]]).collect()
    }
}
