"""Measuring a length of up to a block with selectors, which work anywhere in the world."""

from collections.abc import Callable
from typing import NamedTuple

from blockray.datapack.generator.builder import Command, Lines, Score, function, positioned
from blockray.datapack.generator.registers import UNIT, Heading, along

# Halves of a block down to 1/128, which doubles add without error, and then single units.
DIGITS = [UNIT >> shift for shift in range(1, 8)] + [64 >> shift for shift in range(7)]


class Ruler(NamedTuple):
    name: str
    heading: Heading  # the way that the execution position moves, and the score with it
    score: Score
    fits: Callable[[float], Command]  # a single condition: there is this much farther to go
    tests_ahead: bool  # whether `fits` is asked after the move

    def __str__(self) -> str:
        return f"private/{self.name}"


@function("{0}/{1}")
def measure(ruler: Ruler, level: int) -> Lines:
    (axis, sign), digit = ruler.heading, DIGITS[level]
    fits, forward = ruler.fits(digit / UNIT), positioned(along(axis, sign * digit / UNIT))
    if ruler.tests_ahead:
        went = forward & fits
        stayed = forward & ~fits & positioned(along(axis, -sign * digit / UNIT))
    else:
        went, stayed = fits & forward, ~fits
    yield went.run(ruler.score.add(digit, sign))
    if level + 1 < len(DIGITS):
        finer = measure(ruler, level + 1)
        yield went.exit_with(finer)
        yield stayed.exit_with(finer)
