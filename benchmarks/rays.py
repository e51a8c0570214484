"""Rays beside trimesh, Embree and prismarine-world: 64 blocks long, in random directions."""

import json
import shutil
import subprocess
import tempfile
import time
import tracemalloc
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import trimesh
from embreex import mesh_construction, rtcore_scene
from trimesh.ray.ray_pyembree import RayMeshIntersector

import blockray as br
from benchmarks.harness import Figure, Skipped, best_times, seconds

LENGTH = 64
RAYS = 500_000
FEW_RAYS = 5_000  # for prismarine-world, and for calls of one ray each
ROUNDS = 7
NPM_PACKAGES = ["prismarine-world@3.7.0", "prismarine-chunk@1.41.0", "prismarine-registry@1.12.0"]
FACE_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]])


def height_field(rng):
    """Rough hills of 128 × 128 columns, and rays from just above them, most of which hit."""
    x, z = np.mgrid[:128, :128]
    heights = (24 + 12 * np.sin(x / 9) * np.cos(z / 11) + rng.uniform(0, 2.45, x.shape)).astype(int)
    starts = rng.uniform(0, 128, (RAYS, 3))
    starts[:, 1] = heights[tuple(starts[:, ::2].astype(int).T)] + rng.uniform(0.5, 6, RAYS)
    return heights, starts, random_directions(rng)


def random_directions(rng):
    directions = rng.normal(size=(RAYS, 3))
    return directions / np.linalg.norm(directions, axis=1, keepdims=True)


def surface(solid):
    """Two triangles for each face between a cube and air."""
    triangles = []
    for axis in range(3):
        cells = np.argwhere(np.diff(solid, axis=axis, prepend=False, append=False))
        triangles.append(cells[:, None] + np.insert(FACE_CORNERS, axis, 0, axis=1))
    return np.concatenate(triangles).reshape(-1, 3, 3).astype(float)


def outline_triangles(world):
    ids, triangles = world.ids_in(*world.bounds), []
    cube = surface(np.ones((1, 1, 1), bool))
    for state in np.unique(ids):
        cells = np.argwhere(ids == state)[:, None, None] + world.bounds[0]
        for box in world.palette.states[state].outline:
            triangles.append((cells + box[:3] + cube * (box[3:] - box[:3])).reshape(-1, 3, 3))
    return np.concatenate(triangles)


def contenders(world, triangles, starts, directions):
    """Functions that cast the same rays, and count their hits."""
    mesh = trimesh.Trimesh(**trimesh.triangles.to_kwargs(triangles))
    wrapped, scene = RayMeshIntersector(mesh), rtcore_scene.EmbreeScene()
    mesh_construction.TriangleMesh(scene, mesh.vertices.astype("f4"), mesh.faces.astype("i4"))
    ends = starts + directions * LENGTH
    narrow = starts.astype("f4"), directions.astype("f4")
    reach = np.full(RAYS, LENGTH, "f4")
    return {
        "blockray": lambda: br.cast(world, starts, ends, jobs=1).hit.sum(),
        "trimesh": lambda: len(
            wrapped.intersects_location(starts, directions, multiple_hits=False)[0]
        ),
        "embreex": lambda: (scene.run(*narrow, dists=reach) >= 0).sum(),
    }


@contextmanager
def prismarine(heights, starts, directions):
    """A function that makes one pass in Node.js, and gives its seconds and hits."""
    with tempfile.TemporaryDirectory() as name:
        install = [shutil.which("npm"), "install", "--silent", "--prefix", name, *NPM_PACKAGES]
        subprocess.run(install, check=True)
        script = shutil.copy(Path(__file__).with_name("rays_prismarine.js"), name)
        arrays = {"heights": heights, "starts": starts, "directions": directions}
        scene = Path(name, "scene.json")
        text = json.dumps(
            {key: value.tolist() for key, value in arrays.items()} | {"length": LENGTH}
        )
        scene.write_text(text, encoding="utf-8")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(["node", script, scene], text=True, **pipes) as node:

            def run():
                print(file=node.stdin, flush=True)
                return tuple(map(float, node.stdout.readline().split()))

            yield run


