"""How a ray is traced, by release."""

from dataclasses import dataclass

from blockray.game.rules.timeline import Timeline


@dataclass(frozen=True)
class RayRules:
    start_moves: bool = True  # the older walk, which moves the start to each crossing


RAY_RULES = Timeline(
    RayRules(),
    {
        "1.14": {"start_moves": False},
    },
)
