"""A record of switches, and the releases that changed them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Generic, TypeVar

from blockray.game.versions import Version, version

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

_Record = TypeVar("_Record", bound="DataclassInstance")


@dataclass(frozen=True)
class Timeline(Generic[_Record]):
    first: _Record  # as in 1.8
    changes: Mapping[str, Mapping[str, object]]  # by release, oldest first

    def at(self, release: Version) -> _Record:
        record = self.first
        for name, changed in self.changes.items():
            if version(name) <= release:
                record = replace(record, **changed)
        return record
