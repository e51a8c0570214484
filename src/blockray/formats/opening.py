"""Opening any schematic or save, told apart by content."""

import os
from collections.abc import Iterable
from pathlib import Path

from blockray import files
from blockray.errors import BlockrayError, FileError, InputError, LimitError
from blockray.formats import compression, litematic, nbt, sponge, structure
from blockray.formats.building import build_world
from blockray.formats.nbt import Compound, MalformedError
from blockray.formats.schematic import OLDER_RELEASE_TAG, Schematic
from blockray.game.custom import CustomBlock, read_blocks
from blockray.game.states import BlockState
from blockray.game.versions import Version, version
from blockray.world.coordinates import as_cell
from blockray.world.world import World

MAX_SCHEMATIC_BYTES = 512 << 20  # decompressed

_KNOWN = "blockray reads .litematic, .schem, .schematic, structure .nbt and Java Edition saves"


def open_world(
    path: files.PathLike,
    *,
    mc: str | Version | None = None,
    dimension: str | None = None,
    origin: Iterable[int] | None = None,
    blocks: files.PathLike | CustomBlock | Iterable[CustomBlock] | None = None,
    surround: BlockState | str | None = None,
) -> World:
    """Open a schematic, or a save: its folder, level.dat or zip, a region folder or one .mca.

    `mc` overrides the file's version, and `blocks` describes custom blocks, directly or as a TOML
    file. `dimension` is for saves. `origin` is where a schematic's zero stands, and `surround`
    what lies around it.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"give the path of a schematic or a save, not {path!r}")
    path = Path(path)
    release = None if mc is None else version(mc)
    zero = as_cell((0, 0, 0) if origin is None else origin, "the origin")
    custom = _custom_blocks(blocks)
    data = files.read_bytes(path, limit=MAX_SCHEMATIC_BYTES)
    try:
        root = _root(data)
        schematic = _read_schematic(root)
        schematic.older_release = nbt.optional(root, OLDER_RELEASE_TAG, str)
    except BlockrayError as cause:
        raise (LimitError if isinstance(cause, LimitError) else FileError)(
            f"{path}: {cause}"
        ) from None
    if dimension is not None:
        raise InputError(f"{path} is a schematic, which has no dimensions; leave out --dimension")
    return build_world(schematic, path, release, zero, custom, surround or "air")


def _custom_blocks(
    blocks: files.PathLike | CustomBlock | Iterable[CustomBlock] | None,
) -> list[CustomBlock]:
    if isinstance(blocks, str | os.PathLike):
        return read_blocks(blocks)
    if isinstance(blocks, Iterable):
        return list(blocks)
    return [] if blocks is None else [blocks]


def _root(data: bytes) -> Compound:
    if compression.is_deflated(data):
        data = compression.inflate(data, MAX_SCHEMATIC_BYTES)
    if data[:1] != b"\x0a":
        raise MalformedError(f"{'not a schematic or a save' if data else 'it is empty'}; {_KNOWN}")
    return nbt.parse(data)


def _read_schematic(root: Compound) -> Schematic:
    if "Regions" in root:
        return litematic.read(root)
    if "Schematic" in root or "Width" in root:
        return sponge.read(root)
    if "size" in root and "blocks" in root:
        return structure.read(root)
    raise MalformedError(f"it is NBT, but not a schematic; {_KNOWN}")
