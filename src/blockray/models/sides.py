"""The six sides of a box, and how the game lays a texture on each."""

import numpy as np
from numpy.typing import ArrayLike

from blockray.game.faces import FACES, NORMALS
from blockray.models.mesh import Floats, Integers

# Seen from outside: top left, bottom left, bottom right, top right.
CORNERS: dict[str, Integers] = {
    "down": np.array([(0, 0, 1), (0, 0, 0), (1, 0, 0), (1, 0, 1)]),
    "up": np.array([(0, 1, 0), (0, 1, 1), (1, 1, 1), (1, 1, 0)]),
    "north": np.array([(1, 1, 0), (1, 0, 0), (0, 0, 0), (0, 1, 0)]),
    "south": np.array([(0, 1, 1), (0, 0, 1), (1, 0, 1), (1, 1, 1)]),
    "west": np.array([(0, 1, 0), (0, 0, 0), (0, 0, 1), (0, 1, 1)]),
    "east": np.array([(1, 1, 1), (1, 0, 1), (1, 0, 0), (1, 1, 0)]),
}
# Which way U and V run.
_AXES = {side: corners[[3, 1]] - corners[0] for side, corners in CORNERS.items()}


def side_facing(normal: ArrayLike) -> str:
    return FACES[int(np.argmax(NORMALS @ np.asarray(normal)))]


def side_corners(side: str, low: Floats, high: Floats) -> Floats:
    return np.where(CORNERS[side], high, low)


def box_quads(boxes: Floats) -> Floats:
    """The (6 N, 4, 3) sides of (N, 6) boxes."""
    corners = np.array(list(CORNERS.values()))
    return np.where(corners, boxes[:, None, None, 3:], boxes[:, None, None, :3]).reshape(-1, 4, 3)


def rectangle_uvs(rectangle: ArrayLike, turns: int = 0) -> Floats:
    """The corners' UVs for (u1, v1, u2, v2), with the texture turned clockwise."""
    corners = np.array([(0, 1), (0, 3), (2, 3), (2, 1)])[(np.arange(4) + turns) % 4]
    return np.take(np.asarray(rectangle, dtype=np.float64), corners)


def projected_uvs(side: str, points: Floats) -> Floats:
    """The UVs of a face that gives none: its place on that side of the block."""
    uvs: Floats = (points - CORNERS[side][0]) @ _AXES[side].T
    return uvs


def locked_uvs(side: str, uvs: Floats, turn: Integers) -> Floats:
    """UVs with which the texture keeps its place in the world while the model turns."""
    points = CORNERS[side][0] + uvs @ _AXES[side]
    turned_side = side_facing(turn @ NORMALS[FACES.index(side)])
    return projected_uvs(turned_side, (points - 0.5) @ turn.T + 0.5)
