"""The game's rules, each on a scene small enough to work out on paper."""

import numpy as np
import pytest

import blockray as br
from blockray.game.faces import FACES


def world_with(block, mc="26.1", at=(0, 0, 0)):
    world = br.World(mc, height=None)
    world[at] = block
    return world


def height_met(world, x=0.5, z=0.5, **options):
    hit = br.cast(world, (x, 3, z), (x, -1, z), **options)
    return hit.point[1] if hit.hit else None


def test_a_miss_reports_the_end():
    miss = br.cast(world_with("stone"), (0.5, 2, 0.5), (3.5, 6, 0.5))
    assert (miss.hit, miss.face, miss.distance, miss.block, miss.entity) == (0, -1, 5, None, None)
    assert (miss.cell.tolist(), miss.point.tolist()) == ([3, 6, 0], [3.5, 6, 0.5])


def test_a_ray_that_ends_on_a_face_misses():
    ends = [(0, 0.5, 0.5), (1e-9, 0.5, 0.5)]
    assert br.cast(world_with("stone"), (-2, 0.5, 0.5), ends).hit.tolist() == [False, True]


@pytest.mark.parametrize(("mc", "face"), [("1.13.2", "east"), ("1.14.4", "west")])
def test_the_probe_is_a_thousandth_of_the_whole_ray(mc, face):
    hit = br.cast(world_with("stone", mc), (-0.5, 0.5, 0.5), (999.5, 0.5, 0.5))
    assert (hit.inside, hit.point[0], FACES[hit.face]) == (True, 0.5, face)


def test_an_old_ray_from_inside_hits_the_far_face():
    hit = br.cast(world_with("stone", "1.8.9"), (0.5, 0.5, 0.5), (4.5, 0.5, 0.5))
    assert (hit.point[0], FACES[hit.face]) == (1, "east")


@pytest.mark.parametrize(
    ("mc", "x", "hit"), [("1.13.2", 201, 1), ("1.13.2", 202, 0), ("1.14", 202, 1)]
)
def test_the_older_walk_gives_up_after_201_steps(mc, x, hit):
    assert br.cast(world_with("stone", mc, (x, 0, 0)), (0.5,) * 3, (300, 0.5, 0.5)).hit == hit


def test_in_a_tie_z_beats_y_and_y_beats_x():
    world = br.World(height=None)
    for cell in [(1, 0, 0), (0, 1, 1), (0, 0, 1)]:
        world[cell] = "stone"
        hit = br.cast(world, (0.5, 0.5, 0.5), (2.5, 2.5, 2.5))
        assert hit.cell.tolist() == ([2, 2, 2] if cell == (1, 0, 0) else list(cell))


def test_a_cauldron_gives_the_face_of_its_opening():
    hit = br.cast(world_with("cauldron"), (0.2, 1.2, 0.5), (1.2, 0.2, 0.5))
    assert (hit.point[0], FACES[hit.face]) == (pytest.approx(14 / 16), "up")


def test_fluids():
    world = world_with("water")
    assert height_met(world) is None
    assert height_met(world, fluids="source") == pytest.approx(8 / 9)
    world[0, 0, 0] = "lava[level=5]"
    assert height_met(world, fluids="source") is None
    assert height_met(world, fluids="any") == pytest.approx(3 / 9)
    level = (-1, 0.95, 0.5), (2, 0.95, 0.5)
    for above, hit in [("water", False), ("lava", True)]:
        world[0, 1, 0] = above
        assert br.cast(world, *level, fluids="any").hit == hit


def test_bullets_pass_what_a_player_walks_through():
    world = world_with("glass")
    world[0, 1, 0], world[0, 2, 0] = "cobweb", "oak_sign"
    assert br.cast(world, (0.5, 4, 0.5), (0.5, -1, 0.5)).cell[1] == 2
    assert height_met(world, through="bullet") == 1
    assert height_met(world, through="oak_sign") == 2
    for both in (["bullet", "*glass"], "glass, bullet", ["bullet", br.block("glass")]):
        assert height_met(world, through=both) is None


@pytest.mark.parametrize(
    ("block", "caster", "height"),
    [
        ("scaffolding", None, 1),
        ("scaffolding", br.Entity("player", (0, 1, 0)), 1),
        ("scaffolding", br.Entity("player", (0, 1, 0), pose="sneaking"), None),
        ("scaffolding[bottom=true,distance=2]", br.Entity("pig", (0, 0, 0)), 0.125),
        ("scaffolding[bottom=true,distance=2]", br.Entity("pig", (0, -0.1, 0)), None),
        ("scaffolding[bottom=true,distance=0]", br.Entity("pig", (0, 0, 0)), None),
        ("powder_snow", None, None),
        ("powder_snow", br.Entity("falling_block", (0, -5, 0)), 1),
        ("powder_snow", br.Entity("rabbit", (0, 1, 0)), 1),
        ("powder_snow", br.Entity("player", (0, 1, 0), armor="leather_boots"), 1),
        ("powder_snow", br.Entity("player", (0, 0.5, 0), armor="leather_boots"), None),
        ("powder_snow", br.Entity("pig", (0, 1, 0), nbt={"fall_distance": 3.0}), 0.9),
    ],
)
def test_collision_that_depends_on_the_entity(block, caster, height):
    met = height_met(world_with(block), shapes="collision", caster=caster)
    assert met == (height and pytest.approx(height))


