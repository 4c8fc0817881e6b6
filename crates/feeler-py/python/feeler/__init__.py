"""How far apart two bodies are, and where they are about to touch: exact CAD solids, meshes, convex shapes and cables.

    >>> import feeler
    >>> ring, ball = feeler.Shape.torus(5, 1), feeler.Shape.sphere(3.5)
    >>> round(feeler.distance(ring, ball, pose_b=[0.25, 0, 0, 0, 0, 0, 1]).distance, 9)
    0.25

A pose is 7 numbers (x, y, z, qx, qy, qz, qw) or a 4 × 4 matrix. Lengths from CAD files are millimetres.
"""

import os

from feeler import _native
from feeler._clearance import ClearanceReport, clearance
from feeler._errors import IncompleteError, InternalError, RepairWarning
from feeler._native import (
    Contacts,
    Report,
    Scene,
    SelfTracker,
    Shape,
    Tracker,
    are_touching,
    are_within,
    contacts,
    distance,
    distances,
    first_contact,
    gaps,
    is_within,
    load,
    load_parts,
    load_poses,
    overlap,
    penetration,
    touches,
)
from feeler._records import Feature, Features, Finding, Gaps, Impact, Overlap, Part, Penetration, Step, SurfacePoints

__version__ = _native.VERSION
__all__ = [
    "ClearanceReport",
    "Contacts",
    "Feature",
    "Features",
    "Finding",
    "Gaps",
    "Impact",
    "IncompleteError",
    "InternalError",
    "Overlap",
    "Part",
    "Penetration",
    "RepairWarning",
    "Report",
    "Scene",
    "SelfTracker",
    "Shape",
    "Step",
    "SurfacePoints",
    "Tracker",
    "are_touching",
    "are_within",
    "clearance",
    "contacts",
    "distance",
    "distances",
    "first_contact",
    "gaps",
    "is_within",
    "load",
    "load_parts",
    "load_poses",
    "overlap",
    "penetration",
    "touches",
]

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.after_fork)
