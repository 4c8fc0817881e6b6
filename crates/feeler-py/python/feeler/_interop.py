"""Shapes from the objects of trimesh, CadQuery, build123d and OCP. None of them is imported until one is given."""

from __future__ import annotations

import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from feeler._native import Shape, load
from feeler._records import Floats, Part

# A matrix becomes a pose only if it is rigid to rounding. Any other is applied to the geometry, so nothing is lost.
_ROUNDING = 1e-12


def _is_rigid(matrix: Floats) -> bool:
    rotation = matrix[:3, :3]
    return bool(np.abs(rotation.T @ rotation - np.eye(3)).max() < _ROUNDING and np.linalg.det(rotation) > 0)


def from_trimesh(source: Any) -> Shape:
    if hasattr(source, "graph") and hasattr(source, "geometry"):
        return Shape.compound(_scene_parts(source))
    if hasattr(source, "faces"):
        return Shape.from_mesh(source.vertices, source.faces)
    if type(source).__name__ == "PointCloud":
        return Shape.from_points(source.vertices)
    raise TypeError(f"expected a Trimesh, a PointCloud or a Scene, not {type(source).__name__}")


def _scene_parts(scene: Any) -> Iterator[Part]:
    shapes: dict[str, Shape] = {}
    for node in scene.graph.nodes_geometry:
        matrix, name = scene.graph[node]
        if not _is_rigid(matrix):
            yield Part(str(node), from_trimesh(scene.geometry[name].copy().apply_transform(np.array(matrix))))
            continue
        if name not in shapes:
            shapes[name] = from_trimesh(scene.geometry[name])
        yield Part(str(node), shapes[name], matrix)


def from_cad(source: Any) -> Shape:
    leaves = list(_leaves(source))
    if not leaves:
        raise ValueError(f"this {type(source).__name__} holds no shape")

    from OCP.TopAbs import TopAbs_ShapeEnum
    from OCP.TopExp import TopExp_Explorer
    from OCP.TopLoc import TopLoc_Location
    from OCP.TopoDS import TopoDS_Iterator

    # Copies of a part differ only in their location, and are converted once. Hashes of equal shapes are equal.
    converted: dict[int, list[tuple[Any, Shape]]] = {}
    counts, seen = Counter(path for path, _ in leaves), Counter[str]()
    parts = []
    for path, placed in leaves:
        if not TopExp_Explorer(placed, TopAbs_ShapeEnum.TopAbs_FACE).More():
            raise ValueError(f"{path or 'this ' + type(source).__name__} holds no shape with faces")
        # CadQuery wraps each copy in a compound of its own.
        while placed.ShapeType() == TopAbs_ShapeEnum.TopAbs_COMPOUND and placed.NbChildren() == 1:
            placed = TopoDS_Iterator(placed).Value()
        motion = placed.Location().Transformation()
        pose = np.array([*([motion.Value(row, column) for column in (1, 2, 3, 4)] for row in (1, 2, 3)), [0, 0, 0, 1]])
        own, pose = (placed.Located(TopLoc_Location()), pose) if _is_rigid(pose) else (placed, np.eye(4))
        known = converted.setdefault(hash(own), [])
        shape = next((shape for other, shape in known if other.IsEqual(own)), None)
        if shape is None:
            shape = _through_step(own)
            known.append((own, shape))

        seen[path] += 1
        parts.append(Part(path if counts[path] == 1 else f"{path or 'part'}:{seen[path]}", shape, pose))
    return Shape.compound(parts)


def _leaves(source: Any) -> Iterator[tuple[str, Any]]:
    """Each TopoDS_Shape of an object, in its place in the whole, with its path."""
    if type(source).__name__.startswith("TopoDS_"):
        if not source.IsNull():
            yield "", source
    elif hasattr(source, "toCompound") and hasattr(source, "traverse"):  # A CadQuery Assembly.
        for shape, path, location, _colour in source:
            yield path, shape.wrapped.Moved(location.wrapped)
    elif hasattr(source, "vals"):  # A CadQuery Workplane. After a selector its stack holds faces, as its export does.
        for item in source.vals():
            if hasattr(item, "ShapeType"):
                yield from _leaves(item.wrapped)
    elif isinstance(getattr(source, "children", None), tuple) and source.children:  # A build123d assembly.
        for child in source.children:
            for path, shape in _leaves(child):
                yield "/".join(filter(None, [source.label, path])), shape.Moved(source.wrapped.Location())
    elif hasattr(source, "wrapped"):
        for _, shape in _leaves(source.wrapped) if source.wrapped is not None else ():
            yield getattr(source, "label", "") or "", shape
    elif hasattr(source, "part"):  # A build123d BuildPart.
        yield from _leaves(source.part) if source.part is not None else ()
    else:
        raise TypeError(f"expected a CadQuery, build123d or OCP shape, not {type(source).__name__}")


@contextmanager
def _quiet_kernel() -> Iterator[None]:
    """Open CASCADE prints statistics of each transfer."""
    from OCP.Message import Message, Message_Gravity

    printers = [(printer, printer.GetTraceLevel()) for printer in Message.DefaultMessenger_s().Printers()]
    for printer, _ in printers:
        printer.SetTraceLevel(Message_Gravity.Message_Fail)
    try:
        yield
    finally:
        for printer, level in printers:
            printer.SetTraceLevel(level)


def _through_step(shape: Any) -> Shape:
    """The kernel's own exporter keeps the faces exact."""
    from OCP.IFSelect import IFSelect_ReturnStatus
    from OCP.STEPControl import STEPControl_StepModelType, STEPControl_Writer

    with tempfile.TemporaryDirectory() as folder, _quiet_kernel():
        file, writer, done = Path(folder, "shape.step"), STEPControl_Writer(), IFSelect_ReturnStatus.IFSelect_RetDone
        if (
            writer.Transfer(shape, STEPControl_StepModelType.STEPControl_AsIs) != done
            or writer.Write(str(file)) != done
        ):
            raise ValueError("Open CASCADE cannot write this shape as STEP")
        bodies = load(file).parts

    # The exporter's names for the bodies say nothing.
    names = [""] if len(bodies) == 1 else [f"solid:{number}" for number in range(1, len(bodies) + 1)]
    return Shape.compound(body._replace(path=name) for body, name in zip(bodies, names, strict=True))
