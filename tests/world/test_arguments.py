"""Arguments in another form give the same result, or an error that names them."""

import numpy as np
import pytest

import blockray as br
from tests.formats import making

ORIGIN = 0, 0, 0


def test_a_box_may_be_given_by_any_two_corners(tmp_path):
    making.write_save(tmp_path, {(0, 0): making.chunk({ORIGIN: "stone"})}, DataVersion=3953)
    save, box = br.open_world(tmp_path), ((20, 9, 5), ORIGIN)
    save.entities.append(pig := br.Entity("pig", (1, 1, 1)))
    save.block_entities[1, 1, 1] = {"id": "minecraft:chest"}
    assert save.unknown_chunks(box) == [(1, 0)]
    assert save.entities_near(box) == [pig]
    assert list(save.block_entities_in(box)) == [(1, 1, 1)]


@pytest.mark.parametrize("form", ["file", "one", "list"])
def test_custom_blocks_are_taken_alike_everywhere(form, tmp_path):
    (tmp_path / "b.toml").write_text('["glass"]\nresistance = 9\n', encoding="utf-8")
    block = br.CustomBlock("glass", resistance=9)
    given = {"file": tmp_path / "b.toml", "one": block, "list": [block]}[form]
    world = br.World(height=tuple(np.array([0, 9])), blocks=given)
    world[ORIGIN] = "glass"
    world.save(tmp_path / "a.schem")
    opened = br.open_world(tmp_path / "a.schem", blocks=given)
    assert world[ORIGIN].resistance == opened[ORIGIN].resistance == 9


def test_passengers_may_be_a_list():
    rider = br.Entity("zombie", ORIGIN)
    assert len({br.Entity("pig", ORIGIN, passengers=kind([rider])) for kind in (list, tuple)}) == 1


@pytest.mark.parametrize("gap", [" ", "=", "\n=", "\t"])
def test_any_space_may_part_an_enchantment_from_its_level(gap):
    spaced, plain = (br.Entity("player", ORIGIN, armor=f"iron:prot{g}2") for g in (gap, ""))
    assert spaced.armor == plain.armor


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: br.Entity("pig", ORIGIN, passengers=["cow"]), "passengers"),
        (lambda: br.Entity("pig", ORIGIN, passengers=3), "passengers"),
        (lambda: br.Entity("pig", ORIGIN, nbt=3), "nbt"),
        (lambda: br.Charge(ORIGIN, "4"), "must be a number"),
        (lambda: br.Charge(ORIGIN, True), "must be a number"),
        (lambda: br.World(blocks=[3]), "br.CustomBlock"),
        (lambda: br.World(blocks="a\0"), "give the path"),
        (lambda: br.World().count(progress=3), "progress"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(br.BlockrayError, match=message):
        call()
