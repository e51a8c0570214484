"""The block table: states, resistance, shapes and offsets in every release."""

from functools import cache

import numpy as np

from blockray.game.versions import Version
from scripts.game_tables import newer, older, outlines
from scripts.game_tables.families import SMALL_FLOWERS, TALL_PLANTS, Facts
from scripts.game_tables.geometry import CUBE, EMPTY, in_game_order
from scripts.game_tables.listed import Block
from scripts.game_tables.pooling import Pool, by_state, histories
from scripts.game_tables.source import Source

_OUTLINES = Facts(outlines.OUTLINES, older.OUTLINES_BEFORE)
_COLLISIONS = Facts(newer.COLLISIONS, older.COLLISIONS_BEFORE)
_INTERACTIONS = Facts(outlines.INTERACTIONS, older.INTERACTIONS_BEFORE)

# max_h, max_v, moves_outline, moves_collision
_MODEL_ONLY = (0.25, 0.0, False, False)
_OFFSETS = Facts(
    {
        "bamboo": (0.25, 0.0, True, True),
        "pointed_dripstone sulfur_spike": (0.125, 0.0, True, True),
        f"bamboo_sapling mangrove_propagule {SMALL_FLOWERS}": (0.25, 0.0, True, False),
        f"{TALL_PLANTS} tall_seagrass nether_sprouts": _MODEL_ONLY,
        "crimson_roots warped_roots hanging_roots": _MODEL_ONLY,
        "grass short_grass fern *_dry_grass": (0.25, float(np.float32(0.2)), False, False),
        "small_dripleaf": (0.25, float(np.float32(0.1)), False, False),
    },
    before={
        "1.11": {SMALL_FLOWERS: _MODEL_ONLY},
        "1.17": {"grass fern": (0.25, 0.2, False, False)},
    },
)
# Whether a state with a full outline is an opaque cube, where minecraft-data cannot tell.
_OPAQUE = Facts(
    {"*_leaves sculk_shrieker": False},
    before={
        "1.13": {"piston sticky_piston snow cactus cauldron hopper": False},
        "1.14": {"*_leaves": True},
    },
)


def block_table(source: Source) -> dict:
    shapes, columns, properties, rows = Pool({EMPTY: 0, CUBE: 1}), Pool(), Pool(), Pool()
    clear = {block["name"] for block in source.table("blocks", "26.1") if block["transparent"]}

    @cache
    def row(block: Block, outline, collision, interaction, opaque: bool, offset) -> int:
        collisions = block.collisions if collision is None else block.each_state(collision)
        outlines = collisions if outline is None else block.each_state(outline)
        indices = [
            [shapes[in_game_order(shape)] for shape in listed]
            for listed in (outlines, collisions, block.each_state(interaction))
        ]
        indices.append([int(opaque and index == shapes[CUBE]) for index in indices[0]])
        return rows[
            tuple(properties[" ".join((p.key, p.default, *p.values))] for p in block.properties),
            float(np.float32(block.resistance)),
            tuple(columns[by_state(column)] for column in indices),
            offset,
        ]

    def rows_in(release: Version) -> dict[str, int]:
        return {
            name: row(
                block,
                _OUTLINES.of(name, release),
                _COLLISIONS.of(name, release),
                _INTERACTIONS.of(name, release, EMPTY),
                _OPAQUE.of(name, release, name not in clear),
                _OFFSETS.of(name, release),
            )
            for name, block in newer.all_blocks(source, release).items()
        }

    return {
        "histories": histories(rows_in),
        "rows": list(rows),
        "properties": list(properties),
        "columns": list(columns),
        "shapes": [" ".join(f"{side:.10g}" for box in shape for side in box) for shape in shapes],
    }
