"""Draws the oven and its textures into `assets/`, in place of a modelling program."""

import json
from pathlib import Path

import numpy as np
from PIL import Image

SIDES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
SIZE = 64  # a texture covers four blocks


def box(low, high):
    """Six faces, from two corners in sixteenths."""
    corners = np.array([np.where(bits, high, low) for bits in np.ndindex(2, 2, 2)]) / 16
    return [corners[list(side)] for side in SIDES]


def ring(radius, y):
    """An octagon around the oven's middle."""
    angles = -(np.arange(8) + 0.5) * np.pi / 4
    reach = radius / np.cos(np.pi / 8)
    return np.column_stack([8 + reach * np.cos(angles), [y] * 8, 8 + reach * np.sin(angles)]) / 16


def square(half, y):
    return (
        np.array([(8 + x * half, y, 8 + z * half) for x, z in ((1, 1), (1, -1), (-1, -1), (-1, 1))])
        / 16
    )


def tube(lower, upper):
    return [np.array([lower[i - 1], lower[i], upper[i], upper[i - 1]]) for i in range(len(lower))]


def parts():
    """Name, material and faces. The master block is the middle of the floor; the mouth is north."""
    plinth = box((-16, 0, -16), (32, 4, 32))
    body = [
        *box((-14, 4, -4), (30, 24, 30)),
        *box((-14, 4, -14), (-1, 24, -4)),
        *box((17, 4, -14), (30, 24, -4)),
        *box((-1, 19, -14), (17, 24, -4)),
    ]
    roof = [*tube(square(23, 24), square(9, 35)), square(9, 35), square(23, 24)[::-1]]
    chimney = [*tube(ring(5, 35), ring(5, 45)), *tube(ring(7, 45), ring(7, 48)), ring(7, 45)[::-1]]
    return [
        ("plinth", "stone", plinth),
        ("body", "bricks", body),
        ("hearth", "hearth", box((-1, 4, -5), (17, 19, -4))),
        ("roof", "stone", roof),
        ("chimney", "bricks", [*chimney, ring(7, 48)]),
        ("shelf", "stone", box((-2, 4, -16), (18, 6, -11))),
    ]


def obj_text():
    lines = ["mtllib oven.mtl"]
    for name, material, faces in parts():
        lines += [f"o {name}", f"usemtl {material}"]
        for face in faces:
            normal = np.abs(np.cross(face[1] - face[0], face[2] - face[0]))
            axes = [[2, 1], [0, 2], [0, 1]][normal.argmax()]
            for point in face:
                lines.append("v {:g} {:g} {:g}".format(*point.round(6)))
                lines.append("vt {:g} {:g}".format(*((point[axes] + 1) / 4).round(6)))
            lines.append("f " + " ".join(f"{i}/{i}" for i in range(-len(face), 0)))
    return "\n".join(lines) + "\n"


def masonry(color, mortar, width, height):
    y, x = np.indices((SIZE, SIZE))
    x = x + y // height % 2 * width // 2
    tone = 1 - 0.05 * ((x // width * 7 + y // height * 3) % 4)
    joints = (x % width == 0) | (y % height == 0)
    return np.where(joints[..., None], mortar, tone[..., None] * color)


def hearth(lit):
    y, x = np.indices((SIZE, SIZE))
    heat = np.clip((y - 31 - x * 5 % 7) / 9, 0, 1)[..., None] * lit
    return (30, 26, 26) + heat ** np.array([0.4, 1.2, 3]) * (225, 190, 70)


def files():
    """Text or pixels, by path under `assets/example`."""
    model = {
        "parent": "minecraft:block/block",
        "loader": "neoforge:obj",
        "model": "example:models/block/oven.obj",
        "flip_v": True,
        "textures": {name: f"example:block/oven_{name}" for name in ("bricks", "stone", "hearth")},
    }
    lit = {"parent": "example:block/oven", "textures": {"hearth": "example:block/oven_fire"}}
    variants = {
        f"facing={facing},lit={state}": {"model": f"example:block/{name}", "y": 90 * turns}
        for state, name in (("false", "oven"), ("true", "oven_lit"))
        for turns, facing in enumerate(("north", "east", "south", "west"))
    }
    return {
        "blockstates/oven.json": json.dumps({"variants": variants}, indent=2) + "\n",
        "models/block/oven.json": json.dumps(model, indent=2) + "\n",
        "models/block/oven_lit.json": json.dumps(lit, indent=2) + "\n",
        "models/block/oven.obj": obj_text(),
        "models/block/oven.mtl": "".join(f"newmtl {n}\nmap_Kd #{n}\n" for n in model["textures"]),
        "textures/block/oven_bricks.png": masonry((176, 88, 64), (200, 186, 168), 8, 4),
        "textures/block/oven_stone.png": masonry((150, 152, 158), (104, 106, 112), 16, 8),
        "textures/block/oven_hearth.png": hearth(False),
        "textures/block/oven_fire.png": hearth(True),
    }


if __name__ == "__main__":
    for name, content in files().items():
        path = Path(__file__).parent / "assets" / "example" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            path.write_bytes(content.encode())
        else:
            Image.fromarray(content.astype(np.uint8)).save(path)
