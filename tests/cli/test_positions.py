"""Every option reads a position in the same spellings."""

import json
from pathlib import Path

import pytest

from blockray.world.demo import demo_world

OVEN = Path(__file__).parents[2] / "examples/oven/assets/example/blockstates/oven.json"
SPELLINGS = [
    "{},{},{}",
    "{}, {}, {}",
    "{} / {} / {}",
    "{}/{}/{}",
    "[{}, {}, {}]",
    "({}, {}, {})",
    "{}\uff0c{}\uff0c{}",
]
USES = {
    "blast base.schem --tnt": [(12, 5, 11)],
    "blast base.schem --source creeper": [(12.25, 5, -1)],
    "check base.schem --tnt": [(12, "5..5.1", 11)],
    "info base.schem --origin": [(-100, 64, 3)],
    "convert base.schem out.nbt --force --box": [(0, 0, 0), (3, 3, 3)],
    "split OVEN --offset": [(-0.5, 0, 1)],
    "split OVEN --box": [(-1, 0, -1), (1, 1, 1)],
    "split OVEN --box 0 0 0 2 2 2 --master": [(1, 0, 1)],
}


@pytest.mark.parametrize("use", USES)
def test_each_spelling_gives_the_same(cli, use, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    demo_world().save("base.schem")

    def answer(spelling, *, quoted):
        typed = " ".join(spelling.format(*position) for position in USES[use])
        command = (OVEN if word == "OVEN" else word for word in use.split())
        return json.loads(cli(*command, *([typed] if quoted else typed.split()), "--json").out)

    plain = answer("{} {} {}", quoted=False)
    for spelling in SPELLINGS:
        assert answer(spelling, quoted=False) == answer(spelling, quoted=True) == plain, spelling


def test_a_box_with_a_colon_leaves_the_next_argument(cli, tmp_path):
    demo_world().save(base := tmp_path / "base.schem")
    run = cli("convert", "--box", "0,0,0:-3,3,3", base, tmp_path / "out.nbt", "--json")
    assert json.loads(run.out)["bounds"] == [[-3, 0, 0], [0, 3, 3]]
