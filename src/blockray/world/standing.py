"""Where an entity can stand."""

import math
from itertools import product

import numpy as np
from numpy.typing import NDArray

from blockray.game.states import BlockState
from blockray.world.coordinates import Box
from blockray.world.palette import UNKNOWN
from blockray.world.world import World

_TOUCH = 1e-6  # boxes that only touch do not collide


def standing_places(
    world: World, box: Box, width: float, height: float, within: tuple[float, float] = (0.5, 0.5)
) -> NDArray[np.float64]:
    """(N, 3) feet in a box, on a collision shape and clear of all, `within` each cell's x and z.

    Shapes are taken without their position offset, and as solid from their lowest point under
    the entity to their highest.
    """
    (x0, y0, z0), (x1, y1, z1) = box
    spread, rise = math.ceil(width / 2), math.ceil(height) + 2
    low = x0 - spread, y0 - 3, z0 - spread
    ids = world.ids_in(low, (x1 + spread, y1 + rise, z1 + spread))
    present = np.flatnonzero(np.bincount(ids.ravel()))
    columns = []  # each that the entity overlaps, with the span that each state fills there
    for dx, dz in product(range(-spread, spread + 1), repeat=2):
        footprint = within[0] - dx, within[1] - dz, width / 2
        if max(abs(footprint[0] - 0.5), abs(footprint[1] - 0.5)) < 0.5 + width / 2 - _TOUCH:
            spans = np.zeros((present[-1] + 1, 2))
            spans[present] = [_span(world.palette.states[i], *footprint) for i in present]
            part = ids[spread + dx :, :, spread + dz :][: x1 - x0 + 1, :, : z1 - z0 + 1]
            columns.append((part, spans))

    found = [np.empty((0, 3))]
    for part, spans in columns:
        supports = np.isfinite(spans[:, 1]) & (np.arange(len(spans)) != UNKNOWN)
        x, y, z = np.nonzero(supports[part[:, 1 : y1 - low[1] + 1]])
        y += 1
        feet = y + spans[part[x, y, z], 1]
        for (other, filled), above in product(columns, (1, 2, -1, 0, *range(3, rise + 1))):
            bottom, top = (filled[other[x, y + above, z]] + (y + above)[:, None]).T
            free = (top <= feet + _TOUCH) | (bottom >= feet + height - _TOUCH)
            x, y, z, feet = x[free], y[free], z[free], feet[free]
        found.append(np.stack([x + x0 + within[0], feet + low[1], z + z0 + within[1]], axis=1))
    places = np.unique(np.concatenate(found), axis=0)
    return places[(places[:, 1] >= y0) & (places[:, 1] < y1 + 1)]


def _span(state: BlockState, x: float, z: float, half: float) -> tuple[float, float]:
    reach = half - _TOUCH
    under = [
        (y0, y1)
        for x0, y0, z0, x1, y1, z1 in state.collision.tolist()
        if x0 < x + reach and x1 > x - reach and z0 < z + reach and z1 > z - reach
    ]
    return min((y for y, _ in under), default=math.inf), max(
        (y for _, y in under), default=-math.inf
    )
