"""A blast chamber that is safe for every roll, and the one block that would undo it.

Writes chamber.litematic and flawed.litematic in the current folder.
"""

import blockray as br

# A minecart that crashes at a quarter of a block a tick, on its strongest draw: power 4.375.
CHARGE = br.Charge.of("tnt_minecart", at=(7.5, 2, 7.5), speed=0.25, power_roll=1)
FLAW = (0, 3, 6)


def chamber():
    world = br.World("1.21.4", height=None)
    world.fill((0, 0, 0), (14, 4, 14), "stone_bricks")
    world.fill((1, 1, 1), (13, 4, 13), "air")
    world.fill((1, 1, 1), (13, 1, 13), "water")  # carries the drops, and shields the floor
    world[7, 1, 7] = "obsidian"
    for x, z in ((6, 7), (8, 7), (7, 6), (7, 8)):
        world.fill((x, 2, z), (x, 3, z), "oak_log")
    return world


def flawed_chamber():
    world = chamber()
    world[FLAW] = "cyan_glazed_terracotta"
    return world


if __name__ == "__main__":
    for name, world in (("chamber", chamber()), ("flawed", flawed_chamber())):
        result = br.check(world, CHARGE, feed="*_log", every=2)
        lasts = "for ever" if result.safe else f"{result.mean_time_to_failure:,.0f} s on average"
        print(f"{name} is {result.verdict}, and lasts {lasts}")
        world.save(f"{name}.litematic", force=True)
