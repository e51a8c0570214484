"""Decompressing, never past a limit."""

import zlib

from blockray.errors import LimitError
from blockray.formats.nbt import MalformedError

_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS


def is_deflated(data: bytes) -> bool:
    return data[:2] == b"\x1f\x8b" or (data[:1] == b"\x78" and int.from_bytes(data[:2]) % 31 == 0)


def inflate(data: bytes, limit: int) -> bytes:
    """Undo gzip or zlib."""
    parts = []
    room = limit
    while True:
        stream = zlib.decompressobj(_GZIP_OR_ZLIB)
        try:
            parts.append(stream.decompress(data, room + 1))
        except zlib.error as cause:
            reason = str(cause).rpartition(": ")[2]
            raise MalformedError(f"the compressed data is damaged ({reason})") from None
        room -= len(parts[-1])
        if room < 0:
            raise _too_large(limit)
        if not stream.eof:
            raise MalformedError("the compressed data is cut short")
        data = stream.unused_data
        if data[:2] != b"\x1f\x8b":  # parallel compressors write several members
            return b"".join(parts)


def _too_large(limit: int) -> LimitError:
    return LimitError(f"it decompresses to more than the limit of {limit >> 20} MiB")
