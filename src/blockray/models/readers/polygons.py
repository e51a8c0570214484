"""Faces of any shape, turned into quads."""

import numpy as np
from numpy.typing import NDArray

from blockray.models.mesh import Floats, Material, Mesh

MAX_CORNERS = 1024


def quad_corners(points: Floats) -> list[list[int]]:
    """Quads that tile a polygon, convex or not, as indices of its corners."""
    count = len(points)
    if count <= 4:
        return [[0, 1, 2, count - 1]]
    quads: list[list[int]] = []
    for a, b, c in _triangles(points):
        if quads and quads[-1][0] == a and quads[-1][2] == quads[-1][3] == b:
            quads[-1][3] = c
        else:
            quads.append([a, b, c, c])
    return quads


def _triangles(points: Floats) -> list[tuple[int, int, int]]:
    """Ear clipping, which gives a fan from the first corner if the polygon is convex."""
    points = points - points[0]
    normal = np.cross(points, np.roll(points, -1, axis=0)).sum(axis=0)
    axis = int(np.abs(normal).argmax())
    flat = points[:, (axis + 1) % 3] + 1j * np.sign(normal[axis]) * points[:, (axis + 2) % 3]
    left = list(range(len(points)))
    triangles, tip, misses = [], 1, 0
    while len(left) > 2:
        tip %= len(left)
        corners = left[tip - 1], left[tip], left[(tip + 1) % len(left)]
        # A polygon that crosses itself may have no ear; from then on any corner will do.
        if misses >= len(left) or _is_ear(flat[list(corners)], flat[left]):
            triangles.append(corners)
            misses = misses if misses >= len(left) else 0
            del left[tip]
        else:
            tip, misses = tip + 1, misses + 1
    return triangles


def _is_ear(corners: NDArray[np.complex128], others: NDArray[np.complex128]) -> bool:
    a, b, c = corners
    slack = 1e-12
    if ((b - a).conjugate() * (c - a)).imag <= slack:
        return bool(a == b or b == c)
    inside = (others != a) & (others != b) & (others != c)
    for start, end in ((a, b), (b, c), (c, a)):
        inside &= ((end - start).conjugate() * (others - start)).imag >= -slack
    return not inside.any()


class MeshBuilder:
    """Collects flat-shaded faces one at a time."""

    def __init__(self) -> None:
        self._quads: list[Floats] = []
        self._uvs: list[Floats] = []
        self._labels: list[tuple[int, int]] = []
        self._materials: dict[Material, int] = {}
        self._groups: dict[str, int] = {}

    def add(self, points: Floats, uvs: Floats, material: Material, group: str) -> None:
        label = (
            self._materials.setdefault(material, len(self._materials)),
            self._groups.setdefault(group, len(self._groups)),
        )
        for corners in quad_corners(points):
            self._quads.append(points[corners])
            self._uvs.append(uvs[corners])
            self._labels.append(label)

    def mesh(self) -> Mesh:
        quads = np.array(self._quads).reshape(-1, 4, 3)
        material_index, group_index = np.array(self._labels, np.int64).reshape(-1, 2).T
        return Mesh(
            quads,
            np.array(self._uvs).reshape(-1, 4, 2),
            np.zeros_like(quads),
            material_index,
            group_index,
            tuple(self._materials),
            tuple(self._groups),
        ).finished()
