"""A pack's files against the engine's own rays."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blockray.datapack.checks.caster import FACE_TAGS, Caster, Ray, Shot
from blockray.datapack.checks.costs import Meter, Price
from blockray.datapack.checks.scenes import EFFORTS, Scene, scenes
from blockray.datapack.generator.assembly import format_fields
from blockray.datapack.interpreter.machine import Machine
from blockray.datapack.interpreter.words import CommandError
from blockray.datapack.recipe import Recipe
from blockray.errors import unknown_name
from blockray.game.entities import entity_name
from blockray.game.java_random import seeded_state
from blockray.progress import Progress, check_progress
from blockray.rays.casting import cast
from blockray.rays.shapes import PROBE
from blockray.world.coordinates import Cell, cell_of
from blockray.world.world import World

# An answer that differs is let pass if the engine gives it for a ray this close on each axis.
GRAZING_TOLERANCE = 0.0002
POINT_TOLERANCE = 0.0005
MAX_WRONG = 100  # then it stops, since a broken pack can spend the whole command limit on each ray
_SHIFTS = GRAZING_TOLERANCE * np.array(
    list(product((-1, -0.3, -0.002, 0, 0.002, 0.3, 1), repeat=3))
)
_FAULTS_LISTED = 10
_RAYS_PER_PRICE = 40
_ON_THE_CELL = 1e-6  # a point this far outside a cell is on its side
_OVER_AN_EDGE = 0.01  # blocks within which a point on the next face is the same hit


@dataclass(frozen=True, repr=False)
class Verification:
    rays: int  # compared with the engine
    wrong: int  # a pack that cannot be loaded or run counts as one more
    grazing: int  # differ only within the grazing tolerance
    skipped: int  # start inside a block's box, where the pack differs by design
    median_error: float  # of hit points, in blocks
    p99_error: float
    worst_error: float
    costs: Mapping[str, Price]  # empty if anything is wrong
    faults: tuple[str, ...]  # the first few

    @property
    def passed(self) -> bool:
        return self.wrong == 0

    def __repr__(self) -> str:
        return f"<Verification: {self.wrong:,} of {self.rays:,} rays wrong>"


class Answer(NamedTuple):
    """What the engine says that the pack should give."""

    point: NDArray[np.float64]
    tags: frozenset[str]
    victims: frozenset[int]
    cell: Cell | None  # None unless the point is on a block, and within that block's cell
    starts_inside: bool

    def has_outcome_of(self, shot: Shot) -> bool:
        same_cell = self.cell in (None, cell_of(shot.point))
        return same_cell and (self.tags, self.victims) == (shot.tags, shot.victims)


@dataclass
class _Tally:
    verdicts: Counter[str] = field(default_factory=Counter)
    errors: list[float] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def verify(
    recipe: Recipe,
    files: Mapping[str, str],
    effort: str,
    seed: int,
    progress: Progress | None,
) -> Verification:
    if not isinstance(effort, str) or effort not in EFFORTS:
        raise unknown_name("effort", effort, EFFORTS)
    check_progress(progress)
    seeded_state(seed)
    unsigned_seed = int(seed) % (1 << 64)
    rng, tally, costs = np.random.default_rng(unsigned_seed), _Tally(), {}
    try:
        _check_format(recipe, files)
        caster = Caster(Machine(World(recipe.version), files), recipe.namespace)
        _check_calls(recipe.namespace, files, caster.machine)
        trials = list(scenes(recipe, EFFORTS[effort], rng))
        total = sum(len(scene.rays) for scene in trials)
        for scene, ray, answer, shot in _shots(recipe, caster, trials):
            _judge(recipe, scene, ray, answer, shot, tally)
            if progress:
                progress(tally.verdicts.total(), total)
            if len(tally.faults) == MAX_WRONG:
                break
        if not tally.faults:
            costs = Meter(caster, rng, _RAYS_PER_PRICE).plain()
    except CommandError as cause:
        tally.faults.insert(0, f"the pack does not run: {cause}")
    median, p99, worst = np.percentile(tally.errors or [0], [50, 99, 100]).tolist()
    skipped, grazing = tally.verdicts["skipped"], tally.verdicts["grazing"]
    rays, faults = tally.verdicts.total() - skipped, tuple(tally.faults[:_FAULTS_LISTED])
    return Verification(
        rays, len(tally.faults), grazing, skipped, median, p99, worst, costs, faults
    )


def _check_format(recipe: Recipe, files: Mapping[str, str]) -> None:
    wanted = format_fields(recipe)
    try:
        stated = json.loads(files["pack.mcmeta"])["pack"]
        is_right = all(stated[key] == value for key, value in wanted.items())
    except (ValueError, LookupError, TypeError, RecursionError):
        is_right = False
    if not is_right:
        raise CommandError(f"pack.mcmeta needs {json.dumps(wanted)} for {recipe.version}")


def _check_calls(namespace: str, files: Mapping[str, str], machine: Machine) -> None:
    """The game loads a call to a missing function, and no ray may happen to make that call."""
    call = re.compile(rf"^(?:[a-z].* )?function ({re.escape(namespace)}:\S+)", re.MULTILINE)
    texts = (text for path, text in files.items() if path.endswith(".mcfunction"))
    called = {f"{namespace}:ray_tick", *(name for text in texts for name in call.findall(text))}
    if missing := called - machine.library.functions.keys():
        raise CommandError(f"the function {min(missing)} is missing")


def _shots(
    recipe: Recipe, caster: Caster, trials: list[Scene]
) -> Iterator[tuple[Scene, Ray, Answer, Shot]]:
    for scene in trials:
        enter_scene(caster, scene)
        for ray, answer in zip(scene.rays, answers(recipe, scene, scene.rays), strict=True):
            yield scene, ray, answer, caster.cast(ray)


def enter_scene(caster: Caster, scene: Scene) -> None:
    caster.machine.enter(scene.world)
    for tag, places in (("target", scene.chosen), ("ignore", scene.ignored)):
        for place in places:
            caster.label(caster.machine.actors[place], tag)


def _judge(
    recipe: Recipe, scene: Scene, ray: Ray, answer: Answer, shot: Shot, tally: _Tally
) -> None:
    error = math.dist(answer.point, shot.point)
    if answer.starts_inside:
        verdict = "skipped"
    elif answer.has_outcome_of(shot) and error <= POINT_TOLERANCE:
        verdict = "right"
    elif _grazes(recipe, scene, ray, shot):
        verdict = "grazing"
    else:
        verdict = "wrong"
        on_the_way = error <= math.dist(ray.start, ray.end)  # else it may have left the world
        block = scene.world[answer.cell or cell_of(shot.point if on_the_way else ray.start)]
        tally.faults.append(
            f"from {_shown(ray.start)} by {ray.motion}{_listed(ray.tags)}, at {block}: expected "
            f"{_shown(answer.point)}{_listed(answer.tags)}, "
            f"got {_shown(shot.point)}{_listed(shot.tags)}"
        )
    tally.verdicts[verdict] += 1
    if answer.tags and not answer.starts_inside and answer.has_outcome_of(shot):
        tally.errors.append(error)


def _grazes(recipe: Recipe, scene: Scene, ray: Ray, shot: Shot) -> bool:
    shifted = [ray._replace(start=(x, y, z)) for x, y, z in (ray.start + _SHIFTS).tolist()]
    near = answers(recipe, scene, shifted)
    points = [answer.point for answer in near if answer.has_outcome_of(shot)]
    if not points:
        return any(answer.starts_inside for answer in near)
    # Over an edge, the point moves on from one face to the next.
    points += [
        answer.point for answer in near if math.dist(answer.point, shot.point) < _OVER_AN_EDGE
    ]
    low, high = np.min(points, axis=0) - POINT_TOLERANCE, np.max(points, axis=0) + POINT_TOLERANCE
    return bool(np.all((low <= shot.point) & (shot.point <= high)))


def answers(recipe: Recipe, scene: Scene, rays: list[Ray]) -> list[Answer]:
    found: dict[Ray, Answer] = {}
    for mode in {ray.tags for ray in rays}:
        alike = [ray for ray in rays if ray.tags == mode]
        found.update(zip(alike, _answers_in_mode(recipe, scene, alike, mode), strict=True))
    return [found[ray] for ray in rays]


def _answers_in_mode(
    recipe: Recipe, scene: Scene, rays: list[Ray], mode: frozenset[str]
) -> list[Answer]:
    world, places = scene.world, _admitted(recipe, scene, mode)
    starts, ends = np.array([ray.start for ray in rays]), np.array([ray.end for ray in rays])
    arguments = world, starts, ends, recipe.shapes, recipe.fluids
    through = [*recipe.through, *mode & {"bullet"}]
    hits = blocks = cast(*arguments, through=through)
    if places:
        targets, pierce = [world.entities[place] for place in places], "entity_bullet" in mode
        hits = cast(*arguments, through=through, entities=targets, pierce=pierce)
    victims: list[set[int]] = [set() for _ in rays]
    for index, entity in zip(hits.entity_hits.ray, hits.entity_hits.entity, strict=True):
        victims[index].add(world.entities.index(entity))
    on_block, found = hits.hit & (hits.entity_index < 0), []
    for index, point in enumerate(hits.point):
        tags, cell = {"touch_entity"} if victims[index] else set(), None
        if on_block[index]:
            tags |= {"touch_edge", FACE_TAGS[hits.face[index]]}
            if np.abs(point - hits.cell[index] - 0.5).max() < 0.5 + _ON_THE_CELL:
                cell = cell_of(hits.cell[index])
        # The game's test for "inside" applies to a hopper's or cauldron's hollow too.
        probed = world[cell_of(starts[index] + PROBE * (ends[index] - starts[index]))]
        inside = bool(blocks.inside[index] or len(probed.interaction))
        found.append(Answer(point, frozenset(tags), frozenset(victims[index]), cell, inside))
    return found


def _admitted(recipe: Recipe, scene: Scene, mode: frozenset[str]) -> list[int]:
    """The entities that a ray with these tags can hit."""
    if "entity_targeted" in mode:
        return sorted(scene.chosen - scene.ignored)
    types = {entity_name(name) for name in {*recipe.target_types} - {*recipe.ignored_types}}
    return [
        place
        for place, entity in enumerate(scene.world.entities)
        if "entity" in mode and entity.name in types and place not in scene.ignored
    ]


def _shown(point: NDArray[np.float64] | tuple[float, ...]) -> str:
    return " ".join(f"{value:.5f}" for value in point)


def _listed(tags: frozenset[str]) -> str:
    return f" [{', '.join(sorted(tags))}]" if tags else ""