def rate(time_taken, rays=RAYS):
    return f"{rays / time_taken:,.0f} rays/s"


def embree_figures(scene, runs, target=None):
    times = best_times(runs, ROUNDS)
    ours, hits = times["blockray"], runs["blockray"]()
    agreement = f"{runs['embreex']():,} hits, to our {hits:,}"
    return [
        Figure(
            f"{scene}: million rays a second", RAYS / ours / 1e6, detail=f"{hits / RAYS:.0%} hit"
        ),
        Figure(
            "  times trimesh with Embree",
            times["trimesh"] / ours,
            target,
            detail=rate(times["trimesh"]),
        ),
        Figure(
            "  times raw embreex",
            times["embreex"] / ours,
            detail=f"{rate(times['embreex'])}; {agreement}",
        ),
    ]


def prismarine_figures(world, heights, starts, directions):
    ends = starts + directions * LENGTH
    pairs = list(zip(starts[:FEW_RAYS].tolist(), ends[:FEW_RAYS].tolist(), strict=True))

    def one_at_a_time():
        return sum(br.cast(world, start, end).hit for start, end in pairs)

    def together():
        br.cast(world, starts, ends, jobs=1)

    with prismarine(heights, starts[:FEW_RAYS], directions[:FEW_RAYS]) as peer:
        agreement = f"{peer()[1]:,.0f} hits, to our {one_at_a_time():,}"
        rounds = [(peer()[0], seconds(together), seconds(one_at_a_time)) for _ in range(ROUNDS)]
    theirs, batched, single = np.min(rounds, axis=0) / (FEW_RAYS, RAYS, FEW_RAYS)
    each = f"{single * 1e6:.1f} us to {theirs * 1e6:.1f} us"
    return [
        Figure(
            "  times prismarine-world",
            theirs / batched,
            300,
            detail=f"{rate(theirs, 1)}; {agreement}",
        ),
        Figure("  one ray's call, as a share of its", single / theirs, at_most=0.2, detail=each),
    ]


def scaling_figures(world, starts, ends):
    starts, ends = np.tile(starts, (4, 1)), np.tile(ends, (4, 1))
    runs = {n: lambda n=n: br.cast(world, starts, ends, jobs=n) for n in (1, 2)}
    times = best_times(runs, ROUNDS, time.perf_counter)
    tracemalloc.start()
    hits = runs[2]()
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    outputs = f"{kept / 1e6:.0f} MB of outputs for {hits.hit.size:,} rays"
    return [
        Figure("  two threads over one", times[1] / times[2], 1.7, detail="by the clock"),
        Figure("  MB beside the outputs", (peak - kept) / 1e6, detail=outputs),
    ]


def build_figures(path, rng):
    world = br.open_world(path)
    air = np.argwhere(world.ids_in(*world.bounds) == 0) + world.bounds[0]
    starts = rng.choice(air, RAYS) + rng.random((RAYS, 3))
    runs = contenders(world, outline_triangles(world), starts, random_directions(rng))
    return embree_figures(Path(path).name, runs)


def measure(inputs):
    rng = np.random.default_rng(0)
    heights, starts, directions = height_field(rng)
    solid = np.arange(heights.max())[:, None] < heights[:, None, :]
    world, triangles = br.World.from_array(solid, ["air", "stone"]), surface(solid)
    runs = contenders(world, triangles, starts, directions)
    yield from embree_figures(f"hills of {len(triangles):,} triangles", runs, 1.5)
    if shutil.which("npm"):
        yield from prismarine_figures(world, heights, starts, directions)
    else:
        yield Skipped("prismarine-world", "Node.js")
    yield from scaling_figures(world, starts, starts + directions * LENGTH)
    yield from build_figures(inputs.build, rng) if inputs.build else [Skipped("a build", "--build")]
