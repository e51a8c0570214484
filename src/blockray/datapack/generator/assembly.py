"""From the entry functions to the text of every file that they need."""

import json
from collections.abc import Iterable

from blockray.datapack.generator.builder import (
    NAMESPACE,
    SYSTEM,
    Command,
    Function,
    Lines,
    Need,
    Score,
    Tag,
    action,
    constant,
    function,
)
from blockray.datapack.generator.entry import ray_tick, start
from blockray.datapack.generator.examples import examples
from blockray.datapack.generator.registers import COMMAND_LIMIT, INPUT
from blockray.datapack.generator.shapes import ShapeTable
from blockray.datapack.recipe import Recipe

DEFAULT_COMMAND_LIMIT = 65_536


def generate(recipe: Recipe) -> dict[str, str]:
    """A pack's files, by path."""
    cast = ray_tick(start(recipe, ShapeTable(recipe)))
    needs = _gather([cast, *examples(recipe.rules, cast)])
    needs += _gather([_initialise(sorted(need for need in needs if isinstance(need, int)))])
    rules, about = recipe.rules, f"Exact rays for Minecraft {recipe.version}, made by blockray"
    files = {"pack.mcmeta": _json({"pack": {"description": about, **format_fields(recipe)}})}
    for need in needs:
        if isinstance(need, Function):
            # Leaving early saves nothing on the last line.
            text = [line.text(can_return=rules.has_return_run) for line in need.lines[:-1]]
            text += [line.text(can_return=False) for line in need.lines[-1:]]
            path = f"data/{NAMESPACE}/{rules.folder('function')}/{need.name}.mcfunction"
            files[path] = "".join(f"{line}\n" for line in text)
        elif isinstance(need, Tag):
            path = f"data/{NAMESPACE}/{rules.folder(f'tags/{need.kind}')}/{need.name}.json"
            files[path] = _json({"values": need.members})
    load = f"data/minecraft/{rules.folder('tags/function')}/load.json"
    files[load] = _json({"values": [f"{recipe.namespace}:init"]})
    return {
        path.replace(NAMESPACE, recipe.namespace): text.replace(NAMESPACE, recipe.namespace)
        for path, text in sorted(files.items())
    }


def _gather(roots: Iterable[Command]) -> list[Need]:
    """All that the commands need, once each. Functions of one name are the same function."""
    found: dict[object, Need] = {}
    waiting = list(roots)
    while waiting:
        for need in waiting.pop().needs:
            key = need if isinstance(need, int) else (type(need), need.name)
            if key not in found:
                found[key] = need
                waiting += need.lines if isinstance(need, Function) else []
    return list(found.values())


@function("init")
def _initialise(constants: list[int]) -> Lines:
    for objective in (*(score.objective for score in INPUT), SYSTEM):
        yield action(f"scoreboard objectives add {objective} dummy")
    yield from (constant(value).set(value) for value in constants)
    yield COMMAND_LIMIT.add(0)  # creates it, and keeps a user's own value
    yield COMMAND_LIMIT.equals(0).run(COMMAND_LIMIT.set(DEFAULT_COMMAND_LIMIT))
    yield Score("#installed").set(1)


def format_fields(recipe: Recipe) -> dict[str, object]:
    major, minor = recipe.pack_format
    if recipe.rules.states_format_range:
        return {"min_format": [major, minor], "max_format": [major, minor]}
    return {"pack_format": major}


def _json(document: object) -> str:
    return json.dumps(document, indent=2) + "\n"
