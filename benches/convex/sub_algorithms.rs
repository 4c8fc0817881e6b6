//! Signed Volumes and Johnson's sub-algorithm inside one plain GJK loop, and alone on the points that the loop found.

use crate::johnson::Johnson;
use crate::scenes::{Model, Placement, Scene, hulls};
use crate::{Pass, Race};
use feeler_convex::internal::Simplex;
use feeler_convex::{DVec3, Pose};
use feeler_geom::DMat3;
use std::hint::select_unpredictable;

pub trait SubAlgorithm: 'static {
    fn new() -> Self;
    fn clear(&mut self);
    /// Adds a point, shrinks to the nearest face, and returns a direction towards it unless the search must end.
    fn add(&mut self, point: DVec3) -> Option<DVec3>;
    fn nearest(&self) -> DVec3;
}

impl SubAlgorithm for Simplex {
    fn new() -> Self {
        Self::EMPTY
    }

    #[inline(always)]
    fn clear(&mut self) {
        *self = Self::EMPTY;
    }

    #[inline(always)]
    fn add(&mut self, point: DVec3) -> Option<DVec3> {
        self.push(point);
        let direction = self.reduce(point);
        (self.count() < 4).then_some(direction)
    }

    #[inline(always)]
    fn nearest(&self) -> DVec3 {
        self.weights().into_iter().enumerate().map(|(k, weight)| self.point(k) * weight).sum()
    }
}

#[inline(always)]
fn farthest(points: &[DVec3], direction: DVec3) -> DVec3 {
    let higher = |best: (usize, f64), (i, point): (usize, &DVec3)| {
        let height = point.dot(direction);
        (select_unpredictable(height > best.1, i, best.0), if height > best.1 { height } else { best.1 })
    };
    points[points.iter().enumerate().fold((0, f64::NEG_INFINITY), higher).0]
}

/// The distance between two hulls of about unit size. `seen` is told each point that is added.
#[inline(always)]
fn gjk(
    simplex: &mut impl SubAlgorithm,
    [a, b]: &[Vec<DVec3>; 2],
    [p, q]: [Pose; 2],
    mut seen: impl FnMut(DVec3),
) -> f64 {
    let b_in_a = q.relative_to(p);
    let (rotation, translation) = (DMat3::from_quat(b_in_a.rotation()), b_in_a.translation());
    let lowest = |d: DVec3| rotation * farthest(b, rotation.transpose() * -d) + translation - farthest(a, d);
    simplex.clear();
    let mut newest = lowest(translation);
    for _ in 0..32 {
        seen(newest);
        let Some(direction) = simplex.add(newest) else { break };
        let next = lowest(direction);
        // Johnson's directions are too rough near contact for a tighter test to end the search.
        if direction.dot(newest - next) <= 1e-8 * direction.abs().max_element() {
            break;
        }
        newest = next;
    }
    simplex.nearest().length()
}

fn in_gjk<T: SubAlgorithm>(points: [Vec<DVec3>; 2], poses: Vec<[Pose; 2]>) -> Pass {
    Box::new(move || {
        let mut simplex = T::new();
        poses.iter().map(|&poses| gjk(&mut simplex, &points, poses, |_| ())).sum()
    })
}

fn alone<T: SubAlgorithm>(runs: Vec<Vec<DVec3>>) -> Pass {
    Box::new(move || {
        let mut simplex = T::new();
        let replay = |run: &Vec<DVec3>| {
            simplex.clear();
            for &point in run {
                if std::hint::black_box(simplex.add(point)).is_none() {
                    break;
                }
            }
            simplex.nearest().length()
        };
        runs.iter().map(replay).sum()
    })
}

pub fn races() -> Vec<Race> {
    let mut races = Vec::new();
    for placement in [Placement::Apart, Placement::Near] {
        let Scene { name, models, poses, .. } = Scene::new("hull-8", &hulls(8), placement);
        let [Model::Hull(a), Model::Hull(b)] = models else { unreachable!("the scene is of hulls") };
        let points = [a, b];
        let record = |&poses: &[Pose; 2]| {
            let mut run = Vec::new();
            gjk(&mut Simplex::new(), &points, poses, |point| run.push(point));
            run
        };
        let runs: Vec<_> = poses.iter().map(record).collect();
        let mut race = |kind: &str, volumes, johnson| {
            races.push(Race {
                name: format!("{kind}/{name}"),
                runners: vec![("volumes", volumes), ("johnson", johnson)],
            });
        };
        race("sub-alone", alone::<Simplex>(runs.clone()), alone::<Johnson>(runs));
        race("sub-in-gjk", in_gjk::<Simplex>(points.clone(), poses.clone()), in_gjk::<Johnson>(points, poses));
    }
    races
}
