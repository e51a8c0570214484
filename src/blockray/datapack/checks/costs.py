"""What rays cost a pack, ours or another with the same interface."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from blockray.datapack.checks.caster import Caster, Ray, Shot
from blockray.datapack.checks.scenes import random_directions
from blockray.rays.casting import cast
from blockray.world.coordinates import cell_of
from blockray.world.entity import Entity
from blockray.world.world import World

PLAIN_LENGTH, PLAIN_DISTANCE = 90, 100_000  # blocks
HIT_BLOCKS = {
    "full_block": "stone",
    "slab": "oak_slab[type=bottom]",
    "stairs": "oak_stairs[facing=north,half=bottom,shape=straight]",
    "offset_plant": "poppy",
}
_CLUTTER_SIZE = 12
_CLUTTER_SHARE = 0.3


class Price(NamedTuple):
    lines: float
    operations: float


@dataclass
class Meter:
    caster: Caster
    rng: Generator
    rays: int  # for each figure

    def plain(self) -> dict[str, Price]:
        """Fixed and per air cell; what each kind of hit adds; and a whole ray among clutter."""
        fixed, air_cell = self.through_air()
        hits = {kind: self.hit(block) for kind, block in HIT_BLOCKS.items()}
        return {"fixed": fixed, "air_cell": air_cell, **hits, "ray": self.among_clutter()}

    def through_air(
        self,
        *tags: str,
        lengths: tuple[float, float] = (2, PLAIN_LENGTH),
        distances: tuple[float, float] = (0, PLAIN_DISTANCE),
    ) -> tuple[Price, Price]:
        """The fixed cost and that of each step, by least squares."""
        starts = self.rng.uniform(*distances, (self.rays, 3)) * (1, 0, 1) + (0, 64.3, 0)
        starts[:, ::2] *= self.rng.choice([-1, 1], (self.rays, 2))
        motions = random_directions(self.rng, self.rays) * self.rng.uniform(
            *lengths, (self.rays, 1)
        )
        rays = [Ray.between(a, b, *tags) for a, b in zip(starts, starts + motions, strict=True)]
        steps = [np.abs(np.floor(ray.end) - np.floor(ray.start)).sum() for ray in rays]
        per_step, fixed = np.polyfit(steps, _prices(self._cast(self._world(), rays)), 1)
        return _price(fixed), _price(per_step)

    def hit(self, block: str) -> Price:
        """What a hit adds to a ray that goes through air as far as that cell."""
        world, rays = self._world(), []
        for index, direction in enumerate(random_directions(self.rng, 4 * self.rays)):
            cell = np.array([8 * index - 400, 64, -3 * index])
            world[cell.tolist()] = block
            end = cell + self.rng.uniform(0.01, 0.99, 3)
            rays.append(Ray.between(end - 3 * direction, end))
        return self._added_by(world, rays, "touch_edge")

    def errors_at(self, distance: float) -> list[float]:
        """How far off each hit point is, for rays from every side at blocks this far away."""
        world, rays = self._world(), []
        blocks = list(HIT_BLOCKS.values())
        for index, direction in enumerate(random_directions(self.rng, 10 * self.rays)):
            cell = np.array([70 * index - PLAIN_DISTANCE // 2, 64, 1000 - 3 * index])
            world[cell.tolist()] = blocks[index % len(blocks)]
            end = cell + self.rng.uniform(0.01, 0.99, 3)
            rays.append(Ray.between(end - distance * direction, end + direction))
        hits = cast(world, [ray.start for ray in rays], [ray.end for ray in rays])
        points = [shot.point for shot in self._cast(world, rays)]
        return list(np.linalg.norm(hits.point - points, axis=1)[hits.hit])

    def entity_hit(self) -> Price:
        world = self._world()
        world.entities.append(Entity("zombie", (0.3, 64, 0.7)))
        ends = self.rng.uniform((0, 64, 0.4), (0.6, 65.9, 1), (self.rays, 3))
        starts = ends - 3 * random_directions(self.rng, self.rays)
        rays = [Ray.between(a, b, "entity") for a, b in zip(starts, ends, strict=True)]
        return self._added_by(world, rays, "touch_entity")

    def among_clutter(self, *tags: str) -> Price:
        """Rays of up to 8 blocks that start in air, where 30% of cells hold one of HIT_BLOCKS."""
        world, blocks = self._world(), list(HIT_BLOCKS.values())
        for cell in np.argwhere(self.rng.random((_CLUTTER_SIZE,) * 3) < _CLUTTER_SHARE).tolist():
            world[cell] = blocks[self.rng.integers(len(blocks))]
        count = 4 * self.rays
        starts = self.rng.uniform(0, _CLUTTER_SIZE, (count, 3))
        ends = starts + random_directions(self.rng, count) * self.rng.uniform(1, 8, (count, 1))
        rays = [Ray.between(a, b, *tags) for a, b in zip(starts, ends, strict=True)]
        in_air = [ray for ray in rays if world[cell_of(ray.start)].is_air]
        return _price(np.mean(_prices(self._cast(world, in_air)), axis=0))

    def _added_by(self, world: World, rays: Sequence[Ray], tag: str) -> Price:
        pairs = zip(rays, self._cast(world, rays), strict=True)
        hits = {ray: shot for ray, shot in pairs if tag in shot.tags}
        added = np.subtract(_prices(hits.values()), _prices(self._cast(self._world(), hits)))
        return _price(added.mean(axis=0)) if hits else Price(0, 0)

    def _world(self) -> World:
        return World(self.caster.machine.version, height=None)

    def _cast(self, world: World, rays: Iterable[Ray]) -> list[Shot]:
        self.caster.machine.enter(world)
        return [self.caster.cast(ray) for ray in rays]


def _prices(shots: Iterable[Shot]) -> list[tuple[int, int]]:
    return [(shot.cost.lines, shot.cost.operations) for shot in shots]


def _price(pair: Iterable[float]) -> Price:
    return Price(*(round(float(amount), 2) for amount in pair))
