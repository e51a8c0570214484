"""The ray phase and its odds, written as plainly as possible, in NumPy's float32 scalars."""

import itertools
import math

import numpy as np

import blockray as br

f32 = np.float32
ROLLS = 2**24


def steps():
    for index in itertools.product(range(16), repeat=3):
        if 0 in index or 15 in index:
            x, y, z = (float(f32(i) / f32(15) * f32(2) - f32(1)) for i in index)
            length = math.sqrt(x * x + y * y + z * z)
            yield [a / length * float(f32(0.3)) for a in (x, y, z)]


def strength(power, roll):
    return f32(power) * (f32(0.7) + f32(roll) * f32(0.6))


def samples(world, centre, step, resistances):
    """Each sample's cell and resistance (None for air), for as long as the ray may go on."""
    point = list(centre)
    while True:
        cell = x, y, z = tuple(map(math.floor, point))
        bottom, top = world.height or (-math.inf, math.inf)
        inside = bottom <= y <= top and -3e7 <= x < 3e7 and -3e7 <= z < 3e7
        if not inside and world.rules.blast.rays_end_outside_world:
            return
        if cell not in resistances:
            state = world[cell]
            resistances[cell] = None if state.is_air or not inside else state.effective_resistance
        yield cell, resistances[cell]
        point = [p + s for p, s in zip(point, step, strict=True)]


def pay(left, resistance):
    return left if resistance is None else left - (f32(resistance) + f32(0.3)) * f32(0.3)


def affected(world, centre, power, seed):
    """In the order in which they are first affected."""
    random, cells, resistances = br.JavaRandom(seed), {}, {}
    for step in steps():
        left = strength(power, random.next_float())
        for cell, resistance in samples(world, centre, step, resistances):
            left = pay(left, resistance)
            if left <= 0:
                break
            cells[cell] = None
            left -= f32(0.22500001)
    return list(cells)


def winning_rolls(power, resistances):
    """How many of the 2**24 rolls survive these samples, by bisection."""
    failing, passing = -1, ROLLS
    while passing - failing > 1:
        roll = (failing + passing) // 2
        left = strength(power, roll / ROLLS)
        for resistance in resistances[:-1]:
            left = pay(left, resistance) - f32(0.22500001)
        if pay(left, resistances[-1]) > 0:
            passing = roll
        else:
            failing = roll
    return ROLLS - passing


def chances(world, centre, power):
    """Each block's chance, and the set of those that are certain."""
    misses, certain, resistances, counted = {}, set(), {}, {}
    for step in steps():
        met, last = (), None
        left = strength(power, (ROLLS - 1) / ROLLS)
        for cell, resistance in samples(world, centre, step, resistances):
            met += (resistance,)
            left = pay(left, resistance)
            if left <= 0:
                break
            if cell != last and resistance is not None:
                if met not in counted:
                    counted[met] = winning_rolls(power, met)
                misses[cell] = misses.get(cell, 1) * (1 - counted[met] / ROLLS)
                if counted[met] == ROLLS:
                    certain.add(cell)
            left, last = left - f32(0.22500001), cell
    return {cell: 1 - miss for cell, miss in misses.items()}, certain
