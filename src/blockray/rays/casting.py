"""Casting rays as the game does."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from blockray.errors import InputError, warn
from blockray.parallel import in_parallel, slices
from blockray.progress import Progress
from blockray.quantities import as_whole
from blockray.rays.batch import BLOCK, Stops, Tracer, empty_stops
from blockray.rays.cells import CLEAR, IN_UNKNOWN
from blockray.rays.entities import CROSSING, Crossings, EntityCaster
from blockray.rays.hits import EntityHits, Hits
from blockray.rays.passing import Through, passable
from blockray.rays.segments import Points, as_segments, rows_of
from blockray.rays.shapes import NOBODY, mover_of, shapes_of
from blockray.rays.targets import Wanted, choose_targets, entities_along, margin_for, wants_none
from blockray.world.arguments import check_world
from blockray.world.entity import Entity
from blockray.world.world import World

_EVERY_ENTITY = 1 << 62


def cast(
    world: World,
    starts: ArrayLike,
    ends: ArrayLike,
    shapes: str = "outline",
    fluids: str = "none",
    *,
    through: Through = None,
    entities: Wanted = False,
    players: bool = True,
    margin: str | float = "cursor",
    age: int | None = None,
    pierce: bool | int = False,
    caster: Entity | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Hits:
    """Where each segment from a start to an end first meets a block, or one of `entities`.

    starts, ends: (..., 3) each, or one point for either.
    shapes: "outline", which the cursor selects, or "collision", which stops projectiles.
    fluids: those that stop a ray: "none", "source" or "any".
    through: blocks to ignore: patterns like "*_leaves", or "bullet" for all without collision.
    entities: True for all that can be aimed at, or type names and `Entity` objects.
    margin: how their boxes grow: "cursor", "projectile" or "arrow" (`age` ticks old), or blocks.
    pierce: how many entities a ray passes through, or True for all.
    caster: is never hit, and decides the collision shapes of scaffolding and powder snow.
    jobs: how many threads; by default, one for each core.
    """
    starts, ends = as_segments(starts, ends)
    tracer = tracer_for(world, shapes, fluids, through, caster)
    return cast_with(
        tracer, starts, ends, entities, players, margin, age, pierce, caster, jobs, progress
    )


def line_of_sight(
    world: World,
    starts: ArrayLike,
    ends: ArrayLike,
    shapes: str = "collision",
    fluids: str = "none",
    *,
    through: Through = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> NDArray[np.bool_]:
    """Whether no block is between each start and its end. Mobs look past collision shapes too.

    A line into a chunk that the save lacks is not clear, and gives a warning.
    """
    starts, ends = as_segments(starts, ends)
    tracer = tracer_for(world, shapes, fluids, through, None)
    clear = np.empty(starts.size // 3, np.bool_)

    def work(part: slice) -> int:
        stops = empty_stops(part.stop - part.start)
        tracer.trace(rows_of(starts, part), rows_of(ends, part), stops, part.start)
        clear[part] = stops.outcome == CLEAR
        return int(np.count_nonzero(stops.outcome == IN_UNKNOWN))

    if unknown := sum(in_parallel(work, len(clear), BLOCK, jobs, progress)):
        warn(
            f"{unknown:,} of {len(clear):,} lines reach a chunk that the save lacks, and count as "
            "not clear; br.cast(...).unknown says which"
        )
    return clear.reshape(starts.shape[:-1])[()]


def tracer_for(
    world: World, shapes: str, fluids: str, through: Through, caster: Entity | None
) -> Tracer:
    check_world(world)
    if caster is not None and not isinstance(caster, Entity):
        raise InputError(f"caster must be a br.Entity, not {caster!r:.80}")
    table = partial(shapes_of, world, shapes, fluids, passable(through))
    return Tracer(world, table, NOBODY if caster is None else mover_of(caster))


def cast_with(
    tracer: Tracer,
    starts: NDArray[Any],
    ends: NDArray[Any],
    entities: Wanted = False,
    players: bool = True,
    margin: str | float = "cursor",
    age: int | None = None,
    pierce: bool | int = False,
    caster: Entity | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Hits:
    """`cast`, for arrays of one shape and any table of shapes."""
    world, count, shape = tracer.world, starts.size // 3, starts.shape[:-1]
    if wants_none(entities):
        is_usual_margin = isinstance(margin, str) and margin == "cursor"
        if (
            (pierce is not False and _pierce_limit(pierce))
            or age is not None
            or not is_usual_margin
        ):
            raise InputError("pierce, margin and age are for entities; also pass entities=True")
        return _hits(world, _trace(tracer, starts, ends, jobs, progress), shape)
    growth, limit = margin_for(margin, age, world.rules.rays), _pierce_limit(pierce)
    stops = _trace(tracer, starts, ends, jobs, progress)
    travelled = ((rows_of(starts, part), stops.point[part]) for part in slices(count, BLOCK))
    targets = choose_targets(entities, players, caster, lambda: entities_along(world, travelled))
    index, found = np.full(count, -1, np.int32), [np.empty(0, CROSSING)]

    def cut_by_blocks(a: Points, b: Points) -> Points:
        return _trace(tracer, a, b, 1, None).point

    def work(part: slice) -> Crossings:
        crossings = boxes.hit(rows_of(starts, part), stops.part(part), index[part], limit)
        crossings["ray"] += part.start
        return crossings

    if targets:
        boxes = EntityCaster(world, targets, growth, cut_by_blocks)
        found += in_parallel(work, count, BLOCK, jobs)
    each = np.concatenate(found)
    listed = EntityHits(
        each["ray"], each["entity_index"], each["point"], each["distance"], each["face"], targets
    )
    return replace(_hits(world, stops, shape), entity_hits=listed, _index=index.reshape(shape)[()])


def _trace(
    tracer: Tracer,
    starts: NDArray[Any],
    ends: NDArray[Any],
    jobs: int | None,
    progress: Progress | None,
) -> Stops:
    count = starts.size // 3
    stops = empty_stops(count)
    if count <= BLOCK and jobs is None and progress is None:  # spares one ray a third of its time
        whole = slice(0, count)
        tracer.trace(rows_of(starts, whole), rows_of(ends, whole), stops, 0)
        return stops

    def work(part: slice) -> None:
        tracer.trace(rows_of(starts, part), rows_of(ends, part), stops.part(part), part.start)

    in_parallel(work, count, BLOCK, jobs, progress)
    return stops


def _hits(world: World, stops: Stops, shape: tuple[int, ...]) -> Hits:
    arrays: Any = stops
    if not shape:
        arrays = [array[0] for array in stops]
    elif len(shape) > 1:
        arrays = [array.reshape(shape + array.shape[1:]) for array in stops]
    return Hits.of(arrays, world.palette.states)


def _pierce_limit(pierce: bool | int) -> int:
    if isinstance(pierce, bool | np.bool_):
        return _EVERY_ENTITY if pierce else 0
    return as_whole(pierce, "pierce", 0, _EVERY_ENTITY)
