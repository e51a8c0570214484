"""Blocks as minecraft-data lists them, with its mistakes put right."""

from functools import cache
from itertools import product
from typing import NamedTuple

from blockray.game.versions import Version, version
from scripts.game_tables.families import pick
from scripts.game_tables.geometry import Shape
from scripts.game_tables.source import Source

FLATTENING = version("1.13")

# It lists these where they stand at the origin, which is displaced by this many sixteenths.
_DISPLACED = {"bamboo": 4, "pointed_dripstone": 2}
# Wrong resistances before 1.13, by the names of that time.
_LEGACY_RESISTANCES = {
    "log log2 bone_block": 2,
    "leaves leaves2 daylight_detector*": 0.2,
    "sticky_piston piston piston_head": 0.5,
    "oak_stairs spruce_stairs birch_stairs jungle_stairs acacia_stairs dark_oak_stairs beacon": 3,
    "*brick_stairs": 6,
    "barrier": 3600000.6,
    "*_glazed_terracotta": 1.4,
}


class Property(NamedTuple):
    key: str
    default: str
    values: tuple[str, ...]


class Block(NamedTuple):
    properties: tuple[Property, ...]
    resistance: float
    collisions: tuple[Shape, ...]  # one, or one per state

    def __hash__(self) -> int:
        return hash((self.properties, self.resistance, self.collisions[0]))  # all would be slow

    def each_state(self, rule) -> list:
        """A rule's value for each state in the game's order, or a constant once."""
        if not callable(rule):
            return [rule]
        choices = ([(p.key, value) for value in p.values] for p in self.properties)
        return [rule(dict(pairs)) for pairs in product(*choices)]


@cache
def listed_blocks(source: Source, release: Version) -> dict[str, Block]:
    if release < FLATTENING:
        blocks = dict(listed_blocks(source, version("1.13.2")))
        for name, resistance in _legacy_resistances(source, release).items():
            blocks[name] = blocks[name]._replace(resistance=resistance)
        return blocks
    blocks = _read(source, *(source.folder(k, release) for k in ("blocks", "blockCollisionShapes")))
    if release == FLATTENING:  # listed without resistances
        later = listed_blocks(source, version("1.13.2"))
        return {n: b._replace(resistance=later[n].resistance) for n, b in blocks.items()}
    if version("1.16") <= release < version("1.16.2"):  # listed with 1.16.2's states
        chain, lantern = blocks["chain"], blocks["lantern"]
        lanterns = {"collisions": lantern.collisions[::2]}
        return blocks | {
            "chain": chain._replace(collisions=chain.collisions[2:4]),
            "lantern": lantern._replace(**lanterns),
            "soul_lantern": blocks["soul_lantern"]._replace(**lanterns),
        }
    return blocks


@cache
def _read(source: Source, blocks_folder: str, shapes_folder: str) -> dict[str, Block]:
    if blocks_folder == "pc/1.18":  # the same blocks as 1.17, with 81 wrong resistances
        blocks_folder = "pc/1.17"
    listed = source.file(f"{shapes_folder}/blockCollisionShapes")

    @cache
    def shape(index: int, shift: int) -> Shape:
        shifts = (shift, 0, shift) * 2
        return tuple(
            tuple(round(side * 16 + by, 5) for side, by in zip(box, shifts, strict=True))
            for box in listed["shapes"][str(index)]
        )

    blocks = {}
    for block in source.file(f"{blocks_folder}/blocks"):
        name = block["name"]
        indices = listed["blocks"][name]
        indices = indices if isinstance(indices, list) else [indices]
        blocks[name] = Block(
            properties=_properties(block),
            resistance=max(block.get("resistance", 0), 0),
            collisions=tuple(shape(index, _DISPLACED.get(name, 0)) for index in indices),
        )
    return blocks


def _properties(block: dict) -> tuple[Property, ...]:
    properties = []
    rest = block["defaultState"] - block["minStateId"]
    for listed in reversed(block["states"]):
        unlisted = ("true", "false") if listed["type"] == "bool" else range(listed["num_values"])
        values = tuple(map(str, listed.get("values", unlisted)))
        rest, default = divmod(rest, len(values))
        properties.append(Property(listed["name"], values[default], values))
    return tuple(reversed(properties))


def _legacy_resistances(source: Source, release: Version) -> dict[str, float]:
    """By 1.13.2's names. Of several ids with one name, the lowest counts."""
    by_id = {block["id"]: block for block in source.table("blocks", release)}
    resistances = {}
    for number, state in source.file("pc/common/legacy")["blocks"].items():
        if block := by_id.get(int(number.split(":")[0])):
            name = state.removeprefix("minecraft:").split("[")[0]
            corrected = pick(_LEGACY_RESISTANCES, block["name"])
            resistances.setdefault(name, corrected or max(block["resistance"], 0))
    return resistances
