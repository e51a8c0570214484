"""The game's ray cast in plain Python, one cell at a time, with nothing skipped or shared."""

import itertools
import math
import sys
from typing import NamedTuple

import numpy as np

DOWN, UP, NORTH, SOUTH, WEST, EAST = range(6)
NORMALS = [(0, -1, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1), (-1, 0, 0), (1, 0, 0)]
LOW_FACE = (WEST, DOWN, NORTH)


class Hit(NamedTuple):
    face: int
    point: tuple
    inside: bool = False
    fluid: bool = False
    cell: tuple = ()


def f32(value):
    return float(np.float32(value))


def floors(point):
    return tuple(math.floor(value) for value in point)


def difference(b, a):
    return tuple(q - p for p, q in zip(a, b, strict=True))


def squared(a, b):
    x, y, z = difference(a, b)
    return x * x + y * y + z * z


def at(a, d, u):
    return tuple(p + u * q for p, q in zip(a, d, strict=True))


def shifted(box, by):
    return [value + by[index % 3] for index, value in enumerate(box)]


def walk(a, b):
    if a == b:
        return
    start, end = at(a, difference(b, a), -1e-7), at(b, difference(a, b), -1e-7)
    extent, cell = difference(end, start), list(floors(start))
    signs = [(e > 0) - (e < 0) for e in extent]
    costs = [s / e if s else sys.float_info.max for s, e in zip(signs, extent, strict=True)]
    shares = difference(start, cell)
    times = [costs[i] * (1 - shares[i] if signs[i] > 0 else shares[i]) for i in range(3)]
    yield tuple(cell), a
    while min(times) <= 1:
        axis = min((2, 1, 0), key=times.__getitem__)
        cell[axis] += signs[axis]
        times[axis] += costs[axis]
        yield tuple(cell), a


def old_walk(a, b):
    cell, goal = floors(a), floors(b)
    yield cell, a
    for _ in range(201):
        if cell == goal:
            return
        d = difference(b, a)
        planes = {i: cell[i] + (goal[i] > cell[i]) for i in (2, 1, 0) if cell[i] != goal[i]}
        shares = {i: (plane - a[i]) / d[i] or -1e-4 for i, plane in planes.items()}
        axis = min(shares, key=shares.get)
        a = tuple(float(planes[i]) if i == axis else at(a, d, shares[axis])[i] for i in range(3))
        cell = tuple(math.floor(a[i]) - (i == axis and goal[i] < cell[i]) for i in range(3))
        yield cell, a


def nearest_face(d):
    dots = [sum(f32(v) * n for v, n in zip(d, normal, strict=True)) for normal in NORMALS]
    return dots.index(max(dots)) if max(dots) > 0 else NORTH


def enter(boxes, a, b):
    d, best, face = difference(b, a), 1.0, None
    for box, axis in itertools.product(boxes, range(3)):
        if abs(d[axis]) > 1e-7:
            u = (box[axis if d[axis] > 0 else axis + 3] - a[axis]) / d[axis]
            p = at(a, d, u)
            others = [i for i in range(3) if i != axis]
            if 0 < u < best and all(box[i] - 1e-7 < p[i] < box[i + 3] + 1e-7 for i in others):
                best, face = u, LOW_FACE[axis] + (d[axis] < 0)
    return None if face is None else Hit(face, at(a, d, best))


def clip(boxes, cell, a, b, turned):
    if squared(b, a) < 1e-7:
        return None
    d = difference(b, a)
    probe = at(a, d, 0.001)
    local = difference(probe, cell)
    if any(all(box[i] <= local[i] < box[i + 3] for i in range(3)) for box in boxes):
        return Hit(nearest_face(d) ^ turned, probe, inside=True)
    return enter([shifted(box, cell) for box in boxes], a, b)


def touch(box, a, b):
    d, found = difference(b, a), []
    for axis, side in itertools.product(range(3), (0, 1)):
        if d[axis] * d[axis] >= f32(1e-7):
            u = (box[axis + 3 * side] - a[axis]) / d[axis]
            p = at(a, d, u)
            if 0 <= u <= 1 and all(box[i] <= p[i] <= box[i + 3] for i in range(3) if i != axis):
                found.append(Hit(LOW_FACE[axis] + side, p))
    return min(found, key=lambda hit: squared(hit.point, a), default=None)


def old_clip(boxes, cell, a, b):
    hits = [touch(box, difference(a, cell), difference(b, cell)) for box in boxes]
    hits = [hit._replace(point=tuple(shifted(hit.point, cell))) for hit in hits if hit]
    return max(hits, key=lambda hit: squared(hit.point, b), default=None)


def offset(x, z, limit):
    mixed = (x * 3129871 ^ z * 116129781) & 0xFFFFFFFF
    seed = (mixed * mixed * 42317861 + mixed * 11) >> 16
    dx, dz = ((f32((seed >> bit & 15) / 15) - 0.5) * 0.5 for bit in (0, 8))
    return max(-limit, min(dx, limit)), 0.0, max(-limit, min(dz, limit))


def block_boxes(state, cell, shapes):
    boxes = getattr(state, shapes).tolist()
    if state.offset and getattr(state.offset, f"moves_{shapes}"):
        return [shifted(box, offset(cell[0], cell[2], state.offset.max_h)) for box in boxes]
    return boxes


def octants(boxes):
    cubes = [
        shifted([0, 0, 0, 0.5, 0.5, 0.5], [n >> i & 1 and 0.5 for i in range(3)]) for n in range(8)
    ]
    return [
        cube
        for cube in cubes
        if any(all(box[i] <= cube[i] < box[i + 3] for i in range(3)) for box in boxes)
    ]


def fluid_boxes(world, cell, fluids, full):
    x, y, z = cell
    fluid, above = world[cell].fluid, world[x, y + 1, z].fluid
    if not fluid or fluids == "none" or (fluids == "source" and not fluid.is_source):
        return []
    covered = above and above.kind == fluid.kind
    return [[0, 0, 0, 1, 1 if covered or full else f32(fluid.amount / 9), 1]]


def cast(world, a, b, shapes="outline", fluids="none"):
    """A Hit, or None."""
    release = tuple(int(part) for part in world.version.name.split("."))
    for cell, moved in (walk if release >= (1, 14) else old_walk)(a, b):
        state = world[cell]
        if state.is_air:
            continue
        boxes = block_boxes(state, cell, shapes)
        wet = fluid_boxes(world, cell, fluids, full=release < (1, 13))
        if release < (1, 13):
            start, boxes = moved, octants(boxes) if state.name.endswith("_stairs") else boxes
            block, extra, fluid = (
                old_clip(boxes, cell, moved, b),
                None,
                old_clip(wet, cell, moved, b),
            )
        else:
            start, three = a, (boxes, state.interaction.tolist(), wet)
            block, extra, fluid = (clip(each, cell, a, b, release >= (1, 14)) for each in three)
        if block and extra and squared(extra.point, a) < squared(block.point, a):
            block = block._replace(face=extra.face)
        hits = [hit for hit in (block, fluid and fluid._replace(fluid=True)) if hit]
        if hits:
            return min(hits, key=lambda hit: squared(hit.point, start))._replace(cell=cell)
    return None
