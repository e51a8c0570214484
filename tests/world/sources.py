"""A save that exists only in memory."""

from dataclasses import replace

import numpy as np

import blockray as br


class FlatSave:
    """Dirt up to y = 63 with one stone in each chunk, in the chunks from `low` to `high`."""

    def __init__(self, low=-2, high=1, entities=()):
        self.span, self.decoded, self._entities = range(low, high + 1), [], entities

    def positions(self):
        return [(x, z) for x in self.span for z in self.span]

    def status(self, position):
        return "finished" if position[0] in self.span and position[1] in self.span else "absent"

    def sections(self, position, palette):
        if self.status(position) != "finished":
            return None
        self.decoded.append(position)
        top = np.full(4096, palette.resolve("dirt"), np.uint16)
        top[0] = palette.resolve("stone")
        return {2: palette.resolve("dirt"), 3: top}

    def entities(self, position):
        return [replace(e) for e in self._entities if (e.at[0] // 16, e.at[2] // 16) == position]

    def block_entities(self, position):
        cell = 16 * position[0], 48, 16 * position[1]
        return {cell: {"id": "test:stone"}} if self.status(position) == "finished" else {}


def flat_save(**options):
    return br.World("1.21.4", source=FlatSave(**options))
