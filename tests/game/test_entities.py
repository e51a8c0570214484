import numpy as np
import pytest

import blockray as br
from blockray.game import entities
from blockray.game.versions import RELEASES


@pytest.mark.parametrize(
    ("name", "mc", "pose", "size"),
    [
        ("zombie", "1.8", "standing", (0.6, 1.95, 1.74)),
        ("creeper", "1.8", "standing", (0.6, 1.8, np.float32(1.8) * np.float32(0.85))),
        ("creeper", "1.9", "standing", (0.6, 1.7, np.float32(1.7) * np.float32(0.85))),
        ("PrimedTnt", "1.8", "standing", (0.98, 0.98, 0)),
        ("tnt", "26.1", "standing", (0.98, 0.98, 0.15)),
        ("bee", "26.1", "standing", (0.7, 0.6, 0.3)),
        ("bee", "26.2", "standing", (0.55, 0.5, 0.3)),
        ("bee", "1.8", "standing", (0.7, 0.6, 0.3)),
        ("player", "1.8", "standing", (0.6, 1.8, 1.62)),
        ("player", "1.8", "sneaking", (0.6, 1.8, np.float32(1.62) - np.float32(0.08))),
        ("player", "1.13", "sneaking", (0.6, 1.65, 1.54)),
        ("player", "1.14", "sneaking", (0.6, 1.5, 1.27)),
        ("player", "26.1", "swimming", (0.6, 0.6, 0.4)),
    ],
)
def test_sizes(name, mc, pose, size):
    assert list(entities.entity_size(name, mc, pose=pose)) == np.float32(size).tolist()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("minecraft:zombie", "zombie"),
        ("PrimedTnt", "tnt"),
        ("EnderCrystal", "end_crystal"),
        ("ender_crystal", "end_crystal"),
        ("zombie_pigman", "zombified_piglin"),
        ("boat", "oak_boat"),
        ("MinecartTNT", "tnt_minecart"),
    ],
)
def test_any_spelling_gives_todays_name(text, name):
    assert entities.entity_name(text) == f"minecraft:{name}"


def test_ids_are_the_versions_own():
    assert {"PrimedTnt", "VillagerGolem"} <= set(entities.entity_names("1.10.2"))
    assert "minecraft:xp_orb" in entities.entity_names("1.12.2")
    assert "minecraft:boat" in entities.entity_names("1.21.1")
    assert "minecraft:boat" not in entities.entity_names("1.21.2")
    assert len(entities.entity_names("1.13.2")) == 95
    for release in RELEASES:
        ids = entities.entity_names(release)
        assert len({entities.entity_name(spelt) for spelt in ids}) == len(ids) >= 60


def test_living():
    assert all(map(entities.is_living, ["player", "armor_stand", "PigZombie", "sulfur_cube"]))
    assert not any(map(entities.is_living, ["tnt", "item", "end_crystal", "mymod:robot"]))


def test_mistakes_are_explained():
    assert entities.find_entity_name("mymod:zombie") is None
    with pytest.raises(br.BlockrayError, match="did you mean 'zombie'"):
        entities.entity_name("minecraft:zombi")
    with pytest.raises(br.BlockrayError, match="unknown entity None"):
        entities.entity_name(None)
    with pytest.raises(br.BlockrayError, match=r"pose in 1\.8 'swimming'"):
        entities.entity_size("player", "1.8", pose="swimming")
    with pytest.raises(br.BlockrayError, match="only a player"):
        entities.entity_size("zombie", pose="sneaking")
