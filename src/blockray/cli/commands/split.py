"""`blockray split`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from blockray.cli import model_options as model
from blockray.cli import options, output, viewing

if TYPE_CHECKING:
    from blockray.models.splitting import Pieces
    from blockray.models.writers.saving import Target

_NOTHING_WRITTEN = "Nothing written. Add --id mymod:name -o src/main/resources, or -o pieces.glb"


def command(
    path: model.ModelPath,
    page: viewing.ViewOptions,
    out: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="PATH", help="A mod's resources folder, or a .glb file."
        ),
    ] = None,
    block_id: model.BlockId = None,
    kind: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="NAME",
            help="obj (a model per cell; the default), ie (basic_split), vanilla or glb.",
        ),
    ] = None,
    mc: Annotated[
        str | None, typer.Option("--mc", metavar="VERSION", help="By default, the latest.")
    ] = None,
    loader: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="neoforge, or forge (the default up to 1.20.1)."),
    ] = None,
    mirrored: model.Mirrored = False,
    explode: Annotated[
        float, typer.Option(metavar="GAP", help="Blocks between pieces, in a .glb or a page.")
    ] = 0.0,
    assets: model.AssetRoots = None,
    variant: model.Variant = None,
    scale: model.Scale = None,
    offset: model.Offset = None,
    cells: model.CellsFile = None,
    box: model.CellsBox = None,
    master: model.Master = None,
    overhang: model.Overhang = 0.0,
    compat: model.Compat = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Cut a large model into one piece for each block, and write a mod's assets."""
    from blockray.models.writers.saving import Target, save_pieces

    page.check(force=force)
    target = Target.of(out, block_id, kind, mc, loader, explode) if out else None
    states = model.load_states(
        path, assets, variant, scale, offset, cells, box, master, overhang, compat
    )
    files = save_pieces(states, target, mirrored=mirrored, force=force) if target else []
    if as_json:
        output.print_json(_document(path, states, files))
    else:
        _print_summary(path, states)
        if target:
            _print_written(states, target, out, files)
        elif not page.wanted:
            output.note(_NOTHING_WRITTEN)
    gap = {"explode": explode} if explode else {}
    viewing.present_model(page, path, states, force=force, **gap)


def _print_written(
    states: "dict[str, Pieces]", target: "Target", out: Path | None, files: list[Path]
) -> None:
    console = output.console()
    console.print(f"Wrote {model.counted(len(files), 'file')} to {out}", soft_wrap=True)
    count = len(next(iter(states.values())).cells)
    if target.format in ("obj", "vanilla") and count > 1:
        console.print(
            f'The block needs the properties "facing" and "cell" (0 to {count - 1}). '
            "--json lists each cell's offset.",
            soft_wrap=True,
        )


def _figures(pieces: "Pieces") -> dict[str, object]:
    return {
        "quads_before": len(pieces.whole),
        "quads_after": pieces.quad_count,
        "area_before": pieces.whole.area,
        "area_after": pieces.area,
    }


def _document(path: str, states: "dict[str, Pieces]", files: list[Path]) -> dict[str, object]:
    from blockray.models.turns import FACINGS, facing_turn, turn_cell

    first = next(iter(states.values()))
    turns = {facing: facing_turn(facing) for facing in FACINGS}
    cells = [
        {
            "cell": number,
            "offset": cell,
            "offsets": {facing: turn_cell(cell, turn) for facing, turn in turns.items()},
            "quads": len(first[cell]),
            "area": first[cell].area,
        }
        for number, cell in enumerate(first.cells)
    ]
    return {
        "model": path,
        **_figures(first),
        "states": {state: _figures(pieces) for state, pieces in states.items()},
        "cells": cells,
        "files": [str(file) for file in files],
    }


def _print_summary(path: str, states: "dict[str, Pieces]") -> None:
    first = next(iter(states.values()))
    size = " × ".join(str(max(axis) - min(axis) + 1) for axis in zip(*first.cells, strict=True))
    empty = len(first.cells) - len(first)
    console = output.console()
    console.print(
        f"{path}: {model.counted(len(first.cells), 'cell')}"
        + (f" in {size} blocks" if size else "")
        + (f", {empty} with nothing to draw" if empty else ""),
        soft_wrap=True,
    )
    table = Table(box=None, pad_edge=False)
    named = any(states)
    for heading in ["state"] * named + ["quads before", "after", "area before", "after"]:
        table.add_column(heading, justify="left" if heading == "state" else "right")
    for state, pieces in states.items():
        quads = f"{len(pieces.whole):,}", f"{pieces.quad_count:,}"
        table.add_row(*[state] * named, *quads, f"{pieces.whole.area:.4f}", f"{pieces.area:.4f}")
    console.print(table)
