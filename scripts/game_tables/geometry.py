"""Shapes as tuples of boxes, in sixteenths of a block. Adding two gives their union."""

from functools import cache

import numpy as np

Box = tuple[float, float, float, float, float, float]
Shape = tuple[Box, ...]

SIDES = ("north", "east", "south", "west")
EMPTY: Shape = ()


def box(x0, y0, z0, x1, y1, z1, facing: str = "north") -> Shape:
    """A box as given for a block that faces north, turned to face another way."""
    if facing == "up":
        return ((x0, 16 - z1, y0, x1, 16 - z0, y1),)
    if facing == "down":
        return ((x0, z0, y0, x1, z1, y1),)
    for _ in range(SIDES.index(facing)):
        x0, z0, x1, z1 = 16 - z1, x0, 16 - z0, x1
    return ((x0, y0, z0, x1, y1, z1),)


def column(width: float, bottom: float, top: float) -> Shape:
    return box(8 - width / 2, bottom, 8 - width / 2, 8 + width / 2, top, 8 + width / 2)


def all_round(*corners: float) -> Shape:
    return sum((box(*corners, side) for side in SIDES), EMPTY)


def bounds(shape: Shape) -> Shape:
    """The one box around a shape."""
    if not shape:
        return EMPTY
    sides = list(zip(*shape, strict=True))
    return ((*map(min, sides[:3]), *map(max, sides[3:])),)


CUBE = column(16, 0, 16)


@cache
def in_game_order(shape: Shape) -> Shape:
    """The same solid as the boxes that the game would list, which decides ties on edges."""
    if len(shape) < 2:
        return shape
    cuts = [sorted({b[axis + end] for b in shape for end in (0, 3)}) for axis in range(3)]
    solid = np.zeros([len(axis) for axis in cuts], bool)  # with an empty last layer on each axis
    for b in shape:
        solid[tuple(slice(c.index(b[a]), c.index(b[a + 3])) for a, c in enumerate(cuts))] = True
    boxes = []
    while solid.any():
        y, x, z = np.argwhere(solid.transpose(1, 0, 2))[0]
        low, high = [x, y, z], [x + 1, y + 1, z + 1]
        for axis in (2, 0, 1):
            while solid[tuple(map(slice, low, high))].all():
                high[axis] += 1
            high[axis] -= 1
        solid[tuple(map(slice, low, high))] = False
        boxes.append(tuple(cuts[axis][end[axis]] for end in (low, high) for axis in range(3)))
    return tuple(boxes)
