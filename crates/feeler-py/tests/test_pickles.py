"""Shapes and answers that travel."""

import copy
import pickle
import shutil
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, SCENES, UNIT, at, load_scene
from distributed import Client
from numpy.testing import assert_allclose, assert_array_equal

import feeler
from feeler import Shape

# The bytes before the content: the format's name, its version and a checksum.
HEADER = 20


def through_pickle(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("scene", ["hotstab", "blade", "bearing"])
def test_a_pickled_solid_gives_the_same_bits(scene):
    a, b, poses, expected = load_scene(scene)
    found = feeler.distances(*through_pickle([a, b]), poses)
    assert_allclose(found, expected, rtol=0, atol=1e-6)
    assert_array_equal(found, feeler.distances(a, b, poses))


def test_a_pickle_needs_no_file_and_holds_a_repeated_part_once(tmp_path):
    file = shutil.copy(UNIT, tmp_path)
    whole = feeler.load(file)
    Path(file).unlink()
    parts = through_pickle(whole).parts
    assert [part.path for part in parts] == [part.path for part in whole.parts]
    assert_array_equal([part.pose for part in parts], [part.pose for part in whole.parts])
    assert len({id(part.shape) for part in parts}) == 6
    assert copy.deepcopy(whole) is whole


@pytest.mark.filterwarnings("ignore::feeler.RepairWarning")
def test_a_pickled_mesh_keeps_what_is_material(tmp_path):
    def ball(name, size):
        corners = "".join(f"v {x} {y} {z}\n" for x, y, z in size * np.vstack([np.eye(3), -np.eye(3)]))
        faces = ["-6 -5 -4", "-5 -3 -4", "-3 -2 -4", "-2 -6 -4", "-5 -6 -1", "-3 -5 -1", "-2 -3 -1", "-6 -2 -1"]
        return f"o {name}\n{corners}" + "".join(f"f {face}\n" for face in faces)

    # Within one object the inner shell is a cavity. As an object of its own it is material.
    for inner, inside in [("outer", False), ("inner", True)]:
        (tmp_path / "nest.obj").write_text(ball("outer", 9) + ball(inner, 3))
        shape = through_pickle(feeler.load(tmp_path / "nest.obj"))
        assert feeler.touches(shape, Shape.sphere(0.5)) is inside


def test_the_sample_of_format_1_still_opens():
    """It holds each kind of body, curve and surface, 100 apart along x. Never write it again."""
    shape = pickle.loads((Path(__file__).parent / "data/shapes-1.pickle").read_bytes())
    tops = {"block": 0, "peg": 50, "ring": 1, "ball": 2, "spline": 3, "mesh": 1, "cloud": 4, "cable": 1}
    tops |= {"point": 1, "capsule": 3, "box": 3.5, "cylinder": 2, "cone": 2, "ellipsoid": 3, "hull": 1}
    assert [part.path for part in shape.parts] == list(tops)
    for index, (part, top) in enumerate(zip(shape.parts, tops.values(), strict=True)):
        assert_allclose(part.pose, at(100 * index))
        assert feeler.distance(part.shape, Shape.box([99, 99, 1]), None, at(z=61)).distance == pytest.approx(60 - top)
    block, peg = shape.parts[0].shape, shape.parts[1].shape
    assert feeler.distance(block, peg, pose_b=at(0.02, z=-20)).distance == pytest.approx(0.03)


def test_damaged_bytes_are_refused(fit):
    data = fit[1].to_bytes()
    for cut in [0, 5, 14, 18, HEADER, len(data) - 1]:
        with pytest.raises(ValueError, match="not a stored|cut short"):
            Shape.from_bytes(data[:cut])
    for index in range(HEADER - 4, len(data), 37):
        with pytest.raises(ValueError, match="checksum"):
            Shape.from_bytes(data[:index] + bytes([data[index] ^ 1]) + data[index + 1 :])
    with pytest.raises(ValueError, match="format 99.*upgrade"):
        Shape.from_bytes(data[:12] + struct.pack("<I", 99) + data[16:])


def test_the_content_is_checked_even_under_a_right_checksum(fit, cube):
    random, refused = np.random.default_rng(1), 0
    data = Shape.compound([("a", fit[1], None), ("b", cube, at(5)), ("c", Shape.sphere(1), None)]).to_bytes()
    for _ in range(300):
        content = bytearray(data[HEADER:])
        content[random.integers(len(content))] = random.integers(256)
        try:
            Shape.from_bytes(data[:16] + struct.pack("<I", zlib.crc32(content)) + content)
        except ValueError:
            refused += 1
    assert refused > 30


def test_answers_and_errors_pickle(fit):
    report = feeler.distance(*fit, pose_b=at(0.02, z=-20), max_distance=0.1)
    same = through_pickle(report)
    assert (same.distance, same.state, same.feature_a) == (report.distance, report.state, report.feature_a)
    assert len(report.contacts) > 0
    assert_array_equal(same.contacts.point_b, through_pickle(report.contacts).point_b)
    assert through_pickle(feeler.IncompleteError("gave up", 1.0, 2.0)).upper_bound == 2.0


def test_two_dask_workers_match_the_references(hotstab):
    a, b, poses, expected = hotstab
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        shares = zip(np.array_split(poses, 2), client.nthreads(), strict=True)
        tasks = [client.submit(feeler.distances, a, b, share, workers=[worker]) for share, worker in shares]
        assert_allclose(np.concatenate(client.gather(tasks)), expected, rtol=0, atol=1e-6)


def test_the_tolerance_study_finds_the_share_of_a_closed_form():
    # Without a tilt, the peg clashes where a Rayleigh deviate exceeds the radial clearance of 0.05.
    example, parts = ROOT / "crates/feeler-py/examples/tolerance_study.py", sorted(SCENES.glob("peg/*.step"))
    options = "--at 0 0 -20 --shift 0.03 --tilt 0 --samples 9000".split()
    run = subprocess.run([sys.executable, example, *parts, *options], capture_output=True, text=True, check=True)
    assert int(run.stdout.split()[0]) / 9000 == pytest.approx(np.exp(-((0.05 / 0.03) ** 2) / 2), abs=0.015)
