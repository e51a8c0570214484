"""Reading and writing users' files, so that a failure loses nothing."""

import codecs
import os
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


def read_bytes(path: PathLike, *, limit: int) -> bytes:
    """A whole file of at most `limit` bytes."""
    path = Path(path)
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
    path = Path(path)
    if suffixes and path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: the name must end in {' or '.join(suffixes)}")
    try:
        is_folder, exists, has_folder = path.is_dir(), path.exists(), path.parent.is_dir()
    except OSError as cause:
        raise file_error(path, "write", cause) from None
    if is_folder:
        raise FileError(f"{path}: is a folder; name a file")
    if exists and not force:
        raise FileError(f"{path}: already exists; pass --force (force=True) to replace it")
    if not has_folder:
        raise FileError(f"{path}: the folder {path.parent} does not exist; create it first")


@contextmanager
def writing(path: PathLike, *, force: bool) -> Iterator[BinaryIO]:
    """A stream whose bytes appear under `path` only once all of them are written."""
    path = Path(path)
    check_writable(path, force=force)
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
