"""The blocks added since minecraft-data's last release, each like an older block."""

from blockray.game.versions import Version, version


def templates(release: Version) -> dict[str, tuple[str, str]]:
    """For each added block, the blocks whose states and shapes, and whose resistance, it has."""
    added = {}
    if release >= version("26.2"):
        for rock in ("sulfur", "cinnabar"):
            for cube in (rock, f"polished_{rock}", f"{rock}_bricks", f"chiseled_{rock}"):
                added[cube] = ("stone", "stone")
            for stem in (rock, f"polished_{rock}", f"{rock}_brick"):
                for form in ("slab", "stairs", "wall"):
                    added[f"{stem}_{form}"] = (f"andesite_{form}", "stone")
        added["potent_sulfur"] = ("stone", "stone")
        added["sulfur_spike"] = ("pointed_dripstone", "pointed_dripstone")
    return added
