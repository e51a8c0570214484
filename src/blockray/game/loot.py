"""What a block drops when an explosion breaks it."""

from functools import cache
from typing import Literal, NamedTuple

from blockray.game import tables
from blockray.game.registry import registry
from blockray.game.states import VANILLA, BlockState
from blockray.game.versions import Version


class LootEntry(NamedTuple):
    """With probability `chance`, from `low` to `high` of an item, all counts equally likely."""

    item: str
    low: int
    high: int
    chance: float
    # Where drops decay, what is kept with chance 1/power: each item, the stack, or everything.
    decay: Literal["item", "stack", "never"]
    instead: bool = False  # drops exactly when the entry before it does not
    needs_entity: bool = False  # drops only if an entity, not a bed or anchor, exploded

    @property
    def expected(self) -> float:
        """The mean count before decay."""
        return self.chance * (self.low + self.high) / 2


def loot(state: BlockState, version: str | Version) -> tuple[LootEntry, ...]:
    """A state's drops, apart from a container's contents. A mod's block has none that we know."""
    blocks = registry(version)
    state = blocks.stored(state.name, state.properties, state.version.data_version)
    block = tables.block_type(state.name, blocks.version)
    if block is None:
        return ()
    table, name = tables.load("loot"), state.name.removeprefix(VANILLA)
    column = table["columns"][tables.row_at(table["histories"][name], blocks.version)].split()
    return _entries(name, int(column[block.state_index(state.properties) % len(column)]))


@cache
def _entries(name: str, index: int) -> tuple[LootEntry, ...]:
    table = tables.load("loot")
    own = table["items"].get(name, name)
    return tuple(LootEntry(VANILLA + (item or own), *rest) for item, *rest in table["lists"][index])
