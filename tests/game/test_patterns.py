import pytest

import blockray as br
from blockray.game.patterns import BlockPattern
from blockray.game.registry import registry
from blockray.game.states import parse_state


@pytest.mark.parametrize(
    ("pattern", "mc", "chosen", "others"),
    [
        ("chest", "26.1", "chest chest[facing=east]", "ender_chest mod:chest"),
        ("*_log", "26.1", "oak_log mod:fir_log", "oak_wood mod:log"),
        ("minecraft:*_log[axis=x]", "26.1", "oak_log[axis=x]", "oak_log mod:fir_log[axis=x]"),
        ("oak_slab[type=top,waterlogged=false], tnt", "26.1", "oak_slab[type=top] tnt", "oak_slab"),
        (["mod:*", "dirt,stone"], "26.1", "mod:a dirt stone", "other:a air"),
        ("mod:oven[lit=true]", "26.1", "mod:oven[lit=true,a=1]", "mod:oven"),
        ("grass", "26.1", "short_grass", "tall_grass"),
        ("iron_chain", "1.16.5", "chain", "chain_command_block"),
        (
            "*_wall[north=true]",
            "26.1",
            "brick_wall[north=low] brick_wall[north=tall]",
            "brick_wall",
        ),
        ("water_cauldron", "1.16", "cauldron[level=1] cauldron[level=3]", "cauldron"),
        ("smooth_stone_slab", "1.13", "stone_slab", "oak_slab"),
        ("smooth_stone_slab", "1.14", "smooth_stone_slab", "stone_slab"),
        ("oak_leaves[waterlogged=false]", "1.18", "oak_leaves", "birch_leaves"),
        ("oak_leaves[waterlogged=true], tnt", "1.18", "tnt", "oak_leaves"),
    ],
)
def test_matching(pattern, mc, chosen, others):
    matches = BlockPattern(pattern).matches
    texts = f"{chosen} {others}".split()
    assert [t for t in texts if matches(registry(mc).stored(*parse_state(t)))] == chosen.split()


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("dirt, chset", "did you mean 'chest'"),
        ("chest[facin=north]", "did you mean 'facing'"),
        ("chest[facing=up]", "choose from"),
        ("#logs", "wildcard"),
        ("chest[facing=north", "not a block state"),
        ("oak_?og*", "not a block state"),
        (" , ", "empty"),
        (3, "as text"),
    ],
)
def test_mistakes_are_explained(pattern, message):
    with pytest.raises(br.BlockrayError, match=message):
        BlockPattern(pattern)
