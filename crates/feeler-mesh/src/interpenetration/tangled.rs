//! The shared volume where a mesh covers some of its own material twice: where it crosses itself, or has an object
//! within another.
//!
//! There the sum over the outlines would count a point once for each winding. So each triangle that may bound the shared
//! material is cut into cells by every triangle that meets it, of either mesh. A cell is part of the boundary if that
//! material lies on just one side of it. This takes some rays for each cell, and is kept for the meshes that need it.

use super::volume::Shared;
use crate::Mesh;
use crate::folds::Folds;
use crate::mesh::Placed;
use crate::nearest::{NEXT, on_triangle, sound_normal, stretch};
use crate::thresholds::{CELL_OFFSET, ROUND_OFF};
use crate::topology::Role;
use crate::tree::{Focus, PairSearch};
use feeler_geom::{DVec2, DVec3, Pose};
use std::collections::BTreeMap;

/// The mesh, 0 for A, and the index of a triangle.
type Triangle = (usize, u32);

/// Whether a mesh is known to cross itself.
fn crosses_itself(mesh: &Mesh) -> bool {
    let has_folds = |folds: &Folds| matches!(folds, Folds::At(slots) if !slots.is_empty());
    if mesh.is_deformed { has_folds(&Folds::find(mesh)) } else { has_folds(mesh.folds()) }
}

/// Whether a closed part has material in front of it.
fn has_inner_part(mesh: &Mesh) -> bool {
    let is_inner = |triangle: u32| {
        let corners = mesh.surface.corners(triangle);
        !mesh.is_outwards(corners.iter().sum::<DVec3>() / 3.0, sound_normal(&corners).normalize_or_zero())
    };
    let closed = || mesh.patches.iter().filter(|patch| patch.closed);
    closed().count() > 1 && closed().any(|patch| is_inner(patch.samples[0]))
}

/// Measures the volume again if either mesh needs it. `shared` has the triangles that lie wholly in the other mesh.
pub(super) fn correct(meshes: &[Placed; 2], b_in_a: Pose, shared: &mut Shared) {
    let [a, b] = meshes.map(|placed| placed.mesh);
    let crossing = [a, b].map(crosses_itself);
    if crossing == [false; 2] && !has_inner_part(a) && !has_inner_part(b) {
        return;
    }
    let offset = CELL_OFFSET * ROUND_OFF * (a.magnitude() + b.magnitude() + b_in_a.translation().length());
    let is_solid = |(mesh, triangle): Triangle| meshes[mesh].mesh.surface.role(triangle) == Role::Solid;

    // List the triangles that reach the other mesh, each with those that meet it.
    let inside = (0..2).flat_map(|mesh| shared.inside[mesh].iter().map(move |&triangle| (mesh, triangle as u32)));
    let mut cutters: BTreeMap<Triangle, Vec<Triangle>> = inside.map(|triangle| (triangle, Vec::new())).collect();
    PairSearch::new(&a.tree, &b.tree, b_in_a).run(&mut Focus::within(offset), &mut |a, b, _| {
        cutters.entry((0, a)).or_default().push((1, b));
        cutters.entry((1, b)).or_default().push((0, a));
    });
    for (side, mesh) in [a, b].into_iter().enumerate().filter(|&(side, _)| crossing[side]) {
        let search = PairSearch::new(&mesh.tree, &mesh.tree, Pose::IDENTITY);
        search.run_within(&mut Focus::within(offset), &mut |_| false, &mut |first, second, _| {
            for (own, other) in [(first, second), (second, first)] {
                cutters.entry((side, own)).and_modify(|others| others.push((side, other)));
            }
        });
    }

    *shared = Shared { apex: shared.apex, inside: std::mem::take(&mut shared.inside), ..Shared::default() };
    for (&(mesh, triangle), others) in cutters.iter().filter(|(triangle, _)| is_solid(**triangle)) {
        let others = others.iter().filter(|&&other| is_solid(other)).map(|&(mesh, other)| meshes[mesh].corners(other));
        add_cells(meshes, (mesh, meshes[mesh].corners(triangle)), others, offset, shared);
    }
}

