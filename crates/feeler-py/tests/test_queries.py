"""Pairs and batches, against the references of the scenes and closed forms."""

import numpy as np
import pytest
from conftest import CUBE_VERTICES, at, matrices, random_poses
from numpy.testing import assert_allclose, assert_array_equal

import feeler
from feeler import Shape


def test_hotstab_matches_its_references(hotstab):
    a, b, poses, expected = hotstab
    assert_allclose(feeler.distances(a, b, poses), expected, rtol=0, atol=1e-6)
    assert_allclose(feeler.distances(a, b, matrices(poses)), expected, rtol=0, atol=1e-6)
    for pose, distance in zip(poses, expected, strict=True):
        report = feeler.distance(a, b, pose_b=pose)
        assert (report.state, report.complete) == ("separated", True)
        assert report.distance == pytest.approx(distance, abs=1e-6)
        assert_allclose(report.point_a + report.distance * report.normal, report.point_b, atol=1e-9)


def test_a_pose_may_come_in_any_usual_form(cube):
    pose = random_poses(1, 9.0)[0]
    matrix = matrices([pose])[0]
    corners = CUBE_VERTICES @ matrix[:3, :3].T + matrix[:3, 3]
    floor = Shape.box([99, 99, 1])
    unaligned = np.frombuffer(b"\0" + pose.tobytes(), offset=1)

    class Placement:
        """As Pinocchio's SE3."""

        def __array__(self, dtype=None, copy=None):
            return matrix

    forms = [pose, pose.tolist(), tuple(pose), np.repeat(pose, 2)[::2], pose.astype(">f8"), unaligned]
    forms += [matrix, matrix.tolist(), np.asfortranarray(matrix), Placement()]
    for form in forms:
        assert feeler.distance(floor, cube, at(z=-21), form).distance == pytest.approx(corners[:, 2].min() + 20)
    for rounded in [matrix.astype(np.float32), matrix.round(6)]:
        assert feeler.distance(floor, cube, at(z=-21), rounded).distance == pytest.approx(
            corners[:, 2].min() + 20, 1e-5
        )
    assert feeler.distance(cube, cube, np.eye(4, dtype=int), [5, 0, 0, 0, 0, 0, 1]).distance == 3


def test_both_shapes_may_move_in_a_batch():
    ball, poses_a, poses_b = Shape.sphere(1), random_poses(500, 2.0, seed=1), random_poses(500, 2.0, seed=2)
    expected = np.linalg.norm(poses_a[:, :3] - poses_b[:, :3], axis=1) - 2
    assert_allclose(feeler.distances(ball, ball, poses_b, pose_a=matrices(poses_a)), expected.clip(0), atol=1e-12)
    assert_array_equal(feeler.are_touching(ball, ball, poses_b, pose_a=poses_a), expected <= 0)
    assert_array_equal(feeler.are_within(ball, ball, poses_b, 0.5, pose_a=poses_a), expected <= 0.5)

    gaps = feeler.gaps(ball, ball, np.asfortranarray(poses_b), pose_a=poses_a)
    assert_array_equal(gaps.state == "overlapping", expected < 0)
    assert_allclose(np.linalg.norm(gaps.point_b - gaps.point_a, axis=1), gaps.distance, atol=1e-12)
    assert gaps.complete.all()


def test_an_empty_batch_has_an_empty_answer(cube):
    assert feeler.distances(cube, cube, np.empty((0, 7))).shape == (0,)
    assert feeler.are_touching(cube, cube, []).dtype == bool
    assert feeler.gaps(cube, cube, []).point_a.shape == (0, 3)
    assert cube.signed_distance([]).shape == (0,)


def test_the_yes_or_no(fit):
    block, peg = fit
    tracker = feeler.Tracker(block, peg)
    for x, touches in [(0.0, False), (0.04, False), (0.05, True), (0.3, True)]:
        assert feeler.touches(block, peg, None, at(x, z=-20)) is touches
        assert tracker.touches(None, at(x, z=-20)) is touches
    assert feeler.is_within(block, peg, pose_b=at(0.02, z=-20), distance=0.031)
    assert not tracker.is_within(pose_b=at(0.02, z=-20), distance=0.029)


