"""A page for any study: a world with coloured cells, markers, a legend and some text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from blockray.view.browser import markup
from blockray.view.browser.layers import add_layer_slider, set_scene
from blockray.view.browser.regions import region_for
from blockray.view.browser.stage import Stage
from blockray.view.colours import Rgb
from blockray.view.heat_map import heat_colours
from blockray.view.picture import WHITE, Key
from blockray.view.sketch import Sketch
from blockray.world.coordinates import Box, Point, cell_of
from blockray.world.world import World

_MOST_LABELS = 60


@dataclass(frozen=True)
class Marker:
    at: Point
    colour: Rgb = WHITE
    label: str = ""


@dataclass(frozen=True, eq=False)
class Findings:
    world: World
    title: str
    cells: ArrayLike = ()  # (N, 3); where there is no block, the colour shows as a haze
    colours: ArrayLike = WHITE  # (N, 3) from 0 to 255, or one for all
    legend: Sequence[Key] = ()
    markers: Sequence[Marker] = ()
    lines: Sequence[str] = ()  # plain text
    box: Box | None = None  # by default a schematic whole, or the vicinity of all that is marked
    layer: int | None = None  # the highest y shown at first

    def show(self, stage: Stage) -> None:
        world, markers = self.world, self.markers
        places = np.reshape([marker.at for marker in markers], (-1, 3))
        focus = np.vstack([places, np.reshape(self.cells, (-1, 3))])
        box = self.box or region_for(world, focus)
        terrain = set_scene(stage, world, box, self.title, focus)
        add_layer_slider(terrain, self.layer)
        terrain.show_entities()
        terrain.paint(self.cells, self.colours)
        stage.dots("/markers", places, np.reshape([m.colour for m in markers], (-1, 3)), 0.5)
        labelled = [marker for marker in markers if marker.label]
        for number, marker in enumerate(labelled[:_MOST_LABELS]):
            stage.label(f"/labels/{number}", marker.label, np.add(marker.at, (0, 0.4, 0)))
        stage.note("findings").show(*self.lines, markup.legend(self.legend))


def findings_of(sketch: Sketch) -> Findings:
    return Findings(
        sketch.world,
        sketch.title,
        sketch.cells,
        heat_colours(sketch.values),
        sketch.legend,
        [Marker(at, label=label) for at, label in sketch.markers],
        [sketch.subtitle],
        sketch.box,
        layer=cell_of(sketch.focus)[1] + 1,
    )
