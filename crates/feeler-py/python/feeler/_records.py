"""The answers that are plain data. The native module fills their fields in order."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from feeler._native import Contacts, Report, Shape

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Words = NDArray[np.str_]


class Part(NamedTuple):
    """A shape in its place in an assembly.

    Attributes:
        path: Its name, with "/" between the levels of the assembly.
        shape: The shape, in its own frame.
        pose: Where it stands. None is the identity.
    """

    path: str
    shape: Shape
    pose: ArrayLike | None = None


@dataclass(frozen=True)
class Feature:
    """A vertex, edge or face of one part of a shape, and a place on it.

    Attributes:
        part: The path of the part, which is empty for a shape without named parts.
        part_index: Its index in `Shape.parts`.
        id: The number of the entity in a STEP file, or the index in a mesh or cable.
        parameters: (u, v) on a face's surface, and (t, 0) on an edge's curve or along a cable.
    """

    part: str
    part_index: int
    kind: Literal["vertex", "edge", "face"]
    id: int
    parameters: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Features:
    """The fields of Feature, as arrays with one row for each point."""

    part: Words
    part_index: Integers
    kind: Words
    id: Integers
    parameters: Floats


@dataclass(frozen=True, eq=False)
class Gaps:
    """The fields of Report, as arrays with one row for each pose."""

    distance: Floats
    state: Words
    point_a: Floats
    point_b: Floats
    complete: NDArray[np.bool_]
    lower_bound: Floats


@dataclass(frozen=True, eq=False)
class SurfacePoints:
    """Points on the skin of a shape, in the world frame, with one row for each ray or point that was asked about.

    Attributes:
        distance: From the ray's origin; or from the projected point, and then negative if that is inside. It is
            infinite for a ray that misses, whose point and normal are NaN, and whose feature has an empty kind.
        normal: Outward unit normals. On a sheet they are on the side that was asked from.
    """

    distance: Floats
    point: Floats
    normal: Floats
    feature: Features


@dataclass(frozen=True, eq=False)
class Impact:
    """Where two moving shapes first come within the clearance.

    Attributes:
        time: From 0 to 1. Before it the shapes are farther apart than the clearance.
        pose_a: Where A is then, as 7 numbers.
        pose_b: Where B is then.
        normal: The unit normal from A to B, or None if the shapes touch or overlap from the start.
        report: The distance, the state and the witness points then.
    """

    time: float
    pose_a: Floats
    pose_b: Floats
    normal: Floats | None
    report: Report


@dataclass(frozen=True, eq=False)
class Step:
    """What one step of a Scene found.

    Attributes:
        contacts: All contacts, pair by pair, and within a pair nearest first.
        bodies: N × 2: for each contact, the body that is A and the one that is B.
        began: The ids of the contacts that the step before did not have.
        ended: The ids of those that are gone.
        complete: False if the search of some pair gave up, which needs `partial=True`. That pair has no contacts.
    """

    contacts: Contacts
    bodies: Integers
    began: Integers
    ended: Integers
    complete: bool


@dataclass(frozen=True, eq=False)
class Overlap:
    """The material that two shapes share. A sheet has none, so its overlaps have no size.

    Attributes:
        volume: An estimate of its volume.
        thickness: The diameter of the largest ball that was found within it, such as the interference of a press fit.
        center: The centre of that ball.
        complete: False if the estimate of the volume did not converge.
    """

    volume: float
    thickness: float
    center: Floats
    complete: bool


@dataclass(frozen=True, eq=False)
class Penetration:
    """Moving B by `depth * direction` ends an overlap. It is the shortest such move that was found."""

    depth: float
    direction: Floats


@dataclass(frozen=True, eq=False)
class Finding:
    """Two parts that overlap, touch or are too close. Along a motion, it tells of their worst moment.

    Attributes:
        a: The path of one part.
        b: The path of the other.
        indices: Their places among the parts.
        fails: Whether the pair is known to break the rule.
        proved: False if a search or a proof gave up, which needs `partial=True`. The pair has then not passed.
        min: The least gap that the rule allows this pair.
        report: Their distance, their state and the witness points.
        overlap: The size of a clash.
        position: Where in a motion this is: an angle in radians, a length, or the index of a pose with a fraction.
        first_failure: Where in the motion the pair first fails.
    """

    a: str
    b: str
    indices: tuple[int, int]
    fails: bool
    proved: bool
    min: float
    report: Report
    overlap: Overlap | None
    position: float | None
    first_failure: float | None
