//! Signed Volumes and Johnson's sub-algorithm inside one plain GJK loop, and alone on the points that the loop found.

use crate::Race;
use crate::johnson::Johnson;
use crate::scenes::{Model, Placement, Scene, hulls};
use fearless_simd::{Level, Simd, dispatch};
use feeler_convex::{DVec3, Pose, SignedVolumes};
use feeler_geom::DMat3;
use std::hint::select_unpredictable;
use std::ops::Range;
use std::rc::Rc;

pub trait SubAlgorithm {
    fn clear(&mut self);
    /// Adds a point, shrinks to the nearest face, and returns a direction towards it unless the search must end.
    fn add(&mut self, point: DVec3) -> Option<DVec3>;
    fn nearest(&self) -> DVec3;
}

impl<S: Simd> SubAlgorithm for SignedVolumes<S> {
    #[inline(always)]
    fn clear(&mut self) {
        self.clear();
    }

    #[inline(always)]
    fn add(&mut self, point: DVec3) -> Option<DVec3> {
        self.add(point)
    }

    #[inline(always)]
    fn nearest(&self) -> DVec3 {
        self.nearest()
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

/// Queries to answer with either sub-algorithm.
enum Work {
    InGjk([Vec<DVec3>; 2], Vec<[Pose; 2]>),
    /// The points that GJK added in each query.
    Alone(Vec<Vec<DVec3>>),
}

impl Work {
    #[inline(always)]
    fn answer(&self, mut simplex: impl SubAlgorithm, some: Range<usize>) -> f64 {
        let mut sum = 0.0;
        match self {
            Self::InGjk(points, poses) => {
                for &poses in &poses[some] {
                    sum += gjk(&mut simplex, points, poses, |_| ());
                }
            }
            Self::Alone(runs) => {
                for run in &runs[some] {
                    simplex.clear();
                    for &point in run {
                        if std::hint::black_box(simplex.add(point)).is_none() {
                            break;
                        }
                    }
                    sum += simplex.nearest().length();
                }
            }
        }
        sum
    }

    /// Each is compiled as it runs fastest: Signed Volumes for the best instruction set, Johnson's for the baseline.
    fn race(self, name: String) -> Race {
        let work = Rc::new(self);
        let same = work.clone();
        let volumes = move |some| dispatch!(Level::new(), simd => work.answer(SignedVolumes::new(simd), some));
        let johnson = move |some| same.answer(Johnson::default(), some);
        Race { name, runners: vec![("volumes", Box::new(volumes)), ("johnson", Box::new(johnson))] }
    }
}

pub fn races() -> Vec<Race> {
    let mut races = Vec::new();
    for placement in [Placement::Apart, Placement::Near] {
        let Scene { name, models, poses, .. } = Scene::new("hull-8", &hulls(8), placement);
        let [Model::Hull(a), Model::Hull(b)] = models else { unreachable!("the scene is of hulls") };
        let points = [a, b];
        let record = |&poses: &[Pose; 2]| {
            let mut run = Vec::new();
            gjk(&mut Johnson::default(), &points, poses, |point| run.push(point));
            run
        };
        races.push(Work::Alone(poses.iter().map(record).collect()).race(format!("sub-alone/{name}")));
        races.push(Work::InGjk(points, poses).race(format!("sub-in-gjk/{name}")));
    }
    races
}
