"""A tolerance study on a Dask cluster: the share of random misalignments at which a fit clashes.

    python tolerance_study.py block.step peg.step --at 0 0 20 --shift 0.02 --tilt 0.05

B stands at `--at`. Each sample shifts it in x and y, and tilts it about those axes through its origin, by normal
deviates. It needs `dask[distributed]`, and starts local workers unless `--scheduler` names a cluster.
"""

import argparse

import numpy as np
from distributed import Client
from numpy.typing import NDArray

import feeler

# Long enough to outweigh the scheduler's millisecond, and short enough to keep every worker busy.
SAMPLES_PER_TASK = 2000


def misalignments(seed: int, count: int, at: list[float], shift: float, tilt: float) -> NDArray[np.float64]:
    """N × 7 poses. `shift` and `tilt` are standard deviations, the latter in degrees."""
    random = np.random.default_rng(seed)
    offsets = random.normal(size=(count, 3)) * [shift, shift, 0]
    turns = np.radians(random.normal(size=(count, 3)) * [tilt, tilt, 0])
    angles = np.linalg.norm(turns, axis=1, keepdims=True)
    return np.hstack([offsets + at, turns / 2 * np.sinc(angles / (2 * np.pi)), np.cos(angles / 2)])


def count_clashes(a: feeler.Shape, b: feeler.Shape, seed: int, count: int, options: argparse.Namespace) -> int:
    """One task. It draws its own poses, so that only a seed travels. Dask keeps the cores busy, so it takes one."""
    poses = misalignments(seed, count, options.at, options.shift, options.tilt)
    return int(feeler.are_within(a, b, poses, options.min, parallel=False).sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("a", help="the part that stands still")
    parser.add_argument("b", help="the part that is misaligned")
    parser.add_argument("--at", nargs=3, type=float, default=[0.0, 0.0, 0.0], help="where B's origin should be")
    parser.add_argument("--shift", type=float, default=0.02, help="the standard deviation of a shift")
    parser.add_argument("--tilt", type=float, default=0.05, help="the standard deviation of a tilt, in degrees")
    parser.add_argument("--min", type=float, default=0.0, help="a gap of no more than this counts as a clash")
    parser.add_argument("--samples", type=int, default=100_000)
    parser.add_argument("--workers", type=int, default=2, help="how many local workers to start")
    parser.add_argument("--scheduler", help="the address of a running cluster")
    options = parser.parse_args()
    if options.samples < 1:
        parser.error("--samples must be at least 1")
    shapes = [feeler.load(options.a), feeler.load(options.b)]

    if options.scheduler:
        client = Client(options.scheduler)
    else:
        client = Client(n_workers=options.workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with client:
        # Each worker unpickles the shapes once, and needs no access to the files.
        a, b = client.scatter(shapes, broadcast=True)
        counts = [min(SAMPLES_PER_TASK, left) for left in range(options.samples, 0, -SAMPLES_PER_TASK)]
        tasks = [client.submit(count_clashes, a, b, seed, count, options) for seed, count in enumerate(counts)]
        clashes = sum(client.gather(tasks))

    share = clashes / options.samples
    error = np.sqrt(share * (1 - share) / options.samples)
    print(f"{clashes} of {options.samples} clash: {share:.2%}, with a standard error of {error:.2%}")


if __name__ == "__main__":
    main()
