"""The loot table: what each state drops when an explosion breaks it.

minecraft-data's loot lists lose most chances, counts and conditions, so the rules are stated here,
and a test compares their items with those lists. A rule is a tuple of drops, or a function from
a state's properties to one. A block without a rule drops itself.
"""

import re
from functools import cache

from blockray.game.loot import LootEntry
from blockray.game.versions import Version
from scripts.game_tables.families import Facts
from scripts.game_tables.geometry import SIDES
from scripts.game_tables.listed import Block
from scripts.game_tables.newer import all_blocks
from scripts.game_tables.pooling import Pool, by_state, histories
from scripts.game_tables.source import Source

NOTHING = ()
OWN = "own"  # stands for the block's own item


def each(item=OWN, low=1, high=None, chance=1.0, decay="item", **flags):
    """A drop of which each item decays separately."""
    return (LootEntry(item, low, low if high is None else high, chance, decay, **flags),)


def stack(item=OWN, *counts, **options):
    """A drop that decays as a whole."""
    return each(item, *counts, decay="stack", **options)


def always(item=OWN, *counts, **options):
    return each(item, *counts, decay="never", **options)


def when(key, values, drops, otherwise=NOTHING):
    return lambda state: drops if state[key] in values.split() else otherwise


def counted(key):
    return lambda state: each(OWN, int(state[key]))


def stem(drop):
    return lambda state: drop(chance=(int(state.get("age", 7)) + 1) / 15) * 3


def crop(ripe_age, fruit, seed, extra=NOTHING):
    ripe = each(fruit) + each(seed) + each(seed, chance=4 / 7) * 3 + extra
    return when("age", ripe_age, ripe, each(seed))


def old_crop(ripe_age, fruit, seed, extra=NOTHING):
    chance = (int(ripe_age) + 1) / (2 * int(ripe_age))
    return when("age", ripe_age, each(fruit) + always(seed, chance=chance) * 3 + extra, each(seed))


def leaves(drop, extra=NOTHING):
    return {
        "oak_leaves dark_oak_leaves": drop(chance=0.05) + extra + drop("apple", chance=0.005),
        "jungle_leaves": drop(chance=0.025) + extra,
        "mangrove_leaves": extra,
        "*_leaves": drop(chance=0.05) + extra,
    }


def pitcher_crop(state):
    item = "pitcher_plant" if state["age"] == "4" else "pitcher_pod"
    return each(item) if state["half"] == "lower" else NOTHING


def resin_clump(state):
    faces = sum(state[side] == "true" for side in (*SIDES, "up", "down"))
    return each(OWN, faces) if faces else NOTHING


def berry_bush(state):
    counts = {"2": (1, 2), "3": (2, 3)}.get(state["age"])
    return each("sweet_berries", *counts) if counts else NOTHING


# A block's own item, where that has another name: the first substitution that fits.
_ITEMS = (
    (r"potted_(.*azalea)_bush", r"\1"),
    (r"potted_(.*)", r"\1"),
    (r"(.*)wall_(torch|sign|hanging_sign|banner|skull|head)", r"\1\2"),
    (r"(.*azalea)_leaves", r"\1"),
    (r".*_poplar_leaves", "poplar_sapling"),
    (r"(.*)_leaves", r"\1_sapling"),
    (r"(?:attached_)?(melon|pumpkin)_stem", r"\1_seeds"),
    (r"(kelp|.*_vines)_plant", r"\1"),
    (r"(.*candle)_cake", r"\1"),
    (r"(.*_mushroom)_block", r"\1"),
    (r"(?:dead_)?(.*_coral_block)", r"dead_\1"),
    (r".*_cauldron", "cauldron"),
)

