"""Against vectors computed on a JVM, and a brute-force test that shares nothing with a walk."""

import csv

import numpy as np
import pytest

import blockray as br
from blockray.game.registry import registry
from tests.rays import reference


def columns(path):
    with path.open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    return {name: np.array([float(row[name]) for row in rows]) for name in rows[0]}


@pytest.mark.parametrize(
    ("mc", "formula"),
    [("1.8.9", "1_8"), ("1.13.2", "1_13"), ("1.21.4", "1_13"), ("1.21.11", "1_21_11")],
)
def test_look_vectors(outside_data, mc, formula):
    table = columns(outside_data / "blocks" / "look-vectors.csv")
    expected = np.stack([table[f"{axis}_{formula}"] for axis in "xyz"], axis=1)
    assert br.look_direction(table["yaw"], table["pitch"], mc).tobytes() == expected.tobytes()


@pytest.mark.parametrize("mc", ["1.8.9", "1.20.1", "26.1"])
def test_look_is_near_true_trigonometry(mc):
    yaw, pitch = np.random.default_rng(0).uniform((-720, -90), (720, 90), (500, 2)).T
    turn, tilt = np.radians([yaw, pitch])
    true = np.stack([-np.sin(turn) * np.cos(tilt), -np.sin(tilt), np.cos(turn) * np.cos(tilt)], 1)
    assert 1e-5 < np.abs(br.look_direction(yaw, pitch, mc) - true).max() < 2e-4


@pytest.mark.parametrize(
    ("yaw", "pitch", "cause"),
    [
        ([0, np.nan], 0, "index 1"),
        (0, 1e30, "pitch"),
        ([1, 2], [1, 2, 3], "shape"),
        ("n", 0, "yaw"),
    ],
)
def test_bad_angles(yaw, pitch, cause):
    with pytest.raises(br.BlockrayError, match=cause):
        br.look_direction(yaw, pitch)


@pytest.mark.parametrize(
    ("block", "suffix"), [("poppy", ""), ("bamboo", ""), ("pointed_dripstone", "_dripstone")]
)
def test_rays_meet_shapes_at_their_offsets(outside_data, block, suffix):
    table = columns(outside_data / "blocks" / "offset-vectors.csv")
    cells = np.stack([table["x"], np.arange(len(table["x"])), table["z"]], axis=1)
    world = br.World("26.1", height=None)
    world.set_cells(cells.astype(int), block)
    corner = br.block(block, "26.1").outline[0, :3]
    offsets = np.stack([table["dx" + suffix], 0 * table["x"], table["dz" + suffix]], axis=1)
    inner = cells + offsets + corner + 0.1
    for axis in (0, 2):
        starts, ends = inner.copy(), inner.copy()
        starts[:, axis], ends[:, axis] = cells[:, axis] - 1, cells[:, axis] + 3
        expected = (corner + offsets + cells)[:, axis]
        assert np.array_equal(br.cast(world, starts, ends).point[:, axis], expected)


def assert_agrees_with_brute_force(world, cells, shapes, rays_each=6):
    """Rays from one side of each cell to another, against all of its boxes by the slab method."""
    rng = np.random.default_rng(0)
    size = len(cells), rays_each
    local = rng.uniform(0.01, 0.99, (2, *size, 3))
    axis, side = np.eye(3, dtype=bool)[rng.integers(0, 3, size)], rng.integers(0, 2, (*size, 1))
    local[0] = np.where(axis, np.where(side, 0.9995, 0.0005), local[0])
    local[1] = np.where(axis, np.where(side, 0.0005, 0.9995), local[1])
    hits = br.cast(world, *(local + cells[:, None]), shapes)
    entered = 0
    for row, cell in enumerate(cells.tolist()):
        state = world[cell]
        boxes = np.reshape(reference.block_boxes(state, cell, shapes), (-1, 1, 2, 3))
        start, extent = local[0, row], local[1, row] - local[0, row]
        shares = (boxes - start[:, None]) / extent[:, None]
        enters, leaves = shares.min(axis=2).max(axis=2), shares.max(axis=2).min(axis=2)
        inside = ((enters <= 0.001) & (leaves > 0.001)).any(axis=0)
        first = np.where((enters > 0) & (enters < leaves), enters, 1).min(axis=0, initial=1)
        expected = start + np.where(inside, 0.001, first)[:, None] * extent
        assert np.array_equal(hits.hit[row], inside | (first < 1)), state
        assert np.abs(hits.point[row] - cell - expected).max() < 1e-9, state
        entered += np.count_nonzero(~inside & (first < 1))
    assert entered > 0.1 * hits.hit.size


@pytest.mark.parametrize("shapes", ["outline", "collision"])
def test_every_state_of_a_real_file(outside_data, shapes):
    world = br.open_world(outside_data / "worlds" / "all-states-1.20.2.schem")
    ids = world.ids_in(*world.bounds)
    _, firsts = np.unique(ids, return_index=True)
    assert len(firsts) == 24_276
    cells = np.transpose(np.unravel_index(firsts, ids.shape)) + world.bounds[0]
    assert_agrees_with_brute_force(world, cells, shapes)


def test_a_state_of_every_block():
    states = [registry("26.2").states(name)[-1] for name in registry("26.2").names]
    world = br.World.from_array(np.arange(len(states))[:, None, None], states, mc="26.2")
    assert_agrees_with_brute_force(world, np.outer(range(len(states)), (1, 0, 0)), "outline")
