"""How primed TNT, falling blocks and ender pearls move, by release."""

import struct
from dataclasses import dataclass

from blockray.game.rules.timeline import Timeline


def _float32(number: float) -> float:
    return float(struct.unpack("f", struct.pack("f", number))[0])


@dataclass(frozen=True)
class MotionRules:
    # TNT and falling blocks
    gravity: float = _float32(0.04)
    drag: float = _float32(0.98)
    ground_drag: float = _float32(0.7)
    last_fuse: int = -1  # TNT explodes once its fuse has come down to this
    angle_uses_world_generator: bool = False  # and is then no longer a float32
    lit_place_is_float32: bool = True
    chained_place_is_float32: bool = True
    moves_in_tick_of_birth: bool = True
    power_has_a_tag: bool = False

    # Collisions
    slack: float = 0.0  # by which boxes may overlap without touching
    longer_axis_first: bool = False  # of x and z
    drops_tiny_moves: bool = False
    keeps_free_tiny_moves: bool = False
    position_follows_box: bool = True  # else the box is rebuilt around the position
    corner_keeps_x: bool = False
    least_sideways_clip: float = 0.0  # that takes the velocity away

    # Blocks
    beds_bounce: bool = False
    floors_slow: bool = False  # slime, honey and soul sand; before, soul sand slows from inside
    inside_margin: float = 0.001

    # Water
    water_has_depth: bool = False  # before, only the middle of a box feels it
    lengths_are_float32: bool = True
    currents_are_averaged: bool = False
    currents_are_tracked: bool = False  # depth is from the feet, and faint currents are dropped

    # Ender pearls
    pearl_gravity: float = _float32(0.03)
    pearl_moves_last: bool = False  # after gravity and drag


MOTION_RULES = Timeline(
    MotionRules(),
    {
        "1.9": {"last_fuse": 0},
        "1.12": {"beds_bounce": True},
        "1.13": {"water_has_depth": True, "currents_are_averaged": True},
        "1.14": {
            "gravity": 0.04,
            "drag": 0.98,
            "ground_drag": 0.7,
            "angle_uses_world_generator": True,
            "moves_in_tick_of_birth": False,
            "slack": 1e-7,
            "longer_axis_first": True,
            "drops_tiny_moves": True,
            "corner_keeps_x": True,
        },
        "1.15": {"lit_place_is_float32": False, "floors_slow": True},
        "1.16": {"chained_place_is_float32": False},
        "1.17": {"position_follows_box": False, "lengths_are_float32": False},
        "1.18.2": {"corner_keeps_x": False, "least_sideways_clip": _float32(1e-5)},
        "1.19.3": {"inside_margin": 1e-7},
        "1.20.5": {"pearl_gravity": 0.03},
        "1.21.2": {
            "power_has_a_tag": True,
            "keeps_free_tiny_moves": True,
            "inside_margin": _float32(1e-5),
            "pearl_moves_last": True,
        },
        "26.1": {"currents_are_averaged": False, "currents_are_tracked": True},
        "26.2": {"drag": _float32(0.98)},
    },
)
