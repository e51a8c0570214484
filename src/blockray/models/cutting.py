"""A mesh cut along the grid, with its pieces sorted by the cell that owns them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from blockray.errors import InputError, LimitError
from blockray.models.clipping import EPSILON, Destination, Quads, cut, new_scratch
from blockray.models.mesh import MAX_COORDINATE, MAX_QUADS, Floats, Integers, Mesh

MAX_CELLS = 65_536  # in the box around a model


class Cut(NamedTuple):
    mesh: Mesh  # each quad relative to its own cell
    cells: Integers  # (C, 3), sorted
    ends: Integers  # (C,) where each cell's quads end
    sources: Integers  # (N,) the quad that each came from


def kernel_quads(quads: Floats, uvs: Floats, normals: Floats) -> Quads:
    shapes = [np.shape(values) for values in (quads, uvs, normals)]
    if shapes != [(len(quads), 4, width) for width in (3, 2, 3)]:
        raise InputError(
            f"quads, uvs and normals must be (N, 4, 3), (N, 4, 2), (N, 4, 3): {shapes}"
        )
    return Quads(*(np.require(values, np.float64, ["C", "W"]) for values in (quads, uvs, normals)))


def grid_around(quads: Floats, name: str, limit: int = MAX_CELLS) -> tuple[Integers, Integers]:
    """The lowest cell and the shape of a box of cells that holds every piece."""
    low, high = np.zeros(3), np.zeros(3)
    for axis in range(3 if len(quads) else 0):  # several times faster than one call with axis=
        low[axis], high[axis] = quads[..., axis].min(), quads[..., axis].max()
    if not np.abs([low, high]).max() <= MAX_COORDINATE:
        raise InputError(f"{name}: has a vertex that is not finite, or is too far out")
    x, y, z = np.maximum(np.ceil(high - EPSILON) - np.floor(low + EPSILON), 1)
    if x * y * z > limit:
        raise LimitError(
            f"{name}: spans {x:.0f} × {y:.0f} × {z:.0f} blocks, more than the limit of {limit:,} "
            "cells. If the model is in sixteenths, pass --scale 0.0625 (scale=1/16)"
        )
    corner = np.floor(low - 2 * EPSILON).astype(np.int64)
    return corner, np.floor(high + 2 * EPSILON).astype(np.int64) + 1 - corner


def cut_mesh(
    mesh: Mesh,
    name: str,
    *,
    like_ie: bool = False,
    owners: Callable[[Integers], Integers] | None = None,
) -> Cut:
    """`owners` maps the (N, 3) cells that hold geometry to the cells that are to own it."""
    quads = kernel_quads(mesh.quads, mesh.uvs, mesh.normals)
    corner, shape = grid_around(quads.positions, name)
    scratch = new_scratch()
    counts = np.zeros(shape.prod(), np.int64)
    slots = np.arange(len(counts)).reshape(shape)
    counting = _destination(corner, slots, counts, np.zeros((0, 3)), 0)
    total = cut(quads, like_ie, MAX_QUADS, scratch, counting)
    if total > MAX_QUADS:
        raise LimitError(f"{name}: cutting it gives more than the limit of {MAX_QUADS:,} quads")

    occupied = np.flatnonzero(counts)
    cells = np.column_stack(np.unravel_index(occupied, shape)) + corner
    rows = np.arange(len(cells))
    if owners and total:
        cells, rows = _distinct(owners(cells))
    slots.ravel()[occupied] = rows
    sizes = np.bincount(rows, counts[occupied], len(cells)).astype(np.int64)
    ends = np.cumsum(sizes)
    out = _destination(corner, slots, ends - sizes, cells.astype(np.float64), total)
    cut(quads, like_ie, MAX_QUADS, scratch, out)
    labels = mesh.material_index[out.sources], mesh.group_index[out.sources]
    return Cut(Mesh(*out.quads, *labels, mesh.materials, mesh.groups), cells, ends, out.sources)


def _destination(
    corner: Integers, slots: Integers, cursors: Integers, origins: Floats, room: int
) -> Destination:
    quads = Quads(np.empty((room, 4, 3)), np.empty((room, 4, 2)), np.empty((room, 4, 3)))
    return Destination(corner, slots, cursors, origins, quads, np.empty(room, np.int64))


def _distinct(cells: Integers) -> tuple[Integers, Integers]:
    """As np.unique by rows with the inverse, which takes longer than cutting a small model."""
    order = np.lexsort(cells.T[::-1])
    is_new = np.ones(len(cells), bool)
    is_new[1:] = (cells[order[1:]] != cells[order[:-1]]).any(axis=1)
    rows = np.empty(len(cells), np.int64)
    rows[order] = np.cumsum(is_new) - 1
    return cells[order[is_new]], rows
