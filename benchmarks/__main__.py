"""Run the benchmarks, and print each figure beside its target. Exits with 1 if one is missed.

What needs a file or a peer that is absent is skipped, and named at the end.
"""

import argparse
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from rich.console import Console
from rich.table import Table

from benchmarks.harness import Figure, Inputs, Skipped
from benchmarks.parts import PARTS, measured


def parse():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; by default all")
    add("--build", type=Path, help="a cluttered schematic")
    add("--save", type=Path, help="a save with 12 x 12 finished chunks around x = 0, z = 0")
    add("--regions", type=Path, nargs="+", metavar="r.X.Z.mca", help="of 1.18 to 1.21")
    add("--ie", type=Path, help="a checkout of Immersive Engineering at be78896")
    add("--bms", metavar="CLASSPATH", help="BlockModelSplitter 1820418, built")
    add("--mrcd", type=Path, help="MRCD 3.1, as a folder or a zip")
    add("--mrcd-mc", default=Inputs.mrcd_mc, help="the release of another MRCD than 3.1")
    add("--nucleation-tnt", type=Path, metavar="PROGRAM", help="rust/nucleation_tnt.rs, built")
    parser.set_defaults(ie=os.environ.get("BLOCKRAY_IE"), regions=())
    if data := os.environ.get("BLOCKRAY_TEST_DATA"):
        worlds = Path(data, "worlds")
        save = worlds / "world-1.18.1-benchmark"
        regions = [each / "region/r.0.0.mca" for each in (worlds / "world-1.21", save)]
        parser.set_defaults(build=worlds / "mansion.litematic", save=save, regions=regions)
    given = vars(parser.parse_args())
    parts = given.pop("parts") or PARTS
    for part in set(parts) - set(PARTS):
        parser.error(f"there is no part {part!r}; choose from {', '.join(PARTS)}")
    return parts, Inputs(**given | {"regions": tuple(given["regions"])})


def table_of(rows):
    table = Table("part", "figure", "measured", "target", "margin", "detail", box=None)
    for part, figure in rows:
        margin = "" if figure.margin is None else f"{figure.margin:.2f}"
        verdict = margin + " MISSED" * is_missed(figure)
        table.add_row(
            part, figure.name, f"{figure.value:,.2f}", figure.target, verdict, figure.detail
        )
    return table


def is_missed(figure):
    return figure.margin is not None and figure.margin < 1


def main():
    parts, inputs = parse()
    results = []
    for part in parts:
        print(f"measuring {part}", file=sys.stderr)
        # A new process for each, so that none inherits another's heap, caches or peak memory.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            results += [(part, each) for each in process.submit(measured, part, inputs).result()]
    figures = [(part, each) for part, each in results if isinstance(each, Figure)]
    Console(width=170, markup=False).print(table_of(figures))
    for part, each in results:
        if isinstance(each, Skipped):
            print(f"skipped in {part}: {each.what}, for want of {each.needs}")
    return any(is_missed(figure) for _, figure in figures)


if __name__ == "__main__":
    sys.exit(main())