_TODAY = {
    """air *_air water lava bubble_column fire soul_fire barrier bedrock jigsaw *command_block
    structure_* test_* end_gateway *_portal end_portal_frame moving_piston piston_head tnt cake
    *glass *glass_pane ice *_ice powder_snow infested_* *spawner vault reinforced_deepslate
    suspicious_* *_coral *_coral_fan *_coral_wall_fan budding_amethyst *_amethyst_bud sculk*
    calibrated_sculk_sensor bee_nest chiseled_bookshelf mushroom_stem frogspawn turtle_egg bush
    vine glow_lichen hanging_roots nether_sprouts pale_hanging_moss *seagrass *_dry_grass
    small_dripleaf light""": NOTHING,
    "beacon beehive conduit dragon_egg *_head *_skull *shulker_box *candle_cake": always(),
    "potted_*": stack("flower_pot") + stack(),
    "*_door lilac peony rose_bush sunflower pitcher_plant": when("half", "lower", stack()),
    "*_bed": when("part", "head", stack()),
    "*_slab": when("type", "double", each(OWN, 2), each()),
    **leaves(stack, each("stick", 1, 2, 0.02)),
    "stone": stack("cobblestone"),
    "deepslate": stack("cobbled_deepslate"),
    "grass_block grass_path dirt_path farmland mycelium podzol": stack("dirt"),
    "*_nylium": stack("netherrack"),
    "gravel": stack("flint", chance=0.1) + stack(chance=0.9, instead=True),
    "gilded_blackstone": stack("gold_nugget", 2, 5, 0.1) + stack(chance=0.9, instead=True),
    "clay": each("clay_ball", 4),
    "snow_block": each("snowball", 4),
    "snow": lambda state: always("snowball", int(state["layers"]), needs_entity=True),
    "nether_gold_ore": each("gold_nugget", 2, 6),
    "nether_quartz_ore": each("quartz"),
    "*coal_ore": each("coal"),
    "*diamond_ore": each("diamond"),
    "*emerald_ore": each("emerald"),
    "*iron_ore": each("raw_iron"),
    "*gold_ore": each("raw_gold"),
    "*copper_ore": each("raw_copper", 2, 5),
    "*lapis_ore": each("lapis_lazuli", 4, 9),
    "*redstone_ore": each("redstone", 4, 5),
    "amethyst_cluster": each("amethyst_shard", 2),
    "glowstone": each("glowstone_dust", 2, 4),
    "sea_lantern": each("prismarine_crystals", 2, 3),
    "bookshelf": each("book", 3),
    "ender_chest": each("obsidian", 8),
    "campfire": stack("charcoal", 2),
    "soul_campfire": stack("soul_soil"),
    "composter": when("level", "8", each() + always("bone_meal"), each()),
    # A cracked pot falls into whatever it was made of, which only its block entity says.
    "decorated_pot": lambda s: always("brick", 4) if s.get("cracked") == "true" else always(),
    "cobweb tripwire": stack("string"),
    "redstone_wire": stack("redstone"),
    "*candle": counted("candles"),
    "sea_pickle": counted("pickles"),
    "pink_petals wildflowers": counted("flower_amount"),
    "leaf_litter": counted("segment_amount"),
    "resin_clump": resin_clump,
    "creaking_heart": each("resin_clump", 1, 3),
    "wheat": crop("7", "wheat", "wheat_seeds"),
    "beetroots": crop("3", "beetroot", "beetroot_seeds"),
    "carrots": crop("7", "carrot", "carrot"),
    "potatoes": crop("7", "potato", "potato", each("poisonous_potato", chance=0.02)),
    "*melon_stem *pumpkin_stem": stem(each),
    "melon": each("melon_slice", 3, 7),
    "cocoa": when("age", "2", each("cocoa_beans", 3), each("cocoa_beans")),
    "nether_wart": when("age", "3", each(OWN, 2, 4), each()),
    "sweet_berry_bush": berry_bush,
    "cave_vines*": when("berries", "true", always("glow_berries")),
    "pitcher_crop": pitcher_crop,
    "torchflower_crop": each("torchflower_seeds"),
    "mangrove_propagule": when("age", "4", each()),
    "pale_moss_carpet": when("bottom", "true", each()),
    "shelf_mushroom": when("age", "1", each(OWN, 2), each()),
    "*_mushroom_block": each(OWN, 1, 2, 2 / 9),
    "grass short_grass fern": each("wheat_seeds", chance=0.125),
    # Either half can give the seeds, but only the one that breaks first.
    "tall_grass large_fern": when("half", "lower", stack("wheat_seeds", chance=0.125)),
    "dead_bush": each("stick", 0, 2),
    "twisting_vines* weeping_vines*": always(chance=0.33),
    "bamboo_sapling": stack("bamboo"),
    "big_dripleaf_stem": stack("big_dripleaf"),
    "chorus_plant": each("chorus_fruit", 0, 1),
    "chorus_flower": stack(needs_entity=True),
}
_BEFORE = {
    "1.9": {"dead_bush": NOTHING},
    "1.13": {"*_mushroom_block": each(OWN, 1, 2, 0.2), "attached_*_stem": stem(always)},
    "1.14": {
        **leaves(always),
        "snow chorus_flower": NOTHING,
        "beacon conduit dragon_egg": stack(),
        "*_banner": always(),
        "potted_*": stack("flower_pot") + always(),
        "lapis_ore": each("lapis_lazuli", 4, 8),
        "wheat": old_crop("7", "wheat", "wheat_seeds"),
        "beetroots": old_crop("3", "beetroot", "beetroot_seeds"),
        "carrots": old_crop("7", "carrot", "carrot"),
        "potatoes": old_crop("7", "potato", "potato", always("poisonous_potato", chance=0.02)),
        "melon_stem pumpkin_stem": stem(always),
        "cocoa": when("age", "2", always("cocoa_beans", 3), always("cocoa_beans")),
        "nether_wart": when("age", "3", always(OWN, 2, 4), always()),
    },
    "1.15": {"attached_*_stem large_fern": NOTHING},
    "1.17": {"iron_ore gold_ore": stack()},
    "1.18": {"*copper_ore": each("raw_copper", 2, 3)},
    "1.19": {"sculk_sensor": stack()},
    "1.21.4": {"creaking_heart": NOTHING},
}
# Tinted glass is the one glass that drops.
_RULES = Facts({"tinted_glass": stack(), **_TODAY}, _BEFORE)
_ITSELF = stack()


def loot_table(source: Source) -> dict:
    lists, columns = Pool(), Pool()

    @cache
    def row(block: Block, rule) -> int:
        return columns[by_state([lists[drops] for drops in block.each_state(rule)])]

    def rows_in(release: Version) -> dict[str, int]:
        blocks = all_blocks(source, release)
        return {name: row(b, _RULES.of(name, release, _ITSELF)) for name, b in blocks.items()}

    table = histories(rows_in)
    return {
        "histories": table,
        "columns": list(columns),
        "lists": [[[None if d.item == OWN else d.item, *d[1:]] for d in drops] for drops in lists],
        "items": {name: item for name in table if (item := _own_item(name)) != name},
    }


def _own_item(name: str) -> str:
    matches = (m.expand(item) for block, item in _ITEMS if (m := re.fullmatch(block, name)))
    return next(matches, name)
