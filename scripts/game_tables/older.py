"""The shapes that blocks had before a release, in the notation of outlines.py.

Before 1.13 a block's outline is one box, unless it is a stair.
"""

from scripts.game_tables import outlines
from scripts.game_tables.families import SMALL_FLOWERS
from scripts.game_tables.geometry import CUBE, EMPTY, SIDES, all_round, bounds, box, column
from scripts.game_tables.outlines import arms, facing, growing, plates

_PANES = "iron_bars *_pane"
_ANVILS = "anvil *_anvil"


def one_box(rule):
    return lambda state: bounds(rule(state))


def pane(state):
    return column(2, 0, 16) + arms(state, 7, 0, 0, 9, 16, 9)


def pane_of_1_8(state):
    """Arms stop at the centre, and a lone pane is a cross."""
    return arms(state, 7, 0, 0, 9, 16, 8) or all_round(7, 0, 0, 9, 16, 8)


def wall(straight_top, top):
    """A straight run is thinner and lower, even where it has a post."""

    def shape(state):
        joined = [side for side in SIDES if state[side] == "true"]
        if joined in (["north", "south"], ["east", "west"]):
            return box(5, 0, 0, 11, straight_top, 16, joined[0])
        return bounds(column(8, 0, top) + arms(state, 4, 0, 0, 12, top, 12))

    return shape


def lever(state):
    on_wall = box(5, 3.2, 10, 11, 12.8, 16, state["facing"])
    return {"floor": column(8, 0, 9.6), "ceiling": column(8, 6.4, 16)}.get(state["face"], on_wall)


def button(state):
    """It could not be turned on a floor or ceiling."""
    return outlines.button(state if state["face"] == "wall" else state | {"facing": "north"})


def chorus_plant(state):
    sides = [side for side in (*SIDES, "up", "down") if state[side] == "true"]
    return sum((box(3, 3, 0, 13, 13, 3, side) for side in sides), column(10, 3, 13))


def vine_of_1_8(state):
    return bounds(plates(state | {"up": "false"}) or plates(state))


def portal_frame(state):
    return column(16, 0, 13) + (column(6, 13, 16) if state["eye"] == "true" else EMPTY)


def piston_head_of_1_8(state):
    arm = {
        "down": box(6, 4, 6, 10, 16, 10),
        "up": box(6, 0, 6, 10, 12, 10),
        "north": box(4, 6, 4, 12, 10, 16),
        "south": box(4, 6, 0, 12, 10, 12),
        "west": box(6, 4, 4, 10, 12, 16),
        "east": box(0, 6, 4, 12, 10, 12),
    }
    return box(0, 0, 0, 16, 16, 4, state["facing"]) + arm[state["facing"]]


def basin(floor):
    return column(16, 0, floor) + all_round(0, 0, 0, 16, 16, 2)


def young_pitcher_crop(state):
    return outlines.pitcher_crop(state) or column(10, 0, 15)


# A block that has no outline rule follows its collision shape.
COLLISIONS_BEFORE = {
    "1.9": {
        "ladder": facing(0, 0, 14, 16, 16, 16),
        "lily_pad": column(16, 0, 0.25),
        "piston_head": piston_head_of_1_8,
        _PANES: pane_of_1_8,
    },
    "1.10.1": {"farmland": CUBE},
    "1.13": {
        _ANVILS: facing(2, 0, 0, 14, 16, 16),
        "brewing_stand": column(16, 0, 2) + column(2, 0, 14),
        "cauldron": basin(5),
        "hopper": basin(10),
        "end_portal_frame": portal_frame,
        "*_wall": wall(24, 24),
    },
    "1.14": {"*_bed": column(16, 0, 9), "cauldron": basin(4)},
}

OUTLINES_BEFORE = {
    "1.9": {
        "wheat carrots potatoes nether_wart": column(16, 0, 4),
        "rail *_rail": lambda s: column(16, 0, 10 if s["shape"].startswith("ascending") else 2),
        "redstone_wire end_portal": column(16, 0, 1),
        "tripwire_hook": facing(5, 3.2, 10, 11, 12.8, 16),
        "*_fence_gate": facing(0, 0, 6, 16, 16, 10),
        "*_wall": wall(13, 16),
        "vine": vine_of_1_8,
        _PANES: one_box(pane_of_1_8),
    },
    "1.13": {
        SMALL_FLOWERS: column(6.4, 0, 9.6),
        "*_sapling grass fern dead_bush": column(12.8, 0, 12.8),
        "brown_mushroom red_mushroom": column(6.4, 0, 6.4),
        "melon_stem pumpkin_stem": growing(4, 2, 2),
        "attached_*_stem": column(4, 0, 16),
        "*wall_torch": facing(5.6, 3.2, 11.2, 10.4, 12.8, 16),
        "torch redstone_torch": column(3.2, 0, 9.6),
        "structure_void": column(6.4, 4.8, 11.2),
        "cactus cauldron hopper": CUBE,
        "farmland": column(16, 0, 15),
        "brewing_stand": column(16, 0, 2),
        "end_portal_frame": column(16, 0, 13),
        "piston_head": facing(0, 0, 0, 16, 16, 4),
        "lever": lever,
        "*_button": button,
        "*_fence": one_box(outlines.fence),
        "*_wall": wall(14, 16),
        "chorus_plant": one_box(chorus_plant),
        "vine": lambda s: bounds(plates(s)) or CUBE,
        _PANES: one_box(pane),
    },
    "1.16": {
        "fire": EMPTY,
        "redstone_wire": lambda s: bounds(
            outlines.wire({side: s[side].replace("up", "side") for side in SIDES})
        ),
    },
    "1.17": {"end_portal": column(16, 0, 12), "vine": plates},
    "1.20.2": {"pink_petals": column(16, 0, 3)},
    "1.21.5": {"pitcher_crop": young_pitcher_crop},
}

INTERACTIONS_BEFORE = {"1.13": {"cauldron hopper": EMPTY}}
