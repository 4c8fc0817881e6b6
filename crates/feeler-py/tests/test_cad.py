"""Shapes from CadQuery and build123d. Each test runs where its package is installed."""

import pytest
from numpy.testing import assert_allclose

import feeler
from feeler import Shape


def test_build123d_objects_stay_exact(capfd):
    cad = pytest.importorskip("build123d")
    with cad.BuildPart() as plate:
        cad.Box(40, 40, 10)
        cad.Hole(5.05)
    pin = cad.Pos(0.02, 0, 0) * cad.Cylinder(5, 30)
    for source in [plate, plate.part, plate.part.wrapped]:
        assert feeler.distance(Shape.from_cad(source), Shape.from_cad(pin)).distance == pytest.approx(0.03, abs=1e-9)
    assert capfd.readouterr().out == ""
    with pytest.raises(ValueError, match="holds no shape"):
        Shape.from_cad(cad.Part())


def test_a_build123d_assembly_keeps_its_names_and_places():
    cad = pytest.importorskip("build123d")
    ball = cad.Sphere(1)
    ball.label = "ball"
    row = cad.Compound(label="row", children=[ball.moved(cad.Pos(x, 0, 0)) for x in (3, 6)])
    row.location = cad.Location((0, 0, 10), (0, 0, 90))
    whole = Shape.from_cad(cad.Compound(label="rig", children=[row]))
    feet = whole.project([[0, 3, 10.5], [0, 9, 10]])
    assert_allclose(feet.distance, [-0.5, 2])
    assert list(feet.feature.part) == ["rig/row/ball:1", "rig/row/ball:2"]


def test_cadquery_objects_and_assemblies():
    cad = pytest.importorskip("cadquery")
    plate, pin = cad.Workplane().box(40, 40, 10).faces(">Z").hole(10.1), cad.Workplane().cylinder(30, 5)
    assert feeler.distance(Shape.from_cad(plate), Shape.from_cad(pin.val())).distance == pytest.approx(0.05, abs=1e-9)

    rig = cad.Assembly(name="rig").add(plate, name="plate")
    rig.add(pin, name="left", loc=cad.Location((0.02, 0, 0))).add(pin, name="right", loc=cad.Location((50, 0, 0)))
    parts = Shape.from_cad(rig).parts
    assert [part.path for part in parts] == ["rig/plate", "rig/left", "rig/right"] and parts[1].shape is parts[2].shape
    report = feeler.distance(parts[0].shape, parts[1].shape, parts[0].pose, parts[1].pose)
    assert report.distance == pytest.approx(0.03, abs=1e-9)


def test_another_object_is_refused():
    with pytest.raises(TypeError, match="CadQuery, build123d or OCP shape, not str"):
        Shape.from_cad("part.step")
