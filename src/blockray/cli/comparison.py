"""What differs when one explosion is run in two game versions."""

import numpy as np
from rich.console import RenderableType
from rich.text import Text

from blockray.cli import output, reports
from blockray.cli.blast_report import Blast
from blockray.cli.reports import MOST_ROWS, Document, position, short, table
from blockray.view.figures import percent
from blockray.world.world import World

_SAME_CHANCE = 1e-5  # the accuracy of odds


def entity_changes(first: list[Document], second: list[Document]) -> list[Document]:
    by_entity = [{(e["entity"], tuple(e["at"])): e for e in side} for side in (first, second)]
    found = []
    for name, at in by_entity[0] | by_entity[1]:
        sides = [side.get((name, at), {}) for side in by_entity]
        pairs = {
            key: [side.get(key) for side in sides] for key in ("exposure", "damage", "knockback")
        }
        if any(a != b for a, b in pairs.values()):
            found.append({"entity": name, "at": at, **pairs})
    return found


def block_changes(first: Blast, second: Blast) -> Document:
    """The cells whose chance differs, most changed first, and the resistances that differ."""
    cells, which = np.unique(np.vstack([first.cells, second.cells]), axis=0, return_inverse=True)
    chances = np.zeros((len(cells), 2))
    chances[which[: len(first.cells)], 0] = first.chances
    chances[which[len(first.cells) :], 1] = second.chances
    gap = np.abs(chances[:, 0] - chances[:, 1])
    differs = (gap > _SAME_CHANCE) | (chances.min(axis=1) == 0)
    changed = np.flatnonzero(differs)[np.argsort(-gap[differs], kind="stable")]
    ids = np.stack([blast.world.ids_at(cells) for blast in (first, second)], axis=1)
    old, new = first.world.palette.states, second.world.palette.states
    return {
        "cells": [
            {"cell": cells[i].tolist(), "block": new[ids[i, 1]].name, "chance": chances[i].tolist()}
            for i in changed
        ],
        "resistances": {
            new[b].name: [old[a].effective_resistance, new[b].effective_resistance]
            for a, b in np.unique(ids, axis=0).tolist()
            if abs(old[a].effective_resistance - new[b].effective_resistance) > 1e-6
        },
    }


def comparison_text(document: Document) -> list[RenderableType]:
    results, differences = document["results"], document["differences"]
    versions = [result["version"] for result in results]
    numbers = [f">{version}" for version in versions]
    parts: list[RenderableType] = [Text("\n").join(map(reports.heading, results))]
    if "cells" in differences:
        parts.append(_cell_table(differences["cells"], numbers))
        if differences["resistances"]:
            made = table("resistance", *numbers)
            for name, values in differences["resistances"].items():
                made.add_row(short(name), *(f"{value:g}" for value in values))
            parts.append(made)
    made = table("entity", "what differs", *numbers)
    for entry in differences["entities"][:MOST_ROWS]:
        name = f"{short(entry['entity'])} at {position([round(v, 2) for v in entry['at']])}"
        for key in ("exposure", "damage", "knockback"):
            if entry[key][0] != entry[key][1]:
                made.add_row(name, key, *_told_apart(entry[key]))
                name = ""
    parts.append(made if made.rows else "No entity's damage or push differs.")
    if differences["rules"]:
        parts.append(reports.rule_table(differences["rules"], versions))
    return parts


def _cell_table(cells: list[Document], numbers: list[str]) -> RenderableType:
    if not cells:
        return "No block's chance differs."
    made = table(f"{len(cells):,} cells differ", "block", *numbers)
    for entry in cells[:MOST_ROWS]:
        made.add_row(position(entry["cell"]), short(entry["block"]), *map(percent, entry["chance"]))
    return made


def _told_apart(values: list[object]) -> list[str]:
    """With as few digits as show the difference."""
    for digits in (4, 9, 17):
        shown = [
            "skipped" if value is None else " ".join(f"{v:.{digits}g}" for v in np.ravel(value))  # type: ignore[call-overload]
            for value in values
        ]
        if shown[0] != shown[1]:
            break
    return shown


def show_comparison(blasts: list[Blast], *, json: bool) -> None:
    first, second = blasts
    results = [blast.document() for blast in blasts]
    reports.warn_of_unknown_chunks(results[1]["unknown_chunks"])
    show_differences(results, first.world, second.world, block_changes(first, second), json=json)


def show_differences(
    results: list[Document], first: World, second: World, blocks: Document, *, json: bool
) -> None:
    differences = blocks | {
        "entities": entity_changes(results[0]["entities"], results[1]["entities"]),
        "rules": reports.rule_changes(first, second),
    }
    document = {"results": results, "differences": differences}
    if json:
        output.print_json(document)
    else:
        output.print_parts(comparison_text(document))
