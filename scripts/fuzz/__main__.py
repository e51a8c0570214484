"""Fuzz the parsers: python -m scripts.fuzz [TARGET ...] --seconds 300"""

import argparse
import math
import os
import random
import re
import sys
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from scripts.fuzz import models, texts, worlds
from scripts.fuzz.inputs import Inputs, as_bytes
from scripts.fuzz.worker import Worker, attempt, write_files

TARGETS = worlds.TARGETS | models.TARGETS | texts.TARGETS
_WARMING_TURNS = 8  # each uses a seed in another way


def started(target, options):
    """The seeds, and a worker that has compiled what they need."""
    seeds = target.seeds()
    for seed in seeds:
        outcomes = [attempt(target.use, as_bytes(seed), turn) for turn in range(_WARMING_TURNS)]
        if not any(outcome.verdict == "result" for outcome in outcomes):
            sys.exit(f"The undamaged {', '.join(seed)} gave no result: {outcomes[0].details}")
    return seeds, closing(Worker(target.use, megabytes=options.memory, seconds=options.timeout))


def fuzz(name, options):
    target, rng = TARGETS[name], random.Random(f"{name} {options.seed}")
    seeds, running = started(target, options)
    inputs, verdicts, seen = Inputs(seeds, rng, zips=target.zips), Counter(), set()
    start, cpu = time.monotonic(), sum(os.times()[:4])
    with running as worker:
        while time.monotonic() - start < options.seconds and verdicts.total() < options.inputs:
            files = inputs.draw()
            outcome = worker.attempt(files)
            verdicts[outcome.verdict] += 1
            is_new = outcome.kind not in seen
            seen.add(outcome.kind)
            if outcome.verdict == "failed" and is_new:
                label = re.sub(r"\W+", "-", outcome.kind)
                folder = options.failures / name / f"{label}-seed{options.seed}-{verdicts.total()}"
                write_files(folder, files)
                print(f"{name}: {outcome.kind}, saved as {folder}\n{outcome.details}", flush=True)
            elif is_new or (outcome.verdict == "result" and rng.random() < 0.2):
                inputs.keep_last()
    print(
        f"{name}: {verdicts.total():,} inputs in {time.monotonic() - start:.0f} s "
        f"({sum(os.times()[:4]) - cpu:.0f} s of CPU): {verdicts['result']:,} results, "
        f"{verdicts['refused']:,} refused, {verdicts['failed']:,} failed",
        flush=True,
    )
    return verdicts["failed"]


def replay(name, options):
    if not (folders := sorted((options.failures / name).glob("*"))):
        return 0
    failed = 0
    with started(TARGETS[name], options)[1] as worker:
        for folder in folders:
            paths = filter(Path.is_file, folder.rglob("*"))
            outcome = worker.attempt({str(p.relative_to(folder)): p.read_bytes() for p in paths})
            failed += outcome.verdict == "failed"
            print(f"{folder}: {' '.join(outcome[:2])}\n{outcome.details}".strip(), flush=True)
    return failed


def main(arguments=None):
    parser = argparse.ArgumentParser(
        "python -m scripts.fuzz", formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("targets", nargs="*", default=[*TARGETS], metavar="TARGET", help="what to fuzz")
    add("--seconds", type=float, default=300, help="for each target")
    add("--inputs", type=int, default=math.inf, help="stop sooner, after this many")
    add("--seed", type=int, default=0, help="the same seed gives the same inputs")
    add("--memory", type=int, default=4096, help="the cap on address space, in MiB")
    add("--timeout", type=float, default=10, help="the cap on one input, in seconds of CPU")
    add("--failures", type=Path, default="build/fuzz", help="where one of each kind is saved")
    add("--replay", action="store_true", help="try the saved failures again")
    options = parser.parse_args(arguments)
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"no target is named {min(unknown)}; choose from {', '.join(TARGETS)}")
    run = replay if options.replay else fuzz
    return int(sum(run(name, options) for name in options.targets) > 0)


if __name__ == "__main__":
    sys.exit(main())
