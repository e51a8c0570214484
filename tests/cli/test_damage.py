import json

import pytest
from PIL import Image

import blockray as br
from blockray.world.demo import demo_world

CRYSTAL = "--crystal", 12, 5, 10
CHARGE = br.Charge.of("end_crystal", at=(12.5, 5, 10.5))


@pytest.fixture
def base(tmp_path):
    demo_world().save(tmp_path / "base.schem")
    return tmp_path / "base.schem"


def test_each_step_is_shown(cli, base):
    options = "--target", "player@9.5,5,7.5", "--target", "cow@50,5,5", "--armor", "netherite:prot4"
    command = "damage", base, *CRYSTAL, *options, "--difficulty", "hard"
    player = br.Entity("player", (9.5, 5, 7.5), armor="netherite:prot4")
    (impact,) = br.explode(demo_world(), CHARGE, entities=[player], difficulty="hard").impacts
    document = json.loads(cli(*command, "--json").out)
    assert [tuple(step.values()) for step in document["entities"][0]["steps"]] == list(impact.steps)
    assert document["skipped"] == [
        {"entity": "minecraft:cow", "at": [50.5, 5, 5.5], "out_of_range": True}
    ]
    text = cli(*command).out
    for words in (
        "33 of 45",
        "difficulty hard",
        "armour 20",
        "protection 16",
        f"{impact.damage / 2:.2f}",
    ):
        assert words in text


def test_the_files_entities_are_the_default_and_versions_compare(cli, base):
    assert "villager at 8.5 5 7.5" in cli("damage", base, *CRYSTAL).out
    assert (
        "damage is truncated"
        in cli("damage", base, *CRYSTAL, "--mc", "1.20.2", "--mc", "1.20.3").out
    )


def test_the_map(cli, base, tmp_path):
    files = "-o", tmp_path / "map.csv", "--png", tmp_path / "map.png"
    places = json.loads(cli("damage", base, *CRYSTAL, "--map", *files, "--json").out)["places"]
    entities = [br.Entity("player", place["at"]) for place in places]
    expected = br.damage(demo_world(), CHARGE, entities).damage[0]
    assert [place["damage"] for place in places] == expected.tolist()
    assert expected.max() == 85
    assert len((tmp_path / "map.csv").read_text(encoding="utf-8").splitlines()) == len(places) + 1
    assert Image.open(tmp_path / "map.png").width > 1000
    assert " 43 " in cli("damage", base, *CRYSTAL, "--map").out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--target", "plaier@1,2,3"], "did you mean 'player'"),
        (["--target", "player"], "needs a position"),
        (["--target", "player@9,5,9", "--armor", "dimond"], "did you mean 'diamond'"),
        (["--target", "player@9,5,9", "--armor", "iron:blastt4"], "did you mean 'blast'"),
        (["--armor", "iron"], "say who"),
        (["--png", "map.png"], "add --map"),
        (["--map", "--origin", 500, 0, 0], "nowhere"),
    ],
)
def test_bad_input(cli, base, options, message):
    run = cli("damage", base, *CRYSTAL, *options)
    assert run.status == 2
    assert message in run.err
