import numpy as np
import pytest

import blockray as br
from tests.rays.scenes import clutter


def wall(z, mc="26.1"):
    world = br.World(mc, height=None)
    world.fill((-40, -40, z), (40, 40, z), "stone")
    return world


def test_depth_of_a_flat_wall():
    frame = br.Camera((0, 0, 0), size=(5, 3), fov=90).capture(wall(10))
    assert frame.depth.shape == frame.state.shape == frame.face.shape == (3, 5)
    assert frame.planar_depth == pytest.approx(np.full((3, 5), 10))
    assert frame.depth[0, 2] == pytest.approx(np.hypot(10, 20 / 3))
    assert frame.cell[0, 0].tolist() == [13, 6, 10]  # facing south, east is on the left
    assert np.isinf(br.Camera((0, 0, 0), 180, size=(2, 2)).capture(wall(10)).depth).all()


@pytest.mark.parametrize("mc", ["1.8.9", "1.13.2", "26.1"])
@pytest.mark.parametrize("gap", [0.05, 300])
def test_depth_does_not_depend_on_how_far_rays_go(mc, gap):
    camera = br.Camera((0.5, 0.5, -gap), size=(1, 1), far=900)
    assert camera.capture(wall(0, mc)).depth[0, 0] == pytest.approx(gap)


@pytest.mark.parametrize("span", [None, 20])
def test_what_a_pixel_sees_projects_back_to_it(span):
    camera = br.Camera((9, 12, -14), 33, 35, size=(40, 30), span=span)
    frame = camera.capture(clutter("26.1"))
    assert frame.hit.sum() > 100
    pixels = camera.project(frame.point)[..., 1::-1]
    assert pixels == pytest.approx(np.indices((30, 40)).transpose(1, 2, 0) + 0.5)


def test_the_middle_pixel_is_the_crosshair():
    start, end = br.Camera((1, 2, 3), -70, 25, size=(3, 3), far=1).rays()
    assert (end - start)[1, 1] == pytest.approx(br.look_direction(-70, 25), abs=2e-4)


def test_entities_are_seen_but_not_the_viewer():
    world = wall(10)
    world.entities.extend([br.Entity("player", (0, 0, 0)), br.Entity("zombie", (0, 0, 5))])
    frame = br.Camera((0, 1.62, 0), size=(1, 1)).capture(world, entities=True)
    assert (frame.entity[0, 0].name, frame.depth[0, 0]) == ("minecraft:zombie", pytest.approx(4.7))


@pytest.mark.parametrize(
    "bad", [{"size": (0, 5)}, {"size": (9000, 5)}, {"size": 5}, {"fov": 180}, {"pitch": np.nan}]
)
def test_refusals(bad):
    with pytest.raises(br.BlockrayError, match=r"size|width|fov|pitch"):
        br.Camera((0, 0, 0), **bad)


@pytest.mark.parametrize(
    ("wanted", "depth"), [(None, 10), (np.False_, 10), (np.True_, 4.7), ("all", 4.7)]
)
def test_each_way_to_ask_for_all_entities_or_none(wanted, depth):
    world = wall(10)
    world.entities.append(br.Entity("zombie", (0, 0, 5)))
    frame = br.Camera((0, 1, 0), size=(1, 1)).capture(world, entities=wanted)
    assert frame.depth[0, 0] == pytest.approx(depth)


@pytest.mark.parametrize("points", ["a", [1, 2]])
def test_only_points_are_projected(points):
    with pytest.raises(br.BlockrayError, match="points must"):
        br.Camera((0, 0, 0)).project(points)
