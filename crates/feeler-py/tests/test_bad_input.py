"""Bad input raises the usual exception, which names the cause."""

import numpy as np
import pytest
from conftest import CUBE_FACES, CUBE_VERTICES, UNIT, at

import feeler
from feeler import Shape

BALL = Shape.sphere(1)
SHIFT = np.array([[1, 0, 0, 5], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1.0]])

BAD_POSES = [
    ([1, 2, 3], ValueError, r"pose_b must have the shape \(7,\).*not \(3,\)"),
    (np.eye(3), ValueError, r"not \(3, 3\)"),
    (5, ValueError, r"not \(\)"),
    ([np.nan, 0, 0, 0, 0, 0, 1], ValueError, "pose_b: .*not finite"),
    ([0, 0, 0, 0, 0, 0, 0], ValueError, "quaternion has length 0"),
    (SHIFT * np.nan, ValueError, "not finite"),
    (SHIFT.T, ValueError, "transposed"),
    (np.diag([1.0002, 1.0002, 1.0002, 1]), ValueError, "not rigid: it scales"),
    (np.diag([1, 1, -1, 1]), ValueError, "not rigid: it mirrors"),
    (list("0000001"), TypeError, "real numbers"),
    (np.array(at(), dtype=complex), TypeError, "complex"),
    ([None] * 7, TypeError, "real numbers"),
]


@pytest.mark.parametrize(("pose", "kind", "cause"), BAD_POSES)
def test_a_bad_pose(pose, kind, cause):
    with pytest.raises(kind, match=cause):
        feeler.distance(BALL, BALL, pose_b=pose)


BAD_CALLS = [
    (lambda: feeler.distances(BALL, BALL, at()), ValueError, r"\(N, 7\) or \(N, 4, 4\), not \(7,\)"),
    (lambda: feeler.distances(BALL, BALL, [at(), at(np.inf)]), ValueError, r"poses\[1\]: .*not finite"),
    (lambda: feeler.distances(BALL, BALL, [SHIFT, 2 * SHIFT]), ValueError, r"poses\[1\]: .*not rigid"),
    (lambda: feeler.distances(BALL, BALL, [at()] * 3, pose_a=[at()] * 2), ValueError, "2 poses, but B has 3"),
    (lambda: feeler.distances(BALL, BALL, [at()], max_distance=1), TypeError, "unexpected keyword.*max_distance"),
    (lambda: feeler.are_within(BALL, BALL, [], -1), ValueError, "distance is -1"),
    (lambda: feeler.is_within(BALL, BALL, distance=np.nan), ValueError, "distance is NaN"),
    (lambda: feeler.distance(BALL, "ball.stl"), TypeError, "Shape"),
    (lambda: feeler.distance(BALL, BALL, budget=-1), ValueError, "budget"),
    (lambda: feeler.distance(BALL, BALL, accuracy="fine"), TypeError, "accuracy"),
    (lambda: feeler.distance(BALL, BALL, margin_a=1), ValueError, "needs max_distance"),
    (lambda: feeler.contacts(BALL, BALL, max_distance=1, angle=3), ValueError, "from 0 to 45"),
    (lambda: feeler.Tracker(BALL, BALL).contacts(), ValueError, "max_distance"),
    (lambda: BALL.signed_distance(np.zeros((3, 2))), ValueError, r"\(N, 3\), not \(3, 2\)"),
    (lambda: BALL.signed_distance([[0, 0, 0], [0, np.nan, 0]]), ValueError, r"points\[1\].*not finite"),
    (lambda: BALL.cast_rays([5, 0, 0], [[1, 0, 0], [0, 0, 0]]), ValueError, "index 1.*direction"),
    (lambda: BALL.cast_rays(np.ones((2, 3)), np.ones((4, 3))), ValueError, "2 origins, but 4"),
    (lambda: BALL.deformed([[0, 0, 0]]), TypeError, "mesh or cable"),
    (lambda: Shape.sphere(-1), ValueError, "radius"),
    (lambda: Shape.hull([]), ValueError, "point"),
    (lambda: Shape.cable([[0, 0, 0]], 1), ValueError, "point"),
    (lambda: Shape.compound([]), ValueError, "at least one part"),
    (lambda: Shape.compound([BALL]), TypeError, r"parts\[0\] must be a Part"),
    (lambda: Shape.from_mesh(CUBE_VERTICES, CUBE_FACES + 1), ValueError, "vertex 8, but there are only 8"),
    (lambda: Shape.from_mesh(CUBE_VERTICES, CUBE_FACES - 1), ValueError, "-1, which is no index"),
    (lambda: Shape.from_mesh(CUBE_VERTICES, CUBE_FACES + 0.5), TypeError, "integers"),
    (lambda: Shape.from_mesh(CUBE_VERTICES, CUBE_FACES).deformed([[0, 0, 0]]), ValueError, "1 positions.*8"),
    (lambda: feeler.Scene(1).add(BALL, member_of=1 << 32), ValueError, "32 groups"),
    (lambda: feeler.load(UNIT, part="gasket"), ValueError, "gasket"),
]


@pytest.mark.parametrize(("call", "kind", "cause"), BAD_CALLS)
def test_a_bad_call(call, kind, cause):
    with pytest.raises(kind, match=cause):
        call()


@pytest.mark.parametrize("load", [feeler.load, feeler.load_parts, feeler.load_poses])
def test_a_bad_file(load, tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        load(tmp_path / "missing.step")
    assert caught.value.filename == str(tmp_path / "missing.step")
    with pytest.raises(OSError):
        load(tmp_path)
    (tmp_path / "cut.step").write_bytes(UNIT.read_bytes()[:5000])
    with pytest.raises(ValueError, match="cut.step"):
        load(tmp_path / "cut.step")
