"""Tables whose keys are lists of block names with wildcards."""

import re
from collections.abc import Mapping
from functools import cache

from blockray.game.versions import Version, version

SMALL_FLOWERS = """dandelion golden_dandelion torchflower poppy blue_orchid allium azure_bluet
    *_tulip oxeye_daisy cornflower wither_rose lily_of_the_valley *_eyeblossom"""
TALL_PLANTS = "sunflower lilac rose_bush peony tall_grass large_fern pitcher_plant"


class Facts:
    """Values by family, as they are today and as they were before certain releases.

    The first family that has a name counts, and `before` lists its releases oldest first.
    """

    def __init__(self, today: Mapping, before: Mapping[str, Mapping] | None = None) -> None:
        older = [(version(until), table) for until, table in (before or {}).items()]
        self._tables = [*older, (None, today)]
        self._timeline = cache(self._find_timeline)

    def of(self, name: str, release: Version, default=None):
        for until, value in self._timeline(name):
            if until is None or release < until:
                return value
        return default

    def _find_timeline(self, name: str) -> list:
        found = ((until, pick(table, name)) for until, table in self._tables)
        return [(until, value) for until, value in found if value is not None]


def is_in(name: str, family: str) -> bool:
    """A potted plant is not of its plant's family."""
    if name.startswith("potted_") and "potted_" not in family:
        return False
    return bool(_expression(family).fullmatch(name))


def pick(table: Mapping, name: str):
    """The value of the first family that has this name, or None."""
    return next((value for family, value in table.items() if is_in(name, family)), None)


@cache
def _expression(family: str) -> re.Pattern[str]:
    return re.compile("|".join(family.replace("*", ".*").split()))
