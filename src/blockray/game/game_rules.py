"""The game rules and difficulties that bear on an explosion."""

from collections.abc import Mapping

from blockray.errors import InputError, unknown_name

DIFFICULTIES = ("peaceful", "easy", "normal", "hard")
DEFAULTS = {
    "mobGriefing": True,
    "tntExplodes": True,
    "doTileDrops": True,
    "tntExplosionDropDecay": False,
    "mobExplosionDropDecay": True,
    "blockExplosionDropDecay": True,
}
_BY_LETTERS = {name.lower(): name for name in DEFAULTS} | {"blockdrops": "doTileDrops"}


def with_defaults(given: Mapping[str, bool]) -> dict[str, bool]:
    """Every rule under its camelCase name. The snake_case of later releases is accepted."""
    rules = dict(DEFAULTS)
    for name, value in given.items():
        letters = str(name).lower().removeprefix("minecraft:").replace("_", "")
        if letters not in _BY_LETTERS:
            raise unknown_name("game rule", name, DEFAULTS)
        if value not in (True, False):
            raise InputError(f"the game rule {name} must be True or False, not {value!r}")
        rules[_BY_LETTERS[letters]] = bool(value)
    return rules


def checked_difficulty(name: str | None) -> str:
    if name is not None and name not in DIFFICULTIES:
        raise unknown_name("difficulty", name, DIFFICULTIES)
    return name or "normal"
