"""What a world remembers of the file that it was opened from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FileInfo:
    format: str
    data_version: int | None
