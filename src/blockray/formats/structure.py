"""The .nbt of structure blocks."""

import numpy as np

from blockray.errors import LimitError, warn
from blockray.formats.entity_writing import entity_tags
from blockray.formats.nbt import Compound, MalformedError, compounds, optional, required, triple
from blockray.formats.palettes import AIR, read_palette, write_entry
from blockray.formats.schematic import Cutout, Region, Schematic, checked_volume, without
from blockray.game.rules import rules_for
from blockray.world.coordinates import cell_of

MAX_STRUCTURE_BLOCKS = 1 << 21  # each is six tags of its own


def read(root: Compound) -> Schematic:
    size = triple(root, "size", int)
    checked_volume(size)
    alternatives = optional(root, "palettes", list)
    palette = read_palette(alternatives[0] if alternatives else root.get("palette"))
    schematic = Schematic("structure", None, optional(root, "DataVersion", int))
    indices, listed = np.zeros(size, np.uint16), np.zeros(size, np.bool_)
    for block in compounds(root, "blocks"):
        x, y, z = cell = triple(block, "pos", int)
        state = required(block, "state", int)
        if not (0 <= x < size[0] and 0 <= y < size[1] and 0 <= z < size[2]):
            raise MalformedError(f"the block at {cell} is outside its size, {size}")
        if not 0 <= state < len(palette):
            raise MalformedError(f"a block is number {state} of a palette of {len(palette)}")
        indices[cell], listed[cell] = state, True
        if "nbt" in block:
            schematic.block_entities[cell] = without(required(block, "nbt", dict), *"xyz")
    schematic.regions.append(Region((0, 0, 0), indices, palette or [AIR], listed))
    schematic.entities = [
        (triple(entity, "pos", float), required(entity, "nbt", dict))
        for entity in compounds(root, "entities")
    ]
    return schematic


def check_blocks(count: int) -> None:
    if count > MAX_STRUCTURE_BLOCKS:
        raise LimitError(
            f"{count:,} cells are past a structure's limit of {MAX_STRUCTURE_BLOCKS:,}; "
            "write a .litematic or a .schem"
        )


def write(cutout: Cutout) -> tuple[str, Compound]:
    rules = rules_for(cutout.release).storage
    check_blocks(int(np.count_nonzero(cutout.listed)))
    unplaced = dict(cutout.block_entities)
    blocks = []
    # Bottom up, as the game places them in the file's order.
    ys, zs, xs = np.nonzero(cutout.listed.transpose(1, 2, 0))
    for x, y, z, state in np.stack([xs, ys, zs, cutout.indices[xs, ys, zs]], axis=1).tolist():
        blocks.append({"pos": (x, y, z), "state": state})
        if (x, y, z) in unplaced:
            blocks[-1]["nbt"] = unplaced.pop((x, y, z))
    if unplaced:
        warn(f"a structure has no block entities without a block: {len(unplaced)} left out")
    entities = [entity_tags(entity, cutout.low, cutout.release) for entity in cutout.entities]
    return "", {
        "DataVersion": cutout.release.data_version,
        "size": cutout.indices.shape,
        "palette": [write_entry(s, short_keys=rules.short_state_keys) for s in cutout.palette],
        "blocks": blocks,
        "entities": [
            {"pos": tags["Pos"], "blockPos": cell_of(tags["Pos"]), "nbt": tags} for tags in entities
        ],
    }
