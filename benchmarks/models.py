"""Splitting against trimesh and BlockModelSplitter, and the fit of hitboxes."""

import subprocess
import tempfile
import warnings
from pathlib import Path

import numpy as np
from trimesh.intersections import slice_faces_plane

import blockray as br
from benchmarks.harness import Figure, Skipped, best_times, seconds
from blockray.models.mesh import Mesh
from blockray.models.model import Model

ROOT = Path(__file__).parents[1]
IE_QUADS_FROM_BMS = 12_384


def torus(rings, sides):
    """A tilted ring 12 blocks across, of flat quads."""
    u, v = np.meshgrid(np.linspace(0, 1, rings + 1), np.linspace(0, 1, sides + 1), indexing="ij")
    radius = 4 + 2 * np.cos(2 * np.pi * v)
    points = np.stack(
        [
            radius * np.cos(2 * np.pi * u),
            2 * np.sin(2 * np.pi * v),
            -radius * np.sin(2 * np.pi * u),
        ],
        axis=-1,
    )
    tilt = np.array([[1, 0, 0], [0, 0.8, -0.6], [0, 0.6, 0.8]])
    quads, uvs = (
        np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=2)
        for grid in (points @ tilt + 0.3, np.stack([u, v], axis=-1))
    )
    return Model(Mesh.of(quads, uvs))


def slice_with_trimesh(mesh):
    """Each slab is cut off what remains, with UVs, by trimesh's fastest (array) interface."""
    corners = 4 * np.arange(len(mesh))[:, None]
    faces = np.vstack([corners + np.array([0, 1, 2]), corners + np.array([0, 2, 3])])
    parts = [(mesh.quads.reshape(-1, 3), faces, mesh.uvs.reshape(-1, 2))]
    for axis, normal in enumerate(np.eye(3)):
        slabs = []
        for rest in parts:
            low, high = rest[0][:, axis].min(), rest[0][:, axis].max()
            for plane in range(int(np.floor(low + 1e-5)) + 1, int(np.ceil(high - 1e-5))):
                vertices, faces, uvs = rest
                slabs.append(slice_faces_plane(vertices, faces, -normal, plane * normal, uvs))
                rest = slice_faces_plane(vertices, faces, normal, plane * normal, uvs)
            slabs.append(rest)
        parts = [slab for slab in slabs if len(slab[1])]
    return parts


def real_models(checkout):
    if checkout:
        files = sorted(Path(checkout, "src/generated/resources/assets").rglob("*_split.json"))
        return f"{len(files)} IE models", [br.open_model(file) for file in files]
    return "the oven", [br.open_model(ROOT / "examples/oven/assets/example/blockstates/oven.json")]


def against_trimesh(name, models):
    times = best_times(
        {
            "ours": lambda: [br.split(model) for model in models],
            "read": lambda: [list(br.split(model).values()) for model in models],
            "trimesh": lambda: [slice_with_trimesh(model.mesh) for model in models],
        },
        rounds=7,
    )
    detail = f"{name}: {times['ours'] * 1e3:.1f} ms against {times['trimesh'] * 1e3:.0f} ms"
    return [
        Figure("times trimesh", times["trimesh"] / times["ours"], at_least=50, detail=detail),
        Figure("  with a view taken of every piece", times["trimesh"] / times["read"]),
    ]


def scaling(small):
    large = torus(1250, 800)
    times = best_times({"small": lambda: br.split(small), "large": lambda: br.split(large)}, 3)
    detail = f"{times['small']:.3f} s for 100,000, {times['large']:.3f} s for 1,000,000"
    ratio = times["large"] / times["small"] / 10
    return Figure("time per quad, 1,000,000 over 100,000", ratio, at_most=1.2, detail=detail)


def against_bms(model, classpath):
    mesh, ours, theirs = model.mesh, [], []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "quads.bin")
        np.concatenate([mesh.quads, mesh.normals, mesh.uvs], axis=2).astype("<f8").tofile(file)
        command = ["java", "-cp", classpath, ROOT / "benchmarks/java/SplitTimer.java", file]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, text=True, **pipes) as java:
            for _ in range(10):
                print(file=java.stdin, flush=True)
                spent, quads = java.stdout.readline().split()
                theirs.append(float(spent))
                ours.append(seconds(lambda: br.split(model)))
    count = br.split(model).quad_count
    detail = f"100,000 quads: {min(ours):.3f} s against {min(theirs):.3f} s"
    return [
        Figure("times BlockModelSplitter", min(theirs) / min(ours), at_least=3, detail=detail),
        Figure(
            "quads over its own", count / int(quads), at_most=1, detail=f"{count} against {quads}"
        ),
    ]


def on_ie_models(models):
    pieces = [br.split(model) for model in models]
    count = sum(each.quad_count for each in pieces)
    fits = [br.fit_boxes(each).fit for each in pieces]
    clipped = [br.fit_boxes(each, clip=True).fit.boxes for each in pieces]
    worst = f"the worst is {min(fit.boxes for fit in fits):.3f}"
    return [
        Figure("quads from IE's models", count, at_most=IE_QUADS_FROM_BMS),
        Figure("overlap at 8 boxes, %", 100 * np.mean([f.boxes for f in fits]), 90, detail=worst),
        Figure("  kept inside their cells", 100 * np.mean(clipped)),
        Figure("  one bounding box per cell", 100 * np.mean([f.bounding_boxes for f in fits])),
        Figure("  full cubes", 100 * np.mean([f.full_cubes for f in fits])),
    ]


def measure(inputs):
    warnings.simplefilter("ignore", br.BlockrayWarning)
    name, models = real_models(inputs.ie)
    small = torus(400, 250)
    yield from against_trimesh(name, models)
    yield scaling(small)
    yield from (
        against_bms(small, inputs.bms) if inputs.bms else [Skipped("BlockModelSplitter", "--bms")]
    )
    yield from on_ie_models(models) if inputs.ie else [Skipped("real models", "--ie")]
