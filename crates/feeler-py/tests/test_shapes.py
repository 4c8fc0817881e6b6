"""Making and deforming shapes, and scenes of them."""

import numpy as np
import pytest
import trimesh
from conftest import CUBE_FACES, CUBE_VERTICES, UNIT, at
from numpy.testing import assert_allclose, assert_array_equal

import feeler
from feeler import Part, Shape

# Each reaches up to z = 1, on the z axis.
TOPPED = {
    "point": lambda: Shape.point([0, 0, 1]),
    "sphere": lambda: Shape.sphere(1),
    "box": lambda: Shape.box([1, 2, 0.75], margin=0.25),
    "capsule": lambda: Shape.capsule(0.75, 0.25),
    "cylinder": lambda: Shape.cylinder(1, 0.5),
    "cone": lambda: Shape.cone(1, 0.5),
    "ellipsoid": lambda: Shape.ellipsoid([0.5, 0.75, 1]),
    "hull": lambda: Shape.hull(CUBE_VERTICES / 2, margin=0.5),
    "mesh": lambda: Shape.from_mesh(CUBE_VERTICES.astype(np.float32), CUBE_FACES.astype(np.uint16)),
    "cloud": lambda: Shape.from_points([[0, 0, 1], [3, 0, 0]]),
    "cable": lambda: Shape.cable([[-1, 0, 0], [0, 0, 0.75], [1, 0, 0]], 0.25),
    "beam": lambda: Shape.cable([[-1, 0, 0], [1, 0, 0]], 0.25, tangents=[[2, 0, 3], [2, 0, -3]]),
    "compound": lambda: Shape.compound([("a", Shape.sphere(2), at(z=-1)), Part("b", Shape.sphere(0.5))]),
}


@pytest.mark.parametrize("make", TOPPED.values(), ids=TOPPED)
def test_every_kind_of_shape_answers_and_is_stored_whole(make, cube):
    for shape in [make(), Shape.from_bytes(make().to_bytes())]:
        assert feeler.distance(shape, cube, pose_b=at(z=2.5)).distance == pytest.approx(0.5)
        assert shape.bounding_box()[1, 2] == pytest.approx(1)
        assert shape.signed_distance([[0, 0, 1.5]])[0] == pytest.approx(0.5)


def test_an_assembly_has_named_parts():
    whole, parts = feeler.load(UNIT), feeler.load_parts(UNIT)
    assert [part.path for part in whole.parts] == [part.path for part in parts]
    bolts = [part for part in parts if "bolt" in part.path]
    assert len(bolts) == 6 and all(bolt.shape is bolts[0].shape for bolt in bolts)

    report = feeler.distance(feeler.load(UNIT, part="bush"), feeler.load(UNIT, part="shaft"))
    assert report.distance == pytest.approx(0.02) and report.feature_b.part == "bearing unit/shaft"
    housing = feeler.load(UNIT, part="housing")
    assert feeler.distance(housing, bolts[2].shape, pose_b=bolts[2].pose).distance == pytest.approx(0.3)


def test_a_repair_is_a_warning(tmp_path):
    (tmp_path / "sheet.obj").write_text("v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n")
    with pytest.warns(feeler.RepairWarning, match="sheet.obj.*open edges"):
        assert feeler.load(tmp_path / "sheet.obj", scale=25.4).bounding_box()[1, 0] == 50.8


def test_shapes_come_from_trimesh(cube):
    box, scene = trimesh.creation.box([2, 2, 2]), trimesh.Scene()
    assert Shape.from_trimesh(box).signed_distance([[0, 0, 0.25]])[0] == pytest.approx(-0.75)
    assert feeler.distance(Shape.from_trimesh(trimesh.PointCloud([[0, 0, 4], [9, 0, 0]])), cube).distance == 3

    scene.add_geometry(box, node_name="moved", transform=trimesh.transformations.translation_matrix([9, 0, 0]))
    scene.add_geometry(box, node_name="mirrored", transform=np.diag([-3.0, 1, 1, 1]))
    feet = Shape.from_trimesh(scene).project([[9, 0, 0.5], [2.75, 0, 0]])
    assert_allclose(feet.distance, [-0.5, -0.25])
    assert list(feet.feature.part) == ["moved", "mirrored"]
    with pytest.raises(TypeError, match="Trimesh"):
        Shape.from_trimesh("box.stl")


def test_a_mesh_deforms_and_the_original_stays(cube):
    tracker = feeler.Tracker(cube, Shape.point([1, 1, 3]), max_distance=2)
    first = tracker.contacts()
    tracker.deform_a([[1, 1, 1.5]], indices=[7])
    second = tracker.contacts()
    assert (first.gap[0], second.gap[0], first.id[0]) == (2, 1.5, second.id[0])
    assert_allclose(cube.deformed(CUBE_VERTICES * 2).bounding_box(), [[-2] * 3, [2] * 3])
    assert_array_equal(cube.mesh_arrays()[0], CUBE_VERTICES)
    assert len(cube.self_crossings()) == 0 and len(cube.deformed([[0.3, 0.1, -5]], indices=[7]).self_crossings()) > 0


def test_a_cable_deforms_and_meets_itself(cube):
    line = np.array([[-3, 0, 2], [0, 0, 2], [3, 0, 2]])
    tracker = feeler.Tracker(cube, Shape.cable(line, 0.25))
    tracker.deform_b(line - [0, 0, 0.5])
    assert tracker.update().distance == pytest.approx(0.25)

    # The last of its straight spans passes over the first.
    loop = np.array([[-6, 0, 0], [-2, 0, 0], [2, 0, 0], [6, 0, 0], [0, 6, 1], [0, 2, 1], [0, -2, 1], [0, -6, 1]])
    itself = feeler.SelfTracker(Shape.cable(loop, 0.25), max_distance=0.6)
    assert_allclose(itself.contacts().gap, [0.5])
    itself.deform(loop * [1, 1, 0.75])
    assert_allclose(itself.contacts().gap, [0.25])


def test_a_scene_tells_which_contacts_begin_and_end(cube):
    scene, ball = feeler.Scene(0.3), Shape.sphere(1)
    block, near, far = scene.add(cube), scene.add(ball, at(2.25)), scene.add(ball, at(9))
    first = scene.step()
    assert (first.bodies.tolist(), first.began.tolist()) == ([[block, near]], first.contacts.id.tolist())
    assert_allclose(first.contacts.gap, [0.25])

    scene.set_poses([near, far], [at(20), at(y=-2.1)])
    second = scene.step()
    assert (second.bodies.tolist(), second.ended.tolist()) == ([[block, far]], first.began.tolist())
    scene.deform(block, CUBE_VERTICES * 1.05)
    assert_allclose(scene.step().contacts.gap, [0.05])

    body, report = scene.nearest([25, 0, 0])
    assert (body, report.distance) == (near, pytest.approx(4))
    scene.set_pose(near, at(0.5))
    assert [pair[:2] for pair in scene.overlaps()] == [(block, near)]


def test_a_scene_never_uses_a_number_again_and_respects_groups():
    scene, ball = feeler.Scene(0.5), Shape.sphere(1)
    gone = scene.add(ball)
    scene.remove(gone)
    scene.step()
    walls = [scene.add(ball, at(x), member_of=1, meets=~1) for x in (0, 2.25)]
    loose = scene.add(ball, at(4.5))
    assert (walls, len(scene), scene.step().bodies.tolist()) == ([1, 2], 3, [[walls[1], loose]])
    with pytest.raises(KeyError, match="no body 0"):
        scene.set_pose(gone, at())
