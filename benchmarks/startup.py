"""A whole `blockray blast` against importing Numba, and the first run's compile time.

Takes the path of a schematic and a TNT position in it.
"""

import os
import subprocess
import sys
import tempfile
import time

from benchmarks.harness import Figure, best_times, report, seconds


def python(*arguments, **environment):
    command, env = [sys.executable, *arguments], os.environ | environment
    return lambda: subprocess.run(command, check=True, capture_output=True, env=env)


def main(path, *position):
    runs = {
        "numba": python("-c", "import numba"),
        "blast": python("-m", "blockray", "blast", path, "--tnt", *position),
    }
    times = best_times(runs, rounds=9, clock=time.perf_counter)
    with tempfile.TemporaryDirectory() as empty:
        cold = seconds(python("-m", "blockray", "demo", BLOCKRAY_CACHE=empty), time.perf_counter)
    detail = f"{times['blast']:.2f} / {times['numba']:.2f} s"
    ratio = Figure("warm blast / import numba", times["blast"] / times["numba"], None, 3, detail)
    report("Start-up", [ratio, Figure("first demo, in seconds", cold, at_most=15)])


if __name__ == "__main__":
    main(*sys.argv[1:])
