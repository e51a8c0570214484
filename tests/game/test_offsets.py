"""offset-vectors.csv was computed on a JVM from the game's formulas."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from blockray.game.offsets import position_hash, position_offset

TALL, DRIPLEAF = float(np.float32(0.2)), float(np.float32(0.1))


def test_every_vector_matches_exactly():
    text = Path(__file__).with_name("offset-vectors.csv").read_text(encoding="ascii")
    rows = list(csv.DictReader(text.splitlines()))
    assert len(rows) == 962
    for row in rows:
        x, y, z = (int(row[axis]) for axis in "xyz")
        assert position_hash(x, y, z) == int(row["seed_xyz"])
        assert position_hash(*np.int64([x, 0, z])) == int(row["seed_x0z"])
        for max_h, max_v, keys in (
            (0.25, TALL, "dx dy dz"),
            (0.25, DRIPLEAF, "dx dy_small_dripleaf dz"),
            (0.125, 0.2, "dx_dripstone dy_before_1_17 dz_dripstone"),
        ):
            assert position_offset(x, z, max_h, max_v) == tuple(float(row[k]) for k in keys.split())


def test_the_vectors_match_without_the_compiler():
    check = f"import runpy; runpy.run_path({__file__!r})['test_every_vector_matches_exactly']()"
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    assert subprocess.call([sys.executable, "-c", check], env=environment) == 0
