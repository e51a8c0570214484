import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import blockray as br
from blockray.world import store
from tests.world.sources import FlatSave, flat_save

BLOCKS = ["air", "stone", "dirt", "glass"]
cells = st.tuples(*[st.integers(-20, 19)] * 3)
edits = st.tuples(
    st.sampled_from(["set", "fill", "scatter", "copy", "snapshot", "pickle"]),
    st.integers(0, 9),
    cells,
    cells,
    st.integers(0, 3),
)


def as_indices(world):
    ids = world.ids_in((-20, -20, -20), (19, 19, 19))
    indices = [BLOCKS.index(s.name[10:]) if s.known else -1 for s in world.palette.states]
    return np.array(indices)[ids]


class MixedSave(FlatSave):
    """One stone in each chunk, so that decoding gives a section that is not uniform."""

    def sections(self, position, palette):
        cells = np.zeros(4096, np.uint16)
        cells[0] = palette.resolve("stone") if min(position) > -2 else 0
        return {0: cells}

    def positions(self):
        return [(x, z) for x in range(-1, 2) for z in range(-1, 2)]

    def status(self, position):
        return "finished"


def starting_pair(lazy):
    array = np.zeros((40, 40, 40), int)
    if not lazy:
        return br.World(), array
    array[4::16, 20, 4::16] = 1
    return br.World(source=MixedSave()), array


@pytest.mark.parametrize("lazy", [False, True])
@given(st.lists(edits, max_size=25))
def test_edits_and_copies_behave_as_independent_arrays(lazy, steps):
    pairs, frozen = [starting_pair(lazy)], []
    for action, which, a, b, block in steps:
        world, array = pairs[which % len(pairs)]
        low, high = np.minimum(a, b) + 20, np.maximum(a, b) + 21
        if action == "set":
            world[a], array[tuple(np.add(a, 20))] = BLOCKS[block], block
        elif action == "fill":
            world.fill(a, b, BLOCKS[block])
            array[tuple(map(slice, low, high))] = block
        elif action == "scatter":
            world.set_cells([a, b], BLOCKS[block])
            array[tuple(np.add([a, b], 20).T)] = block
        elif action == "snapshot":
            frozen.append((world.snapshot(), array.copy()))
        else:
            other = world.copy() if action == "copy" else pickle.loads(pickle.dumps(world))
            pairs.append((other, array.copy()))
    for world, array in pairs + frozen:
        assert np.array_equal(as_indices(world), array)
        assert world.count() == Counter(f"minecraft:{BLOCKS[i]}" for i in array[array > 0])
        probe = np.array([[19, 19, 19], [-20, 0, 3], [0, 0, 0]])
        assert [world[c] for c in probe] == [world.palette.states[i] for i in world.ids_at(probe)]


def test_cost_does_not_follow_the_distance_between_parts():
    world = br.World()
    world[-29_000_000, 0, 5] = world[29_000_000, 300, -29_000_000] = "stone"
    assert world.count() == {"minecraft:stone": 2}
    assert world.grid().cells.nbytes < 1 << 20


def test_any_versions_spelling_or_state_is_accepted():
    world = br.World("1.16.5")
    world[0, 0, 0], world[1, 0, 0] = "short_grass", br.block("dirt_path")
    world[2, 0, 0] = br.block("stone_slab", mc="1.13.2")
    names = [world[x, 0, 0].name.removeprefix("minecraft:") for x in range(3)]
    assert names == ["grass", "grass_path", "smooth_stone_slab"]
    world[3, 0, 0] = br.block("piston", mc="1.15")
    assert world[3, 0, 0].resistance == 1.5


def test_the_surround_fills_what_nothing_else_does_and_is_not_counted():
    world = br.World(surround="stone", height=None)
    world.paste([[[0, 1, 2]]], ["air", "dirt", "stone"], (15, 0, 15))
    assert [world[15, 0, z].name[10:] for z in range(14, 19)] == [
        "stone",
        "air",
        "dirt",
        "stone",
        "stone",
    ]
    assert world[1000, -5000, 3].name == "minecraft:stone"
    assert world.count() == {"minecraft:dirt": 1, "minecraft:stone": 1}


def test_a_block_entity_goes_with_its_block():
    world = br.World()
    for x in range(4):
        world[x, 0, 0] = "chest"
        world.block_entities[x, 0, 0] = {"id": "minecraft:chest"}
    world[0, 0, 0] = "chest[facing=east]"
    world[1, 0, 0] = "stone"
    world.fill((2, 0, 0), (2, 5, 0), "air")
    assert list(world.block_entities) == [(0, 0, 0), (3, 0, 0)]