def test_custom_blocks_and_edits_show_in_the_next_cast():
    world = world_with("stone")
    assert height_met(world) == 1
    world.define(br.CustomBlock("mod:mat", outline=[(0, 0, 0, 1, 0.25, 1)], collision="empty"))
    world[0, 0, 0] = "mod:mat"
    before = br.cast(world, (0.5, 3, 0.5), (0.5, -1, 0.5))
    assert (before.point[1], height_met(world, shapes="collision")) == (0.25, None)
    world[0, 0, 0], world[0, 0, 500] = "air", "stone"
    assert (height_met(world), height_met(world, z=500.5)) == (None, 1)
    assert before.block.name == "mod:mat"


def test_what_surrounds_a_world_stops_rays():
    world = br.World(height=None, surround="stone")
    world.fill((0, 0, 0), (31, 15, 15), "air")
    assert br.cast(world, (1, 1.5, 1.5), (99, 1.5, 1.5)).cell[0] == 32


def test_line_of_sight_looks_past_plants_but_not_glass():
    world = world_with("tall_grass")
    world[0, 0, 1] = "glass"
    starts = np.array([(-2, 0.5, 0.5), (-2, 0.5, 1.5)])
    ends = starts + np.array([5, 0, 0])
    assert br.line_of_sight(world, starts, ends).tolist() == [True, False]
    assert br.line_of_sight(world, starts, ends, "outline", through="glass").tolist() == [0, 1]


# Faults that users of other ray casters have reported.


@pytest.mark.parametrize(("block", "top"), [("lever[face=floor]", 6 / 16), ("wheat[age=3]", 0.5)])
def test_blocks_without_collision_can_be_selected(block, top):
    assert height_met(world_with(block)) == top
    assert height_met(world_with(block), shapes="collision") is None


def test_the_cell_of_the_start_is_tested():
    assert br.cast(world_with("stone_slab"), (0.5, 0.9, 0.5), (0.5, -3, 0.5)).point[1] == 0.5


@pytest.mark.parametrize("mc", ["1.8.9", "1.13.2", "26.1"])
def test_rays_along_each_axis(mc):
    outwards = np.array([(0, -1, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1), (-1, 0, 0), (1, 0, 0)])
    hits = br.cast(world_with("stone", mc), 0.5 + 40 * outwards, 0.5 - 24 * outwards)
    assert hits.face.tolist() == [0, 1, 2, 3, 4, 5]
    assert hits.distance == pytest.approx([39.5] * 6)


def test_a_flower_is_displaced_by_its_own_position():
    for z, north_side in [(0, 5 / 16 - 0.25), (1, 5 / 16 + 1 / 12)]:
        hit = br.cast(world_with("poppy", at=(0, 0, z)), (0.25, 0.3, -2), (0.25, 0.3, 4))
        assert hit.point[2] - z == pytest.approx(north_side)


def test_an_overhang_is_hit_only_by_way_of_its_own_cell():
    starts, ends = [(-1, 1.25, 0.5), (0, 1.6, 0.5)], [(2, 1.25, 0.5), (1, 0.6, 0.5)]
    hits = br.cast(world_with("oak_fence"), starts, ends, "collision")
    assert hits.hit.tolist() == [False, True]
    assert hits.point[1] == pytest.approx((0.375, 1.225, 0.5))


def test_slabs_stairs_and_snow_are_not_cubes():
    assert height_met(world_with("oak_slab")) == 0.5
    assert height_met(world_with("snow[layers=3]")) == 0.375
    stairs = world_with("oak_stairs[facing=east]")
    assert (height_met(stairs, x=0.25), height_met(stairs, x=0.75)) == (0.5, 1)


def test_no_ray_slips_between_cubes_at_an_edge_or_a_corner():
    floor = br.World.from_array(np.ones((9, 1, 9), int), ["air", "stone"])
    aims = np.array([(x / 2, 1, z / 2) for x in range(6, 13) for z in range(6, 13)])[:, None]
    slopes = np.array([(x, -1, z) for x in (-1, -0.5, 0, 1) for z in (-1, 0, 1 / 3, 1)])
    hits = br.cast(floor, aims - 3 * slopes, aims + 3 * slopes)
    assert hits.hit.all()
    assert np.abs(hits.point - aims).max() < 1e-12
