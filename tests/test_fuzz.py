"""Whatever is done to a file, the outcome is a result or a BlockrayError."""

import random
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("resource")

from scripts.fuzz.__main__ import TARGETS
from scripts.fuzz.inputs import Inputs, as_bytes
from scripts.fuzz.worker import attempt

FAULTY = """
import sys
from functools import partial
from scripts.fuzz.__main__ import TARGETS, main
from scripts.fuzz.inputs import Target, text_file

def use(fault, folder, out, rng):
    if (folder / "a").read_bytes() != b"seed":
        exec(fault)

TARGETS.clear()
for name, fault in {faults}.items():
    TARGETS[name] = Target(lambda: [{{"a": text_file("seed")}}], partial(use, fault))
sys.exit(main())
"""
FAULTS = {
    "IndexError": "[][0]",
    "MemoryError": "bytes(5 << 30)",
    "TooSlow": "while True: pass",
    "the-process-ended": "import os; os._exit(9)",
}


@pytest.mark.parametrize("name", TARGETS)
def test_damaged_input_is_read_or_refused(name):
    make_seeds, use, zips = TARGETS[name]
    seeds = make_seeds()
    for seed in seeds:
        assert any(attempt(use, as_bytes(seed), turn).verdict == "result" for turn in range(8))
    inputs = Inputs(seeds, random.Random(0), zips=zips)
    outcomes = [attempt(use, inputs.draw()) for _ in range(60)]
    assert [outcome.details for outcome in outcomes if outcome.verdict == "failed"] == []
    assert {outcome.verdict for outcome in outcomes} == {"result", "refused"}


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_each_kind_of_failure_is_saved_once_and_can_be_replayed(tmp_path):
    command = [sys.executable, "-c", FAULTY.format(faults=FAULTS), "--failures", tmp_path]
    for options in (["--inputs", "3"], ["--replay"]):
        run = subprocess.run(
            [*command, "--timeout", "0.5", *options],
            cwd=Path(__file__).parents[1],
            capture_output=True,
            text=True,
        )
        assert run.returncode == 1
        for kind in FAULTS:
            [saved] = (tmp_path / kind).iterdir()
            assert saved.name.startswith(kind)
            assert str(saved) in run.stdout
