"""Times Open CASCADE's `GeomAPI_ProjectPointOnSurf` on the faces and the points of the `projection` benchmark.

`cargo xtask bench projection --peers` runs it. Times are processor time. One projector serves all the points of a face,
and its sampling grid is made before the clock starts.
"""

import json
import math
import sys
import time
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from OCP.collections import Array1_double, Array1_int, Array2_gp_Pnt
from OCP.Geom import Geom_BSplineSurface
from OCP.GeomAPI import GeomAPI_ProjectPointOnSurf
from OCP.gp import gp_Pnt

POINTS = 1000
MASK = 2**64 - 1


def uniform(state: int) -> Iterator[float]:
    """Numbers from -1 to 1, as the benchmark's SplitMix64 gives them."""
    while True:
        state = (state + 0x9E3779B97F4A7C15) & MASK
        mixed = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 & MASK
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & MASK
        yield -1.0 + 2.0 * ((mixed ^ mixed >> 31) >> 11) / 2**53


def scattered(control_points: list[list[float]]) -> Iterator[Any]:
    ranges = [(min(axis), max(axis)) for axis in zip(*control_points, strict=True)]
    margin = 0.1 * math.hypot(*(high - low for low, high in ranges))
    numbers = uniform(1)
    while True:
        yield gp_Pnt(*(0.5 * (low + high) + (0.5 * (high - low) + margin) * next(numbers) for low, high in ranges))


def filled(kind: Any, values: list[Any]) -> Any:
    array = kind(1, len(values))
    for number, value in enumerate(values, 1):
        array.SetValue(number, value)
    return array


def surface_of(face: dict[str, Any]) -> Any:
    rows, columns = (len(knots) - degree - 1 for knots, degree in zip(face["knots"], face["degrees"], strict=True))
    poles = Array2_gp_Pnt(1, rows, 1, columns)
    for index, point in enumerate(face["points"]):
        poles.SetValue(index // columns + 1, index % columns + 1, gp_Pnt(*point))
    values = [filled(Array1_double, [knot for knot, _ in groupby(knots)]) for knots in face["knots"]]
    repeats = [filled(Array1_int, [len(list(run)) for _, run in groupby(knots)]) for knots in face["knots"]]
    return Geom_BSplineSurface(poles, *values, *repeats, *face["degrees"])


def main() -> None:
    for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines():
        face = json.loads(line)
        surface, points = surface_of(face), list(islice(scattered(face["points"]), POINTS))
        projector = GeomAPI_ProjectPointOnSurf()
        projector.Init(surface, *surface.Bounds())
        projector.Perform(points[0])
        start = time.process_time()
        for point in points:
            projector.Perform(point)
        print(json.dumps({"id": face["id"], "seconds": (time.process_time() - start) / POINTS}), flush=True)


if __name__ == "__main__":
    main()
