//! Every query on seeded hard pairs, at scales from 1e-9 to 1e9, each answer with its proof.

use crate::cases::pair;
use crate::certificate::{Verdict, check_distance, check_proximity, tolerance};
use crate::model::Model;
use crate::seeds;
use feeler_convex::*;
use feeler_geom::Rng;

fn for_pairs(count: u64, curved: &[usize], mut check: impl FnMut(&[Model; 2], &Convex, &Convex) -> Verdict) {
    let mut faults = Vec::new();
    for (seed, &curved) in seeds(count).flat_map(|seed| curved.iter().map(move |curved| (seed, curved))) {
        let models = pair(seed, curved);
        if let Err(fault) = check(&models, &models[0].shape(), &models[1].shape()) {
            faults.push(format!("pair({seed}, {curved}), tolerance {:.1e}: {fault}", tolerance(&models)));
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults[..faults.len().min(20)].join("\n"));
}

fn certify(models: &[Model; 2], a: &impl SupportMap, b: &impl SupportMap, warm: &mut WarmStart) -> Verdict {
    let (p, q) = (models[0].pose, models[1].pose);
    let whole = { *warm }.proximity(a, p, b, q);
    check_proximity(models, &whole).map_err(|why| format!("{why}: {whole:?}"))?;
    let found = warm.distance(a, p, b, q);
    check_distance(models, &found).map_err(|why| format!("{why}: {found:?}"))
}

#[test]
fn polytopes_are_right_to_rounding() {
    for_pairs(4000, &[0], |models, a, b| certify(models, a, b, &mut WarmStart::new()));
}

#[test]
fn round_shapes_are_right_to_a_billionth() {
    for_pairs(1500, &[1, 2], |models, a, b| certify(models, a, b, &mut WarmStart::new()));
}

/// Nearly coaxial shapes, which take the most steps and replace the face that gives the answer.
#[test]
fn rings_of_equal_depth_are_complete() {
    for models in [pair(793, 2), pair(1690, 2), pair(2539, 2)] {
        assert_eq!(certify(&models, &models[0].shape(), &models[1].shape(), &mut WarmStart::new()), Ok(()));
    }
}

#[test]
fn a_warm_start_from_these_or_other_shapes_is_never_wrong() {
    let mut warm = WarmStart::new();
    for_pairs(300, &[0, 1, 2], |models, a, b| certify(models, a, b, &mut warm).and(certify(models, a, b, &mut warm)));
}

#[test]
fn borrowed_vertices_answer_as_their_hull() {
    for_pairs(500, &[0, 1], |models, _, b| {
        let Some(points) = models[0].core.vertices() else { return Ok(()) };
        certify(models, &Vertices::new(&points).unwrap().rounded(models[0].margin).unwrap(), b, &mut WarmStart::new())
    });
}

#[test]
fn a_users_support_map_answers_as_the_built_in_shape() {
    struct Own<'a>(&'a Model);
    impl SupportMap for Own<'_> {
        fn support(&self, direction: DVec3) -> DVec3 {
            assert!(direction.is_normalized());
            self.0.core.farthest(direction)
        }
        fn margin(&self) -> f64 {
            self.0.margin
        }
    }
    for_pairs(400, &[2], |models, _, b| certify(models, &Own(&models[0]), b, &mut WarmStart::new()));
}

#[test]
fn cut_offs_agree_with_the_full_answer() {
    let mut rng = Rng::new(5);
    for_pairs(500, &[0, 1, 2], |models, a, b| {
        let (p, q, slack) = (models[0].pose, models[1].pose, 2.0 * tolerance(models));
        let (full, whole) = (distance(a, p, b, q), proximity(a, p, b, q));
        let room = slack + full.distance * 10f64.powf(rng.range(-12.0, 1.0));
        let (above, below) = (full.distance + room, full.distance - room);
        let right = [
            distance_within(a, p, b, q, above) == Some(full),
            distance_within(a, p, b, q, below).is_none(),
            is_within(a, p, b, q, above),
            !is_within(a, p, b, q, below),
            is_within(a, p, b, q, 0.0) == (full.distance == 0.0) || full.distance.max(whole.depth) <= slack,
            penetration(a, p, b, q).is_none_or(|found| found == whole && found.state != State::Separated),
            penetration(a, p, b, q).is_some() || whole.depth == 0.0,
        ];
        if right == [true; 7] { Ok(()) } else { Err(format!("{right:?}: {whole:?}")) }
    });
}

#[test]
fn bounding_boxes_are_tight() {
    for_pairs(100, &[0, 2], |models, a, _| {
        let (found, model) = (a.bounding_box(models[0].pose), &models[0]);
        let side = |sign: f64| DVec3::from_array([0, 1, 2].map(|k| model.farthest(DVec3::AXES[k] * sign)[k]));
        let off = found.min.distance(side(-1.0)) + found.max.distance(side(1.0));
        if off <= 1e-14 * model.reach() { Ok(()) } else { Err(format!("{found:?}")) }
    });
}
