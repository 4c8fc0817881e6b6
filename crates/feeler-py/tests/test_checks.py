"""Overlaps, certified bounds, assemblies, and their views."""

import html
import json
import pickle
import re

import numpy as np
import pytest
from conftest import UNIT, at
from numpy.testing import assert_allclose

import feeler
from feeler import Shape


def drawn(report):
    """The data of the page that a notebook would show."""
    page = html.unescape(re.fullmatch(r'<iframe [^<>]*srcdoc="([^"<>]*)"></iframe>', report._repr_html_())[1])
    return json.loads(re.search(r'<script id="report"[^>]*>(.*?)</script>', page, re.DOTALL)[1])


def test_the_size_of_an_overlap(cube):
    shared = feeler.overlap(cube, cube, pose_b=at(1.75, 0.5))
    assert (shared.volume, shared.thickness) == (pytest.approx(0.75, rel=0.02), pytest.approx(0.25, rel=1e-3))
    way_out = feeler.penetration(cube, cube, pose_b=at(1.75, 0.5))
    assert_allclose(way_out.depth * way_out.direction, [0.25, 0, 0], atol=1e-4)
    assert feeler.overlap(cube, cube, pose_b=at(2)) is None and feeler.penetration(cube, cube, pose_b=at(3)) is None


def test_certified_bounds(fit):
    report = feeler.distance(*fit, pose_b=at(0.02, z=-20), certify=0.001)
    assert report.certified is True and 0.029 - 1e-12 <= report.lower_bound <= 0.03
    assert feeler.distance(*fit, pose_b=at(0.02, z=-20)).certified is None
    gaps = feeler.gaps(*fit, [at(0.02, z=-20)] * 2, certify=0.001)
    assert gaps.complete.all() and (gaps.lower_bound < gaps.distance).all()

    # This budget is enough for the search, but not for the proof.
    tight = {"pose_b": at(0.02, z=-20), "certify": 1e-6, "budget": 400}
    with pytest.raises(feeler.IncompleteError, match="not certified"):
        feeler.distance(*fit, **tight)
    report = feeler.distance(*fit, **tight, partial=True)
    assert report.certified is False and report.objection and report.lower_bound <= 0.03


def test_the_fewest_contacts(cube):
    assert len(feeler.contacts(Shape.box([9, 9, 1]), cube, pose_b=at(z=2.25), max_distance=1, max_contacts=3)) == 3


def test_clearance_of_an_assembly():
    report = feeler.clearance(UNIT, 0.1)
    clash, close = (finding for finding in report.findings if finding.fails)
    assert not report.passed and (clash.a, clash.b) == ("bearing unit/housing", "bearing unit/bush")
    assert clash.overlap.thickness == pytest.approx(0.01, rel=0.01) and close.report.distance == pytest.approx(0.02)
    assert feeler.clearance(feeler.load(UNIT), 0.1, ignore=[("bush", "shaft")], allow_thickness=0.05).passed
    assert not feeler.clearance(UNIT, 0, only="nut", allow_touching=False).passed
    assert len(drawn(report)["parts"]) == 16

    same = pickle.loads(pickle.dumps(report))
    assert same.findings[0].overlap.volume == clash.overlap.volume and same._repr_html_() is None
    with pytest.raises(feeler.IncompleteError, match="not proved"):
        feeler.clearance(UNIT, 0.1, budget=1)
    assert not feeler.clearance(UNIT, 0.1, budget=1, partial=True).passed


def test_clearance_along_a_motion():
    ball = Shape.sphere(1)
    parts = [("arm", ball, at(5)), ("post", ball, at(y=7.25))]
    assert feeler.clearance(parts, 0.5).passed
    (finding,) = feeler.clearance(parts, 0.5, move="arm", turn=([0, 0, 0], [0, 0, 1], np.pi)).findings
    assert (finding.report.distance, finding.position) == pytest.approx((0.25, np.pi / 2), abs=5e-3)
    with pytest.raises(ValueError, match="exactly one"):
        feeler.clearance(parts, 0.5, slide=[1, 0, 0])
    with pytest.raises(ValueError, match="leg"):
        feeler.clearance(parts, 0.5, move="leg", slide=[1, 0, 0])


def test_a_notebook_draws_every_kind_of_shape_and_names_stay_text(cube):
    name = '"></iframe></script><b>'
    kinds = [Shape.torus(2, 1), cube, Shape.capsule(1, 1), Shape.cable([[0, 0, 0], [1, 1, 0], [2, 0, 0]], 0.2)]
    row = Shape.compound((name, shape, at(9 * index)) for index, shape in enumerate(kinds))
    report = feeler.distance(row, Shape.from_points([[0, 0, 5], [1, 0, 6]]))
    data = drawn(report)
    assert [part["name"] for part in data["parts"][:4]] == [name] * 4
    assert [(bool(mesh["positions"]), bool(mesh["triangles"])) for mesh in data["meshes"]] == [(1, 1)] * 4 + [(1, 0)]
    assert data["frames"][0]["distance"] == report.distance
    assert pickle.loads(pickle.dumps(report))._repr_html_() is None
