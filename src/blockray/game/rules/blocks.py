"""How blocks behave, and how large a player is, by release."""

from dataclasses import dataclass

from blockray.game.rules.timeline import Timeline


@dataclass(frozen=True)
class BlockRules:
    overworld_y: tuple[int, int] = (0, 255)  # inclusive build limits
    fluids_add_resistance: bool = False
    resistance_times_five: bool = True  # stored so, and divided again in float32
    sneaking: tuple[float, float] = (1.8, 1.54)  # a player's height and eye height
    prone_poses: tuple[str, ...] = ()


BLOCK_RULES = Timeline(
    BlockRules(),
    {
        "1.9": {"sneaking": (1.65, 1.54), "prone_poses": ("gliding",)},
        "1.13": {
            "fluids_add_resistance": True,
            "resistance_times_five": False,
            "prone_poses": ("gliding", "swimming"),
        },
        "1.14": {"sneaking": (1.5, 1.27), "prone_poses": ("gliding", "swimming", "crawling")},
        "1.18": {"overworld_y": (-64, 319)},
    },
)
