"""Arguments that several commands share."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from blockray.errors import InputError

if TYPE_CHECKING:
    from blockray.world.coordinates import Box, Cell, Point
    from blockray.world.world import World

Typed3 = tuple[str, str, str]  # as typed, since "3" and "3.0" differ for an entity's feet
_WORLD = "World"
# What F3+C copies: the dimension, the feet, the yaw and the pitch.
F3_C = re.compile(r"/?(?:execute in (\S+) run )?(?:tp|teleport) \S+ (\S+ \S+ \S+) (\S+) (\S+)")

WorldPath = Annotated[
    Path, typer.Argument(metavar="FILE", help="A schematic or a save.", show_default=False)
]
_MC = typer.Option(
    "--mc", metavar="VERSION", help="Override the file's game version.", rich_help_panel=_WORLD
)
Mc = Annotated[str | None, _MC]
Dimension = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="A save's overworld, nether, end or custom dimension.",
        rich_help_panel=_WORLD,
    ),
]
Origin = Annotated[
    tuple[int, int, int] | None,
    typer.Option(
        metavar="X Y Z",
        help="Where a schematic's zero stands in your world.",
        rich_help_panel=_WORLD,
    ),
]
Blocks = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE.toml", help="Shapes and resistances of custom blocks.", rich_help_panel=_WORLD
    ),
]
Surround = Annotated[
    str | None,
    typer.Option(
        metavar="BLOCK",
        help="What lies around a schematic, in place of air.",
        rich_help_panel=_WORLD,
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Force = Annotated[bool, typer.Option("--force", help="Replace output files that exist.")]
Png = Annotated[Path | None, typer.Option(metavar="FILE.png", help="Draw the result on the build.")]


@dataclass
class WorldOptions:
    path: WorldPath
    mc: Mc = None
    dimension: Dimension = None
    origin: Origin = None
    blocks: Blocks = None
    surround: Surround = None

    def open(self) -> "World":
        return load_world(
            self.path, self.mc, self.dimension, self.origin, self.blocks, self.surround
        )


@dataclass
class ComparedWorldOptions:
    path: WorldPath
    mc: Annotated[
        list[str] | None,
        typer.Option(
            metavar="VERSION",
            help="Override the file's game version. Give it twice to see what differs.",
            rich_help_panel=_WORLD,
        ),
    ] = None
    dimension: Dimension = None
    origin: Origin = None
    blocks: Blocks = None
    surround: Surround = None

    @property
    def compares(self) -> bool:
        return len(self.mc or ()) > 1

    def open_each(self) -> "list[World]":
        versions: list[str | None] = [*self.mc] if self.mc else [None]
        if len(versions) > 2:
            raise InputError(f"--mc compares two versions, not {len(versions)}")
        rest = self.dimension, self.origin, self.blocks, self.surround
        return [load_world(self.path, version, *rest) for version in versions]


def load_world(
    path: Path,
    mc: str | None,
    dimension: str | None,
    origin: tuple[int, int, int] | None,
    blocks: Path | None,
    surround: str | None,
) -> "World":
    from blockray.formats.opening import open_world

    return open_world(
        path, mc=mc, dimension=dimension, origin=origin, blocks=blocks, surround=surround
    )


def parse_point(typed: str | Typed3, option: str, *, feet: bool = False) -> "Point":
    """ "x y z", "x,y,z" or what F3+C copies. For `feet`, an integer x or z gains 0.5."""
    from blockray.world.coordinates import as_point

    if isinstance(typed, str) and (copied := F3_C.search(" ".join(typed.split()))):
        typed = copied[2]
    parts = typed.replace(",", " ").split() if isinstance(typed, str) else typed
    parts = [part.replace("−", "-").rstrip(",") for part in parts]
    try:
        x, y, z = map(float, parts)
    except ValueError:
        raise InputError(f"{option} needs three numbers, not {' '.join(parts)!r}") from None
    if feet:
        x += 0.5 * parts[0].lstrip("+-").isdigit()
        z += 0.5 * parts[2].lstrip("+-").isdigit()
    return as_point((x, y, z), option)


def parse_cell(typed: str, option: str) -> "Cell":
    """The cell that holds a point."""
    from blockray.world.coordinates import cell_of

    return cell_of(parse_point(typed, option))


def parse_box(typed: str, option: str) -> "Box":
    from blockray.world.coordinates import as_box

    parts = typed.replace(",", " ").replace(":", " ").split()
    if len(parts) != 6:
        raise InputError(f"{option} needs two corners of three numbers each, not {typed!r}")
    return as_box(parse_cell(" ".join(parts[:3]), option), parse_cell(" ".join(parts[3:]), option))
