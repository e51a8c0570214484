"""The one traversal: kernels that visit the cells along a segment in the game's order."""

import math
from typing import NamedTuple

from blockray.jit import kernel
from blockray.rays.cells import (
    CLEAR,
    HIT,
    IN_UNKNOWN,
    IN_UNLOADED,
    Stop,
    clip_cell,
    has_form,
)
from blockray.rays.clipping import EPSILON, NO_FACE, along, minus
from blockray.rays.shapes import Mover, Shapes
from blockray.world.coordinates import Cell, Point
from blockray.world.grid import AIR_SLOT, FAR, UNLOADED, Grid
from blockray.world.lookup import section_slot
from blockray.world.palette import AIR

FROM_THE_START = (FAR, FAR, FAR)
OLD_WALK_STEPS = 201
# Far more than repeated addition drifts along the longest ray, so an estimate less this is early.
_SLACK = 1e-9


class _Axis(NamedTuple):
    cell: int
    step: int
    crossing: float  # the share of the ray at which it next changes cell
    interval: float


@kernel
def _axis(a: float, b: float) -> _Axis:
    start, end = a + -EPSILON * (b - a), b + -EPSILON * (a - b)
    cell = math.floor(start)
    interval = 1 / abs(end - start)
    if interval == math.inf:
        return _Axis(cell, 0, math.inf, 1.0)
    share = 1 - (start - cell) if end > start else start - cell
    return _Axis(cell, 1 if end > start else -1, interval * share, interval)


@kernel
def _advanced(axis: _Axis, until: float) -> _Axis:
    """After every crossing before `until`.

    The walk merges three independent series of crossings, so this leaves it in a state that
    stepping would have reached, with the same rounding.
    """
    cell, step, crossing, interval = axis
    while crossing < until:
        cell += step
        crossing += interval
    return _Axis(cell, step, crossing, interval)


@kernel
def _advanced_to(axis: _Axis, cell: int) -> _Axis:
    crossing = axis.crossing
    for _ in range(abs(cell - axis.cell)):
        crossing += axis.interval
    return _Axis(cell, axis.step, crossing, axis.interval)


@kernel
def _stay(axis: _Axis, low: int, high: int) -> tuple[float, float]:
    """About when the walk enters and leaves the cells from `low` to `high`."""
    if axis.step == 0:
        return -math.inf, math.inf if low <= axis.cell <= high else -math.inf
    behind = low - axis.cell if axis.step > 0 else axis.cell - high
    ahead = high - axis.cell if axis.step > 0 else axis.cell - low
    enters = axis.crossing + (behind - 1) * axis.interval if behind > 0 else -math.inf
    return enters, axis.crossing + ahead * axis.interval if ahead >= 0 else -math.inf


@kernel
def _leaves_section(axis: _Axis) -> float:
    ahead = (~axis.cell if axis.step > 0 else axis.cell) & 15
    return axis.crossing + ahead * axis.interval


@kernel
def _stepped(axis: _Axis, moves: bool) -> _Axis:
    # Without a branch, which would be mispredicted at every other step.
    crossing = axis.crossing + axis.interval * moves
    return _Axis(axis.cell + (axis.step & -int(moves)), axis.step, crossing, axis.interval)


@kernel
def _walk(grid: Grid, shapes: Shapes, a: Point, b: Point, mover: Mover, resume: Cell) -> Stop:
    x, y, z = _axis(a[0], b[0]), _axis(a[1], b[1]), _axis(a[2], b[2])
    clear = Stop(CLEAR, resume, AIR, NO_FACE, b)
    if a == b:
        return clear
    if resume != FROM_THE_START:
        x, y, z = _advanced_to(x, resume[0]), _advanced_to(y, resume[1]), _advanced_to(z, resume[2])
    x0, y0, z0, x1, y1, z1 = grid.span
    stay_x, stay_y, stay_z = _stay(x, x0, x1), _stay(y, y0, y1), _stay(z, z0, z1)
    first = max(stay_x[0], stay_y[0], stay_z[0], 0.0) - _SLACK
    last = min(min(stay_x[1], stay_y[1], stay_z[1]) + _SLACK, 1.0)
    if first > last:
        return clear
    x, y, z = _advanced(x, first), _advanced(y, first), _advanced(z, first)
    while True:
        entry = x.cell, y.cell, z.cell
        slot = section_slot(grid, x.cell >> 4, y.cell >> 4, z.cell >> 4)
        if slot == UNLOADED:
            return Stop(IN_UNLOADED, entry, AIR, NO_FACE, b)
        if slot == AIR_SLOT:
            until = min(_leaves_section(x), _leaves_section(y), _leaves_section(z)) - _SLACK
            if until > last:
                return clear
            x, y, z = _advanced(x, until), _advanced(y, until), _advanced(z, until)
        while ((x.cell ^ entry[0]) | (y.cell ^ entry[1]) | (z.cell ^ entry[2])) >> 4 == 0:
            state = grid.cells[slot, (x.cell & 15) + 16 * (z.cell & 15) + 256 * (y.cell & 15)] + 0
            if state != AIR and has_form(shapes, state):
                stop = clip_cell(grid, shapes, state, (x.cell, y.cell, z.cell), a, b, mover)
                if stop.outcome != CLEAR:
                    return stop
            if (x.crossing > last) & (y.crossing > last) & (z.crossing > last):
                return clear
            # In a tie z beats y, and y beats x.
            x_moves = (x.crossing < y.crossing) & (x.crossing < z.crossing)
            y_moves = (y.crossing <= x.crossing) & (y.crossing < z.crossing)
            z_moves = (z.crossing <= x.crossing) & (z.crossing <= y.crossing)
            x, y, z = _stepped(x, x_moves), _stepped(y, y_moves), _stepped(z, z_moves)


