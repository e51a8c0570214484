"""When a study may call a design safe."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from blockray.world.coordinates import ChunkPosition


class Judged:
    at_risk: NDArray[np.int64]
    unknown_chunks: list[ChunkPosition]
    partial: bool

    @property
    def verdict(self) -> Literal["safe", "unsafe", "unknown"]:
        if len(self.at_risk):
            return "unsafe"
        return "unknown" if self.partial or self.unknown_chunks else "safe"

    @property
    def safe(self) -> bool:
        return self.verdict == "safe"
