"""Adds the times of Open CASCADE, coal and FCL to each line that the `time-files` example printed.

`cargo xtask bench --peers` runs it. Times are processor time. Open CASCADE gets the exact solids. coal and FCL get mesh
files as they are, and for a sweep of solids a tessellation.
"""

import gzip
import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import coal
import fcl
import numpy as np
import trimesh
from numpy.typing import NDArray
from OCP.BRep import BRep_Tool
from OCP.BRepExtrema import BRepExtrema_DistShapeShape
from OCP.BRepMesh import BRepMesh_IncrementalMesh
from OCP.gp import gp_Quaternion, gp_Trsf, gp_Vec
from OCP.STEPControl import STEPControl_Reader
from OCP.TopAbs import TopAbs_FACE
from OCP.TopExp import TopExp_Explorer
from OCP.TopLoc import TopLoc_Location
from OCP.TopoDS import TopoDS

DEFLECTION_MM = 0.01
# One peer stops on one sweep after this long, once it has answered for a few poses.
SWEEP_SECONDS = 4.0
FEWEST_POSES = 5

# x, y, z, qx, qy, qz, qw
Pose = list[float]
Triangles = tuple[NDArray[np.float64], NDArray[np.int64]]
Distance = Callable[[Pose, Pose], float]


def read_step(file: str) -> Any:
    if file.endswith(".gz"):
        with tempfile.TemporaryDirectory() as folder:
            plain = Path(folder, "part.step")
            plain.write_bytes(gzip.decompress(Path(file).read_bytes()))
            return read_step(str(plain))
    reader = STEPControl_Reader()
    reader.ReadFile(file)
    reader.TransferRoots()
    return reader.OneShape()


def triangles_of_file(file: str) -> Triangles:
    mesh = trimesh.load_mesh(file, process=False)
    return np.asarray(mesh.vertices, dtype=np.float64), np.asarray(mesh.faces, dtype=np.int64)


def triangles_of_solid(shape: Any) -> Triangles:
    BRepMesh_IncrementalMesh(shape, DEFLECTION_MM)
    points: list[tuple[float, float, float]] = []
    corners: list[int] = []
    explorer = TopExp_Explorer(shape, TopAbs_FACE)
    while explorer.More():
        location = TopLoc_Location()
        if (patch := BRep_Tool.Triangulation_s(TopoDS.Face(explorer.Current()), location)) is not None:
            for number in range(1, patch.NbTriangles() + 1):
                corners.extend(len(points) - 1 + node for node in patch.Triangle(number).Get())
            motion = location.Transformation()
            points.extend(patch.Node(number).Transformed(motion).Coord() for number in range(1, patch.NbNodes() + 1))
        explorer.Next()
    return np.array(points), np.array(corners, dtype=np.int64).reshape(-1, 3)


def occt_distance(a: Any, b: Any) -> Distance:
    def placed(shape: Any, pose: Pose) -> Any:
        motion = gp_Trsf()
        motion.SetTransformation(gp_Quaternion(*pose[3:]), gp_Vec(*pose[:3]))
        return shape.Moved(TopLoc_Location(motion), False)

    def distance(pose_a: Pose, pose_b: Pose) -> float:
        search = BRepExtrema_DistShapeShape(placed(a, pose_a), placed(b, pose_b))
        return float(search.Value()) if search.IsDone() else -1.0

    return distance


def coal_trees(*meshes: Triangles) -> tuple[Any, Any]:
    a, b = coal.BVHModelOBBRSS(), coal.BVHModelOBBRSS()
    for tree, (points, corners) in zip((a, b), meshes, strict=True):
        tree.beginModel(len(corners), len(points))
        tree.addVertices(points)
        tree.addTriangles(corners)
        tree.endModel()
    return a, b


def coal_distance(*meshes: Triangles) -> Distance:
    a, b = coal_trees(*meshes)
    request = coal.DistanceRequest()

    def placed(pose: Pose) -> Any:
        return coal.Transform3s(coal.Quaternion(pose[6], *pose[3:6]), np.array(pose[:3]))

    return lambda at_a, at_b: float(coal.distance(a, placed(at_a), b, placed(at_b), request, coal.DistanceResult()))


def fcl_distance(*meshes: Triangles) -> Distance:
    bodies = []
    for points, corners in meshes:
        tree = fcl.BVHModel()
        tree.beginModel(len(points), len(corners))
        tree.addSubModel(points, corners)
        tree.endModel()
        bodies.append(fcl.CollisionObject(tree))

    def distance(*poses: Pose) -> float:
        for body, pose in zip(bodies, poses, strict=True):
            body.setTransform(fcl.Transform(np.array([pose[6], *pose[3:6]]), np.array(pose[:3])))
        return float(fcl.distance(*bodies))

    return distance


def peers_for(job: dict[str, Any]) -> Iterator[tuple[str, Distance]]:
    """The peers that can answer the job, each ready to be asked."""
    files = [job["a"], job["b"]]
    are_solids = [file.lower().removesuffix(".gz").endswith((".step", ".stp")) for file in files]
    if all(are_solids):
        start = time.process_time()
        solids = [read_step(file) for file in files]
        job["seconds"]["occt/load"] = time.process_time() - start
        yield "occt", occt_distance(*solids)
        if "path" not in job:
            return
        meshes = [triangles_of_solid(solid) for solid in solids]
    elif any(are_solids):
        return
    else:
        meshes = [triangles_of_file(file) for file in files]
    yield "coal", coal_distance(*meshes)
    yield "fcl", fcl_distance(*meshes)


def add_times(job: dict[str, Any]) -> None:
    for name, distance in peers_for(job):
        found: list[float] = []
        start = time.process_time()
        for pose_a, pose_b in job["poses"]:
            found.append(distance(pose_a, pose_b))
            if len(found) >= FEWEST_POSES and time.process_time() - start > SWEEP_SECONDS:
                break
        job["seconds"][f"{name}/query"] = (time.process_time() - start) / len(found)
        job["answers"][f"{name}/distance"] = min(found)


def main() -> None:
    for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines():
        job = json.loads(line)
        if "error" not in job:
            print(f"peers: {job['id']}", file=sys.stderr)
            add_times(job)
        print(f"\n{json.dumps(job)}", flush=True)


if __name__ == "__main__":
    main()
