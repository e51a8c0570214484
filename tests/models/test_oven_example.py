import runpy

import numpy as np
from PIL import Image

from tests.models.making import OVEN

EXAMPLE = OVEN.parents[1]


def test_the_oven_goes_from_obj_to_a_ray_and_a_blast(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    result = runpy.run_path(str(EXAMPLE / "oven.py"))
    assert "hits example:oven[cell=9,facing=east] at x = 1.3125" in capsys.readouterr().out
    assert 0 < len(result["shot"].destroyed) < 27
    assert result["shot"].impacts[0].exposure == 0
    assert (tmp_path / "resources/assets/example/textures/block/oven_fire.png").is_file()


def test_the_assets_are_what_their_script_draws():
    for name, content in runpy.run_path(str(EXAMPLE / "make_assets.py"))["files"]().items():
        if isinstance(content, str):
            assert (OVEN / name).read_text(encoding="utf-8") == content
        else:
            np.testing.assert_allclose(Image.open(OVEN / name), content, atol=1)


def test_the_picture_in_the_manual_is_current(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(EXAMPLE / "picture.py"))
    drawn, shown = (
        np.asarray(Image.open(folder / "oven.png"), float)
        for folder in (tmp_path, EXAMPLE.parents[1] / "docs" / "images")
    )
    assert np.abs(drawn - shown).mean() < 1