/// Adds the cells of one triangle that bound the shared material.
fn add_cells(
    meshes: &[Placed; 2],
    (mesh, corners): (usize, [DVec3; 3]),
    others: impl Iterator<Item = [DVec3; 3]>,
    offset: f64,
    shared: &mut Shared,
) {
    let Some(normal) = sound_normal(&corners).try_normalize() else { return };
    let (origin, x) = (corners[0], normal.any_orthonormal_vector());
    let y = normal.cross(x);
    let flat = |point: DVec3| DVec2::new(x.dot(point - origin), y.dot(point - origin));
    let sides = |corners: [DVec3; 3]| (0..3).map(move |k| [corners[k], corners[NEXT[k]]].map(flat));

    // A triangle in the same plane cuts along its outline, and any other along its section.
    let (mut cuts, mut coplanar) = (Vec::from_iter(sides(corners)), Vec::new());
    for other in others {
        if other.iter().all(|&corner| normal.dot(corner - origin).abs() <= offset) {
            cuts.extend(sides(other));
            coplanar.push(other);
        } else {
            let line = normal.cross(sound_normal(&other));
            cuts.extend(stretch(&other, (origin, normal), line, offset).map(|ends| ends.map(flat)));
        }
    }

    let is_shared = |point: DVec3| {
        meshes.iter().all(|placed| placed.mesh.contains(placed.rotation.mul_transpose_vec3(point - placed.translation)))
    };
    trapezoids(&cuts, offset, &mut |cell| {
        let [a, b, c, d] = cell.map(|corner| origin + x * corner.x + y * corner.y);
        let middle = 0.25 * (a + b + c + d);
        let sense = f64::from(is_shared(middle - normal * offset)) - f64::from(is_shared(middle + normal * offset));

        // Faces that coincide share one piece of the boundary.
        if sense != 0.0 {
            let holds = |other: &&[DVec3; 3]| on_triangle(other, middle).point.distance(middle) <= offset;
            let weight = sense / (1 + coplanar.iter().filter(holds).count()) as f64;
            shared.add(mesh, [a, b, c], weight);
            shared.add(mesh, [a, c, d], weight);
        }
    });
}

/// Visits upright trapezoids, anticlockwise, which tile the triangle of the first three cuts and which no cut passes
/// through. Those no wider or higher than `least` are left out.
fn trapezoids(cuts: &[[DVec2; 2]], least: f64, visit: &mut dyn FnMut([DVec2; 4])) {
    let span = |cut: usize| [cuts[cut][0].x.min(cuts[cut][1].x), cuts[cut][0].x.max(cuts[cut][1].x)];
    let height = |cut: usize, x: f64| {
        let [from, to] = cuts[cut];
        from.y + (to.y - from.y) * ((x - from.x) / (to.x - from.x))
    };
    let mut stops: Vec<f64> = (0..cuts.len()).flat_map(span).collect();
    stops.sort_unstable_by(f64::total_cmp);
    let mut waiting: Vec<usize> = (0..cuts.len()).collect();
    waiting.sort_unstable_by(|&a, &b| span(b)[0].total_cmp(&span(a)[0]));

    let (mut active, mut walls) = (Vec::new(), Vec::new());
    for slab in stops.windows(2).filter(|slab| slab[1] - slab[0] > least) {
        // The cuts that run right through this slab part it further where they cross.
        active.extend(std::iter::from_fn(|| waiting.pop_if(|cut| span(*cut)[0] <= slab[0])));
        active.retain(|&cut| span(cut)[1] >= slab[1]);
        walls.clear();
        walls.extend_from_slice(slab);
        for (at, &first) in active.iter().enumerate() {
            for &second in &active[..at] {
                let [left, right] = [slab[0], slab[1]].map(|x| height(first, x) - height(second, x));
                walls.extend((left * right < 0.0).then(|| slab[0] + (slab[1] - slab[0]) * left / (left - right)));
            }
        }
        walls.sort_unstable_by(f64::total_cmp);

        // Between two walls they lie one above another, and the triangle is between its own two.
        for (left, right) in walls.windows(2).map(|two| (two[0], two[1])).filter(|(left, right)| right - left > least) {
            let level = |cut: usize| height(cut, left.midpoint(right));
            active.sort_unstable_by(|&a, &b| level(a).total_cmp(&level(b)));
            let mut is_within = false;
            for (low, high) in active.windows(2).map(|two| (two[0], two[1])) {
                is_within ^= low < 3;
                if is_within && level(high) - level(low) > least {
                    let corners = [(low, left), (low, right), (high, right), (high, left)];
                    visit(corners.map(|(cut, x)| DVec2::new(x, height(cut, x))));
                }
            }
        }
    }
}
