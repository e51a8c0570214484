"""Blockbench projects, Bedrock geometry and glTF."""

import base64
import json

import numpy as np
import pytest
import trimesh

import blockray as br
from tests.models.making import SIDES, element, extent, moments, vector_areas, write

CUBE = {"uuid": "c", "name": "arm", "from": [0, 0, 0], "to": [16, 4, 2], "origin": [0, 0, 0]}
GROUP = {"uuid": "g", "name": "rotor", "origin": [0, 0, 0], "rotation": [0, 0, 90]}
MESH = {
    "type": "mesh",
    "origin": [16, 0, 0],
    "vertices": {"a": [0, 0, 0], "b": [16, 0, 0], "c": [0, 16, 0], "d": [16, 16, 0]},
    "faces": {
        "f": {"vertices": list("abcd"), "uv": {"d": [8, 4]}},
        "edge": {"vertices": ["a", "b"]},
    },
}
BONES = [
    {"name": "rotor", "pivot": [2, 1, 0], "rotation": [10, 20, 30], "mirror": True},
    {
        "name": "arm",
        "parent": "rotor",
        "cubes": [
            {
                "origin": [1, 2, 3],
                "size": [4, 5, 6],
                "uv": [8, 2],
                "inflate": 0.5,
                "pivot": [1, 0, 0],
                "rotation": [0, 40, 0],
            }
        ],
    },
]
# From the npm package lzutf8: one cube, with an even and an odd number of bytes.
COMPRESSED = [
    "47aR4aWb4LKt5ZmW546j5LKI55K256yi45yw5a2Z4pGH4oim466W4Lub3L7mlKDmjoTgoovRjOacpuetqeCjqeOZoOKw"
    "sOGYmOGdi9GO5Juy4YeS5rOE5rGZ5JSD4rq+5Z2f4oCA6ICA",
    "4YC95KKZ4raM5ZuW4q2z5YeM5JG05a274YS34aGb4rKk4o6i4Yy75KyO5raH4b2l4YGj5IiI5JaE4pmn4Y2745KI55K2"
    "44Cs4aCW4LCX4paE4p2G56SR5qWs5oms4rOFxq7lvZfivqDogILogIE=",
]


def project(version="4.10", kind="free", **more):
    return {"meta": {"format_version": version, "model_format": kind}, "elements": [CUBE], **more}


def geometry(bones):
    description = {"identifier": "geometry.a", "texture_width": 32, "texture_height": 16}
    return {"minecraft:geometry": [{"description": description, "bones": bones}]}


@pytest.fixture
def read(tmp_path):
    return lambda name, content, **options: (
        br.open_model(write(tmp_path, {name: content}), **options).mesh
    )


@pytest.mark.parametrize(
    ("document", "bounds"),
    [
        (project(outliner=[GROUP | {"children": ["c"]}]), [-4, 0, 0, 0, 16, 2]),
        (
            project("5.0", groups=[GROUP], outliner=[{"uuid": "g", "children": ["c"]}]),
            [-4, 0, 0, 0, 16, 2],
        ),
        (project("3.1", outliner=[GROUP | {"children": ["c"]}]), [0, -16, 0, 4, 0, 2]),
        (project(kind="bedrock_block"), [8, 0, 8, 24, 4, 10]),
        ({"cubes": [CUBE | {"inflate": 1}]}, [-1, -1, -1, 17, 5, 3]),
        (
            project(
                elements=[CUBE | {"rotation": [0, 90, 0]}], outliner=[GROUP | {"children": ["c"]}]
            ),
            [-4, 0, -16, 0, 2, 0],
        ),
    ],
)
def test_cubes_turn_with_their_groups(read, document, bounds):
    assert extent(read("a.bbmodel", document).quads * 16) == bounds


def test_what_blockbench_does_not_export_is_absent(read):
    faces = {"up": {"uv": [0, 0, 8, 8], "texture": 0}, "down": {"uv": [0] * 4, "texture": None}}
    elements = [
        CUBE | {"uuid": "x", "faces": faces},
        CUBE,
        CUBE | {"uuid": "y", "export": False},
        {"type": "locator"},
    ]
    texture = {
        "name": "t.png",
        "uv_width": 32,
        "uv_height": 64,
        "source": "data:image/png;base64,AAEC",
    }
    outliner = ["x", GROUP | {"export": False, "children": ["c"]}]
    mesh = read("a.bbmodel", project(elements=elements, outliner=outliner, textures=[texture]))
    assert (len(mesh), mesh.uvs.max(axis=(0, 1)).tolist()) == (1, [0.25, 0.125])
    assert mesh.materials[0].image == b"\0\1\2"


@pytest.mark.parametrize("reference", [0, 0.0, "0", "id"])
def test_a_face_finds_its_texture_by_index_or_id(read, reference):
    cube = CUBE | {"faces": {"up": {"texture": reference}}}
    texture = {"uuid": "id", "source": "data:image/png;base64,AAEC"}
    [material] = read("a.bbmodel", project(elements=[cube], textures=[texture])).materials
    assert material.image == b"\0\1\2"


def test_a_mesh_quad_is_put_in_perimeter_order(read):
    mesh = read("a.bbmodel", project(elements=[MESH]))
    assert (vector_areas(mesh.quads).tolist(), extent(mesh.quads)) == (
        [[0, 0, 0.5]] * 2,
        [1, 0, 0, 2, 1, 0],
    )
    assert mesh.uvs[(mesh.quads == (2, 1, 0)).all(axis=2)].tolist() == [[0.5, 0.25]]


