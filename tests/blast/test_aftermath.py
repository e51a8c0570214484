"""Drops, fire, effects, hooks and `apply`."""

import pickle

import numpy as np
import pytest

import blockray as br
from tests.blast.scenes import cell_set, clutter, ground

TNT = br.Charge.of("tnt", at=(0.5, 64, 0.5))
FIERY = br.Charge((0.5, 64.2, 0.5), 5, fire=True)


def test_stone_gives_cobblestone_and_glass_nothing():
    world = ground("stone")
    world.fill((2, 64, -2), (2, 66, 2), "glass")
    shot = br.explode(world, TNT, seed=1)
    assert shot.losses["minecraft:glass"] > 0
    assert shot.drops == {"minecraft:cobblestone": shot.losses["minecraft:stone"]}


@pytest.mark.parametrize(
    ("mc", "source", "rules", "kept"),
    [
        ("1.13.2", "tnt", {}, 1 / 4),
        ("1.14", "tnt", {}, 1),
        ("1.14", "creeper", {"mobExplosionDropDecay": False}, 1 / 3),
        ("26.1", "creeper", {"mob_explosion_drop_decay": False}, 1),
        ("26.1", "end_crystal", {}, 1 / 6),
        ("26.1", "end_crystal", {"blockExplosionDropDecay": False}, 1),
        ("26.1", "tnt", {"doTileDrops": False}, 0),
    ],
)
def test_decay(mc, source, rules, kept):
    world = ground(mc=mc)
    world.game_rules.update(rules)
    odds = br.odds(world, br.Charge.of(source, at=(0.5, 64, 0.5)))
    assert odds.drops.get("minecraft:dirt", 0) == pytest.approx(kept * odds.chance.sum())


def test_rolled_drops_average_to_the_expected_ones():
    world, charge, shots = br.World(), br.Charge.of("creeper", at=(0.5, 64.5, 0.5)), 600
    for x, block in enumerate(["gravel", "lapis_ore", "shulker_box", "oak_leaves"], -2):
        world.fill((x, 63, -2), (x, 63, 2), block)
    rng = br.JavaRandom(3)
    drops = [br.explode(world, charge, rng=rng).drops for _ in range(shots)]
    expected = br.odds(world, charge).drops
    assert {"minecraft:flint", "minecraft:lapis_lazuli"} < set().union(*drops) <= set(expected)
    for item, mean in expected.items():
        counts = [each.get(item, 0) for each in drops]
        assert np.mean(counts) == pytest.approx(mean, abs=4 * np.std(counts) / shots**0.5 + 0.01)


def test_fire_takes_a_third_of_the_empty_cells_on_opaque_blocks():
    lit = eligible = 0
    for seed in range(40):
        world = ground()
        world.fill((1, 56, -9), (9, 63, 9), "glass")
        shot = br.explode(world, FIERY, seed=seed * 7919)
        shot.apply()
        on_dirt = {
            (x, y, z)
            for x, y, z in shot.affected.tolist()
            if world[x, y - 1, z].name == "minecraft:dirt"
        }
        assert cell_set(shot.fires) <= on_dirt
        assert world.count()["minecraft:fire"] == len(shot.fires)
        lit, eligible = lit + len(shot.fires), eligible + len(on_dirt)
    assert lit / eligible == pytest.approx(1 / 3, abs=0.03)


def test_only_apply_changes_the_world():
    world = ground()
    world[1, 64, 0] = "chest"
    world.block_entities[1, 64, 0] = {"id": "minecraft:chest"}
    before, shot = world.count(), br.explode(world, TNT, seed=1)
    assert world.count() == before
    shot.apply()
    assert world.count() == {
        "minecraft:dirt": before["minecraft:dirt"] - shot.losses["minecraft:dirt"]
    }
    assert all(world[cell].is_air for cell in shot.destroyed)
    assert world.block_entities == {}


def summary(shot):
    arrays = shot.destroyed, shot.ordered, shot.fires, shot.ignited, shot.effects.velocities
    return shot.impacts, shot.drops, shot.losses, [array.tolist() for array in arrays]


def test_a_shot_reads_the_same_before_and_after_apply_and_later_edits():
    def shoot():
        world = clutter(1, (0, 64, 0), density=0.15)
        world[2, 64, 0] = "tnt"
        world.entities.extend(br.Entity("zombie", (x, 64, 2.5)) for x in range(-5, 6))
        return world, br.explode(world, FIERY, seed=4)

    (_, early), (world, late) = shoot(), shoot()
    expected = summary(early)
    late.apply()
    world.fill((-12, 55, -12), (12, 75, 12), "bedrock")
    world.define(br.CustomBlock("dirt", collision=[]))
    world.game_rules["doTileDrops"] = False
    assert summary(late) == expected
    assert summary(pickle.loads(pickle.dumps(shoot()[1]))) == expected
    assert late.ignited.tolist() == [[2, 64, 0]]
    assert 0 < np.mean([impact.exposure for impact in late.impacts]) < 1


