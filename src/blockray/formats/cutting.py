"""Cutting a box out of a world, ready for any format."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from blockray.errors import warn
from blockray.formats.packing import Indices
from blockray.formats.schematic import Cutout, checked_volume, moved
from blockray.game.rules.storage import FIRST_NAMED
from blockray.game.states import BlockState
from blockray.game.versions import Version
from blockray.world.coordinates import Box, Cell, box_size, cell_of
from blockray.world.palette import AIR, UNKNOWN
from blockray.world.world import World

# The block entities that several blocks share, by how those blocks' names end.
_SHARED_BLOCK_ENTITIES = {
    "hanging_sign": "hanging_sign",
    "sign": "sign",
    "banner": "banner",
    "bed": "bed",
    "skull": "skull",
    "head": "skull",
    "shulker_box": "shulker_box",
    "command_block": "command_block",
    "campfire": "campfire",
    "bee_nest": "beehive",
    "spawner": "mob_spawner",
    "moving_piston": "piston",
    "suspicious_sand": "brushable_block",
    "suspicious_gravel": "brushable_block",
    "copper_chest": "chest",
}


def spelling_release(world: World) -> Version:
    return FIRST_NAMED if world.rules.storage.numeric_ids else world.version


def cut(world: World, box: Box, name: str, *, all_contents: bool) -> Cutout:
    """With `all_contents`, entities and block entities outside the box come along too."""
    checked_volume(box_size(box))
    ids = world.ids_in(*box)
    listed = _listed(world, box, ids)
    if unknown := np.count_nonzero(missing := ids == UNKNOWN):
        warn(f"{unknown:,} cells are in absent, unfinished or damaged chunks; they are left empty")
        ids[missing], listed[missing] = AIR, False
    if all_contents:
        entities, block_entities = list(world.entities), world.block_entities
    else:
        entities = [e for e in world.entities_near(box) if _contains(box, cell_of(e.at))]
        block_entities = world.block_entities_in(box)
    return Cutout(
        name,
        spelling_release(world),
        box[0],
        *compacted(world, ids),
        listed,
        entities,
        {
            moved(cell, box[0], -1): tags if "id" in tags else _with_id(tags, world[cell].name)
            for cell, tags in block_entities.items()
        },
    )


def compacted(world: World, ids: Indices) -> tuple[Indices, list[BlockState]]:
    """Indices into a palette of air and the states that occur."""
    used = np.zeros(len(world.palette.states), np.bool_)
    used[ids], used[AIR] = True, True
    places = (np.cumsum(used) - 1).astype(np.uint16)
    return places[ids], [world.palette.states[index] for index in np.flatnonzero(used)]


def _contains(box: Box, cell: Cell) -> bool:
    return all(low <= at <= high for low, at, high in zip(box[0], cell, box[1], strict=True))


def _listed(world: World, box: Box, ids: Indices) -> NDArray[np.bool_]:
    """The cells that the world's file lists, and those that have been set since."""
    if world.file is None or not world.file.parts:
        return np.ones(ids.shape, np.bool_)
    listed: NDArray[np.bool_] = ids != world.palette.resolve(world.surround)
    for part in world.file.parts:
        low, high = np.maximum(box[0], part.box[0]), np.minimum(box[1], part.box[1]) + 1
        if (low < high).all():
            here, there = (
                tuple(map(slice, low - zero, high - zero)) for zero in (box[0], part.box[0])
            )
            listed[here] |= True if part.listed is None else part.listed[there]
    return listed


def _with_id(tags: Mapping[str, Any], block: str) -> Mapping[str, Any]:
    """Some releases of Litematica leave the id out, but the other formats need it."""
    shared = (
        f"minecraft:{kind}"
        for ending, kind in _SHARED_BLOCK_ENTITIES.items()
        if block.endswith(ending) and block != "minecraft:trial_spawner"
    )
    return {**tags, "id": next(shared, block)}
