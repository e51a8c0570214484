"""Casting rays as the game does."""

from collections.abc import Callable
from functools import partial

from numpy.typing import ArrayLike

from blockray.rays.batch import BLOCK, Stops, empty_stops, in_parallel, trace_block
from blockray.rays.hits import Hits
from blockray.rays.segments import as_segments, rows_of
from blockray.rays.shapes import NOBODY, shapes_of
from blockray.world.world import World


def cast(
    world: World,
    starts: ArrayLike,
    ends: ArrayLike,
    shapes: str = "outline",
    fluids: str = "none",
    *,
    threads: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Hits:
    """Where each segment from a start to an end first meets a block."""
    starts, ends = as_segments(starts, ends)
    table = partial(shapes_of, world, shapes, fluids)
    count = starts.size // 3
    out = empty_stops(count)

    def work(part: slice) -> None:
        piece = Stops._make(array[part] for array in out)
        a, b = rows_of(starts, part), rows_of(ends, part)
        trace_block(world, table, NOBODY, a, b, piece, part.start)

    in_parallel(work, count, BLOCK, threads, progress)
    shape = starts.shape[:-1]
    shaped = Stops._make(array.reshape(shape + array.shape[1:])[()] for array in out)
    return Hits(*shaped[1:], world.palette.states, shaped.outcome)
