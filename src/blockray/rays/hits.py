"""What `cast` returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from blockray.game.states import BlockState
from blockray.rays.cells import FLUID, IN_UNKNOWN, INSIDE

FACES = ("down", "up", "north", "south", "west", "east")


@dataclass(frozen=True, eq=False, repr=False)
class Hits:
    """Where rays stopped. Each array has the shape of the rays; one ray gives scalars."""

    hit: NDArray[np.bool_]
    cell: NDArray[np.int32]  # (..., 3); for a miss, that of the end
    point: NDArray[np.float64]  # (..., 3); for a miss, the end
    distance: NDArray[np.float64]  # from the start to `point`
    face: NDArray[np.int8]  # down, up, north, south, west, east; -1 for a miss
    state: NDArray[np.uint16]  # an index into `palette`; air where no block was hit
    palette: Sequence[BlockState]
    _outcome: NDArray[np.uint8]

    @cached_property
    def block(self) -> Any:
        """The `BlockState` that was hit, or None."""
        states = np.array([None, None, *self.palette[2:]], object)  # air and unknown come first
        return states[self.state]

    @property
    def inside(self) -> NDArray[np.bool_]:
        """The ray began inside what it hit, by the game's test."""
        return self._has(INSIDE)

    @property
    def fluid(self) -> NDArray[np.bool_]:
        """The ray hit the block's water or lava, and not its shape."""
        return self._has(FLUID)

    @property
    def unknown(self) -> NDArray[np.bool_]:
        """The ray reached a chunk that the save lacks, at `point`. That is not a hit."""
        return self._has(IN_UNKNOWN)

    def _has(self, flag: int) -> NDArray[np.bool_]:
        found: NDArray[np.bool_] = self._outcome & flag != 0
        return found

    def __repr__(self) -> str:
        if np.ndim(self.hit):
            unknown = np.count_nonzero(self.unknown)
            note = f", {unknown:,} reach an absent chunk" if unknown else ""
            return f"<Hits: {np.count_nonzero(self.hit):,} of {self.hit.size:,} rays hit{note}>"
        if not self.hit:
            return f"<Hits: {'an absent chunk' if self.unknown else 'a miss'}>"
        where = f"{tuple(self.cell.tolist())}, face {FACES[self.face]}"
        return f"<Hits: {self.block} at {where}, {self.distance:.6g} blocks away>"
