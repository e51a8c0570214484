"""One model, cut into a piece for each block."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np

from blockray.errors import FileError, InputError, LimitError, unknown_name
from blockray.files import PathLike
from blockray.models.cells import (
    MAX_LISTED_CELLS,
    ByCell,
    as_cells,
    best_master,
    checked_cells,
    in_ie_order,
    nearest,
)
from blockray.models.cutting import cut_mesh
from blockray.models.mesh import Cell, Integers, Mesh
from blockray.models.model import Model
from blockray.models.turns import turn_mesh
from blockray.models.voxels import enclosed_cells
from blockray.world.coordinates import as_cell, box_size

MAX_STRUCTURE_VOLUME = 1 << 24


class Pieces(ByCell[Mesh]):
    """Each cell's piece, in that cell's coordinates, turned as the model's variant is."""

    def __init__(self, model: Model, listed: Integers | None, compat: str | None) -> None:
        """`listed` is in the model's unturned frame, and in the order that settles ties."""
        self.model, self.compat = model, compat
        owners = None if listed is None else lambda cells: listed[nearest(cells, listed)]
        mesh, cells, ends, _ = cut_mesh(model.mesh, model.name, like_ie=bool(compat), owners=owners)
        self.whole, self.listed = model.mesh, listed
        if any(model.rotation):
            turn = model.turn
            mesh, cells = turn_mesh(mesh, turn), cells @ turn.T
            self.whole = turn_mesh(model.mesh, turn)
            self.listed = None if listed is None else listed @ turn.T
        self._mesh = mesh
        bounds = [0, *ends.tolist()]
        filled = zip(as_cells(cells), map(mesh.take, map(slice, bounds, bounds[1:])), strict=True)
        super().__init__(dict(filled), mesh.take(slice(0)))

    def __repr__(self) -> str:
        return f"Pieces({self.model.name}, cells={len(self)}, quads={self.quad_count})"

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """The listed cells; or else those with a piece, and those that the model encloses."""
        if self.listed is not None:
            return tuple(sorted(as_cells(self.listed)))
        return tuple(sorted({*self, *as_cells(enclosed_cells(self.whole, self.model.name))}))

    @property
    def quad_count(self) -> int:
        return len(self._mesh)

    @property
    def area(self) -> float:
        return self._mesh.area

    def save(
        self,
        path: PathLike,
        *,
        id: str | None = None,
        format: str | None = None,
        mc: str | None = None,
        loader: str | None = None,
        mirrored: bool = False,
        explode: float = 0.0,
        force: bool = False,
    ) -> list[Path]:
        """Write a mod's assets for the block `id` under a resources folder, or one .glb file.

        `format` is "obj", "ie", "vanilla" or "glb". Returns the files written.
        """
        from blockray.models.writers.saving import Target, save_pieces  # built on this module

        target = Target.of(path, id, format, mc, loader, explode)
        return save_pieces({"": self}, target, mirrored=mirrored, force=force)


def split(
    model: Model,
    *,
    cells: Iterable[Iterable[int]] | PathLike | None = None,
    master: Iterable[int] | None = None,
    compat: str | None = None,
) -> Pieces:
    """Cut a model along the block grid.

    `cells` lists the blocks, or names a structure file that holds them; what lies outside moves
    to the nearest. By default they are the model's `split_parts`, or wherever it has geometry.
    `master` is the one of `cells` that stands at the model's (0, 0, 0); in a structure file it is
    by default the one that lines the two up best. `compat="ie"` gives faces on a boundary, and
    ties, to the cells that Immersive Engineering gives them to.
    """
    if not isinstance(model, Model):
        raise InputError(f"split takes what br.open_model returns, not {model!r}")
    check_compat(compat)
    if cells is None and master is not None:
        raise InputError("a master is one of the cells, so give them too, with --cells (cells=)")
    if isinstance(cells, str | os.PathLike):
        cells = _structure_cells(cells)
        if master is None:
            master = best_master(cells, as_cells(cut_mesh(model.mesh, model.name).cells))
    if cells is None and model.cells is None:
        return Pieces(model, None, compat)
    listed = np.array(checked_cells((model.cells or ()) if cells is None else cells))
    listed -= as_cell((0, 0, 0) if master is None else master, "the master")
    ordered = in_ie_order(listed) if compat else listed[np.lexsort(listed.T[::-1])]
    return Pieces(model, ordered, compat)


def check_compat(compat: str | None) -> None:
    if compat not in (None, "ie"):
        raise unknown_name("compat", compat, ["ie"])


def _structure_cells(path: PathLike) -> list[Cell]:
    from blockray.formats.opening import open_world  # slow to import, and seldom needed
    from blockray.world.palette import is_block

    world = open_world(path)
    if world.bounds is None:
        raise FileError(f"{path}: cells come from a structure or schematic that has blocks in it")
    if np.prod(box_size(world.bounds), dtype=float) > MAX_STRUCTURE_VOLUME:
        raise LimitError(f"{path}: larger than the limit of {MAX_STRUCTURE_VOLUME:,} cells")
    ids = world.ids_in(*world.bounds)
    filled = np.array([is_block(state) for state in world.palette.states])[ids]
    if not 0 < filled.sum() <= MAX_LISTED_CELLS:
        raise LimitError(f"{path}: has {filled.sum():,} blocks; it needs 1 to {MAX_LISTED_CELLS:,}")
    return as_cells(np.argwhere(filled) + world.bounds[0])
