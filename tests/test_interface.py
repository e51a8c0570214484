"""Public names, arguments, flags and JSON fields are kept. interface.txt lists them.

Add a line there for each that is new, and never take one away.
"""

import dataclasses
import inspect
import json
from pathlib import Path

import pytest
import typer

import blockray as br
from blockray.cli.app import _application
from blockray.world.demo import demo_world

PINNED = Path(__file__).with_name("interface.txt").read_text(encoding="utf-8").splitlines()
OVEN = Path(__file__).parents[1] / "examples/oven/assets/example/blockstates/oven.json"
TNT = "--tnt 12 5 11"
JSON_RUNS = {
    "info": "info base.schem",
    "convert": "convert base.schem out.nbt",
    "blast": f"blast base.schem {TNT}",
    "blast --seed": f"blast base.schem {TNT} --seed 1",
    "blast --mc --mc": f"blast base.schem {TNT} --mc 1.19.4 --mc 26.2",
    "damage": f"damage base.schem {TNT}",
    "damage --map": f"damage base.schem {TNT} --map",
    "chain": f"chain base.schem {TNT} --seed 1 --pushes --paths",
    "chain --trials": f"chain base.schem {TNT} --trials 2",
    "check": f"check base.schem {TNT} --feed oak_door",
    "audit": "audit base.schem --protect hopper --spacing 1 --encase --fix fix.schem",
    "plan": "plan base.schem --from 2 2 2 --to 9 2 2 --runs 1",
    "cast": "cast base.schem --from 12.5 6.6 20 --yaw 180",
    "render": "render base.schem -o out.png --size 32x32",
    "split": "split OVEN",
    "hitbox": "hitbox OVEN",
}


def python_lines():
    for name in br.__all__:
        value = getattr(br, name)
        members = vars(value).items() if inspect.isclass(value) else ()
        yield f"br.{name}"
        if not (inspect.isclass(value) and issubclass(value, BaseException)):
            yield from (f"br.{name}({each})" for each in inspect.signature(value).parameters)
        yield from (f"br.{name}.{member}" for member, _ in members if member[0] != "_")
        if dataclasses.is_dataclass(value):
            yield from (
                f"br.{name}.{f.name}" for f in dataclasses.fields(value) if f.name[0] != "_"
            )


def flag_lines():
    for name, command in typer.main.get_command(_application([])).commands.items():
        flags = (flag for each in command.params for flag in (*each.opts, *each.secondary_opts))
        yield from (f"blockray {name} {flag}" for flag in flags if flag.startswith("-"))


def fields(value, path=""):
    """Keys that are names of blocks or rules are data, and not fields."""
    if isinstance(value, dict) and not path.endswith(".rules"):
        for key, inner in value.items():
            if key.isidentifier():
                yield f"{path}.{key}"
                yield from fields(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value[:50]:
            yield from fields(inner, path)


def json_lines(cli, name):
    demo_world().save("base.schem", force=True)
    run = cli(*(OVEN if word == "OVEN" else word for word in JSON_RUNS[name].split()), "--json")
    return {f"json {name}: {field}" for field in fields(json.loads(run.out))}


def pinned(prefix):
    return {line for line in PINNED if line.startswith(prefix)}


def test_python():
    assert set(python_lines()) >= pinned("br.") >= {f"br.{name}" for name in br.__all__}


def test_flags():
    assert set(flag_lines()) == pinned("blockray ")


@pytest.mark.parametrize("name", JSON_RUNS)
def test_json(name, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert json_lines(cli, name) == pinned(f"json {name}:")
