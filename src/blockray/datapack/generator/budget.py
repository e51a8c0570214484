"""Keeping a ray within the command limit, past which the game drops commands without a word."""

from collections.abc import Iterable

from blockray.datapack.generator.builder import Command, Lines, most_operations, set_all
from blockray.datapack.generator.registers import BUDGET, END

# Held back for what is never charged: starting, landing, the air of a short ray, and the cell
# in which the budget runs out.
RESERVE = 12_000
_CALLER_COST = 18  # of the few lines that choose a function which charges for itself

AFFORDABLE = BUDGET >= RESERVE
END_WALK = set_all(END, 0)  # an end inside this cell leaves no step to take
END_WALK_IF_SPENT = (~AFFORDABLE).run(END_WALK)


def charged(body: Iterable[Command]) -> Lines:
    """The lines of a `prepaid` function, after one that charges the most that they can cost."""
    lines = list(body)
    yield BUDGET.subtract(most_operations(lines) + _CALLER_COST)
    yield from lines
