"""Small worlds for explosion tests."""

import numpy as np

import blockray as br

MIXTURE = ["dirt", "glass", "stone", "oak_planks", "water", "torch", "white_wool", "obsidian"]


def ground(block="dirt", mc="26.1", reach=20):
    """Solid up to y = 63."""
    world = br.World(mc)
    world.fill((-reach, 40, -reach), (reach, 63, reach), block)
    return world


def clutter(seed, centre, mc="26.1", density=0.3):
    """Random blocks around a point, as far as the build height allows."""
    random, world = np.random.default_rng(seed), br.World(mc)
    ids = random.integers(1, len(MIXTURE) + 1, (25, 25, 25))
    ids[random.random(ids.shape) > density] = 0
    low = np.floor(centre).astype(int) - 12
    ys = np.arange(25) + low[1]
    inside = (ys >= world.height[0]) & (ys <= world.height[1])
    world.paste(ids[:, inside], ["air", *MIXTURE], (low[0], ys[inside][0], low[2]))
    world[
        np.clip(low + 12, (-(10**8), world.height[0], -(10**8)), (10**8, world.height[1], 10**8))
    ] = "air"
    return world


def cell_set(cells):
    return set(map(tuple, np.asarray(cells).tolist()))
