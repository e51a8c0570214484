"""A world from a schematic that has been read."""

from collections.abc import Sequence
from functools import reduce
from pathlib import Path

import numpy as np

from blockray.errors import LimitError, warn
from blockray.formats.entities import read_entities
from blockray.formats.palettes import infer_release
from blockray.formats.schematic import Schematic, moved
from blockray.game.custom import CustomBlock
from blockray.game.registry import registry
from blockray.game.rules.storage import FIRST_NAMED, is_from_the_future
from blockray.game.states import BlockState
from blockray.game.versions import LATEST, RELEASES, Version
from blockray.world.coordinates import Cell, as_box, enclosing
from blockray.world.file_info import FileInfo, Part
from blockray.world.world import World


def build_world(
    schematic: Schematic,
    path: Path,
    mc: Version | None,
    origin: Cell,
    blocks: Sequence[CustomBlock],
    surround: BlockState | str,
) -> World:
    release, written, doubt = _versions(schematic)
    if doubt and mc is None:
        warn(f"{path}: {doubt}; read as {release} (choose another with --mc)")
    world = World(mc or release, height=None, surround=surround, blocks=blocks)
    try:
        parts = _paste(world, schematic, origin, written)
    except LimitError as cause:
        raise LimitError(f"{path}: {cause}") from None
    world.bounds = reduce(enclosing, (part.box for part in parts))
    world.block_entities.update(
        (moved(cell, origin), tags) for cell, tags in schematic.block_entities.items()
    )
    world.entities.extend(
        read_entities(
            ((moved(at, origin), tags) for at, tags in schematic.entities), world.version, str(path)
        )
    )
    world.file = FileInfo(
        schematic.format,
        schematic.data_version,
        schematic.format_version,
        schematic.name,
        version_inferred=bool(doubt) and mc is None,
        parts=parts,
    )
    return world


def _versions(schematic: Schematic) -> tuple[Version, int, str | None]:
    """The release to read it as, the DataVersion of its spelling, and any cause for doubt."""
    stated = schematic.data_version or None
    palette = [entry for region in schematic.regions for entry in region.palette]
    is_oldest_sponge = schematic.format == "sponge" and schematic.format_version == 1
    release, doubt = infer_release(palette, stated, FIRST_NAMED if is_oldest_sponge else LATEST)
    if stated is None or doubt:
        return release, release.data_version, doubt
    if is_from_the_future(stated):
        doubt = f"its DataVersion, {stated}, is newer than any that this blockray knows"
    if release == FIRST_NAMED:
        release = next((r for r in RELEASES if r.name == schematic.older_release), release)
    return release, stated, doubt


def _paste(world: World, schematic: Schematic, origin: Cell, written: int) -> tuple[Part, ...]:
    blocks, palette = registry(world.version), world.palette
    parts, layers = [], []
    for region in schematic.regions:
        low = moved(region.low, origin)
        high = moved(low, [length - 1 for length in region.indices.shape])
        parts.append(Part(as_box(low, high), region.listed))
        states = [
            palette.states[palette.add(blocks.stored(*entry, written))] for entry in region.palette
        ]
        layers.append((region, states, low))
    if len(layers) == 1:
        world.paste(region.indices, states, low, where=region.listed)
        return tuple(parts)
    # Regions can overlap, and one's air must not erase another's blocks.
    for airs in (True, False):
        for region, states, low in layers:
            chosen = np.array([state.is_air == airs for state in states])
            world.paste(region.indices, states, low, where=chosen[region.indices])
    return tuple(parts)
