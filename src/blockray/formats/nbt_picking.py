"""Reading only some of an NBT tree, and stepping over the rest: most of a chunk is not blocks."""

from collections.abc import Callable, Mapping
from typing import Any

from blockray.formats.nbt import (
    COMPOUND,
    LIST,
    SIZES,
    STRING,
    Compound,
    Reader,
    cut_short_is_malformed,
    deeper,
)

RAW_ITEMS = "raw"  # a list as (kind, bytes) for each item

# By encoded name: the name, and None for the whole value, RAW_ITEMS, or what is wanted within
# the compound or the list of compounds.
Wanted = dict[bytes, tuple[str, Any]]


def wanted(names: Mapping[str, Any]) -> Wanted:
    return {
        name.encode(): (name, wanted(inner) if isinstance(inner, Mapping) else inner)
        for name, inner in names.items()
    }


class Picker(Reader):
    """`stop(name, value)` is asked of each string that is picked, and can end the reading."""

    def __init__(self, data: bytes, stop: Callable[[str, object], bool] | None = None) -> None:
        super().__init__(data)
        self._stop = stop
        self._stopped = False

    def pick_root(self, parts: Wanted) -> Compound:
        with cut_short_is_malformed():
            return self._pick(self.root_offset(), parts, 0)[0]

    def _pick(self, at: int, parts: Wanted, depth: int) -> tuple[Compound, int]:
        data, members = self.data, {}
        depth += 1  # `parts` bounds this
        while kind := data[at]:
            start = at + 3
            at = start + (data[at + 1] << 8 | data[at + 2])
            part = parts.get(data[start:at])
            if part is None:
                at = self._skip(kind, at, depth)
                continue
            name, inner = part
            value: Any
            if kind == LIST and inner is not None:
                value, at = self._pick_items(at, inner, depth)
            elif kind == COMPOUND and isinstance(inner, dict):
                value, at = self._pick(at, inner, depth)
            else:
                value, at = self.value(kind, at, depth)
                if kind == STRING and self._stop:
                    self._stopped = self._stop(name, value)
            members[name] = value
            if self._stopped:
                break
        return members, at + 1

    def _pick_items(self, at: int, inner: Wanted | str, depth: int) -> tuple[list[Any], int]:
        if isinstance(inner, dict) and self.data[at] != COMPOUND:
            return self.value(LIST, at, depth)
        kind, count, at = self.list_header(at)
        items: list[Any] = []
        for _ in range(count):
            if isinstance(inner, dict):
                item, at = self._pick(at, inner, depth + 1)
                items.append(item)
            else:
                start, at = at, self._skip(kind, at, depth + 1)
                items.append((kind, self.data[start:at]))
        return items, at

    def _skip(self, kind: int, at: int, depth: int) -> int:
        data = self.data
        if kind == COMPOUND:
            while kind := data[at]:
                at += 3 + (data[at + 1] << 8 | data[at + 2])
                if kind == STRING:
                    at += 2 + (data[at] << 8 | data[at + 1])
                else:
                    at = self._skip(kind, at, deeper(depth))
            return at + 1
        if kind == STRING:
            return at + 2 + (data[at] << 8 | data[at + 1])
        if kind in SIZES:
            return at + SIZES[kind]
        if kind != LIST:
            return self.array_end(kind, at)
        kind, count, at = self.list_header(at)
        if kind in SIZES:
            return at + count * SIZES[kind]
        depth = deeper(depth)
        for _ in range(count):
            at = self._skip(kind, at, depth)
        return at
