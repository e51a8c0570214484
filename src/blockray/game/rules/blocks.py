"""How blocks behave, by release."""

from dataclasses import dataclass

from blockray.game.rules.timeline import Timeline


@dataclass(frozen=True)
class BlockRules:
    overworld_y: tuple[int, int] = (0, 255)  # inclusive build limits
    fluids_add_resistance: bool = False
    resistance_times_five: bool = True  # stored so, and divided again in float32


BLOCK_RULES = Timeline(
    BlockRules(),
    {
        "1.13": {"fluids_add_resistance": True, "resistance_times_five": False},
        "1.18": {"overworld_y": (-64, 319)},
    },
)
