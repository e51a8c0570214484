"""Decoding a region beside nucleation and anvil-parser2, and one TNT in a small and a large save.

Regions of 1.18 to 1.21 are what both peers read. The first is also used for the TNT.
"""

import shutil
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import anvil
import nucleation

import blockray as br
from benchmarks.harness import Figure, Skipped, best_times, peak_megabytes, seconds

REGIONS = 1000


def decode(save):
    """Every finished chunk, to arrays of this world's palette ids."""
    world = br.open_world(save)
    chunks = {at: world.source.sections(at, world.palette) for at in world.source.positions()}
    return {at: sections for at, sections in chunks.items() if sections is not None}


def stream_with_nucleation(save):
    stream = nucleation.WorldStream.open_dir(str(save))
    with suppress(nucleation.NucleationError):  # which marks the end
        while True:
            stream.next()


def decode_with_anvil_parser(file, chunks):
    region = anvil.Region.from_file(str(file))
    for x, z in chunks:
        for _ in region.get_chunk(x & 31, z & 31).stream_chunk():
            pass


def decoding(save, file):
    finished = decode(save)
    times = best_times(
        {
            "ours": partial(decode, save),
            "nucleation": partial(nucleation.Schematic.from_world_directory, str(save)),
            "stream": partial(stream_with_nucleation, save),
        }
    )
    times["anvil"] = seconds(partial(decode_with_anvil_parser, file, finished))

    def figure(name, peer, target, detail):
        both = f"{times['ours']:.3f} s against {times[peer]:.3f} s"
        return Figure(
            name, times[peer] / times["ours"], at_least=target, detail=f"{both}; {detail}"
        )

    total = len(br.open_world(save).source.positions())
    return [
        figure(
            f"{br.open_world(save).version}: times nucleation",
            "nucleation",
            2,
            f"{len(finished)} of {total} finished",
        ),
        figure("  times anvil-parser2", "anvil", 50, "the finished chunks only"),
        figure("  times nucleation's bare stream", "stream", None, "it exposes no blocks"),
    ]


def one_tnt(small, large):
    finished = list(decode(small))
    x, z = finished[len(finished) // 2]

    def blast(save):
        charge = br.Charge.of("tnt", at=(16 * x + 0.5, 30, 16 * z + 0.5))
        assert len(br.odds(br.open_world(save), charge).cells)

    times = best_times({save: partial(blast, save) for save in (small, large)}, rounds=31)
    peaks = {save: peak_megabytes(partial(blast, save)) for save in (small, large)}
    return [
        Figure(
            f"one TNT: {what}, {REGIONS:,} regions to one",
            measured[large] / measured[small],
            at_most=1.2,
            detail=f"{measured[large] * scale:.1f} against {measured[small] * scale:.1f} {unit}",
        )
        for what, measured, scale, unit in (
            ("time", times, 1e3, "ms"),
            ("memory", peaks, 1, "MB"),
        )
    ]


def save_of(file, folder, regions=1):
    """A save with no level.dat, whose other regions are links to the one."""
    (folder / "region").mkdir(parents=True)
    first = Path(shutil.copy(file, folder / "region"))
    x, z = map(int, file.name.split(".")[1:3])
    for index in range(1, regions):
        (folder / "region" / f"r.{x + index % 32}.{z + index // 32}.mca").hardlink_to(first)
    return folder


def measure(inputs):
    files = inputs.regions
    if not files:
        yield Skipped("all", "--regions")
        return
    with tempfile.TemporaryDirectory() as scratch:
        saves = [save_of(file, Path(scratch, str(index))) for index, file in enumerate(files)]
        for save, file in zip(saves, files, strict=True):
            yield from decoding(save, file)
        yield from one_tnt(saves[0], save_of(files[0], Path(scratch, "large"), REGIONS))
