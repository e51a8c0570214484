"""Entities from their NBT, and back."""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from blockray.errors import BlockrayError, warn
from blockray.formats import equipment, nbt
from blockray.formats.entity_sizes import attribute, sizes
from blockray.formats.nbt import Compound, MalformedError, optional, triple
from blockray.formats.schematic import moved, without
from blockray.game.entities import entity_names, find_entity_name
from blockray.game.rules import rules_for
from blockray.game.versions import Version
from blockray.world.coordinates import Cell, Point, cell_of
from blockray.world.entity import Entity

_STILL = (0.0, 0.0, 0.0)
_MAX_SPEED = 10  # the game loads a faster component as 0
_MAX_SEAT_DISTANCE = 16
_RESISTANCE_ID = 11
_TILE = ("TileX", "TileY", "TileZ")


def read_entities(
    found: Iterable[tuple[Point | None, Compound]], release: Version, where: str
) -> list[Entity]:
    """Each at the point given, or else at its own Pos. One that makes no sense is reported."""
    entities, faults = [], []
    for at, tags in found:
        try:
            lowest = _vehicle_first(tags)
            entities.append(_entity(lowest, at or triple(lowest, "Pos", float), release))
        except BlockrayError as cause:
            faults.append(cause)
    if faults:
        noun = "entity" if len(faults) == 1 else "entities"
        warn(f"{where}: {len(faults)} unreadable {noun} left out: {faults[0]}")
    return entities


def _vehicle_first(tags: Compound) -> Compound:
    """1.8 nests the vehicle in its rider."""
    while vehicle := optional(tags, "Riding", dict):
        tags = vehicle | {"Passengers": [without(tags, "Riding")]}
    return tags


def _entity(tags: Compound, at: Point, release: Version) -> Entity:
    stored_id = nbt.required(tags, "id", str)
    name = find_entity_name(stored_id) or stored_id
    x, y, z = (part if abs(part) <= _MAX_SPEED else 0.0 for part in _point(tags, "Motion"))
    return Entity(
        name,
        at,
        velocity=(x, y, z),
        armor=equipment.read_armor(tags),
        fuse=_fuse(name, tags),
        explosion_knockback_resistance=_within(
            attribute(tags, "explosion_knockback_resistance"), 1
        ),
        resistance=_resistance(tags),
        absorption=_within(optional(tags, "AbsorptionAmount", float), 2048),
        invulnerable=bool(optional(tags, "Invulnerable", int)),
        passengers=tuple(
            _entity(rider, moved(at, _seat(tags, rider)), release)
            for rider in nbt.compounds(tags, "Passengers")
        ),
        nbt=without(tags, "Passengers"),
        **sizes(name, tags, release),
    )


def _point(tags: Compound, name: str) -> Point:
    try:
        return triple(tags, name, float)
    except MalformedError:
        return _STILL


def _seat(vehicle: Compound, rider: Compound) -> Point:
    """Editors move a vehicle's Pos, but often leave its riders' as they were."""
    seat = moved(_point(rider, "Pos"), _point(vehicle, "Pos"), -1)
    return seat if math.hypot(*seat) <= _MAX_SEAT_DISTANCE else _STILL


def _within(value: float | None, highest: float) -> float:
    return min(value, highest) if value is not None and value > 0 else 0.0


def _fuse(name: str, tags: Compound) -> int | None:
    fuse = tags.get("fuse", tags.get("Fuse", tags.get("TNTFuse")))
    if not isinstance(fuse, int) or name not in ("minecraft:tnt", "minecraft:tnt_minecart"):
        return None  # a creeper's Fuse is how long it would swell
    return None if fuse < 0 and name != "minecraft:tnt" else max(-32768, min(fuse, 32767))


def _resistance(tags: Compound) -> int:
    for effect in (
        optional(tags, "active_effects", list) or optional(tags, "ActiveEffects", list) or ()
    ):
        if isinstance(effect, dict) and (
            effect.get("id") == "minecraft:resistance" or effect.get("Id") == _RESISTANCE_ID
        ):
            level = optional(effect, "amplifier", int) or optional(effect, "Amplifier", int) or 0
            return (level & 0xFF) + 1
    return 0


def entity_tags(entity: Entity, zero: Cell, release: Version) -> Compound:
    """Its NBT, with positions counted from `zero`."""
    rules = rules_for(release).storage
    tags = dict(entity.nbt or {})
    at = moved(entity.at, zero, -1)
    if all(map(math.isfinite, stale := _point(tags, "Pos"))):
        _move_hanging_cell(tags, moved(cell_of(at), cell_of(stale), -1))
    tags |= {"id": _ids(release).get(entity.name, entity.name), "Pos": list(at)}
    if entity.velocity != _STILL or "Motion" in tags:
        tags["Motion"] = list(entity.velocity)
    if entity.name == "minecraft:tnt" and entity.fuse is not None:
        tags = without(tags, "Fuse", "fuse") | {rules.fuse_tag: nbt.Short(entity.fuse)}
    if entity.invulnerable or "Invulnerable" in tags:
        tags["Invulnerable"] = nbt.Byte(entity.invulnerable)
    if entity.armor != equipment.read_armor(tags):
        tags = equipment.with_armor(tags, entity.armor, rules)
    if entity.passengers:
        tags["Passengers"] = [entity_tags(rider, zero, release) for rider in entity.passengers]
    return tags


def _move_hanging_cell(tags: Compound, by: Sequence[int]) -> None:
    """The game discards a frame or painting that is far from the cell it claims to hang in."""

    def shifted(cell: Sequence[Any]) -> Sequence[Any]:
        if len(cell) != 3 or not all(isinstance(part, int) for part in cell):
            return cell
        new = moved(cell, by)
        return new if max(map(abs, new)) < 1 << 31 else cell

    if all(name in tags for name in _TILE):
        tags.update(zip(_TILE, shifted([tags[name] for name in _TILE]), strict=True))
    if cell := optional(tags, "block_pos", nbt.IntArray):
        tags["block_pos"] = nbt.IntArray(shifted(cell))


@cache
def _ids(release: Version) -> dict[str | None, str]:
    """The release's own id for each entity name."""
    return {
        find_entity_name(own): own if ":" in own else f"minecraft:{own}"
        for own in entity_names(release)
    }
