"""What a call costs from Python beyond the same call from Rust, in one binary.

    maturin develop --release --features baseline -m crates/feeler-py/Cargo.toml
    python benches/python_calls.py

The two sides take turns. Times are processor time over all threads, and each figure is the median over the rounds.
"""

import statistics
from collections.abc import Callable
from pathlib import Path
from time import process_time

import numpy as np
from numpy.typing import NDArray

import feeler
from feeler import Shape
from feeler._native import repeat_in_rust  # type: ignore[attr-defined]

SCENES = Path(__file__).parents[1] / "tests/data/scenes"
ROUNDS = 21

Poses = NDArray[np.float64]


def scene(name: str) -> tuple[Shape, Shape, Poses]:
    folder = SCENES / name
    return feeler.load(folder / "a.step"), feeler.load(folder / "b.step"), feeler.load_poses(folder / "path.csv")


def random_boxes(count: int) -> tuple[Shape, Shape, Poses]:
    """About the cheapest query there is, so the worst case for a share."""
    random = np.random.default_rng(1)
    turns = random.normal(size=(count, 4))
    poses = np.hstack([random.uniform(-4, 4, (count, 3)), turns / np.linalg.norm(turns, axis=1)[:, None]])
    return Shape.box([1, 1, 1]), Shape.box([1, 0.5, 2]), poses


def compare(call: str, name: str, a: Shape, b: Shape, poses: Poses, from_python: Callable[[], object]) -> None:
    def time_python() -> float:
        start = process_time()
        from_python()
        return process_time() - start

    def time_rust() -> float:
        return float(repeat_in_rust(call, a, b, poses, process_time))

    # Each side goes first in half of the rounds.
    rounds = [
        (time_rust(), time_python()) if turn % 2 else (time_python(), time_rust())[::-1] for turn in range(ROUNDS)
    ]
    scale = 1e6 / len(poses)
    rust = statistics.median(rust for rust, _ in rounds) * scale
    more = statistics.median(python - rust for rust, python in rounds) * scale
    share = statistics.median(python / rust - 1 for rust, python in rounds)
    print(f"{call:13}{name:24}{len(poses):8}{rust:10.2f}{more:+10.2f}{share:+9.1%}")


def one_by_one(call: str, name: str, a: Shape, b: Shape, poses: Poses, as_lists: bool = False) -> None:
    function, rows = getattr(feeler, call), poses.tolist() if as_lists else list(poses)

    def loop() -> None:
        for pose in rows:
            function(a, b, None, pose)

    compare(call, name, a, b, poses, loop)


def as_batch(call: str, name: str, a: Shape, b: Shape, poses: Poses) -> None:
    compare(call, name, a, b, poses, lambda: getattr(feeler, call)(a, b, poses))


def main() -> None:
    print(f"{'call':13}{'shapes':24}{'poses':>8}{'Rust µs':>10}{'more µs':>10}{'more':>9}")
    for call in ["distance", "touches"]:
        one_by_one(call, "boxes", *random_boxes(5000))
        one_by_one(call, "boxes, poses as lists", *random_boxes(5000), as_lists=True)
        one_by_one(call, "peg", *scene("peg"))
    for call in ["distances", "are_touching"]:
        as_batch(call, "boxes", *random_boxes(50_000))
        as_batch(call, "peg", *scene("peg"))
        as_batch(call, "hotstab", *scene("hotstab"))


if __name__ == "__main__":
    main()
