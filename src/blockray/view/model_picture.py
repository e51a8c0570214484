"""A model's pieces or hitboxes as a picture, and how its materials look in any view."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from blockray.errors import FileError, LimitError, warn
from blockray.models.fitting import Hitboxes
from blockray.models.mesh import Floats, Material, Mesh, join
from blockray.models.splitting import Pieces
from blockray.models.textures import picture
from blockray.view.colours import Rgb, rgb
from blockray.view.framing import framed
from blockray.view.shading import BACKDROP, gradient

MAX_TEXTURE_SIDE = 2048
MAX_PICTURED_QUADS = 50_000
FRONT_YAW = 32.0  # from the north-east, since models face north
HITBOX: Rgb = rgb("5ce1ff")

_PITCH = 28.0
_CLAY = 0.72, 0.74, 0.78  # for what has neither texture nor colour
_SMOOTHING = 2
_COPLANAR = 1e-6  # of faces this close, the first drawn stays


def texels_of(material: Material) -> NDArray[np.uint8]:
    """Its texture times its colour, as (height, width, 4)."""
    try:
        image = picture(material)
    except FileError as error:
        warn(f"{error}; it is left plain")
        image = None
    colour = _CLAY if image is None and material.color == (1, 1, 1) else material.color
    image = image or Image.new("RGBA", (1, 1), "white")
    image.thumbnail((MAX_TEXTURE_SIDE, MAX_TEXTURE_SIDE))
    texels = np.array(image)
    texels[..., :3] = texels[..., :3] * np.clip(colour, 0, 1)
    return texels


def shades(normals: Floats, material: Material) -> Floats:
    """From 0 to 1 for (..., 3) normals: a shade for each axis, blended."""
    x, y, z = np.moveaxis(normals, -1, 0)
    blended: Floats = 0.68 * x * x + 0.85 * z * z + np.where(y > 0, 1, 0.55) * y * y
    return blended if material.shade else np.ones_like(blended)


def pieces_apart(pieces: Pieces, spacing: float) -> Mesh:
    """As one mesh, with `spacing` blocks from each cell to the next."""
    return join(
        [each.transformed(np.eye(3), np.multiply(cell, spacing)) for cell, each in pieces.items()]
    )


def boxes_apart(hitboxes: Hitboxes, spacing: float) -> Floats:
    placed = [boxes + np.tile(cell, 2) * spacing for cell, boxes in hitboxes.items()]
    return np.vstack([np.empty((0, 6)), *placed])


def mesh_picture(mesh: Mesh, size: tuple[int, int]) -> Image.Image:
    """With parallel rays, from the front."""
    if not 0 < len(mesh) <= MAX_PICTURED_QUADS:
        raise LimitError(f"a picture shows 1 to {MAX_PICTURED_QUADS:,} quads, not {len(mesh):,}")
    width, height = size[0] * _SMOOTHING, size[1] * _SMOOTHING
    points = mesh.quads.reshape(-1, 3)
    camera = framed(points, (width, height), FRONT_YAW, _PITCH)
    corners = np.concatenate([camera.project(points).reshape(-1, 4, 3), mesh.uvs], axis=2)
    pixels = gradient(BACKDROP, np.linspace(0, 1, height))[:, None].repeat(width, axis=1)
    depths = np.full((height, width), np.inf)
    for index in np.unique(mesh.material_index):
        material, chosen = mesh.materials[index], mesh.material_index == index
        texels, light = texels_of(material), shades(mesh.normals[chosen], material).mean(axis=1)
        for quad, shade in zip(corners[chosen], light, strict=True):
            for triangle in (quad[:3], quad[[0, 2, 3]]):
                _fill(triangle, texels, shade, pixels, depths)
    return Image.fromarray(pixels.astype(np.uint8)).reduce(_SMOOTHING)


def _fill(
    corners: Floats,
    texels: NDArray[np.uint8],
    shade: float,
    pixels: NDArray[np.float32],
    depths: Floats,
) -> None:
    """A triangle whose corners are x, y, depth, u and v."""
    edges = corners[1:] - corners[0]
    if abs(np.linalg.det(edges[:, :2])) < 1e-9:
        return
    (left, top), (right, bottom) = (ends(corners[:, :2], axis=0) for ends in (np.min, np.max))
    rows, columns = np.mgrid[int(top) : int(bottom) + 1, int(left) : int(right) + 1].reshape(2, -1)
    weights = (np.c_[columns, rows] + 0.5 - corners[0, :2]) @ np.linalg.inv(edges[:, :2])
    depth, u, v = (corners[0, 2:] + weights @ edges[:, 2:]).T
    height, width, _ = texels.shape
    texel = texels[
        np.floor(v * height).astype(int) % height, np.floor(u * width).astype(int) % width
    ]
    inside = (weights >= 0).all(axis=1) & (weights.sum(axis=1) <= 1)
    seen = inside & (depth < depths[rows, columns] - _COPLANAR) & (texel[:, 3] > 127)
    place = rows[seen], columns[seen]
    pixels[place], depths[place] = texel[seen, :3] * shade, depth[seen]
