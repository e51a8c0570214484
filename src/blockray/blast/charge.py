"""What explodes, and where."""

import math
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field, replace

import numpy as np

from blockray.errors import InputError, unknown_name
from blockray.game.entities import entity_size
from blockray.game.faces import NORMAL_OF
from blockray.game.rules import rules_for
from blockray.game.sources import SOURCES, Source, source_name
from blockray.game.versions import LATEST, Version, version
from blockray.quantities import as_number, as_whole
from blockray.world.coordinates import Point, as_point, cell_of
from blockray.world.entity import Entity

MAX_POWER = 256  # above all that the game's own tags can give
MAX_RADIUS = 192
MAX_KNOCKBACK = 1000
_MIDDLE_ROLL = 0.5
_WIND_CHARGES = ("wind_charge", "breeze_wind_charge")
_MINECARTS = ("tnt_minecart", "primed_tnt_minecart")
_OFF_THE_FACE = 0.25  # blocks


@dataclass(frozen=True)
class Charge:
    """An explosion at an exact centre. `Charge.of` places one of the game's own sources."""

    centre: Point
    power: float = 4.0
    _: KW_ONLY
    fire: bool = False
    breaks_blocks: bool = True
    source: str | None = None  # whose block rule and game rules it follows
    knockback: float = 1.0  # a multiplier
    radius: float | None = None  # set by `Charge.sphere`
    # Left out of the blast. A charge with `feet` takes its centre from the world's version.
    exploder: Entity | None = field(default=None, repr=False)
    feet: Point | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        checked = vars(self)
        checked["centre"] = as_point(self.centre, "the centre")
        checked["power"] = as_number(self.power, "the power", 0, MAX_POWER)
        checked["knockback"] = as_number(
            self.knockback, "the knockback multiplier", 0, MAX_KNOCKBACK
        )
        if self.source is not None:
            checked["source"] = source_name(self.source)
        if self.radius is not None:
            checked["radius"] = as_number(self.radius, "the radius", 1, MAX_RADIUS)
        if self.feet is not None:
            checked["feet"] = as_point(self.feet, "the source's position")
        if self.exploder is not None and not isinstance(self.exploder, Entity):
            raise InputError(f"the exploder must be a br.Entity, not {self.exploder!r}")

    @classmethod
    def of(
        cls,
        source: str,
        at: Iterable[float] | Entity,
        *,
        power: float | None = None,
        fire: bool | None = None,
        breaks_blocks: bool = True,
        speed: float = 0.0,
        power_roll: float = _MIDDLE_ROLL,
        level: int = 1,
        face: str | None = None,
    ) -> "Charge":
        """A source with its feet `at` a point, or in that point's cell if it is a block.

        An entity given as `at` is the exploder. A minecart's power grows with its `speed`; that
        and Wind Charged's depend on a draw, which is `power_roll`. `level` is Wind Burst's, and
        `face` is the one that a wind charge struck.
        """
        name = source_name(source)
        kind = SOURCES[name]
        exploder = at if isinstance(at, Entity) else None
        feet = at.at if isinstance(at, Entity) else as_point(at, f"the position of the {name}")
        if face is not None:
            _check_takes(name, "face", _WIND_CHARGES)
            if not isinstance(face, str) or face not in NORMAL_OF:
                raise unknown_name("face", face, NORMAL_OF)
            feet = as_point(np.add(feet, np.multiply(NORMAL_OF[face], _OFF_THE_FACE)))
        level = as_whole(level, f"the level of {name}", 1, len(kind.push))
        usual_power = _usual_power(name, speed, power_roll)
        return cls(
            _centre(kind, feet, exploder, LATEST),
            usual_power if power is None else power,
            fire=kind.fire if fire is None else fire,
            breaks_blocks=breaks_blocks,
            source=name,
            knockback=kind.push[level - 1],
            exploder=exploder,
            feet=feet,
        )

    @classmethod
    def sphere(
        cls,
        centre: Iterable[float],
        radius: float,
        *,
        fire: bool = False,
        breaks_blocks: bool = True,
    ) -> "Charge":
        """A gap-free blast whose weakest roll just reaches `radius` in air. No ray goes further."""
        radius = as_number(radius, "the radius", 1, MAX_RADIUS)
        power = (sphere_samples(radius) - 0.5) * 0.225 / 0.7
        centre = as_point(centre, "the centre")
        return cls(centre, power, fire=fire, breaks_blocks=breaks_blocks, radius=radius)

    @property
    def position(self) -> Point:
        """A source's feet, or a bare charge's centre."""
        return self.feet or self.centre

    def moved_to(self, position: Iterable[float]) -> "Charge":
        """The same charge at another `position`."""
        point = as_point(position, "the position")
        if self.feet is None or self.source is None:
            return replace(self, centre=point)
        centre = _centre(SOURCES[self.source], point, self.exploder, LATEST)
        return replace(self, centre=centre, feet=point)

    def centre_in(self, mc: str | Version) -> Point:
        """The centre in a release, which may give the source another size or offset."""
        release = version(mc)
        if self.feet is None or self.source is None:
            return self.centre
        placed = SOURCES[self.source], self.feet, self.exploder
        own = _centre(*placed, release)
        is_moved = own != self.centre and _centre(*placed, LATEST) != self.centre
        return self.centre if is_moved else own


def sphere_samples(radius: float) -> int:
    """Enough samples that one lies within half a step of any distance up to the radius."""
    return math.floor(radius / 0.3 + 0.5) + 1


def _check_takes(name: str, option: str, takers: tuple[str, ...]) -> None:
    if name not in takers:
        raise InputError(f"{option} is for {', '.join(takers)}; leave it out for {name}")


def _usual_power(name: str, speed: float, roll: float) -> float:
    speed = as_number(speed, "the speed", 0, math.inf)
    roll = as_number(roll, "power_roll", 0, 1)
    if speed:
        _check_takes(name, "speed", _MINECARTS)
    if roll != _MIDDLE_ROLL:
        _check_takes(name, "power_roll", (*_MINECARTS, "wind_charged"))
    if name in _MINECARTS:
        return 4 + roll * 1.5 * min(speed, 5)
    if name == "wind_charged":
        return float(np.float32(3) + np.float32(roll) * np.float32(2))
    return SOURCES[name].power


def _centre(source: Source, feet: Point, exploder: Entity | None, release: Version) -> Point:
    x, y, z = feet
    if source.centre == "cell":
        x, y, z = cell_of(feet)
        return x + 0.5, y + 0.5, z + 0.5
    if source.centre == "feet" or source.entity is None:
        return feet
    size = exploder.size(release) if exploder else entity_size(source.entity, release)
    lift = {
        "tnt": size.height * rules_for(release).blast.tnt_centre_height,
        "sixteenth": size.height / 16,
        "middle": size.height / 2,
        "eyes": size.eye_height,
    }
    return x, y + lift[source.centre], z