def test_contacts_come_as_arrays(cube):
    contacts = feeler.contacts(Shape.box([9, 9, 1]), cube, pose_b=at(z=2.25), max_distance=0.5, margin_b=0.05)
    assert len(contacts) == 4
    assert_allclose(contacts.gap, 0.2)
    assert_allclose(contacts.normal, [[0, 0, 1]] * 4, atol=1e-12)
    assert_allclose(contacts.point_b - contacts.point_a, [[0, 0, 0.25]] * 4, atol=1e-12)
    assert_allclose(contacts.local_b, CUBE_VERTICES[contacts.feature_b.id], atol=1e-12)
    assert_allclose(contacts.jacobian_b[:, 3:], np.cross(contacts.local_b, [0, 0, 1]), atol=1e-12)
    assert set(contacts.kind) == {"conformal"}
    assert (set(contacts.feature_a.kind), set(contacts.feature_b.kind)) == ({"face"}, {"vertex"})
    assert feeler.contacts(cube, cube, pose_b=at(9), max_distance=0.5).point_a.shape == (0, 3)


def test_a_tracker_keeps_ids():
    tracker = feeler.Tracker(Shape.torus(5, 1), Shape.sphere(3.5), max_distance=0.45)
    reports = [tracker.update(pose_b=at(x)) for x in (0.2, 0.3, 0.4)]
    assert_allclose([report.contacts.gap[0] for report in reports], [0.3, 0.2, 0.1])
    assert {report.contacts.id[0] for report in reports} == set(tracker.contacts(pose_b=at(0.41)).id)


def test_first_contact_does_not_tunnel():
    wall, ball = Shape.box([0.001, 9, 9]), Shape.sphere(1)
    impact = feeler.first_contact(wall, ball, at(-100), at(100), clearance=0.5)
    assert impact.time == pytest.approx((100 - 1.501) / 200)
    assert_allclose(impact.pose_b, at(-1.501), atol=1e-6)
    assert_allclose(impact.normal, [-1, 0, 0], atol=1e-9)
    assert impact.report.distance == pytest.approx(0.5, abs=1e-6)
    assert feeler.Tracker(wall, ball).first_contact(at(-100), at(100), pose_a=at(-90), end_a=at(110)) is None


def test_signed_distance_at_any_depth(cube):
    points = np.random.default_rng(1).uniform(-3, 3, (2000, 3))
    beyond = np.abs(points) - 1
    of_cube = np.linalg.norm(beyond.clip(0), axis=1) + beyond.max(axis=1).clip(max=0)
    of_ring = np.hypot(np.hypot(points[:, 0], points[:, 1]) - 2, points[:, 2]) - 1.5
    for shape, expected in [(cube, of_cube), (Shape.box([1, 1, 1]), of_cube), (Shape.torus(2, 1.5), of_ring)]:
        assert_allclose(shape.signed_distance(points), expected, atol=1e-9)
        feet = shape.project(points + [0, 0, 7], at(z=7))
        assert_allclose(feet.point + feet.distance[:, None] * feet.normal, points + [0, 0, 7], atol=1e-9)


def test_signed_distance_in_a_real_part(fit):
    assert_allclose(fit[0].signed_distance([[0, 0, -15], [20, 0, -20], [0, 25, 4]]), [10.05, -9.95, 4], atol=1e-9)


def test_rays(fit):
    hits = fit[0].cast_rays([0, 0, -15], [[2, 0, 0], [0, -1, 0], [0, 0, 1]])
    assert_allclose(hits.distance, [10.05, 10.05, np.inf])
    assert_allclose(hits.normal, [[-1, 0, 0], [0, 1, 0], [np.nan] * 3], atol=1e-9)
    assert list(hits.feature.kind) == ["face", "face", ""]
    assert_allclose(fit[0].cast_rays([[20, 0, 1], [20, 0, 9]], [0, 0, -1], max_distance=5).distance, [1, np.inf])


def test_an_incomplete_search_raises_unless_partial_answers_are_wanted(hotstab):
    a, b, poses, expected = hotstab
    with pytest.raises(feeler.IncompleteError) as caught:
        feeler.distance(a, b, pose_b=poses[-1], budget=5)
    assert caught.value.lower_bound <= expected[-1] <= caught.value.upper_bound
    with pytest.raises(feeler.IncompleteError, match="index 0") as caught:
        feeler.distances(a, b, poses, budget=5)
    assert caught.value.index == 0
    with pytest.raises(feeler.IncompleteError):
        feeler.touches(a, b, pose_b=poses[-1], budget=5)

    report = feeler.distance(a, b, pose_b=poses[-1], budget=5, partial=True)
    assert not report.complete and report.lower_bound <= expected[-1] <= report.distance
    assert np.isnan(feeler.distances(a, b, poses[-3:], budget=5, partial=True)).all()
    assert feeler.are_touching(a, b, poses[-3:], budget=5, partial=True).all()
    gaps = feeler.gaps(a, b, poses[-3:], budget=5, partial=True)
    assert not gaps.complete.any() and (gaps.lower_bound <= expected[-3:]).all()
