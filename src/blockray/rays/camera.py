"""A camera: one ray for each pixel."""

import math
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from blockray.errors import InputError
from blockray.progress import Progress
from blockray.quantities import as_number, as_whole
from blockray.rays.batch import Tracer
from blockray.rays.casting import cast_with, tracer_for
from blockray.rays.hits import Hits
from blockray.rays.look import MAX_ANGLE
from blockray.rays.passing import Through
from blockray.rays.segments import MAX_RAY_LENGTH, Points
from blockray.rays.targets import Wanted, wants_none
from blockray.world.arguments import as_points
from blockray.world.coordinates import Point, as_point
from blockray.world.entity import Entity
from blockray.world.world import World

MAX_IMAGE_SIDE = 8192
MAX_FOV = 170
_AT_THE_START = 1e-12  # as a probe: in the cell that a ray heads into, if it starts on a face


@dataclass(frozen=True, eq=False, repr=False)
class Frame(Hits):
    """What a camera sees: `Hits` with arrays of (height, width), the top row first."""

    _: KW_ONLY
    camera: "Camera"

    @cached_property
    def depth(self) -> NDArray[np.float32]:
        """Blocks along each pixel's ray to what it hit; infinity where it hit nothing."""
        return np.where(self.hit, self.distance, np.inf).astype(np.float32)

    @cached_property
    def planar_depth(self) -> NDArray[np.float32]:
        """As `depth`, but measured along the camera's axis, as a depth buffer is."""
        return np.where(self.hit, self.camera.project(self.point)[..., 2], np.inf).astype(
            np.float32
        )


@dataclass(frozen=True)
class Camera:
    """A view from `eye`, turned by the game's yaw and pitch, in degrees.

    size: width and height in pixels. fov: the vertical field of view, as in the game's options.
    span: for parallel rays instead of perspective, how many blocks the image's height covers.
    far: how many blocks each ray travels.
    """

    eye: Point
    yaw: float = 0.0
    pitch: float = 0.0
    _: KW_ONLY
    size: tuple[int, int] = (640, 360)
    fov: float = 70.0
    span: float | None = None
    far: float = 256.0

    def __post_init__(self) -> None:
        vars(self).update(
            eye=as_point(self.eye, "the camera's eye"),
            yaw=as_number(self.yaw, "yaw", -MAX_ANGLE, MAX_ANGLE),
            pitch=as_number(self.pitch, "pitch", -90, 90),
            size=_image_size(self.size),
            fov=as_number(self.fov, "fov", 1, MAX_FOV),
            far=as_number(self.far, "far", 0.01, MAX_RAY_LENGTH - 1),
        )
        if self.span is not None:
            vars(self)["span"] = as_number(self.span, "span", 0.01, MAX_RAY_LENGTH)

    def capture(
        self,
        world: World,
        shapes: str = "outline",
        fluids: str = "none",
        *,
        through: Through = None,
        entities: Wanted = False,
        players: bool = True,
        caster: Entity | None = None,
        jobs: int | None = None,
        progress: Progress | None = None,
    ) -> Frame:
        """Cast every pixel's ray. The arguments are those of `cast`."""
        tracer = geometric(tracer_for(world, shapes, fluids, through, caster))
        starts, ends = self.rays()
        # Bare boxes, and none that the eye is in.
        margin = "cursor" if wants_none(entities) else 0.0
        hits = cast_with(
            tracer, starts, ends, entities, players, margin, None, False, caster, jobs, progress
        )
        return Frame(*(getattr(hits, item.name) for item in fields(Hits)), camera=self)

    def rays(
        self, rows: slice = slice(None), within: tuple[float, float] = (0.5, 0.5)
    ) -> tuple[Points, Points]:
        """The start and end of each pixel's ray, by default at its centre: (height, width, 3)."""
        width, height = self.size
        right, up, forward = self._axes
        across = (np.arange(width) + within[0] - width / 2) / self._zoom
        above = (height / 2 - within[1] - np.arange(height)[rows, None]) / self._zoom
        aside = across[:, None] * right + above[..., None] * up
        if self.span is not None:
            aside += self.eye
            return aside, aside + forward * self.far
        aside += forward
        aside *= (self.far / np.sqrt(1 + across**2 + above**2))[..., None]
        aside += self.eye
        return np.broadcast_to(self.eye, aside.shape), aside

    def project(self, points: ArrayLike) -> NDArray[np.float64]:
        """For (..., 3) points: pixels from the left and from the top, and blocks ahead.

        The first pixel's centre is (0.5, 0.5). In perspective, what is behind the eye gives NaN.
        """
        from_eye = as_points(points, "points") - self.eye
        across, above, ahead = np.moveaxis(from_eye @ self._axes.T, -1, 0)
        zoom = self._zoom / (1 if self.span else np.where(ahead > 0, ahead, np.nan))
        width, height = self.size
        return np.stack([width / 2 + across * zoom, height / 2 - above * zoom, ahead], axis=-1)

    def pixel_size(self, distance: NDArray[np.float64]) -> NDArray[np.float64]:
        """How many blocks a pixel covers at these distances."""
        return (np.ones_like(distance) if self.span else distance) / self._zoom

    @cached_property
    def _axes(self) -> NDArray[np.float64]:
        return view_axes(self.yaw, self.pitch)

    @property
    def _zoom(self) -> float:
        """Pixels for one block: at any distance with parallel rays, else at a distance of 1."""
        return self.size[1] / (self.span or 2 * math.tan(math.radians(self.fov) / 2))


def view_axes(yaw: float, pitch: float) -> NDArray[np.float64]:
    """Unit vectors to the right, up and forward. The game's coarse sines would skew an image."""
    turn, tilt = math.radians(yaw), math.radians(pitch)
    level = np.array([-math.sin(turn), 0, math.cos(turn)])
    sky = np.array([0, 1, 0])
    up, forward = (
        level * math.sin(tilt) + sky * math.cos(tilt),
        level * math.cos(tilt) - sky * math.sin(tilt),
    )
    return np.array([np.cross(level, sky), up, forward])


def geometric(tracer: Tracer) -> Tracer:
    """Without the quirks that depend on a ray's length: the inside probe and the older walk."""
    plain = {"start_moves": False, "six_faces": False, "inside_faces_back": True}
    return tracer._replace(table=lambda: tracer.table()._replace(probe=_AT_THE_START, **plain))  # type: ignore[arg-type]


def _image_size(size: Iterable[int]) -> tuple[int, int]:
    try:
        width, height = size
    except (TypeError, ValueError):
        raise InputError(f"size must be a width and a height in pixels, not {size!r}") from None
    return (
        as_whole(width, "the image's width in pixels", 1, MAX_IMAGE_SIDE),
        as_whole(height, "the image's height in pixels", 1, MAX_IMAGE_SIDE),
    )