@pytest.mark.parametrize("packed", COMPRESSED)
def test_a_compressed_project(tmp_path, packed):
    (tmp_path / "a.bbmodel").write_bytes(b"<lz>" + base64.b64decode(packed))
    mesh = br.open_model(tmp_path / "a.bbmodel").mesh
    assert (mesh.area, mesh.groups) == (6, ("größe größe",))


def test_geometry_is_blockbenchs_project_with_x_negated(read):
    cube = CUBE | {
        "from": [-5, 2, 3],
        "to": [-1, 7, 9],
        "origin": [-1, 0, 0],
        "rotation": [0, -40, 0],
    }
    group = GROUP | {"origin": [-2, 1, 0], "rotation": [-10, -20, 30], "children": ["c"]}
    same = project(
        kind="bedrock",
        elements=[cube | {"inflate": 0.5, "uv_offset": [8, 2]}],
        outliner=[group],
        resolution={"width": 32, "height": 16},
    )
    old = {"geometry.a": {"texturewidth": 32, "textureheight": 16, "bones": BONES}}
    for document in (geometry(BONES), old):
        mesh = read("a.geo.json", document)
        np.testing.assert_allclose(moments(mesh), moments(read("a.bbmodel", same)), atol=1e-12)
        assert mesh.groups == ("rotor/arm",)


def test_geometry_stands_on_the_middle_of_the_floor_with_javas_sides(read):
    faces = {side: {"uv": [0, 0], "uv_size": [32, 16]} for side in SIDES}
    faces["up"] = faces["down"] = {"uv": [32, 16], "uv_size": [-32, -16]}
    mesh = read(
        "a.geo.json",
        geometry([{"cubes": [{"origin": [-8, 0, -8], "size": [16] * 3, "uv": faces}]}]),
    )
    java = read(
        "b.json", {"textures": {"all": "block/stone"}, "elements": [element([0] * 3, [16] * 3)]}
    )
    np.testing.assert_allclose(moments(mesh), moments(java), atol=1e-12)


def test_geometry_finds_the_texture_of_its_name_whatever_the_suffixs_case(read, tmp_path):
    write(tmp_path, {"a.png": None})
    assert read("a.GEO.JSON", geometry(BONES)).materials[0].image.startswith(b"\x89PNG")


def test_a_poly_mesh(read):
    polygons = {
        "positions": [[0, 0, 0], [16, 0, 0], [0, 16, 0]],
        "uvs": [[0.5, 0.25]],
        "normalized_uvs": True,
    }
    polygons["polys"] = [[[0, 0, 0], [1, 0, 0], [2, 0, 0]]]
    mesh = read("a.geo.json", geometry([{"poly_mesh": polygons}]))
    assert (extent(mesh.quads), mesh.uvs[0, 0].tolist()) == (
        [-0.5, 0, 0.5, 0.5, 1, 0.5],
        [0.5, 0.75],
    )


@pytest.mark.parametrize(("parent", "message"), [("a", "cycle"), ("b", "no parent bone")])
def test_bad_bones_are_refused(read, parent, message):
    with pytest.raises(br.BlockrayError, match=rf"line \d+: .*{message}"):
        read("a.geo.json", geometry([{"name": "a", "parent": parent}]))


def gltf_files(generator="trimesh"):
    scene = trimesh.Scene()
    place = np.diag([-16.0, 1, 1, 1]) @ trimesh.transformations.translation_matrix((0.5, 2, 0))
    scene.add_geometry(trimesh.creation.box(), node_name="rotor", transform=place)
    files = trimesh.exchange.gltf.export_gltf(scene, merge_buffers=True)
    document = json.loads(files.pop("model.gltf"))
    document["asset"]["generator"] = generator
    return document, *files.popitem()


def test_gltf_nodes_are_applied_and_a_mirror_keeps_fronts_outward(read, tmp_path):
    document, name, data = gltf_files("Blockbench 4.6.0 glTF exporter")
    (tmp_path / name).write_bytes(data)
    with pytest.warns(br.BlockrayWarning, match="sixteenths"):
        read("a.gltf", document)
    mesh = read("a.gltf", document, scale=1)
    assert (extent(mesh.quads), mesh.area) == ([-16, 1.5, -0.5, 0, 2.5, 0.5], 66)
    outward = np.tile(mesh.quads.mean(axis=1) - (-8, 2, 0), (2, 1))
    assert ((vector_areas(mesh.quads) * outward).sum(axis=1) >= 0).all()
    assert mesh.in_groups("rotor").all()


@pytest.mark.parametrize("number", [np.inf, np.nan])
def test_a_gltf_transform_must_be_finite(read, tmp_path, number):
    document, name, data = gltf_files()
    (tmp_path / name).write_bytes(data)
    document["nodes"][-1]["matrix"][1] = number
    with pytest.raises(br.BlockrayError, match="transform of rotor is not finite"):
        read("a.gltf", document)


def test_a_gltf_buffer_outside_the_folder_is_not_read(read, tmp_path):
    document, name, data = gltf_files()
    (tmp_path / name).write_bytes(data)
    document["buffers"][0]["uri"] = f"../{name}"
    with pytest.raises(br.BlockrayError, match="not in the model's folder"):
        read("inner/a.gltf", document)
