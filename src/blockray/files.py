"""Reading and writing users' files, so that a failure loses nothing."""

import codecs
import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from blockray.errors import FileError, InputError, file_error

PathLike = str | os.PathLike[str]

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# On Windows these are devices, whatever their suffix.
RESERVED_NAMES = frozenset(
    ["con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in range(10))]
)


def as_path(given: object, what: str) -> Path:
    if not isinstance(given, str | os.PathLike) or not (text := str(given)) or "\0" in text:
        raise InputError(f"give the path of {what}, not {given!r}")
    return Path(given)


def as_on_disk(reference: str) -> str:
    """A file's name from inside another file. If the locale cannot spell it, it is in UTF-8."""
    try:
        os.fsencode(reference)
    except UnicodeEncodeError:
        return os.fsdecode(reference.encode(errors="replace"))
    return reference


def is_reserved(name: str) -> bool:
    return name.partition(".")[0].lower() in RESERVED_NAMES


def read_bytes(path: PathLike, *, limit: int) -> bytes:
    """A whole file of at most `limit` bytes."""
    path = as_path(path, "a file to read")
    try:
        if path.stat().st_size > limit:
            raise FileError(f"{path}: larger than the limit of {limit >> 20} MiB")
        return path.read_bytes()
    except OSError as cause:
        raise file_error(path, "read", cause) from None


def decode_text(data: bytes) -> str:
    """Text as editors save it, with any byte order mark and line ending, whatever the locale."""
    marked = (name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark))
    try:
        text = data.decode(next(marked, "utf-8"))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def check_writable(path: PathLike, *, force: bool, suffixes: Sequence[str] = ()) -> None:
    """Refuse an output path before any work is spent on it."""
    path = as_path(path, "a file to write")
    if suffixes and path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: the name must end in {' or '.join(suffixes)}")
    try:
        mode = path.stat().st_mode  # `exists` hides a name that is too long, from Python 3.14
    except (FileNotFoundError, NotADirectoryError):
        if path.parent.is_dir():
            return
        raise FileError(
            f"{path}: the folder {path.parent} does not exist; create it first"
        ) from None
    except OSError as cause:
        raise file_error(path, "write", cause) from None
    if stat.S_ISDIR(mode):
        raise FileError(f"{path}: is a folder; name a file")
    if not force:
        raise FileError(f"{path}: already exists; pass --force (force=True) to replace it")


@contextmanager
def writing(path: PathLike, *, force: bool) -> Iterator[BinaryIO]:
    """A stream whose bytes appear under `path` only once all of them are written."""
    check_writable(path, force=force)
    path = Path(path)
    partial = path.with_name(f".blockray-{os.urandom(6).hex()}.part")
    try:
        with partial.open("xb") as stream:
            yield stream
        partial.replace(path)
    except OSError as cause:
        raise file_error(path, "write", cause) from None
    finally:
        with suppress(OSError):
            partial.unlink()
