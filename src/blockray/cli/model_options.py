"""Arguments that `split` and `hitbox` share."""

import itertools
import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from blockray.cli import output
from blockray.errors import InputError, LimitError

if TYPE_CHECKING:
    from blockray.models.splitting import Pieces

_MODEL, _CELLS = "Model", "Cells"

ModelPath = Annotated[
    str,
    typer.Argument(
        metavar="MODEL",
        help="An .obj, model or blockstate .json, .bbmodel, .geo.json, .gltf or .glb; or an id.",
        show_default=False,
    ),
]
AssetRoots = Annotated[
    list[Path] | None,
    typer.Option(
        "--assets",
        metavar="PATH",
        help="A folder or jar with parents and textures. May be repeated.",
        rich_help_panel=_MODEL,
    ),
]
Variant = Annotated[
    str | None,
    typer.Option(
        metavar="STATE", help="One variant of a blockstate, as in lit=true.", rich_help_panel=_MODEL
    ),
]
Scale = Annotated[
    float | None,
    typer.Option(
        metavar="FACTOR", help="0.0625 for a model in sixteenths.", rich_help_panel=_MODEL
    ),
]
Offset = Annotated[
    tuple[float, float, float] | None,
    typer.Option(metavar="X Y Z", help="Move the model, in blocks.", rich_help_panel=_MODEL),
]
CellsFile = Annotated[
    Path | None,
    typer.Option(
        "--cells",
        metavar="FILE",
        help="A structure or schematic whose blocks are the cells.",
        rich_help_panel=_CELLS,
    ),
]
CellsBox = Annotated[
    tuple[int, int, int, int, int, int] | None,
    typer.Option(
        "--box",
        metavar="X Y Z X Y Z",
        help="The cells, as two corners.",
        rich_help_panel=_CELLS,
    ),
]
Master = Annotated[
    tuple[int, int, int] | None,
    typer.Option(
        metavar="X Y Z",
        help="The structure's block at the model's 0 0 0. By default, the best match.",
        rich_help_panel=_CELLS,
    ),
]
Overhang = Annotated[
    float,
    typer.Option(
        metavar="BLOCKS",
        help="Use no cell that the model only pokes into by this much.",
        rich_help_panel=_CELLS,
    ),
]
Compat = Annotated[
    str | None,
    typer.Option(
        metavar="ie",
        help="Give faces to the cells that Immersive Engineering does.",
        rich_help_panel=_CELLS,
    ),
]
BlockId = Annotated[str | None, typer.Option("--id", metavar="ID", help="As in mymod:oven.")]
Mirrored = Annotated[bool, typer.Option("--mirrored", help="Add the mirror image of each facing.")]


def load_states(
    path: str,
    assets: list[Path] | None,
    variant: str | None,
    scale: float | None,
    offset: tuple[float, float, float] | None,
    cells: Path | None,
    box: tuple[int, int, int, int, int, int] | None,
    master: tuple[int, int, int] | None,
    overhang: float,
    compat: str | None,
) -> "dict[str, Pieces]":
    """The pieces of the variant asked for, or else of every state of the block."""
    from blockray.models.mesh import MAX_LISTED_CELLS
    from blockray.models.model import Model
    from blockray.models.opening import open_model
    from blockray.models.splitting import split
    from blockray.models.states import split_states, states_of

    def read(state: str | None) -> Model:
        return open_model(
            path, assets=assets, variant=state, scale=scale, offset=offset or (0, 0, 0)
        )

    boxed = None
    if box:
        if cells:
            raise InputError("give the cells with --cells or with --box, not both")
        ends = [sorted(box[axis::3]) for axis in range(3)]
        if math.prod(high + 1 - low for low, high in ends) > MAX_LISTED_CELLS:
            raise LimitError(f"--box holds more than the limit of {MAX_LISTED_CELLS:,} cells")
        boxed = list(itertools.product(*(range(low, high + 1) for low, high in ends)))
    first = read(variant)
    states = [""] if variant else states_of(first)
    models = {state: read(state) if state else first for state in states}

    def cut(model: Model) -> "Pieces":
        return split(model, cells=cells or boxed, master=master, overhang=overhang, compat=compat)

    pieces = split_states(models, cut)
    if not compat and (grazed := next(iter(pieces.values())).grazed(1 / 16)):
        output.note(
            f"The model only pokes into {counted(len(grazed), 'cell')}, by 1/16 or less. "
            "To do without such blocks, pass --overhang 0.0625"
        )
    return pieces


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
