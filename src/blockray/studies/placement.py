"""Which of many places for a charge hurts its targets most, and whoever sets it off least?"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blockray.blast.charge import Charge
from blockray.blast.damage import damage
from blockray.progress import Progress
from blockray.studies.sweep import Sweep
from blockray.world.entity import Entity
from blockray.world.world import World

_CRYSTAL_BASES = ("minecraft:obsidian", "minecraft:bedrock")


class Placement(NamedTuple):
    charge: Charge
    dealt: float  # to all the targets together, in half hearts
    taken: float
    unknown: bool  # a sight line met an unknown chunk


def placeable(world: World, sweep: Sweep, entities: Sequence[Entity]) -> list[Charge]:
    """A range's charges near someone, in cells of air with nobody in; a crystal's, on its base."""
    positions = sweep.positions
    if len(positions) == 1:
        return [sweep.charge]
    cells = np.floor(positions).astype(np.int64)
    ids, below = world.ids_at(cells), world.ids_at(cells - (0, 1, 0))
    states = world.palette.states
    fits: NDArray[np.bool_] = np.array([state.is_air for state in states])[ids]
    is_crystal = sweep.charge.source == "end_crystal"
    if is_crystal:
        fits &= np.array([state.name in _CRYSTAL_BASES for state in states])[below]
    centres = positions + np.subtract(sweep.charge.centre, sweep.charge.position)
    nearest = np.min([np.linalg.norm(centres - each.at, axis=1) for each in entities], axis=0)
    fits &= nearest <= 2 * sweep.charge.power + 1  # further off, it can hurt nobody
    for box in (entity.box(world.version) for entity in entities):
        fits &= ~((cells < box[3:]) & (np.add(cells, (1, 1 + is_crystal, 1)) > box[:3])).all(axis=1)
    return list(map(sweep.charge.moved_to, positions[fits]))


def ranked(
    world: World,
    charges: Sequence[Charge],
    targets: Sequence[Entity],
    attacker: Entity | None,
    progress: Progress | None = None,
) -> list[Placement]:
    """By damage dealt less damage taken, the best first."""
    entities = [*targets, attacker] if attacker else targets
    result = damage(world, charges, entities, progress=progress)
    lost = result.damage.astype(np.float64)
    dealt, taken = (part.sum(axis=1).tolist() for part in np.hsplit(lost, [len(targets)]))
    found = map(Placement, charges, dealt, taken, map(any, result.unknown.tolist()))
    return sorted(found, key=lambda each: each.taken - each.dealt)
