"""`blockray hitbox`"""

import json
import re
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from blockray.cli import model_options as model
from blockray.cli import options, output, viewing
from blockray.errors import InputError
from blockray.files import check_writable, writing

if TYPE_CHECKING:
    from blockray.models.fitting import Hitboxes

_SUFFIXES = (".java", ".json", ".toml")


def command(
    path: model.ModelPath,
    page: viewing.ViewOptions,
    max_boxes: Annotated[int, typer.Option(metavar="N", help="The most in one cell.")] = 8,
    skip: Annotated[
        list[str] | None,
        typer.Option(metavar="GROUP", help="Leave out a group, as in 'rotor*'. May be repeated."),
    ] = None,
    clip: Annotated[bool, typer.Option("--clip", help="Keep every box inside its cell.")] = False,
    java: Annotated[bool, typer.Option("--java", help="Print Java VoxelShapes.")] = False,
    out: Annotated[
        list[Path] | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .java, .json, or .toml file for --blocks. May be repeated.",
        ),
    ] = None,
    block_id: model.BlockId = None,
    package: Annotated[str, typer.Option(metavar="NAME", help="The Java package.")] = "",
    mappings: Annotated[str, typer.Option(metavar="NAME", help="mojang or yarn.")] = "mojang",
    resistance: Annotated[
        float, typer.Option(metavar="NUMBER", help="Blast resistance, for the .toml file.")
    ] = 6.0,
    mirrored: model.Mirrored = False,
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
    """Fit a few boxes to each block of a model, as Java, JSON or custom blocks."""
    from blockray.game.custom import format_blocks
    from blockray.models.fitting import fit_boxes

    _check_outputs(out or [], block_id, force)
    page.check(force=force)
    states = model.load_states(
        path, assets, variant, scale, offset, cells, box, master, overhang, compat
    )
    pieces = next(iter(states.values()))
    fit = partial(fit_boxes, skip=skip or (), clip=clip)
    with output.progress("Fitting") as progress:
        boxes = fit(pieces, max_boxes, progress=progress)

    def source(name: str) -> str:
        name = f"{package}.{name}" if package else name
        return boxes.to_java(name, mirrored=mirrored, mappings=mappings)

    def content(file: Path) -> str:
        if file.suffix.lower() == ".java":
            return source(file.stem)
        if file.suffix.lower() == ".json":
            return json.dumps(_document(path, boxes, mirrored)) + "\n"
        blocks = boxes.to_blocks(block_id or "", mirrored=mirrored, resistance=resistance)
        return format_blocks(blocks)

    printed = source(_class_name(block_id or path)) if java else None
    for file, text in {file: content(file) for file in out or []}.items():
        with writing(file, force=force) as stream:
            stream.write(text.encode())
    if as_json:
        output.print_json(_document(path, boxes, mirrored) | ({"java": printed} if java else {}))
    else:
        print(printed or "", end="")
        _print_summary(path, boxes, out or [], aside=java)
        if not (java or out or page.wanted):
            output.note("For the boxes themselves, add --java, --json or -o FILE")
    viewing.present_model(page, path, states, force=force, fit=fit, max_boxes=max_boxes, explode=0)


def _check_outputs(files: list[Path], block_id: str | None, force: bool) -> None:
    for file in files:
        if file.suffix.lower() not in _SUFFIXES:
            raise InputError(f"{file}: the output must end in one of {', '.join(_SUFFIXES)}")
        if file.suffix.lower() == ".toml" and not block_id:
            raise InputError(f"{file}: custom blocks need a name; pass --id mymod:oven")
        check_writable(file, force=force)


def _class_name(name: str) -> str:
    stem = re.split(r"[/\\:]", name)[-1].partition(".")[0]
    words = re.findall(r"[A-Za-z][A-Za-z0-9]*", stem) or ["multiblock"]
    joined = "".join(word[0].upper() + word[1:] for word in words)
    return f"{'VoxelBlock' if joined == 'Voxel' else joined}Shapes"  # the game has VoxelShapes


def _document(path: str, boxes: "Hitboxes", mirrored: bool) -> dict[str, object]:
    cells = [
        {"cell": number, "offset": cell, "boxes": boxes[cell].tolist()}
        for number, cell in enumerate(boxes.cells)
    ]
    shapes = [
        {
            "cell": part.number,
            "facing": part.facing,
            "mirrored": part.mirrored,
            "offset": part.offset,
            "boxes": part.boxes.tolist(),
        }
        for part in boxes.shapes.every(mirrored=mirrored)
    ]
    return {"model": path, "fit": asdict(boxes.fit), "cells": cells, "shapes": shapes}


def _print_summary(path: str, boxes: "Hitboxes", files: list[Path], *, aside: bool) -> None:
    console = output.console(stderr=aside)
    counts = [len(cell) for cell in boxes.values()]
    console.print(
        f"{path}: {model.counted(sum(counts), 'box', 'boxes')} in "
        f"{model.counted(len(boxes.cells), 'cell')}, at most {max(counts, default=0)} in one",
        soft_wrap=True,
    )
    table = Table("shape", "silhouette overlap", box=None, pad_edge=False)
    table.add_row("these boxes", f"{boxes.fit.boxes:.3f}")
    table.add_row("one bounding box per cell", f"{boxes.fit.bounding_boxes:.3f}")
    table.add_row("full cubes", f"{boxes.fit.full_cubes:.3f}")
    console.print(table)
    for file in files:
        console.print(f"Wrote {file}", soft_wrap=True)
