"""A whole `blockray blast` against importing Numba, and the first run's compile time."""

import os
import subprocess
import sys
import tempfile
import time

from benchmarks.harness import Figure, Skipped, best_times, seconds

TNT = "20 3 20"


def python(*arguments, **environment):
    command, env = [sys.executable, *arguments], os.environ | environment
    return lambda: subprocess.run(command, check=True, capture_output=True, env=env)


def warm_blast(build):
    runs = {
        "numba": python("-c", "import numba"),
        "blast": python("-m", "blockray", "blast", build, "--tnt", *TNT.split()),
    }
    times = best_times(runs, rounds=9, clock=time.perf_counter)
    detail = f"{times['blast']:.2f} / {times['numba']:.2f} s"
    return Figure("warm blast / import numba", times["blast"] / times["numba"], None, 3, detail)


def measure(inputs):
    yield warm_blast(inputs.build) if inputs.build else Skipped("a warm blast", "--build")
    with tempfile.TemporaryDirectory() as empty:
        cold = seconds(python("-m", "blockray", "demo", BLOCKRAY_CACHE=empty), time.perf_counter)
    yield Figure("first demo, in seconds", cold, at_most=15)
