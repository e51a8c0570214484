"""Other people's models, and the figures that BlockModelSplitter gives for them."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

import blockray as br
from tests.models.making import furthest_from_boxes, moments, triangles, vector_areas

pytestmark = pytest.mark.filterwarnings("ignore::blockray.errors.BlockrayWarning")
TOLERANCE = 2e-5
WILD = """
    bettermodel/knight.bbmodel create/**/block.json create/**/crushing_wheel.obj
    create/**/wheel.json create/**/wheel.obj */solar_tower.obj kaykit/bench.gltf kaykit/bench.obj
    luanti/*.gltf
    mekanism/digital_miner.json mekanism/*.bbmodel mekanism/*.obj neoforge/*.obj vengi/*.bbmodel
""".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def ie_roots():
    if "BLOCKRAY_IE" not in os.environ:
        pytest.skip("BLOCKRAY_IE names a checkout of Immersive Engineering at be78896")
    checkout = Path(os.environ["BLOCKRAY_IE"])
    return [checkout / "src" / part / "resources" / "assets" for part in ("main", "generated")]


@pytest.fixture
def wild(outside_data):
    return lambda pattern: br.open_model(next((outside_data / "models" / "wild").glob(pattern)))


def by_cell(figures):
    return {tuple(map(int, key.split(","))): value for key, value in figures.items()}


def check_cells(pieces, golden, *, areas_only=False, leaving_out=()):
    if not areas_only:
        assert set(pieces) == set(golden)
    for cell, expected in golden.items():
        if cell in leaving_out:
            continue
        assert (pieces[cell].area if cell in pieces else 0) == pytest.approx(
            expected["area"], abs=TOLERANCE
        )
        if areas_only:
            continue
        quads, vectors = pieces[cell].quads, vector_areas(pieces[cell].quads)
        np.testing.assert_allclose(quads.min(axis=(0, 1)), expected["min"], rtol=0, atol=TOLERANCE)
        np.testing.assert_allclose(quads.max(axis=(0, 1)), expected["max"], rtol=0, atol=TOLERANCE)
        np.testing.assert_allclose(
            vectors.sum(axis=0), expected["vector_area"], rtol=0, atol=TOLERANCE
        )
        if expected["area"] > 0.01:
            weights = np.linalg.norm(vectors, axis=1)
            u, v = np.average(triangles(pieces[cell].uvs).mean(axis=1), axis=0, weights=weights)
            assert (u, 1 - v) == pytest.approx(expected["uv_mean"], abs=2e-3)


def test_ie_models_match_their_goldens(outside_data, ie_roots):
    files = sorted((outside_data / "models" / "ie" / "golden").glob("*.json"))
    assert len(files) == 18
    for file in files:
        golden = json.loads(file.read_bytes())
        model = br.open_model(golden["model"], assets=ie_roots)
        has_spike = file.stem == "radio_tower_mirrored_split"
        check_cells(br.split(model, compat="ie"), by_cell(golden["cells"]), areas_only=has_spike)
        unlisted = br.split(type(model)(model.mesh), compat="ie")
        check_cells(unlisted, by_cell(golden["grid"]), areas_only=has_spike)


def test_ie_models_take_no_more_quads_in_all_than_blockmodelsplitter_gives(ie_roots):
    models = [br.open_model(file) for file in ie_roots[1].rglob("*_split.json")]
    assert len(models) == 51
    assert sum(br.split(model).quad_count for model in models) <= 12_384


def test_ie_structures_give_the_cells_that_its_models_list(ie_roots):
    structures = ie_roots[0].parent / "data" / "immersiveengineering" / "structures" / "multiblocks"
    for name in ("crusher", "coke_oven", "diesel_generator"):
        model = br.open_model(f"immersiveengineering:{name}", assets=ie_roots)
        assert set(br.split(model, cells=structures / f"{name}.nbt").cells) == set(model.cells)


@pytest.mark.parametrize("name", ["crushing_wheel", "wheel", "solar_tower"])
def test_wild_models_match_their_goldens(outside_data, wild, name):
    golden = json.loads((outside_data / "models" / "wild" / "golden" / f"{name}.json").read_bytes())
    model = wild(golden["model"])
    # The golden lacks the last corner of the tower's one pentagon.
    is_triangle = (model.mesh.quads[:, 2] == model.mesh.quads[:, 3]).all(axis=1)
    follows_fan = (model.mesh.quads[:, :2] == np.roll(model.mesh.quads, 1, 0)[:, [0, 3]]).all(
        (1, 2)
    )
    tip = model.mesh.take(is_triangle & follows_fan & (name == "solar_tower"))
    assert len(tip) == (name == "solar_tower")
    touched = set(br.split(type(model)(tip), compat="ie"))
    check_cells(br.split(model, compat="ie"), by_cell(golden["grid"]), leaving_out=touched)
    assert br.split(model).quad_count <= golden["output_quads"]


@pytest.mark.parametrize("pattern", WILD)
def test_every_wild_model_splits_and_gets_hitboxes(wild, pattern):
    model = wild(pattern)
    pieces = br.split(model)
    boxes = br.fit_boxes(pieces)
    assert pieces.area == pytest.approx(model.mesh.area, rel=1e-7)
    for cell, piece in pieces.items():
        assert len(boxes[cell]) <= 8
        assert furthest_from_boxes(piece.quads, boxes[cell]) <= 1 / 16


@pytest.mark.parametrize(
    ("source", "export"),
    [("mekanism/*.bbmodel", "mekanism/*.obj"), ("kaykit/bench.gltf", "kaykit/bench.obj")],
)
def test_a_model_and_its_export_are_the_same_surface(wild, source, export):
    np.testing.assert_allclose(moments(wild(source).mesh), moments(wild(export).mesh), atol=1e-5)


def test_blockbench_meshes_face_outward(wild):
    mesh = wild("vengi/*.bbmodel").mesh
    for name in ("cuboid", "sphere", "cylinder"):
        quads = mesh.take(mesh.in_groups(name)).quads
        outward = triangles(quads).mean(axis=1) - quads.mean(axis=(0, 1))
        assert ((vector_areas(quads) * outward).sum(axis=1) >= 0).all()


def test_a_vanilla_model_reads_back_from_vanilla_pieces(wild, tmp_path):
    pieces = br.split(wild("mekanism/digital_miner.json"))
    pieces.save(tmp_path, id="mod:miner", format="vanilla", mc="1.20.1")
    parts = [
        br.open_model("mod:miner", assets=tmp_path, variant=f"cell={number}", offset=cell).mesh
        for number, cell in enumerate(pieces.cells)
    ]
    np.testing.assert_allclose(moments(*parts), moments(pieces.whole), atol=1e-4)
