import itertools
import math

import numpy as np
import pytest
from mecha import Mecha

import blockray as br
from blockray.formats.nbt import Byte
from blockray.formats.saving import save_changes
from tests.formats import making


def commands(path):
    return [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]


def run(path):
    """The state that each cell is set to. No cell may be set twice."""
    cells = {}
    for line in commands(path):
        name, *numbers, state = line.split()
        low, high = (list(map(int, part)) for part in (numbers[:3], numbers[-3:]))
        spans = [range(a, b + 1) for a, b in zip(low, high, strict=True)]
        assert name == ("setblock" if low == high else "fill")
        assert 0 < math.prod(map(len, spans)) <= 32768
        for cell in itertools.product(*spans):
            assert cell not in cells
            cells[cell] = state
    return cells


@pytest.mark.parametrize("seed", range(5))
def test_the_commands_rebuild_the_world(seed, tmp_path):
    rng = np.random.default_rng(seed)
    ids = rng.integers(3, size=(4, 3, 4)).repeat(2, 0).repeat(3, 1).repeat(2, 2)
    ids[rng.random(ids.shape) < 0.05] = 3
    world = br.World.from_array(
        ids, ["air", "stone", "oak_log[axis=x]", "torch"], origin=(-4, 60, 9)
    )
    world.save(tmp_path / "a.mcfunction")
    cells = run(tmp_path / "a.mcfunction")
    assert len(cells) == ids.size > 3 * len(commands(tmp_path / "a.mcfunction"))
    assert all(str(world[cell]) == state for cell, state in cells.items())
    assert commands(tmp_path / "a.mcfunction")[-1].endswith("torch")


@pytest.mark.parametrize(
    ("size", "fills"), [((100, 1, 100), 1), ((64, 32, 32), 2), ((200, 2, 200), 3)]
)
def test_fills_are_merged_up_to_the_games_limit(size, fills, tmp_path):
    br.World.from_array(np.zeros(size, int), ["stone"]).save(tmp_path / "a.mcfunction")
    assert len(commands(tmp_path / "a.mcfunction")) == fills
    assert len(run(tmp_path / "a.mcfunction")) == math.prod(size)


def test_only_changes_are_written(tmp_path):
    save = making.write_save(
        tmp_path / "save", {(0, 0): making.chunk({(1, 2, 3): "dirt", (2, 2, 3): "sand"})}
    )
    before, after = br.open_world(save), br.open_world(save)
    after[9, 9, 9] = "gravel"
    after[1, 2, 3] = "air"
    after[0, 0, 0] = "fire"
    save_changes(before, after, ((-5, 0, 0), (5, 5, 5)), tmp_path / "a.mcfunction")
    assert run(tmp_path / "a.mcfunction") == {
        (1, 2, 3): "minecraft:air",
        (0, 0, 0): str(after[0, 0, 0]),
    }
    save_changes(after, after, ((0, 0, 0), (5, 5, 5)), tmp_path / "none.mcfunction")
    assert commands(tmp_path / "none.mcfunction") == []


def test_mecha_parses_block_entities_and_entities_and_text_stays_text(tmp_path):
    world = br.World("1.21.1")
    world[0, 0, 0] = "chest"
    name = '"}\nop intruder\\'
    world.block_entities[0, 0, 0] = {"id": "minecraft:chest", "CustomName": name, "b": Byte(1)}
    world.entities.append(br.Entity("zombie", (1e-7, 1, -0.5), armor="iron_boots:prot2"))
    world.save(tmp_path / "a.mcfunction")
    tree = Mecha().parse((tmp_path / "a.mcfunction").read_text("utf-8"))
    assert [command.identifier.split(":")[0] for command in tree.commands] == ["setblock", "summon"]
    assert tree.commands[0].arguments[1].data_tags.evaluate()["CustomName"] == name.replace(
        "\n", " "
    )


def test_what_the_game_would_not_run_is_reported(tmp_path):
    checkers = np.indices((41, 41, 41)).sum(axis=0) % 2
    with pytest.warns(br.BlockrayWarning, match="68,921 commands"):
        br.World.from_array(checkers, ["stone", "dirt"]).save(tmp_path / "a.mcfunction")
    with pytest.warns(br.BlockrayWarning, match="1.8.9 cannot run it"):
        br.World("1.8.9").save(tmp_path / "b.mcfunction")
