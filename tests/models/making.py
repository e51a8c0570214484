"""Models made on the spot, and plain measurements of them."""

import json
from pathlib import Path

import numpy as np
from PIL import Image

from blockray.models.mesh import Mesh
from blockray.models.model import Model

OVEN = Path(__file__).parents[2] / "examples" / "oven" / "assets" / "example"
OVEN_STATES = OVEN / "blockstates" / "oven.json"
SIDES = ("west", "east", "down", "up", "north", "south")
_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


def box(low, high, without=()):
    corners = np.array([np.where(bits, high, low) for bits in np.ndindex(2, 2, 2)], float)
    return [corners[list(f)] for side, f in zip(SIDES, _FACES, strict=True) if side not in without]


def model_of(quads, uvs=None, **fields):
    return Model(Mesh.of(quads, uvs), **fields)


def element(low, high, texture="#all", **more):
    return {"from": low, "to": high, "faces": {s: {"texture": texture} for s in SIDES}, **more}


def write(folder, files):
    """Text, JSON, or None for a small picture. Returns the first file's path."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            Image.new("RGB", (2, 2), (200, 10, 30)).save(path)
        else:
            text = content if isinstance(content, str) else json.dumps(content, indent=1)
            path.write_bytes(text.encode())
    return folder / next(iter(files))


def triangles(values):
    return np.concatenate([values[:, [0, 1, 2]], values[:, [0, 2, 3]]])


def vector_areas(quads):
    a, b, c = triangles(quads).transpose(1, 0, 2)
    return np.cross(b - a, c - a) / 2


def extent(quads):
    return [*quads.min(axis=(0, 1)).round(6).tolist(), *quads.max(axis=(0, 1)).round(6).tolist()]


def moments(*meshes):
    """Integrals of the products of position, UV and facing: equal only for like surfaces."""
    total = 0
    for mesh in meshes:
        normals = vector_areas(mesh.quads)
        areas = np.linalg.norm(normals, axis=1)
        facing = normals / np.maximum(areas, 1e-300)[:, None]
        constant = np.column_stack([np.ones(len(areas)), facing])[:, None].repeat(3, axis=1)
        corners = np.concatenate([constant, triangles(mesh.quads), triangles(mesh.uvs)], axis=2)
        middles = (corners + np.roll(corners, 1, axis=1)) / 2  # exact for quadratics
        total = total + np.einsum("t,tki,tkj->ij", areas / 3, middles, middles)
    return total


def in_place(pieces):
    return [piece.transformed(np.eye(3), cell) for cell, piece in pieces.items()]


def painted(boxes, low=0, high=16):
    """Voxels of (N, 6) boxes in blocks."""
    solid = np.zeros((high - low,) * 3, bool)
    for x0, y0, z0, x1, y1, z1 in np.rint(np.asarray(boxes) * 16 - low).astype(int):
        solid[x0:x1, y0:y1, z0:z1] = True
    return solid


def furthest_from_boxes(quads, boxes, seed=0):
    """How far the surface strays from its boxes, at every corner and at random points."""
    corners = triangles(quads)[np.linalg.norm(vector_areas(quads), axis=1) > 1e-12]
    weights = np.vstack([np.eye(3), np.random.default_rng(seed).dirichlet((1, 1, 1), 24)])
    points = (weights @ corners).reshape(-1, 1, 3)
    gaps = np.maximum(np.maximum(boxes[:, :3] - points, points - boxes[:, 3:]), 0)
    return np.linalg.norm(gaps, axis=2).min(axis=1, initial=np.inf).max(initial=0)
