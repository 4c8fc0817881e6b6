"""The GIL, Ctrl-C, forks and the command."""

import _thread
import json
import multiprocessing
import os
import subprocess
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from conftest import SCENES
from numpy.testing import assert_allclose, assert_array_equal

import feeler


def test_a_batch_releases_the_gil_and_stops_on_ctrl_c(hotstab):
    a, b, poses, expected = hotstab
    # This batch would take many minutes, and the timer's thread can only run if the GIL is free.
    endless = np.tile(poses[[-1, 20]], (2_000_000, 1))
    threading.Timer(0.5, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        feeler.distances(a, b, endless)
    # It has let go of the threads.
    assert_allclose(feeler.distances(a, b, poses), expected, atol=1e-6)


def test_threads_share_shapes_and_get_the_same_bits(hotstab):
    a, b, poses, _ = hotstab
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(lambda number: feeler.distances(a, b, poses, parallel=number % 2 == 0), range(8)))
    assert_array_equal(answers, [answers[0]] * 8)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_has_threads_of_its_own(hotstab):
    a, b, poses, expected = hotstab
    feeler.distances(a, b, poses)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_allclose(pool.apply_async(feeler.distances, (a, b, poses)).get(120), expected, atol=1e-6)
        report = pool.apply_async(feeler.distance, (a, b, None, poses[-1]), {"max_distance": 2}).get(120)
    assert report.distance == pytest.approx(expected[-1], abs=1e-6)


@pytest.mark.parametrize("command", [[Path(sysconfig.get_path("scripts"), "feeler")], [sys.executable, "-m", "feeler"]])
def test_the_package_brings_the_command(command):
    def run(*arguments):
        return subprocess.run([*command, *arguments], capture_output=True, text=True, cwd=SCENES / "peg")

    found = run("distance", "a.step", "b.step", "--pose-b", "0.02,0,-20", "--json", "--threads", "1")
    assert json.loads(found.stdout)["distance"] == pytest.approx(0.03)
    assert run("--version").stdout == f"feeler {feeler.__version__}\n"
    missing = run("info", os.path.join("no", "such.step"))
    assert missing.returncode == 2 and "such.step" in missing.stderr
