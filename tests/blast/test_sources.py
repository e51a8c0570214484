import numpy as np
import pytest

import blockray as br
from blockray.game.sources import SOURCES
from tests.blast.scenes import cell_set, ground

FEET = (0.5, 64, 0.5)
f32 = np.float32


@pytest.mark.parametrize(
    ("source", "options", "power", "lift", "fire"),
    [
        ("tnt", {}, 4, float(f32(0.98)) / 16, False),
        ("tnt_minecart", {"speed": 9, "power_roll": 1}, 11.5, 0, False),
        ("primed_tnt_minecart", {"speed": 0.4}, 4.3, 0, False),
        ("creeper", {"fire": True}, 3, 0, True),
        ("charged_creeper", {}, 6, 0, False),
        ("bed", {}, 5, 0.5, True),
        ("anchor", {"fire": False}, 5, 0.5, False),
        ("minecraft:end_crystal", {}, 6, 0, False),
        ("ghast_fireball", {"power": 2}, 2, 0, True),
        ("wither", {}, 7, float(f32(3.5) * f32(0.85)), False),
        ("wither_skull", {}, 1, 0, False),
        ("wind_charge", {"face": "up"}, 1.2, 0.25, False),
        ("breeze_wind_charge", {}, 3, 0, False),
        ("wind_burst", {"level": 3}, 3.5, 0, False),
        ("wind_charged", {"power_roll": 0.25}, 3.5, float(f32(1.95)) / 2, False),
        ("sulfur_cube", {}, 3, float(f32(0.49)) / 16, False),
    ],
)
def test_power_centre_and_fire(source, options, power, lift, fire):
    charge = br.Charge.of(source, at=FEET, **options)
    assert (charge.power, charge.centre, charge.fire) == (power, (0.5, 64 + lift, 0.5), fire)
    assert br.explode(br.World(), charge).centre == charge.centre


@pytest.mark.parametrize("source", SOURCES)
def test_the_switches_work_on_any_source(source):
    world = ground()
    world = world if source != "sulfur_cube" else ground(mc="26.2")
    charge = br.Charge.of(source, at=(0.5, 64.5, 0.5), power=4, fire=True, breaks_blocks=False)
    shot = br.explode(world, charge, seed=1)
    assert len(shot.destroyed) == len(br.odds(world, charge)) == 0
    assert shot.drops == {}
    assert len(shot.fires) > 10


def test_a_source_needs_its_version():
    with pytest.raises(br.BlockrayError, match=r"exists from 1\.16, not in 1\.15\.2"):
        br.odds(br.World("1.15.2"), br.Charge.of("respawn_anchor", at=FEET))


def test_a_blue_skull_breaks_obsidian_but_not_what_is_immune():
    def chance(source, block):
        return br.odds(ground(block), br.Charge.of(source, at=FEET))[0, 63, 0]

    assert chance("blue_wither_skull", "obsidian") == chance("blue_wither_skull", "water") == 1
    assert (
        chance("wither_skull", "obsidian")
        == chance("blue_wither_skull", "reinforced_deepslate")
        == 0
    )


@pytest.mark.parametrize("given", [(0, 64, 0), (1, 64, 0)])
def test_a_bed_is_removed_first_and_explodes_at_its_head(given):
    world = ground("obsidian")
    world[0, 64, 0], world[1, 64, 0] = (f"red_bed[facing=west,part={p}]" for p in ("head", "foot"))
    shot = br.explode(world, br.Charge.of("bed", at=given), seed=2)
    bare = br.explode(ground("obsidian"), br.Charge((0.5, 64.5, 0.5), 5), seed=2)
    assert np.array_equal(shot.affected, bare.affected)
    assert world.count()["minecraft:red_bed"] == 2
    shot.apply()
    assert set(world.count()) == {"minecraft:obsidian", "minecraft:fire"}


@pytest.mark.parametrize(
    ("water", "damped"),
    [
        ({(0, 65, 0): 7}, True),
        ({(1, 64, 0): 0, (1, 63, 0): 0}, True),
        ({(1, 64, 0): 6}, True),
        ({(1, 64, 0): 7}, False),
        ({(1, 64, 0): 3, (1, 63, 0): 0}, False),
    ],
)
def test_water_that_would_flow_in_damps_an_anchor(water, damped):
    world = ground()
    world[0, 64, 0] = "respawn_anchor"
    for cell, level in water.items():
        world[cell] = f"water[level={level}]"
    assert (len(br.odds(world, br.Charge.of("respawn_anchor", at=FEET))) == 0) == damped


def test_a_bed_in_another_blocks_cell_says_so():
    with pytest.warns(br.BlockrayWarning, match="takes the place of the minecraft:dirt at 0 63 0"):
        br.odds(ground(), br.Charge.of("bed", at=(0, 63, 0)))


def test_a_primed_minecart_spares_rails_and_what_is_under_them():
    world = ground()
    world.fill((-9, 64, 0), (9, 64, 0), "rail")
    track = {(x, y, 0) for x in range(-9, 10) for y in (63, 64)}
    primed, crashed = (
        br.Charge.of(name, at=FEET) for name in ("primed_tnt_minecart", "tnt_minecart")
    )
    assert cell_set(br.odds(world, crashed).cells) & track
    assert not cell_set(br.odds(world, primed).cells) & track
    assert not cell_set(br.explode(world, primed).affected) & track
    assert br.odds(world, primed)[0, 62, 0] == 1


