"""A pack's files, as text by path, to and from a folder or a zip."""

import json
import os
import shutil
import zipfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from blockray.errors import FileError, file_error
from blockray.files import PathLike, as_path, check_writable, decode_text, read_bytes, writing
from blockray.formats.zips import ZIP_ERRORS

MAX_PACK_BYTES = 64 << 20
_TEXT_SUFFIXES = (".mcfunction", ".json", ".mcmeta")
_UNIX = 3


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def holds_pack(path: Path) -> bool:
    return (path if is_zip(path) else path / "pack.mcmeta").is_file()


def check_destination(path: Path, *, force: bool) -> None:
    """Refuse a destination before any work is spent on it."""
    if is_zip(path) or not path.exists():
        check_writable(path, force=force)
    elif not path.is_dir():
        raise FileError(f"{path}: is a file; name a folder, or a file that ends in .zip")
    elif any(path.iterdir()):
        if not holds_pack(path):
            raise FileError(
                f"{path}: holds files but is not a data pack; name a new folder inside it"
            )
        if not force:
            raise FileError(f"{path}: already exists; pass --force (force=True) to replace it")


def write_pack(path: PathLike, files: Mapping[str, str], *, force: bool) -> None:
    path = as_path(path, "the pack's folder or zip")
    try:
        check_destination(path, force=force)
        if is_zip(path):
            _write_zip(path, files, force=force)
        else:
            _write_folder(path.resolve(), files)
    except OSError as cause:
        raise file_error(path, "write", cause) from None


def _write_zip(path: Path, files: Mapping[str, str], *, force: bool) -> None:
    with writing(path, force=force) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, text in sorted(files.items()):
            entry = zipfile.ZipInfo(name)  # dated 1980, so that equal packs are equal bytes
            entry.create_system, entry.external_attr = _UNIX, 0o644 << 16
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED)


def _write_folder(path: Path, files: Mapping[str, str]) -> None:
    """Replace the folders of the pack's namespace and its other files, and touch nothing else."""
    exists = path.exists()
    staging = (path if exists else path.parent) / f".blockray-{os.urandom(6).hex()}.part"
    new, old = staging / "new", staging / "old"
    try:
        for name, text in files.items():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            (new / name).write_bytes(_joined(path / name, text).encode())
        if exists:
            _swap_in(sorted(set(map(_replaced_whole, files))), new, path, old)
        else:
            new.rename(path)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _replaced_whole(name: str) -> str:
    return name if name.startswith("data/minecraft/") else "/".join(name.split("/")[:2])


def _swap_in(names: list[str], new: Path, path: Path, old: Path) -> None:
    """All of them or none. The folder itself stays, since it may be someone's current one."""
    with ExitStack() as undo:
        for name in names:
            moves = [(path / name, old / name)] if os.path.lexists(path / name) else []
            for source, target in (*moves, (new / name, path / name)):
                target.parent.mkdir(parents=True, exist_ok=True)
                source.rename(target)
                undo.callback(target.rename, source)
        undo.pop_all()


def _joined(existing: Path, text: str) -> str:
    """The list of load functions may also name the user's own, which must stay in it."""
    if existing.name != "load.json" or not existing.is_file():
        return text
    try:
        tag = json.loads(decode_text(existing.read_bytes()))
        tag["values"] += [name for name in json.loads(text)["values"] if name not in tag["values"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise FileError(f"{existing}: not a list of functions; mend or delete it") from None
    return json.dumps(tag, indent=2) + "\n" if tag != json.loads(text) else text


def read_pack(path: PathLike) -> dict[str, str]:
    path = as_path(path, "the pack's folder or zip")
    try:
        files = _read_folder(path) if path.is_dir() else _read_zip(path)
    except OSError as cause:
        raise file_error(path, "read", cause) from None
    except ZIP_ERRORS as cause:
        raise FileError(f"{path}: not a folder or a readable zip: {cause}") from None
    if "pack.mcmeta" not in files:
        raise FileError(f"{path}: not a data pack, since it has no pack.mcmeta at its top")
    return {name: decode_text(data) for name, data in files.items()}


def _read_folder(path: Path) -> dict[str, bytes]:
    return {
        file.relative_to(path).as_posix(): read_bytes(file, limit=MAX_PACK_BYTES)
        for file in sorted([*path.glob("pack.mcmeta"), *path.glob("data/**/*")])
        if file.suffix in _TEXT_SUFFIXES
    }


def _read_zip(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        entries = [entry for entry in archive.infolist() if entry.filename.endswith(_TEXT_SUFFIXES)]
        if sum(entry.file_size for entry in entries) > MAX_PACK_BYTES:
            raise FileError(f"{path}: unpacks to more than {MAX_PACK_BYTES >> 20} MiB")
        return {entry.filename: archive.read(entry) for entry in entries}
