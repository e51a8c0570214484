"""Litematica's .litematic."""

import time

from blockray.formats import nbt, packing
from blockray.formats.entity_writing import entity_tags
from blockray.formats.nbt import Compound, compounds, optional, required, triple
from blockray.formats.palettes import read_palette, write_entry
from blockray.formats.schematic import (
    Cutout,
    Region,
    Schematic,
    by_cell,
    check_indices,
    checked_volume,
    from_layers,
    moved,
    to_layers,
)
from blockray.game.rules import rules_for

VERSIONS = (5, 6, 7)
LAST_OLD_LITEMATIC = 4  # with the names of 1.12
_LEAST_WIDTH = 2


def read(root: Compound) -> Schematic:
    schematic = Schematic(
        "litematic",
        optional(root, "Version", int),
        optional(root, "MinecraftDataVersion", int),
        optional(nbt.child(root, "Metadata"), "Name", str),
    )
    regions = required(root, "Regions", dict)
    if not regions:
        raise nbt.MalformedError("it has no regions")
    cells = 0
    for name in regions:
        _read_region(required(regions, name, dict), schematic, cells)
        cells += schematic.regions[-1].indices.size
    return schematic


def _read_region(region: Compound, schematic: Schematic, cells_so_far: int) -> None:
    position, signed = triple(region, "Position", int), triple(region, "Size", int)
    size = abs(signed[0]), abs(signed[1]), abs(signed[2])
    low = moved(position, [min(0, length + 1) for length in signed])
    volume = checked_volume(size, cells_so_far)
    palette = read_palette(region.get("BlockStatePalette"))
    width = packing.width_for(len(palette), _LEAST_WIDTH)
    flat = packing.unpack_straddling(required(region, "BlockStates", nbt.LongArray), width, volume)
    check_indices(flat, len(palette))
    schematic.regions.append(Region(low, from_layers(flat, size), palette))
    schematic.block_entities.update(by_cell(compounds(region, "TileEntities"), low))
    schematic.entities += [
        (moved(triple(tags, "Pos", float), position), tags)
        for tags in compounds(region, "Entities")
    ]


def write(cutout: Cutout, format_version: int | None) -> tuple[str, Compound]:
    rules = rules_for(cutout.release).storage
    size = dict(zip("xyz", cutout.indices.shape, strict=True))
    width = packing.width_for(len(cutout.palette), _LEAST_WIDTH)
    now = nbt.Long(time.time() * 1000)
    region = {
        "Position": dict(zip("xyz", cutout.low, strict=True)),
        "Size": size,
        # Editors that predate the short keys still find the long ones.
        "BlockStatePalette": [
            write_entry(state, short_keys=False)
            | write_entry(state, short_keys=rules.short_state_keys)
            for state in cutout.palette
        ],
        "BlockStates": packing.pack_straddling(to_layers(cutout.indices), width),
        "TileEntities": [
            {**tags, "x": x, "y": y, "z": z} for (x, y, z), tags in cutout.block_entities.items()
        ],
        "Entities": [entity_tags(entity, cutout.low, cutout.release) for entity in cutout.entities],
        "PendingBlockTicks": [],
        "PendingFluidTicks": [],
    }
    return "", {
        "Version": format_version or rules.litematic_version,
        "MinecraftDataVersion": cutout.release.data_version,
        "Metadata": {
            "Name": cutout.name,
            "Author": "",
            "Description": "",
            "RegionCount": 1,
            "TotalBlocks": cutout.non_air(),
            "TotalVolume": cutout.indices.size,
            "EnclosingSize": size,
            "TimeCreated": now,
            "TimeModified": now,
        },
        "Regions": {cutout.name: region},
    }
