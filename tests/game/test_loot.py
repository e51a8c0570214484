from collections import Counter

import pytest

import blockray as br
from blockray.game.loot import LootEntry, loot
from blockray.game.registry import registry


@pytest.mark.parametrize(
    ("text", "mc", "expected"),
    [
        ("stone", "1.8", {"cobblestone": 1}),
        ("glass", "26.1", {}),
        ("tinted_glass", "26.1", {"tinted_glass": 1}),
        ("tnt", "26.1", {}),
        ("water", "26.1", {}),
        ("campfire", "26.1", {"charcoal": 2}),
        ("oak_slab[type=double]", "26.1", {"oak_slab": 2}),
        ("oak_door[half=lower]", "26.1", {"oak_door": 1}),
        ("oak_door[half=upper]", "26.1", {}),
        ("red_bed[part=head]", "26.1", {"red_bed": 1}),
        ("red_bed[part=foot]", "26.1", {}),
        ("iron_ore", "1.16.5", {"iron_ore": 1}),
        ("iron_ore", "1.17", {"raw_iron": 1}),
        ("lapis_ore", "1.13.2", {"lapis_lazuli": 6}),
        ("lapis_ore", "1.14", {"lapis_lazuli": 6.5}),
        ("oak_leaves", "26.1", {"oak_sapling": 0.05, "stick": 0.03, "apple": 0.005}),
        ("jungle_leaves", "1.8", {"jungle_sapling": 0.025}),
        ("wheat[age=6]", "26.1", {"wheat_seeds": 1}),
        ("wheat[age=7]", "26.1", {"wheat": 1, "wheat_seeds": 1 + 12 / 7}),
        ("wheat[age=7]", "1.12", {"wheat": 1, "wheat_seeds": 12 / 7}),
        ("wall_torch", "26.1", {"torch": 1}),
        ("wall_sign", "1.13", {"sign": 1}),
        ("potted_poppy", "26.1", {"flower_pot": 1, "poppy": 1}),
        ("red_poplar_leaves", "26.3", {"poplar_sapling": 0.05, "stick": 0.03}),
        ("shelf_mushroom[age=1]", "26.3", {"shelf_mushroom": 2}),
    ],
)
def test_expected_drops(text, mc, expected):
    found = Counter()
    for entry in loot(br.block(text, mc), mc):
        found[entry.item.removeprefix("minecraft:")] += entry.expected
    assert dict(found) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "mc", "decay"),
    [
        ("dirt", "26.1", "stack"),
        ("clay", "26.1", "item"),
        ("red_shulker_box", "26.1", "never"),
        ("beacon", "1.14", "never"),
        ("beacon", "1.13", "stack"),
    ],
)
def test_decay(text, mc, decay):
    assert [entry.decay for entry in loot(br.block(text, mc), mc)] == [decay]


def test_conditions():
    assert loot(br.block("gravel"), "26.1") == (
        LootEntry("minecraft:flint", 1, 1, 0.1, "stack"),
        LootEntry("minecraft:gravel", 1, 1, 0.9, "stack", instead=True),
    )
    assert loot(br.block("snow[layers=3]"), "26.1") == (
        LootEntry("minecraft:snowball", 3, 3, 1, "never", needs_entity=True),
    )


def test_a_block_that_the_version_lacks_drops_nothing():
    assert loot(registry("26.1").stored("mymod:oven", {}), "26.1") == ()
    assert loot(br.block("deepslate"), "1.16") == ()


@pytest.mark.parametrize("mc", ["1.8", "26.3"])
def test_every_state_has_sound_drops(mc):
    blocks = registry(mc)
    entries = {e for name in blocks.names for state in blocks.states(name) for e in loot(state, mc)}
    assert len(entries) > 400
    assert all(0 <= e.low <= e.high > 0 and 0 < e.chance <= 1 for e in entries)
