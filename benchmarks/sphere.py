"""How the gap-free blast grows with its radius, half buried in dirt. Peak memory needs POSIX."""

import resource
import sys

import blockray as br
from benchmarks.harness import Figure, best_times

RADII = 32, 64, 128


def measure(_inputs):
    world = br.World(height=None)
    world.fill((-144, -144, -144), (143, -1, 143), "dirt")
    for name, job in (("explode", br.explode), ("odds", br.odds)):
        charges = {radius: br.Charge.sphere((0.5, 0.5, 0.5), radius) for radius in RADII}
        times = best_times({r: lambda c=c, job=job: job(world, c) for r, c in charges.items()}, 2)
        detail = ", ".join(f"{times[radius]:.2f}" for radius in RADII) + f" s at radius {RADII}"
        growth = times[RADII[-1]] / times[RADII[0]] / (RADII[-1] / RADII[0]) ** 3
        yield Figure(f"{name}: time per volume, 128 / 32", growth, None, 1, detail)
    world.fill((-144, -144, -144), (143, 143, 143), "torch")  # the most cells that can break
    shot = br.explode(world, charges[128])
    shot.apply()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        2**30 if sys.platform == "darwin" else 2**20
    )
    yield Figure("peak memory in GB, apply included", peak, at_most=2)