@kernel
def cell_at(p: Point) -> Cell:
    return math.floor(p[0]), math.floor(p[1]), math.floor(p[2])


@kernel
def _next_boundary(cell: int, goal: int, p: float, d: float) -> tuple[float, float]:
    """For the older walk: the plane that an axis crosses next, and the share of the way to it."""
    plane = float(cell + 1 if goal > cell else cell)
    share = math.inf if goal == cell else (plane - p) / d
    return plane, -1e-4 if share == 0 else share


@kernel
def _old_step(cell: Cell, goal: Cell, p: Point, b: Point) -> tuple[Cell, Point]:
    d = minus(b, p)
    plane_x, x = _next_boundary(cell[0], goal[0], p[0], d[0])
    plane_y, y = _next_boundary(cell[1], goal[1], p[1], d[1])
    plane_z, z = _next_boundary(cell[2], goal[2], p[2], d[2])
    axis = 0 if x < y and x < z else 1 if y < z else 2
    q = along(p, d, (x, y, z)[axis])
    if not abs(q[0]) + abs(q[1]) + abs(q[2]) < FAR:  # 0/0, after which the game gives up too
        return goal, b
    q = (
        plane_x if axis == 0 else q[0],
        plane_y if axis == 1 else q[1],
        plane_z if axis == 2 else q[2],
    )
    back = goal[axis] < cell[axis]
    i, j, k = cell_at(q)
    return (i - (back and axis == 0), j - (back and axis == 1), k - (back and axis == 2)), q


@kernel
def _old_walk(grid: Grid, shapes: Shapes, a: Point, b: Point, mover: Mover, resume: Cell) -> Stop:
    cell, goal, p = cell_at(a), cell_at(b), a
    testing = resume == FROM_THE_START
    for _ in range(OLD_WALK_STEPS + 1):
        x, y, z = cell
        testing |= cell == resume
        if testing:
            slot = section_slot(grid, x >> 4, y >> 4, z >> 4)
            if slot == UNLOADED:
                return Stop(IN_UNLOADED, cell, AIR, NO_FACE, b)
            state = grid.cells[slot, (x & 15) + 16 * (z & 15) + 256 * (y & 15)] + 0
            if has_form(shapes, state):
                stop = clip_cell(grid, shapes, state, cell, p if shapes.six_faces else a, b, mover)
                if stop.outcome != CLEAR:
                    return stop
        if cell == goal:
            break
        cell, p = _old_step(cell, goal, p, b)
    return Stop(CLEAR, goal, AIR, NO_FACE, b)


@kernel
def trace(grid: Grid, shapes: Shapes, a: Point, b: Point, mover: Mover, resume: Cell) -> Stop:
    """Where the segment from a to b stops. Both must be finite, and within the limits of `cast`.

    After IN_UNLOADED, load the chunk of `cell`, and call again with that cell as `resume`.
    """
    if shapes.start_moves:
        return _old_walk(grid, shapes, a, b, mover, resume)
    return _walk(grid, shapes, a, b, mover, resume)


@kernel
def obstruction(grid: Grid, shapes: Shapes, a: Point, b: Point, mover: Mover) -> int:
    """CLEAR, HIT, IN_UNKNOWN or IN_UNLOADED."""
    outcome = trace(grid, shapes, a, b, mover, FROM_THE_START).outcome
    return outcome & (HIT | IN_UNKNOWN | IN_UNLOADED)
