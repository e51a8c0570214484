import numpy as np
import pytest

from blockray.world.coordinates import cell_keys


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
@pytest.mark.parametrize("seed", range(5))
def test_keys_sort_as_rows_do_across_the_whole_span(seed, dtype):
    random = np.random.default_rng(seed)
    corner = random.integers(-30_000_000, 29_000_000, 3)
    cells = (corner + random.choice([0, 1, 250_000, 499_999, 500_000], (400, 3))).astype(dtype)
    by_keys = np.unique(cell_keys(cells), return_index=True)[1]
    assert by_keys.tolist() == np.unique(cells, axis=0, return_index=True)[1].tolist()


def test_no_cells_have_no_keys():
    assert cell_keys(np.empty((0, 3), np.int64)).shape == (0,)
