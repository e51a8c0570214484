"""Each protected block's worst chance, over the places in one tile where a threat can stand."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blockray.blast import lane_odds, lanes
from blockray.blast.charge import Charge
from blockray.blast.lane_odds import Ledger, weigh
from blockray.blast.lane_table import MAX_LANE_POWER, TOO_CLOSE, LaneTable, lane_table
from blockray.blast.lanes import Scratch
from blockray.blast.law import HIGHEST_ROLL, STEP, STEP_LOSS, reach, start_strength
from blockray.blast.medium import Medium
from blockray.blast.odds import odds
from blockray.blast.setting import medium_of
from blockray.jit import kernel
from blockray.studies.charges import unplaced
from blockray.studies.selection import Selection
from blockray.studies.tasks import stop_if_abandoned
from blockray.world.coordinates import Box, Cell, Point, as_box, padded
from blockray.world.world import World

_UNPROTECTED = 2.0  # in place of a chance, and so one that nothing beats


class WorstCases(NamedTuple):
    cells: NDArray[np.int64]  # (N, 3): the protected blocks that some place puts at risk
    chance: NDArray[np.float64]
    places: NDArray[np.float64]  # (N, 3): the feet of the threat that gives it
    tried: int  # how many places
    protected: Box | None  # around the protected blocks in and near the tile


class _Board(NamedTuple):
    """The tile and all within reach of it, indexed [x, y, z] from `low`."""

    low: Cell
    ids: NDArray[np.uint16]
    worst: NDArray[np.float64]
    culprit: NDArray[np.int32]  # an index of the places


def within_reach(box: Box, threat: Charge) -> Box:
    """Around every cell that a threat standing in the box can touch, or that its rule looks at."""
    lift = abs(threat.centre[1] - threat.position[1])
    return padded(box, math.ceil(reach(threat.power) + lift) + 2)


def worst_cases(
    world: World,
    tile: Box,
    places_in: Callable[[Box], NDArray[np.float64]],
    threat: Charge,
    protect: Selection,
) -> WorstCases:
    box = within_reach(tile, threat)
    ids = world.ids_in(*box)
    protected = protect.mask(world, ids)
    if not protected.any():
        return WorstCases(np.empty((0, 3), np.int64), np.empty(0), np.empty((0, 3)), 0, None)
    spans = [np.flatnonzero(protected.any(axis=others)) for others in ((1, 2), (0, 2), (0, 1))]
    extent = as_box(*(np.add(box[0], [span[end] for span in spans]) for end in (0, -1)))
    places = places_in(within_reach(extent, threat))

    board = _Board(box[0], ids, np.where(protected, 0, _UNPROTECTED), np.zeros(ids.shape, np.int32))
    setting = unplaced(world, threat)
    medium = medium_of(world, box, setting.source.block_rule)
    centres = places + setting.centre if setting.source.centre != "cell" else np.floor(places) + 0.5
    left = np.ones(len(places), np.bool_)
    if setting.is_alike_everywhere and threat.power <= MAX_LANE_POWER:
        memory = lane_table(), lanes.per_thread.scratch, lane_odds.per_thread.ledger
        _weigh_places(medium, *memory, centres, setting.power, board, left)
    for index in np.flatnonzero(left):
        stop_if_abandoned()
        if _may_do_worse(medium, board, tuple(centres[index].tolist()), setting.power):
            result = odds(world, threat.moved_to(places[index]))
            cells = tuple((result.cells - board.low).T)
            worse = result.chance > board.worst[cells]
            board.culprit[cells] = np.where(worse, index, board.culprit[cells])
            board.worst[cells] = np.maximum(board.worst[cells], result.chance)
    at_risk = np.nonzero(protected & (board.worst > 0))
    found, culprits = np.stack(at_risk, axis=1) + board.low, places[board.culprit[at_risk]]
    return WorstCases(found, board.worst[at_risk], culprits, len(places), extent)


@kernel
def _weigh_places(
    medium: Medium,
    table: LaneTable,
    scratch: Scratch,
    ledger: Ledger,
    centres: NDArray[np.float64],
    power: np.float32,
    board: _Board,
    left: NDArray[np.bool_],
) -> None:
    """Those that the tuned path refuses stay marked in `left`."""
    for index in range(len(centres)):
        centre = centres[index, 0], centres[index, 1], centres[index, 2]
        count = 0
        if _may_do_worse(medium, board, centre, power):
            count = weigh(medium, table, scratch, ledger, centre, power)
        if count == TOO_CLOSE:
            continue
        left[index] = False
        for row in range(count):
            cell = scratch.cells[row]
            place = cell[0] - board.low[0], cell[1] - board.low[1], cell[2] - board.low[2]
            if ledger.chances[row] > board.worst[place]:
                board.worst[place], board.culprit[place] = ledger.chances[row], index


@kernel
def _may_do_worse(medium: Medium, board: _Board, centre: Point, power: np.float32) -> bool:
    """Whether a ray through mere air could break a protected block that is not yet doomed."""
    strongest = start_strength(power, HIGHEST_ROLL) * 1.0001  # with room for rounding
    far = strongest / STEP_LOSS * STEP
    x, y, z = centre[0] - board.low[0], centre[1] - board.low[1], centre[2] - board.low[2]
    for i in range(math.floor(x - far), math.floor(x + far) + 1):
        for j in range(math.floor(y - far), math.floor(y + far) + 1):
            for k in range(math.floor(z - far), math.floor(z + far) + 1):
                if board.worst[i, j, k] < 1:
                    dx, dy = max(i - x, x - i - 1, 0), max(j - y, y - j - 1, 0)
                    dz = max(k - z, z - k - 1, 0)
                    steps = math.ceil(math.sqrt(dx * dx + dy * dy + dz * dz) / STEP - 1e-4)
                    if strongest - steps * STEP_LOSS > medium.losses[board.ids[i, j, k]]:
                        return True
    return False
