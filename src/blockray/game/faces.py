"""A block's six faces, in the order in which the game numbers them."""

import numpy as np

NORMAL_OF = {
    "down": (0, -1, 0),
    "up": (0, 1, 0),
    "north": (0, 0, -1),
    "south": (0, 0, 1),
    "west": (-1, 0, 0),
    "east": (1, 0, 0),
}
FACES = tuple(NORMAL_OF)
NORMALS = np.array(list(NORMAL_OF.values()))  # (6, 3)
