//! Triangles for the bodies that have none and are no solids, so that they can be drawn.

use crate::thresholds::{FIRST_DIRECTIONS, MAX_ROUNDS};
use feeler_convex::{Convex, SupportMap, convex_hull};
use feeler_geom::DVec3;
use std::f64::consts::TAU;

/// A closed surface, or without triangles the points of a body that is too thin to have one.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outline {
    /// In the body's frame.
    pub vertices: Vec<DVec3>,
    /// Indices of vertices, anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// About how far the triangles lie from the skin.
    pub deflection: f64,
}

impl Outline {
    /// The hull of points of the skin. Each triangle that the skin passes by more than `deflection` gets another point.
    pub fn of_convex(convex: &Convex, deflection: f64) -> Self {
        let farthest = |direction: DVec3| convex.support(direction) + direction * convex.margin();
        let circle = (0..FIRST_DIRECTIONS).map(|step| (TAU * f64::from(step) / f64::from(FIRST_DIRECTIONS)).sin_cos());
        let directions = circle.flat_map(|(sin, cos)| [[cos, sin, 0.0], [0.0, cos, sin], [sin, 0.0, cos]]);
        let (mut points, mut outline) =
            (directions.map(DVec3::from).map(farthest).collect::<Vec<_>>(), Self::default());

        for _ in 0..MAX_ROUNDS {
            let Ok(hull) = convex_hull(&points) else { break };
            let beyond = |corners: &[u32; 3]| {
                let [a, b, c] = corners.map(|corner| hull.vertices[corner as usize]);
                let normal = (b - a).cross(c - a).try_normalize()?;
                Some(farthest(normal)).map(|point| (point, normal.dot(point - a)))
            };
            let excesses: Vec<_> = hull.triangles.iter().filter_map(beyond).collect();
            let worst = excesses.iter().map(|&(_, excess)| excess).fold(0.0, f64::max);

            points = excesses.iter().filter(|&&(_, excess)| excess > deflection).map(|&(point, _)| point).collect();
            points.extend(&hull.vertices);
            outline = Self { vertices: hull.vertices, triangles: hull.triangles, deflection: worst };
            if worst <= deflection {
                break;
            }
        }
        outline
    }

    /// A tube of rings round the centre line, with a dome at each end.
    #[cfg(feature = "cable")]
    pub fn of_cable(cable: &feeler_cable::Cable) -> Self {
        const SIDES: u32 = 24;
        const RINGS_PER_SPAN: usize = 12;
        /// Long cables get fewer for each span, down to one.
        const MAX_RINGS: usize = 6000;
        const RINGS_PER_DOME: u32 = 6;

        let (radius, per_span) = (cable.radius(), (MAX_RINGS / cable.span_count()).clamp(1, RINGS_PER_SPAN));
        let at = |step: f64| cable.point(step / per_span as f64);
        let centres: Vec<_> = (0..=per_span * cable.span_count()).map(|step| at(step as f64)).collect();
        if radius == 0.0 {
            return Self { vertices: centres, ..Self::default() };
        }
        let sags = (0..)
            .zip(centres.windows(2))
            .map(|(step, ends)| at(f64::from(step) + 0.5).distance(ends[0].midpoint(ends[1])));
        let deflection = sags.fold(0.0, f64::max) + radius * (1.0 - (0.5 * TAU / f64::from(SIDES)).cos());

        // Each ring is its centre, its axis and its radius. Chords give the axes, since a tangent may vanish.
        let last = centres.len() - 1;
        let axis = |step: usize| (centres[last.min(step + 1)] - centres[step.saturating_sub(1)]).normalize_or(DVec3::Z);
        let dome = |end: usize, side: f64, ring: u32| {
            let (sin, cos) = (0.25 * TAU * f64::from(ring) / f64::from(RINGS_PER_DOME)).sin_cos();
            (centres[end] + axis(end) * (side * radius * sin), axis(end), radius * cos)
        };
        let rings = ((1..=RINGS_PER_DOME).rev().map(|ring| dome(0, -1.0, ring)))
            .chain((0..=last).map(|step| (centres[step], axis(step), radius)))
            .chain((1..=RINGS_PER_DOME).map(|ring| dome(last, 1.0, ring)));

        // The first spoke is carried from ring to ring, so that the tube does not twist.
        let (mut vertices, mut spoke) = (Vec::new(), DVec3::X);
        for (centre, axis, radius) in rings {
            spoke = spoke.reject_from_normalized(axis).try_normalize().unwrap_or_else(|| axis.any_orthonormal_vector());
            let turns = (0..SIDES).map(|side| (TAU * f64::from(side) / f64::from(SIDES)).sin_cos());
            vertices.extend(turns.map(|(sin, cos)| centre + (spoke * cos + axis.cross(spoke) * sin) * radius));
        }
        let quad = |corner: u32| {
            let next = corner - corner % SIDES + (corner + 1) % SIDES;
            [[corner, next, next + SIDES], [corner, next + SIDES, corner + SIDES]]
        };
        Self { triangles: (0..vertices.len() as u32 - SIDES).flat_map(quad).collect(), vertices, deflection }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f64::consts::PI;

    fn volume(outline: &Outline) -> f64 {
        let corners = outline.triangles.iter().map(|triangle| triangle.map(|corner| outline.vertices[corner as usize]));
        corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
    }

    #[test]
    fn outlines_hold_nearly_the_volume_of_their_bodies() {
        let capsule = 4.0 * PI + 4.0 / 3.0 * PI;
        let mut cases = vec![(Outline::of_convex(&Convex::capsule(2.0, 1.0).unwrap(), 0.002), capsule)];
        cases.push((Outline::of_convex(&Convex::cuboid(DVec3::new(1.0, 2.0, 3.0)).unwrap(), 0.002), 48.0));
        cases.push((Outline::of_convex(&Convex::cone(1.5, 1.0).unwrap(), 0.002), PI));
        #[cfg(feature = "cable")]
        cases.push((
            Outline::of_cable(&feeler_cable::Cable::through(&[DVec3::ZERO, DVec3::X * 4.0], 1.0).unwrap()),
            capsule,
        ));
        for (outline, expected) in cases {
            assert!(
                (0.98..1.0 + 1e-12).contains(&(volume(&outline) / expected)),
                "{} for {expected}",
                volume(&outline)
            );
        }
    }
}
