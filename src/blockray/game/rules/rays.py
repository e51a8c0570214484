"""How a ray is traced, by release."""

from dataclasses import dataclass
from typing import Literal

from blockray.game.rules.timeline import Timeline


@dataclass(frozen=True)
class RayRules:
    start_moves: bool = True  # the older walk, which moves the start to each crossing
    six_faces: bool = True  # the older box test, which also counts the faces that a ray leaves by
    inside_faces_back: bool = False  # a ray that starts inside a shape gets the face behind it
    fluids_fill_cell: bool = True
    look: Literal["half turn", "float32", "float64"] = "half turn"  # how angles index the sines
    pick_radius: float = 0.1  # by which the cursor grows an ordinary entity's box
    margin_grows: bool = False  # a projectile's margin starts at 0, and grows with its age
    arrows_prefer_bare_box: bool = False


RAY_RULES = Timeline(
    RayRules(),
    {
        "1.9": {"pick_radius": 0.0},
        "1.13": {"six_faces": False, "fluids_fill_cell": False, "look": "float32"},
        "1.14": {"start_moves": False, "inside_faces_back": True},
        "1.21.6": {"margin_grows": True},
        "1.21.11": {"look": "float64"},
        "26.1": {"arrows_prefer_bare_box": True},
    },
)
