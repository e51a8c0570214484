import json

import pytest

import blockray as br
from blockray.game.custom import read_blocks
from tests.models.making import OVEN_STATES


def test_the_fit_is_printed_beside_its_rivals(cli):
    run = cli("hitbox", OVEN_STATES, "--max-boxes", 3)
    assert "in 27 cells, at most 3 in one" in run.out
    fitted, bounding, cubes = (float(line.split()[-1]) for line in run.out.splitlines()[-3:])
    assert fitted > bounding > cubes


def test_java_goes_alone_to_standard_output(cli):
    run = cli("hitbox", OVEN_STATES, "--java", "--package", "com.example")
    assert run.out.startswith("package com.example;")
    assert "public final class OvenShapes" in run.out
    assert run.out.endswith("}\n")
    assert "full cubes" in run.err


def test_json_and_the_blocks_file_hold_the_same_boxes(cli, tmp_path):
    outputs = ("-o", tmp_path / "a.toml", "-o", tmp_path / "a.json", "-o", tmp_path / "Kiln.java")
    options = ("--id", "m:oven", "--skip", "chim*", "--mirrored", "--resistance", 9, "--json")
    document = json.loads(cli("hitbox", OVEN_STATES, *options, *outputs).out)
    assert document == json.loads((tmp_path / "a.json").read_bytes())
    assert b"class Kiln " in (tmp_path / "Kiln.java").read_bytes()
    assert len(document["shapes"]) == 27 * 8
    world = br.World("1.21.4", blocks=read_blocks(tmp_path / "a.toml"))
    for shape in document["shapes"]:
        mirrored = str(shape["mirrored"]).lower()
        world[0, 0, 0] = (
            f"m:oven[cell={shape['cell']},facing={shape['facing']},mirrored={mirrored}]"
        )
        assert (world[0, 0, 0].collision.tolist(), world[0, 0, 0].resistance) == (shape["boxes"], 9)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("a.txt", [], ".java, .json, .toml"),
        ("a.toml", [], "--id"),
        ("a.toml", ["--id", 'a"]'], "not a block id"),
        ("my-shapes.java", [], "cannot name the class"),
        ("a.json", ["--max-boxes", 0], "1 to 64"),
        ("a.json", ["--skip", "chimny"], "did you mean 'chimney'"),
    ],
)
def test_bad_input_gives_one_message_and_writes_nothing(cli, tmp_path, name, arguments, message):
    run = cli("hitbox", OVEN_STATES, "-o", tmp_path / name, *arguments)
    assert (run.status, run.out) == (2, "")
    assert message in run.err
    assert not list(tmp_path.iterdir())
