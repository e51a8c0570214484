import numpy as np
import pytest

import blockray as br
from blockray.models.textures import picture
from tests.models.making import extent, moments, write

SQUARE = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 0.5\nvt 0 0.5\n"
FACE = "f 1/1 2/2 3/3 4/4\n"


def read(folder, text, **others):
    files = {name.replace("_", "."): content for name, content in others.items()}
    return br.open_model(write(folder, {"a.obj": text} | files)).mesh


def test_a_quad_keeps_its_corners_with_v_running_down(tmp_path):
    mesh = read(tmp_path, SQUARE + FACE)
    assert mesh.quads.tolist() == [[[0, 0, 0], [2, 0, 0], [2, 1, 0], [0, 1, 0]]]
    assert mesh.uvs.tolist() == [[[0, 1], [1, 1], [1, 0.5], [0, 0.5]]]
    assert mesh.normals.tolist() == [[[0, 0, 1]] * 4]


@pytest.mark.parametrize(
    "text",
    [
        FACE + SQUARE,
        SQUARE + "f -4/-4 -3/-3 -2/-2 -1/-1\nv 9 9 9",
        SQUARE + "f 1/1 2/2 \\\n 3/3 4/4 # a comment\nl 1 2\ns off",
        SQUARE + "f 1/1 2/2 3/3 1/1\nf 1/1 3/3 4/4",
        SQUARE + "vn nan nan nan\nf 1/1/1 2/2/1 3/3/1 4/4/1",
        SQUARE.replace("v 2 1 0", "v 4 2 0 2") + FACE,
        SQUARE.replace("v 2 1 0", "v 2e0 +1 -0 0.2 0.4 0.6") + FACE,
        SQUARE.replace(".", ",").replace(" ", "\t") + FACE,
        "\ufeff" + (SQUARE + FACE).replace("\n", "\r\n"),
    ],
)
def test_other_spellings_give_the_same_surface(tmp_path, text):
    np.testing.assert_allclose(
        moments(read(tmp_path, text)), moments(read(tmp_path, SQUARE + FACE))
    )


def test_every_corner_of_a_concave_polygon_counts(tmp_path):
    corners = [(0, 0), (1, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)]
    for start in range(7):
        vertices = "".join(f"v {x} {y} 0\n" for x, y in np.roll(corners, start, axis=0))
        assert read(tmp_path, vertices + "f 1 2 3 4 5 6 7").area == 3


def test_groups_nest_and_repeated_names_merge(tmp_path):
    mesh = read(tmp_path, f"{SQUARE}o cube\n{FACE}o Left Arm\ng hand\n{FACE}o cube\n{FACE}")
    assert [mesh.groups[i] for i in mesh.group_index] == ["cube", "Left Arm/hand", "cube"]
    assert (
        mesh.in_groups("Left Arm").tolist() == mesh.in_groups("h*").tolist() == [False, True, False]
    )


@pytest.mark.parametrize("path", ["red one.png", "-s 1 1 1 red one.png", "C:\\art\\red one.png"])
def test_a_texture_is_found_beside_the_model(tmp_path, path):
    write(
        tmp_path,
        {"red one.png": None, "my a.mtl": f"newmtl m 1\nKa 1 1 1\nKd 0.5 1 1\nmap_Kd {path}"},
    )
    [material] = read(tmp_path, f"mtllib my a.mtl\nusemtl m 1\n{SQUARE}{FACE}").materials
    assert picture(material).getpixel((0, 0)) == (200, 10, 30, 255)
    assert (material.color, material.light) == ((0.5, 1, 1), 0)


def test_helper_faces_before_any_material_are_left_out_with_a_warning(tmp_path):
    text = f"mtllib a.mtl\n{SQUARE}v 70 0 0\nf 1 3 5\nusemtl m\n{FACE}"
    with pytest.warns(br.BlockrayWarning, match="line 11: 1 faces come before"):
        assert extent(read(tmp_path, text, a_mtl="newmtl m").quads)[3] == 2


@pytest.mark.parametrize(
    ("library", "message"),
    [
        ("newmtl m\nmap_Kd gone.png", "missing texture gone.png"),
        ("newmtl m\nmap_Kd gone", "missing texture gone;"),
        ("newmtl n", "defines 'm'"),
    ],
)
def test_what_is_missing_warns(tmp_path, library, message):
    with pytest.warns(br.BlockrayWarning, match=message):
        assert len(read(tmp_path, f"mtllib a.mtl\nusemtl m\n{SQUARE}{FACE}", a_mtl=library)) == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("v 1 nan 0", "finite"),
        ("v 1 1e999 0", "finite"),
        ("v 1 1 1 0", "finite"),
        ("vt 1 x", "finite"),
        ("v 1 2", "3 numbers"),
        ("f 1 2", "corners"),
        ("f 1 2 9", "uses v 9"),
        ("f 1 2 -9", "uses v -9"),
        ("f 0 1 2", "not a corner"),
        ("f 1 2 99999999999999999999", "not a corner"),
        ("f 1/7 2/7 3/7", "uses vt 7"),
    ],
)
def test_errors_give_the_file_and_line(tmp_path, line, message):
    with pytest.raises(br.BlockrayError, match=rf"a\.obj, line 9: .*{message}"):
        read(tmp_path, f"{SQUARE}{line}\n{FACE}")


@pytest.mark.parametrize("way", ["relative", "absolute", "link"])
def test_no_reference_reads_outside_the_models_folder(tmp_path, way):
    write(tmp_path, {"out.png": None, "out.mtl": "newmtl m\nKd 0 0 0", "in/a.obj": ""})
    prefix = {"relative": "../", "absolute": f"{tmp_path}/", "link": "up/"}[way]
    if way == "link":
        try:
            (tmp_path / "in" / "up").symlink_to(tmp_path)
        except OSError:
            pytest.skip("this user may not make links")
    with pytest.warns(br.BlockrayWarning, match="not in the model's folder"):
        mesh = read(tmp_path / "in", f"mtllib {prefix}out.mtl\nusemtl m\n{SQUARE}{FACE}")
    assert mesh.materials[0].color == (1, 1, 1)
    text, library = f"mtllib a.mtl\nusemtl m\n{SQUARE}{FACE}", f"newmtl m\nmap_Kd {prefix}out.png"
    with pytest.warns(br.BlockrayWarning, match="missing texture"):
        assert read(tmp_path / "in", text, a_mtl=library).materials[0].image is None


@pytest.mark.parametrize(
    "call",
    [
        lambda path: br.open_model("a\0.obj"),
        lambda path: br.open_model("a" * 300 + ":oven"),
        lambda path: br.open_model(path, assets=5),
        lambda path: br.open_model(path, assets=[None]),
        lambda path: br.open_model(path).bake().quads(groups=3),
        lambda path: br.split(br.open_model(path)).save(None),
        lambda path: br.fit_boxes(br.open_model(path), skip=None),
        lambda path: br.fit_boxes(br.open_model(path)).to_java(None),
    ],
)
def test_an_argument_of_the_wrong_kind_is_refused(call, tmp_path):
    (tmp_path / "a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "utf-8")
    with pytest.raises(br.BlockrayError):
        call(tmp_path / "a.obj")
