//! Supermaximal faces and edges (Crozet 2.3): neighbours on one carrier are solved once, and what parts them is gone.

use crate::thresholds::{COAXIAL, SAME_CARRIER};
use feeler_geom::{DVec3, DisjointSets, Form};
use feeler_topology::model::{Edge, Face, Model};
use feeler_topology::{Curve, Surface};
use std::f64::consts::TAU;

pub(crate) struct Groups {
    pub faces: Vec<Vec<usize>>,
    /// Without seams, and without the edges inside a group of faces.
    pub edges: Vec<Vec<usize>>,
    pub of_face: Vec<usize>,
    pub of_edge: Vec<Option<usize>>,
    /// For each vertex, the edges that end there and which end of theirs it is.
    pub ends: Vec<Vec<(usize, usize)>>,
    /// For each vertex, whether a group of edges ends there.
    pub is_corner: Vec<bool>,
}

/// The turn of `angle` that is nearest to `near`.
#[inline]
pub(crate) fn nearest_turn(angle: f64, near: f64) -> f64 {
    angle + TAU * ((near - angle) / TAU).round()
}

/// The groups of the items that count, and the group of each.
fn gathered(
    mut sets: DisjointSets<usize>,
    count: usize,
    counts: impl Fn(usize) -> bool,
) -> (Vec<Vec<usize>>, Vec<Option<usize>>) {
    let (mut groups, mut of_item) = (Vec::<Vec<usize>>::new(), vec![None; count]);
    for item in (0..count).filter(|&item| counts(item)) {
        let group = of_item[sets.root(item)].unwrap_or_else(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[group].push(item);
        of_item[item] = Some(group);
    }
    (groups, of_item)
}

/// Whether both lie on one curved canonical surface, with the same side out. Planes are left apart: they cost next to
/// nothing to solve, and smaller boxes cull better.
fn same_surface(a: &Face, b: &Face, slack: f64) -> bool {
    let (Surface::Canonical(first), Surface::Canonical(second)) = (&a.surface, &b.surface) else { return false };
    let alike =
        std::mem::discriminant(&first.form) == std::mem::discriminant(&second.form) && first.form != Form::Plane;
    let [low, high] = b.trim.bounds();
    let on_first = |u: f64, share: f64| {
        first.signed_distance(second.point((u, low.y + share * (high.y - low.y)).into())).abs() <= slack
    };
    // A sphere's rectangle of parameters means nothing about another axis.
    let coaxial = first.frame.z.cross(second.frame.z).length() < COAXIAL;
    alike
        && coaxial
        && a.reversed == b.reversed
        && [0.0, 2.1, 4.2].iter().all(|&u| [0.0, 0.5, 1.0].iter().all(|&share| on_first(u, share)))
}

fn same_curve(a: &Edge, b: &Edge, slack: f64) -> bool {
    let off = |point: DVec3| match (&a.curve, &b.curve) {
        (Curve::Line(line), Curve::Line(_)) => line.point(line.parameter(point)).distance(point),
        (Curve::Circle(circle), Curve::Circle(_)) => circle.point(circle.parameter(point)).distance(point),
        _ => f64::INFINITY,
    };
    [0.0, 0.3, 0.7, 1.0].iter().all(|share| off(b.curve.point(b.range[0] + share * (b.range[1] - b.range[0]))) <= slack)
}

impl Groups {
    pub fn new(model: &Model, tolerance: f64, grouped: bool) -> Self {
        let slack = if grouped { model.resolution.max(SAME_CARRIER * tolerance) } else { -1.0 };

        // Neighbouring faces on one surface are one.
        let mut sets = DisjointSets::new(model.faces.len());
        for edge in &model.edges {
            // Each joins the group's first, so that small differences cannot add up along a chain.
            if let [a, b] = edge.uses[..] {
                let (a, b) = (sets.root(a.face), sets.root(b.face));
                if a != b && same_surface(&model.faces[a.min(b)], &model.faces[a.max(b)], slack) {
                    sets.join(a, b);
                }
            }
        }
        let (faces, of_face) = gathered(sets, model.faces.len(), |_| true);
        let of_face: Vec<usize> = of_face.into_iter().flatten().collect();

        // An edge is real if it parts two groups.
        let sides = |edge: usize| {
            let mut sides: Vec<usize> = model.edges[edge].uses.iter().map(|used| of_face[used.face]).collect();
            sides.sort_unstable();
            sides
        };
        // The seam of a closed spline may be a crease, and so stays an edge.
        let is_real = |edge: usize| match sides(edge)[..] {
            [a, b] => a != b || matches!(model.faces[faces[a][0]].surface, Surface::Spline(_)),
            [] => false,
            _ => true,
        };

        // Where just two real edges meet, between the same groups and on one curve, they are one. Elsewhere is a corner.
        let mut ends = vec![Vec::new(); model.vertices.len()];
        for (index, edge) in model.edges.iter().enumerate() {
            (0..2).for_each(|end| ends[edge.vertices[end]].push((index, end)));
        }
        let mut sets = DisjointSets::new(model.edges.len());
        let corner = |ends: &Vec<(usize, usize)>| match ends
            .iter()
            .map(|end| end.0)
            .filter(|&edge| is_real(edge))
            .collect::<Vec<_>>()[..]
        {
            [] => false,
            [a, b] if sides(a) == sides(b) => {
                let (a, b) = (sets.root(a), sets.root(b));
                let smooth = same_curve(&model.edges[a.min(b)], &model.edges[a.max(b)], slack);
                if smooth {
                    sets.join(a, b);
                }
                !smooth
            }
            _ => true,
        };
        let is_corner = ends.iter().map(corner).collect();
        let (edges, of_edge) = gathered(sets, model.edges.len(), is_real);
        Self { faces, edges, of_face, of_edge, ends, is_corner }
    }
}