def test_tnt_that_has_used_a_portal_spares_portals():
    world, bare = ground(), ground()
    world.fill((1, 64, -2), (1, 66, 2), "nether_portal")
    charge = br.Charge.of("portal_tnt", at=FEET)
    assert np.array_equal(br.odds(world, charge).chance, br.odds(bare, charge).chance)
    assert br.odds(world, br.Charge.of("tnt", at=FEET))[1, 64, 0] == 1


def test_wind_pushes_harder_and_hurts_nothing():
    world, cow = ground("obsidian"), br.Entity("cow", (1.5, 64, 0.5))
    world[-1, 64, 0] = "barrier"
    entities = [cow, br.Entity("item", cow.at)]
    wind, plain = (
        br.explode(world, charge, roll=1, entities=entities)
        for charge in (br.Charge.of("wind_charge", at=FEET), br.Charge(FEET, 1.2))
    )
    assert wind.impacts[0].damage == 0
    assert wind.impacts[0].knockback == pytest.approx(np.multiply(plain.impacts[0].knockback, 1.22))
    assert wind.impacts[1] is None
    assert len(wind.destroyed) == 0
    assert (0, 62, 0) in cell_set(wind.affected)
    assert (-1, 64, 0) not in cell_set(wind.affected)


def test_mob_griefing_stops_mobs_only():
    world = ground()
    world.game_rules["mob_griefing"] = False
    target = [br.Entity("cow", (1.5, 64, 0.5))]
    fireball = br.explode(world, br.Charge.of("ghast_fireball", at=FEET, power=3), entities=target)
    assert len(fireball.destroyed) == len(fireball.fires) == 0 < len(fireball.affected)
    assert fireball.impacts[0].damage > 0
    assert len(br.explode(world, br.Charge.of("tnt", at=FEET)).destroyed) > 0


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: br.Charge((0, float("nan"), 0)), "finite"),
        (lambda: br.Charge((3.1e7, 0, 0)), "world border"),
        (lambda: br.Hooks(resistance={"stone": 1}), "must be a function"),
        (lambda: br.Entity("tnt", FEET, fuse=3.7), "whole number"),
        (lambda: br.Entity("pig", FEET, absorption=None), "must be a number"),
        (lambda: br.odds(br.World(), br.Charge(FEET)).chance_of_any([(1.5, 1, 0)]), "integers"),
        (lambda: br.Charge((0, 0)), "three numbers"),
        (lambda: br.Charge(FEET, -1), "from 0 to 256, not -1"),
        (lambda: br.Charge(FEET, float("nan")), "not nan"),
        (lambda: br.Charge(FEET, 1e9), "from 0 to 256"),
        (lambda: br.Charge.sphere(FEET, 1000), "from 1 to 192"),
        (lambda: br.Charge.of("creper", at=FEET), "did you mean 'creeper'"),
        (lambda: br.Charge.of("wind_burst", at=FEET, level=4), "from 1 to 3"),
        (lambda: br.Charge.of("creeper", at=FEET, face="up"), "face is for wind_charge"),
        (lambda: br.Charge.of("creeper", at=FEET, power=2, speed=3), "speed is for tnt_minecart"),
        (lambda: br.Charge.of("tnt", at=FEET, power_roll=1), "leave it out for tnt"),
        (lambda: br.Charge.of("wind_charge", at=FEET, face=["up"]), "unknown face"),
        (lambda: br.Charge(FEET).centre_in("1.7"), "1.7"),
        (lambda: br.Entity("zombi", FEET), "did you mean 'zombie'"),
        (lambda: br.Entity("player", FEET, armor="netherit"), "did you mean 'netherite'"),
        (lambda: br.Entity("player", FEET, armor="iron:protecton4"), "did you mean 'protection'"),
        (lambda: br.Entity("player", FEET, armor="iron:prot"), "needs a level"),
        (lambda: br.Entity("player", FEET, width=1e9), "from 0 to 64"),
        (lambda: br.explode(br.World(), br.Charge(FEET), seed=1.5), "integer"),
        (lambda: br.explode(br.World(), br.Charge(FEET), seed=2**63), "Java's long"),
        (lambda: br.explode(br.World(), br.Charge(FEET), seed=1, rng=br.JavaRandom(1)), "either"),
        (lambda: br.explode(br.World(), br.Charge(FEET), roll=2), "from 0 to 1"),
        (lambda: br.explode(br.World(), br.Charge(FEET), difficulty="hardd"), "mean 'hard'"),
        (lambda: br.explode(br.World(), br.Charge(FEET), entities=["cow"]), "br.Entity"),
        (lambda: br.explode(br.World(), FEET), "br.Charge"),
        (lambda: br.odds("base.litematic", br.Charge(FEET)), "open_world"),
        (
            lambda: br.damage(br.World(), br.Charge(FEET), [br.Entity("cow", FEET)] * 100_001),
            "100,000",
        ),
        (
            lambda: br.damage(br.World(), [], br.Entity("cow", FEET), at=[FEET, (0, np.inf, 0)]),
            r"at\[1\]",
        ),
    ],
)
def test_bad_input(make, message):
    with pytest.raises(br.BlockrayError, match=message):
        make()


def test_a_centre_is_given_for_a_release_by_name():
    charge = br.Charge.of("tnt", at=(0, 0, 0))
    assert charge.centre_in("1.8") == charge.centre_in(br.World("1.8").version)
    assert charge.centre_in("1.21") == pytest.approx((0, 0.06125, 0))
