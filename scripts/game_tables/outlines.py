"""The outlines that differ from the collision shape, and the interaction shapes.

A rule is a shape, or a function from a state's properties to one. These are today's shapes.
"""

from scripts.game_tables.families import SMALL_FLOWERS, TALL_PLANTS
from scripts.game_tables.geometry import CUBE, EMPTY, SIDES, all_round, box, column


def facing(*corners):
    return lambda state: box(*corners, state["facing"])


def growing(width, first, step):
    return lambda state: column(width, 0, first + step * int(state["age"]))


def arms(state, *corners):
    return sum((box(*corners, side) for side in SIDES if state[side] == "true"), EMPTY)


def plates(state):
    sides = [side for side in (*SIDES, "up", "down") if state.get(side) == "true"]
    return sum((box(0, 0, 0, 16, 16, 1, side) for side in sides), EMPTY)


def attached(state, width, length, depth):
    """A lever or button: `length` runs up a wall, and along `facing` on a floor or ceiling."""
    x0, x1, near, far = 8 - width / 2, 8 + width / 2, 8 - length / 2, 8 + length / 2
    corners = {
        "floor": (x0, 0, near, x1, depth, far),
        "wall": (x0, near, 16 - depth, x1, far, 16),
        "ceiling": (x0, 16 - depth, near, x1, 16, far),
    }
    return box(*corners[state["face"]], state["facing"])


def button(state):
    return attached(state, 6, 4, 1 if state["powered"] == "true" else 2)


def fence(state):
    return column(4, 0, 16) + arms(state, 6, 0, 0, 10, 16, 10)


def hanging_sign(state):
    quarter, askew = divmod(int(state["rotation"]), 4)
    return column(10, 0, 16) if askew else box(1, 0, 7, 15, 10, 9, SIDES[quarter])


def pressure_plate(state):
    pressed = state.get("powered") == "true" or state.get("power", "0") != "0"
    return column(14, 0, 0.5 if pressed else 1)


def wire(state):
    shape = column(10, 0, 1)
    for side in SIDES:
        if state[side] != "none":
            shape += box(3, 0, 0, 13, 1, 13, side)
        if state[side] == "up":
            shape += box(3, 0, 0, 13, 16, 1, side)
    return shape


def wall(state):
    shape = column(8, 0, 16) if state["up"] == "true" else EMPTY
    for side in SIDES:
        if height := {"true": 14, "low": 14, "tall": 16}.get(state[side]):
            shape += box(5, 0, 0, 11, height, 11, side)
    return shape


def moss_carpet(state):
    shape = column(16, 0, 1) if state["bottom"] == "true" else EMPTY
    for side in SIDES:
        if height := {"low": 10, "tall": 16}.get(state[side]):
            shape += box(0, 0, 0, 16, height, 1, side)
    return shape or CUBE


def pitcher_crop(state):
    if state["half"] == "upper":
        return {"3": column(10, 0, 11), "4": column(10, 0, 15)}.get(state["age"], EMPTY)
    return {"0": column(6, -1, 3), "1": column(10, -1, 14)}.get(state["age"], column(10, -1, 16))


def propagule(state):
    hanging = state["hanging"] == "true"
    return column(2, (13, 10, 7, 3, 0)[int(state["age"])] if hanging else 0, 16)


def litter(amount, height):
    def shape(state):
        x, z = {"1": (8, 8), "2": (8, 16)}.get(state[amount], (16, 16))
        return box(0, 0, 0, x, height, z, state["facing"])

    return shape


def dripleaf(state):
    top = 13 if state["tilt"] in ("partial", "full") else 15
    leaf = EMPTY if state["tilt"] == "full" else column(16, 11, top)
    return box(5, 0, 9, 11, top, 15, state["facing"]) + leaf


def scaffolding(state):
    base = column(16, 0, 2) if state["bottom"] == "true" else EMPTY
    return column(16, 14, 16) + all_round(0, 0, 0, 2, 16, 2) + base


def composter(state):
    filling = max(2, 1 + 2 * min(int(state["level"]), 7))
    return all_round(0, 0, 0, 16, 16, 2) + column(16, 0, filling)


def lectern(state):
    steps = ((10, 1, 5.333333), (12, 5.333333, 9.666667), (14, 9.666667, 14))
    desk = (box(0, y, near, 16, y + 4, far, state["facing"]) for y, near, far in steps)
    return sum(desk, column(16, 0, 2) + column(8, 2, 14))


def hopper_inside(state):
    spout = box(6, 8, 0, 10, 10, 4, state["facing"]) if state["facing"] in SIDES else EMPTY
    return column(12, 11, 16) + spout


