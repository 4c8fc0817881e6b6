//! 1,516 hard cases whose answers come from exact arithmetic, closed forms or tight bounds.

use crate::certificate::check_proximity;
use crate::model::{Core, Model};
use feeler_convex::{DQuat, DVec3, Pose, State, proximity};
use serde_json::Value;

fn vector(value: &Value) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|k| value[k].as_f64().unwrap()))
}

fn model(shape: &Value, pose: &Value) -> Model {
    let (kind, data) = shape.as_object().unwrap().iter().next().unwrap();
    let [h, r] = ["half_height", "radius"].map(|name| data[name].as_f64().unwrap_or(0.0));
    let (core, margin) = match kind.as_str() {
        "point" => (Core::Points(vec![vector(data)]), 0.0),
        "hull" => (Core::Points(data.as_array().unwrap().iter().map(vector).collect()), 0.0),
        "sphere" => (Core::Points(vec![DVec3::ZERO]), r),
        "capsule" => (Core::Points(vec![DVec3::Z * -h, DVec3::Z * h]), r),
        "box" => (Core::Cuboid(vector(&data["half_extents"])), 0.0),
        "cylinder" => (Core::Cylinder(h, r), 0.0),
        "cone" => (Core::Cone(h, r), 0.0),
        "ellipsoid" => (Core::Ellipsoid(vector(&data["radii"])), 0.0),
        other => panic!("no shape is called {other}"),
    };
    let pose = pose.as_object().map_or(Pose::IDENTITY, |pose| {
        let rotation = vector(&pose["rotation"]).extend(pose["rotation"][3].as_f64().unwrap());
        Pose::new(vector(&pose["translation"]), DQuat::from_vec4(rotation)).unwrap()
    });
    Model { core, margin, pose }
}

#[test]
fn every_reference_case_is_right_both_ways_round() {
    let cases: Vec<Value> = include_str!("../data/convex.jsonl").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(cases.len(), 1516);
    for case in cases {
        let mut models = [model(&case["a"], &case["pose_a"]), model(&case["b"], &case["pose_b"])];
        let [distance, tolerance] = ["distance", "tolerance"].map(|name| case[name].as_f64().unwrap());
        for _ in 0..2 {
            let found = proximity(&models[0].shape(), models[0].pose, &models[1].shape(), models[1].pose);
            let right = (found.distance - distance).abs() <= tolerance
                && case["depth"].as_f64().is_none_or(|depth| (found.depth - depth).abs() <= tolerance)
                && case["overlapping"].as_bool().is_none_or(|does| does == (found.state == State::Overlapping));
            assert!(right, "{}: {found:?}", case["id"]);
            assert_eq!(check_proximity(&models, &found), Ok(()), "{}: {found:?}", case["id"]);
            models.reverse();
        }
    }
}
