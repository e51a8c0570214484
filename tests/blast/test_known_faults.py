"""Mistakes that other implementations have shipped, each in a scene of our own."""

import pytest

import blockray as br
from tests.blast.scenes import cell_set, ground

TNT = br.Charge.of("tnt", at=(0.5, 64, 0.5))


def impacts(world, *entities, charge=TNT):
    return br.explode(world, charge, seed=0, entities=entities).impacts


def test_stacked_tnt_is_pushed_down_from_its_feet():
    (found,) = impacts(br.World("1.17.1"), br.Entity("tnt", (0.5, 64, 0.5)))
    assert found.knockback == (0, -0.9923437498509884, 0)


def test_tnt_and_projectiles_are_pushed_though_they_take_no_damage():
    names = "tnt", "falling_block", "ender_pearl", "arrow"
    for found in impacts(br.World("1.12.2"), *(br.Entity(name, (2.5, 64, 0.5)) for name in names)):
        assert found.damage == 0
        assert found.knockback[0] > 0.6


def test_air_counts_as_affected_and_costs_nothing():
    shot = br.explode(br.World(), TNT, roll=1)
    assert len(shot.destroyed) == 0
    assert shot.affected[:, 0].max() == 7  # at 0.09 a sample, rays would end at 5
    assert len(shot.ordered) == len(shot.effects.cells) == len(shot.affected) > 1000


def test_waterlogging_protects_a_block():
    world = br.World()
    world[1, 64, 0], world[-1, 64, 0] = "oak_slab[waterlogged=true]", "oak_slab"
    assert cell_set(br.odds(world, TNT).cells) == {(-1, 64, 0)}


def test_knockback_resistance_counts():
    plain, braced = (
        br.Entity("zombie", (2.5, 64, 0.5), explosion_knockback_resistance=r) for r in (0, 0.75)
    )
    first, second = impacts(br.World(), plain, braced)
    assert second.knockback == pytest.approx([value / 4 for value in first.knockback])


def test_exposure_sees_a_block_that_has_changed():
    world, zombie = ground(), br.Entity("zombie", (3.5, 64, 0.5))
    assert impacts(world, zombie)[0].exposure == 1
    world.fill((2, 64, -3), (2, 67, 3), "stone")
    assert impacts(world, zombie)[0].exposure == 0


def test_powder_snow_covers_some_entities_and_not_others():
    world = br.World()
    world.fill((2, 60, -3), (2, 67, 3), "powder_snow")
    sand, tnt = impacts(
        world, *(br.Entity(name, (3.5, 64, 0.5)) for name in ("falling_block", "tnt"))
    )
    assert (sand.exposure, tnt.exposure) == (0, 1)


def test_each_entity_is_sampled_at_its_own_size():
    entities = [br.Entity(name, (3.5, 64, 0.5)) for name in ("item", "tnt", "player", "ghast")]
    assert [found.samples for found in impacts(br.World(), *entities)] == [8, 27, 45, 729]


def test_tnt_on_end_stone_makes_a_hole_three_wide():
    cells = br.odds(ground("end_stone"), TNT).cells
    assert cell_set(cells) == {(x, 63, z) for x in (-1, 0, 1) for z in (-1, 0, 1)}
