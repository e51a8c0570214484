"""The points at which a mod can change an explosion."""

from collections.abc import Callable
from dataclasses import dataclass

from blockray.blast.charge import Charge
from blockray.errors import InputError
from blockray.game.states import BlockState
from blockray.world.coordinates import Cell
from blockray.world.entity import Entity
from blockray.world.world import World


@dataclass(frozen=True, kw_only=True)
class Hooks:
    """Functions called in this order. If one raises, the world is left as it was.

    `resistance` and `can_break` are asked once for each state and kept as a table, so they must
    depend on nothing else.
    """

    # True cancels the explosion before anything is drawn.
    cancel: Callable[[Charge], bool] | None = None
    # A block's resistance, or None to leave it as it is.
    resistance: Callable[[BlockState], float | None] | None = None
    # False spares the block, which still weakens rays.
    can_break: Callable[[BlockState], bool] | None = None
    # May change, in place, the affected cells (air included) and the entities in range.
    edit: Callable[[list[Cell], list[Entity]], None] | None = None
    # False breaks the block without its drops.
    drops: Callable[[Cell, BlockState], bool] | None = None
    # Called by `apply` just after each block has become air, in the game's order.
    broken: Callable[[World, Cell, BlockState], None] | None = None

    def __post_init__(self) -> None:
        for name, hook in vars(self).items():
            if hook is not None and not callable(hook):
                raise InputError(f"the hook {name} must be a function, not {hook!r}")


NO_HOOKS = Hooks()
