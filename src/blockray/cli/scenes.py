"""The world that an explosion command works on: a file, or solid blocks of one kind."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from blockray.cli import options
from blockray.cli.execution import EXIT_FAULT_FOUND
from blockray.errors import InputError

if TYPE_CHECKING:
    from blockray.world.world import World


def _versions(description: str) -> object:
    return typer.Option(metavar="VERSION", help=description, rich_help_panel="World")


@dataclass
class SceneOptions:
    path: Annotated[
        Path | None,
        typer.Argument(
            metavar="FILE",
            help="A schematic or a save. With none, all the world is the block of --surround.",
            show_default=False,
        ),
    ] = None
    mc: Annotated[list[str] | None, _versions("Override the file's game version.")] = None
    dimension: options.Dimension = None
    origin: options.Origin = None
    blocks: options.Blocks = None
    surround: options.Surround = None

    @property
    def compares(self) -> bool:
        return len(self.mc or ()) > 1

    @property
    def title(self) -> Path:
        """What a page is named after."""
        return self.path or Path(f"All {self.surround}")

    def open(self, positions: Iterable[str | None] = ()) -> "World":
        if self.compares:
            raise InputError("only blast and damage compare versions; run this once for each --mc")
        return self.open_each(positions)[0]

    def open_each(self, positions: Iterable[str | None] = ()) -> "list[World]":
        """One for each version. A save opens in the dimension that `positions` from F3+C name."""
        versions: list[str | None] = [*self.mc] if self.mc else [None]
        if len(versions) > 2:
            raise InputError(f"--mc compares two versions, not {len(versions)}")
        if self.path is None:
            return list(map(self._solid, versions))
        is_save = self.path.is_dir() or self.path.name == "level.dat"
        dimension = self.dimension or (_dimension_named(positions) if is_save else None)
        rest = dimension, self.origin, self.blocks, self.surround
        return [options.load_world(self.path, version, *rest) for version in versions]

    def _solid(self, mc: str | None) -> "World":
        from blockray.game.custom import read_blocks
        from blockray.game.versions import LATEST
        from blockray.world.world import World

        if self.surround is None:
            raise InputError(
                "name a schematic or a save, or give --surround stone for a world of one block; "
                "`blockray demo --save base.litematic` writes a schematic to try"
            )
        if self.dimension or self.origin:
            raise InputError("--dimension and --origin are for files; name one, or leave them out")
        blocks = read_blocks(self.blocks) if self.blocks else ()
        return World(mc or LATEST, height=None, surround=self.surround, blocks=blocks)


@dataclass
class ComparedSceneOptions(SceneOptions):
    mc: Annotated[
        list[str] | None,
        _versions("Override the file's game version. Give it twice to see what differs."),
    ] = None
    exit_code: Annotated[
        bool,
        typer.Option(
            "--exit-code", help="Exit with 1 if the two versions differ.", rich_help_panel="World"
        ),
    ] = False

    def __post_init__(self) -> None:
        if self.exit_code and not self.compares:
            raise InputError("--exit-code tells whether two versions differ; give --mc twice")

    def finish(self, *, differs: bool) -> None:
        if differs and self.exit_code:
            raise typer.Exit(EXIT_FAULT_FOUND)


def _dimension_named(positions: Iterable[str | None]) -> str | None:
    copies = (options.F3_C.search(" ".join(typed.split())) for typed in positions if typed)
    named = {copied[1] for copied in copies if copied and copied[1]}
    if len(named) > 1:
        raise InputError(
            f"the positions are in {' and '.join(sorted(named))}; choose one with --dimension"
        )
    return named.pop() if named else None
