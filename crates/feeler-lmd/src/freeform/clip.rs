//! Cuts a cell down to where the probe lies over the target.
//!
//! At a foot the [misalignment](crate::enclosure::graph) is zero. Along any direction it is a linear function of the
//! four parameters, give or take the bows of both parts and the sweep of the target's normals. That confines each
//! parameter to an interval. Over a wide gap the Jacobian does so better, since it knows how the normals fan out.

use super::thresholds::WIDE_SWEEP;
use crate::enclosure::graph::{Feet, Graph};
use crate::enclosure::number::Ball;
use crate::enclosure::part::{Part, Tangents};
use crate::enclosure::polynomial::Rectangle;
use feeler_geom::{DVec2, DVec3, DVec4};

pub(super) enum Clipped {
    /// No point of the probe has a foot on the target, until it has shifted by this much.
    Beside(f64),
    /// The parts of the probe's square and of the target's that are left.
    To([Rectangle; 2]),
}

/// The probe is in the target's frame, and strays from its tangents by `bow`. A foot counts within `forgiven` of the
/// target, and what is cut away has none until the probe has shifted by `rim`.
#[inline]
pub(super) fn clip(
    probe: &Tangents<Ball>,
    bow: DVec3,
    target: Part<'_>,
    (graph, feet): (&Graph, &Feet),
    [forgiven, rim]: [f64; 2],
) -> Clipped {
    let tangents = [probe.first[0].mid(), probe.first[1].mid(), -target.jet.first[0].mid(), -target.jet.first[1].mid()];
    let tangents = tangents.map(DVec3::truncate);
    let (along_x, along_y) = (DVec4::from(tangents.map(|way| way.x)), DVec4::from(tangents.map(|way| way.y)));
    let sweep = graph.sweep(&probe.point.minus(target.jet.point));
    let slop = (bow + target.bow).truncate() + sweep;
    let (middle, secant) = (probe.point.mid().truncate(), graph.secant());

    // Along `direction`, the misalignment is `rates · parameters` more than at the middle, give or take `slop`.
    let (mut low, mut high, mut beside) = (DVec4::NEG_ONE, DVec4::ONE, 0.0);
    let mut confine = |direction: DVec2, rates: DVec4, slop: f64| {
        let (offset, unit) = (middle.dot(direction), direction.length() * secant);
        let span = rates.abs().element_sum() + slop + forgiven * unit;
        beside = ((offset.abs() - span) / unit).max(beside);

        // Each parameter must make up what the others cannot. A rate of zero gives NaN or infinity, which cut nothing.
        let inverse = rates.recip();
        let (centre, radius) = (-offset * inverse, (span + rim * unit) * inverse.abs() - 1.0);
        low = DVec4::select((centre - radius).cmpgt(low), centre - radius, low);
        high = DVec4::select((centre + radius).cmplt(high), centre + radius, high);
    };

    // Square to one tangent, its parameter drops out. A curve has only its own direction.
    let mut directions = tangents.map(DVec2::perp);
    if probe.first[1].mid() == DVec3::ZERO {
        directions[1] = tangents[0];
    }
    for &direction in if graph.surface { &directions[..] } else { &[DVec2::X] } {
        confine(direction, along_x * direction.x + along_y * direction.y, slop.dot(direction.abs()));
    }

    // A row of the inverse Jacobian gives one parameter of the foot, as in Krawczyk's test.
    let (rows, reach) = (1 + usize::from(graph.surface), target.jet.point.radius().truncate());
    let is_wide = sweep.x > WIDE_SWEEP * reach.x || sweep.y > WIDE_SWEEP * reach.y;
    for axis in (0..rows).filter(|_| is_wide) {
        let (row, own) = (feet.guess.row(axis), DVec2::AXES[axis]);
        let rates = DVec4::new(row.dot(tangents[0]), row.dot(tangents[1]), -own.x, -own.y);
        confine(row, rates, bow.truncate().dot(row.abs()) + feet.spread.row(axis).element_sum());
    }

    if beside > 0.0 {
        return Clipped::Beside(beside);
    }
    if low.cmpge(high).any() {
        return Clipped::Beside(rim);
    }
    Clipped::To([
        [DVec2::new(low.x, low.y), DVec2::new(high.x, high.y)],
        [DVec2::new(low.z, low.w), DVec2::new(high.z, high.w)],
    ])
}
