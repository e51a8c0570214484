"""What a data pack can use, by release."""

from dataclasses import dataclass

from blockray.game.rules.timeline import Timeline


@dataclass(frozen=True)
class PackRules:
    has_storage: bool = False


PACK_RULES = Timeline(
    PackRules(),
    {
        "1.15": {"has_storage": True},
    },
)
