"""How an explosion works, by release."""

from dataclasses import dataclass

from blockray.game.rules.timeline import Timeline


@dataclass(frozen=True)
class BlastRules:
    rays_end_outside_world: bool = False


BLAST_RULES = Timeline(
    BlastRules(),
    {
        "1.17": {"rays_end_outside_world": True},
    },
)
