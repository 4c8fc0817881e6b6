//! Revolved bounds round flat annuli, and round the nodes of a turned part, whose boxes would hold all that is in its bore.

use crate::thresholds::{CONCENTRIC, TWO_RADII};
use feeler_contact::backend::Tree;
use feeler_geom::{DVec2, RevolvedBound};
use feeler_topology::Curve;
use feeler_topology::model::Model;

/// The revolved bound of a flat face whose edges are all circles about one centre.
pub(crate) fn annulus(model: &Model, face: usize) -> Option<RevolvedBound> {
    let edges = model.faces[face].uses.iter().map(|used| &model.edges[used.edge]);
    let circles: Vec<_> = edges
        .clone()
        .map(|edge| if let Curve::Circle(circle) = &edge.curve { Some(circle) } else { None })
        .collect::<Option<_>>()?;
    let frame = circles.first()?.frame;
    let (inner, outer) = circles
        .iter()
        .fold((f64::MAX, 0.0), |(inner, outer), circle| (circle.radius.min(inner), circle.radius.max(outer)));
    let off = circles
        .iter()
        .map(|circle| circle.frame.origin.distance(frame.origin))
        .chain(edges.map(|edge| 2.0 * edge.tolerance))
        .fold(0.0, f64::max);
    // With one radius it is a disc.
    let inner = if outer - inner > TWO_RADII * outer + off { inner } else { 0.0 };
    (off <= CONCENTRIC * outer).then_some(RevolvedBound {
        origin: frame.origin,
        axis: frame.z,
        ends: [inner, outer].map(|rho| DVec2::new(rho, 0.0)),
        thickness: off,
    })
}

/// For each inner node, a revolved bound about the axis of one of its leaves, where that has a hole or follows its box closely.
pub(crate) fn inner_bounds(tree: &Tree, leaves: &[Option<RevolvedBound>]) -> Vec<Option<RevolvedBound>> {
    // The rectangle of (distance from the axis, height) that holds a node, with its axis.
    let mut sections: Vec<Option<(RevolvedBound, [DVec2; 2])>> = leaves
        .iter()
        .map(|revolved_bound| {
            revolved_bound.map(|revolved_bound| (revolved_bound, revolved_bound.section_in(&revolved_bound)))
        })
        .collect();
    for node in leaves.len() as u32..=tree.root().unwrap_or_default() {
        let children = tree.children(node);
        let widest =
            children.iter().filter_map(|&child| sections[child as usize]).max_by(|a, b| a.1[1].x.total_cmp(&b.1[1].x));
        sections.push(widest.map(|(axis, _)| {
            let section = |&child: &u32| {
                let ball = RevolvedBound::ball(tree.bounds(child).obb.frame.origin, tree.bounds(child).radius())
                    .section_in(&axis);
                let Some((own, [low, high])) = sections[child as usize] else { return ball };
                let [first, second] = [low.x, high.x].map(|rho| {
                    RevolvedBound { ends: [DVec2::new(rho, low.y), DVec2::new(rho, high.y)], thickness: 0.0, ..own }
                        .section_in(&axis)
                });
                [first[0].min(second[0]).max(ball[0]), first[1].max(second[1]).min(ball[1])]
            };
            (
                axis,
                children
                    .iter()
                    .map(section)
                    .fold([DVec2::MAX, DVec2::MIN], |all, one| [all[0].min(one[0]), all[1].max(one[1])]),
            )
        }));
    }

    // A rectangle is bounded by its middle line, with half its width as the thickness.
    let revolved_bound = |node: usize| {
        let (axis, [low, high]) =
            sections[node].filter(|(_, [_, high])| high.x <= tree.bounds(node as u32).radius())?;
        let half = 0.5 * (high - low);
        let along = if half.x > half.y { half.with_y(0.0) } else { half.with_x(0.0) };
        Some(RevolvedBound { ends: [low + half - along, low + half + along], thickness: half.min_element(), ..axis })
    };
    (leaves.len()..sections.len()).map(revolved_bound).collect()
}