def test_restore_undoes_everything():
    world = br.World()
    world[0, 0, 0] = "stone"
    earlier = world.copy()
    world[0, 0, 0] = "dirt"
    world.entities += [br.Entity("pig", (0, 1, 0))]
    world.restore(earlier)
    world[5, 0, 0] = "glass"
    assert (world[0, 0, 0].name, world.entities) == ("minecraft:stone", [])
    assert earlier.count() == {"minecraft:stone": 1}


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda w: w.fill((0, 0, 0), (0, 320, 0), "stone"), "y = 320 is outside the build height"),
        (lambda w: w.fill((0, 0, 0), (10**6, 5, 10**6), "stone"), "past the limit"),
        (lambda w: w.fill((0.5, 0, 0), (1, 1, 1), "stone"), "three integers"),
        (lambda w: w.fill((0, 0, 0), (1, 1, 1), "stoen"), "did you mean 'stone'"),
        (lambda w: w.fill((0, 0, 0), (1, 1, 1), 3), "a state or its text"),
        (lambda w: w[2**40, 0, 0], "world border"),
        (lambda w: w[0], "three integers"),
        (lambda w: w.paste([[[2]]], ["air", "stone"]), "index 2 is not in a palette"),
        (lambda w: w.paste([[0]], ["air"]), "3-D"),
        (lambda w: w.set_cells([[0.5, 0, 0]], "stone"), "integers"),
        (lambda _: br.World("1.21.44"), "did you mean '1.21.4'"),
        (lambda _: br.World(1.21), "as text"),
    ],
)
def test_bad_input_changes_nothing(edit, message):
    world = br.World()
    with pytest.raises(br.BlockrayError, match=message):
        edit(world)
    assert (world.count(), world.bounds) == ({}, None)


class TestLazy:
    def test_only_what_a_query_reaches_is_decoded(self):
        world = flat_save(low=-500, high=500)
        br.odds(world, br.Charge((8, 64, 8)))
        assert world.source.decoded == [(0, 0)]

    def test_eviction_keeps_edits_and_answers(self, monkeypatch):
        monkeypatch.setattr(store, "MAX_CACHED_CHUNKS", 4)
        world = flat_save(low=0, high=9)
        assert not world[3, 63, 3].is_air
        world[3, 63, 3] = "air"
        charges = [br.Charge((16 * (i % 8) + 16, 64, 16 * (i // 8) + 16)) for i in range(64)]
        with ThreadPoolExecutor(4) as pool:
            totals = set(pool.map(lambda charge: br.odds(world, charge).chance.sum(), charges * 2))
        assert len(totals) == 1
        assert world[3, 63, 3].is_air
        assert len(world.grid().cells) < 60
        assert world.count() == {"minecraft:dirt": 100 * 8191 - 1, "minecraft:stone": 100}

    def test_an_absent_chunk_is_not_air(self):
        world = flat_save(entities=[br.Entity("pig", (31.9, 64, 8))])
        assert not world[32, 70, 0].is_air
        assert not world[32, 70, 0].known
        for power in (4, 9):
            inside, edge = br.Charge((8, 64, 8), power), br.Charge((30, 64, 8), power)
            assert br.odds(world, inside).unknown_chunks == []
            assert (2, 0) in br.odds(world, edge).unknown_chunks
            shot = br.explode(world, edge, seed=1)
            assert (2, 0) in shot.unknown_chunks
            assert shot.affected[:, 0].max() == 31
        assert br.explode(world, br.Charge.sphere((30, 64, 8), 5)).unknown_chunks == [(2, 0)]
        assert shot.impacts[0].unknown > 0

    def test_a_study_near_absent_chunks_is_never_safe(self):
        world = flat_save()
        world.fill((16, 63, 0), (31, 63, 15), "obsidian")
        assert br.check(world, br.Charge((24, 64, 8))).safe
        assert br.check(world, br.Charge((30, 64, 8))).verdict == "unknown"
        assert (
            br.audit(world, protect="obsidian", box=((20, 60, 0), (31, 70, 9))).verdict == "unknown"
        )

    def test_the_exploder_is_left_out_though_it_is_read_again(self):
        world = flat_save(entities=[br.Entity("creeper", (8, 64, 8), nbt={"id": "creeper"})])
        (creeper,) = world.entities_near(((0, 0, 0), (9, 99, 9)))
        assert br.explode(world, br.Charge.of("creeper", at=creeper)).impacts == (None,)

    def test_block_entities_are_read_by_chunk_and_follow_edits(self):
        world = flat_save()
        world[0, 48, 0] = "air"
        assert list(world.block_entities_in(((0, 0, 0), (20, 99, 5)))) == [(16, 48, 0)]
        assert len(world.block_entities) == 15
