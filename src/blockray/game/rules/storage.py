"""How saves and schematics are laid out, by release."""

from dataclasses import dataclass

from blockray.game.rules.timeline import Timeline


@dataclass(frozen=True)
class StorageRules:
    numeric_ids: bool = True


STORAGE_RULES = Timeline(
    StorageRules(),
    {
        "1.13": {"numeric_ids": False},
    },
)
