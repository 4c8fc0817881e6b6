"""The Python package beside those of coal and Open CASCADE, on the same poses.

    python xtask/peers/time_package.py                    # three scenes of the tests
    python xtask/peers/time_package.py A B PATH.csv ...   # your own STEP files or meshes

It needs `feeler` and the packages of `requirements.txt`. Open CASCADE gets the exact solids, coal their tessellation,
and Feeler both. Times are µs of processor time for one pose, on one thread; the last column is the answer.
"""

import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from time import process_time
from typing import Any

import coal
import numpy as np
from numpy.typing import NDArray
from time_peers import Triangles, coal_trees, occt_distance, read_step, triangles_of_file, triangles_of_solid

import feeler

SCENES = Path(__file__).parents[2] / "tests/data/scenes"
HERE = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]
# Every library gets the same poses, spread over the path. Open CASCADE needs seconds for one, so exact solids get few.
EXACT_POSES = 4
MESH_POSES = 100
# The libraries take turns for so many rounds, but each only until it has used so many seconds.
ROUNDS = 5
SECONDS = 2.0

Poses = NDArray[np.float64]


def spread(poses: Poses, count: int) -> Poses:
    return np.take(poses, np.linspace(0, len(poses) - 1, min(count, len(poses))).astype(int), axis=0)


def show(question: str, poses: Poses, runs: dict[str, Callable[[], Any]]) -> None:
    times: dict[str, list[float]] = {name: [] for name in runs}
    answers = {}
    for _ in range(ROUNDS):
        for name, run in runs.items():
            if sum(times[name]) > SECONDS:
                continue
            start = process_time()
            answers[name] = run()
            times[name].append(process_time() - start)
    for name, answer in answers.items():
        micros, mean = statistics.median(times[name]) * 1e6 / len(poses), np.mean(np.clip(answer, 0, None))
        print(f"  {question:18}{len(poses):6} poses  {name:16}{micros:12.1f}   mean {mean:.6f}", flush=True)


def on_solids(files: list[str], solids: list[Any], poses: Poses) -> None:
    (a, b), theirs = map(feeler.load, files), occt_distance(*solids)
    runs = {
        "feeler, a loop": lambda: [feeler.distance(a, b, None, pose, parallel=False).distance for pose in poses],
        "Open CASCADE": lambda: [theirs(HERE, pose) for pose in poses.tolist()],
    }
    show("exact distance", poses, runs)


def on_meshes(meshes: list[Triangles], path: Poses) -> None:
    (a, b), (tree_a, tree_b) = (feeler.Shape.from_mesh(*mesh) for mesh in meshes), coal_trees(*meshes)
    print(f"  {len(meshes[0][1])} and {len(meshes[1][1])} triangles")

    # coal's poses, requests and results are made before its clock starts.
    def placed(poses: Poses) -> list[Any]:
        return [coal.Transform3s(coal.Quaternion(pose[6], *pose[3:6]), pose[:3].copy()) for pose in poses]

    def with_coal(ask: Any, request: Any, result: Any, places: list[Any]) -> list[float]:
        here, answers = coal.Transform3s(), []
        for place in places:
            result.clear()
            answers.append(ask(tree_a, here, tree_b, place, request, result))
        return answers

    few = spread(path, MESH_POSES)
    distance = coal.distance, coal.DistanceRequest(), coal.DistanceResult(), placed(few)
    runs: dict[str, Callable[[], Any]] = {
        "feeler, a loop": lambda: [feeler.distance(a, b, None, pose).distance for pose in few],
        "feeler, a batch": lambda: feeler.distances(a, b, few, parallel=False),
        "coal": lambda: with_coal(*distance),
    }
    show("mesh distance", few, runs)

    collide = coal.collide, coal.CollisionRequest(), coal.CollisionResult(), placed(path)
    collide[1].enable_contact = False
    runs = {
        "feeler, a loop": lambda: [feeler.touches(a, b, None, pose) for pose in path],
        "feeler, a batch": lambda: feeler.are_touching(a, b, path, parallel=False),
        "coal": lambda: with_coal(*collide),
    }
    show("mesh yes or no", path, runs)


def main() -> None:
    own = [
        str(SCENES / name / file) for name in ("peg", "hotstab", "blade") for file in ("a.step", "b.step", "path.csv")
    ]
    given = sys.argv[1:] or own
    for a, b, path in zip(given[::3], given[1::3], given[2::3], strict=True):
        print(path)
        poses = feeler.load_poses(path)
        if Path(a).suffix.lower() in (".step", ".stp"):
            solids = [read_step(a), read_step(b)]
            on_solids([a, b], solids, spread(poses, EXACT_POSES))
            on_meshes([triangles_of_solid(solid) for solid in solids], poses)
        else:
            on_meshes([triangles_of_file(a), triangles_of_file(b)], poses)


if __name__ == "__main__":
    main()
