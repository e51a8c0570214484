"""What `cast` returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from blockray.game.faces import FACES
from blockray.game.states import BlockState
from blockray.rays.batch import Stops
from blockray.rays.cells import FLUID, IN_UNKNOWN, INSIDE
from blockray.world.entity import Entity

_STOP_FIELDS = "_outcome", *Stops._fields[1:]


@dataclass(frozen=True, eq=False, repr=False)
class EntityHits:
    """Every hit on an entity, by ray and then in the order that the ray made them."""

    ray: NDArray[np.int64]  # counted through all of the rays' axes
    entity_index: NDArray[np.int32]  # into `entities`
    point: NDArray[np.float64]  # (N, 3)
    distance: NDArray[np.float64]
    face: NDArray[np.int8]
    entities: tuple[Entity, ...]  # all that the rays could hit

    @property
    def entity(self) -> list[Entity]:
        return [self.entities[index] for index in self.entity_index]

    def __len__(self) -> int:
        return len(self.ray)

    def __repr__(self) -> str:
        return f"<EntityHits: {len(self):,} on {len(np.unique(self.entity_index)):,} entities>"


_NO_ENTITY_HITS = EntityHits(
    np.empty(0, np.int64),
    np.empty(0, np.int32),
    np.empty((0, 3)),
    np.empty(0),
    np.empty(0, np.int8),
    (),
)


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
    entity_hits: EntityHits = _NO_ENTITY_HITS
    _index: NDArray[np.int32] | None = None

    @classmethod
    def of(cls, stops: Sequence[Any], palette: Sequence[BlockState]) -> "Hits":
        """From the arrays of `Stops`. A frozen class's own constructor is slower than a ray."""
        hits = object.__new__(cls)
        vars(hits).update(zip(_STOP_FIELDS, stops, strict=True), palette=palette)
        return hits

    @property
    def entities(self) -> tuple[Entity, ...]:
        """All that the rays could hit."""
        return self.entity_hits.entities

    @property
    def entity_index(self) -> NDArray[np.int32]:
        """Which of `entities` the ray ended on, or -1."""
        return np.full(self.hit.shape, -1, np.int32)[()] if self._index is None else self._index

    @cached_property
    def entity(self) -> Any:
        """The `Entity` that the ray ended on, or None."""
        return np.array([*self.entities, None], object)[self.entity_index]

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
        kind = type(self).__name__
        if np.ndim(self.hit):
            unknown = np.count_nonzero(self.unknown)
            note = f", {unknown:,} reach an absent chunk" if unknown else ""
            return f"<{kind}: {np.count_nonzero(self.hit):,} of {self.hit.size:,} rays hit{note}>"
        if not self.hit:
            return f"<{kind}: {'an absent chunk' if self.unknown else 'a miss'}>"
        where = f"{tuple(self.cell.tolist())}, face {FACES[self.face]}"
        what = self.block or self.entity.name
        return f"<{kind}: {what} at {where}, {self.distance:.6g} blocks away>"
