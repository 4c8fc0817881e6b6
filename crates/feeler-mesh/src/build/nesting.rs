//! Which closed shell lies within which, and so which are cavities.
//!
//! A shell's parent is the first shell, along a ray from it, that holds all of it. Rays are followed only as far as
//! that takes, so shells nested to any depth cost the same each. Shells that cross do not nest.

use crate::exact::pierce;
use crate::thresholds::{FIRST_STRETCH, NESTING_DEPTH, NESTING_PROBES, ROUND_OFF, STRETCH_GROWTH};
use crate::topology::Surface;
use crate::tree::Tree;
use feeler_geom::{Aabb, DVec3};
use std::collections::HashSet;

/// A closed shell, wound alike.
pub(super) struct Shell {
    pub triangles: Vec<u32>,
    /// Whether its normals point into the volume that it encloses.
    pub inward: bool,
    pub object: u32,
}

struct Nest<'a> {
    surface: &'a Surface,
    tree: &'a Tree,
    shells: &'a [Shell],
    shell_of: Vec<u32>,
    boxes: Vec<Aabb>,
    whole: Aabb,
}

/// The coordinate axis, with its sign, that is nearest to a direction.
fn nearest_axis(direction: DVec3) -> DVec3 {
    let axis = direction.abs().max_position();
    DVec3::AXES[axis] * direction[axis].signum()
}

impl Nest<'_> {
    /// Goes through the crossings of a ray with the shells that are `wanted`, in order, until `visit` has an answer. It
    /// is told the shell, and whether the ray leaves it.
    fn along<T>(
        &self,
        (start, direction): (DVec3, DVec3),
        size: f64,
        wanted: impl Fn(usize) -> bool,
        mut visit: impl FnMut(usize, bool) -> Option<T>,
    ) -> Option<T> {
        let far = ((self.whole.min - start).dot(direction)).max((self.whole.max - start).dot(direction));
        let (mut from, mut to, mut hits) = (0.0, FIRST_STRETCH * size, Vec::new());
        while from <= far {
            // Stretches meet end to end, and the nudge gives a crossing there to just one of them.
            let ends = [from, to].map(|length| start + direction * length);
            self.tree.along_segment(ends[0], direction, to - from, &mut |triangle| {
                let shell = self.shell_of[triangle as usize] as usize;
                if shell < self.shells.len()
                    && wanted(shell)
                    && let Some(hit) = pierce(ends, self.surface.corners(triangle), 1.0, &mut false)
                {
                    hits.push((hit.share, shell, (hit.sense > 0) != self.shells[shell].inward));
                }
            });

            // Of walls that coincide, that of the smaller shell is left first and entered last.
            let order = |&(share, shell, leaves): &(f64, usize, bool)| {
                (share, self.boxes[shell].size().element_sum() * if leaves { 1.0 } else { -1.0 })
            };
            hits.sort_unstable_by(|a, b| order(a).partial_cmp(&order(b)).unwrap_or(std::cmp::Ordering::Equal));
            if let answer @ Some(_) = hits.drain(..).find_map(|(_, shell, leaves)| visit(shell, leaves)) {
                return answer;
            }
            (from, to) = (to, (STRETCH_GROWTH * to).min(2.0 * far + to));
        }
        None
    }

    fn parent(&self, shell: usize) -> Option<usize> {
        let (Shell { triangles, inward, .. }, own) = (&self.shells[shell], &self.boxes[shell]);
        let size = own.size().length();
        let probe = |&triangle: &u32| {
            let [a, b, c] = self.surface.corners(triangle);
            let outward = self.surface.area_vector(triangle).try_normalize()? * if *inward { -1.0 } else { 1.0 };
            let depth = (NESTING_DEPTH * size).max(ROUND_OFF * a.abs().max_element());
            Some(((a + b + c) / 3.0 - outward * depth, nearest_axis(outward)))
        };
        let probes: Vec<_> = triangles.iter().step_by(1 + triangles.len() / NESTING_PROBES).filter_map(probe).collect();

        // The ray goes out through the nearest wall of the whole box, which meets the fewest shells.
        let exits = probes.iter().flat_map(|&(point, _)| {
            let (below, above) = (point - self.whole.min, self.whole.max - point);
            (0..3).flat_map(move |k| [(below[k], point, -DVec3::AXES[k]), (above[k], point, DVec3::AXES[k])])
        });
        let (_, start, direction) = exits.min_by(|a, b| a.0.total_cmp(&b.0))?;

        let may_hold = |other: usize| self.boxes[other] != *own && self.boxes[other].union(own) == self.boxes[other];
        let holds = |other: usize| {
            probes.iter().all(|&ray| self.along(ray, size, |hit| hit == other, |_, leaves| Some(leaves)) == Some(true))
        };
        let mut met = HashSet::new();
        self.along((start, direction), size, may_hold, |other, leaves| {
            (met.insert(other) && leaves && holds(other)).then_some(other)
        })
    }
}

/// For each shell that is a cavity, the shell of the material round it.
///
/// Within one object, material and cavity alternate however they are wound. An object within another is material too,
/// unless it is wound against that.
pub(super) fn hosts(surface: &Surface, tree: &Tree, shells: &[Shell]) -> Vec<Option<usize>> {
    let mut hosts = vec![None; shells.len()];
    if shells.len() < 2 {
        return hosts;
    }
    let mut shell_of = vec![u32::MAX; surface.triangles.len()];
    for (index, shell) in shells.iter().enumerate() {
        shell.triangles.iter().for_each(|&triangle| shell_of[triangle as usize] = index as u32);
    }
    let bounds = |shell: &Shell| Aabb::from_points(shell.triangles.iter().flat_map(|&one| surface.corners(one)));
    let boxes = shells.iter().map(bounds).collect();
    let nest = Nest { surface, tree, shells, shell_of, boxes, whole: surface.bounding_box() };

    // A parent's box is larger, so it is settled before its children.
    let mut order: Vec<usize> = (0..shells.len()).collect();
    order.sort_by(|&a, &b| nest.boxes[b].size().element_sum().total_cmp(&nest.boxes[a].size().element_sum()));
    for shell in order {
        hosts[shell] = nest.parent(shell).filter(|&parent| {
            let (own, outer) = (&shells[shell], &shells[parent]);
            hosts[parent].is_none() && (own.object == outer.object || own.inward != outer.inward)
        });
    }
    hosts
}
