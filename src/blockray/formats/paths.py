"""Paths as users give them."""

import os
from pathlib import Path

from blockray.errors import InputError


def as_path(given: object, what: str) -> Path:
    if not isinstance(given, str | os.PathLike) or not (text := str(given)) or "\0" in text:
        raise InputError(f"give the path of {what}, not {given!r}")
    return Path(given)
