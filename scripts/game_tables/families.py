"""Tables whose keys are lists of block names with wildcards."""

import re
from collections.abc import Mapping
from functools import cache
from typing import TypeVar

_Value = TypeVar("_Value")

SMALL_FLOWERS = """dandelion golden_dandelion torchflower poppy blue_orchid allium azure_bluet
    *_tulip oxeye_daisy cornflower wither_rose lily_of_the_valley *_eyeblossom"""
TALL_PLANTS = "sunflower lilac rose_bush peony tall_grass large_fern pitcher_plant"


@cache
def is_in(name: str, family: str) -> bool:
    """A potted plant is not of its plant's family."""
    if name.startswith("potted_") and "potted_" not in family:
        return False
    return bool(_expression(family).fullmatch(name))


def pick(table: Mapping[str, _Value], name: str) -> _Value | None:
    """The value of the first family that has this block."""
    return next((value for family, value in table.items() if is_in(name, family)), None)


@cache
def _expression(family: str) -> re.Pattern[str]:
    return re.compile("|".join(family.replace("*", ".*").split()))
