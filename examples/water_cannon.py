"""Build a water cannon, fire it at a wall, and save the build as water_cannon.litematic."""

import blockray as br

CHARGES = [(x, 2, 0) for x in range(5)]
SHOT, SHOT_DELAY = (6, 2, 0), 22


def build() -> br.World:
    world = br.World("1.21.4")
    world.fill((-4, 0, -8), (42, 0, 8), "grass_block")
    world.fill((-1, 0, -1), (6, 2, 1), "stone_bricks")
    world.fill((0, 2, 0), (6, 2, 0), "air")
    # Water carries the charges to the front of the trough, and keeps them from breaking it.
    for x in range(6):
        world[x, 1, 0] = f"water[level={x}]"
    world[6, 1, 0] = "stone_brick_slab"  # lifts the shot above the charges, so that it rises
    for cell in (*CHARGES, SHOT):
        world[cell] = "tnt"
    world.fill((33, 1, -6), (34, 7, 6), "oak_planks")
    return world


if __name__ == "__main__":
    world = build()
    world.save("water_cannon.litematic", force=True)
    run = br.chain(world, ignite=CHARGES, later={SHOT_DELAY: [SHOT]}, seed=1, pushes=True)
    shot = run.flights[-1]
    for push in run.pushes[run.pushes["entity"] == shot.entity]:
        print(f"exposure {push['exposure']:.3f}, push {push['push'].tolist()}")
    print(f"The shot flew {shot.at[0] - shot.start[0]:.1f} blocks, and {shot.outcome}.")
    print(f"Destroyed or lit: {run.losses}")
