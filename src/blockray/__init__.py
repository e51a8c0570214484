"""Exact explosions, rays and block geometry for Minecraft Java Edition, with no game running."""

import importlib

# Names are imported on first use, since Numba alone takes a third of a second.
_EXPORTS = {
    "blockray.errors": ("BlockrayError", "BlockrayWarning", "Interrupted"),
    "blockray.game.custom": ("CustomBlock",),
    "blockray.game.java_random": ("JavaRandom",),
    "blockray.game.registry": ("block",),
    "blockray.game.states": ("BlockState",),
    "blockray.world.entity": ("Entity",),
    "blockray.world.world": ("World",),
    "blockray.formats.opening": ("open_world",),
    "blockray.rays.casting": ("cast", "line_of_sight"),
    "blockray.rays.look": ("look_direction",),
    "blockray.rays.camera": ("Camera",),
    "blockray.blast.chain.run": ("chain",),
    "blockray.blast.charge": ("Charge",),
    "blockray.blast.damage": ("damage",),
    "blockray.blast.hooks": ("Hooks",),
    "blockray.blast.odds": ("odds",),
    "blockray.blast.shot": ("explode",),
    "blockray.studies.audit": ("audit",),
    "blockray.studies.check": ("check",),
    "blockray.studies.patch": ("patch",),
    "blockray.studies.plan": ("plan",),
    "blockray.studies.sweep": ("Sweep",),
    "blockray.studies.trials": ("trials",),
    "blockray.models.opening": ("open_model",),
    "blockray.models.splitting": ("split",),
    "blockray.models.fitting": ("fit_boxes",),
    "blockray.models.placing": ("place",),
    "blockray.datapack.pack": ("ray_pack",),
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'blockray' has no attribute {name!r}")
    value = globals()[name] = getattr(importlib.import_module(_MODULES[name]), name)
    return value


def __dir__() -> list[str]:
    return __all__
