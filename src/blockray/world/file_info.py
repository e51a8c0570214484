"""What a world remembers of the file that it was opened from."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blockray.world.coordinates import Box


class Part(NamedTuple):
    """A box of a schematic, and which of its cells the file lists: all, if None."""

    box: Box
    listed: NDArray[np.bool_] | None


@dataclass(frozen=True)
class FileInfo:
    format: str  # "litematic", "sponge", "structure", "mcedit" or "anvil"
    data_version: int | None  # as the file states it
    format_version: int | None = None
    name: str | None = None
    version_inferred: bool = False
    dimension: str | None = None
    parts: tuple[Part, ...] = field(default=(), compare=False, repr=False)
