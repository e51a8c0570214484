"""Writing a world as the kind of file that a suffix names."""

import gzip
from pathlib import Path

from blockray import files
from blockray.errors import InputError
from blockray.formats import litematic, sponge, structure
from blockray.formats.cutting import cut
from blockray.formats.nbt_writing import serialize
from blockray.formats.schematic import OLDER_RELEASE_TAG
from blockray.world.coordinates import Box, as_box
from blockray.world.world import World

_FORMAT_VERSIONS: dict[str, tuple[int, ...]] = {
    ".litematic": litematic.VERSIONS,
    ".schem": sponge.VERSIONS,
    ".nbt": (),
}
SUFFIXES = tuple(_FORMAT_VERSIONS)


def check_output(path: files.PathLike, *, force: bool, format_version: int | None = None) -> None:
    """Refuse an output path before any work is spent on it."""
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{path}: the name must end in one of {', '.join(SUFFIXES)}")
    versions = _FORMAT_VERSIONS[suffix]
    if format_version is not None and format_version not in versions:
        choice = f"versions {versions[0]} to {versions[-1]}" if versions else "no versions"
        raise InputError(f"{path}: {suffix} has {choice} to write, not {format_version!r}")
    files.check_writable(path, force=force)


def save_world(
    world: World,
    path: files.PathLike,
    *,
    force: bool = False,
    box: Box | None = None,
    format_version: int | None = None,
) -> None:
    """Write `box`, or else the world's bounds and all its entities."""
    check_output(path, force=force, format_version=format_version)
    path = Path(path)
    cutout = cut(world, _box_to_write(world, box), path.stem, all_contents=box is None)
    match path.suffix.lower():
        case ".litematic":
            name, root = litematic.write(cutout, format_version)
        case ".schem":
            name, root = sponge.write(cutout, format_version)
        case _:
            name, root = structure.write(cutout)
    if cutout.release != world.version:
        root[OLDER_RELEASE_TAG] = world.version.name
    data = gzip.compress(serialize(root, name), compresslevel=6, mtime=0)
    with files.writing(path, force=force) as stream:
        stream.write(data)


def _box_to_write(world: World, box: Box | None) -> Box:
    if box is not None:
        try:
            corner, opposite = box
        except (TypeError, ValueError):
            raise InputError(f"a box must be two opposite corners, not {box!r}") from None
        return as_box(corner, opposite)
    if world.source:
        raise InputError("a save has no bounds; say which part to write with --box (box=)")
    return world.bounds or ((0, 0, 0), (0, 0, 0))