def test_effects():
    shot = br.explode(ground(mc="1.8.9"), FIERY, seed=3)
    effects, centre = shot.effects, np.array(FIERY.centre)
    draws = br.JavaRandom(3).next_floats(1354)
    pitch = (1 + (draws[-2] - draws[-1]) * np.float32(0.2)) * np.float32(0.7)
    assert (effects.volume, effects.pitch, effects.particle) == (4, pitch, "huge")
    assert np.array_equal(np.floor(effects.smoke_positions), shot.ordered)
    assert np.allclose(effects.explosion_positions, (effects.smoke_positions + centre) / 2)
    away = effects.smoke_positions - centre
    distance = np.linalg.norm(away, axis=1, keepdims=True)
    vigour = effects.velocities / (away / distance * 0.5 / (distance / 5 + 0.1))
    assert np.allclose(vigour, vigour[:, :1])
    assert 0.3 <= vigour.min() < vigour.max() < 1.3
    assert vigour.mean() == pytest.approx(0.55, abs=0.03)
    for charge in (br.Charge(centre, 1.9), br.Charge(centre, breaks_blocks=False)):
        assert br.explode(ground(), charge).effects.particle == "large"


def test_cancelling_draws_and_changes_nothing():
    world, rng, hooks = ground(), br.JavaRandom(1), br.Hooks(cancel=lambda charge: charge.power > 3)
    before = world.count()
    shot = br.explode(world, FIERY, rng=rng, hooks=hooks, entities=[br.Entity("cow", (1, 64, 1))])
    shot.apply()
    assert (shot.cancelled, shot.impacts, shot.effects, len(shot.fires)) == (True, (None,), None, 0)
    assert rng.state == br.JavaRandom(1).state
    assert world.count() == before
    assert (
        len(br.odds(world, FIERY, hooks=hooks))
        == 0
        < len(br.odds(world, br.Charge(TNT.centre, 3), hooks=hooks))
    )


def test_resistance_is_asked_once_for_each_state():
    asked = []
    hooks = br.Hooks(resistance=lambda state: asked.append(state.name) or 0.5)
    world = ground("obsidian")
    assert np.array_equal(br.odds(world, TNT, hooks=hooks).chance, br.odds(ground(), TNT).chance)
    assert len(br.explode(world, TNT, hooks=hooks).destroyed) > 30
    assert asked == ["minecraft:obsidian"]


def test_a_vetoed_block_stays_and_still_weakens_rays():
    world = ground()
    world.fill((-1, 63, -1), (1, 63, 1), "oak_planks")
    hooks = br.Hooks(can_break=lambda state: state.name != "minecraft:oak_planks")
    for charge in (TNT, br.Charge(TNT.centre, 9)):
        free, held = (br.explode(world, charge, seed=1, hooks=each) for each in (None, hooks))
        assert held.losses == {"minecraft:dirt": free.losses["minecraft:dirt"]}
        assert set(br.odds(world, charge, hooks=hooks).losses) == {"minecraft:dirt"}


def test_editing_the_lists():
    cow, pig, far, extra = (
        br.Entity(name, (x, 64, 0.5))
        for name, x in (("cow", 2), ("pig", 3), ("cow", 50), ("bee", 1))
    )

    def edit(cells, entities):
        assert entities == [cow, pig]
        cells[:] = [cell for cell in cells if cell[0] < 0] + [(15, 50, 15)] * 2
        entities[:] = [pig, extra]

    world = ground()
    plain = br.explode(world, TNT, seed=1)
    shot = br.explode(world, TNT, seed=1, entities=[cow, pig, far], hooks=br.Hooks(edit=edit))
    assert cell_set(shot.destroyed) == {c for c in cell_set(plain.destroyed) if c[0] < 0} | {
        (15, 50, 15)
    }
    assert [found and found.entity for found in shot.impacts] == [None, pig, None, extra]
    assert shot.drops == {"minecraft:dirt": len(shot.destroyed)}


def test_drops_and_broken_hooks_see_each_block_in_order():
    world, broken = ground(), []

    def react(world, cell, state):
        broken.append((cell, state.name, world[cell].name))
        if cell[1] < 63:
            world[cell] = "gravel"

    hooks = br.Hooks(drops=lambda cell, state: cell[1] == 63, broken=react)
    shot = br.explode(world, TNT, seed=1, hooks=hooks)
    shot.apply()
    assert broken == [
        (tuple(cell), "minecraft:dirt", "minecraft:air")
        for cell in shot.ordered.tolist()
        if cell[1] < 64
    ]
    assert shot.drops["minecraft:dirt"] + world.count()["minecraft:gravel"] == len(shot.destroyed)


@pytest.mark.parametrize("hook", ["cancel", "resistance", "can_break", "edit", "drops", "broken"])
def test_a_hook_that_raises_leaves_the_world_unchanged(hook):
    world, calls = ground(), iter(range(5 if hook in ("drops", "broken") else 0))
    world[0, 64, 0] = "red_bed"
    before = world.count()

    def fail(*_):
        if next(calls, None) is None:
            raise KeyError(hook)

    with pytest.raises(KeyError, match=hook):
        br.explode(
            world, br.Charge.of("bed", at=(0, 64, 0)), hooks=br.Hooks(**{hook: fail})
        ).apply()
    assert world.count() == before
