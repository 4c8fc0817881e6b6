//! Proofs of an answer from the shapes' closed forms.
//!
//! Points on both shapes bound a distance from above, and the gap along the answer's own axis bounds it from below. A
//! depth is bounded from above by its own normal; that no other direction does better is checked by brute force.

use crate::model::{Core, Model};
use feeler_convex::{Convex, DVec3, Distance, Pose, Proximity, State, distance};
use feeler_geom::Rng;

pub type Verdict = Result<(), String>;

macro_rules! require {
    ($holds:expr, $($why:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($why)*));
        }
    };
}

/// Rounding between polytopes, and 1e-9 of the shapes' own size where one is curved.
pub fn tolerance([a, b]: &[Model; 2]) -> f64 {
    let own = |model: &Model| Model { pose: model.pose.relative_to(a.pose), ..model.clone() }.reach();
    let curved = a.core.vertices().is_none() || b.core.vertices().is_none();
    2e-13 * a.reach().max(b.reach()) + if curved { 1e-9 * own(a).max(own(b)) } else { 0.0 }
}

/// The signed gap between the two support planes.
pub fn gap([a, b]: &[Model; 2], n: DVec3) -> f64 {
    n.dot(b.farthest(-n) - a.farthest(n))
}

fn mean(vertices: &[DVec3], weights: impl Iterator<Item = (usize, f64)>) -> Result<DVec3, String> {
    let weights: Vec<_> = weights.collect();
    let sum: f64 = weights.iter().map(|&(_, weight)| weight).sum();
    require!((sum - 1.0).abs() < 1e-14 && weights.iter().all(|&(_, weight)| weight > 0.0), "weights {weights:?}");
    Ok(weights.iter().map(|&(index, weight)| vertices[index] * weight).sum())
}

/// The kernel only suggests a point of the core: weights or a closed form show that it is one.
fn holds(model: &Model, point: DVec3, tolerance: f64) -> Verdict {
    let p = model.pose.rotation().inverse() * (point - model.pose.translation());
    let outside = match (&model.core, model.core.vertices()) {
        (_, Some(vertices)) => {
            let found = distance(&model.bare(), Pose::IDENTITY, &Convex::point(p).unwrap(), Pose::IDENTITY);
            mean(&vertices, found.weights_a())?.distance(p)
        }
        (&Core::Ellipsoid(radii), _) => outside_ellipsoid(radii, p),
        (core, _) => core.outside_profile(p).unwrap(),
    };
    require!(outside <= model.margin + tolerance, "a point is {:e} off its shape", outside - model.margin);
    Ok(())
}

/// The nearest point is p r² / (r² + t) for the least t ≥ 0 that puts it inside, found by bisection.
fn outside_ellipsoid(radii: DVec3, p: DVec3) -> f64 {
    let on_ball = |t: f64| p * radii / (radii * radii + t);
    let (mut low, mut high) = (1e-60 * radii.length_squared(), 1e20 * radii.length_squared());
    for _ in 0..70 {
        let middle = low.sqrt() * high.sqrt();
        *if on_ball(middle).length() > 1.0 { &mut low } else { &mut high } = middle;
    }
    p.distance(on_ball(high) * radii)
}

pub fn check_distance(models: &[Model; 2], found: &Distance) -> Verdict {
    let tolerance = tolerance(models);
    require!(found.complete, "incomplete");
    holds(&models[0], found.point_a, tolerance)?;
    holds(&models[1], found.point_b, tolerance)?;
    let apart = found.point_a.distance(found.point_b);
    require!((apart - found.distance).abs() <= tolerance, "the points are {apart:e} apart");
    require!(found.axis.is_some() == (found.distance > 0.0), "an axis goes with a distance");
    require!((0.0..=tolerance).contains(&(found.distance - found.lower_bound)), "the bounds are apart");
    if let Some(axis) = found.axis {
        let gap = gap(models, axis);
        require!((axis.length() - 1.0).abs() < 1e-14 && gap >= found.distance - tolerance, "its plane proves {gap:e}");
    }
    for (model, point, weights) in [
        (&models[0], found.point_a, found.weights_a().collect::<Vec<_>>()),
        (&models[1], found.point_b, found.weights_b().collect()),
    ] {
        if let Some(vertices) = model.core.vertices() {
            let off = model.pose.transform_point(mean(&vertices, weights.into_iter())?).distance(point);
            require!(off <= model.margin + tolerance, "the weights are {off:e} off the point");
        }
    }
    Ok(())
}

pub fn check_proximity(models: &[Model; 2], found: &Proximity) -> Verdict {
    // A depth that took this many steps is on a ring of directions, where the promise is 1e-7.
    let tolerance = tolerance(models) * if found.steps >= 2000 { 500.0 } else { 1.0 };
    let signed = found.distance - found.depth;
    require!(found.complete, "incomplete");
    require!((found.distance > 0.0) == (found.state == State::Separated), "the distance belies the state");
    require!((found.depth > 0.0) == (found.state == State::Overlapping), "the depth belies the state");
    require!((0.0..=tolerance).contains(&(signed.abs() - found.lower_bound)), "the bounds are apart");
    require!((found.normal.length() - 1.0).abs() < 1e-14, "the normal is not of unit length");
    let own = gap(models, found.normal);
    require!((own - signed).abs() <= tolerance, "the gap along the normal is {own:e}");
    let askew = (found.point_b - found.point_a).distance(found.normal * signed);
    require!(askew <= tolerance, "the points are {askew:e} off the normal");
    require!(found.common_point.is_some() == (found.state != State::Separated), "a common point goes with meeting");
    for (model, point) in models.iter().zip([found.point_a, found.point_b]) {
        holds(model, point, tolerance)?;
        holds(model, found.common_point.unwrap_or(point), tolerance)?;
    }
    if found.depth > tolerance {
        let widest = widest_gap(models);
        require!(widest <= signed + tolerance, "another direction has a gap of {widest:e}");
    }
    Ok(())
}

/// Over every face normal of the differences of small polytopes, and else by descent from many directions.
fn widest_gap(models: &[Model; 2]) -> f64 {
    let spans = models.each_ref().map(|model| {
        let vertices = model.core.vertices().filter(|vertices| vertices.len() <= 8)?;
        let pairs = (0..vertices.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
        Some(pairs.map(|(i, j)| model.pose.transform_vector(vertices[i] - vertices[j])).collect::<Vec<_>>())
    });
    if let [Some(a), Some(b)] = spans {
        let all = [a, b].concat();
        let normals = all.iter().flat_map(|u| all.iter().filter_map(|v| u.cross(*v).try_normalize()));
        return normals.map(|n| gap(models, n)).fold(f64::NEG_INFINITY, f64::max);
    }
    let mut rng = Rng::new(0);
    let mut best = (f64::NEG_INFINITY, DVec3::X);
    for k in 0..700 {
        let n = (best.1 + rng.direction() * 100.0 * 0.97f64.powi(k)).normalize();
        let gap = gap(models, n);
        best = if gap > best.0 { (gap, n) } else { best };
    }
    best.0
}
