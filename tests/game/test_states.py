import copy
import dataclasses
import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import blockray as br
from blockray.game.states import parse_state


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("stone", ("minecraft:stone", {})),
        (" Stone[] ", ("minecraft:stone", {})),
        ("mod:a/b[x=1, y = 'up',]", ("mod:a/b", {"x": "1", "y": "up"})),
    ],
)
def test_parsing(text, expected):
    assert parse_state(text) == expected


@pytest.mark.parametrize(
    "text", ["", "a b", "a[", "a[b]", "a[b=]", "a[b=1,b=2]", "a[b=1]c", "a:b:c", "é", None, 3]
)
def test_malformed_text_is_refused(text):
    with pytest.raises(br.BlockrayError):
        parse_state(text)


@given(st.text("ab:[]=, '\n*", max_size=12))
def test_any_text_gives_a_block_or_a_clear_error(text):
    with pytest.raises(br.BlockrayError, match="block"):
        br.block(text)


def test_text_forms():
    state = br.block("oak_slab[waterlogged=true]")
    assert str(state) == "minecraft:oak_slab[type=bottom,waterlogged=true]"
    assert repr(br.block("stone")) == "BlockState('minecraft:stone')"
    assert json.dumps(state.properties) == '{"type": "bottom", "waterlogged": "true"}'


def test_equality_is_by_name_and_properties():
    assert {br.block("stone", "1.8"), br.block("stone"), br.block("dirt")} == {
        br.block("stone"),
        br.block("dirt"),
    }
    assert br.block("oak_slab") != br.block("oak_slab[type=top]")


@pytest.mark.parametrize(
    "clone", [copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s)), copy.copy]
)
def test_a_state_and_its_copies_cannot_be_changed(clone):
    original = br.block("oak_slab[waterlogged=true]", "1.20")
    for state in (original, clone(original)):
        assert (state, hash(state), state.fluid) == (original, hash(original), original.fluid)
        assert state.outline.tolist() == [[0, 0, 0, 1, 0.5, 1]]
        with pytest.raises(TypeError):
            state.properties["type"] = "top"
        with pytest.raises(ValueError, match="WRITEABLE"):
            state.outline.flags.writeable = True
        with pytest.raises(dataclasses.FrozenInstanceError):
            state.resistance = 1
