"""The numeric ids of 1.12 and before, as 1.13 spells their blocks."""

from blockray.game.states import VANILLA, format_state, parse_state
from scripts.game_tables.source import Source

# A lever on a floor or ceiling: the axis that it swings along, by the low bits of its meta.
_LEVER_FACINGS = {0: "west", 5: "north", 6: "west", 7: "north"}


def legacy_table(source: Source) -> dict:
    states: dict[int, dict[int, str]] = {}
    for key, text in source.file("pc/common/legacy")["blocks"].items():
        number, meta = map(int, key.split(":"))
        name, properties = parse_state(text)
        _correct(meta, name, properties)
        states.setdefault(number, {})[meta] = format_state(name.removeprefix(VANILLA), properties)
    # The package gives two blocks the colour name that came only with 1.13.
    blocks = source.table("blocks", "1.12.2")
    ids = {block["name"].replace("light_gray", "silver"): block["id"] for block in blocks}
    return {"ids": ids, "states": states}


def _correct(meta: int, name: str, properties: dict[str, str]) -> None:
    if name.endswith("_stairs"):
        properties["shape"] = "straight"
    elif name.endswith("_trapdoor"):
        properties["powered"] = "false"
    elif name.endswith("_button") and properties["face"] != "wall":
        properties["facing"] = "north"
    elif name == "minecraft:lever" and meta & 7 in _LEVER_FACINGS:
        properties["facing"] = _LEVER_FACINGS[meta & 7]
    elif name == "minecraft:comparator":
        properties["powered"] = "true" if meta & 8 else "false"
