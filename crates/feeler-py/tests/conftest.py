from pathlib import Path

import numpy as np
import pytest

import feeler

ROOT = Path(__file__).resolve().parents[3]
SCENES = ROOT / "tests/data/scenes"
UNIT = ROOT / "crates/feeler-cli/tests/data/bearing-unit.step"

# A box from -1 to 1.
CUBE_VERTICES = np.array([[x, y, z] for z in (-1.0, 1.0) for y in (-1.0, 1.0) for x in (-1.0, 1.0)])
CUBE_FACES = np.array([[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]])


def at(x=0.0, y=0.0, z=0.0):
    return [x, y, z, 0.0, 0.0, 0.0, 1.0]


def random_poses(count, spread, seed=1):
    random = np.random.default_rng(seed)
    turns = random.normal(size=(count, 4))
    return np.hstack([random.uniform(-spread, spread, (count, 3)), turns / np.linalg.norm(turns, axis=1)[:, None]])


def matrices(poses):
    """By Rodrigues' formula in its quaternion form."""
    result = np.tile(np.eye(4), (len(poses), 1, 1))
    for matrix, pose in zip(result, poses, strict=True):
        skew = np.cross(np.eye(3), pose[3:6])
        matrix[:3, :3] += 2 * pose[6] * skew + 2 * skew @ skew
        matrix[:3, 3] = pose[:3]
    return result


def load_scene(name):
    """Both shapes, and the poses that have a reference distance, with those."""
    frames, expected = np.loadtxt(SCENES / name / "expected.csv", delimiter=",", skiprows=1).T
    poses = feeler.load_poses(SCENES / name / "path.csv")[frames.astype(int)]
    return feeler.load(SCENES / name / "a.step"), feeler.load(str(SCENES / name / "b.step")), poses, expected


@pytest.fixture(scope="session")
def hotstab():
    return load_scene("hotstab")


@pytest.fixture(scope="session")
def fit():
    """A block with a bore of radius 10.05 down from z = 0, and a peg of radius 10 from z = 0 to 50."""
    return load_scene("peg")[:2]


@pytest.fixture(scope="session")
def cube():
    return feeler.Shape.from_mesh(CUBE_VERTICES, CUBE_FACES)
