"""The tables against dumps that other people took from the game."""

import gzip
import json

import numpy as np
import pytest

from blockray.game.entities import entity_names, entity_size
from blockray.game.registry import registry

DUMPS = ["1.20.4", "1.21.8", "1.21.11", "26.1", "26.2"]


@pytest.mark.parametrize("mc", DUMPS)
def test_every_state_matches_the_dump(outside_data, mc):
    dump = json.loads(gzip.decompress((outside_data / f"blocks/blocks-{mc}.json.gz").read_bytes()))
    blocks = registry(mc)
    assert blocks.names == tuple(sorted(f"minecraft:{name}" for name in dump["blocks"]))

    def dumped(block, kind, index):
        return block[kind][index] if isinstance(block[kind], list) else block[kind]

    wrong, count, compared = set(), 0, set()
    for name, block in dump["blocks"].items():
        states = blocks.states(name)
        count += len(states)
        listed = [[key, list(values)] for key, values in blocks.properties(name).items()]
        if listed != block["properties"]:
            wrong.add((name, "properties"))
            continue
        if blocks.state(name) != states[block["default_state"] - block["first_state"]]:
            wrong.add((name, "default"))
        if {state.resistance for state in states} != {float(np.float32(block["resistance"]))}:
            wrong.add((name, "resistance"))
        ours, theirs = states[0].offset, block["offset"]
        if (ours and (ours.max_h, ours.max_v > 0, ours.moves_outline)) != (
            theirs and (theirs["max_h"], theirs["type"] == "xyz", theirs["moves_shape"])
        ):
            wrong.add((name, "offset"))
        for index, state in enumerate(states):
            for kind in ("outline", "collision"):
                boxes, number = getattr(state, kind), dumped(block, kind, index)
                if (pair := (boxes.tobytes(), number)) not in compared:
                    expected = np.reshape(dump["shapes"][number], (-1, 6))
                    if boxes.shape == expected.shape and np.allclose(boxes, expected, 0, 1e-6):
                        compared.add(pair)
                    else:
                        wrong.add((name, kind))
    assert wrong == set()
    assert count == dump["state_count"]


@pytest.mark.parametrize("mc", ["1.21.11", "26.2"])
def test_every_entity_matches_the_dump(outside_data, mc):
    dump = json.loads(gzip.decompress((outside_data / "blocks/entities.json.gz").read_bytes()))[mc]
    assert entity_names(mc) == tuple(sorted(f"minecraft:{name}" for name in dump))
    assert {name: entity_size(name, mc)._asdict() for name in dump} == {
        name: {key: float(np.float32(value)) for key, value in size.items()}
        for name, size in dump.items()
    }


def test_the_listed_errata_are_corrected(outside_data):
    errata = json.loads((outside_data / "blocks/resistance-errata.json").read_bytes())
    flattened = {
        "log": "oak_log",
        "log2": "acacia_log",
        "leaves": "oak_leaves",
        "leaves2": "acacia_leaves",
        "portal": "nether_portal",
        "daylight_detector_inverted": "daylight_detector",
    }
    del errata["package"]
    for releases, wrong in errata.items():
        for mc in releases.split(",")[0].split(" to "):
            for name, entry in wrong.items():
                found = registry(mc).state(flattened.get(name, name)).resistance
                assert found == np.float32(entry["correct"]), (mc, name)
