"""Worlds and rays that are hard on a traversal."""

import numpy as np

import blockray as br
from blockray.game.registry import registry
from tests.rays import reference

AWKWARD = """stone oak_stairs stone_slab oak_fence cobblestone_wall hopper cauldron composter lever
    scaffolding lectern piston_head poppy bamboo pointed_dripstone water water lava kelp snow torch
    glass_pane anvil pitcher_crop redstone_wire powder_snow""".split()  # noqa: SIM905


def clutter(mc, origin=(0, 0, 0), size=12, share=0.3, seed=0):
    """Random states of blocks with awkward shapes, in a cube centred on `origin`."""
    rng, blocks = np.random.default_rng(seed), registry(mc)
    families = [blocks.states(name) for name in AWKWARD if f"minecraft:{name}" in blocks.names]
    palette = ["air"] + [states[rng.integers(len(states))] for states in families * 8]
    ids = rng.integers(1, len(palette), (size,) * 3) * (rng.random((size,) * 3) < share)
    return br.World.from_array(ids, palette, mc=mc, origin=np.subtract(origin, size // 2))


def awkward_rays(count, origin=(0, 0, 0), reach=8, seed=0):
    """Starts and ends: in general position, on cell and shape edges, and a hair away from them."""
    rng = np.random.default_rng(seed)
    points = rng.uniform(-reach, reach, (2, count, 3))
    lattice = rng.choice([0, 1, 1, 2, 16], (count, 1))
    points = np.where(lattice, np.round(points * lattice) / np.maximum(lattice, 1), points)
    hairs = rng.choice([0, 1e-7, -1e-7, 1e-9, 2e-7, -1e-15], points.shape)
    starts, ends = points + hairs * (rng.random((count, 1)) < 0.2)
    kind = rng.integers(0, 8, (count, 1))
    diagonal = rng.integers(-1, 2, (count, 3)) * rng.integers(1, reach, (count, 1))
    ends = np.where(kind == 0, starts + diagonal, ends)
    ends = np.where((kind == 1) & (rng.random((count, 3)) < 0.5), starts, ends)
    short = 10.0 ** rng.uniform(-5, -0.5, (count, 1))
    ends = np.where(kind == 2, starts + (ends - starts) * short, ends)
    return starts + origin, ends + origin


def assert_matches_reference(world, starts, ends, **modes):
    hits = br.cast(world, starts, ends, **modes)
    for ray, (a, b) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
        a, b = tuple(a), tuple(b)
        expected = reference.cast(world, a, b, **modes)
        assert hits.hit[ray] == (expected is not None), (a, b)
        assert hits.block[ray] == (expected and world[expected.cell]), (a, b)
        expected = expected or reference.Hit(-1, b, cell=reference.floors(b))
        flags = hits.inside[ray], hits.fluid[ray]
        found = hits.face[ray], tuple(hits.point[ray]), *flags, tuple(hits.cell[ray])
        assert found == expected, (a, b)
        assert hits.distance[ray] == np.sqrt(reference.squared(expected.point, a))
    return hits
