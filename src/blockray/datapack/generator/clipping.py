"""The ray against one box."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from blockray.datapack.generator.builder import Command, Lines, Score, function, set_all
from blockray.datapack.generator.registers import (
    AXES,
    DIRECTION,
    END,
    FACE,
    HEADINGS,
    HIGH,
    HIT,
    LOW,
    SPAN,
    START,
    TARGET,
    Heading,
    vector,
)

_CROSSING = vector("crossing")


def localise() -> Lines:
    """Prepare to test boxes in this cell: the nearest hit so far is the ray's end."""
    for axis in AXES:
        yield set_all([HIT[axis], START[axis]], END[axis])
        yield START[axis].subtract(SPAN[axis])


def centre_target() -> Lines:
    """From here on, the point where the ray stopped is TARGET + HIT."""
    for axis in AXES:
        yield TARGET[axis].subtract(END[axis])


def assign(values: Mapping[Score, int]) -> Lines:
    """One line for each distinct value."""
    groups = defaultdict(list)
    for score, value in values.items():
        groups[value].append(score)
    for value, scores in groups.items():
        yield set_all(scores, value)


@cache
@function("private/box/clip")
def clip() -> Lines:
    """Move HIT and FACE to where the ray enters the box, if that is from START to HIT."""
    for heading in HEADINGS:
        axis, plane = heading.axis, _plane(heading)
        if heading.sign > 0:
            ahead = (DIRECTION[axis] >= 1) & (plane >= START[axis]) & (plane <= HIT[axis])
        else:
            ahead = (DIRECTION[axis] <= -1) & (plane <= START[axis]) & (plane >= HIT[axis])
        yield ahead.run(_cross_plane(heading))


def _plane(heading: Heading) -> Score:
    return (LOW if heading.sign > 0 else HIGH)[heading.axis]


@function("private/box/{0}/plane")
def _cross_plane(heading: Heading) -> Lines:
    yield set_all([_CROSSING[other] for other in heading.others], _plane(heading))
    yield from _if_within(heading, heading.others[0], _cross_strip(heading))


@function("private/box/{0}/strip")
def _cross_strip(heading: Heading) -> Lines:
    yield from _if_within(heading, heading.others[1], _record(heading))


def _if_within(heading: Heading, other: int, then: Command) -> Lines:
    crossing = _CROSSING[other]
    yield crossing.multiply(DIRECTION[other])
    yield from solve(heading, other, crossing)
    yield ((crossing >= LOW[other]) & (crossing <= HIGH[other])).run(then)


def solve(heading: Heading, other: int, value: Score) -> Lines:
    """Turn plane × direction[other] into the other coordinate of the ray on that plane."""
    yield value.add(*heading.moment(other))
    yield value.divide(DIRECTION[heading.axis])


@function("private/box/{0}/record")
def _record(heading: Heading) -> Lines:
    yield HIT[heading.axis].set(_plane(heading))
    for other in heading.others:
        yield HIT[other].set(_CROSSING[other])
    yield FACE.set(1 + heading.face)