OUTLINES = {
    f"""cobweb soul_sand mud honey_block powder_snow sculk_shrieker end_gateway kelp_plant
    firefly_bush {TALL_PLANTS}""": CUBE,
    "bush red_shrub": column(16, 0, 13),
    "kelp": column(16, 0, 9),
    "frogspawn": column(16, 0, 1.5),
    "soul_fire": column(16, 0, 1),
    "end_portal": column(16, 6, 12),
    "cactus tall_dry_grass weeping_vines_plant cave_vines cave_vines_plant": column(14, 0, 16),
    "cactus_flower": column(14, 0, 12),
    "sugar_cane tall_seagrass": column(12, 0, 16),
    "*_coral": column(12, 0, 15),
    "grass short_grass fern dead_bush crimson_roots warped_roots small_dripleaf": column(12, 0, 13),
    "bamboo_sapling": column(8, 0, 12),
    "*_sapling seagrass": column(12, 0, 12),
    "short_dry_grass": column(12, 0, 10),
    "*_coral_fan": column(12, 0, 4),
    "nether_sprouts": column(12, 0, 3),
    "hanging_roots": column(12, 10, 16),
    "spore_blossom": column(12, 13, 16),
    "*wall_torch": facing(5.5, 3, 11, 10.5, 13, 16),
    "*wall_sign": facing(0, 4.5, 14, 16, 12.5, 16),
    "*_wall_banner": facing(0, 0, 14, 16, 12.5, 16),
    "*_wall_hanging_sign": lambda s: (
        facing(1, 0, 7, 15, 10, 9)(s) + facing(0, 14, 6, 16, 16, 10)(s)
    ),
    "*_hanging_sign": hanging_sign,
    "sign *_sign *_banner twisting_vines_plant": column(8, 0, 16),
    "twisting_vines": column(8, 0, 15),
    "crimson_fungus warped_fungus": column(8, 0, 9),
    "weeping_vines": column(8, 9, 16),
    SMALL_FLOWERS: column(6, 0, 10),
    "brown_mushroom red_mushroom": column(6, 0, 6),
    "structure_void": column(6, 5, 11),
    "torch *_torch": column(4, 0, 10),
    "*_coral_wall_fan": facing(0, 4, 5, 16, 12, 16),
    "tripwire_hook": facing(5, 0, 10, 11, 10, 16),
    "tripwire": lambda s: column(16, 1, 2.5) if s["attached"] == "true" else column(16, 0, 8),
    "lever": lambda s: attached(s, 6, 8, 6),
    "*_button": button,
    "*_pressure_plate": pressure_plate,
    "rail *_rail": lambda s: column(16, 0, 8 if s["shape"].startswith("ascending") else 2),
    "redstone_wire": wire,
    "*_fence": fence,
    "*_fence_gate": lambda s: facing(0, 0, 6, 16, 13 if s["in_wall"] == "true" else 16, 10)(s),
    "*_wall": wall,
    "fire": lambda s: plates(s) or column(16, 0, 1),
    "vine glow_lichen sculk_vein resin_clump": lambda s: plates(s) or CUBE,
    "pale_moss_carpet": moss_carpet,
    "pale_hanging_moss": lambda s: column(14, 2 if s["tip"] == "true" else 0, 16),
    "snow": lambda s: column(16, 0, 2 * int(s["layers"])),
    "nether_portal": lambda s: box(0, 0, 6, 16, 16, 10, "north" if s["axis"] == "x" else "east"),
    "wheat beetroots": growing(16, 2, 2),
    "carrots potatoes": growing(16, 2, 1),
    "nether_wart": growing(16, 5, 3),
    "melon_stem pumpkin_stem": growing(2, 2, 2),
    "attached_*_stem": facing(6, 0, 0, 10, 10, 10),
    "torchflower_crop": growing(6, 6, 4),
    "pitcher_crop": pitcher_crop,
    "sweet_berry_bush": lambda s: {"0": column(10, 0, 8), "3": CUBE}.get(
        s["age"], column(14, 0, 16)
    ),
    "mangrove_propagule": propagule,
    "bamboo": lambda s: column(10 if s["leaves"] == "large" else 6, 0, 16),
    "pink_petals wildflowers": litter("flower_amount", 3),
    "leaf_litter": litter("segment_amount", 1),
    "big_dripleaf_stem": facing(5, 0, 9, 11, 16, 15),
    "big_dripleaf": dripleaf,
    "scaffolding": scaffolding,
    "composter": composter,
    "lectern": lectern,
}

INTERACTIONS = {
    "cauldron *_cauldron": column(12, 4, 16),
    "composter scaffolding": CUBE,
    "hopper": hopper_inside,
}
