"""The kernel against the plain reference, bit for bit."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import blockray as br
from tests.rays.scenes import assert_matches_reference, awkward_rays, clutter

VERSIONS = ["1.8.9", "1.12.2", "1.13.2", "1.14.4", "26.1"]
PLACES = [(0, 0, 0), (29_999_984, 64, -29_999_984), (-29_999_990, -48, 29_999_990)]
MODES = [("outline", "none"), ("collision", "source"), ("outline", "any")]


@pytest.mark.parametrize("mc", VERSIONS)
@pytest.mark.parametrize("origin", PLACES)
@pytest.mark.parametrize(("shapes", "fluids"), MODES)
def test_awkward_rays_in_clutter(mc, origin, shapes, fluids):
    seed = PLACES.index(origin) + 3 * MODES.index((shapes, fluids))
    world, rays = clutter(mc, origin, seed=seed), awkward_rays(700, origin, seed=seed)
    hits = assert_matches_reference(world, *rays, shapes=shapes, fluids=fluids)
    assert 0.2 < hits.hit.mean() < 0.9
    assert set(hits.face) == set(range(-1, 6))
    assert hits.fluid.any() == (fluids != "none")
    assert hits.inside.any() == (mc not in ("1.8.9", "1.12.2"))


@pytest.mark.parametrize("origin", PLACES[:2])
def test_skipping_empty_sections_changes_nothing(origin):
    """Each target stands at a section's corner, where a walk's rounding decides what it meets."""
    rng = np.random.default_rng(1)
    world = br.World("26.1", height=None)
    corners = rng.integers(-4, 5, (60, 3)) * 16 + origin
    for corner in corners:
        world[corner - rng.integers(0, 2, 3)] = rng.choice(["stone", "oak_fence", "lectern"])
    aims = corners[rng.integers(0, len(corners), 500)]
    steps = rng.integers(-3, 4, (500, 3))
    starts = aims - steps * rng.integers(1, 40, (500, 1))
    ends = aims + steps * rng.integers(0, 9, (500, 1))
    hits = assert_matches_reference(world, starts * 1.0, ends * 1.0, shapes="collision")
    assert 0.1 < hits.hit.mean() < 0.9


@pytest.fixture(scope="module", params=VERSIONS)
def cluttered(request):
    return clutter(request.param, size=6, share=0.5)


coordinates = st.integers(-64, 64).map(lambda n: n / 16) | st.floats(-4, 4, width=32)
points = st.tuples(coordinates, coordinates, coordinates)


@given(start=points, end=points)
def test_any_ray(cluttered, start, end):
    assert_matches_reference(cluttered, np.array([start]), np.array([end]), fluids="any")
