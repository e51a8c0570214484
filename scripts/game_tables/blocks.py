"""The block table: states, resistance, shapes and offsets in every release."""

from functools import cache
from itertools import product

import numpy as np

from blockray.game.versions import Version
from scripts.game_tables.families import SMALL_FLOWERS, TALL_PLANTS, pick
from scripts.game_tables.geometry import CUBE, EMPTY, in_game_order
from scripts.game_tables.listed import Block, listed_blocks
from scripts.game_tables.newer import templates
from scripts.game_tables.outlines import INTERACTIONS, OUTLINES
from scripts.game_tables.pooling import Pool, histories
from scripts.game_tables.source import Source

# max_h, max_v, moves_outline, moves_collision
_OFFSETS = {
    "bamboo": (0.25, 0.0, True, True),
    "pointed_dripstone sulfur_spike": (0.125, 0.0, True, True),
    f"bamboo_sapling mangrove_propagule {SMALL_FLOWERS}": (0.25, 0.0, True, False),
    f"{TALL_PLANTS} tall_seagrass crimson_roots warped_roots nether_sprouts hanging_roots": (
        0.25,
        0.0,
        False,
        False,
    ),
    "grass short_grass fern *_dry_grass": (0.25, float(np.float32(0.2)), False, False),
    "small_dripleaf": (0.25, float(np.float32(0.1)), False, False),
}


def block_table(source: Source) -> dict:
    shapes, columns, properties, rows = Pool({EMPTY: 0, CUBE: 1}), Pool(), Pool(), Pool()
    clear = {b["name"] for b in source.table("blocks", "26.1") if b["transparent"]}

    def column(values):
        return columns[" ".join(map(str, values[:1] if len(set(values)) == 1 else values))]

    @cache
    def row(name: str, block: Block) -> int:
        keys = [p.key for p in block.properties]
        states = [
            dict(zip(keys, v, strict=True)) for v in product(*(p.values for p in block.properties))
        ]

        def by_rule(rule):
            return [rule(state) for state in states] if callable(rule) else [rule]

        outlines = by_rule(rule) if (rule := pick(OUTLINES, name)) else block.collisions
        indices = [
            [shapes[in_game_order(shape)] for shape in listed]
            for listed in (outlines, block.collisions, by_rule(pick(INTERACTIONS, name) or EMPTY))
        ]
        opaque = [int(index == 1 and name not in clear) for index in indices[0]]
        return rows[
            tuple(properties[" ".join((p.key, p.default, *p.values))] for p in block.properties),
            float(np.float32(block.resistance)),
            tuple(map(column, (*indices, opaque))),
            pick(_OFFSETS, name),
        ]

    def rows_in(release: Version) -> dict[str, int]:
        blocks = dict(listed_blocks(source, release))
        for name, (form, material) in templates(release).items():
            blocks[name] = blocks[form]._replace(resistance=blocks[material].resistance)
        return {name: row(name, block) for name, block in blocks.items()}

    return {
        "histories": histories(rows_in),
        "rows": list(rows),
        "properties": list(properties),
        "columns": list(columns),
        "shapes": [" ".join(f"{side:.10g}" for box in shape for side in box) for shape in shapes],
    }
