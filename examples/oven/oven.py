"""From one OBJ to a mod's assets, hitboxes, a ray and a blast. Writes into the current folder."""

from pathlib import Path

import blockray as br

blockstate = Path(__file__).parent / "assets" / "example" / "blockstates" / "oven.json"
model = br.open_model(blockstate, variant="lit=true")
pieces = br.split(model)
print(f"{len(model.mesh)} quads became {pieces.quad_count} in {len(pieces.cells)} cells")
pieces.save("resources", id="example:lit_oven", force=True)

boxes = br.fit_boxes(pieces, max_boxes=8)
print(f"The boxes' outline overlaps the model's by {boxes.fit.boxes:.0%}")
Path("OvenShapes.java").write_text(boxes.to_java("OvenShapes"), encoding="utf-8")

world = br.World("1.21.4")
world.fill((-8, 62, -8), (8, 63, 8), "obsidian")
br.place(world, boxes, (0, 64, 0), id="example:oven", facing="east", resistance=3)

hits = br.cast(world, [(6, 64.75, 0.5)], [(0, 64.75, 0.5)])
print(f"A ray into the mouth hits {world[hits.cell[0]]} at x = {hits.point[0, 0]}")

zombie = br.Entity("zombie", at=(-2, 64, 0.5))
shot = br.explode(world, br.Charge.of("tnt", at=(2.5, 64, 0.5)), seed=1, entities=[zombie])
print(f"TNT in front breaks {len(shot.destroyed)} of its {len(boxes.cells)} blocks")
print(f"A zombie behind it is {shot.impacts[0].exposure:.0%} exposed")
