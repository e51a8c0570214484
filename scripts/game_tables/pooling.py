"""The form that all tables share: pooled values, and a history for each name."""

from collections.abc import Callable, Hashable, Mapping, Sequence

from blockray.game.versions import RELEASES, Version


class Pool(dict):
    """Gives each distinct value an index: `pool[value]`. `list(pool)` is in that order."""

    def __missing__(self, value: Hashable) -> int:
        self[value] = len(self)
        return self[value]


def by_state(values: Sequence[int]) -> str:
    """One number for each state of a block, or one for all."""
    return " ".join(map(str, values[:1] if len(set(values)) == 1 else values))


def histories(rows_in: Callable[[Version], Mapping[str, object]]) -> dict[str, list]:
    """For each name, [DataVersion, row] of every release that changed, added or removed it."""
    found: dict[str, list] = {}
    for release in RELEASES:
        rows = rows_in(release)
        for name in sorted({*found, *rows}):
            history = found.setdefault(name, [])
            if not history or history[-1][1] != rows.get(name):
                history.append([release.data_version, rows.get(name)])
    return dict(sorted(found.items()))
