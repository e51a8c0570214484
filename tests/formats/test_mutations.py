"""Whatever is done to a file, the outcome is a world or a BlockrayError."""

import copy
import gzip
import math
import os
import random

import pytest

import blockray as br
from blockray.formats import nbt
from blockray.formats.nbt_writing import serialize
from blockray.formats.saving import SUFFIXES
from tests.formats import making
from tests.formats.making import xyz

pytestmark = pytest.mark.filterwarnings("ignore::blockray.errors.BlockrayWarning")

ROUNDS = int(os.environ.get("BLOCKRAY_MUTATIONS", "60"))
ODD_VALUES = [
    *(0, -1, 1, 3, 300, 2**31 - 1, -(2**31), nbt.Long(2**62), nbt.Byte(-128), 1343, 5023),
    *(math.nan, math.inf, 1e300, -0.5, "", "stone", "a b\n", "minecraft:air", "é:É[", "full"),
    *([], {}, [[]], [{}], [1, 2, 3], ["a"], [1e300, 0.0, math.nan], {"": 1}, [{"id": [1]}]),
    *(nbt.ByteArray(b"\xff" * 9), nbt.IntArray([1, 2]), nbt.LongArray(b"\xff" * 8)),
]
ITEM = {"id": "minecraft:iron_boots", "tag": {"Enchantments": [{"id": "protection", "lvl": 1}]}}
ENTITIES = [
    {
        "id": "minecraft:slime",
        "Pos": [0.5, 0.0, 0.5],
        "Motion": [0.0, 0.0, 0.0],
        "Size": 1,
        "ArmorItems": [ITEM],
        "attributes": [{"id": "scale", "base": 2.0}],
        "active_effects": [{"id": "minecraft:resistance", "amplifier": 1}],
        "Passengers": [{"id": "tnt", "fuse": 4, "Pos": [0.5, 1.0, 0.5]}],
    },
    {"id": "painting", "Pos": [0.5, 0.5, 0.5], "Facing": 1, "TileX": 0, "TileY": 0, "TileZ": 0},
]
TILES = [xyz(0, 0, 0) | {"id": "Skull", "SkullType": 1, "Rot": 2, "Item": 6, "Data": 1}]
OLD = {(0, 0, 0): (144, 1), (1, 0, 0): (85, 0), (0, 1, 0): (64, 1), (0, 2, 0): (64, 8)}
NEW = {(0, 0, 0): "chest[facing=east]", (1, 0, 0): "stone"}
OLD_NAMES = ["wooden_door[half=lower,facing=east]", "wooden_door[half=upper]", "flower_pot"]
CONTENTS = {"Entities": ENTITIES, "TileEntities": TILES}
TILE = {"Id": "minecraft:chest", "Pos": nbt.IntArray([0, 0, 0])}
SCHEMATICS = {
    "litematic": making.litematic(making.region((0, 0, 0), (-2, 1, 1), NEW.values(), **CONTENTS)),
    "litematic 4": making.litematic(
        making.region((0, 0, 0), (1, 3, 1), OLD_NAMES, **CONTENTS), version=4, data_version=0
    ),
    "sponge": making.sponge(
        NEW.values(), Entities=ENTITIES, BlockEntities=[TILE], Offset=[1, 2, 3]
    ),
    "structure": making.structure(
        (2, 1, 1), NEW, entities=[{"pos": [0.0] * 3, "nbt": ENTITIES[0]}]
    ),
    "mcedit": making.mcedit(OLD, **CONTENTS, SchematicaMapping={"mod:a": 85}, WEOriginX=1),
}
CHUNKS = {
    "1.8": making.old_chunk(OLD, **CONTENTS),
    "1.13": making.chunk(NEW, 1631, **CONTENTS),
    "1.21": making.chunk(NEW, entities=ENTITIES, block_entities=TILES, yPos=0, xPos=0, zPos=0),
}
LEVEL = {
    "DataVersion": 3953,
    "Difficulty": 1,
    "GameRules": {"mobGriefing": "true"},
    "DataPacks": {"Enabled": ["vanilla"]},
    "WorldGenSettings": {
        "dimensions": {"minecraft:overworld": {"type": {"min_y": 0, "height": 16}}}
    },
}


def places(tree):
    for key, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield tree, key
        if isinstance(value, dict | list):
            yield from places(value)


def scrambled(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        data[rng.choice([at for at, byte in enumerate(data) if byte])] = rng.randrange(256)
    return bytes(data)


def mutated(root, rng):
    if rng.random() < 0.3:
        return scrambled(serialize(root), rng)
    root = copy.deepcopy(root)
    parent, key = rng.choice(list(places(root)))
    if rng.random() < 0.2:
        del parent[key]
    else:
        parent[key] = rng.choice(ODD_VALUES)
    return serialize(root)


def survives(path, rng, tmp_path):
    try:
        world = br.open_world(path)
        world.count()
        assert all(entity.box(world.version) for entity in world.entities)
        box = ((0, 0, 0), (2, 2, 2)) if world.source or rng.random() < 0.5 else None
        world.save(tmp_path / f"out{rng.choice(SUFFIXES)}", force=True, box=box)
    except br.BlockrayError:
        return False
    return True


@pytest.mark.parametrize("kind", SCHEMATICS)
def test_schematics(kind, tmp_path):
    rng, outcomes = random.Random(kind), set()
    for _ in range(ROUNDS):
        (tmp_path / "in").write_bytes(mutated(SCHEMATICS[kind], rng))
        outcomes.add(survives(tmp_path / "in", rng, tmp_path))
    assert outcomes == {True, False}


@pytest.mark.parametrize("kind", CHUNKS)
def test_saves(kind, tmp_path):
    rng, outcomes, save = random.Random(kind), set(), tmp_path / "save"
    for _ in range(ROUNDS):
        making.write_save(save, {(0, 0): b"\3" + mutated(CHUNKS[kind], rng)})
        level = gzip.compress(mutated({"Data": LEVEL}, rng))
        (save / "level.dat").write_bytes(level if rng.random() < 0.5 else b"")
        if rng.random() < 0.2:
            file = making.write_regions(save / "region", {(0, 0): CHUNKS[kind]}, 4) / "r.0.0.mca"
            file.write_bytes(scrambled(file.read_bytes(), rng))
        outcomes.add(survives(save, rng, tmp_path))
    assert True in outcomes
