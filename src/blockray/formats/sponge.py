"""The Sponge .schem of WorldEdit, versions 1 to 3."""

from collections.abc import Sequence

import numpy as np

from blockray.errors import LimitError, warn
from blockray.formats import nbt, packing
from blockray.formats.entity_writing import entity_tags
from blockray.formats.nbt import Compound, MalformedError, compounds, optional, required, triple
from blockray.formats.palettes import AIR, check_palette_size, read_entry
from blockray.formats.schematic import (
    Cutout,
    Region,
    Schematic,
    check_indices,
    checked_volume,
    from_layers,
    moved,
    to_layers,
    without,
)
from blockray.game.rules import rules_for
from blockray.world.coordinates import Cell, Point

VERSIONS = (1, 2, 3)
MAX_SIDE = 0xFFFF
_SIDES = ("Width", "Height", "Length")


def read(root: Compound) -> Schematic:
    root = optional(root, "Schematic", dict) or root
    version = optional(root, "Version", int) or (3 if "Blocks" in root else 1)
    if version not in VERSIONS:
        raise MalformedError(f"Sponge version {version} is not known; versions 1 to 3 are")
    size = read_size(root)
    schematic = Schematic(
        "sponge",
        version,
        optional(root, "DataVersion", int),
        optional(nbt.child(root, "Metadata"), "Name", str),
    )
    if version < 3:
        blocks = root
        schematic.regions.append(_read_blocks(blocks, "BlockData", size))
    elif "Blocks" in root:
        blocks = required(root, "Blocks", dict)
        schematic.regions.append(_read_blocks(blocks, "Data", size))
    else:
        blocks = {}
        schematic.regions.append(Region((0, 0, 0), np.zeros(size, np.uint16), [AIR]))
    for tags in compounds(blocks, "BlockEntities") + compounds(blocks, "TileEntities"):
        payload = without(_payload(tags, version), "ContentVersion", *"xyz")
        schematic.block_entities[triple(tags, "Pos", int)] = payload
    entities = compounds(root, "Entities")
    points = [triple(tags, "Pos", float) for tags in entities]
    if version < 3 and "Offset" in root:
        points = from_corner(points, triple(root, "Offset", int), size)
    for point, tags in zip(points, entities, strict=True):
        schematic.entities.append((point, {"Pos": tags["Pos"]} | _payload(tags, version)))
    return schematic


def read_size(root: Compound) -> Cell:
    x, y, z = (required(root, side, int) & MAX_SIDE for side in _SIDES)
    checked_volume((x, y, z))
    return x, y, z


def from_corner(points: Sequence[Point], corner: Cell, size: Cell) -> list[Point]:
    """WorldEdit once gave entities the coordinates of their old world; other editors do not."""

    def inside(candidates: Sequence[Point]) -> int:
        return sum(all(-1 <= p[axis] <= size[axis] + 1 for axis in range(3)) for p in candidates)

    return max([moved(point, corner, -1) for point in points], list(points), key=inside)


def _read_blocks(blocks: Compound, data_name: str, size: Cell) -> Region:
    numbers = required(blocks, "Palette", dict)
    check_palette_size(len(numbers))
    if not all(isinstance(n, int) and 0 <= n <= packing.MAX_VARINT for n in numbers.values()):
        raise MalformedError(f"a palette index is not a number from 0 to {packing.MAX_VARINT:,}")
    stored = packing.unpack_varints(
        required(blocks, data_name, nbt.ByteArray), size[0] * size[1] * size[2]
    )
    # The numbers come in any order, and may have gaps.
    entries = max(numbers.values(), default=-1) + 1
    check_indices(stored, entries)
    places, present = np.zeros(entries, np.uint16), np.zeros(entries, np.bool_)
    places[list(numbers.values())] = np.arange(len(numbers))
    present[list(numbers.values())] = True
    if not (present.all() or present[stored].all()):
        raise MalformedError("a block has a number that the palette lacks")
    return Region((0, 0, 0), from_layers(places[stored], size), list(map(read_entry, numbers)))


def _payload(tags: Compound, version: int) -> Compound:
    nested = optional(tags, "Data", dict) if version == 3 else None
    payload = without(tags, "Id", "Pos") if nested is None else nested
    return payload | ({"id": tags["Id"]} if "Id" in tags else {})


def write(cutout: Cutout, format_version: int | None) -> tuple[str, Compound]:
    rules = rules_for(cutout.release).storage
    version = format_version or rules.sponge_version
    if max(cutout.indices.shape) > MAX_SIDE:
        raise LimitError(f"a .schem is at most {MAX_SIDE:,} blocks long; write a .litematic")

    def wrapped(tags: Compound, position: Sequence[float]) -> Compound:
        payload = {"Data": tags} if version == 3 else without(tags, "id")
        return payload | {"Id": tags.get("id", ""), "Pos": position}

    root: Compound = {"Version": version, "DataVersion": cutout.release.data_version}
    for side, length in zip(_SIDES, cutout.indices.shape, strict=True):
        root[side] = nbt.Short(length - 0x10000 if length > 0x7FFF else length)
    # With no offset, WorldEdit and the specification agree on where entities stand.
    root |= {"Offset": nbt.IntArray((0, 0, 0)), "Metadata": {"Name": cutout.name}}
    palette = {str(state): index for index, state in enumerate(cutout.palette)}
    data = packing.pack_varints(to_layers(cutout.indices))
    block_entities = [
        wrapped(dict(tags), nbt.IntArray(cell)) for cell, tags in cutout.block_entities.items()
    ]
    if version > 1:
        entities = (entity_tags(entity, cutout.low, cutout.release) for entity in cutout.entities)
        root["Entities"] = [wrapped(tags, tags["Pos"]) for tags in entities]
    elif cutout.entities:
        warn(f"Sponge version 1 has no entities: {len(cutout.entities)} left out")
    if version == 3:
        root["Blocks"] = {"Palette": palette, "Data": data, "BlockEntities": block_entities}
        return "", {"Schematic": root}
    root |= {"PaletteMax": len(palette), "Palette": palette, "BlockData": data}
    root["TileEntities" if version == 1 else "BlockEntities"] = block_entities
    return "Schematic", root
